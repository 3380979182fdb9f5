//! What else changes when a user, and not a script, changes a setting.

use super::Lab;
use crate::settings::{
    Change, Error, Key, MODEL_KEYS, ROW_STEPS, change, formula_key_named, target_named,
};

/// Settings that are reset, rather than stand in the way of a user's change.
const GIVE_WAY: [Key; 14] = [
    Key::Mistake,
    Key::Proposal,
    Key::Candidate,
    Key::Estimate,
    Key::Metric,
    Key::Start,
    Key::Sampler,
    Key::Walkers,
    Key::Rng,
    Key::Compare,
    Key::Coordinate,
    Key::Pairs,
    Key::XColumn,
    Key::YColumn,
];

impl Lab {
    /// Makes a user's changes, and gives the refusals of the settings that gave way to them.
    pub fn request(&mut self, mut changes: Vec<Change>) -> Result<Vec<Error>, Error> {
        let mut given_way = Vec::new();
        while let Err(mut error) = self.set(&changes) {
            // The formula ran until this letter moved.
            if let [(letter, Some(value))] = &changes[..]
                && Key::named(letter).is_none()
                && formula_key_named(&error.key).is_some()
            {
                error = error.blaming(letter, value);
            }
            let gives_way = GIVE_WAY.iter().any(|key| key.name() == error.key);
            if !gives_way || changes.iter().any(|change| change.0 == error.key) {
                return Err(given_way.into_iter().next().unwrap_or(error));
            }
            changes.push((error.key.clone(), Some(String::new())));
            given_way.push(error);
        }
        Ok(given_way)
    }

    /// The change, followed by those that go with it.
    pub fn with_companions(&self, asked: Change) -> Vec<Change> {
        let (key, value) = (Key::named(&asked.0), asked.1.clone().unwrap_or_default());
        let mut changes = if key == Some(Key::Model) {
            self.settings.with_model_text(&value)
        } else {
            vec![asked]
        };
        if let Some(key) = key.filter(|_| self.plan.loaded.is_none()) {
            changes.extend(self.new_scene(key, value.trim()));
            changes.extend(self.new_steps(key, value.trim()));
        } else if key == Some(Key::Coordinate) {
            changes.push(change(Key::Details, "true"));
        } else if key == Some(Key::XColumn) {
            changes.push(change(Key::Coordinate, &value));
        }
        changes
    }

    /// A new kind of picture starts from its own place, with its own panels, at a speed one can follow.
    fn new_scene(&self, key: Key, value: &str) -> Vec<Change> {
        let has_walkers = self.settings.is_set(Key::Walkers);
        let (mut changes, was_slowed, slow_speed) = match key {
            Key::Target => (
                vec![
                    change(Key::Start, ""),
                    change(Key::Panels, ""),
                    change(Key::Inspect, "false"),
                    change(Key::Pairs, ""),
                    change(Key::Estimate, ""),
                ],
                self.settings.target().speed.is_some(),
                target_named(value).speed,
            ),
            // Panels that are listed would leave it out.
            Key::Code if self.settings.lists(Key::Panels, "code") == Some(value == "none") => {
                return vec![change(Key::Panels, "")];
            }
            Key::Example => {
                let own = [
                    Key::Model,
                    Key::Data,
                    Key::Start,
                    Key::Pairs,
                    Key::Estimate,
                    Key::Coordinate,
                    Key::FirstRow,
                ];
                // A lesson has chosen what to look at.
                let is_kept = |key: &Key| {
                    self.settings.lesson().is_some() && matches!(key, Key::Pairs | Key::Coordinate)
                };
                return own
                    .iter()
                    .filter(|key| !is_kept(key))
                    .map(|&key| change(key, ""))
                    .collect();
            }
            Key::Walkers if has_walkers == value.is_empty() => {
                (vec![change(Key::Panels, "")], has_walkers, (!has_walkers).then_some("20"))
            }
            // Replayed to the same length, they would have forgotten the new start already.
            Key::Start if has_walkers => return vec![change(Key::At, "1")],
            _ => return Vec::new(),
        };
        if key == Key::Target && (value == "model") != self.settings.is_model() {
            let own = [
                Key::Sampler,
                Key::Chains,
                Key::Metric,
                Key::WarmUp,
                Key::Compare,
                Key::Walkers,
                Key::Coordinate,
                Key::At,
            ];
            changes.extend(own.map(|key| change(key, "")));
        }
        if was_slowed || slow_speed.is_some() {
            changes.extend([change(Key::Speed, slow_speed.unwrap_or("")), change(Key::At, "1")]);
        }
        changes
    }

    /// A step is for one sampler on one target, and is fitted afresh for another.
    fn new_steps(&self, key: Key, value: &str) -> Vec<Change> {
        let has_row_steps = ROW_STEPS.iter().any(|&key| self.settings.is_set(key));
        let refits = match key {
            Key::Target | Key::Sampler | Key::Example | Key::Metric => true,
            Key::Compare => {
                has_row_steps || value.to_ascii_lowercase().starts_with(Key::Sampler.name())
            }
            Key::Step => false,
            _ if (key.form().is_some() || MODEL_KEYS.contains(&key)) && !self.has_own_step => true,
            _ => return Vec::new(),
        };
        let mut changes = ROW_STEPS.map(|key| change(key, "")).to_vec();
        if refits {
            changes.push(change(Key::Step, "auto"));
        }
        if refits && !self.has_own_step {
            changes.push(change(Key::TargetAcceptance, ""));
        }
        changes
    }
}
