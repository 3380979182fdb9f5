//! What the tails decide, and no grid can see.

use super::Walk;
use super::grid::{Extent, Grid, NEGLIGIBLE};
use crate::math;
use crate::unknown::{Known, Unknown};

impl Walk<'_> {
    /// log π(x)/q(x) for the global proposal.
    fn log_weight(&self, x: f64) -> f64 {
        self.log_pi(x) - self.line.log_z - self.proposal.global_log_density(x)
    }

    /// The largest such weight; infinite if the proposal's tails are lighter than the target's.
    fn largest_log_weight(&self, extent: &Extent) -> f64 {
        // Farther out, the weight would be the difference of two huge numbers.
        let horizon = 1e4 * extent.high.max(-extent.low).max(self.proposal.global_sd);
        let xs: Vec<f64> =
            self.line.outline.iter().map(|point| point.0).filter(|x| x.abs() < horizon).collect();
        let weights: Vec<f64> = xs.iter().map(|&x| self.log_weight(x)).collect();
        let top = math::largest(&weights);
        match weights
            .iter()
            .position(|&weight| weight == top)
            .and_then(|best| xs.get(best.wrapping_sub(1)..best + 2))
        {
            Some(&[low, best, high]) => {
                self.log_weight(math::maximise(&|x| self.log_weight(x), (low, high), best))
            }
            _ if top < 1e-4 => top,
            _ => f64::INFINITY,
        }
    }

    /// A purely global chain sticks at x for about π(x)/q(x) steps, however far out x is.
    pub fn tails_matter(&self, extent: &Extent) -> Known {
        let log_share = |x: f64| {
            self.log_pi(x)
                + self.log_weight(x)
                + (x - self.line.centre).abs().max(self.line.scale).ln() * 3.0
        };
        let horizon = 1e4 * extent.high.max(-extent.low);
        let most_within = |low: f64, high: f64| {
            let xs = self.line.outline.iter().map(|point| point.0).chain([extent.low, extent.high]);
            xs.filter(|x| (low..=high).contains(x)).map(log_share).fold(f64::MIN, f64::max)
        };
        let tails = [(-horizon, extent.low), (extent.high, horizon)].into_iter().zip(extent.walls);
        let mut open_tails =
            tails.filter(|tail| !tail.1).map(|((low, high), _)| most_within(low, high));
        let matter = self.proposal.global_share == 1.0
            && open_tails.any(|tail| tail > most_within(extent.low, extent.high) - 7.0);
        if matter { Err(Unknown::LightTails) } else { Ok(0.0) }
    }

    /// Whether a grid that stopped well short would give much the same τ, given what each cell adds.
    /// A random walk's τ on a heavy tail grows with the range, so that finer grids agree on a wrong one.
    pub fn is_independent_of_range(&self, grid: &Grid, parts: &[f64]) -> bool {
        let floor = self.line.log_z - self.line.scale.ln() + NEGLIGIBLE + 6.0;
        let is_inner = |log_pi: &f64| *log_pi > floor;
        let first = grid.log_pi.iter().position(is_inner).unwrap_or(0);
        let end = grid.log_pi.iter().rposition(is_inner).map_or(0, |last| last + 1);
        let outer: f64 = parts[..first].iter().chain(&parts[end..]).map(|part| part.abs()).sum();
        outer < 0.002 * math::sum(parts)
    }

    /// Far beyond a light-tailed global proposal, only the local steps inward are accepted.
    pub fn acceptance_far_out(&self, extent: &Extent) -> f64 {
        let share = self.proposal.global_share;
        if share > 0.0 && self.largest_log_weight(extent).is_infinite() {
            0.5 * (1.0 - share)
        } else {
            1.0
        }
    }

    /// The gap where a formula or the tails decide it.
    pub fn gap_without_grid(&self, extent: &Extent) -> Option<Known> {
        if self.proposal.global_share == 1.0 {
            // Liu (1996).
            return Some(Ok((-self.largest_log_weight(extent)).exp().min(1.0)));
        }
        let steepens = |end: f64, outward: f64| {
            let reach = outward * (extent.high - extent.low);
            let [near, middle, far] =
                [0.0, 1.0, 2.0].map(|multiple| self.log_pi(end + multiple * reach));
            far == f64::NEG_INFINITY || middle - far > 1.1 * (near - middle)
        };
        (!steepens(extent.low, -1.0) || !steepens(extent.high, 1.0))
            .then_some(Err(Unknown::SlowTails))
    }
}
