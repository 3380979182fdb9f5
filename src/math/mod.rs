//! Small numerical helpers.

pub mod double;
pub mod lanes;
pub mod matrix;
mod real;

pub use real::Real;
use wide::f64x2;

/// ln √(2π).
pub const LOG_SQRT_TAU: f64 = 0.918_938_533_204_672_8;

pub fn normal_log_density(x: f64, mean: f64, sd: f64) -> f64 {
    -0.5 * ((x - mean) / sd).powi(2) - sd.ln() - LOG_SQRT_TAU
}

pub fn normal_cdf(z: f64) -> f64 {
    match z {
        ..-8.5 => 0.0,
        8.5.. => 1.0,
        _ => 0.5 * libm::erfc(-z * std::f64::consts::FRAC_1_SQRT_2),
    }
}

/// Acklam's rational approximation, good to 1.2e-9 relative.
pub fn normal_quantile(p: f64) -> f64 {
    const CENTRE: [[f64; 6]; 2] = [
        [
            -39.69683028665376,
            220.9460984245205,
            -275.9285104469687,
            138.357751867269,
            -30.66479806614716,
            2.506628277459239,
        ],
        [
            -54.47609879822406,
            161.5858368580409,
            -155.6989798598866,
            66.80131188771972,
            -13.28068155288572,
            1.0,
        ],
    ];
    const TAIL: [[f64; 6]; 2] = [
        [
            -0.007784894002430293,
            -0.3223964580411365,
            -2.400758277161838,
            -2.549732539343734,
            4.374664141464968,
            2.938163982698783,
        ],
        [0.0, 0.007784695709041462, 0.3224671290700398, 2.445134137142996, 3.754408661907416, 1.0],
    ];
    let ratio = |[above, below]: &[[f64; 6]; 2], x: f64| {
        let (mut top, mut bottom) = (above[0], below[0]);
        for power in 1..6 {
            (top, bottom) = (top * x + above[power], bottom * x + below[power]);
        }
        top / bottom
    };
    let tail = if p < 0.5 { p } else { 1.0 - p };
    match tail < 0.02425 {
        true => ratio(&TAIL, (-2.0 * tail.ln()).sqrt()).copysign(p - 0.5),
        false => (p - 0.5) * ratio(&CENTRE, (p - 0.5) * (p - 0.5)),
    }
}

/// ln(eᵃ + eᵇ).
pub fn log_add(a: f64, b: f64) -> f64 {
    a.max(b) + (a - b).abs().softplus_of_negative()
}

pub fn sum(values: &[f64]) -> f64 {
    values.iter().sum()
}

pub fn largest(values: &[f64]) -> f64 {
    values.iter().fold(f64::NEG_INFINITY, |best, &value| if value > best { value } else { best })
}

/// Shifted by the first value, so that a large offset costs no digits.
pub fn mean(values: &[f64]) -> f64 {
    let shift = values.first().copied().unwrap_or(f64::NAN);
    shift + values.iter().map(|value| value - shift).sum::<f64>() / values.len() as f64
}

/// The sample variance, with divisor n − 1.
pub fn variance(values: &[f64]) -> f64 {
    let centre = mean(values);
    values.iter().map(|value| (value - centre).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)
}

/// The inner product over the length that the two share.
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    let (mut even, mut odd) = (f64x2::ZERO, f64x2::ZERO);
    for (a, b) in a.iter().zip(b) {
        even += f64x2::from_array([a[0], a[1]]) * f64x2::from_array([b[0], b[1]]);
        odd += f64x2::from_array([a[2], a[3]]) * f64x2::from_array([b[2], b[3]]);
    }
    let [first, second] = (even + odd).to_array();
    let mut sum = first + second;
    for index in 0..a_rest.len() {
        sum += a_rest[index] * b_rest[index];
    }
    sum
}

/// `into += factor * from`, over the length that the two share.
pub fn add_scaled(into: &mut [f64], factor: f64, from: &[f64]) {
    let (length, factors) = (into.len().min(from.len()), lanes::two(factor));
    let (into, into_rest) = into[..length].as_chunks_mut::<4>();
    let (from, from_rest) = from[..length].as_chunks::<4>();
    for (into, from) in into.iter_mut().zip(from) {
        let low =
            f64x2::from_array([into[0], into[1]]) + factors * f64x2::from_array([from[0], from[1]]);
        let high =
            f64x2::from_array([into[2], into[3]]) + factors * f64x2::from_array([from[2], from[3]]);
        let ([a, b], [c, d]) = (low.to_array(), high.to_array());
        *into = [a, b, c, d];
    }
    for (into, from) in into_rest.iter_mut().zip(from_rest) {
        *into += factor * from;
    }
}

/// The product of two square matrices, each stored row after row.
pub async fn multiply(a: &[f64], b: &[f64], size: usize) -> Vec<f64> {
    let mut effort = crate::task::Effort::default();
    let mut product = Vec::with_capacity(size * size);
    for row in a.chunks(size) {
        product.extend(row_times(row, b));
        effort.spend(size * size).await;
    }
    product
}

/// A row vector times a square matrix.
pub fn row_times(row: &[f64], matrix: &[f64]) -> Vec<f64> {
    let mut product = vec![0.0; row.len()];
    for (&weight, matrix_row) in row.iter().zip(matrix.chunks(row.len())) {
        // Such weights change nothing, and their products would be slow subnormal numbers.
        if weight.abs() > 1e-140 {
            add_scaled(&mut product, weight, matrix_row);
        }
    }
    product
}

/// Scales each row of a transition matrix to sum to 1.
pub fn normalise_rows(matrix: &mut [f64], size: usize) {
    for row in matrix.chunks_mut(size) {
        let total = sum(row);
        row.iter_mut().for_each(|entry| *entry /= total);
    }
}

pub fn total_variation(a: &[f64], b: &[f64]) -> f64 {
    0.5 * a.iter().zip(b).map(|(a, b)| (a - b).abs()).sum::<f64>()
}

/// The two neighbouring points between which `holds` stops being true, starting from one where it
/// is and one where it is not.
pub fn bisect(mut inside: f64, mut outside: f64, holds: &dyn Fn(f64) -> bool) -> (f64, f64) {
    for _ in 0..64 {
        let middle = 0.5 * (inside + outside);
        *if holds(middle) { &mut inside } else { &mut outside } = middle;
    }
    (inside, outside)
}

/// How far one can go to the left and to the right of a point while `holds` stays true, to within
/// a tenth. Growing from near finds the first fall, where halving from afar might find another mode.
pub fn reach(from: f64, holds: &mut dyn FnMut(f64) -> bool) -> [f64; 2] {
    [-1.0, 1.0].map(|direction| {
        let mut holds_at = |distance: f64| holds(from + direction * distance);
        let mut distance = (1e-14 * from.abs()).max(1e-3);
        while distance > 1e-100 && !holds_at(distance) {
            distance /= 16.0;
        }
        for factor in [4.0, 2.0, 1.41, 1.19, 1.09] {
            while distance < 1e100 && holds_at(factor * distance) {
                distance *= factor;
            }
        }
        distance
    })
}

/// Golden-section search for the top of a peak, from a point that is higher than both ends.
pub fn maximise(f: &dyn Fn(f64) -> f64, (mut low, mut high): (f64, f64), mut best: f64) -> f64 {
    let mut top = f(best);
    for _ in 0..90 {
        let far = if high - best > best - low { high } else { low };
        let probe = best + 0.381_966 * (far - best);
        let value = f(probe);
        if value > top {
            *if probe > best { &mut low } else { &mut high } = best;
            (best, top) = (probe, value);
        } else {
            *if probe > best { &mut high } else { &mut low } = probe;
        }
    }
    best
}

/// `steps + 1` evenly spaced points, both ends included.
pub fn spaced((low, high): (f64, f64), steps: usize) -> impl Iterator<Item = f64> + Clone {
    (0..=steps).map(move |step| low + (high - low) * step as f64 / steps as f64)
}

/// Orders entries by their first member. All sorting goes through one type, to keep the wasm small.
pub fn sort(entries: &mut [(f64, u32)]) {
    entries.sort_unstable_by(by_value);
}

pub fn by_value(a: &(f64, u32), b: &(f64, u32)) -> std::cmp::Ordering {
    a.0.total_cmp(&b.0)
}

/// The values in rising order, each with the index that it came from.
pub fn sorted(values: &[f64]) -> Vec<(f64, u32)> {
    let mut entries: Vec<_> = values.iter().copied().zip(0..).collect();
    sort(&mut entries);
    entries
}

/// `copy_from_slice`, which in wasm is a slow call for just one or two numbers.
#[inline(always)]
pub fn copy(into: &mut [f64], from: &[f64]) {
    match (into, from) {
        ([a], [x]) => *a = *x,
        ([a, b], [x, y]) => (*a, *b) = (*x, *y),
        (into, from) => into.copy_from_slice(from),
    }
}
