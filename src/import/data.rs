//! Reads a model's data: a table with a header, as a spreadsheet, R or pandas saves or prints it.

use super::Decimal;
use super::cells::{self, SPACE};
use crate::language::model::name_for;
use crate::model::{DataColumn, DataTable, MOST_ROWS};
use crate::task::Effort;
use crate::text::{count, counted, quote};
use std::ops::Range;
use std::sync::Arc;

pub const MOST_BYTES: usize = 20_000_000;
pub const TOO_LARGE: &str = "it is larger than 20 MB.";
const MOST_COLUMNS: usize = 1000;
/// In order of preference. The comma comes late, since it may be a decimal mark.
const SEPARATORS: &[u8] = b"\t;,| ";
/// So many lines are enough to judge the separator by.
const SAMPLE: usize = 30;

/// Each with its number in the text. Blank lines, comments, and the rules and types of a printed table are not among them.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let text = text.trim_start_matches('\u{feff}');
    let end = if text.contains('\n') { '\n' } else { '\r' };
    let is_content = |line: &str| {
        let is_comment = line.starts_with("# ") || line.starts_with("sep=") || line == "#";
        let is_rule = line.contains("--") && line.bytes().all(|byte| b"-|:+= ".contains(&byte));
        let is_of_types = line
            .split_whitespace()
            .all(|cell| cell.starts_with('<') && cell.ends_with('>') && cell != "<NA>");
        !is_comment
            && !is_rule
            && !is_of_types
            && !line.bytes().all(|byte| b" \t,;".contains(&byte))
    };
    (1..)
        .zip(text.split(end).map(|line| line.trim_end_matches('\r')))
        .filter(move |line| is_content(line.1))
}

/// The lines above the header: the first that has a name for nearly every cell of the last rows.
fn count_titles(head: &[&str]) -> usize {
    let filled = |line: &str, separator: u8| {
        cells::split(line, separator).take(MOST_COLUMNS).filter(|cell| !cell.is_empty()).count()
    };
    let is_header = |line: &str, separator: u8| {
        filled(line, separator) > 1
            && cells::split(line, separator)
                .all(|cell| cell.is_empty() || cells::any_value(cell).is_none())
    };
    let below_titles = |&separator: &u8| {
        let width = head[head.len() / 2..].iter().map(|line| filled(line, separator)).max();
        let width = width.filter(|&width| width > 1)?;
        let first = head.iter().position(|line| filled(line, separator) + 1 >= width.max(3))?;
        Some(first).filter(|_| is_header(head[first], separator))
    };
    SEPARATORS[..3].iter().find_map(below_titles).unwrap_or(0)
}

struct Layout<'a> {
    separator: u8,
    headings: Vec<&'a str>,
    /// Rows begin with a label that the header has no cell for, as R and pandas print them.
    is_labelled: bool,
    /// Among the lines.
    first_row: usize,
}

impl<'a> Layout<'a> {
    fn of(text: &'a str) -> Result<Self, String> {
        let head: Vec<&str> = lines(text).take(SAMPLE).map(|line| line.1).collect();
        let titles = count_titles(&head);
        let [header, rows @ ..] = &head[titles..] else {
            return Err("there is no table in it.".into());
        };
        let width = |line: &str, separator: u8| {
            cells::split(line, separator).take(MOST_COLUMNS + 2).count()
        };
        // A single column may have spaces in its heading, and decimal commas in its rows.
        let is_column = |row: &&str| cells::any_value(row.trim()).is_some();
        let splits = |&separator: &u8| match separator {
            SPACE => !rows.iter().all(is_column) && rows.iter().all(|row| width(row, SPACE) > 1),
            _ => width(header, separator) > 1 || separator == b'|' && header.starts_with('|'),
        };
        let separator = SEPARATORS.iter().copied().find(splits).unwrap_or(b'\t');
        let headings: Vec<&str> =
            cells::split(header, separator).map(cells::unquote).take(MOST_COLUMNS + 1).collect();
        let labels = rows.iter().map(|row| cells::split(row, separator).next().unwrap_or_default());
        let are_numbered = labels.zip(0..).all(|(label, index)| {
            cells::any_value(label)
                .is_some_and(|number| number == f64::from(index) || number == f64::from(index + 1))
        });
        let is_labelled = rows.iter().all(|row| {
            width(row, separator) == headings.len() + 1
                && !row.trim_end().ends_with(separator as char)
        }) && (are_numbered
            || separator == SPACE
            || rows.iter().all(|row| row.starts_with('"')));
        if rows.is_empty() {
            Err("it needs a line of column names, and at least one row under it.".into())
        } else if header.contains(char::REPLACEMENT_CHARACTER) {
            Err("its column names are not in UTF-8. Save it as “CSV UTF-8”, or paste its cells."
                .into())
        } else if headings.len() > MOST_COLUMNS {
            Err(format!("it has more than {} columns.", count(MOST_COLUMNS as u64)))
        } else if headings.iter().all(|heading| cells::any_value(heading).is_some()) {
            Err("its first line holds numbers. Put a line of column names above it, such as x, y."
                .into())
        } else {
            Ok(Self { separator, headings, is_labelled, first_row: titles + 1 })
        }
    }

    fn cells(&self, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        cells::split(line, self.separator).skip(usize::from(self.is_labelled))
    }
}

/// An error ends a sentence.
pub async fn read(text: &str) -> Result<DataTable, String> {
    if text.len() > MOST_BYTES {
        return Err(TOO_LARGE.into());
    } else if text.bytes().take(1000).any(|byte| byte <= 8) {
        return Err("it is not plain text. Save the table as CSV, in UTF-8.".into());
    }
    let (layout, mut effort) = (Layout::of(text)?, Effort::default());
    let width = layout.headings.len();
    let mut columns: Vec<Vec<&str>> = vec![Vec::new(); width];
    for (number, line) in lines(text).skip(layout.first_row) {
        if columns[0].len() == MOST_ROWS {
            return Err(format!("it has more than {} rows.", count(MOST_ROWS as u64)));
        }
        let mut cells = layout.cells(line);
        let found = columns
            .iter_mut()
            .map_while(|column| cells.next().map(|cell| column.push(cells::unquote(cell))))
            .count();
        let further = cells.filter(|cell| !cell.is_empty()).count();
        let is_named = layout.headings[found..].iter().any(|heading| !heading.is_empty());
        // A spreadsheet may drop the tabs of a row's last, empty cells.
        if further > 0 || is_named && layout.separator != b'\t' {
            let hint = if further > 0 && layout.separator == b',' {
                " With decimal commas, put semicolons between the cells."
            } else {
                ""
            };
            return Err(format!(
                "line {number} has {}, but the header has {width}.{hint}",
                counted(found + further, "cell")
            ));
        }
        columns[found..].iter_mut().for_each(|column| column.push(""));
        effort.spend(8 * line.len()).await;
    }

    if let Some(label) = columns.iter().find_map(|cells| label_of_totals(cells)) {
        return Err(format!(
            "its last row, {}, sums up the others. Delete it, or rename it if it is an observation.",
            quote(label)
        ));
    }

    let mut table = DataTable::default();
    for (heading, cells) in layout.headings.iter().zip(&columns) {
        let name = if heading.is_empty() {
            format!("column{}", table.columns.len() + 1)
        } else {
            name_for(heading)
        };
        if table.columns.iter().any(|column| column.name == name) {
            return Err(format!("two columns are called {}.", quote(&name)));
        }
        let (mut numbers, mut mark) = (Vec::with_capacity(cells.len()), None);
        for (row, cell) in (1..).zip(cells) {
            let number = cells::value(cell, &mut mark);
            if number.is_none() && cells::any_value(cell).is_some() {
                return Err(format!(
                    "{name} has both decimal points and commas, as in {} in row {row}.",
                    quote(cell)
                ));
            }
            numbers.push(number.or((*cell == ".").then_some(f64::NAN)));
            effort.spend(80).await;
        }
        let may_be_thousands = |cell: &&str| {
            cell.split_once(',')
                .is_none_or(|(whole, rest)| rest.len() == 3 && !matches!(whole, "0" | "-0"))
        };
        if mark == Some(Decimal::Comma)
            && layout.separator != b';'
            && cells.iter().all(may_be_thousands)
        {
            let example = cells.iter().find(|cell| cell.contains(',')).unwrap_or(&"");
            return Err(format!(
                "in {name}, the comma of {} could mark decimals or thousands. Write it with a point, or with no comma.",
                quote(example)
            ));
        }
        table.columns.push(Arc::new(DataColumn::new(name, &numbers, &|row| cells[row])));
    }
    Ok(table)
}

/// The last cell of a column, if it alone says that its row is a spreadsheet's summary.
fn label_of_totals<'a>(cells: &[&'a str]) -> Option<&'a str> {
    let (&last, others) = cells.split_last()?;
    let is_summary = ["total", "totals", "grand total", "sum", "mean", "average"]
        .iter()
        .any(|word| last.trim_end_matches(':').eq_ignore_ascii_case(word));
    (is_summary && !others.contains(&last)).then_some(last)
}

/// Where a cell stands in the text, and whether its column is written with decimal commas.
pub fn find_cell(text: &str, column: usize, row: usize) -> Option<(Range<usize>, bool)> {
    let layout = Layout::of(text).ok()?;
    let mut cells = lines(text)
        .skip(layout.first_row)
        .map(|line| layout.cells(line.1).nth(column).map(cells::unquote));
    let has_commas = cells
        .clone()
        .flatten()
        .find(|cell| cell.contains([',', '.']))
        .is_some_and(|cell| cell.contains(','));
    let cell = cells.nth(row)??;
    let start = cell.as_ptr().addr() - text.as_ptr().addr();
    Some((start..start + cell.len(), has_commas))
}
