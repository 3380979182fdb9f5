//! Neal's funnel: y ~ N(0, 3²), and x given y is normal with variance eʸ.

use super::Distribution;
use crate::density::Density;
use crate::math::{LOG_SQRT_TAU, normal_log_density};
use crate::reference::Marginal;

pub struct Funnel;

/// log p, from x² / eʸ.
fn log_p(squeezed: f64, y: f64) -> f64 {
    normal_log_density(y, 0.0, 3.0) - 0.5 * (squeezed + y) - LOG_SQRT_TAU
}

impl Density for Funnel {
    fn dimension(&self) -> usize {
        2
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        log_p(x[0] * (x[0] * (-x[1]).exp()), x[1])
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[0] = -x[0] * (-x[1]).exp();
        let squeezed = -x[0] * gradient[0];
        gradient[1] = 0.5 * (squeezed - 1.0) - x[1] / 9.0;
        log_p(squeezed, x[1])
    }

    fn conditional(&self, x: &[f64], coordinate: usize) -> Option<(f64, f64)> {
        (coordinate == 0).then(|| (0.0, (0.5 * x[1]).exp()))
    }
}

impl Distribution for Funnel {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![0.0, 0.0])
    }

    fn marginals(&self, beta: f64) -> Option<[Marginal; 2]> {
        // Raising to the power β leaves a factor e^(y(1 − β)/2) behind when x is integrated out.
        let (mean, sd) = (4.5 * (1.0 - beta) / beta, 3.0 / beta.sqrt());
        let moments = (0.0, (mean + 0.5 * sd * sd).exp() / beta);
        let given = |y: f64| (0.0, (0.5 * y).exp() / beta.sqrt());
        let x = Marginal::of_conditional((mean, sd), &given, moments, 0.04);
        Some([x, Marginal::normal(mean, sd, Some((-10.0, 10.0)))])
    }
}
