//! Clipping to a rectangle. plotters would clamp instead, which draws false slopes.

use crate::plot::figure::{Point, between};

/// The low and the high limit on each axis.
pub type Bounds = [(f64, f64); 2];

pub fn contains(bounds: Bounds, point: Point) -> bool {
    (0..2).all(|axis| (bounds[axis].0..=bounds[axis].1).contains(&point[axis]))
}

/// The visible stretches of a line (Liang and Barsky).
pub fn line(bounds: Bounds, points: &[Point]) -> Vec<Vec<Point>> {
    if points.iter().all(|&point| contains(bounds, point)) {
        return vec![points.to_vec()];
    }
    let (mut stretches, mut joined) = (Vec::<Vec<Point>>::new(), false);
    for pair in points.windows(2) {
        let (from, to) = (pair[0], pair[1]);
        let (mut enter, mut leave) =
            (0f64, if (from[0] + from[1] + to[0] + to[1]).is_finite() { 1f64 } else { -1.0 });
        for axis in 0..2 {
            let [low, high] = [bounds[axis].0 - 1e-9, bounds[axis].1 + 1e-9]
                .map(|limit| (limit - from[axis]) / (to[axis] - from[axis]));
            (enter, leave) = (enter.max(low.min(high)), leave.min(low.max(high)));
        }
        if enter <= leave {
            match stretches.last_mut().filter(|_| joined) {
                Some(stretch) => stretch.push(between(from, to, leave)),
                None => stretches.push(vec![between(from, to, enter), between(from, to, leave)]),
            }
        }
        joined = enter <= leave && leave == 1.0;
    }
    stretches
}

/// The visible part of a polygon (Sutherland and Hodgman).
pub fn area(bounds: Bounds, mut points: Vec<Point>) -> Vec<Point> {
    points.retain(|point| (point[0] + point[1]).is_finite());
    for (axis, limit, inward) in [
        (0, bounds[0].0, 1.0),
        (0, bounds[0].1, -1.0),
        (1, bounds[1].0, 1.0),
        (1, bounds[1].1, -1.0),
    ] {
        let depth = |point: Point| inward * (point[axis] - limit);
        let Some(mut from) =
            points.last().copied().filter(|_| points.iter().any(|&point| depth(point) < 0.0))
        else {
            continue;
        };
        for to in std::mem::take(&mut points) {
            if (depth(from) < 0.0) != (depth(to) < 0.0) {
                points.push(between(from, to, depth(from) / (depth(from) - depth(to))));
            }
            points.extend(Some(to).filter(|&to| depth(to) >= 0.0));
            from = to;
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Bounds = [(0.0, 1.0); 2];

    #[test]
    fn a_line_keeps_its_slope_and_breaks_where_it_is_undefined() {
        let stretches =
            line(UNIT, &[[0.0, 0.0], [0.5, 2.0], [f64::NAN, 0.0], [0.6, 0.5], [0.9, 0.5]]);
        assert_eq!(stretches.len(), 2);
        assert!((stretches[0][1][0] - 0.25).abs() < 1e-6);
        assert_eq!(stretches[1], [[0.6, 0.5], [0.9, 0.5]]);
    }

    #[test]
    fn an_area_is_cut_at_the_edge() {
        let cut = area(UNIT, vec![[0.0, 0.0], [0.5, 2.0], [1.0, 0.0]]);
        assert_eq!(cut, [[0.0, 0.0], [0.25, 1.0], [0.75, 1.0], [1.0, 0.0]]);
    }
}
