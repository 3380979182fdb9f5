//! One named quantity, and the bins on which its draws are counted.

use crate::bins::Bins;
use crate::math;

/// How many values are looked at to place the bins.
const GLANCE: usize = 2000;
const MOST_WHOLE_BINS: f64 = 64.0;

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    /// Any text at all, so it must be escaped wherever it is written.
    pub name: String,
    pub bins: Bins,
    /// Each bin holds one whole number.
    pub is_discrete: bool,
    /// A column with a missing or infinite value has no statistics.
    pub is_finite: bool,
}

impl Column {
    pub fn new(name: String, bins: Bins) -> Self {
        Self { name, bins, is_discrete: false, is_finite: true }
    }

    /// From a few early values, with room for the many to come.
    pub fn roomy_bins(values: &[f64]) -> Bins {
        let order = math::sorted(
            &values.iter().copied().filter(|value| value.abs() < 1e300).collect::<Vec<f64>>(),
        );
        let at = |share: f64| quantile(&order, share);
        let (least, low, median, high, most) = (at(0.0), at(0.04), at(0.5), at(0.96), at(1.0));
        let spare = if high > low {
            0.1 * (high - low)
        } else {
            0.1 * median.abs().max(most - least).max(1e-3)
        }
        .max(1e-13 * median.abs())
        .max(1e-200);
        // Each side goes as far again as it takes to get from the median to its quantile.
        let (from, to) = (low - 0.8 * (median - low) - spare, high + 0.8 * (high - median) + spare);
        // Values that keep to one side of 0 have an edge there.
        Bins::new((if least >= 0.0 && most > 0.0 { from.max(0.0) } else { from }, to), 48)
    }

    /// With bins that suit these values, for want of a target to take them from.
    pub fn fitted(name: String, values: &[f64]) -> Self {
        let is_finite = values.iter().all(|value| value.is_finite());
        // An odd stride does not fall in step with draws that alternate.
        let glance =
            values.iter().step_by((values.len() / GLANCE) | 1).filter(|value| value.is_finite());
        let order = math::sorted(&glance.copied().collect::<Vec<f64>>());
        let at = |share: f64| quantile(&order, share);
        let (least, most) = (at(0.0), at(1.0));
        if most - least < MOST_WHOLE_BINS
            && most.abs() < 1e9
            && values.iter().all(|&value| value == value.floor())
        {
            let bins = Bins::new((least - 0.5, most + 0.5), (most - least) as usize + 1);
            return Self { name, bins, is_discrete: true, is_finite };
        }
        // A heavy tail, or a far-out start, would squeeze the bulk into one bin.
        let (low, high) = (at(0.1), at(0.9));
        let reach = if high > low { 2.0 * (high - low) } else { most - least };
        let (low, high) = (least.max(low - reach), most.min(high + reach));
        let margin = (0.02 * (high - low)).max(1e-14 * high.abs()).max(1e-200);
        // Draws that keep to one side of zero have an edge there.
        let from = if low >= 0.0 { (low - margin).max(0.0) } else { low - margin };
        let count = if values.len() < 2000 { 32 } else { 64 };
        let bins = Bins::new((from.max(-1e300), (high + margin).min(1e300)), count);
        Self { name, bins, is_discrete: false, is_finite }
    }
}

fn quantile(order: &[(f64, u32)], share: f64) -> f64 {
    order.get((share * (order.len() as f64 - 1.0)).round() as usize).map_or(0.0, |entry| entry.0)
}
