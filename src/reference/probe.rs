//! A density as searches and integrals see it: never undefined, and with its cost counted.

use super::Distribution;
use super::integral::{Point, Profile};
use crate::task::Meter;

/// About two seconds of work. A density that needs more runs without its truth.
const ALLOWANCE: usize = 2_000_000_000;
/// What a search or a rule spends on each value, beside the density's own cost.
const OVERHEAD: usize = 40;

pub struct Probe<'a> {
    pub distribution: &'a dyn Distribution,
    pub beta: f64,
    pub meter: Meter,
    pub dimension: usize,
    cost: usize,
}

impl<'a> Probe<'a> {
    pub fn new(distribution: &'a dyn Distribution, beta: f64) -> Self {
        let (dimension, cost) = (distribution.dimension(), distribution.cost() + OVERHEAD);
        Self { distribution, beta, meter: Meter::new(ALLOWANCE), dimension, cost }
    }

    /// −∞ outside the support; and everywhere once the allowance is spent, which ends any search.
    #[inline(always)]
    pub fn log_pi(&self, x: &[f64]) -> f64 {
        self.meter.count(self.cost);
        if self.meter.is_spent() {
            return f64::NEG_INFINITY;
        }
        let log_pi = self.beta * self.distribution.log_p(x);
        if log_pi.is_nan() { f64::NEG_INFINITY } else { log_pi }
    }

    pub fn signs(&self, x: &[f64], values: &mut Vec<f64>) {
        self.meter.count(self.cost);
        self.distribution.signs(x, values);
    }

    pub fn components(&self, x: &[f64], values: &mut Vec<f64>) {
        self.meter.count(self.cost);
        self.distribution.components(x, values);
    }

    pub fn is_accurate(&self, x: &[f64], log_pi: f64) -> bool {
        self.meter.count(2 * self.cost);
        self.beta * self.distribution.rounding_error(x) < 1e-6 * log_pi.abs().max(10.0)
    }
}

/// A line along one axis of a density in one or two dimensions.
#[derive(Clone, Copy)]
pub struct Cut<'a> {
    pub probe: &'a Probe<'a>,
    pub axis: usize,
    /// The value of the other coordinate, if there is one.
    pub other: f64,
}

impl Cut<'_> {
    #[inline(always)]
    pub fn with<T>(&self, x: f64, ask: impl FnOnce(&[f64]) -> T) -> T {
        let point = if self.axis == 0 { [x, self.other] } else { [self.other, x] };
        ask(&point[..self.probe.dimension])
    }

    /// The places at which the formula has an edge, a kink or perhaps a narrow peak.
    pub async fn roots(&self, hints: &[f64]) -> Vec<f64> {
        let signs = |x: f64, values: &mut Vec<f64>| self.with(x, |x| self.probe.signs(x, values));
        super::integral::roots(&signs, hints, &self.probe.meter).await
    }
}

impl Profile for Cut<'_> {
    #[inline(always)]
    async fn at(&self, x: f64) -> Point {
        Point::plain(self.with(x, |x| self.probe.log_pi(x)))
    }

    fn is_accurate(&self, x: f64, point: &Point) -> bool {
        self.with(x, |x| self.probe.is_accurate(x, point.log))
    }

    fn is_rounded_away(&self, x: f64) -> bool {
        self.with(x, |x| {
            self.probe.log_pi(x) == f64::NEG_INFINITY
                && !self.probe.is_accurate(x, f64::NEG_INFINITY)
        })
    }
}
