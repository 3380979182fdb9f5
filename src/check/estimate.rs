//! The mean of a correlated series, and how surely it differs from zero.

use crate::diagnostics::{Chains, ess_mean};
use crate::math;
use crate::task::breathe;

/// A series is cut into this many blocks, so that its ESS costs the same at any length.
pub const BLOCKS: usize = 512;

/// A series of known length, kept as the sums of its blocks.
#[derive(Clone)]
pub struct Series {
    pub sums: Vec<f64>,
    pub sum_of_squares: f64,
    length: usize,
}

impl Series {
    pub fn new(length: usize) -> Self {
        Self { sums: vec![0.0; length.min(BLOCKS)], sum_of_squares: 0.0, length }
    }

    pub fn block(&self, index: usize) -> usize {
        (index as u64 * self.sums.len() as u64 / self.length as u64) as usize
    }

    pub fn add(&mut self, index: usize, value: f64) {
        let block = self.block(index);
        self.sums[block] += value;
        self.sum_of_squares += value * value;
    }

    pub fn mean(&self) -> f64 {
        math::sum(&self.sums) / self.length as f64
    }

    pub async fn estimate(&self) -> Estimate {
        let (blocks, length, mean) = (self.sums.len(), self.length as f64, self.mean());
        let variance = (self.sum_of_squares / length - mean * mean).max(0.0);
        // Blocks differ in size by one, so each is centred by its own size.
        let start = |block: usize| (block as f64 * length / blocks as f64).ceil();
        let centred = |block: usize| self.sums[block] - mean * (start(block + 1) - start(block));
        let sums = Chains { values: (0..blocks).map(centred).collect(), length: blocks };
        let block_ess = ess_mean(&sums).await.unwrap_or(f64::INFINITY).min(blocks as f64);
        let noise = math::variance(&sums.values) / block_ess * (blocks as f64 / length).powi(2);
        breathe().await;
        let ess = if variance > 1e-9 { (variance / noise).min(length) } else { length };
        Estimate { mean, sd: variance.sqrt(), ess }
    }
}

#[derive(Clone, Copy)]
pub struct Estimate {
    pub mean: f64,
    pub sd: f64,
    pub ess: f64,
}

impl Estimate {
    pub fn standard_error(&self) -> f64 {
        self.sd.max(1e-9) / self.ess.sqrt()
    }

    /// A normal z-score for the mean's distance from zero, beyond `slack` standard deviations. The
    /// standard error is itself an estimate, no better than the slowest part of the run allows.
    pub fn z(&self, slack: f64, run_ess: f64) -> f64 {
        let t = (self.mean.abs() - slack * self.sd).max(0.0) / self.standard_error();
        let freedom = 1.0 + 0.25 * self.ess.min(run_ess).min(BLOCKS as f64);
        (freedom * (1.0 + t * t / freedom).ln()).sqrt()
    }
}

/// The z-score that is passed, on one side or the other, with this probability.
pub fn critical_z(level: f64) -> f64 {
    -math::normal_quantile(0.5 * level)
}
