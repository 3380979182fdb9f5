//! Differential evolution with an archive (DE-MCz; ter Braak and Vrugt 2008): jump along the
//! difference of two past points. The archive stops growing when warm-up ends.

use super::noise::Noise;
use super::{Acceptance, Look, Sampler, SamplerKind, Sketch, State, Step};
use crate::settings::{Key, Settings};

pub const KIND: SamplerKind = SamplerKind {
    name: "differential-evolution",
    label: "Diff. evolution",
    keys: &[Key::WarmUp],
    step_symbol: "",
    acceptance: Acceptance::Counted,
    healthy: (0.2, 0.5),
    build,
};

/// The most points that warm-up adds.
const GATHERED: u64 = 200;

#[derive(Clone)]
struct DifferentialEvolution {
    /// Points, one after another. The first are spread out over the target.
    archive: Vec<f64>,
    warm_up: u64,
}

fn build(settings: &Settings, state: &mut State) -> Box<dyn Sampler> {
    let archive = (0..10).flat_map(|index| state.target.spread_out(index)).collect();
    Box::new(DifferentialEvolution { archive, warm_up: settings.count(Key::WarmUp) })
}

impl Sampler for DifferentialEvolution {
    fn step(&mut self, state: &mut State) -> Step {
        let dimension = state.x.len();
        let size = self.archive.len() / dimension;
        let first = (state.noise.uniform() * size as f64) as usize;
        let second = (first + 1 + (state.noise.uniform() * (size - 1) as f64) as usize) % size;
        let [from, to] =
            [first, second].map(|index| &self.archive[index * dimension..][..dimension]);
        // A whole difference carries the chain from one mode to another.
        let gamma =
            if state.noise.uniform() < 0.1 { 1.0 } else { 2.38 / (2.0 * dimension as f64).sqrt() };
        for axis in 0..dimension {
            // Without noise the chain could never leave the space that the archive spans.
            let (low, high) = state.target.truth.marginal(axis).bulk;
            let noise = 0.03 * (high - low) / dimension as f64 * state.noise.normal();
            state.candidate[axis] = state.x[axis] + gamma * (to[axis] - from[axis]) + noise;
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.draw(
                "archive",
                Look::Dots,
                self.archive.chunks(dimension).map(Sketch::point).collect(),
            );
            let difference: Vec<f64> = to.iter().zip(from).map(|(to, from)| to - from).collect();
            sketch.arrow("difference of two", from, 1.0, &difference);
            sketch.number("multiple of the difference, γ", gamma);
        }
        let log_pi = state.evaluate_candidate();
        let step = state.decide(log_pi, 0.0);
        if state.draws < self.warm_up && state.draws.is_multiple_of(self.warm_up.div_ceil(GATHERED))
        {
            self.archive.extend(&state.x);
        }
        step
    }
}
