//! ½ N(−m, w²) + ½ N(m, w²).

use super::Distribution;
use crate::density::{Curve, Density, Lanes, Wells};

pub struct TwoWells {
    curve: Wells,
    centre: f64,
}

impl TwoWells {
    pub fn new(separation: f64, width: f64) -> Self {
        Self { curve: Wells::new(separation / 2.0, width), centre: separation / 2.0 }
    }
}

impl Density for TwoWells {
    fn dimension(&self) -> usize {
        1
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        self.curve.log_pi(1.0, x[0])
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[0] = self.curve.slope(x[0]);
        self.log_p(x)
    }

    fn lanes(&self) -> Option<Lanes> {
        Some(Lanes::Wells(self.curve))
    }
}

impl Distribution for TwoWells {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![self.centre])
    }

    fn landmarks(&self) -> Vec<f64> {
        vec![self.centre]
    }

    fn frame(&self) -> Option<(f64, f64)> {
        Some((-8.0, 8.0))
    }

    fn crossing(&self) -> Option<(f64, f64)> {
        (self.centre > 0.0).then_some((self.centre, 0.0))
    }
}
