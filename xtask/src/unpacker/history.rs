//! What the code so far tells of an operand: the stack, and how each local has been used.

use super::code::Shape;
use super::lanes::{cast, i8x16_bitmask, i8x16_eq, i8x16_splat};
use super::sorts::Sort;

const NO_LOCAL: u8 = u8::MAX;

/// The locals of one type, the last used first. A local is coded as its rank among them.
#[derive(Clone, Copy)]
struct Recent {
    locals: [u8; 256],
    /// How many of the first ranks have been disturbed.
    reach: u32,
}

impl Recent {
    /// 32 for any past the first sixteen.
    #[inline(always)]
    fn rough_rank(&self, local: u8) -> u64 {
        let first: [u8; 16] = self.locals.as_chunks().0[0];
        let is_it = i8x16_bitmask(i8x16_eq(cast(first), i8x16_splat(local as i8)));
        u32::from(is_it).trailing_zeros().into()
    }
}

/// Eight clues of a byte each, which `sorts.rs` names, and a number that the operand may be near.
pub type Clues = (u64, u32);

pub struct History {
    /// For each value on the stack, the shape that made it and the local that it is, if any.
    stack: u64,
    operand: u8,
    function: u8,
    /// For each local, the shape that gave it its value and the last place used with it.
    made_by: [u8; 256],
    places: [u32; 256],
    recent: [Recent; 4],
    last_local: u8,
    /// The first local to be set, which as a rule points to the function's frame.
    frame: u8,
    /// The local that last came before each pair of shapes.
    usual: [u8; 256],
}

impl History {
    pub fn begin_function(&mut self) {
        self.function = self.function.wrapping_add(1);
        (self.made_by, self.places, self.frame) = ([0; _], [0; _], NO_LOCAL);
        self.recent = [Recent { locals: core::array::from_fn(|local| local as u8), reach: 0 }; 4];
    }

    /// `own` has three more, which depend on the sort of operand.
    #[inline(always)]
    fn clues(&self, local: u8, own: u64) -> u64 {
        let stack = self.stack & 0xff | self.stack >> 8 & 0xff00;
        let code = u64::from(self.operand) << 16 | u64::from(self.function) << 24;
        stack | code | u64::from(self.made_by[usize::from(local)]) << 32 | own << 40
    }

    #[inline(always)]
    pub fn about_any(&self, last: u32) -> Clues {
        (self.clues(self.last_local, u64::from(self.last_local) | u64::from(last) << 8), 0)
    }

    /// Near the rank of the next local that has not been used yet.
    #[inline(always)]
    pub fn about_local(&self, shape: &Shape, ahead: u8) -> Clues {
        let recent = &self.recent[usize::from(shape.local_type) % 4];
        let usual = recent.rough_rank(self.usual[usize::from(ahead)]);
        let own =
            recent.rough_rank(self.frame) | usual << 8 | u64::from(recent.reach.min(12)) << 16;
        (self.clues(recent.locals[0], own), recent.reach)
    }

    /// For an offset or a constant, near the last one that went with the same local.
    #[inline(always)]
    pub fn about_place(&self, shape: &Shape) -> Clues {
        let base = self.base(shape);
        let place = self.places[usize::from(base)];
        let own = u64::from(base) | u64::from(place as u8) << 8;
        (self.clues(base, own | u64::from(base == self.frame) << 16), place)
    }

    /// A store has its address under its value.
    #[inline(always)]
    fn base(&self, shape: &Shape) -> u8 {
        (self.stack >> (8 + 16 * u32::from(shape.pops == 2))) as u8
    }

    pub fn rank(&self, shape: &Shape, local: u32) -> u32 {
        let locals = self.recent[usize::from(shape.local_type)].locals;
        locals.iter().take_while(|other| u32::from(**other) != local).count() as u32
    }

    /// Returns the local of that rank.
    #[inline(always)]
    pub fn note_local(&mut self, shape: &Shape, ahead: u8, rank: u32) -> u32 {
        let recent = &mut self.recent[usize::from(shape.local_type) % 4];
        let local = recent.locals[usize::from(rank as u8)];
        if let Some(first) = recent.locals.first_chunk_mut().filter(|_| rank < 8) {
            // The usual case has no loop to mispredict.
            let (locals, behind) = (u64::from_le_bytes(*first), u64::MAX << 8 << (8 * rank));
            *first = (locals & behind | locals << 8 & !behind).to_le_bytes();
        } else {
            recent.locals.copy_within(..usize::from(rank as u8), 1);
        }
        recent.locals[0] = local;
        recent.reach = recent.reach.max(rank + 1);
        (self.usual[usize::from(ahead)], self.last_local) = (local, local);
        if shape.pops == 1 {
            self.made_by[usize::from(local)] = self.stack as u8;
            self.frame = if self.frame == NO_LOCAL { local } else { self.frame };
        }
        local.into()
    }

    /// A constant counts only as a place in the frame.
    #[inline(always)]
    pub fn note_place(&mut self, shape: &Shape, place: u32) {
        let base = self.base(shape);
        let counts = (shape.pops > 0) | (base == self.frame);
        self.places[usize::from(if counts { base } else { NO_LOCAL })] = place;
    }

    #[inline(always)]
    pub fn finish(&mut self, shape: &Shape, number: u8, operand: u32) {
        let local = if shape.sort == Sort::Local { operand as u8 } else { NO_LOCAL };
        let left = self.stack >> (8 * shape.pops) >> (8 * shape.pops);
        let top = u64::from(number + 1) | u64::from(local) << 8;
        self.stack = if shape.pushes == 1 { left << 16 | top } else { left };
        self.operand = operand as u8;
    }
}
