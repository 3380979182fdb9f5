//! What a density can tell of itself, to help in working out the truth.

use super::Marginal;
use crate::bins::Range;
use crate::density::Density;

/// What is known about a density beyond its values, and is kept from samplers. Nothing here is
/// needed: the rest is worked out numerically unless a target knows better.
pub trait Distribution: Density {
    fn start(&self) -> Option<Vec<f64>> {
        None
    }

    /// Places near which a narrow peak or the edge of the support may lie.
    fn landmarks(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Replaces `values` by the quantities whose zeros are edges, kinks, poles or narrow peaks.
    fn signs(&self, _x: &[f64], values: &mut Vec<f64>) {
        values.clear();
    }

    /// Replaces `values` by the logarithms of a mixture's components.
    fn components(&self, _x: &[f64], values: &mut Vec<f64>) {
        values.clear();
    }

    /// A bound on what cancellation has done to log p.
    fn rounding_error(&self, _x: &[f64]) -> f64 {
        0.0
    }

    /// A range that plots keep to while it fits, so that axes hold still under a slider.
    fn frame(&self) -> Option<Range> {
        None
    }

    /// The marginals of the first two coordinates. Any further ones are like the second.
    fn marginals(&self, _beta: f64) -> Option<[Marginal; 2]> {
        None
    }

    /// Where a crossing between two modes begins, and the point that it has to pass.
    fn crossing(&self) -> Option<(f64, f64)> {
        None
    }
}
