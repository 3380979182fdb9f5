//! After a user's change to a model, whole frames go to the new posterior while the old picture
//! stays. That is several times as quick as sharing each frame with its painting.

use super::dom::now;
use super::widget::Widget;
use crate::lab::Lab;
use crate::settings::Change;
use web_sys::Element;

/// The milliseconds of a frame that paints nothing.
const SLICE: f64 = 10.0;
/// The most milliseconds that a picture stays before it gives way to what there is.
const LONGEST_WAIT: f64 = 75.0;

#[derive(Default)]
pub struct Refit {
    /// When the picture began to wait.
    since: Option<f64>,
    /// Whether the run has yet to catch up with the change, though a picture of it has been shown.
    is_unfinished: bool,
    /// Where the hand has got to meanwhile.
    next: Option<(Change, Option<Element>)>,
}

impl Widget {
    pub fn expect_refit(&mut self) {
        if self.lab.rows()[0].posterior().is_some() && self.lab.backlog() > 0 {
            self.refit.since.get_or_insert(now());
        }
    }

    /// True if the change has to wait for the one before it to be shown.
    pub fn defers_drag(&mut self, wanted: &Change, source: Option<&Element>) -> bool {
        let is_behind = self.refit.since.is_some() && self.edits.is_in_drag();
        self.refit.next = is_behind.then(|| (wanted.clone(), source.cloned()));
        is_behind
    }

    /// Makes the change that was waiting, if it is its turn or the hand has let go.
    pub fn resume_drag(&mut self, is_released: bool) {
        if (is_released || self.refit.since.is_none())
            && let Some((wanted, source)) = self.refit.next.take()
        {
            self.refit.since = None;
            self.drag_to(wanted, source.as_ref());
        }
    }

    /// True if that took the frame.
    pub fn refit(&mut self) -> bool {
        let start = now();
        self.resume_drag(false);
        if std::mem::take(&mut self.refit.is_unfinished) {
            self.expect_refit();
        }
        let Some(since) = self.refit.since else { return false };
        if start - since > LONGEST_WAIT || self.is_fit_to_show() {
            (self.refit.since, self.refit.is_unfinished) = (None, self.lab.backlog() > 0);
            self.touch();
            return false;
        }
        // The frame of the change has that to pay for too, and the layout of what it rewrote.
        let deadline = start + if start - since < SLICE { 0.4 * SLICE } else { SLICE };

        self.prepare(deadline);
        let backlog = self.lab.backlog();
        if now() < deadline {
            self.pace.take(&mut self.lab, backlog, deadline, Lab::catch_up);
        }
        while now() < deadline && !self.is_fit_to_show() && self.lab.work().is_some() {}
        true
    }

    fn is_fit_to_show(&mut self) -> bool {
        self.lab.plan(self.panels.needs, false);
        self.lab.is_fit_to_show()
    }

    pub fn has_drag_waiting(&self) -> bool {
        self.refit.next.is_some()
    }
}
