//! One plot in the page: its canvas, its caption and its description.

use super::canvas::Canvas;
use super::dom::{self, Live};
use super::ground::{Ground, Keeping};
use super::pace::Pace;
use super::probe::Probe;
use crate::lab::Lab;
use crate::plot::draw::{Drawing, Frame, Style};
use crate::plot::figure::{Figure, Form, Gesture, Heading, Point, Space, distance};
use crate::plot::{Panel, Steady, View};
use crate::text::escape;
use web_sys::Element;

/// Milliseconds between two descriptions of a running plot.
const DESCRIPTION_PERIOD: f64 = 500.0;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Current,
    /// The run has moved on, which matters only in view.
    Behind,
    /// It shows other settings, or nothing yet.
    Wrong,
}

/// What the reader is doing.
#[derive(Clone, Copy)]
pub struct Moment {
    pub phase: Option<f64>,
    pub is_in_drag: bool,
}

pub struct Plot {
    pub panel: &'static Panel,
    pub row: usize,
    pub frame: Frame,
    pub gesture: Gesture,
    pub age: Age,
    make: fn(&View) -> Figure,
    canvas: Canvas,
    ground: Option<Ground>,
    probe: Probe,
    pub axes: Steady,
    caption: Live,
    description: Live,
    described_at: f64,
    size: Point,
    /// What the canvas shows, and at what pixel ratio.
    drawn: Option<(Figure, f64)>,
}

impl Plot {
    pub fn new(
        cell: &Element,
        panel: &'static Panel,
        row: usize,
        make: fn(&View) -> Figure,
    ) -> Self {
        let (caption, description) = (Live::find(cell, "figcaption"), Live::find(cell, "canvas"));
        Self {
            canvas: Canvas::of(description.element.clone()),
            ground: None,
            probe: Probe::new(cell),
            axes: Steady::default(),
            frame: Frame::default(),
            gesture: Gesture::None,
            described_at: f64::MIN,
            age: Age::Wrong,
            size: [0.0; 2],
            drawn: None,
            panel,
            row,
            make,
            caption,
            description,
        }
    }

    pub fn canvas(&self) -> &Element {
        &self.canvas.element
    }

    pub fn figure(&self, lab: &Lab, phase: Option<f64>, size: Point, style: &Style) -> Figure {
        (self.make)(&View {
            lab,
            index: self.row,
            phase,
            size: size.map(|size| size / style.zoom()),
        })
    }

    pub fn ensure_caption(&mut self, lab: &Lab, phase: Option<f64>, style: &Style) {
        if self.caption.element.first_element_child().is_none() {
            self.caption.html(caption(&self.figure(lab, phase, [300.0; 2], style)));
        }
    }

    pub fn measure(&mut self) {
        self.size = [self.canvas().client_width(), self.canvas().client_height()].map(f64::from);
        self.forget();
    }

    /// Makes the next paint draw, even the same figure.
    pub fn forget(&mut self) {
        self.drawn = None;
    }

    pub fn is_in_view(&self) -> bool {
        dom::is_in_view(self.canvas())
    }

    /// The handle nearest to this pixel, if it is within reach, and its own pixel.
    pub fn handle_near(&self, at: Point, reach: f64) -> Option<(usize, Point)> {
        let (figure, _) = self
            .drawn
            .as_ref()
            .filter(|_| matches!(self.gesture, Gesture::MovesPoint | Gesture::MovesOutcome(_)))?;
        let pixels =
            figure.handles.iter().map(|&handle| self.frame.pixel(handle, Space::Data)).enumerate();
        pixels.filter(|handle| distance(handle.1, at) < reach).reduce(|best, handle| {
            if distance(handle.1, at) < distance(best.1, at) { handle } else { best }
        })
    }

    pub fn probe(&mut self, at: Option<Point>) {
        let was_at = std::mem::replace(&mut self.probe.at, at);
        if let Some((figure, _)) = self.drawn.as_ref().filter(|_| at.or(was_at).is_some()) {
            self.probe.show(figure, &self.frame);
        }
    }

    pub fn paint(&mut self, lab: &Lab, moment: Moment, style: &Style, scratch: &Canvas) {
        let keeping = match self.age {
            _ if moment.is_in_drag => Keeping::Never,
            Age::Behind if Pace::is_playing(lab) => Keeping::WithLag,
            _ => Keeping::Exactly,
        };
        let was_wrong = std::mem::replace(&mut self.age, Age::Current) == Age::Wrong;
        if self.size[0] < 1.0 || self.size[1] < 1.0 {
            return;
        }
        let mut figure = self.figure(lab, moment.phase, self.size, style);
        if figure.y.is_quiet {
            figure.y = figure.y.without_ticks();
        }
        self.axes.hold(&mut figure, moment.is_in_drag);
        if self.axes.is_easing() {
            self.age = Age::Behind;
        }
        self.caption.html(caption(&figure));
        let words = std::mem::take(&mut figure.description);
        if was_wrong
            || !Pace::is_playing(lab)
            || dom::now() - self.described_at > DESCRIPTION_PERIOD
        {
            self.description.show(words, |canvas, words| dom::set(canvas, "aria-label", words));
            self.described_at = dom::now();
        }
        if std::mem::replace(&mut self.gesture, figure.gesture) != figure.gesture {
            let class = match figure.gesture {
                Gesture::DragsBurnIn => "drag",
                Gesture::MovesPoint | Gesture::MovesOutcome(_) => "grab",
                _ => "",
            };
            dom::set(self.canvas(), "class", class);
        }
        self.draw((figure, dom::pixel_ratio()), keeping, style, scratch);
    }

    fn draw(&mut self, wanted: (Figure, f64), keeping: Keeping, style: &Style, scratch: &Canvas) {
        if self.drawn.as_ref() == Some(&wanted)
            && !self.ground.as_ref().is_some_and(|ground| ground.lags)
        {
            return;
        }
        let (drawing, ratio) = (Drawing::new(&wanted.0, style, self.size, false), wanted.1);
        if wanted.0.ground == 0 || keeping == Keeping::Never {
            self.ground = None;
            self.canvas.draw(&drawing, ratio, scratch);
        } else {
            let before =
                self.drawn.as_ref().filter(|drawn| drawn.1 == ratio && self.ground.is_some());
            let ground = self.ground.get_or_insert_with(Ground::new);
            ground.update(&drawing, before.map(|drawn| &drawn.0), keeping, ratio, scratch);
            self.canvas.draw_over(&ground.canvas, &drawing);
        }
        self.frame = drawing.frame;
        self.drawn = Some(wanted);
        self.probe(self.probe.at);
    }
}

pub fn caption(figure: &Figure) -> String {
    let entries = figure.legend().into_iter().map(|mark| {
        let form = match mark.form {
            Form::Area if mark.opacity < 0.35 => "wash",
            Form::Area if mark.opacity > 0.7 => "solid",
            Form::Area => "area",
            Form::Dashed => "dashed",
            Form::Dots => "dot",
            Form::Rings => "ring",
            Form::Crosses => "cross",
            _ => "line",
        };
        format!(
            r#"<span><i class="k{} {form}"></i>{}</span>"#,
            mark.ink.index(),
            escape(&mark.name)
        )
    });
    let title = escape(&figure.title);
    let heading = match figure.heading {
        Heading::Title => format!("<b>{title}</b>"),
        Heading::Plain(words) => format!(r#"<b>{words}</b><span class="term">{title}</span>"#),
        Heading::None => "<i hidden></i>".into(),
    };
    heading + &entries.collect::<String>()
}
