//! πₙ: the distribution after n steps from one point, on the histogram's bins.

use super::Walk;
use crate::math;
use crate::task::Effort;
use crate::unknown::Unknown;

const MOST_CELLS: f64 = 640.0;
/// Once the distance is this small, πₙ is π.
const ARRIVED: f64 = 2e-4;
const MOST_STEPS: f64 = 1e12;
/// The distance that defines the mixing time.
pub const MIXED: f64 = 0.25;

pub struct Evolution {
    /// Steps and slot probabilities: every step to 64, then 32 to each doubling.
    snapshots: Vec<(f64, Vec<f64>)>,
    /// Steps, and the total variation distance from the target on the same bins.
    pub distances: Vec<[f64; 2]>,
}

impl Evolution {
    /// The probability of each slot after this many steps.
    pub fn after(&self, steps: f64) -> Vec<f64> {
        let index = self.snapshots.partition_point(|snapshot| snapshot.0 <= steps).max(1);
        let (earlier, before) = &self.snapshots[index - 1];
        let Some((later, after)) = self.snapshots.get(index) else { return before.clone() };
        let share = (steps - earlier) / (later - earlier);
        before.iter().zip(after).map(|(before, after)| before + share * (after - before)).collect()
    }

    /// The first step at which the distance is a quarter or less.
    pub fn mixing_time(&self) -> Option<f64> {
        let index = self.distances.iter().position(|point| point[1] <= MIXED)?;
        let ([earlier, above], [later, below]) =
            (self.distances[index.saturating_sub(1)], self.distances[index]);
        Some(if index == 0 {
            0.0
        } else {
            (earlier + (later - earlier) * (above - MIXED) / (above - below)).ceil()
        })
    }
}

impl Walk<'_> {
    pub async fn evolution(&self, start: f64) -> Result<Evolution, Unknown> {
        let (extent, marginal) = (self.extent().await?, self.marginal);
        let (bins, slot) = (marginal.bins, marginal.bins.slot());
        // A walker that starts in a tail may at first stray a little farther out.
        let stray = 5.0 * self.proposal.step.min(self.line.scale);
        let low = if extent.walls[0] { extent.low } else { extent.low.min(start - stray) };
        let high = if extent.walls[1] { extent.high } else { extent.high.max(start + stray) };
        let widths = [2.5, 1.0]
            .map(|fineness| bins.width / (bins.width * fineness / self.widest_cell()).ceil());
        let width = widths.into_iter().find(|width| (high - low) / width < MOST_CELLS);
        let width = width.ok_or(Unknown::GridTooLarge)?;
        let cells_to = |x: f64| (x - bins.low) / width;
        if [low, high]
            .into_iter()
            .zip(extent.walls)
            .any(|(end, wall)| wall && (cells_to(end) - cells_to(end).round()).abs() > 1e-3)
        {
            return Err(Unknown::EdgeInsideBin);
        }
        let (first, end) = ((cells_to(low) + 1e-3).floor(), (cells_to(high) - 1e-3).ceil());
        let grid = self.grid(bins.low + first * width, width, (end - first) as usize).await;

        // One more state is the start itself, where a walker stays until it first accepts.
        let (size, mut effort) = (grid.x.len() + 1, Effort::default());
        let cells = || grid.x.iter().copied().zip(grid.log_pi.iter().copied());
        let mut matrix = Vec::with_capacity(size * size);
        for state in 0..size {
            let mut row = match cells().nth(state) {
                Some(from) => {
                    cells().map(|to| width * self.move_density(from, to, width)).collect()
                }
                None => self.moves_from(start, &grid).await,
            };
            row.push(0.0);
            row[state] += (1.0 - math::sum(&row)).max(0.0);
            matrix.extend(row);
            effort.spend(40 * size).await;
        }

        let mut distribution: Vec<f64> =
            (0..size).map(|state| f64::from(state == size - 1)).collect();
        let mut evolution = Evolution { snapshots: Vec::new(), distances: Vec::new() };
        let (mut steps, mut stride) = (0.0, 1.0);
        loop {
            let mut slots = vec![0.0; bins.slots()];
            grid.x
                .iter()
                .chain([&start])
                .zip(&distribution)
                .for_each(|(&x, share)| slots[slot(x)] += share);
            evolution.distances.push([steps, math::total_variation(&slots, &marginal.mass)]);
            evolution.snapshots.push((steps, slots));
            if math::total_variation(&distribution, &grid.mass) < ARRIVED || steps > MOST_STEPS {
                return Ok(evolution);
            } else if steps == 64.0 * stride {
                matrix = math::multiply(&matrix, &matrix, size).await;
                math::normalise_rows(&mut matrix, size);
                stride *= 2.0;
            }
            distribution = math::row_times(&distribution, &matrix);
            steps += stride;
            effort.spend(size * size).await;
        }
    }
}
