//! A sum of squared residuals that are linear in the unknowns. Rotating the rows leaves it as it
//! is, and a QR decomposition rotates all but a few of each group's to zero. Unlike sums of squares
//! and products, that loses no digits where the data lie far from 0.

use super::{Graph, Id, ONE, Operation, entry};
use crate::math;

/// The most multiplications spent on a decomposition.
const MOST_WORK: usize = 30_000_000;

impl Graph {
    /// `None` if the residual is not linear, or nothing would be gained.
    pub(super) fn sum_of_squares(&mut self, residual: Id, weights: Id) -> Option<Id> {
        let (rows, terms) = (self.length(residual), self.terms(residual, false));
        // Each term's unknown is single, or is one for each group of one and the same grouping.
        let (mut grouping, mut groups) = (None, 1);
        for term in terms.iter().filter(|term| term.column != ONE) {
            let (Operation::Gather, [source, indices, _]) = self.parts(term.column) else {
                return None;
            };
            let indices = self.values(indices)?;
            if *grouping.get_or_insert(indices.clone()) != indices {
                return None;
            }
            groups = groups.max(self.length(source));
        }
        let (size, (least, most)) = (terms.len(), self.range(weights));
        if 2 * groups * size > rows || size * size * rows > 2 * MOST_WORK || least * most < 0.0 {
            return None;
        }

        let weights = self.values(weights)?;
        let mut members = vec![Vec::new(); groups];
        for row in 0..rows {
            members[grouping.as_ref().map_or(0, |indices| indices[row] as usize)].push(row);
        }
        let mut rotated = vec![Vec::new(); size];
        for members in &members {
            let mut design = Vec::new();
            for term in &terms {
                let values = self.values(term.weights)?;
                let weighted =
                    |&row: &usize| entry(&values, row) * entry(&weights, row).abs().sqrt();
                design.push(members.iter().map(weighted).collect());
            }
            triangulate(design, &mut rotated);
        }

        let group_of: Vec<u32> = (0..groups * size).map(|row| (row / size) as u32).collect();
        let mut parts = Vec::new();
        for (term, values) in terms.iter().zip(rotated) {
            let unknown = match self.parts(term.column) {
                (Operation::Gather, [source, ..]) => self.pick(source, &group_of),
                _ => ONE,
            };
            let data = self.column(values);
            parts.push([data, unknown].into_iter().fold(term.scale, |a, b| self.multiply(a, b)));
        }
        let short = self.add_all(&parts);
        let squares = self.multiply(short, short);
        let total = self.total(squares, groups * size);
        Some(self.times(if least < 0.0 { -1.0 } else { 1.0 }, total))
    }
}

/// Modified Gram-Schmidt. Adds each column of R to the end of one of `triangle`.
fn triangulate(mut columns: Vec<Vec<f64>>, triangle: &mut [Vec<f64>]) {
    for pivot in 0..columns.len() {
        let direction = std::mem::take(&mut columns[pivot]);
        let norm = math::dot(&direction, &direction).sqrt();
        for (index, column) in columns.iter_mut().enumerate() {
            let mut length = if index == pivot { norm } else { 0.0 };
            if index > pivot && norm > 0.0 {
                length = math::dot(&direction, column) / norm;
                math::add_scaled(column, -length / norm, &direction);
            }
            triangle[index].push(length);
        }
    }
}
