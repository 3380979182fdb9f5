//! What a sampler is told, apart from the density.

use super::Proposal;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// Its step is every sampler's step size.
    pub proposal: Proposal,
    pub leapfrog: u64,
    pub target_acceptance: f64,
    pub max_depth: usize,
    pub replicas: usize,
    pub hottest: f64,
    pub warm_up: u64,
}

impl Options {
    pub fn step(&self) -> f64 {
        self.proposal.step
    }
}
