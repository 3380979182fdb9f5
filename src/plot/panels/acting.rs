//! Acts out one step on a plot: the sampler's sketch, the candidate, the throw of u, and the move.

use super::strokes::{self, Place};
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
/// After this many draws the walker needs no label at each step.
const INTRODUCED: u64 = 20;

/// How many of those phases it has passed.
pub fn beat(phase: f64) -> usize {
    [TRIED, COMPARED, VERDICT, ARRIVED].partition_point(|&next| next <= phase)
}

/// How far, from 0 to 1, the phase has come between these two.
pub fn progress(phase: f64, from: f64, to: f64) -> f64 {
    ((phase - from) / (to - from)).clamp(0.0, 1.0)
}

/// Whether the candidate was reached in one leap, and then judged by its height.
pub fn is_a_jump(step: &Inspection) -> bool {
    let is_path = |stroke: &Stroke| matches!(stroke.look, Look::Beads | Look::Line);
    step.step.log_u.is_some() && !step.sketch.strokes.iter().any(is_path)
}

/// A step at one moment, on one plot.
struct Scene<'a> {
    view: &'a View<'a>,
    step: &'a Inspection,
    phase: f64,
    from: Point,
    candidate: Point,
    to: Point,
    /// Of the walker, in pixels.
    radius: f64,
}

pub fn act(figure: &mut Figure, view: &View, step: &Inspection, phase: f64, place: Place) {
    let is_wordy = view.has_labels() && view.lab.rows().len() == 1;
    let radius = if is_wordy { 8.0 * throw::emphasis(view) } else { 5.5 };
    let [from, candidate, to] = [&step.from, &step.candidate, &step.to]
        .map(|x| place(Sketch::first_two(x), Height::OnCurve));
    let ((left, right), (bottom, top)) = (figure.x.range, figure.y.range);
    // A candidate beyond the plot is judged at its edge.
    let candidate = [candidate[0].max(left).min(right), candidate[1].max(bottom).min(top)];
    let scene = Scene { view, step, phase, from, candidate, to, radius };

    let reached = if scene.has_throw() { TRIED } else { VERDICT };
    let names = strokes::draw(figure, step, progress(phase, 0.0, reached), place);
    scene.add_marks(figure);
    if is_wordy {
        scene.add_words(figure);
    }
    for name in names.iter().filter(|_| is_wordy && view.size[0] > 400.0) {
        figure.label(name.text, name.ink, name.at, Side::Below).gap(radius + 4.0).dodging();
    }
}

impl Scene<'_> {
    fn has_throw(&self) -> bool {
        self.step.step.log_u.is_some()
    }

    /// Its ink, its word and its place.
    fn verdict(&self) -> (Ink, &'static str, Point) {
        match (self.has_throw(), self.step.step.accepted) {
            (_, false) if self.step.step.divergent => (Ink::Rejected, "diverged", self.candidate),
            (false, _) => (Ink::Accepted, "the new draw", self.to),
            (true, true) => (Ink::Accepted, "accepted", self.candidate),
            (true, false) => (Ink::Rejected, "rejected", self.candidate),
        }
    }

    fn add_marks(&self, figure: &mut Figure) {
        let Self { step, phase, from, candidate, radius, .. } = *self;
        let lift = if step.from.len() == 1 { 0.14 * figure.y.range.1 } else { 0.0 };
        let along = |end: Point, share: f64| {
            let [x, y] = between(from, end, share);
            [x, y + lift * 4.0 * share * (1.0 - share)]
        };
        let (flown, is_a_jump) = (progress(phase, 0.08, TRIED), is_a_jump(step));
        if is_a_jump {
            let arc = math::spaced((0.0, flown), 24).map(|share| along(candidate, share));
            figure.add(Form::Dashed, Ink::Proposal, arc.collect()).size(2.0);
        }
        if is_a_jump || self.has_throw() && phase >= TRIED {
            let at = vec![along(candidate, flown)];
            figure.add(Form::Dots, Ink::Paper, at.clone()).size(radius);
            figure.add(Form::Rings, Ink::Proposal, at).size(radius - 0.5);
        }
        if phase < VERDICT {
            return figure.bead(DRAWS, from, radius);
        }
        let (ink, _, judged) = self.verdict();
        if ink == Ink::Rejected {
            figure.add(Form::Dots, Ink::Paper, vec![judged]).size(radius + 1.0);
            figure.add(Form::Crosses, ink, vec![judged]).size(radius - 1.0);
        } else {
            figure.add(Form::Rings, DRAWS, vec![from]).size(0.6 * radius);
            figure.add(Form::Rings, ink, vec![judged]).size(radius + 3.0);
        }
        // The end of a path is not reached in a straight line, so there the walker does not fly.
        let flies = is_a_jump && step.from != step.to;
        figure.bead(
            DRAWS,
            along(self.to, if flies { progress(phase, VERDICT, ARRIVED) } else { 1.0 }),
            radius,
        );
    }

    fn add_words(&self, figure: &mut Figure) {
        let Self { view, step, phase, from, candidate, .. } = *self;
        let shows_throw = match figure.has_heights {
            true => throw::room_above(view).is_some(),
            false => view.size[0].min(view.size[1]) > 380.0,
        };
        if shows_throw && phase >= COMPARED {
            throw::add(figure, view, &step.step, progress(phase, COMPARED, VERDICT));
        }
        let mut say = |words: &str, ink: Ink, at: Point, side: Side| {
            let label = figure.label(words, ink, at, side);
            label.gap(self.radius + 7.0).strong().enlarged(throw::emphasis(view)).dodging();
        };
        // It comes first, and so must keep its place when the verdict comes.
        if let Some(words) = comparison(step).filter(|_| phase >= TRIED) {
            let outward = if candidate[0] < from[0] { Side::Left } else { Side::Right };
            say(&words, Ink::Proposal, candidate, outward);
        }
        let (ink, word, judged) = self.verdict();
        if phase >= VERDICT && (shows_throw || !self.has_throw()) {
            say(word, ink, judged, Side::Above);
        } else if phase >= VERDICT {
            let chance = throw::percentage(Step::alpha(step.step.log_ratio));
            say(&format!("{word}\nchance {chance}"), ink, judged, Side::Above);
        } else if phase < TRIED && is_a_jump(step) && step.draw <= INTRODUCED {
            say("the walker", DRAWS, from, Side::Above);
        }
        if phase >= ARRIVED && self.has_throw() && step.to != step.candidate && step.to != step.from
        {
            say("swapped in", DRAWS, self.to, Side::Above);
        }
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
fn comparison(step: &Inspection) -> Option<String> {
    let log_heights = is_a_jump(step).then_some(step.log_heights)?;
    let mut words = match log_heights.exp() {
        ratio if ratio >= 100.0 => "far higher".into(),
        ratio if ratio > 1.05 => format!("{}× as high", text::significant(ratio, 2)),
        ratio if ratio >= 1.0 => "a little higher".into(),
        ratio if ratio > 0.0 => format!("{} as high", throw::percentage(ratio)),
        _ => return Some("no height here".into()),
    };
    let log_factor = step.step.log_ratio - log_heights;
    if log_factor.abs() > 0.005 {
        words += &format!(
            "\nHastings factor {}",
            text::from_log(log_factor, if log_factor.abs() < 0.1 { 3 } else { 2 })
        );
    }
    Some(words)
}
