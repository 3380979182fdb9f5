//! Predicts a wasm's operands from the code before each and the shapes around it. The packer and
//! the decoder both run it.
//!
//! An operand is coded as a digit that picks a span of numbers, and then the digits of its place in
//! the span. `sorts.rs` has the spans and the contexts.

use super::code::Shape;
use super::history::History;
use super::odds::{Odds, Weights};
use super::sorts::{BEHIND, CONTEXTS, Coding, Origins, SORTS, Sort};

/// The table has 2 to this power of rows. Contexts whose hashes collide share one.
const ROW_BITS: u32 = 17;

pub trait Coder {
    /// Whether the numbers that the model is given are real.
    const IS_PACKING: bool;

    /// Writes the digit `known`, or ignores it and reads one.
    fn digit(&mut self, odds: &Odds, known: usize) -> usize;
}

/// All zeros at first, which take no room in a wasm.
#[repr(C, align(64))]
pub struct Model {
    rows: Rows,
    history: History,

    origins: [Origins; SORTS.len()],
}

impl Model {
    // SAFETY: it holds only integers.
    #[cfg(target_arch = "wasm32")]
    pub const BLANK: Self = unsafe { core::mem::zeroed() };

    /// The same for the packer, whose stack is too small for one.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn blank() -> Box<Self> {
        // SAFETY: it holds only integers.
        unsafe { Box::new_zeroed().assume_init() }
    }

    /// Writes the operand `known`, or ignores it and reads one. `around` has the shapes' numbers.
    #[inline(always)]
    pub fn instruction<C: Coder>(
        &mut self,
        coder: &mut C,
        shape: &Shape,
        around: [u8; 8],
        known: u32,
    ) -> u32 {
        let operand = match shape.sort {
            Sort::None => 0,
            Sort::Length => {
                self.history.begin_function();
                0
            }
            _ => self.operand(coder, shape, around, known),
        };
        self.history.finish(shape, around[BEHIND], operand);
        operand
    }

    #[inline(always)]
    fn operand<C: Coder>(
        &mut self,
        coder: &mut C,
        shape: &Shape,
        around: [u8; 8],
        mut known: u32,
    ) -> u32 {
        let (sort, history) = (shape.sort, &self.history);
        let ahead = around[BEHIND + 1].wrapping_mul(37).wrapping_add(around[BEHIND + 2]);
        let [_, last, _, related] = &mut self.origins[sort as usize];
        let clues;
        (clues, *related) = match sort {
            Sort::Local => history.about_local(shape, ahead),
            Sort::Offset | Sort::Constant => history.about_place(shape),
            _ => history.about_any(*last),
        };
        if C::IS_PACKING && sort == Sort::Local {
            known = history.rank(shape, known);
        }
        let number = self.number(coder, sort, [u64::from_le_bytes(around), clues], known);
        match sort {
            Sort::Local => return self.history.note_local(shape, ahead, number),
            Sort::Offset | Sort::Constant => self.history.note_place(shape, number),
            _ => {}
        }
        number
    }

    #[inline(always)]
    fn number<C: Coder>(&mut self, coder: &mut C, sort: Sort, clues: [u64; 2], known: u32) -> u32 {
        let (coding, origins) = (&SORTS[sort as usize], &mut self.origins[sort as usize]);
        let find =
            || (0..16).find_map(|digit| Some((digit, coding.spans[digit].place(known, origins)?)));
        let (known_span, known_place) = C::IS_PACKING.then(find).flatten().unwrap_or_default();

        let mut hashes = each(
            #[inline(always)]
            |which| {
                let [shapes, others] = coding.contexts[which].clues;

                let others = stir(clues[1] & others, 8 * sort as usize + which);
                stir(others.rotate_left(32) ^ clues[0] & shapes, 0)
            },
        );
        let mut digit = self.rows.digit(coder, hashes, coding, known_span);
        let span = &coding.spans[digit % 16];
        let mut place = 0;
        for left in (0..span.digits).rev() {
            hashes = each(|which| stir(hashes[which], digit));
            let known = (known_place >> (4 * left)) as usize % 16;
            digit = self.rows.digit(coder, hashes, coding, known);
            place = 16 * place + digit as u32;
        }
        let number = span.number(place, origins);
        *origins = [0, number, origins[1], 0];
        number
    }
}

struct Rows([Weights; 1 << ROW_BITS]);

impl Rows {
    #[inline(always)]
    fn digit(
        &mut self,
        coder: &mut impl Coder,
        hashes: [u64; CONTEXTS],
        coding: &Coding,
        known: usize,
    ) -> usize {
        let rows = each(|which| (hashes[which] >> (64 - ROW_BITS)) as usize);
        let mut sum = Weights::NONE;
        each(|which| sum = sum.plus(self.0[rows[which]]));
        let odds = Odds::of(sum);

        let digit = coder.digit(&odds, known);
        let gradient = odds.gradient(digit);
        each(
            #[inline(always)]
            |which| self.0[rows[which]].learn(gradient, coding.contexts[which].rate),
        );

        digit
    }
}

/// Written out, as the build unrolls no loop.
#[inline(always)]
fn each<T>(mut context: impl FnMut(usize) -> T) -> [T; CONTEXTS] {
    [context(0), context(1), context(2), context(3), context(4)]
}

#[inline(always)]
fn stir(hash: u64, more: usize) -> u64 {
    hash.wrapping_add((more as u64 + 1) << 8).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
