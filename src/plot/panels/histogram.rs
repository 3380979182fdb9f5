//! The histogram against the true density, on one scale.

use super::walker;
use crate::bins::Bins;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Heading, Ink, Point, Side, bars};
use crate::reference::{Marginal, Mode};
use crate::text;
use crate::unknown::Unknown;

/// Under this share of the peaks, the valley between two is seldom crossed.
const DEEP_VALLEY: f64 = 0.02;
/// Narrower bars are not parted by lines, in pixels.
const NARROWEST_PARTED: f64 = 7.0;

pub fn figure(view: &View) -> Figure {
    let (row, (bins, shares)) = (view.row(), view.histogram(view.axis()));
    let top = view.shared(&|view| (0.0, ceiling(view))).1;
    let x = Axis::fitted(view.name(), view.fitted_range(view.axis()));
    let mut figure = Figure::new("Histogram", x, Axis::fitted("density", (0.0, top)));
    let line = row.target().filter(|target| target.dimension() == 1 && view.is_live());
    let walked = line.filter(|_| !view.draws().are_independent);
    let is_leading = walked.is_some() && view.lab.rows().len() == 1;
    let pile = is_leading.then(|| walker::Pile::of(view, bins, &shares, top));
    if is_leading {
        (figure.y.is_quiet, figure.heading) = (true, Heading::None);
    }
    // A pile that is still growing is no density.
    let is_growing = pile.as_ref().is_some_and(|pile| pile.is_growing);
    if is_growing {
        figure.y = figure.y.without_ticks();
    }

    let counted = if view.draws().are_independent { "walkers" } else { "draws" };
    let outline = densities(bins, pile.as_ref().map_or(&shares, |pile| &pile.shares));
    if view.shows("draws") {
        let name = if is_growing { "" } else { counted };
        figure.add(Form::Area, DRAWS, outline.clone()).opacity(0.42).named(name);
        part_bars(&mut figure, &outline, view.size[0] * bins.width);
        mark_cut_bars(&mut figure, &outline);
    }
    let curve = view.marginal().ok().filter(|_| view.shows("target")).map(true_curve);
    let curve = curve.unwrap_or_default();
    figure.add(Form::Line, Ink::Truth, curve.clone()).size(2.6).named("true density");
    if let Some(Ok(evolution)) = &view.analysis().evolution.result {
        let exact = densities(bins, &evolution.after(row.length() as f64 - 1.0));
        figure.add(Form::Line, Ink::Muted, exact).size(1.4).listed("exact πₙ");
    }

    let astray = out_of_view(share_beyond(bins, &shares, figure.x.range));
    if view.has_labels() {
        let name = match (view.draws().are_independent, walked, view.draws().chains.len()) {
            (true, ..) => "the walkers",
            (_, Some(_), 1) if view.size[0] > 520.0 && view.shows("walker") => "where it has been",
            _ => "the draws",
        };
        label_curve(&mut figure, view, &curve);
        if view.shows("draws") {
            let astray = if is_leading { astray.replace(", ", ",\n") } else { String::new() };
            label_bars(&mut figure, view, &outline, &curve, &format!("{name}{astray}"));
        }
    }
    if view.phase.is_some() {
        figure.ground = figure.marks.len();
    }
    if line.is_some() {
        figure.gesture = Gesture::SetsStart;
    }
    if let Some(target) = walked {
        walker::add(&mut figure, view, target, pile.as_ref());
    }
    if !view.column().is_finite {
        figure.note = format!("No histogram: {}.", Unknown::NotFinite);
    }

    figure.title += &astray;
    figure.description = format!(
        "Histogram of {} {counted} of {}.",
        text::count(view.draws().counted()),
        view.name()
    );
    if let Ok(distance) = row.distance(view.axis()) {
        figure.description += &format!(
            " It differs from the true density by {} of the probability.",
            text::percent(distance)
        );
    }
    figure
}

/// One line of paper up each edge, and back along the axis. `width` is a bar's, times the plot's.
fn part_bars(figure: &mut Figure, outline: &[Point], width: f64) {
    let (low, high) = figure.x.range;
    if width / (high - low) < NARROWEST_PARTED {
        return;
    }
    let mut line = Vec::new();
    for edge in outline.chunks_exact(2) {
        let (x, shared) = (edge[0][0], edge[0][1].min(edge[1][1]));
        if shared > 0.0 {
            line.extend([[x, 0.0], [x, shared], [x, 0.0]]);
        }
    }
    figure.add(Form::Line, Ink::Paper, line).size(1.0);
}

/// An arrow in each stretch of bars that go on above the plot.
fn mark_cut_bars(figure: &mut Figure, outline: &[Point]) {
    let top = figure.y.range.1;
    for cut in outline.split(|point| point[1] <= top).filter(|cut| !cut.is_empty()) {
        let middle = 0.5 * (cut[0][0] + cut[cut.len() - 1][0]);
        figure.add(Form::Arrow, DRAWS, vec![[middle, 0.9 * top], [middle, 0.995 * top]]).size(2.0);
    }
}

/// Whether words of about this many letters fit between two places on the axis.
fn has_room(figure: &Figure, view: &View, (from, to): (f64, f64), letters: usize) -> bool {
    (to - from) / (figure.x.range.1 - figure.x.range.0) * view.size[0] > 8.0 * letters as f64 + 14.0
}

/// On its first rise; or, with no room there, over the place where it gets that high.
fn label_curve(figure: &mut Figure, view: &View, curve: &[Point]) {
    const NAME: &str = "the target";
    let peak = highest(curve).min(figure.y.range.1);
    let Some(&[x, _]) = curve.iter().find(|point| point[1] >= 0.8 * peak) else { return };
    let x = x.max(figure.x.range.0);
    if has_room(figure, view, (figure.x.range.0, x), NAME.len()) {
        figure.label(NAME, Ink::Truth, [x, 0.8 * peak], Side::Left).gap(12.0).strong().backed();
    } else {
        figure.label(NAME, Ink::Truth, [x, peak], Side::Above).gap(8.0).strong().backed();
    }
}

/// To the right of the last tall bar, and clear of the curve there; or else in the corner.
fn label_bars(figure: &mut Figure, view: &View, outline: &[Point], curve: &[Point], name: &str) {
    let (tallest, top, end) = (highest(outline), figure.y.range.1, figure.x.range.1);
    let peak = if curve.is_empty() { tallest } else { highest(curve) }.min(top);
    let level = 0.4 * peak.min(tallest);
    let Some(&bar) = outline.iter().rfind(|point| point[1] > level) else { return };
    let level = level.max(0.2 * peak);
    let clear = curve.iter().find(|point| point[0] >= bar[0] && point[1] < level);
    let at = [clear.map_or(bar[0], |point| point[0]), level + 0.06 * top];
    if has_room(figure, view, (at[0], end), name.lines().map(str::len).max().unwrap_or(0)) {
        figure.label(name, DRAWS, at, Side::Right).strong().backed();
        // A young pile lies deep inside the curve.
        if tallest < 0.5 * peak {
            figure.add(Form::Line, DRAWS, vec![[bar[0], 0.7 * bar[1]], at]).size(1.0).opacity(0.6);
        }
    } else if view.phase.is_none() {
        figure.label(name, DRAWS, [end, top], Side::Left).strong().backed();
    }
}

/// Of the shares of the slots, those that lie outside this range.
fn share_beyond(bins: Bins, shares: &[f64], (low, high): (f64, f64)) -> f64 {
    let is_beyond = |slot: usize| {
        slot == 0 || slot > bins.count || bins.edge(slot) <= low || bins.edge(slot - 1) >= high
    };
    shares.iter().enumerate().filter(|(slot, _)| is_beyond(*slot)).map(|(_, share)| share).sum()
}

/// For the end of a title, if it is enough to matter.
pub fn out_of_view(share: f64) -> String {
    if share > 0.02 { format!(", {:.0}% out of view", 100.0 * share) } else { String::new() }
}

/// The outline of the bars for these shares of the slots.
pub fn densities(bins: Bins, shares: &[f64]) -> Vec<Point> {
    let heights: Vec<f64> =
        shares.iter().skip(1).take(bins.count).map(|share| share / bins.width).collect();
    bars(bins.low, bins.width, &heights)
}

pub fn true_curve(marginal: &Marginal) -> Vec<Point> {
    if marginal.curve.is_empty() {
        densities(marginal.bins, &marginal.mass)
    } else {
        marginal.curve.clone()
    }
}

pub fn highest(points: &[Point]) -> f64 {
    points.iter().map(|point| point[1]).fold(0.0, f64::max)
}

/// In a run, from the truth alone, so that it holds still. It leaves room for a chain that
/// favours one mode, and more where it may well be caught in one.
fn ceiling(view: &View) -> f64 {
    let ((bins, shares), marginal) = (view.histogram(view.axis()), view.marginal());
    let tallest_drawn = highest(&densities(bins, &shares));
    let flat = 1.0 / (bins.width * bins.count as f64);
    let Ok(marginal) = marginal else {
        let needed = 1.08 * tallest_drawn.max(flat);
        return if view.is_live() { 2f64.powf(needed.log2().ceil()) } else { needed };
    };
    let tallest_bar = highest(&densities(marginal.bins, &marginal.mass));
    let peak = highest(&marginal.curve).max(tallest_bar).min(3.0 * tallest_bar);
    if !view.is_live() {
        return 1.08 * peak.max(tallest_drawn).max(flat);
    }
    let valley = |mode: &Mode| marginal.mass[mode.slots.start] / marginal.bins.width;
    let room = match marginal.modes().iter().skip(1).map(valley).reduce(f64::min) {
        None => 1.35,
        Some(valley) if valley > DEEP_VALLEY * peak => 1.5,
        Some(_) => 2.3,
    };
    room * peak
}
