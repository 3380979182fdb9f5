//! The one renderer: a figure onto any plotters backend.

mod clip;
mod colour;
mod frame;
mod pen;
mod svg;

pub use colour::read_colour;
pub use frame::Frame;
pub use pen::{Pen, Plotter, UNITS};
pub use svg::{inline_svg, svg};

use super::figure::{Figure, Form, Ink, Mark, Point, Raster, Scale, distance};
use frame::CHARACTER;
use pen::{Lettering, Paint};
use plotters_backend::BackendColor;
use plotters_backend::text_anchor::HPos;

/// The type size at which marks have their stated sizes.
const ORDINARY_TYPE: f64 = 14.0;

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
}

impl<'a> Drawing<'a> {
    pub fn new(figure: &'a Figure, style: &'a Style, size: Point, with_heading: bool) -> Self {
        let em = style.type_size;
        let mut at = [0.8 * em, 2.9 * em];
        let place = |mark: &'a Mark| {
            let width = (3.2 + CHARACTER * mark.label.chars().count() as f64) * em;
            if at[0] + width > size[0] {
                at = [0.8 * em, at[1] + 1.4 * em];
            }
            at[0] += width;
            ([at[0] - width, at[1]], mark)
        };
        let legend = with_heading.then(|| figure.legend().into_iter().map(place).collect());
        let frame = Frame::new(figure, size, if with_heading { at[1] + em } else { 0.0 }, style);
        Self { figure, style, size, frame, legend }
    }

    /// A raster's left, top, width and height.
    pub fn place(&self, raster: &Raster) -> [f64; 4] {
        let [(left, right), (bottom, top)] = raster.ranges;
        let ([left, top], [right, bottom]) =
            (self.frame.pixel([left, top]), self.frame.pixel([right, bottom]));
        [left, top, right - left, bottom - top]
    }

    pub fn draw(&self, pen: &mut dyn Pen) {
        if !self.figure.bare {
            self.axes(pen);
        }
        for mark in &self.figure.marks {
            self.mark(
                pen,
                mark,
                mark.points.iter().map(|&point| self.frame.pixel(point)).collect(),
                self.frame.bounds,
            );
        }
        let (em, [(left, right), (top, bottom)]) = (self.style.type_size, self.frame.bounds);
        let lines = wrap(&self.figure.note, ((right - left) / (CHARACTER * em)) as usize);
        for (index, line) in lines.iter().enumerate() {
            let y =
                0.5 * (top + bottom) + 1.3 * em * (index as f64 - 0.5 * (lines.len() - 1) as f64);
            pen.text(line, [0.5 * (left + right), y], self.lettering(Ink::Muted, HPos::Center));
        }
        let Some(legend) = &self.legend else { return };
        let title = Lettering {
            paint: self.style.paint(Ink::Truth, 1.0, 1.2 * em),
            anchor: HPos::Left,
            upward: false,
        };
        pen.text(&self.figure.title, [0.8 * em, 1.2 * em], title);
        for &([x, y], mark) in legend {
            let (end, half) = (x + 1.4 * em, 0.35 * em);
            let sample = match mark.form {
                Form::Area => vec![[x, y - half], [end, y - half], [end, y + half], [x, y + half]],
                Form::Line | Form::Dashed | Form::Arrow => vec![[x, y], [end, y]],
                _ => vec![[x + 0.7 * em, y]],
            };
            self.mark(pen, mark, sample, [(0.0, self.size[0]), (0.0, self.size[1])]);
            pen.text(&mark.label, [end + 0.4 * em, y], self.lettering(Ink::Truth, HPos::Left));
        }
    }

    fn lettering(&self, ink: Ink, anchor: HPos) -> Lettering {
        Lettering { paint: self.style.paint(ink, 1.0, self.style.type_size), anchor, upward: false }
    }

    fn axes(&self, pen: &mut dyn Pen) {
        let (em, figure, [(left, right), (top, bottom)]) =
            (self.style.type_size, self.figure, self.frame.bounds);
        let (grid, rule) =
            (self.style.paint(Ink::Grid, 1.0, 1.0), self.style.paint(Ink::Muted, 1.0, 1.0));
        for (value, label) in &self.frame.ticks[1] {
            let y = self.frame.place(1, *value).floor() + 0.5;
            pen.line(&[[left, y], [right, y]], grid);
            pen.text(label, [left - 0.4 * em, y], self.lettering(Ink::Muted, HPos::Right));
        }
        let baseline = bottom.floor() + 0.5;
        for (value, label) in &self.frame.ticks[0] {
            let (x, half) = (
                self.frame.place(0, *value).floor() + 0.5,
                0.5 * CHARACTER * em * label.chars().count() as f64,
            );
            pen.line(&[[x, baseline], [x, baseline + 0.3 * em]], rule);
            pen.text(
                label,
                [x.min(self.size[0] - half), bottom + em],
                self.lettering(Ink::Muted, HPos::Center),
            );
        }
        pen.line(&[[left, baseline], [right, baseline]], rule);
        let name = self.lettering(Ink::Truth, HPos::Center);
        for (label, x) in figure.x.labels_between(left, right) {
            pen.text(label, [x, bottom + 2.15 * em], name);
        }
        for (label, y) in figure.y.labels_between(bottom, top) {
            pen.text(
                label,
                [left - self.frame.margin + 0.65 * em, y],
                Lettering { upward: true, ..name },
            );
        }
        if let Some(axis) = &figure.right
            && let Scale::Named(ticks) = &axis.scale
        {
            for (value, label) in ticks {
                pen.text(
                    label,
                    [right + 0.4 * em, self.frame.place(1, *value)],
                    self.lettering(Ink::Muted, HPos::Left),
                );
            }
            let [from, to] = [axis.range.0, axis.range.1].map(|end| self.frame.place(1, end));
            for (label, y) in axis.labels_between(from, to) {
                let lettering =
                    Lettering { upward: true, ..self.lettering(Ink::Muted, HPos::Center) };
                pen.text(label, [self.size[0] - 0.7 * em, y], lettering);
            }
        }
    }

    fn mark(&self, pen: &mut dyn Pen, mark: &Mark, pixels: Vec<Point>, bounds: clip::Bounds) {
        let zoom = self.style.zoom();
        let size = mark.size * zoom;
        let paint = self.style.paint(mark.ink, mark.opacity, size);
        let outline = Paint { size: (0.45 * size).clamp(zoom, 2.5 * zoom), ..paint };
        let roomy = bounds.map(|(low, high)| (low - 0.5, high + 0.5));
        match mark.form {
            Form::Area => pen.area(&clip::area(bounds, pixels), paint),
            Form::Line | Form::Arrow => {
                clip::line(roomy, &pixels).iter().for_each(|stretch| pen.line(stretch, paint));
                if let (Form::Arrow, &[.., from, tip]) = (mark.form, &pixels[..])
                    && clip::contains(roomy, tip)
                    && from != tip
                {
                    let length = 5.0 * zoom + 2.0 * size;
                    let [dx, dy] =
                        [0, 1].map(|axis| length * (tip[axis] - from[axis]) / distance(from, tip));
                    pen.area(
                        &[
                            tip,
                            [tip[0] - dx - 0.45 * dy, tip[1] - dy + 0.45 * dx],
                            [tip[0] - dx + 0.45 * dy, tip[1] - dy - 0.45 * dx],
                        ],
                        paint,
                    );
                }
            }
            Form::Dashed => clip::line(roomy, &pixels)
                .iter()
                .for_each(|stretch| dash(pen, stretch, paint, 6.0 * zoom)),
            Form::Dots | Form::Rings | Form::Crosses | Form::Text => {
                for &[x, y] in pixels.iter().filter(|&&pixel| clip::contains(roomy, pixel)) {
                    match mark.form {
                        Form::Text => {
                            if mark.ink != Ink::Truth {
                                let [half, rise] = [
                                    0.5 * CHARACTER * mark.label.chars().count() as f64 + 0.1,
                                    0.65,
                                ]
                                .map(|ems| ems * self.style.type_size);
                                let backing = [
                                    [x - half, y - rise],
                                    [x + half, y - rise],
                                    [x + half, y + rise],
                                    [x - half, y + rise],
                                ];
                                pen.area(&backing, self.style.paint(Ink::Paper, 0.85, 0.0));
                            }
                            pen.text(&mark.label, [x, y], self.lettering(mark.ink, HPos::Center))
                        }
                        Form::Crosses => pen.line(
                            &[
                                [x - size, y - size],
                                [x + size, y + size],
                                [x, y],
                                [x + size, y - size],
                                [x - size, y + size],
                            ],
                            outline,
                        ),
                        form => pen.circle([x, y], size, outline, form == Form::Dots),
                    }
                }
            }
        }
    }
}

/// plotters has no dashes.
fn dash(pen: &mut dyn Pen, points: &[Point], paint: Paint, length: f64) {
    let (mut dash, mut left, mut is_down) = (points[..points.len().min(1)].to_vec(), length, true);
    for pair in points.windows(2) {
        let (total, mut done) = (distance(pair[0], pair[1]), 0.0);
        while total - done > left {
            done += left;
            let end = clip::between(pair[0], pair[1], done / total);
            dash.push(end);
            if is_down {
                pen.line(&dash, paint);
            }
            (dash, left, is_down) =
                (vec![end], if is_down { 0.8 * length } else { length }, !is_down);
        }
        left -= total - done;
        dash.push(pair[1]);
    }
    if is_down {
        pen.line(&dash, paint);
    }
}

fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_terminator(' ') {
        match lines.last_mut().filter(|line| line.len() + word.len() < width) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}
