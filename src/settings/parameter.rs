//! What a row of the settings table holds, and how its values are read and written.

use super::Settings;
use crate::number::{self, Reading};
use crate::text;
use std::sync::Arc;

/// The longest value of any setting, in characters.
pub const LONGEST_VALUE: usize = 2000;

#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    Unset,
    /// A request to work the value out.
    Auto,
    Flag(bool),
    Number(f64),
    Text(Arc<str>),
}

impl Value {
    /// The form used in links and attributes.
    pub fn text(&self) -> String {
        match self {
            Value::Unset => String::new(),
            Value::Auto => "auto".into(),
            Value::Flag(on) => on.to_string(),
            Value::Number(f64::INFINITY) => "max".into(),
            Value::Number(value) => text::exact(*value),
            Value::Text(text) => text.to_string(),
        }
    }
}

/// A name, and the label that a menu shows for it.
pub type Choice = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub enum Kind {
    Number {
        min: f64,
        max: f64,
        whole: bool,
    },
    /// A number, or `max`.
    Speed,
    Choice(fn() -> Vec<Choice>),
    /// Any of these names, or `none`.
    Names(fn() -> Vec<Choice>),
    Flag,
    /// Read by the part of the program that it configures. This says what is allowed.
    Text(&'static str),
}

#[derive(Clone, Copy)]
pub enum Slider {
    Linear { min: f64, max: f64, step: f64 },
    Logarithmic { min: f64, max: f64 },
}

/// What has to be worked out again when the value changes.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Target,
    Run,
    View,
}

/// Where the control goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Main,
    Folded,
    Nowhere,
}

/// The draws that a setting has a part in.
#[derive(Clone, Copy, PartialEq)]
pub enum Serves {
    Own,
    Loaded,
    Both,
}

#[derive(Clone, Copy)]
pub struct Parameter {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    /// Empty for a setting that is off, or worked out, until it is given.
    pub default: &'static str,
    pub kind: Kind,
    pub slider: Option<Slider>,
    pub effect: Effect,
    pub place: Place,
    pub serves: Serves,
    pub comparable: bool,
    pub takes_auto: bool,
    /// The most characters in a value.
    pub longest: usize,
    pub applies: fn(&Settings) -> bool,
}

impl Parameter {
    pub const fn new(
        key: &'static str,
        label: &'static str,
        default: &'static str,
        kind: Kind,
    ) -> Self {
        let (effect, place) = (Effect::Run, Place::Main);
        Self {
            key,
            label,
            help: "",
            default,
            kind,
            slider: None,
            effect,
            place,
            serves: Serves::Own,
            comparable: true,
            takes_auto: false,
            longest: LONGEST_VALUE,
            applies: |_| true,
        }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn slider(self, min: f64, max: f64, step: f64) -> Self {
        Self { slider: Some(Slider::Linear { min, max, step }), ..self }
    }

    pub const fn log_slider(self, min: f64, max: f64) -> Self {
        Self { slider: Some(Slider::Logarithmic { min, max }), ..self }
    }

    pub const fn when(self, applies: fn(&Settings) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub const fn of_target(self) -> Self {
        Self { effect: Effect::Target, serves: Serves::Both, ..self }
    }

    pub const fn of_view(self) -> Self {
        Self { effect: Effect::View, comparable: false, ..self }
    }

    pub const fn for_all_rows(self) -> Self {
        Self { comparable: false, ..self }
    }

    pub const fn serving(self, serves: Serves) -> Self {
        Self { serves, ..self }
    }

    pub const fn longest(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    pub const fn or_auto(self) -> Self {
        Self { takes_auto: true, ..self }
    }

    pub const fn folded(self) -> Self {
        Self { place: Place::Folded, ..self }
    }

    pub const fn without_control(self) -> Self {
        Self { place: Place::Nowhere, ..self }
    }

    /// What a menu shows for this value.
    pub fn label_of<'a>(&self, value: &'a str) -> &'a str {
        let Kind::Choice(choices) = self.kind else { return value };
        choices().into_iter().find(|choice| choice.0 == value).map_or(value, |choice| choice.1)
    }

    /// What may be typed, as a phrase.
    pub fn allowed(&self) -> String {
        let plain = |value: f64| match (1000.0..=1e12).contains(&value) {
            true => text::count(value as u64),
            false => text::exact(value),
        };
        match self.kind {
            Kind::Number { min, max, whole } => {
                format!(
                    "a {}number from {} to {}{}",
                    if whole { "whole " } else { "" },
                    plain(min),
                    plain(max),
                    if self.takes_auto { ", or auto" } else { "" }
                )
            }
            Kind::Speed => "a number from 0.5 to 1,000,000,000, or max".into(),
            Kind::Choice(choices) => text::alternatives(&names(choices)),
            Kind::Names(choices) => format!("none, or a list out of {}", names(choices).join(", ")),
            Kind::Flag => "true or false".into(),
            Kind::Text(allowed) => allowed.into(),
        }
    }

    /// The error says what is wrong with the value, without naming it.
    pub fn read(&self, typed: &str) -> Result<Value, String> {
        if typed.len() > self.longest && typed.chars().nth(self.longest).is_some() {
            return Err(format!(
                "it is longer than {} characters.",
                text::count(self.longest as u64)
            ));
        }
        // A long text is only looked at for the words that mean something else.
        let clean =
            typed.trim()[..typed.trim().floor_char_boundary(LONGEST_VALUE)].to_ascii_lowercase();
        let refusal = |hint: String| format!("use {}.{hint}", self.allowed());
        let choose = |name: &str, choices| {
            let names = names(choices);
            let name = name.replace([' ', '_'], "-");
            if names.contains(&name.as_str()) {
                Ok(name)
            } else {
                Err(refusal(text::suggestion(&name, &names)))
            }
        };
        match self.kind {
            Kind::Flag => match clean.as_str() {
                "" | "true" | "1" | "yes" | "on" => Ok(Value::Flag(true)),
                "false" | "0" | "no" | "off" => Ok(Value::Flag(false)),
                _ if clean == self.key => Ok(Value::Flag(true)),
                _ => Err(refusal(String::new())),
            },
            _ if clean.is_empty() && !self.default.is_empty() => self.read(self.default),
            _ if clean.is_empty() => Ok(Value::Unset),
            Kind::Names(_) if clean == "none" => Ok(Value::Text(clean.into())),
            _ if self.default.is_empty() && (clean == "none" || clean == "off") => Ok(Value::Unset),
            _ if self.takes_auto && clean == "auto" => Ok(Value::Auto),
            Kind::Speed if clean == "max" => Ok(Value::Number(f64::INFINITY)),
            Kind::Speed => self.read_number(&clean, (0.5, 1e9), false),
            Kind::Number { min, max, whole } => self.read_number(&clean, (min, max), whole),
            Kind::Choice(choices) => choose(&clean, choices).map(|name| Value::Text(name.into())),
            Kind::Names(choices) => {
                let listed =
                    clean.split([',', ';', ' ', '\t', '\n']).filter(|name| !name.is_empty());
                let listed: Vec<_> =
                    listed.map(|name| choose(name, choices)).collect::<Result<_, _>>()?;
                Ok(if listed.is_empty() {
                    Value::Unset
                } else {
                    Value::Text(listed.join(",").into())
                })
            }

            Kind::Text(_) if ["matrix", "data"].contains(&self.key) => {
                Ok(Value::Text(trimmed_table(typed).into()))
            }
            // Its messages count its lines.
            Kind::Text(_) if self.key == "lecture" => Ok(Value::Text(typed.into())),
            Kind::Text(_) => Ok(Value::Text(typed.trim().into())),
        }
    }

    fn read_number(
        &self,
        typed: &str,
        (min, max): (f64, f64),
        whole: bool,
    ) -> Result<Value, String> {
        let fits = |value: f64| (min..=max).contains(&value) && (!whole || value.fract() == 0.0);
        let value = match number::read(typed) {
            Some(Reading::One(value)) => Some(value),
            // Nobody writes a count as 10,000 to mean ten, or a real number as 1.500 to mean 1500.
            Some(Reading::Either { decimal, thousands }) => match (
                whole || matches!(self.kind, Kind::Speed) && typed.contains(','),
                typed.contains(','),
            ) {
                (true, true) => Some(thousands),
                (false, false) => Some(decimal),
                _ if fits(decimal) && fits(thousands) => {
                    return Err(format!(
                        "it could mean {decimal} or {thousands}; write the one that you mean."
                    ));
                }
                _ => Some(if fits(decimal) { decimal } else { thousands }),
            },
            None => None,
        };
        let value = value.filter(|&value| fits(value)).map(|value| Value::Number(value + 0.0));
        value.ok_or_else(|| format!("use {}.", self.allowed()))
    }
}

/// A tab at either end is a spreadsheet's empty cell.
pub fn trimmed_table(typed: &str) -> &str {
    typed.trim_matches([' ', '\n', '\r'])
}

fn names(choices: fn() -> Vec<Choice>) -> Vec<&'static str> {
    choices().iter().map(|choice| choice.0).collect()
}
