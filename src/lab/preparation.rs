//! Brings a lab's plan to completion while its chains already run, and keeps its truth honest.

use super::{Analysis, Lab};
use crate::reference::{UNSETTLED, WITHDRAWN};
use crate::run::{Plan, Row, Run};
use crate::settings::{Error, Key, Settings, Value};
use crate::task::{Job, Task};
use std::rc::Rc;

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
                (0..self.rows().len()).for_each(|row| self.take_truth_away(row, UNSETTLED));
            }
        }
        Some(true)
    }

    /// The run goes on if it can, and is otherwise replayed to where it was.
    fn adopt(&mut self, plan: Plan) -> Result<(), Error> {
        let keeps_counts = self.rows().iter().zip(&plan.rows).all(|(row, planned)| {
            row.walkers.is_none() && row.target.truth.bins().eq(planned.target.truth.bins())
        });
        if self.plan.has_draws() && keeps_counts {
            self.plan = plan;
            self.update_targets();
        } else {
            let (run, length) = (Run::new(&plan)?, self.length());
            self.replace_run(run);
            (self.plan, self.goal) = (plan, length);
        }
        self.settings = with_fitted_steps(self.settings.clone(), &self.plan);
        Ok(())
    }

    fn update_targets(&mut self) {
        for ((row, planned), analysis) in
            self.run.rows.iter_mut().zip(&self.plan.rows).zip(&mut self.analyses)
        {
            if !Rc::ptr_eq(&row.target, &planned.target) {
                row.target = planned.target.clone();
                Analysis::forget_theory(analysis);
            }
        }
    }

    fn take_truth_away(&mut self, row: usize, reason: &'static str) {
        let target = self.plan.rows[row].target.clone();
        self.plan.replace(&target, target.without_truth(reason));
        self.update_targets();
    }

    /// Withdraws any truth that a chain has shown to be wrong.
    pub(super) fn hear_witnesses(&mut self) {
        for index in 0..self.rows().len() {
            let row = &self.rows()[index];
            let refutes =
                |point: &[f64]| row.target.truth.is_refuted_at(&|x| row.target.log_pi(x), point);
            if row.target.truth.is_by_integration()
                && (0..row.target.dimension()).filter_map(|axis| witness(row, axis)).any(refutes)
            {
                self.take_truth_away(index, WITHDRAWN);
            }
        }
    }
}

/// A recent draw from the slot in which the chains have most in excess of the truth, if that is far too much.
fn witness(row: &Row, axis: usize) -> Option<&[f64]> {
    let (marginal, shares) = (row.target.truth.marginal(axis), row.shares(axis));
    let excess = |slot: &usize| shares[*slot] - 5.0 * marginal.mass[*slot];
    let crowded = (0..shares.len()).max_by(|a, b| excess(a).total_cmp(&excess(b)));
    let (crowded, slot) = (crowded.filter(|slot| excess(slot) > 0.002)?, marginal.bins.slot());
    let recent = row.chains.iter().flat_map(|chain| {
        chain.history.kept().rev().take(RECENT).map(|draw| chain.history.x(draw))
    });
    recent.into_iter().find(|point| slot(point[axis]) == crowded)
}
