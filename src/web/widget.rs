//! A running element: event → action → settings → run → picture.

use super::controls::Controls;
use super::course::Course;
use super::dialog::Dialog;
use super::dom::{self, now};
use super::import::Importer;
use super::messages::Messages;
use super::pace::Pace;
use super::panels::Panels;
use super::plot::{Age, Moment};
use super::shelf::Shelf;
use crate::lab::{Edits, Lab, Needs};
use crate::plot;
use crate::settings::{Address, Change, Error, Key, Layers, Settings};
use web_sys::{Element, ResizeObserver};

/// Milliseconds between rewrites of the read-outs, and between renewals of the diagnostics.
const WORDS_PERIOD: f64 = 120.0;
/// Milliseconds between two showings of loaded draws whose figures are still coming.
const COLUMNS_PERIOD: f64 = 500.0;
const RENEWAL_PERIOD: f64 = 200.0;
/// The share of a frame's budget that goes to renewing them.
const RENEWAL_SHARE: f64 = 0.12;
/// Plots out of view are painted once the settings have rested this long.
const REST: f64 = 25.0;

pub struct Widget {
    pub lab: Lab,
    pub layers: Layers,
    pub edits: Edits,
    /// The box that is being typed in.
    pub draft: Option<Element>,
    pub bad_attribute: Option<Error>,
    pub address: Address,
    pub root: Element,
    pub is_page: bool,
    pub pace: Pace,
    pub panels: Panels,
    pub controls: Controls,
    pub course: Course,
    pub dialog: Dialog,
    pub importer: Importer,
    pub shelf: Shelf,
    pub messages: Messages,
    pub pointer: Option<super::pointer::Drag>,
    pub refit: super::refit::Refit,
    /// The user's own model and table, while something else is on show.
    pub model_aside: Option<[String; 2]>,
    pub keys_are_on: bool,
    /// Counts changes of settings.
    pub revision: u32,
    /// Everything has to be shown afresh in the next frame.
    is_urgent: bool,
    is_written: bool,
    was_acting: bool,
    written_at: f64,
    renewed_at: f64,
    /// When the figures of loaded draws were last shown while others were still coming.
    partly_shown_at: f64,
    changed_at: f64,
    /// The recent cost of showing a frame.
    show_cost: f64,
}

impl Widget {
    pub fn new(
        lab: Lab,
        layers: Layers,
        root: Element,
        is_page: bool,
        observer: ResizeObserver,
        messages: Messages,
    ) -> Self {
        let mut widget = Self {
            panels: Panels::new(&root, observer),
            controls: Controls::new(&root),
            course: Course::new(&root),
            dialog: Dialog::new(&root),
            importer: Importer::new(&root),
            shelf: Shelf::new(is_page),
            address: Address::new(Self::lasting_pairs(&lab), lab.settings()),
            edits: Edits::default(),
            draft: None,
            bad_attribute: None,
            layers,
            pace: Pace::default(),
            pointer: None,
            refit: Default::default(),
            model_aside: None,
            keys_are_on: true,
            revision: 0,
            is_urgent: true,
            is_written: false,
            was_acting: false,
            written_at: 0.0,
            renewed_at: 0.0,
            partly_shown_at: f64::NEG_INFINITY,
            changed_at: 0.0,
            show_cost: 2.0,
            lab,
            root,
            is_page,
            messages,
        };
        widget.controls.unfold(&widget.lab);
        widget.course.enter(&widget.lab);
        widget.show_settings(None);
        widget.write();
        widget
    }

    /// Does something to the lab, and shows what came of it. `source` is the input that the change
    /// comes from, if its contents are to be left alone.
    pub fn alter<T>(
        &mut self,
        source: Option<&Element>,
        action: impl FnOnce(&mut Edits, &mut Lab) -> T,
    ) -> T {
        let before = self.lab.settings().clone();
        let outcome = action(&mut self.edits, &mut self.lab);
        self.show_change(&before, source);
        self.expect_refit();
        outcome
    }

    pub fn show_change(&mut self, before: &Settings, source: Option<&Element>) {
        let changes = before.changes_to(self.lab.settings());
        let changed = |key: Key| self.lab.settings().get(key) != before.get(key);
        let is_new_stage = changed(Key::Lesson) || changed(Key::Stage) || changed(Key::Lecture);
        if is_new_stage || changed(Key::Target) {
            self.controls.unfold(&self.lab);
        }
        if is_new_stage {
            self.course.enter(&self.lab);
        }
        if changed(Key::Theme) {
            self.panels.is_coloured = false;
        }
        if self.dialog.is_open() && !self.dialog.is_about_draws() {
            self.dialog.close();
        }
        if !changes.is_empty() {
            self.revision += 1;
            self.layers.change(changes);
        }
        self.bad_attribute = None;
        self.pace.end_opening();
        self.pace.forget_cost();
        self.messages.clear_error();
        self.messages.forget_verdicts();
        self.show_settings(source);
    }

    /// A script's change. An error changes nothing.
    pub fn set(&mut self, changes: &[Change]) -> Result<(), Error> {
        let before = self.lab.settings().clone();
        self.edits.by_script(&mut self.lab, |lab| lab.set(changes))?;
        self.course.is_asking = false;
        self.show_change(&before, None);
        Ok(())
    }

    /// The keys for the address bar, where a running chain's length would be stale at once.
    pub fn lasting_pairs(lab: &Lab) -> Vec<(String, String)> {
        let mut pairs = lab.pairs();
        pairs.retain(|pair| pair.0 != Key::At.name() || !Pace::is_playing(lab));
        pairs
    }

    /// Works on the starts, the steps and the truth until the deadline.
    pub fn prepare(&mut self, deadline: f64) {
        while self.lab.is_preparing() && now() < deadline {
            if self.lab.prepare() == Some(true) {
                self.show_prepared();
            }
        }
    }

    /// A stage of the preparation may have brought a step, a truth or a refusal.
    pub fn show_prepared(&mut self) {
        self.hear_late_refusal();
        self.pace.forget_cost();
        self.show_settings(None);
    }

    /// True once the verdict is complete; for a run that stands still, up to date too.
    pub fn work_toward_verdict(&mut self, deadline: f64) -> bool {
        self.prepare(deadline);
        let backlog = self.lab.backlog();
        self.pace.take(&mut self.lab, backlog, deadline, Lab::catch_up);
        while self.lab.backlog() == 0 && now() < deadline {
            self.lab.plan(self.panels.needs.and(Needs::EXACT), true);
            let is_done = if Pace::is_playing(&self.lab) {
                !self.lab.is_waiting()
            } else {
                !self.lab.is_busy()
            };
            if is_done {
                self.touch();
                return true;
            }
            self.calculate(false, deadline, 0.0);
        }
        false
    }

    pub fn show_settings(&mut self, source: Option<&Element>) {
        let focused = dom::focused(&self.root);
        dom::toggle(&self.root, "data-loaded", self.lab.loaded().is_some());
        dom::toggle(&self.root, "data-model", self.lab.rows()[0].posterior().is_some());
        dom::set(&self.root, "data-theme", self.lab.settings().text(Key::Theme));
        dom::toggle(&self.root, "data-compare", self.lab.rows().len() > 1);
        self.controls.update(&self.lab, self.is_inspecting(), source.or(self.draft.as_ref()));
        self.controls.update_history(self.lab.settings(), &self.edits);
        self.controls.update_play(self.is_running());
        self.course.update(self.lab.settings());
        self.show_shelf();
        self.messages.show_refusals();
        self.arrange();
        dom::keep_focus(&self.root, focused);
    }

    fn arrange(&mut self) {
        self.was_acting = self.is_inspecting();
        self.panels.arrange(&self.lab, self.was_acting);
        self.touch();
    }

    pub fn phase(&self) -> Option<f64> {
        self.pace.phase(&self.lab)
    }

    /// Whether steps are acted out because that was asked for. The slow opening keeps the usual panels.
    pub fn is_inspecting(&self) -> bool {
        self.phase().is_some() && !self.pace.is_opening()
    }

    /// Whether there is anything for Pause to stop.
    pub fn is_running(&self) -> bool {
        Pace::is_running(&self.lab) && !self.course.is_asking
    }

    /// Asks for everything to be shown afresh.
    pub fn touch(&mut self) {
        self.is_urgent = true;
        self.outdate(Age::Wrong);
    }

    /// Leaves little of the next frame to calculations, since it will lay out a whole new page.
    pub fn expect_dear_frame(&mut self) {
        self.show_cost = self.show_cost.max(16.0);
    }

    /// One frame's work, in about `budget` milliseconds. True if it wants another frame.
    pub fn frame(&mut self, elapsed: f64, budget: f64, is_awake: bool) -> bool {
        if self.refit() {
            return true;
        }
        let start = now();

        let spare = (budget - self.show_cost).max(0.25 * budget);
        let is_exporting = self.serve_dialog(start + budget);
        // The run holds still under a dialog, so that the link and the exports are of one state.
        if self.course.is_asking && self.lab.length() > self.course.asked_at {
            self.course.answer(None);
            self.course.update(self.lab.settings());
        }
        let is_held = self.dialog.is_open() || !is_awake || self.course.is_asking;
        let for_steps =
            if self.lab.is_waiting() { 0.3 * spare } else { spare - RENEWAL_SHARE * budget };
        let progress = |widget: &Self| (widget.lab.run().length(), widget.phase().map(plot::beat));
        let before = progress(self);
        let elapsed = if is_held || self.has_drag_waiting() { 0.0 } else { elapsed };
        if self.pace.tick(&mut self.lab, elapsed, start + for_steps) {
            self.panels.outdate(Age::Behind);
            // While one step is acted out, the words change only as it passes from one part to the next.
            self.is_written &= progress(self) == before;
        }
        if self.is_inspecting() != self.was_acting {
            self.arrange();
        }

        let is_moving = !is_held && Pace::is_playing(&self.lab) || self.lab.backlog() > 0;
        self.calculate(is_moving, start + spare, RENEWAL_SHARE * budget);
        let (unseen, patience) = match is_moving || !is_awake {
            true => (Age::Wrong, 0.4 * budget),
            false => (Age::Behind, f64::INFINITY),
        };
        self.show(is_moving, unseen, patience);
        // A calculation that has just ended may have been begun on fewer draws.
        self.lab.plan(self.panels.needs, !is_moving);

        let is_acting = !is_held && self.phase().is_some_and(|phase| phase < 1.0);
        let is_behind = self.lab.is_busy()
            || self.panels.age() >= unseen
            || self.panels.is_easing()
            || self.messages.has_news();
        is_moving || is_acting || is_exporting || is_behind || self.has_drag_waiting()
    }

    fn outdate(&mut self, age: Age) {
        self.panels.outdate(age);
        self.is_written = false;
    }

    /// Whether something that was last done at that time should be done now. Only a fast run has to wait.
    fn is_due(&self, is_moving: bool, last: f64, period: f64) -> bool {
        self.is_urgent || !is_moving || self.phase().is_some() || now() - last > period
    }

    /// A missing figure gets all the time until the deadline; renewing one is never in a hurry.
    fn calculate(&mut self, is_moving: bool, deadline: f64, least: f64) {
        let renews = self.is_due(is_moving, self.renewed_at, RENEWAL_PERIOD);
        self.lab.plan(self.panels.needs, renews);
        self.renewed_at = if renews { now() } else { self.renewed_at };
        let deadline =
            (now() + least).max(if self.lab.is_waiting() || !is_moving { deadline } else { 0.0 });
        while self.lab.is_busy() && now() < deadline {
            let (was_waiting, was_preparing) = (self.lab.is_waiting(), self.lab.is_preparing());
            if self.lab.work() == Some(true) {
                if was_preparing {
                    self.show_prepared();
                    self.lab.plan(self.panels.needs, true);
                }
                if self.holds_back_result() {
                    continue;
                }
                self.outdate(if was_waiting { Age::Wrong } else { Age::Behind });
                self.written_at = if was_waiting { 0.0 } else { self.written_at };
            }
        }
    }

    /// Showing each column of a wide file as it is done would take longer than working them out.
    fn holds_back_result(&mut self) -> bool {
        if self.lab.loaded().is_none() || !self.lab.is_waiting() {
            return false;
        }
        let is_too_soon = now() - self.partly_shown_at < COLUMNS_PERIOD;
        self.partly_shown_at = if is_too_soon { self.partly_shown_at } else { now() };
        is_too_soon
    }

    /// After `patience` milliseconds, plots wait for the next frame, unless settings have changed.
    fn show(&mut self, is_moving: bool, unseen: Age, patience: f64) {
        let start = now();
        self.changed_at = if self.is_urgent { start } else { self.changed_at };
        let in_hand = self.plot_in_hand();
        self.panels
            .plots
            .iter_mut()
            .enumerate()
            .for_each(|(index, plot)| plot.axes.is_pinned = in_hand == Some(index));
        if self.panels.age() > Age::Current {
            let deadline = if self.is_urgent { f64::INFINITY } else { start + patience };
            self.panels.paint(
                &self.lab,
                Moment { phase: self.phase(), is_in_drag: self.edits.is_in_drag() },
                Some(unseen).filter(|_| start - self.changed_at > REST),
                deadline,
            );
        }
        let has_news = self.is_urgent || !self.is_written || self.messages.has_news();
        if has_news && self.is_due(is_moving, self.written_at, WORDS_PERIOD) {
            self.write();
        }
        self.show_cost += 0.2 * (now() - start - self.show_cost);
        self.is_urgent = false;
    }

    fn write(&mut self) {
        self.panels.write(&self.lab, self.phase());
        self.messages.write(&self.lab, self.pace.is_opening());
        self.controls.update_play(self.is_running());
        (self.is_written, self.written_at) = (true, now());
    }
}
