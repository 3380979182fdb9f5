//! Small square matrices, each stored row after row.

use super::dot;
use super::lanes::two;
use wide::f64x2;

pub fn from_fn(size: usize, entry: &dyn Fn(usize, usize) -> f64) -> Vec<f64> {
    (0..size * size).map(|index| entry(index / size, index % size)).collect()
}

pub fn transposed(matrix: &[f64], size: usize) -> Vec<f64> {
    from_fn(size, &|row, column| matrix[column * size + row])
}

/// a bᵀ.
pub fn times_transposed(a: &[f64], b: &[f64], size: usize) -> Vec<f64> {
    from_fn(size, &|row, column| dot(&a[row * size..][..size], &b[column * size..][..size]))
}

/// The lower triangle L of L Lᵀ. `None` unless the matrix is positive definite.
pub fn cholesky(matrix: &[f64], size: usize) -> Option<Vec<f64>> {
    let mut lower = vec![0.0; size * size];
    for row in 0..size {
        for column in 0..=row {
            let rest = matrix[row * size + column]
                - dot(&lower[row * size..][..column], &lower[column * size..]);
            lower[row * size + column] = match row == column {
                true => Some(rest).filter(|&rest| rest > 0.0)?.sqrt(),
                false => rest / lower[column * (size + 1)],
            };
        }
    }
    Some(lower)
}

/// Replaces b by the x for which U x = b.
pub fn solve_upper(upper: &[f64], b: &mut [f64]) {
    for (index, row) in upper.chunks(b.len()).enumerate().rev() {
        b[index] = (b[index] - dot(&row[index + 1..], &b[index + 1..])) / row[index];
    }
}

/// The eigenvalues of a positive definite matrix, and its eigenvectors as rows. Jacobi's one-sided
/// method: pairs of rows are turned until all are at right angles.
pub fn eigen(mut rows: Vec<f64>, size: usize) -> (Vec<f64>, Vec<f64>) {
    for _ in 0..30 {
        let mut has_turned = false;
        for later in 1..size {
            let (earlier, b) = rows[..(later + 1) * size].split_at_mut(later * size);
            for a in earlier.chunks_mut(size) {
                let (aa, ab, bb) = (dot(a, a), dot(a, b), dot(b, b));
                if ab.abs() > 1e-6 * aa.sqrt() * bb.sqrt() {
                    let ratio = 0.5 * (bb - aa) / ab;
                    let tan = ratio.signum() / (ratio.abs() + (1.0 + ratio * ratio).sqrt());
                    let cos = 1.0 / (1.0 + tan * tan).sqrt();
                    for (a, b) in a.iter_mut().zip(&mut *b) {
                        (*a, *b) = (cos * (*a - tan * *b), cos * (*b + tan * *a));
                    }
                    has_turned = true;
                }
            }
        }
        if !has_turned {
            break;
        }
    }
    let mut values = Vec::new();
    for row in rows.chunks_mut(size) {
        let length = *values.push_mut(dot(row, row).sqrt());
        row.iter_mut().for_each(|entry| *entry /= length);
    }
    (values, rows)
}

/// A square matrix, laid out for many products with vectors: four rows at a time, column by column.
pub struct Banded(Vec<[f64x2; 2]>);

impl Banded {
    pub fn new(matrix: &[f64], size: usize) -> Self {
        let mut bands = Vec::new();
        for top in (0..size).step_by(4) {
            for column in 0..size {
                let at =
                    |row: usize| matrix.get((top + row) * size + column).copied().unwrap_or(0.0);
                bands.push([f64x2::from_array([at(0), at(1)]), f64x2::from_array([at(2), at(3)])]);
            }
        }
        Self(bands)
    }

    /// into += factor × M v.
    pub fn add_times(&self, into: &mut [f64], factor: f64, v: &[f64]) {
        let (size, mut top) = (v.len(), 0);
        while top < size {
            let (band, mut sums) = (&self.0[top / 4 * size..][..size], [f64x2::ZERO; 2]);
            for column in 0..size {
                let entry = two(v[column]);
                sums = [sums[0] + band[column][0] * entry, sums[1] + band[column][1] * entry];
            }
            let ([a, b], [c, d]) = (sums[0].to_array(), sums[1].to_array());
            let sums = [a, b, c, d];
            for row in 0..4.min(size - top) {
                into[top + row] += factor * sums[row];
            }
            top += 4;
        }
    }
}
