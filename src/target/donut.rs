//! p ∝ exp(−(r − 2.5)² / (2 · 0.25²)), with r the distance from the origin.

use super::Distribution;
use crate::density::Density;

pub struct Donut;

const RADIUS: f64 = 2.5;
const PRECISION: f64 = 16.0;

#[inline(always)]
fn radius(x: &[f64]) -> f64 {
    (x[0] * x[0] + x[1] * x[1]).sqrt()
}

impl Density for Donut {
    fn dimension(&self) -> usize {
        2
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        -0.5 * PRECISION * (radius(x) - RADIUS).powi(2)
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let pull = PRECISION * (RADIUS / radius(x).max(1e-300) - 1.0);
        gradient[..2].copy_from_slice(&[pull * x[0], pull * x[1]]);
        self.log_p(x)
    }
}

impl Distribution for Donut {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![RADIUS, 0.0])
    }

    fn frame(&self) -> Option<(f64, f64)> {
        Some((-4.0, 4.0))
    }
}
