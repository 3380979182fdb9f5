//! Cuts pieces of text into lines, in the same way wherever the pieces were cut.

use super::Problem;
use wide::u8x16;

/// A longer line is handed on in parts of this many bytes.
const LONGEST: usize = 512 * 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    Line,
    /// The text ends without a line end, perhaps because it was cut off.
    Text,
    /// The line goes on in another part.
    Part,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub number: u32,
    pub end: End,
}

type Taker<'a> = &'a mut dyn FnMut(Line) -> Result<(), Problem>;

#[derive(Default)]
pub struct Lines {
    /// The start of a line whose end has not come yet.
    pending: String,
    ended: u32,
    after_return: bool,
}

impl Lines {
    pub fn push(&mut self, mut piece: &str, take: Taker) -> Result<(), Problem> {
        while !piece.is_empty() {
            if std::mem::take(&mut self.after_return) && piece.starts_with('\n') {
                piece = &piece[1..];
                continue;
            }
            let room = piece.ceil_char_boundary(LONGEST - self.pending.len());
            let window = &piece.as_bytes()[..room];
            let Some(at) = first_stop(window) else {
                self.pending.push_str(&piece[..room]);
                piece = &piece[room..];
                if self.pending.len() >= LONGEST {
                    self.hand_on("", End::Part, take)?;
                }
                continue;
            };
            if window[at] <= 8 {
                return Err(Problem::Binary);
            }
            self.hand_on(&piece[..at], End::Line, take)?;
            self.ended += 1;
            self.after_return = window[at] == b'\r';
            piece = &piece[at + 1..];
        }
        Ok(())
    }

    pub fn end(mut self, take: Taker) -> Result<(), Problem> {
        self.hand_on("", End::Text, take)
    }

    fn hand_on(&mut self, rest: &str, end: End, take: Taker) -> Result<(), Problem> {
        self.pending.push_str(rest);
        let result = take(Line { text: &self.pending, number: self.ended + 1, end });
        self.pending.clear();
        result
    }
}

/// Where the first line end is, or the first byte that no text has.
fn first_stop(bytes: &[u8]) -> Option<usize> {
    let is_stop = |byte: &u8| matches!(byte, b'\n' | b'\r' | 0..=8);
    // Blocks with no byte as low as those are passed over whole.
    let floor = u8x16::splat(b'\r' + 1);
    let is_plain = |block: &&[u8; 16]| u8x16::from_array(**block).min(floor) == floor;
    let plain = 16 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    bytes[plain..].iter().position(is_stop).map(|at| plain + at)
}
