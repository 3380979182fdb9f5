//! A model's box, with its parameters and its mistake marked, and the box for its data.

use super::dom::{self, Live};
use crate::density::Density;
use crate::lab::Lab;
use crate::language::model::{continues_name, starts_name};
use crate::plot::figure::{DRAWS, Ink};
use crate::settings::{Error, Key, trimmed_table};
use crate::text::{self, escape};
use web_sys::Element;

/// A box would hang on more text than this, so it shows only the first lines.
pub const MOST_IN_A_BOX: usize = 100_000;
const MOST_LISTED: usize = 40;

pub struct ModelEditor {
    pub model: Option<Element>,
    pub data: Option<Element>,
    root: Element,
    /// The texts in force, as the boxes were last given them.
    shown: [Option<String>; 2],
    parameters: Vec<String>,
    /// A table that does not fit the model, and waits for one that it does.
    pub waiting_data: Option<String>,
}

impl ModelEditor {
    /// Either box may have been left out by `controls`.
    pub fn new(root: &Element) -> Self {
        let fill = |key: Key, markup: &str| {
            let slot = dom::try_find(root, &format!("[data-control={}]", key.name()))?;
            slot.set_inner_html(markup);
            dom::try_find(&slot, "textarea")
        };
        Self {
            model: fill(Key::Model, include_str!("../../www/model.html")),
            data: fill(Key::Data, include_str!("../../www/data.html")),
            root: root.clone(),
            shown: [None, None],
            parameters: Vec::new(),
            waiting_data: None,
        }
    }

    /// `source` is the box that is being typed in, and so is left alone.
    pub fn update(&mut self, lab: &Lab, source: Option<&Element>) {
        let (settings, Some(posterior)) = (lab.settings(), lab.rows()[0].posterior()) else {
            return;
        };
        let stem = |name: &String| name.split('[').next().unwrap_or_default().to_string();
        self.parameters = posterior.names[..posterior.dimension()].iter().map(stem).collect();
        self.parameters.dedup();
        // A refused text stays until it is mended, though a slider or a point may move meanwhile.
        let [keeps_model, keeps_data] = [0, 1].map(|index| {
            let is_refused = |field: &Element| {
                dom::attribute(field, "aria-invalid") == "true" && Some(field) != source
            };
            self.shown[index].is_some()
                && [&self.model, &self.data][index].as_ref().is_some_and(is_refused)
        });
        if self.shown[0].as_deref() != Some(settings.model_text()) && !keeps_model {
            let typed = self.shown[0].insert(settings.model_text().into());
            self.model
                .iter()
                .filter(|&field| Some(field) != source)
                .for_each(|field| dom::field(field).set_value(typed));
            self.mark(None);
        }
        let Some(field) = self.data.clone() else { return };
        self.waiting_data.take_if(|_| self.shown[1].is_none() || Some(&field) == source);
        if self.shown[1].as_deref() != Some(settings.data_text())
            && !keeps_data
            && self.waiting_data.is_none()
        {
            self.shown[1] = Some(settings.data_text().into());
            if Some(&field) != source {
                self.show_data(settings.data_text());
            }
        }
        let is_waiting = self
            .waiting_data
            .as_ref()
            .is_some_and(|typed| trimmed_table(typed) != settings.data_text());
        let Ok(table) = settings.data_table() else { return };
        let part =
            |selector: &str| Live::find(&self.root, &format!("[data-control=data] {selector}"));
        part("summary b").text(match table.rows() {
            _ if is_waiting => "new, and not yet in use".into(),
            0 => "paste or drop a table".into(),
            rows => format!(
                "{}: {}",
                text::counted(rows, "row"),
                if rows < 100 { "edit, paste or drop" } else { "change" }
            ),
        });
        let names: Vec<&str> =
            table.columns.iter().take(MOST_LISTED).map(|column| &column.name[..]).collect();
        part(".columns").element.set_text_content(Some(&match names.is_empty() {
            true => "It stays in this browser.".into(),
            false => format!("Columns: {}. The data stays in this browser.", names.join(", ")),
        }));
        let remark = match posterior.rows_left_out() {
            0 if posterior.may_jump && settings.tunes_metric() => "The density may jump where a comparison flips. NUTS and HMC cannot follow that, but Slice can.".into(),
            0 if posterior.has_data() => String::new(),
            0 => "The model uses no data, so the draws are from its prior.".into(),
            rows => format!("Left out for a missing value: {}.", text::counted(rows, "row")),
        };
        let element = part(".remark").element;
        if element.text_content().unwrap_or_default() != remark {
            element.set_text_content(Some(&remark));
        }
    }

    pub fn show_data(&self, typed: &str) {
        let Some(field) = &self.data else { return };
        let is_long = typed.len() > MOST_IN_A_BOX;
        dom::toggle(field, "readonly", is_long);
        let first_lines = || {
            format!(
                "{}\n… and more",
                text::shortened(&typed.lines().take(20).collect::<Vec<_>>().join("\n"), 10_000)
            )
        };
        dom::field(field).set_value(&if is_long { first_lines() } else { typed.into() });
    }

    /// Makes the next update write this key's text again, over whatever was typed.
    pub fn forget(&mut self, name: &str) {
        for (shown, key) in self.shown.iter_mut().zip([Key::Model, Key::Data]) {
            shown.take_if(|_| name == key.name() || name == Key::Example.name());
        }
    }

    /// Marks the text that the model's box holds now.
    pub fn mark(&self, error: Option<&Error>) {
        let Some(field) = &self.model else { return };
        let typed = dom::field(field).value();
        // A setting's text is counted from its first character that is not a space.
        let position =
            error.filter(|error| error.key == Key::Model.name()).and_then(|error| error.position);
        let at = position.and_then(|position| typed.trim_start().char_indices().nth(position));
        let at = at.map(|(at, _)| at + typed.len() - typed.trim_start().len());
        dom::find(&self.root, ".marked .mirror").set_inner_html(&marked(
            &typed,
            &self.parameters,
            at,
        ));
        let message = error.map_or("", |error| &error.message);
        dom::find(&self.root, ".mistake").set_inner_html(&escape(message));
    }
}

/// `mistake` is a byte of the word at fault.
fn marked(typed: &str, parameters: &[String], mistake: Option<usize>) -> String {
    let (mut html, mut at) = (String::new(), 0);
    while let Some(first) = typed[at..].chars().next() {
        let rest = &typed[at..];
        let end = match first {
            '#' => rest.find('\n'),
            _ if starts_name(first) || first.is_ascii_digit() => rest.find(|c| !continues_name(c)),
            _ => Some(first.len_utf8()),
        };
        let word = &rest[..end.unwrap_or(rest.len())];
        let inked = |ink: Ink| format!(r#"<span class="k{}">{}</span>"#, ink.index(), escape(word));
        html += &match first {
            _ if mistake.is_some_and(|mistake| (at..at + word.len()).contains(&mistake)) => {
                format!("<mark>{}</mark>", escape(word))
            }
            '#' => inked(Ink::Muted),
            _ if starts_name(first) && parameters.iter().any(|parameter| parameter == word) => {
                inked(DRAWS)
            }
            _ => escape(word),
        };
        at += word.len();
    }
    html
}
