//! How each sort of operand is coded. Any entries unpack correctly, so long as the last span is
//! `ANY`. These contexts gave the smallest script in a search over one clue at a time.

/// How many shapes before an instruction's own a context may see. It may see eight in all.
pub const BEHIND: usize = 4;

/// What an operand stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum Sort {
    Local,
    Offset,
    Constant,
    /// A constant that points into the data.
    Address,
    Label,
    Function,
    /// The length of the function that it begins, which is not coded but counted.
    Length,
    None,
}

/// Each further one saves under 3 KB.
pub const CONTEXTS: usize = 5;

pub struct Coding {
    pub contexts: [Context; CONTEXTS],
    /// A number takes the first that holds it.
    pub spans: [Span; 16],
}

#[derive(Clone, Copy)]
pub struct Context {
    /// Masks for the shapes around an operand, and for what `history.rs` tells.
    pub clues: [u64; 2],
    /// How far a surprise moves its weights, in 1,024ths of a bit.
    pub rate: i16,
}

/// Takes the clues by these letters.
///
/// - `4` to `1`, `.`, `a` to `c`: the shapes before the operand's own, that one, and those after it
/// - `t`, `u`: the shapes that made the top of the stack and the value under it
/// - `o`, `f`, `m`: the last operand, the function, and the shape that made the local in question
/// - `x`, `y`, `z`: whatever `history.rs` adds for the sort
const fn context(letters: &str, rate: i16) -> Context {
    let (mut mask, mut letters) = (0_u128, letters.as_bytes());
    while let [letter, rest @ ..] = letters {
        let mut clue = 0;
        while b"4321.abctuofmxyz"[clue] != *letter {
            clue += 1;
        }
        (mask, letters) = (mask | 0xff << (8 * clue), rest);
    }
    Context { clues: [mask as u64, (mask >> 64) as u64], rate }
}

/// What a span counts from.
#[derive(Clone, Copy)]
pub enum Origin {
    Zero,
    /// The last two numbers of its sort.
    Last,
    Earlier,
    /// As `history.rs` gives it for the sort.
    Related,
}

/// The value of each `Origin`.
pub type Origins = [u32; 4];

/// The numbers `origin + start + (place << shift)`, for each place that has so many digits.
#[derive(Clone, Copy)]
pub struct Span {
    pub origin: Origin,
    pub start: i32,
    pub shift: u8,
    pub digits: u8,
}

impl Span {
    #[inline(always)]
    pub fn number(self, place: u32, origins: &Origins) -> u32 {
        origins[self.origin as usize]
            .wrapping_add_signed(self.start)
            .wrapping_add(place << self.shift)
    }

    pub fn place(self, number: u32, origins: &Origins) -> Option<u32> {
        let place = number.wrapping_sub(self.number(0, origins)) >> self.shift;
        (self.number(place, origins) == number && u64::from(place) >> (4 * self.digits) == 0)
            .then_some(place)
    }
}

const fn span(start: i32, digits: u8) -> Span {
    Span { origin: Origin::Zero, start, shift: 0, digits }
}

const fn just(number: i32) -> Span {
    span(number, 0)
}

const fn fours(start: i32, digits: u8) -> Span {
    Span { shift: 2, ..span(start, digits) }
}

const fn last(start: i32, digits: u8) -> Span {
    Span { origin: Origin::Last, ..span(start, digits) }
}

const fn earlier(start: i32, digits: u8) -> Span {
    Span { origin: Origin::Earlier, ..span(start, digits) }
}

const fn related(start: i32, digits: u8) -> Span {
    Span { origin: Origin::Related, ..span(start, digits) }
}

const NEARBY_WORD: Span = Span { shift: 2, ..related(-32, 1) };
const ANY: Span = span(0, 8);

/// In the order of `Sort`.
#[rustfmt::skip]
pub static SORTS: [Coding; 6] = [
    // Local
    Coding {
        contexts: [context("z", 120), context("1.m", 90), context(".abcx", 580), context("21.at", 200), context(".y", 60)],
        spans: [
            related(0, 0), just(0), just(1), just(2), just(3), just(4), just(5), just(6), just(7),
            just(8), just(9), just(10), related(1, 1), span(11, 1), span(27, 2), ANY,
        ],
    },
    // Offset
    Coding {
        contexts: [context("321.bc", 770), context(".z", 260), context("y", 110), context("fmx", 770), context("21.am", 290)],
        spans: [
            just(0), related(0, 0), related(4, 0), related(-4, 0), related(8, 0), related(-8, 0),
            just(4), just(8), fours(12, 1), NEARBY_WORD, related(-8, 1), span(1, 1), fours(76, 2),
            fours(1100, 3), span(0, 3), ANY,
        ],
    },
    // Constant
    Coding {
        contexts: [context("a", 250), context("z", 510), context("1.am", 260), context("21.abct", 510), context("ay", 200)],
        spans: [
            just(0), just(1), just(2), just(3), just(4), just(8), just(-1), fours(12, 1),
            span(5, 1), NEARBY_WORD, fours(76, 2), span(-64, 2), span(-1024, 3), span(0, 4),
            span(i32::MIN, 1), ANY,
        ],
    },
    // Address
    Coding {
        contexts: [context(".", 260), context("21ab", 510), context("a", 260), context("", 130), context("1o", 130)],
        spans: [
            last(0, 0), earlier(0, 0), last(1, 1), last(-16, 1), last(-128, 2), earlier(-128, 2),
            last(-2048, 3), span(0x10_0000, 4), span(0x11_0000, 4), span(0x12_0000, 4),
            span(0x13_0000, 4), span(0x14_0000, 4), span(0x15_0000, 4), span(0x16_0000, 4),
            span(0x17_0000, 4), ANY,
        ],
    },
    // Label
    Coding {
        contexts: [context(".c", 60), context("43b", 260), context("21.a", 260), context(".yz", 380), context("", 130)],
        spans: [
            just(0), just(1), just(2), just(3), just(4), just(5), just(6), last(1, 0), just(7),
            just(8), just(9), just(10), span(11, 1), span(27, 1), span(43, 2), ANY,
        ],
    },
    // Function
    Coding {
        contexts: [context(".", 1020), context("1.u", 1020), context(".yz", 510), context("a", 300), context("f", 770)],
        spans: [
            span(0, 2), span(256, 2), span(512, 2), span(768, 2), span(1024, 2), span(1280, 2),
            span(1536, 2), span(1792, 2), span(2048, 2), span(2304, 2), span(2560, 2),
            span(2816, 2), span(3072, 2), span(3328, 2), span(3584, 3), ANY,
        ],
    },
];
