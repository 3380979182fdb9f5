//! Chains and what is kept of them. A run is a function of its settings and its length: nothing
//! here reads a clock, and how the steps were batched leaves no trace.

mod chain;
mod cloud;
mod csv;
mod digest;
mod history;
mod options;
pub mod pilot;
mod plan;
mod rewind;
mod row;
mod walkers;

pub use chain::{Chain, Inspection};
pub use cloud::Cloud;
pub use csv::{csv_column, csv_piece, csv_pieces};
pub use digest::{Digest, Summary};
pub use history::History;
pub use options::{options, proposal, sampler_kind};
pub use plan::{Plan, PlannedRow};
pub use row::Row;
pub use walkers::Walkers;

use crate::sampler::noise::RStream;
use crate::settings::{Error, Key};

/// The most draws kept of one chain, and the most numbers kept of all chains together.
const KEPT_DRAWS: usize = 1 << 17;
const KEPT_NUMBERS: usize = 1 << 19;
/// R's stream cannot skip ahead, so setting it up takes time in proportion to all its draws.
const MOST_R_DRAWS: f64 = 2e6;

pub struct Run {
    pub rows: Vec<Row>,
    /// The key in which the rows differ, if any.
    pub compared: String,
    length: u64,
    limit: u64,
    marks: Vec<rewind::Mark>,
}

impl Run {
    pub fn new(plan: &Plan) -> Result<Self, Error> {
        // No comparison can vary the settings that are read from this.
        let settings = &plan.rows[0].settings;
        let chains = || plan.rows.iter().map(|row| row.settings.count(Key::Chains) as usize);
        let numbers: usize =
            chains().zip(&plan.rows).map(|(chains, row)| chains * row.target.dimension()).sum();
        let kept = 1 << (KEPT_NUMBERS / numbers).clamp(256, KEPT_DRAWS).ilog2();
        let (seed, limit) = (settings.number(Key::Seed) as i64, settings.count(Key::Draws));
        let uses_r = settings.text(Key::Rng) == "r";
        if uses_r && limit as f64 * chains().sum::<usize>() as f64 > MOST_R_DRAWS {
            return Err(settings.refuse(
                Key::Draws,
                "with rng=r, all the chains together take at most 2,000,000 draws.",
            ));
        }
        let mut r_streams = RStream::runs(seed, limit);
        let rows = plan.rows.iter().map(|row| {
            if plan.compared == Key::Seed.name() {
                r_streams = RStream::runs(row.settings.number(Key::Seed) as i64, limit);
            }
            Row::new(row.clone(), kept, &mut || uses_r.then(|| r_streams.next()).flatten())
        });
        let rows = rows.collect::<Result<_, _>>()?;
        Ok(Self { rows, compared: plan.compared.clone(), length: 1, limit, marks: Vec::new() })
    }

    /// In a race between samplers, the length counts evaluations instead of draws.
    pub fn is_race(&self) -> bool {
        self.compared == Key::Sampler.name()
    }

    /// Draws in each chain; in a race, the evaluations allowed to each.
    pub fn length(&self) -> u64 {
        self.length
    }

    /// How many more steps `draws` allows.
    pub fn room(&self) -> u64 {
        self.limit - self.length
    }

    fn advance_to(&mut self, length: u64) {
        self.length = length;
        let is_race = self.is_race();
        for row in &mut self.rows {
            match is_race {
                true => row.advance_to(u64::MAX, self.length),
                false => row.advance_to(self.length, u64::MAX),
            }
        }
    }
}
