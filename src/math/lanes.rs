//! SIMD functions for the arguments that sampling needs. `wide` has general ones, but in wasm they
//! choose between lanes one at a time, and are several times slower.

use wide::{f32x4, f64x2, i32x4};

/// `splat`, which goes through memory when optimising for size.
#[inline(always)]
pub const fn four(value: f32) -> f32x4 {
    f32x4::from_array([value, value, value, value])
}

#[inline(always)]
pub const fn two(value: f64) -> f64x2 {
    f64x2::from_array([value, value])
}

#[inline(always)]
const fn four_words(value: i32) -> i32x4 {
    i32x4::from_array([value, value, value, value])
}

/// By Horner's rule, from the constant term up.
macro_rules! polynomial {
    ($x:expr; $last:expr) => { four($last) };
    ($x:expr; $first:expr, $($rest:expr),+) => { four($first) + $x * polynomial!($x; $($rest),+) };
}

/// For positive, normal numbers. With the mantissa m between √½ and √2, ln m = 2 atanh((m − 1)/(m + 1)).
#[inline(always)]
pub fn ln(x: f32x4) -> f32x4 {
    let least = four_words(std::f32::consts::FRAC_1_SQRT_2.to_bits() as i32);
    let above = x.to_bits().cast_signed() - least;
    let mantissa = f32x4::from_bits(((above & four_words(0x7f_ffff)) + least).cast_unsigned());
    let s = (mantissa - four(1.0)) / (mantissa + four(1.0));
    f32x4::from_i32x4(above >> 23u32) * four(std::f32::consts::LN_2)
        + s * polynomial!(s * s; 2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0)
}

/// For x from −80 to 0.
#[inline(always)]
pub fn exp(x: f32x4) -> f32x4 {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    let rounder = four(12_582_912.0);
    let rounded = x * four(std::f32::consts::LOG2_E) + rounder;
    let rest = x - (rounded - rounder) * four(std::f32::consts::LN_2);
    let near_one =
        polynomial!(rest; 1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0);
    f32x4::from_bits(near_one.to_bits() + (rounded.to_bits() << 23u32))
}

/// Of the angle 2π(u − ½), for u from 0 to 1, by doubling half of it.
#[inline(always)]
pub fn sin_cos_of_turn(u: f32x4) -> (f32x4, f32x4) {
    let half = (u - four(0.5)) * four(std::f32::consts::PI);
    let square = half * half;
    let sin = half
        * polynomial!(square; 1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0);
    let cos = polynomial!(square; 1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0);
    ((sin + sin) * cos, cos * cos - sin * sin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_are_good_to_single_precision() {
        for u in crate::math::spaced((1e-5, 1.0), 99_991).map(|u| u as f32) {
            let lane = |lanes: f32x4| f64::from(lanes.to_array()[0]);
            let (tiny, angle) = (u * u * u, std::f64::consts::TAU * (f64::from(u) - 0.5));
            assert!(
                (lane(ln(four(tiny))) - f64::from(tiny).ln()).abs() <= -3e-7 * f64::from(tiny).ln()
            );
            assert!((lane(exp(four(-20.0 * u))) - f64::from(-20.0 * u).exp()).abs() < 3e-7);
            let (sin, cos) = sin_cos_of_turn(four(u));
            assert!(
                (lane(sin) - angle.sin()).abs() < 2e-6 && (lane(cos) - angle.cos()).abs() < 2e-6
            );
        }
    }
}
