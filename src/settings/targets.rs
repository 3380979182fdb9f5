//! The table of targets, and how each is built from its settings.

use super::{Error, Key, Remedy, Settings, change};
use crate::finite;
use crate::reference::Distribution;
use crate::run::{BadStart, Subject};
use crate::target::*;
use std::rc::Rc;

pub struct TargetKind {
    pub name: &'static str,
    pub label: &'static str,
    build: Build,
    /// What to try, for the line under the plots.
    pub hint: &'static str,
    /// The steps a second at which it can be followed, if the usual speed is too fast.
    pub speed: Option<&'static str>,
}

type Builder<T> = fn(&Settings) -> Result<Rc<T>, Error>;

enum Build {
    /// For the samplers to run on.
    Density(Builder<dyn Distribution>),
    /// It has its own way of moving.
    Other(Builder<dyn Subject>),
}

const fn density(
    name: &'static str,
    label: &'static str,
    build: Builder<dyn Distribution>,
) -> TargetKind {
    let hint = "Drag a slider, and the same seed runs again. Click the density to move the start.";
    TargetKind { name, label, build: Build::Density(build), hint, speed: None }
}

/// The first is the one that runs unless another is given.
pub static TARGETS: &[TargetKind] = &[
    density("wells", "Two wells", |s| {
        Ok(Rc::new(TwoWells::new(s.number(Key::Separation), s.number(Key::WellWidth))))
    }),
    density("normal", "Normal", |s| {
        Ok(Rc::new(Normal::new(s.count(Key::Dimension) as usize, s.number(Key::Correlation))))
    }),
    TargetKind {
        name: "finite",
        label: "Finite chain",
        build: Build::Other(finite_chain),
        hint: "Edit the matrix or pick a preset, and the same seed runs again.",
        speed: Some("2"),
    },
    density("banana", "Banana", |_| Ok(Rc::new(Banana))),
    density("donut", "Donut", |_| Ok(Rc::new(Donut))),
    density("funnel", "Funnel", |_| Ok(Rc::new(Funnel))),
    density("squiggle", "Squiggle", |_| Ok(Rc::new(Squiggle))),
    density("mixture", "Mixture of three", |_| Ok(Rc::new(Mixture))),
    density("coin", "A coin's bias", |s| {
        Ok(Rc::new(Coin { heads: s.number(Key::Heads), tails: s.number(Key::Tails) }))
    }),
    density("mean-spread", "Mean and spread", |_| Ok(Rc::new(MeanSpread))),
    density("formula", "Your formula", |s| Ok(Rc::new(s.typed_density()?))),
];

pub fn target_named(name: &str) -> &'static TargetKind {
    TARGETS.iter().find(|kind| kind.name == name).unwrap_or(&TARGETS[0])
}

fn finite_chain(settings: &Settings) -> Result<Rc<dyn Subject>, Error> {
    match finite::read(settings.text(Key::Matrix)) {
        Ok(chain) => Ok(Rc::new(chain)),
        Err(bad) => {
            let remedy = |(label, matrix): &(&str, String)| {
                Remedy::new(label, vec![change(Key::Matrix, matrix)])
            };
            Err(Error {
                remedies: bad.mended.iter().map(remedy).collect(),
                ..settings.refuse(Key::Matrix, &bad.reason)
            })
        }
    }
}

impl Settings {
    pub fn target(&self) -> &'static TargetKind {
        target_named(self.text(Key::Target))
    }

    pub fn target_is(&self, name: &str) -> bool {
        self.target().name == name
    }

    /// Whether the target is a density, on which the samplers run.
    pub fn has_density(&self) -> bool {
        matches!(self.target().build, Build::Density(_))
    }

    /// A density keeps the axes of `similar` until its own truth is known.
    pub fn subject(&self, similar: Option<&Target>) -> Result<Rc<dyn Subject>, Error> {
        match self.target().build {
            Build::Density(build) => {
                Ok(Rc::new(Target::draft(build(self)?, self.number(Key::Beta), similar)))
            }
            Build::Other(build) => build(self),
        }
    }

    pub fn typed_density(&self) -> Result<Typed, Error> {
        let (formula, compiled) = self.compile_formula()?;
        Ok(Typed::new(&formula, compiled))
    }

    /// Where chain 1 starts.
    pub fn start(&self, subject: &dyn Subject) -> Result<Vec<f64>, Error> {
        let typed = self.is_set(Key::Start).then(|| self.text(Key::Start));
        subject.start(typed).map_err(|bad| self.refuse(Key::Start, &why_not(bad)))
    }
}

fn why_not(bad: BadStart) -> String {
    match bad {
        BadStart::NotAPoint { dimension: 1 } => "use one number, from −10¹² to 10¹².".into(),
        BadStart::NotAPoint { dimension } => {
            format!("use up to {dimension} numbers, such as 1, 2, from −10¹² to 10¹².")
        }
        BadStart::OutsideSupport => {
            "the density is zero or undefined there; start inside its support.".into()
        }
        BadStart::NoSuchName => "no state has that name.".into(),
        BadStart::NotAState => "use the name or the number of a state.".into(),
        BadStart::BeyondStates { states } => format!("use a state from 1 to {states}."),
    }
}
