//! Tests each coordinate given the others. If the draws follow π, then a Barker step along one axis
//! leaves the mean of every function as it is, and no normalising constant is needed to check that.

use super::estimate::{Series, critical_z};
use super::kept::{Kept, picks, squash};
use super::{Claim, barker};
use crate::task::Effort;

/// The chance of a false alarm, over all coordinates.
const LEVEL: f64 = 0.001;
const MOST_DRAWS: usize = 20_000;
const FEWEST_DRAWS: usize = 500;
/// About how many nanoseconds may go into log π.
const BUDGET: usize = 300_000_000;
/// The step is halved until it is taken this often, so that it suits a narrow ridge too.
const USEFUL_CHANCE: f64 = 0.35;

/// The axis along which the draws most clearly break the rule, if any does.
pub async fn wrong_axis(kept: &Kept<'_>, claim: &Claim, ess: f64, slack: f64) -> Option<usize> {
    let dimension = kept.dimension();
    let log_pi = claim.log_pi.as_ref().filter(|_| dimension > 1)?;
    let (cost, mut effort) = (3 * claim.cost_per_draw() + 100, Effort::default());
    let draws = (BUDGET / dimension / cost).clamp(FEWEST_DRAWS, MOST_DRAWS).min(kept.count);
    let (mut worst, mut worst_z) = (None, critical_z(LEVEL / (3 * dimension) as f64));
    for (axis, sample) in kept.samples.iter().enumerate() {
        // The change in log π from a step down, and from a step up.
        let rises = |index: usize, step: f64| {
            let mut point = kept.point(index);
            let (value, here) = (point[axis], log_pi(&point));
            [-step, step].map(|step| {
                point[axis] = value + step;
                (log_pi(&point) - here).max(f64::NEG_INFINITY)
            })
        };
        let mut step = sample.spread;
        for _ in 0..20 {
            let mut chances = 0.0;
            for index in picks(kept.count, 32) {
                chances += rises(index, step).map(barker).iter().sum::<f64>();
                effort.spend(cost).await;
            }
            if chances > 64.0 * USEFUL_CHANCE {
                break;
            }
            step *= 0.5;
        }

        // The functions are log π, and this coordinate times the next one's location or spread.
        let (next, mut residuals) = ((axis + 1) % dimension, vec![Series::new(draws); 3]);
        for (number, index) in picks(kept.count, draws).enumerate() {
            let [down, up] = rises(index, step);
            let level = barker(down) * squash(down) + barker(up) * squash(up);
            let pull = barker(up) - barker(down);
            let other = kept.samples[next].score(kept.value(next, index));
            let values = [level, pull * other, pull * (other.abs() - 0.4)];
            residuals.iter_mut().zip(values).for_each(|(series, value)| series.add(number, value));
            effort.spend(cost).await;
        }
        let unit = sample.rounding.unit(sample.median.abs() + sample.spread);
        for series in &residuals {
            let z = series.estimate().await.z(slack + unit / step, ess);
            if z > worst_z {
                (worst, worst_z) = (Some(axis), z);
            }
        }
    }
    worst
}
