//! A lesson's stage in the page: its text, its question, and the way on.

use super::control;
use super::dom::{self, Live};
use crate::lab::Lab;
use crate::lesson::markdown::{render, render_line};
use crate::lesson::{LESSONS, OWN, Stage};
use crate::settings::{Key, Settings, stage_changes};
use crate::text::escape;
use web_sys::Element;

const TASK: &str = "<p><strong>Try</strong>";

pub struct Course {
    root: Element,
    prose: Live,
    /// What to try, beside the controls.
    task: Live,
    /// The run waits for a prediction.
    pub is_asking: bool,
    /// The draws that the stage opens on.
    pub asked_at: u64,
    /// The reader's, among the choices.
    answer: Option<usize>,
    /// The stage's words, and their HTML.
    rendered: (String, String),
}

impl Course {
    pub fn new(root: &Element) -> Self {
        let lessons = LESSONS.iter().map(|lesson| (lesson.name, &lesson.title[..]));
        let lessons: Vec<_> = [("", "No lesson")].into_iter().chain(lessons).collect();
        // A lecture is named while it is on show, but is opened from its editor.
        let own = format!(r#"<option value="{OWN}" hidden>Your lecture"#);
        dom::find(root, "[name=lesson]").set_inner_html(&(control::options(&lessons) + &own));
        Self {
            root: root.clone(),
            prose: Live::find(root, ".prose"),
            task: Live::find(root, ".try"),
            is_asking: false,
            asked_at: 1,
            answer: None,
            rendered: Default::default(),
        }
    }

    /// A link or a script gets a running stage, unless it wants the question.
    pub fn enter(&mut self, lab: &Lab) {
        (self.is_asking, self.answer) = (false, None);
        if lab.settings().is_set(Key::Ask) {
            self.ask(lab);
        }
        for scrolled in dom::find_all(&self.root, ".stage, .side, .controls") {
            scrolled.set_scroll_top(0);
        }
    }

    /// A run that has gone past its stage's opening has nothing left to predict.
    pub fn ask(&mut self, lab: &Lab) {
        let Some(stage) = lab.settings().stage() else { return self.is_asking = false };
        let at = stage_changes(stage).into_iter().rfind(|change| change.0 == Key::At.name());
        self.asked_at = at.and_then(|at| crate::text::parse(&at.1?)).unwrap_or(1.0) as u64;
        self.is_asking = !stage.predict.is_empty() && lab.length() <= self.asked_at;
    }

    pub fn answer(&mut self, choice: Option<usize>) {
        (self.is_asking, self.answer) = (false, choice);
    }

    pub fn update(&mut self, settings: &Settings) {
        dom::field(&dom::find(&self.root, "[name=lesson]")).set_value(settings.text(Key::Lesson));
        dom::toggle(&self.root, "data-lesson", settings.lesson().is_some());
        dom::toggle(&self.root, "data-own", settings.text(Key::Lesson) == OWN);
        dom::toggle(&self.root, "data-asking", self.is_asking);
        let Some((lesson, stage)) = settings.lesson().zip(settings.stage()) else { return };
        let (number, stages) = (settings.count(Key::Stage) as usize, lesson.stages.len());
        if self.rendered.0 != stage.words {
            self.rendered = (stage.words.clone(), render(&stage.words).html);
        }
        let html = &self.rendered.1;
        let (text, task) = html.split_at(html.rfind(TASK).unwrap_or(html.len()));
        self.task.html(if self.is_asking { "" } else { task }.into());
        let body = match self.answer {
            _ if self.is_asking => question(stage),
            Some(choice) => outcome(stage, choice) + text,
            None => text.into(),
        };
        // A stage's title often states its point.
        let title = if self.is_asking { "A question first" } else { &stage.title };
        self.prose.html(format!(
            "<header><h2>{}</h2><small>{} · {number}&nbsp;of&nbsp;{stages}</small></header>{body}",
            render_line(title),
            escape(&lesson.title),
        ));

        let has_overview = settings.lists(Key::Controls, "lessons") != Some(false);
        let way_on = match settings.next_lesson() {
            Some(_) if number == stages => "next-lesson",
            None if number == stages && has_overview => "overview",
            _ => "later",
        };
        let button = |action: &str| dom::find(&self.root, &format!("[data-do={action}]"));
        dom::toggle(&button(way_on), "hidden", false);
        for other in
            ["later", "next-lesson", "overview"].into_iter().filter(|&other| other != way_on)
        {
            // The one takes the other's place, and its focus.
            if dom::focused(&self.root) == Some(button(other)) {
                dom::focus(&button(way_on));
            }
            dom::toggle(&button(other), "hidden", true);
        }
        for (action, is_end) in [("earlier", number == 1), ("later", number == stages)] {
            dom::set(&button(action), "aria-disabled", if is_end { "true" } else { "false" });
        }
    }
}

fn question(stage: &Stage) -> String {
    let choice = |(index, choice)| {
        format!(
            r#"<button data-do="predict" value="{index}"><span>{}</span></button>"#,
            render_line(choice)
        )
    };
    format!(
        r#"<p><strong>Predict.</strong> {}</p><div class="choices">{}</div>"#,
        render_line(&stage.predict),
        stage.choices().into_iter().enumerate().map(choice).collect::<String>()
    )
}

fn outcome(stage: &Stage, choice: usize) -> String {
    let said = stage.choices().get(choice).copied().unwrap_or_default();
    let [said, right] = [said, &stage.answer].map(render_line);
    if said == right {
        format!(r#"<p class="outcome"><b class="k5">✓ As you predicted:</b> {right}.</p>"#)
    } else {
        format!(r#"<p class="outcome">You predicted “{said}”. <b>In fact:</b> {right}.</p>"#)
    }
}
