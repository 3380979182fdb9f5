//! Hamiltonian Monte Carlo (Duane et al. 1987).

use super::noise::Noise;
use super::phase::Phase;
use super::warm_up::WarmUp;
use super::{Acceptance, Look, MetricKind, Options, Sampler, SamplerKind, Setting, State, Step};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "hmc",
    label: "HMC",
    summary: "A push, then a long slide. Hamiltonian Monte Carlo.",
    story: "HMC gives the @ a push and lets it {slide} along the <target>, so one step can go a long way.",
    uses: &[Setting::Step, Setting::Leapfrog, Setting::Metric],
    step_symbol: "ε",
    acceptance: Acceptance::Counted,
    healthy: (0.6, 0.95),
    build,
};

#[derive(Clone)]
struct Hmc {
    step: f64,
    /// With a tuned metric, the step size is tuned too.
    warm_up: Option<WarmUp>,
    leaps: u64,
    here: Phase,
    there: Phase,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let (step, leaps) = (options.step(), options.leapfrog);
    let warm_up = (options.metric != MetricKind::Unit).then(|| WarmUp::new(options));
    Box::new(Hmc { step, warm_up, leaps, here: Phase::at(state), there: Phase::at(state) })
}

impl Sampler for Hmc {
    fn step(&mut self, state: &mut State) -> Step {
        let step =
            self.warm_up.as_mut().map_or(self.step, |warm_up| warm_up.step(state, &mut self.here));
        // A fixed length can be a whole orbit, which would bring every path back to its start.
        let size = step * (0.8 + 0.4 * state.noise.uniform());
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
            if let Some(sketch) = &state.sketch {
                path.push(sketch.point(&self.there.x));
            }
        }
        if !divergent {
            math::copy(&mut state.candidate, &self.there.x);
        }
        let log_kinetic_ratio = self.here.kinetic - self.there.kinetic;
        let step =
            state.decide(if divergent { f64::NAN } else { self.there.log_pi }, log_kinetic_ratio);
        if let Some(warm_up) = &mut self.warm_up {
            warm_up.learn(state, Step::alpha(step.log_ratio));
        }
        self.here.sketch_heading(state, "a random push", 1.0);
        if let Some(sketch) = &mut state.sketch {
            path.insert(0, sketch.point(&self.here.x));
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
