//! Numbers each function's locals in the order of their first use, which packs better.

use anyhow::Result;
use wasmparser::{Operator, Parser, ValidPayload, Validator};

/// These take one byte, and so can change places without moving anything.
const SHORT: u32 = 128;

pub fn renumber(wasm: &mut [u8]) -> Result<()> {
    let (mut validator, mut edits) = (Validator::new(), Vec::new());
    for payload in Parser::new(0).parse_all(wasm) {
        let ValidPayload::Func(function, body) = validator.payload(&payload?)? else { continue };
        let mut function = function.into_validator(Default::default());
        let parameters = function.len_locals();
        function.read_locals(&mut body.get_binary_reader())?;
        let movable = parameters..function.len_locals().min(SHORT);
        let (mut free, mut numbers): (Vec<u32>, _) =
            (movable.clone().collect(), [None; SHORT as _]);
        for operator in body.get_operators_reader()?.into_iter_with_offsets() {
            if let (
                Operator::LocalGet { local_index: local }
                | Operator::LocalSet { local_index: local }
                | Operator::LocalTee { local_index: local },
                start,
            ) = operator?
                && movable.contains(&local)
            {
                let number = numbers[local as usize].get_or_insert_with(|| {
                    let sort = function.get_local_type(local);
                    let place = free.iter().position(|&own| function.get_local_type(own) == sort);
                    free.remove(place.expect("each local has a number of its type"))
                });
                edits.push((start as usize + 1, *number as u8));
            }
        }
    }
    edits.into_iter().for_each(|(at, number)| wasm[at] = number);
    Ok(())
}
