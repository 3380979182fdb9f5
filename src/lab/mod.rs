//! A figure's whole state: settings, the run that they give, and what has been worked out from it.

mod analysis;
mod columns;
mod companions;
mod edits;
mod estimates;
mod exact_posterior;
mod improper;
mod loading;
mod matching;
mod moving_data;
mod of_model;
mod plan;
mod preparation;
mod question;
mod report;
mod schedule;
mod secrecy;
mod verdict;

pub use analysis::{Analysis, Needs};
pub use columns::Estimates;
pub use edits::Edits;
pub use estimates::{Details, EssOf, MeanError, RankSummary, Window};
pub use exact_posterior::{Update, has_exact_form};
pub use matching::COLUMN_KEYS;
pub use plan::{Plan, PlannedRow};
pub use question::Estimate;
pub use report::{Answers, Stats};
pub use verdict::{Conclusion, Evidence, Finding, Tone, Verdict, Warning, findings};

use crate::density::Density;
use crate::run::{Loaded, Row, Run};
use crate::settings::{Change, Effect, Error, Key, ROW_STEPS, Settings, change, link};
use preparation::{Preparing, prepare, with_fitted_steps};
use std::rc::Rc;

/// A change of settings replays at most this many draws, or this many steps of all walkers.
const MOST_REPLAYED: u64 = 100_000;
/// Of a model, so many are replayed after the warm-up: after a user's change while it runs, and at most.
const REPLAYED_OF_A_MODEL: (u64, u64) = (250, 1000);
const MOST_WALKER_STEPS: u64 = 50_000_000;

pub struct Lab {
    settings: Settings,
    plan: Plan,
    preparing: Preparing,
    late_refusal: Option<Error>,
    /// Whether the step is one that the user gave, and so must outlast an edit of the formula.
    has_own_step: bool,
    run: Run,
    /// The length that a replay, or `at`, has yet to reach.
    goal: u64,
    analyses: Vec<Analysis>,
    /// Counts pieces of work, so that the figures being renewed take turns.
    turn: usize,
}

impl Lab {
    /// Opens a query string, with the draws that `at` asks for already taken.
    pub fn open(query: &str) -> Result<Self, Error> {
        let mut lab = Self::new(Settings::from_link(query)?)?;
        lab.finish_preparing();
        lab.catch_up(u64::MAX);
        lab.late_refusal.take().map_or(Ok(lab), Err)
    }

    /// The draws that `at` asks for are left to [`Lab::catch_up`], and long preparations to [`Lab::work`].
    pub fn new(settings: Settings) -> Result<Self, Error> {
        Self::after(settings, None, &[])
    }

    fn after(
        settings: Settings,
        loaded: Option<Rc<Loaded>>,
        earlier: &[PlannedRow],
    ) -> Result<Self, Error> {
        let (plan, preparing) = prepare(Plan::draft(&settings, loaded, earlier)?)?;
        let run = plan.start()?;
        check_coordinate(&settings, &run)?;
        let mut lab = Self {
            goal: if plan.loaded.is_some() { u64::MAX } else { settings.count(Key::At) },
            has_own_step: gives_step(&settings),
            settings: with_fitted_steps(settings, &plan),
            analyses: run.rows.iter().map(|_| Analysis::default()).collect(),
            late_refusal: None,
            turn: 0,
            plan,
            preparing,
            run,
        };
        lab.cover_truth();
        Ok(lab)
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn rows(&self) -> &[Row] {
        &self.run.rows
    }

    /// A row's own, with the step that it uses.
    pub fn settings_of(&self, row: usize) -> &Settings {
        &self.plan.rows[row].settings
    }

    pub fn settings_of_rows(&self) -> impl Iterator<Item = &Settings> {
        self.plan.rows.iter().map(|row| &row.settings)
    }

    /// The key in which the rows differ; empty if there is only one.
    pub fn compared(&self) -> &str {
        &self.plan.compared
    }

    /// Whether the run is there to be checked against R's.
    pub fn checks_r(&self) -> bool {
        self.settings.text(Key::Rng) == "r" && self.plan.loaded.is_none()
    }

    pub fn analysis(&self, row: usize) -> &Analysis {
        &self.analyses[row]
    }

    /// The two columns that a model's plane shows. Only a parameter has a part in a step.
    pub fn pair(&self, is_acting: bool) -> [usize; 2] {
        let Some(posterior) = self.rows()[0].posterior() else { return [0, 1] };
        let most = if is_acting { posterior.dimension() } else { posterior.names.len() };
        let given = self.settings.paired().ok().flatten().unwrap_or_default();
        let mut columns =
            given.into_iter().filter(|&column| column < most).chain(posterior.leading_parameters());
        let first = columns.next().unwrap_or(0);
        [first, columns.find(|&column| column != first).unwrap_or(1)]
    }

    /// A model's, at the latest draw of its first chain.
    pub fn latest_parameters(&self) -> Vec<f64> {
        let row = &self.rows()[0];
        let mut point = row.draws().chains[0].point(row.length() - 1);
        point.truncate(row.posterior().map_or(0, |posterior| posterior.dimension()));
        point
    }

    /// The coordinate that one-dimensional views follow, counted from 0.
    pub fn axis(&self) -> usize {
        self.settings.count(Key::Coordinate) as usize - 1
    }

    /// Changes settings, and starts a replay if the draws depend on them. An error changes nothing.
    pub fn set(&mut self, changes: &[Change]) -> Result<(), Error> {
        let next = self.settings.with(changes)?;
        let differs = |key: Key| next.get(key) != self.settings.get(key);
        let names_length = changes.iter().any(|change| change.0 == Key::At.name());
        let goes_to_at =
            names_length || differs(Key::Lesson) || differs(Key::Stage) || differs(Key::Lecture);
        let length = goes_to_at.then(|| next.count(Key::At));
        self.change_to(next, length)
    }

    /// The length that a change of settings replays, where none is asked for.
    fn length_under(&self, next: &Settings) -> u64 {
        if self.only_trims(next) {
            self.length()
        } else if next.is_set(Key::Walkers) != self.settings.is_set(Key::Walkers) {
            1
        } else if let Some(walkers) = next.given(Key::Walkers) {
            self.length().min(MOST_REPLAYED).min(MOST_WALKER_STEPS / walkers as u64)
        } else if next.is_model()
            && next.text(Key::Compare) == self.settings.text(Key::Compare)
            && !self.run.is_race
        {
            self.length().min(skipped(next) + REPLAYED_OF_A_MODEL.1)
        } else {
            self.length().min(MOST_REPLAYED)
        }
    }

    pub fn change_to(&mut self, next: Settings, length: Option<u64>) -> Result<(), Error> {
        let goal = length.unwrap_or_else(|| self.length_under(&next));
        let same_run =
            next.agrees(&self.settings, Effect::Target) && next.agrees(&self.settings, Effect::Run);
        if same_run {
            check_coordinate(&next, &self.run)?;
        } else {
            let (plan, preparing) =
                prepare(Plan::draft(&next, self.plan.loaded.clone(), &self.plan.rows)?)?;
            let run = plan.start()?;
            check_coordinate(&next, &run)?;
            (self.plan, self.preparing, self.late_refusal) = (plan, preparing, None);
            self.replace_run(run);
        }
        if next.get(Key::Coordinate) != self.settings.get(Key::Coordinate) {
            self.analyses
                .iter_mut()
                .for_each(|analysis| analysis.estimates.details = Default::default());
        }
        if next.get(Key::Estimate) != self.settings.get(Key::Estimate) {
            self.analyses.iter_mut().for_each(Analysis::forget_question);
        }
        if [Key::Step]
            .into_iter()
            .chain(ROW_STEPS)
            .any(|key| next.get(key) != self.settings.get(key))
        {
            self.has_own_step = gives_step(&next);
        }
        self.settings = with_fitted_steps(next, &self.plan);
        self.cover_truth();
        self.seek(goal);
        Ok(())
    }

    /// Burn-in and the limit leave the draws as they were, so the run keeps its whole length.
    fn only_trims(&self, next: &Settings) -> bool {
        let same = |key: &Key| {
            key.parameter().effect == Effect::View || next.get(*key) == self.settings.get(*key)
        };
        crate::settings::KEYS.iter().all(|key| matches!(key, Key::BurnIn | Key::Draws) || same(key))
            && next.letters() == self.settings.letters()
    }

    fn replace_run(&mut self, mut run: Run) {
        run.rows.iter_mut().for_each(|row| row.is_hidden = self.run.rows[0].is_hidden);
        let mut earlier = std::mem::take(&mut self.analyses).into_iter().zip(&self.run.rows);
        let analysis = |row| {
            earlier
                .next()
                .map_or_else(Analysis::default, |(analysis, before)| analysis.carried(before, row))
        };
        self.analyses = run.rows.iter().map(analysis).collect();
        self.run = run;
    }

    /// Starts moving to this length. A short way back is taken at once; a long one replays the seed.
    pub fn seek(&mut self, length: u64) {
        // Loaded draws are always shown whole.
        self.goal = if self.plan.loaded.is_some() { u64::MAX } else { length.max(1) };
        if self.goal >= self.run.length() {
            return;
        }
        if self.run.rewind(self.goal) {
            let analyses = std::mem::take(&mut self.analyses).into_iter().zip(&self.run.rows);
            self.analyses = analyses.map(|(analysis, row)| analysis.carried(row, row)).collect();
        } else if let Ok(run) = self.plan.start() {
            // This plan has run before, so it cannot be refused.
            self.replace_run(run);
            self.cover_truth();
        }
    }

    /// The length that is one step on or back. In a race, that is a step of the costliest row.
    pub fn one_step_away(&self, forward: bool) -> u64 {
        let cost = |row: &Row| {
            row.process.evaluations() / (row.length() * row.draws().chains.len() as u64)
        };
        let stride =
            if self.run.is_race { self.rows().iter().map(cost).max().unwrap_or(1) } else { 1 };
        if forward { self.length() + stride } else { self.length().saturating_sub(stride) }
    }

    /// The length of the run once it has caught up.
    pub fn length(&self) -> u64 {
        self.run.length() + self.backlog()
    }

    pub fn backlog(&self) -> u64 {
        self.goal.saturating_sub(self.run.length()).min(self.run.room())
    }

    /// Roughly how long the backlog will take.
    pub fn seconds_behind(&self) -> f64 {
        1e-9 * self.backlog() as f64 * self.run.step_cost()
    }

    /// Gives up the rest of a replay.
    pub fn stop_replay(&mut self) {
        self.goal = self.run.length();
    }

    /// Whether the length is still the one that `at` gave.
    pub fn is_as_given(&self) -> bool {
        self.length() == self.settings.count(Key::At).min(self.run.limit.unwrap_or(u64::MAX))
    }

    /// Does a moment's work toward the next step, where one may take long. True once it will be quick.
    pub fn rehearse(&mut self) -> bool {
        self.run.rehearse()
    }

    /// Whoever changes a running model wants to see its new posterior, and not its warm-up.
    pub fn skip_ahead(&mut self) {
        if self.rows()[0].posterior().is_some()
            && !self.settings.is_set(Key::Paused)
            && !self.run.is_race
            && self.run.length() == 1
        {
            self.goal = skipped(&self.settings) + REPLAYED_OF_A_MODEL.0;
        }
    }

    pub fn catch_up(&mut self, most: u64) {
        self.run.advance(self.backlog().min(most));
    }

    /// Takes this many steps in every chain, after any that a replay still owes.
    pub fn advance(&mut self, steps: u64) {
        self.run.advance(self.backlog().saturating_add(steps));
    }

    /// The settings with the steps in use written out, so that a link does not rest on how they were found.
    pub fn settings_in_use(&self) -> Settings {
        if self.plan.has_draws() {
            self.plan.with_steps(&self.settings)
        } else {
            self.settings.clone()
        }
    }

    /// The keys and values that reopen this state.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let mut settings = self.settings_in_use();
        if self.plan.loaded.is_none() {
            settings.set_number(Key::At, self.length() as f64);
        }
        settings.pairs()
    }

    /// A query that gives this state in any lecture or book. One that is left running starts afresh.
    pub fn standing_alone(&self, is_paused: bool) -> String {
        let mut settings = self.settings_in_use();
        settings.set_number(Key::At, if is_paused { self.length() as f64 } else { 1.0 });
        let paused = settings.with(&[change(Key::Paused, &is_paused.to_string())]);
        paused.unwrap_or(settings).standing_alone()
    }

    pub fn link(&self) -> String {
        link::write(&self.pairs())
    }
}

fn skipped(settings: &Settings) -> u64 {
    settings.options().warm_up.max(settings.count(Key::BurnIn))
}

fn gives_step(settings: &Settings) -> bool {
    let is_number = |key: Key| settings.given(key).is_some();
    is_number(Key::Step) || ROW_STEPS.into_iter().any(is_number)
}

fn check_coordinate(settings: &Settings, run: &Run) -> Result<(), Error> {
    let most = run.rows.iter().map(|row| row.draws().columns.len()).min().unwrap_or(1);
    let whose = if run.rows[0].configuration.is_some() {
        "this target has coordinates"
    } else {
        "these draws have parameters"
    };
    let refuse = |key: Key| Err(settings.refuse(key, &format!("{whose} 1 to {most}.")));
    if settings.count(Key::Coordinate) as usize > most {
        return refuse(Key::Coordinate);
    } else if settings.paired()?.is_some_and(|paired| paired.iter().any(|&column| column >= most)) {
        return refuse(Key::Pairs);
    }
    for row in &run.rows {
        question::estimand(settings, row)?;
    }
    Ok(())
}
