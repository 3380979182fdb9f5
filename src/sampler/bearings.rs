//! A sense of scale for samplers that have no step size, from the density near their start.

use super::State;
use crate::math;

#[derive(Clone)]
pub struct Bearings {
    /// Near the mode that lies uphill of the start.
    pub centre: Vec<f64>,
    /// For each coordinate, given the others: what would be its standard deviation, were it normal.
    pub scales: Vec<f64>,
}

impl Bearings {
    pub fn take(state: &mut State) -> Self {
        if let Some(known) = &state.bearings {
            return Self::clone(known);
        }
        let (mut centre, mut top) = (state.x.clone(), state.log_pi);
        let mut scales = vec![0.0; centre.len()];
        // The middle of a level set is higher up than its ends, so a start in a tail moves in.
        for _ in 0..3 {
            let mut has_moved = false;
            for axis in 0..centre.len() {
                math::copy(&mut state.candidate, &centre);
                let mut log_pi_at = |at: f64| {
                    state.candidate[axis] = at;
                    state.evaluate_candidate()
                };
                // A normal falls by 4.5 in three standard deviations.
                let [left, right] = math::reach(centre[axis], &mut |at| log_pi_at(at) > top - 4.5);
                scales[axis] = (left + right) / 6.0;
                let middle = centre[axis] + 0.5 * (right - left);
                let at_middle = log_pi_at(middle);
                if at_middle > top + 0.5 {
                    (centre[axis], top, has_moved) = (middle, at_middle, true);
                }
            }
            if !has_moved {
                break;
            }
        }
        Self { centre, scales }
    }
}
