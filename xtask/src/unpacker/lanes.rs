//! Sixteen bytes worked on at once: by SIMD in the browser, and lane by lane in the packer.

#[cfg(target_arch = "wasm32")]
pub use core::arch::wasm32::{
    f32x4_add, f32x4_div, f32x4_mul, i8x16_bitmask, i8x16_eq, i8x16_narrow_i16x8, i8x16_splat,
    i8x16_swizzle, i16x8_add, i16x8_eq, i16x8_gt, i16x8_q15mulr_sat, i16x8_splat, i16x8_sub,
    i32x4_add, i32x4_shl, i32x4_shr, v128 as Lanes, v128_and,
};
#[cfg(not(target_arch = "wasm32"))]
pub use plain::*;

/// The same sixteen bytes as other numbers.
#[inline(always)]
pub const fn cast<From: Numbers, To: Numbers>(from: From) -> To {
    // SAFETY: as `Numbers` requires.
    unsafe { core::mem::transmute_copy(&from) }
}

/// # Safety
/// The type has sixteen bytes, and any bits are a value of it.
pub unsafe trait Numbers: Copy {}
#[cfg(target_arch = "wasm32")]
unsafe impl Numbers for Lanes {}
unsafe impl Numbers for [u8; 16] {}
unsafe impl Numbers for [i16; 8] {}
unsafe impl Numbers for [i32; 4] {}
unsafe impl Numbers for [f32; 4] {}

/// wasm's instructions of the same names.
#[cfg(not(target_arch = "wasm32"))]
mod plain {
    use super::cast;
    use core::array::from_fn;

    pub type Lanes = [u8; 16];

    macro_rules! lane_by_lane {
        ($($name:ident: $lanes:ty = |$a:ident, $b:ident| $result:expr;)*) => {$(
            pub fn $name(a: Lanes, b: Lanes) -> Lanes {
                let [a, b]: [$lanes; 2] = [cast(a), cast(b)];
                cast::<$lanes, _>(from_fn(|lane| {
                    let ($a, $b) = (a[lane], b[lane]);
                    $result
                }))
            }
        )*};
    }

    lane_by_lane! {
        f32x4_add: [f32; 4] = |a, b| a + b;
        f32x4_div: [f32; 4] = |a, b| a / b;
        f32x4_mul: [f32; 4] = |a, b| a * b;
        i8x16_eq: [u8; 16] = |a, b| u8::MAX * u8::from(a == b);
        i16x8_add: [i16; 8] = |a, b| a.wrapping_add(b);
        i16x8_eq: [i16; 8] = |a, b| -i16::from(a == b);
        i16x8_gt: [i16; 8] = |a, b| -i16::from(a > b);
        i16x8_q15mulr_sat: [i16; 8] =
            |a, b| ((i32::from(a) * i32::from(b) + 0x4000) >> 15).min(0x7fff) as i16;
        i16x8_sub: [i16; 8] = |a, b| a.wrapping_sub(b);
        i32x4_add: [i32; 4] = |a, b| a.wrapping_add(b);
        v128_and: [u8; 16] = |a, b| a & b;
    }

    pub fn i8x16_bitmask(a: Lanes) -> u16 {
        (0..16).map(|lane| u16::from(a[lane] >> 7) << lane).sum()
    }

    pub fn i8x16_narrow_i16x8(low: Lanes, high: Lanes) -> Lanes {
        let halves: [[i16; 8]; 2] = [cast(low), cast(high)];
        from_fn(|lane| halves[lane / 8][lane % 8].clamp(-128, 127) as u8)
    }

    pub fn i8x16_splat(a: i8) -> Lanes {
        [a as u8; 16]
    }

    pub fn i8x16_swizzle(a: Lanes, places: Lanes) -> Lanes {
        places.map(|place| *a.get(usize::from(place)).unwrap_or(&0))
    }

    pub fn i16x8_splat(a: i16) -> Lanes {
        cast([a; 8])
    }

    pub fn i32x4_shl(a: Lanes, bits: u32) -> Lanes {
        cast(cast::<_, [i32; 4]>(a).map(|a| a << bits))
    }

    pub fn i32x4_shr(a: Lanes, bits: u32) -> Lanes {
        cast(cast::<_, [i32; 4]>(a).map(|a| a >> bits))
    }
}
