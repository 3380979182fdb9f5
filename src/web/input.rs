//! What pointers, keys and form controls ask for.

use super::control;
use super::dom;
use super::editor;
use super::widget::Widget;
use crate::plot::{self, figure::Gesture};
use crate::settings::{Change, Error, Key, Kind, Remedy, change, formula_key_named};
use crate::text;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, KeyboardEvent, PointerEvent};

/// A pointer that moves less than this many pixels has clicked.
const SLOP: f64 = 5.0;

pub struct Drag {
    plot: usize,
    from: [f64; 2],
    has_moved: bool,
}

impl Widget {
    pub fn handle(&mut self, event: &Event, target: &Element) {
        match event.type_().as_str() {
            kind @ ("input" | "change") => self.edit(target, kind == "change"),
            "click" => self.click(target),
            "keydown" => self.press(event.unchecked_ref(), target),
            "close" if !self.dialog.is_open() => self.dialog.close(),
            "close" => {}
            "fullscreenchange" => self.present(self.root.matches(":fullscreen").unwrap_or(false)),
            // The colour probes have a transition, so that any change of theme shows up here.
            "transitionend" => {
                self.board.is_coloured = false;
                self.touch();
            }
            kind => self.point(kind, event.unchecked_ref(), target),
        }
    }

    fn edit(&mut self, input: &Element, is_final: bool) {
        let (name, typed) = (dom::attribute(input, "name"), dom::field(input).value());
        let value = match (input.id().as_str(), dom::field(input).type_().as_str()) {
            ("shortcuts", _) => return self.keys_are_on = dom::field(input).checked(),
            ("compare-by", _) if is_final && typed != "-" => {
                dom::field(input).set_value("-");
                let comparison = control::suggested_comparison(&typed, &self.lab);
                return self
                    .request(self.lab.with_companions(change(Key::Compare, &comparison)), None);
            }
            (editor::BOX, _) if is_final => return self.commit_formula(vec![(name, Some(typed))]),
            (editor::BOX, _) => return self.try_formula(name, typed, input),
            _ if name == editor::FORM && is_final => return self.switch_form(&typed),
            _ if name.is_empty() => return,
            (_, "range") => {
                let value = control::slider_value(&name, &typed);
                self.request(self.lab.with_companions((name, Some(value))), Some(input));
                if is_final {
                    self.controls.release(&self.lab);
                }
                return;
            }
            // Half-typed text may show its effect, but not yet its mistakes.
            (_, "text" | "textarea") if !is_final => {
                let parameter = control::parameter(&name);
                let is_live = parameter.slider.is_some()
                    && !matches!(parameter.kind, Kind::Number { whole: true, .. })
                    || parameter.key == Key::Matrix.name();
                if is_live && !typed.trim().is_empty() {
                    _ = self.set(&[(name, Some(typed))], Some(input));
                }
                return;
            }
            _ if !is_final => return,
            (_, "checkbox") if name == Key::Panels.name() => {
                self.panels_with(&typed, dom::field(input).checked())
            }
            (_, "checkbox") => dom::field(input).checked().to_string(),
            _ => typed,
        };
        self.controls.forget();
        self.request(self.lab.with_companions((name, Some(value))), None);
    }

    /// A half-typed formula may show its effect, but not yet its mistakes.
    fn try_formula(&mut self, key: String, typed: String, input: &Element) {
        let runs = !typed.trim().is_empty()
            && self.set(&self.lab.with_companions((key, Some(typed))), Some(input)).is_ok();
        if let Some(editor) = &self.controls.editor {
            editor.fit_box();
            editor.mark_stale(!runs);
        }
    }

    fn commit_formula(&mut self, changes: Vec<Change>) {
        let changes =
            changes.into_iter().flat_map(|change| self.lab.with_companions(change)).collect();
        self.controls.forget();
        if !self.try_request(changes, None)
            && let Some(editor) = &self.controls.editor
        {
            editor.mark_stale(true);
        }
    }

    fn switch_form(&mut self, name: &str) {
        if let (Some(editor), Some(key)) = (&self.controls.editor, formula_key_named(name)) {
            self.commit_formula(vec![editor.switch_to(key)]);
        }
    }

    /// A button that is gone after its click hands the focus to the formula, if that was its subject.
    fn apply_remedy(&mut self, changes: Vec<Change>, button: &Element) {
        if !changes.iter().any(|change| formula_key_named(&change.0).is_some()) {
            self.controls.forget();
            return self.request(changes, None);
        }
        self.commit_formula(changes);
        if let Some(typeset) =
            dom::try_find(&self.root, ".typeset").filter(|_| !button.is_connected())
        {
            dom::focus(&typeset);
        }
    }

    fn panels_with(&self, name: &str, on: bool) -> String {
        let shown = plot::shown(&self.lab, false);
        let is_wanted = |other: &&str| {
            if *other == name { on } else { shown.iter().any(|panel| panel.name == *other) }
        };
        let names: Vec<&str> =
            plot::possible(&self.lab).map(|panel| panel.name).filter(is_wanted).collect();
        if names.is_empty() { "none".into() } else { names.join(",") }
    }

    fn request(&mut self, changes: Vec<Change>, source: Option<&Element>) {
        self.try_request(changes, source);
    }

    /// A user's change. Other settings that cannot go with it give way, and a notice says so.
    /// False if it is refused.
    fn try_request(&mut self, mut changes: Vec<Change>, source: Option<&Element>) -> bool {
        if dom::prefers_stillness() && matches!(changes[0].0.as_str(), "lesson" | "stage") {
            changes.push(change(Key::Paused, "true"));
        }
        let (asked, mut dropped) = (changes.len(), Vec::<Error>::new());
        while let Err(mut error) = self.set(&changes, source) {
            // The formula ran until this letter moved.
            if let [(letter, Some(value))] = &changes[..asked]
                && Key::named(letter).is_none()
                && formula_key_named(&error.key).is_some()
            {
                error = error.blaming(letter, value);
            }
            let gives_way = ["start", "sampler", "walkers", "rng", "compare", "coordinate"]
                .contains(&error.key.as_str());
            if !gives_way || changes.iter().any(|change| change.0 == error.key) {
                let typed = changes[..asked]
                    .iter()
                    .find(|change| change.0 == error.key)
                    .and_then(|change| change.1.as_deref());
                self.messages.refuse(dropped.first().unwrap_or(&error), typed);
                return false;
            }
            changes.push((error.key.clone(), Some(String::new())));
            dropped.push(error);
        }
        self.messages.notice(
            dropped.iter().map(|error| format!("{} It has been reset. ", error.message)).collect(),
        );
        true
    }

    fn click(&mut self, target: &Element) {
        let Ok(Some(button)) = target.closest("button") else { return };
        if let Some(remedy) = button.get_attribute("data-remedy") {
            return self.apply_remedy(Remedy::decode(&remedy), &button);
        }
        let value = dom::attribute(&button, "value");
        match (button.get_attribute("data-set"), dom::attribute(&button, "data-do").as_str()) {
            (Some(key), _) => {
                self.controls.forget();
                self.request(vec![(key, Some(value)), change(Key::At, "1")], None);
            }
            (_, "explain") => {
                self.messages.explain(dom::attribute(&button, "title"));
                self.touch();
            }
            (_, action @ ("copy" | "offline" | "csv" | "png" | "svg" | "as-text")) => {
                self.dialog.act(action, &value, &self.lab, &self.board, self.phase())
            }
            (_, action) => self.act(action),
        }
    }

    /// What a button or a key does.
    pub fn act(&mut self, action: &str) {
        let settings = self.lab.settings();
        let (key, value) = match action {
            "play" => (Key::Paused, (!settings.is_set(Key::Paused)).to_string()),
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
            "step-once" | "back" => {
                self.lab.seek(self.lab.one_step_away(action == "step-once"));
                self.pace.act_by_hand(Some(if dom::prefers_stillness() { 1.0 } else { 0.0 }));
                self.pace.take(&mut self.lab, 100_000, dom::now() + 8.0, crate::lab::Lab::catch_up);
                (Key::Paused, "true".into())
            }
            "metropolise" => return self.metropolise(),
            "reset" => return self.reset(),
            "share" => return self.dialog.share(&self.lab, &self.board, self.is_page),
            "help" => return self.dialog.help(self.keys_are_on),
            "close" => return self.dialog.close(),
            "present" => return self.present(!self.root.has_attribute("data-presenting")),
            _ => return,
        };
        self.request(vec![change(key, &value)], None);
    }

    pub fn reset(&mut self) {
        self.lab.seek(1);
        self.touch();
    }

    /// Where full screen is refused, as in a sandbox, the style sheet still fills the window.
    fn present(&mut self, on: bool) {
        dom::toggle(&self.root, "data-presenting", on);
        dom::set_full_screen(&self.root, on);
        self.board.is_measured = false;
        self.touch();
    }

    fn metropolise(&mut self) {
        let weights = dom::field(&dom::find(&self.root, "#weights")).value();
        match self.lab.rows()[0].target.density.finite().map(|chain| chain.metropolised(&weights)) {
            Some(Ok(matrix)) => self.request(vec![change(Key::Matrix, &matrix)], None),
            Some(Err(message)) => self.messages.refuse(&Error::saying("", message), None),
            None => {}
        }
    }

    fn press(&mut self, event: &KeyboardEvent, target: &Element) {
        let is = |selector: &str| target.matches(selector).unwrap_or(false);
        if event.ctrl_key() || event.meta_key() || event.alt_key() || self.dialog.is_open() {
            return;
        }
        if target.id() == editor::BOX
            && event.key() == "Enter"
            && !event.shift_key()
            && !event.is_composing()
        {
            event.prevent_default();
            return self.edit(target, true);
        }
        let in_lesson = self.lab.settings().lesson().is_some();
        let action = match event.key().to_ascii_lowercase().as_str() {
            "escape" if self.root.has_attribute("data-presenting") => "present",
            // A clicker has to work wherever the focus was left.
            "pagedown" if in_lesson => "later",
            "pageup" if in_lesson => "earlier",
            "arrowright" if in_lesson && !is("input,textarea,select:not([name=lesson])") => "later",
            "arrowleft" if in_lesson && !is("input,textarea,select:not([name=lesson])") => {
                "earlier"
            }
            _ if is("[type=text],textarea,select") || !self.keys_are_on => return,
            " " if !is("button,summary,[type=checkbox],[type=radio]") => "play",
            "." => "step-once",
            "," => "back",
            "+" | "=" => "faster",
            "-" => "slower",
            "r" => "reset",
            "n" => "new-seed",
            "f" => "present",
            "s" => "share",
            "?" => "help",
            _ => return,
        };
        event.prevent_default();
        self.act(action);
    }

    /// A touch that turns into a scroll is cancelled by the browser, so nothing happens on the way down.
    fn point(&mut self, kind: &str, event: &PointerEvent, target: &Element) {
        let at = [event.offset_x(), event.offset_y()].map(f64::from);
        if kind == "pointerdown" {
            self.pointer = self
                .board
                .plot_of(target)
                .filter(|_| event.button() == 0)
                .map(|plot| Drag { plot, from: at, has_moved: false });
            if self.pointer.is_some() {
                _ = target.set_pointer_capture(event.pointer_id());
            }
            return;
        }
        let Some(mut drag) = self.pointer.take().filter(|_| kind != "pointercancel") else {
            return;
        };
        let Some(plot) = self.board.plots.get(drag.plot) else { return };
        drag.has_moved |= (at[0] - drag.from[0]).abs() > SLOP
            || event.pointer_type() == "mouse" && (at[1] - drag.from[1]).abs() > SLOP;
        let [x, y] = plot.frame.data(at);
        let wanted = match plot.gesture {
            _ if kind == "pointermove" && !drag.has_moved => None,
            Gesture::SetsStart if self.lab.rows()[plot.row].target.dimension() > 1 => {
                Some(change(Key::Start, &format!("{}, {}", text::exact(x), text::exact(y))))
            }
            Gesture::SetsStart => Some(change(Key::Start, &text::exact(x))),
            Gesture::DragsBurnIn if drag.has_moved => {
                Some(change(Key::BurnIn, &text::exact(x.round().min(self.lab.length() as f64))))
            }
            Gesture::Sets(key) => Some(change(key, &text::exact(x))),
            _ => None,
        };
        self.pointer = (kind == "pointermove").then_some(drag);
        if let Some(wanted) = wanted {
            self.request(self.lab.with_companions(wanted), None);
        }
    }
}
