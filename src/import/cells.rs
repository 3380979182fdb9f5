//! The cells of a line, and the number in a cell.

use super::{Decimal, Problem};

/// As a separator, this stands for any run of spaces and tabs.
pub const SPACE: u8 = b' ';

/// Yields each cell trimmed, but still in its quotes.
pub struct Cells<'a> {
    rest: Option<&'a str>,
    separator: u8,
}

pub fn split(line: &str, separator: u8) -> Cells<'_> {
    let line = match separator {
        // A Markdown table has bars at both ends too.
        b'|' => line.trim_ascii().trim_matches('|'),
        // pandas marks a table that goes on in another block.
        SPACE => line.strip_suffix('\\').unwrap_or(line),
        _ => line,
    };
    Cells { rest: Some(line), separator }
}

impl<'a> Iterator for Cells<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut text = self.rest?;
        let mut other_separator = self.separator;
        if self.separator == SPACE {
            text = Some(text.trim_ascii_start()).filter(|text| !text.is_empty())?;
            other_separator = b'\t';
        }
        let bytes = text.as_bytes();
        let mut end = 0;
        while bytes.get(end) == Some(&b' ') {
            end += 1;
        }
        // A doubled quote closes the text and opens it again.
        while let Some(&quote @ (b'"' | b'`')) = bytes.get(end) {
            let length = bytes[end + 1..].iter().position(|&byte| byte == quote);
            end += length.map_or(1, |length| length + 2);
        }
        while end < bytes.len() && bytes[end] != self.separator && bytes[end] != other_separator {
            end += 1;
        }
        self.rest = text.get(end + 1..);
        Some(text[..end].trim_ascii())
    }
}

pub fn unquote(cell: &str) -> &str {
    match cell.as_bytes() {
        [b'"', .., b'"'] | [b'`', .., b'`'] => cell[1..cell.len() - 1].trim_ascii(),
        _ => cell,
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether a word is in a list of words separated by spaces, in any letter case.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

/// Missing values are NaN. The first number with a decimal mark sets `mark` for all that follow.
#[inline(always)]
pub fn value(cell: &str, mark: &mut Option<Decimal>) -> Option<f64> {
    if matches!(mark, Some(Decimal::Point))
        && let Ok(value) = cell.parse()
    {
        return Some(value);
    }
    unusual_value(unquote(cell), mark)
}

/// With either decimal mark.
pub fn any_value(cell: &str) -> Option<f64> {
    value(cell, &mut None)
}

fn unusual_value(cell: &str, mark: &mut Option<Decimal>) -> Option<f64> {
    // R labels rows [1,] and writes integers as 1L. data.table labels them 1:.
    let label = cell.strip_prefix('[').and_then(|rest| rest.strip_suffix(",]"));
    // ArviZ labels them (chain, draw), and the draw's return to 0 shows the chain.
    let pair = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')?.split_once(", "));
    let label = label.or(pair.filter(|(chain, _)| is_digits(chain)).map(|(_, draw)| draw));
    let whole = label.or(cell.strip_suffix(':')).or(cell.strip_suffix('L'));
    let Some((value, found)) =
        number(whole.filter(|it| is_digits(it.trim_start_matches('-'))).unwrap_or(cell))
    else {
        return word(cell);
    };
    *mark = mark.or(found);
    (found.is_none() || found == *mark).then_some(value)
}

/// A number, and the decimal mark in it. A comma needs a digit after it.
fn number(text: &str) -> Option<(f64, Option<Decimal>)> {
    if let Ok(value) = text.parse() {
        return Some((value, text.as_bytes().contains(&b'.').then_some(Decimal::Point)));
    }
    let (mut plain, mut length, mut mark) = ([0; 64], 0, None);
    for character in text.chars() {
        *plain.get_mut(length)? = match character {
            '.' | ',' => {
                mark = Some(if character == '.' { Decimal::Point } else { Decimal::Comma });
                b'.'
            }
            '−' => b'-',
            other => u8::try_from(other).ok()?,
        };
        length += 1;
    }
    let value = str::from_utf8(&plain[..length]).ok()?.parse().ok()?;
    (!text.ends_with(',')).then_some((value, mark))
}

fn word(cell: &str) -> Option<f64> {
    let word = cell.strip_prefix("np.").unwrap_or(cell).trim_end_matches('_');
    if cell.is_empty() || is_among(word, "NA N/A #N/A <NA> NA_real NaN null None missing") {
        Some(f64::NAN)
    } else if is_among(word, "true false") {
        Some(is_among(word, "true").into())
    } else {
        is_among(word, "inf ∞").then_some(f64::INFINITY)
    }
}

/// Why `value` gave nothing.
pub fn fault(cell: &str, column: Option<(usize, String)>, in_first_row: bool) -> Problem {
    let text = unquote(cell).to_string();
    if is_among(&text, "... .. … ⋮ ---") {
        Problem::Abridged
    } else if text == "count" && in_first_row {
        // The first row of pandas' `describe`.
        Problem::Summary
    } else if any_value(cell).is_some() {
        Problem::OtherMark { text }
    } else {
        Problem::NotANumber { text, column, in_first_row }
    }
}
