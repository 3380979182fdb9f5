//! A grid that is even in the bulk and ever wider in the tails.

use super::plane::LogPi;
use crate::math;
use crate::task::Meter;

/// The farthest that a grid reaches, in its own coordinate: 10⁷ scales from the centre.
pub const REACH: f64 = 17.0;

/// Nodes at `centre + scale · sinh t`: even in the bulk, ever wider in the tails.
#[derive(Clone, Copy)]
pub struct Axis {
    pub centre: f64,
    pub scale: f64,
    pub span: (f64, f64),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub t: f64,
    pub x: f64,
    pub width: f64,
    /// The marginal mass, from every node of the other axis and from every second one.
    pub mass: [f64; 2],
}

impl Axis {
    fn nodes(self, steps: usize) -> Vec<Node> {
        let step = (self.span.1 - self.span.0) / steps as f64;
        let node = |t: f64| {
            let sinh = libm::sinh(t);
            Node {
                t,
                x: self.centre + self.scale * sinh,
                width: self.scale * step * (1.0 + sinh * sinh).sqrt(),
                mass: [0.0; 2],
            }
        };
        math::spaced((self.span.0 + 0.5 * step, self.span.1 - 0.5 * step), steps - 1)
            .map(node)
            .collect()
    }

    /// Moves each end outward for as long as there is something just beyond it.
    pub async fn widen_while(&mut self, matters: impl AsyncFn(f64) -> bool) {
        for (end, outward) in [(&mut self.span.0, -1.0), (&mut self.span.1, 1.0)] {
            while end.abs() < REACH
                && matters(self.centre + self.scale * libm::sinh(*end + 0.01 * outward)).await
            {
                *end += (0.2 * end.abs()).max(0.2) * outward;
            }
        }
    }

    pub fn covers(self, x: f64) -> bool {
        (self.span.0 - 0.1..self.span.1 + 0.1)
            .contains(&libm::asinh((x - self.centre) / self.scale))
    }
}

/// An axis and its nodes, fitted to a marginal whose logarithm can be had at any point.
pub async fn along(axis: Axis, log_density: impl AsyncFn(f64) -> f64) -> (Axis, Vec<Node>) {
    let weigh = async |axis: Axis, steps: usize| {
        let (mut nodes, mut logs) = (axis.nodes(steps), Vec::new());
        for node in &nodes {
            logs.push(log_density(node.x).await);
        }
        let top = math::largest(&logs);
        for (index, node) in nodes.iter_mut().enumerate() {
            let mass = (logs[index] - top).exp() * node.width;
            node.mass = [mass, (2 * (index % 2)) as f64 * mass];
        }
        nodes
    };
    let axis = refit(&weigh(axis, 32).await, async |x| log_density(x).await.is_finite()).await;
    (axis, weigh(axis, 128).await)
}

/// The nodes of both axes, and the log π that their masses are relative to.
pub async fn integrate(
    log_pi: LogPi<'_>,
    axes: [Axis; 2],
    steps: usize,
    meter: &Meter,
) -> ([Vec<Node>; 2], f64) {
    let [mut xs, mut ys] = axes.map(|axis| axis.nodes(steps));
    let mut logs = Vec::with_capacity(steps * steps);
    for x in &xs {
        logs.extend(ys.iter().map(|y| log_pi([x.x, y.x])));
        meter.rest().await;
    }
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
    ([xs, ys], top)
}

pub fn moment(nodes: &[Node], rule: usize, f: &dyn Fn(&Node) -> f64) -> f64 {
    nodes.iter().map(|node| node.mass[rule] * f(node)).sum()
}

/// An axis centred on the median, as wide as the quartiles, and ending where the tails do.
pub async fn refit(nodes: &[Node], in_support: impl AsyncFn(f64) -> bool) -> Axis {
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
    let end = async |last: Option<usize>, outward: isize| {
        let Some(inside) = last.map(|last| nodes[last]) else { return REACH * outward as f64 };
        let outside = last.and_then(|last| nodes.get(last.wrapping_add_signed(outward)));
        let outside = outside.map_or(inside.x + 4.0 * inside.width * outward as f64, |node| node.x);
        let mut end = outside;
        if in_support(inside.x).await && !in_support(outside).await {
            let mut beyond = std::mem::replace(&mut end, inside.x);
            for _ in 0..64 {
                let middle = 0.5 * (end + beyond);
                *if in_support(middle).await { &mut end } else { &mut beyond } = middle;
            }
        }
        libm::asinh((end - centre) / scale).clamp(-REACH, REACH)
    };
    let low = end(nodes.iter().position(matters), -1).await;
    Axis { centre, scale, span: (low, end(nodes.iter().rposition(matters), 1).await) }
}
