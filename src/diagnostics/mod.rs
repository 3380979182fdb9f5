//! Pure functions of draws. The definitions are those of Vehtari, Gelman, Simpson, Carpenter and
//! Bürkner (2021), as R's posterior package computes them.

mod autocovariance;
mod ess;
mod order;
mod ranks;
mod spectral;

pub use autocovariance::{autocorrelation, mean_autocovariance};
pub use ess::{ess_mean, ess_of_block_means};
pub use order::sorted;
pub use ranks::{RANK_BINS, Ranked};
pub use spectral::spectral_ess;

use crate::math;

/// The most, and the least, that those authors allow.
pub const GOOD_RHAT: f64 = 1.01;
pub const GOOD_ESS: f64 = 400.0;

/// Chains of equal length, stored one after another.
#[derive(Clone, Default)]
pub struct Chains {
    pub values: Vec<f64>,
    pub length: usize,
}

impl Chains {
    /// Refuses chains of unequal length, and values that are not finite.
    pub fn new(chains: &[Vec<f64>]) -> Result<Self, String> {
        let length = chains.first().ok_or("There must be at least one chain.")?.len();
        for (index, chain) in chains.iter().enumerate() {
            let number = index + 1;
            if chain.len() != length {
                return Err(format!(
                    "Chain {number} has {} draws, but chain 1 has {length}.",
                    chain.len()
                ));
            }
            if let Some(bad) = chain.iter().position(|value| !value.is_finite()) {
                return Err(format!("Draw {} of chain {number} is not a finite number.", bad + 1));
            }
        }
        Ok(Self { values: chains.concat(), length })
    }

    pub fn iter(&self) -> std::slice::Chunks<'_, f64> {
        self.values.chunks(self.length.max(1))
    }

    pub fn chain(&self, index: usize) -> &[f64] {
        &self.values[index * self.length..][..self.length]
    }

    /// Each chain's first and last half. An odd chain loses its middle draw.
    fn halves(&self) -> Vec<&[f64]> {
        let half = self.length / 2;
        self.iter().flat_map(|chain| [&chain[..half], &chain[self.length - half..]]).collect()
    }

    fn map(&self, f: &dyn Fn(f64) -> f64) -> Self {
        Self { values: self.values.iter().map(|&value| f(value)).collect(), length: self.length }
    }

    fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.values[0])
    }
}

/// How well one chain's momentum refreshments move it between levels of energy (Betancourt 2016).
pub fn energy_bfmi(energies: &[f64]) -> Option<f64> {
    let changes: f64 = energies.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    let spread = math::variance(energies) * (energies.len() as f64 - 1.0);
    Some(changes / spread).filter(|bfmi| bfmi.is_finite())
}

/// Each figure is `None` where it is undefined, as for a constant or very short chain.
#[derive(Debug, Clone, PartialEq)]
pub struct Diagnosis {
    pub ess: Option<f64>,
    pub ess_bulk: Option<f64>,
    pub ess_tail: Option<f64>,
    pub mcse: Option<f64>,
    pub rhat: Option<f64>,
}

pub async fn diagnose(chains: &Chains) -> Diagnosis {
    let ess = ess_mean(chains).await;
    let ranked = Ranked::new(chains).await;
    Diagnosis {
        ess,
        ess_bulk: ranked.ess_bulk().await,
        ess_tail: ranked.ess_tail().await,
        mcse: ess.map(|ess| (math::variance(&chains.values) / ess).sqrt()),
        rhat: ranked.rhat().await,
    }
}
