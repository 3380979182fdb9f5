//! The ESS that R's astsa reports: the spectrum at zero of an autoregression chosen by BIC.
//! It rewards drift, so it is only ever shown as a labelled extra.

use super::mean_autocovariance;
use crate::math;

const HIGHEST_ORDER: usize = 30;

pub async fn spectral_ess(chain: &[f64]) -> Option<f64> {
    if chain.len() <= HIGHEST_ORDER {
        return None;
    }
    let n = chain.len() as f64;
    let residuals = without_trend(chain);
    // astsa reports 0 for a chain that is constant, or as good as.
    if math::variance(&residuals) < 1.5e-8 {
        return Some(0.0);
    }
    let covariance = mean_autocovariance(&[&residuals], 0..HIGHEST_ORDER + 1).await;

    // Levinson-Durbin, keeping the spectrum of the order with the least BIC.
    let (mut coefficients, mut innovation) = (Vec::<f64>::new(), covariance[0]);
    let (mut least_bic, mut spectrum) = (f64::INFINITY, f64::NAN);
    for order in 0..=HIGHEST_ORDER {
        if order > 0 {
            let reversed: Vec<f64> = coefficients.iter().rev().copied().collect();
            let reflection =
                (covariance[order] - math::dot(&reversed, &covariance[1..])) / innovation;
            math::add_scaled(&mut coefficients, -reflection, &reversed);
            coefficients.push(reflection);
            innovation *= 1.0 - reflection * reflection;
        }
        let bic = n * innovation.ln() + order as f64 * n.ln();
        if bic < least_bic {
            least_bic = bic;
            spectrum = innovation * n
                / (n - order as f64 - 1.0)
                / (1.0 - math::sum(&coefficients)).powi(2);
        }
    }
    Some(n * math::variance(chain) / spectrum).filter(|ess| ess.is_finite())
}

fn without_trend(chain: &[f64]) -> Vec<f64> {
    let (mean, middle) = (math::mean(chain), (chain.len() - 1) as f64 / 2.0);
    let time: Vec<f64> = (0..chain.len()).map(|index| index as f64 - middle).collect();
    let mut residuals: Vec<f64> = chain.iter().map(|value| value - mean).collect();
    let slope = math::dot(&residuals, &time) / math::dot(&time, &time);
    math::add_scaled(&mut residuals, -slope, &time);
    residuals
}
