//! Finds a step size as a practitioner would: by short trial runs, which see only the density.

use crate::density::{Density, Tempered};
use crate::sampler::noise::Stream;
use crate::sampler::{
    Acceptance, Bearings, Offer, Options, STEP_RANGE, SamplerKind, Setting, State, Step, USUAL_STEP,
};
use crate::task::Effort;
use crate::{math, text};
use std::rc::Rc;

/// The ratio between one size that is tried and the next.
const RATIO: f64 = 1.4;
const MOST_TRIALS: usize = 28;
/// A trial lasts for this many evaluations, and for at least so many steps.
const EVALUATIONS: u64 = 3000;
const STEPS: usize = 400;
/// No trial lasts longer, however dear its steps.
const MOST_EVALUATIONS: u64 = 30_000;
/// The pilot has its own random numbers, so that every seed gets the same step.
const SEED: i64 = 0;

/// Roughly the nanoseconds that a trial run spends on each evaluation, with its gradient and its records.
pub fn evaluation_cost(density: &dyn Density) -> usize {
    40 + 10 * density.dimension() + 2 * density.cost()
}

/// A sampler on a target, at any step size.
#[derive(Clone)]
pub struct Pilot {
    pub kind: &'static SamplerKind,
    pub options: Options,
    pub offer: Option<Rc<dyn Offer>>,
    pub target: Tempered,
    pub start: Vec<f64>,
}

struct Trial {
    step: f64,
    acceptance: f64,
    /// The share of paths whose energy blew up.
    divergent: f64,
    evaluations: f64,
    /// Of the first coordinates; any further ones are like the last of them.
    series: Vec<Vec<f64>>,
}

/// How efficiency varies with the step size.
#[derive(Debug, Clone)]
pub struct Fit {
    pub best: f64,
    /// Sizes in rising order, each with its efficiency as a share of that at the best.
    curve: Vec<[f64; 2]>,
}

impl Fit {
    /// As a share of the best size's.
    pub fn efficiency(&self, step: f64) -> f64 {
        let after = self.curve.partition_point(|point| point[0] < step);
        let ([least, at_least], [most, at_most]) =
            (self.curve[0], self.curve[self.curve.len() - 1]);
        match self.curve.get(after.wrapping_sub(1)..after + 1) {
            Some(&[[low, at_low], [high, at_high]]) => {
                at_low + (at_high - at_low) * (step - low) / (high - low)
            }
            // Short steps diffuse, and long ones seldom land.
            _ if step <= least => at_least * (step / least).powi(2),
            _ => at_most * most / step,
        }
    }
}

impl Pilot {
    /// The step for a link that gives none: the usual one, unless the chain is broken by it.
    pub async fn default_step(&self) -> f64 {
        let trial = self.trial(USUAL_STEP, EVALUATIONS / 2).await;
        let is_crawling =
            !self.tunes_itself() && self.path(USUAL_STEP) < 0.1 * math::largest(&self.scales());
        let is_sound = (trial.divergent < 0.01 || self.tunes_itself()) && trial.acceptance > 0.02;
        if is_sound && !is_crawling && trial.acceptance > 0.5 * self.kind.healthy.0 {
            return USUAL_STEP;
        }
        let fit = self.fit().await;
        if is_sound && fit.efficiency(USUAL_STEP) > 0.2 { USUAL_STEP } else { fit.best }
    }

    /// Such a sampler's step size is only its first guess.
    pub fn tunes_itself(&self) -> bool {
        self.options.warm_up > 0
    }

    /// How far one step of the sampler reaches.
    fn path(&self, step: f64) -> f64 {
        if self.kind.uses.contains(&Setting::Leapfrog) {
            step * self.options.leapfrog as f64
        } else if self.kind.acceptance == Acceptance::None {
            // The slice sampler steps out many times.
            16.0 * step
        } else {
            step
        }
    }

    fn state(&self) -> State {
        let state = State::new(self.target.clone(), self.start.clone(), Stream::new(SEED, 0));
        State { offer: self.offer.clone(), ..state }
    }

    fn scales(&self) -> Vec<f64> {
        Bearings::take(&mut self.state()).scales
    }

    pub async fn fit(&self) -> Fit {
        let usable = |step: f64| text::round_to_digits(step.clamp(STEP_RANGE.0, STEP_RANGE.1), 2);
        let scales = self.scales();
        let narrowest = scales.iter().copied().fold(f64::MAX, f64::min);
        if self.tunes_itself() {
            return Fit {
                best: usable(narrowest),
                curve: vec![[STEP_RANGE.0, 1.0], [STEP_RANGE.1, 1.0]],
            };
        }

        // Down to a size that is safe, then up until nearly everything is rejected.
        let mut step = 0.5 * narrowest / (scales.len() as f64).sqrt() / self.path(1.0).sqrt();
        let mut trials = vec![self.trial(usable(step), EVALUATIONS).await];
        for _ in 0..8 {
            if trials[0].acceptance > 0.75 && trials[0].divergent == 0.0 {
                break;
            }
            step /= RATIO;
            trials.insert(0, self.trial(usable(step), EVALUATIONS).await);
        }
        step = trials[trials.len() - 1].step;
        while trials.len() < MOST_TRIALS
            && trials[trials.len() - 1].acceptance > 0.25 * self.least_acceptance()
        {
            // A sampler that never rejects gains nothing from steps far beyond the target.
            if self.kind.acceptance == Acceptance::None && step > 30.0 * math::largest(&scales) {
                break;
            }
            step *= RATIO;
            trials.push(self.trial(usable(step), EVALUATIONS).await);
        }

        let efficiencies = efficiencies(&trials).await;
        let is_safe = |index: usize| {
            // The tails, which a short trial does not reach, need room to spare.
            let is_calm = trials[index].divergent < 0.003
                && trials.get(index + 1).is_none_or(|larger| larger.divergent < 0.012);
            is_calm && trials[index].acceptance >= self.least_acceptance()
        };
        let candidates: Vec<usize> = (0..trials.len()).filter(|&index| is_safe(index)).collect();
        // The top is broad, and a short trial cannot see the slowest modes, which long steps help most.
        let top = candidates
            .iter()
            .copied()
            .max_by(|&a, &b| efficiencies[a].total_cmp(&efficiencies[b]))
            .unwrap_or(0);
        let is_as_good =
            candidates.contains(&(top + 1)) && efficiencies[top + 1] > 0.9 * efficiencies[top];
        let best = top + usize::from(is_as_good);
        let point = |(trial, efficiency): (&Trial, &f64)| {
            [trial.step, efficiency / efficiencies[best].max(1e-300)]
        };
        Fit {
            best: trials[best].step,
            curve: trials.iter().zip(&efficiencies).map(point).collect(),
        }
    }

    /// For NUTS: the lowest usual target, from its present one up, at which paths seldom diverge.
    pub async fn target_acceptance(mut self) -> f64 {
        for higher in [0.9, 0.95] {
            if self.trial(self.options.step(), MOST_EVALUATIONS).await.divergent == 0.0 {
                break;
            }
            self.options.target_acceptance = self.options.target_acceptance.max(higher);
        }
        self.options.target_acceptance
    }

    /// A random walk may be rejected far more than the usual advice allows, if it leaps between
    /// modes. Tempering has its swaps for that.
    fn least_acceptance(&self) -> f64 {
        let may_leap = self.kind.healthy.0 <= 0.3 && !self.kind.uses.contains(&Setting::Replicas);
        if may_leap { 0.08 } else { self.kind.healthy.0.max(0.25) }
    }

    async fn trial(&self, step: f64, evaluations: u64) -> Trial {
        let (mut state, mut options, mut effort) = (self.state(), self.options, Effort::default());
        options.proposal.step = step;
        options.warm_up = options.warm_up.min(STEPS as u64);
        let mut sampler = (self.kind.build)(&options, &mut state);
        let cost = evaluation_cost(&*self.target.density);
        let mut series = vec![Vec::new(); self.start.len().min(3)];
        let (mut accepted, mut divergent, mut spent) = (0.0, 0.0, 0);
        while (spent < evaluations || series[0].len() < STEPS)
            && state.evaluations < MOST_EVALUATIONS
        {
            let before = state.evaluations;
            let step = sampler.step(&mut state);
            // A typed proposal that is undefined here evaluates nothing, and would never end the trial.
            state.evaluations = state.evaluations.max(before + 1);
            effort.spend((state.evaluations - before) as usize * cost).await;
            state.draws += 1;
            if state.draws > options.warm_up {
                accepted += Step::alpha(step.log_ratio);
                divergent += f64::from(step.divergent && !step.left_support);
                spent += state.evaluations - before;
                series.iter_mut().zip(&state.x).for_each(|(series, &x)| series.push(x));
            }
        }
        let steps = series[0].len().max(1) as f64;
        Trial {
            step,
            acceptance: accepted / steps,
            divergent: divergent / steps,
            evaluations: spent as f64,
            series,
        }
    }
}

/// A rough autocorrelation time, from the mean squared jumps over one step and over several.
fn memory(values: &[f64], variance: f64) -> f64 {
    let at_lag = |lag: usize| {
        let later = values.get(lag..).unwrap_or_default();
        let jumps: f64 =
            later.iter().zip(values).map(|(after, before)| (after - before).powi(2)).sum();
        let correlation = 1.0 - 0.5 * jumps / later.len() as f64 / variance;
        // A weak correlation after several steps is mostly noise.
        let per_step = if lag == 1 || correlation > 0.25 {
            correlation.max(0.0).powf(1.0 / lag as f64)
        } else {
            0.0
        };
        (1.0 + per_step) / (1.0 - per_step)
    };
    at_lag(1).max(at_lag(6))
}

/// For each trial, the independent draws that an evaluation is worth: of each coordinate and of its
/// distance from the centre. Jumps are held against the spread of all trials together, so a chain
/// that is caught in one mode cannot look good, as it would by its own ESS.
async fn efficiencies(trials: &[Trial]) -> Vec<f64> {
    let mut slowness = vec![0.0; trials.len()];
    for axis in 0..trials[0].series.len() {
        let pooled: Vec<f64> =
            trials.iter().flat_map(|trial| &trial.series[axis]).copied().collect();
        let centre = math::mean(&pooled);
        let spread = pooled.iter().map(|x| (x - centre).abs()).sum::<f64>() / pooled.len() as f64;
        for is_folded in [false, true] {
            // Bounded, so that a heavy tail's rare leaps do not decide.
            let bounded = |x: &f64| {
                let offset = if is_folded { (x - centre).abs() } else { x - centre };
                offset / (4.0 * spread + offset.abs())
            };
            let variance = math::variance(&pooled.iter().map(bounded).collect::<Vec<f64>>());
            for (slowness, trial) in slowness.iter_mut().zip(trials) {
                let values: Vec<f64> = trial.series[axis].iter().map(bounded).collect();
                *slowness += trial.evaluations / values.len() as f64 * memory(&values, variance);
            }
            crate::task::breathe().await;
        }
    }
    // Neighbours share their luck.
    let efficiency = |index: usize| (1.0 / slowness[index.min(slowness.len() - 1)]).max(0.0);
    let smoothed = |index: usize| {
        0.5 * efficiency(index)
            + 0.25 * (efficiency(index.saturating_sub(1)) + efficiency(index + 1))
    };
    (0..trials.len()).map(smoothed).collect()
}
