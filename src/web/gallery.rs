//! Cards to pick a target, a sampler or a lesson from. Each picture is a real run, made on the spot.

use super::canvas::Canvas;
use super::dom;
use crate::lab::Lab;
use crate::lesson::{LESSONS, OWN};
use crate::plot::draw::{Drawing, Style};
use crate::plot::figure::Figure;
use crate::plot::{self, Content, View};
use crate::sampler::SAMPLERS;
use crate::settings::{Key, MODELS, Settings, TARGETS};
use crate::text::{self, escape};
use web_sys::Element;

/// Marks are drawn at the scale of this type size, in pixels.
const TYPE_SIZE: f64 = 9.5;
const LONGEST_RUN: u64 = 30_000;
/// One target for all samplers, past any warm-up.
const SAMPLERS_SCENE: &str = "target=donut&warm-up=200&at=303&hide=draws&paused&inspect";

/// The dialog's title and contents.
pub fn markup(key: Key, settings: &Settings) -> (&'static str, String) {
    let chosen = match key {
        Key::Target => settings.target().name,
        Key::Example => settings.unedited_example().map_or("", |example| example.name),
        _ => settings.text(key),
    };
    let card = |name: &str, label: &str, summary: &str, picture: String| {
        format!(
            r#"<button class="card" data-pick="{}" value="{name}" aria-current="{}"><canvas aria-hidden="true" data-picture="{}"></canvas><b>{}</b><small>{}</small></button>"#,
            key.name(),
            name == chosen,
            escape(&format!("{}={name}&{picture}", key.name())),
            escape(label),
            escape(summary),
        )
    };
    let mut html = String::new();
    let title = match key {
        Key::Target => {
            for kind in TARGETS {
                html += &card(kind.name, kind.label, kind.summary, kind.picture.into());
            }
            "What to sample"
        }
        Key::Example => {
            for example in MODELS {
                html +=
                    &card(example.name, example.label, example.summary, example.picture().into());
            }
            "A model to start from"
        }
        Key::Sampler => {
            for kind in SAMPLERS {
                let picture = format!("{SAMPLERS_SCENE}&step=auto");
                html += &card(kind.name, kind.label, kind.summary, picture);
            }
            "How to take a step"
        }
        _ => {
            for chapter in LESSONS.chunk_by(|_, next| next.field("chapter").is_empty()) {
                let title = Some(chapter[0].field("chapter")).filter(|title| !title.is_empty());
                html += &format!("<section><h3>{}</h3>", escape(title.unwrap_or("Lessons")));
                for lesson in chapter {
                    html += &card(
                        lesson.name,
                        &lesson.title,
                        lesson.field("summary"),
                        lesson.field("picture").into(),
                    );
                }
                html += "</section>";
            }
            "A course in MCMC"
        }
    };
    let before = if key == Key::Lesson { ways_to_a_lecture(settings) } else { String::new() };
    (title, format!(r#"{before}<div class="cards of-{}s">{html}</div>"#, key.name()))
}

fn ways_to_a_lecture(settings: &Settings) -> String {
    let mut html = String::from(r#"<p class="buttons own">"#);
    if let Some(lecture) = settings.lecture() {
        html += &format!(
            r#"<button data-pick="lesson" value="{OWN}">Show “{}”</button>"#,
            escape(&text::shortened(&lecture.title, 40))
        );
    }
    if settings.lists(Key::Controls, "add-stage") != Some(false) {
        html += r#"<button data-do="lecture">Make your own lecture</button>"#;
        html.extend(
            settings
                .lesson()
                .map(|_| r#"<button data-do="edit-lesson">Edit a copy of this lesson</button>"#),
        );
    }
    html + "</p>"
}

pub struct Gallery {
    /// Those still to paint, the next one last.
    canvases: Vec<Element>,
    /// The run for the next one.
    lab: Option<Lab>,
    scratch: Canvas,
}

impl Gallery {
    pub fn new(body: &Element) -> Self {
        let mut canvases: Vec<Element> = dom::find_all(body, "canvas").collect();
        canvases.reverse();
        Self { canvases, lab: None, scratch: Canvas::detached() }
    }

    /// Works on the pictures until the deadline. True if there is more to do.
    pub fn paint(&mut self, style: &Style, deadline: f64) -> bool {
        let style = Style { type_size: TYPE_SIZE, ..*style };
        while let Some(canvas) = self.canvases.last().filter(|_| dom::now() < deadline) {
            let Some(lab) = &mut self.lab else {
                self.lab = Settings::from_link(&dom::attribute(canvas, "data-picture"))
                    .and_then(Lab::new)
                    .ok();
                if self.lab.is_none() {
                    self.canvases.pop();
                }
                continue;
            };
            let size = [canvas.client_width(), canvas.client_height()].map(f64::from);
            if let Some(figure) = work_toward_picture(lab, size.map(|size| size / style.zoom())) {
                let drawing = Drawing::new(&figure, &style, size, false);
                Canvas::of(canvas.clone()).draw(&drawing, dom::pixel_ratio(), &self.scratch);
                self.lab = None;
                self.canvases.pop();
            }
        }
        !self.canvases.is_empty()
    }
}

/// Does a moment's work. The picture is the run's first plot.
fn work_toward_picture(lab: &mut Lab, size: [f64; 2]) -> Option<Figure> {
    if lab.is_preparing() {
        lab.prepare();
        return None;
    } else if lab.backlog() > 0 {
        // A stage of a lecture may be of any length, and its model of any size.
        lab.seek(if lab.run().is_dear() { 1 } else { lab.length().min(LONGEST_RUN) });
        lab.catch_up(50);

        return None;
    }
    let phase = lab.settings().is_set(Key::Inspect).then_some(1.0);
    let first = plot::shown(lab, false).into_iter().find_map(|panel| match panel.content {
        Content::Figure(make) => Some((make, panel.needs)),
        _ => None,
    });
    let Some((make, needs)) = first else { return Some(Figure::default()) };
    lab.plan(needs, true);
    lab.work().is_none().then(|| make(&View { lab, index: 0, phase, size }).into_thumbnail())
}
