//! From a table to a transition matrix, and back to text.

use super::Finite;
use super::table::{self, Entry};
use crate::{math, text};

/// No row misses 1 by more than this through rounding alone.
const MOST_ROUNDING: f64 = 0.05;
const EXACT: f64 = 1e-9;

#[derive(Debug)]
pub struct BadMatrix {
    /// The end of a sentence.
    pub reason: String,
    /// What may have been meant: the label of a button, and the matrix as text.
    pub mended: Vec<(&'static str, String)>,
}

fn sum(line: &[Entry]) -> f64 {
    line.iter().map(|entry| entry.value).sum()
}

fn could_sum_to_one(line: &[Entry]) -> bool {
    let rounding: f64 = line.iter().map(|entry| entry.rounding).sum();
    (sum(line) - 1.0).abs() <= rounding.min(MOST_ROUNDING) + EXACT
}

fn values(rows: &[Vec<Entry>]) -> Vec<f64> {
    rows.iter().flatten().map(|entry| entry.value).collect()
}

pub fn read(typed: &str) -> Result<Finite, BadMatrix> {
    let table::Table { names, rows } =
        table::read(typed).map_err(|reason| BadMatrix { reason, mended: Vec::new() })?;
    let (states, mut matrix) = (rows.len(), values(&rows));
    math::normalise_rows(&mut matrix, states);
    let columns: Vec<Vec<Entry>> =
        (0..states).map(|column| rows.iter().map(|row| row[column]).collect()).collect();
    let is_exact = |line: &Vec<Entry>| (sum(line) - 1.0).abs() <= EXACT;
    // Columns do not all sum to exactly 1 by chance, so rounding is then no excuse.
    let is_strict = columns.iter().all(is_exact);
    let is_wrong =
        |row: &Vec<Entry>| if is_strict { !is_exact(row) } else { !could_sum_to_one(row) };
    let Some(wrong) = rows.iter().position(is_wrong) else {
        let rounded_rows = (0..states).filter(|&row| !is_exact(&rows[row])).collect();
        return Ok(Finite { names, rounded_rows, ..Finite::new(states, matrix) });
    };

    let total = text::exact(text::round_to_digits(sum(&rows[wrong]), 10));
    let mut reason = format!("row {} sums to {total}, not 1.", wrong + 1);
    let mut mended = Vec::new();
    if columns.iter().all(|column| could_sum_to_one(column)) {
        reason += " Its columns do, but here a row holds the moves from one state.";
        mended.push(("Transpose it", write(&values(&columns), &names)));
    }
    if rows.iter().all(|row| sum(row) > 0.0) {
        mended.push(("Normalise the rows", write(&matrix, &names)));
    }
    Err(BadMatrix { reason, mended })
}

/// The matrix as a setting, with simple fractions where decimals would not end.
pub fn write(matrix: &[f64], names: &[String]) -> String {
    let entry = |&value: &f64| {
        let decimal = text::exact(text::round_to(value, value.max(1e-2) * 1e-11));
        let below = (2..1000)
            .map(f64::from)
            .find(|below| ((value * below).round() - value * below).abs() < 1e-12);
        match below.filter(|_| decimal.len() > 8) {
            Some(below) => format!("{}/{below}", (value * below).round()),
            None => decimal,
        }
    };
    let rows =
        matrix.chunks(matrix.len().isqrt()).map(|row| row.iter().map(entry).collect::<Vec<_>>());
    if names.is_empty() {
        return rows.map(|row| row.join(" ")).collect::<Vec<_>>().join("; ");
    }
    let lines = rows.zip(names).map(|(row, name)| format!("\n{name}\t{}", row.join("\t")));
    format!("T\t{}{}", names.join("\t"), lines.collect::<String>())
}
