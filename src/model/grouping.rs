//! The groups that a column's values put the rows in.

use super::DataColumn;
use crate::math;

pub struct Grouping {
    pub column: usize,
    /// In order of first appearance.
    pub labels: Vec<String>,
    pub first_rows: Vec<u32>,
    /// The group of each row of the table that is in use.
    pub of_row: Vec<u32>,
}

impl Grouping {
    pub fn new(index: usize, column: &DataColumn, rows: &[u32]) -> Self {
        let values: Vec<f64> = rows.iter().map(|&row| column.values[row as usize] + 0.0).collect();
        let mut of_row = vec![0; column.values.len()];
        // Each row first points at the earliest one like it.
        for alike in math::sorted(&values).chunk_by(|a, b| a.0 == b.0) {
            let first = alike.iter().map(|entry| rows[entry.1 as usize]).min().unwrap_or(0);
            alike.iter().for_each(|entry| of_row[rows[entry.1 as usize] as usize] = first);
        }
        let mut first_rows = Vec::new();
        for &row in rows {
            let first = of_row[row as usize];
            of_row[row as usize] = if first == row {
                first_rows.push(row);
                first_rows.len() as u32 - 1
            } else {
                of_row[first as usize]
            };
        }
        let labels = first_rows.iter().map(|&row| column.label(row as usize)).collect();
        Self { column: index, labels, first_rows, of_row }
    }

    /// The first of these rows in which a column differs from its group's first row.
    pub fn first_to_differ(&self, column: &DataColumn, rows: &[u32]) -> Option<usize> {
        let first_like = |row: usize| self.first_rows[self.of_row[row] as usize] as usize;
        let mut rows = rows.iter().map(|&row| row as usize);
        rows.find(|&row| column.values[row] != column.values[first_like(row)])
    }
}
