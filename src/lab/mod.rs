//! A figure's whole state: settings, the run that they give, and what has been worked out from it.

mod estimates;
mod study;
mod warnings;

pub use estimates::{Precision, Shape, TOO_FEW};
pub use study::{Needs, Study};
pub use warnings::{Warning, warnings};

use crate::run::{self, Row, Run};
use crate::settings::{Change, Effect, Error, Key, Settings, link};
use crate::task::{Urgency, finish};
use crate::theory::{Exact, Kernel};
use crate::truth::Known;

/// A change of settings replays at most this many draws, or this many steps of all walkers.
pub const MOST_REPLAYED: u64 = 100_000;
const MOST_WALKER_STEPS: u64 = 50_000_000;

pub struct Lab {
    settings: Settings,
    run: Run,
    /// The length that a replay, or `at`, has yet to reach.
    goal: u64,
    studies: Vec<Study>,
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
        lab.catch_up(u64::MAX);
        Ok(lab)
    }

    /// The draws that `at` asks for are left to [`Lab::catch_up`].
    pub fn new(settings: Settings) -> Result<Self, Error> {
        let run = Run::new(&settings, &[])?;
        check_coordinate(&settings, &run)?;
        let studies = run.rows.iter().map(|_| Study::default()).collect();
        Ok(Self { goal: settings.count(Key::At), settings, run, studies })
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

    pub fn study(&self, row: usize) -> &Study {
        &self.studies[row]
    }

    /// The coordinate that one-dimensional views follow, counted from 0.
    pub fn axis(&self) -> usize {
        self.settings.count(Key::Coordinate) as usize - 1
    }

    /// Changes settings, and starts a replay if the draws depend on them. An error changes nothing.
    pub fn set(&mut self, changes: &[Change]) -> Result<(), Error> {
        let next = self.settings.with(changes)?;
        let differs = |key: Key| next.get(key) != self.settings.get(key);
        let same_run =
            next.agrees(&self.settings, Effect::Target) && next.agrees(&self.settings, Effect::Run);
        let goal = match () {
            _ if differs(Key::Lesson)
                || differs(Key::Stage)
                || changes.iter().any(|change| change.0 == Key::At.name()) =>
            {
                next.count(Key::At)
            }
            _ if same_run || self.only_trims(&next) => self.length(),
            _ if next.is_set(Key::Walkers) != self.settings.is_set(Key::Walkers) => 1,
            _ if next.is_set(Key::Walkers) => {
                self.length().min(MOST_REPLAYED).min(MOST_WALKER_STEPS / next.count(Key::Walkers))
            }
            _ => self.length().min(MOST_REPLAYED),
        };
        if same_run && goal >= self.run.length() {
            check_coordinate(&next, &self.run)?;
            if differs(Key::Coordinate) {
                self.studies.iter_mut().for_each(Study::forget_draws);
            }
        } else {
            self.restart(&next)?;
        }
        (self.settings, self.goal) = (next, goal);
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

    fn restart(&mut self, settings: &Settings) -> Result<(), Error> {
        let run = Run::new(settings, &self.run.rows)?;
        check_coordinate(settings, &run)?;
        let mut earlier = std::mem::take(&mut self.studies).into_iter().zip(&self.run.rows);
        let study = |row| {
            earlier.next().map_or_else(Study::default, |(study, before)| study.carried(before, row))
        };
        self.studies = run.rows.iter().map(study).collect();
        self.run = run;
        Ok(())
    }

    /// Starts moving to this length; going back replays the seed.
    pub fn seek(&mut self, length: u64) {
        if length < self.run.length() {
            // These settings have run before, so they cannot be refused.
            _ = self.restart(&self.settings.clone());
        }
        self.goal = length.max(1);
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

    pub fn catch_up(&mut self, most: u64) {
        self.run.advance(self.backlog().min(most));
    }

    /// Takes this many steps in every chain, after any that a replay still owes.
    pub fn advance(&mut self, steps: u64) {
        self.run.advance(self.backlog().saturating_add(steps));
    }

    /// Starts the calculations that are needed and missing; with `renew`, the outdated ones too.
    pub fn plan(&mut self, needs: Needs, renew: bool) {
        let (axis, settled) = (self.axis(), self.backlog() == 0);
        for (study, row) in self.studies.iter_mut().zip(&self.run.rows) {
            study.plan_theory(row, needs);
            if settled {
                study.plan_estimates(row, axis, needs, renew);
            }
        }
    }

    /// Does a little of the most urgent calculation. `None` if there is none; else whether it ended.
    pub fn work(&mut self) -> Option<bool> {
        (0..Study::JOBS).find_map(|job| self.studies.iter_mut().find_map(|study| study.work(job)))
    }

    /// Whether a figure that was asked for has no value at all yet.
    pub fn is_waiting(&self) -> bool {
        self.studies.iter().any(|study| study.urgency() == Urgency::Awaited)
    }

    pub fn is_busy(&self) -> bool {
        self.studies.iter().any(|study| study.urgency() != Urgency::Idle)
    }

    /// Up to date, whatever the background calculations have reached.
    pub fn stats(&mut self, row: usize) -> Stats {
        // Two sets of scratch space at once would double the memory.
        self.studies.iter_mut().for_each(|study| study.shape.cancel());
        let row = &self.run.rows[row];
        let axes = || 0..row.target.dimension();
        let precision: Vec<Precision> =
            axes().map(|axis| finish(Precision::of(row, axis))).collect();
        let rhat: Vec<Known> =
            axes().map(|axis| finish(Shape::of(row, axis, Needs::RHAT)).rhat).collect();
        let seen: Vec<_> = axes().map(|axis| (axis, precision[axis].ess, rhat[axis])).collect();
        Stats {
            draws: row.draws(),
            evaluations: row.evaluations(),
            divergences: row.divergences(),
            acceptance: row.acceptance(),
            mean: axes().map(|axis| row.summary(axis).mean().ok_or(TOO_FEW)).collect(),
            variance: axes().map(|axis| row.summary(axis).variance().ok_or(TOO_FEW)).collect(),
            ess: precision.iter().map(|precision| precision.ess).collect(),
            mcse: precision.iter().map(|precision| precision.mcse).collect(),
            distance: axes().map(|axis| row.distance(axis)).collect(),
            warnings: warnings(row, &seen, None).iter().map(|warning| warning.code).collect(),
            rhat,
        }
    }

    pub fn exact(&self, row: usize) -> Exact {
        finish(Kernel::of(&self.run.rows[row]).exact())
    }

    pub fn csv(&self, row: usize) -> String {
        (0..).map_while(|piece| run::csv_piece(&self.run.rows[row], piece)).collect()
    }

    /// The keys and values that reopen this state.
    pub fn pairs(&self) -> Vec<(String, String)> {
        let mut settings = self.settings.clone();
        settings.set_count(Key::At, self.length());
        settings.pairs()
    }

    pub fn link(&self) -> String {
        link::write(&self.pairs())
    }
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
