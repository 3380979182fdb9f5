//! Acts out one step on a plot: the sampler's sketch, then the candidate, then the verdict.

use crate::plot::figure::{DRAWS, Figure, Form, Ink, Point};
use crate::run::Inspection;
use crate::sampler::{Height, Look, Sketch};

/// The phase at which the verdict is given.
pub const VERDICT: f64 = 0.7;

/// `place` says where on the plot a point of the state space goes.
pub fn act(
    figure: &mut Figure,
    step: &Inspection,
    phase: f64,
    place: &dyn Fn(Point, Height) -> Point,
) {
    let strokes = &step.sketch.strokes;
    let progress = phase / (VERDICT - 0.15) * strokes.len() as f64;
    let mut labels = Vec::new();
    for (index, stroke) in strokes.iter().enumerate() {
        if !labels.contains(&stroke.label) {
            labels.push(stroke.label);
        }
        let inks = [Ink::Proposal, Ink::Chain(1), Ink::Chain(4), Ink::Chain(3)];
        let ink =
            inks[labels.iter().position(|&label| label == stroke.label).unwrap_or(0) % inks.len()];
        // A stroke that is not yet drawn still holds its place in the legend.
        let shown = ((progress - index as f64).clamp(0.0, 1.0) * stroke.points.len() as f64).ceil()
            as usize;
        let points: Vec<Point> =
            stroke.points[..shown].iter().map(|&point| place(point, stroke.height)).collect();
        if stroke.look == Look::Beads && points.len() <= 128 {
            figure.add(Form::Dots, ink, points.clone()).size(2.8);
        }
        let (form, size) = match stroke.look {
            Look::Line | Look::Beads => (Form::Line, 2.0),
            Look::Dashed => (Form::Dashed, 2.0),
            Look::Arrow => (Form::Arrow, 2.5),
            Look::Dots => (Form::Dots, if points.len() > 20 { 2.0 } else { 4.5 }),
        };
        figure.add(form, ink, points).size(size).label(stroke.label);
    }

    let [from, candidate, to] =
        [&step.from, &step.candidate, &step.to].map(|x| place(Sketch::point(x), Height::OnCurve));
    let ((left, right), (bottom, top)) = (figure.x.range, figure.y.range);
    // A candidate beyond the plot is judged at its edge.
    let candidate = [candidate[0].max(left).min(right), candidate[1].max(bottom).min(top)];
    let is_judged = phase >= VERDICT;
    if strokes.iter().all(|stroke| stroke.look != Look::Beads && stroke.look != Look::Line)
        && phase > 0.15
    {
        let share = ((phase - 0.15) / 0.3).min(1.0);
        figure
            .add(
                Form::Arrow,
                Ink::Proposal,
                vec![from, [0, 1].map(|axis| from[axis] + share * (candidate[axis] - from[axis]))],
            )
            .size(2.0);
    }
    figure.add(Form::Dots, DRAWS, vec![from]).size(6.0).label("current");
    if !is_judged {
        figure
            .add(
                Form::Rings,
                Ink::Proposal,
                if phase > 0.45 { vec![candidate] } else { Vec::new() },
            )
            .size(7.0);
        return;
    }
    let has_verdict = step.step.log_u.is_some();
    let (form, ink, word) = if step.step.divergent && !step.step.accepted {
        (Form::Crosses, Ink::Rejected, "diverged")
    } else if !has_verdict {
        (Form::Dots, Ink::Accepted, "new draw")
    } else if step.step.accepted {
        (Form::Dots, Ink::Accepted, "accepted")
    } else {
        (Form::Crosses, Ink::Rejected, "rejected")
    };
    let at = if !has_verdict && step.step.accepted { to } else { candidate };
    figure.add(form, ink, vec![at]).size(7.0);
    let (margin, lift) = (0.08 * (right - left), 0.09 * (top - bottom));
    let word_at = [
        at[0].max(left + margin).min(right - margin),
        (at[1] + lift).max(bottom + lift).min(top - 0.5 * lift),
    ];
    figure.add(Form::Text, ink, vec![word_at]).label(word);
}
