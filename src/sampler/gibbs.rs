//! Gibbs sampling: each coordinate in turn, from its conditional. A conditional that is not normal
//! is tabulated on a window around the chain, and a Metropolis-Hastings check makes up for the
//! table's error.

use super::bearings::Bearings;
use super::griddy::Table;
use super::noise::Noise;
use super::{Acceptance, Height, Look, Options, Sampler, SamplerKind, State, Step, accepts};
use crate::math;

pub const KIND: SamplerKind = SamplerKind {
    name: "gibbs",
    label: "Gibbs",
    summary: "Redraws one coordinate at a time, exactly.",
    story: "Gibbs moves the @ along one axis at a time, to a point drawn from the <target> {along that line}.",
    uses: &[],
    step_symbol: "",
    acceptance: Acceptance::None,
    healthy: (0.0, 1.0),
    build,
};

/// The least and the greatest width of a window, in standard deviations of the conditional.
const WINDOW: (f64, f64) = (24.0, 56.0);

#[derive(Clone)]
struct Gibbs {
    /// Empty if every conditional is normal.
    scales: Vec<f64>,
    table: Table,
}

fn build(_: &Options, state: &mut State) -> Box<dyn Sampler> {
    let is_normal = |axis: usize| state.target.density.conditional(&state.x, axis).is_some();
    let needs_tables = !(0..state.x.len()).all(is_normal);
    let scales = if needs_tables { Bearings::take(state).scales } else { Vec::new() };
    Box::new(Gibbs { scales, table: Table::default() })
}

impl Sampler for Gibbs {
    fn step(&mut self, state: &mut State) -> Step {
        let (mut is_stale, mut has_moved) = (false, false);
        for axis in 0..state.x.len() {
            let shown = state
                .sketch
                .as_ref()
                .and_then(|sketch| Some((sketch.axis_of(axis)?, sketch.point(&state.x))));
            let range = if let Some((mean, sd)) = state.target.density.conditional(&state.x, axis) {
                let sd = sd / state.target.beta.sqrt();
                state.x[axis] = mean + sd * state.noise.normal();
                state.evaluations += 1;
                (is_stale, has_moved) = (true, true);
                Some((mean - 4.0 * sd, mean + 4.0 * sd))
            } else {
                if std::mem::take(&mut is_stale) {
                    state.log_pi = state.target.log_pi(&state.x);
                }
                has_moved |= self.draw_from_table(state, axis);
                None
            };
            if let Some(shown) = shown {
                sketch_move(state, axis, shown, range.unwrap_or_else(|| self.table.bulk()));
            }
        }
        if is_stale {
            state.log_pi = state.target.log_pi(&state.x);
        }
        if has_moved {
            math::copy(&mut state.candidate, &state.x);
            return Step::TAKEN;
        }
        Step { accepted: false, ..Step::TAKEN }
    }
}

impl Gibbs {
    /// True if the chain moved.
    fn draw_from_table(&mut self, state: &mut State, axis: usize) -> bool {
        let mut uniforms = [0.0; 4];
        state.noise.uniforms(&mut uniforms);
        let [size, offset, which, within] = uniforms;
        // Placed at random, the window is as likely from any point in it as from any other.
        let width = self.scales[axis] * (WINDOW.0 + size * (WINDOW.1 - WINDOW.0));
        let low = state.x[axis] - offset * width;
        math::copy(&mut state.candidate, &state.x);
        let mut log_pi_at = |at: f64| {
            state.candidate[axis] = at;
            state.evaluate_candidate()
        };
        self.table.fill((low, low + width), &mut log_pi_at);
        let y = self.table.draw(which, within);
        let log_pi = log_pi_at(y);
        let log_hastings = self.table.log_density(state.x[axis]) - self.table.log_density(y);
        let is_accepted = accepts(log_pi - state.log_pi + log_hastings, state.noise.log_uniform());
        if is_accepted {
            state.take_candidate(log_pi);
        }
        is_accepted
    }
}

/// In the plane, the conditional stands on the line along which the coordinate moves.
#[cold]
fn sketch_move(
    state: &mut State,
    axis: usize,
    (along, before): (usize, [f64; 2]),
    range: (f64, f64),
) {
    const CELLS: usize = 256;
    let Some(sketch) = &mut state.sketch else { return };
    let mut places = Vec::new();
    let mut point = state.x.clone();
    let log_pi_at = |at: f64| {
        point[axis] = at;
        places.push(sketch.point(&point)[along]);
        state.target.log_pi(&point).max(f64::MIN)
    };
    let logs: Vec<f64> = math::spaced(range, CELLS).map(log_pi_at).collect();
    let top = math::largest(&logs);
    let heights: Vec<f64> = logs.iter().map(|log| (log - top).exp()).collect();
    let area = math::sum(&heights) * (range.1 - range.0) / CELLS as f64;
    let places = places.into_iter().zip(heights);
    let (height, points) = if state.x.len() == 1 {
        (Height::Given, places.map(|(at, height)| [at, height / area]).collect())
    } else {
        let base = before[1 - along];
        (Height::Standing { axis: along, base }, places.map(|(at, height)| [at, height]).collect())
    };
    sketch.draw_at(height, "the target along this line", Look::Line, points);
    sketch.draw("", Look::Line, vec![before, sketch.point(&state.x)]);
    sketch.number(&format!("new {}", state.target.name(axis)), sketch.point(&state.x)[along]);
}
