//! Draws where the target all but never goes: a far start, a drift away, a step out of the support.

use super::kept::{Kept, SAMPLE, Sample, picks};
use super::margin::{Margin, true_quantile};
use super::{Claim, Departure, is_finite_chain};
use crate::math;
use crate::reference::Marginal;
use crate::task::Effort;

/// A far start lies this much lower in log π than nearly all the draws from late in the run.
const FAR_FALL: f64 = 4.0;
/// The same, for a start that is less than twice as remote as the end of the bulk.
const NEAR_FALL: f64 = 12.0;
/// A start is also far if the target puts less than this beyond it, over all chains, and the way in
/// adds this share to the variance. In a heavy tail, log π falls too slowly to show that.
const FAR_TAIL: f64 = 1e-4;
const HEAVY_WAY_IN: f64 = 0.1;
/// A collapsed draw lies within this many halvings of the bulk's width from the edge.
const NEAR_EDGE: i32 = 14;
/// A drift falls this far in log π, and 2 more for each coordinate.
const DRIFT_FALL: f64 = 10.0;
/// About how many nanoseconds may go into looking for draws outside the support.
const SUPPORT_BUDGET: usize = 400_000_000;

pub struct FarStart {
    pub axis: usize,
    pub departure: Departure,
    /// How many draws the slowest chain takes to arrive.
    pub arrival: usize,
}

pub async fn far_start(kept: &Kept<'_>, claim: &Claim) -> Option<FarStart> {
    let starts = (0..kept.chains).map(|chain| chain * kept.length);
    let is_outside = |&start: &usize| {
        kept.point(start)
            .iter()
            .zip(&claim.marginals)
            .any(|(&value, truth)| is_far_out(value, truth))
            || height(&kept.point(start), claim) == f64::NEG_INFINITY
    };
    let starts: Vec<usize> = starts.filter(is_outside).collect();
    if starts.is_empty() {
        return None;
    }
    let (mut effort, cost) = (Effort::default(), claim.cost_per_draw());
    let (quarter, mut late) = (kept.length.div_ceil(4), Vec::new());
    for pick in picks(quarter * kept.chains, SAMPLE) {
        let index = (pick / quarter + 1) * kept.length - 1 - pick % quarter;
        // A draw that was rounded onto the edge of the support says nothing about the height.
        late.extend(Some(height(&kept.point(index), claim)).filter(|height| height.is_finite()));
        effort.spend(cost).await;
    }
    if late.is_empty() {
        return None;
    }
    let late = Sample::new(&late);
    let lowest = late.sorted[late.sorted.len() / (500 * kept.chains)];
    let mut found: Option<FarStart> = None;
    for start in starts {
        let point = kept.point(start);
        let first = height(&point, claim);
        effort.spend(10 * cost).await;
        let is_on_edge = first == f64::NEG_INFINITY && is_possible(&point, kept, claim);
        let (axis, distance) = farthest_axis(&point, claim);
        let is_deep = first <= lowest - if distance > 2.0 { FAR_FALL } else { NEAR_FALL };
        let is_rare = tail_beyond(&point, claim) * (kept.chains as f64) < FAR_TAIL;
        effort.spend(100 * cost).await;
        if is_on_edge || !(is_deep || is_rare) {
            continue;
        }
        let (sample, mut arrival, mut squares) = (&kept.samples[axis], 1, 0.0);
        while arrival < kept.length && height(&kept.point(start + arrival), claim) < late.median {
            let stride = 1 + arrival / 32;
            squares += stride as f64 * (kept.value(axis, start + arrival) - sample.median).powi(2);
            arrival += stride;
            effort.spend(cost).await;
        }
        let variance = claim.marginals[axis].variance.unwrap_or(sample.spread.powi(2));
        if !is_deep && squares < HEAVY_WAY_IN * variance * kept.length as f64 {
            continue;
        }
        if found.as_ref().is_none_or(|slowest| arrival > slowest.arrival) {
            let (start, bulk) = (point[axis], claim.marginals[axis].bulk);
            found =
                Some(FarStart { axis, departure: Departure::FarStart { start, bulk }, arrival });
        }
    }
    found
}

/// Roughly the probability of lying further out than a point on a line, and 1 where that is unknown.
fn tail_beyond(point: &[f64], claim: &Claim) -> f64 {
    let (Some(_), [truth]) = (&claim.log_pi, &claim.marginals[..]) else { return 1.0 };
    // Any point on the true curve gives the normalising constant.
    let is_usable = |[_, density]: &&[f64; 2]| density.is_normal();
    let Some(&[x, density]) = truth.curve[truth.curve.len() / 2..].iter().find(is_usable) else {
        return 1.0;
    };
    let (log_z, middle) = (height(&[x], claim) - density.ln(), 0.5 * (truth.bulk.0 + truth.bulk.1));
    // The steps are even in the log of the distance, so that they suit any tail.
    let part = |log_distance: f64| {
        let beyond = (point[0] - middle) * log_distance.exp();
        0.25 * beyond.abs() * (height(&[point[0] + beyond], claim) - log_z).exp()
    };
    math::spaced((-10.0, 10.0), 80).map(part).sum()
}

/// For a run that has not mixed. However slow a right chain is, it does not sink far below its
/// start and spend most of its time outside the bulk.
pub async fn drift(kept: &Kept<'_>, claim: &Claim) -> Option<(usize, Departure)> {
    let (fall, mut effort) = (DRIFT_FALL + 2.0 * kept.dimension() as f64, Effort::default());
    for index in picks(kept.count, 256) {
        let point = kept.point(index);
        let (axis, distance) = farthest_axis(&point, claim);
        let (truth, sorted) = (&claim.marginals[axis], &kept.samples[axis].sorted);
        // Without log π, nothing says how far is too far in a heavy tail.
        if distance > 3.0 && (claim.log_pi.is_some() || truth.variance.is_ok()) {
            let start = kept.point(index - index % kept.length);
            let outside = sorted.iter().filter(|&&value| remoteness(value, truth) > 1.0).count();
            if 2 * outside > sorted.len() && height(&point, claim) < height(&start, claim) - fall {
                return Some((axis, Departure::Drift { reached: point[axis], bulk: truth.bulk }));
            }
        }
        effort.spend(2 * claim.cost_per_draw() + SAMPLE).await;
    }
    None
}

/// Finds a run that spends an eighth of its time in a sliver at the edge of the support. By Markov's
/// inequality, a right chain of any speed does so with at most eight times the sliver's probability,
/// which is about π times its width. A pole that holds real mass is therefore safe.
pub async fn collapse(kept: &Kept<'_>, claim: &Claim) -> Option<(usize, Departure)> {
    const PICKS: usize = 128;
    let (fall, mut effort) = (DRIFT_FALL + 2.0 * kept.dimension() as f64, Effort::default());
    for (axis, truth) in claim.marginals.iter().enumerate().filter(|_| claim.log_pi.is_some()) {
        // The log of the probability nearer to the edge, but for a constant.
        let log_mass = |index: usize| {
            let mut point = kept.point(index);
            let (value, here) = (point[axis], height(&point, claim));
            let unit = kept.samples[axis].rounding.unit(value);
            let is_near = |&halvings: &i32| {
                let reach = (truth.bulk.1 - truth.bulk.0) * 0.5f64.powi(halvings);
                reach > unit
                    && [-reach, reach].iter().any(|reach| {
                        point[axis] = value + reach;
                        height(&point, claim) == f64::NEG_INFINITY
                    })
            };
            let halvings = (NEAR_EDGE..60).take_while(is_near).last()?;
            here.is_finite().then(|| here - f64::from(halvings) * std::f64::consts::LN_2)
        };
        // A start on a pole or a spike is no measure of the rest, so the median caps it.
        let median = true_quantile(truth, 0.5);
        let level = |start: usize| {
            let mut point = kept.point(start);
            let own = log_mass(start).unwrap_or_else(|| height(&point, claim));
            point[axis] = median;
            own.min(height(&point, claim))
        };
        let mut sunk = Vec::new();
        for index in picks(kept.count, PICKS) {
            let mass = log_mass(index);
            if mass.is_some_and(|mass| mass < level(index - index % kept.length) - fall) {
                sunk.push(kept.value(axis, index));
            }
            effort.spend(if mass.is_some() { 100 } else { 3 } * claim.cost_per_draw()).await;
        }
        if sunk.len() > PICKS / 8 {
            let found = sunk.len() as f64 / kept.count.min(PICKS) as f64;
            return Some((axis, Departure::Collapse { reached: Sample::new(&sunk).median, found }));
        }
    }
    None
}

/// Looks at as many draws as the budget allows, and at the extremes of each coordinate.
pub async fn impossible_draw(
    kept: &Kept<'_>,
    claim: &Claim,
    margins: &[Margin],
) -> Option<(usize, Departure)> {
    let (mut effort, cost) = (Effort::default(), claim.cost_per_draw());
    let extremes = margins.iter().flat_map(|margin| margin.extremes);
    for index in picks(kept.count, SUPPORT_BUDGET / cost).chain(extremes) {
        effort.spend(cost).await;
        let point = kept.point(index);
        if !is_possible(&point, kept, claim) && !is_passing_through(index, kept, claim) {
            let axis = farthest_axis(&point, claim).0;
            let chain = (kept.chains > 1).then_some(index / kept.length);
            let draw = index % kept.length + kept.dropped;
            return Some((axis, Departure::Impossible { chain, draw, value: point[axis] }));
        }
    }
    None
}

/// A finite chain may start among transient states. It only may not come back to them.
fn is_passing_through(index: usize, kept: &Kept, claim: &Claim) -> bool {
    let (truth, state) = (&claim.marginals[0], kept.value(0, index));
    is_finite_chain(truth)
        && state.fract() == 0.0
        && remoteness(state, truth) < 1.0
        && !(kept.follows(index) && is_possible(&kept.point(index - 1), kept, claim))
}

/// Whether the point is in the support, or could have been before it was rounded.
fn is_possible(point: &[f64], kept: &Kept, claim: &Claim) -> bool {
    let Some(log_pi) = &claim.log_pi else {
        let (truth, state) = (&claim.marginals[0], point[0]);
        let is_state = state.fract() == 0.0 && truth.mass[truth.bins.slot()(state)] > 0.0;
        return !is_finite_chain(truth) || is_state;
    };
    // The first two coordinates are nudged in all nine ways, and the rest toward their medians.
    let nudged = |way: usize| -> Vec<f64> {
        let nudge = |(axis, (&value, sample)): (usize, (&f64, &Sample))| {
            let direction = match axis {
                0 => (way % 3) as f64 - 1.0,
                1 => (way / 3) as f64 - 1.0,
                _ => (sample.median - value).signum(),
            };
            // A number that was rounded up to 1.0 had the last digit of those just below it.
            value + direction * sample.rounding.unit(0.999_999 * value)
        };
        point.iter().zip(&kept.samples).enumerate().map(nudge).collect()
    };
    log_pi(point) > f64::NEG_INFINITY || (0..9).any(|way| log_pi(&nudged(way)) > f64::NEG_INFINITY)
}

/// Outside the bulk, and more than four standard deviations from the mean if those exist.
fn is_far_out(value: f64, truth: &Marginal) -> bool {
    let moments = truth.mean.ok().zip(truth.variance.ok());
    let is_near = moments.is_some_and(|(mean, variance)| (value - mean).powi(2) < 16.0 * variance);
    remoteness(value, truth) > 1.0 && !is_near
}

/// The distance from the middle of the bulk, in units that make its ends 1.
fn remoteness(value: f64, truth: &Marginal) -> f64 {
    let (low, high) = truth.bulk;
    (2.0 * value - low - high).abs() / (high - low)
}

/// The coordinate that is most remote, and how remote it is.
fn farthest_axis(point: &[f64], claim: &Claim) -> (usize, f64) {
    let distances = point.iter().zip(&claim.marginals).map(|(&x, truth)| remoteness(x, truth));
    distances.enumerate().fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
}

/// log π, or else a stand-in that falls by `FAR_FALL` when the distance grows by half.
fn height(point: &[f64], claim: &Claim) -> f64 {
    match &claim.log_pi {
        Some(log_pi) => log_pi(point).max(f64::NEG_INFINITY),
        None => -10.0 * (0.3 + farthest_axis(point, claim).1).ln(),
    }
}
