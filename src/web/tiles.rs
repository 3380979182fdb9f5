//! The read-outs of one row. Their buttons stay in place while the figures change, so that they
//! keep the focus.

use super::dom::Live;
use crate::plot::{self, Readout, View};
use crate::text::escape;
use web_sys::Element;

pub struct Tiles {
    pub row: usize,
    markup: Live,
    bodies: Vec<Live>,
}

impl Tiles {
    pub fn new(element: &Element, row: usize) -> Self {
        Self { row, markup: Live::find(element, ".tiles"), bodies: Vec::new() }
    }

    pub fn write(&mut self, view: &View) {
        let readouts = plot::readouts(view);
        let tile = |readout: &Readout| {
            format!(
                r#"<div class="tile" data-stat="{}"><button data-do="explain" title="{}">{}</button><div></div></div>"#,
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
            let gauge = readout.gauge.map(gauge).unwrap_or_default();
            body.html(format!(
                r#"<b>{}</b>{gauge}<small title="{1}">{1}</small>"#,
                readout.value,
                escape(&readout.beside)
            ));
        }
    }
}

fn gauge((rate, (low, high)): (f64, (f64, f64))) -> String {
    let [rate, low, high] = [rate, low, high].map(|share| (100.0 * share).round() as i32);
    format!(
        r#"<svg class="gauge" role="img" aria-label="The healthy range is {low} to {high}%" viewBox="-2 0 104 12" preserveAspectRatio="none"><path class="k3" d="M0 3h100v6H0z"/><path class="k5" d="M{low} 3H{high}v6H{low}z"/><path class="k1" d="M{} 0h4v12h-4z"/></svg>"#,
        rate - 2,
    )
}
