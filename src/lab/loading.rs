//! Draws from elsewhere, in place of the sampler's.

use super::{Lab, matching};
use crate::run::Loaded;
use crate::settings::{Change, Effect, Error, Key, Serves, Settings, change};
use std::rc::Rc;

/// How many names are looked for, to tell whether new draws are of the same parameters.
const MOST_COMPARED: usize = 20;

/// Settings count columns, so they have to follow the names when a column is added or left out.
fn same_columns(settings: &Settings, old: &Loaded, new: &Loaded) -> Vec<Change> {
    let moved = |column: usize| {
        let name = old.table.names.get(column)?;
        new.table
            .names
            .iter()
            .position(|other| other == name)
            .map(|column| (column + 1).to_string())
    };
    // Other draws altogether, for which an author may have given the numbers.
    if (0..old.columns.len().min(MOST_COMPARED)).all(|column| moved(column).is_none()) {
        return Vec::new();
    }
    let given = [Key::Coordinate, Key::XColumn, Key::YColumn]
        .into_iter()
        .filter(|&key| settings.is_set(key));
    let mut changes: Vec<Change> = given
        .map(|key| change(key, &moved(settings.count(key) as usize - 1).unwrap_or_default()))
        .collect();
    let paired = settings.paired().ok().flatten().unwrap_or_default();
    changes.push(change(
        Key::Pairs,
        &paired.into_iter().filter_map(moved).collect::<Vec<_>>().join(","),
    ));
    changes
}

impl Lab {
    pub fn loaded(&self) -> Option<&Loaded> {
        self.plan.loaded.as_deref()
    }

    /// `None` brings the sampler back. An error changes nothing.
    pub fn load(&mut self, loaded: Option<Loaded>) -> Result<(), Error> {
        let moved = self
            .loaded()
            .zip(loaded.as_ref())
            .map(|(old, new)| same_columns(&self.settings, old, new));
        let (loaded, mut settings) =
            (loaded.map(Rc::new), self.settings.with(&moved.unwrap_or_default())?);
        loop {
            let error = match Self::after(settings.clone(), loaded.clone(), &self.plan.rows) {
                Ok(lab) => {
                    *self = lab;
                    return Ok(());
                }
                Err(error) => error,
            };
            // What was set for the earlier draws gives way, if it does not fit these.
            let next = settings.with(&[(error.key.clone(), Some(String::new()))])?;
            if next == settings {
                return Err(error);
            }
            settings = next;
        }
    }

    /// Whether a setting has a part in this run, and so has a control.
    pub fn uses(&self, key: Key) -> bool {
        let parameter = key.parameter();
        if self.settings.is_secret(key.name()) {
            return false;
        } else if self.loaded().is_none() {
            let has_law = || {
                self.rows()[0]
                    .posterior()
                    .and_then(|posterior| posterior.observed())
                    .is_some_and(|observed| observed.has_law())
            };
            let is_idle = matches!(key, Key::Coordinate | Key::StepY)
                && self.rows()[0].draws().columns.len() == 1
                || key == Key::Predict && !has_law();
            return parameter.serves != Serves::Loaded
                && !is_idle
                && self.settings_of_rows().any(parameter.applies);
        }
        let (row, draws) = (&self.rows()[0], self.rows()[0].draws());
        match key {
            _ if parameter.serves == Serves::Own => false,
            Key::Coordinate => draws.columns.len() > 1,
            Key::Layout => draws.chains.len() > 1,
            Key::XColumn => draws.columns.len() > 1 && !row.matched.is_empty(),
            Key::YColumn => row.matched.len() > 1,
            _ if parameter.effect == Effect::Target && key != Key::Target => {
                row.subject.is_some() && (parameter.applies)(&self.settings)
            }
            _ => true,
        }
    }

    /// For draws that a user has just brought: drops what was set for the picture before them. The
    /// target stays if she was already checking draws against it, or if these look like its own.
    pub fn start_afresh(&mut self, was_loaded: bool) {
        let mut reset = vec![
            Key::Lesson,
            Key::Panels,
            Key::BurnIn,
            Key::Coordinate,
            Key::FirstRow,
            Key::Pairs,
            Key::Estimate,
        ];
        if !was_loaded && !self.draws_suit_target() || self.settings.is_model() {
            reset.push(Key::Target);
        }
        let changes =
            reset.into_iter().map(|key| change(key, "")).chain([change(Key::Details, "false")]);
        // None of these can be refused.
        _ = self.set(&changes.collect::<Vec<_>>());
        if let Some(column) = self.rows()[0].matched.first() {
            _ = self.set(&[change(Key::Coordinate, &(column + 1).to_string())]);
        }
    }

    /// By their names, or by their number.
    fn draws_suit_target(&self) -> bool {
        let (row, columns) = (&self.rows()[0], &self.rows()[0].draws().columns);
        let coordinates = row.subject.as_ref().map(|subject| subject.columns()).unwrap_or_default();
        let is_named =
            |coordinate| columns.iter().any(|column| matching::has_name(column, coordinate));
        coordinates.len() == columns.len() || coordinates.iter().all(is_named)
    }
}
