//! Predicts a wasm's operands from the shapes of the instructions around each. The packer and the
//! decoder both run it.
//!
//! An operand is coded as a digit that picks a span of numbers, and then the digits of its place in
//! the span. `sorts.rs` has the spans and the contexts.

use super::odds::{Ends, Learning};
use super::sorts::{Operand, Origins, SORTS};

/// Each table has 2 to this power of rows. Contexts whose hashes collide share one. Each
/// doubling saves about 2 KB, and takes about 1.5 ms longer.
const BROAD_BITS: u32 = 13;
const NARROW_BITS: u32 = 16;

const BROAD: Learning = Learning::broad(6);
const FIRST: Learning = Learning::narrow(40, 3);
const SECOND: Learning = Learning::narrow(40, 2);

pub trait Coder {
    /// Whether the operands that the model is given are real.
    const IS_PACKING: bool;

    /// Writes the digit `known`, or ignores it and reads one. Returns a point in the digit's share.
    fn point(&mut self, odds: &Ends, known: usize) -> u32;
}

#[repr(C, align(64))]
struct Tables {
    broad: [Ends; 1 << BROAD_BITS],
    narrow: [Ends; 1 << NARROW_BITS],
}

pub struct Model {
    tables: Tables,
    origins: [Origins; Operand::ALL.len()],
}

impl Model {
    /// All zeros, which take no room in a wasm. It needs a `start`.
    #[cfg(target_arch = "wasm32")]
    pub const BLANK: Self = Self {
        tables: Tables { broad: [Ends::NONE; _], narrow: [Ends::NONE; _] },
        origins: [[0; _]; _],
    };

    /// The same for the packer, whose stack may be too small for one.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn blank() -> Box<Self> {
        // SAFETY: it holds only integers.
        unsafe { Box::new_zeroed().assume_init() }
    }

    pub fn start(&mut self) {
        self.tables.broad.fill(Ends::EVEN);
    }

    /// Writes the operand `known`, or ignores it and reads one.
    #[inline(always)]
    pub fn operand<C: Coder>(
        &mut self,
        coder: &mut C,
        shapes: [u8; 8],
        operand: Operand,
        known: u32,
    ) -> u32 {
        let (sort, origins) = (&SORTS[operand as usize], &mut self.origins[operand as usize]);
        let find =
            || (0..16).find_map(|digit| Some((digit, sort.spans[digit].place(known, origins)?)));
        let (known_span, known_place) = C::IS_PACKING.then(find).flatten().unwrap_or_default();

        let [_, last, _] = *origins;
        let context = |which: usize| {
            let context = sort.contexts[which];
            let shapes = u64::from_le_bytes(shapes) & context.shapes;
            stir(shapes ^ u64::from(last & context.last), 4 * operand as usize + which)
        };
        let mut hashes = [context(0), context(1), context(2)];
        let mut digit = self.tables.digit(coder, hashes, known_span);
        let span = &sort.spans[digit % 16];
        let mut place = 0;
        for left in (0..span.digits).rev() {
            hashes = [stir(hashes[0], digit), stir(hashes[1], digit), stir(hashes[2], digit)];
            let known = (known_place >> (4 * left)) as usize % 16;
            digit = self.tables.digit(coder, hashes, known);
            place = 16 * place + digit as u32;
        }
        let number = span.number(place, origins);
        *origins = [0, number, last];
        number
    }
}

impl Tables {
    #[inline(always)]
    fn digit(&mut self, coder: &mut impl Coder, hashes: [u64; 3], known: usize) -> usize {
        let row = |which: usize, bits: u32| (hashes[which] >> (64 - bits)) as usize;
        let (broad, narrow) = (&mut self.broad[row(0, BROAD_BITS)], &mut self.narrow);
        // An even row and an odd one, so that no row takes the say of both.
        let [first, second] = [row(1, NARROW_BITS) & !1, row(2, NARROW_BITS) | 1];
        let odds = Ends::blend(broad, [&narrow[first], &narrow[second]]);
        let point = coder.point(&odds, known);
        let past = odds.past(point);
        broad.learn(&past, BROAD);
        narrow[first].learn(&past, FIRST);
        narrow[second].learn(&past, SECOND);
        odds.value_at(point)
    }
}

#[inline(always)]
fn stir(hash: u64, more: usize) -> u64 {
    hash.wrapping_add((more as u64 + 1) << 8).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
