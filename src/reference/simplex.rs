//! Climbing a function of one or two numbers, by the method of Nelder and Mead.

use crate::task::Meter;

type Vertex = ([f64; 2], f64);

/// The top that is reached from `start`, with its height. NaN counts as lowest.
pub async fn climb(
    height: &mut dyn FnMut([f64; 2]) -> f64,
    start: [f64; 2],
    meter: &Meter,
) -> Vertex {
    let mut vertex = |point: [f64; 2]| (point, height(point).max(f64::NEG_INFINITY));
    let [x, y] = start;
    let [dx, dy] = start.map(|value| (1e-6 * value.abs()).max(0.1));
    let mut simplex = [start, [x + dx, y], [x, y + dy]].map(&mut vertex);
    for _ in 0..400 {
        for (earlier, later) in [(0, 1), (1, 2), (0, 1)] {
            if simplex[later].1 > simplex[earlier].1 {
                simplex.swap(earlier, later);
            }
        }
        let [best, good, worst] = simplex;
        if best.1 - worst.1 < 1e-9 || !best.1.is_finite() {
            break;
        }
        // A point on the line from the middle of the two better vertices, away from the worst.
        let beyond = |multiple: f64| {
            [0, 1].map(|axis| {
                let middle = 0.5 * (best.0[axis] + good.0[axis]);
                middle + multiple * (middle - worst.0[axis])
            })
        };
        let reflected = vertex(beyond(1.0));
        if reflected.1 > good.1 {
            let expanded = if reflected.1 > best.1 { vertex(beyond(3.0)) } else { reflected };
            simplex[2] = if expanded.1 > reflected.1 { expanded } else { reflected };
        } else {
            simplex[2] = vertex(beyond(-0.5));
            if simplex[2].1 <= worst.1 {
                let toward_best =
                    |other: Vertex| [0, 1].map(|axis| 0.5 * (best.0[axis] + other.0[axis]));
                simplex = [best, vertex(toward_best(good)), vertex(toward_best(worst))];
            }
        }
        meter.rest().await;
    }
    simplex[0]
}
