//! Exact answers for one-dimensional Metropolis-Hastings, from its kernel on a grid, and for finite
//! chains. docs/methods.md has the method and its accuracy.

mod discrete;
mod evolution;
mod finite;
mod grid;
mod network;
mod spectrum;
mod stationary;
mod tails;
mod tuning;

pub use evolution::{Evolution, MIXED};
pub use tuning::Tuning;

use crate::reference::{Known, Line};
use crate::run::Row;
use crate::sampler::Proposal;
use crate::target::Target;
use crate::task::Meter;
use std::rc::Rc;

/// The long-run figures of a chain.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Exact {
    pub acceptance: Known,
    /// τ = 1 + 2 Σ ρₖ, for the first coordinate. The long-run ESS is n / τ.
    pub autocorrelation_time: Known,
    pub spectral_gap: Known,
    /// The mean number of steps from one mode to the divide between it and the other.
    pub crossing_time: Known,
}

impl Exact {
    fn unknown(reason: &'static str) -> Self {
        Self {
            acceptance: Err(reason),
            autocorrelation_time: Err(reason),
            spectral_gap: Err(reason),
            crossing_time: Err(reason),
        }
    }
}

/// A transition kernel that the theory may cover.
#[derive(Clone)]
pub struct Kernel {
    target: Rc<Target>,
    proposal: Option<Proposal>,
}

/// One-dimensional Metropolis-Hastings.
#[derive(Clone, Copy)]
struct Walk<'a> {
    target: &'a Target,
    line: &'a Line,
    proposal: Proposal,
    /// Counts the evaluations of the density, which may be dear.
    meter: &'a Meter,
}

impl Kernel {
    pub fn new(target: Rc<Target>, proposal: Option<Proposal>) -> Self {
        Self { target, proposal }
    }

    pub fn of(row: &Row) -> Self {
        Self::new(row.target.clone(), row.proposal())
    }

    /// Whether this is a kind of chain that the theory covers, once the truth is known.
    pub fn is_walk(&self) -> bool {
        self.proposal.is_some() && self.target.dimension() == 1
    }

    fn walk<'a>(&'a self, meter: &'a Meter) -> Result<Walk<'a>, &'static str> {
        let proposal = self.proposal.filter(|_| self.is_walk());
        let proposal =
            proposal.ok_or("exact theory covers Metropolis-Hastings in one dimension")?;
        let truth = &self.target.truth;
        let line = truth.line.as_deref().ok_or(truth.absence().unwrap_or_default())?;
        Ok(Walk { target: &self.target, line, proposal, meter })
    }

    pub async fn exact(self) -> Exact {
        match (self.walk(&Meter::unlimited()), self.target.density.finite()) {
            (_, Some(chain)) => finite::exact(chain),
            (Ok(walk), _) => walk.exact(true).await,
            (Err(reason), _) => Exact::unknown(reason),
        }
    }

    /// At lags `0..=last_lag`; empty where it is not known.
    pub async fn autocorrelation(self, last_lag: usize) -> Vec<f64> {
        match (self.walk(&Meter::unlimited()), self.target.density.finite()) {
            (_, Some(chain)) => finite::autocorrelation(chain, last_lag),
            (Ok(walk), _) => walk.autocorrelation(last_lag).await.unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    pub async fn evolution(self, start: f64) -> Result<Evolution, &'static str> {
        self.walk(&Meter::unlimited())?.evolution(start).await
    }

    pub async fn tuning(self) -> Result<Tuning, &'static str> {
        Ok(self.walk(&Meter::unlimited())?.tuning().await)
    }
}
