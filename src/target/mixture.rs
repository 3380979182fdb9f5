//! Three round normals of equal weight, at the corners of a triangle.

use super::Distribution;
use crate::density::Density;

pub struct Mixture;

const CENTRES: [[f64; 2]; 3] = [[2.5, -1.5], [0.0, 2.5], [-2.5, -1.5]];
const VARIANCE: f64 = 0.6 * 0.6;

/// log p, and the share of each component at this point.
fn shares(x: &[f64]) -> (f64, [f64; 3]) {
    let logs = CENTRES.map(|[a, b]| -0.5 * ((x[0] - a).powi(2) + (x[1] - b).powi(2)) / VARIANCE);
    let top = crate::math::largest(&logs);
    let weights = logs.map(|log| if log == top { 1.0 } else { (log - top).exp() });
    let total = crate::math::sum(&weights);
    (
        top + (total / (3.0 * std::f64::consts::TAU * VARIANCE)).ln(),
        weights.map(|weight| weight / total),
    )
}

impl Density for Mixture {
    fn dimension(&self) -> usize {
        2
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        shares(x).0
    }

    fn cost(&self) -> usize {
        60
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (log_p, shares) = shares(x);
        for axis in 0..2 {
            let centre: f64 =
                shares.iter().zip(CENTRES).map(|(share, centre)| share * centre[axis]).sum();
            gradient[axis] = (centre - x[axis]) / VARIANCE;
        }
        log_p
    }
}

impl Distribution for Mixture {
    fn start(&self) -> Option<Vec<f64>> {
        Some(CENTRES[0].to_vec())
    }

    fn frame(&self) -> Option<(f64, f64)> {
        Some((-5.0, 5.0))
    }
}
