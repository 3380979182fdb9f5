//! What NUTS and HMC learn during warm-up: a step size, and perhaps a metric.

use super::metric::{Factor, MOST_DENSE, Metric, MetricKind, Sample, Spread};
use super::phase::Phase;
use super::{Options, State, Step};
use crate::math;
use std::rc::Rc;

#[derive(Clone)]
pub enum WarmUp {
    StepOnly(DualAveraging),
    WithMetric(MetricTuning),
}

impl WarmUp {
    pub fn new(options: &Options) -> Self {
        match options.metric {
            MetricKind::Unit => Self::StepOnly(DualAveraging::new(
                options.step(),
                options.target_acceptance,
                options.warm_up,
            )),
            _ => Self::WithMetric(MetricTuning::new(options)),
        }
    }

    /// The size for the next step. `here` is where the chain stands, and follows any new metric.
    pub fn step(&mut self, state: &mut State, here: &mut Phase) -> f64 {
        match self {
            Self::StepOnly(tuner) if state.draws < tuner.warm_up => tuner.trial,
            Self::StepOnly(tuner) => tuner.settled,
            Self::WithMetric(tuner) => tuner.step(state, here),
        }
    }

    /// `alpha` is the mean acceptance of the step just taken.
    pub fn learn(&mut self, state: &State, alpha: f64) {
        match self {
            Self::StepOnly(tuner) if state.draws < tuner.warm_up => {
                tuner.learn(state.draws as f64, alpha)
            }
            Self::WithMetric(tuner) if state.draws < tuner.warm_up => {
                tuner.learn(state.draws, alpha)
            }
            _ => {}
        }
    }

    /// Long paths are wasted while the metric is still far out.
    pub fn most_doublings(&self, state: &State) -> usize {
        match self {
            Self::WithMetric(tuner) if state.draws < tuner.last_fit / 3 => 6,
            _ => usize::MAX,
        }
    }
}

/// Algorithm 5 of Hoffman and Gelman, with their constants.
#[derive(Clone)]
pub struct DualAveraging {
    warm_up: u64,
    goal: f64,
    anchor: f64,
    shortfall: f64,
    trial: f64,
    settled: f64,
}

impl DualAveraging {
    fn new(step: f64, goal: f64, warm_up: u64) -> Self {
        Self {
            warm_up,
            goal,
            anchor: (10.0 * step).ln(),
            shortfall: 0.0,
            trial: step,
            settled: step,
        }
    }

    fn learn(&mut self, steps: f64, alpha: f64) {
        self.shortfall += (self.goal - alpha - self.shortfall) / (steps + 10.0);
        self.trial =
            (self.anchor - steps.sqrt() / 0.05 * self.shortfall).clamp(-200.0, 200.0).exp();
        self.settled *= (self.trial / self.settled).powf(steps.powf(-0.75));
    }
}

/// The first fit comes after so many draws, and each later one at this multiple of the last.
const FIRST_FIT: u64 = 8;
const GROWTH: f64 = 1.35;
/// The share of the warm-up after which the metric stays as it is.
const LAST_FIT: f64 = 0.7;
/// However long the warm-up, a fit rests on no more samples than this.
const MOST_SAMPLES: u64 = 2000;

/// Fits the metric again and again, each time to the latter half of the draws so far.
#[derive(Clone)]
pub struct MetricTuning {
    kind: MetricKind,
    warm_up: u64,
    goal: f64,
    last_fit: u64,
    next_fit: u64,
    /// Each with its draw.
    samples: Vec<(u64, Sample)>,
    scales: Vec<f64>,
    /// The evaluations that had been spent when a dense metric was last tried.
    spent: u64,
    log_step: f64,
    /// The steps since the latest fit, and a weighted mean of their sizes' logs.
    steps: f64,
    mean_log_step: f64,
}

impl MetricTuning {
    fn new(options: &Options) -> Self {
        Self {
            kind: options.metric,
            warm_up: options.warm_up,
            goal: options.target_acceptance,
            last_fit: (LAST_FIT * options.warm_up as f64) as u64,
            next_fit: 1,
            samples: Vec::new(),
            scales: Vec::new(),
            spent: 0,
            log_step: 0.0,
            steps: 0.0,
            mean_log_step: 0.0,
        }
    }

    fn step(&mut self, state: &mut State, here: &mut Phase) -> f64 {
        let is_sampled = state.draws <= self.last_fit
            && state.draws.is_multiple_of(1 + state.draws / MOST_SAMPLES);
        if is_sampled || state.draws == self.next_fit {
            let mut sample = [&state.x[..], &state.x].concat();
            let gradient = &mut sample[state.x.len()..];
            state.target.density.gradient(&state.x, gradient);
            gradient.iter_mut().for_each(|slope| *slope *= state.target.beta);
            state.evaluations += 1;
            self.samples.push((state.draws, sample.into()));
        }
        if state.draws == self.next_fit {
            self.fit(state);
            *here = Phase::at(state);
            self.find_step(state, here);
        }
        if state.draws < self.warm_up { self.log_step } else { self.mean_log_step }.exp()
    }

    fn fit(&mut self, state: &mut State) {
        let (draws, dimension) = (state.draws, state.x.len());
        self.samples.retain(|sample| 2 * sample.0 > draws);
        let samples: Vec<Sample> = self.samples.iter().map(|sample| sample.1.clone()).collect();
        let mut dense = None;
        if self.scales.is_empty() {
            // One gradient is all that is known.
            self.scales = samples[0][dimension..]
                .iter()
                .map(|slope| 1.0 / (1.0 + slope.abs()).sqrt())
                .collect();
        } else {
            let spread = Spread::of(&samples);
            spread.fit_scales(&mut self.scales);
            dense = self.dense(&spread, samples.len(), state);
        }
        let mut centre = vec![0.0; dimension];
        samples
            .iter()
            .for_each(|sample| math::add_scaled(&mut centre, 1.0 / samples.len() as f64, sample));
        state.metric = Some(Rc::new(Metric {
            centre,
            factor: dense.unwrap_or_else(|| Factor::Diagonal(self.scales.clone())),
        }));

        let next = (GROWTH * draws as f64) as u64;
        self.next_fit = match next.max(FIRST_FIT) {
            _ if draws >= self.last_fit => 0,
            next if next + next / 6 > self.last_fit => self.last_fit,
            next => next,
        };
        if self.next_fit == 0 {
            self.samples = Vec::new();
        }
    }

    fn dense(&mut self, spread: &Spread, samples: usize, state: &State) -> Option<Factor> {
        let (size, cost) = (state.x.len() as f64, (state.target.density.cost() + 100) as f64);
        let has_samples = samples as f64 > 1.2 * size + 3.0 && state.x.len() <= MOST_DENSE;
        let is_dense =
            matches!(state.metric.as_deref(), Some(Metric { factor: Factor::Dense(_), .. }));
        // A fit should not take longer than the steps since the last one did.
        let is_affordable =
            is_dense || (state.evaluations - self.spent) as f64 * cost > 15.0 * size.powi(3);
        match self.kind {
            MetricKind::Dense if has_samples => spread.fit_dense(&self.scales).map(|fit| fit.0),
            MetricKind::Auto if has_samples && is_affordable && size > 1.0 => {
                self.spent = state.evaluations;
                // Chance alone makes a dense fit look better, and each of its steps is dearer.
                let bar =
                    (1.05 + 0.6 * size / samples as f64) * (1.0 + size * size / cost).sqrt().sqrt();
                spread.fit_dense(&self.scales).filter(|fit| fit.1 > bar).map(|fit| fit.0)
            }
            _ => None,
        }
    }

    /// Doubles or halves the size until one leapfrog step is on the verge of going wrong.
    fn find_step(&mut self, state: &mut State, here: &mut Phase) {
        here.refresh_momentum(state);
        let mut there = here.clone();
        let mut is_safe = |log_step: f64| {
            there.copy_from(here);
            there.leapfrog(state, log_step.exp());
            Step::alpha(-(here.energy() - there.energy()).abs()) > 0.5 * self.goal
        };
        let (mut log_step, doubling) = (self.log_step, std::f64::consts::LN_2);
        if is_safe(log_step) {
            // Steps of over 1 are seldom stable once the metric fits.
            while log_step + doubling < 0.0 && is_safe(log_step + doubling) {
                log_step += doubling;
            }
        } else {
            log_step -= doubling;
            while log_step > -60.0 && !is_safe(log_step) {
                log_step -= doubling;
            }
        }
        (self.log_step, self.mean_log_step, self.steps) = (log_step, log_step, 0.0);
    }

    /// Robbins and Monro's rule. Unlike dual averaging, it settles within a few dozen steps.
    fn learn(&mut self, draws: u64, alpha: f64) {
        self.steps += 1.0;
        let gain = if draws < self.last_fit { 1.5 } else { 1.0 } / (1.0 + self.steps / 8.0).sqrt();
        self.log_step = (self.log_step + gain * (alpha - self.goal)).clamp(-100.0, 100.0);
        self.mean_log_step += (self.log_step - self.mean_log_step) * 2.0 / (self.steps + 1.0);
    }
}
