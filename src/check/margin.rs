//! Compares one coordinate with its true marginal, through scores whose true mean is zero:
//! functions of the true CDF (Neyman's smooth test), and the indicator of each mode.

use super::diffusion::diffusion_time;
use super::estimate::{Estimate, Series, critical_z};
use super::is_finite_chain;
use super::kept::Kept;
use super::modes::Visits;
use super::tally::Tally;
use crate::math;
use crate::reference::Marginal;

/// The order of each contrast, and the chance of a false alarm that it is allowed. The first two see
/// location and spread, where most slips show, and `VARIANCE` sees spread best.
const CONTRASTS: [(u32, f64); 7] =
    [(1, 0.002), (2, 0.001), (3, 0.0003), (4, 0.0003), (5, 0.0001), (6, 0.0001), (VARIANCE, 0.008)];
const CORE_CONTRASTS: [(u32, f64); 2] = [(1, 0.0005), (VARIANCE, 0.002)];
const VARIANCE: u32 = 0;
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
    /// The ESS that the run itself shows, with no allowance for trips that it has not made.
    pub own_ess: f64,
    /// The ESS that it takes to convict, with every allowance for them.
    pub least_ess: f64,
    /// The bias that a right sampler may show, in standard deviations.
    pub slack: f64,
    pub critical_z: f64,
    /// The mode that is weighed, if the score is an indicator.
    pub mode: Option<usize>,
}

impl Test {
    /// The mean of the score that would be seen 95% of the time.
    pub fn resolution(&self) -> f64 {
        self.slack + (self.critical_z + 1.645) * self.estimate.standard_error()
    }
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
    /// The most that rounding may do to the score of location, in standard deviations.
    pub coarseness: f64,
    /// The shift, in interquartile ranges, and the relative error of scale that some test sees 95%
    /// of the time.
    pub seen: [f64; 2],
}

impl Margin {
    pub async fn new(kept: &Kept<'_>, axis: usize, truth: &Marginal) -> Self {
        let (tally, count) = (Tally::new(kept, axis, truth).await, kept.count as f64);
        let blocks = || tally.counts.chunks(truth.mass.len());
        let mut shares = vec![0.0; truth.mass.len()];
        blocks().for_each(|block| math::add_scaled(&mut shares, 1.0 / count, block));

        let mut ess = tally.own_score.estimate().await.ess;
        let (mut tests, mut coarseness, mut seen) = (Vec::new(), 0.0, [f64::INFINITY; 2]);
        let is_sticky = !is_finite_chain(truth) && tally.has_sticky_tail(&shares);
        let [low, median, high] = [0.25, 0.5, 0.75].map(|share| true_quantile(truth, share));
        for (order, score) in scores(truth, &tally).into_iter().enumerate() {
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
            let own_ess = estimate.ess;
            let mut slack = QUADRATURE_SLACK + tally.visits.unseen_bias(&values, truth);
            let critical_z = critical_z(score.level / kept.dimension() as f64);
            if !is_finite_chain(truth) {
                let time = diffusion_time(&values, &truth.mass, tally.squared_move);
                estimate.ess = own_ess.min((count / time.max(1.0)).max(own_ess / MOST_HIDDEN_TIME));
                let unit = |x| kept.samples[axis].rounding.unit(x);
                let bias = response(&values, truth, &|x, rise| 0.5 * unit(x) * rise.abs());
                slack += bias;
                if order == 0 {
                    coarseness = bias;
                }
            }
            let is_excused = is_sticky && order < CONTRASTS.len();
            let least_ess = if is_excused { own_ess / MOST_HIDDEN_TIME } else { estimate.ess };
            let test = Test { estimate, own_ess, least_ess, slack, critical_z, mode: score.mode };
            let shift = response(&values, truth, &|_, rise| (high - low) * rise);
            let stretch = response(&values, truth, &|x, rise| (x - median) * rise);
            seen =
                [seen[0].min(test.resolution() / shift), seen[1].min(test.resolution() / stretch)];
            tests.push(test);
        }
        let Tally { mean, sd, extremes, visits, .. } = tally;
        let is_frozen = extremes[0] == extremes[1];
        let ess = if is_frozen { 1.0 } else { ess };
        Self { ess, shares, mean, sd, extremes, is_frozen, visits, tests, coarseness, seen }
    }
}

/// A function of the slot.
struct Score {
    values: Vec<f64>,
    level: f64,
    mode: Option<usize>,
}

/// For each slot, the true CDF at its middle, stretched to run from −1 to 1.
pub fn positions(mass: &[f64]) -> Vec<f64> {
    let (mut below, total) = (0.0, math::sum(mass));
    let position = |mass: &f64| {
        below += mass;
        (2.0 * below - mass) / total - 1.0
    };
    mass.iter().map(position).collect()
}

pub fn true_quantile(truth: &Marginal, mut share: f64) -> f64 {
    for (slot, &mass) in truth.mass.iter().enumerate() {
        if share < mass {
            return truth.bins.edge(slot) - (1.0 - share / mass) * truth.bins.width;
        }
        share -= mass;
    }
    truth.bins.range().1
}

fn scores(truth: &Marginal, tally: &Tally) -> Vec<Score> {
    let (slots, visits, mut scores) = (0..truth.mass.len(), &tally.visits, Vec::new());
    // Watched only inside its core, a right chain follows the target given that it is there. Scores
    // that are zero outside therefore owe nothing to a missed tail, and none can excuse them.
    for (part, contrasts) in [(&slots, &CONTRASTS[..]), (&tally.core, &CORE_CONTRASTS)] {
        let Some(mass) = truth.mass.get(part.clone()) else { continue };
        for &(order, level) in contrasts {
            let inside: Vec<f64> = positions(mass).iter().map(|&at| contrast(order, at)).collect();
            let mean = math::dot(&inside, mass) / math::sum(mass);
            let mut values = vec![0.0; slots.end];
            part.clone().zip(inside).for_each(|(slot, value)| values[slot] = value - mean);
            scores.push(Score { values, level, mode: None });
        }
    }
    for (index, mode) in visits.major_modes() {
        let values = slots.clone().map(|slot| f64::from(mode.slots.contains(&slot)));
        let level = MODES_LEVEL / visits.modes.len() as f64;
        scores.push(Score { values: values.collect(), level, mode: Some(index) });
    }
    scores
}

/// Legendre's polynomial, or else the squared normal score, which takes a fifth fewer draws
/// to see a wrong variance. It is capped so that no one trip into a tail can carry it.
fn contrast(order: u32, x: f64) -> f64 {
    if order == VARIANCE {
        return math::normal_quantile(0.5 + 0.5 * x.abs().min(0.99)).powi(2);
    }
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

/// How much a score's mean changes when draws are carried over the edges of bins. `effect` takes an
/// edge and the score's rise there, and multiplies that by how far the draws move.
fn response(values: &[f64], truth: &Marginal, effect: &dyn Fn(f64, f64) -> f64) -> f64 {
    let at_edge = |edge: usize| {
        let density = 0.5 * (truth.mass[edge] + truth.mass[edge + 1]) / truth.bins.width;
        density * effect(truth.bins.edge(edge), values[edge + 1] - values[edge])
    };
    (0..=truth.bins.count).map(at_edge).sum::<f64>().abs()
}
