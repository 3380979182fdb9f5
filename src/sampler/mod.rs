//! The samplers: one file each, and the table of them.

mod adaptive;
mod bearings;
mod differential_evolution;
mod gibbs;
mod griddy;
mod hmc;
mod journal;
mod mala;
mod metric;
mod metropolis;
mod mistake;
pub mod noise;
pub mod nuts;
mod options;
mod phase;
mod proposal;
mod sketch;
mod slice;
mod state;
mod tailored;
mod tempering;
mod warm_up;

pub use bearings::Bearings;
pub use journal::Journal;
pub use metric::{MOST_DENSE, Metric, MetricKind};
pub use mistake::{Mistake, THROWN_AWAY};
pub use options::{Options, STEP_RANGE, Setting, USUAL_STEP};
pub use proposal::{Local, Proposal};
pub use sketch::{Height, Lens, Look, Sketch, Stroke};
pub use state::{State, Step, accepts};

pub use tailored::Offer;

use crate::math;

/// What "acceptance rate" means for a sampler.
#[derive(Clone, Copy, PartialEq)]
pub enum Acceptance {
    /// The share of proposals accepted.
    Counted,
    /// The mean of α.
    Averaged,
    None,
}

pub struct SamplerKind {
    pub name: &'static str,
    pub label: &'static str,
    /// A line for its card among the others.
    pub summary: &'static str,
    /// What it does, as a sentence in the notation of `plot/story.rs`.
    pub story: &'static str,
    /// The options that it reads, whose controls are shown with it.
    pub uses: &'static [Setting],
    pub step_symbol: &'static str,
    pub acceptance: Acceptance,
    /// The acceptance rates that are usually advised.
    pub healthy: (f64, f64),
    pub build: fn(&Options, &mut State) -> Box<dyn Sampler>,
}

pub static SAMPLERS: &[SamplerKind] = &[
    metropolis::KIND,
    adaptive::KIND,
    mala::KIND,
    hmc::KIND,
    nuts::KIND,
    gibbs::KIND,
    slice::KIND,
    differential_evolution::KIND,
    tempering::KIND,
];

pub const ACCEPTED: u8 = 1;
pub const DIVERGENT: u8 = 2;
pub const LEFT_SUPPORT: u8 = 4;

/// Eight flags at a time.
pub fn count_flag(flags: &[u8], flag: u8) -> u32 {
    let (words, rest) = flags.as_chunks::<8>();
    let mask = u64::from_ne_bytes([flag; 8]);
    let in_words: u32 =
        words.iter().map(|word| (u64::from_ne_bytes(*word) & mask).count_ones()).sum();
    in_words + rest.iter().filter(|&&flags| flags & flag != 0).count() as u32
}

/// Room for the facts of some steps. Points are stored one after another.
pub struct Records<'a> {
    pub x: &'a mut [f64],
    pub candidate: &'a mut [f64],
    pub log_ratio: &'a mut [f64],
    pub flags: &'a mut [u8],
}

pub trait Sampler: dyn_clone::DynClone {
    /// Moves `state.x`, and leaves what was proposed in `state.candidate`.
    fn step(&mut self, state: &mut State) -> Step;

    /// Fills the records, or stops when `budget` evaluations are spent. Returns the steps taken.
    fn run(&mut self, state: &mut State, records: Records, budget: u64) -> usize {
        run_by_steps(self, state, records, budget)
    }
}

dyn_clone::clone_trait_object!(Sampler);

#[inline(always)]
fn run_by_steps<S: Sampler + ?Sized>(
    sampler: &mut S,
    state: &mut State,
    records: Records,
    budget: u64,
) -> usize {
    let mut taken = 0;
    while taken < records.flags.len() && state.evaluations < budget {
        let step = sampler.step(state);
        let slot = taken * state.x.len()..(taken + 1) * state.x.len();
        math::copy(&mut records.x[slot.clone()], &state.x);
        math::copy(&mut records.candidate[slot], &state.candidate);
        records.log_ratio[taken] = step.log_ratio;
        records.flags[taken] = u8::from(step.accepted) * ACCEPTED
            + u8::from(step.divergent) * DIVERGENT
            + u8::from(step.left_support) * LEFT_SUPPORT;
        state.draws += 1;
        taken += 1;
    }
    taken
}
