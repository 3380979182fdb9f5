//! The step-size controls: one for all rows, or one for each.

use crate::lab::Lab;
use crate::settings::{Key, ROW_STEPS};

/// The row whose own step this key is.
pub fn row_of(key: Option<Key>) -> Option<usize> {
    ROW_STEPS.iter().position(|&other| Some(other) == key)
}

/// The step in use, for a key that holds one.
pub fn in_use(key: Option<Key>, lab: &Lab) -> Option<f64> {
    let row = if key == Some(Key::Step) {
        lab.rows().iter().find(|row| row.settings.uses_step())
    } else {
        lab.rows().get(row_of(key)?)
    };
    let shared = lab.settings().number(Key::Step);
    Some(if key == Some(Key::Step) && shared.is_finite() {
        shared
    } else {
        row.unwrap_or(&lab.rows()[0]).settings.number(Key::Step)
    })
}

/// False for a step control that has no part in this run.
pub fn has_part(key: Option<Key>, lab: &Lab) -> bool {
    let settings = lab.settings();
    let is_shared = settings.number(Key::Step).is_finite();
    let has_own = ROW_STEPS.iter().any(|&key| lab.settings_in_use().is_set(key));
    // A lesson that gives its race one step means it to be tried on all rows together.
    let is_by_row = has_own || lab.run().is_race() && !(is_shared && settings.lesson().is_some());
    let is_by_row = is_by_row && lab.rows().len() > 1 && lab.run().compared != Key::Step.name();
    match row_of(key) {
        Some(row) => is_by_row && lab.rows().get(row).is_some_and(|row| row.settings.uses_step()),
        None => key != Some(Key::Step) || !is_by_row || is_shared || settings.is_set(Key::Controls),
    }
}

/// By how many decades the slider is moved to reach this step.
pub fn decades(step: f64, (min, max): (f64, f64)) -> f64 {
    if (min..=max).contains(&step) { 0.0 } else { step.log10().round() }
}
