//! A model's log-density with its gradient, as one program.

use super::graph::{Id, Program};
use super::lowering::Lowering;
use super::scope::Scope;
use crate::density::Density;
use crate::language::{Mistake, finite_or_outside};

pub struct Differentiated {
    program: Program,
    /// Where that leaves each slope.
    slopes: Vec<usize>,
}

impl Differentiated {
    pub fn new(scope: &Scope, lowering: &mut Lowering) -> Result<Self, Mistake> {
        let (prior, likelihood) = (lowering.log_prior()?, lowering.log_likelihood()?);
        let Lowering { graph, blocks, .. } = lowering;
        let log_p = graph.add(prior, likelihood);
        let inputs: Vec<Id> = blocks.iter().map(|block| block.input).collect();
        let results = [vec![log_p], graph.gradient(log_p, &inputs)].concat();
        if graph.is_too_large() {
            let reason =
                "the model does too much with each of so many rows, or is nested too deeply.";
            return Err(Mistake::new(0, reason));
        }
        let (program, mut slopes) = (graph.program(&results), vec![0; scope.dimension]);
        for (result, block) in (1..).zip(&*blocks) {
            slopes.splice(
                block.first..block.first + block.length,
                program.places(result, block.length),
            );
        }
        Ok(Self { program, slopes })
    }
}

impl Density for Differentiated {
    fn dimension(&self) -> usize {
        self.slopes.len()
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        finite_or_outside(self.program.first(x))
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.program.run(x);
        self.program.read(&self.slopes, gradient);
        // A cusp has no slope. Any fixed stand-in keeps the gradient samplers exact.
        for slope in gradient {
            *slope = if slope.is_finite() { *slope } else { 0.0 };
        }
        finite_or_outside(self.program.result(0, 0))
    }

    fn cost(&self) -> usize {
        20 + self.program.cost
    }
}
