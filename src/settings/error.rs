//! Refused settings, and the ways out of them.

use super::Change;
use crate::text;

/// A refused setting. The message names the key, the value and what is allowed.
#[derive(Debug, Clone, PartialEq)]
pub struct Error {
    pub key: String,
    pub message: String,
    pub cause: Cause,
    /// The character of the value that is at fault, counted from 0.
    pub position: Option<usize>,
    pub remedies: Vec<Remedy>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cause {
    NoSuchKey,
    /// Why the value cannot be used, as the end of a sentence.
    Value(String),
}

/// A button that changes settings.
#[derive(Debug, Clone, PartialEq)]
pub struct Remedy {
    pub label: String,
    pub changes: Vec<Change>,
}

impl Error {
    pub fn new(key: &str, value: &str, reason: &str) -> Self {
        let message = format!("{key} = {} cannot be used: {reason}", text::quote(value));
        Self { message, ..Self::saying(key, reason.into()) }
    }

    /// An error whose message is a whole sentence of its own.
    pub fn saying(key: &str, message: String) -> Self {
        let cause = Cause::Value(message.clone());
        Self { key: key.into(), message, cause, position: None, remedies: Vec::new() }
    }

    /// The same reason, laid at the door of another setting.
    pub fn blaming(&self, key: &str, value: &str) -> Self {
        match &self.cause {
            Cause::Value(reason) => Self::new(key, value, reason),
            Cause::NoSuchKey => self.clone(),
        }
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl Remedy {
    pub fn new(label: &str, changes: Vec<Change>) -> Self {
        Self { label: label.into(), changes }
    }

    /// The changes as the value of an attribute. Unlike a link, it can take a key back.
    pub fn encode(&self) -> String {
        let escaped =
            |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        let pair = |(key, value): &Change| match value {
            Some(value) => format!("{}={}", escaped(key), escaped(value)),
            None => escaped(key),
        };
        self.changes.iter().map(pair).collect::<Vec<_>>().join("&")
    }

    pub fn decode(encoded: &str) -> Vec<Change> {
        let change = |pair: &str| {
            let (key, value) = form_urlencoded::parse(pair.as_bytes()).next()?;
            Some((key.into_owned(), pair.contains('=').then(|| value.into_owned())))
        };
        encoded.split('&').filter_map(change).collect()
    }
}
