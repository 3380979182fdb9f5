//! The range of a letter's slider, which follows the letter's value.

use crate::text;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct LetterRange {
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

impl LetterRange {
    /// Up to a round number that is at least twice the value, and from zero unless it is negative.
    pub fn around(value: f64) -> Self {
        if value == 0.0 || value.abs() == 1.0 {
            return Self { min: -10.0, max: 10.0, step: 0.1 };
        }
        let round = |number: f64| text::round_to_digits(number, 1);
        let size = value.abs().max(1e-300);
        let decade = round(10f64.powf(size.log10().floor()));
        let reach = [5.0, 10.0, 20.0].map(|multiple| round(multiple * decade));
        let max = reach.into_iter().find(|&max| max >= 2.0 * size).unwrap_or(reach[2]).min(1e12);
        Self { min: if value < 0.0 { -max } else { 0.0 }, max, step: round(decade / 10.0) }
    }

    /// A model's constant is most often a scale or a count, which a drag should not make illegal.
    pub fn of_constant(value: f64, is_count: bool) -> Self {
        if is_count {
            return Self { min: 0.0, step: 1.0, ..Self::around(value.max(6.0)) };
        }
        let range = Self::around(if value == 1.0 { 2.0 } else { value });
        Self { min: if value > 0.0 { range.step } else { range.min }, ..range }
    }

    /// Whether a slider can stay as it is for a value that was typed, or that a drag ended on.
    pub fn suits(self, value: f64) -> bool {
        let has_room = value < self.max && (value > self.min || value == 0.0);
        has_room && (value == 0.0 || value.abs() >= 3.0 * self.step)
    }
}
