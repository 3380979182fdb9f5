//! Diagnostics of one column of draws. Each takes a snapshot, and can then be worked out over
//! several frames while the run goes on.

use super::Needs;
use crate::diagnostics::{self, Chains, RANK_BINS, Ranked};
use crate::draws::Snapshot;
use crate::run::Row;
use crate::unknown::{Known, Unknown};
use crate::{math, text};

pub const LAST_LAG: usize = 1000;

/// How well the mean is known, over the whole run.
pub struct MeanError {
    /// The length of the run at the time.
    pub length: u64,
    /// Of all chains together.
    pub counted: f64,
    pub ess: Known,
    pub mcse: Known,
}

impl MeanError {
    pub fn of(row: &Row, column: usize) -> impl Future<Output = Self> + use<> {
        let (length, draws) = (row.length(), row.draws());
        let (counted, variance) = (draws.counted() as f64, draws.variance(column));
        let (reason, is_whole) = (draws.why_undefined(column), draws.is_kept_whole());
        let series: Snapshot = if is_whole {
            draws.snapshot(column)
        } else {
            let means = draws.block_means(column);
            Box::new(|| means)
        };
        async move {
            let series = series();
            let ess = if is_whole {
                diagnostics::ess_mean(&series).await.ok_or(reason)
            } else {
                // The mean of the block means is the mean of the draws, so both have one standard error.
                let of_blocks = diagnostics::ess_of_block_means(&series).await.ok_or(reason);
                of_blocks.and_then(|ess| Ok(ess * variance? / math::variance(&series.values)))
            };
            let worth = if reason == Unknown::Independent { Ok(counted) } else { ess };
            Self {
                length,
                counted,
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
    pub length: u64,
    /// How many of its last draws were still kept; `None` if all that count were.
    kept: Option<u64>,
}

impl Window {
    pub fn of(row: &Row) -> Self {
        let draws = row.draws();
        Self {
            length: row.length(),
            kept: (!draws.is_kept_whole()).then(|| draws.window().count() as u64),
        }
    }

    /// In words, unless it is as good as the whole run.
    pub fn scope(self, row: &Row) -> Option<String> {
        let behind = row.length().saturating_sub(self.length);
        let is_behind = behind as f64 > 0.25 * self.kept.unwrap_or(self.length).max(4000) as f64;
        match (self.kept, is_behind) {
            (None, false) => None,
            (None, true) => Some(format!("first {} draws", text::count(self.length))),
            (Some(kept), false) => Some(format!("last {} draws", text::count(kept))),
            (Some(kept), true) => {
                Some(format!("{} draws up to {}", text::count(kept), text::count(self.length)))
            }
        }
    }
}

/// What one sorting of the kept draws gives.
pub struct RankSummary {
    pub window: Window,
    pub rhat: Known,
    pub median: Known,
    /// The 5% and 95% points.
    pub interval: Result<(f64, f64), Unknown>,
    /// The lesser of the bulk and the tail ESS. Only for a finished run, where it is worked out once.
    pub rank_ess: Option<(EssOf, f64)>,
}

/// What an effective sample size is for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum EssOf {
    Mean,
    Bulk,
    Tail,
}

pub(super) fn least(figures: impl IntoIterator<Item = (EssOf, f64)>) -> Option<(EssOf, f64)> {
    figures.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))
}

impl RankSummary {
    pub fn of(row: &Row, column: usize) -> impl Future<Output = Self> + use<> {
        let (window, kept) = (Window::of(row), row.draws().snapshot(column));
        let (reason, is_finished) =
            (row.draws().why_undefined(column), row.configuration.is_none());
        async move {
            let kept = kept();
            let ranked = Ranked::new(&kept).await;
            let mut rank_ess = Vec::new();
            if is_finished {
                rank_ess.extend(ranked.ess_bulk().await.map(|ess| (EssOf::Bulk, ess)));
                rank_ess.extend(ranked.ess_tail().await.map(|ess| (EssOf::Tail, ess)));
            }
            Self {
                window,
                rank_ess: least(rank_ess),
                rhat: ranked.rhat().await.ok_or(reason),
                median: ranked.quantile(0.5).ok_or(reason),
                interval: ranked.quantile(0.05).zip(ranked.quantile(0.95)).ok_or(reason),
            }
        }
    }
}

/// The dearer figures, which are worked out only for the column on show.
pub struct Details {
    pub window: Window,
    pub needs: Needs,
    pub rhat: Known,
    pub ess_bulk: Known,
    pub ess_tail: Known,
    pub lower_quartile: Known,
    pub upper_quartile: Known,
    /// The sum over the chains of astsa's estimate.
    pub spectral_ess: Known,
    pub ranks: Vec<[f64; RANK_BINS]>,
    pub autocorrelation: Vec<f64>,
}

impl Details {
    pub fn of(row: &Row, column: usize, needs: Needs) -> impl Future<Output = Self> + use<> {
        let draws = row.draws();
        let (kept, unknown) = (draws.snapshot(column), Err(draws.why_undefined(column)));
        let mut details = Self {
            window: Window::of(row),
            needs,
            rhat: unknown,
            ess_bulk: unknown,
            ess_tail: unknown,
            lower_quartile: unknown,
            upper_quartile: unknown,
            spectral_ess: Err(Unknown::TooFewDraws),
            ranks: Vec::new(),
            autocorrelation: Vec::new(),
        };
        async move {
            let kept = kept();
            if needs.has(Needs::AUTOCORRELATION) {
                details.autocorrelation =
                    diagnostics::autocorrelation(&kept.iter().collect::<Vec<_>>(), LAST_LAG).await;
            }
            if needs.has(Needs::SUMMARY.and(Needs::RANKS)) {
                details.rank(&kept).await;
            }
            for (index, chain) in kept.iter().enumerate().filter(|_| needs.has(Needs::SPECTRUM)) {
                let before = if index == 0 { Ok(0.0) } else { details.spectral_ess };
                let ess = diagnostics::spectral_ess(chain).await.ok_or(Unknown::TooFewDraws);
                details.spectral_ess = ess.and_then(|ess| Ok(before? + ess));
            }
            details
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
            self.lower_quartile = known(ranked.quantile(0.25));
            self.upper_quartile = known(ranked.quantile(0.75));
            self.ess_bulk = known(ranked.ess_bulk().await);
            // A chain that moves well between a few states has no tail beyond its quantiles.
            self.ess_tail =
                ranked.ess_tail().await.ok_or(self.ess_bulk.err().unwrap_or(Unknown::FewValues));
        }
    }
}
