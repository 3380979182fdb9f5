//! One number or four at once, so that a density and the accept rule are each written once.

use super::lanes::{self, four, two};
use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;
use wide::{f32x4, f64x2};

pub trait Real: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    type Mask: Copy;

    fn of(value: f64) -> Self;
    fn magnitude(self) -> Self;
    /// False wherever either side is NaN.
    fn at_most(self, other: Self) -> Self::Mask;
    fn pick(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// The first lane, of a number and of a mask.
    fn first(self) -> f64;
    fn first_holds(mask: Self::Mask) -> bool;
    /// ln(1 + e⁻ᵗ) for t ≥ 0.
    fn softplus_of_negative(self) -> Self;
}

impl Real for f64 {
    type Mask = bool;

    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn magnitude(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn at_most(self, other: Self) -> bool {
        self <= other
    }

    #[inline(always)]
    fn pick(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline(always)]
    fn first(self) -> f64 {
        self
    }

    #[inline(always)]
    fn first_holds(mask: Self::Mask) -> bool {
        mask
    }

    /// From a table of Taylor series: `exp` and `ln_1p` would be most of the cost of a step.
    #[inline(always)]
    fn softplus_of_negative(self) -> Self {
        // Adding this rounds to the nearest eighth, and leaves their number in the low bits.
        const ROUNDER: f64 = (3u64 << 48) as f64;
        if self < 36.0 {
            let rounded = self + ROUNDER;
            let c = &SOFTPLUS_SERIES[(rounded.to_bits() as u32 as usize).min(SERIES - 1)];
            let d = self - (rounded - ROUNDER);
            let d2 = d * d;
            ((c[0] + c[1] * d) + d2 * (c[2] + c[3] * d))
                + (d2 * d2) * ((c[4] + c[5] * d) + d2 * (c[6] + c[7] * d))
        } else {
            0.0
        }
    }
}

const SERIES: usize = 36 * 8 + 1;

/// Taylor coefficients of ln(1 + e⁻ᵗ) at each eighth. Its slope is −s, where s′ = s² − s.
static SOFTPLUS_SERIES: LazyLock<[[f64; 8]; SERIES]> = LazyLock::new(|| {
    std::array::from_fn(|eighths| {
        let small = (-(eighths as f64) / 8.0).exp();
        let (mut series, mut s) = ([small.ln_1p(); 8], [small / (1.0 + small); 8]);
        for k in 0..7 {
            let square: f64 = (0..=k).map(|j| s[j] * s[k - j]).sum();
            s[k + 1] = (square - s[k]) / (k + 1) as f64;
            series[k + 1] = -s[k] / (k + 1) as f64;
        }
        series
    })
});

/// What every `wide` type does in the same words.
macro_rules! lanewise {
    () => {
        #[inline(always)]
        fn magnitude(self) -> Self {
            self.abs()
        }

        #[inline(always)]
        fn at_most(self, other: Self) -> Self {
            self.simd_le(other)
        }

        #[inline(always)]
        fn pick(mask: Self, yes: Self, no: Self) -> Self {
            mask.bitselect(yes, no)
        }
    };
}

/// One number, held in both lanes. Unlike a plain `f64` it can be picked without a branch, and a
/// verdict is a branch that no processor can guess.
impl Real for f64x2 {
    type Mask = f64x2;

    #[inline(always)]
    fn of(value: f64) -> Self {
        two(value)
    }

    lanewise!();

    #[inline(always)]
    fn first(self) -> f64 {
        self.to_array()[0]
    }

    #[inline(always)]
    fn first_holds(mask: Self::Mask) -> bool {
        mask.first().to_bits() & 1 == 1
    }

    #[inline(always)]
    fn softplus_of_negative(self) -> Self {
        two(self.first().softplus_of_negative())
    }
}

impl Real for f32x4 {
    type Mask = f32x4;

    #[inline(always)]
    fn of(value: f64) -> Self {
        four(value as f32)
    }

    lanewise!();

    #[inline(always)]
    fn first(self) -> f64 {
        self.to_array()[0].into()
    }

    #[inline(always)]
    fn first_holds(mask: Self::Mask) -> bool {
        mask.to_array()[0].to_bits() & 1 == 1
    }

    #[inline(always)]
    fn softplus_of_negative(self) -> Self {
        lanes::ln(four(1.0) + lanes::exp(-self.fast_min(four(30.0))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn softplus_matches_its_definition() {
        for t in crate::math::spaced((0.0, 50.0), 99_991) {
            let truth = (-t).exp().ln_1p();
            assert!((t.softplus_of_negative() - truth).abs() < 1e-14, "at {t}");
            let lanes = f32x4::of(t).softplus_of_negative().to_array();
            assert!((f64::from(lanes[0]) - truth).abs() < 4e-7, "at {t}");
        }
    }
}
