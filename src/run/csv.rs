//! The kept draws as CSV, in pieces, so that neither memory nor one frame has to hold it all.

use super::Row;

const NUMBERS_IN_A_PIECE: usize = 2048;

fn lines_in_a_piece(row: &Row) -> usize {
    NUMBERS_IN_A_PIECE.div_ceil(row.draws().columns.len())
}

/// Piece 0 is the header. `None` after the last.
pub fn csv_piece(row: &Row, piece: usize) -> Option<String> {
    let Some(piece) = piece.checked_sub(1) else { return Some(row.process.csv_header() + "\n") };
    let (lines, mut text) = (lines_in_a_piece(row), String::new());
    for line in piece * lines..row.draws().number_kept().min((piece + 1) * lines) {
        row.process.write_csv_line(line, &mut text);
        text.push('\n');
    }
    Some(text).filter(|text| !text.is_empty())
}

pub fn csv_pieces(row: &Row) -> usize {
    1 + row.draws().number_kept().div_ceil(lines_in_a_piece(row))
}

/// A spreadsheet would run a name that starts like a formula.
pub fn inert(name: &str) -> String {
    let is_like_formula = name.trim_start().starts_with(['=', '+', '-', '@']);
    if is_like_formula { format!("'{name}") } else { name.into() }
}

/// A comma, then any text.
pub fn quoted(name: &str) -> String {
    format!(",\"{}\"", name.replace('"', "\"\""))
}

/// A comma, then the number unless it is undefined.
pub(super) fn write_number(text: &mut String, value: Option<f64>) {
    text.push(',');
    if let Some(value) = value.filter(|value| value.is_finite()) {
        crate::text::write_exact(text, value);
    }
}

pub(super) fn write_flag(text: &mut String, flag: Option<bool>) {
    text.push_str(match flag {
        Some(true) => ",1",
        Some(false) => ",0",
        None => ",",
    });
}
