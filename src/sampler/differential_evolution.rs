//! Differential evolution with an archive (DE-MCz; ter Braak and Vrugt 2008): jump along the
//! difference of two past points. The archive stops growing when warm-up ends.

use super::bearings::Bearings;
use super::noise::Noise;
use super::{Acceptance, Look, Options, Sampler, SamplerKind, Setting, State, Step};

pub const KIND: SamplerKind = SamplerKind {
    name: "differential-evolution",
    label: "Diff. evolution",
    summary: "Steps by the difference of two past draws.",
    story: "The @ {tries} a step as long as the gap between two of its past draws, so its steps come to fit the <target>.",
    uses: &[Setting::WarmUp],
    step_symbol: "",
    acceptance: Acceptance::Counted,
    healthy: (0.2, 0.5),
    build,
};

/// The first archive has this many points for each dimension, as in the paper.
const FIRST_POINTS: usize = 10;
/// The most points that warm-up adds.
const GATHERED: u64 = 200;

#[derive(Clone)]
struct DifferentialEvolution {
    /// Points, one after another. The first are scattered about the mode nearest to the start.
    archive: Vec<f64>,
    /// For each coordinate. Without noise the chain could never leave the space that the archive spans.
    noise_sd: Vec<f64>,
    warm_up: u64,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let (Bearings { centre, scales }, dimension) = (Bearings::take(state), state.x.len());
    // The paper asks for an overdispersed start. In many dimensions, a little is already a lot.
    let dispersion = 1.0 + 4.0 / dimension as f64;
    let mut archive = vec![0.0; FIRST_POINTS * dimension * dimension];
    state.noise.normals(&mut archive);
    for (index, value) in archive.iter_mut().enumerate() {
        *value = centre[index % dimension] + dispersion * scales[index % dimension] * *value;
    }
    let noise_sd = scales.iter().map(|scale| 0.2 * scale / dimension as f64).collect();
    Box::new(DifferentialEvolution { archive, noise_sd, warm_up: options.warm_up })
}

impl Sampler for DifferentialEvolution {
    fn step(&mut self, state: &mut State) -> Step {
        let dimension = state.x.len();
        let size = self.archive.len() / dimension;
        let first = (state.noise.uniform() * size as f64) as usize;
        let second = (first + 1 + (state.noise.uniform() * (size - 1) as f64) as usize) % size;
        let from = &self.archive[first * dimension..][..dimension];
        let to = &self.archive[second * dimension..][..dimension];
        // A whole difference carries the chain from one mode to another.
        let gamma =
            if state.noise.uniform() < 0.1 { 1.0 } else { 2.38 / (2.0 * dimension as f64).sqrt() };
        for axis in 0..dimension {
            let noise = self.noise_sd[axis] * state.noise.normal();
            state.candidate[axis] = state.x[axis] + gamma * (to[axis] - from[axis]) + noise;
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.draw(
                "past draws",
                Look::Dots,
                self.archive.chunks(dimension).map(|x| sketch.point(x)).collect(),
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
