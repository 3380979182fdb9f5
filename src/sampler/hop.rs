//! A finite chain, which moves by its own matrix.

use super::noise::Noise;
use super::{Acceptance, Sampler, SamplerKind, State, Step};

pub const KIND: SamplerKind = SamplerKind {
    name: "matrix",
    label: "Transition matrix",
    keys: &[],
    step_symbol: "",
    acceptance: Acceptance::None,
    healthy: (0.0, 1.0),
    build: |_, _| Box::new(Hop),
};

#[derive(Clone)]
struct Hop;

impl Sampler for Hop {
    fn step(&mut self, state: &mut State) -> Step {
        let (from, u) = (state.x[0] as usize - 1, state.noise.uniform());
        let probabilities = state.target.density.transitions(from);
        let (mut to, mut below) = (from, 0.0);
        for (next, &p) in probabilities.iter().enumerate() {
            to = if p > 0.0 && below <= u { next } else { to };
            below += p;
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.number("probability of this move", probabilities[to]);
        }
        state.candidate[0] = (to + 1) as f64;
        state.evaluations += 1;
        state.take_candidate(0.0);
        Step::TAKEN
    }
}
