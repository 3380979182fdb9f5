//! Robust adaptive Metropolis (Vihola 2012): during warm-up, each step stretches or shrinks the
//! proposal along the direction that it tried.

use super::noise::Noise;
use super::{Acceptance, Options, Sampler, SamplerKind, Setting, State, Step};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "adaptive",
    label: "Adaptive",
    summary: "Metropolis that learns the target's size and slant.",
    story: "The @ {tries} random steps, and learns their size and slant from its first draws of the <target>.",
    uses: &[Setting::Step, Setting::WarmUp],
    step_symbol: "σ",
    acceptance: Acceptance::Counted,
    healthy: (0.2, 0.5),
    build,
};

#[derive(Clone)]
struct Adaptive {
    /// S, row after row; the proposal's covariance is S Sᵀ.
    shape: Vec<f64>,
    jump: Vec<f64>,
    warm_up: u64,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let dimension = state.x.len();
    let mut shape = vec![0.0; dimension * dimension];
    shape
        .iter_mut()
        .step_by(dimension + 1)
        .for_each(|diagonal| *diagonal = options.step() / (dimension as f64).sqrt());
    Box::new(Adaptive { shape, jump: vec![0.0; dimension], warm_up: options.warm_up })
}

impl Sampler for Adaptive {
    fn step(&mut self, state: &mut State) -> Step {
        let dimension = state.x.len();
        state.noise.normals(&mut self.jump);
        for (axis, row) in self.shape.chunks(dimension).enumerate() {
            state.candidate[axis] = state.x[axis] + math::dot(row, &self.jump);
        }
        if let Some(sketch) = &mut state.sketch {
            let [first, second] =
                sketch.lens.axes.map(|axis| self.shape.chunks(dimension).nth(axis).unwrap_or(&[]));
            sketch.spread(
                &state.x,
                [math::dot(first, first), math::dot(first, second), math::dot(second, second)],
            );
            sketch.number("proposal SD, first coordinate", math::dot(first, first).sqrt());
        }
        let log_pi = state.evaluate_candidate();
        let step = state.decide(log_pi, 0.0);
        if state.draws < self.warm_up {
            // The best rates for a random walk: 44% on a line, falling to 23.4%.
            let goal = 0.234 + 0.206 / dimension as f64;
            let gain = (2.0 * dimension as f64 * (state.draws as f64).powf(-2.0 / 3.0)).min(1.0);
            let stretch = (1.0 + gain * (Step::alpha(step.log_ratio) - goal)).sqrt() - 1.0;
            let factor = stretch / math::dot(&self.jump, &self.jump);
            for row in self.shape.chunks_mut(dimension) {
                math::add_scaled(row, factor * math::dot(row, &self.jump), &self.jump);
            }
        }
        step
    }
}
