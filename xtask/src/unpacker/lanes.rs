//! Eight numbers worked on at once: by SIMD in the browser, and one by one in the packer.

#[cfg(target_arch = "wasm32")]
pub use core::arch::wasm32::{
    i16x8_add as add, i16x8_gt as above, i16x8_q15mulr_sat as multiply, i16x8_shr as shift,
    i16x8_splat as splat, i16x8_sub as subtract, v128 as Lanes, v128_and as and,
};
#[cfg(not(target_arch = "wasm32"))]
pub use plain::*;

#[cfg(target_arch = "wasm32")]
#[inline(always)]
pub fn count_negative(low: Lanes, high: Lanes) -> usize {
    use core::arch::wasm32::{i8x16_bitmask, i8x16_narrow_i16x8};
    i8x16_bitmask(i8x16_narrow_i16x8(low, high)).count_ones() as usize
}

#[cfg(target_arch = "wasm32")]
#[inline(always)]
pub fn splat_last(a: Lanes) -> Lanes {
    core::arch::wasm32::i16x8_shuffle::<7, 7, 7, 7, 7, 7, 7, 7>(a, a)
}

#[cfg(not(target_arch = "wasm32"))]
mod plain {
    use core::array::from_fn;

    pub type Lanes = [i16; 8];

    pub fn splat(a: i16) -> Lanes {
        [a; 8]
    }

    pub fn splat_last(a: Lanes) -> Lanes {
        splat(a[7])
    }

    pub fn add(a: Lanes, b: Lanes) -> Lanes {
        from_fn(|lane| a[lane] + b[lane])
    }

    pub fn subtract(a: Lanes, b: Lanes) -> Lanes {
        from_fn(|lane| a[lane] - b[lane])
    }

    /// As fractions of 2¹⁵.
    pub fn multiply(a: Lanes, b: Lanes) -> Lanes {
        from_fn(|lane| ((i32::from(a[lane]) * i32::from(b[lane]) + 0x4000) >> 15) as i16)
    }

    pub fn shift(a: Lanes, bits: u32) -> Lanes {
        from_fn(|lane| a[lane] >> bits)
    }

    pub fn and(a: Lanes, b: Lanes) -> Lanes {
        from_fn(|lane| a[lane] & b[lane])
    }

    /// All ones where `a` is the greater.
    pub fn above(a: Lanes, b: Lanes) -> Lanes {
        from_fn(|lane| -i16::from(a[lane] > b[lane]))
    }

    pub fn count_negative(low: Lanes, high: Lanes) -> usize {
        low.iter().chain(&high).filter(|lane| **lane < 0).count()
    }
}
