//! Judges draws from someone else's sampler against a known target. `docs/checking-method.md` gives
//! the method and its error rates.

mod codes;
mod dependence;
mod diffusion;
mod estimate;
mod examine;
mod figures;
mod judgement;
mod kept;
mod margin;
mod modes;
mod moves;
mod rounding;
mod signs;
mod strays;
mod tally;
mod words;

pub use judgement::{Departure, Judgement, Shortfall, Slip};

use crate::diagnostics::Chains;
use crate::reference::Marginal;
use kept::Kept;
use rounding::round_up;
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

impl Claim {
    /// With the cost of gathering the draw's coordinates.
    fn cost_per_draw(&self) -> usize {
        self.cost + 40 + 5 * self.marginals.len()
    }
}

/// No run is called consistent below this ESS.
pub const ENOUGH_ESS: f64 = 400.0;

/// The columns hold finite values, and all have the same number and length of chains.
pub async fn judge(columns: &[Chains], claim: &Claim) -> Judgement {
    let nothing = Judgement::TooShort { ess: 0.0, needed: None, reason: Shortfall::LowEss };
    let has_truth = claim.marginals.iter().all(|truth| !truth.mass.is_empty());
    if !has_truth || columns.first().is_none_or(|column| column.values.is_empty()) {
        return nothing;
    }
    // The rest are judged just as if they had been loaded alone, so dropping the burn-in works.
    let (mut dropped, mut far_start) = (0, None);
    let rest = loop {
        let kept = Kept::new(columns, dropped).await;
        let Some(start) = strays::far_start(&kept, claim).await else {
            let judgement = examine::examine(&kept, claim).await;
            break signs::pile(&kept, claim, judgement).await.unwrap_or(judgement);
        };
        dropped = round_up((dropped as f64 + 1.5 * start.arrival as f64).max(10.0)) as usize;
        far_start.get_or_insert(start);
        if dropped >= columns[0].length {
            break nothing;
        }
    };
    match (far_start, rest) {
        (
            Some(start),
            Judgement::Consistent { .. }
            | Judgement::TooShort { reason: Shortfall::Unsettled { .. }, .. },
        ) => Judgement::Wrong {
            axis: start.axis,
            departure: start.departure,
            slip: Some(Slip::BurnIn { draws: dropped }),
        },
        (Some(_), Judgement::TooShort { ess, needed, reason: Shortfall::LowEss }) => {
            Judgement::TooShort { ess, needed, reason: Shortfall::FarStart }
        }
        _ => rest,
    }
}

fn is_finite_chain(truth: &Marginal) -> bool {
    truth.curve.is_empty()
}

/// Barker's chance of taking a step that raises the log density by so much.
fn barker(rise: f64) -> f64 {
    1.0 / (1.0 + (-rise).exp())
}
