//! What makes draws, and what it draws from. A new kind of either is one more implementation.

use super::{Configuration, Inspection};
use crate::draws::{Column, Draws};
use crate::reference::Reference;
use crate::sampler::SamplerKind;
use crate::sampler::noise::RStream;
use crate::theory::Kernel;
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::rc::Rc;

pub trait Process: Any {
    fn draws(&self) -> &Draws;

    /// The start is 1, and each step adds one.
    fn length(&self) -> u64 {
        self.draws().length()
    }

    /// Runs until it has this length, or one chain has spent this many evaluations.
    fn advance_to(&mut self, length: u64, budget: u64);

    /// Of the density, by all chains together, warm-up included.
    fn evaluations(&self) -> u64;

    /// Roughly the nanoseconds that all its steps have taken.
    fn work(&self) -> f64;

    /// The counted steps of all chains.
    fn steps(&self) -> u64;

    fn acceptance(&self) -> Known;

    /// The one of the table that makes its steps, if any does.
    fn sampler(&self) -> Option<&'static SamplerKind> {
        None
    }

    /// The latest step of the first chain, in full.
    fn inspect(&self) -> Option<Inspection> {
        self.inspect_on([0, 1])
    }

    /// The same; a model's is shown on these two parameters.
    fn inspect_on(&self, _pair: [usize; 2]) -> Option<Inspection> {
        None
    }

    /// Two standard deviations of the first chain's metric, unless that is the unit one.
    fn metric_ellipse(&self, _pair: [usize; 2]) -> Option<Vec<[f64; 2]>> {
        None
    }

    fn is_dear(&self) -> bool {
        false
    }

    /// Does a moment's work toward the next step. True once that step will be quick.
    fn rehearse(&mut self) -> bool {
        true
    }

    /// Enough for [`Process::rewind`] to come back to this moment.
    fn mark(&self) -> Box<dyn Any>;

    /// False if that was too long ago.
    fn rewind(&mut self, mark: &dyn Any) -> bool;

    /// What a column of the draws is called in the CSV file.
    fn csv_column(&self, column: usize) -> String;

    fn csv_header(&self) -> String;

    /// Each kept draw has a line. These are counted through all the chains.
    fn write_csv_line(&self, line: usize, text: &mut String);
}

/// A density, or a finite chain: whatever the `target` setting names.
pub trait Subject: Any {
    fn columns(&self) -> Vec<Column>;

    fn reference(&self) -> Result<&Reference, Unknown>;

    /// Where chain 1 starts: at the place that was typed, or else at the subject's own.
    fn start(&self, typed: Option<&str>) -> Result<Vec<f64>, BadStart>;

    /// It can return to a state only in multiples of so many steps.
    fn period(&self) -> usize {
        1
    }

    fn process(
        self: Rc<Self>,
        configuration: &Configuration,
        supplies: Supplies,
    ) -> Box<dyn Process>;

    /// That process, as the exact theory knows it.
    fn kernel(self: Rc<Self>, configuration: &Configuration) -> Kernel;
}

impl dyn Subject {
    pub fn of_kind<T: Subject>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

/// A row's share of what the whole run has.
pub struct Supplies {
    /// How many draws each chain may keep.
    pub kept: usize,
    /// One for each chain under `rng=r`, and otherwise none.
    pub r_streams: Vec<RStream>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BadStart {
    NotAPoint { dimension: usize },
    OutsideSupport,
    NoSuchName,
    NotAState,
    BeyondStates { states: usize },
}

/// The numbers of a typed start: at least one, and at most `dimension`.
pub(super) fn read_point(typed: &str, dimension: usize) -> Option<Vec<f64>> {
    let given = match crate::number::read_small(typed).filter(|_| dimension == 1) {
        Some(single) => vec![single],
        None => crate::number::read_list(typed).ok()?,
    };
    let fits = (1..=dimension).contains(&given.len()) && given.iter().all(|x| x.abs() <= 1e12);
    fits.then_some(given)
}
