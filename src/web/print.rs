//! Readies the figure for printing.

use super::dom::now;
use super::pace::Pace;
use super::widget::Widget;
use super::{Controller, paper};
use crate::lab::Lab;
use crate::settings::Key;
use wasm_bindgen::prelude::*;

/// A figure that has never been on screen prints what it would show after this many seconds.
const PREVIEW: f64 = 10.0;
/// The most milliseconds that printing waits for those draws, and for the calculations.
const DRAWS_PATIENCE: f64 = 1000.0;
const PATIENCE: f64 = 5000.0;

#[wasm_bindgen]
impl Controller {
    #[wasm_bindgen(js_name = beforePrint)]
    pub fn before_print(&mut self) {
        self.after_print();
        self.state.iter_mut().for_each(Widget::print);
    }

    #[wasm_bindgen(js_name = afterPrint)]
    pub fn after_print(&mut self) {
        self.root.previous_element_sibling().inspect(|paper| paper.remove());
    }
}

impl Widget {
    fn print(&mut self) {
        let deadline = now() + PATIENCE;
        self.prepare(deadline);
        let is_unseen = Pace::is_playing(&self.lab) && self.lab.length() == 1;
        if is_unseen {
            let draws = (PREVIEW * self.lab.settings().number(Key::Speed)).min(1e5) as u64;
            self.pace.take(&mut self.lab, draws.max(1) - 1, now() + DRAWS_PATIENCE, Lab::advance);
        }
        self.finish_figures(deadline);
        paper::lay_out(&self.lab, &self.root, self.phase().map(|_| 1.0));
        if is_unseen {
            self.lab.seek(1);
        }
        self.touch();
    }

    /// Completes the replay and every calculation on show, as far as the deadline allows.
    fn finish_figures(&mut self, deadline: f64) {
        let backlog = self.lab.backlog();
        self.pace.take(&mut self.lab, backlog, deadline, Lab::catch_up);
        while !self.has_finished_figures() && self.lab.backlog() == 0 && now() < deadline {
            while now() < deadline && self.lab.work().is_some() {}
        }
    }

    /// Starts whatever calculation is missing or outdated.
    pub fn has_finished_figures(&mut self) -> bool {
        self.lab.plan(self.panels.needs, true);
        self.lab.backlog() == 0 && !self.lab.is_busy()
    }
}
