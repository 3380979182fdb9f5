use super::sorts::Sort;
use super::{Lengths, Model, code, fives, lzma};
use crate::packer;
use anyhow::Result;

/// Any instruction may follow this one, whatever it takes from the stack.
const UNREACHABLE: u8 = 0;

fn unsigned(number: usize) -> Vec<u8> {
    let (bytes, length) = code::leb128(Sort::Length, number as u32);
    bytes[..length].to_vec()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&unsigned(bytes.len()), bytes].concat()
}

/// Each function has 300 integers as locals, and takes and returns nothing.
fn wasm(functions: &[Vec<u8>], data: &[u8]) -> Vec<u8> {
    let locals = [1, 0xac, 2, 0x7f];
    let bodies =
        functions.iter().map(|code| sized(&[&locals, &code[..], &[UNREACHABLE, 0x0b]].concat()));
    let sections = [
        (1, vec![1, 0x60, 0, 0]),
        (3, sized(&vec![0; functions.len()])),
        (5, vec![1, 0, 1]),
        (10, [unsigned(functions.len()), bodies.flatten().collect()].concat()),
        (0, [&sized(b"data"), data].concat()),
    ];
    let sections = sections.map(|(id, section)| [vec![id], sized(&section)].concat());
    [b"\0asm\x01\0\0\0".to_vec(), sections.concat()].concat()
}

/// The size that `wasm` packs to, once it is seen to come back.
fn packed_size(wasm: &[u8]) -> Result<usize> {
    let packed = packer::pack(wasm)?;
    let lengths = Lengths::read(&packed).0;
    let mut buffer = vec![0; lengths.buffer()];
    super::unpack(&packed, &mut Model::blank(), &mut buffer);
    assert!(buffer[..lengths.wasm()] == *wasm);
    Ok(packed.len())
}

#[test]
fn what_lzma_packs_comes_back() -> Result<()> {
    let program = std::fs::read(std::env::current_exe()?)?;
    for bytes in [b"", &b"a"[..], &[7; 5000], include_bytes!("lzma.rs"), &program[..1 << 20]] {
        let mut output = vec![0; bytes.len()];
        lzma::decode(&packer::lzma(bytes)?, &mut output);
        assert!(output == bytes, "{} bytes", bytes.len());
    }
    Ok(())
}

#[test]
fn operands_are_written_as_wasm_writes_them() {
    let written = |sort, operand: i64| {
        let (bytes, length) = code::leb128(sort, operand as u32);
        bytes[..length].to_vec()
    };
    assert_eq!(written(Sort::Local, 0), [0]);
    assert_eq!(written(Sort::Local, 127), [0x7f]);
    assert_eq!(written(Sort::Offset, u32::MAX.into()), [0xff, 0xff, 0xff, 0xff, 0x0f]);
    assert_eq!(written(Sort::Constant, 64), [0xc0, 0]);
    assert_eq!(written(Sort::Constant, -64), [0x40]);
    assert_eq!(written(Sort::Constant, i32::MIN.into()), [0x80, 0x80, 0x80, 0x80, 0x78]);
}

#[test]
fn operands_of_every_sort_and_size_come_back() -> Result<()> {
    // Each with the largest operand that is valid.
    let starts = [
        (&[0x20][..], Sort::Local, 299),
        (&[0x21], Sort::Local, 20),
        (&[0x28, 2], Sort::Offset, u32::MAX),
        (&[0xfd, 0, 4], Sort::Offset, u32::MAX),
        (&[0x41], Sort::Constant, u32::MAX),
        (&[0x0c], Sort::Label, 0),
        (&[0x10], Sort::Function, 99),
        // i64.const, each of which is a shape of its own: more than have numbers.
        (&[0x42], Sort::Constant, u32::MAX),
    ];
    let mut state = 1_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 32) as u32
    };
    let mut functions = vec![Vec::new(); 100];
    for (index, function) in functions.iter_mut().enumerate() {
        for _ in 0..5 * index {
            let (start, sort, most) = starts[random() as usize % starts.len()];
            let operand = (random() as i32 >> (random() % 32)) as u32;
            let operand = if operand > most { operand % (most + 1) } else { operand };
            let (bytes, length) = code::leb128(sort, operand);
            function.extend([&[UNREACHABLE], start, &bytes[..length]].concat());
        }
    }
    packed_size(&wasm(&functions, b"text")).map(drop)
}

#[test]
fn unusual_code_comes_back() -> Result<()> {
    let padded_call = vec![0x10, 0x81, 0x80, 0x80, 0x80, 0];
    let vector = [&[0xfd, 12][..], &[0xff; 16]].concat();
    let table = vec![UNREACHABLE, 0x0e, 2, 0, 0x80, 0, 0];
    // The odds go as far as they can toward one value, and then another comes.
    let surprise = [[0x41, 0].repeat(20_000), vec![0x41, 0xff, 0x3f]].concat();
    packed_size(&wasm(&[padded_call, vector, table, surprise], b""))?;
    packed_size(&wasm(&[], b"")).map(drop)
}

#[test]
fn the_standard_library_s_powers_of_five_take_little_room() -> Result<()> {
    // Reading a float puts the table in this program.
    assert_eq!(std::hint::black_box("1e-300").parse(), Ok(1e-300));
    let program = std::fs::read(std::env::current_exe()?)?;
    let length = fives::COUNT * size_of::<fives::Entry>();
    let tables = program.windows(length).filter(|table| table.starts_with(&fives::FIRST));
    let sizes: Vec<_> =
        tables.map(|table| packed_size(&wasm(&[vec![]], table))).collect::<Result<_>>()?;
    assert!(sizes.iter().any(|size| *size < 2000), "{sizes:?}");
    Ok(())
}
