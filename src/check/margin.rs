//! Compares one coordinate with its true marginal, through scores whose true mean is zero:
//! Legendre polynomials of the true CDF (Neyman's smooth test), and the indicator of each mode.

use super::diffusion::diffusion_time;
use super::estimate::{Estimate, Series, critical_z};
use super::is_finite_chain;
use super::kept::Kept;
use super::modes::Visits;
use super::rounding::Rounding;
use super::tally::Tally;
use crate::math;
use crate::reference::Marginal;

/// The chance of a false alarm that each polynomial is allowed. The first two see location and
/// spread, where most slips show.
const LEVELS: [f64; 6] = [0.002, 0.0015, 0.0003, 0.0003, 0.0001, 0.0001];
/// The same, for all the modes together.
const MODES_LEVEL: f64 = 0.0005;
/// In standard deviations: the true masses come from quadrature, and are not exact.
const QUADRATURE_SLACK: f64 = 0.002;
/// The most by which unseen trips into the tails may multiply the autocorrelation time. Without a
/// limit, draws that are far too narrow would be excused by their short moves.
const MOST_HIDDEN_TIME: f64 = 30.0;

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
    pub is_frozen: bool,
    pub visits: Visits,
    pub tests: Vec<Test>,
}

impl Margin {
    pub async fn new(kept: &Kept<'_>, axis: usize, truth: &Marginal) -> Self {
        let (tally, count) = (Tally::new(kept, axis, truth).await, kept.count as f64);
        let blocks = || tally.counts.chunks(truth.mass.len());
        let mut shares = vec![0.0; truth.mass.len()];
        blocks().for_each(|block| math::add_scaled(&mut shares, 1.0 / count, block));

        let mut ess = tally.own_score.estimate().await.ess;
        let mut tests = Vec::new();
        for (order, score) in scores(truth, &tally.visits).into_iter().enumerate() {
            let Some(values) = standardised(score.values, &truth.mass) else { continue };
            let mut series = Series::new(kept.count);
            series.sums = blocks().map(|block| math::dot(block, &values)).collect();
            series.sum_of_squares = count * mean_square(&values, &shares);
            let mut estimate = series.estimate().await;
            if order < 2 || score.mode.is_some() {
                ess = ess.min(estimate.ess);
            }
            // A chain that has missed the tails understates its own variance, and its own memory.
            estimate.sd = estimate.sd.max(1.0);
            let mut slack = QUADRATURE_SLACK + tally.visits.unseen_bias(&values, truth);
            if !is_finite_chain(truth) {
                let time = diffusion_time(&values, &truth.mass, tally.squared_move);
                let least = estimate.ess / MOST_HIDDEN_TIME;
                estimate.ess = estimate.ess.min((count / time.max(1.0)).max(least));
                slack += rounding_bias(&values, truth, &kept.samples[axis].rounding);
            }
            let critical_z = critical_z(score.level / kept.dimension() as f64);
            tests.push(Test { estimate, slack, critical_z, mode: score.mode });
        }
        let Tally { mean, sd, extremes, visits, .. } = tally;
        let is_frozen = extremes[0] == extremes[1];
        let ess = if is_frozen { 1.0 } else { ess };
        Self { ess, shares, mean, sd, extremes, is_frozen, visits, tests }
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
    let at_edge = |edge: usize| {
        let density = 0.5 * (truth.mass[edge] + truth.mass[edge + 1]) / truth.bins.width;
        let carried = density * 0.5 * rounding.unit(truth.bins.edge(edge));
        carried * (values[edge + 1] - values[edge]).abs()
    };
    (0..=truth.bins.count).map(at_edge).sum()
}
