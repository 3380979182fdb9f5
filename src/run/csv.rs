//! The kept draws as CSV, in pieces, so that neither memory nor one frame has to hold it all.

use super::Row;
use crate::sampler::{ACCEPTED, DIVERGENT, Step};
use std::fmt::Write;

const NUMBERS_IN_A_PIECE: usize = 2048;

/// Piece 0 is the header. `None` after the last.
pub fn csv_piece(row: &Row, piece: usize) -> Option<String> {
    let Some(piece) = piece.checked_sub(1) else { return Some(header(row)) };
    let lines = NUMBERS_IN_A_PIECE / row.target.dimension();
    let mut text = String::new();
    for line in piece * lines..(piece + 1) * lines {
        if write_line(row, line, &mut text).is_none() {
            break;
        }
    }
    Some(text).filter(|text| !text.is_empty())
}

/// About how many pieces there are, for a progress bar.
pub fn csv_pieces(row: &Row) -> usize {
    let lines = row
        .chains
        .iter()
        .map(|chain| chain.history.kept().count())
        .sum::<usize>()
        .max(row.summary(0).count.min(1e5) as usize);
    2 + lines * row.target.dimension() / NUMBERS_IN_A_PIECE
}

/// The name of a coordinate's column.
pub fn csv_column(row: &Row, axis: usize) -> String {
    match (axis, row.target.dimension()) {
        (0, _) => "x".into(),
        (_, 2) => "y".into(),
        _ => format!("x{}", axis + 1),
    }
}

fn header(row: &Row) -> String {
    if row.walkers.is_some() {
        return "chain,draw,x\n".into();
    }
    let further = |prefix: &str| {
        (1..row.target.dimension())
            .map(|axis| format!(",{prefix}{}", csv_column(row, axis)))
            .collect::<String>()
    };
    format!(
        "chain,draw,x{},proposal{},alpha,accepted,burn_in,divergent\n",
        further(""),
        further("proposal_")
    )
}

fn write_line(row: &Row, line: usize, text: &mut String) -> Option<()> {
    if let Some(walkers) = &row.walkers {
        let x = walkers.position(line)?;
        write!(text, "{},{}", line + 1, row.draws()).ok()?;
        write_number(text, x);
        return text.write_char('\n').ok();
    }
    let kept = row.chains[0].history.kept();
    let length = (kept.end - kept.start) as usize;
    let (history, index) =
        (&row.chains.get(line / length)?.history, kept.start + (line % length) as u64);
    write!(text, "{},{}", line / length + 1, index + 1).ok()?;
    history.x(index).iter().for_each(|&x| write_number(text, x));
    // Nothing proposed the start.
    let of_step = |value: f64| if index > 0 { value } else { f64::NAN };
    history.candidate(index).iter().for_each(|&y| write_number(text, of_step(y)));
    write_number(text, of_step(Step::alpha(history.log_ratio(index))));
    let digit = |on: bool| if on { ",1" } else { ",0" };
    let flag = |flag: u8| if index > 0 { digit(history.has_flag(index, flag)) } else { "," };
    text.extend([flag(ACCEPTED), digit(index < row.skip()), flag(DIVERGENT), "\n"]);
    Some(())
}

/// A comma, then the number unless it is undefined.
fn write_number(text: &mut String, value: f64) {
    text.push(',');
    if value.is_finite() {
        crate::text::write_exact(text, value);
    }
}
