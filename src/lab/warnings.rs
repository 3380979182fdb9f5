//! What is wrong with a run, judged against the truth where the usual diagnostics cannot see it.

use crate::run::Row;
use crate::text::{self, significant};
use crate::theory::Exact;
use crate::truth::Known;

pub struct Warning {
    pub code: &'static str,
    pub text: String,
}

/// A younger chain has had no fair chance.
const FAIR_CHANCE: u64 = 300;
/// A mode is missed if it has less than this part of its rightful share of the draws.
const MISSED: f64 = 0.2;
/// Until then, a healthy chain's shares are so uneven that only a mode with no visit counts as missed.
const SHARES_SETTLE: u64 = 2000;
const DISAGREEMENT: f64 = 1.05;

/// `seen` has a coordinate, its ESS and its R-hat, for each coordinate that has been diagnosed.
pub fn warnings(row: &Row, seen: &[(usize, Known, Known)], exact: Option<&Exact>) -> Vec<Warning> {
    let is_fair = row.draws() >= row.skip() + FAIR_CHANCE;
    let missed = is_fair.then(|| missed_mode(row, seen, exact)).flatten();
    let off_target = (is_fair && missed.is_none()).then(|| off_target(row, seen)).flatten();
    let all = [
        ("missed-mode", missed),
        ("stuck", is_fair.then(|| stuck(row)).flatten()),
        ("divergences", divergences(row)),
        ("chains-disagree", is_fair.then(|| disagreement(row, seen)).flatten()),
        ("off-target", off_target),
    ];
    let all = structure(row)
        .into_iter()
        .chain(all.into_iter().filter_map(|(code, text)| Some((code, text?))));
    all.map(|(code, text)| Warning { code, text }).collect()
}

fn structure(row: &Row) -> Option<(&'static str, String)> {
    let marginal = row.target.truth.marginal(0);
    match (row.target.density.finite(), marginal.mean) {
        (Some(chain), _) if chain.stationary.is_none() => Some((
            "reducible",
            "There is no unique stationary distribution: the states form groups with no way out, so where the chain ends up depends on its start and on luck.".into(),
        )),
        (Some(chain), _) if chain.period > 1 => Some((
            "periodic",
            format!("πₙ does not converge: the chain can return to a state only in multiples of {} steps, so it goes round for ever. The visit frequencies still settle.", chain.period),
        )),
        (None, Err(reason)) if marginal.mass.is_empty() => Some(("unknown-truth", format!("There is no true curve to compare with: {reason}."))),
        _ => None,
    }
}

fn missed_mode(row: &Row, seen: &[(usize, Known, Known)], exact: Option<&Exact>) -> Option<String> {
    let axes =
        0..if row.target.density.finite().is_some() { 0 } else { row.target.dimension().min(2) };
    let is_young = row.walkers.is_none() && row.draws() < row.skip() + SHARES_SETTLE;
    let least = if is_young { 0.0 } else { MISSED };
    let (axis, mode, share) = axes.into_iter().find_map(|axis| {
        let shares = row.shares(axis);
        let modes = row.target.truth.marginal(axis).modes().into_iter();
        let mut visits = modes.filter_map(|mode| {
            Some((axis, mode.clone(), crate::math::sum(shares.get(mode.slots)?)))
        });
        visits.find(|(_, mode, share)| mode.mass > 0.05 && *share <= least * mode.mass)
    })?;
    let who = match () {
        _ if row.walkers.is_some() => "The walkers have",
        _ if row.chains.len() > 1 => "The chains have",
        _ => "The chain has",
    };
    let holds = if (mode.mass - 0.5).abs() < 0.02 {
        "half".into()
    } else {
        format!("{:.0}% of", 100.0 * mode.mass)
    };
    let mut text = format!(
        "{who} {}missed a mode that holds {holds} the probability, near {} = {}.",
        if share > 0.0 { "all but " } else { "" },
        row.target.name(axis),
        significant(mode.centre, 1),
    );
    if let Some((_, Ok(ess), _)) = seen.iter().find(|seen| seen.0 == axis) {
        text += &format!(" The ESS of {} cannot see that", significant(*ess, 2));
        if let Some(Ok(time)) = exact.map(|exact| exact.autocorrelation_time) {
            text +=
                &format!("; the exact ESS is {}", significant(row.summary(axis).count / time, 2));
        }
        text += ".";
    }
    if let Some(Ok(wait)) = exact.map(|exact| exact.crossing_time) {
        text += &format!(
            " Expect to wait {} steps for a crossing.",
            significant(text::round_to_digits(wait, 2), 2)
        );
    }
    Some(text)
}

fn stuck(row: &Row) -> Option<String> {
    let text = "Under 1% of the proposals are accepted, so the chain hardly moves. They do not fit the target's scale.";
    row.acceptance().is_ok_and(|rate| rate < 0.01).then(|| text.into())
}

fn divergences(row: &Row) -> Option<String> {
    let count = Some(row.divergences()).filter(|&count| count > 0)?;
    Some(format!(
        "{} of {} trajectories diverged, or left the support, so the chain may keep out of that region. Smaller steps help.",
        text::count(count),
        text::count(row.proposals()),
    ))
}

fn disagreement(row: &Row, seen: &[(usize, Known, Known)]) -> Option<String> {
    let worst = seen.iter().filter_map(|seen| seen.2.ok()).fold(0.0, f64::max);
    (row.chains.len() > 1 && worst > DISAGREEMENT).then(|| {
        format!(
            "The chains disagree: R-hat is {}, and should be under 1.01.",
            text::fixed(worst, 2)
        )
    })
}

/// A mean or a variance farther from the truth than the ESS can excuse.
fn off_target(row: &Row, seen: &[(usize, Known, Known)]) -> Option<String> {
    let pitfall = row.target.density.pitfall();
    let ess_of = |axis: usize| seen.iter().find(|seen| seen.0 == axis)?.1.ok();
    (0..row.target.dimension()).find_map(|axis| {
        let (truth, summary) = (row.target.truth.marginal(axis), row.summary(axis));
        let (variance, true_variance) = (summary.variance()?, truth.variance.ok()?);
        // Where a target is known to fool the ESS, the ESS excuses nothing.
        let allowance =
            if pitfall.is_some() { 0.1 } else { (10.0 / ess_of(axis)?.sqrt()).max(0.25) };
        let (figure, found, expected) = if (variance / true_variance - 1.0).abs() > allowance {
            ("variance", variance, true_variance)
        } else {
            let true_mean = truth.mean.ok()?;
            let is_far =
                (summary.mean - true_mean).abs() > 6.0 * (true_variance / ess_of(axis)?).sqrt();
            is_far.then_some(("mean", summary.mean, true_mean))?
        };
        Some(format!(
            "Not converged: the {figure} of {} is {}, but should be {}. {}",
            row.target.name(axis),
            significant(found, 3),
            significant(expected, 3),
            pitfall.unwrap_or_default(),
        ))
    })
}
