//! The figure as it prints: light, in vectors, and with a caption in place of the controls.
//!
//! A page cannot know how wide it will print. So the figure is laid out on sheets of three widths,
//! and `www/style/print.css` scales the nearest to the room that there is.

use super::canvas::Canvas;
use super::{dom, inks, plot::caption};
use crate::lab::Lab;
use crate::lesson::markdown;
use crate::plot::draw::{self, Drawing, Style};
use crate::plot::figure::{Figure, Heading, Point};
use crate::plot::{self, Content, Panel, View};
use crate::share;
use crate::text::escape;
use web_sys::Element;

/// The size of the sheets' text, in pixels, before they are scaled.
const EM: f64 = 12.0;
const PLOT_TYPE: f64 = 11.0;
const SHEETS: [(&str, f64); 3] =
    [("narrow", 25.0 * EM), ("medium", 38.0 * EM), ("full", 56.0 * EM)];
const PLOT_HEIGHT: f64 = 11.5 * EM;

/// Puts the paper before `root`, whose place it takes in print.
pub fn lay_out(lab: &Lab, root: &Element, phase: Option<f64>) {
    let Some(paper) = dom::insert(root, "beforebegin", "div") else { return };
    dom::set(&paper, "class", "paper");
    paper.set_inner_html(r#"<div class="inks"></div>"#);
    let mut style = Style { palette: Default::default(), type_size: PLOT_TYPE };
    inks::read(&inks::make_probes(&paper), &mut style.palette);
    // A hidden figure has no width to go by.
    let on_screen = Some(f64::from(root.client_width())).filter(|&width| width > 0.0);
    let on_screen = on_screen.unwrap_or(SHEETS[2].1);
    dom::set_style(&paper, "--on-screen", &format!("{on_screen}px"));
    let likely = SHEETS.iter().rfind(|sheet| 0.83 * sheet.1 <= on_screen).unwrap_or(&SHEETS[0]).0;
    for (name, width) in SHEETS {
        let Some(element) = dom::insert(&paper, "beforeend", "div") else { return };
        let mut sheet = Sheet { lab, phase, width, style: &style, rastered: Vec::new() };
        let mark = if name == likely { " likely" } else { "" };
        dom::set(&element, "class", &format!("sheet {name}{mark}"));
        dom::set_style(&element, "--width", &(width / EM).to_string());
        element.set_inner_html(&sheet.markup());
        sheet.paint_rasters(&element);
        dom::set_style(
            &element,
            "--height",
            &(f64::from(element.client_height()) / EM).to_string(),
        );
    }
}

struct Sheet<'a> {
    lab: &'a Lab,
    phase: Option<f64>,
    width: f64,
    style: &'a Style,
    /// The figures that have a canvas under them, with their sizes.
    rastered: Vec<(Figure, Point)>,
}

impl Sheet<'_> {
    fn markup(&mut self) -> String {
        let (lab, panels) = (self.lab, plot::shown(self.lab, self.phase.is_some()));
        let mut html = String::new();
        if let Some(stage) = lab.settings().stage() {
            html += &format!(
                r#"<div class="prose"><h2>{}</h2>{}</div>"#,
                escape(&stage.title),
                markdown::render(&stage.words).html
            );
        }
        for row in 0..lab.rows().len() {
            let cells = self.cells(&panels, row);
            let figures = readouts(&panels, &self.view(row, [0.0; 2]));
            let (label, caution) = (escape(&lab.rows()[row].label), warnings(lab, row));
            html += &if lab.rows().len() > 1 {
                format!(
                    r#"<section class="compared"><header><h3>{label}</h3>{figures}</header>{cells}{caution}</section>"#
                )
            } else {
                format!("<section>{cells}{figures}{caution}</section>")
            };
        }
        for panel in &panels {
            let table = match panel.content {
                Content::Table(make) => make(lab),
                Content::Parameters => plot::parameters(&self.view(0, [0.0; 2])).whole(),
                _ => continue,
            };
            html += &format!(r#"<div class="table">{table}</div>"#);
        }
        html + &settings(lab)
    }

    fn view(&self, index: usize, size: Point) -> View<'_> {
        let size = size.map(|size| size / self.style.zoom());
        View { lab: self.lab, index, phase: self.phase, size }
    }

    fn cells(&mut self, panels: &[&Panel], row: usize) -> String {
        let is_cell =
            |panel: &&&Panel| matches!(panel.content, Content::Figure(_) | Content::Text(_));
        let cells: Vec<&Panel> = panels.iter().filter(is_cell).copied().collect();
        let (columns, places) = places(&cells, self.width, self.lab.rows().len() > 1);
        let mut html = format!(r#"<div class="grid of-{columns}">"#);
        for (panel, (class, size)) in cells.iter().zip(places) {
            html += &match panel.content {
                Content::Figure(make) => {
                    format!(r#"<figure class="{class}">{}</figure>"#, self.plot(make, row, size))
                }
                Content::Text(make) => format!(
                    r#"<div class="{class}" data-panel="{}">{}</div>"#,
                    panel.name,
                    make(&self.view(row, size))
                ),
                _ => continue,
            };
        }
        html + "</div>"
    }

    fn plot(&mut self, make: fn(&View) -> Figure, row: usize, size: Point) -> String {
        let mut figure = make(&self.view(row, size));
        // Paper has no sentence over it to say what a plot is.
        figure.heading = Heading::Title;
        let html = format!(
            "<figcaption>{}</figcaption><div>{}{}</div>",
            caption(&figure),
            if figure.raster.is_some() { "<canvas></canvas>" } else { "" },
            draw::inline_svg(&Drawing::new(&figure, self.style, size, false))
        );
        if figure.raster.is_some() {
            self.rastered.push((figure, size));
        }
        html
    }

    /// On canvases, because an image might not have loaded by the time the page is printed.
    fn paint_rasters(&self, sheet: &Element) {
        for (figure, size) in &self.rastered {
            let element = dom::find(sheet, "canvas:not([style])");
            dom::set_style(&element, "left", "0");
            let Some((raster, place)) = Drawing::new(figure, self.style, *size, false).raster()
            else {
                continue;
            };
            for (index, side) in ["left", "top", "width", "height"].into_iter().enumerate() {
                dom::set_style(
                    &element,
                    side,
                    &format!("{}%", 100.0 * place[index] / size[index % 2]),
                );
            }
            Canvas::of(element).put(&raster, self.style);
        }
    }
}

/// The number of columns, and each cell's class and size.
fn places(cells: &[&Panel], width: f64, compares: bool) -> (usize, Vec<(&'static str, Point)>) {
    let (least_width, most, height) =
        if compares { (12.0 * EM, 3, 0.68 * PLOT_HEIGHT) } else { (17.0 * EM, 2, PLOT_HEIGHT) };
    // A diagram's labels run into each other in a small plot.
    let has_diagram = !compares && cells.iter().any(|panel| panel.name == "diagram");
    let least_width = if has_diagram { 24.0 * EM } else { least_width };
    let columns = ((width / least_width) as usize).min(most).min(cells.len()).max(1);
    let column = (width + EM) / columns as f64 - EM;
    let is_square = |panel: &&Panel| matches!(panel.name, "plane" | "pairs" | "diagram");
    // With a cell left over, the first takes the place of two.
    let has_lead = !compares && columns == 2 && cells.len() % 2 == 1;
    let place = |index: usize| {
        let mut line = cells.iter().skip(index / columns * columns).take(columns);
        if has_lead && index == 0 && is_square(&cells[0]) {
            ("down", [column, 2.0 * height + 2.0 * EM])
        } else if has_lead && index == 0 {
            ("across", [width, 1.2 * height])
        } else if !has_lead && line.any(is_square) {
            ("", [column, 1.7 * height])
        } else if cells.len() == 1 && !compares {
            ("", [column, 1.2 * height])
        } else {
            ("", [column, height])
        }
    };
    (columns, (0..cells.len()).map(place).collect())
}

fn readouts(panels: &[&Panel], view: &View) -> String {
    let of_panel = |panel: &&Panel| match panel.content {
        Content::Readouts(make) => make(view),
        _ => Vec::new(),
    };
    let tiles = panels.iter().flat_map(of_panel).map(|readout| {
        let beside = escape(&readout.beside);
        format!(
            r#"<div data-figure="{}"><dt>{}<dd><b>{}</b><small>{beside}</small></div>"#,
            readout.name, readout.label, readout.value
        )
    });
    format!(r#"<dl class="readouts">{}</dl>"#, tiles.collect::<String>())
}

fn warnings(lab: &Lab, row: usize) -> String {
    let verdict = lab.verdict_so_far(row);
    let mut words = Vec::new();
    words.extend(
        verdict
            .conclusion
            .iter()
            .flat_map(|conclusion| [&conclusion.headline, &conclusion.assurance]),
    );
    words.extend(verdict.warnings.iter().map(|warning| &warning.text));
    words.extend(verdict.conclusion.is_some().then_some(&verdict.advice));
    let words: Vec<String> = words.into_iter().map(|sentence| escape(sentence)).collect();
    format!(r#"<p class="caution">{}</p>"#, words.join(" "))
}

fn settings(lab: &Lab) -> String {
    let formula = lab.settings().formula().filter(|_| lab.uses(lab.settings().formula_key()));
    let formula = formula.map(|formula| formula.to_mathml()).unwrap_or_default();
    let entries = share::caption(lab).into_iter().map(|(label, value)| {
        format!("<span>{}: <b>{}</b></span>", escape(&label), escape(&value))
    });
    format!(
        r#"<footer><div class="typeset">{formula}</div><p>{}</p></footer>"#,
        entries.collect::<String>()
    )
}
