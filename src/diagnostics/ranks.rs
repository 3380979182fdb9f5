//! Everything that rests on the order of the draws: quantiles, R-hat, bulk and tail ESS.

use super::{Chains, ess_mean, sorted};
use crate::math;
use crate::task::breathe;

pub const RANK_BINS: usize = 20;

/// Chains, with all their draws sorted once.
pub struct Ranked<'a> {
    chains: &'a Chains,
    order: Vec<(f64, u32)>,
    scores: Chains,
}

impl<'a> Ranked<'a> {
    pub async fn new(chains: &'a Chains) -> Self {
        let order = sorted(&chains.values).await;
        let scores = normal_scores(chains, &order).await;
        Self { chains, order, scores }
    }

    /// R's default (type 7) quantile of all the draws.
    pub fn quantile(&self, probability: f64) -> Option<f64> {
        let position = self.order.len().checked_sub(1)? as f64 * probability;
        let (below, above) =
            (self.order[position as usize].0, self.order[position.ceil() as usize].0);
        let weight = position.fract();
        Some(if below == above { below } else { (1.0 - weight) * below + weight * above })
    }

    pub async fn ess_bulk(&self) -> Option<f64> {
        ess_mean(&self.scores).await
    }

    pub async fn ess_tail(&self) -> Option<f64> {
        let mut least = f64::INFINITY;
        for probability in [0.05, 0.95] {
            let quantile = self.quantile(probability)?;
            let below = self.chains.map(&|value| f64::from(value <= quantile));
            least = least.min(ess_mean(&below).await?);
        }
        Some(least)
    }

    /// Rank-normalised split R-hat: the worse of the draws and of their distances from the median.
    pub async fn rhat(&self) -> Option<f64> {
        let bulk = split_rhat(&self.scores)?;
        let folded = self.by_distance_from(self.quantile(0.5)?);
        breathe().await;
        Some(bulk.max(split_rhat(&normal_scores(self.chains, &folded).await)?))
    }

    /// For each chain, the share of its draws in each twentieth of the pooled order.
    pub fn rank_shares(&self) -> Vec<[f64; RANK_BINS]> {
        let length = self.chains.length;
        let mut shares = vec![[0.0; RANK_BINS]; self.chains.iter().len()];
        let mut before = 0;
        for tied in self.order.chunk_by(|a, b| a.0 == b.0) {
            let middle = (before as f64 + tied.len() as f64 / 2.0) / self.order.len() as f64;
            for &(_, index) in tied {
                shares[index as usize / length][(middle * RANK_BINS as f64) as usize] +=
                    1.0 / length as f64;
            }
            before += tied.len();
        }
        shares
    }

    /// Both sides of the centre are already in order, so one merge sorts the distances.
    fn by_distance_from(&self, centre: f64) -> Vec<(f64, u32)> {
        let distance = |index: usize| {
            self.order.get(index).map_or(f64::INFINITY, |entry| (entry.0 - centre).abs())
        };
        let mut above = self.order.partition_point(|entry| entry.0 < centre);
        let mut below = above.wrapping_sub(1);
        let next = |_| {
            let index = if above < self.order.len() && distance(above) <= distance(below) {
                above
            } else {
                below
            };
            match index == above {
                true => above += 1,
                false => below = below.wrapping_sub(1),
            }
            (distance(index), self.order[index].1)
        };
        (0..self.order.len()).map(next).collect()
    }
}

/// Replaces each draw by the normal quantile of its rank. Ties share their mean rank, and the
/// middle draw of an odd chain, which splitting drops, has none.
async fn normal_scores(chains: &Chains, order: &[(f64, u32)]) -> Chains {
    let length = chains.length;
    let total = (chains.iter().len() * (length / 2 * 2)) as f64;
    let (mut values, mut before) = (vec![0.0; order.len()], 0.0);
    let mut first = 0;
    while first < order.len() {
        let pause = order.len().min(first + 8192);
        while first < pause {
            let (mut end, mut ties) = (first, 0.0);
            while end == first || end < order.len() && order[end].0 == order[first].0 {
                ties += f64::from(is_in_a_half(order[end].1, length));
                end += 1;
            }
            let rank = before + (ties + 1.0) / 2.0;
            let score = math::normal_quantile((rank - 0.375) / (total + 0.25));
            for &(_, index) in &order[first..end] {
                values[index as usize] = if is_in_a_half(index, length) { score } else { 0.0 };
            }
            (first, before) = (end, before + ties);
        }
        if first < order.len() {
            breathe().await;
        }
    }
    Chains { values, length }
}

#[inline(always)]
fn is_in_a_half(index: u32, length: usize) -> bool {
    length.is_multiple_of(2) || index as usize % length != length / 2
}

fn split_rhat(chains: &Chains) -> Option<f64> {
    let halves = chains.halves();
    let length = (chains.length / 2) as f64;
    let each = |f: fn(&[f64]) -> f64| halves.iter().map(|half| f(half)).collect::<Vec<_>>();
    let (between, within) = (math::variance(&each(math::mean)), math::mean(&each(math::variance)));
    let rhat = (between / within + (length - 1.0) / length).sqrt();
    (length >= 2.0 && rhat.is_finite()).then_some(rhat)
}
