//! A chain as a witness against the truth: it may stand on mass that no search found.

use super::Reference;
use crate::math;

impl Reference {
    /// Whether the neighbourhood of this point alone holds more probability than the truth allows
    /// for its place. A chain that is merely far out, or caught in a slight mode, is no evidence.
    pub fn is_refuted_at(&self, log_pi: &dyn Fn(&[f64]) -> f64, point: &[f64]) -> bool {
        let Some(log_z) = self.log_z else { return false };
        let level = log_pi(point) - 1.0;
        let range = |axis: usize| {
            let mut moved = point.to_vec();
            let [left, right] = math::reach(point[axis], &mut |at| {
                moved[axis] = at;
                log_pi(&moved) > level
            });
            (point[axis] - left, point[axis] + right)
        };
        let ranges: Vec<(f64, f64)> = (0..point.len()).map(range).collect();

        // The box's mass, at the least: its lower corners and its valleys count for nothing.
        const SIDE: usize = 8;
        let cells = SIDE.pow(point.len() as u32);
        let is_high = |cell: &usize| {
            let place = |(axis, (low, high)): (usize, &(f64, f64))| {
                let share = ((cell / SIDE.pow(axis as u32) % SIDE) as f64 + 0.5) / SIDE as f64;
                low + share * (high - low)
            };
            log_pi(&ranges.iter().enumerate().map(place).collect::<Vec<f64>>()) > level
        };
        let filled = (0..cells).filter(is_high).count() as f64 / cells as f64;
        let log_size: f64 = ranges.iter().map(|(low, high)| (high - low).ln()).sum();
        let least = filled * (level + log_size - log_z).exp();
        ranges.iter().enumerate().any(|(axis, &(low, high))| {
            let (marginal, slot) = (self.marginal(axis), self.marginal(axis).bins.slot());
            least > 2.0 * math::sum(&marginal.mass[slot(low)..=slot(high)]) + 1e-4
        })
    }
}
