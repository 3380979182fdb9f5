//! A lesson's stage in the page: its text, its question, and the way on.

use super::control;
use super::dom::{self, Live};
use crate::lab::Lab;
use crate::lesson::{LESSONS, Prediction};
use crate::settings::{Key, Settings};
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
    /// The reader's, among the choices.
    answer: Option<usize>,
}

impl Course {
    pub fn new(root: &Element) -> Self {
        let lessons = LESSONS.iter().map(|lesson| (lesson.name, lesson.title));
        let lessons: Vec<_> = [("", "No lesson")].into_iter().chain(lessons).collect();
        dom::find(root, "[name=lesson]").set_inner_html(&control::options(&lessons));
        Self {
            root: root.clone(),
            prose: Live::find(root, ".prose"),
            task: Live::find(root, ".try"),
            is_asking: false,
            answer: None,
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

    /// A stage that opens on draws already taken has nothing left to predict.
    pub fn ask(&mut self, lab: &Lab) {
        let has_question = lab.settings().stage().is_some_and(|stage| stage.prediction.is_some());
        self.is_asking = has_question && lab.length() == 1;
    }

    pub fn answer(&mut self, choice: Option<usize>) {
        (self.is_asking, self.answer) = (false, choice);
    }

    pub fn update(&mut self, settings: &Settings) {
        dom::field(&dom::find(&self.root, "[name=lesson]")).set_value(settings.text(Key::Lesson));
        dom::toggle(&self.root, "data-lesson", settings.lesson().is_some());
        dom::toggle(&self.root, "data-asking", self.is_asking);
        let Some((lesson, stage)) = settings.lesson().zip(settings.stage()) else { return };
        let (number, stages) = (settings.count(Key::Stage) as usize, lesson.stages.len());
        let (text, task) = stage.html.split_at(stage.html.rfind(TASK).unwrap_or(stage.html.len()));
        self.task.html(if self.is_asking { "" } else { task }.into());
        let body = match (&stage.prediction, self.answer) {
            (Some(prediction), _) if self.is_asking => question(prediction),
            (Some(prediction), Some(choice)) => outcome(prediction, choice) + text,
            _ => text.into(),
        };
        // A stage's title often states its point.
        let title = if self.is_asking { "A question first" } else { stage.title };
        self.prose.html(format!(
            "<header><h2>{}</h2><small>{} · {number}&nbsp;of&nbsp;{stages}</small></header>{body}",
            escape(title),
            escape(lesson.title),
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

fn question(prediction: &Prediction) -> String {
    let choice = |(index, choice)| {
        format!(r#"<button data-do="predict" value="{index}"><span>{choice}</span></button>"#)
    };
    format!(
        r#"<p><strong>Predict.</strong> {}</p><div class="choices">{}</div>"#,
        prediction.question,
        prediction.choices.iter().enumerate().map(choice).collect::<String>()
    )
}

fn outcome(prediction: &Prediction, choice: usize) -> String {
    let [said, right] = [choice, prediction.right].map(|index| prediction.choices[index]);
    if choice == prediction.right {
        format!(r#"<p class="outcome"><b class="k5">✓ As you predicted:</b> {right}.</p>"#)
    } else {
        format!(r#"<p class="outcome">You predicted “{said}”. <b>In fact:</b> {right}.</p>"#)
    }
}
