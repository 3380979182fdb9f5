//! Making a lecture: its editor, and the ways in and out of it.

use super::dom::{self, Live};
use super::pace::Pace;
use super::widget::Widget;
use crate::lab::Lab;
use crate::lesson::{Fault, Lesson, MOST_BYTES, MOST_STAGES, OWN, Stage, markdown};
use crate::settings::{Key, Settings, change, stage_changes};
use crate::share;
use crate::text::{counted, escape};
use js_sys::Array;
use web_sys::Element;

/// Each box of a stage's form.
fn boxes(stage: &mut Stage) -> [(&'static str, &mut String); 5] {
    let Stage { title, words, predict, choices, answer, .. } = stage;
    [
        ("#stage-title", title),
        ("#stage-words", words),
        ("#stage-predict", predict),
        ("#stage-choices", choices),
        ("#stage-answer", answer),
    ]
}

fn blank() -> Lesson {
    Lesson { title: "My lecture".into(), ..Lesson::default() }
}

/// From a file of either kind. Each of its stages has been seen to open.
fn read_file(text: &str) -> Result<Lesson, String> {
    let is_a_page = text.trim_start_matches('\u{feff}').trim_start().starts_with("<!doctype");
    let text = if is_a_page {
        share::lecture_in(text).ok_or("This page holds no lecture.")?
    } else {
        text.into()
    };
    if text.len() > MOST_BYTES {
        return Err("A lecture may have at most 5 MB.".into());
    } else if let Some(place) =
        text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER))
    {
        return Err(Fault::new(place + 1, "it is not in UTF-8. Save the file as that.").sentence());
    }
    let lesson = Lesson::read(&text).and_then(|lesson| lesson.check().map(|()| lesson));
    let lesson = lesson.map_err(|fault| fault.sentence())?;
    for stage in &lesson.stages {
        let opened = Settings::default().with(&stage_changes(stage)).and_then(Lab::new);
        opened.map_err(|error| Fault::new(stage.lines[1], &error.message).sentence())?;
    }
    Ok(lesson)
}

impl Widget {
    pub fn is_editing_lecture(&self) -> bool {
        dom::try_find(&self.dialog.body, ".studio").is_some()
    }

    /// One that cannot be read, as from a later version, is set aside.
    fn draft(&mut self) -> Lesson {
        let kept = &mut self.shelf.lecture;
        Lesson::read(kept.text()).unwrap_or_else(|_| {
            kept.clear();
            blank()
        })
    }

    /// The present draft goes among the other drafts.
    fn take_up(&mut self, mut lesson: Lesson, stage: usize) {
        let has_stages = !self.draft().stages.is_empty();
        self.shelf.lecture.give_way(lesson.to_markdown(), has_stages);
        (self.shelf.stage, self.shelf.shown) = (stage, String::new());
        self.keep_draft(&lesson, false);
        self.edit_lecture(&mut lesson);
    }

    fn keep_draft(&mut self, lesson: &Lesson, loses: bool) {
        self.shelf.lecture.keep(lesson.to_markdown(), lesson.stages.len(), loses);
        self.shelf.lecture.show_state(&self.dialog.body);
        self.show_shelf();
    }

    /// True if the event was about the lecture.
    pub fn handle_lecture(&mut self, kind: &str, target: &Element) -> bool {
        if kind == "input" && target.matches(".studio :is([type=text], textarea)").unwrap_or(false)
        {
            self.type_in_lecture();
            return true;
        } else if kind == "input" && target.id() == "lecture-drafts" {
            let place = dom::field(target).value().parse().unwrap_or(0);
            let chosen = self.shelf.lecture.aside().nth(place).map(Lesson::read);
            chosen.into_iter().flatten().for_each(|lesson| self.take_up(lesson, 0));
            return true;
        }
        let Some(button) = target.closest("button").ok().flatten().filter(|_| kind == "click")
        else {
            return false;
        };
        let action = dom::attribute(&button, "data-do");
        if !action.contains("lecture") && !action.contains("stage") && action != "edit-lesson" {
            return false;
        }
        let mut lesson = self.draft();
        let last = lesson.stages.len().saturating_sub(1);
        self.shelf.stage = self.shelf.stage.min(last);
        let (stage, mut loses) = (self.shelf.stage, false);
        match &action[..] {
            "lecture-present" | "stage-show" | "lecture-page" | "lecture-markdown" => {
                self.pass_on(&lesson, &action);
                return true;
            }
            "stage-pick" => {
                self.shelf.stage = dom::attribute(&button, "value").parse().unwrap_or(0);
                self.show_stage(&mut lesson);
                return true;
            }
            "add-stage" | "stage-replace" if !self.has_state_to_keep() => return true,
            "add-stage" if lesson.stages.len() == MOST_STAGES => {
                self.messages.notice("A lecture has at most 99 stages.".into())
            }
            "add-stage" => {
                self.shelf.stage = lesson.stages.len();
                let title = format!("Stage {}", lesson.stages.len() + 1);
                lesson.stages.push(Stage {
                    title,
                    settings: self.state_on_screen(),
                    ..Stage::default()
                });
            }
            "stage-replace" if let Some(stage) = lesson.stages.get_mut(stage) => {
                (stage.settings, stage.controls, stage.claims, loses) =
                    (self.state_on_screen(), None, String::new(), true);
            }
            "stage-earlier" | "stage-later" if last > 0 => {
                self.shelf.stage = if action == "stage-later" {
                    last.min(stage + 1)
                } else {
                    stage.saturating_sub(1)
                };
                lesson.stages.swap(stage, self.shelf.stage);
            }
            "stage-remove" if !lesson.stages.is_empty() => {
                (_, loses) = (lesson.stages.remove(stage), true)
            }
            "lecture-new" => {
                self.take_up(blank(), 0);
                return true;
            }
            "lecture-delete" => (lesson, loses) = (blank(), true),
            "lecture-undo" => {
                self.shelf.lecture.undo();
                lesson = self.draft();
            }
            "edit-lesson" if let Some(shown) = self.lab.settings().lesson() => {
                // A draft that has been edited since it was shown is the newer of the two.
                let is_draft =
                    shown.name == OWN && self.lab.settings().text(Key::Lecture) == self.shelf.shown;
                self.shelf.stage = self.lab.settings().count(Key::Stage) as usize - 1;
                if !is_draft {
                    let text =
                        if shown.name == OWN { self.lab.settings().text(Key::Lecture) } else { "" };
                    let text = text.to_string();
                    self.take_up(shown.clone(), self.shelf.stage);
                    self.shelf.shown = text;
                    return true;
                }
            }
            _ => {}
        }
        self.keep_draft(&lesson, loses);
        self.edit_lecture(&mut lesson);
        if action == "add-stage" {
            let title = dom::find(&self.dialog.body, "#stage-title");
            dom::focus(&title);
            dom::field(&title).select();
        }
        true
    }

    /// A run that has been stopped is kept at that draw.
    fn state_on_screen(&self) -> String {
        let is_stopped = !Pace::is_playing(&self.lab) && self.lab.settings().is_set(Key::Paused);
        self.lab.standing_alone(is_stopped)[1..].into()
    }

    fn edit_lecture(&mut self, lesson: &mut Lesson) {
        let item = |(index, stage): (usize, &Stage)| {
            format!(
                r#"<li><button class="card" data-do="stage-pick" value="{index}"><canvas aria-hidden="true" data-picture="at=800&{}"></canvas><b>{}</b></button>"#,
                escape(&stage.settings),
                markdown::render_line(&stage.title)
            )
        };
        let stages: String = lesson.stages.iter().enumerate().map(item).collect();
        let other = |(place, text)| {
            let Lesson { title, stages, .. } = Lesson::read(text).ok()?;
            let stages = counted(stages.len(), "stage");
            Some(format!(r#"<option value="{place}">{} ({stages})</option>"#, escape(&title)))
        };
        let drafts: String = self.shelf.lecture.aside().enumerate().filter_map(other).collect();
        let html =
            format!(include_str!("../../www/lecture.html"), stages = stages, drafts = drafts);
        self.dialog.show("Your lecture", &html);
        self.dialog.paint_pictures();
        dom::field(&dom::find(&self.dialog.body, "#lecture-title")).set_value(&lesson.title);
        self.shelf.lecture.show_state(&self.dialog.body);
        self.show_stage(lesson);
    }

    fn show_stage(&mut self, lesson: &mut Lesson) {
        let (body, form) = (&self.dialog.body, dom::find(&self.dialog.body, ".form"));
        self.shelf.stage = self.shelf.stage.min(lesson.stages.len().saturating_sub(1));
        let Some(stage) = lesson.stages.get_mut(self.shelf.stage) else {
            return form.set_inner_html("<p>Set the page up as you want it, and add that as a stage. A running chain starts afresh in the lecture; a paused one opens where it stands.</p>");
        };
        form.set_inner_html(include_str!("../../www/stage.html"));
        for (index, card) in dom::find_all(body, ".stages .card").enumerate() {
            dom::set(
                &card,
                "aria-current",
                if index == self.shelf.stage { "true" } else { "false" },
            );
        }
        dom::find(body, "[aria-current=true]").scroll_into_view_with_bool(false);
        dom::toggle(&dom::find(&form, "details"), "open", !stage.predict.is_empty());
        boxes(stage)
            .iter()
            .for_each(|(id, text)| dom::field(&dom::find(&form, id)).set_value(text));
        preview(body, stage);
    }

    fn type_in_lecture(&mut self) {
        let (mut lesson, body) = (self.draft(), &self.dialog.body);
        let typed = |id: &str| dom::field(&dom::find(body, id)).value();
        lesson.title = typed("#lecture-title");
        if let Some(stage) = lesson
            .stages
            .get_mut(self.shelf.stage)
            .filter(|_| dom::try_find(body, ".preview").is_some())
        {
            boxes(stage).into_iter().for_each(|(id, text)| *text = typed(id));
            Live::find(body, "[aria-current=true] b").html(markdown::render_line(&stage.title));
            preview(body, stage);
        }
        self.keep_draft(&lesson, false);
    }

    /// Shows or saves it.
    fn pass_on(&mut self, lesson: &Lesson, action: &str) {
        let text = lesson.to_markdown();
        let name = share::stem(&lesson.title);
        if action == "lecture-markdown" {
            return self.dialog.save(&format!("{name}.md"), &Array::of1(&text.into()));
        } else if let Err(fault) = lesson.check() {
            return self.refuse_lecture(&format!("The lecture is not ready: {}", fault.reason));
        } else if text.len() > MOST_BYTES {
            return self
                .refuse_lecture("A lecture may have at most 5 MB, with the data of each stage.");
        } else if action == "lecture-page" {
            let page =
                share::offline_page(&dom::script_source(), &[(Key::Lecture.name().into(), text)]);
            return self.dialog.save(&format!("{name}.html"), &Array::of1(&page.into()));
        }
        let stage = if action == "stage-show" { self.shelf.stage + 1 } else { 1 };
        self.dialog.close();
        if self.lab.loaded().is_some() {
            self.close_draws();
        }
        // Leaving first, so that a stage which is on show already starts afresh.
        if self.lab.settings().text(Key::Lesson) == OWN {
            self.request(vec![change(Key::Lesson, "")]);
        }
        self.request(vec![
            change(Key::Lesson, OWN),
            change(Key::Lecture, &text),
            change(Key::Stage, &stage.to_string()),
        ]);
        self.shelf.shown = text;
        if action == "lecture-present" {
            self.present(true);
            dom::focus(&dom::find(&self.root, ".lab"));
        }
    }

    pub fn refuse_lecture(&mut self, message: &str) {
        let html = format!("<p>{}</p>", escape(message));
        match dom::try_find(&self.dialog.body, ".studio + .report") {
            Some(report) => report.set_inner_html(&format!(r#"<div role="alert">{html}</div>"#)),
            None => self.messages.refuse_with(html),
        }
    }

    pub fn open_lecture_file(&mut self, text: &str) {
        match read_file(text) {
            Ok(lesson) => self.take_up(lesson, 0),
            Err(message) => self.refuse_lecture(&message),
        }
    }
}

fn preview(body: &Element, stage: &Stage) {
    let markdown::Rendered { html, problem } = markdown::render(&stage.words);
    let problem =
        problem.map(|problem| format!(r#"<p class="k6" role="status">{}</p>"#, escape(&problem)));
    dom::find(body, ".preview").set_inner_html(&(html + &problem.unwrap_or_default()));
}
