//! Exact efficiency and acceptance against the size of the proposal.

use super::WORKING;
use crate::plot::View;
use crate::plot::figure::{
    Axis, DRAWS, Figure, Form, Gesture, Heading, Ink, Point, Scale, Side, round_up,
};
use crate::text::{self, significant};

const RULE_OF_THUMB: (f64, f64) = (0.2, 0.5);

pub fn figure(view: &View) -> Figure {
    let settings = view.lab.settings_of(view.index);
    let x = Axis::new("step size", (0.01, 30.0), Scale::Logarithmic);
    let mut figure = Figure::new(
        "Tuning curve",
        x,
        Axis::new("efficiency 1/τ", (0.0, 1.0), Scale::Named(Vec::new())),
    );
    figure.heading = Heading::Plain("Which step is best");
    let tuning = match &view.analysis().tuning.result {
        Some(Ok(tuning)) => tuning,
        Some(Err(reason)) => {
            figure.note = format!("No tuning curve: {reason}.");
            return Figure { description: figure.note.clone(), ..figure };
        }
        None => {
            let description = "The tuning curve is being worked out.".into();
            return Figure { note: WORKING.into(), description, ..figure };
        }
    };
    let proposal = settings.options().proposal;
    let (symbol, size, gesture) = if tuning.is_global {
        ("s", proposal.global_sd, Gesture::SetsGlobalWidth)
    } else {
        (settings.step_symbol(), proposal.step, Gesture::SetsStep)
    };
    let top = round_up(1.25 * tuning.efficiency.iter().map(|point| point[1]).fold(1e-6, f64::max));
    figure.x = Axis::new(&format!("proposal size {symbol}"), tuning.range, Scale::Logarithmic);
    figure.gesture = gesture;
    (figure.y.range, figure.y.scale) = ((0.0, top), Scale::Linear);
    let ticks =
        [0.0, 20.0, 50.0, 100.0].map(|percent| (top * percent / 100.0, text::exact(percent)));
    figure.right = Some(Axis::new("accepted, %", (0.0, top), Scale::Named(ticks.to_vec())));

    for stretch in tuning
        .acceptance
        .windows(2)
        .filter_map(|pair| within_rule(pair[0], pair[1]))
        .fold(Vec::new(), join)
    {
        figure.rectangle(Ink::Accepted, stretch, (0.0, top)).opacity(0.15);
        let middle = (stretch.0 * stretch.1).sqrt();
        figure.label("20–50%\naccepted", Ink::Accepted, [middle, 0.0], Side::Above).backed();
    }
    let acceptance = tuning.acceptance.iter().map(|&[size, rate]| [size, rate * top]);
    figure.add(Form::Dashed, Ink::Accepted, acceptance.collect()).size(1.8);
    if let Some(&[size, rate]) = tuning.acceptance.iter().find(|point| point[1] < 0.85) {
        figure
            .label("acceptance", Ink::Accepted, [size, rate * top], Side::Left)
            .gap(10.0)
            .backed();
    }
    figure.add(Form::Line, Ink::Truth, tuning.efficiency.clone()).size(2.4).named("efficiency");
    figure.description = "Exact efficiency against the size of the proposal.".into();
    if let Some([size, efficiency, acceptance]) = tuning.optimum {
        let best = format!(
            "best: {symbol} = {}, {:.0}% accepted",
            significant(size, 2),
            100.0 * acceptance
        );
        figure.add(Form::Rings, Ink::Truth, vec![[size, efficiency]]).size(6.0);
        figure.label(&best, Ink::Truth, [size, efficiency], Side::Above).gap(9.0).backed();
        figure.labels.reverse();
        figure.description += &format!(" The {best}.");
    }
    if let Some(Err(reason)) = view.exact().map(|exact| exact.autocorrelation_time)
        && tuning.efficiency.iter().all(|point| point[1].is_nan())
    {
        figure.note = format!("No efficiency curve: {reason}.");
        figure.y.scale = Scale::Named(Vec::new());
    }
    figure.upright(Form::Line, DRAWS, size);
    figure.label("now", DRAWS, [size, 0.5 * top], Side::Right).backed();
    if let Some(Ok(time)) = view.exact().map(|exact| exact.autocorrelation_time) {
        figure.add(Form::Dots, DRAWS, vec![[size, 1.0 / time]]).size(5.0);
    }
    figure
}

/// The sizes between two points of the acceptance curve at which it meets the rule of thumb.
fn within_rule(from: Point, to: Point) -> Option<(f64, f64)> {
    let [a, b] = [RULE_OF_THUMB.0, RULE_OF_THUMB.1]
        .map(|rate| ((rate - from[1]) / (to[1] - from[1])).clamp(0.0, 1.0));
    let size = |share: f64| from[0] * (to[0] / from[0]).powf(share);
    ((a - b).abs() > 0.0).then(|| (size(a.min(b)), size(a.max(b))))
}

fn join(mut stretches: Vec<(f64, f64)>, next: (f64, f64)) -> Vec<(f64, f64)> {
    match stretches.last_mut().filter(|last| next.0 < 1.0001 * last.1) {
        Some(last) => last.1 = next.1,
        None => stretches.push(next),
    }
    stretches
}
