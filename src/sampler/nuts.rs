//! The No-U-Turn sampler (Hoffman and Gelman 2014), with multinomial draws (Betancourt 2017).

use super::noise::Noise;
use super::phase::Phase;
use super::warm_up::WarmUp;
use super::{Acceptance, Look, Options, Sampler, SamplerKind, Setting, State, Step, accepts};
use crate::math::{self, dot};

/// What the stretches of a path are called, in the order in which they grow.
const DOUBLINGS: [&str; 11] =
    ["", "+2 steps", "+4", "+8", "+16", "+32", "+64", "+128", "+256", "+512", ""];

pub const KIND: SamplerKind = SamplerKind {
    name: "nuts",
    label: "NUTS",
    summary: "HMC that stops at a U-turn and tunes itself, as in Stan.",
    story: "NUTS lets the @ {slide} both ways along the <target>, doubling the path until it turns back, and then picks a point on it.",
    uses: &[
        Setting::Step,
        Setting::TargetAcceptance,
        Setting::MaxDepth,
        Setting::Metric,
        Setting::WarmUp,
    ],
    step_symbol: "ε",
    acceptance: Acceptance::Averaged,
    healthy: (0.6, 0.95),
    build,
};

/// A stretch of trajectory, and the point drawn from it.
#[derive(Clone)]
struct Span {
    /// The momenta at its ends. The trajectory is growing from the last.
    first: Vec<f64>,
    last: Vec<f64>,
    sum: Vec<f64>,
    draw: Phase,
    log_weight: f64,
    is_point: bool,
}

impl Span {
    fn become_point(&mut self, point: &Phase, log_weight: f64) {
        for momentum in [&mut self.first, &mut self.last, &mut self.sum] {
            math::copy(momentum, &point.momentum);
        }
        self.draw.copy_from(point);
        (self.log_weight, self.is_point) = (log_weight, true);
    }

    /// Takes in the span that follows. False if the two together make a U-turn.
    fn join(&mut self, next: &mut Span, favour_next: bool, log_u: f64) -> bool {
        let total = math::log_add(self.log_weight, next.log_weight);
        if accepts(next.log_weight - if favour_next { self.log_weight } else { total }, log_u) {
            std::mem::swap(&mut self.draw, &mut next.draw);
        }
        let goes_on = |sum: [&[f64]; 2], ends: [&[f64]; 2]| {
            ends.iter().all(|end| dot(sum[0], end) + dot(sum[1], end) > 0.0)
        };
        // The last two checks catch a turn that hides at the seam. For two points they are the first.
        let straight = goes_on([&self.sum, &next.sum], [&self.first, &next.last])
            && (self.is_point
                || goes_on([&self.sum, &next.first], [&self.first, &next.first])
                    && goes_on([&self.last, &next.sum], [&self.last, &next.last]));
        math::add_scaled(&mut self.sum, 1.0, &next.sum);
        std::mem::swap(&mut self.last, &mut next.last);
        (self.log_weight, self.is_point) = (total, false);
        straight
    }
}

#[derive(Clone)]
struct Nuts {
    warm_up: WarmUp,
    here: Phase,
    /// The trajectory's ends, backward and forward in time.
    ends: [Phase; 2],
    /// The trajectory so far, then the finished parts of the doubling in progress.
    spans: Vec<Span>,
}

fn build(options: &Options, state: &mut State) -> Box<dyn Sampler> {
    let (here, zeros) = (Phase::at(state), vec![0.0; state.x.len()]);
    let span = Span {
        first: zeros.clone(),
        last: zeros.clone(),
        sum: zeros,
        draw: here.clone(),
        log_weight: 0.0,
        is_point: true,
    };
    Box::new(Nuts {
        warm_up: WarmUp::new(options),
        ends: [here.clone(), here.clone()],
        spans: vec![span; options.max_depth + 1],
        here,
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Depth,
    Turn,
    TurnInside,
    Divergence,
}

impl Nuts {
    /// Adds 2^depth points at one end. An error ends the trajectory.
    fn double(
        &mut self,
        state: &mut State,
        depth: usize,
        forward: bool,
        step: f64,
        alphas: &mut f64,
    ) -> Result<(), Ending> {
        let end = &mut self.ends[usize::from(forward)];
        if let Some(sketch) = &mut state.sketch {
            sketch.draw(
                DOUBLINGS[depth.min(DOUBLINGS.len() - 1)],
                Look::Beads,
                vec![sketch.point(&end.x)],
            );
        }
        let mut top = 0;
        for leaf in 0..1u32 << depth {
            if end.is_on_course_from(&self.here) {
                math::copy(&mut state.candidate, &end.x);
            }
            end.leapfrog(state, if forward { step } else { -step });
            if end.has_diverged_from(&self.here) {
                return Err(Ending::Divergence);
            }
            if let Some(sketch) = &mut state.sketch {
                sketch.go_on_to(&end.x);
            }
            let log_weight = self.here.energy() - end.energy();
            *alphas += Step::alpha(log_weight);
            top += 1;
            self.spans[top].become_point(end, log_weight);
            // Spans of equal length join, as the digits carry in binary counting.
            for _ in 0..leaf.trailing_ones() {
                let (earlier, later) = self.spans.split_at_mut(top);
                top -= 1;
                if !earlier[top].join(&mut later[0], false, state.noise.log_uniform()) {
                    return Err(Ending::TurnInside);
                }
            }
        }
        let (whole, new) = self.spans.split_at_mut(1);
        if whole[0].join(&mut new[0], true, state.noise.log_uniform()) {
            Ok(())
        } else {
            Err(Ending::Turn)
        }
    }
}

impl Sampler for Nuts {
    fn step(&mut self, state: &mut State) -> Step {
        let step = self.warm_up.step(state, &mut self.here);
        let evaluations = state.evaluations;
        self.here.refresh_momentum(state);
        self.ends.iter_mut().for_each(|end| end.copy_from(&self.here));
        self.spans[0].become_point(&self.here, 0.0);
        let (mut alphas, mut was_forward, mut doublings) = (0.0, true, 0);
        let grown = (0..self.warm_up.most_doublings(state).min(self.spans.len() - 1)).try_for_each(
            |depth| {
                let forward = state.noise.uniform() < 0.5;
                if forward != std::mem::replace(&mut was_forward, forward) {
                    let whole = &mut self.spans[0];
                    std::mem::swap(&mut whole.first, &mut whole.last);
                }
                doublings += 1;
                self.double(state, depth, forward, step, &mut alphas)
            },
        );
        let (ending, leaps) =
            (grown.err().unwrap_or(Ending::Depth), state.evaluations - evaluations);
        let (alpha, divergent) = (alphas / leaps as f64, ending == Ending::Divergence);
        self.warm_up.learn(state, alpha);
        self.here.copy_from(&self.spans[0].draw);
        let accepted = self.here.x != state.x;
        math::copy(&mut state.x, &self.here.x);
        state.log_pi = self.here.log_pi;
        if !divergent {
            math::copy(&mut state.candidate, &self.here.x);
        }
        if state.sketch.is_some() && !divergent {
            self.ends[0].sketch_heading(state, "heading at the ends", -0.5);
            self.ends[1].sketch_heading(state, "heading at the ends", 0.5);
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.number("ε", step);
            sketch.say("doublings", doublings.to_string());
            sketch.say("leapfrog steps", leaps.to_string());
            let reasons =
                ["the depth limit", "a U-turn", "a U-turn in the last doubling", "a divergence"];
            sketch.say("stopped by", reasons[ending as usize].into());
            sketch.number("mean α along the path", alpha);
        }
        let left_support = divergent && self.ends.iter().any(Phase::has_left_support);
        Step { log_ratio: alpha.ln(), accepted, divergent, left_support, ..Step::TAKEN }
    }
}
