//! The rough shape of a one-dimensional density, by Gauss-Legendre quadrature over its outline.

use super::outline::{self, HORIZON};
use crate::bins::Range;
use crate::task::Meter;
use crate::{math, text};

const MOST_CELLS: usize = 20_000;

type LogPi<'a> = &'a dyn Fn(f64) -> f64;

pub struct Line {
    /// The log of the normalising constant.
    pub log_z: f64,
    /// The size of the finest feature that holds real probability.
    pub scale: f64,
    /// The heaviest peak, rounded; or the median, if that is on an edge.
    pub start: f64,
    /// The share of the probability that the bulk leaves out at each end.
    pub tail: f64,
    /// Each cell's ends, and the probability below it.
    cells: Vec<[f64; 3]>,
}

impl Line {
    /// `None` if no mass is found, or much of it is at a pole or far out. Outside the support,
    /// `log_pi` must give −∞.
    pub async fn survey(log_pi: LogPi<'_>, landmarks: &[f64], meter: &Meter) -> Option<Self> {
        let outline = outline::find(log_pi, landmarks, meter).await;
        let points = &outline.points;
        let least_masses: Vec<f64> = points
            .windows(2)
            .map(|pair| pair[0].1.min(pair[1].1) + (pair[1].0 - pair[0].0).ln())
            .collect();
        let shift = math::largest(&least_masses);
        let heaviest = least_masses.iter().position(|&mass| mass == shift && mass.is_finite())?;
        let (centre, unit) = (points[heaviest].0, points[heaviest + 1].0 - points[heaviest].0);
        if centre.abs() > HORIZON / 1e3 {
            return None;
        }

        let mut integral = Integral {
            log_pi,
            shift,
            centre,
            cells: Vec::new(),
            all: [0.0; 3],
            far: [0.0; 3],
            tiny: 0.0,
        };
        for pair in points.windows(2) {
            let ((low, at_low), (high, at_high)) = (pair[0], pair[1]);
            let lever = 1.0 + (high - centre).abs().max((low - centre).abs()) / unit;
            if at_low.max(at_high) + ((high - low) * lever * lever).ln() > shift - 45.0 {
                integral.refine(low, high, 1e-9 / lever, meter).await;
            }
        }
        let Integral { mut cells, all, far, tiny, .. } = integral;
        if !(all[0].is_finite() && tiny < 1e-3 * all[0]) || far[0] > 1e-3 * all[0] {
            return None;
        }
        cells.iter_mut().for_each(|cell| cell[2] /= all[0]);
        let log_z = shift + all[0].ln();
        let modes = outline.modes(log_z, &|share| quantile(&cells, share));
        let top = modes.top.unwrap_or(quantile(&cells, 0.5));
        let starts = [text::round_to(top, modes.scale / 20.0), top];
        let is_rough = cells.len() >= MOST_CELLS;
        Some(Self {
            log_z,
            scale: modes.scale,
            start: starts.into_iter().find(|&x| log_pi(x).is_finite()).unwrap_or(centre),
            tail: super::tail_share(
                is_rough || far[1] < 1e-4 * all[0] * (modes.scale + (all[1] / all[0]).abs()),
                is_rough || far[2] < 1e-4 * all[2],
            ),
            cells,
        })
    }

    /// Where nearly all the probability lies.
    pub fn bulk(&self) -> Range {
        (quantile(&self.cells, self.tail), quantile(&self.cells, 1.0 - self.tail))
    }
}

/// Linear within a cell.
fn quantile(cells: &[[f64; 3]], probability: f64) -> f64 {
    let index = cells.partition_point(|cell| cell[2] <= probability).max(1) - 1;
    let [low, high, below] = cells[index];
    let above = cells.get(index + 1).map_or(1.0, |cell| cell[2]);
    low + (high - low) * (probability - below) / (above - below)
}

struct Integral<'a> {
    log_pi: LogPi<'a>,
    shift: f64,
    centre: f64,
    cells: Vec<[f64; 3]>,
    /// Moments 0 to 2 about the centre.
    all: [f64; 3],
    /// The size of what the outermost three decades add to each.
    far: [f64; 3],
    /// The mass in cells at the limit of floating point.
    tiny: f64,
}

/// Half of a cell, which may yet be halved again.
struct Half {
    ends: Range,
    moments: [f64; 3],
    depth: usize,
    is_rough: bool,
    is_tiny: bool,
}

impl Integral<'_> {
    /// By the three-point rule, which never touches an end, where the density may jump or be infinite.
    fn moments(&self, (low, high): Range) -> [f64; 3] {
        let (middle, half) = (0.5 * (low + high), 0.5 * (high - low));
        let offset = half * 0.6f64.sqrt();
        let nodes = [
            (middle - offset, half * 5.0 / 9.0),
            (middle, half * 8.0 / 9.0),
            (middle + offset, half * 5.0 / 9.0),
        ];
        nodes.iter().fold([0.0; 3], |sums, &(x, weight)| {
            let (mass, offset) = (weight * ((self.log_pi)(x) - self.shift).exp(), x - self.centre);
            [sums[0] + mass, sums[1] + mass * offset, sums[2] + mass * offset * offset]
        })
    }

    /// The two halves, the right-hand one first.
    fn halve(&self, (low, high): Range, mass: f64, tolerance: f64, depth: usize) -> [Half; 2] {
        let middle = 0.5 * (low + high);
        let halves = [(middle, high), (low, middle)].map(|ends| (ends, self.moments(ends)));
        let error = (halves[1].1[0] + halves[0].1[0] - mass).abs();
        // A narrow peak far from zero is noisy, and halving cannot mend that.
        let noise = mass * (1e-8 + 1e-15 * middle.abs() / (high - low));
        let is_tiny = high - low < (middle.abs() * 1e-14).max(1e-200);
        let is_rough = error > tolerance + noise && !is_tiny && depth < 24;
        halves.map(|(ends, moments)| Half { ends, moments, depth, is_rough, is_tiny })
    }

    async fn refine(&mut self, low: f64, high: f64, tolerance: f64, meter: &Meter) {
        let whole = self.moments((low, high));
        let mut waiting = Vec::from(self.halve((low, high), whole[0], tolerance, 0));
        while let Some(half) = waiting.pop() {
            if half.is_rough && self.cells.len() < MOST_CELLS {
                waiting.extend(self.halve(half.ends, half.moments[0], tolerance, half.depth + 1));
                meter.rest().await;
                continue;
            }
            self.cells.push([half.ends.0, half.ends.1, self.all[0]]);
            math::add_scaled(&mut self.all, 1.0, &half.moments);
            if (0.5 * (half.ends.0 + half.ends.1)).abs() > HORIZON / 1e3 {
                math::add_scaled(&mut self.far, 1.0, &half.moments.map(f64::abs));
            }
            self.tiny += if half.is_tiny { half.moments[0] } else { 0.0 };
        }
        meter.rest().await;
    }
}
