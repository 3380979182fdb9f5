//! The part of a plot that seldom changes, kept as a picture so that a frame only copies it.

use super::canvas::Canvas;
use super::dom::now;
use crate::plot::draw::Drawing;
use crate::plot::figure::Figure;

/// The most milliseconds by which the haze of a running chain's older draws may lag.
const LAG: f64 = 250.0;

/// How a plot's ground is kept from one frame to the next.
#[derive(Clone, Copy, PartialEq)]
pub enum Keeping {
    /// Under a drag it changes in every frame, and keeping it would only add a copy.
    Never,
    Exactly,
    WithLag,
}

pub struct Ground {
    pub canvas: Canvas,
    drawn_at: f64,
    /// Its raster is older than the figure's.
    pub lags: bool,
}

impl Ground {
    pub fn new() -> Self {
        Self { canvas: Canvas::detached(), drawn_at: 0.0, lags: false }
    }

    /// `before` is the figure last drawn over it, at the same size and in the same colours.
    pub fn update(
        &mut self,
        drawing: &Drawing,
        before: Option<&Figure>,
        keeping: Keeping,
        ratio: f64,
        scratch: &Canvas,
    ) {
        let same = before.filter(|before| before.has_ground_of(drawing.figure));
        self.lags = self.lags || same.is_some_and(|before| before.raster != drawing.figure.raster);
        let has_time = keeping == Keeping::WithLag && now() - self.drawn_at < LAG;
        if same.is_none() || self.lags && !has_time {
            self.canvas.draw_ground(drawing, ratio, scratch);
            (self.drawn_at, self.lags) = (now(), false);
        }
    }
}
