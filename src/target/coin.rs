//! The posterior of a coin's chance of heads, under a flat prior: Beta(heads + 1, tails + 1).

use super::Distribution;
use crate::density::Density;

pub struct Coin {
    pub heads: f64,
    pub tails: f64,
}

impl Density for Coin {
    fn dimension(&self) -> usize {
        1
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        match x[0] > 0.0 && x[0] < 1.0 {
            true => self.heads * x[0].ln() + self.tails * (1.0 - x[0]).ln(),
            false => f64::NEG_INFINITY,
        }
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[0] = self.heads / x[0] - self.tails / (1.0 - x[0]);
        self.log_p(x)
    }

    fn names(&self) -> [&'static str; 2] {
        ["θ", ""]
    }
}

impl Distribution for Coin {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![0.5])
    }

    fn frame(&self) -> Option<(f64, f64)> {
        Some((0.0, 1.0))
    }
}
