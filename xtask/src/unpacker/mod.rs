//! The wasm that the script starts first. It holds the real one, as `packer.rs` packs it, and a
//! decoder. `bundle.rs` compiles this module as a crate of its own. It trusts its input, which is
//! compiled in.

#![cfg_attr(target_arch = "wasm32", no_std)]

pub mod code;
pub mod fives;
mod history;
mod lanes;
pub mod lzma;
pub mod model;
pub mod odds;
pub mod pairs;
pub mod sorts;

use model::Model;

/// The lengths in bytes with which a packed wasm begins. Three streams follow: the rest of the wasm
/// and the shapes, each in LZMA, and the operands.
struct Lengths {
    /// The wasm before its functions, the functions, and the wasm after them.
    head: usize,
    code: usize,
    tail: usize,
    shapes: usize,
    packed_rest: usize,
    packed_shapes: usize,
    /// The part of the tail before the powers of five, and those.
    before_fives: usize,
    fives: usize,
    /// What follows the tail in its stream, and the shapes with their pairs merged.
    spellings: usize,
    merged: usize,
}

impl Lengths {
    const fn read(packed: &[u8]) -> (Self, &[u8]) {
        const fn length(packed: &[u8], index: usize) -> usize {
            u32::from_le_bytes(packed.as_chunks().0[index]) as usize
        }
        let lengths = Self {
            head: length(packed, 0),
            code: length(packed, 1),
            tail: length(packed, 2),
            shapes: length(packed, 3),
            packed_rest: length(packed, 4),
            packed_shapes: length(packed, 5),
            before_fives: length(packed, 6),
            fives: length(packed, 7),
            spellings: length(packed, 8),
            merged: length(packed, 9),
        };
        (lengths, packed.split_at(4 * 10).1)
    }

    const fn wasm(&self) -> usize {
        self.head + self.code + self.tail
    }

    /// The wasm, the shapes, the room that their decoders may spoil, and what LZMA gives.
    const fn buffer(&self) -> usize {
        let rest = self.head + self.tail + self.spellings;
        self.wasm() + code::SLACK + self.shapes + pairs::LONGEST + self.merged + rest
    }
}

/// Leaves the wasm at the start of `buffer`.
fn unpack(packed: &[u8], model: &mut Model, buffer: &mut [u8]) {
    let (lengths, packed) = Lengths::read(packed);
    let (packed_rest, packed) = packed.split_at(lengths.packed_rest);
    let (packed_shapes, operands) = packed.split_at(lengths.packed_shapes);
    let (wasm, room) = buffer.split_at_mut(lengths.wasm() + code::SLACK);
    let (shapes, room) = room.split_at_mut(lengths.shapes + pairs::LONGEST);
    let (merged, rest) = room.split_at_mut(lengths.merged);

    lzma::decode(packed_shapes, merged);
    pairs::expand(merged, shapes);
    lzma::decode(packed_rest, rest);
    let (rest, spellings) = rest.split_at_mut(lengths.head + lengths.tail);

    let code = &mut wasm[lengths.head..][..lengths.code + code::SLACK];
    code::decode(spellings, &shapes[..lengths.shapes], operands, model, code);

    let (head, tail) = rest.split_at_mut(lengths.head);
    fives::add_guesses(tail[lengths.before_fives..][..lengths.fives].as_chunks_mut().0);
    wasm[..head.len()].copy_from_slice(head);
    wasm[head.len() + lengths.code..][..tail.len()].copy_from_slice(tail);
}

#[cfg(target_arch = "wasm32")]
mod exports {
    use super::{Lengths, Model};

    const PACKED: &[u8] = include_bytes!(env!("PACKED"));
    const LENGTHS: Lengths = Lengths::read(PACKED).0;

    #[unsafe(no_mangle)]
    extern "C" fn size() -> usize {
        LENGTHS.wasm()
    }

    /// Works once.
    #[unsafe(no_mangle)]
    extern "C" fn unpack() -> *const u8 {
        static mut MEMORY: (Model, [u8; LENGTHS.buffer()]) = (Model::BLANK, [0; _]);
        let memory = &raw mut MEMORY;
        // SAFETY: there is one thread, and nothing else refers to `MEMORY`.
        let (model, buffer) = unsafe { &mut *memory };
        super::unpack(PACKED, model, buffer);
        buffer.as_ptr()
    }

    #[panic_handler]
    fn trap(_: &core::panic::PanicInfo) -> ! {
        core::arch::wasm32::unreachable()
    }
}

#[cfg(test)]
mod tests;
