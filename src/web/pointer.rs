//! What a pointer does on a plot: it reads values off, and may set the start, a step or the
//! burn-in, or move a point of the data.

use super::dom;
use super::plot::Plot;
use super::widget::Widget;

use crate::plot::figure::{Gesture, Space};
use crate::settings::{Change, Key, change};
use crate::text;
use web_sys::{Element, PointerEvent};

/// A pointer that moves less than this many pixels has clicked.
const SLOP: f64 = 5.0;
/// How near to a point a mouse and a finger take hold of it.
const REACH: [f64; 2] = [13.0, 26.0];
/// The most milliseconds that a tap lasts.
const TAP: f64 = 250.0;

pub struct Drag {
    plot: usize,
    from: [f64; 2],
    has_moved: bool,
    began_at: f64,
    held: Option<Held>,
}

/// A point of the data, in the hand.
struct Held {
    row: usize,
    /// Where it was taken.
    pixel: [f64; 2],
    dot: Element,
}

impl Drop for Held {
    fn drop(&mut self) {
        self.dot.remove();
    }
}

impl Widget {
    /// The plot from which a point has been taken, if one has.
    pub fn plot_in_hand(&self) -> Option<usize> {
        self.pointer.as_ref().filter(|drag| drag.held.is_some()).map(|drag| drag.plot)
    }

    /// A touch that turns into a scroll is cancelled by the browser, so nothing happens on the way down.
    pub fn point(&mut self, kind: &str, event: &PointerEvent, target: &Element) {
        let at = [event.offset_x(), event.offset_y()].map(f64::from);
        let is_touch = event.pointer_type() == "touch";
        // A finger hides what it is on, so its reading stays once it is lifted.
        match kind {
            "pointermove" if self.plot_in_hand().is_some() => self.panels.probe(None),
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
                    held: self.take_hold(plot, at, REACH[usize::from(is_touch)]),
                });
            if self.pointer.is_some() {
                _ = target.set_pointer_capture(event.pointer_id());
            }
            return;
        }
        let Some(mut drag) = self.pointer.take().filter(|_| kind != "pointercancel") else {
            let plot = self.panels.plot_of(target).map(|plot| &self.panels.plots[plot]);
            let is_near = plot.is_some_and(|plot| plot.handle_near(at, REACH[0]).is_some());
            dom::set_style(target, "cursor", if is_near { "grab" } else { "" });
            return;
        };
        let Some(plot) = self.panels.plots.get(drag.plot) else { return };
        drag.has_moved |= (at[0] - drag.from[0]).abs() > SLOP
            || event.pointer_type() == "mouse" && (at[1] - drag.from[1]).abs() > SLOP;
        let [x, y] = plot.frame.data(at);
        let wanted = match plot.gesture {
            _ if let Some(held) = &drag.held => {
                let moved = [0, 1].map(|axis| at[axis] - drag.from[axis]);
                drag.has_moved |= moved != [0.0; 2];
                self.move_held(held, plot, moved).filter(|_| drag.has_moved)
            }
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
            self.resume_drag(true);
            self.edits.release();
            self.touch();
        }
    }

    fn take_hold(&self, plot: usize, at: [f64; 2], reach: f64) -> Option<Held> {
        let plot = &self.panels.plots[plot];
        let (row, pixel) = plot.handle_near(at, reach)?;
        let dot = dom::insert(plot.canvas(), "afterend", "i")?;
        dom::set(&dot, "class", "held");
        let held = Held { row, pixel, dot };
        self.move_held(&held, plot, [0.0; 2]);
        Some(held)
    }

    /// By so many pixels from where it was taken.
    fn move_held(&self, held: &Held, plot: &Plot, by: [f64; 2]) -> Option<Change> {
        let gesture = plot.gesture;
        let is_free =
            |axis: usize| gesture == Gesture::MovesPoint || gesture == Gesture::MovesOutcome(axis);
        let room = plot.frame.room(Space::Data);
        let pixel = [0, 1].map(|axis| {
            (held.pixel[axis] + if is_free(axis) { by[axis] } else { 0.0 })
                .max(room[axis].0)
                .min(room[axis].1)
        });
        for (side, place) in ["left", "top"].into_iter().zip(pixel) {
            dom::set_style(&held.dot, side, &format!("{place}px"));
        }
        let [x, y] = plot.frame.data(pixel);
        match gesture {
            Gesture::MovesOutcome(axis) => self.lab.with_point_at(held.row, None, [x, y][axis]),
            // A drag that is meant to go straight up leaves the predictor as it was typed.
            _ => self.lab.with_point_at(held.row, (by[0].abs() > SLOP).then_some(x), y),
        }
    }
}
