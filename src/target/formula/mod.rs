//! A log-density typed by the user: text → tokens → a tape of operations, which is evaluated and
//! differentiated here. It is never run as JavaScript.

mod names;
mod parser;
mod tape;
mod tokens;

pub use names::{FUNCTIONS, letter_name, symbol};

use super::Density;
use crate::settings::{Error, Key, Settings};
use parser::Parsed;

/// What is wrong, and at which character.
type Mistake = (usize, String);

fn parse(typed: &str, letter: &dyn Fn(&str) -> f64) -> Result<Parsed, Error> {
    parser::parse(typed, letter).map_err(|(position, reason)| {
        let reason = format!("at character {}, {reason}", position + 1);
        Error { position: Some(position), ..Error::new(Key::LogDensity.name(), typed, &reason) }
    })
}

/// The letters that become sliders, in the order in which they appear.
pub fn letters(typed: &str) -> Result<Vec<String>, Error> {
    Ok(parse(typed, &|_| 1.0)?.letters)
}

pub fn build(settings: &Settings) -> Result<Box<dyn Density>, Error> {
    Ok(Box::new(parse(settings.text(Key::LogDensity), &|name| settings.letter(name))?))
}

/// A pole would trap a chain for ever, so its one point counts as outside the support.
#[inline(always)]
fn below_infinity(log_p: f64) -> f64 {
    if log_p < f64::INFINITY { log_p } else { f64::NAN }
}

impl Density for Parsed {
    fn dimension(&self) -> usize {
        self.dimension
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        below_infinity(self.tape.value(x))
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        let (value, slopes) = self.tape.value_and_slopes(x);
        // A cusp has no slope. Any fixed stand-in keeps the gradient samplers exact.
        for (into, slope) in gradient.iter_mut().zip(slopes) {
            *into = if slope.is_finite() { slope } else { 0.0 };
        }
        below_infinity(value)
    }

    fn landmarks(&self) -> Vec<f64> {
        self.tape.landmarks.clone()
    }
}
