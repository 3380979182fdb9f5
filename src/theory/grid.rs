//! Equal cells over the target, and the moves between them.

use super::Walk;
use crate::math;
use crate::sampler::{Local, Step};
use crate::unknown::Unknown;

/// The grid ends where a feature-sized cell would hold less than e⁻²⁵ of the probability.
pub const NEGLIGIBLE: f64 = -25.0;

pub struct Extent {
    pub low: f64,
    pub high: f64,
    /// Whether each end is an edge of the support, with real probability beside it.
    pub walls: [bool; 2],
}

pub struct Grid {
    pub width: f64,
    pub x: Vec<f64>,
    pub log_pi: Vec<f64>,
    pub mass: Vec<f64>,
}

impl Walk<'_> {
    pub fn log_pi(&self, x: f64) -> f64 {
        self.meter.count(self.target.density.cost());
        self.target.log_pi(&[x]).max(f64::NEG_INFINITY)
    }

    /// A jump inside a cell would spoil every grid alike, so that their agreement would prove nothing.
    pub async fn extent(&self) -> Result<Extent, Unknown> {
        let (outline, floor) =
            (&self.line.outline, self.line.log_z - self.line.scale.ln() + NEGLIGIBLE);
        let end = |inside: usize, outside: usize| {
            let beyond = outline.get(outside).unwrap_or(&outline[inside]).0;
            let (end, beyond) =
                math::bisect(outline[inside].0, beyond, &|x| self.log_pi(x) > floor);
            (end, self.log_pi(beyond) == f64::NEG_INFINITY)
        };
        let first = outline.iter().position(|point| point.1 > floor).unwrap_or(0);
        let last = outline.iter().rposition(|point| point.1 > floor).unwrap_or(0);
        let ((low, left_wall), (high, right_wall)) =
            (end(first, first.wrapping_sub(1)), end(last, last + 1));
        let margin = 1e-6 * (high - low);
        match self
            .line
            .has_jump(&|x| self.log_pi(x), (low + margin, high - margin), self.meter)
            .await
        {
            true => Err(Unknown::DensityJumps),
            false => Ok(Extent { low, high, walls: [left_wall, right_wall] }),
        }
    }

    /// The widest cell that resolves the target and the proposal.
    pub fn widest_cell(&self) -> f64 {
        let proposal = self.proposal;
        let local = proposal.step / if proposal.local == Local::Uniform { 10.0 } else { 1.5 };
        let used = |size: f64, unused: bool| if unused { f64::INFINITY } else { size };
        let of_proposal = used(local, proposal.global_share == 1.0)
            .min(used(proposal.global_sd / 3.0, proposal.global_share == 0.0));
        of_proposal.min(self.line.scale / 3.5)
    }

    pub async fn grid(&self, low: f64, width: f64, cells: usize) -> Grid {
        let x: Vec<f64> = (0..cells).map(|cell| low + (cell as f64 + 0.5) * width).collect();
        let mut log_pi = Vec::with_capacity(cells);
        for some in x.chunks(64) {
            log_pi.extend(some.iter().map(|&x| self.log_pi(x)));
            self.meter.rest().await;
        }
        let top = math::largest(&log_pi);
        let mut mass: Vec<f64> = log_pi
            .iter()
            .map(|log| if log - top > -680.0 { (log - top).exp() } else { 0.0 })
            .collect();
        math::normalise_rows(&mut mass, cells);
        Grid { width, x, log_pi, mass }
    }

    /// The probability density of an accepted move from x to y, each given with its log π.
    pub fn move_density(&self, (x, at_x): (f64, f64), (y, at_y): (f64, f64), cell: f64) -> f64 {
        let local = self.proposal.local_density(y - x, cell) * Step::alpha(at_y - at_x);
        match self.proposal.global_share > 0.0 {
            true => {
                local
                    + self.proposal.global_density(y)
                        * Step::alpha(at_y - at_x + self.proposal.global_log_hastings(x, y))
            }
            false => local,
        }
    }

    /// The probability of an accepted move from a point into each cell.
    pub async fn moves_from(&self, x: f64, grid: &Grid) -> Vec<f64> {
        const PARTS: usize = 8;
        let (from, part) = ((x, self.log_pi(x)), grid.width / PARTS as f64);
        let into = |centre: &f64| {
            let ys =
                (0..PARTS).map(|index| centre + (index as f64 + 0.5) * part - 0.5 * grid.width);
            ys.map(|y| part * self.move_density(from, (y, self.log_pi(y)), part)).sum::<f64>()
        };
        let mut moves = Vec::with_capacity(grid.x.len());
        for some in grid.x.chunks(8) {
            moves.extend(some.iter().map(into));
            self.meter.rest().await;
        }
        moves
    }
}
