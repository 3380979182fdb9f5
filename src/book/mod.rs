//! The lab book: recorded runs, each with its settings, figures, picture and note.

mod chart;
mod files;

pub use chart::chart;

use crate::lab::Lab;
use crate::sampler::Setting;
use crate::settings::{Effect, KEYS, Key, ROW_STEPS, Settings};
use crate::text;

pub const MOST_RUNS: usize = 200;
pub const LONGEST_NOTE: usize = 2000;
/// Of the files, and of what the browser keeps.
const FORMAT: &str = "1";

/// Each figure's name in a file, and in plain words.
pub const FIGURES: [(&str, &str); 11] = [
    ("draws", "Draws"),
    ("acceptance", "Accepted"),
    ("ess", "Effective draws"),
    ("mean", "Mean"),
    ("mcse", "Its error, MCSE"),
    ("variance", "Variance"),
    ("estimate", "Estimate"),
    ("rhat", "R-hat"),
    ("distance", "Histogram error"),
    ("divergences", "Divergences"),
    ("evaluations", "Evaluations"),
];
const MCSE: usize = 4;
const DISTANCE: usize = 8;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Entry {
    /// The query that replays it.
    pub link: String,
    /// Keys and letters, with their values.
    pub settings: Vec<(String, String)>,
    /// In the order of `FIGURES`, of the coordinate that was shown.
    pub figures: [Option<f64>; FIGURES.len()],
    pub verdict: String,
    pub note: String,
    /// A PNG, as a data address.
    pub picture: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Book {
    pub entries: Vec<Entry>,
}

impl Entry {
    /// One row of the lab as it stands, without its picture.
    pub fn of(lab: &mut Lab, row: usize) -> Self {
        let (stats, axis) = (lab.stats(row), lab.axis());
        let (own, all) = (lab.settings_of(row), lab.settings());
        let is_told = |key: &&Key| {
            let parameter = key.parameter();
            parameter.effect != Effect::View
                && ![Key::Data, Key::Compare, Key::Draws].contains(key)
                && !ROW_STEPS.contains(key)
                && lab.uses(**key)
                && (parameter.applies)(own)
        };
        let value = |&key: &Key| match key {
            Key::Target => own.target().name.into(),
            _ => own.get(key).text(),
        };
        let keys = KEYS.iter().filter(is_told).map(|key| (key.name().into(), value(key)));
        let letters = own.letters().iter().map(|(name, value)| (name.clone(), text::exact(*value)));
        let mut settings: Vec<(String, String)> = keys.chain(letters).collect();
        settings.extend(
            (stats.names.len() > 1)
                .then(|| (Key::Coordinate.name().into(), stats.names[axis].clone())),
        );
        settings.extend(
            all.is_set(Key::Estimate).then(|| ("asked".into(), all.text(Key::Estimate).into())),
        );
        settings.retain(|(name, value)| !value.is_empty() && !is_secret(all, name));
        let figures = [
            Some(stats.draws as f64),
            stats.acceptance.ok(),
            stats.ess[axis].ok(),
            stats.mean[axis].ok(),
            stats.mcse[axis].ok(),
            stats.variance[axis].ok(),
            stats.estimate.and_then(|estimate| estimate.0.ok()),
            stats.rhat[axis].ok().filter(|_| stats.chains > 1),
            stats.distance[axis].ok(),
            Some(stats.divergences as f64)
                .filter(|&count| count > 0.0 || own.sampler().uses.contains(&Setting::Metric)),
            Some(stats.evaluations as f64)
                .filter(|_| stats.evaluations != stats.draws * stats.chains as u64),
        ];
        let (link, verdict) = (lab.standing_alone(true), lab.verdict_so_far(row).headline);
        Self { link, settings, figures, verdict, ..Self::default() }
    }

    /// Empty if it had no part in this run.
    pub fn setting(&self, name: &str) -> &str {
        self.settings.iter().find(|setting| setting.0 == name).map_or("", |setting| &setting.1)
    }

    /// With the digits that it deserves.
    fn figure_in_words(&self, figure: usize) -> String {
        let Some(value) = self.figures[figure] else { return "–".into() };
        let mcse = self.figures[MCSE].filter(|&mcse| mcse > 0.0);
        match (FIGURES[figure].0, mcse) {
            ("draws" | "divergences" | "evaluations", _) => text::count(value as u64),
            ("acceptance" | "distance", _) => text::percent(value),
            ("mean" | "mcse", Some(mcse)) => text::to_resolution(value, mcse / 3.0),
            ("rhat", _) => text::fixed(value, 3),
            _ => text::significant(value, 3),
        }
    }
}

fn is_secret(settings: &Settings, name: &str) -> bool {
    name != "asked" && settings.is_secret(name)
}

pub fn label(name: &str) -> &str {
    Key::named(name).map_or(name, |key| key.parameter().label)
}

fn in_words<'a>(name: &str, value: &'a str) -> &'a str {
    Key::named(name).map_or(value, |key| key.parameter().label_of(value))
}

impl Book {
    /// While the truth is hidden, the runs of a rehearsal must not give it away.
    pub fn as_shown_under(&self, settings: &Settings) -> Self {
        let mut book = self.clone();
        for entry in book.entries.iter_mut().filter(|_| settings.hides_truth()) {
            entry.settings.retain(|(name, _)| !is_secret(settings, name));
            if !entry.link.contains("truth=hidden") {
                (entry.verdict, entry.picture, entry.figures[DISTANCE]) = Default::default();
            }
        }
        book
    }

    /// Every one that some run has, in the order in which they first came.
    fn setting_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, _) in self.entries.iter().flat_map(|entry| &entry.settings) {
            names.extend(Some(&name[..]).filter(|name| !names.contains(name)));
        }
        names
    }

    /// The settings that differ between runs.
    pub fn varied(&self) -> Vec<&str> {
        let mut names = self.setting_names();
        names.retain(|name| {
            self.entries.iter().any(|entry| entry.setting(name) != self.entries[0].setting(name))
        });
        names
    }

    /// The places in `FIGURES` of those that some run has.
    pub fn figures(&self) -> Vec<usize> {
        (0..FIGURES.len())
            .filter(|&figure| self.entries.iter().any(|entry| entry.figures[figure].is_some()))
            .collect()
    }
}
