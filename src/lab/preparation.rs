//! Brings a lab's plan to completion while its chains already run, and keeps its truth honest.

use super::plan::is_same;
use super::{Lab, Plan};
use crate::draws::Column;
use crate::run::Row;
use crate::settings::{Error, Key, Settings, Value};
use crate::task::{Job, Task};
use crate::unknown::Unknown;

/// A change of settings waits for this many breaths, a third of a frame, before it runs on a draft.
const PATIENCE: usize = 18;
/// How far back a chain is searched for a witness.
const RECENT: usize = 4096;

pub(super) type Preparing = Job<Result<Plan, Error>>;

/// Improves a plan for a moment. The job goes on with whatever is left.
pub(super) fn prepare(mut plan: Plan) -> Result<(Plan, Preparing), Error> {
    let mut job = Preparing::default();
    for _ in 0..PATIENCE {
        if plan.is_complete() {
            break;
        } else if !job.is_running() {
            job.start(plan.clone().improved());
        }
        job.work();
        plan = job.result.take().transpose()?.unwrap_or(plan);
    }
    if !plan.is_complete() && !job.is_running() {
        job.start(plan.clone().improved());
    }
    Ok((plan, job))
}

/// `step=auto` is a request, and gives way to the steps that were found.
pub(super) fn with_fitted_steps(settings: Settings, plan: &Plan) -> Settings {
    if *settings.get(Key::Step) == Value::Auto && plan.has_draws() {
        plan.with_steps(&settings)
    } else {
        settings
    }
}

impl Lab {
    /// Whether starts, steps or the truth are still being worked out.
    pub fn is_preparing(&self) -> bool {
        self.preparing.is_running()
    }

    /// Why the formula is no distribution, if that came out only after its chain had started.
    pub fn late_refusal(&self) -> Option<&Error> {
        self.late_refusal.as_ref()
    }

    /// Prepares as far as the starts and the steps, which decide the draws. True if that took any work.
    pub fn fix_draws(&mut self) -> bool {
        let was_open = !self.plan.has_draws();
        while !self.plan.has_draws() && self.prepare().is_some() {}
        was_open
    }

    pub fn finish_preparing(&mut self) {
        while self.prepare().is_some() {}
    }

    /// Does a little of the preparation. `None` if there is none; else whether a stage ended.
    pub fn prepare(&mut self) -> Option<bool> {
        self.preparing.work()?;
        let Some(result) = self.preparing.result.take() else { return Some(false) };
        match result.and_then(|plan| self.adopt(plan)) {
            Ok(()) if !self.plan.is_complete() => {
                self.preparing.start(self.plan.clone().improved())
            }
            Ok(()) => {}
            Err(error) => {
                self.late_refusal = Some(error);
                (0..self.rows().len())
                    .for_each(|row| self.take_truth_away(row, Unknown::Unsettled));
            }
        }
        Some(true)
    }

    /// The run goes on if it can, and is otherwise replayed to where it was.
    fn adopt(&mut self, plan: Plan) -> Result<(), Error> {
        let keeps_counts = self.rows().iter().zip(&plan.rows).all(|(row, planned)| {
            // Walkers measure their distance from the truth as they go.
            let columns =
                planned.subject.as_ref().map(|subject| subject.columns()).unwrap_or_default();
            let has_same_bins =
                |(&column, own): (&usize, Column)| row.draws().columns[column].bins == own.bins;
            !row.draws().are_independent && row.matched.iter().zip(columns).all(has_same_bins)
        });
        if self.plan.has_draws() && keeps_counts {
            self.plan = plan;
            self.update_targets();
        } else {
            let (run, length) = (plan.start()?, self.length());
            self.replace_run(run);
            (self.plan, self.goal) = (plan, length);
            self.cover_truth();
        }
        self.settings = with_fitted_steps(self.settings.clone(), &self.plan);
        Ok(())
    }

    fn update_targets(&mut self) {
        for ((row, planned), analysis) in
            self.run.rows.iter_mut().zip(&self.plan.rows).zip(&mut self.analyses)
        {
            if !is_same(&row.subject, &planned.subject) {
                row.subject = planned.subject.clone();
                analysis.forget_theory();
            }
        }
    }

    fn take_truth_away(&mut self, row: usize, reason: Unknown) {
        if let Some(target) = self.plan.rows[row].target() {
            self.plan.replace(row, target.without_reference(reason));
            self.update_targets();
        }
    }

    /// Withdraws any truth that a chain has shown to be wrong.
    pub(super) fn hear_witnesses(&mut self) {
        for index in 0..self.rows().len() {
            if is_refuted(&self.rows()[index]) {
                self.take_truth_away(index, Unknown::Withdrawn);
            }
        }
    }
}

fn is_refuted(row: &Row) -> bool {
    let (Some(target), Ok(reference)) = (row.target(), row.reference()) else { return false };
    let refutes = |point: Vec<f64>| reference.is_refuted_at(&|x| target.log_pi(x), &point);
    reference.is_by_integration()
        && row.matched.len() == target.dimension()
        && row.matched.iter().filter_map(|&column| witness(row, column)).any(refutes)
}

/// A recent draw from the slot in which the chains have most in excess of the truth, if that is far too much.
fn witness(row: &Row, column: usize) -> Option<Vec<f64>> {
    let (marginal, shares) = (row.marginal(column).ok()?, row.draws().shares(column));
    let excess = |slot: &usize| shares[*slot] - 5.0 * marginal.mass[*slot];
    let crowded = (0..shares.len()).max_by(|a, b| excess(a).total_cmp(&excess(b)));
    let (crowded, slot) = (crowded.filter(|slot| excess(slot) > 0.002)?, marginal.bins.slot());
    row.draws().chains.iter().find_map(|chain| {
        let draw = chain
            .kept()
            .rev()
            .take(RECENT)
            .find(|&draw| slot(chain.value(draw, column)) == crowded)?;
        Some(row.matched.iter().map(|&column| chain.value(draw, column)).collect())
    })
}
