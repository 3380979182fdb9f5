//! Reads a square table of numbers as it was typed, or as R, Python, LaTeX or a spreadsheet gave it.

mod cells;
mod labels;

use crate::number;
use crate::text;

pub const MOST_STATES: usize = 30;

/// With titles, and printed in narrow blocks.
const MOST_LINES: usize = 500;

pub struct Table {
    /// Empty if the states are only numbered from 1.
    pub names: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub value: f64,
    /// The most that rounding may have taken off or added.
    pub rounding: f64,
}

type Cells = Vec<String>;

/// The error is the reason, as the end of a sentence.
pub fn read(typed: &str) -> Result<Table, String> {
    let text = cells::without_wrapping(typed);
    let lines = cells::lines(&text);
    let bare: Vec<Cells> =
        lines.iter().map(|line| number::entries(line)).filter(|row| !row.is_empty()).collect();
    let is_bare =
        |row: &Cells| row.len() == bare.len() && row.iter().all(|cell| entry(cell).is_some());
    if lines.len() > MOST_LINES {
        return Err(format!("use 2 to {MOST_STATES} rows of probabilities, not {}.", lines.len()));
    }
    let (names, rows) = match bare.iter().all(is_bare) {
        true => (Vec::new(), bare),
        false => labels::separate(&cells::split(&lines))?,
    };
    let states = rows.len();
    if !(2..=MOST_STATES).contains(&states) {
        return Err(format!("use 2 to {MOST_STATES} rows of probabilities, not {states}."));
    }
    let row = |(cells, number): (&Cells, usize)| {
        let read = |cell: &String| entry(cell).ok_or_else(|| not_a_number(cell, number));
        let row: Vec<Entry> = cells.iter().map(read).collect::<Result<_, _>>()?;
        if row.len() != states {
            Err(format!("row {number} has {} entries, but there are {states} rows.", row.len()))
        } else if row.iter().any(|entry| !(0.0..=1e12).contains(&entry.value)) {
            Err(format!("row {number} has an entry that is not a probability."))
        } else {
            Ok(row)
        }
    };
    Ok(Table { names, rows: rows.iter().zip(1..).map(row).collect::<Result<_, _>>()? })
}

fn not_a_number(cell: &str, row: usize) -> String {
    format!("{} in row {row} is not a number.", text::quote(cell))
}

/// An empty cell, or the dot of a sparse matrix, is zero.
fn entry(cell: &str) -> Option<Entry> {
    if ["", "."].contains(&cell) {
        return Some(Entry { value: 0.0, rounding: 0.0 });
    }
    let (digits, shift) = cell.strip_suffix('%').map_or((cell, 0), |digits| (digits.trim_end(), 2));
    let value = number::read_small(digits)? / 10f64.powi(shift);
    let (mantissa, exponent) = digits.split_once(['e', 'E']).unwrap_or((digits, "0"));
    let after_point = mantissa.split_once(['.', ',']).map_or(0, |parts| parts.1.len() as i32);
    let decimals = (after_point + shift).saturating_sub(exponent.parse().unwrap_or(0));
    // A row that is a tenth short is far more often mistyped than rounded.
    let is_rounded = decimals >= 2 && !digits.contains('/');
    Some(Entry { value, rounding: if is_rounded { 0.5 * 0.1f64.powi(decimals) } else { 0.0 } })
}

fn filled(line: &[String]) -> impl Iterator<Item = &String> {
    line.iter().filter(|cell| !cell.is_empty())
}

/// A title or a header, and not a row with a slip in it.
fn is_text(line: &[String]) -> bool {
    2 * filled(line).filter(|cell| entry(cell).is_some()).count() < filled(line).count()
        && filled(line).last().is_some_and(|cell| entry(cell).is_none_or(|last| last.value > 1.0))
}
