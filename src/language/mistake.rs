//! Why a text cannot be read, and what it may have meant.

use std::ops::Range;

#[derive(Debug, Clone, PartialEq)]
pub struct Mistake {
    /// The byte of the text at which it begins.
    pub at: usize,
    pub reason: String,
    pub readings: Vec<Reading>,
}

/// The whole text, rewritten to say one of the things that it may have meant.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub label: String,
    pub text: String,
}

impl Mistake {
    pub fn new(at: usize, reason: impl Into<String>) -> Self {
        Self { at, reason: reason.into(), readings: Vec::new() }
    }

    /// A part of the text that could stand for any of these.
    pub fn ambiguous(at: usize, typed: &str, part: Range<usize>, meanings: &[String]) -> Self {
        let reason =
            format!("{} could be read in two ways.", crate::text::quote(&typed[part.clone()]));
        meanings.iter().fold(Self::new(at, reason), |mistake, meaning| {
            mistake.or_replace(typed, part.clone(), meaning)
        })
    }

    pub fn or(mut self, label: String, text: String) -> Self {
        self.readings.push(Reading { label, text });
        self
    }

    /// Offers the text with a part replaced, under the label of the new part.
    pub fn or_replace(self, typed: &str, part: Range<usize>, new: &str) -> Self {
        self.or(new.into(), format!("{}{new}{}", &typed[..part.start], &typed[part.end..]))
    }
}
