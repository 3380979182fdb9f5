//! Chains and what is kept of them. A run is a function of its settings and its length: nothing
//! here reads a clock, and how the steps were batched leaves no trace.

mod chain;
mod cloud;
mod csv;
mod digest;
mod history;
mod row;
mod walkers;

pub use chain::{Chain, Inspection};
pub use cloud::Cloud;
pub use csv::{csv_piece, csv_pieces};
pub use digest::{Digest, Summary};
pub use history::History;
pub use row::Row;
pub use walkers::Walkers;

use crate::sampler::noise::RStream;
use crate::settings::{Comparison, Effect, Error, Key, Settings};
use crate::target::Target;
use std::rc::Rc;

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
}

impl Run {
    /// Targets that `earlier` has already surveyed are used again.
    pub fn new(settings: &Settings, earlier: &[Row]) -> Result<Self, Error> {
        let comparison = Comparison::of(settings)?;
        let mut targets: Vec<Rc<Target>> = Vec::new();
        for (_, row) in &comparison.rows {
            let known = earlier.iter().map(|row| (&row.settings, &row.target));
            let mut known = known.chain(comparison.rows.iter().map(|row| &row.1).zip(&targets));
            let target = match known.find(|(other, _)| other.agrees(row, Effect::Target)) {
                Some((_, target)) => target.clone(),
                None => Rc::new(Target::new(row)?),
            };
            check(row, &target)?;
            targets.push(target);
        }
        if targets.len() > 1
            && targets.iter().any(|target| {
                target.density.finite().is_some() != targets[0].density.finite().is_some()
            })
        {
            return Err(
                settings.refuse(Key::Compare, "a finite chain cannot share axes with a density.")
            );
        }

        let chains = || comparison.rows.iter().map(|row| row.1.count(Key::Chains) as usize);
        let numbers: usize =
            chains().zip(&targets).map(|(chains, target)| chains * target.dimension()).sum();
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
        let rows = comparison.rows.into_iter().zip(targets).map(|((label, settings), target)| {
            if comparison.key == Key::Seed.name() {
                r_streams = RStream::runs(settings.number(Key::Seed) as i64, limit);
            }
            Row::new(label, settings, target, kept, &mut || {
                uses_r.then(|| r_streams.next()).flatten()
            })
        });
        let rows = rows.collect::<Result<_, _>>()?;
        Ok(Self { rows, compared: comparison.key, length: 1, limit })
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

    pub fn advance(&mut self, steps: u64) {
        self.length += steps.min(self.room());
        let is_race = self.is_race();
        for row in &mut self.rows {
            match is_race {
                true => row.advance_to(u64::MAX, self.length),
                false => row.advance_to(self.length, u64::MAX),
            }
        }
    }
}

/// Refuses settings that are each valid but cannot go together.
fn check(settings: &Settings, target: &Target) -> Result<(), Error> {
    let is_finite = target.density.finite().is_some();
    let on_a_line = target.dimension() == 1 && settings.sampler_uses(Key::Proposal);
    let (uses_r, has_walkers) = (settings.text(Key::Rng) == "r", settings.is_set(Key::Walkers));
    let rules = [
        (
            is_finite && settings.sampler().name != "metropolis",
            Key::Sampler,
            "a finite chain moves by its matrix, so it takes no other sampler.",
        ),
        (
            has_walkers && !on_a_line,
            Key::Walkers,
            "walkers need sampler=metropolis and a continuous target in one dimension.",
        ),
        (
            uses_r && !(on_a_line && settings.proposal_is("uniform") && !has_walkers),
            Key::Rng,
            "R's stream needs proposal=uniform, sampler=metropolis, one dimension and no walkers.",
        ),
        (
            uses_r && !settings.is_set(Key::Draws),
            Key::Rng,
            "R draws all its jumps first, so give the length of the run too, such as draws=1024.",
        ),
    ];
    rules
        .iter()
        .find(|rule| rule.0)
        .map_or(Ok(()), |&(_, key, reason)| Err(settings.refuse(key, reason)))
}
