//! How each sort of operand is coded. Any entries unpack correctly, so long as the last span is
//! `ANY`. These gave about the smallest script in a search that also charged for each digit's time.

/// How many shapes before an instruction's own a context may see. It may see eight in all.
pub const BEHIND: usize = 5;

/// What an operand stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operand {
    None,
    Local,
    Offset,
    Constant,
    /// A constant that points into the data.
    Address,
    Label,
    Function,
    /// The length of the function that it begins.
    Length,
}

impl Operand {
    pub const ALL: [Self; 8] = [
        Self::None,
        Self::Local,
        Self::Offset,
        Self::Constant,
        Self::Address,
        Self::Label,
        Self::Function,
        Self::Length,
    ];
}

pub struct Sort {
    /// The broad context, and the two narrow ones.
    pub contexts: [Context; 3],
    /// A number takes the first that holds it.
    pub spans: [Span; 16],
}

/// Masks for the eight shapes around an instruction, and for the last operand of its sort.
#[derive(Clone, Copy)]
pub struct Context {
    pub shapes: u64,
    pub last: u32,
}

/// The instruction's own shape, with so many before and after it.
const fn shapes(before: usize, after: usize) -> Context {
    Context { shapes: u64::MAX >> (8 * (7 - before - after)) << (8 * (BEHIND - before)), last: 0 }
}

const fn with_last(context: Context) -> Context {
    Context { last: 0xff, ..context }
}

const NOTHING: Context = Context { shapes: 0, last: 0 };

/// What a span counts from: zero, or one of the last two operands of its sort.
#[derive(Clone, Copy)]
pub enum Origin {
    Zero,
    Last,
    Earlier,
}

/// The value of each `Origin`.
pub type Origins = [u32; 3];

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

const ANY: Span = span(0, 8);

/// In the order of `Operand`.
#[rustfmt::skip]
pub static SORTS: [Sort; 8] = [
    // None
    Sort { contexts: [NOTHING; 3], spans: [ANY; 16] },
    // Local
    Sort {
        contexts: [with_last(shapes(1, 0)), NOTHING, shapes(0, 2)],
        spans: [
            just(0), just(1), just(2), just(3), just(4), just(5), just(6), just(7), just(8),
            just(9), just(10), just(11), span(12, 1), span(28, 1), span(44, 2), ANY,
        ],
    },
    // Offset
    Sort {
        contexts: [NOTHING, shapes(3, 0), shapes(0, 0)],
        spans: [
            just(0), last(4, 0), last(-8, 0), last(8, 0), last(-8, 1), earlier(-8, 0),
            earlier(8, 0), just(4), just(8), fours(12, 1), earlier(-8, 1), span(1, 1),
            fours(76, 2), fours(1100, 3), span(0, 3), ANY,
        ],
    },
    // Constant
    Sort {
        contexts: [NOTHING, shapes(0, 2), shapes(1, 1)],
        spans: [
            just(0), just(1), just(2), just(3), just(4), just(8), just(-1), fours(12, 1),
            span(5, 1), fours(76, 2), span(-64, 2), last(0, 0), span(-1024, 3), span(0, 4),
            span(i32::MIN, 1), ANY,
        ],
    },
    // Address
    Sort {
        contexts: [NOTHING, shapes(1, 1), shapes(0, 0)],
        spans: [
            last(0, 0), earlier(0, 0), last(1, 1), last(-16, 1), last(-128, 2), earlier(-128, 2),
            last(-2048, 3), span(0x10_0000, 4), span(0x11_0000, 4), span(0x12_0000, 4),
            span(0x13_0000, 4), span(0x14_0000, 4), span(0x15_0000, 4), span(0x16_0000, 4),
            span(0x17_0000, 4), ANY,
        ],
    },
    // Label
    Sort {
        contexts: [with_last(shapes(0, 0)), shapes(4, 2), shapes(2, 1)],
        spans: [
            just(0), just(1), just(2), just(3), just(4), just(5), just(6), last(1, 0), just(7),
            just(8), just(9), just(10), span(11, 1), span(27, 1), span(43, 2), ANY,
        ],
    },
    // Function
    Sort {
        contexts: [shapes(1, 1), shapes(0, 0), shapes(3, 1)],
        spans: [
            last(0, 0), earlier(0, 0), span(0, 2), span(256, 2), span(512, 2), span(768, 2),
            span(1024, 2), span(1280, 2), span(1536, 2), span(1792, 2), span(2048, 2),
            span(2304, 2), span(2560, 2), span(2816, 2), span(3072, 3), ANY,
        ],
    },
    // Length
    Sort {
        contexts: [NOTHING, shapes(1, 2), shapes(4, 2)],
        spans: [
            last(0, 0), span(0, 1), span(16, 1), span(32, 1), span(48, 1), span(64, 1), span(80, 1),
            span(96, 1), span(112, 1), span(128, 2), span(384, 2), span(640, 2), span(896, 2),
            span(1152, 3), span(5248, 4), ANY,
        ],
    },
];
