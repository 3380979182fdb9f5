//! Effective sample size by Geyer's (1992) initial monotone sequence, over split chains.

use super::{Chains, mean_autocovariance};
use crate::math;

/// The ESS of the mean: posterior's `ess_mean`.
pub async fn ess_mean(chains: &Chains) -> Option<f64> {
    ess(chains, monotone_time).await
}

/// For series that are nearly independent, on which `ess_mean` runs a little low.
pub async fn ess_of_block_means(chains: &Chains) -> Option<f64> {
    ess(chains, impartial_time).await
}

/// The autocorrelation time, from the correlation at each lag and the length of the series. `None`
/// if the sum runs past the lags at hand.
type Rule = fn(&dyn Fn(usize) -> Option<f64>, usize) -> Option<f64>;

async fn ess(chains: &Chains, autocorrelation_time: Rule) -> Option<f64> {
    let halves = chains.halves();
    let length = chains.length / 2;
    if length < 3 || chains.is_constant() {
        return None;
    }
    let means: Vec<f64> = halves.iter().map(|half| math::mean(half)).collect();
    // Most chains forget within a few lags, so try those first.
    let mut covariance = Vec::new();
    for lags in [12, 48, length] {
        covariance.extend(mean_autocovariance(&halves, covariance.len()..lags).await);
        let within = covariance[0] * length as f64 / (length - 1) as f64;
        let pooled = covariance[0] + math::variance(&means);
        let correlation = |lag: usize| Some(1.0 - (within - covariance.get(lag)?) / pooled);
        if let Some(time) = autocorrelation_time(&correlation, length) {
            let draws = (length * halves.len()) as f64;
            return (pooled > 0.0 && pooled.is_finite())
                .then(|| draws / time.max(1.0 / draws.log10()));
        }
    }
    None
}

/// Geyer's sum takes in noise only while that is positive. Counting the pair that ends it too
/// makes the noise average to zero (Wald's identity).
fn impartial_time(correlation: &dyn Fn(usize) -> Option<f64>, length: usize) -> Option<f64> {
    let (mut lag, mut pair) = (0, 1.0 + correlation(1)?);
    let mut sum = pair;
    while lag + 5 < length && pair > 0.0 {
        lag += 2;
        pair = correlation(lag)? + correlation(lag + 1)?;
        sum += pair;
    }
    Some(2.0 * sum - 1.0)
}

fn monotone_time(correlation: &dyn Fn(usize) -> Option<f64>, length: usize) -> Option<f64> {
    let (mut lag, mut even, mut odd) = (0, 1.0, correlation(1)?);
    let (mut sum, mut ceiling) = (0.0, f64::INFINITY);
    while lag + 5 < length && even + odd > 0.0 {
        ceiling = ceiling.min(even + odd);
        sum += ceiling;
        lag += 2;
        (even, odd) = (correlation(lag)?, correlation(lag + 1)?);
    }
    // With no whole pair, posterior counts lag 0 in the sum and again as the last term.
    let sum = if lag == 0 { 1.0 } else { sum };
    let last = if even > 0.0 || even + odd >= 0.0 { even } else { 0.0 };
    Some(2.0 * sum - 1.0 + last)
}
