//! Puts a wasm's functions together, from the shapes of their instructions and their operands.
//!
//! Runs of shapes repeat far more than runs of instructions do, so the shapes are packed apart, a
//! byte each, with LZMA. The operands are a stream in rANS, with the odds of `model.rs`.

use super::model::{Coder, Model};
use super::odds::{Odds, PRECISION};
use super::sorts::{BEHIND, Sort};

/// An instruction less its operand, such as `i32.load` with its alignment.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub struct Shape {
    /// The first `length` count.
    pub bytes: [u8; 11],
    pub length: u8,
    /// Of its operand.
    pub sort: Sort,
    /// What it takes from the stack, up to 7, and leaves there, up to 1.
    pub pops: u8,
    pub pushes: u8,
    /// Up to 3.
    pub local_type: u8,
}

/// In place of a rare shape's number. Its instruction is spelled out apart, after a count of its bytes.
pub const VERBATIM: u8 = super::pairs::FIRST as u8 - 1;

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
    fn digit(&mut self, odds: &Odds, _: usize) -> usize {
        let point = self.state as u32 % (1 << PRECISION);
        let digit = odds.value_at(point);
        let (start, width) = odds.share(digit);
        self.state = u64::from(width) * (self.state >> PRECISION) + u64::from(point - start);
        if self.state < LEAST_STATE {
            self.state = self.state << 32 | u64::from(u32::from_le_bytes(self.words[0]));
            self.words = &self.words[1..];
        }
        digit
    }
}

/// An operand in LEB128, and how many of the bytes it takes.
#[inline(always)]
pub fn leb128(sort: Sort, operand: u32) -> ([u8; 8], usize) {
    let is_signed = matches!(sort, Sort::Constant | Sort::Address);
    let number = if is_signed { i64::from(operand as i32) } else { i64::from(operand) };
    let bits = 64 - (number ^ number >> 63).leading_zeros() + u32::from(is_signed);
    let length = bits.max(1).div_ceil(7);
    let spread = (0..5).fold(0, |all, byte| all | (number as u64) << byte & 0x7f << (8 * byte));
    let continued = 0x80_8080_8080 >> (8 * (6 - length));
    ((spread | continued).to_le_bytes(), length as usize)
}

struct Decoder<'a> {
    reader: Reader<'a>,
    model: &'a mut Model,
    table: &'a [Shape],
    /// From `BEHIND` before the next instruction's.
    shapes: &'a [u8],
    verbatim: &'a [u8],

    /// The room left for the length of the current function.
    length: core::ops::Range<usize>,
}

impl Decoder<'_> {
    /// Decodes 256 bytes or so from `at`, and returns where it stopped. A browser switches to
    /// optimised code only between calls.
    #[inline(never)]
    fn resume(&mut self, output: &mut [u8], mut at: usize) -> usize {
        let Self { mut reader, table, mut shapes, .. } = *self;
        let end = (output.len() - SLACK).min(at + 256);
        while let Some(&around) = shapes.first_chunk().filter(|_| at < end) {
            shapes = &shapes[1..];
            if around[BEHIND] == VERBATIM {
                let bytes;
                (bytes, self.verbatim) = self.verbatim[1..].split_at(self.verbatim[0].into());
                output[at..][..bytes.len()].copy_from_slice(bytes);
                at += bytes.len();
                continue;
            }
            let shape = &table[usize::from(around[BEHIND])];
            let operand = self.model.instruction(&mut reader, shape, around, 0);
            output[at..][..shape.bytes.len()].copy_from_slice(&shape.bytes);
            if shape.sort == Sort::Length {
                self.end_function(output, at);
                self.length = at..at + usize::from(shape.length);
            }
            at += usize::from(shape.length);
            if !matches!(shape.sort, Sort::None | Sort::Length) {
                let (bytes, length) = leb128(shape.sort, operand);
                output[at..][..bytes.len()].copy_from_slice(&bytes);
                at += length;
            }
        }
        (self.reader, self.shapes) = (reader, shapes);
        at
    }

    /// The shape has set the bits that say how many bytes the length takes.
    #[inline(never)]
    fn end_function(&self, output: &mut [u8], end: usize) {
        let mut length = end - self.length.end;
        for byte in &mut output[self.length.clone()] {
            *byte |= length as u8 & 0x7f;
            length >>= 7;
        }
    }
}

/// `spellings` is the table of shapes and then the rare instructions. `shapes` is padded at both ends.
pub fn decode(
    spellings: &[u8],
    shapes: &[u8],
    stream: &[u8],
    model: &mut Model,
    output: &mut [u8],
) {
    let (table, verbatim) = spellings.split_at(size_of::<[Shape; VERBATIM as usize]>());
    // SAFETY: these are the bytes of the packer's shapes, which need no alignment.
    let (_, table, _) = unsafe { table.align_to() };
    let Some((state, words)) = stream.split_first_chunk() else { unreachable!() };
    let reader = Reader { state: u64::from_le_bytes(*state), words: words.as_chunks().0 };
    let mut decoder = Decoder { reader, model, table, shapes, verbatim, length: 0..0 };
    let mut at = 0;
    while at < output.len() - SLACK {
        at = decoder.resume(output, at);
    }
    decoder.end_function(output, at);
}
