//! The few operations that figures need, on any plotters backend.

use crate::plot::figure::Point;
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendStyle, BackendTextStyle, DrawingBackend, FontFamily, FontStyle,
    FontTransform,
};

/// Backends take whole coordinates, so they are driven in this many units to the pixel.
pub const UNITS: f64 = 8.0;

/// The page's own subset, and then what a saved file may find.
const FONT: &str = "mcmc-lab, Inter, system-ui, sans-serif";

#[derive(Clone, Copy)]
pub struct Paint {
    pub colour: BackendColor,
    /// A line's width, or the size of type, in pixels.
    pub size: f64,
}

#[derive(Clone, Copy)]
pub struct Lettering {
    pub paint: Paint,
    pub anchor: HPos,
    pub is_upward: bool,
    pub is_strong: bool,
}

/// Positions are in pixels. A backend can fail only by losing its canvas, and then nothing shows.
pub trait Pen {
    fn line(&mut self, points: &[Point], paint: Paint);
    fn area(&mut self, points: &[Point], paint: Paint);
    fn circle(&mut self, centre: Point, radius: f64, paint: Paint, filled: bool);
    fn text(&mut self, text: &str, at: Point, lettering: Lettering);
}

fn units(point: &Point) -> (i32, i32) {
    ((point[0] * UNITS + 0.5) as i32, (point[1] * UNITS + 0.5) as i32)
}

pub struct Plotter<B> {
    pub backend: B,
    pub type_scale: f64,
}

impl<B: DrawingBackend> Pen for Plotter<B> {
    fn line(&mut self, points: &[Point], paint: Paint) {
        _ = self.backend.draw_path(points.iter().map(units), &paint);
    }

    fn area(&mut self, points: &[Point], paint: Paint) {
        _ = self.backend.fill_polygon(points.iter().map(units), &paint);
    }

    fn circle(&mut self, centre: Point, radius: f64, paint: Paint, filled: bool) {
        _ = self.backend.draw_circle(units(&centre), (radius * UNITS) as u32, &paint, filled);
    }

    fn text(&mut self, text: &str, at: Point, mut lettering: Lettering) {
        lettering.paint.size *= self.type_scale;
        _ = self.backend.draw_text(text, &lettering, units(&at));
    }
}

impl BackendStyle for Paint {
    fn color(&self) -> BackendColor {
        self.colour
    }

    fn stroke_width(&self) -> u32 {
        (self.size * UNITS) as u32
    }
}

impl BackendTextStyle for Lettering {
    type FontError = std::fmt::Error;

    fn color(&self) -> BackendColor {
        self.paint.colour
    }

    fn size(&self) -> f64 {
        (self.paint.size * UNITS).round()
    }

    fn transform(&self) -> FontTransform {
        if self.is_upward { FontTransform::Rotate270 } else { FontTransform::None }
    }

    fn anchor(&self) -> Pos {
        Pos::new(self.anchor, VPos::Center)
    }

    fn family(&self) -> FontFamily<'_> {
        FontFamily::Name(FONT)
    }

    fn style(&self) -> FontStyle {
        if self.is_strong { FontStyle::Bold } else { FontStyle::Normal }
    }

    // Both backends set type themselves, and never call these.
    fn layout_box(&self, _: &str) -> Result<((i32, i32), (i32, i32)), Self::FontError> {
        Err(std::fmt::Error)
    }

    fn draw<E, F>(&self, _: &str, _: (i32, i32), _: F) -> Result<Result<(), E>, Self::FontError> {
        Err(std::fmt::Error)
    }
}
