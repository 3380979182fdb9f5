//! Acts out one step on a plot: the sampler's sketch, the candidate, the throw of u, and the move.

use super::throw;
use crate::plot::View;
use crate::plot::figure::{DRAWS, Figure, Form, Ink, Point, Side, between};
use crate::run::Inspection;
use crate::sampler::{Height, Look, Sketch, Step, Stroke};
use crate::settings::Key;
use crate::{math, text};

/// The phases by which the candidate is reached, its height compared, the verdict given, and the
/// walker in its new place.
pub const TRIED: f64 = 0.34;
pub const COMPARED: f64 = 0.44;
pub const VERDICT: f64 = 0.66;
pub const ARRIVED: f64 = 0.78;
/// Each costs a call to the canvas.
const MOST_BEADS: usize = 128;

type Place<'a> = &'a dyn Fn(Point, Height) -> Point;

/// How far, from 0 to 1, the phase has come between these two.
pub fn progress(phase: f64, from: f64, to: f64) -> f64 {
    ((phase - from) / (to - from)).clamp(0.0, 1.0)
}

/// Whether the candidate was reached in one leap, and then judged by its height.
pub fn is_a_jump(step: &Inspection) -> bool {
    let is_path = |stroke: &Stroke| matches!(stroke.look, Look::Beads | Look::Line);
    step.step.log_u.is_some() && !step.sketch.strokes.iter().any(is_path)
}

/// `place` says where on the plot a point of the state space goes.
pub fn act(figure: &mut Figure, view: &View, step: &Inspection, phase: f64, place: Place) {
    let is_wordy = view.has_labels() && view.lab.rows().len() == 1;
    let scale = throw::emphasis(view);
    let radius = if is_wordy { 8.0 * scale } else { 5.5 };
    let [from, candidate, to] =
        [&step.from, &step.candidate, &step.to].map(|x| place(Sketch::point(x), Height::OnCurve));
    let ((left, right), (bottom, top)) = (figure.x.range, figure.y.range);
    // A candidate beyond the plot is judged at its edge.
    let candidate = [candidate[0].max(left).min(right), candidate[1].max(bottom).min(top)];
    let has_throw = step.step.log_u.is_some();
    let reached = if has_throw { TRIED } else { VERDICT };

    let named = sketch(figure, step, progress(phase, 0.0, reached), place);
    let lift = if step.from.len() == 1 { 0.14 * (top - bottom) } else { 0.0 };
    let along = |end: Point, share: f64| {
        let [x, y] = between(from, end, share);
        [x, y + lift * 4.0 * share * (1.0 - share)]
    };
    let flown = progress(phase, 0.08, TRIED);
    if is_a_jump(step) {
        let arc = math::spaced((0.0, flown), 24).map(|share| along(candidate, share));
        figure.add(Form::Dashed, Ink::Proposal, arc.collect()).size(2.0);
    }
    if has_throw && (is_a_jump(step) || phase >= TRIED) {
        let at = vec![along(candidate, flown)];
        figure.add(Form::Dots, Ink::Paper, at.clone()).size(radius);
        figure.add(Form::Rings, Ink::Proposal, at).size(radius - 0.5);
    }

    let (ink, word) = match (has_throw, step.step.accepted) {
        (_, false) if step.step.divergent => (Ink::Rejected, "diverged"),
        (false, _) => (Ink::Accepted, "the new draw"),
        (true, true) => (Ink::Accepted, "accepted"),
        (true, false) => (Ink::Rejected, "rejected"),
    };
    let judged = if !has_throw && step.step.accepted { to } else { candidate };
    if phase >= VERDICT && ink == Ink::Rejected {
        figure.add(Form::Dots, Ink::Paper, vec![judged]).size(radius + 1.0);
        figure.add(Form::Crosses, ink, vec![judged]).size(radius - 1.0);
    } else if phase >= VERDICT {
        figure.add(Form::Rings, DRAWS, vec![from]).size(0.6 * radius);
        figure.add(Form::Rings, ink, vec![judged]).size(radius + 3.0);
    }
    // The end of a path is not reached in a straight line, so there the walker does not fly.
    let arrived = if is_a_jump(step) { ARRIVED } else { VERDICT + 1e-9 };
    let moved = if step.from == step.to { 0.0 } else { progress(phase, VERDICT, arrived) };
    figure.bead(DRAWS, along(to, moved), radius);

    if !is_wordy {
        return;
    }
    let is_roomy = match figure.has_heights {
        true => throw::room_above(view).is_some(),
        false => view.size[0].min(view.size[1]) > 380.0,
    };
    if is_roomy && phase >= COMPARED {
        throw::add(figure, view, &step.step, progress(phase, COMPARED, VERDICT));
    }
    let outward = if candidate[0] < from[0] { Side::Left } else { Side::Right };
    if phase >= VERDICT {
        let chance = throw::percentage(Step::alpha(step.step.log_ratio));
        let words =
            if is_roomy || !has_throw { word.into() } else { format!("{word}\nchance {chance}") };
        figure
            .label(&words, ink, judged, Side::Above)
            .gap(radius + 7.0)
            .strong()
            .enlarged(scale)
            .dodging();
    } else if phase < TRIED && is_a_jump(step) {
        figure
            .label("the walker", DRAWS, from, Side::Above)
            .gap(radius + 5.0)
            .strong()
            .enlarged(scale)
            .dodging();
    }
    if let Some(words) = comparison(view, step).filter(|_| phase >= TRIED) {
        figure
            .label(&words, Ink::Proposal, candidate, outward)
            .gap(radius + 9.0)
            .strong()
            .enlarged(scale)
            .dodging();
    }
    for (name, ink, at) in named.into_iter().filter(|_| is_roomy || view.size[0] > 520.0) {
        figure.label(name, ink, at, Side::Below).gap(radius + 4.0).dodging();
    }
}

/// Only while it stands still, or the words would flicker all over the plot.
pub fn name_walker(figure: &mut Figure, view: &View, at: Point) {
    let is_alone = view.lab.rows().len() == 1 && view.draws().chains.len() == 1;
    if is_alone && view.size[0] > 520.0 && view.lab.settings().is_set(Key::Paused) {
        figure.label("the walker", DRAWS, at, Side::Above).gap(13.0).strong().dodging();
    }
}

/// The ratio of the two heights, and the Hastings factor if that is not all.
fn comparison(view: &View, step: &Inspection) -> Option<String> {
    let target = view.row().target().filter(|_| is_a_jump(step))?;
    let log_heights = target.log_pi(&step.candidate) - target.log_pi(&step.from);
    let mut words = match log_heights.exp() {
        ratio if ratio >= 100.0 => "far higher".into(),
        ratio if ratio > 1.05 => format!("{}× as high", text::significant(ratio, 2)),
        ratio if ratio >= 1.0 => "a little higher".into(),
        ratio if ratio > 0.0 => format!("{} as high", throw::percentage(ratio)),
        _ => return Some("no height here".into()),
    };
    let log_factor = step.step.log_ratio - log_heights;
    if log_factor.abs() > 1e-6 {
        words += &format!("\nHastings factor {}", text::from_log(log_factor, 2));
    }
    Some(words)
}

/// Draws so much of the strokes. Gives the name, ink and place of the first of each kind.
fn sketch(
    figure: &mut Figure,
    step: &Inspection,
    done: f64,
    place: Place,
) -> Vec<(&'static str, Ink, Point)> {
    // A density of one variable goes in the strip under the axis.
    let strokes = || step.sketch.strokes.iter().filter(|stroke| stroke.height != Height::Given);
    // A path takes as long as it has links, so that it grows at one pace.
    let span = |stroke: &Stroke| match stroke.look {
        Look::Beads => stroke.points.len().saturating_sub(1).max(1) as f64,
        _ => 2.0,
    };
    let mut left = done * strokes().map(span).sum::<f64>();
    let mut named: Vec<(&str, Ink, Point)> = Vec::new();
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
        let is_new = named.iter().all(|(name, ..)| *name != stroke.label);
        if share >= 1.0 && is_new && !stroke.label.is_empty() {
            let at = match whole[..] {
                [.., tip] if stroke.look == Look::Arrow => tip,
                [start, end] => between(start, end, 0.5),
                _ => whole[whole.len() / 2],
            };
            named.push((stroke.label, ink, at));
        }
    }
    named
}
