//! Puts a kernel on a grid.

use super::Walk;
use super::grid::{Extent, Grid};
use super::network::Network;
use crate::sampler::Local;
use crate::task::Effort;

const MOST_LINKS: f64 = 1.2e6;
const MOST_WORK: f64 = 1.2e9;

/// A kernel on a grid.
pub struct Discrete {
    pub grid: Grid,
    pub network: Network,
    /// For each cell: its mass times the probability of moving to another, and of being accepted.
    pub leaving: Vec<f64>,
    pub accepted: Vec<f64>,
}

impl Walk<'_> {
    /// A cell boundary falls on each wall, or else on the divide. `None` if that is too much work.
    pub async fn discretise(
        &self,
        extent: &Extent,
        divide: Option<f64>,
        fineness: usize,
    ) -> Option<Discrete> {
        let length = extent.high - extent.low;
        let mut width = length / (length / self.widest_cell()).ceil().max(48.0);
        let mut low = extent.low;
        if let Some(divide) = divide {
            // With one wall, the cells can fit both it and the divide.
            let reach = match extent.walls {
                [true, false] => divide - extent.low,
                [false, true] => extent.high - divide,
                _ => width,
            };
            width = reach / (reach / width).ceil();
            low = if extent.walls[0] {
                low
            } else {
                divide - ((divide - low) / width).ceil() * width
            };
        }
        let cells = ((extent.high - low) / width - 1e-6).ceil() * fineness as f64;
        width /= fineness as f64;

        let reach = match self.proposal.local {
            _ if self.proposal.global_share > 0.0 => length,
            Local::Uniform => self.proposal.step,
            // The higher the barrier, the longer the leaps that matter for crossing it.
            Local::Gaussian => {
                self.proposal.step * (2.0 * (20.0 + self.barrier())).sqrt().min(38.0)
            }
        };
        let band = (reach / width + 1.0).min(cells);
        if cells * band > MOST_LINKS || cells * band * band > MOST_WORK || cells.is_nan() {
            return None;
        }
        Some(self.connect(self.grid(low, width, cells as usize).await, band as usize).await)
    }

    /// The drop in log π from the highest point to the lowest between the modes.
    fn barrier(&self) -> f64 {
        let peaks = || self.line.peaks.iter().copied();
        let (first, last) = (peaks().fold(f64::MAX, f64::min), peaks().fold(f64::MIN, f64::max));
        let between = || {
            self.line
                .outline
                .iter()
                .filter(|point| (first..=last).contains(&point.0))
                .map(|point| point.1)
        };
        (between().fold(f64::MIN, f64::max) - between().fold(f64::MAX, f64::min)).max(0.0)
    }

    async fn connect(&self, grid: Grid, band: usize) -> Discrete {
        let (mass, width, cells) = (&grid.mass, grid.width, grid.mass.len());
        let local: Vec<f64> = (0..=band)
            .map(|gap| width * self.proposal.local_density(gap as f64 * width, width))
            .collect();
        let global: Vec<f64> =
            grid.x.iter().map(|&y| width * self.proposal.global_density(y)).collect();
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let (mut links, mut effort) = (vec![0.0; cells * band], Effort::default());
        for (i, links) in links.chunks_mut(band).enumerate() {
            for (j, link) in (i + 1..cells).zip(links) {
                *link = local[j - i] * least(mass[i], mass[j])
                    + least(mass[i] * global[j], mass[j] * global[i]);
            }
            effort.spend(3 * band).await;
        }
        let network = Network { band, links, leaks: vec![0.0; cells] };
        let leaving = network.inflow(&vec![1.0; cells]);
        // A proposal into the same cell counts as accepted.
        let accepted =
            (0..cells).map(|cell| leaving[cell] + mass[cell] * (local[0] + global[cell])).collect();
        Discrete { grid, network, leaving, accepted }
    }
}
