//! A one-dimensional density as a table that can be drawn from: its logarithm is straight between
//! knots, and the knots crowd where it bends.

use crate::math;

const FIRST_CELLS: usize = 16;
const MOST_KNOTS: usize = 96;
/// A cell is halved while log π may stray this far from a straight line in it, unless it is negligible.
const CROOKED: f64 = 0.07;
const NEGLIGIBLE: f64 = 7.0;
/// No knot counts as lower than this below the top, so that every point can be proposed.
const DEEPEST: f64 = 40.0;

#[derive(Clone, Default)]
pub struct Table {
    /// Places in order, each with its log π less the highest.
    knots: Vec<[f64; 2]>,
    masses: Vec<f64>,
    spare: Vec<[f64; 2]>,
}

impl Table {
    /// The table depends on the window and the density alone, which makes it a fair proposal.
    pub fn fill(&mut self, window: (f64, f64), log_pi: &mut dyn FnMut(f64) -> f64) {
        let mut knot = |x: f64| [x, at_least(log_pi(x), f64::MIN)];
        self.knots.clear();
        self.knots.extend(math::spaced(window, FIRST_CELLS).map(&mut knot));
        let highest =
            |knots: &[[f64; 2]]| knots.iter().fold(f64::MIN, |top, knot| at_least(knot[1], top));
        let mut top = highest(&self.knots);
        for _ in 0..10 {
            self.spare.clear();
            for (cell, pair) in self.knots.windows(2).enumerate() {
                let ([left, at_left], [right, at_right]) = (pair[0], pair[1]);
                self.spare.push(pair[0]);
                if at_least(at_left, at_right) > top - NEGLIGIBLE && is_crooked(&self.knots, cell) {
                    self.spare.push(knot(0.5 * (left + right)));
                }
            }
            self.spare.extend(self.knots.last());
            std::mem::swap(&mut self.knots, &mut self.spare);
            top = highest(&self.knots);
            if self.knots.len() == self.spare.len() || self.knots.len() > MOST_KNOTS {
                break;
            }
        }
        self.knots.iter_mut().for_each(|knot| knot[1] = at_least(knot[1] - top, -DEEPEST));
        self.weigh();
    }

    fn weigh(&mut self) {
        let height = |log: f64| if log > -DEEPEST { log.exp() } else { (-DEEPEST).exp() };
        self.masses.clear();
        let mut left_height = height(self.knots[0][1]);
        for pair in self.knots.windows(2) {
            let (rise, right_height) = (pair[1][1] - pair[0][1], height(pair[1][1]));
            let mean_height = if rise.abs() < 1e-6 {
                0.5 * (left_height + right_height)
            } else {
                (right_height - left_height) / rise
            };
            self.masses.push(mean_height * (pair[1][0] - pair[0][0]));
            left_height = right_height;
        }
    }

    /// From two uniforms: one picks the cell, and one the place in it.
    pub fn draw(&self, which: f64, within: f64) -> f64 {
        let mut left_over = which * math::sum(&self.masses);
        let passes = |mass: &f64| {
            left_over -= mass;
            left_over <= 0.0
        };
        let cell = self.masses.iter().position(passes).unwrap_or(self.masses.len() - 1);
        let ([left, at_left], [right, at_right]) = (self.knots[cell], self.knots[cell + 1]);
        let rise = at_right - at_left;
        let share =
            if rise.abs() < 1e-6 { within } else { (within * (rise.exp() - 1.0)).ln_1p() / rise };
        left + share * (right - left)
    }

    /// Up to a constant, at a point of the window.
    pub fn log_density(&self, x: f64) -> f64 {
        let after = self.knots.partition_point(|knot| knot[0] <= x).clamp(1, self.knots.len() - 1);
        let ([left, at_left], [right, at_right]) = (self.knots[after - 1], self.knots[after]);
        at_left + (at_right - at_left) * (x - left) / (right - left)
    }

    /// The stretch that holds nearly all of the probability.
    pub fn bulk(&self) -> (f64, f64) {
        let matters = |knot: &[f64; 2]| knot[1] > -NEGLIGIBLE;
        let first = self.knots.iter().position(matters).unwrap_or(0).saturating_sub(1);
        let last = self.knots.iter().rposition(matters).map_or(0, |last| last + 1);
        (self.knots[first][0], self.knots[last.min(self.knots.len() - 1)][0])
    }
}

/// Judged by how the slope changes from this cell to its neighbours; true at an edge of the support.
#[inline(always)]
fn is_crooked(knots: &[[f64; 2]], cell: usize) -> bool {
    let Some((width, slope)) = width_and_slope(knots, cell) else { return true };
    for other in [cell.wrapping_sub(1), cell + 1] {
        if other < knots.len() - 1
            && let Some((other_width, other_slope)) = width_and_slope(knots, other)
        {
            let curvature = 2.0 * (other_slope - slope).abs() / (other_width + width);
            if curvature * (width * width) / 8.0 > CROOKED {
                return true;
            }
        }
    }
    false
}

/// `None` if the cell is not all inside the support.
#[inline(always)]
fn width_and_slope(knots: &[[f64; 2]], cell: usize) -> Option<(f64, f64)> {
    let ([left, at_left], [right, at_right]) = (knots[cell], knots[cell + 1]);
    let is_inside = at_left > f64::MIN && at_right > f64::MIN;
    is_inside.then_some((right - left, (at_right - at_left) / (right - left)))
}

/// `f64::max` of a number and a floor, which in wasm is a slow call.
#[inline(always)]
fn at_least(value: f64, floor: f64) -> f64 {
    if value > floor { value } else { floor }
}
