//! Gibbs sampling: each coordinate in turn, from its conditional. A conditional that is not normal
//! is tabulated, and a Metropolis-Hastings check makes up for the table's error.

use super::noise::Noise;
use super::{Acceptance, Height, Look, Sampler, SamplerKind, Sketch, State, Step, accepts};
use crate::math;
use std::f64::consts::PI;

pub const KIND: SamplerKind = SamplerKind {
    name: "gibbs",
    label: "Gibbs",
    keys: &[],
    step_symbol: "",
    acceptance: Acceptance::None,
    healthy: (0.0, 1.0),
    build: |_, _| Box::new(Gibbs),
};

const CELLS: usize = 48;
/// The share of tries drawn from a Cauchy, so that the chain can go beyond the table.
const WIDE: f64 = 0.03;

#[derive(Clone)]
struct Gibbs;

impl Sampler for Gibbs {
    fn step(&mut self, state: &mut State) -> Step {
        let mut stale = false;
        for axis in 0..state.x.len() {
            let before = Sketch::point(&state.x);
            if state.sketch.is_some() && axis < 2 {
                sketch_conditional(state, axis);
            }
            match state.target.density.conditional(&state.x, axis) {
                Some((mean, sd)) => {
                    state.x[axis] = mean + sd / state.target.beta.sqrt() * state.noise.normal();
                    state.evaluations += 1;
                    stale = true;
                }
                None => draw_from_table(state, axis, std::mem::take(&mut stale)),
            }
            if let Some(sketch) = state.sketch.as_mut().filter(|_| axis < 2) {
                sketch.draw("move", Look::Line, vec![before, Sketch::point(&state.x)]);
                sketch.number(&format!("new {}", state.target.name(axis)), state.x[axis]);
            }
        }
        if stale {
            state.log_pi = state.target.log_pi(&state.x);
        }
        math::copy(&mut state.candidate, &state.x);
        Step::TAKEN
    }
}

/// The conditional's density at the centre of each of some cells of the plot's range.
fn tabulate(state: &mut State, axis: usize, table: &mut [f64]) -> (f64, f64) {
    let (low, high) = state.target.truth.marginal(axis).bins.range();
    let width = (high - low) / table.len() as f64;
    math::copy(&mut state.candidate, &state.x);
    for (cell, log) in table.iter_mut().enumerate() {
        state.candidate[axis] = low + (cell as f64 + 0.5) * width;
        *log = state.evaluate_candidate().max(f64::MIN);
    }
    let top = math::largest(table);
    table.iter_mut().for_each(|log| {
        *log = if *log > top - 30.0 || *log == top { (*log - top).exp() } else { 0.0 }
    });
    let total = math::sum(table) * width;
    table.iter_mut().for_each(|density| *density /= total);
    (low, width)
}

fn draw_from_table(state: &mut State, axis: usize, stale: bool) {
    if stale {
        state.log_pi = state.target.log_pi(&state.x);
    }
    let mut table = [0.0; CELLS];
    let (low, width) = tabulate(state, axis, &mut table);
    let (centre, reach) = (low + 0.5 * CELLS as f64 * width, 0.5 * CELLS as f64 * width);
    let density = |x: f64| {
        let cell = table.get(((x - low) / width) as usize).filter(|_| x >= low);
        (1.0 - WIDE) * cell.unwrap_or(&0.0)
            + WIDE / (PI * reach * (1.0 + ((x - centre) / reach).powi(2)))
    };
    let (wide, mut u, within) =
        (state.noise.uniform() < WIDE, state.noise.uniform(), state.noise.uniform());
    let cell = table
        .iter()
        .position(|density| {
            u -= density * width;
            u <= 0.0
        })
        .unwrap_or(CELLS - 1);
    let (sin, cos) = (PI * within).sin_cos();
    let y = if wide { centre + reach * cos / sin } else { low + (cell as f64 + within) * width };
    state.candidate[axis] = y;
    let log_pi = state.evaluate_candidate();
    if accepts(
        log_pi - state.log_pi + (density(state.x[axis]) / density(y)).ln(),
        state.noise.log_uniform(),
    ) {
        state.take_candidate(log_pi);
    }
}

/// In the plane, the conditional stands on the line along which the coordinate moves.
fn sketch_conditional(state: &mut State, axis: usize) {
    let mut table = [0.0; 256];
    let (low, width) = tabulate(state, axis, &mut table);
    let across = state.target.truth.marginal(1 - axis).bins.range();
    let (base, lift) = match state.x.get(1 - axis) {
        Some(&base) => (base, 0.12 * (across.1 - across.0) / math::largest(&table)),
        None => (0.0, 1.0),
    };
    let point = |(cell, density): (usize, &f64)| {
        let (along, up) = (low + (cell as f64 + 0.5) * width, base + lift * density);
        if axis == 0 { [along, up] } else { [up, along] }
    };
    if let Some(sketch) = &mut state.sketch {
        sketch.draw_at(
            Height::Given,
            "conditional",
            Look::Line,
            table.iter().enumerate().map(point).collect(),
        );
    }
}
