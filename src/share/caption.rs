//! The settings in words, for a figure that has no controls to show them.

use crate::lab::Lab;
use crate::settings::{Effect, KEYS, Key, Kind, Place, Settings};
use crate::text;

/// A label and a value for each setting that shapes the draws, but for a formula's text.
pub fn caption(lab: &Lab) -> Vec<(String, String)> {
    let settings = lab.settings_in_use();
    let compared = lab.compared();
    let is_told = |key: &Key| {
        let parameter = key.parameter();
        let is_usual = parameter.place == Place::Main || matches!(key, Key::Sampler | Key::Seed);
        parameter.effect != Effect::View
            && key.form().is_none()
            && !matches!(key, Key::Compare | Key::Model | Key::Data)
            && (*key != Key::Target || lab.rows()[0].subject.is_some())
            && key.name() != compared
            && lab.uses(*key)
            && (is_usual || !settings.has_default(*key))
    };
    let mut entries = Vec::new();
    if let Some(loaded) = lab.loaded() {
        entries.push(("Source".into(), loaded.source.clone()));
        entries.push(("Chains".into(), loaded.table.chains().to_string()));
    }
    for key in KEYS.iter().copied().filter(is_told) {
        entries.push((key.parameter().label.into(), in_words(&settings, key)));
    }
    for (name, value) in settings
        .letters()
        .iter()
        .filter(|letter| letter.0 != compared && !settings.is_secret(&letter.0))
    {
        entries.push((settings.letter_symbol(name), text::exact(*value)));
    }
    let length = if lab.run().is_race { "Evaluations" } else { "Draws" };
    entries.push((length.into(), text::count(lab.run().length())));
    entries.retain(|(_, value)| !value.is_empty());
    entries
}

fn in_words(settings: &Settings, key: Key) -> String {
    if key == Key::Target {
        return settings.target().label.into();
    }
    let value = settings.get(key).text();
    let Kind::Choice(choices) = key.parameter().kind else { return value };
    choices().into_iter().find(|choice| choice.0 == value).map_or(value, |choice| choice.1.into())
}
