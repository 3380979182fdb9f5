//! Zero mean and unit variances; the first two coordinates may be correlated. U leaves out its
//! constant, so on a line it is x²/2.

use super::Distribution;
use crate::density::{Curve, Density, Lanes, Standard};
use crate::math;
use crate::reference::Marginal;

pub struct Normal {
    dimension: usize,
    correlation: f64,
    /// The standard deviation of either correlated coordinate, given the other.
    narrow_sd: f64,
}

impl Normal {
    pub fn new(dimension: usize, correlation: f64) -> Self {
        Self { dimension, correlation, narrow_sd: (1.0 - correlation * correlation).sqrt() }
    }
}

impl Density for Normal {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        match x {
            [first, second, rest @ ..] => {
                let residual = (second - self.correlation * first) / self.narrow_sd;
                -0.5 * (first * first + residual * residual + math::dot(rest, rest))
            }
            _ => Standard.log_pi(1.0, x[0]),
        }
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        for (slope, x) in gradient.iter_mut().zip(x) {
            *slope = -x;
        }
        if let [first, second, ..] = x {
            gradient[1] = (self.correlation * first - second) / (self.narrow_sd * self.narrow_sd);
            gradient[0] -= self.correlation * gradient[1];
        }
        self.log_p(x)
    }

    fn conditional(&self, x: &[f64], coordinate: usize) -> Option<(f64, f64)> {
        Some(match self.dimension > 1 && coordinate < 2 {
            true => (self.correlation * x[1 - coordinate], self.narrow_sd),
            false => (0.0, 1.0),
        })
    }

    fn lanes(&self) -> Option<Lanes> {
        (self.dimension == 1).then_some(Lanes::Normal(Standard))
    }
}

impl Distribution for Normal {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![0.0; self.dimension])
    }

    fn frame(&self) -> Option<(f64, f64)> {
        Some((-4.0, 4.0))
    }

    fn marginals(&self, beta: f64) -> Option<[Marginal; 2]> {
        let marginal = Marginal::normal(0.0, beta.sqrt().recip(), self.frame());
        Some([marginal.clone(), marginal])
    }
}
