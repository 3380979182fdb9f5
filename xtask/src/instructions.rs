//! Takes a wasm's functions apart into shapes and operands, which between them hold every byte.

use crate::unpacker::code::{Shape, VERBATIM, leb128};
use crate::unpacker::sorts::{BEHIND, Sort};
use anyhow::Result;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;
use wasmparser::{
    BinaryReader, FuncValidator, FunctionBody, Parser, ValType, ValidPayload, Validator,
    ValidatorResources,
};

/// Rust puts a megabyte of stack before the data.
const DATA: Range<u32> = 0x10_0000..0x18_0000;

const PLAIN: Shape =
    Shape { bytes: [0; _], length: 0, sort: Sort::None, pops: 0, pushes: 0, local_type: 0 };
/// What a jump or a block's edge takes from the stack, as far as the model looks.
const ALL: u8 = 7;

#[derive(Default)]
pub struct Instructions(Vec<(Shape, u32)>);

pub struct Split {
    /// These two are as `code::decode` takes them.
    pub spellings: Vec<u8>,
    pub shapes: Vec<u8>,
    /// For each shape that has a number: its place in `shapes`, itself and its operand.
    pub numbered: Vec<(usize, Shape, u32)>,
}

impl Instructions {
    /// With where the functions lie in `wasm`. The first one's length is not among them.
    pub fn read(wasm: &[u8]) -> Result<(Range<usize>, Self)> {
        let (mut validator, mut instructions) = (Validator::new(), Self::default());
        let mut code = None;
        for payload in Parser::new(0).parse_all(wasm) {
            if let ValidPayload::Func(function, body) = validator.payload(&payload?)? {
                let (start, end) = (body.range().start as usize, body.range().end as usize);
                let code = code.get_or_insert(start..start);
                let length: Vec<u8> =
                    wasm[code.end..start].iter().map(|byte| byte & 0x80).collect();
                instructions.push(&length, Shape { sort: Sort::Length, ..PLAIN }, 0);
                instructions.add_body(wasm, &body, function.into_validator(Default::default()))?;
                code.end = end;
            }
        }
        Ok((code.unwrap_or_default(), instructions))
    }

    fn add_body(
        &mut self,
        wasm: &[u8],
        body: &FunctionBody,
        mut validator: FuncValidator<ValidatorResources>,
    ) -> Result<()> {
        validator.read_locals(&mut body.get_binary_reader())?;
        let mut operators = body.get_operators_reader()?;
        // Each group of locals is a count and a type.
        let groups = &wasm[body.range().start as usize..operators.original_position() as usize];
        for (index, number) in numbers(groups).enumerate() {
            let local_type = if index == 0 { 1 } else { 2 + index as u8 % 2 };
            self.add(number, 0, Shape { sort: Sort::Label, local_type, ..PLAIN });
        }
        while !operators.eof() {
            let (operator, start) = operators.read_with_offset()?;
            let arity = operator.operator_arity(&validator.visitor(start));
            validator.op(start, &operator)?;
            let (pops, pushes) = arity.unwrap_or_default();
            let shape =
                Shape { pops: pops.min(ALL.into()) as u8, pushes: u8::from(pushes > 0), ..PLAIN };
            let bytes = &wasm[start as usize..operators.original_position() as usize];
            self.add_instruction(bytes, shape, &validator)?;
        }
        Ok(())
    }

    fn add_instruction(
        &mut self,
        bytes: &[u8],
        shape: Shape,
        validator: &FuncValidator<ValidatorResources>,
    ) -> Result<()> {
        let edge = Shape { pops: ALL, ..PLAIN };
        match bytes {
            // unreachable, block, loop, else, end and return
            [0x00 | 0x02 | 0x03 | 0x05 | 0x0b | 0x0f, ..] => self.push(bytes, edge, 0),
            // br and br_if
            [0x0c, ..] => self.add(bytes, 1, Shape { sort: Sort::Label, ..edge }),
            [0x0d, ..] => self.add(bytes, 1, Shape { sort: Sort::Label, ..shape }),
            // br_table
            [0x0e, labels @ ..] => {
                self.push(&bytes[..1], edge, 0);
                for label in numbers(labels) {
                    self.add(label, 0, Shape { sort: Sort::Label, ..PLAIN });
                }
            }
            // call
            [0x10, ..] => self.add(bytes, 1, Shape { sort: Sort::Function, ..shape }),
            // local.get, local.set and local.tee
            [0x20..=0x22, written @ ..] => {
                let local = BinaryReader::new(written, 0).read_var_u32()?;
                let local_type = match validator.get_local_type(local) {
                    Some(ValType::I32) => 0,
                    Some(ValType::F64) => 1,
                    Some(ValType::I64) => 2,
                    _ => 3,
                };
                // The model ranks 256 locals, and codes any others as it does labels.
                let sort = if local < 256 { Sort::Local } else { Sort::Label };
                self.add(bytes, 1, Shape { sort, local_type, ..shape });
            }
            // Loads and stores, of numbers and of vectors, with their alignment.
            [0x28..=0x3e, ..] => self.add(bytes, 2, Shape { sort: Sort::Offset, ..shape }),
            [0xfd, 0..=11, ..] => self.add(bytes, 3, Shape { sort: Sort::Offset, ..shape }),
            // i32.const
            [0x41, ..] => self.add(bytes, 1, Shape { sort: Sort::Constant, ..shape }),
            _ => self.push(bytes, shape, 0),
        }
        Ok(())
    }

    /// An instruction whose operand begins at `split`. One that is written unusually stays as it is.
    fn add(&mut self, bytes: &[u8], split: usize, shape: Shape) {
        let (start, written) = bytes.split_at(split);
        let mut reader = BinaryReader::new(written, 0);
        let operand = match shape.sort {
            Sort::Constant => reader.read_var_i32().map(i32::cast_unsigned),
            _ => reader.read_var_u32(),
        };
        let operand = operand.unwrap_or_default();
        let is_address = shape.sort == Sort::Constant && DATA.contains(&operand);
        let sort = if is_address { Sort::Address } else { shape.sort };
        match leb128(sort, operand) {
            (usual, length) if usual[..length] == *written => {
                self.push(start, Shape { sort, ..shape }, operand);
            }
            _ => self.push(bytes, Shape { sort: Sort::None, ..shape }, 0),
        }
    }

    /// A long constant takes two shapes.
    fn push(&mut self, bytes: &[u8], mut shape: Shape, operand: u32) {
        let (bytes, rest) = bytes.split_at(bytes.len().min(shape.bytes.len()));
        shape.bytes[..bytes.len()].copy_from_slice(bytes);
        shape.length = bytes.len() as u8;
        self.0.push((shape, operand));
        if !rest.is_empty() {
            self.push(rest, PLAIN, 0);
        }
    }

    pub fn split(&self) -> Split {
        let mut counts = BTreeMap::<Shape, usize>::new();
        self.0.iter().for_each(|&(shape, _)| *counts.entry(shape).or_default() += 1);
        let mut table: Vec<Shape> = counts.keys().copied().collect();
        // A length cannot be copied, as the decoder has to count it.
        table.sort_by_key(|shape| Reverse((shape.sort == Sort::Length, counts[shape])));
        table.resize(VERBATIM.into(), PLAIN);

        let mut spellings: Vec<u8> = table.iter().flat_map(as_bytes).collect();
        let (mut shapes, mut numbered) = (vec![0; BEHIND], Vec::new());
        for &(shape, operand) in &self.0 {
            if let Some(number) = table.iter().position(|known| *known == shape) {
                numbered.push((shapes.len(), shape, operand));
                shapes.push(number as u8);
            } else {
                let (operand, length) = leb128(shape.sort, operand);
                let operand = if shape.sort == Sort::None { &[] } else { &operand[..length] };
                shapes.push(VERBATIM);
                spellings.push(shape.length + operand.len() as u8);
                spellings.extend(shape.bytes[..shape.length.into()].iter().chain(operand));
            }
        }
        shapes.extend([0; 8 - BEHIND]);
        Split { spellings, shapes, numbered }
    }
}

fn as_bytes(shape: &Shape) -> Vec<u8> {
    let &Shape { bytes, length, sort, pops, pushes, local_type } = shape;
    [&bytes[..], &[length, sort as u8, pops, pushes, local_type]].concat()
}

/// Splits numbers in LEB128.
fn numbers(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte < 0x80)
}
