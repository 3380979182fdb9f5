//! Removes what a panic would say. In a browser it has nowhere to say it, and only traps.

use anyhow::{Context, Result};
use std::ops::Range;
use wasmparser::{DataKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef};

const UNREACHABLE: u8 = 0x00;

/// Edits in place and moves nothing. The optimiser then drops the code that fed the messages.
pub fn silence(wasm: &mut [u8]) -> Result<()> {
    let mut bodies = Vec::new();
    let mut blanks = Vec::new();
    for payload in Parser::new(0).parse_all(wasm) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    bodies.extend(matches!(import?.ty, TypeRef::Func(_)).then_some(0..0));
                }
            }
            Payload::CodeSectionEntry(body) => {
                // The last byte ends the function.
                let start = body.get_operators_reader()?.original_position();
                bodies.push(start as usize..body.range().end as usize - 1);
            }
            Payload::DataSection(segments) => {
                for segment in segments {
                    let segment = segment?;
                    if let DataKind::Active { offset_expr, .. } = segment.kind
                        && let Operator::I32Const { value } =
                            offset_expr.get_operators_reader().read()?
                    {
                        let start = segment.range.end as usize - segment.data.len();
                        let found = source_locations(segment.data, value as usize);
                        blanks.extend(found.map(|place| start + place.start..start + place.end));
                    }
                }
            }
            Payload::CustomSection(section) => {
                let KnownCustom::Name(names) = section.as_known() else { continue };
                for names in names {
                    let Name::Function(functions) = names? else { continue };
                    for function in functions {
                        let function = function?;
                        if only_panics(function.name) {
                            let body = bodies.get(function.index as usize);
                            blanks.push(body.context("a name has no function")?.clone());
                        }
                    }
                }
            }
            _ => {}
        }
    }
    // The same byte empties data.
    blanks.into_iter().for_each(|blank| wasm[blank].fill(UNREACHABLE));
    Ok(())
}

/// Whether this is one of the standard library's functions that start a panic and never return.
fn only_panics(name: &str) -> bool {
    // Some names carry a hash, as `core[1f2e]::…` or `…::h1f2e`.
    let words: Vec<_> = name.split([':', '[', ']', '<', '>']).collect();
    let has = |test: fn(&str) -> bool| words.iter().copied().any(test);
    let first = words.iter().find(|word| !word.is_empty());
    match first.copied() {
        Some("core") => has(|word| {
            ["panicking", "unwrap_failed", "expect_failed", "slice_index_fail"].contains(&word)
                || ["slice_error_fail", "len_mismatch_fail"].contains(&word)
                || word.starts_with("panic_already_")
        }),
        Some("alloc") => has(|word| ["capacity_overflow", "handle_error"].contains(&word)),
        _ => false,
    }
}

/// Each `core::panic::Location` in `data`, which is loaded at `address`, and the path that it names.
fn source_locations(data: &[u8], address: usize) -> impl Iterator<Item = Range<usize>> {
    let location = move |at: usize| {
        let ([pointer, length, _line, _column], _) = data.get(at..at + 16)?.as_chunks() else {
            return None;
        };
        let start = (u32::from_le_bytes(*pointer) as usize).checked_sub(address)?;
        let path = start..start + u32::from_le_bytes(*length) as usize;
        data.get(start..=path.end)?.ends_with(b".rs\0").then_some([at..at + 16, path])
    };
    (0..data.len())
        .filter(move |at| (address + at).is_multiple_of(4))
        .filter_map(location)
        .flatten()
}
