//! The three keys that hold a formula, of which one is in force, and the formula's letters.

use super::link::PLUS_OR_SPACE;
use super::{Change, Error, Key, Remedy, Settings, Value, change, link};
use crate::language::model::Model;
use crate::language::{BadValue, Compiled, Form, Formula, Scale, letters};
use crate::text;
use std::sync::Arc;

pub const FORMULA_KEYS: [Key; 3] = [Key::Density, Key::LogDensity, Key::Energy];

/// How many letters that have left the formula keep their values.
const MOST_REMEMBERED: usize = 64;

impl Key {
    /// What a formula under this key gives.
    pub fn form(self) -> Option<Form> {
        match self {
            Key::Density => Some(Form::Density),
            Key::LogDensity => Some(Form::LogDensity),
            Key::Energy => Some(Form::Energy),
            _ => None,
        }
    }
}

/// The formula key of this name, if it is one.
pub fn formula_key_named(name: &str) -> Option<Key> {
    FORMULA_KEYS.into_iter().find(|key| key.name() == name)
}

/// What follows from the text of the formula, or of the model.
#[derive(Debug, Clone, Default)]
pub(super) struct Letters {
    /// The formula as it was read, while it is the target.
    formula: Option<Arc<Formula>>,
    pub model: Option<Arc<Model>>,
    /// A formula's letters, or a model's constants.
    pub values: Vec<(String, f64)>,
    /// Letters that an edit took away, in case the next one brings them back.
    remembered: Vec<(String, f64)>,
}

impl PartialEq for Letters {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

/// A question about a formula that runs, but may not be what was meant.
#[derive(Debug, Clone, PartialEq)]
pub struct Doubt {
    pub question: &'static str,
    pub remedy: Remedy,
}

impl Settings {
    /// Which of `density`, `log-density` and `energy` is in force.
    pub fn formula_key(&self) -> Key {
        FORMULA_KEYS.into_iter().find(|&key| self.is_set(key)).unwrap_or(Key::Density)
    }

    pub fn formula_text(&self) -> &str {
        self.text(self.formula_key())
    }

    /// The formula as it was read, if it is the target.
    pub fn formula(&self) -> Option<&Formula> {
        self.letters.formula.as_deref()
    }

    /// The change that narrows the formula's support by a condition such as `x > 0`.
    pub fn formula_with_condition(&self, condition: &str) -> Change {
        change(self.formula_key(), &format!("{}, {condition}", self.formula_text()))
    }

    pub fn model(&self) -> Option<&Model> {
        self.letters.model.as_deref()
    }

    pub fn letters(&self) -> &[(String, f64)] {
        &self.letters.values
    }

    pub fn letter(&self, name: &str) -> f64 {
        self.letters().iter().find(|letter| letter.0 == name).map_or(1.0, |letter| letter.1)
    }

    /// How a letter is printed.
    pub fn letter_symbol(&self, name: &str) -> String {
        if let Some(constant) = self.constants().into_iter().find(|constant| constant.key == name) {
            return constant.name;
        }
        let typed =
            self.formula().and_then(|formula| formula.letters.iter().find(|l| l.key == name));
        typed.map_or_else(|| letters::symbol(name), |letter| letter.symbol.clone())
    }

    /// An error about the formula as a whole. If it looks like another form, that is offered.
    pub fn refuse_formula(&self, reason: &str) -> Error {
        let remedies = self.formula_doubt().map(|doubt| doubt.remedy).into_iter().collect();
        Error { remedies, ..self.refuse(self.formula_key(), reason) }
    }

    pub fn formula_doubt(&self) -> Option<Doubt> {
        let (question, key) = match self.formula()?.likelier_form(&|name| self.letter(name))? {
            Form::Density => (
                "This looks like a density, but is read as its log. Is it the density?",
                Key::Density,
            ),
            _ => (
                "This looks like the log of a density, but is read as the density. Is it the log?",
                Key::LogDensity,
            ),
        };
        Some(Doubt { question, remedy: self.use_as(key) })
    }

    fn use_as(&self, key: Key) -> Remedy {
        Remedy::new(
            &format!("Use it as the {}", key.name()),
            vec![change(key, self.formula_text())],
        )
    }

    /// The formula, compiled with the present values of its letters.
    pub fn compile_formula(&self) -> Result<(Arc<Formula>, Compiled), Error> {
        let formula = match &self.letters.formula {
            Some(formula) => formula.clone(),
            None => Arc::new(self.read_formula()?),
        };
        match formula.compile(&|name| self.letter(name)) {
            Ok(compiled) => Ok((formula, compiled)),
            Err(bad_value) => Err(self.refuse_value(&formula, &bad_value)),
        }
    }

    /// Names the letter at fault. A refused formula shows no sliders, so a value is offered too.
    fn refuse_value(&self, formula: &Formula, bad: &BadValue) -> Error {
        let moved = bad.letters.iter().rfind(|name| self.letter(name) != 1.0);
        let Some(culprit) = moved.or(bad.letters.last()) else {
            return self.refuse(self.formula_key(), &bad.reason);
        };
        let mends = |value: &f64| {
            let tried =
                formula.compile(&|name| if name == culprit { *value } else { self.letter(name) });
            tried.err().is_none_or(|next| !next.letters.contains(culprit))
        };
        let largest = self.letters().iter().fold(1.0, |most: f64, letter| most.max(letter.1));
        let remedy = [1.0, 0.5, 2.0 * largest, 0.0, 100.0].into_iter().find(mends).map(|value| {
            let (symbol, value) = (self.letter_symbol(culprit), text::exact(value));
            let changes = vec![
                change(self.formula_key(), self.formula_text()),
                (culprit.clone(), Some(value.clone())),
            ];
            Remedy::new(&format!("Set {symbol} = {value}"), changes)
        });
        let error = Error::new(culprit, &text::exact(self.letter(culprit)), &bad.reason);
        Error { remedies: remedy.into_iter().collect(), ..error }
    }

    fn read_formula(&self) -> Result<Formula, Error> {
        let (key, typed) = (self.formula_key(), self.formula_text());
        let form = key.form().unwrap_or(Form::Density);
        if typed.contains(PLUS_OR_SPACE) {
            let readings = ["+", " "].map(|meaning| typed.replace(PLUS_OR_SPACE, meaning));
            let remedies =
                readings.iter().map(|text| Remedy::new(text, vec![change(key, text)])).collect();
            let reason = "in a link, “+” may add or may stand for a space. Which is meant?";
            return Err(Error { remedies, ..Error::new(key.name(), &readings[0], reason) });
        }
        let formula = Formula::read(typed, form).map_err(|mistake| {
            let position = typed[..mistake.at].chars().count();
            let reason = format!("at character {}, {}", position + 1, mistake.reason);
            let remedies =
                mistake.readings.iter().map(|r| Remedy::new(&r.label, vec![change(key, &r.text)]));
            Error {
                position: Some(position),
                remedies: remedies.collect(),
                ..self.refuse(key, &reason)
            }
        })?;
        let (reason, meant) = match (formula.evident_scale(), form) {
            (Some(Scale::Density), Form::LogDensity | Form::Energy) => {
                ("it is a density, and not a log.", Key::Density)
            }
            (Some(Scale::Log), Form::Density) => ("it is the log of a density.", Key::LogDensity),
            _ => return Ok(formula),
        };
        Err(Error { remedies: vec![self.use_as(meant)], ..self.refuse(key, reason) })
    }

    /// A `log-density` that a link gives without a target selects nothing, so it needs a word.
    pub fn idle_formula(&self, changes: &[Change]) -> Option<Doubt> {
        let is_given =
            |key: Key| changes.iter().any(|change| change.0 == key.name() && change.1.is_some());
        (is_given(Key::LogDensity) && !is_given(Key::Target) && !self.target_is("formula")).then(
            || Doubt {
                question: "The log-density is not in use, since the target is not formula.",
                remedy: Remedy::new("Use the formula", vec![change(Key::Target, "formula")]),
            },
        )
    }

    /// Puts the formula that these changes give in force, in place of any other.
    pub(super) fn choose_formula(&mut self, changes: &[Change], base: &Self) -> Result<(), Error> {
        let last = |key: Key| changes.iter().rfind(|change| change.0 == key.name());
        let given = |key: Key| Some((key, last(key)?.1.as_deref()?));
        let mut given: Vec<(Key, &str)> = FORMULA_KEYS.into_iter().filter_map(given).collect();
        if given.iter().any(|(_, typed)| !typed.trim().is_empty()) {
            given.retain(|(_, typed)| !typed.trim().is_empty());
        } else {
            given.truncate(1);
        }
        match given[..] {
            [] if last(self.formula_key()).is_some() => {
                FORMULA_KEYS
                    .iter()
                    .for_each(|&key| self.values[key as usize] = base.get(key).clone());
            }
            [] => {}
            [(key, typed)] => {
                FORMULA_KEYS.iter().for_each(|&key| self.values[key as usize] = Value::Unset);
                self.values[key as usize] = key
                    .parameter()
                    .read(typed)
                    .map_err(|why| Error::new(key.name(), typed, &why))?;
                // Shared links of other targets carry a `log-density` along, so it selects nothing.
                if key != Key::LogDensity && last(Key::Target).is_none() {
                    self.values[Key::Target as usize] = Value::Text("formula".into());
                }
            }
            [(first, _), (second, typed), ..] => {
                let keep = |&(key, typed): &(Key, &str)| {
                    let changes = FORMULA_KEYS
                        .map(|other| (other.name().into(), (other == key).then(|| typed.into())));
                    Remedy::new(&format!("Keep the {}", key.name()), changes.to_vec())
                };
                let reason =
                    format!("{} is given too, and a target has only one formula.", first.name());
                return Err(Error {
                    remedies: given.iter().map(keep).collect(),
                    ..Error::new(second.name(), typed, &reason)
                });
            }
        }
        Ok(())
    }

    /// Reads the formula again, and gives each of its letters the value that it last had.
    pub(super) fn find_letters(&mut self) -> Result<(), Error> {
        let formula = if self.target_is("formula") { Some(self.read_formula()?) } else { None };
        let mut known = std::mem::take(&mut self.letters.values);
        if self.letters.model.take().is_some() {
            known.clear();
        }
        known.append(&mut self.letters.remembered);
        known.retain(|letter| letter.1 != 1.0);
        for name in formula.iter().flat_map(|formula| &formula.letters) {
            let index = known.iter().position(|letter| letter.0 == name.key);
            self.letters
                .values
                .push(index.map_or((name.key.clone(), 1.0), |index| known.remove(index)));
        }
        known.truncate(MOST_REMEMBERED);
        self.letters.remembered = known;
        self.letters.formula = formula.map(Arc::new);
        if self.is_model() {
            self.letters.model = Some(Arc::new(self.read_model()?));
            self.letters.values = self
                .constants()
                .into_iter()
                .map(|constant| (constant.key, constant.value))
                .collect();
        }
        Ok(())
    }

    pub(super) fn set_letter(&mut self, (name, typed): &Change, base: &Self) -> Result<(), Error> {
        let Some(letter) = self.letters.values.iter_mut().find(|letter| letter.0 == *name) else {
            return Err(link::unknown_key(name));
        };
        let typed = typed.clone().unwrap_or_else(|| text::exact(base.letter(name)));
        if let Value::Number(value) =
            super::LETTER.read(&typed).map_err(|why| Error::new(name, &typed, &why))?
        {
            letter.1 = value;
            self.write_constant(name, value)?;
        }
        Ok(())
    }
}
