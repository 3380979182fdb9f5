//! The background calculations of one row. A result is dropped as soon as the settings that it
//! rests on change, so a stale figure is never shown.

use super::Estimates;
use super::estimates::LAST_LAG;
use super::of_model::OfModel;
use super::plan::{PlannedRow, is_same};
use super::question::{Estimate, estimand, exact_estimate};
use super::verdict::{Advice, Evidence, Finding, Trouble, advise, findings};
use crate::check::{self, Judgement};
use crate::run::pilot::Fit;
use crate::run::{Inspection, Recording, Row};
use crate::sampler::USUAL_STEP;
use crate::settings::{Key, Settings};
use crate::task::{Job, Task, Urgency, breathe};
use crate::theory::{Evolution, Exact, LongRun, Tuning};
use crate::unknown::{Known, Unknown};
use std::cell::RefCell;
use std::rc::Rc;

/// A set of things to work out, beside what the verdict always needs.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Needs(u16);

impl Needs {
    pub const NOTHING: Self = Self(0);
    pub const ADVICE: Self = Self(1);
    pub const EXACT: Self = Self(2);
    pub const SUMMARY: Self = Self(4);
    pub const RANKS: Self = Self(8);
    pub const AUTOCORRELATION: Self = Self(16);
    pub const TUNING: Self = Self(32);
    pub const EVOLUTION: Self = Self(64);
    pub const SPECTRUM: Self = Self(128);
    /// The median, interval and R-hat of every column.
    pub const ALL_COLUMNS: Self = Self(256);
    /// A model's prior; and that with its likelihood and posterior.
    pub const PRIOR: Self = Self(512);
    pub const UPDATE: Self = Self(1024);
    pub const ESTIMATE: Self = Self(2048);
    pub(super) const OF_DETAILS: Self =
        Self::SUMMARY.and(Self::RANKS).and(Self::AUTOCORRELATION).and(Self::SPECTRUM);

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(super) fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    /// Whether any of those is among these.
    pub fn has(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }
}

/// Nobody chose the usual step, so nobody is lectured on it while it works.
pub(super) fn may_get_tip(settings: &Settings) -> bool {
    settings.uses_step()
        && settings.mistake().is_none()
        && !settings.is_set(Key::Walkers)
        && settings.options().step() != USUAL_STEP
}

#[derive(Default)]
pub struct Analysis {
    pub estimates: Estimates,
    pub exact: Job<Exact>,
    pub exact_autocorrelation: Job<Vec<f64>>,
    pub evolution: Job<Result<Evolution, Unknown>>,
    pub tuning: Job<Result<Tuning, Unknown>>,
    /// Of a sampler with a mistake.
    pub long_run: Job<Result<LongRun, Unknown>>,
    pub fit: Job<Fit>,
    /// Of loaded draws, against the target.
    pub judgement: Job<Judgement>,
    pub of_model: OfModel,
    /// Of what `estimate` asks.
    pub estimate: Job<Estimate>,
    pub exact_estimate: Job<Known>,
    advice: Job<Advice>,
    /// What that advice is for.
    trouble: Option<Trouble>,
    /// With the pair that it is shown on.
    inspection: RefCell<Option<([usize; 2], Rc<Inspection>)>>,
}

impl Analysis {
    pub(super) const JOBS: usize = 16;

    /// What still holds when one row replaces another.
    pub(super) fn carried(self, before: &Row, after: &Row) -> Self {
        let mut kept = Self::default();
        if let (Some(old), Some(new)) =
            (before.process::<Recording>(), after.process::<Recording>())
        {
            let are_same_draws =
                Rc::ptr_eq(&old.table, &new.table) && before.draws().skip == after.draws().skip;
            return if are_same_draws { Self { estimates: self.estimates, ..kept } } else { kept };
        }
        let (Some(old), Some(new)) = (&before.configuration, &after.configuration) else {
            return kept;
        };
        if before.posterior().zip(after.posterior()).is_some_and(|(old, new)| Rc::ptr_eq(old, new))
        {
            return Self { of_model: self.of_model, exact_estimate: self.exact_estimate, ..kept };
        } else if !is_same(&before.subject, &after.subject) {
            return kept;
        }
        kept.exact_estimate = self.exact_estimate;
        let mut but_for_step = old.clone();
        but_for_step.options.proposal.step = new.options.step();
        if but_for_step.moves_like(new) {
            kept.fit = self.fit;
        }
        if old.moves_like(new) {
            kept.long_run = self.long_run;
        }
        if old.options.mistake != new.options.mistake {
            return kept;
        }

        if old.proposal().map(|old| old.with_size(1.0))
            == new.proposal().map(|new| new.with_size(1.0))
        {
            kept.tuning = self.tuning;
        }
        if old.proposal() == new.proposal() {
            (kept.exact, kept.exact_autocorrelation) = (self.exact, self.exact_autocorrelation);
            if old.start == new.start {
                kept.evolution = self.evolution;
            }
        }
        kept
    }

    /// For a row whose draws are the same, but whose truth is not.
    pub(super) fn forget_theory(&mut self) {
        let Self { estimates, fit, .. } = std::mem::take(self);
        *self = Self { estimates, fit, ..Self::default() };
    }

    pub(super) fn forget_question(&mut self) {
        (self.estimate, self.exact_estimate) = Default::default();
    }

    /// With `renew`, an outdated estimate is worked out again.
    pub(super) fn plan_estimate(&mut self, row: &Row, settings: &Settings, renew: bool) {
        let will_do = |estimate: &Estimate| !renew || estimate.window.length == row.length();
        if !self.estimate.is_running()
            && !self.estimate.result.as_ref().is_some_and(will_do)
            && let Ok(Some(estimand)) = estimand(settings, row)
        {
            self.estimate.start(Estimate::of(row, estimand));
        }
    }

    pub(super) fn plan_exact_estimate(
        &mut self,
        row: &Row,
        planned: &PlannedRow,
        settings: &Settings,
    ) {
        if !self.exact_estimate.was_started()
            && let Ok(Some(estimand)) = estimand(settings, row)
        {
            self.exact_estimate.start(exact_estimate(
                planned.clone(),
                row.matched.clone(),
                estimand,
            ));
        }
    }

    pub fn findings(&self, row: &Row) -> Vec<Finding> {
        let ess: Vec<Known> = self.estimates.mean_errors.all().map(|error| error.ess).collect();
        let rhat: Vec<Known> = self.estimates.ranks.all().map(|ranks| ranks.rhat).collect();
        findings(row, Evidence { ess: &ess, rhat: &rhat })
    }

    pub(super) fn advice(&self, findings: &[Finding]) -> Option<&Advice> {
        self.advice.result.as_ref().filter(|_| self.trouble == Trouble::of(findings))
    }

    pub(super) fn plan_theory(&mut self, row: &Row, needs: Needs) {
        if needs.has(Needs::EXACT) && !self.exact.was_started() {
            self.exact.start(row.kernel().exact());
        }
        if needs.has(Needs::AUTOCORRELATION) && !self.exact_autocorrelation.was_started() {
            self.exact_autocorrelation.start(row.kernel().autocorrelation(LAST_LAG));
        }
        // Only a population has a distribution at each step.
        if needs.has(Needs::EVOLUTION)
            && !self.evolution.was_started()
            && row.draws().are_independent
        {
            self.evolution.start(row.kernel().evolution(row.start(0)));
        }
        if !self.long_run.was_started()
            && let Some(flawed) = row.flawed()
        {
            self.long_run.start(flawed.long_run());
        }
        if needs.has(Needs::TUNING) && !self.tuning.was_started() {
            self.tuning.start(row.kernel().tuning());
        }
    }

    /// `fixed` is the key that a comparison holds.
    pub(super) fn plan_advice(&mut self, row: &Row, planned: &PlannedRow, fixed: Option<Key>) {
        let trouble = Trouble::of(&self.findings(row));
        // Trial runs of a large model would take longer than anyone would wait for advice.
        if let Some(trouble) = trouble.filter(|_| trouble != self.trouble && !row.process.is_dear())
        {
            (self.trouble, self.advice) = (Some(trouble), Job::default());
            self.advice.start(advise(planned.clone(), trouble, fixed));
        }
        let wants_fit =
            trouble.is_none() && may_get_tip(&planned.settings) && !self.fit.was_started();
        if wants_fit && let Some(pilot) = planned.pilot() {
            self.fit.start(async move { pilot.fit().await });
        }
    }

    pub(super) fn plan_judgement(&mut self, row: &Row) {
        let draws = row.draws();
        if self.judgement.was_started()
            || draws.window().is_empty()
            || row.matched.iter().any(|&column| !draws.columns[column].is_finite)
        {
            return;
        }
        let Some(claim) = row.claim() else { return };
        let snapshots: Vec<_> = row.matched.iter().map(|&column| draws.snapshot(column)).collect();
        self.judgement.start(async move {
            let mut columns = Vec::new();
            for snapshot in snapshots {
                columns.push(snapshot());
                breathe().await;
            }
            check::judge(&columns, &claim).await
        });
    }

    /// From the most pressing.
    pub(super) fn jobs(&mut self) -> [&mut dyn Task; Self::JOBS] {
        [
            &mut self.of_model.prior,
            &mut self.estimate,
            &mut self.estimates.mean_errors,
            &mut self.long_run,
            &mut self.judgement,
            &mut self.exact,
            &mut self.evolution,
            &mut self.exact_autocorrelation,
            &mut self.fit,
            &mut self.tuning,
            &mut self.estimates.ranks,
            &mut self.estimates.details,
            &mut self.of_model.update,
            &mut self.of_model.exact,
            &mut self.exact_estimate,
            &mut self.advice,
        ]
    }

    pub(super) fn urgency(&mut self) -> Urgency {
        self.jobs().iter().map(|job| job.urgency()).fold(Urgency::Idle, Urgency::max)
    }

    /// The latest step of the row's first chain.
    pub fn inspection(&self, row: &Row, pair: [usize; 2]) -> Option<Rc<Inspection>> {
        let mut cached = self.inspection.borrow_mut();
        if cached
            .as_ref()
            .is_none_or(|(shown, inspection)| (*shown, inspection.draw) != (pair, row.length()))
        {
            *cached = row.process.inspect_on(pair).map(|mut inspection| {
                inspection.sketch.strokes.retain(|stroke| !row.is_hidden || !stroke.shows_target());
                (pair, Rc::new(inspection))
            });
        }
        cached.clone().map(|cached| cached.1)
    }
}
