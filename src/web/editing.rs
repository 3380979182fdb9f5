//! The form controls. Every box is edited alike: typing makes a draft, Enter or leaving commits it,
//! and Escape cancels it.

use super::widget::Widget;
use super::{control, dom, editor};
use crate::finite::Finite;
use crate::lab::{Edits, Lab};
use crate::plot;
use crate::settings::{Change, Error, Key, Kind, change, formula_key_named, is_of_lesson};
use web_sys::Element;

type Edit = fn(&mut Edits, &mut Lab, Vec<Change>) -> Result<Vec<Error>, Error>;

/// A box that holds a setting as text.
pub fn is_box(element: &Element) -> bool {
    element.matches("[type=text][name], textarea[name]").unwrap_or(false)
}

fn contents(field: &Element) -> Change {
    (dom::attribute(field, "name"), Some(dom::field(field).value()))
}

/// A half-typed count or speed says nothing of the one that is meant.
fn has_preview(name: &str) -> bool {
    let parameter = control::parameter(name);
    let is_real = matches!(parameter.kind, Kind::Number { whole: false, .. });
    is_real
        || name == Key::Matrix.name()
        || formula_key_named(name).is_some()
        || [Key::Model, Key::Data, Key::Estimate, Key::Candidate]
            .iter()
            .any(|key| key.name() == name)
}

impl Widget {
    /// Half-typed text may show its effect, but not yet its mistakes.
    pub fn type_in(&mut self, field: &Element) {
        self.draft = Some(field.clone());
        let draft = contents(field);
        let is_blank = dom::field(field).value().trim().is_empty();
        let is_tried = has_preview(&draft.0) && !is_blank;
        let changes = self.with_waiting_text(self.lab.with_companions(draft));
        let outcome =
            is_tried.then(|| self.alter(Some(field), |edits, lab| edits.preview(lab, changes)));
        self.messages.show_refusals();
        self.mark_formula(field, outcome == Some(Ok(())));
        if field.id() == Key::Model.name() {
            self.mark_model(outcome.and_then(Result::err).as_ref());
        }
    }

    pub fn commit_box(&mut self, field: &Element) {
        self.draft = None;
        if field.id() == Key::Data.name() {
            return self.take_data(dom::field(field).value(), Some(field));
        }
        let changes = self.lab.with_companions(contents(field));
        match self.commit(changes, Some(field)) {
            Ok(()) if field.id() == Key::Model.name() => self.accept_texts(),
            Ok(()) => {
                self.messages.forget_mended(Some(field));
                self.rewrite(&dom::attribute(field, "name"));
            }
            Err(error) => self.keep_refused(field, &error),
        }
    }

    pub fn commit(&mut self, changes: Vec<Change>, source: Option<&Element>) -> Result<(), Error> {
        self.edit(Edits::commit, self.with_waiting_text(changes), source)
    }

    /// For whatever the user does next, if the box has kept the focus.
    pub fn commit_draft(&mut self) {
        if let Some(field) = self.draft.clone() {
            self.commit_box(&field);
        }
    }

    pub fn keep_refused(&mut self, field: &Element, error: &Error) {
        self.messages.refuse_box(field, error);
        self.mark_formula(field, false);
        if field.id() == Key::Model.name() {
            self.mark_model(Some(error));
        }
    }

    /// Whether the box holds other text than the setting in force.
    pub fn is_edited(&self, field: &Element) -> bool {
        self.draft.as_ref() == Some(field) || self.messages.has_refused(field)
    }

    pub fn cancel_box(&mut self, field: &Element) {
        self.draft = None;
        self.controls.forget(&dom::attribute(field, "name"));
        self.alter(None, Edits::cancel);
    }

    fn mark_formula(&self, field: &Element, is_in_force: bool) {
        if let Some(editor) = self.controls.editor.as_ref().filter(|_| field.id() == editor::BOX) {
            editor.fit_box();
            editor.mark_stale(!is_in_force);
        }
    }

    /// Makes a control show the setting in force.
    fn rewrite(&mut self, name: &str) {
        self.controls.forget(name);
        self.show_settings(None);
    }

    pub fn slide(&mut self, slider: &Element, is_released: bool) {
        let name = dom::attribute(slider, "name");
        let value = control::slider_value(&name, &dom::field(slider).value());
        self.drag_to((name.clone(), Some(value)), Some(slider));
        if is_released {
            self.resume_drag(true);
            self.edits.release();
            self.rewrite(&name);
        }
    }

    pub fn drag_to(&mut self, wanted: Change, source: Option<&Element>) {
        if self.defers_drag(&wanted, source) {
            return;
        }
        if let Err(error) = self.edit(Edits::drag, self.lab.with_companions(wanted), source) {
            self.messages.refuse(&error, None);
        }
    }

    /// A menu, a tick or a radio button.
    pub fn choose(&mut self, input: &Element) {
        let (name, field) = (dom::attribute(input, "name"), dom::field(input));
        let wanted = match field.type_().as_str() {
            _ if input.id() == "shortcuts" => return self.keys_are_on = field.checked(),
            _ if input.id() == "compare-by" && field.value() != "-" => {
                let comparison = control::suggested_comparison(&field.value(), &self.lab);
                field.set_value("-");
                change(Key::Compare, &comparison)
            }
            _ if name == editor::FORM => return self.switch_form(&field.value()),
            _ if name.is_empty() => return,
            "checkbox" if name == Key::Panels.name() => {
                let is_acting = self.is_inspecting();
                change(
                    Key::Panels,
                    &plot::with_tick(&self.lab, is_acting, &field.value(), field.checked()),
                )
            }
            "checkbox" => (name, Some(field.checked().to_string())),
            _ => contents(input),
        };
        self.request(self.lab.with_companions(wanted));
    }

    fn switch_form(&mut self, name: &str) {
        if let (Some(editor), Some(key)) = (&self.controls.editor, formula_key_named(name)) {
            let field = editor.switch_to(key);
            self.commit_box(&field);
        }
    }

    /// A button that is gone after its click hands the focus on, so that keys stay in the figure.
    pub fn apply_remedy(&mut self, mut changes: Vec<Change>, button: &Element) {
        let is_formula = changes.iter().any(|change| formula_key_named(&change.0).is_some());
        if is_formula {
            changes =
                changes.into_iter().flat_map(|change| self.lab.with_companions(change)).collect();
        }
        let region = button.closest(".status, .messages").ok().flatten();
        let opens_details = changes.contains(&change(Key::Details, "true"));
        self.request(changes);
        // On a phone they come below all the rows.
        if let Some(details) = dom::try_find(&self.root, "[data-panel=parameters] + figure")
            && opens_details
            && !dom::is_in_view(&details)
        {
            details.scroll_into_view_with_bool(false);
        }
        let typeset = dom::try_find(&self.root, ".typeset").filter(|_| is_formula);
        if let Some(heir) = typeset.filter(|_| !button.is_connected()).or(region) {
            dom::focus(&heir);
        }
    }

    /// A change by a button, a key or a menu. It takes the place of any draft of the same setting.
    pub fn request(&mut self, changes: Vec<Change>) {
        let (key, typed) = changes[0].clone();
        let is_new_scene =
            [Key::Target, Key::Example, Key::Lesson].iter().any(|scene| scene.name() == key);
        let is_put_aside =
            is_new_scene && self.controls.model_editor.is_some() && self.put_model_aside();
        if is_new_scene {
            self.controls.forget(Key::Example.name());
        }

        self.controls.forget(&key);
        if let Err(error) = self.commit(changes, None) {
            self.messages.refuse(&error, typed.as_deref().filter(|_| error.key == key));
        } else if is_put_aside && key == Key::Example.name() {
            self.messages.offer(
                "Your model is put aside.",
                r#"<button data-do="own-model">Bring it back</button>"#,
            );
        }
    }

    fn edit(
        &mut self,
        how: Edit,
        mut changes: Vec<Change>,
        source: Option<&Element>,
    ) -> Result<(), Error> {
        let is_new_stage = is_of_lesson(&changes[0]);
        if dom::prefers_stillness() && is_new_stage {
            changes.push(change(Key::Paused, "true"));
        }
        let given_way = self.alter(source, |edits, lab| how(edits, lab, changes))?;
        if is_new_stage {
            self.course.ask(&self.lab);
            self.show_settings(None);
        }
        let sentences =
            given_way.iter().map(|error| format!("{} It has been reset. ", error.message));
        self.messages.notice(sentences.collect());
        Ok(())
    }

    pub fn metropolise(&mut self) {
        // The rule is for the matrix in the box, and its message stands if that was refused.
        if self.messages.has_refused(&dom::find(&self.root, "#matrix")) {
            return;
        }
        let weights = dom::field(&dom::find(&self.root, "#weights")).value();
        match self.lab.rows()[0].subject::<Finite>().map(|chain| chain.metropolised(&weights)) {
            Some(Ok(matrix)) => self.request(vec![change(Key::Matrix, &matrix)]),
            Some(Err(message)) => self.messages.refuse(&Error::saying("", message), None),
            None => {}
        }
    }

    /// A formula may prove to be no distribution only after its chain has started.
    pub fn hear_late_refusal(&mut self) {
        let Some(error) = self.lab.late_refusal().filter(|_| !self.edits.is_previewing()).cloned()
        else {
            return;
        };
        let field = dom::try_find(&self.root, "#formula");
        self.alter(field.as_ref(), Edits::take_back_refused);
        let is_draft = |field: &Element| {
            dom::field(field).value().trim() != self.lab.settings().formula_text()
        };
        match field.filter(is_draft) {
            Some(field) => self.keep_refused(&field, &error),
            None => self.messages.refuse(&error, None),
        }
    }
}
