//! The store of draws under every diagnostic and panel: named columns, chains, bounded storage and
//! streaming statistics. It does not know what made them.

mod blocks;
mod chain;
mod cloud;
mod column;
mod history;
mod record;
mod refit;
mod table;

pub use blocks::{Blocks, Summary};
pub use chain::{Chain, Divergence, Divergences};
pub use cloud::Cloud;
pub use column::Column;
pub use history::History;
pub use record::DrawsMark;
pub use table::Table;

use crate::diagnostics::Chains;
use crate::unknown::{Known, Unknown};
use chain::Storage;
use std::ops::Range;

/// With fewer draws in a chain, no diagnostic is defined.
pub const FEWEST_JUDGED: usize = 12;

pub struct Draws {
    pub columns: Vec<Column>,
    /// At least one, and all of one length.
    pub chains: Vec<Chain>,
    /// The draws at the start of each chain that no statistic counts.
    pub skip: u64,
    /// They are a population, and their order means nothing.
    pub are_independent: bool,
    tally: Tally,
}

/// What all the chains count together.
#[derive(Clone)]
struct Tally {
    histograms: Vec<Vec<u64>>,
    cloud: Option<Cloud>,
}

/// One column's draws as they are now, to be read when their turn comes.
pub type Snapshot = Box<dyn FnOnce() -> Chains>;

impl Draws {
    /// Of one chain.
    pub fn length(&self) -> u64 {
        self.chains[0].length()
    }

    /// Of all chains together.
    pub fn counted(&self) -> u64 {
        self.length().saturating_sub(self.skip) * self.chains.len() as u64
    }

    pub fn name(&self, column: usize) -> &str {
        &self.columns[column].name
    }

    /// Of the counted draws.
    pub fn summary(&self, column: usize) -> Summary {
        let each = self.chains.iter().map(|chain| chain.counted[column].summary());
        each.fold(Summary::EMPTY, Summary::merge)
    }

    pub fn mean(&self, column: usize) -> Known {
        let mean = self.summary(column).mean().filter(|mean| mean.is_finite());
        self.if_finite(column).and(mean.ok_or(Unknown::NoDraws))
    }

    pub fn variance(&self, column: usize) -> Known {
        self.if_finite(column).and(self.summary(column).variance().ok_or(Unknown::TooFewDraws))
    }

    fn if_finite(&self, column: usize) -> Result<(), Unknown> {
        if self.columns[column].is_finite { Ok(()) } else { Err(Unknown::NotFinite) }
    }

    /// Why a diagnostic of this column would be undefined, if it is.
    pub fn why_undefined(&self, column: usize) -> Unknown {
        if self.are_independent {
            Unknown::Independent
        } else if !self.columns[column].is_finite {
            Unknown::NotFinite
        } else if self.window().count() < FEWEST_JUDGED {
            Unknown::TooFewDraws
        } else {
            Unknown::Constant
        }
    }

    /// The share of the counted draws in each slot of the column's bins; empty if there are none.
    pub fn shares(&self, column: usize) -> Vec<f64> {
        let counts = &self.tally.histograms[column];
        let total: u64 = counts.iter().sum();
        counts.iter().filter(|_| total > 0).map(|&count| count as f64 / total as f64).collect()
    }

    /// A cloud cannot follow bins that change.
    pub fn without_cloud(mut self) -> Self {
        self.tally.cloud = None;
        self
    }

    pub fn cloud(&self) -> Option<&Cloud> {
        self.tally.cloud.as_ref()
    }

    pub fn divergences(&self) -> u64 {
        self.chains.iter().map(|chain| chain.divergences.count).sum()
    }

    /// The divergences that only left the support, as any path may at a hard edge.
    pub fn exits(&self) -> u64 {
        self.chains.iter().map(|chain| chain.divergences.exits).sum()
    }

    /// The indices of the draws that are both counted and still kept.
    pub fn window(&self) -> Range<u64> {
        let kept = self.chains[0].kept();
        kept.start.max(self.skip).min(kept.end)..kept.end
    }

    /// Of all chains together, burn-in included.
    pub fn number_kept(&self) -> usize {
        self.chains[0].kept().count() * self.chains.len()
    }

    /// The chain and the draw at this place among those, chain after chain.
    pub fn place_of_kept(&self, place: usize) -> (usize, u64) {
        let kept = self.chains[0].kept();
        let length = (kept.end - kept.start) as usize;
        (place / length, kept.start + (place % length) as u64)
    }

    pub fn is_kept_whole(&self) -> bool {
        self.window().start <= self.skip
    }

    /// One column of the draws in the window. Empty if they are not a series of finite numbers.
    pub fn kept(&self, column: usize) -> Chains {
        self.snapshot(column)()
    }

    /// A ring is copied now, before it is written over. A table need not be.
    pub fn snapshot(&self, column: usize) -> Snapshot {
        let is_series = self.columns[column].is_finite && !self.are_independent;
        let window = if is_series { self.window() } else { 0..0 };
        let length = (window.end - window.start) as usize;
        if let Storage::Whole { table, .. } = &self.chains[0].storage {
            let table = table.clone();
            return Box::new(move || {
                let parts = table.columns[column]
                    .iter()
                    .map(|chain| &chain[window.start as usize..][..length]);
                Chains { values: parts.collect::<Vec<_>>().concat(), length }
            });
        }
        let mut values = Vec::with_capacity(length * self.chains.len());
        for history in self.chains.iter().filter_map(Chain::history) {
            values.extend(window.clone().map(|draw| history.x(draw)[column]));
        }
        Box::new(move || Chains { values, length })
    }

    /// The means of equal blocks that cover the counted draws.
    pub fn block_means(&self, column: usize) -> Chains {
        let blocks = self.chains.iter().flat_map(|chain| chain.counted[column].closed());
        let values: Vec<f64> = blocks.map(|block| block.mean).collect();
        Chains { length: values.len() / self.chains.len(), values }
    }
}
