//! Where a chain stands, and the accept rule that every sampler shares.

use super::noise::{Noise, RStream, Stream};
use super::{Bearings, Metric, Offer, Sketch};
use crate::density::Tempered;
use crate::math::{self, Real};
use std::rc::Rc;

/// u ≤ α, in logarithms. A NaN ratio rejects.
#[inline(always)]
pub fn accepts<R: Real>(log_ratio: R, log_u: R) -> R::Mask {
    log_u.at_most(log_ratio)
}

/// The plain facts of one step.
#[derive(Debug, Clone, Copy)]
pub struct Step {
    /// The logarithm of α, before it is capped at 1.
    pub log_ratio: f64,
    /// `None` for a sampler with no single accept step.
    pub log_u: Option<f64>,
    pub accepted: bool,
    /// The trajectory was given up, because its energy blew up or because it left the support.
    pub divergent: bool,
    pub left_support: bool,
}

impl Step {
    /// A move that needs no verdict.
    pub const TAKEN: Self =
        Self { log_ratio: 0.0, log_u: None, accepted: true, divergent: false, left_support: false };

    pub fn alpha(log_ratio: f64) -> f64 {
        if log_ratio.is_nan() { 0.0 } else { log_ratio.min(0.0).exp() }
    }
}

#[derive(Clone)]
pub struct State {
    pub target: Tempered,
    pub x: Vec<f64>,
    pub log_pi: f64,
    pub candidate: Vec<f64>,
    pub noise: Stream,
    /// Stands in for `noise` under `rng=r`.
    pub r_noise: Option<Box<RStream>>,
    /// The mass matrix, unless it is the unit one.
    pub metric: Option<Rc<Metric>>,
    /// A typed proposal, for Metropolis.
    pub offer: Option<Rc<dyn Offer>>,
    /// If they are known already.
    pub bearings: Option<Rc<Bearings>>,
    /// The start is draw 1.
    pub draws: u64,
    /// Calls for the density, with or without its gradient.
    pub evaluations: u64,
    /// Rejections that a mistake has left out of the draws.
    pub unrecorded: u64,
    /// Present only while a step is taken again to be shown.
    pub sketch: Option<Box<Sketch>>,
}

impl State {
    pub fn new(target: Tempered, x: Vec<f64>, noise: Stream) -> Self {
        let (log_pi, candidate) = (target.log_pi(&x), x.clone());
        Self {
            target,
            x,
            log_pi,
            candidate,
            noise,
            r_noise: None,
            metric: None,
            offer: None,
            bearings: None,
            draws: 1,
            evaluations: 1,
            unrecorded: 0,
            sketch: None,
        }
    }

    #[inline(always)]
    pub fn evaluate_candidate(&mut self) -> f64 {
        self.evaluations += 1;
        self.target.log_pi(&self.candidate)
    }

    /// Moves to the candidate, or stays. `log_correction` is the log of the Hastings factor.
    #[inline(always)]
    pub fn decide_by(&mut self, candidate_log_pi: f64, log_correction: f64, log_u: f64) -> Step {
        let log_ratio = candidate_log_pi - (self.log_pi - log_correction);
        let accepted = accepts(log_ratio, log_u);
        if let Some(sketch) = &mut self.sketch {
            sketch.ratio(self.target.beta, self.log_pi, candidate_log_pi);
        }
        if accepted {
            self.take_candidate(candidate_log_pi);
        }
        Step { log_ratio, log_u: Some(log_u), accepted, ..Step::TAKEN }
    }

    #[inline(always)]
    pub fn decide(&mut self, candidate_log_pi: f64, log_correction: f64) -> Step {
        let log_u = self.noise.log_uniform();
        self.decide_by(candidate_log_pi, log_correction, log_u)
    }

    #[inline(always)]
    pub fn take_candidate(&mut self, log_pi: f64) {
        math::copy(&mut self.x, &self.candidate);
        self.log_pi = log_pi;
    }
}
