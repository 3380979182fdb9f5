//! The true distribution of one coordinate, on the bins that its histogram uses.

use super::Line;
use super::integral::Curve;
use crate::bins::{Bins, Range, steady_range};
use crate::task::Meter;
use crate::unknown::{Known, Unknown};
use crate::{math, scout, text};

/// A stretch of slots between two deep valleys of the density.
#[derive(Clone)]
pub struct Mode {
    pub slots: std::ops::Range<usize>,
    pub mass: f64,
    pub centre: f64,
}

#[derive(Clone)]
pub struct Marginal {
    pub bins: Bins,
    /// The probability of each slot.
    pub mass: Vec<f64>,
    /// Points on the normalised density; none for a finite chain.
    pub curve: Vec<[f64; 2]>,
    pub mean: Known,
    pub variance: Known,
    /// Where nearly all the probability lies.
    pub bulk: Range,
}

impl Marginal {
    fn from_cdf(
        bins: Bins,
        cdf: &dyn Fn(f64) -> f64,
        bulk: Range,
        (mean, variance): (Known, Known),
    ) -> Self {
        let below: Vec<f64> = [0.0]
            .into_iter()
            .chain((0..=bins.count).map(|edge| cdf(bins.edge(edge))))
            .chain([1.0])
            .collect();
        let mass = below.windows(2).map(|pair| (pair[1] - pair[0]).max(0.0)).collect();
        Self { bins, mass, curve: Vec::new(), mean, variance, bulk }
    }

    pub(super) async fn of_curve(
        curve: &Curve,
        line: &Line,
        density: &dyn Fn(f64) -> f64,
        (mean, variance): (Known, Known),
        frame: Option<Range>,
        meter: &Meter,
    ) -> Self {
        let between = |tail: f64| (curve.quantile(tail), curve.quantile(1.0 - tail));
        let width = |(low, high): Range| high - low;
        // A variance can exist, and still owe nearly everything to a tail that would fill the plot.
        let has_far_tails = |tail: f64| width(between(tail)) > 30.0 * width(between(0.04));
        let bulk = between(scout::tail_share(
            mean != Err(Unknown::NoMean) && !has_far_tails(0.01),
            variance.is_ok() && !has_far_tails(0.001),
        ));
        let bins = Bins::resolving(steady_range(bulk, frame), line.scale);
        // Peaks narrower than a pixel still get their true height.
        let near_peaks =
            line.peaks.iter().take(8).flat_map(|&peak| {
                math::spaced((peak - 4.0 * line.scale, peak + 4.0 * line.scale), 32)
            });
        let xs: Vec<f64> = math::spaced(bins.range(), 384).chain(near_peaks).collect();
        let mut points = Vec::with_capacity(xs.len());
        for (x, _) in math::sorted(&xs) {
            // A formula such as sin(x)/x is undefined at one round number, which is no hole in its curve.
            let height = Some(density(x)).filter(|&height| height > 0.0);
            points.push([x, height.unwrap_or_else(|| density(x + 1e-6 * bins.width))]);
            meter.rest().await;
        }
        Self { curve: points, ..Self::from_cdf(bins, &|x| curve.cdf(x), bulk, (mean, variance)) }
    }

    pub fn normal(mean: f64, sd: f64, frame: Option<Range>) -> Self {
        let bulk = (mean - 3.1 * sd, mean + 3.1 * sd);
        let bins = Bins::resolving(steady_range(bulk, frame), sd);
        let curve = math::spaced(bins.range(), 256)
            .map(|x| [x, math::normal_log_density(x, mean, sd).exp()])
            .collect();
        Self {
            curve,
            ..Self::from_cdf(
                bins,
                &|x| math::normal_cdf((x - mean) / sd),
                bulk,
                (Ok(mean), Ok(sd * sd)),
            )
        }
    }

    /// A coordinate that is normal given another one, which is itself normal. Each pair holds a
    /// mean and a standard deviation, but `moments` ends in a variance. `tail` may lie off the plot.
    pub fn of_conditional(
        other: Range,
        given: &dyn Fn(f64) -> Range,
        moments: Range,
        tail: f64,
    ) -> Self {
        let steps = (160.0 * other.1.clamp(1.5, 10.0)) as usize;
        let part = |z: f64| {
            (
                math::normal_log_density(z, 0.0, 1.0).exp() * 12.0 / steps as f64,
                given(other.0 + other.1 * z),
            )
        };
        let parts: Vec<(f64, Range)> = math::spaced((-6.0, 6.0), steps).map(part).collect();
        let cdf = |x: f64| {
            parts
                .iter()
                .map(|(weight, (mean, sd))| weight * math::normal_cdf((x - mean) / sd))
                .sum::<f64>()
        };
        let quantile = |p: f64| {
            let spread = |t: f64| libm::sinh(t) * 1e-3;
            // Twenty halvings place an axis, and each one is a sum over all the parts.
            spread((0..20).fold(0.0, |t, halving| {
                t + (256.0 * 0.5f64.powi(halving)).copysign(p - cdf(spread(t)))
            }))
        };
        let bulk = (quantile(tail), quantile(1.0 - tail));
        let bins = Bins::new(steady_range(bulk, None), 64);
        let fine: Vec<[f64; 2]> = math::spaced(bins.range(), 192).map(|x| [x, cdf(x)]).collect();
        let slope = |pair: &[[f64; 2]]| {
            [0.5 * (pair[0][0] + pair[1][0]), (pair[1][1] - pair[0][1]) / (pair[1][0] - pair[0][0])]
        };
        let variance = if moments.1.is_finite() { Ok(moments.1) } else { Err(Unknown::TooLarge) };
        Self {
            curve: fine.windows(2).map(slope).collect(),
            ..Self::from_cdf(bins, &cdf, bulk, (Ok(moments.0), variance))
        }
    }

    /// Of the states 1, 2, …, which have these probabilities.
    pub fn of_states(pi: &[f64]) -> Self {
        let bins = Bins::of_states(pi.len());
        let moment = |f: &dyn Fn(f64) -> f64| {
            pi.iter().zip(1..).map(|(share, state)| share * f(f64::from(state))).sum::<f64>()
        };
        let mean = moment(&|state| state);
        let moments = (Ok(mean), Ok(moment(&|state| (state - mean).powi(2))));
        Self::from_cdf(bins, &|x| moment(&|state| f64::from(state < x)), bins.range(), moments)
    }

    /// The middle of the bin that holds the median.
    pub fn median(&self) -> Option<f64> {
        let mut below = 0.0;
        let slot = self.mass.iter().position(|mass| {
            below += mass;
            below >= 0.5
        })?;
        Some(text::round_to(self.bins.edge(slot) - 0.5 * self.bins.width, 0.1 * self.bins.width))
    }

    /// Splits the slots wherever the density dips to under half of the peaks on both sides.
    pub fn modes(&self) -> Vec<Mode> {
        let mut modes = Vec::new();
        let mut close = |slots: std::ops::Range<usize>, peak: usize| {
            let centre = self.bins.edge(peak) - 0.5 * self.bins.width;
            modes.push(Mode { mass: math::sum(&self.mass[slots.clone()]), slots, centre });
        };
        let (mut first, mut peak, mut valley) = (0, 1, 1);
        for slot in 1..self.mass.len().saturating_sub(1) {
            let mass = self.mass[slot];
            if self.mass[valley] + 1e-9 < 0.5 * mass.min(self.mass[peak]) {
                close(first..valley, peak);
                (first, peak, valley) = (valley, slot, slot);
            } else if mass > self.mass[peak] {
                (peak, valley) = (slot, slot);
            } else if mass <= self.mass[valley] {
                valley = slot;
            }
        }
        if first > 0 {
            close(first..self.mass.len(), peak);
        }
        modes
    }
}
