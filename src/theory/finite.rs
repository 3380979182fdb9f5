//! The long-run figures of a finite chain, whose draws are the numbers of its states.

use super::Exact;
use crate::finite::Finite;
use crate::math;
use crate::task::finish;
use crate::unknown::Unknown;

/// Each state's distance from the mean, and that times its probability over the variance.
fn deviations(pi: &[f64]) -> Option<(Vec<f64>, Vec<f64>)> {
    let states: Vec<f64> = (0..pi.len()).map(|state| state as f64).collect();
    let deviation: Vec<f64> = states.iter().map(|state| state - math::dot(pi, &states)).collect();
    let weighted: Vec<f64> =
        deviation.iter().zip(pi).map(|(deviation, share)| deviation * share).collect();
    let variance = math::dot(&weighted, &deviation);
    (variance > 0.0).then(|| (deviation, weighted.iter().map(|weight| weight / variance).collect()))
}

pub fn autocorrelation(chain: &Finite, last_lag: usize) -> Vec<f64> {
    let Some((deviation, weighted)) = chain.stationary.as_deref().and_then(deviations) else {
        return Vec::new();
    };
    let carried =
        std::iter::successors(Some(weighted), |row| Some(math::row_times(row, &chain.matrix)));
    carried.take(last_lag + 1).map(|row| math::dot(&row, &deviation)).collect()
}

pub fn exact(chain: &Finite) -> Exact {
    let mut exact = Exact::unknown(Unknown::NotForFiniteChains);
    let Some(pi) = &chain.stationary else {
        return Exact {
            autocorrelation_time: Err(Unknown::NoUniqueStationary),
            spectral_gap: Ok(0.0),
            ..exact
        };
    };
    let less_limit = |matrix: &[f64]| {
        matrix.iter().zip(pi.iter().cycle()).map(|(p, share)| p - share).collect::<Vec<_>>()
    };
    let square = |matrix: &[f64]| finish(math::multiply(matrix, matrix, chain.states));

    // The size of (T − Π)ⁿ falls as |λ₂|ⁿ. Repeated squaring takes n to 2⁶⁰.
    let (mut power, mut log_radius) = (less_limit(&chain.matrix), 0.0);
    for doubling in 0..60 {
        let size = math::dot(&power, &power).sqrt().max(1e-300);
        log_radius += size.ln() * 0.5f64.powi(doubling);
        power = square(&power.iter().map(|entry| entry / size).collect::<Vec<_>>());
    }
    let gap = 1.0 - log_radius.exp();
    exact.spectral_gap = if chain.period > 1 {
        Ok(0.0)
    } else if gap > 1e-12 {
        Ok(gap)
    } else {
        Err(Unknown::MixesTooSlowly)
    };

    // The lazy chain's autocorrelations sum to twice as much, and converge even with a period.
    exact.autocorrelation_time =
        deviations(pi).ok_or(Unknown::SingleState).and_then(|(deviation, mut sum)| {
            let mut power = less_limit(&chain.lazy());
            for _ in 0..50 {
                let later = math::row_times(&sum, &power);
                math::add_scaled(&mut sum, 1.0, &later);
                power = square(&power);
            }
            let time = math::dot(&sum, &deviation) - 1.0;
            if time < 1e12 {
                Ok(if time > 1e-9 { time } else { 0.0 })
            } else {
                Err(Unknown::MixesTooSlowly)
            }
        });
    exact
}
