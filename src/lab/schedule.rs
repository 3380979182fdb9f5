//! Which background calculation is started, and which gets the next moment.

use super::{Analysis, Lab, Needs};
use crate::density::Density;
use crate::settings::Key;
use crate::task::{Task, Urgency};

impl Lab {
    /// Starts the calculations that are needed and missing; with `renew`, the outdated ones too.
    pub fn plan(&mut self, mut needs: Needs, renew: bool) {
        let is_loaded = self.loaded().is_some();
        if is_loaded {
            needs = needs.and(Needs::ALL_COLUMNS);
        }
        if needs.has(Needs::SUMMARY) && self.checks_r() {
            needs = needs.and(Needs::SPECTRUM);
        }
        let (axis, is_settled, fixed) =
            (self.axis(), self.backlog() == 0, Key::named(self.compared()));
        if renew {
            self.hear_witnesses();
        }
        let is_prepared = !self.is_preparing();
        let is_growing = !self.settings.is_set(Key::Paused) && self.run.room() > 0;
        for ((analysis, row), planned) in
            self.analyses.iter_mut().zip(&self.run.rows).zip(&self.plan.rows)
        {
            analysis.of_model.plan(row, needs, is_settled);
            if is_prepared {
                analysis.plan_theory(row, needs);
            }
            if needs.has(Needs::ESTIMATE) && is_settled {
                analysis.plan_estimate(row, &self.settings, renew);
            }
            if needs.has(Needs::ESTIMATE) && is_prepared && !row.is_hidden {
                analysis.plan_exact_estimate(row, planned, &self.settings);
            }
            if is_settled {
                analysis.estimates.plan(row, axis, needs, renew, is_growing);
            }
            if !is_prepared || !is_settled || self.late_refusal.is_some() {
                continue;
            }
            if is_loaded {
                analysis.plan_judgement(row);
            } else if renew && needs.has(Needs::ADVICE) && !row.is_hidden && row.mistake().is_none()
            {
                analysis.plan_advice(row, planned, fixed);
            }
        }
    }

    /// Does a little of the most urgent calculation. `None` if there is none; else whether it ended.
    pub fn work(&mut self) -> Option<bool> {
        let (rows, is_preparing) = (self.analyses.len(), self.is_preparing());
        let (urgency, count) = (self.urgency_of_analyses(), Analysis::JOBS * rows);
        // What is missing comes in order. Renewals take turns, or a quick one would starve the rest.
        self.turn = self.turn.wrapping_add(1);
        if is_preparing && (urgency == Urgency::Idle || !self.turn.is_multiple_of(4)) {
            return self.prepare();
        }
        let mut urgent = (0..count)
            .filter(|job| self.analyses[job % rows].jobs()[job / rows].urgency() == urgency);
        let job = match urgency {
            Urgency::Idle => None,
            Urgency::Awaited => urgent.next(),
            Urgency::Renewing => {
                let renewing: Vec<usize> = urgent.collect();
                Some(renewing[self.turn % renewing.len()])
            }
        }?;
        self.analyses[job % rows].jobs()[job / rows].work()
    }

    fn urgency_of_analyses(&mut self) -> Urgency {
        self.analyses.iter_mut().map(Analysis::urgency).fold(Urgency::Idle, Urgency::max)
    }

    /// Whether a figure that was asked for has no value at all yet.
    pub fn is_waiting(&mut self) -> bool {
        self.is_preparing() || self.urgency_of_analyses() == Urgency::Awaited
    }

    /// Whether a model's plots and rows have all that they show, but for what takes long to integrate.
    pub fn is_fit_to_show(&mut self) -> bool {
        let is_on_a_line =
            self.rows()[0].posterior().is_some_and(|posterior| posterior.dimension() == 1);
        let has_all = |analysis: &mut Analysis| {
            let (model, estimates) = (&analysis.of_model, &analysis.estimates);
            let quick = [
                model.prior.urgency(),
                model.update.urgency(),
                analysis.estimate.urgency(),
                estimates.mean_errors.urgency(),
                estimates.ranks.urgency(),
            ];
            !(quick.contains(&Urgency::Awaited) || is_on_a_line && model.exact.is_running())
        };
        self.backlog() == 0 && !self.is_preparing() && self.analyses.iter_mut().all(has_all)
    }

    pub fn is_busy(&mut self) -> bool {
        self.is_preparing() || self.urgency_of_analyses() != Urgency::Idle
    }
}
