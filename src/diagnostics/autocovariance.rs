//! Autocovariances: directly for a few lags, by FFT for all of them.

use crate::math;
use crate::task::{Effort, breathe};
use std::ops::Range;

/// Up to this many lags, direct sums beat the FFT.
const DIRECT_LAGS: usize = 64;

/// The autocovariance at those lags, with divisor n, averaged over series of equal length n.
pub async fn mean_autocovariance(series: &[&[f64]], lags: Range<usize>) -> Vec<f64> {
    let length = series[0].len();
    let lags = lags.start.min(length)..lags.end.min(length);
    let mut sums = match lags.len() <= DIRECT_LAGS {
        true => lagged_products(series, lags).await,
        false => lagged_products_by_fft(series, lags.end).await.split_off(lags.start),
    };
    sums.iter_mut().for_each(|sum| *sum /= (length * series.len()) as f64);
    sums
}

/// The autocorrelation at lags `0..=last_lag`; empty for constant or empty series.
pub async fn autocorrelation(series: &[&[f64]], last_lag: usize) -> Vec<f64> {
    if series.first().is_none_or(|first| first.is_empty()) {
        return Vec::new();
    }
    let covariance = mean_autocovariance(series, 0..last_lag + 1).await;
    match covariance[0] > 0.0 {
        true => covariance.iter().map(|value| value / covariance[0]).collect(),
        false => Vec::new(),
    }
}

fn centred(series: &[f64], padded_length: usize) -> Vec<f64> {
    let mean = math::mean(series);
    let mut values = Vec::with_capacity(padded_length);
    values.extend(series.iter().map(|value| value - mean));
    values.resize(padded_length, 0.0);
    values
}

async fn lagged_products(series: &[&[f64]], lags: Range<usize>) -> Vec<f64> {
    let (mut sums, mut effort) = (vec![0.0; lags.len()], Effort::default());
    for series in series {
        let values = centred(series, series.len());
        for (lag, sum) in lags.clone().zip(&mut sums) {
            *sum += math::dot(&values, &values[lag..]);
            effort.spend(values.len() / 2).await;
        }
    }
    sums
}

async fn lagged_products_by_fft(series: &[&[f64]], lags: usize) -> Vec<f64> {
    // Without the padding, the end of a series would wrap round to its start.
    let size = (series[0].len() + lags).next_power_of_two();
    let twiddles = twiddles(size).await;
    let mut power = vec![0.0; size];
    // Two real series travel as one complex one: the real part of the result is their sum.
    for pair in series.chunks(2) {
        let mut real = centred(pair[0], size);
        let mut imaginary = centred(pair.get(1).copied().unwrap_or_default(), size);
        transform(&mut real, &mut imaginary, &twiddles, false).await;
        for (power, (real, imaginary)) in power.iter_mut().zip(real.iter().zip(&imaginary)) {
            *power += (real * real + imaginary * imaginary) / size as f64;
        }
    }
    transform(&mut power, &mut vec![0.0; size], &twiddles, true).await;
    power.truncate(lags);
    power
}

/// Roots of unity in bit-reversed order, so that each block of butterflies needs just one.
async fn twiddles(size: usize) -> Vec<(f64, f64)> {
    let mut roots = Vec::with_capacity(size / 2);
    roots.push((1.0, 0.0));
    while roots.len() < size / 2 {
        let (sin, cos) = (std::f64::consts::FRAC_PI_2 / roots.len() as f64).sin_cos();
        for index in 0..roots.len() {
            let (real, imaginary) = roots[index];
            roots.push((real * cos - imaginary * sin, real * sin + imaginary * cos));
        }
    }
    breathe().await;
    roots
}

/// A radix-2 FFT. The spectrum stays in bit-reversed order, which squaring does not mind.
async fn transform(real: &mut [f64], imaginary: &mut [f64], twiddles: &[(f64, f64)], back: bool) {
    let (passes, mut effort) = (real.len().ilog2(), Effort::default());
    for pass in 0..passes {
        butterflies(
            real,
            imaginary,
            twiddles,
            1 << if back { pass } else { passes - 1 - pass },
            back,
        );
        effort.spend(2 * real.len()).await;
    }
}

fn butterflies(
    real: &mut [f64],
    imaginary: &mut [f64],
    twiddles: &[(f64, f64)],
    half: usize,
    back: bool,
) {
    for (block, &(cos, sin)) in twiddles[..real.len() / (2 * half)].iter().enumerate() {
        for a in 2 * half * block..2 * half * block + half {
            let b = a + half;
            let (ar, ai, br, bi) = (real[a], imaginary[a], real[b], imaginary[b]);
            [real[a], imaginary[a], real[b], imaginary[b]] = if back {
                let (dr, di) = (ar - br, ai - bi);
                [ar + br, ai + bi, dr * cos + di * sin, di * cos - dr * sin]
            } else {
                let (tr, ti) = (br * cos - bi * sin, br * sin + bi * cos);
                [ar + tr, ai + ti, ar - tr, ai - ti]
            };
        }
    }
}
