//! All that a sampler may know of its target: log p and its gradient, wherever it asks.

mod curves;

pub use curves::{Curve, Lanes, Standard, Wells};

use crate::text;
use std::rc::Rc;

/// A density p at β = 1. Only the first two methods are needed, and the gradient for samplers that use it.
pub trait Density {
    fn dimension(&self) -> usize;

    /// NaN or −∞ outside the support.
    fn log_p(&self, x: &[f64]) -> f64;

    /// Writes the gradient of log p, and returns log p.
    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient.fill(0.0);
        self.log_p(x)
    }

    /// What the first two coordinates are called.
    fn names(&self) -> [&'static str; 2] {
        ["x", "y"]
    }

    fn name(&self, coordinate: usize) -> String {
        match self.dimension() {
            1 | 2 => self.names()[coordinate].into(),
            _ => format!("x{}", text::subscript(coordinate + 1)),
        }
    }

    /// The mean and standard deviation at β = 1 of one coordinate given the rest, if it is normal.
    fn conditional(&self, _x: &[f64], _coordinate: usize) -> Option<(f64, f64)> {
        None
    }

    fn lanes(&self) -> Option<Lanes> {
        None
    }

    /// Roughly the nanoseconds that one evaluation takes, by which long work is cut into pieces.
    fn cost(&self) -> usize {
        20 + self.dimension()
    }
}

/// π ∝ p^β. Nothing that is known about π can be reached from here:
///
/// ```compile_fail
/// fn cheat(state: &mcmc_lab::sampler::State) {
///     state.target.density.marginals(1.0);
/// }
/// ```
#[derive(Clone)]
pub struct Tempered {
    pub density: Rc<dyn Density>,
    pub beta: f64,
}

impl Tempered {
    /// log π, up to a constant.
    #[inline(always)]
    pub fn log_pi(&self, x: &[f64]) -> f64 {
        self.beta * self.density.log_p(x)
    }

    pub fn name(&self, coordinate: usize) -> String {
        self.density.name(coordinate)
    }
}
