//! Slice sampling (Neal 2003), one coordinate at a time, with stepping out and shrinking.

use super::noise::Noise;
use super::{Acceptance, Height, Look, Sampler, SamplerKind, Setting, State, Step};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "slice",
    label: "Slice",
    summary: "Picks a level, then any point that is above it.",
    story: "The @ picks a level under the <target>, {steps out} to find what lies above it, and jumps to any point there.",
    uses: &[Setting::Step],
    step_symbol: "w",
    acceptance: Acceptance::None,
    healthy: (0.0, 1.0),
    build: |options, _| Box::new(Slice { width: options.step() }),
};

/// Split at random between the two sides, which keeps the move reversible.
const MOST_STEPS_OUT: f64 = 64.0;
const MOST_TRIES: usize = 200;

#[derive(Clone)]
struct Slice {
    width: f64,
}

impl Slice {
    fn update(&self, state: &mut State, axis: usize) {
        let (x, level) = (state.x[axis], state.log_pi + state.noise.log_uniform());
        let log_pi_at = |state: &mut State, at: f64| {
            state.candidate[axis] = at;
            state.evaluate_candidate()
        };
        let draw = |state: &mut State, label, look, positions: &[f64]| {
            let Some(sketch) =
                state.sketch.as_mut().filter(|sketch| sketch.axis_of(axis).is_some())
            else {
                return;
            };
            let mut moved = state.x.clone();
            let point = |&at: &f64| {
                moved[axis] = at;
                sketch.point(&moved)
            };
            let points = positions.iter().map(point).collect();
            sketch.draw_at(Height::LogPi(level), label, look, points);
        };

        let left = x - self.width * state.noise.uniform();
        let mut ends = [left, left + self.width];
        let leftward = (MOST_STEPS_OUT * state.noise.uniform()).floor();
        for (side, stride, most) in
            [(0, -self.width, leftward), (1, self.width, MOST_STEPS_OUT - 1.0 - leftward)]
        {
            draw(state, "stepping out", Look::Beads, &[x, ends[side]]);
            for _ in 0..most as usize {
                if log_pi_at(state, ends[side]) > level {
                    draw(state, "stepping out", Look::Beads, &[ends[side], ends[side] + stride]);
                    ends[side] += stride;
                } else {
                    break;
                }
            }
        }
        let bracket = ends[1] - ends[0];

        for tries in 1..=MOST_TRIES {
            let y = ends[0] + (ends[1] - ends[0]) * state.noise.uniform();
            let log_pi = log_pi_at(state, y);
            if log_pi > level {
                draw(state, "", Look::Line, &ends);
                if let Some(sketch) =
                    state.sketch.as_mut().filter(|sketch| sketch.axis_of(axis).is_some())
                {
                    let name = state.target.name(axis);
                    sketch.factor(&format!("{name}: level, as a share of π"), level - state.log_pi);
                    sketch.number(&format!("{name}: bracket after stepping out"), bracket);
                    sketch.say(&format!("{name}: tries"), tries.to_string());
                }
                (state.x[axis], state.log_pi) = (y, log_pi);
                break;
            }
            draw(state, "a miss", Look::Dots, &[y]);
            ends[usize::from(y > x)] = y;
        }
        state.candidate[axis] = state.x[axis];
    }
}

impl Sampler for Slice {
    fn step(&mut self, state: &mut State) -> Step {
        math::copy(&mut state.candidate, &state.x);
        (0..state.x.len()).for_each(|axis| self.update(state, axis));
        Step::TAKEN
    }
}
