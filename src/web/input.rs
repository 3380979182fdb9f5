//! What keys and buttons ask for.

use super::dom;
use super::editing;
use super::pace;
use super::widget::Widget;
use crate::lab::Edits;
use crate::settings::{Key, Remedy, change};
use crate::text;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, PointerEvent};

impl Widget {
    pub fn handle(&mut self, event: &Event, target: &Element) {
        let kind = event.type_();
        let is_in_draft = self.draft.as_ref() == Some(target);
        if !is_in_draft && ["input", "change", "click", "pointerdown"].contains(&kind.as_str()) {
            self.commit_draft();
        }
        if ["pointerdown", "keydown"].contains(&kind.as_str()) && self.pace.end_opening() {
            self.touch();
        }
        if self.handle_import(&kind, event, target)
            || self.handle_lecture(&kind, target)
            || self.handle_book(&kind, target)
        {
            return;
        }
        let is_slider = target.matches("[type=range]").unwrap_or(false);
        match kind.as_str() {
            "input" if target.id() == Key::Data.name() && dom::is_pasting(event) => {
                self.commit_box(target)
            }
            "input" if editing::is_box(target) => self.type_in(target),
            "change" | "focusout" if is_in_draft => self.commit_draft(),
            // A browser's own change event only repeats a commit that has been made.
            "change" if editing::is_box(target) && !event.is_trusted() => self.commit_box(target),
            "input" | "change" if is_slider => self.slide(target, kind == "change"),
            "change" if !editing::is_box(target) => self.choose(target),
            "input" | "change" | "focusout" => {}
            // A menu with a gallery opens that in place of its own list.
            "mousedown" if target.has_attribute("data-gallery") => event.prevent_default(),
            "mousedown" => {}
            "click" if target.has_attribute("data-gallery") => self.open_gallery(target),
            "click" => self.click(target),
            "keydown" => self.press(event.unchecked_ref(), target),
            "toggle" => self.controls.reveal_folded(target),
            "close" if !self.dialog.is_open() => self.dialog.close(),
            "close" => {}
            "fullscreenchange" => self.present(self.root.matches(":fullscreen").unwrap_or(false)),
            // The colour probes have a transition, so that any change of theme shows up here.
            "transitionend" => {
                self.panels.is_coloured = false;
                self.touch();
            }
            kind => self.point(kind, event.unchecked_ref(), target),
        }
        // Or the presenter's next Space would press that button again, and her clicker move that slider.
        let is_clicked = kind == "click" && event.unchecked_ref::<PointerEvent>().detail() > 0;
        let was_used = is_clicked
            && !self.dialog.is_open()
            && target.closest("button, [type=range]").is_ok_and(|found| found.is_some());
        if was_used && self.root.has_attribute("data-presenting") {
            dom::focus(&dom::find(&self.root, ".lab"));
        }
    }

    fn open_gallery(&mut self, menu: &Element) {
        // The dialog gives the focus back to where it was.
        dom::focus(menu);
        if let Some(key) = Key::named(&menu.id()) {
            self.dialog.gallery(key, &self.lab);
        }
    }

    fn click(&mut self, target: &Element) {
        let Ok(Some(button)) = target.closest("button") else { return };
        if let Some(remedy) = button.get_attribute("data-remedy") {
            return self.apply_remedy(Remedy::decode(&remedy), &button);
        }
        let value = dom::attribute(&button, "value");
        if let Some(key) = button.get_attribute("data-pick") {
            if key == Key::Lesson.name() && self.lab.loaded().is_some() {
                self.unload();
            }
            return self.request(self.lab.with_companions((key, Some(value))));
        }
        match (button.get_attribute("data-set"), dom::attribute(&button, "data-do").as_str()) {
            (Some(key), _) => self.request(vec![(key, Some(value)), change(Key::At, "1")]),
            (_, "predict") => {
                self.course.answer(value.parse().ok());
                self.show_settings(None);
                dom::focus(&dom::find(&self.root, ".lab"));
            }
            (_, "program") => self.dialog.program(&self.lab, value.parse().unwrap_or(0)),
            (_, "why") => {
                let is_open = !self.root.has_attribute("data-why");
                dom::toggle(&self.root, "data-why", is_open);
                dom::set(&button, "aria-expanded", if is_open { "true" } else { "false" });
            }
            (_, "explain") => {
                self.messages.explain(dom::attribute(&button, "title"));
                self.touch();
            }
            (
                _,
                action @ ("copy" | "offline" | "script" | "csv" | "png" | "svg" | "as-text"
                | "stan-file" | "save-field"),
            ) => self.dialog.act(action, &value, &self.lab, &self.panels, self.phase()),
            (_, action) => self.act(action),
        }
    }

    /// What a button or a key does.
    pub fn act(&mut self, action: &str) {
        let settings = self.lab.settings();
        let (key, value) = match action {
            "play" | "new-seed" | "faster" | "slower" | "step-once" | "back"
                if self.lab.loaded().is_some() =>
            {
                return;
            }
            "play" if self.is_running() => {
                if self.lab.seconds_behind() > pace::NOTICED {
                    self.lab.stop_replay();
                }
                (Key::Paused, "true".into())
            }
            "play" => {
                self.course.is_asking = false;
                if Some(self.lab.length()) == self.lab.run().limit {
                    self.reset();
                }
                (Key::Paused, "false".into())
            }
            "new-seed" => (Key::Seed, (2 + getrandom::u32().unwrap_or(0) % 999_998).to_string()),
            "faster" | "slower" => {
                let speed = settings.number(Key::Speed).min(2e6)
                    * if action == "faster" { 4.0 } else { 0.25 };
                (
                    Key::Speed,
                    if speed > 1e6 {
                        "max".into()
                    } else {
                        text::exact(text::round_to_digits(speed.max(0.5), 2))
                    },
                )
            }
            "earlier" | "later" => {
                let stage =
                    settings.count(Key::Stage) as usize + if action == "later" { 2 } else { 0 } - 1;
                if !(1..=settings.lesson().map_or(0, |lesson| lesson.stages.len())).contains(&stage)
                {
                    return;
                }
                (Key::Stage, stage.to_string())
            }
            "explore" if self.lab.loaded().is_some() => return self.close_draws(),
            "explore" if settings.is_model() && settings.lesson().is_none() => {
                return self.request(self.lab.with_companions(change(Key::Target, "")));
            }
            "explore" => (Key::Lesson, String::new()),
            "fit" if self.controls.model_editor.is_some() && settings.lesson().is_none() => return,
            "fit" | "own-model" => {
                if self.lab.loaded().is_some() {
                    self.close_draws();
                }
                return self.return_to_model();
            }
            "notation" => return self.show_notation(),
            "stan" => return self.show_stan(),
            "overview" => return self.dialog.gallery(Key::Lesson, &self.lab),
            "truth" => (Key::Truth, if settings.hides_truth() { "shown" } else { "hidden" }.into()),
            "all-figures" => (Key::AllFigures, (!settings.is_set(Key::AllFigures)).to_string()),
            "next-lesson" if let Some(next) = settings.next_lesson() => {
                (Key::Lesson, next.name.into())
            }
            "step-once" | "back" => {
                if self.lab.seconds_behind() > pace::NOTICED {
                    self.lab.stop_replay();
                }
                self.lab.seek(self.lab.one_step_away(action == "step-once"));
                self.pace.act_from(if dom::prefers_stillness() { 1.0 } else { 0.0 });
                self.pace.take(&mut self.lab, 100_000, dom::now() + 8.0, crate::lab::Lab::catch_up);
                return self
                    .request([Key::Paused, Key::Inspect].map(|key| change(key, "true")).into());
            }
            "undo" => return self.alter(None, Edits::undo),
            "redo" => return self.alter(None, Edits::redo),
            "metropolise" => return self.metropolise(),
            "reset" => return self.reset(),
            "share" => {
                self.dialog.share(&self.lab, &self.panels, self.is_page);
                return dom::find(&self.root, "dialog .share")
                    .insert_adjacent_html("beforebegin", self.unfinished_note())
                    .unwrap_or_default();
            }
            "help" => return self.dialog.help(self.keys_are_on),
            "close" => return self.dialog.close(),
            "present" => return self.present(!self.root.has_attribute("data-presenting")),
            _ => return,
        };
        self.request(vec![change(key, &value)]);
    }

    pub fn reset(&mut self) {
        self.lab.seek(1);
        self.messages.forget_verdicts();
        self.touch();
    }

    /// Where full screen is refused, as in a sandbox, the style sheet still fills the window.
    pub fn present(&mut self, on: bool) {
        dom::toggle(&self.root, "data-presenting", on);
        dom::set_full_screen(&self.root, on);
        self.panels.is_measured = false;
        self.touch();
    }

    /// Enter and Escape in a box. False for a key that has no use there.
    fn press_in_box(&mut self, event: &KeyboardEvent, field: &Element) -> bool {
        let has_lines =
            [Key::Matrix, Key::Model, Key::Data].iter().any(|key| field.id() == key.name())
                && !event.ctrl_key()
                && !event.meta_key();
        match event.key().as_str() {
            "Enter" if field.id() == "weights" => self.metropolise(),
            "Enter" if editing::is_box(field) && !event.shift_key() && !has_lines => {
                self.commit_draft()
            }
            "Escape" if self.is_edited(field) => self.cancel_box(field),
            _ => return false,
        }
        true
    }

    fn press(&mut self, event: &KeyboardEvent, target: &Element) {
        let is = |selector: &str| target.matches(selector).unwrap_or(false);
        if event.alt_key() || event.is_composing() || self.dialog.is_open() {
            return;
        } else if self.press_in_box(event, target) {
            return event.prevent_default();
        }
        let is_command = event.ctrl_key() || event.meta_key();
        // On the lessons' menu, which has the focus after a choice, Space is the presenter's.
        let opens_menu = event.key() == "Enter" || event.key() == " " && !is("[name=lesson]");
        if is("[data-gallery]") && opens_menu && !is_command && !event.shift_key() {
            event.prevent_default();
            return self.open_gallery(target);
        }
        let in_lesson = self.lab.settings().lesson().is_some();
        // A presenter's clicker has no other key with which to run a question, or to leave a lesson.
        let settings = self.lab.settings();
        let is_last = settings
            .lesson()
            .is_some_and(|lesson| lesson.stages.len() as u64 == settings.count(Key::Stage));
        let onward = match self.root.has_attribute("data-presenting") {
            true if self.course.is_asking => "play",
            true if settings.hides_truth() => "truth",
            true if is_last => "next-lesson",
            _ => "later",
        };
        let action = match event.key().to_ascii_lowercase().as_str() {
            // A draft has the box's own undo.
            "z" | "y" if is_command && (self.is_edited(target) || is("#weights")) => return,
            "z" if is_command && event.shift_key() && self.edits.can_redo() => "redo",
            "z" if is_command && !event.shift_key() && self.edits.can_undo() => "undo",
            "y" if event.ctrl_key() && self.edits.can_redo() => "redo",
            _ if is_command => return,
            "escape" if self.root.has_attribute("data-presenting") => "present",
            // A clicker has to work wherever the focus was left.
            "pagedown" if in_lesson => onward,
            "pageup" if in_lesson => "earlier",
            "arrowright" if in_lesson && !is("input,textarea,select:not([name=lesson])") => onward,
            "arrowleft" if in_lesson && !is("input,textarea,select:not([name=lesson])") => {
                "earlier"
            }
            " " if is("select:not([name=lesson])") => return,
            _ if is("[type=text],textarea,select:not([name=lesson])") || !self.keys_are_on => {
                return;
            }
            " " if !is("button,summary,[type=checkbox],[type=radio]") => "play",
            "." => "step-once",
            "," => "back",
            "+" | "=" => "faster",
            "-" => "slower",
            "h" if self.lab.settings().lists(Key::Controls, Key::Truth.name()) != Some(false) => {
                "truth"
            }
            "r" => "reset",
            "n" => "new-seed",
            "f" => "present",
            "s" => "share",
            "?" => "help",
            _ => return,
        };
        event.prevent_default();
        self.commit_draft();
        self.act(action);
    }
}
