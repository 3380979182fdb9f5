//! The order in which the tests are heard, and the ESS that each verdict takes.

use super::estimate::Estimate;
use super::kept::Kept;
use super::margin::{Margin, Test};
use super::rounding::round_up;
use super::{Claim, Departure, ENOUGH_ESS, Judgement, Shortfall, Slip};
use super::{dependence, figures, is_finite_chain, modes, moves, signs, strays};

/// Below this ESS a standard error cannot be trusted, so only stray draws are called wrong.
const LEAST_ESS: f64 = 50.0;
/// The same two, for each chain.
const ENOUGH_ESS_PER_CHAIN: f64 = 20.0;
const LEAST_ESS_PER_CHAIN: f64 = 5.0;
/// A right chain's start may bias a mean by this many standard deviations, over the chain's ESS.
const START_BIAS: f64 = 1.5;
/// No run is called consistent if it could hide a shift of this many standard deviations.
const COARSEST_RESOLUTION: f64 = 0.5;
/// Nor if rounding could hide one of this many, as it does when the last digit is worth a quarter.
const COARSEST_ROUNDING: f64 = 0.125;
/// With more repeats than this, the sampler needs mending rather than more time.
const NEARLY_ALL_REPEATS: f64 = 0.98;
/// Fewer draws in a chain say nothing about how many it needs.
const FEWEST_DRAWS: usize = 20;

/// Judges a run that has no far start.
pub async fn examine(kept: &Kept<'_>, claim: &Claim) -> Judgement {
    let mut margins = Vec::new();
    for (axis, truth) in claim.marginals.iter().enumerate() {
        margins.push(Margin::new(kept, axis, truth).await);
    }
    let ess = margins.iter().map(|margin| margin.ess).fold(f64::INFINITY, f64::min);
    let has_mixed = ess >= LEAST_ESS.max(LEAST_ESS_PER_CHAIN * kept.chains as f64);
    let repeats = moves::repeat_share(kept).await;
    let never_repeats = repeats < moves::HARDLY_ANY_REPEATS;

    if !has_mixed && let Some((axis, departure)) = strays::drift(kept, claim).await {
        let slip = never_repeats.then_some(Slip::AlwaysAccepts);
        return Judgement::Wrong { axis, departure, slip };
    }
    if let Some((axis, departure)) = strays::collapse(kept, claim).await {
        // Only steps that shrink with the distance to the edge can get so near it.
        let slip = (repeats > 0.0).then_some(Slip::MissingHastings);
        return Judgement::Wrong { axis, departure, slip };
    }
    if let Some((axis, departure)) = strays::impossible_draw(kept, claim, &margins).await {
        return Judgement::Wrong { axis, departure, slip: None };
    }
    let too_short = too_short(kept, claim, &margins, ess, repeats);
    let has_rare_mode = margins.iter().any(|margin| margin.visits.rarest().is_some());
    if let Some(too_short) = too_short.filter(|_| has_rare_mode || !has_mixed) {
        return too_short;
    }

    let start_bias = START_BIAS * kept.chains as f64 / ess;
    let accepted_only = moves::accepted_only(kept, claim, repeats, ess).await;
    if let Some((axis, test)) = clearest_failure(&margins, ess, start_bias, false) {
        let (margin, truth) = (&margins[axis], &claim.marginals[axis]);
        let slip = if is_finite_chain(truth) {
            (repeats == 0.0).then_some(Slip::NoRepeats)
        } else if accepted_only.is_some() {
            Some(Slip::NoRepeats)
        } else {
            signs::slip(kept, claim, axis, margin, ess, repeats).await
        };
        return Judgement::Wrong { axis, departure: figures::departure(margin, truth, test), slip };
    }
    if let Some(found) = accepted_only.filter(|found| found.is_proof) {
        let departure = Departure::Repeats { found: repeats, expected: found.repeats_due };
        return Judgement::Wrong { axis: 0, departure, slip: Some(Slip::NoRepeats) };
    }
    if let Some(axis) = dependence::wrong_axis(kept, claim, ess, start_bias).await {
        let is_stale = never_repeats && kept.dimension() == 2 && signs::look_independent(kept, ess);
        let conditional = signs::confused_conditional(kept, claim, ess).await;
        let slip = is_stale.then_some(Slip::StaleGibbs).or(conditional);
        return Judgement::Wrong { axis, departure: Departure::Dependence, slip };
    }
    too_short.unwrap_or_else(|| unconvicted(kept, claim, &margins, ess, start_bias))
}

/// A run that is long enough and has failed no test is consistent, if the tests could have failed.
fn unconvicted(
    kept: &Kept,
    claim: &Claim,
    margins: &[Margin],
    ess: f64,
    start_bias: f64,
) -> Judgement {
    let is_blind = |test: &Test| test.resolution() + start_bias >= COARSEST_RESOLUTION;
    let reason = if let Some(axis) =
        margins.iter().position(|margin| margin.coarseness > COARSEST_ROUNDING)
    {
        let sample = &kept.samples[axis];
        Shortfall::Rounded { axis, unit: sample.rounding.unit(sample.median) }
    } else if let Some((axis, test)) = clearest_failure(margins, ess, start_bias, true) {
        let departure = figures::departure(&margins[axis], &claim.marginals[axis], test);
        Shortfall::Unsettled { axis, departure }
    } else if margins.iter().filter_map(|margin| margin.tests.first()).any(is_blind) {
        Shortfall::Coarse
    } else {
        let worst =
            |kind: usize| margins.iter().map(|margin| margin.seen[kind]).fold(0.0, f64::max);
        let resolution = (!is_finite_chain(&claim.marginals[0])).then(|| [worst(0), worst(1)]);
        return Judgement::Consistent { ess, resolution };
    };
    Judgement::TooShort { ess, needed: None, reason }
}

/// What keeps a run from being called consistent, even if it passes every test.
fn too_short(
    kept: &Kept,
    claim: &Claim,
    margins: &[Margin],
    ess: f64,
    repeats: f64,
) -> Option<Judgement> {
    // Half as much again, because the estimate of a small ESS tends to be too high.
    let longer = |factor: f64| {
        let draws = round_up(kept.dropped as f64 + 1.5 * factor * kept.length as f64);
        (kept.length > FEWEST_DRAWS).then_some(draws as u64)
    };
    let ess_due = ENOUGH_ESS.max(ENOUGH_ESS_PER_CHAIN * kept.chains as f64);
    let rare_mode = |(axis, margin): (usize, &Margin)| Some((axis, margin.visits.rarest()?));

    let (needed, reason) = if kept.length > FEWEST_DRAWS
        && let Some(axis) = margins.iter().position(|margin| margin.is_frozen)
    {
        (None, Shortfall::Frozen { axis })
    } else if kept.length > FEWEST_DRAWS
        && ess < ess_due
        && repeats > NEARLY_ALL_REPEATS
        && !is_finite_chain(&claim.marginals[0])
    {
        (None, Shortfall::Stuck { moving: 1.0 - repeats })
    } else if let Some((axis, (centre, visits))) = margins.iter().enumerate().find_map(rare_mode) {
        let factor = (modes::ENOUGH_VISITS as f64 / visits as f64).max(ess_due / ess);
        (longer(factor).filter(|_| visits > 0), Shortfall::RareMode { axis, centre, visits })
    } else if ess < ess_due {
        let reason = if ess < ENOUGH_ESS { Shortfall::LowEss } else { Shortfall::ShortChains };
        (longer(ess_due / ess), reason)
    } else {
        return None;
    };
    Some(Judgement::TooShort { ess, needed, reason })
}

/// The test that passes its critical value by the largest factor, with its axis. At face value, the
/// run is trusted to know its own autocorrelation time.
fn clearest_failure(
    margins: &[Margin],
    ess: f64,
    start_bias: f64,
    at_face_value: bool,
) -> Option<(usize, &Test)> {
    // A short run's z-scores have heavier tails than Student's, so they must pass by more.
    let (mut clearest, mut largest) = (None, (ENOUGH_ESS / ess).max(1.0).powf(0.22));
    for (axis, margin) in margins.iter().enumerate() {
        for test in &margin.tests {
            let trusted = if at_face_value { test.own_ess } else { test.least_ess };
            let estimate = Estimate { ess: trusted, ..test.estimate };
            let factor = estimate.z(test.slack + start_bias, ess) / test.critical_z;
            if factor > largest {
                (clearest, largest) = (Some((axis, test)), factor);
            }
        }
    }
    clearest
}
