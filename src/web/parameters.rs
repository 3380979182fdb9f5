//! The parameters' rows in the page. Only their cells are written as the draws change.

use super::dom::{self, Live};
use crate::plot::{self, View};
use web_sys::Element;

pub struct Parameters {
    frame: Live,
    cells: Vec<Live>,
}

impl Parameters {
    pub fn new(element: &Element) -> Self {
        Self { frame: Live::find(element, "div"), cells: Vec::new() }
    }

    pub fn write(&mut self, view: &View) {
        let table = plot::parameters(view);
        let focused = dom::focused(&self.frame.element);
        if self.frame.html(table.frame) {
            self.cells = dom::find_all(&self.frame.element, "[data-cell]").map(Live::of).collect();
            dom::keep_focus(&self.frame.element, focused);
        }
        for (cell, html) in self.cells.iter_mut().zip(table.cells) {
            cell.html(html);
        }
    }
}
