//! The functions of a likelihood for two numbers at once, good to about 14 digits. They leave
//! arguments at the ends of the range to the caller, and so have no branches.

use super::LOG_SQRT_TAU;
use super::lanes::two;
use wide::{f64x2, u64x2};

/// `exp` takes arguments up to this size.
pub const EXP_REACH: f64 = 700.0;

/// ln 2 in two parts, of which the first has few enough digits to be multiplied exactly.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
const TWO_TO_52: f64 = (1u64 << 52) as f64;

#[inline(always)]
const fn words(value: u64) -> u64x2 {
    u64x2::from_array([value, value])
}

/// a + bx + cx² + dx³, given x and x². The two halves do not wait for each other.
#[inline(always)]
fn cubic(x: f64x2, square: f64x2, [a, b, c, d]: [f64; 4]) -> f64x2 {
    (two(a) + two(b) * x) + square * (two(c) + two(d) * x)
}

#[inline(always)]
pub fn exp(x: f64x2) -> f64x2 {
    // Adding this rounds to a whole number, and leaves that, with an exponent's bias, in the low bits.
    let rounder = two(1.5 * TWO_TO_52 + 1023.0);
    let rounded = x * two(std::f64::consts::LOG2_E) + rounder;
    let doublings = rounded - rounder;
    let rest = x - doublings * two(LN_2[0]) - doublings * two(LN_2[1]);
    let square = rest * rest;
    let fourth = square * square;
    let low = cubic(rest, square, [1.0, 1.0, 1.0 / 2.0, 1.0 / 6.0]);
    let middle = cubic(rest, square, [1.0 / 24.0, 1.0 / 120.0, 1.0 / 720.0, 1.0 / 5040.0]);
    let high = cubic(
        rest,
        square,
        [1.0 / 40_320.0, 1.0 / 362_880.0, 1.0 / 3_628_800.0, 1.0 / 39_916_800.0],
    );
    (low + fourth * (middle + fourth * high)) * f64x2::from_bits(rounded.to_bits() << 52u32)
}

/// The lanes in which `ln` is right.
#[inline(always)]
pub fn has_ln(x: f64x2) -> f64x2 {
    two(f64::MIN_POSITIVE).simd_le(x) & x.simd_le(two(f64::MAX))
}

/// ln((1 + s) / (1 − s)), for |s| up to 0.172.
#[inline(always)]
fn twice_atanh(s: f64x2) -> f64x2 {
    let z = s * s;
    let square = z * z;
    let low = cubic(z, square, [2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0, 2.0 / 9.0]);
    let high = cubic(z, square, [2.0 / 11.0, 2.0 / 13.0, 2.0 / 15.0, 2.0 / 17.0]);
    s * (two(2.0) + z * (low + square * square * high))
}

#[inline(always)]
pub fn ln(x: f64x2) -> f64x2 {
    // The mantissa is taken between √½ and √2.
    let least = std::f64::consts::FRAC_1_SQRT_2.to_bits();
    let shifted = x.to_bits() + words(1f64.to_bits() - least);
    let mantissa = f64x2::from_bits((shifted & words((1 << 52) - 1)) + words(least));
    let exponent =
        f64x2::from_bits((shifted >> 52u32) | words(TWO_TO_52.to_bits())) - two(TWO_TO_52 + 1023.0);
    exponent * two(std::f64::consts::LN_2)
        + twice_atanh((mantissa - two(1.0)) / (mantissa + two(1.0)))
}

/// ln(1 + x) for x from 0 to 1.
#[inline(always)]
pub fn ln_1p_of_unit(x: f64x2) -> f64x2 {
    let is_halved = two(std::f64::consts::SQRT_2 - 1.0).simd_lt(x);
    let step = is_halved & two(1.0);
    (is_halved & two(std::f64::consts::LN_2)) + twice_atanh((x - step) / (x + step + two(2.0)))
}

/// Below this, and above its reciprocal, `log_gamma` and `digamma` are right.
pub const GAMMA_REACH: f64 = 1e30;

/// x(x + 1)…(x + 7), and its derivative. Γ(x + 8) is that times Γ(x), and has a series.
#[inline(always)]
fn rising(x: f64x2) -> (f64x2, f64x2) {
    // The factors pair off from both ends, as u, u + 6, u + 10 and u + 12.
    let u = x * (x + two(7.0));
    let square = u * u;
    let slope = cubic(u, square, [720.0, 504.0, 84.0, 4.0]) * (x + x + two(7.0));
    (u * cubic(u, square, [720.0, 252.0, 28.0, 1.0]), slope)
}

/// A polynomial of the seventh degree in 1/z².
#[inline(always)]
fn series(inverse: f64x2, [low, high]: [[f64; 4]; 2]) -> f64x2 {
    let x = inverse * inverse;
    let square = x * x;
    cubic(x, square, low) + square * square * cubic(x, square, high)
}

#[inline(always)]
pub fn log_gamma(x: f64x2) -> f64x2 {
    const STIRLING: [[f64; 4]; 2] = [
        [1.0 / 12.0, -1.0 / 360.0, 1.0 / 1260.0, -1.0 / 1680.0],
        [1.0 / 1188.0, -691.0 / 360_360.0, 1.0 / 156.0, 0.0],
    ];
    let z = x + two(8.0);
    let inverse = two(1.0) / z;
    (z - two(0.5)) * ln(z) - z + two(LOG_SQRT_TAU) + inverse * series(inverse, STIRLING)
        - ln(rising(x).0)
}

#[inline(always)]
pub fn digamma(x: f64x2) -> f64x2 {
    const BERNOULLI: [[f64; 4]; 2] = [
        [1.0 / 12.0, -1.0 / 120.0, 1.0 / 252.0, -1.0 / 240.0],
        [1.0 / 132.0, -691.0 / 32_760.0, 1.0 / 12.0, 0.0],
    ];
    let (z, (product, slope)) = (x + two(8.0), rising(x));
    let inverse = two(1.0) / z;
    ln(z) - inverse * (two(0.5) + inverse * series(inverse, BERNOULLI)) - slope / product
}

/// `log_phi` takes arguments up to this size.
pub const PHI_REACH: f64 = 37.0;

/// The log of the standard normal distribution function.
#[inline(always)]
pub fn log_phi(z: f64x2) -> f64x2 {
    // Interpolates (x + 6)·exp(x²/2)·Φ(−x) at 20 Chebyshev points of t = (x − 6)/(x + 6).
    const TAIL: [[f64; 4]; 5] = [
        [
            0.777_351_771_893_36,
            -0.701_009_029_590_868,
            0.568_968_891_815_234,
            -0.413_903_585_774_633,
        ],
        [
            0.267_974_245_826_685,
            -0.152_680_232_098_984,
            7.517_191_586_202_26e-2,
            -3.098_531_504_819_85e-2,
        ],
        [
            1.002_981_937_132_15e-2,
            -2.131_608_294_229_2e-3,
            3.287_485_844_79e-5,
            1.813_723_396_253e-4,
        ],
        [-6.476_340_831_8e-5, 1.047_314_526_7e-6, 6.813_360_960_2e-6, -1.757_600_694e-6],
        [-4.452_580_47e-7, 2.716_318_704e-7, 1.587_904_99e-8, -2.267_770_47e-8],
    ];
    let (one, inverse) = (two(1.0), two(1.0) / (z.abs() + two(6.0)));
    let t = one - two(12.0) * inverse;
    let (square, mut sum) = (t * t, f64x2::ZERO);
    for part in [4, 3, 2, 1, 0] {
        sum = sum * (square * square) + cubic(t, square, TAIL[part]);
    }
    let (scaled, exponent) = (sum * inverse, two(-0.5) * z * z);
    let (tail, is_left) = (scaled * exp(exponent), z.simd_lt(f64x2::ZERO));
    let body = one - tail;
    // On the right, the second term gives back what was rounded away.
    ln(is_left.bitselect(scaled, body)) + is_left.bitselect(exponent, (one - body) - tail)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_are_good_to_double_precision() {
        let is_close =
            |found: f64x2, truth: f64| (found.to_array()[1] - truth).abs() <= 1e-14 * truth.abs();
        for share in crate::math::spaced((-1.0, 1.0), 99_991) {
            let x = EXP_REACH * share.powi(3);
            assert!(is_close(exp(two(x)), x.exp()), "exp({x})");
            assert!(is_close(ln(two(x.exp())), x.exp().ln()), "ln(exp({x}))");
            let decay = (-x.abs()).exp();
            assert!(is_close(ln_1p_of_unit(two(decay)), decay.ln_1p()), "ln(1 + {decay})");
        }
    }
}
