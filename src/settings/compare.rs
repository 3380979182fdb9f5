//! `compare=key:a,b,c`: rows that differ in one setting.

use super::{Error, KEYS, Key, Kind, Settings};
use crate::text;

const MOST_ROWS: usize = 4;

pub struct Comparison {
    /// The setting that differs; empty when there is just one row.
    pub key: String,
    /// Each row's label and settings.
    pub rows: Vec<(String, Settings)>,
}

impl Comparison {
    pub fn of(settings: &Settings) -> Result<Self, Error> {
        if !settings.is_set(Key::Compare) {
            return Ok(Self { key: String::new(), rows: vec![(String::new(), settings.clone())] });
        }
        let refuse = |reason: &str| settings.refuse(Key::Compare, reason);
        let malformed = || refuse(&format!("use {}.", Key::Compare.parameter().allowed()));
        let typed = settings.text(Key::Compare).to_ascii_lowercase();
        let (key, values) = typed.split_once([':', '=']).ok_or_else(malformed)?;
        let key = key.trim();
        let comparable = Self::comparable(settings);
        if !comparable.contains(&key) {
            let (allowed, hint) =
                (text::alternatives(&comparable), text::suggestion(key, &comparable));
            return Err(refuse(&format!("with these settings, compare {allowed}.{hint}")));
        }
        // Semicolons free the comma for decimals and for starts in the plane.
        let separator = [';', ','].into_iter().find(|&mark| values.contains(mark));
        if separator == Some(',') && may_have_decimal_commas(values.trim()) {
            return Err(refuse(
                "its commas could be decimal commas; put semicolons between the values.",
            ));
        }
        let values =
            values.split(separator.unwrap_or(' ')).map(str::trim).filter(|value| !value.is_empty());
        let values: Vec<&str> = values.collect();
        if !(1..=MOST_ROWS).contains(&values.len()) {
            return Err(malformed());
        }
        let row = |value: &&str| {
            let row = settings.with(&[(key.into(), Some(value.to_string()))]);
            let row = row.map_err(|error| refuse(&error.message))?;
            Ok((label(&row, key, value), row))
        };
        Ok(Self { key: key.into(), rows: values.iter().map(row).collect::<Result<_, _>>()? })
    }

    /// The keys whose value would make a difference between rows.
    pub fn comparable(settings: &Settings) -> Vec<&str> {
        let matters =
            |key: &&Key| key.parameter().comparable && (key.parameter().applies)(settings);
        let letters = settings.letters().iter().map(|letter| letter.0.as_str());
        KEYS.iter().filter(matters).map(|key| key.name()).chain(letters).collect()
    }
}

fn label(row: &Settings, name: &str, typed: &str) -> String {
    let letter = row.letter_symbol(name);
    let symbol = match Key::named(name) {
        Some(Key::Step) => row.step_symbol(),
        Some(Key::Beta) => "β",
        Some(key) => match key.parameter().kind {
            Kind::Choice(choices) => {
                let chosen = choices().into_iter().find(|choice| choice.0 == row.text(key));
                return chosen.map_or(typed, |choice| choice.1).into();
            }
            _ => name,
        },
        None => &letter,
    };
    format!("{symbol} = {}", typed.replace('-', "−"))
}

/// True for `0,5, 2`, which may be two values or three.
fn may_have_decimal_commas(values: &str) -> bool {
    let only_whole_numbers = values.chars().all(|c| c.is_ascii_digit() || ", -−".contains(c));
    only_whole_numbers
        && values.contains(' ')
        && values.split(' ').any(|word| word.trim_matches(',').contains(','))
}
