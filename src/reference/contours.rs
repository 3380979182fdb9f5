//! The density in the plane of the first two coordinates, as contour lines.

use super::Probe;
use crate::math;

/// The probabilities, of what is in view, that the contours enclose.
const ENCLOSED: [f64; 3] = [0.5, 0.9, 0.99];

pub struct Contours {
    /// The mean density, as a share of the highest.
    pub mean_height: f64,
    /// The closed lines at each level, from the highest. All turn the same way about the higher ground.
    pub levels: [Vec<Vec<[f64; 2]>>; 3],
}

impl Contours {
    const SIDE: usize = 128;
    /// How far the log-density is followed below its top.
    const DEPTH: f64 = 60.0;

    /// Any further coordinates are independent of the first two, and are held at zero.
    pub async fn new(probe: &Probe<'_>, ranges: [(f64, f64); 2]) -> Self {
        let mut logs = Self::grid(probe, ranges).await;
        let heights: Vec<f64> =
            logs.iter().map(|&log| if log > -16.0 { log.exp() } else { 0.0 }).collect();
        Self::dig_moat(&mut logs);
        let seen: Vec<f64> = heights.into_iter().filter(|&height| height > 0.0).collect();
        let (order, total) = (math::sorted(&seen), math::sum(&seen));
        let level = |enclosed: f64| {
            let mut outside = 0.0;
            order
                .iter()
                .find(|entry| {
                    outside += entry.0;
                    outside >= (1.0 - enclosed) * total
                })
                .map_or(0.0, |entry| entry.0.ln() - 1e-9)
        };
        let lines_at = |enclosed: f64| lines_at(&logs, ranges, level(enclosed));
        Self { levels: ENCLOSED.map(lines_at), mean_height: total / logs.len() as f64 }
    }

    /// At these shares of the highest density in view.
    pub async fn at_heights(
        probe: &Probe<'_>,
        ranges: [(f64, f64); 2],
        heights: &[f64],
    ) -> Vec<Vec<[f64; 2]>> {
        let mut logs = Self::grid(probe, ranges).await;
        Self::dig_moat(&mut logs);
        heights.iter().flat_map(|height| lines_at(&logs, ranges, height.ln())).collect()
    }

    /// The log-density at each node, less the highest.
    async fn grid(probe: &Probe<'_>, ranges: [(f64, f64); 2]) -> Vec<f64> {
        let (mut point, mut logs) = (vec![0.0; probe.dimension], Vec::new());
        for row in 0..Self::SIDE {
            logs.extend((row * Self::SIDE..(row + 1) * Self::SIDE).map(|index| {
                point[..2].copy_from_slice(&place(ranges, cell(index)));
                probe.log_pi(&point)
            }));
            probe.meter.rest().await;
        }
        let top = math::largest(&logs);
        logs.iter_mut().for_each(|log| *log = (*log - top).max(-Self::DEPTH));
        logs
    }

    /// It closes the lines that would leave the grid.
    fn dig_moat(logs: &mut [f64]) {
        for (index, log) in logs.iter_mut().enumerate() {
            if cell(index).iter().any(|&at| at == 0.0 || at == (Self::SIDE - 1) as f64) {
                *log = -Self::DEPTH;
            }
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = &Vec<[f64; 2]>> {
        self.levels.iter().flatten()
    }
}

fn place(ranges: [(f64, f64); 2], cell: [f64; 2]) -> [f64; 2] {
    [0, 1].map(|axis| {
        ranges[axis].0
            + (cell[axis] + 0.5) / Contours::SIDE as f64 * (ranges[axis].1 - ranges[axis].0)
    })
}

fn lines_at(logs: &[f64], ranges: [(f64, f64); 2], level: f64) -> Vec<Vec<[f64; 2]>> {
    let placed = |line: Vec<[f64; 2]>| line.into_iter().map(|cell| place(ranges, cell)).collect();
    contours(logs, level).into_iter().map(placed).collect()
}

fn cell(index: usize) -> [f64; 2] {
    [(index % Contours::SIDE) as f64, (index / Contours::SIDE) as f64]
}

/// Marching squares. Edge 2i joins node i to its right-hand neighbour, and edge 2i + 1 to the one above.
fn contours(values: &[f64], level: f64) -> Vec<Vec<[f64; 2]>> {
    const SIDE: usize = Contours::SIDE;
    let mut next = vec![None; 2 * values.len()];
    for corner in (0..SIDE * (SIDE - 1)).filter(|corner| corner % SIDE != SIDE - 1) {
        let inside =
            [corner, corner + 1, corner + 1 + SIDE, corner + SIDE].map(|node| values[node] > level);
        let edges = [2 * corner, 2 * corner + 3, 2 * (corner + SIDE), 2 * corner + 1];
        for leaving in (0..4).filter(|&side| inside[side] && !inside[(side + 1) % 4]) {
            let entering =
                (leaving + 1..leaving + 4).find(|side| inside[(side + 1) % 4]).unwrap_or(leaving)
                    % 4;
            next[edges[leaving]] = Some(edges[entering] as u32);
        }
    }
    let crossing = |edge: usize| {
        let (node, axis) = (edge / 2, edge % 2);
        let mut point = cell(node);
        point[axis] += (level - values[node]) / (values[node + [1, SIDE][axis]] - values[node]);
        point
    };
    let mut lines = Vec::new();
    for first in 0..2 * values.len() {
        let mut edge = first;
        if next[edge].is_some() {
            let mut line = vec![crossing(edge)];
            while let Some(following) = next[edge].take() {
                edge = following as usize;
                line.push(crossing(edge));
            }
            lines.push(line);
        }
    }
    lines
}
