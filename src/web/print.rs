//! The figure on paper.

use super::Controller;
use super::widget::Widget;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Controller {
    #[wasm_bindgen(js_name = beforePrint)]
    pub fn before_print(&mut self) {
        self.state.iter_mut().for_each(Widget::show_all);
    }
}
