//! Metropolis-Hastings (Metropolis et al. 1953; Hastings 1970).

use super::tailored::Tailored;
use super::{
    ACCEPTED, Acceptance, Local, Look, Proposal, Records, Sampler, SamplerKind, Setting, Sketch,
    State, Step, accepts, run_by_steps,
};
use crate::density::{Curve, Lanes};
use crate::math::Real;
use wide::f64x2;

pub const KIND: SamplerKind = SamplerKind {
    name: "metropolis",
    label: "Metropolis",
    summary: "Tries a random step, and sometimes stays put.",
    story: "A @ {tries} a random step. It always takes one that goes up the <target distribution>, and sometimes one that goes down.",
    uses: &[Setting::Proposal, Setting::Step],
    step_symbol: "σ",
    acceptance: Acceptance::Counted,
    healthy: (0.2, 0.5),
    build: |options, state| {
        if options.mistake.is_some() || options.second_step.is_some() || state.offer.is_some() {
            Box::new(Tailored::new(options))
        } else {
            Box::new(options.proposal)
        }
    },
};

impl Proposal {
    /// One step on a line, in every lane, from a choice, a jump and a log u. Returns the candidate,
    /// the log ratio and the verdict.
    #[inline(always)]
    pub fn step_on<R: Real>(
        &self,
        curve: impl Curve<R>,
        beta: R,
        (x, log_pi): (&mut R, &mut R),
        [choice, jump, log_u]: [R; 3],
    ) -> (R, R, R::Mask) {
        let (y, log_hastings) = self.offer(*x, jump, self.is_global(choice));
        let (log_pi_y, log_pi_x) = (curve.log_pi(beta, y), *log_pi - log_hastings);
        // Moving log π(x) to the side of u takes a subtraction out of the wait for the verdict.
        let (log_ratio, accepted) = (log_pi_y - log_pi_x, accepts(log_pi_y, log_pi_x + log_u));
        (*x, *log_pi) = (R::pick(accepted, y, *x), R::pick(accepted, log_pi_y, *log_pi));
        (y, log_ratio, accepted)
    }

    /// The inner loop for one dimension. The records holds the random numbers until they are used.
    #[inline(never)]
    fn run_on<R: Real>(
        self,
        curve: impl Curve<R>,
        state: &mut State,
        records: Records,
        steps: usize,
    ) {
        let (xs, candidates) = (&mut records.x[..steps], &mut records.candidate[..steps]);
        let (log_ratios, flags) = (&mut records.log_ratio[..steps], &mut records.flags[..steps]);
        self.draw(&mut state.noise, xs, candidates, log_ratios);
        let (mut x, mut log_pi, beta) =
            (R::of(state.x[0]), R::of(state.log_pi), R::of(state.target.beta));
        for index in 0..steps {
            let noise = [R::of(xs[index]), R::of(candidates[index]), R::of(log_ratios[index])];
            let (y, log_ratio, accepted) = self.step_on(curve, beta, (&mut x, &mut log_pi), noise);
            (xs[index], candidates[index], log_ratios[index]) =
                (x.first(), y.first(), log_ratio.first());
            flags[index] = u8::from(R::first_holds(accepted)) * ACCEPTED;
        }
        (state.x[0], state.log_pi) = (x.first(), log_pi.first());
        state.draws += steps as u64;
        state.evaluations += steps as u64;
    }

    /// `steps` are those of the first two coordinates.
    #[cold]
    pub(super) fn sketch(&self, sketch: &mut Sketch, x: &[f64], global: bool, steps: [f64; 2]) {
        if self.global_share > 0.0 {
            sketch.say("kind of move", if global { "global" } else { "local" }.into());
        }
        let origin = vec![0.0; x.len()];
        let (centre, [across, up]) =
            if global { (&origin[..], [self.global_sd; 2]) } else { (x, steps) };
        match (x.len(), self.local) {
            // On a line, the density plot always shows the proposal.
            (1, _) => {}
            (_, Local::Gaussian) => sketch.spread(centre, [across * across, 0.0, up * up]),
            (_, Local::Uniform) => {
                let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
                sketch.draw(
                    "where it may try",
                    Look::Dashed,
                    corners.map(|[a, b]| sketch.lens.beside(x, [across * a, up * b])).to_vec(),
                );
            }
        }
    }
}

impl Sampler for Proposal {
    #[inline(always)]
    fn step(&mut self, state: &mut State) -> Step {
        let (mut choice, mut log_u, mut log_hastings) = ([0.5], [0.0], 0.0);
        match &mut state.r_noise {
            Some(noise) => self.draw(&mut **noise, &mut choice, &mut state.candidate, &mut log_u),
            None => self.draw(&mut state.noise, &mut choice, &mut state.candidate, &mut log_u),
        }
        let global = self.is_global(choice[0]);
        for axis in 0..state.x.len() {
            let (y, term) = self.offer(state.x[axis], state.candidate[axis], global);
            state.candidate[axis] = y;
            log_hastings += term;
        }
        if let Some(sketch) = &mut state.sketch {
            self.sketch(sketch, &state.x, global, [self.step; 2]);
        }
        let log_pi = state.evaluate_candidate();
        let step = state.decide_by(log_pi, log_hastings, log_u[0]);
        if let Some(sketch) = &mut state.sketch {
            sketch.hastings(log_hastings);
        }
        step
    }

    fn run(&mut self, state: &mut State, records: Records, budget: u64) -> usize {
        if state.x.len() > 1 || state.r_noise.is_some() {
            return run_by_steps(self, state, records, budget);
        }
        let steps =
            budget.saturating_sub(state.evaluations).min(records.flags.len() as u64) as usize;
        let target = state.target.clone();
        match target.density.lanes() {
            // A cheap density is best waited for; a dearer one repays guessing the verdict.
            Some(Lanes::Normal(curve)) => self.run_on::<f64x2>(curve, state, records, steps),
            Some(Lanes::Wells(curve)) => self.run_on::<f64>(curve, state, records, steps),
            None => self.run_on(&*target.density, state, records, steps),
        }
        steps
    }
}
