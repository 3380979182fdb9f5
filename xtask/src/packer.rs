//! Packs a wasm for `unpacker`: operands with a model of its own, and the rest with LZMA.

use crate::unpacker::code::{LEAST_STATE, Shape, VERBATIM, leb128};
use crate::unpacker::fives;
use crate::unpacker::lzma::CONTEXT_BITS;
use crate::unpacker::model::{Coder, Model};
use crate::unpacker::odds::{Ends, PRECISION};
use crate::unpacker::sorts::{BEHIND, Operand};
use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::Write;
use std::ops::Range;
use wasmparser::{BinaryReader, FunctionBody, Parser, Payload};

/// Rust puts a megabyte of stack before the data.
const DATA: Range<u32> = 0x10_0000..0x18_0000;

pub fn pack(wasm: &[u8]) -> Result<Vec<u8>> {
    let mut instructions = Instructions::default();
    let mut code = None;
    for payload in Parser::new(0).parse_all(wasm) {
        if let Payload::CodeSectionEntry(body) = payload? {
            // The first function's length stays with the head.
            let code = code.get_or_insert(body.range().start as usize..body.range().start as usize);
            instructions.add_function(wasm, code.end, &body)?;
            code.end = body.range().end as usize;
        }
    }
    let code = code.unwrap_or_default();
    let (head, mut tail) = (&wasm[..code.start], wasm[code.end..].to_vec());
    let fives = find_fives(&tail).unwrap_or_default();
    fives::subtract_guesses(tail[fives.clone()].as_chunks_mut().0);
    let (shapes, operands) = instructions.split();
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
    Ok([lengths.as_flattened(), &rest, &packed_shapes, &pack_operands(&shapes, &operands)].concat())
}

fn find_fives(bytes: &[u8]) -> Option<Range<usize>> {
    let length = fives::COUNT * size_of::<fives::Entry>();
    let start = bytes.windows(length).position(|table| table.starts_with(&fives::FIRST))?;
    Some(start..start + length)
}

fn pack_operands(shapes: &[u8], operands: &[(usize, Operand, u32)]) -> Vec<u8> {
    let (mut model, mut writer) = (Model::blank(), Writer::default());
    model.start();
    for &(at, sort, operand) in operands {
        let around = std::array::from_fn(|index| shapes[at - BEHIND + index]);
        model.operand(&mut writer, around, sort, operand);
    }
    writer.finish()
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

/// Between them they hold every byte of the functions, whatever those mean.
#[derive(Default)]
struct Instructions(Vec<(Shape, Operand, u32)>);

impl Instructions {
    /// The function's length is at `start`.
    fn add_function(&mut self, wasm: &[u8], start: usize, body: &FunctionBody) -> Result<()> {
        let from = body.range().start as usize;
        self.add(&wasm[start..from], 0, Operand::Length);
        let mut operators = body.get_operators_reader()?;
        // Each group of locals is a count and a type.
        let (groups, locals) = wasm[from..operators.original_position() as usize].split_at(1);
        self.add(groups, 0, Operand::Label);
        numbers(locals).for_each(|number| self.add(number, 0, Operand::Label));
        while !operators.eof() {
            let start = operators.original_position() as usize;
            operators.read()?;
            self.add_instruction(&wasm[start..operators.original_position() as usize]);
        }
        Ok(())
    }

    fn add_instruction(&mut self, bytes: &[u8]) {
        match bytes {
            // br and br_if
            [0x0c | 0x0d, ..] => self.add(bytes, 1, Operand::Label),
            // br_table
            [0x0e, labels @ ..] => {
                self.add_plain(&bytes[..1]);
                numbers(labels).for_each(|label| self.add(label, 0, Operand::Label));
            }
            // call
            [0x10, ..] => self.add(bytes, 1, Operand::Function),
            // local.get, local.set and local.tee
            [0x20..=0x22, ..] => self.add(bytes, 1, Operand::Local),
            // Loads and stores, of numbers and of vectors, with their alignment.
            [0x28..=0x3e, ..] => self.add(bytes, 2, Operand::Offset),
            [0xfd, 0..=11, ..] => self.add(bytes, 3, Operand::Offset),
            // i32.const
            [0x41, ..] => self.add(bytes, 1, Operand::Constant),
            _ => self.add_plain(bytes),
        }
    }

    /// An instruction whose operand begins at `split`. One that is written unusually stays as it is.
    fn add(&mut self, bytes: &[u8], split: usize, sort: Operand) {
        let (start, written) = bytes.split_at(split);
        let mut reader = BinaryReader::new(written, 0);
        let operand = match sort {
            Operand::Constant => reader.read_var_i32().map(i32::cast_unsigned),
            _ => reader.read_var_u32(),
        };
        let operand = operand.unwrap_or_default();
        let is_address = sort == Operand::Constant && DATA.contains(&operand);
        let sort = if is_address { Operand::Address } else { sort };
        match leb128(sort, operand) {
            (usual, length) if usual[..length] == *written => self.push(start, sort, operand),
            _ => self.add_plain(bytes),
        }
    }

    fn add_plain(&mut self, bytes: &[u8]) {
        bytes.chunks(size_of::<Shape>() - 2).for_each(|part| self.push(part, Operand::None, 0));
    }

    fn push(&mut self, bytes: &[u8], sort: Operand, operand: u32) {
        let mut shape = Shape::default();
        let [padded @ .., length, sort_number] = &mut shape;
        padded[..bytes.len()].copy_from_slice(bytes);
        (*length, *sort_number) = (bytes.len() as u8, sort as u8);
        self.0.push((shape, sort, operand));
    }

    /// The shapes as `code::decode` takes them, and each operand with the place of its shape.
    fn split(&self) -> (Vec<u8>, Vec<(usize, Operand, u32)>) {
        let mut counts = BTreeMap::<Shape, usize>::new();
        self.0.iter().for_each(|&(shape, ..)| *counts.entry(shape).or_default() += 1);
        let mut table: Vec<Shape> = counts.keys().copied().collect();
        table.sort_by_key(|shape| Reverse(counts[shape]));
        table.resize(256, Shape::default());

        let mut shapes = [table.as_flattened(), &[0; BEHIND]].concat();
        let mut operands = Vec::new();
        for &(shape @ [.., length, _], sort, operand) in &self.0 {
            if let Some(number) = table[..VERBATIM.into()].iter().position(|known| *known == shape)
            {
                operands.extend((sort != Operand::None).then_some((shapes.len(), sort, operand)));
                shapes.push(number as u8);
            } else {
                let (operand, operand_length) = leb128(sort, operand);
                let operand = if sort == Operand::None { &[] } else { &operand[..operand_length] };
                shapes.extend([VERBATIM, length + operand.len() as u8]);
                shapes.extend(shape[..length.into()].iter().chain(operand));
            }
        }
        shapes.extend([0; 8 - BEHIND]);
        (shapes, operands)
    }
}

/// Splits numbers in LEB128.
fn numbers(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte < 0x80)
}

/// The share of each digit. rANS writes them last first.
#[derive(Default)]
struct Writer(Vec<(u32, u32)>);

impl Coder for Writer {
    const IS_PACKING: bool = true;

    fn point(&mut self, odds: &Ends, known: usize) -> u32 {
        let (start, width) = odds.share(known);
        self.0.push((start, width));
        start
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
