//! One row's verdict in the page. Its button stays in place while the words change, so that it can
//! be clicked during a run.

use super::dom::{self, Live};
use super::messages::remedy_button;
use super::pace::Pace;
use crate::lab::{Lab, Tone, Verdict};
use crate::settings::Key;
use crate::text::escape;
use web_sys::Element;

pub const MARKUP: &str = r#"<div class="judgement" hidden><p></p><button data-do="why" aria-expanded="false">Why?</button><span></span></div>"#;

/// A running ESS may dip under its bar for so many milliseconds before the verdict is taken back.
const LONGEST_DIP: f64 = 2000.0;

pub struct Judgement {
    element: Element,
    words: Live,
    button: Live,
    /// When these settings were last found sound.
    pub sound_at: Option<f64>,
}

impl Judgement {
    pub fn new(element: Element) -> Self {
        Self {
            words: Live::find(&element, "p"),
            button: Live::find(&element, "button + span"),
            sound_at: None,
            element,
        }
    }

    /// With no warning, a run is spoken of only if there is a `hint` of what to try, even an empty one.
    pub fn write(&mut self, lab: &Lab, label: &str, verdict: &Verdict, hint: Option<&str>) {
        let is_a_dip = self.sound_at.is_some_and(|time| dom::now() - time < LONGEST_DIP);
        if verdict.tone == Tone::Waiting && is_a_dip && Pace::is_playing(lab) {
            return;
        }
        self.sound_at = (verdict.tone == Tone::Good).then(dom::now);
        let conclusion = verdict.conclusion.as_ref();
        let has_warnings = !verdict.warnings.is_empty();
        let is_shown = (conclusion.is_some() || has_warnings || hint.is_some())
            && lab.settings().shows("verdict");
        dom::toggle(&self.element, "hidden", !is_shown);
        let kind = match conclusion {
            Some(_) => " conclusion",
            None if has_warnings => " warning",
            None => "",
        };
        let tone = match conclusion.map_or(verdict.tone, |conclusion| conclusion.tone) {
            Tone::Waiting => "waiting",
            Tone::Good => "good",
            Tone::Doubtful => "doubtful",
            Tone::Bad => "bad",
        };
        dom::set(&self.element, "class", &format!("judgement{kind} {tone}"));
        // The announcer reads a warning once it has settled; its changing numbers must not chatter.
        let warnings = verdict.warnings.iter().map(|warning| {
            format!(
                r#"<span role="status" aria-live="off" data-warning="{}">{}</span> "#,
                warning.code,
                escape(&warning.text)
            )
        });
        let (headline, assurance) = match conclusion {
            Some(conclusion) => (&conclusion.headline, conclusion.assurance.clone()),
            None if verdict.reason.is_empty() => (&verdict.headline, String::new()),
            None => (&verdict.headline, format!("{} {}", verdict.reason, hint.unwrap_or_default())),
        };
        let words = format!(
            r#"<strong>{}{}{}</strong> <span class="why">{} {}<b>{}</b></span>"#,
            escape(label),
            if label.is_empty() { "" } else { ": " },
            escape(headline),
            escape(&assurance),
            warnings.collect::<String>(),
            escape(verdict.advice.trim_start_matches(headline.as_str()))
        );
        self.words.html(if is_shown { words } else { String::new() });
        // An author who cut the controls down has chosen what readers may change.
        let is_allowed = |key: &str| lab.settings().lists(Key::Controls, key) != Some(false);
        let remedy =
            verdict.remedy.as_ref().filter(|remedy| is_shown && is_allowed(&remedy.changes[0].0));
        self.button.html(remedy.map(remedy_button).unwrap_or_default());
    }
}
