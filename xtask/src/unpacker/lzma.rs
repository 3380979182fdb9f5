//! Decodes LZMA, after the specification in its SDK, for a stream with no header, no position bits
//! and a known length. The decoder of the crate that packs it would make the script 12 KB larger,
//! and take a fifth longer.

use core::hint::select_unpredictable;

/// How many bits of the byte before a literal choose its odds: LZMA's `lc`.
pub const CONTEXT_BITS: u32 = 4;

/// The chance of a zero bit, out of 2,048.
type Odds = u16;
const EVEN: Odds = 1024;

#[derive(Clone, Copy)]
struct Bits<'a> {
    packed: &'a [u8],
    next: usize,
    range: u32,
    code: u32,
}

impl Bits<'_> {
    #[inline(always)]
    fn refill(&mut self) {
        if self.range < 1 << 24 {
            self.range <<= 8;
            self.code = self.code << 8 | u32::from(self.packed[self.next]);
            self.next += 1;
        }
    }

    #[inline(always)]
    fn bit(&mut self, odds: &mut Odds) -> bool {
        self.refill();
        let bound = (self.range >> 11) * u32::from(*odds);
        let bit = self.code >= bound;
        self.range = select_unpredictable(bit, self.range - bound, bound);
        self.code -= select_unpredictable(bit, bound, 0);
        *odds = select_unpredictable(bit, *odds - (*odds >> 5), *odds + ((2048 - *odds) >> 5));
        bit
    }

    /// A number of `count` bits, each with odds that depend on those before it.
    #[inline(always)]
    fn tree(&mut self, odds: &mut [Odds], count: usize) -> usize {
        let leaf = (0..count).fold(1, |node, _| 2 * node + usize::from(self.bit(&mut odds[node])));
        leaf - (1 << count)
    }

    #[inline(always)]
    fn reversed_tree(&mut self, odds: &mut [Odds], count: usize) -> usize {
        let reversed = (self.tree(odds, count) as u8).reverse_bits();
        usize::from(reversed >> (8 - count))
    }

    /// A number of `count` bits at even odds.
    #[inline(always)]
    fn plain(&mut self, count: usize) -> usize {
        (0..count).fold(0, |number, _| {
            self.refill();
            self.range >>= 1;
            let bit = self.code >= self.range;
            self.code -= select_unpredictable(bit, self.range, 0);
            2 * number + usize::from(bit)
        })
    }

    /// A literal straight after a copy, whose odds differ for as long as it agrees with `expected`.
    #[inline(always)]
    fn literal_like(&mut self, odds: &mut [Odds; 0x300], expected: u8) -> usize {
        let (mut node, mut agreeing) = (1, 0x100);
        for shift in 1..=8 {
            let hint = usize::from(expected) << shift & agreeing;
            let bit = self.bit(&mut odds[agreeing + hint + node]);
            node = 2 * node + usize::from(bit);
            agreeing = select_unpredictable(bit, hint, agreeing ^ hint);
        }
        node - 0x100
    }

    #[inline(always)]
    fn length(&mut self, [short, medium, long]: &mut [[Odds; 256]; 3]) -> usize {
        // A tree leaves its first odds unused.
        if !self.bit(&mut short[0]) {
            2 + self.tree(short, 3)
        } else if !self.bit(&mut medium[0]) {
            10 + self.tree(medium, 3)
        } else {
            18 + self.tree(long, 8)
        }
    }

    #[inline(always)]
    fn distance(&mut self, model: &mut Model, length: usize) -> usize {
        let slot = self.tree(&mut model.slots[(length - 2).min(3)], 6);
        if slot < 4 {
            return 1 + slot;
        }
        let count = slot / 2 - 1;
        let rest = match model.near.get_mut(slot) {
            Some(odds) => self.reversed_tree(odds, count),
            None => 16 * self.plain(count - 4) + self.reversed_tree(&mut model.far, 4),
        };
        1 + ((2 + slot % 2) << count) + rest
    }
}

struct Model {
    /// For each state, the choices between a literal, a new distance and the recent ones.
    choices: [[Odds; 6]; 12],
    literals: [[Odds; 0x300]; 1 << CONTEXT_BITS],
    new_lengths: [[Odds; 256]; 3],
    recent_lengths: [[Odds; 256]; 3],
    slots: [[Odds; 64]; 4],
    near: [[Odds; 32]; 14],
    far: [Odds; 16],
}

struct Decoder<'a> {
    bits: Bits<'a>,
    model: Model,
    /// What the last few symbols were. It is below 7 after a literal.
    state: usize,
    recent: [usize; 4],
}

impl Decoder<'_> {
    /// Decodes a few kilobytes from `at`, and returns where it stopped. A browser switches to
    /// optimised code only between calls.
    #[inline(never)]
    fn resume(&mut self, output: &mut [u8], mut at: usize) -> usize {
        let Self { mut bits, ref mut model, mut state, ref mut recent } = *self;
        let end = output.len().min(at + 2048);
        while at < end {
            let [is_copy, is_recent, is_older, is_long, is_past_second, is_fourth] =
                &mut model.choices[state];
            let after_literal = state < 7;
            if !bits.bit(is_copy) {
                let before = output.get(at.wrapping_sub(1)).map_or(0, |&byte| usize::from(byte));
                let odds = &mut model.literals[before >> (8 - CONTEXT_BITS)];
                output[at] = match after_literal {
                    true => bits.tree(odds, 8),
                    false => bits.literal_like(odds, output[at - recent[0]]),
                } as u8;
                at += 1;
                state = [0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 4, 5][state];
                continue;
            }
            let length;
            if !bits.bit(is_recent) {
                length = bits.length(&mut model.new_lengths);
                *recent = [bits.distance(model, length), recent[0], recent[1], recent[2]];
                state = if after_literal { 7 } else { 10 };
            } else {
                let [first, second, third, fourth] = *recent;
                let mut is_single = false;
                if !bits.bit(is_older) {
                    is_single = !bits.bit(is_long);
                } else if !bits.bit(is_past_second) {
                    *recent = [second, first, third, fourth];
                } else if !bits.bit(is_fourth) {
                    *recent = [third, first, second, fourth];
                } else {
                    *recent = [fourth, first, second, third];
                }
                length = if is_single { 1 } else { bits.length(&mut model.recent_lengths) };
                state = if after_literal { 8 + usize::from(is_single) } else { 11 };
            }
            copy(output, at, recent[0], length);
            at += length;
        }
        (self.bits, self.state) = (bits, state);
        at
    }
}

/// May spoil what follows the copy, which is not yet decoded.
#[inline(always)]
fn copy(output: &mut [u8], at: usize, distance: usize, length: usize) {
    if length <= 16 && distance >= length && at + 16 <= output.len() {
        let bytes: [u8; 16] = *output[at - distance..].first_chunk().unwrap();
        output[at..at + 16].copy_from_slice(&bytes);
    } else {
        for to in at..at + length {
            output[to] = output[to - distance];
        }
    }
}

#[inline(never)]
pub fn decode(packed: &[u8], output: &mut [u8]) {
    let code = u32::from_be_bytes([packed[1], packed[2], packed[3], packed[4]]);
    let mut decoder = Decoder {
        bits: Bits { packed, next: 5, range: u32::MAX, code },
        model: Model {
            choices: [[EVEN; _]; _],
            literals: [[EVEN; _]; _],
            new_lengths: [[EVEN; _]; _],
            recent_lengths: [[EVEN; _]; _],
            slots: [[EVEN; _]; _],
            near: [[EVEN; _]; _],
            far: [EVEN; _],
        },
        state: 0,
        recent: [1; 4],
    };
    let mut at = 0;
    while at < output.len() {
        at = decoder.resume(output, at);
    }
}
