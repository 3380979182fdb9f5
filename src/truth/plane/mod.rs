//! The marginals of a two-dimensional density, from a grid that settles itself over the mass.

mod grid;
mod summit;

use super::line::{NO_DECAY, NO_MEAN, NO_VARIANCE};
use super::{Known, Line, Marginal};
use crate::target::Density;
use crate::text;
use grid::{Axis, Node, REACH, along, integrate, moment, refit};
use summit::{Summit, climb};

const UNRESOLVED: &str = "the density is too thin or too scattered to integrate";

type LogPi<'a> = &'a dyn Fn([f64; 2]) -> f64;

fn on_axis(axis: usize, value: f64, other: f64) -> [f64; 2] {
    if axis == 0 { [value, other] } else { [other, value] }
}

/// Both marginals, and a point to start from.
pub fn survey(density: &dyn Density, beta: f64) -> Result<(Vec<Marginal>, Vec<f64>), &'static str> {
    let (log_pi, landmarks) =
        (&|point: [f64; 2]| beta * density.log_p(&point), density.landmarks());
    // A thin ring would fool a grid that grew from one point on it, so a frame comes first.
    let (summit, reach) = match density.frame() {
        Some(frame) => (Summit { point: [0.0; 2], scales: [frame.1; 2], rivals: Vec::new() }, 4.0),
        None => (climb(log_pi, &landmarks)?, REACH),
    };
    let mut axes = [0, 1].map(|axis| Axis {
        centre: summit.point[axis],
        scale: summit.scales[axis],
        span: (-reach, reach),
    });
    for _ in 0..3 {
        let (nodes, _) = integrate(log_pi, axes, 56);
        let in_support = |axis: usize, value: f64| {
            nodes[1 - axis].iter().any(|other| log_pi(on_axis(axis, value, other.x)).is_finite())
        };
        axes = [0, 1].map(|axis| refit(&nodes[axis], &|value| in_support(axis, value)));
    }

    // The log of the mass on a whole line, which no ridge is too thin for.
    let slice = |axis: usize, value: f64| {
        Line::survey(&|other| log_pi(on_axis(axis, value, other)), &landmarks)
            .map_or(f64::NEG_INFINITY, |line| line.log_z)
    };

    // The coarse grids may have lost a ridge, and cut its tails off.
    for axis in (0..2).filter(|_| density.frame().is_none()) {
        let least = slice(axis, summit.point[axis]) - 25.0;
        axes[axis].widen_while(&|value| slice(axis, value) > least);
    }

    // Three ways, each dearer and surer than the last.
    let (mut nodes, _) = integrate(log_pi, axes, 128);
    if !(0..2).all(|axis| is_smooth(&nodes[axis], axes[axis])) {
        let top;
        (nodes, top) = integrate(log_pi, axes, 300);
        if !(0..2).all(|axis| {
            matches_slices(&nodes[axis], axes[axis], &|value| (slice(axis, value) - top).exp())
        }) {
            // A slanting ridge that never ends slips between the nodes too.
            let far = |multiple: f64| {
                slice(0, summit.point[0] + multiple * summit.scales[0]) + multiple.abs().ln()
            };
            if far(-1e6).max(far(1e6)) > slice(0, summit.point[0]) {
                return Err(NO_DECAY);
            }
            for axis in 0..2 {
                (axes[axis], nodes[axis]) = along(axes[axis], &|value| slice(axis, value));
            }
        }
    }
    let marginals =
        [marginal(&nodes[0], axes[0], density)?, marginal(&nodes[1], axes[1], density)?];
    let is_resolved =
        summit.rivals.iter().all(|rival| axes[0].covers(rival[0]) && axes[1].covers(rival[1]))
            && marginals.iter().all(|marginal| !marginal.mass.is_empty());
    let checked = |marginal: Marginal| {
        if is_resolved { marginal } else { Marginal::unknown(marginal.bins, UNRESOLVED) }
    };
    Ok((marginals.map(checked).to_vec(), summit.point.to_vec()))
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
fn matches_slices(nodes: &[Node], axis: Axis, density: &dyn Fn(f64) -> f64) -> bool {
    const STRIDE: usize = 25;
    let tried = nodes.iter().skip(STRIDE / 2).step_by(STRIDE);
    let error: f64 = tried
        .map(|node| (density(node.x) * node.width - node.mass[0]).abs() * weight(node, axis))
        .sum();
    STRIDE as f64 * error < 0.002 * moment(nodes, 0, &|node| weight(node, axis))
}

fn marginal(nodes: &[Node], axis: Axis, density: &dyn Density) -> Result<Marginal, &'static str> {
    let size = |node: &Node, power| (node.x - axis.centre).abs().powi(power);
    let exists = |power| {
        moment(nodes, 0, &|node| size(node, power) * f64::from(node.t.abs() > REACH - 2.0))
            < 1e-3 * moment(nodes, 0, &|node| size(node, power))
    };
    if !exists(0) || axis.centre.abs() + axis.scale > 1e12 {
        return Err(NO_DECAY);
    }
    let log_marginal = |x: f64| {
        let after = nodes.partition_point(|node| node.x < x);
        let [left, right] = nodes.get(after.wrapping_sub(1)..after + 1)? else { return None };
        let share = (x - left.x) / (right.x - left.x);
        Some(((1.0 - share) * left.mass[0] / left.width + share * right.mass[0] / right.width).ln())
    };
    let log_marginal = |x: f64| log_marginal(x).unwrap_or(f64::NEG_INFINITY);
    let mut line = Line::survey(
        &log_marginal,
        &[axis.centre, axis.centre - axis.scale, axis.centre + axis.scale],
    )?;

    // Each rule's total, mean and variance, and a bounded statistic for when those do not exist.
    let [fine, coarse] = [0, 1].map(|rule| {
        let total = moment(nodes, rule, &|_| 1.0);
        let offset = moment(nodes, rule, &|node| node.x - axis.centre) / total;
        let variance = moment(nodes, rule, &|node| (node.x - axis.centre - offset).powi(2)) / total;
        [total, offset, variance, moment(nodes, rule, &|node| libm::tanh(node.t)) / total]
    });
    let agree = |index: usize, unit: f64| (fine[index] - coarse[index]).abs() < 0.02 * unit;
    let checked = |power: usize, unit: f64, value: f64, absent| -> Known {
        if !exists(power as i32) {
            Err(absent)
        } else if agree(power, unit) {
            Ok(value)
        } else {
            Err(UNRESOLVED)
        }
    };
    line.mean =
        checked(1, axis.scale, text::round_to(axis.centre + fine[1], axis.scale * 1e-5), NO_MEAN);
    line.variance = checked(2, fine[2], text::round_to_digits(fine[2], 6), NO_VARIANCE);
    let marginal = Marginal::of_line(&line, &log_marginal, density.frame());
    Ok(if agree(0, fine[0]) && agree(3, 0.5) {
        marginal
    } else {
        Marginal::unknown(marginal.bins, UNRESOLVED)
    })
}
