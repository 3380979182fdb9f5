//! Metropolis-Hastings as a user has changed it: with a typed proposal, a step for each coordinate,
//! or a mistake. With none of them it takes the same steps as `metropolis.rs`, more slowly.

use super::noise::{Noise, Stream};
use super::{Look, Mistake, Options, Proposal, Sampler, State, Step};

/// A mistaken loop that has not ended after so many tries is left.
const MOST_TRIES: usize = 10_000;
/// A chain that accepts everything stops here, short of overflow.
const FARTHEST: f64 = 1e100;
const TRIES_SHOWN: usize = 40;

/// A proposal q(y | x) that may depend on the step size.
pub trait Offer {
    /// NaN where the proposal is undefined.
    fn draw(&self, x: &[f64], step: f64, noise: &mut Stream, y: &mut [f64]);

    /// −∞ outside its support, and where it is undefined.
    fn log_density(&self, x: &[f64], step: f64, y: &[f64]) -> f64;
}

#[derive(Clone)]
pub struct Tailored {
    proposal: Proposal,
    second_step: Option<f64>,
    mistake: Option<Mistake>,
}

impl Tailored {
    pub fn new(&Options { proposal, second_step, mistake, .. }: &Options) -> Self {
        Self { proposal, second_step, mistake }
    }

    /// Fills in the candidate, and returns the log of its Hastings factor.
    fn propose(&self, state: &mut State) -> f64 {
        let State { x, candidate, noise, sketch, offer, .. } = state;
        let step = self.proposal.step;
        if let Some(offer) = offer {
            offer.draw(x, step, noise, candidate);
            let there = offer.log_density(x, step, candidate);
            let back = offer.log_density(candidate, step, x);
            if let Some(sketch) = sketch {
                sketch.factor("proposing it, q(x′|x)", there);
                sketch.factor("proposing the way back, q(x|x′)", back);
            }
            return if there.is_finite() { back - there } else { f64::NAN };
        }
        let (mut choice, mut log_hastings) = ([0.5], 0.0);
        self.proposal.draw(noise, &mut choice, candidate, &mut []);
        let is_global = self.proposal.is_global(choice[0]);
        let steps = [step, self.second_step.unwrap_or(step)];
        for axis in 0..x.len() {
            let proposal = Proposal { step: steps[usize::from(axis == 1)], ..self.proposal };
            let (y, term) = proposal.offer(x[axis], candidate[axis], is_global);
            candidate[axis] = y;
            log_hastings += term;
        }
        if let Some(sketch) = sketch {
            self.proposal.sketch(sketch, x, is_global, steps);
        }
        log_hastings
    }

    /// One try, and its verdict. `None` if the mistake is to take it for no try at all.
    fn attempt(&self, state: &mut State, is_last: bool) -> Option<Step> {
        let log_hastings = self.propose(state);
        let is_usable = state.candidate.iter().all(|y| y.abs() < FARTHEST);
        if !is_usable {
            state.candidate.clone_from(&state.x);
        }
        let log_pi = if is_usable { state.evaluate_candidate() } else { f64::NAN };
        let log_factor = match self.mistake {
            Some(Mistake::AlwaysAccept) if is_usable => {
                state.take_candidate(log_pi);
                return Some(Step::TAKEN);
            }
            Some(Mistake::RetryOutside) if !log_pi.is_finite() && is_usable && !is_last => {
                return None;
            }
            Some(Mistake::NoHastings) => 0.0,
            _ => log_hastings,
        };
        let log_u = state.noise.log_uniform();
        let step = state.decide_by(log_pi, log_factor, log_u);
        match &mut state.sketch {
            Some(sketch) if self.mistake == Some(Mistake::NoHastings) => {
                sketch.factor("Hastings factor, wrongly left out", log_hastings);
            }
            Some(sketch) => sketch.hastings(log_hastings),
            None => {}
        }
        let is_dropped = self.mistake == Some(Mistake::DropRejections) && !step.accepted;
        if is_dropped && is_usable && !is_last {
            state.unrecorded += 1;
            return None;
        }
        Some(step)
    }
}

impl Sampler for Tailored {
    fn step(&mut self, state: &mut State) -> Step {
        let (mut tries, mut lost) = (1, Vec::new());
        let step = loop {
            if let Some(step) = self.attempt(state, tries == MOST_TRIES) {
                break step;
            }
            tries += 1;
            if let Some(sketch) = &mut state.sketch {
                lost.extend((tries <= TRIES_SHOWN).then(|| sketch.point(&state.candidate)));
                sketch.strokes.clear();
                sketch.facts.clear();
            }
        };
        if let Some(sketch) = state.sketch.as_mut().filter(|_| tries > 1) {
            sketch.draw("wrongly thrown away", Look::Dots, lost);
            sketch.say(super::THROWN_AWAY, crate::text::count(tries as u64 - 1));
        }
        step
    }
}
