//! The posterior of a normal's mean μ and spread σ, with priors N(0, 5²) and half-N(0, 5²).

use super::Distribution;
use crate::density::Density;

pub struct MeanSpread;

/// Extra hours of sleep on one drug over another, for ten patients: the data of Cushny and
/// Peebles (1905), as analysed by Student (1908).
const HOURS: [f64; 10] = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
const PRIOR_VARIANCE: f64 = 25.0;
const N: f64 = HOURS.len() as f64;

fn squares_about(mean: f64) -> f64 {
    HOURS.iter().map(|hours| (hours - mean).powi(2)).sum()
}

impl Density for MeanSpread {
    fn dimension(&self) -> usize {
        2
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        let (mean, sd) = (x[0], x[1]);
        -N * sd.ln()
            - 0.5 * squares_about(mean) / (sd * sd)
            - 0.5 * (mean * mean + sd * sd) / PRIOR_VARIANCE
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (mean, sd) = (x[0], x[1]);
        gradient[0] = (crate::math::sum(&HOURS) - N * mean) / (sd * sd) - mean / PRIOR_VARIANCE;
        gradient[1] = (squares_about(mean) / (sd * sd) - N) / sd - sd / PRIOR_VARIANCE;
        self.log_p(x)
    }

    fn names(&self) -> [&'static str; 2] {
        ["μ", "σ"]
    }

    fn conditional(&self, x: &[f64], coordinate: usize) -> Option<(f64, f64)> {
        let precision = N / (x[1] * x[1]) + 1.0 / PRIOR_VARIANCE;
        let mean = crate::math::sum(&HOURS) / (x[1] * x[1]) / precision;
        (coordinate == 0).then(|| (mean, precision.sqrt().recip()))
    }
}

impl Distribution for MeanSpread {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![1.5, 1.2])
    }
}
