//! Settings: the whole state of a figure, apart from how many draws it has taken.

mod address;
mod candidate;
mod compare;
mod configuration;
mod error;
mod examples;
mod formula;
mod layers;
mod lecture;
mod letter_range;
pub mod link;
mod model;
mod models;
mod parameter;
mod step;
mod table;
mod targets;

pub use address::Address;
pub use compare::Comparison;
pub use error::{Cause, Error, Remedy};
pub use examples::{EXAMPLES, Example};
pub use formula::{Doubt, FORMULA_KEYS, formula_key_named};
pub use layers::Layers;
pub use lecture::stage_changes;
pub use letter_range::LetterRange;
pub use model::{MODEL_KEYS, refuse_data, remember_table, starter, table_of};
pub use models::{MODELS, ModelExample};
pub use parameter::{Choice, Effect, Kind, Parameter, Place, Serves, Slider, Value, trimmed_table};
pub use step::ROW_STEPS;
pub use table::{AUTO_INSPECTOR, BUTTONS, KEYS, Key, LETTER, PANEL_NAMES};
pub use targets::{TARGETS, TargetKind, target_named};

use crate::lesson::{LESSONS, Lesson, OWN};
use crate::text;
use std::sync::Arc;

pub const MOST_PAIRED: usize = 5;

/// A key and its new value; `None` takes the value back to the lesson's, or to the default.
pub type Change = (String, Option<String>);

pub fn change(key: Key, value: &str) -> Change {
    (key.name().into(), Some(value.into()))
}

pub fn is_of_lesson(change: &Change) -> bool {
    [Key::Lesson, Key::Stage, Key::Lecture].iter().any(|key| key.name() == change.0)
}

#[derive(Debug, Clone)]
pub struct Settings {
    values: Vec<Value>,
    letters: formula::Letters,
    /// As it was read.
    lecture: Option<Arc<Lesson>>,

    /// For each of the keys whose default follows the target.
    are_given: [bool; model::FOLLOWING.len()],
}

impl PartialEq for Settings {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values && self.letters == other.letters
    }
}

impl Default for Settings {
    fn default() -> Self {
        let read = |key: &Key| match key {
            Key::LogDensity | Key::Energy => Value::Unset,
            _ => key.parameter().read(key.parameter().default).unwrap_or(Value::Unset),
        };
        Self {
            values: KEYS.iter().map(read).collect(),
            letters: Default::default(),
            lecture: None,
            are_given: Default::default(),
        }
    }
}

impl Settings {
    /// Reads a query string such as `?target=normal&step=2`. An unknown key is an error.
    pub fn from_link(query: &str) -> Result<Self, Error> {
        Self::default().with(&link::read(query))
    }

    /// These settings after some changes. A new lesson or stage brings its own settings first.
    pub fn with(&self, changes: &[Change]) -> Result<Self, Error> {
        let is_lesson = |change: &&Change| is_of_lesson(change);
        let mut next = self.clone();
        if changes.iter().any(|change| is_lesson(&change)) {
            next =
                self.in_lesson(&changes.iter().filter(is_lesson).cloned().collect::<Vec<_>>())?;
        }
        let base = next.base()?;
        next.apply(
            &changes.iter().filter(|change| !is_lesson(change)).cloned().collect::<Vec<_>>(),
            &base,
        )?;
        if !next.is_set(Key::Paused) {
            next.values[Key::Inspect as usize] = Value::Flag(false);
        }
        Ok(next)
    }

    fn in_lesson(&self, changes: &[Change]) -> Result<Self, Error> {
        let mut moved = self.clone();
        moved.apply(changes, &Self::default())?;
        let same_lesson =
            [Key::Lesson, Key::Lecture].iter().all(|&key| moved.get(key) == self.get(key));
        if !same_lesson && !changes.iter().any(|change| change.0 == "stage") {
            moved.values[Key::Stage as usize] = Value::Number(1.0);
        }
        if same_lesson && moved.get(Key::Stage) == self.get(Key::Stage) {
            return Ok(moved);
        }
        // What an author or viewer chose about the figure's dress outlasts a stage.
        let (old_base, mut next) = (self.base()?, moved.base()?);
        let has_own_seed = next.has_own_seed();
        for key in [Key::Theme, Key::Controls, Key::Seed] {
            if self.get(key) != old_base.get(key) && !(key == Key::Seed && has_own_seed) {
                next.values[key as usize] = self.get(key).clone();
            }
        }
        Ok(next)
    }

    /// Whether the stage gives a seed, because its text is about those very draws.
    fn has_own_seed(&self) -> bool {
        let given = self.stage().map(stage_changes).unwrap_or_default();
        given.iter().any(|change| change.0 == Key::Seed.name())
    }

    /// The one that follows in the menu, unless an author has taken the menu away.
    pub fn next_lesson(&self) -> Option<&'static Lesson> {
        let next = LESSONS.iter().skip_while(|lesson| lesson.name != self.text(Key::Lesson)).nth(1);
        next.filter(|_| self.lists(Key::Controls, "lessons") != Some(false))
    }

    /// The defaults, as changed by the current stage of the lesson.
    fn base(&self) -> Result<Self, Error> {
        let mut base = Self::default();
        if let Some(lesson) = self.lesson() {
            let reason = || format!("this lesson has stages 1 to {}.", lesson.stages.len());
            let stage = self.stage().ok_or_else(|| self.refuse(Key::Stage, &reason()))?;
            base.apply(&stage_changes(stage), &Self::default())?;
            for key in [Key::Lesson, Key::Stage] {
                base.values[key as usize] = self.get(key).clone();
            }
        }
        base.values[Key::Lecture as usize] = self.get(Key::Lecture).clone();
        base.lecture = self.lecture.clone();
        Ok(base)
    }

    fn apply(&mut self, changes: &[Change], base: &Self) -> Result<(), Error> {
        for (name, typed) in changes {
            let Some(key) = Key::named(name).filter(|key| key.form().is_none()) else { continue };
            self.values[key as usize] = match typed {
                Some(typed) => {
                    key.parameter().read(typed).map_err(|why| Error::new(name, typed, &why))?
                }
                None => base.get(key).clone(),
            };
            self.note_given(
                key,
                typed.as_ref().map_or(base.is_given(key), |typed| !typed.trim().is_empty()),
            );
        }
        self.choose_lecture(changes)?;
        self.choose_model(changes);
        self.choose_candidate(changes);
        self.choose_formula(changes, base)?;
        self.follow_target();
        self.find_letters()?;
        for change in changes.iter().filter(|change| Key::named(&change.0).is_none()) {
            self.set_letter(change, base)?;
        }
        Ok(())
    }

    fn following(key: Key) -> Option<usize> {
        model::FOLLOWING.iter().position(|entry| entry.0 == key)
    }

    fn is_given(&self, key: Key) -> bool {
        Self::following(key).is_none_or(|index| self.are_given[index])
    }

    fn note_given(&mut self, key: Key, is_given: bool) {
        Self::following(key).into_iter().for_each(|index| self.are_given[index] = is_given);
    }

    /// The fewest keys and values that give these settings.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let (defaults, mut base) = (Self::default(), self.base().unwrap_or_default());
        let differing = |keys: &[Key], base: &Self| {
            let keys = keys.iter().filter(|&&key| self.get(key) != base.get(key));
            keys.map(|&key| (key.name().to_string(), self.get(key).text())).collect::<Vec<_>>()
        };
        let mut pairs = differing(&[Key::Lesson, Key::Stage], &defaults);
        if self.text(Key::Lesson) == OWN {
            pairs.extend(differing(&[Key::Lecture], &defaults));
        }
        // A formula with no target beside it would select the formula target.
        let formula = self.formula_key();
        let has_idle_formula = !self.target_is("formula") && self.get(formula) != base.get(formula);
        let has_idle_model =
            !self.is_model() && MODEL_KEYS.iter().any(|&key| self.get(key) != base.get(key));
        if (has_idle_formula || has_idle_model) && self.get(Key::Target) == base.get(Key::Target) {
            pairs.push((Key::Target.name().into(), self.get(Key::Target).text()));
        }
        // And a candidate the typed proposal.
        let is_as_base = |key: Key| self.get(key) == base.get(key);
        if !is_as_base(Key::Candidate) && is_as_base(Key::Proposal) {
            pairs.push((Key::Proposal.name().into(), self.get(Key::Proposal).text()));
        }
        // Some defaults follow the target, and the warm-up's the sampler too.
        let mut usual = self.clone();
        for (key, _) in
            model::FOLLOWING.into_iter().filter(|entry| !base.is_given(entry.0)).collect::<Vec<_>>()
        {
            usual.note_given(key, false);
            usual.follow_target();
            base.values[key as usize] =
                std::mem::replace(&mut usual.values[key as usize], self.get(key).clone());
            usual.note_given(key, true);
        }
        // Data that is not in use has no business in a link.
        let is_in_force = |&&key: &&Key| {
            key == formula || key.form().is_none() && (key != Key::Data || self.is_model())
        };
        pairs.extend(differing(
            &KEYS.iter().filter(is_in_force).copied().collect::<Vec<_>>(),
            &base,
        ));
        let letters = self
            .letters()
            .iter()
            .filter(|(name, value)| *value != base.letter(name) && !self.is_model());
        pairs.extend(letters.map(|(name, value)| (name.clone(), text::exact(*value))));
        pairs
    }

    /// The keys in which other settings differ, with their values there.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let formula = other.formula_key();
        let has_new_formula = self.get(formula) != other.get(formula);
        let has_new_target = self.is_model() != other.is_model();
        let has_new_model = MODEL_KEYS.iter().any(|&key| self.get(key) != other.get(key));
        let value =
            |key: Key| if other.is_given(key) { other.get(key).text() } else { String::new() };
        let differs = |&key: &Key| match key.form() {
            Some(_) => key == formula && has_new_formula,
            // A default that follows the target is no longer the same one.
            None if has_new_target && self.is_given(key) != other.is_given(key) => true,
            // A formula with no target beside it would select the formula target.
            None => {
                self.get(key) != other.get(key)
                    || key == Key::Target && (has_new_formula || has_new_model)
                    || key == Key::Lesson && self.get(Key::Lecture) != other.get(Key::Lecture)
                    || key == Key::Proposal && self.get(Key::Candidate) != other.get(Key::Candidate)
            }
        };
        let keys = KEYS.iter().copied().filter(differs).map(|key| change(key, &value(key)));
        let letters = other.letters().iter().filter(|(name, value)| *value != self.letter(name));
        keys.chain(letters.map(|(name, value)| (name.clone(), Some(text::exact(*value))))).collect()
    }

    pub fn get(&self, key: Key) -> &Value {
        &self.values[key as usize]
    }

    pub fn is_set(&self, key: Key) -> bool {
        !matches!(self.get(key), Value::Unset | Value::Flag(false))
    }

    /// Of a setting that may be off, or left to be worked out.
    pub fn given(&self, key: Key) -> Option<f64> {
        if let Value::Number(value) = self.get(key) { Some(*value) } else { None }
    }

    /// Of a setting that has a default.
    pub fn number(&self, key: Key) -> f64 {
        debug_assert!(self.given(key).is_some(), "{key:?} has no number");
        self.given(key).unwrap_or_default()
    }

    pub fn count(&self, key: Key) -> u64 {
        self.number(key) as u64
    }

    pub fn text(&self, key: Key) -> &str {
        if let Value::Text(text) = self.get(key) { text } else { "" }
    }

    /// Whether a list of names has this one; `None` if the list is not given.
    pub fn lists(&self, key: Key, name: &str) -> Option<bool> {
        self.is_set(key).then(|| self.text(key).split(',').any(|listed| listed == name))
    }

    /// Whether the target was typed as an energy, or its energy is asked for.
    pub fn speaks_of_energy(&self) -> bool {
        self.target_is("formula") && self.formula_key() == Key::Energy
            || self.lists(Key::Panels, "energy") == Some(true)
    }

    /// Whether `hide` has left this part of the figure in.
    pub fn shows(&self, part: &str) -> bool {
        debug_assert!(table::PARTS.contains(&part), "{part} cannot be hidden");
        self.lists(Key::Hide, part) != Some(true)
    }

    /// The coordinates that `pairs` names, counted from 0; `None` if it is not given.
    pub fn paired(&self) -> Result<Option<Vec<usize>>, Error> {
        if !self.is_set(Key::Pairs) {
            return Ok(None);
        }
        let listed = self.text(Key::Pairs).split([',', ';', ' ']).filter(|entry| !entry.is_empty());
        let coordinates: Option<Vec<usize>> =
            listed.map(|entry| entry.parse::<usize>().ok()?.checked_sub(1)).collect();
        let refusal =
            || self.refuse(Key::Pairs, &format!("use {}.", Key::Pairs.parameter().allowed()));
        coordinates.filter(|all| all.len() <= MOST_PAIRED).map(Some).ok_or_else(refusal)
    }

    /// An error about the present value of a key.
    pub fn refuse(&self, key: Key, reason: &str) -> Error {
        Error::new(key.name(), &self.get(key).text(), reason)
    }

    /// Whether the two agree on every setting that has this effect.
    pub fn agrees(&self, other: &Self, effect: Effect) -> bool {
        let keys = KEYS.iter().filter(|key| key.parameter().effect == effect);
        keys.into_iter().all(|&key| self.get(key) == other.get(key))
            && (effect != Effect::Target || self.letters == other.letters)
    }

    /// The letter that the texts use for the step size.
    pub fn step_symbol(&self) -> &'static str {
        if self.proposal_is("uniform") { "δ" } else { self.sampler().step_symbol }
    }
}
