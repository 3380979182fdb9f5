//! Removes what a panic would say. In a browser it has nowhere to say it, and only traps.

use anyhow::{Context, Result};
use std::ops::Range;
use wasmparser::{DataKind, KnownCustom, Name, Operator, Parser, Payload, TypeRef};

const UNREACHABLE: u8 = 0x00;

/// The standard library's functions that start a panic, and so never return.
const PANICKING: [&str; 10] = [
    "core::panicking::",
    "core::cell::panic_already_",
    "core::option::expect_failed",
    "core::option::unwrap_failed",
    "core::result::unwrap_failed",
    "core::slice::copy_from_slice_impl::len_mismatch_fail",
    "core::slice::index::slice_index_fail",
    "core::str::slice_error_fail",
    "alloc::raw_vec::capacity_overflow",
    "alloc::raw_vec::handle_error",
];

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

fn only_panics(name: &str) -> bool {
    // The name of a crate may carry a hash, as in `core[1f2e]::panicking::panic`.
    let Some((library, path)) = name.split_once("::") else { return false };
    let library = library.split('[').next().unwrap_or_default();
    PANICKING.iter().any(|start| format!("{library}::{path}").starts_with(start))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_standard_library_s_panics_are_emptied() {
        assert!(only_panics("core[1f2e]::panicking::panic_bounds_check"));
        assert!(only_panics("core::option::expect_failed::h1f2e"));
        assert!(only_panics("alloc[1f2e]::raw_vec::handle_error"));
        assert!(!only_panics("std[1f2e]::panicking::panic_count::is_zero_slow_path"));
        assert!(!only_panics("core::ptr::drop_in_place<std::panicking::Hook>"));
        assert!(!only_panics("core::ptr::drop_in_place<mcmc_lab::handle_error::Guard>"));
        assert!(!only_panics("mcmc_lab::web::handle_error"));
    }

    #[test]
    fn a_location_is_told_from_text_that_names_a_file() {
        let record = |length: u32| [1000, length, 7, 9].map(u32::to_le_bytes).concat();
        let found = |text: &[u8], length| {
            source_locations(&[text, &record(length)].concat(), 1000).collect::<Vec<_>>()
        };
        assert_eq!(found(b"main.rs\0", 7), [8..24, 0..7]);
        assert_eq!(found(b"main.rs.", 7), []);
        assert_eq!(found(b"main.rs\0", u32::MAX), []);
    }
}
