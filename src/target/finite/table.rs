//! Reads a square table of numbers as it was typed, or as R, Python, LaTeX or a spreadsheet gave it.

use crate::number;
use crate::text;

pub const MOST_STATES: usize = 30;
const LONGEST_NAME: usize = 40;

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
    let text = without_wrapping(typed);
    let lines = lines(&text);
    let bare: Vec<Cells> =
        lines.iter().map(|line| number::entries(line)).filter(|row| !row.is_empty()).collect();
    let is_bare =
        |row: &Cells| row.len() == bare.len() && row.iter().all(|cell| entry(cell).is_some());
    let (names, rows) = match bare.iter().all(is_bare) {
        true => (Vec::new(), bare),
        false => labelled(cells(&lines))?,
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

/// Without the code around a matrix. R's [,2] and [2,] become the plain labels V2 and 2.
fn without_wrapping(typed: &str) -> String {
    let is_kept = |line: &&str| !line.trim_start().starts_with('>');
    let lines = typed
        .split(['\n', '\r'])
        .map(|line| line.trim_start_matches(['\u{feff}', '#']))
        .filter(is_kept);
    let mut text = lines.collect::<Vec<_>>().join("\n").replace(['\u{a0}', '\u{202f}'], " ");
    if text.contains("[,") {
        text = text.replace("[,", " V").replace(",]", " ").replace(['[', ']'], " ");
    }
    if let Some(start) = text.find("[[") {
        // NumPy breaks a long row over several lines.
        text = text[start..=text.rfind(']').unwrap_or(start).max(start)].replace('\n', " ");
    }
    for command in ["\\begin{", "\\end{"] {
        if let Some((before, after)) = text.split_once(command) {
            text = format!("{before}{}", after.split_once('}').map_or("", |parts| parts.1));
        }
    }
    text
}

fn lines(text: &str) -> Vec<&str> {
    // Where rows have their own lines, a semicolon is a spreadsheet's column separator.
    let row_end = if text.contains('\n') { '\n' } else { ';' };
    let is_rule = |line: &str| line.chars().all(|c| c.is_whitespace() || "|-:+,;()\"".contains(c));
    text.split([row_end, ']', '\\']).filter(|line| !is_rule(line)).collect()
}

/// Only a separator that is seen, unlike a space, can leave a cell empty.
fn cells(lines: &[&str]) -> Vec<Cells> {
    let parts_all = |separator: &char| {
        let has_it = |line: &&&str| line.trim_end_matches([';', ' ']).contains(*separator);
        2 * lines.iter().filter(has_it).count() > lines.len()
    };
    let has_decimal_commas = |line: &&str| {
        let words: Vec<&str> = line.split_whitespace().filter(|word| word.contains(',')).collect();
        line.trim().contains(' ')
            && words.iter().all(|word| entry(word).is_some() && !word.ends_with(','))
    };
    let separator = ['\t', '|', '&', ';'].into_iter().find(parts_all);
    let separator = separator
        .or(Some(',').filter(|comma| parts_all(comma) && !lines.iter().all(has_decimal_commas)));
    let split = |line: &&str| {
        let mut is_quoted = false;
        let is_boundary = |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
        };
        let cells =
            line.split(is_boundary).map(|cell| cell.trim_matches([' ', '"', '[']).to_string());
        cells.filter(|cell| separator.is_some() || !cell.is_empty()).collect()
    };
    let mut rows: Vec<Cells> = lines.iter().map(split).collect();
    without_empty_margins(&mut rows);
    rows
}

fn without_empty_margins(rows: &mut [Cells]) {
    let is_filled = |cell: &String| !cell.is_empty();
    // The first line has lost its leading blanks to trimming.
    let left =
        rows.iter().skip(1).filter_map(|row| row.iter().position(is_filled)).min().unwrap_or(0);
    let right = rows.iter().filter_map(|row| row.iter().rposition(is_filled)).max().unwrap_or(0);
    let has_blanks =
        rows.iter().any(|row| row.iter().take(right + 1).skip(left + 1).any(String::is_empty));
    let count = rows.len();
    for (index, row) in rows.iter_mut().enumerate() {
        if row.len() > right || has_blanks && index + 1 == count {
            row.resize(right + 1, String::new());
        }
        let margin = row.iter().position(is_filled).unwrap_or(0).min(left);
        row.drain(..margin);
    }
}

/// The names of the states, and the rows without their labels.
fn labelled(lines: Vec<Cells>) -> Result<(Vec<String>, Vec<Cells>), String> {
    let (mut heads, mut labels, mut rows) = (Cells::new(), Cells::new(), Vec::<Cells>::new());
    let (mut header, mut next_row) = (None, 0);
    for (index, line) in lines.iter().enumerate() {
        let has_whole_block = next_row == rows.len();
        if has_whole_block && is_header(line, &lines[index + 1..], heads.len())
            || next_row == 0 && is_text(line)
        {
            // R prints a wide matrix in blocks of columns, and anything may stand above the first.
            (header, next_row) = (Some(line), 0);
            continue;
        }
        // A label of several words runs up to the first number.
        let words = match header.is_some_and(|header| {
            line.first().is_some_and(|first| entry(first).is_none() && header.contains(first))
        }) {
            true => 1,
            false => line.iter().position(|cell| entry(cell).is_some()).unwrap_or(0),
        };
        let is_numbered = header.is_some_and(|header| {
            filled(header).count() < line.len()
                || header.len() == line.len() && is_text(&header[..1]) && !is_text(&header[1..])
        });
        let (label, cells) = line.split_at(words.max(usize::from(is_numbered)));
        if let Some(header) = header.filter(|_| next_row == 0) {
            let names: Vec<&String> = filled(header).collect();
            heads.extend(names[names.len().saturating_sub(cells.len())..].iter().copied().cloned());
        }
        if next_row == rows.len() {
            labels.push(label.join(" "));
            rows.push(Vec::new());
        }
        rows[next_row].extend_from_slice(cells);
        next_row += 1;
    }
    if labels.iter().any(String::is_empty) {
        if let Some((label, row)) = labels.iter().zip(1..).find(|(label, _)| !label.is_empty()) {
            return Err(not_a_number(label, row));
        }
        labels.clear();
    }
    align(&heads, &labels, &mut rows);
    Ok((names([labels, heads], rows.len())?, rows))
}

fn filled(line: &[String]) -> impl Iterator<Item = &String> {
    line.iter().filter(|cell| !cell.is_empty())
}

fn is_text(line: &[String]) -> bool {
    2 * filled(line).filter(|cell| entry(cell).is_some()).count() < filled(line).count()
        && filled(line).last().is_some_and(|cell| entry(cell).is_none_or(|last| last.value > 1.0))
}

/// Names that are numbers are known by standing down the left as well.
fn is_header(line: &[String], later: &[Cells], earlier_columns: usize) -> bool {
    let names: Vec<&String> = filled(line).skip_while(|cell| entry(cell).is_none()).collect();
    let labels = later.iter().filter_map(|row| row.first()).skip(earlier_columns);
    let is_repeated = labels.take(names.len()).eq(names.iter().copied());
    is_text(line) || is_repeated && later.first().is_some_and(|row| row.len() == names.len() + 1)
}

/// Columns that are named as the rows are, but in another order, take the order of the rows.
fn align(heads: &[String], labels: &[String], rows: &mut [Cells]) {
    let order: Option<Vec<usize>> =
        labels.iter().map(|label| heads.iter().position(|head| head == label)).collect();
    let Some(order) = order.filter(|order| order.len() == heads.len()) else { return };
    for row in rows.iter_mut().filter(|row| row.len() == order.len()) {
        *row = order.iter().map(|&column| row[column].clone()).collect();
    }
}

/// The first of the margins that says more than 1, 2, 3 or V1, V2, V3.
fn names(margins: [Cells; 2], states: usize) -> Result<Cells, String> {
    let is_number = |(name, number): (&String, usize)| {
        name.trim_start_matches(['V', 'X']) == number.to_string()
    };
    let says_more = |names: &Cells| names.len() == states && !names.iter().zip(1..).all(is_number);
    let names = margins.into_iter().find(says_more).unwrap_or_default();
    for (index, name) in names.iter().enumerate() {
        if names[..index].contains(name) {
            return Err(format!("two states are called {}.", text::quote(name)));
        } else if name.chars().count() > LONGEST_NAME {
            return Err(format!(
                "the name {} has over {LONGEST_NAME} characters.",
                text::quote(name)
            ));
        }
    }
    Ok(names)
}
