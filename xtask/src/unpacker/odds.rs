//! The odds of the sixteen values of a digit, learnt from the values that came in like contexts.
//!
//! A digit has one broad context, which has seen many digits, and a few narrow ones. A narrow
//! context begins with no say, and gains it with each digit that it sees, up to a limit. The broad
//! one has the say that is left.

use super::lanes::{
    Lanes, above, add, and, count_negative, multiply, shift, splat, splat_last, subtract,
};
use core::mem::transmute;

/// The shares of all values add up to just under 2 to this power.
pub const PRECISION: u32 = 15;
/// What there is to share out, once each value has its least.
const WHOLE: i16 = i16::MAX - 16;

/// Where the share of each value ends.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Ends([Lanes; 2]);

/// How a context learns.
#[derive(Clone, Copy)]
pub struct Learning {
    /// The most that its shares may add up to.
    pub say: i16,
    /// It remembers about 2 to this power of digits.
    pub memory: u32,
}

impl Learning {
    pub const fn broad(memory: u32) -> Self {
        Self { say: i16::MAX, memory }
    }

    pub const fn narrow(percent: i16, memory: u32) -> Self {
        Self { say: WHOLE / 100 * percent, memory }
    }
}

impl Ends {
    #[cfg(target_arch = "wasm32")]
    pub const NONE: Self = Self::even(0);
    pub const EVEN: Self = Self::even(i16::MAX / 16);
    const LEAST: Self = Self::even(1);

    const fn even(share: i16) -> Self {
        let (mut ends, mut value) = ([0; 16], 0);
        while value < 16 {
            ends[value] = share * (value as i16 + 1);
            value += 1;
        }
        // SAFETY: any bits are integers.
        unsafe { transmute::<[i16; 16], Self>(ends) }
    }

    #[inline(always)]
    fn of(&self, value: usize) -> i16 {
        // SAFETY: any bits are integers.
        unsafe { transmute::<&Self, &[i16; 16]>(self)[value % 16] }
    }

    #[inline(always)]
    fn each(half: impl Fn(usize) -> Lanes) -> Self {
        Self([half(0), half(1)])
    }

    #[inline(always)]
    pub fn blend(broad: &Self, [first, second]: [&Self; 2]) -> Self {
        let taken = Self::each(|half| add(first.0[half], second.0[half]));
        let left = subtract(splat(WHOLE), splat_last(taken.0[1]));
        Self::each(|half| {
            add(add(taken.0[half], Self::LEAST.0[half]), multiply(broad.0[half], left))
        })
    }

    /// The value whose share holds `point`.
    #[inline(always)]
    pub fn value_at(&self, point: u32) -> usize {
        let Self([low, high]) = self.past(point);
        16 - count_negative(low, high)
    }

    /// All ones for the value whose share holds `point`, and for those after it.
    #[inline(always)]
    pub fn past(&self, point: u32) -> Self {
        Self::each(|half| above(self.0[half], splat(point as i16)))
    }

    /// The start and the width of a value's share.
    #[inline(always)]
    pub fn share(&self, value: usize) -> (u32, u32) {
        let start = self.of(value.wrapping_sub(1)) * i16::from(value > 0);
        (start as u32, (self.of(value) - start) as u32)
    }

    /// Moves toward giving everything to the value that came, which is where `past` begins.
    #[inline(always)]
    pub fn learn(&mut self, past: &Self, Learning { say, memory }: Learning) {
        *self = Self::each(|half| {
            let aim = and(past.0[half], splat(say));
            add(self.0[half], shift(subtract(aim, self.0[half]), memory))
        });
    }
}
