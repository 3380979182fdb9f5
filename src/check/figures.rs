//! Chooses the figure that best shows how a marginal is wrong.

use super::margin::{Margin, Test};
use super::{Departure, is_finite_chain};
use crate::math;
use crate::reference::Marginal;

/// `failed` is the test that failed most clearly.
pub fn departure(margin: &Margin, truth: &Marginal, failed: &Test) -> Departure {
    // Wrong weights move the mean too, so a weight that is nearly as far off is the better figure.
    let is_as_large = |test: &&Test| test.estimate.mean.abs() >= 0.9 * failed.estimate.mean.abs();
    if let Some(index) = margin.tests.iter().filter(is_as_large).find_map(|test| test.mode) {
        let mode = &margin.visits.modes[index];
        let found = math::sum(&margin.shares[mode.slots.clone()]);
        let (centre, expected) = (mode.centre, mode.mass);
        return match is_finite_chain(truth) {
            true => Departure::Share { range: (centre, centre), found, expected },
            false => Departure::Weight { centre, found, expected },
        };
    }
    if let (Some(mean), Some(sd)) = (truth.mean.ok(), truth.variance.ok().map(f64::sqrt)) {
        // Both are on the scale of a standardised score.
        let shift = (margin.mean - mean).abs() / sd;
        let stretch = std::f64::consts::SQRT_2 * (margin.sd / sd).ln().abs();
        let explains_it = shift.max(stretch) > 0.6 * failed.estimate.mean.abs();
        if explains_it && margin.sd.is_finite() {
            return match shift > stretch {
                true => Departure::Mean { found: margin.mean, expected: mean },
                false => Departure::Sd { found: margin.sd, expected: sd },
            };
        }
    }
    worst_range(&margin.shares, truth)
}

/// The range whose share is furthest off: from where the two CDFs differ most one way to where
/// they differ most the other way.
fn worst_range(shares: &[f64], truth: &Marginal) -> Departure {
    let (mut excess, mut least, mut most) = (0.0, (0.0, 0), (0.0, 0));
    for (slot, (share, mass)) in shares.iter().zip(&truth.mass).enumerate() {
        excess += share - mass;
        if excess < least.0 {
            least = (excess, slot + 1);
        } else if excess > most.0 {
            most = (excess, slot + 1);
        }
    }
    let slots = least.1.min(most.1)..least.1.max(most.1);
    let edge = |slot: usize| match slot {
        0 => f64::NEG_INFINITY,
        _ if slot == shares.len() => f64::INFINITY,
        _ => truth.bins.edge(slot - 1),
    };
    Departure::Share {
        range: (edge(slots.start), edge(slots.end)),
        found: math::sum(&shares[slots.clone()]),
        expected: math::sum(&truth.mass[slots]),
    }
}
