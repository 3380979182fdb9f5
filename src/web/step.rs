//! The step-size controls: one for all rows, or one for each.

use crate::lab::Lab;
use crate::settings::{Key, ROW_STEPS, Settings};

/// The row whose own step this key is.
pub fn row_of(key: Option<Key>) -> Option<usize> {
    ROW_STEPS.iter().position(|&other| Some(other) == key)
}

/// The step in use, for a key that holds one.
pub fn in_use(key: Option<Key>, lab: &Lab) -> Option<f64> {
    let row = if key == Some(Key::Step) {
        lab.settings_of_rows().find(|row| row.uses_step())
    } else {
        lab.settings_of_rows().nth(row_of(key)?)
    };
    let shared = lab.settings().given(Key::Step).filter(|_| key == Some(Key::Step));
    Some(shared.unwrap_or(row.unwrap_or(lab.settings_of(0)).options().step()))
}

/// False for a step control that has no part in this run.
pub fn has_part(key: Option<Key>, lab: &Lab) -> bool {
    let settings = lab.settings();
    let is_shared = settings.given(Key::Step).is_some();
    let has_own = ROW_STEPS.iter().any(|&key| lab.settings_in_use().is_set(key));
    // A lesson that gives its race one step means it to be tried on all rows together.
    let is_by_row = has_own || lab.run().is_race && !(is_shared && settings.lesson().is_some());
    let is_by_row = is_by_row && lab.rows().len() > 1 && lab.compared() != Key::Step.name();
    match row_of(key) {
        Some(row) => is_by_row && lab.settings_of_rows().nth(row).is_some_and(Settings::uses_step),
        None => key != Some(Key::Step) || !is_by_row || is_shared || settings.is_set(Key::Controls),
    }
}

/// By how many decades the slider is moved to reach this step.
pub fn decades(step: f64, (min, max): (f64, f64)) -> f64 {
    if (min..=max).contains(&step) { 0.0 } else { step.log10().round() }
}
