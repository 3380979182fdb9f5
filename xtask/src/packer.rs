//! Packs a wasm for `unpacker`: operands with a model of its own, and the rest with LZMA.

use crate::instructions::Instructions;
use crate::unpacker::code::{LEAST_STATE, Shape};
use crate::unpacker::fives;
use crate::unpacker::lzma::CONTEXT_BITS;
use crate::unpacker::model::{Coder, Model};
use crate::unpacker::odds::{Odds, PRECISION};
use crate::unpacker::sorts::BEHIND;
use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;
use std::ops::Range;

pub fn pack(wasm: &[u8]) -> Result<Vec<u8>> {
    let (code, instructions) = Instructions::read(wasm)?;
    let (head, mut tail) = (&wasm[..code.start], wasm[code.end..].to_vec());
    let fives = find_fives(&tail).unwrap_or_default();
    fives::subtract_guesses(tail[fives.clone()].as_chunks_mut().0);
    let (shapes, numbered) = instructions.split();
    let (rest, packed_shapes) = (lzma(&[head, &tail].concat())?, lzma(&shapes)?);
    let lengths = [
        head.len(),
        code.len(),
        tail.len(),
        shapes.len(),
        rest.len(),
        packed_shapes.len(),
        fives.start,
        fives.len(),
    ];
    let lengths = lengths.map(|length| (length as u32).to_le_bytes());
    Ok([lengths.as_flattened(), &rest, &packed_shapes, &pack_operands(&shapes, &numbered)].concat())
}

fn pack_operands(shapes: &[u8], numbered: &[(usize, Shape, u32)]) -> Vec<u8> {
    let (mut model, mut writer) = (Model::blank(), Writer::default());
    for (at, shape, operand) in numbered {
        let around = std::array::from_fn(|index| shapes[at - BEHIND + index]);
        model.instruction(&mut writer, shape, around, *operand);
    }
    writer.finish()
}

fn find_fives(bytes: &[u8]) -> Option<Range<usize>> {
    let length = fives::COUNT * size_of::<fives::Entry>();
    let start = bytes.windows(length).position(|table| table.starts_with(&fives::FIRST))?;
    Some(start..start + length)
}

pub fn lzma(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions {
        dict_size: 1 << 22,
        lc: CONTEXT_BITS,
        lp: 0,
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        ..LzmaOptions::with_preset(9)
    };
    let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

/// The share of each digit. rANS writes them last first.
#[derive(Default)]
struct Writer(Vec<(u32, u32)>);

impl Coder for Writer {
    const IS_PACKING: bool = true;

    fn digit(&mut self, odds: &Odds, known: usize) -> usize {
        self.0.push(odds.share(known));
        known
    }
}

impl Writer {
    fn finish(self) -> Vec<u8> {
        let mut words = Vec::new();
        let mut state = LEAST_STATE;
        for (start, width) in self.0.into_iter().rev() {
            let (start, width) = (u64::from(start), u64::from(width));
            if state >= (LEAST_STATE >> PRECISION << 32) * width {
                words.push(state as u32);
                state >>= 32;
            }
            state = ((state / width) << PRECISION) + state % width + start;
        }
        state
            .to_le_bytes()
            .into_iter()
            .chain(words.into_iter().rev().flat_map(u32::to_le_bytes))
            .collect()
    }
}
