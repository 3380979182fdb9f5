//! The parameters' rows in the page. Only their cells are written as the draws change.

use super::dom::{self, Live};
use crate::plot::{self, View};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

pub struct Parameters {
    frame: Live,
    cells: Vec<Live>,
}

impl Parameters {
    pub fn new(element: &Element) -> Self {
        Self { frame: Live::find(element, "div"), cells: Vec::new() }
    }

    pub fn is_in_view(&self) -> bool {
        dom::is_in_view(&self.frame.element)
    }

    pub fn write(&mut self, view: &View) {
        let table = plot::parameters(view);
        let focused = dom::focused(&self.frame.element);
        let is_first = self.cells.is_empty();
        if self.frame.html(table.frame) {
            self.cells = dom::find_all(&self.frame.element, "[data-cell]").map(Live::of).collect();
            dom::keep_focus(&self.frame.element, focused);
        }
        for (cell, html) in self.cells.iter_mut().zip(table.cells) {
            cell.html(html);
        }
        // The details take some of the rows' room, and must not push their own row out of sight.
        if is_first
            && let Some(open) = dom::try_find(&self.frame.element, "tr:has([aria-pressed=true])")
        {
            let middle = self.frame.element.client_height() / 2;
            self.frame
                .element
                .set_scroll_top(open.unchecked_ref::<HtmlElement>().offset_top() - middle);
        }
    }
}
