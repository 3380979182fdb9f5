//! "Check your draws": the drops, pastes, buttons and menus that ask for a reading.

use super::import::{Request, size};
use super::widget::Widget;
use super::{dom, reading};
use crate::import::Corrections;
use crate::settings::Key;
use js_sys::Array;
use web_sys::{Element, Event};

/// A box would hang on more pasted text than this, so it is read at once.
const MOST_IN_THE_BOX: u32 = super::model_editor::MOST_IN_A_BOX as u32;
/// Less text, pasted outside any box, is more likely a slip of the hand than draws.
const LEAST_PASTED: u32 = 20;

impl Widget {
    /// True if the event was about the user's draws.
    pub fn handle_import(&mut self, kind: &str, event: &Event, target: &Element) -> bool {
        let is = |selector: &str| target.matches(selector).unwrap_or(false);
        match kind {
            "dragover" | "dragleave" | "drop" => {
                let is_wanted = self.takes_draws() && dom::carries_files(event);
                dom::toggle(&self.root, "data-dropping", is_wanted && kind == "dragover");
                if is_wanted {
                    event.prevent_default();
                }
                if is_wanted && kind == "drop" {
                    self.take_fresh(dom::sources_of(event));
                }
            }
            "paste" if self.takes_draws() => {
                let sources = dom::sources_of(event);
                let least = if is("#pasted, #data") { MOST_IN_THE_BOX } else { LEAST_PASTED };
                let is_text = sources.get(0).is_string();
                let is_for_a_box =
                    is("input, textarea") && !is("#pasted, #data, [type=file], [type=range]");
                if !is_for_a_box
                    && sources.length() > 0
                    && (!is_text || size(sources.get(0)) > least.into())
                {
                    event.prevent_default();
                    self.take_fresh(sources);
                }
            }
            "paste" => {}
            "change" if is("[type=file]") => self.take_fresh(dom::sources_of(event)),
            "change" if is("[data-correct]") => {
                let request = self.importer.shown.as_ref().map(|shown| shown.0.clone());
                self.correct(request.unwrap_or_default(), target);
            }
            "click" => {
                return target
                    .closest("button")
                    .ok()
                    .flatten()
                    .is_some_and(|button| self.click_import(&button));
            }
            _ => return false,
        }
        true
    }

    fn takes_draws(&self) -> bool {
        self.lab.settings().lists(Key::Controls, if self.takes_data() { "data" } else { "check" })
            != Some(false)
    }

    /// While a model is fitted, a table is its data, unless draws have been asked for.
    pub fn takes_data(&self) -> bool {
        self.lab.rows()[0].posterior().is_some() && !self.dialog.is_about_draws()
    }

    fn click_import(&mut self, button: &Element) -> bool {
        match dom::attribute(button, "data-do").as_str() {
            "check" => self.ask_for_draws(),
            "read-pasted" => {
                let pasted = dom::field(&dom::find(&self.root, "#pasted")).value();
                self.take_fresh(Array::of1(&pasted.into()));
            }
            "correct" => self.show_corrections(),
            "way-out" => self.correct(self.importer.request.clone(), button),
            "as-data" => {
                let sources = self.importer.request.sources.clone();
                self.dialog.close();
                self.act("fit");
                self.take_fresh(sources);
            }
            "stop-reading" => self.end_reading(None),
            "reopen" => self.begin_reading(self.importer.request.clone()),
            "unload" => self.close_draws(),
            _ => return false,
        }
        true
    }

    pub fn close_draws(&mut self) {
        let closed = self.importer.shown.as_ref().map(|shown| shown.0.clone());
        self.unload();
        self.importer.request = closed.unwrap_or_default();
        self.messages.offer(
            "Your draws are closed.",
            r#"<button data-do="reopen">Open them again</button>"#,
        );
        dom::focus(&dom::find(&self.root, "[data-do=check]"));
    }

    /// What was last pasted is there to be mended.
    fn ask_for_draws(&mut self) {
        self.dialog.show("Check your draws", include_str!("../../www/check.html"));
        let last = self.importer.request.sources.get(0);
        if last.is_string()
            && !self.importer.request.is_data
            && size(last.clone()) <= MOST_IN_THE_BOX.into()
        {
            dom::field(&dom::find(&self.root, "#pasted"))
                .set_value(&last.as_string().unwrap_or_default());
        }
    }

    pub fn show_corrections(&mut self) {
        if let Some((request, reading)) = &self.importer.shown {
            self.dialog.show("How it was read", &reading::form(reading, &request.corrections));
        }
    }

    fn take_fresh(&mut self, sources: Array) {
        if sources.length() > 0 {
            // A model that is being typed is what the table is for.
            self.commit_draft();
            let name = js_sys::Reflect::get(&sources.get(0), &"name".into())
                .ok()
                .and_then(|name| name.as_string());
            let is_a_page = |name: String| {
                [".md", ".markdown", ".html"]
                    .iter()
                    .any(|end| name.to_ascii_lowercase().ends_with(end))
            };
            let may_be_lecture = self.is_editing_lecture()
                || name.is_some_and(is_a_page)
                    && self.lab.settings().lists(Key::Controls, "add-stage") != Some(false);
            self.begin_reading(Request {
                may_be_lecture,
                sources,
                corrections: Corrections::default(),
                is_fresh: true,
                is_data: may_be_lecture || self.takes_data(),
            });
        }
    }

    /// `control` has the correction's key and value.
    fn correct(&mut self, mut request: Request, control: &Element) {
        match request
            .corrections
            .set(&dom::attribute(control, "data-correct"), &dom::field(control).value())
        {
            Ok(()) => self.begin_reading(request),
            Err(why) => self.end_reading(Some((why, String::new()))),
        }
    }
}
