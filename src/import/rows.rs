//! Tables with a row on each line: CSV and its kin, and what R and pandas print.

use super::cells::{self, SPACE};
use super::dialect::{self, Plan};
use super::grid::Grid;
use super::header;
use super::lines::{End, Line};
use super::sheet::Sheet;
use super::source::Parser;
use super::targets::{Target, Targets};
use super::{Format, MAX_DRAWS, Note, Problem, Role};

#[derive(Default)]
pub struct Rows {
    separator: u8,
    labelled: bool,
    /// Empty if the rows go to the grid.
    targets: Targets,
    grid: Grid,
    /// The values of the line so far.
    row: Vec<f64>,
    /// A short row is an error only if another line follows it.
    short: Option<(u32, Problem)>,
}

impl Rows {
    pub fn new(plan: Plan, rows: &[Line], sheet: &mut Sheet) -> Result<Self, Problem> {
        let Plan { separator, mut names, names_line, numbered, labelled } = plan;
        let mut parser = Self { separator, labelled, ..Self::default() };
        sheet.line = names_line;
        sheet.reading.header |= !names.is_empty();
        let first = rows.first().map_or("", |line| line.text);
        if header::is_export(&names) {
            sheet.reading.format = Format::Export;
        } else if first.trim_ascii_start().starts_with('[') {
            sheet.reading.format = Format::RConsole;
        }
        // The grid holds only numbers.
        let allows_words = |&(_, role): &(usize, Role)| matches!(role, Role::Ignored | Role::Chain);
        if names.is_empty() && sheet.corrections.roles.iter().any(allows_words) {
            names.resize(cells::split(first, separator).count(), String::new());
        }
        if !names.is_empty() {
            parser.set_names(names, numbered, true, sheet)?;
        }
        Ok(parser)
    }

    fn set_names(
        &mut self,
        mut names: Vec<String>,
        numbered: bool,
        new_rows: bool,
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        if self.labelled {
            names.insert(0, String::new());
        }
        self.targets = Targets::new(&names, numbered, new_rows, sheet)?;
        Ok(())
    }

    /// R indents the names of a block to clear the row labels.
    fn may_start_block(&self, text: &str) -> bool {
        self.labelled && self.separator == SPACE && text.starts_with(' ')
    }

    /// Takes a line of names below the first: that of a joined file, or of R's next block.
    fn take_names(&mut self, text: &str, sheet: &mut Sheet) -> Result<bool, Problem> {
        if dialect::census(text, self.separator).numbers > 0 {
            return Ok(false);
        }
        let names = header::split(text, self.separator);
        let headings = header::headings(&names, false)?;
        let start = sheet.segment().start;
        let mut known = headings.iter().filter_map(|heading| sheet.find(&heading.name));
        let is_filled = known.any(|index| sheet.columns[index].values.len() > start);
        let is_repeat = headings.last().is_some_and(|last| sheet.find(&last.name).is_some());
        if !is_repeat && !self.may_start_block(text) {
            return Ok(false);
        }
        let new_rows = is_filled || !self.may_start_block(text);
        if new_rows {
            sheet.even_out()?;
            sheet.cut_at(sheet.rows());
        }
        self.row.clear();
        self.set_names(names, false, new_rows, sheet).map(|()| true)
    }

    /// Adds the cells to the row. The error is the first cell that does not fit.
    fn read_cells<'a>(&mut self, text: &'a str, sheet: &mut Sheet) -> Result<(), &'a str> {
        for cell in cells::split(text, self.separator) {
            let value = match self.targets.list.get(self.row.len()) {
                Some(&Target::Column(index)) if sheet.columns[index].role == Role::Chain => {
                    chain_label(cell, index, sheet)
                }
                Some(Target::Column(_) | Target::Value) => cells::value(cell, &mut sheet.mark),
                None if cells::unquote(cell).is_empty() => continue,
                _ => Some(f64::NAN),
            };
            self.row.push(value.ok_or(cell)?);
        }
        Ok(())
    }

    fn take_named(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        // Cells that go nowhere are not read, so names in their place would pass unseen.
        if self.may_start_block(line.text) && self.take_names(line.text, sheet)? {
            return Ok(());
        }
        if let Err(cell) = self.read_cells(line.text, sheet) {
            if self.take_names(line.text, sheet)? {
                return Ok(());
            } else if is_cut_off(cell, line) {
                sheet.note(Note::CutOff(sheet.place(line.number)));
                return Ok(());
            }
            return Err(self.fault(cell, sheet));
        }
        if line.end == End::Part && self.row.len() <= MAX_DRAWS {
            return Ok(());
        }
        let (found, expected) = (self.row.len(), self.targets.list.len());
        let ragged = Problem::Ragged { found, expected, named: true };
        let variable =
            self.targets.variable.and_then(|at| cells::split(line.text, self.separator).nth(at));
        if found > expected || found < expected && sheet.rows() == 0 {
            return Err(ragged);
        } else if found < expected {
            self.short = Some((line.number, ragged));
        } else if let Some(name) = variable {
            self.targets.write_long(&self.row, cells::unquote(name), sheet)?;
        } else {
            self.targets.write(&self.row, sheet);
        }
        self.row.clear();
        Ok(())
    }

    /// Why the next cell of the row does not fit.
    fn fault(&self, cell: &str, sheet: &Sheet) -> Problem {
        let Target::Column(index) = self.targets.list[self.row.len()] else {
            return cells::fault(cell, None, false);
        };
        let column = &sheet.columns[index];
        let name = column.name.clone();
        match column.labels.list.first() {
            Some(word) => Problem::MixedLabels { word: word.clone(), column: index, name },
            None => {
                let name = if sheet.reading.header { name } else { String::new() };
                cells::fault(cell, Some((index, name)), sheet.rows() == 0)
            }
        }
    }

    fn take_nameless(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        let mut is_cut = false;
        for (index, cell) in cells::split(line.text, self.separator).enumerate() {
            match cells::value(cell, &mut sheet.mark) {
                Some(value) => self.grid.push(value, sheet)?,
                None if is_cut_off(cell, line) => is_cut = true,
                None => {
                    let column = Some((index, String::new()));
                    return Err(cells::fault(cell, column, self.grid.is_in_first_row(sheet)));
                }
            }
        }
        if line.end == End::Text && (self.grid.drop_short_row() || is_cut) {
            sheet.note(Note::CutOff(sheet.place(line.number)));
        }
        if line.end == End::Part { Ok(()) } else { self.grid.end_row(sheet) }
    }
}

impl Parser for Rows {
    fn take(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        if let Some((number, problem)) = self.short.take() {
            sheet.line = number;
            return Err(problem);
        }
        match self.targets.list.is_empty() {
            true => self.take_nameless(line, sheet),
            false => self.take_named(line, sheet),
        }
    }

    fn last_separator(&self, part: &str) -> Option<usize> {
        part.bytes().rposition(|byte| byte == self.separator)
    }

    fn end(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        if let Some((number, _)) = self.short {
            sheet.note(Note::CutOff(sheet.place(number)));
        }
        self.grid.finish(sheet)
    }
}

/// Whether the text ends in the middle of this number, as in `1.5e-`.
fn is_cut_off(cell: &str, line: Line) -> bool {
    line.end == End::Text
        && cell.ends_with(['-', '+', 'e', 'E'])
        && cell.as_bytes().as_ptr_range().end == line.text.as_bytes().as_ptr_range().end
        && cells::any_value(&format!("{cell}0")).is_some()
}

/// Chains are labelled with numbers or, if the first label is not one, with words.
fn chain_label(cell: &str, index: usize, sheet: &mut Sheet) -> Option<f64> {
    let column = &mut sheet.columns[index];
    if column.labels.list.is_empty() {
        let number = cells::value(cell, &mut sheet.mark);
        if number.is_some() || !column.values.is_empty() {
            return number;
        }
    }
    // One label past the limit is enough to be refused, so no more are stored.
    let label = cells::unquote(cell);
    let is_full = column.labels.list.len() > super::MAX_CHAINS;
    let index =
        if is_full { column.labels.find(label).unwrap_or(0) } else { column.labels.index(label) };
    (label != column.name && cells::any_value(cell).is_none()).then_some(index as f64)
}
