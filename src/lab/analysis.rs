//! The background calculations of one row. A result is dropped as soon as the settings that it
//! rests on change, so a stale figure is never shown.

use super::estimates::{Agreement, LAST_LAG, Precision, Shape};
use super::verdict::{Advice, Evidence, Finding, Trouble, advise, findings};
use crate::reference::Known;
use crate::run::pilot::Fit;
use crate::run::{Inspection, PlannedRow, Row, options};
use crate::settings::{Key, USUAL_STEP};
use crate::task::{Job, Task, Urgency};
use crate::theory::{Evolution, Exact, Kernel, Tuning};
use std::cell::RefCell;
use std::rc::Rc;

/// A set of things to work out, beside what the verdict always needs.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Needs(u8);

impl Needs {
    pub const NOTHING: Self = Self(0);
    pub const ADVICE: Self = Self(1);
    pub const EXACT: Self = Self(2);
    pub const SUMMARY: Self = Self(4);
    pub const RANKS: Self = Self(8);
    pub const AUTOCORRELATION: Self = Self(16);
    pub const TUNING: Self = Self(32);
    pub const EVOLUTION: Self = Self(64);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether any of those is among these.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// Nobody chose the usual step, so nobody is lectured on it while it works.
pub(super) fn may_get_tip(row: &Row) -> bool {
    row.settings.uses_step()
        && row.walkers.is_none()
        && row.settings.number(Key::Step) != USUAL_STEP
}

#[derive(Default)]
pub struct Analysis {
    /// For each coordinate.
    precisions: Job<Vec<Precision>>,
    pub agreement: Job<Agreement>,
    /// Of the coordinate shown.
    pub shape: Job<Shape>,
    pub exact: Job<Exact>,
    pub exact_autocorrelation: Job<Vec<f64>>,
    pub evolution: Job<Result<Evolution, &'static str>>,
    pub tuning: Job<Result<Tuning, &'static str>>,
    pub fit: Job<Fit>,
    advice: Job<Advice>,
    /// What that advice is for.
    trouble: Option<Trouble>,
    inspection: RefCell<Option<Rc<Inspection>>>,
}

impl Analysis {
    pub(super) const JOBS: usize = 9;

    /// What still holds when one row replaces another.
    pub(super) fn carried(self, before: &Row, after: &Row) -> Self {
        let mut kept = Self::default();
        if !Rc::ptr_eq(&before.target, &after.target) {
            return kept;
        }
        let but_for_step = |row: &Row| {
            let mut options = options(&row.settings);
            options.proposal.step = 1.0;
            (row.settings.sampler().name, options)
        };
        if but_for_step(before) == but_for_step(after) {
            kept.fit = self.fit;
        }
        let (old, new) = (before.proposal(), after.proposal());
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

    /// For a row whose draws are the same, but whose truth is not.
    pub(super) fn forget_theory(&mut self) {
        let Self { precisions, agreement, shape, fit, .. } = std::mem::take(self);
        *self = Self { precisions, agreement, shape, fit, ..Self::default() };
    }

    pub fn precision(&self, axis: usize) -> Option<&Precision> {
        self.precisions.result.as_ref()?.get(axis)
    }

    /// The coordinate that has the least ESS; one that has none counts as least of all.
    pub fn slowest(&self) -> Option<(usize, &Precision)> {
        let ess = |precision: &Precision| precision.ess.unwrap_or(0.0);
        self.precisions
            .result
            .as_ref()?
            .iter()
            .enumerate()
            .min_by(|a, b| ess(a.1).total_cmp(&ess(b.1)))
    }

    pub fn findings(&self, row: &Row) -> Vec<Finding> {
        let ess: Vec<Known> =
            self.precisions.result.iter().flatten().map(|precision| precision.ess).collect();
        let rhat = self.agreement.result.as_ref().map_or(&[][..], |agreement| &agreement.rhat);
        findings(row, Evidence { ess: &ess, rhat })
    }

    pub(super) fn advice(&self, findings: &[Finding]) -> Option<&Advice> {
        self.advice.result.as_ref().filter(|_| self.trouble == Trouble::of(findings))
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

    pub(super) fn plan_estimates(
        &mut self,
        row: &Row,
        axis: usize,
        needs: Needs,
        renew: bool,
        is_growing: bool,
    ) {
        let will_do = |draws: u64| !renew || draws == row.draws();
        if !self.precision(0).is_some_and(|precision| will_do(precision.draws))
            && !self.precisions.is_running()
        {
            self.precisions.start(Precision::of_all(row));
        }
        // Of a lone chain, R-hat shows only in the summary.
        let has_agreement =
            self.agreement.result.as_ref().is_some_and(|agreement| will_do(agreement.window.draws));
        let wants_agreement = row.chains.len() > 1 && !has_agreement;
        let needs = Needs(needs.0 & Needs::SUMMARY.and(Needs::RANKS).and(Needs::AUTOCORRELATION).0);
        if self.shape.result.as_ref().is_some_and(|shape| shape.needs != needs) {
            self.shape = Job::default();
        }
        let has_shape = self.shape.result.as_ref().is_some_and(|shape| will_do(shape.window.draws));
        let wants_shape = needs != Needs::NOTHING && !has_shape;
        let agreement_draws =
            self.agreement.result.as_ref().map(|agreement| agreement.window.draws);
        let shape_draws = self.shape.result.as_ref().map(|shape| shape.window.draws);
        // Each sorts a copy of all the kept draws, so in a growing run they take turns.
        let ages = agreement_draws
            .zip(shape_draws)
            .filter(|_| is_growing && wants_agreement && wants_shape);
        if ages.is_some() && (self.agreement.is_running() || self.shape.is_running()) {
            return;
        }
        let is_agreement_older = ages.map(|(agreement, shape)| agreement <= shape);
        if wants_agreement && !self.agreement.is_running() && is_agreement_older != Some(false) {
            self.agreement.start(Agreement::of(row));
        }
        if wants_shape && !self.shape.is_running() && is_agreement_older != Some(true) {
            self.shape.start(Shape::of(row, axis, needs));
        }
    }

    /// `fixed` is the key that a comparison holds.
    pub(super) fn plan_advice(&mut self, row: &Row, planned: &PlannedRow, fixed: Option<Key>) {
        let trouble = Trouble::of(&self.findings(row));
        if let Some(trouble) = trouble.filter(|_| trouble != self.trouble) {
            (self.trouble, self.advice) = (Some(trouble), Job::default());
            self.advice.start(advise(planned.clone(), trouble, fixed));
        }
        if trouble.is_none() && may_get_tip(row) && !self.fit.was_started() {
            let pilot = planned.pilot();
            self.fit.start(async move { pilot.fit().await });
        }
    }

    /// Drops the calculations on the draws that are under way, and their copies of the draws.
    pub(super) fn cancel_estimates(&mut self) {
        self.precisions.cancel();
        self.agreement.cancel();
        self.shape.cancel();
    }

    /// From the most pressing.
    pub(super) fn jobs(&mut self) -> [&mut dyn Task; Self::JOBS] {
        [
            &mut self.precisions,
            &mut self.exact,
            &mut self.evolution,
            &mut self.exact_autocorrelation,
            &mut self.fit,
            &mut self.tuning,
            &mut self.agreement,
            &mut self.shape,
            &mut self.advice,
        ]
    }

    pub(super) fn urgency(&mut self) -> Urgency {
        self.jobs().iter().map(|job| job.urgency()).fold(Urgency::Idle, Urgency::max)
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
