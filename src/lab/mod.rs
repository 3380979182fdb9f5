//! A figure's whole state: settings, the run that they give, and what has been worked out from it.

mod analysis;
mod companions;
mod edits;
mod estimates;
mod preparation;
mod verdict;

pub use analysis::{Analysis, Needs};
pub use edits::Edits;
pub use estimates::{Agreement, Precision, Shape, TOO_FEW, Window};
pub use verdict::{Evidence, Finding, Verdict, Warning, findings};

use crate::reference::Known;
use crate::run::{self, Plan, PlannedRow, Row, Run};
use crate::settings::{Change, Effect, Error, Key, ROW_STEPS, Settings, Value, link};
use crate::target::Target;
use crate::task::{Urgency, finish};
use crate::theory::{Exact, Kernel};
use preparation::{Preparing, prepare, with_fitted_steps};
use std::rc::Rc;

/// A change of settings replays at most this many draws, or this many steps of all walkers.
const MOST_REPLAYED: u64 = 100_000;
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

/// The read-outs of one row. Lists have one entry for each coordinate.
#[derive(Debug, Clone, PartialEq)]
pub struct Stats {
    pub draws: u64,
    pub evaluations: u64,
    pub divergences: u64,
    pub acceptance: Known,
    pub mean: Vec<Known>,
    pub variance: Vec<Known>,
    pub ess: Vec<Known>,
    pub mcse: Vec<Known>,
    pub rhat: Vec<Known>,
    pub distance: Vec<Known>,
    pub warnings: Vec<&'static str>,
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
        Self::after(settings, &[])
    }

    fn after(settings: Settings, earlier: &[PlannedRow]) -> Result<Self, Error> {
        let (plan, preparing) = prepare(Plan::draft(&settings, earlier)?)?;
        let run = Run::new(&plan)?;
        check_coordinate(&settings, &run)?;
        Ok(Self {
            goal: settings.count(Key::At),
            has_own_step: gives_step(&settings),
            settings: with_fitted_steps(settings, &plan),
            analyses: run.rows.iter().map(|_| Analysis::default()).collect(),
            late_refusal: None,
            turn: 0,
            plan,
            preparing,
            run,
        })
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

    pub fn analysis(&self, row: usize) -> &Analysis {
        &self.analyses[row]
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
        let goes_to_at = names_length || differs(Key::Lesson) || differs(Key::Stage);
        let length = goes_to_at.then(|| next.count(Key::At));
        self.change_to(next, length)
    }

    /// The length that a change of settings replays, where none is asked for.
    fn length_under(&self, next: &Settings) -> u64 {
        if self.only_trims(next) {
            self.length()
        } else if next.is_set(Key::Walkers) != self.settings.is_set(Key::Walkers) {
            1
        } else if next.is_set(Key::Walkers) {
            self.length().min(MOST_REPLAYED).min(MOST_WALKER_STEPS / next.count(Key::Walkers))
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
            let (plan, preparing) = prepare(Plan::draft(&next, &self.plan.rows)?)?;
            let run = Run::new(&plan)?;
            check_coordinate(&next, &run)?;
            (self.plan, self.preparing, self.late_refusal) = (plan, preparing, None);
            self.replace_run(run);
        }
        if next.get(Key::Coordinate) != self.settings.get(Key::Coordinate) {
            self.analyses.iter_mut().for_each(|analysis| analysis.shape = Default::default());
        }
        if [Key::Step]
            .into_iter()
            .chain(ROW_STEPS)
            .any(|key| next.get(key) != self.settings.get(key))
        {
            self.has_own_step = gives_step(&next);
        }
        self.settings = with_fitted_steps(next, &self.plan);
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

    fn replace_run(&mut self, run: Run) {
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
        self.goal = length.max(1);
        if self.goal >= self.run.length() {
            return;
        }
        if self.run.rewind(self.goal) {
            let analyses = std::mem::take(&mut self.analyses).into_iter().zip(&self.run.rows);
            self.analyses = analyses.map(|(analysis, row)| analysis.carried(row, row)).collect();
        } else if let Ok(run) = Run::new(&self.plan) {
            // This plan has run before, so it cannot be refused.
            self.replace_run(run);
        }
    }

    /// The length that is one step on or back. In a race, that is a step of the costliest row.
    pub fn one_step_away(&self, forward: bool) -> u64 {
        let cost =
            |row: &Row| row.chains.first().map_or(1, |chain| chain.evaluations() / chain.draws());
        let stride =
            if self.run.is_race() { self.rows().iter().map(cost).max().unwrap_or(1) } else { 1 };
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
        self.length() == self.settings.count(Key::At).min(self.settings.count(Key::Draws))
    }

    pub fn catch_up(&mut self, most: u64) {
        self.run.advance(self.backlog().min(most));
    }

    /// Takes this many steps in every chain, after any that a replay still owes.
    pub fn advance(&mut self, steps: u64) {
        self.run.advance(self.backlog().saturating_add(steps));
    }

    /// Starts the calculations that are needed and missing; with `renew`, the outdated ones too.
    pub fn plan(&mut self, needs: Needs, renew: bool) {
        let (axis, is_settled, fixed) =
            (self.axis(), self.backlog() == 0, Key::named(&self.run.compared));
        if renew {
            self.hear_witnesses();
        }
        let is_prepared = !self.is_preparing();
        let is_growing = !self.settings.is_set(Key::Paused) && self.run.room() > 0;
        for ((analysis, row), planned) in
            self.analyses.iter_mut().zip(&self.run.rows).zip(&self.plan.rows)
        {
            if is_prepared {
                analysis.plan_theory(row, needs);
            }
            if is_settled {
                analysis.plan_estimates(row, axis, needs, renew, is_growing);
            }
            if is_prepared
                && is_settled
                && renew
                && needs.has(Needs::ADVICE)
                && self.late_refusal.is_none()
            {
                analysis.plan_advice(row, planned, fixed);
            }
        }
    }

    /// Does a little of the most urgent calculation. `None` if there is none; else whether it ended.
    pub fn work(&mut self) -> Option<bool> {
        let (rows, is_preparing) = (self.analyses.len(), self.is_preparing());
        let (urgency, count) = (self.urgency_of_analyses(), Analysis::JOBS * rows);
        // What is missing comes in order. Renewals take turns, or a quick one would starve the rest.
        self.turn = self.turn.wrapping_add(1);
        if is_preparing && (urgency == Urgency::Idle || !self.turn.is_multiple_of(4)) {
            return self.prepare();
        }
        let mut urgent = (0..count)
            .filter(|job| self.analyses[job % rows].jobs()[job / rows].urgency() == urgency);
        let job = match urgency {
            Urgency::Idle => None,
            Urgency::Awaited => urgent.next(),
            Urgency::Renewing => {
                let renewing: Vec<usize> = urgent.collect();
                Some(renewing[self.turn % renewing.len()])
            }
        }?;
        self.analyses[job % rows].jobs()[job / rows].work()
    }

    fn urgency_of_analyses(&mut self) -> Urgency {
        self.analyses.iter_mut().map(Analysis::urgency).fold(Urgency::Idle, Urgency::max)
    }

    /// Whether a figure that was asked for has no value at all yet.
    pub fn is_waiting(&mut self) -> bool {
        self.is_preparing() || self.urgency_of_analyses() == Urgency::Awaited
    }

    pub fn is_busy(&mut self) -> bool {
        self.is_preparing() || self.urgency_of_analyses() != Urgency::Idle
    }

    /// Completes the plan, and any replay that this causes.
    pub fn settle(&mut self) {
        let length = self.run.length();
        self.finish_preparing();
        self.catch_up(length.saturating_sub(self.run.length()));
        self.hear_witnesses();
    }

    /// With its advice, which takes some trial runs.
    pub fn verdict(&mut self, row: usize) -> Verdict {
        self.settle();
        // The advice rests on the diagnostics, and those under way may be of fewer draws.
        for _ in 0..3 {
            self.plan(Needs::EXACT.and(Needs::ADVICE), true);
            while self.work().is_some() {}
        }
        self.verdict_so_far(row)
    }

    /// Up to date, whatever the background calculations have reached.
    pub fn stats(&mut self, row: usize) -> Stats {
        self.settle();
        // Two sets of scratch space at once would double the memory.
        self.analyses.iter_mut().for_each(Analysis::cancel_estimates);
        let row = &self.run.rows[row];
        let axes = || 0..row.target.dimension();
        let (precision, rhat) = (finish(Precision::of_all(row)), finish(Agreement::of(row)).rhat);
        let ess: Vec<Known> = precision.iter().map(|precision| precision.ess).collect();
        Stats {
            draws: row.draws(),
            evaluations: row.evaluations(),
            divergences: row.divergences(),
            acceptance: row.acceptance(),
            mean: axes().map(|axis| row.summary(axis).mean().ok_or(TOO_FEW)).collect(),
            variance: axes().map(|axis| row.summary(axis).variance().ok_or(TOO_FEW)).collect(),
            mcse: precision.iter().map(|precision| precision.mcse).collect(),
            distance: axes().map(|axis| row.distance(axis)).collect(),
            warnings: findings(row, Evidence { ess: &ess, rhat: &rhat })
                .iter()
                .map(Finding::code)
                .collect(),
            ess,
            rhat,
        }
    }

    pub fn exact(&self, row: usize) -> Exact {
        finish(self.exact_later(row)).1
    }

    /// For the settings as they are now, with the target whose truth goes with it.
    pub fn exact_later(&self, row: usize) -> impl Future<Output = (Rc<Target>, Exact)> + use<> {
        let (plan, as_now) = (self.plan.clone(), self.plan.rows[row].clone());
        async move {
            let planned = plan.completed().await.map_or(as_now, |plan| plan.rows[row].clone());
            let exact =
                Kernel::new(planned.target.clone(), run::proposal(&planned.settings)).exact().await;
            (planned.target, exact)
        }
    }

    pub fn csv(&self, row: usize) -> String {
        (0..).map_while(|piece| run::csv_piece(&self.run.rows[row], piece)).collect()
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
        settings.set_number(Key::At, self.length() as f64);
        settings.pairs()
    }

    pub fn link(&self) -> String {
        link::write(&self.pairs())
    }
}

fn gives_step(settings: &Settings) -> bool {
    let is_number = |key: Key| matches!(settings.get(key), Value::Number(_));
    is_number(Key::Step) || ROW_STEPS.into_iter().any(is_number)
}

fn check_coordinate(settings: &Settings, run: &Run) -> Result<(), Error> {
    let most = run.rows.iter().map(|row| row.target.dimension()).min().unwrap_or(1);
    match settings.count(Key::Coordinate) as usize > most {
        true => {
            Err(settings
                .refuse(Key::Coordinate, &format!("this target has coordinates 1 to {most}.")))
        }
        false => Ok(()),
    }
}
