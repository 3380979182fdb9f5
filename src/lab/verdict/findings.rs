//! What is wrong with a run, judged against the truth where the usual diagnostics cannot see it.

use super::reach::out_of_reach;
use crate::draws::Summary;
use crate::lab::EssOf;
use crate::math;
use crate::reference::Marginal;
use crate::run::Row;
use crate::sampler::Mistake;
use crate::unknown::{Known, Unknown};

/// A younger chain has had no fair chance.
pub const FAIR_CHANCE: u64 = 300;
/// A mode is missed if it has less than this part of its rightful share of the draws.
const MISSED: f64 = 0.2;
/// Until then, a healthy chain's shares are so uneven that only a mode with no visit counts as missed.
const SHARES_SETTLE: u64 = 2000;
/// From this many draws on, a histogram this far off is wrong whatever the ESS may be. Before,
/// the allowance is wider, as Monte Carlo error is.
const LONG_ENOUGH: f64 = 4000.0;
const FAR_OFF: f64 = 0.24;
/// Kolmogorov's statistic, times the root of the ESS, that chance all but never gives.
const BEYOND_CHANCE: f64 = 2.3;
/// A smaller gap between two distribution functions shows on no plot.
const VISIBLE_GAP: f64 = 0.02;
const DISAGREEMENT: f64 = 1.1;
/// The share of paths that may diverge in a chain that is seen to be on target.
const FEW_DIVERGENCES: f64 = 0.02;
/// The same for a model, whose endless run would otherwise fail on its first. They are still counted out.
const STRAY_DIVERGENCES: f64 = 0.002;

/// The diagnostics of each coordinate; empty for any that are not there yet.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub ess: &'a [Known],
    pub rhat: &'a [Known],
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Finding {
    Mistake(Mistake),
    /// By a typed proposal.
    OutOfReach {
        mass: f64,
    },

    Reducible,
    Periodic {
        period: usize,
    },
    UnknownTruth {
        reason: Unknown,
    },
    MissedMode {
        axis: usize,
        centre: f64,
        mass: f64,
        was_visited: bool,
    },
    Stuck,
    /// Its steps are too small for floating point to add to where it is.
    Frozen,
    Divergences {
        count: u64,
    },
    ChainsDisagree {
        axis: usize,
        rhat: f64,
    },
    OffTarget {
        axis: usize,
        departure: Departure,
    },

    // The rest are found only in loaded draws.
    NotFinite {
        axis: usize,
    },
    /// Each chain, or each half of one, stays at a value of its own.
    StandApart {
        axis: usize,
    },
    /// Each chain has too few counted draws for any diagnostic.
    TooFewDraws {
        counted: u64,
    },
    /// For the worst of so many columns.
    TooShort {
        axis: usize,
        ess: (EssOf, f64),
        rhat: Known,
        columns: usize,
    },
    LowBfmi {
        chain: usize,
        bfmi: f64,
    },
}

/// The most telling way in which draws differ from the truth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Departure {
    /// The way in from a far-out start is still a large part of them.
    Start {
        share: f64,
    },
    Mean {
        found: f64,
        truth: f64,
    },
    Variance {
        found: f64,
        truth: f64,
    },
    Histogram,
}

pub fn findings(row: &Row, evidence: Evidence) -> Vec<Finding> {
    let mut found = Vec::from_iter(row.mistake().map(Finding::Mistake));
    found.extend(structure(row));
    let mut astray = None;
    if row.length() >= row.draws().skip + FAIR_CHANCE {
        astray = missed_mode(row).or_else(|| off_target(row, evidence));
        if astray.is_some()
            && row.mistake().is_none()
            && let Some(mass) = out_of_reach(row).filter(|&mass| mass > VISIBLE_GAP)
        {
            return vec![Finding::OutOfReach { mass }];
        }
        found.extend(stuck(row));

        found.extend(astray);
        found.extend(disagreement(row, evidence));
    }
    found.extend(divergences(row, astray.is_none() && row.reference().is_ok()));
    found
}

fn stuck(row: &Row) -> Option<Finding> {
    if row.process.acceptance().is_ok_and(|rate| rate < 0.01) {
        return Some(Finding::Stuck);
    }
    let (draws, summary) = (row.draws(), row.draws().summary(0));
    let may_rest = draws.columns[0].is_discrete || draws.are_independent;
    (summary.min == summary.max && !may_rest).then_some(Finding::Frozen)
}

/// What stands in the way, whatever the draws.
pub(super) fn structure(row: &Row) -> Option<Finding> {
    let period = row.subject.as_ref()?.period();
    match row.reference() {
        Err(Unknown::NoUniqueStationary) => Some(Finding::Reducible),
        Ok(_) if period > 1 => Some(Finding::Periodic { period }),
        Ok(_) | Err(Unknown::Pending | Unknown::NoTarget) => None,
        Err(reason) => Some(Finding::UnknownTruth { reason }),
    }
}

pub(super) fn missed_mode(row: &Row) -> Option<Finding> {
    let draws = row.draws();
    let is_young = !draws.are_independent && row.length() < draws.skip + SHARES_SETTLE;
    let least = if is_young { 0.0 } else { MISSED };
    // The states of a finite chain have no order, and so no modes.
    (0..draws.columns.len().min(2)).filter(|&axis| !draws.columns[axis].is_discrete).find_map(
        |axis| {
            let shares = row.draws().shares(axis);
            row.marginal(axis).ok()?.modes().into_iter().find_map(|mode| {
                let share = math::sum(shares.get(mode.slots)?);
                let (centre, mass, was_visited) = (mode.centre, mode.mass, share > 0.0);
                (mass > 0.05 && share <= least * mass).then_some(Finding::MissedMode {
                    axis,
                    centre,
                    mass,
                    was_visited,
                })
            })
        },
    )
}

/// Leaving the support is no fault: at a hard edge any path may, and is then simply not followed.
fn divergences(row: &Row, is_on_target: bool) -> Option<Finding> {
    let count = row.draws().divergences() - row.draws().exits();
    let allowed = if is_on_target {
        2.0 + FEW_DIVERGENCES * row.process.steps() as f64
    } else if row.posterior().is_some() || row.is_hidden {
        1.0 + STRAY_DIVERGENCES * row.process.steps() as f64
    } else {
        0.0
    };
    (count as f64 > allowed).then_some(Finding::Divergences { count })
}

fn disagreement(row: &Row, evidence: Evidence) -> Option<Finding> {
    let known =
        evidence.rhat.iter().enumerate().filter_map(|(axis, rhat)| Some((axis, rhat.ok()?)));
    let (axis, rhat) = known.max_by(|a, b| a.1.total_cmp(&b.1))?;
    (row.draws().chains.len() > 1 && rhat > DISAGREEMENT)
        .then_some(Finding::ChainsDisagree { axis, rhat })
}

/// Judged on the histogram, whose errors are bounded: a heavy tail's sample variance is wild even
/// for independent draws.
fn off_target(row: &Row, evidence: Evidence) -> Option<Finding> {
    if row.draws().are_independent {
        return None;
    }
    let counted = (row.length() - row.draws().skip) as f64;
    let allowed_distance = FAR_OFF * (LONG_ENOUGH / counted).sqrt().max(1.0);
    // One slow coordinate slows all; and draws that alternate sides flatter the ESS of the mean.
    let least_ess = evidence.ess.iter().flatten().copied().reduce(f64::min);
    let worth = least_ess.map(|ess| ess.min(0.25 * row.draws().counted() as f64));
    let allowed_gap = worth.map_or(1.0, |worth| (BEYOND_CHANCE / worth.sqrt()).max(VISIBLE_GAP));

    let excess = |axis: usize| {
        let (shares, marginal) = (row.draws().shares(axis), row.marginal(axis).ok()?);
        let mass = &marginal.mass;
        if let Some(share) = way_in(row.start(axis), marginal, &shares) {
            return Some((f64::INFINITY, axis, Departure::Start { share }));
        }
        let running = shares.iter().zip(mass).scan(0.0, |gap: &mut f64, (share, mass)| {
            *gap += share - mass;
            Some(gap.abs())
        });
        let distance = math::total_variation(&shares, mass);
        let is_off = distance > allowed_distance || running.fold(0.0, f64::max) > allowed_gap;
        is_off.then(|| (distance, axis, departure(row.draws().summary(axis), marginal)))
    };
    let worst =
        (0..row.draws().columns.len()).filter_map(excess).max_by(|a, b| a.0.total_cmp(&b.0));
    worst.map(|(_, axis, departure)| Finding::OffTarget { axis, departure })
}

/// The share of the draws beyond the plot on the side of a start that is out there, if it is undue.
fn way_in(start: f64, marginal: &Marginal, shares: &[f64]) -> Option<f64> {
    let slot = marginal.bins.slot()(start);
    let share = *shares.get(slot).filter(|_| slot == 0 || slot > marginal.bins.count)?;
    (share > 3.0 * marginal.mass[slot] + 0.02).then_some(share)
}

fn departure(summary: Summary, marginal: &Marginal) -> Departure {
    let (Ok(mean), Ok(variance), Some(found)) =
        (marginal.mean, marginal.variance, summary.variance())
    else {
        return Departure::Histogram;
    };
    let (shift, stretch) =
        ((summary.mean - mean).abs() / variance.sqrt(), 0.5 * (found / variance).ln().abs());
    if shift.max(stretch) < 0.05 {
        Departure::Histogram
    } else if shift > stretch {
        Departure::Mean { found: summary.mean, truth: mean }
    } else {
        Departure::Variance { found, truth: variance }
    }
}
