//! ½ N(−m, w²) + ½ N(m, w²).

use super::{Curve, Density, Lanes};
use crate::math::{LOG_SQRT_TAU, Real};
use crate::settings::{Error, Key, Settings};

#[derive(Clone, Copy)]
pub struct Wells {
    centre: f64,
    precision: f64,
    log_peak: f64,
}

pub fn build(settings: &Settings) -> Result<Box<dyn Density>, Error> {
    let width = settings.number(Key::WellWidth);
    Ok(Box::new(Wells {
        centre: settings.number(Key::Separation) / 2.0,
        precision: 1.0 / (width * width),
        log_peak: -(2.0 * width).ln() - LOG_SQRT_TAU,
    }))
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

impl Density for Wells {
    fn dimension(&self) -> usize {
        1
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        self.log_pi(1.0, x[0])
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let pull = self.centre * libm::tanh(self.centre * self.precision * x[0]);
        gradient[0] = (pull - x[0]) * self.precision;
        self.log_p(x)
    }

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

    fn lanes(&self) -> Option<Lanes> {
        Some(Lanes::Wells(*self))
    }
}
