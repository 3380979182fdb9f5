//! All the chains, or all the walkers, that share one set of settings.

use super::chain::ChainMark;
use super::{Chain, Cloud, Digest, PlannedRow, Summary, Walkers, options, sampler_kind};
use crate::bins::Bins;
use crate::diagnostics::Chains;
use crate::math;
use crate::reference::Known;
use crate::sampler::noise::{RStream, Stream};
use crate::sampler::{Acceptance, Proposal, State};
use crate::settings::{Error, Key, Settings};
use crate::target::Target;
use std::ops::Range;
use std::rc::Rc;

/// What the chains of a row count together.
#[derive(Clone)]
pub(super) struct Tally {
    /// The draws at the start of each chain that no statistic counts.
    pub skip: u64,
    histograms: Vec<(Bins, Vec<u64>)>,
    cloud: Option<Cloud>,
}

impl Tally {
    /// Records points that are all before, or all after, the end of burn-in.
    pub fn record(
        &mut self,
        points: &[f64],
        first: u64,
        early: &mut [Digest],
        counted: &mut [Digest],
    ) {
        let dimension = self.histograms.len();
        for (axis, (bins, counts)) in self.histograms.iter_mut().enumerate() {
            let (values, slot, counts) =
                (points.get(axis..).unwrap_or_default(), bins.slot(), &mut counts[..]);
            match first < self.skip {
                true => early[axis].extend(values, dimension, |_| {}),
                false => counted[axis].extend(values, dimension, |x| counts[slot(x)] += 1),
            }
        }
        if let Some(cloud) = self.cloud.as_mut().filter(|_| first >= self.skip) {
            cloud.extend(points, dimension);
        }
    }
}

pub struct Row {
    /// Empty unless it is one of a comparison.
    pub label: String,
    pub settings: Settings,
    pub target: Rc<Target>,
    pub start: Vec<f64>,
    /// Empty when there are walkers instead.
    pub chains: Vec<Chain>,
    pub walkers: Option<Walkers>,
    tally: Tally,
}

pub(super) struct RowMark {
    chains: Vec<ChainMark>,
    walkers: Option<Walkers>,
    tally: Tally,
}

impl Row {
    pub(super) fn new(
        PlannedRow { label, settings, target, .. }: PlannedRow,
        kept: usize,
        r_stream: &mut dyn FnMut() -> Option<RStream>,
    ) -> Result<Self, Error> {
        let (start, seed) = (target.start(&settings)?, settings.number(Key::Seed) as i64);
        let bins = |axis: usize| target.truth.marginal(axis).bins;
        let mut tally = Tally {
            skip: settings.count(Key::BurnIn).max(options(&settings).warm_up),
            histograms: (0..start.len())
                .map(|axis| (bins(axis), vec![0; bins(axis).slots()]))
                .collect(),
            cloud: (start.len() > 1).then(|| Cloud::new([bins(0).range(), bins(1).range()])),
        };
        let walkers = settings.is_set(Key::Walkers).then(|| {
            let count = settings.count(Key::Walkers) as usize;
            Walkers::new(
                target.clone(),
                options(&settings).proposal,
                start[0],
                count,
                Stream::new(seed, 0),
            )
        });
        let chain = |index: usize| {
            let x = if index == 0 { start.clone() } else { target.spread_out(index - 1) };
            let state = State {
                r_noise: r_stream().map(Box::new),
                ..State::new(target.tempered(), x, Stream::new(seed, index))
            };
            Chain::new(&settings, state, kept, &mut tally)
        };
        let chains = (0..if walkers.is_some() { 0 } else { settings.count(Key::Chains) as usize })
            .map(chain)
            .collect();
        Ok(Self { label, settings, target, start, chains, walkers, tally })
    }

    /// Under a budget the first chain sets the pace, so that all have the same length.
    pub(super) fn advance_to(&mut self, mut draws: u64, mut budget: u64) {
        if let Some(walkers) = &mut self.walkers {
            walkers.advance_to(draws.min(budget) - 1);
        }
        for chain in &mut self.chains {
            chain.advance_to(draws, budget, &mut self.tally);
            (draws, budget) = (chain.draws(), u64::MAX);
        }
    }

    pub(super) fn mark(&self) -> RowMark {
        let chains = self.chains.iter().map(Chain::mark).collect();
        RowMark { chains, walkers: self.walkers.clone(), tally: self.tally.clone() }
    }

    pub(super) fn rewind(&mut self, mark: &RowMark) -> bool {
        self.walkers.clone_from(&mark.walkers);
        self.tally.clone_from(&mark.tally);
        self.chains.iter_mut().zip(&mark.chains).all(|(chain, mark)| chain.rewind(mark))
    }

    /// Roughly the nanoseconds that all its steps have taken.
    pub(super) fn work(&self) -> f64 {
        let each = match self.walkers {
            Some(_) => self.target.density.cost(),
            None => 10 * self.start.len() + self.target.density.cost(),
        };
        let starts = self.walkers.as_ref().map_or(0, |_| self.settings.count(Key::Walkers));
        (self.evaluations() + starts) as f64 * each as f64
    }

    pub fn proposal(&self) -> Option<Proposal> {
        super::proposal(&self.settings)
    }

    /// Of one chain. The start is draw 1.
    pub fn draws(&self) -> u64 {
        self.walkers.as_ref().map_or_else(|| self.chains[0].draws(), |walkers| walkers.steps() + 1)
    }

    /// Burn-in or warm-up, whichever is longer.
    pub fn skip(&self) -> u64 {
        self.tally.skip
    }

    pub fn warm_up(&self) -> u64 {
        options(&self.settings).warm_up
    }

    /// Of all chains together, warm-up included.
    pub fn evaluations(&self) -> u64 {
        self.walkers.as_ref().map_or_else(
            || self.chains.iter().map(Chain::evaluations).sum(),
            |walkers| walkers.proposals() + 1,
        )
    }

    pub fn divergences(&self) -> u64 {
        self.chains.iter().map(|chain| chain.outcomes.divergent).sum()
    }

    /// The divergences that only left the support, as any path may at a hard edge.
    pub fn exits(&self) -> u64 {
        self.chains.iter().map(|chain| chain.outcomes.exits).sum()
    }

    /// The counted steps of all chains.
    pub fn proposals(&self) -> u64 {
        let of_chains = self.draws().saturating_sub(self.skip().max(1)) * self.chains.len() as u64;
        self.walkers.as_ref().map_or(of_chains, Walkers::proposals)
    }

    pub fn acceptance(&self) -> Known {
        let of_chains = self.chains.iter().map(|chain| chain.outcomes.accepted).sum();
        match sampler_kind(&self.settings).acceptance {
            Acceptance::None => Err("this chain has no accept step"),
            _ if self.proposals() == 0 => Err("no step has been counted yet"),
            _ => Ok(self.walkers.as_ref().map_or(of_chains, Walkers::accepted)
                / self.proposals() as f64),
        }
    }

    /// Of the counted draws, or of the walkers as they stand.
    pub fn summary(&self, axis: usize) -> Summary {
        let of_chains = self.chains.iter().map(|chain| chain.counted[axis].summary());
        self.walkers.as_ref().map_or(of_chains.fold(Summary::EMPTY, Summary::merge), |walkers| {
            walkers.census().summary
        })
    }

    /// The share of those in each slot of the marginal's bins; empty if there are none.
    pub fn shares(&self, axis: usize) -> Vec<f64> {
        match &self.walkers {
            Some(walkers) => walkers.census().shares.clone(),
            None => shares(&self.tally.histograms[axis].1),
        }
    }

    /// The total variation distance between the histogram and the truth, on the same bins.
    pub fn distance(&self, axis: usize) -> Known {
        match (&self.shares(axis)[..], self.target.truth.absence()) {
            ([], _) => Err("no draw has been counted yet"),
            (_, Some(reason)) => Err(reason),
            (shares, None) => {
                Ok(math::total_variation(shares, &self.target.truth.marginal(axis).mass))
            }
        }
    }

    pub fn cloud(&self) -> Option<&Cloud> {
        self.tally.cloud.as_ref()
    }

    /// The indices of the draws that are both counted and still kept.
    pub fn window(&self) -> Range<u64> {
        let kept = self.chains.first().map_or(0..0, |chain| chain.history.kept());
        kept.start.max(self.skip()).min(kept.end)..kept.end
    }

    pub fn is_kept_whole(&self) -> bool {
        self.window().start <= self.skip()
    }

    /// One coordinate of the draws in the window.
    pub fn kept(&self, axis: usize) -> Chains {
        let length = self.window().count();
        let mut values = Vec::with_capacity(length * self.chains.len());
        for chain in &self.chains {
            values.extend(self.window().map(|index| chain.history.x(index)[axis]));
        }
        Chains { values, length }
    }

    /// The means of equal blocks that cover the counted draws.
    pub fn block_means(&self, axis: usize) -> Chains {
        let blocks = self.chains.iter().flat_map(|chain| chain.counted[axis].closed());
        let values: Vec<f64> = blocks.map(|block| block.mean).collect();
        Chains { length: values.len() / self.chains.len().max(1), values }
    }
}

pub(super) fn shares(counts: &[u64]) -> Vec<f64> {
    let total: u64 = counts.iter().sum();
    counts.iter().filter(|_| total > 0).map(|&count| count as f64 / total as f64).collect()
}
