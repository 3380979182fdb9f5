//! A model's posterior as a subject: chains move on its unconstrained scale, and their draws are
//! kept on the parameters' own.

use super::approach::approach;
use super::markov_chains::{MarkovChains, Mover};
use super::process::read_point;
use super::{BadStart, Configuration, Process, Subject, Supplies};
use crate::density::{Density, Tempered};
use crate::draws::Column;
use crate::math;
use crate::model::Posterior;
use crate::reference::Reference;
use crate::sampler::noise::{Noise, Stream};
use crate::sampler::{
    Acceptance, Bearings, Journal, MetricKind, Options, SamplerKind, Setting, State, nuts,
};
use crate::task::{Effort, breathe};
use crate::theory::Kernel;
use crate::unknown::Unknown;
use std::rc::Rc;

/// Starts are tried within these distances of 0, in turn. Stan uses the first.
const RADII: [f64; 6] = [2.0, 2.0, 0.5, 6.0, 0.02, 20.0];
const MOST_TRIES: usize = 300;
/// Roughly the nanoseconds that a search for a start may take.
const MOST_WORK: usize = 30_000_000;
/// A scout's warm-up, and the draws after it from which the scales are read.
const SCOUTING: (u64, u64) = (100, 20);

#[derive(Clone)]
pub struct Fitting {
    pub posterior: Rc<Posterior>,
    /// For each chain, on the unconstrained scale.
    starts: Vec<Vec<f64>>,
    /// Whether they have been brought in from far out.
    is_near: bool,
    /// There once they have been scouted too.
    bearings: Option<Rc<Bearings>>,
}

impl Fitting {
    /// `None` if no place was found where the posterior is positive.
    pub fn new(posterior: Rc<Posterior>, chains: usize) -> Option<Self> {
        let (mut starts, tries) =
            (Vec::<Vec<f64>>::new(), (MOST_WORK / posterior.cost()).clamp(RADII.len(), MOST_TRIES));
        for chain in 0..chains {
            // The same for every seed, as a target's starts are.
            let mut noise = Stream::new(-1, chain);
            let mut candidates = RADII.iter().cycle().take(tries).map(|radius| {
                (0..posterior.dimension())
                    .map(|_| radius * (2.0 * noise.uniform() - 1.0))
                    .collect::<Vec<f64>>()
            });
            let found = candidates.find(|start| posterior.log_p(start).is_finite());
            starts.push(found.or_else(|| starts.first().cloned())?);
        }
        Some(Self { posterior, starts, is_near: false, bearings: None })
    }

    pub fn chains(&self) -> usize {
        self.starts.len()
    }

    /// On the parameters' own scale, with the derived quantities.
    pub fn first_start(&self) -> Vec<f64> {
        self.posterior.reported(&self.starts[0])
    }

    pub fn is_scouted(&self) -> bool {
        self.bearings.is_some()
    }

    /// Whether the starts are those for a sampler that tunes its metric, or for one that does not.
    pub fn is_ready(&self, tunes_metric: bool) -> bool {
        self.is_near && self.is_scouted() != tunes_metric
    }

    pub async fn ready(mut self, options: Options) -> Self {
        if let Some(slope) = self.posterior.for_climbing().filter(|_| !self.is_near) {
            breathe().await;
            for start in &mut self.starts {
                let near = approach(&*slope, start.clone()).await;
                *start = if self.posterior.log_p(&near).is_finite() { near } else { start.clone() };
            }
        }
        self.is_near = true;
        if options.metric == MetricKind::Unit { self.scouted(options).await } else { self }
    }

    /// For samplers that cannot find their own way: a short run of NUTS brings each start into the
    /// posterior, and gives a sense of its scales.
    async fn scouted(mut self, options: Options) -> Self {
        let options = Options {
            metric: MetricKind::Auto,
            warm_up: SCOUTING.0,
            max_depth: 8,
            target_acceptance: 0.8,
            ..options
        };
        let (journal, mut effort) = (Journal::new(self.posterior.clone()), Effort::default());
        let (dimension, cost) = (self.posterior.dimension(), self.posterior.cost());
        let (mut squares, mut gradient) = (vec![0.0; dimension], vec![0.0; dimension]);
        for (chain, start) in self.starts.iter_mut().enumerate() {
            let target = Tempered { density: journal.clone(), beta: 1.0 };
            let mut state = State::new(target, start.clone(), Stream::new(-2, chain));
            let mut sampler = (nuts::KIND.build)(&options, &mut state);
            while state.draws < SCOUTING.0 + SCOUTING.1 {
                while cost > 5000 && !journal.rehearse(&state, &*sampler) {
                    breathe().await;
                }
                let before = state.evaluations;
                journal.perform(|| sampler.step(&mut state));
                state.draws += 1;
                if state.draws > SCOUTING.0 {
                    self.posterior.gradient(&state.x, &mut gradient);
                    squares
                        .iter_mut()
                        .zip(&gradient)
                        .for_each(|(sum, slope)| *sum += slope * slope);
                }
                effort
                    .spend(((state.evaluations - before) as usize * (cost + 150)).min(400_000))
                    .await;
            }
            *start = state.x;
        }
        // The mean square of a slope is the precision of its coordinate, given the others.
        let count = (SCOUTING.1 as usize * self.starts.len()) as f64;
        let scales = squares.iter().map(|sum| (count / sum).sqrt().clamp(1e-15, 1e6)).collect();
        Self {
            bearings: Some(Rc::new(Bearings { centre: self.starts[0].clone(), scales })),
            ..self
        }
    }

    /// By the theory of optimal scaling (Roberts and Rosenthal 2001), since trial runs would take too long.
    pub fn suitable_step(&self, kind: &SamplerKind) -> Option<f64> {
        let scales = &self.bearings.as_ref()?.scales;
        let narrowest = |power: i32| {
            scales.iter().map(|scale| scale.powi(-power)).sum::<f64>().powf(-1.0 / f64::from(power))
        };
        let step = match kind.acceptance {
            Acceptance::None => 3.0 * math::mean(scales),
            _ if kind.uses.contains(&Setting::Metric) => 0.7 * narrowest(4),
            _ if kind.healthy.0 > 0.3 => 1.2 * narrowest(6),
            _ => 2.4 * narrowest(2),
        };
        Some(crate::text::round_to_digits(step.min(1e6), 2))
    }
}

impl Subject for Fitting {
    fn columns(&self) -> Vec<Column> {
        let column =
            |(name, value): (&String, f64)| Column::new(name.clone(), Column::roomy_bins(&[value]));
        self.posterior.names.iter().zip(self.first_start()).map(column).collect()
    }

    /// With one or two parameters there is an exact posterior too, but no run waits for it.
    fn reference(&self) -> Result<&Reference, Unknown> {
        Err(Unknown::NoTarget)
    }

    /// With the derived quantities. Parameters that are left out keep the model's own start.
    fn start(&self, typed: Option<&str>) -> Result<Vec<f64>, BadStart> {
        let (mut start, dimension) = (self.first_start(), self.posterior.dimension());
        let Some(typed) = typed else { return Ok(start) };
        let given = read_point(typed, dimension).ok_or(BadStart::NotAPoint { dimension })?;
        start[..given.len()].copy_from_slice(&given);
        let point = self.posterior.unconstrained(&start[..dimension]);
        let is_inside = math::sum(&point).is_finite() && self.posterior.log_p(&point).is_finite();
        if is_inside { Ok(self.posterior.reported(&point)) } else { Err(BadStart::OutsideSupport) }
    }

    fn process(
        self: Rc<Self>,
        configuration: &Configuration,
        supplies: Supplies,
    ) -> Box<dyn Process> {
        let (posterior, mut starts) = (&self.posterior, self.starts.clone());
        let given = &configuration.start[..posterior.dimension()];
        if given != &self.first_start()[..given.len()] {
            starts[0] = posterior.unconstrained(given);
        }
        // Until they are scouted, a guess spares the sampler a search of its own.
        let guess =
            || Rc::new(Bearings { centre: starts[0].clone(), scales: vec![1.0; given.len()] });
        let bearings = self.bearings.clone().unwrap_or_else(guess);
        let mover = Mover {
            target: Tempered { density: posterior.clone(), beta: 1.0 },
            kind: Some(configuration.sampler),
            build: &|state| {
                state.bearings = Some(bearings.clone());
                (configuration.sampler.build)(&configuration.options, state)
            },
            start: &|chain| starts[chain % starts.len()].clone(),
            posterior: Some(posterior.clone()),
        };
        Box::new(MarkovChains::new(mover, self.columns(), configuration, supplies))
    }

    fn kernel(self: Rc<Self>, _: &Configuration) -> Kernel {
        Kernel::Other
    }
}
