//! The formula's box, the choice of what it gives, and the formula as it was read.

use super::dom::{self, Live};
use super::messages::remedy_button;
use crate::language::distributions::{DISTRIBUTIONS, Spelling};
use crate::language::functions::FUNCTIONS;
use crate::settings::{EXAMPLES, FORMULA_KEYS, Key, Settings};
use crate::text::escape;
use web_sys::Element;

/// The name of the radio buttons, and the id of the box, whose name is the key that it sets.
pub const FORM: &str = "formula-form";
pub const BOX: &str = "formula";

pub struct Editor {
    root: Element,
    field: Element,
    typeset: Live,
    doubt: Live,
    /// The key and text that the box shows.
    shown: Option<(Key, String)>,
    /// The letters' values when the formula was last checked for doubts.
    letters: Vec<(String, f64)>,
}

impl Editor {
    pub fn new(root: &Element) -> Self {
        root.set_inner_html(&markup());
        Self {
            root: root.clone(),
            field: dom::find(root, "textarea"),
            typeset: Live::find(root, ".typeset"),
            doubt: Live::find(root, ".doubt"),
            shown: None,
            letters: Vec::new(),
        }
    }

    /// `source` is the input that is being typed in, and so is left alone.
    pub fn update(&mut self, settings: &Settings, source: Option<&Element>) {
        let Some(formula) = settings.formula() else { return };
        dom::toggle(&dom::find(&self.root, ".guide"), "hidden", settings.is_set(Key::Controls));
        let (key, text) = (settings.formula_key(), settings.formula_text());
        let is_new = self.shown.as_ref().is_none_or(|shown| shown.0 != key || shown.1 != text);
        if is_new {
            self.typeset.html(formula.to_mathml());
            if source != Some(&self.field) {
                self.show_key(key);
                dom::field(&self.field).set_value(text);
            }
            self.fit_box();
            self.mark_stale(false);
            self.shown = Some((key, text.into()));
        }
        if is_new || self.letters != settings.letters() {
            let doubt = settings.formula_doubt();
            self.doubt.html(doubt.map_or(String::new(), |doubt| {
                format!("<p>{}</p>{}", doubt.question, remedy_button(&doubt.remedy))
            }));
            self.letters = settings.letters().to_vec();
        }
    }

    /// Makes the next update write the formula again, over whatever was typed.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    /// Dims the mathematics while it is that of an earlier text than the box holds.
    pub fn mark_stale(&self, is_stale: bool) {
        dom::toggle(&self.root, "data-stale", is_stale);
    }

    /// A hidden copy of the text gives the box its height.
    pub fn fit_box(&self) {
        dom::find(&self.root, ".mirror").set_text_content(Some(&dom::field(&self.field).value()));
    }

    /// Gives the box another key. An untouched default gives way to that key's own.
    pub fn switch_to(&self, key: Key) -> Element {
        let text = dom::field(&self.field).value();
        if text.trim().is_empty()
            || FORMULA_KEYS.iter().any(|key| key.parameter().default == text && self.has_key(*key))
        {
            dom::field(&self.field).set_value(key.parameter().default);
        }
        self.show_key(key);
        self.field.clone()
    }

    fn has_key(&self, key: Key) -> bool {
        dom::attribute(&self.field, "name") == key.name()
    }

    fn show_key(&self, key: Key) {
        dom::set(&self.field, "name", key.name());
        dom::set(&self.field, "aria-label", key.parameter().label);
        dom::field(&dom::find(&self.root, &format!("[type=radio][value={}]", key.name())))
            .set_checked(true);
    }
}

fn markup() -> String {
    let form = |key: Key| {
        let row = key.parameter();
        let (help, name, label) = (escape(row.help), row.key, row.label);
        format!(
            r#"<label title="{help}"><input type="radio" name="{FORM}" value="{name}"><span>{label}</span></label>"#
        )
    };
    let [functions, distributions, in_r] = signatures();
    format!(
        include_str!("../../www/formula.html"),
        forms = FORMULA_KEYS.map(form).concat(),
        examples =
            EXAMPLES.iter().map(|example| remedy_button(&example.remedy())).collect::<String>(),
        functions = functions,
        distributions = distributions,
        in_r = in_r,
    )
}

/// Of the functions, the distributions, and those as R spells them.
pub fn signatures() -> [String; 3] {
    let list = |signatures: &mut dyn Iterator<Item = String>| {
        signatures
            .map(|signature| format!("<code>{}</code> ", escape(&signature)))
            .collect::<String>()
    };
    let in_r = DISTRIBUTIONS.iter().filter(|row| row.in_r.is_some());
    [
        list(&mut FUNCTIONS.iter().map(|function| function.signature())),
        list(&mut DISTRIBUTIONS.iter().map(|row| row.signature(Spelling::Plain))),
        list(&mut in_r.map(|row| row.signature(Spelling::R))),
    ]
}
