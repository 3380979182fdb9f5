//! A one-dimensional density, integrated by adaptive Gauss-Legendre quadrature.

use super::Known;
use super::outline::{self, HORIZON, Peak};
use crate::{math, text};
use std::cell::OnceCell;

pub const NO_SUPPORT: &str =
    "the density is zero or undefined everywhere that was searched, out to ±10¹⁵.";
pub const NO_DECAY: &str = "it cannot be normalised, because the density does not fall away fast enough. \
    Is a minus sign missing, or a bound such as “, x > 0”? The formula is log p, not p.";
const POLE: &str = "it cannot be normalised, because the density has a pole, or a peak too narrow to compute with.";
pub const NO_MEAN: &str = "the tails are too heavy for a mean";
pub const NO_VARIANCE: &str = "the tails are too heavy for a variance";
const TOO_ROUGH: &str = "the density is too rough to integrate";

const MOST_CELLS: usize = 20_000;

type LogPi<'a> = &'a dyn Fn(f64) -> f64;

pub struct Line {
    /// The log of the normalising constant.
    pub log_z: f64,
    pub mean: Known,
    pub variance: Known,
    /// The size of the finest feature that holds real probability.
    pub scale: f64,
    /// The peaks that hold real probability, heaviest first.
    pub peaks: Vec<f64>,
    /// The highest of them, rounded; or the median, if that is on an edge.
    pub start: f64,
    /// Points with their log π, in order, closest together where the density changes.
    pub outline: Vec<(f64, f64)>,
    /// Each cell's ends, and the probability below it.
    cells: Vec<[f64; 3]>,
    has_jump: OnceCell<bool>,
}

impl Line {
    pub fn survey(log_pi: LogPi, landmarks: &[f64]) -> Result<Self, &'static str> {
        let log_pi = &|x| defined(log_pi(x));
        let outline::Outline { points, peaks } = outline::find(log_pi, landmarks);
        let least_masses: Vec<f64> = points
            .windows(2)
            .map(|pair| pair[0].1.min(pair[1].1) + (pair[1].0 - pair[0].0).ln())
            .collect();
        let shift = math::largest(&least_masses);
        let heaviest = least_masses
            .iter()
            .position(|&mass| mass == shift && mass.is_finite())
            .ok_or(NO_SUPPORT)?;
        let (centre, unit) = (points[heaviest].0, points[heaviest + 1].0 - points[heaviest].0);
        if centre.abs() > HORIZON / 1e3 {
            return Err(NO_DECAY);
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
                integral.refine(low, high, integral.moments(low, high), 1e-9 / lever, 0);
            }
        }
        let Integral { mut cells, all, far, tiny, .. } = integral;
        if !(all[0].is_finite() && tiny < 1e-3 * all[0]) {
            return Err(POLE);
        } else if far[0] > 1e-3 * all[0] {
            return Err(NO_DECAY);
        }
        cells.iter_mut().for_each(|cell| cell[2] /= all[0]);
        let mut line = Self {
            log_z: shift + all[0].ln(),
            mean: Err(TOO_ROUGH),
            variance: Err(TOO_ROUGH),
            scale: unit,
            peaks: Vec::new(),
            start: centre,
            outline: points,
            has_jump: OnceCell::new(),
            cells,
        };
        line.describe(log_pi, &peaks);
        if line.cells.len() < MOST_CELLS {
            let offset = all[1] / all[0];
            let variance = all[2] / all[0] - offset * offset;
            let mean_exists = far[1] < 1e-4 * all[0] * (line.scale + offset.abs());
            line.mean = if mean_exists {
                Ok(text::round_to(centre + offset, line.scale * 1e-8))
            } else {
                Err(NO_MEAN)
            };
            line.variance = if far[2] < 1e-4 * all[2] {
                Ok(text::round_to_digits(variance, 8))
            } else {
                Err(NO_VARIANCE)
            };
        }
        Ok(line)
    }

    fn describe(&mut self, log_pi: LogPi, peaks: &[Peak]) {
        let spread = (self.quantile(0.75) - self.quantile(0.25)) / 1.349;
        let lightness: Vec<f64> =
            peaks.iter().map(|peak| self.log_z - peak.log_pi - peak.width.ln()).collect();
        let order = math::sorted(&lightness);
        let heavy: Vec<&Peak> = order
            .iter()
            .filter(|entry| entry.0 < 7.0)
            .map(|entry| &peaks[entry.1 as usize])
            .collect();
        self.scale = heavy
            .iter()
            .filter(|peak| !peak.on_edge)
            .fold(spread, |scale, peak| scale.min(peak.width));
        self.peaks = heavy.iter().map(|peak| peak.x).collect();
        // Of twin peaks, take the right-hand one, as for the wells.
        let twins = heavy
            .iter()
            .filter(|peak| !peak.on_edge && (peak.log_pi - heavy[0].log_pi).abs() < 1e-6);
        let top = twins.map(|peak| peak.x).reduce(f64::max).unwrap_or(self.quantile(0.5));
        let candidates = [text::round_to(top, self.scale / 20.0), top];
        self.start = candidates.into_iter().find(|&x| log_pi(x).is_finite()).unwrap_or(self.start);
    }

    /// Whether the density leaps anywhere between two points. Each stretch of the outline is halved
    /// toward its greater change, which dwindles unless it is a leap.
    pub fn has_jump(&self, log_pi: LogPi, (low, high): (f64, f64)) -> bool {
        let leaps = |pair: &[(f64, f64)]| {
            let (mut left, mut right) = (pair[0], pair[1]);
            for _ in 0..40 {
                if (left.1 - right.1).abs() < 0.005 || left.1.max(right.1) < self.log_z - 600.0 {
                    return false;
                }
                let x = 0.5 * (left.0 + right.0);
                let middle = (x, defined(log_pi(x)));
                let is_on_left =
                    middle.1 == right.1 || (middle.1 - left.1).abs() > (middle.1 - right.1).abs();
                *if is_on_left { &mut right } else { &mut left } = middle;
            }
            true
        };
        *self.has_jump.get_or_init(|| {
            self.outline.windows(2).filter(|pair| low <= pair[0].0 && pair[1].0 <= high).any(leaps)
        })
    }

    pub fn density(&self, log_pi: LogPi, x: f64) -> f64 {
        (defined(log_pi(x)) - self.log_z).exp()
    }

    pub fn cdf(&self, log_pi: LogPi, x: f64) -> f64 {
        let Some(index) = self.cells.partition_point(|cell| cell[0] < x).checked_sub(1) else {
            return 0.0;
        };
        let [low, high, below] = self.cells[index];
        below
            + nodes(low, x.min(high))
                .iter()
                .map(|&(x, weight)| weight * self.density(log_pi, x))
                .sum::<f64>()
    }

    /// Linear within a cell, which is enough to place an axis.
    pub fn quantile(&self, probability: f64) -> f64 {
        let index = self.cells.partition_point(|cell| cell[2] <= probability).max(1) - 1;
        let [low, high, below] = self.cells[index];
        let above = self.cells.get(index + 1).map_or(1.0, |cell| cell[2]);
        low + (high - low) * (probability - below) / (above - below)
    }
}

fn defined(log_pi: f64) -> f64 {
    if log_pi.is_nan() { f64::NEG_INFINITY } else { log_pi }
}

/// The three-point rule, which never touches an end, where the density may jump or be infinite.
fn nodes(low: f64, high: f64) -> [(f64, f64); 3] {
    let (middle, half) = (0.5 * (low + high), 0.5 * (high - low));
    let offset = half * 0.6f64.sqrt();
    [
        (middle - offset, half * 5.0 / 9.0),
        (middle, half * 8.0 / 9.0),
        (middle + offset, half * 5.0 / 9.0),
    ]
}

struct Integral<'a> {
    log_pi: LogPi<'a>,
    shift: f64,
    centre: f64,
    cells: Vec<[f64; 3]>,
    /// Moments 0 to 2 about the centre.
    all: [f64; 3],
    /// The size of what the outermost three decades add to each. A moment exists if that is nothing.
    far: [f64; 3],
    /// The mass in cells at the limit of floating point.
    tiny: f64,
}

impl Integral<'_> {
    fn moments(&self, low: f64, high: f64) -> [f64; 3] {
        nodes(low, high).iter().fold([0.0; 3], |sums, &(x, weight)| {
            let (mass, offset) = (weight * ((self.log_pi)(x) - self.shift).exp(), x - self.centre);
            [sums[0] + mass, sums[1] + mass * offset, sums[2] + mass * offset * offset]
        })
    }

    fn refine(&mut self, low: f64, high: f64, whole: [f64; 3], tolerance: f64, depth: usize) {
        let middle = 0.5 * (low + high);
        let halves =
            [(low, middle), (middle, high)].map(|(low, high)| (low, high, self.moments(low, high)));
        let error = (halves[0].2[0] + halves[1].2[0] - whole[0]).abs();
        // A narrow peak far from zero is noisy, and halving cannot mend that.
        let noise = whole[0] * (1e-8 + 1e-15 * middle.abs() / (high - low));
        let is_tiny = high - low < (middle.abs() * 1e-14).max(1e-200);
        for (low, high, moments) in halves {
            if error > tolerance + noise && !is_tiny && depth < 24 && self.cells.len() < MOST_CELLS
            {
                self.refine(low, high, moments, tolerance, depth + 1);
                continue;
            }
            self.cells.push([low, high, self.all[0]]);
            math::add_scaled(&mut self.all, 1.0, &moments);
            math::add_scaled(
                &mut self.far,
                f64::from(middle.abs() > HORIZON / 1e3),
                &moments.map(f64::abs),
            );
            self.tiny += if is_tiny { moments[0] } else { 0.0 };
        }
    }
}
