//! The densities to sample, one file each, and what is known about one so far.

mod banana;
mod coin;
mod donut;
mod formula;
mod funnel;
mod mean_spread;
mod mixture;
mod normal;
mod squiggle;
mod start;
mod survey;
mod wells;

pub use banana::Banana;
pub use coin::Coin;
pub use donut::Donut;
pub use formula::Typed;
pub use funnel::Funnel;
pub use mean_spread::MeanSpread;
pub use mixture::Mixture;
pub use normal::Normal;
pub use squiggle::Squiggle;
pub use wells::TwoWells;

use crate::bins::{Bins, Range};
use crate::density::Tempered;
use crate::reference::{Contours, Distribution, Line, Marginal, Probe, Reference};
use crate::task::finish;
use crate::unknown::Unknown;
use std::cell::OnceCell;
use std::rc::Rc;

/// A density that costs more than this has its picture made ahead, and not within one frame.
const DRAWN_AT_ONCE: usize = 300;

/// π ∝ p^β, and what is known about it so far.
#[derive(Clone)]
pub struct Target {
    pub density: Rc<dyn Distribution>,
    pub beta: f64,
    pub reference: Result<Reference, Unknown>,
    /// What the first two coordinates are counted on: the reference's bins, once there is one.
    bins: Vec<Bins>,
    /// Where chain 1 starts unless it is told otherwise. Until it is scouted, a guess.
    own_start: Vec<f64>,
    is_scouted: bool,
    /// The ranges over which further chains start, once they have been needed.
    spread: Option<Vec<Range>>,
    contours: Rc<OnceCell<Contours>>,
}

impl Target {
    /// Ready to run at once, though [`Target::scouted`] and [`Target::surveyed`] have yet to come.
    /// Until then it keeps the axes of `similar`, so that they hold still under a slider.
    pub fn draft(density: Rc<dyn Distribution>, beta: f64, similar: Option<&Self>) -> Self {
        let own_start = density.start().unwrap_or_else(|| start::guess(&*density, similar));
        // On a line, the exact theory needs more than the marginal.
        let closed_form = (density.dimension() > 1).then(|| density.marginals(beta)).flatten();
        let bins = match (&closed_form, similar) {
            (Some(marginals), _) => marginals.iter().map(|marginal| marginal.bins).collect(),
            (None, Some(similar)) => similar.bins.clone(),
            (None, None) => start::surroundings(&*density, beta, &own_start)
                .into_iter()
                .map(Bins::around)
                .collect(),
        };
        Self {
            spread: closed_form.as_ref().map(|[x, y]| vec![x.bulk, y.bulk]),
            is_scouted: density.start().is_some(),
            reference: closed_form
                .map(|both| Reference::exact(both.into()))
                .ok_or(Unknown::Pending),
            contours: Rc::default(),
            bins,
            density,
            beta,
            own_start,
        }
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

    /// Any further coordinates are like the second.
    pub fn bins(&self, coordinate: usize) -> Bins {
        self.bins[coordinate.min(self.bins.len() - 1)]
    }

    pub fn marginal(&self, coordinate: usize) -> Result<&Marginal, Unknown> {
        self.reference.as_ref().map(|reference| reference.marginal(coordinate)).map_err(|&why| why)
    }

    /// Where nearly all of a coordinate's probability lies, as far as that is known.
    pub fn bulk(&self, coordinate: usize) -> Range {
        self.marginal(coordinate).map_or(self.bins(coordinate).range(), |marginal| marginal.bulk)
    }

    /// The normalised density, in one dimension.
    pub fn line(&self) -> Result<&Line, Unknown> {
        self.reference.as_ref().map_err(|&why| why)?.line.as_deref().ok_or(Unknown::NotAWalk)
    }

    fn probe(&self) -> Probe<'_> {
        Probe::new(&*self.density, self.beta)
    }

    /// The density of the first two coordinates, ready to draw; `None` if that is still to come.
    pub fn contours(&self) -> Option<&Contours> {
        if self.density.cost() > DRAWN_AT_ONCE {
            return self.contours.get();
        }
        Some(self.contours.get_or_init(|| finish(self.make_contours())))
    }

    async fn make_contours(&self) -> Contours {
        Contours::new(&self.probe(), [0, 1].map(|axis| self.bins(axis).range())).await
    }
}
