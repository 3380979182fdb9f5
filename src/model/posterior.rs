//! A model that is ready to be sampled: its log-density on the unconstrained scale, and the way back.

use super::DataTable;
use super::differentiated::Differentiated;
use super::graph::{Id, Program};
use super::lowering::{Inputs, Lowering};
use super::observed::Observed;
use super::scope::{Quantity, Scope, Shape, Source};
use crate::density::Density;

use crate::language::model::Model;

use crate::language::Mistake;
use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

pub struct Posterior {
    pub(super) scope: Scope,
    /// Of the parameters, and then of the derived quantities.
    pub names: Vec<String>,
    /// A comparison depends on a parameter.
    pub may_jump: bool,
    density: Differentiated,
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
        let density = Differentiated::new(&scope, &mut lowering)?;
        let reports = Report::new(&scope, &lowering);
        let may_jump = lowering.may_jump;
        Ok(Self {
            names: names(&scope),
            may_jump,
            scope,
            density,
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

    /// A density whose top is a safe place to make for. The posterior's own may lie at the end of a
    /// funnel's neck, where hardly any of its mass is. `None` with so few rows that they can be fitted exactly.
    pub fn for_climbing(self: &Rc<Self>) -> Option<Rc<dyn Density>> {
        let scope = &self.scope;
        let rows: usize = scope.terms.iter().map(|term| scope.rows_of(&term.uses).len()).sum();
        let may_fit_exactly = scope
            .terms
            .iter()
            .any(|term| term.law.as_ref().is_none_or(|law| scope.has_unknown_spread(law)));
        let is_hierarchical = |quantity: &Quantity| matches!(&quantity.source, Source::Prior { law, .. } if scope.has_unknown_spread(law));
        if may_fit_exactly && 2 * rows < 3 * scope.dimension {
            return None;
        } else if !scope.quantities.iter().any(is_hierarchical) {
            return Some(self.clone());
        }
        let mut lowering = Lowering::new(scope, Inputs::Unconstrained);
        lowering.is_widened = true;
        Some(Rc::new(Differentiated::new(scope, &mut lowering).ok()?))
    }

    /// For a missing value.
    pub fn rows_left_out(&self) -> usize {
        self.scope.rows_left_out()
    }

    pub fn uses_table(&self) -> bool {
        self.scope.uses_table()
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
        self.density.log_p(x)
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.density.gradient(x, gradient)
    }

    fn name(&self, coordinate: usize) -> String {
        self.names[coordinate].clone()
    }

    fn cost(&self) -> usize {
        self.density.cost()
    }
}
