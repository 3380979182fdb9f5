//! Between a model's sampler and its draws: each point goes from the unconstrained scale to the
//! parameters' own, with the derived quantities after it.

use crate::math;
use crate::model::Posterior;
use crate::sampler::{Lens, Records};
use std::rc::Rc;

pub struct Reporting {
    posterior: Rc<Posterior>,
    /// Room for the sampler's own points and candidates.
    unconstrained: [Vec<f64>; 2],
}

impl Reporting {
    pub fn new(posterior: Rc<Posterior>) -> Self {
        Self { posterior, unconstrained: Default::default() }
    }

    pub fn reported(&self, x: &[f64]) -> Vec<f64> {
        self.posterior.reported(x)
    }

    /// Lets `write` take steps in so many dimensions, and say how many it took.
    pub fn record(
        &mut self,
        records: Records,
        dimension: usize,
        write: impl FnOnce(Records) -> usize,
    ) -> usize {
        let (columns, [x, candidate]) = (self.posterior.names.len(), &mut self.unconstrained);
        x.resize(records.flags.len() * dimension, 0.0);
        candidate.resize(x.len(), 0.0);
        let taken =
            write(Records { x, candidate, log_ratio: records.log_ratio, flags: records.flags });
        let own =
            records.x.chunks_exact_mut(columns).zip(records.candidate.chunks_exact_mut(columns));
        let unconstrained = x.chunks_exact(dimension).zip(candidate.chunks_exact(dimension));
        for ((own_x, own_candidate), (x, candidate)) in own.zip(unconstrained).take(taken) {
            self.posterior.report(x, own_x);
            if x == candidate {
                math::copy(own_candidate, own_x);
            } else {
                self.posterior.report(candidate, own_candidate);
            }
        }
        taken
    }

    /// On two of the parameters.
    pub fn lens(&self, axes: [usize; 2]) -> Lens {
        let posterior = self.posterior.clone();
        let project = move |x: &[f64]| {
            let values = posterior.reported(x);
            axes.map(|axis| values[axis.min(x.len() - 1)])
        };
        Lens { axes, project: Some(Rc::new(project)) }
    }
}
