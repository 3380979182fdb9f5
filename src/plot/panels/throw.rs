//! The throw of the uniform number u, on a bar whose first part is the chance to move.

use crate::plot::View;
use crate::plot::figure::{Figure, Form, Ink, Side, Space};
use crate::sampler::Step;
use crate::text;

/// In pixels at ordinary type size.
const WIDTH: f64 = 210.0;
const THICKNESS: f64 = 12.0;
const FROM_TOP: f64 = 24.0;

/// The height that it takes, with its words.
const HEIGHT: f64 = 66.0;
/// What the axes take of a plot's width and height.
const AXES: [f64; 2] = [30.0, 70.0];

/// How much larger a step's words and marks are in a large plot, for the back of a room.
pub fn emphasis(view: &View) -> f64 {
    if view.size[0] > 650.0 && view.size[1] > 300.0 { 1.22 } else { 1.0 }
}

/// How many times as high as its curve a plot must be to hold it; `None` if that would dwarf the curve.
pub fn room_above(view: &View) -> Option<f64> {
    let height = view.size[1] - AXES[1];
    Some(height / (height - HEIGHT * emphasis(view)))
        .filter(|room| (1.0..1.75).contains(room) && view.lab.rows().len() == 1)
}

/// Never rounded to certainty or to nothing.
pub fn percentage(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 1.0 => "under 1%".into(),
        percent if percent > 99.0 && percent < 100.0 => "over 99%".into(),
        percent => format!("{percent:.0}%"),
    }
}

/// `done` runs from 0, as u is thrown, to 1, as it comes to rest.
pub fn add(figure: &mut Figure, view: &View, step: &Step, done: f64) {
    let Some(log_u) = step.log_u else { return };
    let (alpha, u) = (Step::alpha(step.log_ratio), log_u.exp());
    let scale = emphasis(view);
    let [across, down] = [0, 1].map(|axis| scale / (view.size[axis] - AXES[axis]));
    let width = (WIDTH * across).min(if figure.has_heights { 0.6 } else { 0.34 });
    // A plane has its room in the corners, and a curve above its middle.
    let left = if figure.has_heights { 0.5 * (1.0 - width) } else { 14.0 * across };
    let (top, bottom) = (1.0 - FROM_TOP * down, 1.0 - (FROM_TOP + THICKNESS) * down);
    let at = |share: f64| left + share * width;

    let parts = [
        (Ink::Paper, 1.0, [0.0, 1.0]),
        (Ink::Accepted, 1.0, [0.0, alpha]),
        (Ink::Rejected, 0.25, [alpha, 1.0]),
    ];
    for (ink, opacity, ends) in parts {
        // As lines, which labels keep clear of.
        let line = ends.map(|end| [at(end), 0.5 * (top + bottom)]).into();
        figure
            .add(Form::Line, ink, line)
            .size(THICKNESS * scale)
            .opacity(opacity)
            .within(Space::Shares);
    }
    // It runs to the far end and back, slowing down.
    let run = (2.0 - u) * (1.0 - (1.0 - done).powi(2));
    let (x, overhang) = (at(run.min(2.0 - run)), 4.0 * down);
    for (ink, size) in [(Ink::Paper, 6.0), (Ink::Truth, 3.0)] {
        let needle = vec![[x, bottom - overhang], [x, top + overhang]];
        figure.add(Form::Line, ink, needle).size(size).within(Space::Shares);
    }

    let chance = format!("{} chance to move", percentage(alpha));
    figure
        .label(&chance, Ink::Accepted, [at(0.5), top], Side::Above)
        .within(Space::Shares)
        .strong()
        .enlarged(scale)
        .backed();
    if done >= 1.0 {
        // Enough digits to show on which side of α it fell.
        let digits = text::decimals_for((u - alpha).abs()).clamp(2, 6);
        let thrown = format!("random number u = {}", text::fixed(u, digits));
        figure
            .label(&thrown, Ink::Truth, [x, bottom], Side::Below)
            .within(Space::Shares)
            .enlarged(scale)
            .backed();
    }
}
