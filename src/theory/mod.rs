//! Exact answers for one-dimensional Metropolis-Hastings, from its kernel on a grid, and for finite
//! chains. docs/methods.md has the method and its accuracy.

mod discrete;
mod evolution;
mod finite;
mod grid;
mod long_run;
mod network;
mod spectrum;
mod stationary;
mod tails;
mod tuning;

pub use evolution::{Evolution, MIXED};
pub use long_run::{Flawed, HARMLESS, LongRun};
pub use tuning::Tuning;

use crate::finite::Finite;
use crate::reference::{Line, Marginal};
use crate::sampler::Proposal;
use crate::target::Target;
use crate::task::Meter;
use crate::unknown::{Known, Unknown};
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
    fn unknown(reason: Unknown) -> Self {
        Self {
            acceptance: Err(reason),
            autocorrelation_time: Err(reason),
            spectral_gap: Err(reason),
            crossing_time: Err(reason),
        }
    }
}

/// A transition kernel, as far as the theory tells them apart.
#[derive(Clone)]
pub enum Kernel {
    /// One-dimensional Metropolis-Hastings.
    Walk(Rc<Target>, Proposal),
    Finite(Rc<Finite>),
    Other,
}

/// One-dimensional Metropolis-Hastings, on a target whose truth is known.
#[derive(Clone, Copy)]
struct Walk<'a> {
    target: &'a Target,
    line: &'a Line,
    marginal: &'a Marginal,
    proposal: Proposal,
    /// Counts the evaluations of the density, which may be dear.
    meter: &'a Meter,
}

impl Kernel {
    fn walk<'a>(&'a self, meter: &'a Meter) -> Result<Walk<'a>, Unknown> {
        let Self::Walk(target, proposal) = self else { return Err(Unknown::NotAWalk) };
        let (line, marginal) = (target.line()?, target.marginal(0)?);
        Ok(Walk { target, line, marginal, proposal: *proposal, meter })
    }

    pub async fn exact(self) -> Exact {
        if let Self::Finite(chain) = &self {
            return finite::exact(chain);
        }
        match self.walk(&Meter::unlimited()) {
            Ok(walk) => walk.exact(true).await,
            Err(reason) => Exact::unknown(reason),
        }
    }

    /// At lags `0..=last_lag`; empty where it is not known.
    pub async fn autocorrelation(self, last_lag: usize) -> Vec<f64> {
        if let Self::Finite(chain) = &self {
            return finite::autocorrelation(chain, last_lag);
        }
        match self.walk(&Meter::unlimited()) {
            Ok(walk) => walk.autocorrelation(last_lag).await.unwrap_or_default(),
            Err(_) => Vec::new(),
        }
    }

    pub async fn evolution(self, start: f64) -> Result<Evolution, Unknown> {
        self.walk(&Meter::unlimited())?.evolution(start).await
    }

    pub async fn tuning(self) -> Result<Tuning, Unknown> {
        Ok(self.walk(&Meter::unlimited())?.tuning().await)
    }
}
