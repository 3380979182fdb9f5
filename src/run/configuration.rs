//! All that decides one row's draws, beside its subject.

use crate::sampler::{Options, Proposal, SamplerKind, Setting};

#[derive(Clone)]
pub struct Configuration {
    pub sampler: &'static SamplerKind,
    pub options: Options,
    pub chains: usize,
    /// In place of the chains.
    pub walkers: Option<usize>,
    /// Of chain 1.
    pub start: Vec<f64>,
    pub burn_in: u64,
    pub seed: i64,
}

impl Configuration {
    /// Burn-in or warm-up, whichever is longer.
    pub fn skip(&self) -> u64 {
        self.burn_in.max(self.options.warm_up)
    }

    /// The proposal, if the sampler is Metropolis-Hastings.
    pub fn proposal(&self) -> Option<Proposal> {
        self.sampler.uses.contains(&Setting::Proposal).then_some(self.options.proposal)
    }
}
