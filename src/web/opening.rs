//! From attributes or a link to a running figure, or to the message that says why there is none.

use super::messages::Messages;
use super::widget::Widget;
use super::{dom, is_setting};
use crate::lab::Lab;
use crate::settings::{Cause, Change, Error, Key, Layers, Settings, formula_key_named, link};
use web_sys::{Element, ResizeObserver};

/// Nothing runs, and the settings wait here to be mended.
pub struct Refused {
    pub layers: Layers,
    pub error: Error,
}

/// The settings that the changes give, and the refusals of the keys that name none and were left out.
fn known_settings(changes: &mut Vec<Change>) -> (Result<Settings, Error>, Vec<Error>) {
    // A model's constant may have any name.
    let of_table: Vec<Change> =
        changes.iter().filter(|change| Key::named(&change.0).is_some()).cloned().collect();
    let with_constants = changes
        .iter()
        .any(|change| !is_setting(&change.0))
        .then(|| Settings::default().with(&of_table).ok())
        .flatten();
    let is_known = |change: &Change| {
        is_setting(&change.0)
            || with_constants.iter().flat_map(Settings::letters).any(|letter| letter.0 == change.0)
    };
    let strangers = changes.iter().filter(|change| !is_known(change)).take(3);
    let mut unknown: Vec<Error> = strangers.map(|change| link::unknown_key(&change.0)).collect();
    changes.retain(is_known);
    loop {
        // A letter is a setting only if the formula has it.
        match Settings::default().with(changes) {
            Err(error) if error.cause == Cause::NoSuchKey => {
                changes.retain(|change| change.0 != error.key);
                unknown.push(error);
            }
            settings => return (settings, unknown),
        }
    }
}

/// `gives_notices` is false when a figure is only being taken up again.
pub fn open(
    root: &Element,
    observer: &ResizeObserver,
    is_page: bool,
    layers: Layers,
    gives_notices: bool,
) -> Result<Widget, Refused> {
    let (mut messages, mut changes) = (blank(root, is_page), layers.changes());
    let (settings, unknown) = known_settings(&mut changes);
    let mut unknown: Vec<String> = unknown.into_iter().map(|error| error.message).collect();
    let opened = settings.and_then(Lab::new);
    let idle = opened.as_ref().ok().and_then(|lab| lab.settings().idle_formula(&changes));
    unknown.extend(idle.iter().map(|doubt| doubt.question.to_string()));
    if gives_notices {
        messages.notice_with(unknown.join(" "), idle.map(|doubt| doubt.remedy));
    }
    match opened {
        Ok(lab) => Ok(Widget::new(lab, layers, root.clone(), is_page, observer.clone(), messages)),
        Err(error) => Err(refuse(root, messages, layers, error)),
    }
}

/// Writes the element's markup afresh.
pub fn blank(root: &Element, is_page: bool) -> Messages {
    root.set_inner_html(include_str!("../../www/lab.html"));
    dom::toggle(root, "data-refused", false);
    if !is_page {
        dom::set(&dom::find(root, ".lab"), "tabindex", "0");
    }
    Messages::new(root)
}

pub fn refuse(root: &Element, mut messages: Messages, layers: Layers, error: Error) -> Refused {
    let typed = layers
        .changes()
        .into_iter()
        .rfind(|change| change.0 == error.key)
        .and_then(|change| change.1);
    messages.refuse(&error, typed.as_deref());
    dom::toggle(root, "data-refused", true);
    dom::toggle(&dom::find(root, "[data-do=drop-setting]"), "hidden", typed.is_none());
    Refused { layers, error }
}

impl Widget {
    /// An attribute has no caller to throw to. A bad one shows its message and leaves its setting
    /// as it was, and the good ones apply.
    pub fn follow_attributes(&mut self, changed: &[Change]) {
        self.layers.give(changed);
        let (mut layers, mut refusals) = (self.layers.clone(), Vec::<Error>::new());
        let is_given = |key: Key| changed.iter().any(|change| change.0 == key.name());
        let goes_to_at = is_given(Key::At)
            || is_given(Key::Lesson)
            || is_given(Key::Stage)
            || is_given(Key::Lecture)
            || self.lab.is_as_given();
        while let Err(error) = self.become_of(layers.changes(), goes_to_at) {
            let is_new = refusals.iter().all(|earlier| earlier.key != error.key);
            if is_new && self.layers.give_way(&error.key) {
                layers.give_way(&error.key);
                continue;
            }
            layers.change(vec![self.value_in_force(&error.key)]);
            refusals.push(error);
            if !is_new {
                break;
            }
        }
        self.bad_attribute = refusals.into_iter().next();
        if let Some(error) = &self.bad_attribute {
            self.messages.refuse(error, None);
        }
    }

    fn value_in_force(&self, name: &str) -> Change {
        let settings = self.lab.settings();
        match Key::named(name) {
            Some(_) if formula_key_named(name).is_some() => {
                (settings.formula_key().name().into(), Some(settings.formula_text().into()))
            }
            Some(key) => (name.into(), Some(settings.get(key).text())),
            None => (name.into(), Some(crate::text::exact(settings.letter(name)))),
        }
    }

    fn become_of(&mut self, mut changes: Vec<Change>, goes_to_at: bool) -> Result<(), Error> {
        let next = known_settings(&mut changes).0?;
        let (length, layers) = (goes_to_at.then(|| next.count(Key::At)), self.layers.clone());
        let outcome = self.alter(None, |edits, lab| {
            edits.by_script(lab, |lab| lab.change_to(next.clone(), length))
        });
        // This change is the attributes' doing, and not the reader's.
        self.layers = layers;
        outcome
    }
}
