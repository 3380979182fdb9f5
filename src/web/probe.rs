//! The values under the pointer, in a small card over a plot.

use super::dom::{self, Live};
use crate::plot::draw::Frame;
use crate::plot::figure::{Figure, Point, Reading};
use crate::text::escape;
use web_sys::Element;

pub const MARKUP: &str = r#"<div class="probe" aria-hidden="true" hidden><p></p></div>"#;

pub struct Probe {
    /// In pixels from the canvas's top left.
    pub at: Option<Point>,
    hair: Element,
    card: Live,
}

impl Probe {
    pub fn new(cell: &Element) -> Self {
        Self { at: None, hair: dom::find(cell, ".probe"), card: Live::find(cell, ".probe p") }
    }

    pub fn show(&mut self, figure: &Figure, frame: &Frame) {
        let [(left, right), (top, bottom)] = frame.bounds;
        let at = self.at.filter(|at| !figure.bare && (left..=right).contains(&at[0]));
        let readings = at.map(|at| figure.read(frame.data(at))).unwrap_or_default();
        dom::toggle(&self.hair, "hidden", readings.is_empty());
        let Some([x, y]) = at else { return };
        let line = |reading: &Reading| {
            let (ink, name) = (reading.ink.index(), escape(&reading.name));
            format!(
                r#"<span><i class="k{ink} dot"></i>{name}</span><b>{}</b>"#,
                escape(&reading.value)
            )
        };
        self.card.html(readings.iter().map(line).collect());
        let (from, to) = if figure.has_heights { (top, bottom) } else { (y, y) };
        for (property, pixels) in [("left", x), ("top", from), ("height", to - from)] {
            dom::set_style(&self.hair, property, &format!("{pixels}px"));
        }
        dom::toggle(&self.hair, "data-leftward", x > 0.5 * (left + right));
    }
}
