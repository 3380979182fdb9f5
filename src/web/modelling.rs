//! Changes to a model and its data. Each is of no use without the other, so a text that was refused
//! waits in its box, and is tried again with the other's next change.

use super::dom;
use super::widget::Widget;
use super::{editor, offer};

use crate::settings::{Change, Error, Key, Remedy, change, starter, table_of, trimmed_table};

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
        let Err(mut error) = self.commit(changes.clone(), field) else {
            return self.accept_texts();
        };
        let table = Some(&error)
            .filter(|error| error.key == Key::Model.name())
            .and_then(|_| table_of(trimmed_table(&typed)).ok());
        let Some(table) = table else {
            return match field {
                Some(field) => self.keep_refused(field, &error),
                None => self.messages.refuse(&error, None),
            };
        };
        // An example that she has not touched is no loss, and Undo brings it back.
        let is_untouched = !self.lab.settings().is_set(Key::Model)
            && !self
                .with_waiting_text(changes.clone())
                .iter()
                .any(|change| change.0 == Key::Model.name());
        let remedy = starter(&table).map(|remedy| Remedy {
            changes: [remedy.changes, vec![change(Key::Example, "")]].concat(),
            ..remedy
        });
        if let Some(remedy) = remedy.as_ref().filter(|_| is_untouched)
            && self.commit([changes, remedy.changes.clone()].concat(), None).is_ok()
        {
            self.messages.notice("The example did not fit your table, so here is a first model that does. Edit it as you like.".into());
            return self.accept_texts();
        }
        if let Some(editor) = &mut self.controls.model_editor {
            editor.show_data(&typed);
            editor.waiting_data = Some(typed);
        }
        self.show_settings(None);
        error.remedies.extend(remedy);
        error.message = format!("The new table waits for a model that fits it. {}", error.message);
        match self.controls.model_editor.as_ref().and_then(|editor| editor.model.clone()) {
            Some(field) => self.keep_refused(&field, &error),
            None => self.messages.refuse(&error, None),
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
                    r#"{program}{data}<p class="script"><span>Or save them:</span><button data-do="stan-file" value="0">model.stan</button><button data-do="stan-file" value="1">data.json</button></p><div class="report" role="status"></div>"#
                )
            }
        };
        self.dialog.show("Copy as Stan", &html);
    }
}
