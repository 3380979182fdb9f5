//! The histogram against the true density, on one scale.

use super::{histogram_labels, throw, walker};
use crate::bins::Bins;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Heading, Ink, Point, Side, bars};
use crate::reference::{Marginal, Mode};
use crate::text;
use crate::theory::{HARMLESS, LongRun};
use crate::unknown::Unknown;

/// Under this share of the peaks, the valley between two is seldom crossed.
const DEEP_VALLEY: f64 = 0.02;
/// The least height of the plot, as a multiple of the peak.
const LEAST_ROOM: f64 = 1.12;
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
        let name = if is_growing { String::new() } else { format!("density of {counted}") };
        figure.add(Form::Area, DRAWS, outline.clone()).opacity(0.42).named(&name);
        part_bars(&mut figure, &outline, view.size[0] * bins.width);
        mark_cut_bars(&mut figure, &outline);
    }
    let curve = view.marginal().ok().filter(|_| view.shows("target")).map(true_curve);
    let curve = curve.unwrap_or_default();
    figure.add(Form::Line, Ink::Truth, curve.clone()).size(2.6).named("true density");
    if let Some(prior) = view.analysis().of_model.prior() {
        figure
            .add(Form::Dashed, Ink::Muted, prior.curve(view.axis(), figure.x.range))
            .size(1.8)
            .listed("prior");
    }
    if let Some(Ok(evolution)) = &view.analysis().evolution.result {
        let exact = densities(bins, &evolution.after(row.length() as f64 - 1.0));
        figure.add(Form::Line, Ink::Muted, exact).size(1.4).listed("exact πₙ");
    }

    if let Some(LongRun { curve: wrong, .. }) = harmful(view) {
        figure
            .add(Form::Dashed, Ink::Rejected, wrong.to_vec())
            .size(2.4)
            .named("long run of the mistake");
        let (low, high) = figure.x.range;
        let in_view = || wrong.iter().filter(|at| (low..high).contains(&at[0]));
        let peak = in_view().fold(0.0, |peak, at| at[1].max(peak));
        if let Some(&[x, y]) =
            in_view().rfind(|at| at[1] > 0.9 * peak).filter(|_| view.size[0] > 230.0)
        {
            figure
                .label("where it ends up", Ink::Rejected, [x, y.min(0.75 * top)], Side::Right)
                .gap(11.0)
                .strong()
                .backed();
        }
    }

    let astray = out_of_view(share_beyond(bins, &shares, figure.x.range));
    if view.has_labels() {
        let name = match (view.draws().are_independent, walked, view.draws().chains.len()) {
            (true, ..) => "the walkers",
            (_, Some(_), 1) if view.size[0] > 520.0 && view.shows("walker") => "where it has been",
            _ => "the draws",
        };
        let astray = if is_leading { astray.replace(", ", ",\n") } else { String::new() };
        let name = view.shows("draws").then(|| format!("{name}{astray}"));
        histogram_labels::add(&mut figure, view, (&outline, name), &curve);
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

/// The exact long run of a mistake that does harm.
fn harmful<'a>(view: &View<'a>) -> Option<&'a LongRun> {
    let long_run = view.analysis().long_run.result.as_ref()?.as_ref().ok()?;
    (long_run.harm >= HARMLESS && view.shows("target")).then_some(long_run)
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
    // The room is that which β = 1 would have, so that cooling is seen to raise the peaks.
    let beta = view.beta();
    let room = match marginal.modes().iter().skip(1).map(valley).reduce(f64::min) {
        None => 1.35,
        Some(valley) if (valley / peak).powf(1.0 / beta) > DEEP_VALLEY => 1.62,
        Some(_) => 2.3,
    };
    let for_throw = throw::room_above(view).unwrap_or(LEAST_ROOM);
    let least = if view.phase.is_some() { for_throw } else { LEAST_ROOM };
    let wrong = harmful(view).map_or(0.0, |wrong| highest(&densities(marginal.bins, &wrong.mass)));
    (peak * (for_throw.max(room) / beta.sqrt()).max(least)).max(LEAST_ROOM * wrong.min(3.0 * peak))
}
