//! Vectors as R prints them, each line starting with an index such as `[9]`.

use super::cells::{self, SPACE};
use super::grid::Grid;
use super::lines::Line;
use super::sheet::Sheet;
use super::source::Parser;
use super::{Note, Problem};

#[derive(Default)]
pub struct Vectors {
    grid: Grid,
    /// The index that the next line should have. A console may have lost the first lines.
    next: Option<usize>,
}

/// The index that starts a line, and the rest.
pub fn index(line: &str) -> Option<(usize, &str)> {
    let (index, rest) = line.trim_ascii_start().strip_prefix('[')?.split_once(']')?;
    Some((index.parse().ok()?, rest))
}

impl Parser for Vectors {
    fn take(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        if let Some(name) = line.text.strip_prefix('$') {
            self.grid.finish(sheet)?;
            self.grid.name = cells::unquote(name.trim_ascii()).into();
            self.next = None;
            return Ok(());
        }
        let (mut next, rest) = index(line.text).unwrap_or((self.next.unwrap_or(1), line.text));
        if next == 1 && self.next.is_some() {
            self.grid.end_chain(sheet)?;
            sheet.cut_at(sheet.rows());
            sheet.note(Note::VectorsAreChains);
        } else if self.next.is_some_and(|expected| expected != next) {
            return Err(Problem::Abridged);
        }
        for cell in cells::split(rest, SPACE) {
            let value = cells::value(cell, &mut sheet.mark);
            self.grid.push(value.ok_or_else(|| cells::fault(cell, None, false))?, sheet)?;
            next = next.saturating_add(1);
        }
        self.next = Some(next);
        Ok(())
    }

    fn last_separator(&self, part: &str) -> Option<usize> {
        part.rfind(' ')
    }

    fn end(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        self.grid.finish(sheet)
    }
}
