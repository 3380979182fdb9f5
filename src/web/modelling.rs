//! Changes to a model and its data. Each is of no use without the other, so a text that was refused
//! waits in its box, and is tried again with the other's next change.

use super::dom;
use super::widget::Widget;
use super::{editor, offer};

use crate::settings::{
    Change, Error, Key, MODEL_KEYS, change, refuse_data, starter, table_of, trimmed_table,
};

use crate::text::escape;
use web_sys::Element;

fn has(changes: &[Change], key: Key) -> bool {
    changes.iter().any(|change| change.0 == key.name())
}

impl Widget {
    /// With whatever waits in the other box.
    pub fn with_waiting_text(&self, mut changes: Vec<Change>) -> Vec<Change> {
        let Some(editor) = &self.controls.model_editor else { return changes };
        let refused = editor.model.as_ref().filter(|field| self.messages.has_refused(field));
        match (has(&changes, Key::Model), has(&changes, Key::Data)) {
            (true, false) => {
                changes.extend(editor.waiting_data.iter().map(|typed| change(Key::Data, typed)))
            }
            (false, true) => {
                changes.extend(refused.map(|field| change(Key::Model, &dom::field(field).value())))
            }
            _ => {}
        }
        changes
    }

    /// For a table from a file, the clipboard or its box. `field` is that box.
    pub fn take_data(&mut self, typed: String, field: Option<&Element>) {
        let changes = self.lab.with_companions(change(Key::Data, &typed));
        // An example that she has not touched is no loss, and Undo brings it back.
        let is_untouched = self.lab.settings().unedited_example().is_some()
            && !has(&self.with_waiting_text(changes.clone()), Key::Model);
        let outcome = self.commit(changes.clone(), field);
        let is_in_use =
            self.lab.rows()[0].posterior().is_some_and(|posterior| posterior.uses_table());
        let mut error = match outcome {
            Ok(()) if is_in_use || typed.trim().is_empty() => return self.accept_texts(),
            Ok(()) => None,
            Err(error) if error.key == Key::Model.name() => Some(error),
            Err(error) => {
                return match field {
                    Some(field) => self.keep_refused(field, &error),
                    None => self.messages.refuse(&error, None),
                };
            }
        };
        let remedy = table_of(trimmed_table(&typed)).ok().and_then(|table| starter(&table));
        if let Some(remedy) = remedy.as_ref().filter(|_| is_untouched) {
            match self.commit([changes, remedy.changes.clone()].concat(), None) {
                Err(of_the_starter) => error = Some(of_the_starter),
                Ok(()) => {
                    self.messages.notice("The example did not fit your table, so here is a first model that does. Edit it as you like.".into());
                    return self.accept_texts();
                }
            }
        }
        let Some(mut error) = error else {
            self.messages.notice_with("Your model uses no column of this table.".into(), remedy);
            return self.accept_texts();
        };
        if let Some(editor) = &mut self.controls.model_editor {
            editor.show_data(&typed);
            editor.waiting_data = Some(typed);
        }
        self.show_settings(None);
        if is_untouched {
            // The model that it speaks of is not in the box.
            let reason = error.message.split_once(": ").map_or("", |parts| parts.1);
            return self.messages.refuse(&refuse_data(reason), None);
        }
        error.remedies.extend(remedy);
        error.message = format!("The new table waits for a model that fits it. {}", error.message);
        self.refuse_model(&error);
    }

    fn model_box(&self) -> Option<Element> {
        self.controls.model_editor.as_ref()?.model.clone()
    }

    fn refuse_model(&mut self, error: &Error) {
        match self.model_box() {
            Some(field) => self.keep_refused(&field, error),
            None => self.messages.refuse(error, None),
        }
    }

    /// Before a change of scene. True if the boxes hold work of the user's own.
    pub fn put_model_aside(&mut self) -> bool {
        let (settings, editor) = (self.lab.settings(), self.controls.model_editor.as_ref());
        let model = self
            .model_box()
            .map_or(settings.model_text().into(), |field| dom::field(&field).value());
        let data = editor
            .and_then(|editor| editor.waiting_data.as_deref())
            .unwrap_or(settings.data_text());
        let is_example = model == settings.model_text()
            && settings.unedited_example().is_some_and(|example| example.data == data);
        let is_own = !is_example && settings.lesson().is_none();
        if is_own {
            self.model_aside = Some([model, data.into()]);
        }
        is_own
    }

    /// Opens the models' tab, with any work that was put aside.
    pub fn return_to_model(&mut self) {
        if self.model_aside.is_none() {
            self.put_model_aside();
        }
        let mut changes =
            [vec![change(Key::Lesson, "")], self.lab.with_companions(change(Key::Target, "model"))]
                .concat();
        let Some([model, data]) = self.model_aside.take() else { return self.request(changes) };
        changes.extend(MODEL_KEYS.map(|key| change(key, "")));
        self.controls.forget(Key::Example.name());
        let with_own =
            [changes.clone(), vec![change(Key::Model, &model), change(Key::Data, &data)]].concat();
        let Err(error) = self.commit(with_own, None) else { return };
        // It was unfinished, so it goes into the boxes while an example runs.
        _ = self.commit(changes, None);
        self.model_box().inspect(|field| dom::field(field).set_value(&model));
        self.refuse_model(&error);
        if self.lab.settings().data_text() != data {
            self.take_data(data, None);
        }
    }

    /// For a dialog that passes the model on.
    pub fn unfinished_note(&self) -> &'static str {
        let is_unfinished = self.controls.model_editor.as_ref().is_some_and(|editor| {
            editor.waiting_data.is_some()
                || [&editor.model, &editor.data]
                    .into_iter()
                    .flatten()
                    .any(|field| self.messages.has_refused(field))
        });
        if is_unfinished {
            r#"<p class="no-draws">This is the last model that worked. What you have changed since is not in it.</p>"#
        } else {
            ""
        }
    }

    /// Both boxes hold what is in force now.
    pub fn accept_texts(&mut self) {
        let fields = self
            .controls
            .model_editor
            .iter()
            .flat_map(|editor| [editor.model.clone(), editor.data.clone()]);
        for field in fields.flatten().collect::<Vec<_>>() {
            self.messages.forget_mended(Some(&field));
        }
        self.controls.forget(Key::Example.name());
        self.show_settings(None);
    }

    pub fn mark_model(&self, error: Option<&Error>) {
        self.controls.model_editor.iter().for_each(|editor| editor.mark(error));
    }

    pub fn show_notation(&mut self) {
        let [functions, distributions, in_r] = editor::signatures();
        let [distributions, in_r] =
            [distributions, in_r].map(|list| crate::language::without_outcomes(&list));
        let html = format!(
            include_str!("../../www/notation.html"),
            distributions = distributions,
            in_r = in_r,
            functions = functions
        );
        self.dialog.show("The notation for models", &html);
    }

    pub fn show_stan(&mut self) {
        let Some(posterior) = self.lab.rows()[0].posterior() else { return };
        let html = match posterior.to_stan() {
            Err(why) => format!("<p>{}</p>", escape(&why)),
            Ok(export) => {
                let data = match export.data.len() > super::model_editor::MOST_IN_A_BOX {
                    true => "<p>The data is too long to show here.</p>".into(),
                    false => offer::field("stan-data", "Its data, as JSON", &export.data),
                };
                let program = offer::field("stan-program", "The program", &export.program);
                format!(
                    r#"{program}{data}<p class="script"><span>Or save them:</span><button data-do="stan-file" value="0">model.stan</button><button data-do="stan-file" value="1">data.json</button><button data-do="stan-file" value="2" title="The latest draw, for where Stan’s own starts fail">inits.json</button></p><div class="report" role="status"></div>"#
                )
            }
        };
        self.dialog.show("Copy as Stan", &(self.unfinished_note().to_string() + &html));
    }
}
