//! What a sampler is told, apart from the density.

use super::{MetricKind, Mistake, Proposal};

/// Names one of the options.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Setting {
    Proposal,
    Step,
    Leapfrog,
    TargetAcceptance,
    MaxDepth,
    Replicas,
    Hottest,
    Metric,
    WarmUp,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// Its step is every sampler's step size.
    pub proposal: Proposal,
    /// Metropolis's in the second coordinate, if that has its own.
    pub second_step: Option<f64>,
    pub mistake: Option<Mistake>,
    pub leapfrog: u64,
    pub target_acceptance: f64,
    pub max_depth: usize,
    pub replicas: usize,
    pub hottest: f64,
    pub metric: MetricKind,
    pub warm_up: u64,
}

/// What a sampler gets when no step is given, unless that breaks its chain.
pub const USUAL_STEP: f64 = 0.75;
pub const STEP_RANGE: (f64, f64) = (1e-30, 1e15);

impl Options {
    pub fn step(&self) -> f64 {
        self.proposal.step
    }
}
