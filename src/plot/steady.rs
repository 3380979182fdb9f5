//! Axes that hold still under a drag. They give way only to what would not fit, and glide to the
//! new fit once the slider is let go.

use super::figure::Figure;

/// The share of the remaining way that an axis goes in one frame.
const EASE: f64 = 0.28;
/// Nearer than this share of its length, it has arrived.
const ARRIVED: f64 = 0.002;

#[derive(Default)]
pub struct Steady {
    /// The ranges last shown, and those that they are making for.
    ranges: Option<[[(f64, f64); 2]; 2]>,
    /// From a drag until the axes have come to rest after it.
    is_held: bool,
    /// While a point of this plot is in the hand, its axes do not move at all.
    pub is_pinned: bool,
}

impl Steady {
    /// Puts the ranges to show in place of the figure's own.
    pub fn hold(&mut self, figure: &mut Figure, is_in_drag: bool) {
        let own = [figure.x.range, figure.y.range];
        if let Some([shown, _]) = self.ranges.filter(|_| self.is_pinned) {
            [figure.x.range, figure.y.range] = shown;
            self.is_held = true;
            return;
        }
        self.is_held |= is_in_drag;
        let [mut shown, mut goals] = self.ranges.filter(|_| self.is_held).unwrap_or([own; 2]);
        for (index, axis) in [&mut figure.x, &mut figure.y].into_iter().enumerate() {
            let ((low, high), held) = (own[index], goals[index]);
            let goal = if is_in_drag && axis.is_fitted {
                (low.min(held.0), high.max(held.1))
            } else {
                own[index]
            };
            let way = (goal.0 - shown[index].0, goal.1 - shown[index].1);
            let is_far = way.0.abs().max(way.1.abs()) > ARRIVED * (goal.1 - goal.0);
            axis.range = match axis.is_fitted && is_far {
                true => (shown[index].0 + EASE * way.0, shown[index].1 + EASE * way.1),
                false => goal,
            };
            (shown[index], goals[index]) = (axis.range, goal);
        }
        self.ranges = Some([shown, goals]);
        self.is_held = is_in_drag || self.is_easing();
    }

    /// Whether the next frame would differ, though nothing else has changed.
    pub fn is_easing(&self) -> bool {
        self.ranges.is_some_and(|[shown, goals]| shown != goals)
    }
}
