//! Signs of particular slips, sought only in draws that are already known to be wrong.

use super::estimate::Series;
use super::kept::{Kept, SAMPLE, Sample, picks, quantile};
use super::margin::{Margin, positions, true_quantile};
use super::{Claim, Departure, Judgement, Slip, is_finite_chain, moves};
use crate::math;
use crate::reference::Marginal;
use crate::task::{Effort, breathe};

/// The slip that would explain a wrong marginal. None is better than a wrong one.
pub async fn slip(
    kept: &Kept<'_>,
    claim: &Claim,
    axis: usize,
    margin: &Margin,
    ess: f64,
    repeats: f64,
) -> Option<Slip> {
    let (sample, truth) = (&kept.samples[axis], &claim.marginals[axis]);
    let has_repeats = repeats >= moves::HARDLY_ANY_REPEATS;
    if is_flat(sample, truth) {
        return Some(Slip::AlwaysAccepts);
    }
    if has_repeats && (lacks_factor_of_x(sample, truth) || proposal_varies(kept, claim).await) {
        return Some(Slip::MissingHastings);
    }
    // Without its factor, an independence or Langevin proposal narrows the draws as a wrong σ does.
    let may_be_scale = !(has_repeats && leaps(kept, axis, repeats));
    let conditional = confused_conditional(kept, claim, ess).await;
    conditional.or(confused_scale(sample, margin, truth).filter(|_| may_be_scale))
}

/// Restates a wrong run by the one exact value that it keeps coming back to, if it has one. That
/// explains more than any slip that the pile may mimic.
pub async fn pile(kept: &Kept<'_>, claim: &Claim, judgement: Judgement) -> Option<Judgement> {
    let Judgement::Wrong { axis, .. } = judgement else { return None };
    let is_arrival = |&index: &usize| {
        kept.follows(index) && kept.value(axis, index) != kept.value(axis, index - 1)
    };
    let arrivals: Vec<f64> =
        picks(kept.count, SAMPLE).filter(is_arrival).map(|index| kept.value(axis, index)).collect();
    breathe().await;
    let (mut value, mut most, mut runner_up) = (0.0, 0, 0);
    for equal in math::sorted(&arrivals).chunk_by(|a, b| a.0 == b.0) {
        runner_up = runner_up.max(most.min(equal.len()));
        if equal.len() > most {
            (value, most) = (equal[0].0, equal.len());
        }
    }
    let sorted = &kept.samples[axis].sorted;
    let found = sorted.iter().filter(|&&draw| draw == value).count() as f64 / sorted.len() as f64;
    let is_pile = most > 20.max(10 * runner_up) && !is_finite_chain(&claim.marginals[axis]);
    is_pile.then_some(Judgement::Wrong {
        axis,
        departure: Departure::Pile { value, found },
        slip: None,
    })
}

/// Whether the draws lie evenly between the two ends of the support, as if nothing else were refused.
fn is_flat(sample: &Sample, truth: &Marginal) -> bool {
    let (low, high) = (sample.sorted[0], sample.sorted[sample.sorted.len() - 1]);
    let is_even = |quantile: &dyn Fn(f64) -> f64| {
        let place = |share| (quantile(share) - low) / (high - low);
        math::spaced((0.1, 0.9), 8).all(|share| (place(share) - share).abs() < 0.08)
    };
    let is_bounded = truth.mass[0] + truth.mass[truth.mass.len() - 1] < 1e-4;
    let margin = 0.01 * (high - low);
    is_bounded
        && low - margin < truth.bulk.0
        && truth.bulk.1 < high + margin
        && is_even(&|share| quantile(&sample.sorted, share))
        && !is_even(&|share| true_quantile(truth, share))
}

/// Whether the moves leap further than a random walk's do. The two ends of those have a correlation
/// of about 1.4 times the square of the acceptance rate.
fn leaps(kept: &Kept, axis: usize, repeats: f64) -> bool {
    let (mut product, mut square) = (0.0, 0.0);
    for index in picks(kept.count, SAMPLE).filter(|&at| kept.follows(at) && !kept.is_repeat(at)) {
        let [from, to] =
            [index - 1, index].map(|at| kept.samples[axis].score(kept.value(axis, at)));
        product += from * to;
        square += to * to;
    }
    product < (0.9 * (1.0 - repeats).powi(2)).max(0.06) * square
}

/// Whether the heaviest mode has its place and its shape, but a spread of σ² or √σ for σ.
fn confused_scale(sample: &Sample, margin: &Margin, truth: &Marginal) -> Option<Slip> {
    let mut slots = 0..truth.mass.len();
    let mut heaviest = 0.0;
    for mode in &margin.visits.modes {
        if mode.mass > heaviest {
            (slots, heaviest) = (mode.slots.clone(), mode.mass);
        }
    }
    let is_inside = |value: &f64| slots.contains(&truth.bins.slot()(*value));
    let inside: Vec<f64> = sample.sorted.iter().copied().filter(is_inside).collect();
    if inside.is_empty() {
        return None;
    }
    let (before, within) = (&truth.mass[..slots.start], &truth.mass[slots]);
    let true_quantile = |share| true_quantile(truth, math::sum(before) + share * math::sum(within));
    // The quartiles of a normal lie 1.349 σ apart.
    let shape = |quantile: &dyn Fn(f64) -> f64| {
        let range = |tail: f64| quantile(1.0 - tail) - quantile(tail);
        (quantile(0.5), range(0.25) / 1.349, range(0.025) / range(0.25))
    };
    let ((centre, spread, tails), (true_centre, sigma, true_tails)) =
        (shape(&|share| quantile(&inside, share)), shape(&true_quantile));

    let noise = 1.2 / margin.ess.min(inside.len() as f64).sqrt();
    let is_in_place = (centre - true_centre).abs() < (0.1 + 3.0 * noise) * spread.max(sigma);
    // A wrong σ changes the scale far more than the weight of the tails.
    let has_shape = (tails / true_tails).ln().abs() < 0.5 * (spread / sigma).ln().abs();
    confusion(spread, sigma, noise).filter(|_| is_in_place && has_shape)
}

/// The same for a coordinate that is normal given the other, as in a Gibbs sampler. Then log π is
/// a parabola along it, whose curvature gives σ and whose slope gives the distance from its top.
pub async fn confused_conditional(kept: &Kept<'_>, claim: &Claim, ess: f64) -> Option<Slip> {
    const DRAWS: usize = 1000;
    let log_pi = claim.log_pi.as_ref().filter(|_| kept.dimension() > 1)?;
    let mut effort = Effort::default();
    for axis in 0..2 {
        let (step, mut sigmas, mut offsets) = (kept.samples[axis].spread, Vec::new(), Vec::new());
        for index in picks(kept.count, DRAWS) {
            let mut point = kept.point(index);
            let value = point[axis];
            let [below, here, above] = [-step, 0.0, step].map(|step| {
                point[axis] = value + step;
                log_pi(&point)
            });
            let bend = 2.0 * here - below - above;
            sigmas.push(step / bend.sqrt());
            offsets.push(0.5 * step * (below - above) / bend);
            effort.spend(3 * claim.cost_per_draw()).await;
        }
        let (sigma, noise) = (math::mean(&sigmas), ess.min(DRAWS as f64).sqrt().recip());
        let is_normal = math::variance(&sigmas).sqrt() < 1e-3 * sigma;
        let slip = confusion(math::variance(&offsets).sqrt(), sigma, 0.7 * noise);
        if is_normal && slip.is_some() {
            return slip;
        }
    }
    None
}

/// `noise` is the standard error of the spread's logarithm.
fn confusion(spread: f64, sigma: f64, noise: f64) -> Option<Slip> {
    let stretch = (spread / sigma).ln();
    let matches = |due: f64| (stretch - due).abs() < 0.25 * due.abs() + 2.0 * noise;
    if stretch.abs() < 3.0 * noise {
        None
    } else if matches(sigma.ln()) {
        Some(Slip::VarianceAsSd)
    } else {
        matches(-0.5 * sigma.ln()).then_some(Slip::SdAsVariance)
    }
}

/// Whether the draws follow π(x) / x, as a random walk on the log scale does without its factor.
/// Weighting them by x then puts their location right.
fn lacks_factor_of_x(sample: &Sample, truth: &Marginal) -> bool {
    let (positions, slot) = (positions(&truth.mass), truth.bins.slot());
    let scores: Vec<f64> = sample.sorted.iter().map(|&value| positions[slot(value)]).collect();
    let weighted = math::dot(&scores, &sample.sorted) / math::sum(&sample.sorted);
    sample.sorted[0] >= 0.0 && weighted.abs() < -0.4 * math::mean(&scores)
}

/// Very short moves are nearly always accepted, whatever the target. So a symmetric random walk
/// on a line makes them equally often from everywhere, and a proposal that does not is no such walk.
async fn proposal_varies(kept: &Kept<'_>, claim: &Claim) -> bool {
    const SHORT_SHARE: f64 = 0.25;
    let length = |index: usize| if kept.follows(index) { moves::length(kept, index) } else { 0.0 };
    let lengths: Vec<f64> =
        picks(kept.count, SAMPLE).map(length).filter(|&length| length > 0.0).collect();
    if kept.dimension() > 1 || lengths.is_empty() {
        return false;
    }
    let (short, sample) = (moves::sample_quantile(&lengths, SHORT_SHARE), &kept.samples[0]);
    let is_short = |length: f64| f64::from(length > 0.0 && length < short);
    let (draws, mut effort) = (kept.count.min(200_000), Effort::default());
    // Even short moves are refused a little more often on a steep slope.
    let (mut gaps, mut count) = (0.0, 1e-9);
    for index in picks(kept.count, SAMPLE).filter(|&index| is_short(length(index)) > 0.0) {
        let [from, to] = [index - 1, index]
            .map(|at| claim.log_pi.as_ref().map_or(0.0, |log_pi| log_pi(&kept.point(at))));
        gaps += (from - to).abs().min(1.0);
        count += 1.0;
        effort.spend(2 * claim.cost_per_draw()).await;
    }
    let slack = (0.3 * gaps / count).max(0.04);
    // The same pass is made for location and for spread.
    for fold in [|score: f64| score, f64::abs] {
        let mut series = [Series::new(draws), Series::new(draws), Series::new(draws)];
        let [rate, place, covariance] = &mut series;
        for is_centred in [false, true] {
            let (mean_rate, mean_place) = (rate.mean(), place.mean());
            for (number, index) in picks(kept.count, draws).enumerate() {
                let moved = is_short(length(index));
                let score = fold(sample.score(kept.value(0, index)));
                if is_centred {
                    covariance.add(number, (moved - mean_rate) * (score - mean_place));
                } else {
                    rate.add(number, moved);
                    place.add(number, score);
                }
                effort.spend(60).await;
            }
        }
        if covariance.estimate().await.z(slack * rate.mean().sqrt(), f64::INFINITY) > 2.5 {
            return true;
        }
    }
    false
}

/// Whether two coordinates look independent, in location and in spread.
pub fn look_independent(kept: &Kept, ess: f64) -> bool {
    let scores = |axis: usize, fold: fn(f64) -> f64| {
        let score = |index| fold(kept.samples[axis].score(kept.value(axis, index)));
        let mut scores: Vec<f64> = picks(kept.count, SAMPLE).map(score).collect();
        let (mean, sd) = (math::mean(&scores), math::variance(&scores).sqrt());
        scores.iter_mut().for_each(|score| *score = (*score - mean) / sd);
        scores
    };
    let [first, second] = [0, 1].map(|axis| [scores(axis, |score| score), scores(axis, f64::abs)]);
    let count = first[0].len() as f64;
    let is_small =
        |a: &[f64], b: &[f64]| math::dot(a, b).abs() < 4.0 * count / ess.min(count).sqrt();
    first.iter().all(|a| second.iter().all(|b| is_small(a, b)))
}
