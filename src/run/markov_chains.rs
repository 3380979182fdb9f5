//! Chains that one sampler moves, each from its own start and with its own random numbers.

use super::csv::{write_flag, write_number};
use super::{Configuration, Process, Supplies};
use crate::density::Tempered;
use crate::draws::{Column, Draws, DrawsMark};
use crate::sampler::noise::Stream;
use crate::sampler::{
    ACCEPTED, Acceptance, DIVERGENT, Sampler, SamplerKind, Sketch, State, Step, count_flag,
};
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::fmt::Write;

/// Numbers written between two rounds of statistics; few enough to stay in the cache.
const BATCH: usize = 1024;
/// The most steps that an inspection has to take again.
const BOOKMARK_GAP: u64 = 8;

/// What moves the chains.
pub(super) struct Mover<'a> {
    pub target: Tempered,
    /// `None` for a rule that is not in the table of samplers, and has no accept step.
    pub kind: Option<&'static SamplerKind>,
    pub build: &'a dyn Fn(&mut State) -> Box<dyn Sampler>,
    /// For the chains after the first, counted from 0.
    pub further_start: &'a dyn Fn(usize) -> Vec<f64>,
}

pub struct MarkovChains {
    kind: Option<&'static SamplerKind>,
    chains: Vec<Moving>,
    draws: Draws,
}

/// One chain, apart from its draws.
#[derive(Clone)]
struct Moving {
    state: State,
    sampler: Box<dyn Sampler>,
    /// A recent past, from which the latest step can be taken again.
    bookmark: (State, Box<dyn Sampler>),
    /// Of the counted steps.
    accepted: f64,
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

impl MarkovChains {
    pub(super) fn new(
        mover: Mover,
        columns: Vec<Column>,
        configuration: &Configuration,
        supplies: Supplies,
    ) -> Self {
        let further = (1..configuration.chains).map(|index| (mover.further_start)(index - 1));
        let starts: Vec<Vec<f64>> =
            [configuration.start.clone()].into_iter().chain(further).collect();
        let draws = Draws::from_starts(columns, &starts, configuration.skip(), supplies.kept);
        let mut r_streams = supplies.r_streams.into_iter();
        let chain = |(index, start): (usize, Vec<f64>)| {
            let mut state =
                State::new(mover.target.clone(), start, Stream::new(configuration.seed, index));
            state.r_noise = r_streams.next().map(Box::new);
            let sampler = (mover.build)(&mut state);
            Moving { bookmark: (state.clone(), sampler.clone()), state, sampler, accepted: 0.0 }
        };
        Self {
            kind: mover.kind,
            chains: starts.into_iter().enumerate().map(chain).collect(),
            draws,
        }
    }

    fn counting(&self) -> Acceptance {
        self.kind.map_or(Acceptance::None, |kind| kind.acceptance)
    }

    fn advance_chain(&mut self, index: usize, length: u64, budget: u64) {
        let (counting, batch) = (self.counting(), (BATCH / self.draws.columns.len()) as u64);
        let Moving { state, sampler, bookmark, accepted } = &mut self.chains[index];
        while state.draws < length && state.evaluations < budget {
            // Under a budget the last step is not known in advance, so close in on it.
            let per_step = 2 * state.evaluations.div_ceil(state.draws) - 1;
            let left = (length - state.draws).min((budget - state.evaluations).div_ceil(per_step));
            if left <= BOOKMARK_GAP && state.draws + left > bookmark.0.draws + BOOKMARK_GAP {
                *bookmark = (state.clone(), sampler.clone());
            }
            let steps = if left > BOOKMARK_GAP { left - 1 } else { left };
            let counted = self.draws.record(index, steps.min(batch) as usize, |records| {
                sampler.run(state, records, budget)
            });
            match counted {
                Some(records) if counting == Acceptance::Averaged => {
                    records.log_ratio.iter().for_each(|&log| *accepted += Step::alpha(log));
                }
                Some(records) => *accepted += f64::from(count_flag(records.flags, ACCEPTED)),
                None => {}
            }
        }
    }
}

impl Process for MarkovChains {
    fn draws(&self) -> &Draws {
        &self.draws
    }

    /// Under a budget the first chain sets the pace, so that all have the same length.
    fn advance_to(&mut self, length: u64, budget: u64) {
        self.advance_chain(0, length, budget);
        for index in 1..self.chains.len() {
            self.advance_chain(index, self.chains[0].state.draws, u64::MAX);
        }
    }

    fn evaluations(&self) -> u64 {
        self.chains.iter().map(|chain| chain.state.evaluations).sum()
    }

    fn work(&self) -> f64 {
        let state = &self.chains[0].state;
        self.evaluations() as f64 * (10 * state.x.len() + state.target.density.cost()) as f64
    }

    fn steps(&self) -> u64 {
        self.length().saturating_sub(self.draws.skip.max(1)) * self.chains.len() as u64
    }

    fn acceptance(&self) -> Known {
        if self.counting() == Acceptance::None {
            return Err(Unknown::NoAcceptStep);
        } else if self.steps() == 0 {
            return Err(Unknown::NoSteps);
        }
        Ok(self.chains.iter().map(|chain| chain.accepted).sum::<f64>() / self.steps() as f64)
    }

    fn sampler(&self) -> Option<&'static SamplerKind> {
        self.kind
    }

    /// Takes the latest step again, this time with its sketch.
    fn inspect(&self) -> Option<Inspection> {
        let (draw, (mut state, mut sampler)) = (self.length(), self.chains[0].bookmark.clone());
        if state.draws == draw {
            return None;
        }
        while state.draws + 1 < draw {
            sampler.step(&mut state);
            state.draws += 1;
        }
        let from = state.x.clone();
        state.sketch = Some(Box::default());
        let step = sampler.step(&mut state);
        Some(Inspection {
            draw,
            from,
            candidate: state.candidate,
            to: state.x,
            step,
            sketch: *state.sketch?,
        })
    }

    fn mark(&self) -> Box<dyn Any> {
        Box::new((self.chains.clone(), self.draws.mark()))
    }

    fn rewind(&mut self, mark: &dyn Any) -> bool {
        let Some((chains, draws)) = mark.downcast_ref::<(Vec<Moving>, DrawsMark)>() else {
            return false;
        };
        self.chains.clone_from(chains);
        self.draws.rewind(draws)
    }

    fn csv_column(&self, column: usize) -> String {
        match (column, self.draws.columns.len()) {
            (0, _) => "x".into(),
            (_, 2) => "y".into(),
            _ => format!("x{}", column + 1),
        }
    }

    fn csv_header(&self) -> String {
        let further = |prefix: &str| {
            let names = (1..self.draws.columns.len()).map(|column| self.csv_column(column));
            names.map(|name| format!(",{prefix}{name}")).collect::<String>()
        };
        format!(
            "chain,draw,x{},proposal{},alpha,accepted,burn_in,divergent",
            further(""),
            further("proposal_")
        )
    }

    fn write_csv_line(&self, line: usize, text: &mut String) {
        let (chain, draw) = self.draws.place_of_kept(line);
        let Some(history) = self.draws.chains[chain].history() else { return };
        _ = write!(text, "{},{}", chain + 1, draw + 1);
        history.x(draw).iter().for_each(|&x| write_number(text, Some(x)));
        // Nothing proposed the start.
        let is_step = draw > 0;
        history.candidate(draw).iter().for_each(|&y| write_number(text, is_step.then_some(y)));
        write_number(text, is_step.then(|| Step::alpha(history.log_ratio(draw))));
        write_flag(text, is_step.then(|| history.has_flag(draw, ACCEPTED)));
        write_flag(text, Some(draw < self.draws.skip));
        write_flag(text, is_step.then(|| history.has_flag(draw, DIVERGENT)));
    }
}
