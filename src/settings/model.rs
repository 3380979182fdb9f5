//! The keys that hold a model and its data, the model's constants, and the defaults that go with it.

use super::{
    Change, Error, Key, LetterRange, MODELS, ModelExample, Remedy, Settings, Value, change, link,
};
use crate::import::data;
use crate::language::Mistake;
use crate::language::model::Model;
use crate::model::{DataTable, Place, Posterior};
use crate::run::Fitting;
use crate::task::finish;
use crate::text;
use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

pub const MODEL_KEYS: [Key; 3] = [Key::Example, Key::Model, Key::Data];

/// Until it is given, each of these has another default for a model.
pub(super) const FOLLOWING: [(Key, &str); 4] =
    [(Key::Sampler, "nuts"), (Key::Chains, "4"), (Key::Metric, "auto"), (Key::WarmUp, "300")];

/// More constants than this get no sliders.
const MOST_SLIDERS: usize = 24;

thread_local! {
    /// The data last read. A drag of a prior must not read a long table again.
    static LATEST: RefCell<(String, Rc<DataTable>)> = RefCell::default();
}

/// For a table that has been read ahead, between frames.
pub fn remember_table(text: String, table: DataTable) {
    LATEST.set((text, Rc::new(table)));
}

pub fn table_of(typed: &str) -> Result<Rc<DataTable>, Error> {
    if typed.is_empty() {
        return Ok(Rc::default());
    } else if LATEST.with_borrow(|latest| latest.0 != typed) {
        remember_table(typed.into(), finish(data::read(typed)).map_err(|why| refuse_data(&why))?);
    }
    Ok(LATEST.with_borrow(|latest| latest.1.clone()))
}

/// A constant that has a slider.
pub struct Constant {
    /// As a link spells it, and as the model does.
    pub key: String,
    pub name: String,
    pub value: f64,
    written: Range<usize>,
}

impl Settings {
    pub fn is_model(&self) -> bool {
        self.target_is("model")
    }

    /// The one that stands in for a `model` or `data` that is not given.
    pub fn example(&self) -> Option<&'static ModelExample> {
        let named = MODELS.iter().find(|example| example.name == self.text(Key::Example));
        named.or((!self.is_set(Key::Model)).then(|| &MODELS[0]))
    }

    /// That example, unless more than the numbers in its model has been changed.
    pub fn unedited_example(&self) -> Option<&'static ModelExample> {
        let words = |text: &str| text.replace(|c: char| !c.is_alphabetic(), "");
        self.example().filter(|example| words(example.model) == words(self.model_text()))
    }

    pub fn model_text(&self) -> &str {
        self.given_or(Key::Model, |example| example.model.trim_end())
    }

    pub fn data_text(&self) -> &str {
        self.given_or(Key::Data, |example| example.data)
    }

    fn given_or(&self, key: Key, part: fn(&ModelExample) -> &'static str) -> &str {
        if self.is_set(key) { self.text(key) } else { self.example().map_or("", part) }
    }

    /// The change that gives a model this text, and keeps its data.
    pub fn with_model_text(&self, typed: &str) -> Vec<Change> {
        let example =
            self.example().filter(|example| !self.is_set(Key::Data) && !example.data.is_empty());
        [change(Key::Model, typed)]
            .into_iter()
            .chain(example.map(|example| change(Key::Example, example.name)))
            .collect()
    }

    /// A model or an example that is given with no target selects the target.
    pub(super) fn choose_model(&mut self, changes: &[Change]) {
        let is_given =
            |key: Key| changes.iter().any(|change| change.0 == key.name()) && self.is_set(key);
        if (is_given(Key::Model) || is_given(Key::Example))
            && changes.iter().all(|change| change.0 != Key::Target.name())
        {
            self.values[Key::Target as usize] = Value::Text("model".into());
        }
    }

    /// Whether a key is as it would be if it were not given.
    pub fn has_default(&self, key: Key) -> bool {
        let follows = FOLLOWING.iter().any(|entry| entry.0 == key) && !self.is_given(key);
        follows
            || key
                .parameter()
                .read(key.parameter().default)
                .is_ok_and(|value| value == *self.get(key))
    }

    pub(super) fn follow_target(&mut self) {
        for (&(key, for_models), is_given) in FOLLOWING.iter().zip(self.are_given) {
            // Only a tuned metric makes a short warm-up enough.
            let follows = self.is_model() && (key != Key::WarmUp || self.tunes_metric());
            let usual = if follows { for_models } else { key.parameter().default };
            if !is_given && let Ok(value) = key.parameter().read(usual) {
                self.values[key as usize] = value;
            }
        }
    }

    pub(super) fn read_model(&self) -> Result<Model, Error> {
        Model::read(self.model_text()).map_err(|mistake| self.refuse_model(mistake))
    }

    fn refuse_model(&self, Mistake { at, reason, .. }: Mistake) -> Error {
        let before = self.model_text().get(..at).unwrap_or_default();
        let message = format!("Line {} of the model: {reason}", before.matches('\n').count() + 1);
        Error {
            position: Some(before.chars().count()),
            ..Error::saying(Key::Model.name(), message)
        }
    }

    /// A name that is also a key's, or another's in other letters, gets a number after it.
    pub fn constants(&self) -> Vec<Constant> {
        let mut all: Vec<Constant> = Vec::new();
        for (name, value, written) in
            self.model().into_iter().flat_map(Model::constants).take(MOST_SLIDERS)
        {
            let mut key = link::key_name(name);
            while Key::named(&key).is_some()
                || all.iter().any(|other| other.key == key)
                || super::BUTTONS.contains(&&key[..])
                || ["letters", "editor", "formula"].contains(&&key[..])
            {
                key += "-2";
            }
            all.push(Constant { key, name: name.into(), value, written });
        }
        all
    }

    /// For the slider of a formula's letter or of a model's constant.
    pub fn letter_range(&self, key: &str) -> LetterRange {
        match self.model() {
            Some(model) => {
                LetterRange::of_constant(self.letter(key), model.is_count(&self.letter_symbol(key)))
            }
            None => LetterRange::around(self.letter(key)),
        }
    }

    /// The text has the last word on a constant, so it is the text that changes.
    pub(super) fn write_constant(&mut self, key: &str, value: f64) -> Result<(), Error> {
        let Some(constant) = self
            .constants()
            .into_iter()
            .find(|constant| constant.key == key && constant.value != value)
        else {
            return Ok(());
        };
        let mut typed = self.model_text().to_string();
        typed.replace_range(constant.written, &text::exact(value));
        if let Some(example) = self.example() {
            self.values[Key::Example as usize] = Value::Text(example.name.into());
        }
        self.values[Key::Model as usize] = Value::Text(typed.into());
        self.find_letters()
    }

    pub fn data_table(&self) -> Result<Rc<DataTable>, Error> {
        table_of(self.data_text())
    }

    pub(super) fn fitting(&self) -> Result<Fitting, Error> {
        let model =
            self.letters.model.clone().map_or_else(|| self.read_model().map(Arc::new), Ok)?;
        let posterior = Posterior::new(model, &*self.data_table()?)
            .map_err(|mistake| self.refuse_model(mistake))?;
        self.fitting_of(Rc::new(posterior))
    }

    pub fn fitting_of(&self, posterior: Rc<Posterior>) -> Result<Fitting, Error> {
        Fitting::new(posterior, self.count(Key::Chains) as usize).ok_or_else(|| {
            let message = "The model cannot start: its density is zero or undefined at every point that was tried. Look for a scale that can be negative, a probability that can leave 0 to 1, or a log of 0, and bound the parameters to rule that out.";
            Error::saying(Key::Model.name(), message.into())
        })
    }

    /// The change that puts new values in these places of the data. All must be of the first one's kind.
    pub fn with_data(&self, values: &[(Place, f64)]) -> Option<Change> {
        let is_in_text = matches!(values.first()?.0, Place::Text(_));
        let (key, typed) = if is_in_text {
            (Key::Model, self.model_text())
        } else {
            (Key::Data, self.data_text())
        };
        let (mut edited, mut last) = (typed.to_string(), 0..0);
        for (place, value) in values {
            let (span, has_commas) = match place {
                Place::Text(span) if is_in_text => (span.clone(), false),
                &Place::Cell { column, row } if !is_in_text => data::find_cell(typed, column, row)?,
                _ => continue,
            };
            // The edit before this one may have moved it.
            let shifted = |at: usize| {
                if span.start > last.start { at + edited.len() - typed.len() } else { at }
            };
            let written = text::exact(*value).replace('.', if has_commas { "," } else { "." });
            edited.replace_range(shifted(span.start)..shifted(span.end), &written);
            last = span;
        }
        Some(change(key, &edited))
    }
}

pub fn refuse_data(why: &str) -> Error {
    Error::saying(Key::Data.name(), format!("The data cannot be used: {why}"))
}

/// A first model for a table: its last column of numbers, by its first one or by its groups, with
/// priors that are wide for the data's scale.
pub fn starter(table: &DataTable) -> Option<Remedy> {
    let is_usable = |column: &&Arc<crate::model::DataColumn>| {
        !column.name.starts_with("column") && column.values.iter().any(|value| value.is_finite())
    };
    // A column of numbers with a slip in it is still taken, so that the slip is pointed out.
    let has_numbers = |column: &&Arc<crate::model::DataColumn>| {
        2 * column
            .words
            .iter()
            .filter(|word| word.starts_with(|c: char| c.is_ascii_digit() || c == '-'))
            .count()
            >= column.words.len()
    };
    let (numbers, words): (Vec<_>, Vec<_>) =
        table.columns.iter().filter(is_usable).partition(has_numbers);
    let (outcome, others) = numbers.split_last()?;
    let fresh = |name: &str| {
        (0..)
            .map(|count| format!("{name}{}", "_".repeat(count)))
            .find(|name| table.columns.iter().all(|column| column.name != *name))
            .unwrap_or_default()
    };
    let [a, b, sigma] = ["a", "b", "sigma"].map(fresh);
    let size = |values: &[f64]| {
        values.iter().fold(0.0, |most: f64, value| most.max(value.abs())).max(1e-9)
    };
    let wide = |scale: f64| text::exact(text::round_to_digits(scale, 1));
    let is_binary = outcome.values.iter().all(|value| [0.0, 1.0].contains(value) || value.is_nan());
    let scale = if is_binary { 2.5 } else { 2.0 * size(&outcome.values) };
    let group = words
        .first()
        .filter(|column| 2 * column.words.len() <= table.rows() && column.words.len() <= 100);
    let a = group.map_or(a.clone(), |group| format!("{a}[{}]", group.name));
    let (mut mean, mut priors) = (a.clone(), format!("{a} ~ normal(0, {})", wide(scale)));
    if let Some(x) = others.iter().find(|column| column.first_word.is_none()) {
        let known: Vec<f64> = x.values.iter().copied().filter(|value| value.is_finite()).collect();
        let spread = crate::math::variance(&known).sqrt();
        if spread > 0.0 {
            mean += &format!(" + {b}*({0} - mean({0}))", x.name);
            priors += &format!("\n{b} ~ normal(0, {})", wide(scale / spread));
        }
    }
    let typed = match is_binary {
        true => format!("{} ~ bernoulli_logit({mean})\n{priors}", outcome.name),
        false => format!(
            "{} ~ normal({mean}, {sigma})\n{priors}\n{sigma} ~ half_normal({})",
            outcome.name,
            wide(scale)
        ),
    };
    Some(Remedy::new(
        "Start from a model for this table",
        vec![change(Key::Model, &typed), change(Key::Example, "")],
    ))
}
