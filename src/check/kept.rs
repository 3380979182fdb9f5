//! The draws under judgement, and a sorted sample of each coordinate.

use super::rounding::Rounding;
use crate::diagnostics::Chains;
use crate::math;
use crate::task::breathe;

/// How many draws stand for the run where a rough figure will do.
pub const SAMPLE: usize = 4096;

/// The chains end to end, without the first `dropped` draws of each.
pub struct Kept<'a> {
    columns: &'a [Chains],
    pub dropped: usize,
    pub chains: usize,
    /// The draws that are left in each chain, and in all.
    pub length: usize,
    pub count: usize,
    pub samples: Vec<Sample>,
}

impl<'a> Kept<'a> {
    pub async fn new(columns: &'a [Chains], dropped: usize) -> Self {
        let chains = columns[0].values.len() / columns[0].length;
        let length = columns[0].length - dropped;
        let count = chains * length;
        let mut kept = Self { columns, dropped, chains, length, count, samples: Vec::new() };
        for axis in 0..columns.len() {
            let values: Vec<f64> = picks(count, SAMPLE).map(|at| kept.value(axis, at)).collect();
            kept.samples.push(Sample::new(&values));
            breathe().await;
        }
        kept
    }

    pub fn dimension(&self) -> usize {
        self.columns.len()
    }

    fn stored_at(&self, index: usize) -> usize {
        index + (index / self.length + 1) * self.dropped
    }

    pub fn value(&self, axis: usize, index: usize) -> f64 {
        self.columns[axis].values[self.stored_at(index)]
    }

    pub fn point(&self, index: usize) -> Vec<f64> {
        let at = self.stored_at(index);
        self.columns.iter().map(|column| column.values[at]).collect()
    }

    /// Whether a draw has one before it in its chain.
    pub fn follows(&self, index: usize) -> bool {
        !index.is_multiple_of(self.length)
    }

    pub fn is_repeat(&self, index: usize) -> bool {
        let at = self.stored_at(index);
        self.follows(index)
            && self.columns.iter().all(|column| column.values[at] == column.values[at - 1])
    }
}

/// At most `limit` evenly spread indices below `count`.
pub fn picks(count: usize, limit: usize) -> impl Iterator<Item = usize> {
    let taken = count.min(limit) as u64;
    (0..taken).map(move |pick| (pick * count as u64 / taken) as usize)
}

pub struct Sample {
    pub sorted: Vec<f64>,
    pub median: f64,
    /// Half of the range that holds the middle 68%: the standard deviation, for a normal.
    pub spread: f64,
    pub rounding: Rounding,
}

impl Sample {
    /// Takes at least one value.
    pub fn new(values: &[f64]) -> Self {
        let sorted: Vec<f64> = math::sorted(values).iter().map(|entry| entry.0).collect();
        let quantile = |share: f64| quantile(&sorted, share);
        Self {
            median: quantile(0.5),
            spread: (0.5 * quantile(0.84) - 0.5 * quantile(0.16)).max(f64::MIN_POSITIVE),
            rounding: Rounding::of(&sorted),
            sorted,
        }
    }

    /// A value's place among the draws, from −1 to 1.
    pub fn score(&self, value: f64) -> f64 {
        squash((value - self.median) / self.spread)
    }
}

pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[(share * sorted.len() as f64) as usize]
}

/// An odd function that is bounded by 1, so that no one draw can carry a mean.
pub fn squash(value: f64) -> f64 {
    (1.0 - 1.0 / (1.0 + value.abs())).copysign(value)
}
