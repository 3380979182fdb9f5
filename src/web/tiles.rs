//! The read-outs of one row. Their buttons stay in place while the figures change, so that they
//! keep the focus.

use super::dom::Live;
use crate::plot::{Readout, View};
use crate::text::escape;
use web_sys::Element;

pub struct Tiles {
    pub row: usize,
    make: fn(&View) -> Vec<Readout>,
    markup: Live,
    bodies: Vec<Live>,
}

impl Tiles {
    pub fn new(element: &Element, row: usize, make: fn(&View) -> Vec<Readout>) -> Self {
        Self { row, make, markup: Live::find(element, ".tiles"), bodies: Vec::new() }
    }

    pub fn write(&mut self, view: &View) {
        let readouts = (self.make)(view);
        let tile = |readout: &Readout| {
            format!(
                r#"<div class="tile{}" data-stat="{}"><button data-do="explain" title="{}">{}</button><div></div></div>"#,
                if readout.is_minor { " minor" } else { "" },
                readout.name,
                escape(readout.help),
                readout.label
            )
        };
        if self.markup.html(readouts.iter().map(tile).collect()) {
            let tiles = std::iter::successors(
                self.markup.element.first_element_child(),
                Element::next_element_sibling,
            );
            self.bodies = tiles.map(|tile| Live::find(&tile, "div")).collect();
        }
        for (body, readout) in self.bodies.iter_mut().zip(&readouts) {
            body.html(format!(
                r#"<b>{}</b><small>{}</small>"#,
                readout.value,
                escape(&readout.beside)
            ));
        }
    }
}
