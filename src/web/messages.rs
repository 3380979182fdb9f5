//! Errors, notices, warnings and announcements.

use super::dom::{self, Live};
use super::pace;
use super::verdict::{self, Judgement};
use crate::lab::{Lab, Tone};
use crate::settings::{Error, Key, ROW_STEPS, Remedy};
use crate::text::{self, escape};
use web_sys::Element;

/// A warning is announced once it has stood this long, in milliseconds, so that none chatters.
const SETTLED: f64 = 1500.0;

/// A button that makes the remedy's changes, in a running figure or on a refused link.
pub fn remedy_button(remedy: &Remedy) -> String {
    let (changes, label) = (escape(&remedy.encode()), escape(&remedy.label));
    format!(r#"<button class="remedy" data-remedy="{changes}">{label}</button>"#)
}

/// The message and its remedies, with the character at fault marked in `typed`.
fn refusal(error: &Error, typed: Option<&str>) -> String {
    let marked = error.position.zip(typed).map(|(position, typed)| {
        let part = |from: usize, length: usize| {
            escape(
                &typed
                    .trim()
                    .chars()
                    .chain([' '])
                    .skip(from)
                    .take(length)
                    .collect::<String>()
                    .replace('\n', " ↵ "),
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
    let (message, marked) = (escape(&error.message), marked.unwrap_or_default());
    format!(r#"<p>{message}</p>{marked}<div class="remedies">{remedies}</div>"#)
}

struct RefusedDraft {
    field: Element,
    text: String,
    html: String,
}

pub struct Messages {
    drafts: Vec<RefusedDraft>,
    /// The refusal of anything but a box.
    passing: String,
    alert: Live,
    notice: Live,
    judgements: Vec<Judgement>,
    aside: Live,
    announcer: Live,
    /// Under the read-outs, of the one that was asked about.
    explanation: Live,
    /// The present warning codes, and since when; infinite once they have been announced.
    codes: (Vec<&'static str>, f64),
}

impl Messages {
    pub fn new(root: &Element) -> Self {
        let status = dom::find(root, ".status");
        status.set_inner_html(&format!(
            r#"<div class="aside"></div>{}"#,
            verdict::MARKUP.repeat(ROW_STEPS.len())
        ));
        let children =
            std::iter::successors(status.first_element_child(), Element::next_element_sibling);
        let [alert, notice, aside, announcer] =
            [".errors", ".notice", ".aside", ".announcer"].map(|part| Live::find(root, part));
        Self {
            drafts: Vec::new(),
            passing: String::new(),
            alert,
            notice,
            judgements: children.skip(1).map(Judgement::new).collect(),
            aside,
            announcer,
            explanation: Live::find(root, ".explanation"),
            codes: (Vec::new(), f64::INFINITY),
        }
    }

    /// Until the next change. `typed` is the refused text.
    pub fn refuse(&mut self, error: &Error, typed: Option<&str>) {
        self.passing = refusal(error, typed);
        self.show_refusals();
    }

    /// The same for draws that could not be read.
    pub fn refuse_with(&mut self, html: String) {
        self.passing = html;
        self.show_refusals();
    }

    /// For as long as the box holds this text.
    pub fn refuse_box(&mut self, field: &Element, error: &Error) {
        let text = dom::field(field).value();
        // A model's box marks the word itself.
        let is_quoted =
            dom::attribute(field, "name") == error.key && error.key != Key::Model.name();
        let html = refusal(error, Some(&text[..]).filter(|_| is_quoted));
        dom::set(field, "aria-invalid", "true");
        self.drafts.retain(|draft| draft.field != *field);
        self.drafts.push(RefusedDraft { field: field.clone(), text, html });
        self.show_refusals();
        // The message takes its room from the controls, and must not cover the box that it is about.
        if let Ok(Some(controls)) = field.closest(".controls") {
            let [own, edge] = [field, &controls].map(|one| one.get_bounding_client_rect().bottom());
            controls.set_scroll_top(controls.scroll_top() + (own + 4.0 - edge).max(0.0) as i32);
        }
    }

    pub fn has_refused(&self, field: &Element) -> bool {
        self.drafts.iter().any(|draft| draft.field == *field)
    }

    /// For a run that starts afresh.
    pub fn forget_verdicts(&mut self) {
        self.judgements.iter_mut().for_each(|judgement| judgement.sound_at = None);
    }

    pub fn clear_error(&mut self) {
        self.passing.clear();
    }

    /// Lets go of the drafts that their boxes no longer hold.
    pub fn forget_mended(&mut self, mended: Option<&Element>) {
        self.drafts.retain(|draft| {
            let is_held =
                draft.field.is_connected() && dom::field(&draft.field).value() == draft.text;
            let stands = is_held && Some(&draft.field) != mended;
            dom::set(&draft.field, "aria-invalid", if stands { "true" } else { "false" });
            stands
        });
    }

    pub fn show_refusals(&mut self) {
        self.forget_mended(None);
        let is_in_sight =
            |draft: &&RefusedDraft| matches!(draft.field.closest("[hidden]"), Ok(None));
        let drafts = self.drafts.iter().filter(is_in_sight).map(|draft| &draft.html[..]);
        let all: String = drafts.chain([&self.passing[..]]).collect();
        self.alert.html(if all.is_empty() {
            all
        } else {
            format!(r#"<div role="alert">{all}</div>"#)
        });
    }

    pub fn notice(&mut self, text: String) {
        self.notice_with(text, None);
    }

    pub fn notice_with(&mut self, text: String, remedy: Option<Remedy>) {
        self.offer(&text, &remedy.as_ref().map(remedy_button).unwrap_or_default());
    }

    /// `buttons` is markup.
    pub fn offer(&mut self, text: &str, buttons: &str) {
        let buttons = if buttons.is_empty() {
            String::new()
        } else {
            format!(r#"<div class="remedies">{buttons}</div>"#)
        };
        self.notice.html(escape(text) + &buttons);
    }

    /// Asking again puts the explanation away.
    pub fn explain(&mut self, text: String) {
        let is_new = self.explanation.text(text.clone());
        if !is_new {
            self.explanation.text(String::new());
        }
        self.announcer.text(if is_new { text } else { String::new() });
    }

    pub fn has_news(&self) -> bool {
        self.codes.1.is_finite()
    }

    pub fn write(&mut self, lab: &Lab, is_opening: bool) {
        let settings = lab.settings();
        // A lesson has its own Try. A comparison and a cut-down figure have room only for warnings.
        let hint = if settings.lesson().is_some() || settings.hides_truth() {
            ""
        } else {
            settings.target().hint
        };
        let hint = Some(hint).filter(|_| !settings.is_set(Key::Controls) && lab.rows().len() == 1);
        let (mut codes, mut lines) = (Vec::new(), Vec::new());
        for (index, judgement) in self.judgements.iter_mut().enumerate() {
            let label = lab.rows().get(index).map(|row| &row.label[..]);
            let mut verdict = label.map(|_| lab.verdict_so_far(index)).unwrap_or_default();
            let label = label.unwrap_or_default();
            if is_opening && index == 0 {
                verdict.headline = "The first steps, slowly.".into();
                verdict.reason = "It soon speeds up.".into();
            }
            judgement.write(lab, label, &verdict, hint.filter(|_| index == 0));
            if !settings.shows("verdict") {
                continue;
            }
            if let Some(conclusion) =
                verdict.conclusion.filter(|conclusion| conclusion.tone != Tone::Waiting)
            {
                codes.push(if conclusion.tone == Tone::Good { "good" } else { "concluded" });
                lines.extend([conclusion.headline, conclusion.assurance]);
            }
            for warning in verdict.warnings {
                codes.push(warning.code);
                lines.push(if label.is_empty() {
                    warning.text
                } else {
                    format!("{label}: {}", warning.text)
                });
            }
        }
        self.aside.html(if lab.seconds_behind() > pace::NOTICED {
            let (done, all) = (text::count(lab.run().length()), text::count(lab.length()));
            format!("<p>Replaying the seed: {done} of {all}. Pause stops here.</p>")
        } else {
            String::new()
        });
        if codes != self.codes.0 {
            self.codes = (codes, dom::now());
        } else if dom::now() - self.codes.1 > SETTLED {
            self.codes.1 = f64::INFINITY;
            self.announcer.text(lines.join(" "));
        }
    }
}
