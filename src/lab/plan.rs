//! What a run needs before its first draw: each row's target, starts and step size. A draft can run
//! at once, and is then improved, in the background if that takes long.

use super::{improper, matching};
use crate::density::Density;
use crate::run::pilot::Pilot;
use crate::run::{self, Fitting, Loaded, Row, Run, Subject, Supplies};
use crate::sampler::noise::RStream;
use crate::sampler::{Options, Setting, USUAL_STEP};
use crate::settings::{Comparison, Effect, Error, Key, ROW_STEPS, Settings, Value};
use crate::target::Target;
use std::rc::Rc;

/// R's stream cannot skip ahead, so setting it up takes time in proportion to all its draws.
const MOST_R_DRAWS: f64 = 2e6;
/// However many parameters it has, each chain keeps the usual thousand draws.
const KEPT_OF_A_MODEL: usize = 1024;

#[derive(Clone)]
pub struct Plan {
    /// The key in which the rows differ, if any.
    pub compared: String,
    pub rows: Vec<PlannedRow>,
    /// Draws that take the place of the sampler's.
    pub loaded: Option<Rc<Loaded>>,
}

#[derive(Clone)]
pub struct PlannedRow {
    pub label: String,
    /// Where a sampler runs, its step is always a number.
    pub settings: Settings,
    /// Only loaded draws may have none.
    pub subject: Option<Rc<dyn Subject>>,
    step_source: StepSource,
    has_step: bool,
    has_several_chains: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum StepSource {
    /// The settings give it, or the sampler has no use for one.
    Given,
    Default,
    Fitted,
}

/// That of an earlier row where one is the same. `before` is the row that this one replaces.
fn subject<'a>(
    settings: &Settings,
    mut earlier: impl Iterator<Item = &'a PlannedRow>,
    before: Option<&PlannedRow>,
) -> Result<Rc<dyn Subject>, Error> {
    let same = earlier.find(|other| other.settings.agrees(settings, Effect::Target));
    if let Some(subject) = same.and_then(|other| other.subject.clone()) {
        return Ok(subject);
    }
    let similar = before.filter(|before| before.settings.has_same_formula(settings));
    settings.subject(similar.and_then(PlannedRow::target))
}

/// Whether they are one and the same, truth and all.
pub fn is_same(first: &Option<Rc<dyn Subject>>, second: &Option<Rc<dyn Subject>>) -> bool {
    let address = |subject: &Option<Rc<dyn Subject>>| {
        subject.as_ref().map(|subject| Rc::as_ptr(subject).addr())
    };
    address(first) == address(second)
}

impl Plan {
    /// What `earlier` has already worked out is used again.
    pub fn draft(
        settings: &Settings,
        loaded: Option<Rc<Loaded>>,
        earlier: &[PlannedRow],
    ) -> Result<Self, Error> {
        if loaded.is_some() {
            let subject = (settings.is_set(Key::Target) && !settings.is_model())
                .then(|| subject(settings, earlier.iter(), earlier.first()));
            let row = PlannedRow::as_given(String::new(), settings.clone(), subject.transpose()?);
            return Ok(Self { compared: String::new(), rows: vec![row], loaded });
        }
        let comparison = Comparison::of(settings)?;
        let mut rows: Vec<PlannedRow> = Vec::new();
        for (index, (label, mut row)) in comparison.rows.into_iter().enumerate() {
            let before = earlier.get(index);
            let mut subject = subject(&row, earlier.iter().chain(&rows), before)?;
            let fitting = subject.of_kind::<Fitting>();
            row.check(
                fitting.map_or_else(
                    || subject.columns().len(),
                    |fitting| fitting.posterior.dimension(),
                ),
            )?;
            // A model's starts are for so many chains, and are scouted only for samplers that need it.
            let is_unfit = |fitting: &&Fitting| {
                fitting.chains() as u64 != row.count(Key::Chains)
                    || fitting.is_scouted() && row.tunes_metric()
            };
            if let Some(fitting) = fitting.filter(is_unfit) {
                subject = Rc::new(row.fitting_of(fitting.posterior.clone())?);
            }
            let has_own_step = !comparison.key.is_empty() && comparison.key != Key::Step.name();
            if let Some(step) = row.given(ROW_STEPS[index]).filter(|_| has_own_step) {
                row.set_number(Key::Step, step);
            }
            rows.push(PlannedRow::new(label, row, subject, before));
        }
        if rows.iter().any(|row| row.settings.has_density() != rows[0].settings.has_density()) {
            return Err(
                settings.refuse(Key::Compare, "a finite chain cannot share axes with a density.")
            );
        }
        if rows.iter().any(|row| row.settings.is_model() != rows[0].settings.is_model()) {
            return Err(
                settings.refuse(Key::Compare, "a model cannot share axes with another target.")
            );
        }
        Ok(Self { compared: comparison.key, rows, loaded })
    }

    /// The run, at its first draw.
    pub fn start(&self) -> Result<Run, Error> {
        // No comparison can vary the settings that are read from this.
        let PlannedRow { settings, subject, .. } = &self.rows[0];
        if let Some(loaded) = &self.loaded {
            let matched = matching::columns(settings, subject.as_deref(), &loaded.columns)?;
            let row = Row::of_loaded(loaded, subject.clone(), matched, settings.count(Key::BurnIn));
            return Ok(Run::new(vec![row], false, Some(loaded.table.length() as u64)));
        }
        let limit = settings.given(Key::Draws);
        let mut configured = Vec::new();
        for row in &self.rows {
            if let Some(subject) = &row.subject {
                configured.push((
                    row.label.clone(),
                    subject.clone(),
                    row.settings.configuration(&**subject)?,
                ));
            }
        }
        let configurations = || configured.iter().map(|row| &row.2);
        let kept = run::kept_draws(configurations().map(|row| row.chains * row.start.len()).sum());
        let kept = if settings.is_model() { kept.max(KEPT_OF_A_MODEL) } else { kept };
        let r_draws = limit.filter(|_| settings.text(Key::Rng) == "r");
        let chains: usize = configurations().map(|row| row.chains).sum();
        if r_draws.is_some_and(|draws| draws * chains as f64 > MOST_R_DRAWS) {
            let reason = "with rng=r, all the chains together take at most 2,000,000 draws.";
            return Err(settings.refuse(Key::Draws, reason));
        }
        let (mut rows, mut r_streams) = (Vec::new(), None);
        for (label, subject, configuration) in configured {
            // Rows follow one another in R's stream, unless each has its own seed.
            if rows.is_empty() || self.compared == Key::Seed.name() {
                r_streams = r_draws.map(|draws| RStream::runs(configuration.seed, draws as u64));
            }
            let r_streams = r_streams.iter_mut().flatten().take(configuration.chains).collect();
            rows.push(Row::new(label, subject, configuration, Supplies { kept, r_streams }));
        }
        Ok(Run::new(rows, self.compared == Key::Sampler.name(), limit.map(|limit| limit as u64)))
    }

    /// Whether the draws are those that the settings stand for, and not a stand-in's.
    pub fn has_draws(&self) -> bool {
        let has_starts = |row: &PlannedRow| {
            row.target().is_none_or(|target| !target.needs_scouting(row.has_several_chains))
        };
        self.rows.iter().all(|row| row.has_step && has_starts(row) && row.unready().is_none())
    }

    pub fn is_complete(&self) -> bool {
        self.has_draws()
            && !self.rows.iter().filter_map(PlannedRow::target).any(Target::needs_survey)
    }

    /// One stage further: first what the draws rest on, then the truth.
    pub async fn improved(mut self) -> Result<Self, Error> {
        let has_draws = self.has_draws();
        for index in 0..self.rows.len() {
            let row = self.rows[index].clone();
            if let Some(fitting) = row.unready() {
                let ready = Rc::new(fitting.clone().ready(row.settings.options()).await);
                let is_alike = |other: &&mut PlannedRow| {
                    ready.is_ready(other.settings.tunes_metric())
                        && is_same(&other.subject, &row.subject)
                };
                self.rows
                    .iter_mut()
                    .filter(is_alike)
                    .for_each(|other| other.subject = Some(ready.clone()));
            }
            self.rows[index].take_suitable_step();
            let Some(target) = row.target() else { continue };
            let better = if has_draws && target.needs_survey() {
                Some(target.clone().surveyed().await)
            } else if target.needs_scouting(row.has_several_chains) {
                Some(target.clone().scouted(row.has_several_chains).await)
            } else {
                None
            };
            match better {
                Some(Ok(better)) => self.replace(index, better),
                Some(Err(why)) => return Err(improper::refusal(target, &row.settings, why).await),
                None => {}
            }
            self.rows[index].find_step().await;
        }
        Ok(self)
    }

    pub async fn completed(mut self) -> Result<Self, Error> {
        while !self.is_complete() {
            self = self.improved().await?;
        }
        Ok(self)
    }

    /// One row's target, in every row that has it.
    pub fn replace(&mut self, row: usize, new: Target) {
        let (old, new) = (self.rows[row].subject.clone(), Rc::new(new));
        for row in self.rows.iter_mut().filter(|row| is_same(&row.subject, &old)) {
            row.subject = Some(new.clone());
        }
    }

    /// These settings, with the steps in use written out: one for all rows, or one for each.
    pub fn with_steps(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        let chosen = || {
            self.rows.iter().zip(ROW_STEPS).filter(|(row, _)| row.step_source != StepSource::Given)
        };
        let step = |row: &PlannedRow| row.settings.options().step();
        if *settings.get(Key::Step) == Value::Auto {
            settings.unset(Key::Step);
            let targets = self.rows.iter().map(|row| row.settings.number(Key::TargetAcceptance));
            if self.compared != Key::TargetAcceptance.name() {
                settings.set_number(Key::TargetAcceptance, targets.fold(0.0, f64::max));
            }
        }
        match chosen().next() {
            Some((first, _))
                if self.compared != Key::Sampler.name()
                    && chosen().all(|(row, _)| step(row) == step(first)) =>
            {
                settings.set_number(Key::Step, step(first));
            }
            _ => chosen().for_each(|(row, key)| settings.set_number(key, step(row))),
        }
        settings
    }
}

impl PlannedRow {
    fn as_given(label: String, settings: Settings, subject: Option<Rc<dyn Subject>>) -> Self {
        Self {
            label,
            settings,
            subject,
            step_source: StepSource::Given,
            has_step: true,
            has_several_chains: false,
        }
    }

    fn new(
        label: String,
        settings: Settings,
        subject: Rc<dyn Subject>,
        before: Option<&Self>,
    ) -> Self {
        let mut row = Self::as_given(label, settings, Some(subject));
        row.has_several_chains = row.settings.count(Key::Chains) > 1;
        if row.settings.given(Key::Step).is_some() {
            return row;
        } else if !row.settings.uses_step() {
            row.settings.set_number(Key::Step, USUAL_STEP);
            return row;
        }
        let is_asked_for = *row.settings.get(Key::Step) == Value::Auto;
        row.step_source = if is_asked_for { StepSource::Fitted } else { StepSource::Default };
        // Until its own is found, the step of a moment ago is the best guess.
        let before = before.filter(|before| before.step_source == row.step_source);
        row.settings.set_number(
            Key::Step,
            before.map_or(USUAL_STEP, |before| before.settings.options().step()),
        );
        row.has_step = before.is_some_and(|before| {
            before.has_step
                && before.settings.get(Key::Sampler) == row.settings.get(Key::Sampler)
                && before.settings.get(Key::Candidate) == row.settings.get(Key::Candidate)
                && is_same(&before.subject, &row.subject)
                && before.settings.options() == row.settings.options()
        });
        row
    }

    /// The subject, if it is a density.
    pub fn target(&self) -> Option<&Target> {
        self.subject.as_deref()?.of_kind()
    }

    /// The subject, if it is a model's.
    pub fn fitting(&self) -> Option<&Fitting> {
        self.subject.as_deref()?.of_kind()
    }

    /// The same, if its starts have yet to be brought in.
    fn unready(&self) -> Option<&Fitting> {
        self.fitting().filter(|fitting| !fitting.is_ready(self.settings.tunes_metric()))
    }

    fn take_suitable_step(&mut self) {
        if let Some(step) = self
            .fitting()
            .filter(|_| !self.has_step)
            .and_then(|fitting| fitting.suitable_step(self.settings.sampler()))
        {
            self.settings.set_number(Key::Step, step);
            self.has_step = true;
        }
    }

    pub fn pilot(&self) -> Option<Pilot> {
        let target = self.target()?;
        Some(Pilot {
            kind: self.settings.sampler(),
            // A mistake is seen best with the step that the right sampler would have.
            options: Options { mistake: None, ..self.settings.options() },
            offer: self.settings.candidate(target).ok()?.map(|candidate| candidate as _),
            target: target.tempered(),
            start: target.own_start().to_vec(),
        })
    }

    async fn find_step(&mut self) {
        let Some(mut pilot) = self.pilot().filter(|_| !self.has_step) else { return };
        let is_fitted = self.step_source == StepSource::Fitted;
        let step = if is_fitted { pilot.fit().await.best } else { pilot.default_step().await };
        self.settings.set_number(Key::Step, step);
        if is_fitted && self.settings.sampler_uses(Setting::TargetAcceptance) {
            pilot.options.proposal.step = step;
            self.settings.set_number(Key::TargetAcceptance, pilot.target_acceptance().await);
        }
        self.has_step = true;
    }
}
