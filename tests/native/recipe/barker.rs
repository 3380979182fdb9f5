//! A random walk with Barker's (1965) accept rule, α = π(y) / (π(x) + π(y)).

use super::noise::Noise;
use super::{Acceptance, Sampler, SamplerKind, Setting, State, Step, math};

pub const KIND: SamplerKind = SamplerKind {
    name: "barker",
    label: "Barker",
    summary: "Flips a random step toward the higher ground.",
    story: "The @ {tries} a random step, more often the way that leads up the <target>.",
    uses: &[Setting::Step],
    step_symbol: "σ",
    acceptance: Acceptance::Counted,
    healthy: (0.15, 0.3),
    build: |options, _| Box::new(Barker { step: options.step() }),
};

#[derive(Clone)]
struct Barker {
    step: f64,
}

impl Sampler for Barker {
    fn step(&mut self, state: &mut State) -> Step {
        for (y, x) in state.candidate.iter_mut().zip(&state.x) {
            *y = x + self.step * state.noise.normal();
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.spread(&state.x, [self.step.powi(2), 0.0, self.step.powi(2)]);
        }
        let log_pi = state.evaluate_candidate();
        state.decide(log_pi, state.log_pi - math::log_add(state.log_pi, log_pi))
    }
}
