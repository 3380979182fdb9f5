//! Draws a sampler's sketch of its step, a stroke at a time.

use crate::plot::figure::{Figure, Form, Ink, Point, between};
use crate::run::Inspection;
use crate::sampler::{Height, Look, Stroke};

/// Each costs a call to the canvas.
const MOST_BEADS: usize = 128;

/// Where on the plot a point of the state space goes.
pub type Place<'a> = &'a dyn Fn(Point, Height) -> Point;

pub struct Name {
    pub text: &'static str,
    pub ink: Ink,
    pub at: Point,
}

/// Draws so much of the strokes. Gives the name of the first of each kind that is complete.
pub fn draw(figure: &mut Figure, step: &Inspection, done: f64, place: Place) -> Vec<Name> {
    // A density of one variable goes in the strip under the axis.
    let strokes = || step.sketch.strokes.iter().filter(|stroke| stroke.height != Height::Given);
    // A path takes as long as it has links, so that it grows at one pace.
    let span = |stroke: &Stroke| match stroke.look {
        Look::Beads => stroke.points.len().saturating_sub(1).max(1) as f64,
        _ => 2.0,
    };
    let mut left = done * strokes().map(span).sum::<f64>();
    let mut named: Vec<Name> = Vec::new();
    for stroke in strokes() {
        let share = (left / span(stroke)).min(1.0);
        left -= span(stroke);
        if share <= 0.0 || stroke.points.is_empty() {
            continue;
        }
        let placed = |at: Point| match stroke.height {
            // A slope in one dimension would mean nothing.
            Height::Level if step.from.len() == 1 => {
                [at[0], place(stroke.points[0], Height::OnCurve)[1]]
            }
            height => place(at, height),
        };
        let whole: Vec<Point> = stroke.points.iter().map(|&at| placed(at)).collect();
        let links = share * (whole.len() - 1) as f64;
        let mut points = whole[..=links as usize].to_vec();
        if stroke.look == Look::Beads && whole.len() <= MOST_BEADS {
            figure.add(Form::Dots, Ink::Proposal, points.clone()).size(3.4);
        }
        if stroke.look != Look::Dots && whole.len() > 1 {
            // Between its points too, a path keeps to the curve that it slides on.
            let hugs = step.from.len() == 1 && stroke.height == Height::OnCurve;
            let parts = if hugs && whole.len() <= MOST_BEADS { 8.0 } else { 1.0 };
            let at = |link: f64| {
                let index = (link as usize).min(whole.len() - 2);
                placed(between(stroke.points[index], stroke.points[index + 1], link - index as f64))
            };
            let passed = (0..=(links * parts) as u32).map(|part| f64::from(part) / parts);
            points = passed.chain((share < 1.0).then_some(links)).map(at).collect();
        }
        let (form, ink, size) = match stroke.look {
            Look::Line | Look::Beads => (Form::Line, Ink::Proposal, 2.6),
            Look::Dashed => (Form::Dashed, Ink::Proposal, 1.6),
            Look::Arrow => (Form::Arrow, Ink::Muted, 2.6),
            Look::Dots => (Form::Dots, Ink::Proposal, if whole.len() > 20 { 2.2 } else { 5.0 }),
        };
        if stroke.look == Look::Beads && share < 1.0 {
            figure.bead(Ink::Proposal, points[points.len() - 1], 6.0);
        }
        figure.add(form, ink, points).size(size);
        let is_new = named.iter().all(|name| name.text != stroke.label);
        if share >= 1.0 && is_new && !stroke.label.is_empty() {
            let at = match whole[..] {
                [.., tip] if stroke.look == Look::Arrow => tip,
                [start, end] => between(start, end, 0.5),
                _ => whole[whole.len() / 2],
            };
            named.push(Name { text: stroke.label, ink, at });
        }
    }
    named
}
