//! A model on its parameters' own scale, where it can be integrated and drawn.

use super::Posterior;
use super::graph::{Id, Program, ZERO};
use super::lowering::{Inputs, Lowering};
use super::posterior::Report;
use crate::density::Density;
use crate::language::finite_or_outside;
use crate::reference::Distribution;

/// One of the three that Bayes' rule relates.
#[derive(Clone, Copy, PartialEq)]
pub enum Factor {
    Prior,
    Likelihood,
    Posterior,
}

/// That factor as a function of the parameters, with no gradient.
pub struct Slice {
    dimension: usize,
    /// Its log, and then each parameter's distances from its bounds.
    program: Program,
    edges: Vec<usize>,
    report: Report,
    names: usize,
    /// A point at which the posterior is high.
    typical: Vec<f64>,
}

impl Posterior {
    pub fn on_own_scale(&self, factor: Factor, typical: &[f64]) -> Slice {
        let mut lowering = Lowering::new(&self.scope, Inputs::OwnScale);
        // Both have been written once before, so neither can be refused.
        let prior =
            if factor == Factor::Likelihood { ZERO } else { lowering.log_prior().unwrap_or(ZERO) };
        let likelihood =
            if factor == Factor::Prior { ZERO } else { lowering.log_likelihood().unwrap_or(ZERO) };
        let Lowering { graph, blocks, .. } = &mut lowering;
        let (mut results, mut lengths): (Vec<Id>, _) =
            (vec![graph.add(prior, likelihood)], Vec::new());
        for block in &*blocks {
            for bound in block.lower.into_iter().chain(block.upper) {
                results.push(graph.subtract(block.value, bound));
                lengths.push(block.length);
            }
        }
        let program = graph.program(&results);
        let edges = (1..)
            .zip(lengths)
            .flat_map(|(result, length)| program.places(result, length))
            .collect();
        Slice {
            dimension: self.scope.dimension,
            program,
            edges,
            report: Report::new(&self.scope, &lowering),
            names: self.names.len(),
            typical: typical.into(),
        }
    }

    /// The unconstrained point at which the parameters have these values. NaN out of bounds.
    pub fn unconstrained(&self, values: &[f64]) -> Vec<f64> {
        let (lowering, mut point) = (Lowering::new(&self.scope, Inputs::OwnScale), values.to_vec());
        for block in &lowering.blocks {
            let bounds = lowering
                .graph
                .program(&[block.lower, block.upper].map(|bound| bound.unwrap_or(ZERO)));
            bounds.run(values);
            for (entry, x) in point[block.first..][..block.length].iter_mut().enumerate() {
                let above = block.lower.map(|_| (*x - bounds.result(0, entry)).ln());
                let below = block.upper.map(|_| (bounds.result(1, entry) - *x).ln());
                *x = above
                    .zip(below)
                    .map(|(above, below)| above - below)
                    .or(above)
                    .or(below)
                    .unwrap_or(*x);
            }
        }
        point
    }
}

impl Slice {
    /// The parameters, and the derived quantities after them.
    pub fn reported(&self, x: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.names];
        self.report.write(x, &mut values);
        values
    }
}

impl Density for Slice {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        finite_or_outside(self.program.first(x))
    }

    fn cost(&self) -> usize {
        20 + self.program.cost
    }
}

impl Distribution for Slice {
    fn start(&self) -> Option<Vec<f64>> {
        Some(self.typical.clone())
    }

    fn landmarks(&self) -> Vec<f64> {
        self.typical.clone()
    }

    fn signs(&self, x: &[f64], values: &mut Vec<f64>) {
        self.program.run(x);
        values.resize(self.edges.len(), 0.0);
        self.program.read(&self.edges, values);
        // The posterior may be so narrow that no blind search would find it.
        values.extend(x.iter().zip(&self.typical).map(|(x, typical)| x - typical));
    }
}
