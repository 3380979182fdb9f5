//! What a pointer does on a plot: it reads values off, and may set the start, a step or the burn-in.

use super::widget::Widget;
use crate::plot::figure::Gesture;
use crate::settings::{Key, change};
use crate::text;
use web_sys::{Element, PointerEvent};

/// A pointer that moves less than this many pixels has clicked.
const SLOP: f64 = 5.0;
/// The most milliseconds that a tap lasts.
const TAP: f64 = 250.0;

pub struct Drag {
    plot: usize,
    from: [f64; 2],
    has_moved: bool,
    began_at: f64,
}

impl Widget {
    /// A touch that turns into a scroll is cancelled by the browser, so nothing happens on the way down.
    pub fn point(&mut self, kind: &str, event: &PointerEvent, target: &Element) {
        let at = [event.offset_x(), event.offset_y()].map(f64::from);
        let is_touch = event.pointer_type() == "touch";
        // A finger hides what it is on, so its reading stays once it is lifted.
        match kind {
            "pointerdown" | "pointermove" => self.panels.probe(Some((target, at))),
            "pointerout" if is_touch => return,
            "pointerout" => return self.panels.probe(None),
            "pointercancel" => self.panels.probe(None),
            _ => {}
        }
        if kind == "pointerdown" {
            self.pointer =
                self.panels.plot_of(target).filter(|_| event.button() == 0).map(|plot| Drag {
                    plot,
                    from: at,
                    has_moved: false,
                    began_at: event.time_stamp(),
                });
            if self.pointer.is_some() {
                _ = target.set_pointer_capture(event.pointer_id());
            }
            return;
        }
        let Some(mut drag) = self.pointer.take().filter(|_| kind != "pointercancel") else {
            return;
        };
        let Some(plot) = self.panels.plots.get(drag.plot) else { return };
        drag.has_moved |= (at[0] - drag.from[0]).abs() > SLOP
            || event.pointer_type() == "mouse" && (at[1] - drag.from[1]).abs() > SLOP;
        let [x, y] = plot.frame.data(at);
        let wanted = match plot.gesture {
            _ if kind == "pointermove" && !drag.has_moved => None,
            // Holding a finger, or sliding it along, is how one reads a plot on a phone.
            Gesture::SetsStart
                if is_touch && (drag.has_moved || event.time_stamp() - drag.began_at > TAP) =>
            {
                None
            }
            Gesture::SetsStart if self.lab.rows()[plot.row].draws().columns.len() > 1 => {
                Some(change(Key::Start, &format!("{}, {}", text::exact(x), text::exact(y))))
            }
            Gesture::SetsStart => Some(change(Key::Start, &text::exact(x))),
            Gesture::DragsBurnIn if drag.has_moved => {
                Some(change(Key::BurnIn, &text::exact(x.round().min(self.lab.length() as f64))))
            }
            Gesture::SetsStep => Some(change(Key::Step, &text::exact(x))),
            Gesture::SetsGlobalWidth => Some(change(Key::GlobalSd, &text::exact(x))),
            _ => None,
        };
        self.pointer = (kind == "pointermove").then_some(drag);
        if let Some(wanted) = wanted {
            self.drag_to(wanted, None);
        }
        if self.pointer.is_none() {
            self.edits.release();
            self.touch();
        }
    }
}
