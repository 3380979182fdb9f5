//! The Metropolis-adjusted Langevin algorithm: y = x + (ε²/2) ∇log π + ε z. That is one leapfrog
//! step, and its Hastings factor is the change in kinetic energy.

use super::phase::Phase;
use super::{Acceptance, Sampler, SamplerKind, Setting, State, Step};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "mala",
    label: "MALA",
    summary: "Random steps that lean uphill, along the gradient.",
    story: "MALA leans each of the @’s {tries} up the slope of the <target>.",
    uses: &[Setting::Step],
    step_symbol: "ε",
    acceptance: Acceptance::Counted,
    healthy: (0.4, 0.8),
    build: |options, state| {
        Box::new(Mala { step: options.step(), here: Phase::at(state), there: Phase::at(state) })
    },
};

#[derive(Clone)]
struct Mala {
    step: f64,
    here: Phase,
    there: Phase,
}

impl Sampler for Mala {
    fn step(&mut self, state: &mut State) -> Step {
        self.here.refresh_momentum(state);
        self.there.copy_from(&self.here);
        self.there.leapfrog(state, self.step);
        math::copy(&mut state.candidate, &self.there.x);
        let log_hastings = self.here.kinetic - self.there.kinetic;
        let step = state.decide(self.there.log_pi, log_hastings);
        if let Some(sketch) = &mut state.sketch {
            let (variance, mut centre) = (self.step * self.step, self.here.x.clone());
            let drift = 0.5 * variance * state.target.beta;
            math::add_scaled(&mut centre, drift, &self.here.gradient);
            sketch.arrow("drift uphill", &self.here.x, drift, &self.here.gradient);
            sketch.spread(&centre, [variance, 0.0, variance]);
            sketch.hastings(log_hastings);
        }
        if step.accepted {
            std::mem::swap(&mut self.here, &mut self.there);
        }
        step
    }
}
