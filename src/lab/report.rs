//! What a script asks of a lab. Each answer is up to date, whatever the background has reached.

use super::exact_posterior::ExactPosterior;
use super::question::{Estimate, estimand, exact_estimate};
use super::{Lab, Needs, Verdict};
use crate::reference::Marginal;
use crate::run::{self, Subject};
use crate::task::{Task, finish};
use crate::theory::{Exact, Kernel};
use crate::unknown::Known;
use std::rc::Rc;

/// The read-outs of one row. Lists have one entry for each coordinate.
#[derive(Debug, Clone, PartialEq)]
pub struct Stats {
    pub names: Vec<String>,
    pub chains: usize,
    pub draws: u64,
    pub evaluations: u64,
    pub divergences: u64,
    pub acceptance: Known,
    pub mean: Vec<Known>,
    pub variance: Vec<Known>,
    pub ess: Vec<Known>,
    pub mcse: Vec<Known>,
    pub rhat: Vec<Known>,
    pub distance: Vec<Known>,
    /// The value and the Monte Carlo standard error of what `estimate` asks, if it is given.
    pub estimate: Option<(Known, Known)>,
    pub warnings: Vec<&'static str>,
}

impl Lab {
    /// Completes the plan, and any replay that this causes.
    pub fn settle(&mut self) {
        let length = if self.loaded().is_some() { u64::MAX } else { self.run.length() };
        self.finish_preparing();
        self.catch_up(length.saturating_sub(self.run.length()));
        self.hear_witnesses();
    }

    /// With its advice, which takes some trial runs.
    pub fn verdict(&mut self, row: usize) -> Verdict {
        self.settle();
        // The advice rests on the diagnostics, and those under way may be of fewer draws.
        for _ in 0..3 {
            self.plan(Needs::EXACT.and(Needs::ADVICE), true);
            while self.work().is_some() {}
        }
        self.verdict_so_far(row)
    }

    pub fn stats(&mut self, index: usize) -> Stats {
        self.settle();
        // Two sets of scratch space at once would double the memory.
        self.analyses.iter_mut().for_each(|analysis| analysis.estimates.cancel());
        let (analysis, row) = (&mut self.analyses[index], &self.run.rows[index]);
        analysis.estimates.finish(row);
        if self.plan.loaded.is_some() {
            analysis.plan_judgement(row);
            while analysis.judgement.work().is_some() {}
        }
        let (row, estimates) = (&self.run.rows[index], &self.analyses[index].estimates);
        let (draws, columns) = (row.draws(), || 0..row.draws().columns.len());
        let asked = estimand(&self.settings, row)
            .ok()
            .flatten()
            .map(|estimand| finish(Estimate::of(row, estimand)));
        Stats {
            estimate: asked.map(|estimate| (estimate.value, estimate.mcse)),
            names: draws.columns.iter().map(|column| column.name.clone()).collect(),
            chains: if draws.are_independent {
                draws.length() as usize
            } else {
                draws.chains.len()
            },
            draws: row.length(),
            evaluations: row.process.evaluations(),
            divergences: draws.divergences(),
            acceptance: row.process.acceptance(),
            mean: columns().map(|column| draws.mean(column)).collect(),
            variance: columns().map(|column| draws.variance(column)).collect(),
            ess: estimates.mean_errors.all().map(|error| error.ess).collect(),
            mcse: estimates.mean_errors.all().map(|error| error.mcse).collect(),
            rhat: estimates.ranks.all().map(|ranks| ranks.rhat).collect(),
            distance: columns().map(|column| row.distance(column)).collect(),
            warnings: self
                .verdict_so_far(index)
                .warnings
                .iter()
                .map(|warning| warning.code)
                .collect(),
        }
    }

    pub fn exact(&self, row: usize) -> Exact {
        finish(self.exact_later(row)).theory
    }

    /// For the settings as they are now.
    pub fn exact_later(&self, index: usize) -> impl Future<Output = Answers> + use<> {
        let (plan, row) = (self.plan.clone(), &self.run.rows[index]);
        let (as_now, configuration) = (plan.rows[index].clone(), row.configuration.clone());
        let (matched, columns) = (row.matched.clone(), row.draws().columns.len());
        let asked = estimand(&self.settings, row).ok().flatten();
        async move {
            let planned = plan.completed().await.map_or(as_now, |plan| plan.rows[index].clone());
            let kernel = match (&planned.subject, configuration) {
                (Some(subject), Some(configuration)) => {
                    // The step may have been found only now.
                    let options = planned.settings.options();
                    subject.clone().kernel(&run::Configuration { options, ..configuration })
                }
                _ => Kernel::Other,
            };
            let mut answers = Answers {
                subject: planned.subject.clone(),
                posterior: None,
                estimate: None,
                matched: matched.clone(),
                columns,
                theory: kernel.exact().await,
            };
            if let Some(fitting) = planned.fitting() {
                answers.posterior = ExactPosterior::of(fitting.posterior.clone()).await.ok();
            }
            if let Some(estimand) = asked {
                answers.estimate = exact_estimate(planned, matched, estimand).await.ok();
            }
            answers
        }
    }

    pub fn csv(&self, row: usize) -> String {
        (0..).map_while(|piece| run::csv_piece(&self.run.rows[row], piece)).collect()
    }
}

/// All that is known exactly about a row.
pub struct Answers {
    pub subject: Option<Rc<dyn Subject>>,
    posterior: Option<ExactPosterior>,
    /// Of what `estimate` asks.
    pub estimate: Option<f64>,
    matched: Vec<usize>,
    columns: usize,
    pub theory: Exact,
}

impl Answers {
    /// One for each column of the draws.
    pub fn marginals(&self) -> impl Iterator<Item = Option<&Marginal>> {
        let reference = self.subject.as_ref().and_then(|subject| subject.reference().ok());
        let axis = |column: usize| self.matched.iter().position(|&matched| matched == column);
        (0..self.columns).map(move |column| match &self.posterior {
            Some(posterior) => posterior.marginal(column).ok(),
            None => Some(reference?.marginal(axis(column)?)),
        })
    }
}
