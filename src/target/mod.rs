//! The distributions to sample: one file each, and the table of them.

mod banana;
mod coin;
mod donut;
pub mod finite;
pub mod formula;
mod funnel;
mod improper;
mod mean_spread;
mod mixture;
mod normal;
mod squiggle;
mod start;
mod survey;
mod wells;

use crate::bins::Range;
use crate::density::{Density, Tempered};
use crate::reference::{self, Contours, Marginal, Probe, Truth};
use crate::settings::{Error, Key, Settings};
use crate::task::finish;
use finite::Finite;
use std::cell::OnceCell;
use std::rc::Rc;

pub struct TargetKind {
    pub name: &'static str,
    pub label: &'static str,
    build: fn(&Settings) -> Result<Box<dyn Distribution>, Error>,
}

pub static TARGETS: &[TargetKind] = &[
    TargetKind { name: "wells", label: "Two wells", build: wells::build },
    TargetKind { name: "normal", label: "Normal", build: normal::build },
    TargetKind { name: "finite", label: "Finite chain", build: finite::build },
    TargetKind { name: "banana", label: "Banana", build: |_| Ok(Box::new(banana::Banana)) },
    TargetKind { name: "donut", label: "Donut", build: |_| Ok(Box::new(donut::Donut)) },
    TargetKind { name: "funnel", label: "Funnel", build: |_| Ok(Box::new(funnel::Funnel)) },
    TargetKind { name: "squiggle", label: "Squiggle", build: |_| Ok(Box::new(squiggle::Squiggle)) },
    TargetKind {
        name: "mixture",
        label: "Mixture of three",
        build: |_| Ok(Box::new(mixture::Mixture)),
    },
    TargetKind { name: "coin", label: "A coin's bias", build: coin::build },
    TargetKind {
        name: "mean-spread",
        label: "Mean and spread",
        build: |_| Ok(Box::new(mean_spread::MeanSpread)),
    },
    TargetKind { name: "formula", label: "Your formula", build: formula::build },
];

/// What is known about a density beyond its values, and is kept from samplers. Nothing here is
/// needed: the rest is worked out numerically unless a target knows better.
pub trait Distribution: Density {
    fn start(&self) -> Option<Vec<f64>> {
        None
    }

    /// Places near which a narrow peak or the edge of the support may lie.
    fn landmarks(&self) -> Vec<f64> {
        Vec::new()
    }

    /// Replaces `values` by the quantities whose zeros are edges, kinks, poles or narrow peaks.
    fn signs(&self, _x: &[f64], values: &mut Vec<f64>) {
        values.clear();
    }

    /// Replaces `values` by the logarithms of a mixture's components.
    fn components(&self, _x: &[f64], values: &mut Vec<f64>) {
        values.clear();
    }

    /// A bound on what cancellation has done to log p.
    fn rounding_error(&self, _x: &[f64]) -> f64 {
        0.0
    }

    /// A range that plots keep to while it fits, so that axes hold still under a slider.
    fn frame(&self) -> Option<Range> {
        None
    }

    /// The marginals of the first two coordinates. Any further ones are like the second.
    fn marginals(&self, _beta: f64) -> Option<[Marginal; 2]> {
        None
    }

    /// Where a crossing between two modes begins, and the point that it has to pass.
    fn crossing(&self) -> Option<(f64, f64)> {
        None
    }

    fn finite(&self) -> Option<&Finite> {
        None
    }
}

/// A density that costs more than this has its picture made ahead, and not within one frame.
const DRAWN_AT_ONCE: usize = 300;

/// π ∝ p^β, and what is known about it so far.
#[derive(Clone)]
pub struct Target {
    pub density: Rc<dyn Distribution>,
    pub beta: f64,
    pub truth: Truth,
    /// Where chain 1 starts unless it is told otherwise. Until it is scouted, a guess.
    own_start: Vec<f64>,
    is_scouted: bool,
    /// The ranges over which further chains start, once they have been needed.
    spread: Option<Vec<Range>>,
    relief: Rc<OnceCell<Contours>>,
}

impl Target {
    /// Ready to run at once, though [`Target::scouted`] and [`Target::surveyed`] have yet to come.
    /// Until then it keeps the axes of `similar`, so that they hold still under a slider.
    pub fn draft(settings: &Settings, similar: Option<&Self>) -> Result<Self, Error> {
        let kind = TARGETS.iter().find(|kind| settings.target_is(kind.name)).unwrap_or(&TARGETS[0]);
        let density: Rc<dyn Distribution> = (kind.build)(settings)?.into();
        let beta = if density.finite().is_some() { 1.0 } else { settings.number(Key::Beta) };
        let own_start = density.start().unwrap_or_else(|| start::guess(&*density, similar));
        let closed_form = Truth::in_closed_form(&*density, beta);
        let bulks = |truth: &Truth| {
            (0..own_start.len().min(2)).map(|axis| truth.marginal(axis).bulk).collect()
        };
        Ok(Self {
            spread: closed_form.as_ref().map(bulks),
            is_scouted: density.start().is_some(),
            truth: closed_form.unwrap_or_else(|| match similar {
                Some(similar) => Truth::absent(similar.truth.bins(), reference::PENDING),
                None => Truth::absent_around(
                    &start::surroundings(&*density, beta, &own_start),
                    reference::PENDING,
                ),
            }),
            relief: Rc::default(),
            density,
            beta,
            own_start,
        })
    }

    /// All that a sampler gets.
    pub fn tempered(&self) -> Tempered {
        Tempered { density: self.density.clone(), beta: self.beta }
    }

    pub fn dimension(&self) -> usize {
        self.density.dimension()
    }

    /// log π, up to a constant.
    #[inline(always)]
    pub fn log_pi(&self, x: &[f64]) -> f64 {
        self.beta * self.density.log_p(x)
    }

    pub fn name(&self, coordinate: usize) -> String {
        self.tempered().name(coordinate)
    }

    fn probe(&self) -> Probe<'_> {
        Probe::new(&*self.density, self.beta)
    }

    /// The density of the first two coordinates, ready to draw; `None` if that is still to come.
    pub fn relief(&self) -> Option<&Contours> {
        if self.density.cost() > DRAWN_AT_ONCE {
            return self.relief.get();
        }
        Some(self.relief.get_or_init(|| finish(self.make_relief())))
    }

    async fn make_relief(&self) -> Contours {
        Contours::new(&self.probe(), [0, 1].map(|axis| self.truth.marginal(axis).bins.range()))
            .await
    }
}
