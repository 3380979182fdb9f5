//! The settings in words, for a figure that has no controls to show them.

use crate::lab::Lab;
use crate::settings::{Effect, KEYS, Key, Place, Settings};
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

/// The same on one line, with the formula or the model and the row's own value, for a picture that leaves the page.
pub fn footer(lab: &Lab, row: usize) -> String {
    let (settings, mut entries) = (lab.settings_of(row), caption(lab));
    let typed =
        [(settings.formula_key(), settings.formula_text()), (Key::Model, settings.model_text())];
    for (key, text) in typed.into_iter().filter(|typed| lab.uses(typed.0)) {
        let text =
            text.lines().filter(|line| !line.trim().is_empty()).collect::<Vec<_>>().join("; ");
        entries.insert(
            1.min(entries.len()),
            (key.parameter().label.into(), text::shortened(&text, 200)),
        );
    }
    if lab.rows().len() > 1 {
        let step = settings
            .uses_step()
            .then(|| ("Step size".into(), text::exact(settings.options().step())));
        entries.retain(|entry| {
            !entry.0.starts_with("Step size") && !entry.0.starts_with("Step in row")
        });
        entries.extend([("Row".into(), lab.rows()[row].label.clone())].into_iter().chain(step));
    }
    entries.iter().map(|(label, value)| format!("{label}: {value}")).collect::<Vec<_>>().join(" · ")
}

fn in_words(settings: &Settings, key: Key) -> String {
    if key == Key::Target {
        return settings.target().label.into();
    }
    key.parameter().label_of(&settings.get(key).text()).into()
}
