//! Every counted draw of the first two coordinates, in a raster of fixed size.

use crate::bins::Bins;

#[derive(Clone)]
pub struct Cloud {
    axes: [Bins; 2],
    /// Rows from the bottom, with a border for what lies out of view.
    counts: Vec<u32>,
}

impl Cloud {
    pub const SIDE: usize = 256;

    pub fn new(ranges: [(f64, f64); 2]) -> Self {
        let axes = ranges.map(|range| Bins::new(range, Self::SIDE));
        Self { counts: vec![0; axes[0].slots() * axes[1].slots()], axes }
    }

    pub fn extend(&mut self, points: &[f64], dimension: usize) {
        let (column, row) = (self.axes[0].slot(), self.axes[1].slot());
        for point in points.chunks_exact(dimension) {
            let count = &mut self.counts[row(point[1]) * (Self::SIDE + 2) + column(point[0])];
            *count = count.saturating_add(1);
        }
    }

    pub fn row(&self, from_bottom: usize) -> &[u32] {
        &self.counts[(from_bottom + 1) * (Self::SIDE + 2) + 1..][..Self::SIDE]
    }
}
