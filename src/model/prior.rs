//! Draws from a model's prior, each parameter after those that it depends on, and the curves that
//! are shown behind the posterior.

use super::graph::{Graph, Program, ZERO};
use super::lowering::{Block, Inputs, Lowering};
use super::posterior::Report;
use super::scope::Source;
use super::{Posterior, expression, laws};
use crate::bins::Range;
use crate::language::distributions::Distribution;
use crate::math;
use crate::sampler::noise::Stream;
use crate::task::Effort;

/// At most so many draws, and so many numbers in them.
const DRAWS: usize = 4000;
const NUMBERS: usize = 400_000;
const FEWEST_DRAWS: usize = 100;
/// Roughly the nanoseconds after which a prior that is hard to draw from is given up.
const MOST_WORK: usize = 300_000_000;
/// How often an entry is drawn again to fall within its bounds.
const MOST_TRIES: usize = 2000;
/// A density is read off so many quantiles, each against the second one from it on either side.
const KNOTS: usize = 40;

pub struct Prior {
    /// Each has a value for all the model's names, which is NaN where a prior is flat.
    pub draws: Vec<Vec<f64>>,
    marginals: Vec<Marginal>,
}

enum Marginal {
    /// With its arguments, its bounds, and the share of the distribution that lies within them.
    Exact {
        distribution: &'static Distribution,
        arguments: Vec<f64>,
        bounds: Range,
        share: f64,
    },
    Estimated(Vec<[f64; 2]>),
}

/// One block's prior.
struct Stage<'a> {
    block: &'a Block,
    distribution: &'static Distribution,
    /// Its lower bound, its upper bound and its arguments.
    program: Program,
    /// Nothing that is random has a part in them.
    is_fixed: bool,
}

impl Stage<'_> {
    fn bounds(&self, entry: usize) -> Range {
        let low = self.block.lower.map_or(f64::NEG_INFINITY, |_| self.program.result(0, entry));
        (low, self.block.upper.map_or(f64::INFINITY, |_| self.program.result(1, entry)))
    }

    fn arguments(&self, entry: usize) -> [f64; 3] {
        [2, 3, 4].map(|result| self.program.result(result, entry))
    }

    /// Counts each entry's tries. False if a bound that is itself random was missed: a bound only
    /// cuts the prior off, so that makes the other parameters less likely too.
    fn draw(&self, point: &mut [f64], tries: &mut [usize], noise: &mut Stream) -> bool {
        self.program.run(point);
        (0..self.block.length).all(|entry| {
            let ((low, high), place) = (self.bounds(entry), self.block.first + entry);
            (0..if self.is_fixed { MOST_TRIES } else { 1 }).any(|_| {
                point[place] = laws::draw(self.distribution, self.arguments(entry), noise);
                tries[place] += 1;
                !(point[place] < low || point[place] > high)
            })
        })
    }
}

impl Posterior {
    /// `None` where `target +=` has a part in the prior, or its bounds leave too little of it.
    pub async fn prior(&self) -> Option<Prior> {
        let scope = &self.scope;
        if scope.terms.iter().any(|term| !term.has_data()) {
            return None;
        }
        let (lowering, mut effort) = (Lowering::new(scope, Inputs::OwnScale), Effort::default());
        let (report, mut stages) = (Report::new(scope, &lowering), Vec::new());
        for block in &lowering.blocks {
            let Source::Prior { law, .. } = &scope.quantities[block.quantity].source else {
                continue;
            };
            let bounds = [block.lower, block.upper].map(|bound| bound.unwrap_or(ZERO));
            let results = [&bounds[..], &block.arguments, &[ZERO; 3]].concat();
            let is_fixed = results.iter().all(|&id| lowering.graph.is_constant(id));
            let program = lowering.graph.program(&results);
            stages.push(Stage { block, distribution: law.distribution, program, is_fixed });
            effort.spend(50 * scope.dimension).await;
        }

        let (wanted, mut noise) = ((NUMBERS / self.names.len()).min(DRAWS), Stream::new(0, 0));
        let (mut point, mut tries) = (vec![0.0; scope.dimension], vec![0; scope.dimension]);
        let (mut draws, mut rounds, mut work) = (Vec::new(), 0, 0);
        while draws.len() < wanted && work < MOST_WORK {
            let before: usize = tries.iter().sum();
            if stages.iter().all(|stage| stage.draw(&mut point, &mut tries, &mut noise)) {
                report.write(&point, draws.push_mut(vec![0.0; self.names.len()]));
            }
            let cost = 100 * (tries.iter().sum::<usize>() - before) + stages.len() * point.len();
            (rounds, work) = (rounds + 1, work + cost);
            effort.spend(cost).await;
        }
        if draws.len() < FEWEST_DRAWS {
            return None;
        }

        let mut marginals = Vec::new();
        for column in 0..self.names.len() {
            let holds = |stage: &&Stage| {
                (stage.block.first..stage.block.first + stage.block.length).contains(&column)
            };
            marginals.push(
                match stages
                    .iter()
                    .find(holds)
                    .filter(|stage| stage.is_fixed && rounds == draws.len())
                {
                    Some(stage) if !draws[0][column].is_nan() => Marginal::Exact {
                        distribution: stage.distribution,
                        arguments: stage.arguments(column - stage.block.first).into(),
                        bounds: stage.bounds(column - stage.block.first),
                        share: rounds as f64 / tries[column] as f64,
                    },
                    _ => {
                        effort.spend(60 * draws.len()).await;
                        Marginal::Estimated(density_of(
                            &draws.iter().map(|draw| draw[column]).collect::<Vec<f64>>(),
                        ))
                    }
                },
            );
        }
        Some(Prior { draws, marginals })
    }
}

fn density_of(values: &[f64]) -> Vec<[f64; 2]> {
    if values.iter().any(|value| !value.is_finite()) {
        return Vec::new();
    }
    let order = math::sorted(values);
    let quantile = |knot: usize| order[knot * (order.len() - 1) / KNOTS].0;
    let point = |knot: usize| {
        let reach = knot.min(KNOTS - knot).min(2);
        let width = quantile(knot + reach) - quantile(knot - reach);
        [quantile(knot), 2.0 * reach as f64 / KNOTS as f64 / width]
    };
    (1..KNOTS).map(point).filter(|point| point[1].is_finite()).collect()
}

impl Prior {
    /// The density of one of the model's names over this range, as far as it is known there.
    pub fn curve(&self, column: usize, range: Range) -> Vec<[f64; 2]> {
        match &self.marginals[column] {
            Marginal::Exact { distribution, arguments, bounds, share } => {
                let (low, high) = (range.0.max(bounds.0), range.1.min(bounds.1));
                let grid: Vec<f64> = math::spaced((low, high), 64).collect();
                let mut graph = Graph::new(0);
                let mut nodes = vec![graph.column(grid.clone())];
                nodes.extend(arguments.iter().map(|&argument| graph.number(argument)));
                let logs = expression::log_density(&mut graph, distribution, &nodes);
                let logs = graph.values(logs).unwrap_or_default();
                let point = |(index, x)| [x, super::graph::entry(&logs, index).exp() / share];
                grid.into_iter().enumerate().map(point).filter(|_| low < high).collect()
            }
            Marginal::Estimated(knots) => {
                let at = |x: f64| {
                    let after = knots.partition_point(|knot| knot[0] < x);
                    let &[[left, low], [right, high]] = knots.get(after.checked_sub(1)?..=after)?
                    else {
                        return None;
                    };
                    Some([x, low + (high - low) * (x - left) / (right - left)])
                };
                math::spaced(range, 64).filter_map(at).collect()
            }
        }
    }
}
