//! One judgement of a row, over all its coordinates: what is wrong, and what would help.

mod advice;
mod all_clear;
mod findings;
mod loaded;
mod reach;
mod words;

pub use advice::{Advice, Trouble, advise};
pub use findings::{Departure, Evidence, Finding, findings};

use crate::check::Judgement;
use crate::run::pilot::Fit;
use crate::settings::Remedy;

/// A step is called too small or too large if the best one is this many times as efficient.
const WASTEFUL: f64 = 3.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Misfit {
    TooSmall,
    TooLarge,
}

impl Misfit {
    pub fn of(step: f64, fit: &Fit) -> Option<Self> {
        let way = if step < fit.best { Self::TooSmall } else { Self::TooLarge };
        (fit.efficiency(step) < 1.0 / WASTEFUL).then_some(way)
    }
}

/// In words, as the page and the element's API give it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Verdict {
    /// What a run comes to, in a few plain words.
    pub headline: String,
    pub tone: Tone,
    /// Why, if no warning or advice says so.
    pub reason: String,
    /// Only for loaded draws.
    pub conclusion: Option<Conclusion>,
    pub warnings: Vec<Warning>,
    /// What to do. A chain with no warning may still get a word on its step size.
    pub advice: String,
    pub remedy: Option<Remedy>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Tone {
    #[default]
    Waiting,
    Good,
    Doubtful,
    Bad,
}

/// What it all comes to.
#[derive(Debug, Clone, PartialEq)]
pub struct Conclusion {
    pub tone: Tone,
    pub headline: String,
    /// What is well, where no warning says otherwise.
    pub assurance: String,
    /// `None` without a target whose truth is known.
    pub judgement: Option<Judgement>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Warning {
    pub code: &'static str,
    /// The coordinate at fault, counted from 0.
    pub axis: Option<usize>,
    pub text: String,
}
