//! Reads draws as people save and paste them. docs/draws-formats.md gives the rules.
//!
//! ```
//! use mcmc_lab::import::{self, Corrections};
//!
//! let text = "chain;mu\n1;0,5\n1;0,7\n2;0,1\n2;0,3\n";
//! let table = import::read(&[("", text)], Corrections::default())?.table;
//! assert_eq!((table.chains(), table.length()), (2, 2));
//! assert_eq!(table.columns[0].values, [0.5, 0.7, 0.1, 0.3]);
//! # Ok::<(), import::Error>(())
//! ```
//!
//! Text is cut into `lines`. From the first few, a `source` finds the `dialect`, and so the parser:
//! `rows`, `lists` or `vectors`. All sources fill one `sheet` of columns. At the end, `roles`,
//! `abreast` and `chains` say what its columns and rows are, and `assemble` turns it into a table in
//! place.

mod abreast;
mod assemble;
mod cells;
mod chains;
mod corrections;
pub mod data;
mod dialect;
mod error;
mod grid;
mod header;
mod lines;
mod lists;
mod names;
mod noise;
mod reading;
mod restack;
mod roles;
mod rows;
mod sheet;
mod source;
mod stan;
mod targets;
mod vectors;
mod words;

pub use corrections::Corrections;
pub use error::{Error, Limit, Problem, WayOut};
pub use reading::{Decimal, Format, FoundChain, Layout, Note, Place, Reading, Role, SourceColumn};

use crate::draws::Table;
use crate::task;
use lines::Lines;
use sheet::Sheet;
use source::Source;

/// Of all files together.
pub const MAX_BYTES: u64 = 400_000_000;
pub const MAX_NUMBERS: usize = 25_000_000;
pub const MAX_COLUMNS: usize = 5000;
pub const MAX_CHAINS: usize = 256;
/// Of one parameter over all chains, with any saved warm-up.
pub const MAX_DRAWS: usize = 2_000_000;

pub struct Import {
    pub table: Table,
    pub reading: Reading,
}

/// Takes one text after another, each in pieces that may be cut anywhere.
pub struct Reader {
    sheet: Sheet,
    open: Option<(Lines, Source)>,
    /// The first error, which every later call repeats.
    failure: Option<Error>,
}

impl Reader {
    /// `total_bytes` is the size of all the texts. It need not be exact.
    pub fn new(corrections: Corrections, total_bytes: u64) -> Result<Self, Error> {
        if total_bytes > MAX_BYTES {
            return Err(Problem::Beyond(Limit::Bytes).into());
        }
        Ok(Self { sheet: Sheet::new(corrections, total_bytes), open: None, failure: None })
    }

    /// Starts a file. Pasted text has an empty name.
    pub fn begin(&mut self, name: &str) {
        self.close();
        self.sheet.begin_source(name);
        self.open = Some(Default::default());
    }

    pub fn push(&mut self, piece: &str) -> Result<(), Error> {
        if self.open.is_none() {
            self.begin("");
        }
        if let (Some((lines, source)), None) = (&mut self.open, &self.failure) {
            let sheet = &mut self.sheet;
            let result = lines.push(piece, &mut |line| source.take(line, sheet));
            self.failure = result.err().map(|problem| self.sheet.error(problem));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    pub async fn finish(mut self) -> Result<Import, Error> {
        self.close();
        match self.failure {
            Some(error) => Err(error),
            None => assemble::assemble(self.sheet).await,
        }
    }

    fn close(&mut self) {
        if let (Some((lines, mut source)), None) = (self.open.take(), &self.failure) {
            let sheet = &mut self.sheet;
            let result = lines.end(&mut |line| source.take(line, sheet));
            let result = result.and_then(|()| source.end(sheet));
            self.failure = result.err().map(|problem| self.sheet.error(problem));
        }
    }
}

/// Reads whole texts, each with its name.
pub fn read(texts: &[(&str, &str)], corrections: Corrections) -> Result<Import, Error> {
    let total_bytes = texts.iter().map(|(_, text)| text.len() as u64).sum();
    let mut reader = Reader::new(corrections, total_bytes)?;
    for (name, text) in texts {
        reader.begin(name);
        reader.push(text)?;
    }
    task::finish(reader.finish())
}
