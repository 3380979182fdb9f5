//! One row's verdict in the page. Its button stays in place while the words change, so that it can
//! be clicked during a run.

use super::dom::{self, Live};
use super::messages::remedy_button;
use crate::lab::{Lab, Tone, Verdict};
use crate::settings::Key;
use crate::text::escape;
use web_sys::Element;

pub const MARKUP: &str = r#"<div class="judgement" hidden><p></p><span></span></div>"#;

pub struct Judgement {
    element: Element,
    words: Live,
    button: Live,
}

impl Judgement {
    pub fn new(element: Element) -> Self {
        Self { words: Live::find(&element, "p"), button: Live::find(&element, "p + span"), element }
    }

    /// A word on the step alone is given only where there is room for tips. True if anything shows.
    pub fn write(
        &mut self,
        lab: &Lab,
        label: &str,
        verdict: &Verdict,
        has_room_for_tips: bool,
    ) -> bool {
        let conclusion = verdict.conclusion.as_ref();
        let is_shown = conclusion.is_some()
            || !verdict.warnings.is_empty()
            || has_room_for_tips && !verdict.advice.is_empty();
        dom::toggle(&self.element, "hidden", !is_shown);
        let class = match conclusion.map(|conclusion| conclusion.tone) {
            Some(Tone::Waiting) => "judgement conclusion waiting",
            Some(Tone::Good) => "judgement conclusion good",
            Some(Tone::Doubtful) => "judgement conclusion",
            Some(Tone::Bad) => "judgement conclusion bad",
            None if verdict.warnings.is_empty() => "judgement",
            None => "judgement warning",
        };
        dom::set(&self.element, "class", class);
        // The announcer reads a warning once it has settled; its changing numbers must not chatter.
        let warnings = verdict.warnings.iter().map(|warning| {
            format!(
                r#"<span role="status" aria-live="off" data-warning="{}">{}</span> "#,
                warning.code,
                escape(&warning.text)
            )
        });
        let name = match conclusion {
            Some(conclusion) => format!(
                "<strong>{}</strong> {} ",
                escape(&conclusion.headline),
                escape(&conclusion.assurance)
            ),
            None if label.is_empty() => String::new(),
            None => format!("{}: ", escape(label)),
        };
        let words =
            format!("{name}{}<b>{}</b>", warnings.collect::<String>(), escape(&verdict.advice));
        self.words.html(if is_shown { words } else { String::new() });
        // An author who cut the controls down has chosen what readers may change.
        let is_allowed = |key: &str| lab.settings().lists(Key::Controls, key) != Some(false);
        let remedy =
            verdict.remedy.as_ref().filter(|remedy| is_shown && is_allowed(&remedy.changes[0].0));
        self.button.html(remedy.map(remedy_button).unwrap_or_default());
        is_shown
    }
}
