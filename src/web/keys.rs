//! Which keys are the figure's own, and so are kept from the page around it.

use wasm_bindgen::prelude::*;
use web_sys::{Element, KeyboardEvent};

/// Asked once the figure's own handlers have seen the key go down on `target`.
#[wasm_bindgen(js_name = usesKey)]
pub fn uses_key(event: &KeyboardEvent, target: &Element) -> bool {
    let is = |selector: &str| target.matches(selector).unwrap_or(false);
    if event.default_prevented() || is("dialog, dialog *") {
        return true;
    }
    let key = event.key();
    let is_character = key.chars().count() == 1;
    let is_sideways = matches!(&key[..], "ArrowLeft" | "ArrowRight");
    // Page Up and Page Down are left out, because a presenter's clicker sends them.
    let is_move = is_sideways || matches!(&key[..], "ArrowUp" | "ArrowDown" | "Home" | "End");
    // Windows reports AltGr as Control with Alt.
    let is_command = event.meta_key() || event.ctrl_key() && !event.alt_key();
    if is("textarea, [type=text]") {
        let is_edit = is_move || matches!(&key[..], "Backspace" | "Delete" | "Insert");
        if is_command {
            return is_edit || is_character && "acvxyz".contains(&key.to_ascii_lowercase());
        }
        let is_composed = event.is_composing() || matches!(&key[..], "Dead" | "Process");
        return is_edit || is_character || is_composed || key == "Enter";
    }
    if is_command {
        return false;
    }
    let is_enter = key == "Enter" && !event.shift_key();
    is("select") && (is_move || is_character || is_enter)
        || is("[type=range], [type=radio]") && is_move
        || is("button, summary, [type=checkbox], [type=radio]") && key == " "
        || is("button, summary, a") && is_enter
        || is_sideways && !is(".lab") && target.scroll_width() > target.client_width()
}
