//! The numbers of all sources as they were written, in columns that become those of the table.

use super::header::Heading;
use super::names::Names;
use super::*;

/// So much text says how many rows the rest will have.
const SAMPLE_BYTES: u64 = 100_000;

pub struct Column {
    pub name: String,
    pub role: Role,
    /// The role is no guess, so the values cannot overrule it.
    pub certain: bool,
    /// The name is made up.
    pub nameless: bool,
    /// Empty if the column is ignored.
    pub values: Vec<f64>,
    /// If chains are labelled with words, the values are indices into these.
    pub labels: Names,
    /// The row and line of the first value that is not finite. A row can span many lines.
    pub first_gap: Option<(usize, u32)>,
}

/// Rows that share no chain with any others: a file, say, or what follows a repeated header.
#[derive(Clone, Default)]
pub struct Segment {
    pub source: usize,
    pub start: usize,
    /// How many of its first rows are warm-up.
    pub warm_up: usize,
    /// Empty unless the segment has a name of its own.
    pub label: String,
}

#[derive(Default)]
pub struct Sheet {
    pub corrections: Corrections,
    pub reading: Reading,
    pub columns: Vec<Column>,
    /// The line on which each row starts.
    pub lines: Vec<u32>,
    pub segments: Vec<Segment>,
    /// The line being read, and the decimal mark of its source.
    pub line: u32,
    pub mark: Option<Decimal>,
    pub bytes_read: u64,
    total_bytes: u64,
    numbers: usize,
    /// One for each column, to match those of later sources.
    keys: Names,
    source_start: usize,
}

impl Sheet {
    pub fn new(corrections: Corrections, total_bytes: u64) -> Self {
        Self { corrections, total_bytes, ..Self::default() }
    }

    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub fn begin_source(&mut self, name: &str) {
        (self.line, self.mark, self.source_start) = (0, self.corrections.decimal, self.rows());
        let source = self.reading.sources.len();
        self.segments.push(Segment { source, start: self.rows(), ..Segment::default() });
        self.reading.sources.push(name.into());
    }

    pub fn end_source(&mut self) -> Result<(), Problem> {
        self.line = 0;
        self.reading.decimal = self.mark.unwrap_or(self.reading.decimal);
        if self.rows() == self.source_start {
            let is_all_ignored = !self.columns.is_empty()
                && self.with_role(Role::Ignored).len() == self.columns.len();
            return Err(if is_all_ignored { Problem::NoParameters } else { Problem::NoDraws });
        }
        self.check_limits()?;
        self.even_out()
    }

    pub fn segment(&mut self) -> &mut Segment {
        self.segments.last_mut().expect("a source has begun")
    }

    /// Starts a segment at a row, unless one starts there or later.
    pub fn cut_at(&mut self, start: usize) {
        let last = self.segment();
        if start > last.start {
            let source = last.source;
            self.segments.push(Segment { source, start, ..Segment::default() });
        }
    }

    pub fn segment_rows(&self, index: usize) -> std::ops::Range<usize> {
        self.segments[index].start..self.segments.get(index + 1).map_or(self.rows(), |it| it.start)
    }

    pub fn find(&self, key: &str) -> Option<usize> {
        self.keys.find(key)
    }

    /// The index of the column with this key, which is added if it is new.
    pub fn column(&mut self, key: &str, heading: Heading) -> Result<usize, Problem> {
        let index = self.keys.index(key);
        if index < self.columns.len() {
            return Ok(index);
        }
        let corrected = self.corrections.role(index);
        let role = corrected.unwrap_or(heading.role);
        if index == MAX_COLUMNS {
            return Err(Problem::Beyond(Limit::Columns));
        } else if self.source_start > 0 && role != Role::Ignored {
            self.line = 0;
            return Err(Problem::ExtraColumn { column: index, name: heading.name });
        }
        self.columns.push(Column {
            name: heading.name,
            role,
            certain: heading.certain || corrected.is_some(),
            nameless: heading.nameless,
            values: Vec::new(),
            labels: Names::default(),
            first_gap: None,
        });
        Ok(index)
    }

    #[inline(always)]
    pub fn push(&mut self, index: usize, value: f64, line: u32) {
        let row = self.columns[index].values.len();
        if row == self.columns[index].values.capacity() {
            self.make_room(index);
        }
        let column = &mut self.columns[index];
        if column.role == Role::Ignored {
            return;
        }
        if !value.is_finite() && column.first_gap.is_none() {
            column.first_gap = Some((row, line));
        }
        column.values.push(value);
        self.numbers += 1;
        if row == self.lines.len() {
            self.lines.push(line);
        }
    }

    /// Adds many values to a column that is not ignored. It may take the vectors, to save a copy.
    pub fn append(&mut self, index: usize, values: &mut Vec<f64>, lines: &mut Vec<u32>) {
        if self.lines.is_empty() {
            self.numbers += values.len();
            self.columns[index].values = std::mem::take(values);
            self.lines = std::mem::take(lines);
        }
        values.iter().zip(lines).for_each(|(&value, line)| self.push(index, value, *line));
    }

    /// Reserves what the size of the text predicts, since wasm never gives memory back.
    #[cold]
    fn make_room(&mut self, index: usize) {
        let most = MAX_DRAWS.min(MAX_NUMBERS / self.columns.len());
        let column = &mut self.columns[index];
        let rows = column.values.len();
        let expected = match self.bytes_read {
            // This column is being filled after others, which show how long it will be.
            _ if rows + 1 < self.lines.len() => self.lines.len(),
            ..SAMPLE_BYTES => 2 * rows,
            read => (rows as u64 * self.total_bytes / read * 103 / 100).min(most as u64) as usize,
        };
        if column.role != Role::Ignored {
            column.values.reserve_exact(expected.saturating_sub(rows).max(rows / 16 + 16));
        }
    }

    pub fn check_limits(&self) -> Result<(), Problem> {
        let limit = if self.bytes_read > MAX_BYTES {
            Limit::Bytes
        } else if self.numbers > MAX_NUMBERS {
            Limit::Numbers
        } else if self.rows() > MAX_DRAWS {
            Limit::Draws
        } else if self.segments.len() > MAX_CHAINS {
            Limit::Chains(None)
        } else {
            return Ok(());
        };
        Err(Problem::Beyond(limit))
    }

    /// Refuses columns of unequal length, unless they are chains.
    pub fn even_out(&mut self) -> Result<(), Problem> {
        let (rows, start) = (self.rows(), self.source_start);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let length = column.values.len();
            if length == rows || column.role == Role::Ignored {
                continue;
            }
            let name = column.name.clone();
            if length == start && start > 0 {
                return Err(Problem::MissingColumn { column: index, name });
            } else if self.corrections.layout == Some(Layout::ChainsInColumns)
                || abreast::split(&name).is_some()
            {
                self.numbers += rows - length;
                if self.numbers > MAX_DRAWS {
                    return Err(Problem::Beyond(Limit::Draws));
                }
                column.values.resize(rows, f64::NAN);
            } else {
                let (found, expected) = (length - start, rows - start);
                return Err(Problem::UnevenColumn { column: index, name, found, expected });
            }
        }
        Ok(())
    }

    pub fn with_role(&self, role: Role) -> Vec<usize> {
        (0..self.columns.len()).filter(|&index| self.columns[index].role == role).collect()
    }

    /// Keeps only the first of each kind.
    pub fn note(&mut self, note: Note) {
        let kind = std::mem::discriminant(&note);
        if !self.reading.notes.iter().any(|other| std::mem::discriminant(other) == kind) {
            self.reading.notes.push(note);
        }
    }

    /// A line of the source being read.
    pub fn place(&self, line: u32) -> Place {
        Place { source: self.reading.sources.last().cloned().unwrap_or_default(), line }
    }

    pub fn place_of_row(&self, row: usize) -> Place {
        let segment = self.segments.iter().rfind(|segment| segment.start <= row);
        let source = &self.reading.sources[segment.map_or(0, |segment| segment.source)];
        Place { source: source.clone(), line: self.lines[row] }
    }

    pub fn error(&self, problem: Problem) -> Error {
        let line = if matches!(problem, Problem::Binary) { 0 } else { self.line };
        Error { place: self.place(line), problem }
    }
}
