//! The shape of a one-dimensional density whose mass is known: what the exact theory builds on.

use crate::scout::outline::{Modes, Outline};
use crate::task::Meter;
use std::cell::Cell;

type LogPi<'a> = &'a dyn Fn(f64) -> f64;

pub struct Line {
    /// The log of the normalising constant.
    pub log_z: f64,
    /// The size of the finest feature that holds real probability.
    pub scale: f64,
    /// The peaks that hold real probability, heaviest first.
    pub peaks: Vec<f64>,
    /// The heaviest of them; or the median, if that is on an edge.
    pub centre: f64,
    /// Points with their log π, in order, closest together where the density changes.
    pub outline: Vec<(f64, f64)>,
    has_jump: Cell<Option<bool>>,
}

impl Line {
    pub fn new(outline: Outline, log_z: f64, quantile: &dyn Fn(f64) -> f64) -> Self {
        let Modes { places, scale, top } = outline.modes(log_z, quantile);
        let centre = top.unwrap_or_else(|| quantile(0.5));
        Self {
            log_z,
            scale,
            peaks: places,
            centre,
            outline: outline.points,
            has_jump: Cell::new(None),
        }
    }

    /// Whether the density leaps anywhere between two points. `log_pi` must never be NaN.
    pub async fn has_jump(
        &self,
        log_pi: LogPi<'_>,
        (low, high): (f64, f64),
        meter: &Meter,
    ) -> bool {
        if self.has_jump.get().is_none() {
            let mut has_jump = false;
            for pair in self.outline.windows(2).filter(|pair| low <= pair[0].0 && pair[1].0 <= high)
            {
                has_jump = has_jump || self.leaps(log_pi, pair[0], pair[1]);
                meter.rest().await;
            }
            self.has_jump.set(Some(has_jump));
        }
        self.has_jump.get() == Some(true)
    }

    /// The stretch is halved toward its greater change, which dwindles unless it is a leap.
    fn leaps(&self, log_pi: LogPi, mut left: (f64, f64), mut right: (f64, f64)) -> bool {
        for _ in 0..40 {
            if (left.1 - right.1).abs() < 0.005 || left.1.max(right.1) < self.log_z - 600.0 {
                return false;
            }
            let x = 0.5 * (left.0 + right.0);
            let middle = (x, log_pi(x));
            if middle.1 == right.1 || (middle.1 - left.1).abs() > (middle.1 - right.1).abs() {
                right = middle;
            } else {
                left = middle;
            }
        }
        true
    }

    /// The normalised density, from log π.
    pub fn density(&self, log_pi: f64) -> f64 {
        (log_pi.max(f64::NEG_INFINITY) - self.log_z).exp()
    }
}
