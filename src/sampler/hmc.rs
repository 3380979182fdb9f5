//! Hamiltonian Monte Carlo (Duane et al. 1987), with unit mass.

use super::noise::Noise;
use super::phase::Phase;
use super::{Acceptance, Look, Options, Sampler, SamplerKind, Setting, Sketch, State, Step};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "hmc",
    label: "HMC",
    summary: "A push, then a long slide. Hamiltonian Monte Carlo.",
    story: "HMC gives the @ a push and lets it {slide} along the <target>, so one step can go a long way.",
    uses: &[Setting::Step, Setting::Leapfrog],
    step_symbol: "ε",
    acceptance: Acceptance::Counted,
    healthy: (0.6, 0.95),
    build,
};

#[derive(Clone)]
struct Hmc {
    step: f64,
    leaps: u64,
    here: Phase,
    there: Phase,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let (step, leaps) = (options.step(), options.leapfrog);
    Box::new(Hmc { step, leaps, here: Phase::at(state), there: Phase::at(state) })
}

impl Sampler for Hmc {
    fn step(&mut self, state: &mut State) -> Step {
        // A fixed length can be a whole orbit, which would bring every path back to its start.
        let size = self.step * (0.8 + 0.4 * state.noise.uniform());
        self.here.refresh_momentum(state);
        self.there.copy_from(&self.here);
        math::copy(&mut state.candidate, &state.x);
        let (mut path, mut divergent) = (Vec::new(), false);
        for _ in 0..self.leaps {
            self.there.leapfrog(state, size);
            divergent = self.there.has_diverged_from(&self.here);
            if divergent {
                break;
            }
            if self.there.is_on_course_from(&self.here) {
                math::copy(&mut state.candidate, &self.there.x);
            }
            if state.sketch.is_some() {
                path.push(Sketch::point(&self.there.x));
            }
        }
        if !divergent {
            math::copy(&mut state.candidate, &self.there.x);
        }
        let log_kinetic_ratio = self.here.kinetic - self.there.kinetic;
        let step =
            state.decide(if divergent { f64::NAN } else { self.there.log_pi }, log_kinetic_ratio);
        if let Some(sketch) = &mut state.sketch {
            path.insert(0, Sketch::point(&self.here.x));
            sketch.arrow("a random push", &self.here.x, 1.0, &self.here.momentum);
            sketch.draw("leapfrog steps", Look::Beads, path);
            sketch.facts.clear();
            sketch.number("ε, after jitter", size);
            sketch.number("energy H at the start", self.here.energy());
            sketch.number("energy error ΔH", self.there.energy() - self.here.energy());
            sketch.factor("exp(−ΔH)", step.log_ratio);
        }
        let left_support = self.there.has_left_support();
        if step.accepted {
            std::mem::swap(&mut self.here, &mut self.there);
        }
        Step { divergent, left_support, ..step }
    }
}
