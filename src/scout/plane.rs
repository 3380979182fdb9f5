//! The ranges over which further chains start in the plane, from a grid that settles over the mass.

use super::grid::{Axis, Node, REACH, along, integrate, moment, refit};
use super::line::Line;
use super::maximum::{Maximum, climb};
use crate::bins::{Range, steady_range};
use crate::task::Meter;

/// It gives −∞ outside the support.
pub type LogPi<'a> = &'a dyn Fn([f64; 2]) -> f64;

pub fn on_axis(axis: usize, value: f64, other: f64) -> [f64; 2] {
    if axis == 0 { [value, other] } else { [other, value] }
}

/// For each axis, where nearly all the probability seems to lie.
pub async fn spread(
    log_pi: LogPi<'_>,
    landmarks: &[f64],
    frame: Option<Range>,
    meter: &Meter,
) -> Option<[Range; 2]> {
    // A thin ring would fool a grid that grew from one point on it, so a frame comes first.
    let (maximum, reach) = match frame {
        Some(frame) => (Maximum { point: [0.0; 2], scales: [frame.1; 2], rivals: Vec::new() }, 4.0),
        None => (climb(log_pi, landmarks, meter).await?, REACH),
    };
    let mut axes = [0, 1].map(|axis| Axis {
        centre: maximum.point[axis],
        scale: maximum.scales[axis],
        span: (-reach, reach),
    });
    for _ in 0..3 {
        let (nodes, _) = integrate(log_pi, axes, 56, meter).await;
        for axis in 0..2 {
            let in_support = async |value: f64| {
                meter.rest().await;
                let is_inside = |other: &Node| log_pi(on_axis(axis, value, other.x)).is_finite();
                nodes[1 - axis].iter().any(is_inside)
            };
            axes[axis] = refit(&nodes[axis], in_support).await;
        }
    }

    // The log of the mass on a whole line, which no ridge is too thin for.
    let slice = async |axis: usize, value: f64| {
        let line =
            Line::survey(&|other| log_pi(on_axis(axis, value, other)), landmarks, meter).await;
        line.map_or(f64::NEG_INFINITY, |line| line.log_z)
    };

    // The coarse grids may have lost a ridge, and cut its tails off.
    for axis in (0..2).filter(|_| frame.is_none()) {
        let least = slice(axis, maximum.point[axis]).await - 25.0;
        axes[axis].widen_while(async |value| slice(axis, value).await > least).await;
    }

    // Three ways, each dearer and surer than the last.
    let (mut nodes, _) = integrate(log_pi, axes, 128, meter).await;
    if !(0..2).all(|axis| is_smooth(&nodes[axis], axes[axis])) {
        let top;
        (nodes, top) = integrate(log_pi, axes, 300, meter).await;
        let mut is_right = true;
        for axis in 0..2 {
            let density = async |value| (slice(axis, value).await - top).exp();
            is_right = is_right && matches_slices(&nodes[axis], axes[axis], density).await;
        }
        for axis in (0..2).filter(|_| !is_right) {
            (axes[axis], nodes[axis]) =
                along(axes[axis], async |value| slice(axis, value).await).await;
        }
    }
    let bulks = [bulk(&nodes[0], axes[0], meter).await?, bulk(&nodes[1], axes[1], meter).await?];
    let is_covered = |rival: &[f64; 2]| axes[0].covers(rival[0]) && axes[1].covers(rival[1]);
    let is_resolved =
        maximum.rivals.iter().all(is_covered) && nodes.iter().all(|nodes| agrees(nodes));
    // A rough answer is rounded outward.
    Some(if is_resolved { bulks } else { bulks.map(|bulk| steady_range(bulk, frame)) })
}

/// Errors in the tails count for more, as they do in the variance.
fn weight(node: &Node, axis: Axis) -> f64 {
    1.0 + ((node.x - axis.centre) / axis.scale).powi(2).min(1000.0)
}

fn is_smooth(nodes: &[Node], axis: Axis) -> bool {
    let [fine, coarse] = [0, 1].map(|rule| moment(nodes, rule, &|node| weight(node, axis)));
    (fine / coarse - 1.0).abs() < 1e-4
}

/// Whether the marginal is right at every so many nodes.
async fn matches_slices(nodes: &[Node], axis: Axis, density: impl AsyncFn(f64) -> f64) -> bool {
    const STRIDE: usize = 25;
    let mut error = 0.0;
    for node in nodes.iter().skip(STRIDE / 2).step_by(STRIDE) {
        error += (density(node.x).await * node.width - node.mass[0]).abs() * weight(node, axis);
    }
    STRIDE as f64 * error < 0.002 * moment(nodes, 0, &|node| weight(node, axis))
}

/// Whether the fine and the coarse rule find the same mass, in much the same place.
fn agrees(nodes: &[Node]) -> bool {
    let [fine, coarse] = [0, 1].map(|rule| moment(nodes, rule, &|_| 1.0));
    let lean = |rule: usize, total: f64| moment(nodes, rule, &|node| libm::tanh(node.t)) / total;
    (fine - coarse).abs() < 0.02 * fine && (lean(0, fine) - lean(1, coarse)).abs() < 0.01
}

async fn bulk(nodes: &[Node], axis: Axis, meter: &Meter) -> Option<Range> {
    let size = |node: &Node, power| (node.x - axis.centre).abs().powi(power);
    let exists = |power| {
        moment(nodes, 0, &|node| size(node, power) * f64::from(node.t.abs() > REACH - 2.0))
            < 1e-3 * moment(nodes, 0, &|node| size(node, power))
    };
    if !exists(0) || axis.centre.abs() + axis.scale > 1e12 {
        return None;
    }
    let log_marginal = |x: f64| {
        let after = nodes.partition_point(|node| node.x < x);
        let Some([left, right]) = nodes.get(after.wrapping_sub(1)..after + 1) else {
            return f64::NEG_INFINITY;
        };
        let share = (x - left.x) / (right.x - left.x);
        let density =
            (1.0 - share) * left.mass[0] / left.width + share * right.mass[0] / right.width;
        density.ln().max(f64::NEG_INFINITY)
    };
    let landmarks = [axis.centre, axis.centre - axis.scale, axis.centre + axis.scale];
    let mut line = Line::survey(&log_marginal, &landmarks, meter).await?;
    line.tail = super::tail_share(exists(1), exists(2));
    Some(line.bulk())
}
