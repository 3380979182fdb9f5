//! The two methods of integration. They share no node, no cell and no horizon.

use std::f64::consts::PI;
use std::sync::LazyLock;

pub const NODES: usize = 15;

/// A quadrature rule on (0, 1), with a coarser one on every second node to show its error.
pub struct Rule {
    pub nodes: [f64; NODES],
    pub weights: [f64; NODES],
    pub coarse_weights: [f64; NODES],
    /// What each node's value adds to the interpolating polynomial at 0. By symmetry, reversed, at 1.
    pub end_weights: [f64; NODES],
    barycentric: [f64; NODES],
    /// The longest cell, as the logarithm of the ratio of its ends' distances from a break.
    pub stride: f64,
    /// Scales the probes and the horizon.
    pub unit: f64,
}

pub static GAUSS_KRONROD: LazyLock<Rule> = LazyLock::new(|| {
    // From the end to the middle of (−1, 1): each node, with Kronrod's weight and Gauss's.
    const HALF: [[f64; 3]; 8] = [
        [0.991_455_371_120_812_6, 0.022_935_322_010_529_225, 0.0],
        [0.949_107_912_342_758_5, 0.063_092_092_629_978_55, 0.129_484_966_168_869_7],
        [0.864_864_423_359_769_1, 0.104_790_010_322_250_18, 0.0],
        [0.741_531_185_599_394_5, 0.140_653_259_715_525_92, 0.279_705_391_489_276_7],
        [0.586_087_235_467_691_1, 0.169_004_726_639_267_9, 0.0],
        [0.405_845_151_377_397_2, 0.190_350_578_064_785_42, 0.381_830_050_505_118_9],
        [0.207_784_955_007_898_48, 0.204_432_940_075_298_89, 0.0],
        [0.0, 0.209_482_141_084_727_82, 0.417_959_183_673_469_4],
    ];
    let row = |index: usize| HALF[index.min(NODES - 1 - index)];
    Rule::new(
        std::array::from_fn(|index| 0.5 + 0.5 * row(index)[0].copysign(index as f64 - 7.0)),
        [1, 2].map(|column| std::array::from_fn(|index| 0.5 * row(index)[column])),
        1.8,
        1.0,
    )
});

/// Fejér's second rule.
pub static FEJER: LazyLock<Rule> = LazyLock::new(|| {
    let angle = |index: usize| PI * (index + 1) as f64 / (NODES + 1) as f64;
    let weight = |index: usize, parts: usize| {
        let term = |odd: usize| (odd as f64 * angle(index)).sin() / odd as f64;
        2.0 * angle(index).sin() / parts as f64 * (1..parts).step_by(2).map(term).sum::<f64>()
    };
    Rule::new(
        std::array::from_fn(|index| 0.5 - 0.5 * angle(index).cos()),
        [
            std::array::from_fn(|index| weight(index, 16)),
            std::array::from_fn(|index| if index % 2 == 1 { weight(index, 8) } else { 0.0 }),
        ],
        1.5,
        0.618,
    )
});

impl Rule {
    fn new(
        nodes: [f64; NODES],
        [weights, coarse_weights]: [[f64; NODES]; 2],
        stride: f64,
        unit: f64,
    ) -> Self {
        let barycentric = nodes.map(|node| {
            1.0 / nodes
                .iter()
                .filter(|&&other| other != node)
                .map(|other| node - other)
                .product::<f64>()
        });
        let at_end: [f64; NODES] = std::array::from_fn(|index| barycentric[index] / nodes[index]);
        let end_weights = at_end.map(|weight| weight / crate::math::sum(&at_end));
        Self { nodes, weights, coarse_weights, end_weights, barycentric, stride, unit }
    }

    /// The polynomial through these values at the nodes.
    pub fn interpolate(&self, values: &[f64; NODES], at: f64) -> f64 {
        let (mut above, mut below) = (0.0, 0.0);
        for ((node, barycentric), value) in self.nodes.iter().zip(&self.barycentric).zip(values) {
            if at == *node {
                return *value;
            }
            let weight = barycentric / (at - node);
            above += weight * value;
            below += weight;
        }
        above / below
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rules_integrate_and_interpolate_polynomials() {
        for (rule, degrees) in [(&*GAUSS_KRONROD, [22, 13]), (&*FEJER, [15, 7])] {
            for (weights, degree) in [rule.weights, rule.coarse_weights].into_iter().zip(degrees) {
                let found = crate::math::dot(&weights, &rule.nodes.map(|node| node.powi(degree)));
                assert!((found - 1.0 / f64::from(degree + 1)).abs() < 1e-14);
            }
            let values = rule.nodes.map(|node| (1.0 - node).powi(14));
            assert!((rule.interpolate(&values, 0.3) - 0.7f64.powi(14)).abs() < 1e-14);
            assert!((crate::math::dot(&rule.end_weights, &values) - 1.0).abs() < 1e-13);
        }
    }
}
