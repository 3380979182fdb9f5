//! What can be said of a run with no warning. Warnings judge the histogram, and so overlook a small
//! far mode or a missing tail. To be called sound, a run must also have the true mean and variance.

use super::findings::FAIR_CHANCE;
use super::{Tone, Verdict};
use crate::density::Density;
use crate::diagnostics::{GOOD_ESS, GOOD_RHAT};
use crate::lab::Analysis;
use crate::run::Row;
use crate::sampler::Setting;
use crate::text::{self, significant};

/// With fewer effective draws, a run is not yet judged.
const ENOUGH: f64 = 100.0;
/// How many Monte Carlo standard errors a mean may be off.
const MOST_ERRORS: f64 = 4.5;
/// The histogram error under which walkers have arrived.
const SETTLED: f64 = 0.05;

pub(super) fn all_clear(row: &Row, analysis: &Analysis) -> Verdict {
    let says = |tone: Tone, headline: &str, reason: &str| Verdict {
        tone,
        headline: headline.into(),
        reason: reason.into(),
        ..Verdict::default()
    };
    let too_early = |reason: &str| says(Tone::Waiting, "Too early to trust the draws.", reason);
    let draws = row.draws();
    let slowest = analysis.estimates.slowest();
    let ess = slowest.and_then(|(_, error)| error.ess.ok()).unwrap_or(0.0);
    if draws.are_independent && row.is_hidden {
        return says(
            Tone::Waiting,
            "Have they arrived?",
            "Watch whether their histogram still changes.",
        );
    } else if draws.are_independent && !row.distance(0).is_ok_and(|distance| distance < SETTLED) {
        return says(
            Tone::Waiting,
            "No match yet.",
            "The walkers’ histogram is still over 5% off.",
        );
    } else if draws.are_independent {
        return says(
            Tone::Good,
            "The walkers match the target.",
            "Their histogram is under 5% off.",
        );
    } else if draws.counted() == 0 {
        let reason = format!("Draws are counted after the first {}.", text::count(draws.skip));
        return says(Tone::Waiting, "Nothing is counted yet.", &reason);
    } else if row.posterior().is_some() || row.is_hidden {
        let (tone, headline, reason) = without_truth(row, analysis);
        return says(tone, headline, &reason);
    } else if ess < ENOUGH {
        let whose = match slowest.filter(|_| draws.columns.len() > 1) {
            Some((axis, _)) => format!("Those of “{}”", draws.name(axis)),
            None => "They".into(),
        };
        return too_early(&format!("{whose} need to be worth 100 independent ones."));
    } else if row.length() < draws.skip + FAIR_CHANCE || row.reference().is_err() {
        return too_early("The checks need a little longer.");
    }
    if let Some((headline, reason)) =
        (0..draws.columns.len()).find_map(|axis| miss(row, analysis, axis))
    {
        return says(Tone::Doubtful, headline, &reason);
    }
    let exact_time =
        analysis.exact.result.as_ref().and_then(|exact| exact.autocorrelation_time.ok());
    match exact_time.map(|time| draws.counted() as f64 / time) {
        Some(exact) if exact < 0.5 * ENOUGH => {
            too_early(&format!("Exactly, they are worth only {}.", significant(exact, 2)))
        }
        _ => says(Tone::Good, "The draws fit the target.", "No check finds a fault."),
    }
}

/// With no truth to go by, a run is held to the standards of Vehtari et al. (2021).
fn without_truth(row: &Row, analysis: &Analysis) -> (Tone, &'static str, String) {
    let (draws, estimates) = (row.draws(), &analysis.estimates);
    let not_yet = |reason: String| (Tone::Waiting, "More draws are needed.", reason);
    if estimates.mean_errors.last().is_none()
        || draws.chains.len() > 1 && estimates.ranks.last().is_none()
    {
        return (Tone::Waiting, "Checking the draws…", String::new());
    }
    let dimension = row.posterior().map_or(draws.columns.len(), |posterior| posterior.dimension());
    for (axis, error) in estimates.mean_errors.all().enumerate() {
        let (name, rhat) =
            (draws.name(axis), estimates.ranks.get(axis).and_then(|ranks| ranks.rhat.ok()));
        // A derived quantity may well be constant.
        if error.ess.map_or(axis < dimension, |ess| ess < GOOD_ESS) {
            return not_yet(format!(
                "The draws of “{name}” need to be worth 400 independent ones."
            ));
        } else if rhat.is_some_and(|rhat| rhat > GOOD_RHAT) {
            return not_yet(format!("The R-hat of “{name}” is not yet under 1.01."));
        }
    }
    let diverges = row.process.sampler().is_some_and(|kind| kind.uses.contains(&Setting::Metric));
    let reason = match draws.divergences() {
        0 if diverges => "No divergences.".into(),
        0 => "Every R-hat is under 1.01.".into(),
        count => format!(
            "{} of {} paths diverged.",
            text::count(count),
            text::count(row.process.steps())
        ),
    };
    (
        Tone::Good,
        if draws.chains.len() > 1 { "The chains agree." } else { "No sign of trouble." },
        reason,
    )
}

/// A headline and its reason, if this coordinate's mean or variance is clearly not the true one.
fn miss(row: &Row, analysis: &Analysis, axis: usize) -> Option<(&'static str, String)> {
    let (draws, truth) = (row.draws(), row.marginal(axis).ok()?);
    let (error, name) = (analysis.estimates.mean_errors.get(axis)?, draws.name(axis));
    if let (Ok(mean), Ok(true_mean), Ok(mcse)) = (draws.mean(axis), truth.mean, error.mcse)
        && truth.variance.is_ok()
        && (mean - true_mean).abs() > MOST_ERRORS * mcse
    {
        let [mean, true_mean] = [mean, true_mean].map(|value| text::to_resolution(value, mcse));
        let reason =
            format!("That of {name} is {mean} for a true {true_mean}, far beyond its error.");
        return Some(("The mean is off.", reason));
    }
    let (variance, true_variance) = (draws.variance(axis).ok()?, truth.variance.ok()?);
    // A variance is rougher than a mean, the more so the heavier the tails.
    let allowed = 0.25 + MOST_ERRORS * (2.0 / error.ess.ok()?.min(error.counted)).sqrt();
    let reason = || {
        let [variance, true_variance] =
            [variance, true_variance].map(|value| significant(value, 3));
        format!("The variance of {name} is {variance} for a true {true_variance}.")
    };
    match (variance / true_variance).ln() {
        off if off < -allowed => Some(("The far tails are missing.", reason())),
        off if off > allowed => Some(("The draws spread too far.", reason())),
        _ => None,
    }
}
