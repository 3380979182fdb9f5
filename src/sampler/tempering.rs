//! Parallel tempering: random walks on a ladder of temperatures, whose neighbours swap places.
//! The draws are those of the coldest rung.

use super::noise::Noise;
use super::{
    Acceptance, Height, Look, Options, Sampler, SamplerKind, Setting, State, Step, accepts,
};
use crate::{math, text};

pub const KIND: SamplerKind = SamplerKind {
    name: "tempering",
    label: "Tempering",
    summary: "Hot copies cross the valleys, and swap places.",
    story: "{Hotter copies} of the @ cross the valleys of the <target> freely, and hand their places down to it by swaps.",
    uses: &[Setting::Step, Setting::Replicas, Setting::Hottest],
    step_symbol: "σ",
    acceptance: Acceptance::Counted,
    healthy: (0.2, 0.5),
    build,
};

#[derive(Clone)]
struct Rung {
    /// It samples π to this power.
    power: f64,
    step: f64,
    x: Vec<f64>,
    log_pi: f64,
}

#[derive(Clone)]
struct Tempering {
    /// The coldest first.
    ladder: Vec<Rung>,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let rung = |height: f64| {
        let power = options.hottest.powf(height);
        Rung {
            power,
            step: options.step() / power.sqrt(),
            x: state.x.clone(),
            log_pi: state.log_pi,
        }
    };
    Box::new(Tempering {
        ladder: math::spaced((0.0, 1.0), options.replicas - 1).map(rung).collect(),
    })
}

impl Sampler for Tempering {
    fn step(&mut self, state: &mut State) -> Step {
        let mut step = Step::TAKEN;
        // The coldest goes last, so that its candidate and verdict are the ones reported.
        for rung in self.ladder.iter_mut().rev() {
            for axis in 0..rung.x.len() {
                state.candidate[axis] = rung.x[axis] + rung.step * state.noise.normal();
            }
            let log_pi = state.evaluate_candidate();
            let (log_ratio, log_u) =
                (rung.power * (log_pi - rung.log_pi), state.noise.log_uniform());
            step =
                Step { log_ratio, log_u: Some(log_u), accepted: accepts(log_ratio, log_u), ..step };
            if step.accepted {
                math::copy(&mut rung.x, &state.candidate);
                rung.log_pi = log_pi;
            }
        }
        let rungs = self.ladder.len();
        let height = |rung: usize| Height::Share(0.15 + 0.75 * rung as f64 / rungs as f64);
        if let Some(sketch) = &mut state.sketch {
            for (index, rung) in self.ladder.iter().enumerate() {
                sketch.draw_at(
                    height(index),
                    match index {
                        0 => "coldest: the walker",
                        _ if index + 1 == rungs => "hottest replica",
                        _ => "",
                    },
                    Look::Dots,
                    vec![sketch.point(&rung.x)],
                );
            }
        }
        let first = state.draws as usize % 2;
        for pair in 0..(rungs - first) / 2 {
            let lower = first + 2 * pair;
            let [cold, hot] = &mut self.ladder[lower..lower + 2] else { continue };
            let swapped = accepts(
                (cold.power - hot.power) * (hot.log_pi - cold.log_pi),
                state.noise.log_uniform(),
            );
            if let Some(sketch) = &mut state.sketch {
                let (label, look, word) = if swapped {
                    ("swap made", Look::Arrow, "made")
                } else {
                    ("swap refused", Look::Dashed, "refused")
                };
                sketch.draw_at(
                    height(lower),
                    label,
                    look,
                    vec![sketch.point(&cold.x), sketch.point(&hot.x)],
                );
                let [a, b] = [cold.power, hot.power]
                    .map(|power| text::significant(power * state.target.beta, 2));
                sketch.say(&format!("swap of β = {a} and {b}"), word.into());
            }
            if swapped {
                std::mem::swap(&mut cold.x, &mut hot.x);
                std::mem::swap(&mut cold.log_pi, &mut hot.log_pi);
            }
        }
        math::copy(&mut state.x, &self.ladder[0].x);
        state.log_pi = self.ladder[0].log_pi;
        step
    }
}
