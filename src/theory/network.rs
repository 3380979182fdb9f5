//! A reversible chain as an electrical network, with conductances π(i) P(i, j). Eliminating its
//! nodes needs no subtraction (Grassmann, Taksar and Heyman 1985), so even a barrier of 10⁻²⁰⁰
//! keeps its digits.

use crate::math;
use crate::task::Effort;

/// Smaller numbers count as zero, before they turn subnormal.
const TINY: f64 = 1e-290;

#[derive(Clone)]
pub struct Network {
    /// How many nodes to its right a node can reach.
    pub band: usize,
    /// For each node, its links to those.
    pub links: Vec<f64>,
    /// Each node's link to an absorbing state.
    pub leaks: Vec<f64>,
}

pub struct Eliminated {
    network: Network,
    pivots: Vec<f64>,
}

impl Network {
    /// Without the padding beyond the last node.
    pub fn links_of(&self, node: usize) -> &[f64] {
        &self.links[node * self.band..][..self.band.min(self.leaks.len() - node - 1)]
    }

    /// For each node, Σⱼ c(i, j) f(j).
    pub fn inflow(&self, f: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; f.len()];
        for node in 0..f.len() {
            sums[node] += math::dot(self.links_of(node), &f[node + 1..]);
            math::add_scaled(&mut sums[node + 1..], f[node], self.links_of(node));
        }
        sums
    }

    /// The network of the nodes from `first` on, with all the others absorbing.
    pub fn absorbed_below(&self, first: usize) -> Self {
        let below: Vec<f64> = (0..self.leaks.len()).map(|node| f64::from(node < first)).collect();
        Self {
            band: self.band,
            links: self.links[first * self.band..].to_vec(),
            leaks: self.inflow(&below).split_off(first),
        }
    }

    pub async fn eliminate(mut self) -> Eliminated {
        let (mut pivots, mut effort) = (Vec::new(), Effort::default());
        for node in 0..self.leaks.len() {
            pivots.push(self.remove(node));
            effort.spend(self.links_of(node).len().pow(2) / 4 + 8 * self.band).await;
        }
        Eliminated { network: self, pivots }
    }

    /// Links each pair of the node's neighbours directly. Returns its total conductance.
    fn remove(&mut self, node: usize) -> f64 {
        let (reach, pivot) =
            (self.links_of(node).len(), self.leaks[node] + math::sum(self.links_of(node)));
        let (own, later) = self.links[node * self.band..].split_at_mut(self.band);
        for offset in (0..reach).filter(|&offset| own[offset] > TINY) {
            let share = own[offset] / pivot;
            math::add_scaled(&mut later[offset * self.band..], share, &own[offset + 1..reach]);
            self.leaks[node + 1 + offset] += share * self.leaks[node];
        }
        pivot
    }
}

impl Eliminated {
    /// How many pieces hold probability but have no way out.
    pub fn closed_pieces(&self, mass: &[f64]) -> usize {
        self.pivots
            .iter()
            .zip(mass)
            .filter(|&(&pivot, &mass)| pivot < 1e20 * TINY && mass > 0.0)
            .count()
    }

    /// The potentials that drive the given currents. A node with no way out is held at zero.
    pub fn solve(&self, mut currents: Vec<f64>) -> Vec<f64> {
        let over = |value: f64, pivot: f64| if pivot > TINY { value / pivot } else { 0.0 };
        for (node, &pivot) in self.pivots.iter().enumerate() {
            let potential = over(currents[node], pivot);
            math::add_scaled(&mut currents[node + 1..], potential, self.network.links_of(node));
        }
        for (node, &pivot) in self.pivots.iter().enumerate().rev() {
            currents[node] = over(
                currents[node] + math::dot(self.network.links_of(node), &currents[node + 1..]),
                pivot,
            );
        }
        currents
    }
}
