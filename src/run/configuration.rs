//! All that decides one row's draws, beside its subject.

use crate::model::Candidate;
use crate::sampler::{Offer, Options, Proposal, SamplerKind, Setting};
use std::rc::Rc;

#[derive(Clone)]
pub struct Configuration {
    pub sampler: &'static SamplerKind,
    pub options: Options,
    /// In place of the options' proposal.
    pub candidate: Option<Rc<Candidate>>,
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

    /// The proposal, if the sampler is Metropolis-Hastings with one of the usual ones.
    pub fn proposal(&self) -> Option<Proposal> {
        let is_usual = self.sampler.uses.contains(&Setting::Proposal) && self.candidate.is_none();
        is_usual.then_some(self.options.proposal)
    }

    pub fn offer(&self) -> Option<Rc<dyn Offer>> {
        self.candidate.clone().map(|candidate| candidate as _)
    }

    /// Whether the two take the same steps, given the same place and random numbers.
    pub fn moves_like(&self, other: &Self) -> bool {
        let typed = |own: &Self| own.candidate.as_ref().map(|candidate| candidate.text.clone());
        (self.sampler.name, self.options, typed(self))
            == (other.sampler.name, other.options, typed(other))
    }
}
