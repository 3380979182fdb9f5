//! Packs a wasm for `unpacker`: operands with a model of its own, and the rest with LZMA.

use crate::instructions::{Instructions, Split};
use crate::unpacker::code::{LEAST_STATE, Shape};

use crate::unpacker::lzma::CONTEXT_BITS;
use crate::unpacker::model::{Coder, Model};
use crate::unpacker::odds::{Odds, PRECISION};
use crate::unpacker::sorts::BEHIND;
use crate::unpacker::{fives, pairs};
use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::io::Write;
use std::ops::Range;

pub fn pack(wasm: &[u8]) -> Result<Vec<u8>> {
    let (code, instructions) = Instructions::read(wasm)?;
    let (head, mut tail) = (&wasm[..code.start], wasm[code.end..].to_vec());
    let fives = find_fives(&tail).unwrap_or_default();
    fives::subtract_guesses(tail[fives.clone()].as_chunks_mut().0);
    let Split { spellings, shapes, numbered } = instructions.split();
    let merged = merge_pairs(&shapes);
    let (rest, packed_shapes) = (lzma(&[head, &tail, &spellings].concat())?, lzma(&merged)?);
    let lengths = [
        head.len(),
        code.len(),
        tail.len(),
        shapes.len(),
        rest.len(),
        packed_shapes.len(),
        fives.start,
        fives.len(),
        spellings.len(),
        merged.len(),
    ];
    let lengths = lengths.map(|length| (length as u32).to_le_bytes());
    Ok([lengths.as_flattened(), &rest, &packed_shapes, &pack_operands(&shapes, &numbered)].concat())
}

/// For `pairs::expand`. Each round takes the commonest pair.
fn merge_pairs(shapes: &[u8]) -> Vec<u8> {
    let (mut chosen, mut merged, mut lengths) = (Vec::new(), shapes.to_vec(), [1; 256]);
    for byte in pairs::FIRST..256 {
        let mut counts = vec![0; 1 << 16];
        for &pair in merged.array_windows() {
            counts[usize::from(u16::from_be_bytes(pair))] += 1;
        }
        let length =
            |pair: u16| pair.to_be_bytes().map(|half| lengths[usize::from(half)]).iter().sum();
        let short = (0..=u16::MAX).rev().filter(|&pair| length(pair) <= pairs::LONGEST);
        let best = short.max_by_key(|&pair| counts[usize::from(pair)]).unwrap_or_default();
        lengths[byte] = length(best);
        chosen.extend(best.to_be_bytes());
        for next in std::mem::take(&mut merged) {
            match merged.last_mut() {
                Some(last) if [*last, next] == best.to_be_bytes() => *last = byte as u8,
                _ => merged.push(next),
            }
        }
    }
    [chosen, merged].concat()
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
