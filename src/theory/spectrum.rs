//! Functions on a grid, and the slowest of them.

use super::network::Eliminated;
use crate::math;
use crate::task::breathe;

pub fn times(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// Takes the mean out of f and scales it to unit variance. Returns the standard deviation it had.
fn standardise(f: &mut [f64], mass: &[f64]) -> f64 {
    let mean = math::dot(f, mass);
    f.iter_mut().for_each(|value| *value -= mean);
    let sd = math::dot(&times(f, mass), f).sqrt();
    f.iter_mut().for_each(|value| *value /= sd);
    sd
}

pub fn standardised(f: &[f64], mass: &[f64]) -> Vec<f64> {
    // Far from the origin, a mean taken directly would have too few digits.
    let mut f: Vec<f64> = f.iter().map(|value| value - f[0]).collect();
    standardise(&mut f, mass);
    f
}

/// The largest eigenvalue of (I − P)⁻¹, by Lanczos' method. `unit` is a rough size for it.
pub async fn relaxation_time(
    eliminated: &Eliminated,
    mass: &[f64],
    deviation: Vec<f64>,
    unit: f64,
) -> f64 {
    // The slowest mode need not be odd, so the first guess has an even part too.
    let mut vector = standardised(
        &deviation.iter().map(|z| z + 0.5 * z.abs() + 0.1 * (5.0 * z).sin()).collect::<Vec<_>>(),
        mass,
    );
    let (mut earlier, mut coupling, mut rows) = (vec![0.0; mass.len()], 0.0, Vec::new());
    while rows.len() < 40 && (rows.is_empty() || coupling > 1e-7) {
        let weighted = times(&vector, mass);
        let mut next = eliminated.solve(weighted.iter().map(|current| current / unit).collect());
        let diagonal = math::dot(&weighted, &next);
        math::add_scaled(&mut next, -diagonal, &vector);
        math::add_scaled(&mut next, -coupling, &earlier);
        rows.push((diagonal, coupling));
        coupling = standardise(&mut next, mass);
        earlier = std::mem::replace(&mut vector, next);
        breathe().await;
    }
    // Above the largest eigenvalue, every pivot of the shifted tridiagonal matrix is positive.
    let is_above = |log: f64| {
        let mut pivot = 1.0;
        rows.iter().all(|(diagonal, coupling)| {
            pivot = log.exp() - diagonal - coupling * coupling / pivot;
            pivot > 0.0
        })
    };
    unit * math::bisect(600.0, -50.0, &is_above).0.exp()
}
