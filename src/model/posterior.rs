//! A model that is ready to be sampled: its log-density on the unconstrained scale, and the way back.

use super::DataTable;
use super::graph::{Id, Program};
use super::lowering::{Inputs, Lowering};
use super::observed::Observed;
use super::scope::{Scope, Shape};
use crate::density::Density;
use crate::language::model::Model;
use crate::language::{Mistake, finite_or_outside};
use std::cell::OnceCell;
use std::sync::Arc;

pub struct Posterior {
    pub(super) scope: Scope,
    /// Of the parameters, and then of the derived quantities.
    pub names: Vec<String>,
    density: Program,
    /// Where that leaves each slope.
    slopes: Vec<usize>,
    reports: Report,
    observed: OnceCell<Option<Observed>>,
}

/// From the inputs to the parameters and derived quantities.
pub(super) struct Report {
    program: Program,
    places: Vec<usize>,
}

impl Report {
    pub fn new(scope: &Scope, lowering: &Lowering) -> Self {
        let reported = scope.reported();
        let values: Vec<Id> = reported.iter().map(|&index| lowering.values[index]).collect();
        let program = lowering.graph.program(&values);
        let lengths = reported.iter().map(|&index| scope.length(&scope.quantities[index]));
        Self {
            places: lengths
                .enumerate()
                .flat_map(|(result, length)| program.places(result, length))
                .collect(),
            program,
        }
    }

    pub fn write(&self, inputs: &[f64], values: &mut [f64]) {
        self.program.run(inputs);
        self.program.read(&self.places, values);
    }
}

impl Posterior {
    pub fn new(model: Arc<Model>, table: &DataTable) -> Result<Self, Mistake> {
        let scope = Scope::new(model, table)?;
        let mut lowering = Lowering::new(&scope, Inputs::Unconstrained);
        let (prior, likelihood) = (lowering.log_prior()?, lowering.log_likelihood()?);
        let Lowering { graph, blocks, .. } = &mut lowering;
        let log_p = graph.add(prior, likelihood);
        let inputs: Vec<Id> = blocks.iter().map(|block| block.input).collect();
        let results = [vec![log_p], graph.gradient(log_p, &inputs)].concat();
        if graph.is_too_large() {
            let reason =
                "the model does too much with each of so many rows, or is nested too deeply.";
            return Err(Mistake::new(0, reason));
        }
        let (density, mut slopes) = (graph.program(&results), vec![0; scope.dimension]);
        for (result, block) in (1..).zip(&*blocks) {
            slopes.splice(
                block.first..block.first + block.length,
                density.places(result, block.length),
            );
        }
        let reports = Report::new(&scope, &lowering);
        Ok(Self {
            names: names(&scope),
            scope,
            density,
            slopes,
            reports,
            observed: OnceCell::new(),
        })
    }

    /// Writes a value for each of the names.
    pub fn report(&self, x: &[f64], values: &mut [f64]) {
        self.reports.write(x, values);
    }

    pub fn reported(&self, x: &[f64]) -> Vec<f64> {
        let mut values = vec![0.0; self.names.len()];
        self.report(x, &mut values);
        values
    }

    /// Single parameters first, since they say the most about a model.
    pub fn leading_parameters(&self) -> impl Iterator<Item = usize> {
        let singles =
            (0..self.scope.dimension).filter(|&column| !self.names[column].ends_with(']'));
        singles.chain(0..self.scope.dimension)
    }

    /// For a missing value.
    pub fn rows_left_out(&self) -> usize {
        self.scope.rows_left_out()
    }

    /// Without any, the posterior is the prior.
    pub fn has_data(&self) -> bool {
        self.scope.terms.iter().any(|term| term.has_data())
    }

    /// The first outcome, for pictures of the data.
    pub fn observed(&self) -> Option<&Observed> {
        self.observed.get_or_init(|| Observed::of(&self.scope)).as_ref()
    }
}

fn names(scope: &Scope) -> Vec<String> {
    let mut names = Vec::new();
    for quantity in scope.reported().into_iter().map(|index| &scope.quantities[index]) {
        match quantity.uses.shape {
            Shape::Groups(grouping) => {
                names.extend(
                    scope.groupings[grouping]
                        .labels
                        .iter()
                        .map(|label| format!("{}[{label}]", quantity.name)),
                );
            }
            _ => names.push(quantity.name.clone()),
        }
    }
    names
}

impl Density for Posterior {
    fn dimension(&self) -> usize {
        self.scope.dimension
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        finite_or_outside(self.density.first(x))
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.density.run(x);
        self.density.read(&self.slopes, gradient);
        // A cusp has no slope. Any fixed stand-in keeps the gradient samplers exact.
        gradient.iter_mut().filter(|slope| !slope.is_finite()).for_each(|slope| *slope = 0.0);
        finite_or_outside(self.density.result(0, 0))
    }

    fn name(&self, coordinate: usize) -> String {
        self.names[coordinate].clone()
    }

    fn cost(&self) -> usize {
        20 + self.density.cost
    }
}
