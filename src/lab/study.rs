//! The background calculations of one row. A result is dropped as soon as the settings that it
//! rests on change, so a stale figure is never shown.

use super::estimates::{LAST_LAG, Precision, Shape};
use crate::run::{Inspection, Row};
use crate::sampler::Proposal;
use crate::task::{Job, Urgency};
use crate::theory::{Evolution, Exact, Kernel, Tuning};
use std::cell::RefCell;
use std::rc::Rc;

/// A set of things to work out.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Needs(u8);

impl Needs {
    pub const NOTHING: Self = Self(0);
    pub const PRECISION: Self = Self(1);
    pub const EXACT: Self = Self(2);
    pub const RHAT: Self = Self(4);
    pub const SUMMARY: Self = Self(8);
    pub const RANKS: Self = Self(16);
    pub const AUTOCORRELATION: Self = Self(32);
    pub const TUNING: Self = Self(64);
    pub const EVOLUTION: Self = Self(128);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any of those is among these.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

#[derive(Default)]
pub struct Study {
    pub precision: Job<Precision>,
    pub shape: Job<Shape>,
    pub exact: Job<Exact>,
    pub exact_autocorrelation: Job<Vec<f64>>,
    pub evolution: Job<Result<Evolution, &'static str>>,
    pub tuning: Job<Result<Tuning, &'static str>>,
    inspection: RefCell<Option<Rc<Inspection>>>,
}

impl Study {
    pub(super) const JOBS: usize = 6;

    /// What still holds when one row replaces another.
    pub(super) fn carried(self, before: &Row, after: &Row) -> Self {
        let mut kept = Self::default();
        let (old, new) = (Proposal::of(&before.settings), Proposal::of(&after.settings));
        if !Rc::ptr_eq(&before.target, &after.target) {
            return kept;
        }
        if old.map(|old| old.with_size(1.0)) == new.map(|new| new.with_size(1.0)) {
            kept.tuning = self.tuning;
        }
        if old == new {
            (kept.exact, kept.exact_autocorrelation) = (self.exact, self.exact_autocorrelation);
            if before.start == after.start {
                kept.evolution = self.evolution;
            }
        }
        kept
    }

    pub(super) fn forget_draws(&mut self) {
        (self.precision, self.shape) = Default::default();
    }

    pub(super) fn plan_theory(&mut self, row: &Row, needs: Needs) {
        let kernel = || Kernel::of(row);
        if needs.has(Needs::EXACT) && !self.exact.was_started() {
            self.exact.start(kernel().exact());
        }
        if needs.has(Needs::AUTOCORRELATION) && !self.exact_autocorrelation.was_started() {
            self.exact_autocorrelation.start(kernel().autocorrelation(LAST_LAG));
        }
        if needs.has(Needs::EVOLUTION) && row.walkers.is_some() && !self.evolution.was_started() {
            self.evolution.start(kernel().evolution(row.start[0]));
        }
        if needs.has(Needs::TUNING) && !self.tuning.was_started() {
            self.tuning.start(kernel().tuning());
        }
    }

    pub(super) fn plan_estimates(&mut self, row: &Row, axis: usize, needs: Needs, renew: bool) {
        let will_do = |draws: u64| !renew || draws == row.draws();
        let has_precision =
            self.precision.result.as_ref().is_some_and(|precision| will_do(precision.draws));
        if needs.has(Needs::PRECISION) && !has_precision && !self.precision.is_running() {
            self.precision.start(Precision::of(row, axis));
        }
        // Of a lone chain, R-hat shows only in the summary.
        let of_draws = Needs::SUMMARY.and(Needs::RANKS).and(Needs::AUTOCORRELATION);
        let needs = Needs(
            needs.0
                & of_draws.and(if row.chains.len() > 1 { Needs::RHAT } else { Needs::NOTHING }).0,
        );
        if self.shape.result.as_ref().is_some_and(|shape| shape.needs != needs) {
            self.shape = Job::default();
        }
        let has_shape = self.shape.result.as_ref().is_some_and(|shape| will_do(shape.draws));
        if needs != Needs::NOTHING && !has_shape && !self.shape.is_running() {
            self.shape.start(Shape::of(row, axis, needs));
        }
    }

    /// Jobs are numbered from the most urgent. `None` if this one is not running.
    pub(super) fn work(&mut self, job: usize) -> Option<bool> {
        match job {
            0 => self.precision.work(),
            1 => self.exact.work(),
            2 => self.evolution.work(),
            3 => self.exact_autocorrelation.work(),
            4 => self.tuning.work(),
            _ => self.shape.work(),
        }
    }

    pub(super) fn urgency(&self) -> Urgency {
        let of_draws = self.precision.urgency().max(self.shape.urgency());
        let of_theory = [
            self.exact.urgency(),
            self.evolution.urgency(),
            self.exact_autocorrelation.urgency(),
            self.tuning.urgency(),
        ];
        of_theory.into_iter().fold(of_draws, Urgency::max)
    }

    /// The latest step of the row's first chain.
    pub fn inspection(&self, row: &Row) -> Option<Rc<Inspection>> {
        let mut cached = self.inspection.borrow_mut();
        if cached.as_ref().is_none_or(|inspection| inspection.draw != row.draws()) {
            *cached = row.chains.first()?.inspect().map(Rc::new);
        }
        cached.clone()
    }
}
