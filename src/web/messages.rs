//! Errors, notices, warnings and announcements.

use super::dom::{self, Live};
use crate::lab::Lab;
use crate::plot::{self, View};
use crate::settings::{Error, Key, Remedy};
use crate::text::escape;
use web_sys::Element;

/// A warning is announced once it has stood this long, in milliseconds, so that none chatters.
const SETTLED: f64 = 1500.0;

/// A button that makes the remedy's changes, in a running figure or on a refused link.
pub fn remedy_button(remedy: &Remedy) -> String {
    let (changes, label) = (escape(&remedy.encode()), escape(&remedy.label));
    format!(r#"<button class="remedy" data-remedy="{changes}">{label}</button>"#)
}

pub struct Messages {
    alert: Live,
    notice: Live,
    status: Live,
    announcer: Live,
    /// The explanation that was asked for, if any.
    explanation: String,
    /// The present warning codes, and since when; infinite once they have been announced.
    codes: (Vec<&'static str>, f64),
}

impl Messages {
    pub fn new(root: &Element) -> Self {
        let [alert, notice, status, announcer] =
            [".errors", ".notice", ".status", ".announcer"].map(|part| Live::find(root, part));
        Self {
            alert,
            notice,
            status,
            announcer,
            explanation: String::new(),
            codes: (Vec::new(), f64::INFINITY),
        }
    }

    /// `typed` is the refused text, in which the character at fault gets marked.
    pub fn refuse(&mut self, error: &Error, typed: Option<&str>) {
        let marked = error.position.zip(typed).map(|(position, typed)| {
            let part = |from: usize, length: usize| {
                escape(
                    &typed.trim().chars().chain([' ']).skip(from).take(length).collect::<String>(),
                )
            };
            let from = position.saturating_sub(20);
            format!(
                "<code>{}<mark>{}</mark>{}</code>",
                part(from, position - from),
                part(position, 1),
                part(position + 1, 10)
            )
        });
        let remedies: String = error.remedies.iter().map(remedy_button).collect();
        self.alert.html(format!(
            r#"<div role="alert"><p>{}</p>{}<div class="remedies">{remedies}</div></div>"#,
            escape(&error.message),
            marked.unwrap_or_default()
        ));
    }

    pub fn clear_error(&mut self) {
        self.alert.html(String::new());
    }

    pub fn notice(&mut self, text: String) {
        self.notice_with(text, None);
    }

    pub fn notice_with(&mut self, text: String, remedy: Option<Remedy>) {
        let button = remedy
            .map(|remedy| format!(r#"<div class="remedies">{}</div>"#, remedy_button(&remedy)));
        self.notice.html(escape(&text) + &button.unwrap_or_default());
    }

    /// Asking again puts the explanation away.
    pub fn explain(&mut self, text: String) {
        self.explanation = if self.explanation == text { String::new() } else { text };
        self.announcer.text(self.explanation.clone());
    }

    pub fn has_news(&self) -> bool {
        self.codes.1.is_finite()
    }

    pub fn write(&mut self, lab: &Lab) {
        let (mut codes, mut lines) = (Vec::new(), Vec::new());
        for (index, row) in lab.rows().iter().enumerate() {
            for warning in plot::row_warnings(&View { lab, index, phase: None, size: [0.0; 2] }) {
                codes.push(warning.code);
                lines.push(if row.label.is_empty() {
                    warning.text
                } else {
                    format!("{}: {}", row.label, warning.text)
                });
            }
        }
        let mut html: String = codes
            .iter()
            .zip(&lines)
            .map(|(code, line)| {
                format!(r#"<p class="warning" data-warning="{code}">{}</p>"#, escape(line))
            })
            .collect();
        if !self.explanation.is_empty() {
            html = format!("<p>{}</p>{html}", escape(&self.explanation));
        } else if html.is_empty()
            && !lab.settings().is_set(Key::Controls)
            && lab.settings().lesson().is_none()
        {
            html = format!(
                r#"<p class="hint">{}</p>"#,
                match lab.settings().target_is("finite") {
                    true => "Edit the matrix or pick a preset, and the same seed runs again.",
                    false =>
                        "Drag a slider, and the same seed runs again. Click the density to move the start.",
                }
            );
        }
        self.status.html(html);
        if codes != self.codes.0 {
            self.codes = (codes, dom::now());
        } else if dom::now() - self.codes.1 > SETTLED {
            self.codes.1 = f64::INFINITY;
            self.announcer.text(lines.join(" "));
        }
    }
}
