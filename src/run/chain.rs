//! One chain: its sampler, its recent history, and digests of all of it.

use super::digest::DigestMark;
use super::row::Tally;
use super::{Digest, History, options, sampler_kind};
use crate::sampler::{ACCEPTED, Acceptance, DIVERGENT, LEFT_SUPPORT, Sampler, Sketch, State, Step};
use crate::settings::Settings;
use std::collections::VecDeque;

/// Numbers written between two rounds of statistics; few enough to stay in the cache.
const BATCH: usize = 1024;
const MOST_BLOCKS: usize = 16_384;
const DIVERGENCES_SHOWN: usize = 300;
/// The most steps that an inspection has to take again.
const BOOKMARK_GAP: u64 = 8;

pub struct Chain {
    state: State,
    sampler: Box<dyn Sampler>,
    acceptance: Acceptance,
    /// A recent past, from which the latest step can be taken again.
    bookmark: (State, Box<dyn Sampler>),
    pub history: History,
    /// For each coordinate: the draws left out of the statistics, and those counted.
    pub early: Vec<Digest>,
    pub counted: Vec<Digest>,
    pub outcomes: Outcomes,
}

/// Of the counted steps.
#[derive(Clone, Default)]
pub struct Outcomes {
    pub accepted: f64,
    pub divergent: u64,
    /// Of those, the paths that left the support.
    pub exits: u64,
    /// Where the latest divergences happened.
    pub divergences: VecDeque<[f64; 2]>,
}

pub(super) struct ChainMark {
    state: State,
    sampler: Box<dyn Sampler>,
    bookmark: (State, Box<dyn Sampler>),
    digests: Vec<DigestMark>,
    outcomes: Outcomes,
}

/// One step in full.
pub struct Inspection {
    /// The number of the draw that it made.
    pub draw: u64,
    pub from: Vec<f64>,
    pub candidate: Vec<f64>,
    pub to: Vec<f64>,
    pub step: Step,
    pub sketch: Sketch,
}

impl Chain {
    pub(super) fn new(
        settings: &Settings,
        mut state: State,
        kept: usize,
        tally: &mut Tally,
    ) -> Self {
        let kind = sampler_kind(settings);
        let sampler = (kind.build)(&options(settings), &mut state);
        let digests = |blocks: usize| vec![Digest::new(blocks); state.x.len()];
        let blocks = MOST_BLOCKS.min(kept / 4);
        let (mut early, mut counted) = (digests(blocks / 4), digests(blocks));
        tally.record(&state.x, 0, &mut early, &mut counted);
        Self {
            bookmark: (state.clone(), sampler.clone()),
            history: History::new(&state.x, kept),
            state,
            sampler,
            acceptance: kind.acceptance,
            early,
            counted,
            outcomes: Outcomes::default(),
        }
    }

    pub(super) fn mark(&self) -> ChainMark {
        ChainMark {
            state: self.state.clone(),
            sampler: self.sampler.clone(),
            bookmark: self.bookmark.clone(),
            digests: self.early.iter().chain(&self.counted).map(Digest::mark).collect(),
            outcomes: self.outcomes.clone(),
        }
    }

    pub(super) fn rewind(&mut self, mark: &ChainMark) -> bool {
        self.state = mark.state.clone();
        self.sampler = mark.sampler.clone();
        self.bookmark = mark.bookmark.clone();
        self.outcomes = mark.outcomes.clone();
        self.history.rewind(self.state.draws);
        let digests = self.early.iter_mut().chain(&mut self.counted);
        digests.zip(&mark.digests).all(|(digest, mark)| digest.rewind(mark))
    }

    /// For a sampler that is not in the table. It takes over from the present draw.
    pub fn replace_sampler(&mut self, sampler: Box<dyn Sampler>) {
        self.bookmark = (self.state.clone(), sampler.clone());
        self.sampler = sampler;
    }

    pub fn x(&self) -> &[f64] {
        &self.state.x
    }

    pub fn draws(&self) -> u64 {
        self.state.draws
    }

    pub fn evaluations(&self) -> u64 {
        self.state.evaluations
    }

    /// Runs until it has this many draws, or has spent this many evaluations.
    pub(super) fn advance_to(&mut self, draws: u64, budget: u64, tally: &mut Tally) {
        while self.state.draws < draws && self.state.evaluations < budget {
            // Under a budget the last step is not known in advance, so close in on it.
            let per_step = 2 * self.state.evaluations.div_ceil(self.state.draws) - 1;
            let left = (draws - self.state.draws)
                .min((budget - self.state.evaluations).div_ceil(per_step));
            if left <= BOOKMARK_GAP
                && self.state.draws + left > self.bookmark.0.draws + BOOKMARK_GAP
            {
                self.bookmark = (self.state.clone(), self.sampler.clone());
            }
            let until_counted = tally.skip.checked_sub(self.state.draws).filter(|&gap| gap > 0);
            let batch = (BATCH / self.state.x.len()) as u64;
            let steps = if left > BOOKMARK_GAP { left - 1 } else { left };
            self.take(steps.min(batch).min(until_counted.unwrap_or(batch)) as usize, budget, tally);
        }
    }

    fn take(&mut self, steps: usize, budget: u64, tally: &mut Tally) {
        let first = self.state.draws;
        let records = self
            .history
            .extend(steps, |records| self.sampler.run(&mut self.state, records, budget));
        tally.record(records.x, first, &mut self.early, &mut self.counted);
        if first < tally.skip {
            return;
        }
        let outcomes = &mut self.outcomes;
        match self.acceptance {
            Acceptance::Averaged => {
                records.log_ratio.iter().for_each(|&log| outcomes.accepted += Step::alpha(log))
            }
            _ => outcomes.accepted += f64::from(count_flag(records.flags, ACCEPTED)),
        }
        if count_flag(records.flags, DIVERGENT) > 0 {
            outcomes.exits += u64::from(count_flag(records.flags, LEFT_SUPPORT));
            for index in
                (0..records.flags.len()).filter(|&index| records.flags[index] & DIVERGENT != 0)
            {
                if outcomes.divergences.len() == DIVERGENCES_SHOWN {
                    outcomes.divergences.pop_front();
                }
                let dimension = self.state.x.len();
                outcomes
                    .divergences
                    .push_back(Sketch::point(&records.candidate[index * dimension..][..dimension]));
                outcomes.divergent += 1;
            }
        }
    }

    /// Takes the latest step again, this time with its sketch.
    pub fn inspect(&self) -> Option<Inspection> {
        let (mut state, mut sampler) = self.bookmark.clone();
        if state.draws == self.state.draws {
            return None;
        }
        while state.draws + 1 < self.state.draws {
            sampler.step(&mut state);
            state.draws += 1;
        }
        let from = state.x.clone();
        state.sketch = Some(Box::default());
        let step = sampler.step(&mut state);
        Some(Inspection {
            draw: self.state.draws,
            from,
            candidate: state.candidate,
            to: state.x,
            step,
            sketch: *state.sketch?,
        })
    }
}

/// Eight flags at a time.
fn count_flag(flags: &[u8], flag: u8) -> u32 {
    let (words, rest) = flags.as_chunks::<8>();
    let mask = u64::from_ne_bytes([flag; 8]);
    let in_words: u32 =
        words.iter().map(|word| (u64::from_ne_bytes(*word) & mask).count_ones()).sum();
    in_words + rest.iter().filter(|&&flags| flags & flag != 0).count() as u32
}
