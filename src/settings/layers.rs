//! Where an element's settings come from. They are worked out afresh from all of it, so the order
//! in which attributes arrive leaves no trace.

use super::{Change, Key, Remedy, Settings, formula_key_named, is_of_lesson};

/// What a reader chose about the figure's dress outlasts a stage.
const DRESS: [Key; 4] = [Key::Theme, Key::Controls, Key::Seed, Key::Paused];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Layers {
    /// The attributes, or the link that stands in for them.
    given: Vec<Change>,
    /// What a reader or a script has changed since.
    own: Vec<Change>,
}

impl Layers {
    pub fn new(given: Vec<Change>) -> Self {
        Self { given, own: Vec::new() }
    }

    /// Attributes that were set or removed. Each takes its key back from the reader.
    pub fn give(&mut self, changes: &[Change]) {
        let is_new_stage = changes.iter().any(is_of_lesson);
        if is_new_stage {
            let is_lesson_kept =
                changes.iter().all(|change| !is_of_lesson(change) || change.0 == Key::Stage.name());
            let lasts = |key: Key| {
                DRESS.contains(&key) || matches!(key, Key::Lesson | Key::Lecture) && is_lesson_kept
            };
            self.own.retain(|own| Key::named(&own.0).is_some_and(lasts));
        }
        self.own.retain(|own| !changes.iter().any(|change| replaces(change, own)));
        self.given.retain(|given| changes.iter().all(|change| change.0 != given.0));
        self.given.extend(changes.iter().filter(|change| change.1.is_some()).cloned());
        let stage: Vec<Change> = self.changes().into_iter().filter(is_of_lesson).collect();
        if is_new_stage && Settings::default().with(&stage).is_ok_and(|stage| stage.has_own_seed())
        {
            self.give_way(Key::Seed.name());
        }
    }

    pub fn change(&mut self, changes: Vec<Change>) {
        // A model's text holds its constants, so earlier values of them are out of date.
        if changes
            .iter()
            .any(|change| [Key::Model, Key::Example].iter().any(|key| key.name() == change.0))
        {
            self.own.retain(|own| Key::named(&own.0).is_some());
        }
        self.own.retain(|own| !changes.iter().any(|change| replaces(change, own)));
        self.own.extend(changes);
    }

    /// Drops the reader's value of a key. False if there was none.
    pub fn give_way(&mut self, key: &str) -> bool {
        let before = self.own.len();
        self.own.retain(|own| own.0 != key);
        self.own.len() < before
    }

    /// From the defaults.
    pub fn changes(&self) -> Vec<Change> {
        let stands = |given: &&Change| !self.own.iter().any(|own| replaces(own, given));
        self.given.iter().filter(stands).chain(&self.own).cloned().collect()
    }

    pub fn encode(&self) -> String {
        [&self.given, &self.own].map(|layer| Remedy::new("", layer.clone()).encode()).join("\n")
    }

    pub fn decode(encoded: &str) -> Self {
        let (given, own) = encoded.split_once('\n').unwrap_or_default();
        Self { given: Remedy::decode(given), own: Remedy::decode(own) }
    }
}

/// A new formula takes the place of the old, under whichever key that was.
fn replaces(new: &Change, old: &Change) -> bool {
    let is_formula = |change: &Change| formula_key_named(&change.0).is_some();
    new.0 == old.0 || new.1.is_some() && is_formula(new) && is_formula(old)
}
