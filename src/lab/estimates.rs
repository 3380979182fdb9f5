//! Diagnostics of one coordinate of a row. Each takes a copy of the draws, and can then be worked
//! out over several frames while the run goes on.

use super::Needs;
use crate::diagnostics::{self, Chains, RANK_BINS, Ranked};
use crate::math;
use crate::run::Row;
use crate::settings::Key;
use crate::truth::Known;

pub const TOO_FEW: &str = "too few draws so far";
const CONSTANT: &str = "the chain has not moved enough";
const INDEPENDENT: &str = "walkers are independent, so each counts in full";
pub const LAST_LAG: usize = 1000;

fn why_undefined(row: &Row) -> &'static str {
    match () {
        _ if row.walkers.is_some() => INDEPENDENT,
        _ if row.window().count() < 12 => TOO_FEW,
        _ => CONSTANT,
    }
}

/// How well the mean is known, over the whole run.
pub struct Precision {
    pub draws: u64,
    /// Of all chains together.
    pub counted: f64,
    pub ess: Known,
    pub mcse: Known,
}

impl Precision {
    pub fn of(row: &Row, axis: usize) -> impl Future<Output = Self> + use<> {
        let (draws, summary, reason, is_whole) =
            (row.draws(), row.summary(axis), why_undefined(row), row.is_kept_whole());
        let series = if is_whole { row.kept(axis) } else { row.block_means(axis) };
        async move {
            let variance = summary.variance().ok_or(TOO_FEW);
            let ess = if is_whole {
                diagnostics::ess_mean(&series).await.ok_or(reason)
            } else {
                // The mean of the block means is the mean of the draws, so both have one standard error.
                let of_blocks = diagnostics::ess_of_block_means(&series).await.ok_or(reason);
                of_blocks.and_then(|ess| Ok(ess * variance? / math::variance(&series.values)))
            };
            let worth = if reason == INDEPENDENT { Ok(summary.count) } else { ess };
            Self {
                draws,
                counted: summary.count,
                ess,
                mcse: worth.and_then(|worth| Ok((variance? / worth).sqrt())),
            }
        }
    }
}

/// What needs the draws themselves, and so covers only those that are kept.
pub struct Shape {
    pub draws: u64,
    pub needs: Needs,
    pub rhat: Known,
    pub ess_bulk: Known,
    pub ess_tail: Known,
    pub quartiles: [Known; 2],
    /// The sum over the chains of astsa's estimate.
    pub spectral_ess: Known,
    pub ranks: Vec<[f64; RANK_BINS]>,
    pub autocorrelation: Vec<f64>,
}

impl Shape {
    pub fn of(row: &Row, axis: usize, needs: Needs) -> impl Future<Output = Self> + use<> {
        let (kept, unknown) = (row.kept(axis), Err(why_undefined(row)));
        let wants_spectrum = needs.has(Needs::SUMMARY) && row.settings.text(Key::Rng) == "r";
        let mut shape = Self {
            draws: row.draws(),
            needs,
            rhat: unknown,
            ess_bulk: unknown,
            ess_tail: unknown,
            quartiles: [unknown; 2],
            spectral_ess: Err(TOO_FEW),
            ranks: Vec::new(),
            autocorrelation: Vec::new(),
        };
        async move {
            if needs.has(Needs::AUTOCORRELATION) {
                shape.autocorrelation =
                    diagnostics::autocorrelation(&kept.iter().collect::<Vec<_>>(), LAST_LAG).await;
            }
            if needs.has(Needs::RHAT.and(Needs::SUMMARY).and(Needs::RANKS)) {
                shape.rank(&kept).await;
            }
            for (index, chain) in kept.iter().enumerate().filter(|_| wants_spectrum) {
                let before = if index == 0 { Ok(0.0) } else { shape.spectral_ess };
                shape.spectral_ess = diagnostics::spectral_ess(chain)
                    .await
                    .ok_or(TOO_FEW)
                    .and_then(|ess| Ok(before? + ess));
            }
            shape
        }
    }

    async fn rank(&mut self, kept: &Chains) {
        let (ranked, unknown) = (Ranked::new(kept).await, self.rhat);
        let known = |figure: Option<f64>| figure.map_or(unknown, Ok);
        self.rhat = known(ranked.rhat().await);
        if self.needs.has(Needs::RANKS) {
            self.ranks = ranked.rank_shares();
        }
        if self.needs.has(Needs::SUMMARY) {
            self.quartiles = [0.25, 0.75].map(|probability| known(ranked.quantile(probability)));
            self.ess_bulk = known(ranked.ess_bulk().await);
            self.ess_tail = known(ranked.ess_tail().await);
        }
    }
}
