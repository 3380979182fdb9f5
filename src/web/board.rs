//! The panels in the page: their markup, and keeping their pictures and words current.

use super::canvas::{self, Canvas};
use super::dom::{self, Live};
use super::tiles::Tiles;
use crate::lab::{Lab, Needs};
use crate::plot::draw::{Drawing, Frame, Style};
use crate::plot::figure::{Figure, Form, Gesture, Ink, Point};
use crate::plot::{self, Content, Panel, View};
use crate::text::{self, escape};
use web_sys::{Element, ResizeObserver};

pub struct Plot {
    pub panel: &'static Panel,
    pub row: usize,
    make: fn(&View) -> Figure,
    canvas: Canvas,
    caption: Live,
    description: Live,
    size: Point,
    pub frame: Frame,
    pub gesture: Gesture,
}

impl Plot {
    pub fn figure(&self, lab: &Lab, phase: Option<f64>, size: Point, style: &Style) -> Figure {
        (self.make)(&View {
            lab,
            index: self.row,
            phase,
            size: size.map(|size| size / style.zoom()),
        })
    }
}

pub struct Board {
    markup: Live,
    probes: Element,
    observer: ResizeObserver,
    scratch: Canvas,
    pub style: Style,
    pub needs: Needs,
    pub plots: Vec<Plot>,
    texts: Vec<(&'static Panel, usize, Live)>,
    tiles: Vec<Tiles>,
    /// The plot that has waited longest for its turn.
    next: usize,
    pub is_measured: bool,
    pub is_coloured: bool,
}

impl Board {
    pub fn new(root: &Element, observer: ResizeObserver) -> Self {
        let probes = dom::find(root, ".inks");
        probes.set_inner_html(
            &(0..Ink::COUNT).map(|ink| format!(r#"<i class="k{ink}"></i>"#)).collect::<String>(),
        );
        Self {
            markup: Live::find(root, ".board"),
            probes,
            observer,
            scratch: Canvas::detached(),
            style: Style { palette: Default::default(), type_size: 14.0 },
            needs: Needs::NOTHING,
            plots: Vec::new(),
            texts: Vec::new(),
            tiles: Vec::new(),
            next: 0,
            is_measured: false,
            is_coloured: false,
        }
    }

    /// Rebuilds the markup if other panels or rows are wanted.
    pub fn arrange(&mut self, lab: &Lab, acting: bool) {
        let panels = plot::shown(lab, acting);
        self.needs = panels.iter().fold(Needs::NOTHING, |needs, panel| needs.and(panel.needs));
        if !self.markup.html(markup(lab, &panels)) {
            return;
        }
        (self.plots, self.texts, self.tiles) = Default::default();
        (self.next, self.is_measured) = (0, false);
        self.observer.disconnect();
        for (row, panel) in
            (0..lab.rows().len()).flat_map(|row| panels.iter().map(move |&panel| (row, panel)))
        {
            let Some(element) = dom::try_find(
                &self.markup.element,
                &format!(r#"[data-panel="{}"][data-row="{row}"]"#, panel.name),
            ) else {
                continue;
            };
            match panel.content {
                Content::Figure(make) => {
                    let (caption, description) =
                        (Live::find(&element, "figcaption"), Live::find(&element, "canvas"));
                    self.observer.observe(&description.element);
                    let canvas = Canvas::of(description.element.clone());
                    self.plots.push(Plot {
                        panel,
                        row,
                        make,
                        canvas,
                        caption,
                        description,
                        size: [0.0; 2],
                        frame: Frame::default(),
                        gesture: Gesture::None,
                    });
                }
                Content::Readouts => self.tiles.push(Tiles::new(&element, row)),
                _ => self.texts.push((panel, row, Live::find(&element, "div"))),
            }
        }
    }

    pub fn write(&mut self, lab: &Lab, phase: Option<f64>) {
        let view = |index: usize| View { lab, index, phase, size: [0.0; 2] };
        for (panel, row, live) in &mut self.texts {
            live.html(match panel.content {
                Content::Text(make) => make(&view(*row)),
                Content::Table(make) => make(lab),
                _ => continue,
            });
        }
        self.tiles.iter_mut().for_each(|tiles| tiles.write(&view(tiles.row)));
    }

    /// Paints plots in turn, until all are done or the deadline has passed. True if all are done.
    pub fn paint(
        &mut self,
        lab: &Lab,
        phase: Option<f64>,
        with_words: bool,
        deadline: f64,
    ) -> bool {
        if !std::mem::replace(&mut self.is_coloured, true) {
            self.style.palette = canvas::palette(&self.probes);
        }
        if !std::mem::replace(&mut self.is_measured, true) {
            // A caption's length can change its plot's height, so captions go first.
            for plot in &mut self.plots {
                plot.caption.html(caption(&plot.figure(lab, phase, [300.0; 2], &self.style)));
            }
            self.style.type_size =
                text::parse(dom::computed(&self.probes, "font-size").trim_end_matches("px"))
                    .unwrap_or(14.0);
            for plot in &mut self.plots {
                plot.size =
                    [plot.canvas.element.client_width(), plot.canvas.element.client_height()]
                        .map(f64::from);
            }
        }
        let (ratio, count) =
            (web_sys::window().map_or(1.0, |window| window.device_pixel_ratio()), self.plots.len());
        for painted in 0..count {
            if painted > 0 && dom::now() > deadline {
                return false;
            }
            let plot = &mut self.plots[self.next];
            self.next = (self.next + 1) % count;
            if plot.size[0] < 1.0 || plot.size[1] < 1.0 {
                continue;
            }
            let mut figure = plot.figure(lab, phase, plot.size, &self.style);
            // Rows share their axes, so only the last names the horizontal one.
            if plot.row + 1 < lab.rows().len() {
                figure.x.label.clear();
            }
            let drawing = Drawing::new(&figure, &self.style, plot.size, false);
            plot.canvas.draw(&drawing, ratio, &self.scratch);
            plot.frame = drawing.frame;
            if plot.gesture != figure.gesture {
                plot.gesture = figure.gesture;
                let cursor = match figure.gesture {
                    Gesture::None => "",
                    Gesture::DragsBurnIn => "drag",
                    _ => "click",
                };
                dom::set(&plot.canvas.element, "class", cursor);
            }
            if with_words || deadline.is_finite() && count > 4 {
                plot.caption.html(caption(&figure));
                plot.description.show(figure.description, |canvas, words| {
                    dom::set(canvas, "aria-label", words)
                });
            }
        }
        true
    }

    pub fn plot_of(&self, canvas: &Element) -> Option<usize> {
        self.plots.iter().position(|plot| plot.description.element == *canvas)
    }
}

fn caption(figure: &Figure) -> String {
    let entries = figure.legend().into_iter().map(|mark| {
        let form = match mark.form {
            Form::Area if mark.opacity < 0.35 => "wash",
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
            escape(&mark.label)
        )
    });
    format!("<b>{}</b>{}", escape(&figure.title), entries.collect::<String>())
}

fn markup(lab: &Lab, panels: &[&Panel]) -> String {
    let cells: Vec<&Panel> = panels
        .iter()
        .copied()
        .filter(|panel| matches!(panel.content, Content::Figure(_) | Content::Text(_)))
        .collect();
    let mut html = String::new();
    for (index, row) in lab.rows().iter().enumerate() {
        let place = |panel: &Panel| format!(r#"data-panel="{}" data-row="{index}""#, panel.name);
        html += r#"<div class="row"><div class="cells">"#;
        for (panel, class) in cells.iter().zip(spans(&cells)) {
            html += &match panel.content {
                Content::Figure(_) => format!(
                    r#"<figure class="cell {class}" {}><figcaption></figcaption><div><canvas role="img" aria-label="{}"></canvas></div></figure>"#,
                    place(panel),
                    panel.title
                ),
                _ => format!(
                    r#"<div class="cell {class}" {} tabindex="0" role="group" aria-label="{}"><div></div></div>"#,
                    place(panel),
                    panel.title
                ),
            };
        }
        html +=
            &format!(r#"</div><div class="figures"><b class="name">{}</b>"#, escape(&row.label));
        html.extend(
            panels
                .iter()
                .filter(|panel| matches!(panel.content, Content::Readouts))
                .map(|panel| format!(r#"<div {}><div class="tiles"></div></div>"#, place(panel))),
        );
        html += "</div></div>";
    }
    let tables = panels.iter().filter(|panel| matches!(panel.content, Content::Table(_)));
    html.extend(tables.map(|panel| format!(r#"<div data-panel="{}" data-row="0" tabindex="0" role="group" aria-label="{}"><div></div></div>"#, panel.name, panel.title)));
    html
}

/// How many of six columns each cell of a lone row takes. The first leads, unless all are equals.
fn spans(cells: &[&Panel]) -> Vec<&'static str> {
    let names: Vec<&str> = cells.iter().map(|panel| panel.name).collect();
    let mut spans = match names[..] {
        ["plane", _] => vec!["w3 square", "w3"],
        ["plane", _, _, ..] => vec!["w3 square tall", "w3", "w3"],
        [_, "inspector", ..] => vec!["w4", "w2"],
        ["histogram", _] | [_, _, _] => vec!["w6"],
        _ => Vec::new(),
    };
    while spans.len() < cells.len() {
        spans.extend(match cells.len() - spans.len() {
            1 => &["w6"][..],
            2 | 4 | 5 => &["w3"; 2],
            _ => &["w2"; 3],
        });
    }
    spans
}
