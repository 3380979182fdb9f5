//! A density typed by the user.

use super::Distribution;
use crate::density::Density;
use crate::language::{Compiled, Formula};
use std::sync::{Mutex, PoisonError};

pub struct Typed {
    pub compiled: Compiled,
    dimension: usize,
    names: [&'static str; 2],
}

impl Typed {
    pub fn new(formula: &Formula, compiled: Compiled) -> Self {
        let name =
            |index: usize| formula.variables.get(index).map_or("y", |name| interned(&name.symbol));
        Self { compiled, dimension: formula.variables.len(), names: [name(0), name(1)] }
    }
}

/// Axes keep their names for good. Each is a few bytes, and is stored once.
fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<Vec<&str>> = Mutex::new(Vec::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.iter().copied().find(|known| *known == name).unwrap_or_else(|| {
        let kept = String::from(name).leak();
        names.push(kept);
        kept
    })
}

impl Density for Typed {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        self.compiled.log_p(x)
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (value, slopes) = self.compiled.log_p_and_slopes(x);
        // A cusp has no slope. Any fixed stand-in keeps the gradient samplers exact.
        for (into, slope) in gradient.iter_mut().zip(slopes) {
            *into = if slope.is_finite() { slope } else { 0.0 };
        }
        value
    }

    fn names(&self) -> [&'static str; 2] {
        self.names
    }

    fn cost(&self) -> usize {
        self.compiled.cost()
    }
}

impl Distribution for Typed {
    fn landmarks(&self) -> Vec<f64> {
        self.compiled.landmarks().to_vec()
    }

    fn signs(&self, x: &[f64], values: &mut Vec<f64>) {
        self.compiled.signs(x, values);
    }

    fn components(&self, x: &[f64], values: &mut Vec<f64>) {
        self.compiled.components(x, values);
    }

    fn rounding_error(&self, x: &[f64]) -> f64 {
        self.compiled.rounding_error(x)
    }
}
