//! Diagnostics of one coordinate of a row. Each takes a copy of the draws, and can then be worked
//! out over several frames while the run goes on.

use super::Needs;
use crate::diagnostics::{self, Chains, RANK_BINS, Ranked};
use crate::math;
use crate::reference::Known;
use crate::run::Row;
use crate::settings::Key;
use crate::task::breathe;
use crate::text;

pub const TOO_FEW: &str = "too few draws so far";
const CONSTANT: &str = "the chain has not moved enough";
const FEW_VALUES: &str = "the draws take too few different values for their tails to be judged";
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
    pub fn of_all(row: &Row) -> impl Future<Output = Vec<Self>> + use<> {
        let each: Vec<_> = (0..row.target.dimension()).map(|axis| Self::of(row, axis)).collect();
        async move {
            let mut all = Vec::new();
            for precision in each {
                all.push(precision.await);
                breathe().await;
            }
            all
        }
    }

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

/// The draws that a figure was worked out from. A fast run has long left them behind.
#[derive(Clone, Copy)]
pub struct Window {
    /// The length of the run at the time.
    pub draws: u64,
    /// How many of its last draws were still kept; `None` if all that count were.
    kept: Option<u64>,
}

impl Window {
    pub fn of(row: &Row) -> Self {
        Self {
            draws: row.draws(),
            kept: (!row.is_kept_whole()).then(|| row.window().count() as u64),
        }
    }

    /// In words, unless it is as good as the whole run.
    pub fn scope(self, row: &Row) -> Option<String> {
        let is_behind = (row.draws() - self.draws) as f64
            > 0.25 * self.kept.unwrap_or(self.draws).max(4000) as f64;
        match (self.kept, is_behind) {
            (None, false) => None,
            (None, true) => Some(format!("first {} draws", text::count(self.draws))),
            (Some(kept), false) => Some(format!("last {} draws", text::count(kept))),
            (Some(kept), true) => {
                Some(format!("{} draws up to {}", text::count(kept), text::count(self.draws)))
            }
        }
    }
}

/// R-hat, for each coordinate.
pub struct Agreement {
    pub window: Window,
    pub rhat: Vec<Known>,
}

impl Agreement {
    pub fn of(row: &Row) -> impl Future<Output = Self> + use<> {
        let kept: Vec<Chains> = (0..row.target.dimension()).map(|axis| row.kept(axis)).collect();
        let (window, reason) = (Window::of(row), why_undefined(row));
        async move {
            let mut rhat = Vec::new();
            for chains in kept {
                rhat.push(Ranked::new(&chains).await.rhat().await.ok_or(reason));
            }
            Self { window, rhat }
        }
    }

    /// The coordinate on which the chains agree least; one that has no R-hat counts as worst.
    pub fn worst(&self) -> (usize, Known) {
        let size = |rhat: &Known| rhat.unwrap_or(f64::INFINITY);
        let worst =
            self.rhat.iter().copied().enumerate().max_by(|a, b| size(&a.1).total_cmp(&size(&b.1)));
        worst.unwrap_or((0, Err(TOO_FEW)))
    }
}

/// What needs the draws themselves, and so covers only those that are kept.
pub struct Shape {
    pub window: Window,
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
            window: Window::of(row),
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
            if needs.has(Needs::SUMMARY.and(Needs::RANKS)) {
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
            // A chain that moves well between a few states has no tail beyond its quantiles.
            self.ess_tail =
                ranked.ess_tail().await.ok_or(self.ess_bulk.err().unwrap_or(FEW_VALUES));
        }
    }
}
