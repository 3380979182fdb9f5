//! What a run needs before its first draw: each row's target, starts and step size. A draft can run
//! at once, and is then improved, in the background if that takes long.

use super::pilot::Pilot;
use super::{options, sampler_kind};
use crate::settings::{Comparison, Effect, Error, Key, ROW_STEPS, Settings, USUAL_STEP, Value};
use crate::target::Target;
use std::rc::Rc;

#[derive(Clone)]
pub struct Plan {
    /// The key in which the rows differ, if any.
    pub compared: String,
    pub rows: Vec<PlannedRow>,
}

#[derive(Clone)]
pub struct PlannedRow {
    pub label: String,
    /// Its step is always a number.
    pub settings: Settings,
    pub target: Rc<Target>,
    step_source: StepSource,
    has_step: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum StepSource {
    /// The settings give it, or the sampler has no use for one.
    Given,
    Default,
    Fitted,
}

impl Plan {
    /// What `earlier` has already worked out is used again.
    pub fn draft(settings: &Settings, earlier: &[PlannedRow]) -> Result<Self, Error> {
        let comparison = Comparison::of(settings)?;
        let mut rows: Vec<PlannedRow> = Vec::new();
        for (index, (label, mut row)) in comparison.rows.into_iter().enumerate() {
            let before = earlier.get(index);
            let same = earlier
                .iter()
                .chain(&rows)
                .find(|other| other.settings.agrees(&row, Effect::Target));
            let target = match same {
                Some(other) => other.target.clone(),
                None => {
                    let similar = before.filter(|before| before.settings.has_same_formula(&row));
                    Rc::new(Target::draft(&row, similar.map(|similar| &*similar.target))?)
                }
            };
            check(&row, &target)?;
            let has_own_step = !comparison.key.is_empty() && comparison.key != Key::Step.name();
            if has_own_step && row.is_set(ROW_STEPS[index]) {
                row.set_number(Key::Step, row.number(ROW_STEPS[index]));
            }
            rows.push(PlannedRow::new(label, row, target, before));
        }
        let is_finite = |row: &PlannedRow| row.target.density.finite().is_some();
        if rows.iter().any(|row| is_finite(row) != is_finite(&rows[0])) {
            return Err(
                settings.refuse(Key::Compare, "a finite chain cannot share axes with a density.")
            );
        }
        Ok(Self { compared: comparison.key, rows })
    }

    /// Whether the draws are those that the settings stand for, and not a stand-in's.
    pub fn has_draws(&self) -> bool {
        self.rows
            .iter()
            .all(|row| row.has_step && !row.target.needs_scouting(row.has_several_chains()))
    }

    pub fn is_complete(&self) -> bool {
        self.has_draws() && self.rows.iter().all(|row| !row.target.needs_survey())
    }

    /// One stage further: first what the draws rest on, then the truth.
    pub async fn improved(mut self) -> Result<Self, Error> {
        let has_draws = self.has_draws();
        for index in 0..self.rows.len() {
            let row = self.rows[index].clone();
            let target = Target::clone(&row.target);
            if has_draws && target.needs_survey() {
                self.replace(&row.target, target.surveyed(&row.settings).await?);
            } else if target.needs_scouting(row.has_several_chains()) {
                self.replace(
                    &row.target,
                    target.scouted(&row.settings, row.has_several_chains()).await?,
                );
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

    /// In every row that has it.
    pub fn replace(&mut self, old: &Rc<Target>, new: Target) {
        let new = Rc::new(new);
        for row in self.rows.iter_mut().filter(|row| Rc::ptr_eq(&row.target, old)) {
            row.target = new.clone();
        }
    }

    /// These settings, with the steps in use written out: one for all rows, or one for each.
    pub fn with_steps(&self, settings: &Settings) -> Settings {
        let mut settings = settings.clone();
        let chosen = || {
            self.rows.iter().zip(ROW_STEPS).filter(|(row, _)| row.step_source != StepSource::Given)
        };
        let step = |row: &PlannedRow| row.settings.number(Key::Step);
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
    fn new(
        label: String,
        mut settings: Settings,
        target: Rc<Target>,
        before: Option<&Self>,
    ) -> Self {
        let step_source = match settings.get(Key::Step) {
            Value::Number(_) => {
                return Self {
                    label,
                    settings,
                    target,
                    step_source: StepSource::Given,
                    has_step: true,
                };
            }
            _ if !settings.uses_step() => StepSource::Given,
            Value::Auto => StepSource::Fitted,
            _ => StepSource::Default,
        };
        // Until its own is found, the step of a moment ago is the best guess.
        let before = before
            .filter(|before| before.step_source == step_source && step_source != StepSource::Given);
        settings.set_number(
            Key::Step,
            before.map_or(USUAL_STEP, |before| before.settings.number(Key::Step)),
        );
        let still_holds = before.is_some_and(|before| {
            let is_same_sampler = before.settings.get(Key::Sampler) == settings.get(Key::Sampler);
            before.has_step
                && is_same_sampler
                && Rc::ptr_eq(&before.target, &target)
                && options(&before.settings) == options(&settings)
        });
        Self {
            label,
            settings,
            target,
            step_source,
            has_step: step_source == StepSource::Given || still_holds,
        }
    }

    fn has_several_chains(&self) -> bool {
        self.settings.count(Key::Chains) > 1
    }

    pub fn pilot(&self) -> Pilot {
        Pilot {
            kind: sampler_kind(&self.settings),
            options: options(&self.settings),
            target: self.target.tempered(),
            start: self.target.own_start().to_vec(),
        }
    }

    async fn find_step(&mut self) {
        if self.has_step {
            return;
        }
        let step = match self.step_source {
            StepSource::Fitted => self.pilot().fit().await.best,
            _ => self.pilot().default_step().await,
        };
        self.settings.set_number(Key::Step, step);
        if self.step_source == StepSource::Fitted
            && self.settings.sampler_uses(Key::TargetAcceptance)
        {
            self.settings.set_number(Key::TargetAcceptance, self.pilot().target_acceptance().await);
        }
        self.has_step = true;
    }
}

/// Refuses settings that are each valid but cannot go together.
fn check(settings: &Settings, target: &Target) -> Result<(), Error> {
    let is_finite = target.density.finite().is_some();
    let on_a_line = target.dimension() == 1 && settings.sampler_uses(Key::Proposal);
    let (uses_r, has_walkers) = (settings.text(Key::Rng) == "r", settings.is_set(Key::Walkers));
    let rules = [
        (
            is_finite && settings.sampler().name != "metropolis",
            Key::Sampler,
            "a finite chain moves by its matrix, so it takes no other sampler.",
        ),
        (
            has_walkers && !on_a_line,
            Key::Walkers,
            "walkers need sampler=metropolis and a continuous target in one dimension.",
        ),
        (
            uses_r && !(on_a_line && settings.proposal_is("uniform") && !has_walkers),
            Key::Rng,
            "R's stream needs proposal=uniform, sampler=metropolis, one dimension and no walkers.",
        ),
        (
            uses_r && !settings.is_set(Key::Draws),
            Key::Rng,
            "R draws all its jumps first, so give the length of the run too, such as draws=1024.",
        ),
    ];
    rules
        .iter()
        .find(|rule| rule.0)
        .map_or(Ok(()), |&(_, key, reason)| Err(settings.refuse(key, reason)))
}
