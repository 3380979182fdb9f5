//! Rows of numbers without column names. A few long rows are chains, and many are draws, so the
//! first are held back until it is clear which.

use super::header::Heading;
use super::sheet::Sheet;
use super::{Layout, Limit, MAX_CHAINS, MAX_COLUMNS, MAX_DRAWS, Note, Problem, Role};

/// More rows than this are draws, if they can be.
const FEW_ROWS: usize = 32;

#[derive(Default)]
pub struct Grid {
    /// What the whole is called, as in `theta = [...]`. May be empty.
    pub name: String,
    values: Vec<f64>,
    /// One for each value.
    lines: Vec<u32>,
    /// Where each row ends in `values`.
    ends: Vec<usize>,
    /// The sheet's columns, once the rows are known to be draws.
    columns: Vec<usize>,
}

impl Grid {
    pub fn push(&mut self, value: f64, sheet: &Sheet) -> Result<(), Problem> {
        if self.values.len() == MAX_DRAWS {
            return Err(Problem::Beyond(Limit::Draws));
        }
        self.values.push(value);
        self.lines.push(sheet.line);
        Ok(())
    }

    pub fn is_in_first_row(&self, sheet: &Sheet) -> bool {
        self.ends.is_empty() && sheet.rows() == 0
    }

    /// How many values the unfinished row has.
    fn row_length(&self) -> usize {
        self.values.len() - self.ends.last().unwrap_or(&0)
    }

    /// Drops the unfinished row if it is short of a whole draw, and says whether it did.
    pub fn drop_short_row(&mut self) -> bool {
        let is_short = self.row_length() < self.columns.len();
        if is_short {
            self.values.clear();
            self.lines.clear();
        }
        is_short
    }

    pub fn end_row(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        let layout = sheet.corrections.layout;
        if self.row_length() == 0 || layout == Some(Layout::Series) {
            return Ok(());
        }
        self.ends.push(self.values.len());
        if !self.columns.is_empty() || self.ends.len() > FEW_ROWS && !self.rows_are_chains(layout) {
            self.write_draws(sheet)
        } else if self.ends.len() > MAX_CHAINS {
            Err(Problem::Beyond(if layout.is_some() {
                Limit::Chains(None)
            } else {
                Limit::Columns
            }))
        } else {
            Ok(())
        }
    }

    /// Ends a row as a whole chain, as R's printed vectors are.
    pub fn end_chain(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        self.ends.push(self.values.len());
        self.write_chains(sheet)
    }

    /// Writes all that is held, and is then ready for another name.
    pub fn finish(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        if self.columns.is_empty() && self.ends.is_empty() {
            self.end_chain(sheet)?;
        } else {
            self.end_row(sheet)?;
            if self.ends.len() == 1 || self.rows_are_chains(sheet.corrections.layout) {
                self.write_chains(sheet)?;
            } else {
                self.write_draws(sheet)?;
            }
        }
        self.columns.clear();
        self.name.clear();
        Ok(())
    }

    fn rows_are_chains(&self, layout: Option<Layout>) -> bool {
        let (rows, width) = (self.ends.len(), self.ends.first().copied().unwrap_or(0));
        match layout {
            Some(layout) => layout == Layout::ChainsInRows && rows > 0,
            None => width > MAX_COLUMNS || rows <= FEW_ROWS && width > rows,
        }
    }

    fn column(&self, number: usize, of: usize, sheet: &mut Sheet) -> Result<usize, Problem> {
        let heading = match (self.name.as_str(), of) {
            ("", _) => Heading::nameless(number, of),
            (name, 1) => Heading::named(name),
            (name, _) => Heading::named(&format!("{name}[{number}]")),
        };
        sheet.column(&heading.name.clone(), heading)
    }

    /// Writes each held row as a draw. Later rows will be draws too.
    pub fn write_draws(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        if let (Some(&width), true) = (self.ends.first(), self.columns.is_empty()) {
            if width > 1 && sheet.corrections.layout.is_none() {
                sheet.note(Note::Assumed(Layout::Parameters));
            }
            for number in 1..=width {
                self.columns.push(self.column(number, width, sheet)?);
            }
        }
        let (mut start, expected) = (0, self.columns.len());
        for &end in &self.ends {
            if end - start != expected {
                sheet.line = self.lines[start];
                return Err(Problem::Ragged { found: end - start, expected, named: false });
            }
            for (&column, at) in self.columns.iter().zip(start..end) {
                self.write(column, at, sheet);
            }
            start = end;
        }
        self.clear();
        Ok(())
    }

    fn write_chains(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        let column = if self.values.is_empty() { None } else { Some(self.column(1, 1, sheet)?) };
        let Some(column) = column.filter(|&it| sheet.columns[it].role != Role::Ignored) else {
            self.clear();
            return Ok(());
        };
        let offset = sheet.columns[column].values.len();
        // A name that comes again starts another chain, unless it comes with every draw.
        if self.values.len() > 1 {
            sheet.cut_at(offset);
        }
        for &end in &self.ends[..self.ends.len() - 1] {
            sheet.cut_at(offset + end);
        }
        if self.ends.len() > 1 {
            sheet.reading.layout = Layout::ChainsInRows;
            if sheet.corrections.layout.is_none() {
                sheet.note(Note::Assumed(Layout::ChainsInRows));
            }
        }
        sheet.append(column, &mut self.values, &mut self.lines);
        self.clear();
        Ok(())
    }

    /// Writes the unfinished row as a matrix of R, which lists one column after another.
    pub fn write_matrix(
        &mut self,
        width: usize,
        names: &[String],
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        let length = self.values.len() / width.max(1);
        if length == 0 || length * width != self.values.len() {
            return Err(Problem::Shape);
        }
        for index in 0..width {
            let column = match names.len().checked_sub(width) {
                Some(first) => {
                    sheet.column(&names[first + index], Heading::named(&names[first + index]))
                }
                None => self.column(index + 1, width, sheet),
            }?;
            (index * length..(index + 1) * length).for_each(|at| self.write(column, at, sheet));
        }
        self.clear();
        Ok(())
    }

    fn write(&self, column: usize, at: usize, sheet: &mut Sheet) {
        sheet.push(column, self.values[at], self.lines[at]);
    }

    fn clear(&mut self) {
        self.values.clear();
        self.lines.clear();
        self.ends.clear();
    }
}
