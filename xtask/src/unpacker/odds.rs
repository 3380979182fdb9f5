//! The odds of the sixteen values of a digit: a multinomial logistic regression on the contexts that
//! the digit comes in, fitted by one gradient step for each digit.

use super::lanes::*;

/// The shares of all values add up to just under 2 to this power.
pub const PRECISION: u32 = 15;
/// What there is to share out, once each value has its least and room to be rounded up.
const WHOLE: i16 = i16::MAX - 32;

/// What a context adds to each value's log-odds, in 1,024ths of a bit.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Weights([Lanes; 2]);

impl Weights {
    pub const NONE: Self = Self([cast([0_u8; 16]); 2]);

    #[inline(always)]
    pub fn plus(self, Self([low, high]): Self) -> Self {
        Self([i16x8_add(self.0[0], low), i16x8_add(self.0[1], high)])
    }

    #[inline(always)]
    pub fn learn(&mut self, Self([low, high]): Self, rate: i16) {
        let rate = i16x8_splat(rate);
        *self = self.plus(Self([i16x8_q15mulr_sat(low, rate), i16x8_q15mulr_sat(high, rate)]));
    }
}

#[derive(Clone, Copy)]
pub struct Odds {
    shares: [Lanes; 2],
    /// Where each share ends.
    ends: [Lanes; 2],
}

impl Odds {
    #[inline(always)]
    pub fn of(Weights([low, high]): Weights) -> Self {
        let [low, high] = [powers_of_two(low), powers_of_two(high)];
        let total = f32x4_add(f32x4_add(low[0], low[1]), f32x4_add(high[0], high[1]));
        let total = f32x4_add(total, i8x16_swizzle(total, const { rotation(8) }));
        let total = f32x4_add(total, i8x16_swizzle(total, const { rotation(4) }));
        let scale = f32x4_div(cast([f32::from(WHOLE); 4]), total);
        let shares = [shares(low, scale), shares(high, scale)];
        let low = running_sum(shares[0]);
        let last = i8x16_swizzle(low, cast([i16::from_le_bytes([14, 15]); 8]));
        Self { shares, ends: [low, i16x8_add(running_sum(shares[1]), last)] }
    }

    /// The value whose share holds `point`.
    #[inline(always)]
    pub fn value_at(&self, point: u32) -> usize {
        let point = i16x8_splat(point as i16);
        let past = i8x16_narrow_i16x8(i16x8_gt(self.ends[0], point), i16x8_gt(self.ends[1], point));
        u32::from(i8x16_bitmask(past)).trailing_zeros() as usize % 16
    }

    /// The start and the width of a value's share.
    #[inline(always)]
    pub fn share(&self, value: usize) -> (u32, u32) {
        // SAFETY: any bits are integers.
        let [widths, ends] = unsafe { core::mem::transmute::<&Self, &[[u16; 16]; 2]>(self) };
        let (width, end) = (u32::from(widths[value % 16]), u32::from(ends[value % 16]));
        (end - width, width)
    }

    /// The way for weights to move, now that `value` has come.
    #[inline(always)]
    pub fn gradient(&self, value: usize) -> Weights {
        let half = |shares, values: [i16; 8]| {
            let came = i16x8_eq(cast(values), i16x8_splat(value as i16));
            i16x8_sub(v128_and(came, i16x8_splat(WHOLE)), shares)
        };
        Weights([
            half(self.shares[0], [0, 1, 2, 3, 4, 5, 6, 7]),
            half(self.shares[1], [8, 9, 10, 11, 12, 13, 14, 15]),
        ])
    }
}

/// For the even lanes and the odd ones, to within 6%: the log-odds become a float's exponent.
#[inline(always)]
fn powers_of_two(log_odds: Lanes) -> [Lanes; 2] {
    let power = |upper| i32x4_add(i32x4_shr(upper, 3), cast([1_f32; 4]));
    [power(i32x4_shl(log_odds, 16)), power(log_odds)]
}

/// Whole numbers from 1 up, back in the order of the lanes.
#[inline(always)]
fn shares([even, odd]: [Lanes; 2], scale: Lanes) -> Lanes {
    // A float of this size has its units in its last bit.
    let rounded = |odds| f32x4_add(f32x4_mul(odds, scale), cast([8_388_609_f32; 4]));
    i32x4_add(v128_and(rounded(even), cast([0xffff; 4])), i32x4_shl(rounded(odd), 16))
}

#[inline(always)]
fn running_sum(lanes: Lanes) -> Lanes {
    let lanes = i16x8_add(lanes, i8x16_swizzle(lanes, const { delay(2) }));
    let lanes = i16x8_add(lanes, i8x16_swizzle(lanes, const { delay(4) }));
    i16x8_add(lanes, i8x16_swizzle(lanes, const { delay(8) }))
}

const PLACES: u128 = u128::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

const fn rotation(bytes: u32) -> Lanes {
    cast(PLACES.rotate_left(8 * bytes).to_le_bytes())
}

/// A place past the end gives zero.
const fn delay(bytes: u32) -> Lanes {
    cast((!(!PLACES << (8 * bytes))).to_le_bytes())
}
