//! Many independent chains from one start, of which only the present positions are kept.

use super::csv::write_number;
use super::{Configuration, Process, Subject};
use crate::density::{Curve, Density, Lanes};
use crate::draws::Draws;
use crate::math::{self, Real};
use crate::sampler::noise::{FourStreams, Noise, Stream};
use crate::sampler::{Proposal, SamplerKind};
use crate::target::Target;
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Write;
use std::rc::Rc;
use wide::f32x4;

/// Each walker's position and log π.
#[derive(Clone)]
enum Crowd {
    Fours(Vec<(f32x4, f32x4)>, FourStreams, Lanes),
    Singles(Vec<(f64, f64)>, Stream),
}

#[derive(Clone)]
pub struct Walkers {
    target: Rc<Target>,
    kind: &'static SamplerKind,
    proposal: Proposal,
    crowd: Crowd,
    count: usize,
    steps: u64,
    accepted: f64,
    /// The present positions.
    draws: OnceCell<Rc<Draws>>,
    /// Steps and total variation distance: at first every step, later eight to each doubling.
    pub distances: Vec<[f64; 2]>,
}

impl Walkers {
    pub(super) fn new(target: Rc<Target>, configuration: &Configuration, count: usize) -> Self {
        let (proposal, start) = (configuration.options.proposal, configuration.start[0]);
        let noise = Stream::new(configuration.seed, 0);
        let log_pi = target.log_pi(&[start]);
        let (low, high) = target.bins(0).range();
        let finest = target.line().map_or(0.0, |line| line.scale).min(proposal.step);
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
            kind: configuration.sampler,
            proposal,
            crowd,
            count,
            steps: 0,
            accepted: 0.0,
            draws: OnceCell::new(),
            distances: Vec::new(),
        }
    }

    fn positions(&self) -> Vec<f64> {
        match &self.crowd {
            Crowd::Fours(crowd, ..) => {
                let mut fours = Vec::with_capacity(crowd.len());
                for (four, _) in crowd {
                    let [a, b, c, d] = four.to_array();
                    fours.push([a.into(), b.into(), c.into(), d.into()]);
                }
                let mut positions = fours.into_flattened();
                positions.truncate(self.count);
                positions
            }
            Crowd::Singles(crowd, _) => crowd.iter().map(|walker| walker.0).collect(),
        }
    }
}

impl Process for Walkers {
    fn draws(&self) -> &Draws {
        self.draws.get_or_init(|| {
            Rc::new(Draws::of_independent(self.target.columns().remove(0), self.positions()))
        })
    }

    fn length(&self) -> u64 {
        self.steps + 1
    }

    fn advance_to(&mut self, length: u64, budget: u64) {
        while self.length() < length.min(budget) {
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
            self.draws.take();
            let is_due = self.steps.trailing_zeros() + 3 >= self.steps.ilog2();
            if is_due && let Ok(marginal) = self.target.marginal(0) {
                let distance = math::total_variation(&self.draws().shares(0), &marginal.mass);
                self.distances.push([self.steps as f64, distance]);
            }
        }
    }

    fn evaluations(&self) -> u64 {
        self.steps() + 1
    }

    fn work(&self) -> f64 {
        (self.evaluations() + self.count as u64) as f64 * self.target.density.cost() as f64
    }

    fn steps(&self) -> u64 {
        self.steps * self.count as u64
    }

    fn acceptance(&self) -> Known {
        if self.steps == 0 {
            Err(Unknown::NoSteps)
        } else {
            Ok(self.accepted / self.steps() as f64)
        }
    }

    fn sampler(&self) -> Option<&'static SamplerKind> {
        Some(self.kind)
    }

    fn mark(&self) -> Box<dyn Any> {
        Box::new(Self { draws: OnceCell::new(), ..self.clone() })
    }

    fn rewind(&mut self, mark: &dyn Any) -> bool {
        mark.downcast_ref().map(|mark| self.clone_from(mark)).is_some()
    }

    fn csv_column(&self, _: usize) -> String {
        "x".into()
    }

    fn csv_header(&self) -> String {
        "chain,draw,x".into()
    }

    fn write_csv_line(&self, line: usize, text: &mut String) {
        _ = write!(text, "{},{}", line + 1, self.length());
        write_number(text, Some(self.draws().chains[0].value(line as u64, 0)));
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
