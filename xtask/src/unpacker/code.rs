//! Puts a wasm's functions together, from the shapes of their instructions and their operands.
//!
//! A shape is an instruction less its operand, such as `i32.load` with its alignment. Runs of
//! shapes repeat far more than runs of instructions do, so the shapes are packed apart, a byte
//! each, with LZMA. The operands are a stream in rANS, with the odds of `model.rs`.

use super::model::{Coder, Model};
use super::odds::{Ends, PRECISION};
use super::sorts::{BEHIND, Operand};

/// The bytes before an operand, padded, and then their count and the `Operand`.
pub type Shape = [u8; 16];

/// In place of a shape's number: a count follows, and so many bytes to copy.
pub const VERBATIM: u8 = 255;

/// How many bytes past the code may be overwritten.
pub const SLACK: usize = 32;

/// The state of rANS stays at or above this, by taking in 32 bits at a time.
pub const LEAST_STATE: u64 = 1 << 31;

#[derive(Clone, Copy)]
struct Reader<'a> {
    words: &'a [[u8; 4]],
    state: u64,
}

impl Coder for Reader<'_> {
    const IS_PACKING: bool = false;

    #[inline(always)]
    fn point(&mut self, odds: &Ends, _: usize) -> u32 {
        let point = self.state as u32 % (1 << PRECISION);
        let digit = odds.value_at(point);
        let (start, width) = odds.share(digit);
        self.state = u64::from(width) * (self.state >> PRECISION) + u64::from(point - start);
        if self.state < LEAST_STATE {
            self.state = self.state << 32 | u64::from(u32::from_le_bytes(self.words[0]));
            self.words = &self.words[1..];
        }
        point
    }
}

/// An operand in LEB128, and how many of the bytes it takes.
#[inline(always)]
pub fn leb128(sort: Operand, operand: u32) -> ([u8; 8], usize) {
    let is_signed = matches!(sort, Operand::Constant | Operand::Address);
    let number = if is_signed { i64::from(operand as i32) } else { i64::from(operand) };
    let bits = 64 - (number ^ number >> 63).leading_zeros() + u32::from(is_signed);
    let length = bits.max(1).div_ceil(7);
    let spread = (0..5).fold(0, |all, byte| all | (number as u64) << byte & 0x7f << (8 * byte));
    let continued = 0x80_8080_8080 >> (8 * (6 - length));
    ((spread | continued).to_le_bytes(), length as usize)
}

struct Decoder<'a> {
    operands: Reader<'a>,
    model: &'a mut Model,
    table: &'a [Shape; 256],
    /// From `BEHIND` before the next instruction's.
    shapes: &'a [u8],
}

impl Decoder<'_> {
    /// Decodes a kilobyte or so from `at`, and returns where it stopped. A browser switches to
    /// optimised code only between calls.
    #[inline(never)]
    fn resume(&mut self, output: &mut [u8], mut at: usize) -> usize {
        let Self { mut operands, ref mut model, table, mut shapes } = *self;
        let end = (output.len() - SLACK).min(at + 1024);
        while let Some(&around) = shapes.first_chunk().filter(|_| at < end) {
            shapes = &shapes[1..];
            if around[BEHIND] == VERBATIM {
                let bytes = &shapes[BEHIND + 1..][..around[BEHIND + 1].into()];
                output[at..][..bytes.len()].copy_from_slice(bytes);
                (at, shapes) = (at + bytes.len(), &shapes[1 + bytes.len()..]);
                continue;
            }
            let shape @ &[.., length, sort] = &table[usize::from(around[BEHIND])];
            output[at..][..shape.len()].copy_from_slice(shape);
            at += usize::from(length);
            let sort = Operand::ALL[usize::from(sort) % 8];
            if sort != Operand::None {
                let (bytes, length) = leb128(sort, model.operand(&mut operands, around, sort, 0));
                output[at..][..bytes.len()].copy_from_slice(&bytes);
                at += length;
            }
        }
        (self.operands, self.shapes) = (operands, shapes);
        at
    }
}

/// `shapes` is the table of shapes, and then their numbers with padding at both ends.
pub fn decode(shapes: &[u8], operands: &[u8], model: &mut Model, output: &mut [u8]) {
    let (table, shapes) = shapes.split_at(size_of::<[Shape; 256]>());
    let (Some(table), Some((state, words))) =
        (table.as_chunks().0.as_array(), operands.split_first_chunk())
    else {
        unreachable!()
    };
    let operands = Reader { state: u64::from_le_bytes(*state), words: words.as_chunks().0 };
    model.start();
    let mut decoder = Decoder { operands, model, table, shapes };
    let mut at = 0;
    while at < output.len() - SLACK {
        at = decoder.resume(output, at);
    }
}
