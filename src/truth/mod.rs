//! What is true of a target, whatever the sampler does: marginals, moments and modes.

mod line;
mod marginal;
mod outline;
mod plane;
mod relief;

pub use line::Line;
pub use marginal::{Bins, Marginal, Mode};
pub use relief::Relief;

use crate::target::Density;
use std::cell::OnceCell;

/// A figure, or the reason why there is none.
pub type Known = Result<f64, &'static str>;

pub struct Truth {
    marginals: Vec<Marginal>,
    /// For a continuous target in one dimension.
    pub line: Option<Line>,
    pub start: Vec<f64>,
    relief: OnceCell<Relief>,
}

impl Truth {
    /// The error says why there is no such distribution.
    pub fn of(density: &dyn Density, beta: f64) -> Result<Self, &'static str> {
        let mut line = None;
        let (marginals, found_start) = if let Some(chain) = density.finite() {
            (vec![Marginal::of_states(chain)], vec![1.0])
        } else if density.dimension() == 1 {
            let log_pi = |x: f64| beta * density.log_p(&[x]);
            let line = line.insert(Line::survey(&log_pi, &density.landmarks())?);
            (vec![Marginal::of_line(line, &log_pi, density.frame())], vec![line.start])
        } else if let Some(marginals) = density.marginals(beta) {
            (marginals.to_vec(), vec![0.0; density.dimension()])
        } else {
            plane::survey(density, beta)?
        };
        Ok(Self {
            marginals,
            line,
            start: density.start().unwrap_or(found_start),
            relief: OnceCell::new(),
        })
    }

    pub fn marginal(&self, coordinate: usize) -> &Marginal {
        &self.marginals[coordinate.min(self.marginals.len() - 1)]
    }

    /// The density of the first two coordinates, ready to draw.
    pub fn relief(&self, log_pi: &dyn Fn(&[f64]) -> f64) -> &Relief {
        self.relief.get_or_init(|| {
            Relief::new(
                log_pi,
                self.start.len(),
                [0, 1].map(|axis| self.marginal(axis).bins.range()),
            )
        })
    }
}
