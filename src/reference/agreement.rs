//! A figure is true only if both methods give it, and only to the digits that they share.

use super::integral::{Failure, Fate, Integral, Point};
use crate::text;
use crate::unknown::{Known, Unknown};

/// The most that two masses may differ, or two means in standard deviations.
const CLOSE: f64 = 3e-4;

pub fn masses_agree(first: &Point, second: &Point) -> bool {
    (first.log - second.log).abs() < CLOSE
}

/// In the plane the second method sees a coordinate's tails only across its slices, which is
/// enough to show that a moment is finite, but not always that it is infinite.
fn exists(fates: [Fate; 2], dimension: usize, absent: Unknown) -> Result<(), Unknown> {
    match fates {
        [Fate::Finite, Fate::Finite] => Ok(()),
        [Fate::Infinite, Fate::Infinite] => Err(absent),
        [Fate::Infinite, Fate::Unknown] if dimension == 2 => Err(absent),
        _ => Err(Unknown::Unsettled),
    }
}

/// Whether two integrals of the plane settle every figure.
pub fn is_full(results: &[Result<Integral, Failure>; 2]) -> bool {
    let [Ok(first), Ok(second)] = results else { return false };
    let settles = |own: &Integral, check: &Integral| {
        let (mean, variance) = moments(&own.own, &check.other, 2);
        mean != Err(Unknown::Unsettled) && variance != Err(Unknown::Unsettled)
    };
    masses_agree(&first.own, &second.own) && settles(first, second) && settles(second, first)
}

/// The first method's mean and variance, where the second bears them out.
pub fn moments(first: &Point, second: &Point, dimension: usize) -> (Known, Known) {
    let most_digits = if dimension == 1 { 8 } else { 6 };
    let mean =
        exists([first.fates[1], second.fates[1]], dimension, Unknown::NoMean).and_then(|()| {
            let (gap, spread) =
                ((first.mean - second.mean).abs(), first.deviation.min(second.deviation));
            let is_close = gap <= CLOSE * spread + 4.0 * f64::EPSILON * first.mean.abs();
            let mean = text::round_to(
                first.mean,
                (30.0 * gap).min(CLOSE * spread).max(10f64.powi(1 - most_digits) * spread),
            );
            if is_close { Ok(mean) } else { Err(Unknown::Unsettled) }
        });
    let variance = exists([first.fates[2], second.fates[2]], dimension, Unknown::NoVariance)
        .and_then(|()| {
            let gap = (first.variance / second.variance - 1.0).abs();
            let digits = (-(3.0 * gap).log10()).clamp(4.0, most_digits.into()) as i32;
            let is_close = gap < 2.0 * CLOSE && mean.is_ok();
            if is_close {
                Ok(text::round_to_digits(first.variance, digits))
            } else {
                Err(Unknown::Unsettled)
            }
        });
    (mean, variance)
}
