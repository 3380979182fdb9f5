//! The step size, which may be given, left to the page, or different in each row of a comparison.

use super::{Key, Settings, Value};
use crate::sampler::Setting;

/// In a comparison, each of these stands in for `step` in one row.
pub const ROW_STEPS: [Key; 4] = [Key::Step1, Key::Step2, Key::Step3, Key::Step4];

impl Settings {
    pub fn uses_step(&self) -> bool {
        self.sampler_uses(Setting::Step) && self.has_step_in_proposal() && !self.tunes_metric()
    }

    pub fn set_number(&mut self, key: Key, number: f64) {
        self.values[key as usize] = Value::Number(number);
        self.note_given(key, true);
    }

    pub fn unset(&mut self, key: Key) {
        self.values[key as usize] = Value::Unset;
    }

    /// Whether the targets differ at most in the values of their sliders.
    pub fn has_same_formula(&self, other: &Self) -> bool {
        let is_text = |key: &&Key| {
            matches!(self.get(**key), Value::Text(_)) || matches!(other.get(**key), Value::Text(_))
        };
        let of_target =
            super::KEYS.iter().filter(|key| key.parameter().effect == super::Effect::Target);
        of_target
            .filter(is_text)
            .chain([&Key::Dimension])
            .all(|&key| self.get(key) == other.get(key))
    }
}
