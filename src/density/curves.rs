//! One-dimensional log-densities for inner loops, on one number or on several at once.

use super::Density;
use crate::math::{LOG_SQRT_TAU, Real};

pub trait Curve<R: Real>: Copy {
    /// β log p.
    fn log_pi(self, beta: R, x: R) -> R;
}

/// The densities that have such a form.
#[derive(Clone, Copy)]
pub enum Lanes {
    Normal(Standard),
    Wells(Wells),
}

impl Curve<f64> for &dyn Density {
    #[inline(always)]
    fn log_pi(self, beta: f64, x: f64) -> f64 {
        beta * self.log_p(&[x])
    }
}

/// The standard normal, without its constant.
#[derive(Clone, Copy)]
pub struct Standard;

impl<R: Real> Curve<R> for Standard {
    #[inline(always)]
    fn log_pi(self, beta: R, x: R) -> R {
        x * (x * (beta * R::of(-0.5)))
    }
}

/// ½ N(−m, w²) + ½ N(m, w²).
#[derive(Clone, Copy)]
pub struct Wells {
    centre: f64,
    precision: f64,
    log_peak: f64,
}

impl Wells {
    pub fn new(centre: f64, width: f64) -> Self {
        let log_peak = -(2.0 * width).ln() - LOG_SQRT_TAU;
        Self { centre, precision: 1.0 / (width * width), log_peak }
    }

    /// The derivative of log p.
    pub fn slope(self, x: f64) -> f64 {
        let pull = self.centre * libm::tanh(self.centre * self.precision * x);
        (pull - x) * self.precision
    }
}

impl<R: Real> Curve<R> for Wells {
    /// The nearer well, plus what the farther one adds.
    #[inline(always)]
    fn log_pi(self, beta: R, x: R) -> R {
        let offset = x.magnitude() - R::of(self.centre);
        let farther =
            (x.magnitude() * R::of(2.0 * self.centre * self.precision)).softplus_of_negative();
        beta * (R::of(self.log_peak) - offset * offset * R::of(0.5 * self.precision) + farther)
    }
}
