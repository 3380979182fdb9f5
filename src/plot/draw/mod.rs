//! The one renderer: a figure onto any plotters backend.

mod clip;
mod colour;
mod frame;
mod mark;
mod pen;
mod svg;
mod words;

pub use colour::read_colour;
pub use frame::Frame;
pub use pen::{Pen, Plotter, UNITS};
pub use svg::{inline_svg, svg};
pub use words::Words;

use super::figure::{Edge, Figure, Form, Ink, Mark, Point, Raster, Space, between, distance};
use mark::corners;
use pen::{Lettering, Paint};
use plotters_backend::BackendColor;
use plotters_backend::text_anchor::HPos;
use words::{Typesetter, ems, lines};

/// The type size at which marks have their stated sizes.
const ORDINARY_TYPE: f64 = 14.0;
/// In ems.
const FOOTER_TYPE: f64 = 0.65;
const FOOTER_LINE: f64 = 0.9;

#[derive(Clone, PartialEq)]
pub struct Style {
    /// Red, green and blue for each ink.
    pub palette: [[u8; 3]; Ink::COUNT],
    /// In pixels. Lines thicken with it.
    pub type_size: f64,
}

impl Style {
    /// How much larger than ordinary everything is drawn.
    pub fn zoom(&self) -> f64 {
        self.type_size / ORDINARY_TYPE
    }

    fn paint(&self, ink: Ink, alpha: f64, size: f64) -> Paint {
        let [red, green, blue] = self.palette[ink.index()];
        Paint { colour: BackendColor { alpha, rgb: (red, green, blue) }, size }
    }

    /// A raster's pixels as RGBA.
    pub fn pixels(&self, raster: &Raster) -> Vec<u8> {
        let [lower, upper] = raster.inks.map(|ink| self.palette[ink.index()].map(u32::from));
        let mut pixels = vec![[0; 4]; raster.opacity.len()];
        for (pixel, &[below, above]) in
            pixels.iter_mut().zip(&raster.opacity).filter(|(_, opacity)| **opacity != [0, 0])
        {
            let (above, below) =
                (u32::from(above), u32::from(below) * u32::from(255 - above) / 255);
            let share = 256 * above / (above + below);
            let mix = |channel: usize| {
                ((upper[channel] * share + lower[channel] * (256 - share)) >> 8) as u8
            };
            *pixel = [mix(0), mix(1), mix(2), (above + below) as u8];
        }
        pixels.into_flattened()
    }
}

/// A figure laid out at a size. Its raster is left to the caller, who puts it underneath:
/// plotters would draw it a rectangle at a time.
pub struct Drawing<'a> {
    pub figure: &'a Figure,
    pub style: &'a Style,
    pub size: Point,
    pub frame: Frame,
    /// Where each legend entry goes, if title and legend are part of the picture.
    legend: Option<Vec<(Point, &'a Mark)>>,
    /// The height that they take.
    heading: f64,
    footer: Vec<String>,
}

impl<'a> Drawing<'a> {
    pub fn new(figure: &'a Figure, style: &'a Style, size: Point, with_heading: bool) -> Self {
        let em = style.type_size;
        let mut at = [0.8 * em, 2.9 * em];
        let place = |mark: &'a Mark| {
            let width = (3.2 + ems(&mark.name)) * em;
            if at[0] + width > size[0] {
                at = [0.8 * em, at[1] + 1.4 * em];
            }
            at[0] += width;
            ([at[0] - width, at[1]], mark)
        };
        let legend: Option<Vec<_>> =
            with_heading.then(|| figure.legend().into_iter().map(place).collect());
        let heading = match &legend {
            None => 0.0,
            Some(entries) if entries.is_empty() => 2.2 * em,
            Some(_) => at[1] + em,
        };
        // A file may be set in a wider font.
        let footer = lines(&figure.footer, 0.88 * size[0] / (FOOTER_TYPE * em));
        let height = size[1] - FOOTER_LINE * em * footer.len() as f64;
        Self {
            figure,
            style,
            size,
            footer,
            frame: Frame::new(figure, [size[0], height], heading, style),
            legend,
            heading,
        }
    }

    /// The part of the raster that is inside the axes, and its left, top, width and height.
    pub fn raster(&self) -> Option<(Raster, [f64; 4])> {
        let whole = self.figure.raster.as_ref()?;
        let [(left, right), (bottom, top)] = whole.ranges;
        let [first, last] =
            [[left, top], [right, bottom]].map(|corner| self.frame.pixel(corner, Space::Data));
        let counts = [whole.width, whole.opacity.len() / whole.width];
        let cell = [0, 1].map(|axis| (last[axis] - first[axis]) / counts[axis] as f64);
        let [columns, rows] = [0, 1].map(|axis| {
            let (low, high) = self.frame.bounds[axis];
            let cells = |pixel: f64| ((pixel - first[axis]) / cell[axis]).round() as usize;
            cells(low)..cells(high).min(counts[axis])
        });
        if columns.is_empty() || rows.is_empty() {
            return None;
        }
        let place = [
            first[0] + cell[0] * columns.start as f64,
            first[1] + cell[1] * rows.start as f64,
            cell[0] * columns.len() as f64,
            cell[1] * rows.len() as f64,
        ];
        let mut opacity = Vec::with_capacity(rows.len() * columns.len());
        for row in rows {
            opacity.extend_from_slice(&whole.opacity[row * whole.width..][columns.clone()]);
        }
        Some((Raster { width: columns.len(), opacity, ..*whole }, place))
    }

    /// Every word in the picture but its heading's, where it will stand.
    pub fn words(&self) -> Vec<Words> {
        let mut typesetter = self.with_axes_set();
        self.set_labels(&mut typesetter);
        typesetter.set
    }

    fn with_axes_set(&self) -> Typesetter {
        // A file may be set in a wider font.
        let margin = if self.legend.is_some() { 0.5 * self.style.type_size } else { 0.0 };
        let room = [(margin, self.size[0] - margin), (self.heading, self.top_of_footer())];
        let mut typesetter = Typesetter::new(room, self.style.type_size);
        if !self.figure.bare {
            typesetter.axes(self.figure, &self.frame);
        }
        typesetter
    }

    fn top_of_footer(&self) -> f64 {
        self.size[1] - FOOTER_LINE * self.style.type_size * self.footer.len() as f64
    }

    fn set_labels(&self, typesetter: &mut Typesetter) {
        typesetter.note(&self.figure.note, self.frame.bounds);
        let is_dodging = self.figure.labels.iter().any(|label| label.dodges);
        let lines = if is_dodging { self.points_on_bold_lines() } else { Vec::new() };
        for label in &self.figure.labels {
            typesetter.label(label, &self.frame, self.style.zoom(), &lines);
        }
    }

    /// A few pixels apart.
    fn points_on_bold_lines(&self) -> Vec<Point> {
        let is_bold = |mark: &&Mark| {
            matches!(mark.form, Form::Line | Form::Dashed | Form::Arrow) && mark.size >= 2.0
        };
        let mut points = Vec::new();
        for mark in self.figure.marks.iter().filter(is_bold) {
            for pair in mark.points.windows(2) {
                let [from, to] =
                    [pair[0], pair[1]].map(|point| self.frame.pixel(point, mark.space));
                let count = (distance(from, to) / 6.0).clamp(1.0, 200.0) as u32;
                points.extend(
                    (0..count).map(|index| between(from, to, f64::from(index) / f64::from(count))),
                );
            }
        }
        // Covering a walker is worse than crossing a line.
        for mark in
            self.figure.marks.iter().filter(|mark| mark.form == Form::Dots && mark.size > 7.0)
        {
            for [x, y] in mark.points.iter().map(|&point| self.frame.pixel(point, mark.space)) {
                points.extend(corners([(x - 5.0, x + 5.0), (y - 5.0, y + 5.0)]).repeat(3));
            }
        }
        points
    }

    pub fn draw(&self, pen: &mut dyn Pen) {
        self.draw_ground(pen);
        self.draw_over_ground(pen);
    }

    pub fn draw_ground(&self, pen: &mut dyn Pen) {
        if !self.figure.bare {
            self.rules(pen);
        }
        self.marks(pen, &self.figure.marks[..self.figure.ground]);
        self.write(pen, &self.with_axes_set().set);
    }

    fn marks(&self, pen: &mut dyn Pen, marks: &[Mark]) {
        for mark in marks {
            let pixels = mark.points.iter().map(|&point| self.frame.pixel(point, mark.space));
            mark::draw(pen, self.style, mark, pixels.collect(), self.frame.room(mark.space));
        }
    }

    pub fn draw_over_ground(&self, pen: &mut dyn Pen) {
        self.marks(pen, &self.figure.marks[self.figure.ground..]);
        let mut typesetter = self.with_axes_set();
        let on_ground = typesetter.set.len();
        self.set_labels(&mut typesetter);
        self.write(pen, &typesetter.set[on_ground..]);
        if let Some(legend) = &self.legend {
            self.heading(pen, legend);
        }
    }

    fn write(&self, pen: &mut dyn Pen, all: &[Words]) {
        for words in all {
            let [(left, right), (top, bottom)] = words.bounds;
            if words.is_backed {
                let patch = corners([(left - 2.0, right + 2.0), (top, bottom)]);
                pen.area(&patch, self.style.paint(Ink::Paper, 0.82, 0.0));
            }
            let lettering = Lettering {
                paint: self.style.paint(words.ink, 1.0, words.size),
                anchor: HPos::Center,
                is_upward: words.is_upward,
                is_strong: words.is_strong,
            };
            pen.text(&words.text, words.centre(), lettering);
        }
    }

    fn heading(&self, pen: &mut dyn Pen, legend: &[(Point, &Mark)]) {
        let em = self.style.type_size;
        let lettering = |size: f64, is_strong: bool| Lettering {
            paint: self.style.paint(Ink::Truth, 1.0, size),
            anchor: HPos::Left,
            is_upward: false,
            is_strong,
        };
        pen.text(&self.figure.title, [0.8 * em, 1.2 * em], lettering(1.2 * em, true));
        for (index, line) in self.footer.iter().enumerate() {
            let small = Lettering {
                paint: self.style.paint(Ink::Muted, 1.0, FOOTER_TYPE * em),
                ..lettering(em, false)
            };
            pen.text(
                line,
                [0.8 * em, self.top_of_footer() + FOOTER_LINE * em * (index as f64 + 0.25)],
                small,
            );
        }
        for &([x, y], mark) in legend {
            let (end, half) = (x + 1.4 * em, 0.35 * em);
            let sample = match mark.form {
                Form::Area => corners([(x, end), (y - half, y + half)]).into(),
                Form::Line | Form::Dashed | Form::Arrow => vec![[x, y], [end, y]],
                _ => vec![[x + 0.7 * em, y]],
            };
            mark::draw(pen, self.style, mark, sample, [(0.0, self.size[0]), (0.0, self.size[1])]);
            pen.text(&mark.name, [end + 0.4 * em, y], lettering(em, false));
        }
    }

    /// The horizontal axis, and a short stroke for each tick.
    fn rules(&self, pen: &mut dyn Pen) {
        let (em, [(left, right), (_, bottom)]) = (self.style.type_size, self.frame.bounds);
        let (rule, crisp) = (self.style.paint(Ink::Muted, 0.55, 1.0), |at: f64| at.floor() + 0.5);
        pen.line(&[[left, crisp(bottom)], [right, crisp(bottom)]], rule);
        let foot = crisp(bottom + self.frame.strips[Edge::Bottom as usize]);
        for (value, _) in &self.frame.ticks[0] {
            let x = crisp(self.frame.place(0, *value));
            pen.line(&[[x, foot], [x, foot + 0.3 * em]], rule);
        }
        for (value, _) in &self.frame.ticks[1] {
            let y = crisp(self.frame.place(1, *value));
            pen.line(&[[left - 0.25 * em, y], [left, y]], rule);
        }
    }
}
