//! The marginals of a two-dimensional density, from a grid that settles itself over the mass.

use super::line::{NO_DECAY, NO_MEAN, NO_SUPPORT, NO_VARIANCE};
use super::{Known, Line, Marginal, outline};
use crate::target::Density;
use crate::{math, text};

const UNRESOLVED: &str =
    "the density is too thin or too rough to integrate, and may have no normalising constant";
/// The farthest that a grid reaches, in its own coordinate: 10⁷ scales from the centre.
const REACH: f64 = 17.0;

/// Nodes at `centre + scale · sinh t`: even in the bulk, ever wider in the tails.
#[derive(Clone, Copy)]
struct Axis {
    centre: f64,
    scale: f64,
    span: (f64, f64),
}

#[derive(Clone, Copy)]
struct Node {
    t: f64,
    x: f64,
    width: f64,
    /// The marginal mass, from every node of the other axis and from every second one.
    mass: [f64; 2],
}

/// Both marginals, and a point to start from.
pub fn survey(density: &dyn Density, beta: f64) -> Result<(Vec<Marginal>, Vec<f64>), &'static str> {
    let log_pi = |point: [f64; 2]| beta * density.log_p(&point);
    // A thin ring would fool a grid that grew from one point on it, so a frame comes first.
    let (start, mut axes) = match density.start().zip(density.frame()) {
        Some((start, frame)) => {
            ([start[0], start[1]], [Axis { centre: 0.0, scale: frame.1, span: (-4.0, 4.0) }; 2])
        }
        None => {
            let (start, scales) = climb(&log_pi, density)?;
            (
                start,
                [0, 1].map(|axis| Axis {
                    centre: start[axis],
                    scale: scales[axis],
                    span: (-REACH, REACH),
                }),
            )
        }
    };
    for _ in 0..3 {
        let [xs, ys] = integrate(&log_pi, axes, 56);
        let [x, y] = axes.map(|axis| axis.centre);
        axes = [
            refit(&xs, &|x| log_pi([x, y]).is_finite()),
            refit(&ys, &|y| log_pi([x, y]).is_finite()),
        ];
    }
    let mut nodes = integrate(&log_pi, axes, 128);
    let [fine, coarse] = [0, 1].map(|rule| moment(&nodes[0], rule, &|node| 1.0 + node.t));
    if (fine / coarse - 1.0).abs() > 1e-4 {
        nodes = integrate(&log_pi, axes, 300);
    }
    let marginals =
        [marginal(&nodes[0], axes[0], density)?, marginal(&nodes[1], axes[1], density)?];
    let unresolved = marginals.iter().any(|marginal| marginal.mass.is_empty());
    if unresolved && has_endless_ridge(&log_pi, start[0], axes[0].scale) {
        return Err(NO_DECAY);
    }
    let both = |marginal: Marginal| {
        if unresolved { Marginal::unknown(marginal.bins, UNRESOLVED) } else { marginal }
    };
    Ok((marginals.map(both).to_vec(), start.to_vec()))
}

/// A slanting ridge slips between the nodes, so weigh slices of it far out instead.
fn has_endless_ridge(log_pi: &dyn Fn([f64; 2]) -> f64, x: f64, scale: f64) -> bool {
    let slice = |x: f64| Line::survey(&|y| log_pi([x, y]), &[]).map_or(f64::NAN, |line| line.log_z);
    [-1e6, 1e6].iter().any(|far: &f64| slice(x + far * scale) + far.abs().ln() > slice(x))
}

/// A high point and the density's width there, by searching along lines.
fn climb(
    log_pi: &dyn Fn([f64; 2]) -> f64,
    density: &dyn Density,
) -> Result<([f64; 2], [f64; 2]), &'static str> {
    let landmarks = density.landmarks();
    let mut probes = outline::probes(&landmarks[..landmarks.len().min(12)], 1);
    probes.retain(|x| x.abs() < 1e9);
    let pairs = probes.iter().flat_map(|&x| probes.iter().map(move |&y| [x, y]));
    // Poles sit at zero and just beside it; a small penalty prefers an ordinary point.
    let merit = |point: [f64; 2]| {
        log_pi(point) + point.iter().map(|x| x.abs().clamp(1e-20, 1.0).ln()).sum::<f64>()
    };
    let best = pairs
        .map(|point| (merit(point), point))
        .filter(|probe| probe.0.is_finite())
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    let mut point = density
        .start()
        .map(|start| [start[0], start[1]])
        .or(best.map(|best| best.1))
        .ok_or(NO_SUPPORT)?;
    let (mut scales, mut trail) = ([1.0; 2], Vec::new());
    for sweep in 0..3 {
        if sweep == 2 && trail[0] == point {
            break;
        }
        for axis in 0..2 {
            let along =
                |value: f64| log_pi(if axis == 0 { [value, point[1]] } else { [point[0], value] });
            let line = Line::survey(&along, &[&landmarks[..], &[point[axis]]].concat())?;
            (point[axis], scales[axis]) = (line.start, line.scale);
        }
        trail.push(point);
        // Two sweeps zigzag up a ridge, so the line through their ends runs along it.
        if sweep == 1 && trail[0] != point {
            let on_ridge =
                |t: f64| [0, 1].map(|axis| trail[1][axis] + t * (trail[1][axis] - trail[0][axis]));
            point = on_ridge(
                Line::survey(&|t| log_pi(on_ridge(t)), &[]).map_or(0.0, |ridge| ridge.start),
            );
        }
    }
    Ok((point, scales))
}

fn integrate(log_pi: &dyn Fn([f64; 2]) -> f64, axes: [Axis; 2], steps: usize) -> [Vec<Node>; 2] {
    let [mut xs, mut ys] = axes.map(|Axis { centre, scale, span }| {
        let node = |t: f64| {
            let (sinh, step) = (libm::sinh(t), (span.1 - span.0) / steps as f64);
            Node {
                t,
                x: centre + scale * sinh,
                width: scale * step * (1.0 + sinh * sinh).sqrt(),
                mass: [0.0; 2],
            }
        };
        let half = 0.5 * (span.1 - span.0) / steps as f64;
        math::spaced((span.0 + half, span.1 - half), steps - 1).map(node).collect::<Vec<_>>()
    });
    let logs: Vec<f64> = xs.iter().flat_map(|x| ys.iter().map(|y| log_pi([x.x, y.x]))).collect();
    let top = math::largest(&logs);
    for (i, (x, logs)) in xs.iter_mut().zip(logs.chunks(steps)).enumerate() {
        for (j, (y, log)) in
            ys.iter_mut().zip(logs).enumerate().filter(|(_, (_, log))| **log > top - 120.0)
        {
            let mass = (log - top).exp() * x.width * y.width;
            // The coarse rule takes odd nodes of one axis, so it cannot share a lucky diagonal.
            let coarse = if i % 2 == 0 && j % 2 == 1 { 4.0 * mass } else { 0.0 };
            x.mass = [x.mass[0] + mass, x.mass[1] + coarse];
            y.mass = [y.mass[0] + mass, y.mass[1] + coarse];
        }
    }
    [xs, ys]
}

fn moment(nodes: &[Node], rule: usize, f: &dyn Fn(&Node) -> f64) -> f64 {
    nodes.iter().map(|node| node.mass[rule] * f(node)).sum()
}

/// An axis centred on the median, as wide as the quartiles, and ending where the tails do.
fn refit(nodes: &[Node], in_support: &dyn Fn(f64) -> bool) -> Axis {
    let total = moment(nodes, 0, &|_| 1.0);
    let quantile = |share: f64| {
        let mut below = 0.0;
        nodes
            .iter()
            .find(|node| {
                below += node.mass[0];
                below >= share * total
            })
            .unwrap_or(&nodes[0])
    };
    let centre = quantile(0.5).x;
    let scale = (quantile(0.75).x - quantile(0.25).x).max(0.5 * quantile(0.5).width);
    let matters =
        |node: &Node| node.mass[0] * (1.0 + ((node.x - centre) / scale).powi(2)) > 1e-11 * total;
    // An end that falls exactly on an edge of the support spares the rule a jump.
    let end = |last: Option<usize>, outward: isize| {
        let Some(inside) = last.map(|last| nodes[last]) else { return REACH * outward as f64 };
        let outside = last.and_then(|last| nodes.get(last.wrapping_add_signed(outward)));
        let outside = outside.map_or(inside.x + 4.0 * inside.width * outward as f64, |node| node.x);
        let end = if in_support(inside.x) {
            math::bisect(inside.x, outside, in_support).0
        } else {
            outside
        };
        libm::asinh((end - centre) / scale).clamp(-REACH, REACH)
    };
    Axis {
        centre,
        scale,
        span: (end(nodes.iter().position(matters), -1), end(nodes.iter().rposition(matters), 1)),
    }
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
