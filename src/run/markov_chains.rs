//! Chains that one sampler moves, each from its own start and with its own random numbers.

use super::csv::{inert, quoted, write_flag, write_number};
use super::reporting::Reporting;
use super::{Configuration, Process, Supplies};
use crate::density::Tempered;
use crate::draws::{Column, Draws, DrawsMark};
use crate::model::Posterior;
use crate::sampler::noise::Stream;
use crate::sampler::{
    ACCEPTED, Acceptance, DIVERGENT, Journal, Lens, Records, Sampler, SamplerKind, Sketch, State,
    Step, count_flag,
};
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::fmt::Write;
use std::rc::Rc;

/// Numbers written between two rounds of statistics; few enough to stay in the cache.
const BATCH: usize = 1024;
/// The most steps that an inspection has to take again.
const BOOKMARK_GAP: u64 = 8;
/// Roughly the nanoseconds that a step of all chains may take at worst, unless it is rehearsed.
const LONGEST_STEP: usize = 25_000_000;
/// Roughly the nanoseconds of a step that is too long to take again for show.
const LONGEST_INSPECTED: f64 = 5e6;

/// What moves the chains.
pub(super) struct Mover<'a> {
    pub target: Tempered,
    /// `None` for a rule that is not in the table of samplers, and has no accept step.
    pub kind: Option<&'static SamplerKind>,
    pub build: &'a dyn Fn(&mut State) -> Box<dyn Sampler>,
    /// Of each chain, counted from 0.
    pub start: &'a dyn Fn(usize) -> Vec<f64>,
    /// If the target is its unconstrained form.
    pub posterior: Option<Rc<Posterior>>,
}

pub struct MarkovChains {
    kind: Option<&'static SamplerKind>,
    chains: Vec<Moving>,
    draws: Draws,
    /// Only for a model.
    reporting: Option<Reporting>,
    /// How many draws each chain keeps.
    kept: usize,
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
    /// Rejections among the counted steps that left no draw.
    unrecorded: u64,

    /// Where steps may be long, it stands between the chain and its density.
    journal: Option<Rc<Journal>>,
}

/// One step in full.
pub struct Inspection {
    /// The number of the draw that it made.
    pub draw: u64,
    pub from: Vec<f64>,
    pub candidate: Vec<f64>,
    pub to: Vec<f64>,
    /// The log of the target's height at the candidate, over that where the step began.
    pub log_heights: f64,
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
        let starts: Vec<Vec<f64>> = (0..configuration.chains).map(mover.start).collect();
        let reporting = mover.posterior.map(Reporting::new);
        let reported = |start: &Vec<f64>| {
            reporting.as_ref().map_or(start.clone(), |reporting| reporting.reported(start))
        };
        let reported: Vec<Vec<f64>> = starts.iter().map(reported).collect();
        let mut draws = Draws::from_starts(columns, &reported, configuration.skip(), supplies.kept);
        if reporting.is_some() {
            draws = draws.without_cloud();
            draws.refit();
        }
        // The longest path of NUTS, or a sweep through every coordinate.
        let (dimension, density) = (starts[0].len(), &mover.target.density);
        let worst_step = (1024.max(50 * dimension) * starts.len())
            .saturating_mul(density.cost() + 10 * dimension);
        let is_dear = reporting.is_some() && worst_step > LONGEST_STEP;
        let mut r_streams = supplies.r_streams.into_iter();
        let chain = |(index, start): (usize, Vec<f64>)| {
            let journal = is_dear.then(|| Journal::new(density.clone()));
            let density = journal.clone().map_or(density.clone(), |journal| journal);
            let mut state = State::new(
                Tempered { density, ..mover.target },
                start,
                Stream::new(configuration.seed, index),
            );
            state.r_noise = r_streams.next().map(Box::new);
            let sampler = (mover.build)(&mut state);
            Moving {
                bookmark: (state.clone(), sampler.clone()),
                state,
                sampler,
                accepted: 0.0,
                unrecorded: 0,
                journal,
            }
        };
        Self {
            kind: mover.kind,
            chains: starts.into_iter().enumerate().map(chain).collect(),
            draws,
            reporting,
            kept: supplies.kept,
        }
    }

    fn lens(&self, pair: [usize; 2]) -> Lens {
        self.reporting.as_ref().map_or(Lens::default(), |reporting| reporting.lens(pair))
    }

    fn counting(&self) -> Acceptance {
        self.kind.map_or(Acceptance::None, |kind| kind.acceptance)
    }

    fn advance_chain(&mut self, index: usize, length: u64, budget: u64) {
        let (counting, batch) = (self.counting(), BATCH.div_ceil(self.draws.columns.len()) as u64);
        let Moving { state, sampler, bookmark, accepted, unrecorded, journal } =
            &mut self.chains[index];
        while state.draws < length && state.evaluations < budget {
            // Under a budget the last step is not known in advance, so close in on it.
            let per_step = 2 * state.evaluations.div_ceil(state.draws) - 1;
            let left = (length - state.draws).min((budget - state.evaluations).div_ceil(per_step));
            if left <= BOOKMARK_GAP && state.draws + left > bookmark.0.draws + BOOKMARK_GAP {
                *bookmark = (state.clone(), sampler.clone());
            }
            let steps = if left > BOOKMARK_GAP { left - 1 } else { left };
            let (dimension, unrecorded_before) = (state.x.len(), state.unrecorded);
            let mut run = |records: Records| match journal {
                Some(journal) => journal.perform(|| sampler.run(state, records, budget)),
                None => sampler.run(state, records, budget),
            };
            let counted = self.draws.record(index, steps.min(batch) as usize, |records| {
                match &mut self.reporting {
                    Some(reporting) => reporting.record(records, dimension, run),
                    None => run(records),
                }
            });
            *unrecorded += if counted.is_some() { state.unrecorded - unrecorded_before } else { 0 };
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
        loop {
            let refit = self.draws.next_refit(self.kept).filter(|_| self.reporting.is_some());
            self.advance_chain(0, refit.map_or(length, |due| due.min(length)), budget);
            for index in 1..self.chains.len() {
                self.advance_chain(index, self.chains[0].state.draws, u64::MAX);
            }
            if refit != Some(self.length()) {
                break;
            }
            self.draws.refit();
        }
        if self.reporting.is_some() {
            self.draws.notice_undefined();
        }
    }

    fn is_dear(&self) -> bool {
        self.chains[0].journal.is_some()
    }

    fn rehearse(&mut self) -> bool {
        let is_waiting =
            |chain: &&Moving| chain.journal.as_ref().is_some_and(|journal| !journal.is_complete());
        let Some(Moving { state, sampler, journal: Some(journal), .. }) =
            self.chains.iter().find(is_waiting)
        else {
            return true;
        };
        journal.rehearse(state, &**sampler);
        false
    }

    fn evaluations(&self) -> u64 {
        self.chains.iter().map(|chain| chain.state.evaluations).sum()
    }

    fn work(&self) -> f64 {
        let state = &self.chains[0].state;
        let each = if state.offer.is_some() { 150 } else { 10 };
        self.evaluations() as f64 * (each * state.x.len() + state.target.density.cost()) as f64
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
        let tries = self.steps() + self.chains.iter().map(|chain| chain.unrecorded).sum::<u64>();
        Ok(self.chains.iter().map(|chain| chain.accepted).sum::<f64>() / tries as f64)
    }

    fn sampler(&self) -> Option<&'static SamplerKind> {
        self.kind
    }

    /// Takes the latest step again, this time with its sketch.
    fn inspect_on(&self, pair: [usize; 2]) -> Option<Inspection> {
        let (draw, (mut state, mut sampler)) = (self.length(), self.chains[0].bookmark.clone());
        let is_too_long = self.is_dear()
            && self.work() / (draw as f64 * self.chains.len() as f64) > LONGEST_INSPECTED;
        if state.draws == draw || is_too_long {
            return None;
        }
        while state.draws + 1 < draw {
            sampler.step(&mut state);
            state.draws += 1;
        }
        let from = state.x.clone();
        state.sketch = Some(Box::new(Sketch { lens: self.lens(pair), ..Sketch::default() }));
        let step = sampler.step(&mut state);
        let sketch = *state.sketch?;
        let log_heights = state.target.log_pi(&state.candidate) - state.target.log_pi(&from);
        let [from, candidate, to] =
            [from, state.candidate, state.x].map(|x| match self.reporting {
                Some(_) => sketch.point(&x)[..x.len().min(2)].to_vec(),
                None => x,
            });
        Some(Inspection { draw, from, candidate, to, log_heights, step, sketch })
    }

    fn metric_ellipse(&self, pair: [usize; 2]) -> Option<Vec<[f64; 2]>> {
        let (state, lens) = (&self.chains[0].state, self.lens(pair));
        let metric =
            state.metric.as_ref().filter(|_| lens.axes.iter().all(|&axis| axis < state.x.len()))?;
        Some(lens.ellipse(
            &metric.centre,
            metric.covariance(lens.axes, state.x.len()).map(|entry| 4.0 * entry),
        ))
    }

    fn mark(&self) -> Box<dyn Any> {
        Box::new((self.chains.clone(), self.draws.mark()))
    }

    fn rewind(&mut self, mark: &dyn Any) -> bool {
        let Some((chains, draws)) = mark.downcast_ref::<(Vec<Moving>, DrawsMark)>() else {
            return false;
        };
        self.chains.clone_from(chains);
        self.chains.iter().flat_map(|chain| &chain.journal).for_each(|journal| journal.forget());
        self.draws.rewind(draws)
    }

    fn csv_column(&self, column: usize) -> String {
        match (column, self.draws.columns.len()) {
            _ if self.reporting.is_some() => inert(self.draws.name(column)),
            (0, _) => "x".into(),
            (_, 2) => "y".into(),
            _ => format!("x{}", column + 1),
        }
    }

    fn csv_header(&self) -> String {
        if self.reporting.is_some() {
            let names: String = (0..self.draws.columns.len())
                .map(|column| quoted(&self.csv_column(column)))
                .collect();
            return format!("chain,draw{names},alpha,accepted,burn_in,divergent");
        }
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
        let proposed = if self.reporting.is_some() { &[] } else { history.candidate(draw) };
        proposed.iter().for_each(|&y| write_number(text, is_step.then_some(y)));
        write_number(text, is_step.then(|| Step::alpha(history.log_ratio(draw))));
        write_flag(text, is_step.then(|| history.has_flag(draw, ACCEPTED)));
        write_flag(text, Some(draw < self.draws.skip));
        write_flag(text, is_step.then(|| history.has_flag(draw, DIVERGENT)));
    }
}
