//! Bins that follow the draws, for a target of which nothing is known beforehand.

use super::{Column, Draws};
use crate::bins::Bins;

/// About how many draws are looked at to place the bins.
const GLANCE: u64 = 256;

impl Draws {
    /// The next length at which the bins are fitted: ever more seldom during the warm-up, and again
    /// after it, for as long as every counted draw is kept.
    pub fn next_refit(&self, kept: usize) -> Option<u64> {
        let (length, skip) = (self.length(), self.skip);
        let after =
            |draws: u64| [4, 16, 64, 256, 1024, 4096, 16_384].into_iter().find(|&due| due > draws);
        match after(length).filter(|&due| due <= skip) {
            Some(due) => Some(due),
            None => after(length.saturating_sub(skip).max(if skip > 0 { 16 } else { 0 }))
                .filter(|&due| due <= kept as u64)
                .map(|due| skip + due),
        }
    }

    /// A derived quantity may be undefined at some draws, and then has no statistics.
    pub fn notice_undefined(&mut self) {
        for column in 0..self.columns.len() {
            self.columns[column].is_finite =
                self.chains.iter().all(|chain| chain.counted[column].summary().mean.is_finite());
        }
    }

    /// To the counted draws; or before there are any, to the latter half of the others.
    pub fn refit(&mut self) {
        let (counted, kept) = (self.window(), self.chains[0].kept());
        let seen = if counted.is_empty() {
            kept.start.max(kept.end / 2)..kept.end
        } else {
            counted.clone()
        };
        let stride = ((seen.end - seen.start) * self.chains.len() as u64 / GLANCE) as usize | 1;
        for column in 0..self.columns.len() {
            let mut values = Vec::new();
            for chain in &self.chains {
                values.extend(seen.clone().step_by(stride).map(|draw| chain.value(draw, column)));
            }
            let (old, new) = (self.columns[column].bins, Column::roomy_bins(&values));
            if suits(old, new) {
                continue;
            }
            self.columns[column].bins = new;
            let counts = &mut self.tally.histograms[column];
            *counts = vec![0; new.slots()];
            for chain in &self.chains {
                let slot = new.slot();
                counted.clone().for_each(|draw| counts[slot(chain.value(draw, column))] += 1);
            }
        }
    }
}

/// A small change is not worth a jump of the axis.
fn suits(old: Bins, new: Bins) -> bool {
    let ((low, high), (wanted_low, wanted_high)) = (old.range(), new.range());
    let leeway = 0.13 * (wanted_high - wanted_low);
    old.count == new.count
        && (low - wanted_low).abs() < leeway
        && (high - wanted_high).abs() < leeway
        && low * wanted_low >= 0.0
}
