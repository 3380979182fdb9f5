//! Many independent chains from one start, of which only the present positions are kept.

use super::{Digest, Summary, row};
use crate::density::{Curve, Density, Lanes};
use crate::math::{self, Real};
use crate::sampler::Proposal;
use crate::sampler::noise::{FourStreams, Noise, Stream};
use crate::target::Target;
use std::cell::OnceCell;
use std::rc::Rc;
use wide::f32x4;

/// Each walker's position and log π.
#[derive(Clone)]
enum Crowd {
    Fours(Vec<(f32x4, f32x4)>, FourStreams, Lanes),
    Singles(Vec<(f64, f64)>, Stream),
}

#[derive(Clone)]
pub struct Census {
    pub summary: Summary,
    pub shares: Vec<f64>,
}

#[derive(Clone)]
pub struct Walkers {
    target: Rc<Target>,
    proposal: Proposal,
    crowd: Crowd,
    count: usize,
    steps: u64,
    accepted: f64,
    census: OnceCell<Census>,
    /// Steps and total variation distance: at first every step, later eight to each doubling.
    pub distances: Vec<[f64; 2]>,
}

impl Walkers {
    pub fn new(
        target: Rc<Target>,
        proposal: Proposal,
        start: f64,
        count: usize,
        noise: Stream,
    ) -> Self {
        let log_pi = target.log_pi(&[start]);
        let (low, high) = target.truth.marginal(0).bins.range();
        let finest = target.truth.line.as_ref().map_or(0.0, |line| line.scale).min(proposal.step);
        // Single precision must resolve both a step and a change in log π.
        let is_coarse = finest > 2e-4 * high.max(-low).max(start.abs()) && log_pi.abs() < 1e3;
        let crowd = match target.density.lanes().filter(|_| is_coarse) {
            Some(lanes) => {
                // Spare lanes hold NaN, which never accepts.
                let four =
                    |first: usize| {
                        f32x4::from_array([0, 1, 2, 3].map(|lane| {
                            if first + lane < count { log_pi as f32 } else { f32::NAN }
                        }))
                    };
                Crowd::Fours(
                    (0..count).step_by(4).map(|first| (f32x4::of(start), four(first))).collect(),
                    noise.in_fours(),
                    lanes,
                )
            }
            None => Crowd::Singles(vec![(start, log_pi); count], noise),
        };
        Self {
            target,
            proposal,
            crowd,
            count,
            steps: 0,
            accepted: 0.0,
            census: OnceCell::new(),
            distances: Vec::new(),
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps
    }

    pub fn proposals(&self) -> u64 {
        self.steps * self.count as u64
    }

    pub fn accepted(&self) -> f64 {
        self.accepted
    }

    pub fn advance_to(&mut self, steps: u64) {
        while self.steps < steps {
            let (proposal, beta) = (self.proposal, self.target.beta);
            self.accepted += match &mut self.crowd {
                Crowd::Fours(crowd, noise, Lanes::Normal(curve)) => {
                    sweep(proposal, *curve, beta, crowd, noise).reduce_add().into()
                }
                Crowd::Fours(crowd, noise, Lanes::Wells(curve)) => {
                    sweep(proposal, *curve, beta, crowd, noise).reduce_add().into()
                }
                Crowd::Singles(crowd, noise) => {
                    sweep(proposal, &*self.target.density as &dyn Density, beta, crowd, noise)
                }
            };
            self.steps += 1;
            self.census.take();
            let is_due = self.steps.trailing_zeros() + 3 >= self.steps.ilog2();
            if is_due && self.target.truth.absence().is_none() {
                let distance = math::total_variation(
                    &self.census().shares,
                    &self.target.truth.marginal(0).mass,
                );
                self.distances.push([self.steps as f64, distance]);
            }
        }
    }

    pub fn position(&self, walker: usize) -> Option<f64> {
        (walker < self.count).then(|| match &self.crowd {
            Crowd::Fours(crowd, ..) => crowd[walker / 4].0.as_array()[walker % 4].into(),
            Crowd::Singles(crowd, _) => crowd[walker].0,
        })
    }

    pub fn census(&self) -> &Census {
        self.census.get_or_init(|| {
            let bins = self.target.truth.marginal(0).bins;
            let (mut digest, mut counts, slot) =
                (Digest::new(2), vec![0; bins.slots()], bins.slot());
            let mut batch = Vec::with_capacity(1024);
            for first in (0..self.count).step_by(1024) {
                batch.clear();
                batch.extend(
                    (first..self.count.min(first + 1024))
                        .map(|walker| self.position(walker).unwrap_or_default()),
                );
                digest.extend(&batch, 1, |x| counts[slot(x)] += 1);
            }
            Census { summary: digest.summary(), shares: row::shares(&counts) }
        })
    }
}

/// One step for every walker. Returns how many were accepted in each lane.
#[inline(never)]
fn sweep<R: Real>(
    proposal: Proposal,
    curve: impl Curve<R>,
    beta: f64,
    crowd: &mut [(R, R)],
    noise: &mut impl Noise<R>,
) -> R {
    const BLOCK: usize = 64;
    let (mut accepted, [mut choices, mut jumps, mut log_us]) =
        (R::of(0.0), [[R::of(0.0); BLOCK]; 3]);
    for block in crowd.chunks_mut(BLOCK) {
        let size = block.len().min(BLOCK);
        proposal.draw(noise, &mut choices[..size], &mut jumps[..size], &mut log_us[..size]);
        for index in 0..size {
            let (x, log_pi) = &mut block[index];
            let (_, _, verdict) = proposal.step_on(
                curve,
                R::of(beta),
                (x, log_pi),
                [choices[index], jumps[index], log_us[index]],
            );
            accepted = accepted + R::pick(verdict, R::of(1.0), R::of(0.0));
        }
    }
    accepted
}
