//! The mass matrix, as a change of variables: x = A z, where z should look like a standard normal.
//!
//! A is fitted to draws and their gradients together (Seyboldt, Carlson and Carpenter's nutpie). If
//! the target is normal, any few more points than dimensions give its covariance exactly, however
//! far out they lie. That is what lets the warm-up be short.

use crate::math::matrix::Banded;
use crate::math::{self, matrix};
use std::rc::Rc;

/// The most dimensions of a dense metric, whose fit takes time in proportion to their cube.
pub const MOST_DENSE: usize = 100;
/// Added to each variance, relative to it, so that directions with no data keep their scale.
const RIDGE: f64 = 1e-9;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum MetricKind {
    Unit,
    Diagonal,
    Dense,
    /// Dense where that pays.
    Auto,
}

pub struct Metric {
    /// The mean of the draws that it was fitted to.
    pub centre: Vec<f64>,
    pub factor: Factor,
}

pub enum Factor {
    /// Each coordinate's scale.
    Diagonal(Vec<f64>),
    /// A and its transpose.
    Dense([Banded; 2]),
}

/// A point, and then the gradient there.
pub type Sample = Rc<[f64]>;

impl Metric {
    /// into += factor × A v. With `TRANSPOSED`, by Aᵀ.
    #[inline(always)]
    pub fn add_times<const TRANSPOSED: bool>(&self, into: &mut [f64], factor: f64, v: &[f64]) {
        match &self.factor {
            Factor::Diagonal(scales) => {
                let (scales, v) = (&scales[..into.len()], &v[..into.len()]);
                for axis in 0..into.len() {
                    into[axis] += factor * scales[axis] * v[axis];
                }
            }
            Factor::Dense(both) => both[usize::from(TRANSPOSED)].add_times(into, factor, v),
        }
    }

    /// Of two coordinates, as `[xx, xy, yy]`.
    pub fn covariance(&self, axes: [usize; 2], dimension: usize) -> [f64; 3] {
        let [x, y] = axes.map(|axis| {
            let (mut row, mut unit) = (vec![0.0; dimension], vec![0.0; dimension]);
            unit[axis] = 1.0;
            self.add_times::<true>(&mut row, 1.0, &unit);
            row
        });
        [math::dot(&x, &x), math::dot(&x, &y), math::dot(&y, &y)]
    }
}

/// Draws and gradients, centred, as a row for each coordinate.
pub struct Spread {
    points: Vec<Vec<f64>>,
    gradients: Vec<Vec<f64>>,
}

impl Spread {
    pub fn of(samples: &[Sample]) -> Self {
        let row = |index: usize| {
            let mut values: Vec<f64> = samples.iter().map(|sample| sample[index]).collect();
            let mean = math::mean(&values);
            values.iter_mut().for_each(|value| *value -= mean);
            values
        };
        let dimension = samples[0].len() / 2;
        Self {
            points: (0..dimension).map(row).collect(),
            gradients: (dimension..2 * dimension).map(row).collect(),
        }
    }

    /// Replaces each scale about which the samples have something to say.
    pub fn fit_scales(&self, scales: &mut [f64]) {
        for ((scale, x), slope) in scales.iter_mut().zip(&self.points).zip(&self.gradients) {
            let (spread, steepness) = (math::dot(x, x), math::dot(slope, slope));
            // Along a straight stretch the gradient hardly varies, and that says nothing of how far it goes on.
            let farthest = 30.0 * (spread / x.len() as f64).sqrt();
            let fitted = (spread.sqrt() / steepness.sqrt()).sqrt().min(farthest);
            if fitted > 1e-100 && fitted < 1e100 {
                *scale = fitted;
            }
        }
    }

    /// The geometric mean of the draws' covariance and the inverse of the gradients'. Also gives how
    /// much further from a standard normal the diagonal metric leaves the target, as a ratio.
    pub fn fit_dense(&self, scales: &[f64]) -> Option<(Factor, f64)> {
        let size = scales.len();
        let products = |rows: &[Vec<f64>], power: i32| {
            let unit = |axis: usize| scales[axis].powi(power);
            matrix::from_fn(size, &|a, b| math::dot(&rows[a], &rows[b]) * unit(a) * unit(b))
        };
        let (mut points, mut gradients) =
            (products(&self.points, -1), products(&self.gradients, 1));
        let mut by_diagonal = 0.0;
        for diagonal in (0..size * size).step_by(size + 1) {
            by_diagonal += (points[diagonal] * gradients[diagonal]).sqrt();
            let ridge = RIDGE * points[diagonal].max(gradients[diagonal]);
            points[diagonal] += ridge;
            gradients[diagonal] += ridge;
        }
        // With the gradients' covariance as L Lᵀ and Lᵀ C L as V Λ Vᵀ, A is L⁻ᵀ V Λ^¼.
        let lower = matrix::cholesky(&gradients, size)?;
        let upper = matrix::transposed(&lower, size);
        let middle = matrix::times_transposed(
            &matrix::times_transposed(&upper, &points, size),
            &upper,
            size,
        );
        let (values, mut rows) = matrix::eigen(middle, size);
        for (row, value) in rows.chunks_mut(size).zip(&values) {
            matrix::solve_upper(&upper, row);
            row.iter_mut()
                .zip(scales)
                .for_each(|(entry, scale)| *entry *= scale * value.sqrt().sqrt());
        }
        let by_dense: f64 = values.iter().map(|value| value.sqrt()).sum();
        let is_sound = values.iter().all(|&value| value > 0.0) && math::sum(&rows).is_finite();
        is_sound.then(|| {
            let both = [&matrix::transposed(&rows, size), &rows];
            (Factor::Dense(both.map(|matrix| Banded::new(matrix, size))), by_diagonal / by_dense)
        })
    }
}
