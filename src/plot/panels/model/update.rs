//! Bayes' rule for one or two parameters: the prior, the likelihood and the posterior, over the draws.

use crate::density::Density;
use crate::lab::Update;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Heading, Ink, Point, Side};
use crate::plot::panels::{WORKING, acting, histogram, pairs};
use crate::sampler::Height;
use crate::text;

/// Each factor's name, form, ink and width.
const LOOKS: [(&str, Form, Ink, f64); 3] = [
    ("prior", Form::Dashed, Ink::Muted, 1.8),
    ("likelihood", Form::Line, Ink::Muted, 1.8),
    ("posterior", Form::Line, Ink::Truth, 2.4),
];

pub fn figure(view: &View) -> Figure {
    let (draws, update) = (view.draws(), view.analysis().of_model.update.result.as_ref());
    let last = view.row().posterior().map_or(0, |posterior| posterior.dimension() - 1);
    let axis = |axis: usize| {
        let range = view.shared(&|view| {
            view.analysis()
                .of_model
                .update
                .result
                .as_ref()
                .map_or(view.range(axis * last), |update| update.ranges[axis])
        });
        Axis::fitted(&text::shortened(draws.name(axis * last), 24), range)
    };
    let mut figure = Figure::new("Prior, likelihood and posterior", axis(0), axis(1));
    figure.heading = Heading::None;
    match update {
        Some(update) if last == 0 => on_a_line(&mut figure, view, update),
        Some(update) => in_the_plane(&mut figure, view, update),
        None => figure.note = WORKING.into(),
    }
    figure.description = format!(
        "The prior, the likelihood and the exact posterior, over {} draws.",
        text::count(draws.counted())
    );
    figure
}

/// All three have an area of 1. The likelihood, and a prior that cannot be drawn from, have it in view.
fn on_a_line(figure: &mut Figure, view: &View, update: &Update) {
    let scaled = |curve: &[Point]| -> Vec<Point> {
        let area = (curve[1][0] - curve[0][0]) * curve.iter().map(|point| point[1]).sum::<f64>();
        curve.iter().map(|&[x, height]| [x, height / area]).collect()
    };
    let prior = view
        .analysis()
        .of_model
        .prior()
        .map(|prior| prior.curve(0, update.ranges[0]))
        .filter(|curve| !curve.is_empty());
    let exact = view
        .marginal_of(0)
        .ok()
        .filter(|_| view.shows("target"))
        .map(histogram::true_curve)
        .unwrap_or_default();
    let curves =
        [prior.unwrap_or_else(|| scaled(&update.lines[0][0])), scaled(&update.lines[1][0]), exact];
    let bars = histogram::densities(view.draws().columns[0].bins, &view.draws().shares(0));
    let peak = histogram::highest(&scaled(&update.lines[2][0]));
    let tallest =
        curves.iter().map(|curve| histogram::highest(curve)).fold(peak, f64::max).min(2.0 * peak);
    figure.y = Axis { is_quiet: true, ..Axis::fitted("density", (0.0, 1.22 * tallest)) };
    if view.shows("draws") {
        figure.add(Form::Area, DRAWS, bars).opacity(0.42).named("density of draws");
    }
    let centre = |curve: &[Point]| {
        curve.iter().fold([0.0; 2], |top, &point| if point[1] > top[1] { point } else { top })
    };
    let middle = centre(&update.lines[2][0])[0];
    for (curve, (name, form, ink, size)) in
        curves.iter().zip(LOOKS).rev().filter(|(curve, _)| !curve.is_empty())
    {
        figure.add(form, ink, curve.clone()).size(size).named(name);
        // The other two are named on their outer flanks, where the posterior is not in the way.
        let [x, top] = centre(curve);
        let mut flank =
            curve.iter().filter(|point| point[1] > 0.7 * top.min(tallest) && point[1] <= tallest);
        let (at, side) = match ink {
            Ink::Truth => (Some(&[x, top]), Side::Above),
            _ if x < middle => (flank.next(), Side::Left),
            _ => (flank.next_back(), Side::Right),
        };
        if let Some(&at) = at.filter(|_| view.has_labels()) {
            figure.label(name, ink, at, side).strong().backed();
        }
    }
    if let Some((step, phase)) = view.act().filter(|_| view.shows("walker")) {
        let height = |x: f64| {
            curves[2]
                .get(curves[2].partition_point(|point| point[0] < x))
                .map_or(0.0, |point| point[1])
        };
        acting::act(figure, view, &step, phase, &|[x, _], _: Height| [x, height(x)]);
    }
}

fn in_the_plane(figure: &mut Figure, view: &View, update: &Update) {
    figure.has_heights = false;
    figure.raster = view.shows("draws").then(|| pairs::cloud(view, [0, 1]));
    let ((left, right), (bottom, top)) = (figure.x.range, figure.y.range);
    let share = |&[x, y]: &Point| [(x - left) / (right - left), (y - bottom) / (top - bottom)];
    // Each is named at its point that lies furthest its own way.
    let ways = [[-1.0, 0.3], [0.6, 1.0], [1.0, -0.6]];
    for ((lines, (name, form, ink, size)), way) in update.lines.iter().zip(LOOKS).zip(ways).rev() {
        for line in lines {
            figure
                .add(form, ink, line.iter().copied().step_by(2).chain([line[0]]).collect())
                .size(0.7 * size);
        }
        let reach = |at: &&Point| share(at)[0] * way[0] + share(at)[1] * way[1];
        let inside = lines
            .iter()
            .flatten()
            .filter(|at| share(at).iter().all(|share| (0.08..0.92).contains(share)));
        if let Some(&at) = inside
            .reduce(|best, at| if reach(&at) > reach(&best) { at } else { best })
            .filter(|_| view.has_labels())
        {
            figure.label(name, ink, at, Side::Right).strong().backed();
        }
    }
    if view.shows("walker") {
        let (chain, draw) = (&view.draws().chains[0], view.current_draw());
        figure.bead(DRAWS, [0, 1].map(|axis| chain.value(draw, axis)), 5.5);
    }
}
