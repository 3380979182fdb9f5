//! Samplers as students write them, right and wrong.

use super::exercises::{Exercise, normal};
use crate::support::Dice;
use mcmc_lab::diagnostics::Chains;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampler {
    /// Each number is a step, as a multiple of the exercise's good one.
    Walk(f64),
    /// A walk of which every tenth draw is kept.
    Thinned(f64),
    /// One coordinate at a time, with stepping out.
    Slice(f64),
    /// With shrinkage alone, which is the nearest that a right sampler comes to `AcceptedOnly`.
    Shrinking(f64),
    Hamiltonian(f64),
    /// Proposes around the mode, with its Hastings factor.
    WeightedIndependence(f64),
    AcceptedOnly(f64),
    AlwaysAccepting(f64),
    /// The rest lack their Hastings factor. This one has the step on the log scale.
    Multiplicative(f64),
    /// Proposes around the mode, wherever it is.
    Independence(f64),
    /// Proposes again until it is inside the support.
    Redrawing(f64),
    Langevin(f64),
}

/// One chain for each start, as one column for each coordinate.
pub fn run(
    sampler: Sampler,
    exercise: &Exercise,
    starts: &[Vec<f64>],
    length: usize,
    seed: i64,
) -> Vec<Chains> {
    let mut dice = Dice::new(seed);
    let mut columns = vec![Chains { values: Vec::new(), length }; starts[0].len()];
    for start in starts {
        let (x, height) = (start.clone(), exercise.log_pi(start));
        let mut chain = Chain { exercise, dice: &mut dice, proposal: x.clone(), x, height };
        for _ in 0..length {
            columns.iter_mut().zip(&chain.x).for_each(|(column, &x)| column.values.push(x));
            chain.advance(sampler);
        }
    }
    columns
}

struct Chain<'a> {
    exercise: &'a Exercise,
    dice: &'a mut Dice,
    x: Vec<f64>,
    height: f64,
    proposal: Vec<f64>,
}

impl Chain<'_> {
    fn advance(&mut self, sampler: Sampler) {
        let good = self.exercise.step;
        match sampler {
            Sampler::Walk(step) => _ = self.walk(step * good),
            Sampler::Thinned(step) => (0..10).for_each(|_| _ = self.walk(step * good)),
            Sampler::Slice(width) => self.slice(width * good, true),
            Sampler::Shrinking(width) => self.slice(width * good, false),
            Sampler::Hamiltonian(step) => self.hamiltonian(step * good),
            Sampler::AcceptedOnly(step) => while !self.walk(step * good) {},
            Sampler::AlwaysAccepting(step) => {
                self.x.iter_mut().for_each(|x| *x += step * good * self.dice.normal());
            }
            Sampler::Multiplicative(step) => {
                self.propose(|x, _, noise| x * (step * noise).exp());
                self.decide(0.0);
            }
            Sampler::Independence(step) | Sampler::WeightedIndependence(step) => {
                let mode = self.exercise.mode;
                self.propose(|_, axis, noise| mode[axis] + step * good * noise);
                let log_q = |x: &[f64]| {
                    x.iter().zip(mode).map(|(&x, &mode)| normal(x, mode, step * good)).sum::<f64>()
                };
                let is_weighted = sampler != Sampler::Independence(step);
                self.decide(if is_weighted { log_q(&self.x) - log_q(&self.proposal) } else { 0.0 });
            }
            Sampler::Redrawing(step) => {
                self.propose(|x, _, noise| x + step * good * noise);
                while self.exercise.log_pi(&self.proposal) == f64::NEG_INFINITY {
                    self.propose(|x, _, noise| x + step * good * noise);
                }
                self.decide(0.0);
            }
            Sampler::Langevin(step) => {
                let (step, slope) = (step * good, self.gradient(&self.x));
                self.propose(|x, axis, noise| x + 0.5 * step * step * slope[axis] + step * noise);
                self.decide(0.0);
            }
        }
    }

    fn propose(&mut self, rule: impl Fn(f64, usize, f64) -> f64) {
        for (axis, &x) in self.x.iter().enumerate() {
            self.proposal[axis] = rule(x, axis, self.dice.normal());
        }
    }

    fn decide(&mut self, log_factor: f64) -> bool {
        let height = self.exercise.log_pi(&self.proposal);
        let is_accepted = self.dice.between(0.0, 1.0).ln() < height - self.height + log_factor;
        if is_accepted {
            std::mem::swap(&mut self.x, &mut self.proposal);
            self.height = height;
        }
        is_accepted
    }

    fn walk(&mut self, step: f64) -> bool {
        self.propose(|x, _, noise| x + step * noise);
        self.decide(0.0)
    }

    fn slice(&mut self, width: f64, steps_out: bool) {
        for axis in 0..self.x.len() {
            let (old, level) = (self.x[axis], self.height + self.dice.between(0.0, 1.0).ln());
            let mut is_inside = |value: f64| {
                self.x[axis] = value;
                self.height = self.exercise.log_pi(&self.x);
                self.height > level
            };
            let mut low = old - self.dice.between(0.0, width);
            let mut high = low + width;
            while steps_out && is_inside(low) {
                low -= width;
            }
            while steps_out && is_inside(high) {
                high += width;
            }
            loop {
                match self.dice.between(low, high) {
                    new if is_inside(new) => break,
                    new if new < old => low = new,
                    new => high = new,
                }
            }
        }
    }

    fn hamiltonian(&mut self, step: f64) {
        let step = step * self.dice.between(0.8, 1.2);
        let mut momentum: Vec<f64> = self.x.iter().map(|_| self.dice.normal()).collect();
        let kinetic =
            |momentum: &[f64]| momentum.iter().map(|&p| -normal(p, 0.0, 1.0)).sum::<f64>();
        let before = kinetic(&momentum);
        self.proposal.clone_from(&self.x);
        for _ in 0..8 {
            mcmc_lab::math::add_scaled(&mut self.proposal, 0.5 * step, &momentum);
            mcmc_lab::math::add_scaled(&mut momentum, step, &self.gradient(&self.proposal));
            mcmc_lab::math::add_scaled(&mut self.proposal, 0.5 * step, &momentum);
        }
        self.decide(before - kinetic(&momentum));
    }

    /// By differences, and zero outside the support.
    fn gradient(&self, x: &[f64]) -> Vec<f64> {
        let (here, mut beside) = (self.exercise.log_pi(x), x.to_vec());
        let slope = |axis: usize| {
            beside[axis] += 1e-6;
            let slope = (self.exercise.log_pi(&beside) - here) / 1e-6;
            beside[axis] = x[axis];
            if slope.is_finite() { slope } else { 0.0 }
        };
        (0..x.len()).map(slope).collect()
    }
}

/// As written to a file with so many significant digits.
pub fn round(columns: &mut [Chains], digits: i32) {
    for value in columns.iter_mut().flat_map(|column| &mut column.values).filter(|x| **x != 0.0) {
        let scale = 10f64.powi(digits - 1 - value.abs().log10().floor() as i32);
        *value = (*value * scale).round() / scale;
    }
}
