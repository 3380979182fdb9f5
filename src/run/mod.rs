//! Processes that make draws, side by side. A run is a function of its configuration and its
//! length: nothing here reads a clock, and how the steps were batched leaves no trace.

mod approach;
mod configuration;
mod csv;
mod density;
mod finite;
mod fitting;
mod markov_chains;
pub mod pilot;
mod process;
mod recording;
mod reporting;
mod rewind;
mod row;
mod walkers;

pub use configuration::Configuration;
pub use csv::{csv_piece, csv_pieces, inert, quoted};
pub use fitting::Fitting;
pub use markov_chains::Inspection;
pub use process::{BadStart, Process, Subject, Supplies};
pub use recording::{Loaded, Recording};
pub use row::Row;
pub use walkers::Walkers;

/// The most draws kept of one chain, and the most numbers kept of all chains together.
const KEPT_DRAWS: usize = 1 << 17;
const KEPT_NUMBERS: usize = 1 << 19;

/// How many draws each chain may keep, if one step of all of them makes so many numbers.
pub fn kept_draws(numbers: usize) -> usize {
    1 << (KEPT_NUMBERS / numbers).clamp(256, KEPT_DRAWS).ilog2()
}

pub struct Run {
    pub rows: Vec<Row>,
    /// In a race between samplers, the length counts evaluations instead of draws.
    pub is_race: bool,
    /// The length at which it stops.
    pub limit: Option<u64>,
    length: u64,
    marks: Vec<rewind::Mark>,
}

impl Run {
    pub fn new(rows: Vec<Row>, is_race: bool, limit: Option<u64>) -> Self {
        Self { rows, is_race, limit, length: 1, marks: Vec::new() }
    }

    /// Draws in each chain; in a race, the evaluations allowed to each.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// How many more steps the limit allows.
    pub fn room(&self) -> u64 {
        self.limit.unwrap_or(u64::MAX) - self.length
    }

    /// Whether one step may take longer than a frame should. If so, [`Run::rehearse`] comes first.
    pub fn is_dear(&self) -> bool {
        self.rows.iter().any(|row| row.process.is_dear())
    }

    /// Does a moment's work toward the next step. True once that step will be quick.
    pub fn rehearse(&mut self) -> bool {
        self.rows.iter_mut().all(|row| row.process.rehearse())
    }

    fn advance_to(&mut self, length: u64) {
        self.length = length;
        for row in &mut self.rows {
            if self.is_race {
                row.process.advance_to(u64::MAX, length);
            } else {
                row.process.advance_to(length, u64::MAX);
            }
        }
    }
}
