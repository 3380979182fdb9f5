//! Compares one coordinate with its true marginal, through scores whose true mean is zero:
//! Legendre polynomials of the true CDF (Neyman's smooth test), and the indicator of each mode.

use super::estimate::{Estimate, Series, critical_z};
use super::is_finite_chain;
use super::kept::Kept;
use super::modes::Visits;
use super::rounding::Rounding;
use crate::math;
use crate::reference::Marginal;
use crate::task::Effort;

/// The chance of a false alarm that each polynomial is allowed. The first two see location and
/// spread, where most slips show.
const LEVELS: [f64; 6] = [0.002, 0.0015, 0.0003, 0.0003, 0.0001, 0.0001];
/// The same, for all the modes together.
const MODES_LEVEL: f64 = 0.0005;
/// In standard deviations: the true masses come from quadrature, and are not exact.
const QUADRATURE_SLACK: f64 = 0.002;

pub struct Test {
    /// Of a score with true mean 0 and true variance 1.
    pub estimate: Estimate,
    /// The bias that a right sampler may show, in standard deviations.
    pub slack: f64,
    pub critical_z: f64,
    /// The mode that is weighed, if the score is an indicator.
    pub mode: Option<usize>,
}

pub struct Margin {
    /// The least ESS of location, spread and the modes' weights.
    pub ess: f64,
    /// The share of the draws in each slot.
    pub shares: Vec<f64>,
    pub mean: f64,
    pub sd: f64,
    /// The indices of the lowest and the highest draw.
    pub extremes: [usize; 2],
    pub visits: Visits,
    pub tests: Vec<Test>,
}

impl Margin {
    pub async fn new(kept: &Kept<'_>, axis: usize, truth: &Marginal) -> Self {
        let (sample, slots, slot_of) = (&kept.samples[axis], truth.mass.len(), truth.bins.slot());
        // Rounding can push a draw just past the end of the support.
        let first = truth.mass.iter().position(|&mass| mass > 0.0).unwrap_or(0);
        let last = truth.mass.iter().rposition(|&mass| mass > 0.0).unwrap_or(0);

        // The draws' own score shows how they mix even if they all fall in one slot.
        let mut own = Series::new(kept.count);
        let mut counts = vec![0.0; own.sums.len() * slots];
        let (mut visits, mut effort) = (Visits::new(truth), Effort::default());
        let (mut sum, mut sum_of_squares, count) = (0.0, 0.0, kept.count as f64);
        let (mut lowest, mut highest) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0));
        for index in 0..kept.count {
            let value = kept.value(axis, index);
            let slot = slot_of(value).max(first).min(last);
            counts[own.block(index) * slots + slot] += 1.0;
            own.add(index, sample.score(value));
            visits.record(slot);
            sum += value - sample.median;
            sum_of_squares += (value - sample.median).powi(2);
            if value < lowest.0 {
                lowest = (value, index);
            }
            if value > highest.0 {
                highest = (value, index);
            }
            effort.spend(30).await;
        }
        let mut shares = vec![0.0; slots];
        counts.chunks(slots).for_each(|block| math::add_scaled(&mut shares, 1.0 / count, block));

        let mut ess = if lowest.0 < highest.0 { own.estimate().await.ess } else { 1.0 };
        let mut tests = Vec::new();
        for (order, score) in scores(truth, &visits).into_iter().enumerate() {
            let Some(values) = standardised(score.values, &truth.mass) else { continue };
            let mut series = Series::new(kept.count);
            series.sums = counts.chunks(slots).map(|block| math::dot(block, &values)).collect();
            series.sum_of_squares = count * mean_square(&values, &shares);
            let mut estimate = series.estimate().await;
            // A chain that has missed the tails understates its own variance.
            estimate.sd = estimate.sd.max(1.0);
            if order < 2 || score.mode.is_some() {
                ess = ess.min(estimate.ess);
            }
            let slack = QUADRATURE_SLACK
                + rounding_bias(&values, truth, &sample.rounding)
                + visits.unseen_bias(&values, truth);
            let critical_z = critical_z(score.level / kept.dimension() as f64);
            tests.push(Test { estimate, slack, critical_z, mode: score.mode });
        }
        Self {
            ess,
            shares,
            mean: sample.median + sum / count,
            sd: (sum_of_squares / count - (sum / count).powi(2)).max(0.0).sqrt(),
            extremes: [lowest.1, highest.1],
            visits,
            tests,
        }
    }
}

/// A function of the slot.
struct Score {
    values: Vec<f64>,
    level: f64,
    mode: Option<usize>,
}

/// For each slot, the true CDF at its middle, stretched to run from −1 to 1.
pub fn positions(truth: &Marginal) -> Vec<f64> {
    let mut below = 0.0;
    let position = |mass: &f64| {
        below += mass;
        2.0 * below - mass - 1.0
    };
    truth.mass.iter().map(position).collect()
}

fn scores(truth: &Marginal, visits: &Visits) -> Vec<Score> {
    let positions = positions(truth);
    let mut scores = Vec::new();
    for (order, level) in (1..).zip(LEVELS) {
        let values = positions.iter().map(|&position| legendre(order, position)).collect();
        scores.push(Score { values, level, mode: None });
    }
    for (index, mode) in visits.major_modes() {
        let values = (0..positions.len()).map(|slot| f64::from(mode.slots.contains(&slot)));
        let level = MODES_LEVEL / visits.modes.len() as f64;
        scores.push(Score { values: values.collect(), level, mode: Some(index) });
    }
    scores
}

fn legendre(order: u32, x: f64) -> f64 {
    let (mut previous, mut current) = (1.0, x);
    for k in (1..order).map(f64::from) {
        (previous, current) = (current, ((2.0 * k + 1.0) * x * current - k * previous) / (k + 1.0));
    }
    current
}

/// With true mean 0 and variance 1. `None` if the score is constant where the probability lies.
fn standardised(mut values: Vec<f64>, mass: &[f64]) -> Option<Vec<f64>> {
    let mean = math::dot(&values, mass);
    values.iter_mut().for_each(|value| *value -= mean);
    let sd = mean_square(&values, mass).sqrt();
    values.iter_mut().for_each(|value| *value /= sd);
    (sd > 1e-6).then_some(values)
}

fn mean_square(values: &[f64], weights: &[f64]) -> f64 {
    values.iter().zip(weights).map(|(value, weight)| weight * value * value).sum()
}

/// The most that a score's mean can change when rounding carries draws over the edges of bins.
fn rounding_bias(values: &[f64], truth: &Marginal, rounding: &Rounding) -> f64 {
    if is_finite_chain(truth) {
        return 0.0;
    }
    let at_edge = |edge: usize| {
        let density = 0.5 * (truth.mass[edge] + truth.mass[edge + 1]) / truth.bins.width;
        let carried = density * 0.5 * rounding.unit(truth.bins.edge(edge));
        carried * (values[edge + 1] - values[edge]).abs()
    };
    (0..=truth.bins.count).map(at_edge).sum()
}
