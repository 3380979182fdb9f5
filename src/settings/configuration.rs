//! From settings to the typed values that a sampler and a run are given.

use super::{Error, Key, Settings};
use crate::run::{Configuration, Subject};
use crate::sampler::{
    Local, MOST_DENSE, MetricKind, Options, Proposal, SAMPLERS, SamplerKind, Setting, USUAL_STEP,
};

impl Settings {
    pub fn sampler(&self) -> &'static SamplerKind {
        SAMPLERS.iter().find(|kind| kind.name == self.text(Key::Sampler)).unwrap_or(&SAMPLERS[0])
    }

    pub fn sampler_uses(&self, setting: Setting) -> bool {
        self.has_density() && self.sampler().uses.contains(&setting)
    }

    pub fn proposal_is(&self, name: &str) -> bool {
        self.sampler_uses(Setting::Proposal) && self.text(Key::Proposal) == name
    }

    fn metric(&self) -> MetricKind {
        match self.text(Key::Metric) {
            _ if !self.sampler_uses(Setting::Metric) => MetricKind::Unit,
            "diagonal" => MetricKind::Diagonal,
            "dense" => MetricKind::Dense,
            "auto" => MetricKind::Auto,
            _ => MetricKind::Unit,
        }
    }

    pub fn tunes_metric(&self) -> bool {
        self.metric() != MetricKind::Unit
    }

    pub fn warms_up(&self) -> bool {
        self.sampler_uses(Setting::WarmUp) || self.tunes_metric()
    }

    pub fn options(&self) -> Options {
        let (local, global_share) = match self.text(Key::Proposal) {
            "uniform" => (Local::Uniform, 0.0),
            "global" => (Local::Gaussian, 1.0),
            "mixed" => (Local::Gaussian, self.number(Key::JumpRate)),
            _ => (Local::Gaussian, 0.0),
        };
        let (step, global_sd) =
            (self.given(Key::Step).unwrap_or(USUAL_STEP), self.number(Key::GlobalSd));
        Options {
            proposal: Proposal { local, step, global_sd, global_share },
            second_step: self.given(Key::StepY).filter(|_| self.takes_second_step()),
            mistake: self.mistake(),
            leapfrog: self.count(Key::Leapfrog),
            target_acceptance: self.number(Key::TargetAcceptance),
            max_depth: self.count(Key::MaxDepth) as usize,
            replicas: self.count(Key::Replicas) as usize,
            hottest: self.number(Key::Hottest),
            metric: self.metric(),
            warm_up: if self.warms_up() { self.count(Key::WarmUp) } else { 0 },
        }
    }

    pub fn configuration(&self, subject: &dyn Subject) -> Result<Configuration, Error> {
        let start = self.start(subject)?;
        Ok(Configuration {
            candidate: self.candidate_from(subject, &start)?,
            sampler: self.sampler(),
            options: self.options(),
            chains: self.count(Key::Chains) as usize,
            walkers: self.given(Key::Walkers).map(|count| count as usize),
            start,
            burn_in: self.count(Key::BurnIn),
            seed: self.number(Key::Seed) as i64,
        })
    }

    /// Refuses settings that are each valid but cannot go together.
    pub fn check(&self, dimension: usize) -> Result<(), Error> {
        let on_a_line = dimension == 1 && self.sampler_uses(Setting::Proposal) && !self.is_model();
        let (uses_r, has_walkers) = (self.text(Key::Rng) == "r", self.is_set(Key::Walkers));
        let is_metropolis = self.sampler_uses(Setting::Proposal) && !self.is_model();
        let is_tailored = self.mistake().is_some() || self.proposal_is("custom");
        let rules = [
            (
                self.mistake().is_some() && !is_metropolis,
                Key::Mistake,
                "only Metropolis on a density makes these mistakes.",
            ),
            (
                self.proposal_is("custom") && self.is_model(),
                Key::Proposal,
                "a typed proposal is for a density, and not for a model.",
            ),
            (
                has_walkers && is_tailored,
                Key::Walkers,
                "walkers take neither a typed proposal nor a mistake.",
            ),
            (
                uses_r && is_tailored,
                Key::Rng,
                "R's stream takes neither a typed proposal nor a mistake.",
            ),
            (
                dimension > MOST_DENSE && self.metric() == MetricKind::Dense,
                Key::Metric,
                "a dense metric takes at most 100 parameters.",
            ),
            (
                dimension > MOST_DENSE
                    && ["adaptive", "differential-evolution"].contains(&self.sampler().name),
                Key::Sampler,
                "it learns a whole covariance, and takes at most 100 parameters.",
            ),
            (
                !self.has_density() && self.sampler().name != "metropolis",
                Key::Sampler,
                "a finite chain moves by its matrix, so it takes no other sampler.",
            ),
            (
                has_walkers && !on_a_line,
                Key::Walkers,
                "walkers need sampler=metropolis and a continuous target in one dimension.",
            ),
            (
                uses_r && !(on_a_line && self.proposal_is("uniform") && !has_walkers),
                Key::Rng,
                "R's stream needs proposal=uniform, sampler=metropolis, one dimension and no walkers.",
            ),
            (
                uses_r && !self.is_set(Key::Draws),
                Key::Rng,
                "R draws all its jumps first, so give the length of the run too, such as draws=1024.",
            ),
        ];
        let broken = rules.iter().find(|rule| rule.0);
        broken.map_or(Ok(()), |&(_, key, reason)| Err(self.refuse(key, reason)))
    }
}
