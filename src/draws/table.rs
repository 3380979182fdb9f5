//! Draws that are all there from the start, as they are in a file.

use crate::diagnostics::Chains;

/// Every column has the same number of chains, all of one length.
#[derive(Clone, Default)]
pub struct Table {
    /// Any text at all, so it must be escaped wherever it is written.
    pub names: Vec<String>,
    /// One for each name. A missing value is NaN.
    pub columns: Vec<Chains>,
    /// What the sampler recorded beside its draws, if it did: 1 for a divergence, else 0.
    pub divergent: Option<Chains>,
    /// The Hamiltonian.
    pub energy: Option<Chains>,
    /// Whether each step was accepted, or its probability of that. NaN for a draw that no step made.
    pub accepted: Option<Chains>,
}

impl Table {
    pub fn chains(&self) -> usize {
        self.columns[0].iter().len()
    }

    /// Of one chain.
    pub fn length(&self) -> usize {
        self.columns[0].length
    }

    pub fn is_divergent(&self, chain: usize, draw: usize) -> bool {
        self.divergent.as_ref().is_some_and(|flags| flags.chain(chain)[draw] > 0.0)
    }
}
