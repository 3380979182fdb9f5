//! Judges draws from someone else's sampler against a known target. `docs/checking-method.md` gives
//! the method and its error rates.

mod judgement;
mod words;

pub use judgement::{Departure, Judgement, Shortfall, Slip};

use crate::diagnostics::Chains;
use crate::reference::Marginal;
use std::rc::Rc;

pub type LogPi = Rc<dyn Fn(&[f64]) -> f64>;

/// The distribution that the draws are meant to follow.
pub struct Claim {
    /// One for each column, with its `mass` known. One with no `curve` is that of a finite chain.
    pub marginals: Vec<Marginal>,
    /// Unnormalised, and NaN or −∞ outside the support. `None` for a finite chain, or when the
    /// columns are only some of the coordinates.
    pub log_pi: Option<LogPi>,
    /// Roughly how many nanoseconds a call of `log_pi` takes.
    pub cost: usize,
}

/// No run is called consistent below this ESS.
pub const ENOUGH_ESS: f64 = 400.0;

/// The columns hold finite values, and all have the same number and length of chains.
pub async fn judge(_columns: &[Chains], _claim: &Claim) -> Judgement {
    Judgement::TooShort { ess: 0.0, needed: None, reason: Shortfall::LowEss }
}
