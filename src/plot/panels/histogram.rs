//! The histogram against the true density, on one scale, with the energy and the proposal.

use super::acting;
use crate::bins::{Bins, share_outside};
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Ink, Point, Scale, bars};
use crate::reference::{Line, Marginal};
use crate::run::Configuration;
use crate::sampler::{Height, Local, Proposal};
use crate::target::Target;
use crate::unknown::Unknown;
use crate::{math, text};

/// The energies above the lowest that are drawn, in the upper part of the plot.
const ENERGIES: f64 = 16.0;
const ENERGY_FLOOR: f64 = 0.52;

pub fn figure(view: &View) -> Figure {
    let (row, (bins, shares)) = (view.row(), view.histogram(view.axis()));
    let top = view.shared(&|view| (0.0, ceiling(view))).1;
    let x = Axis::new(view.name(), view.range(view.axis()), Scale::Linear);
    let mut figure = Figure::new("Histogram", x, Axis::new("density", (0.0, top), Scale::Linear));
    let outline = densities(bins, &shares);
    let counted = if view.draws().are_independent { "walkers" } else { "draws" };
    figure.add(Form::Area, DRAWS, outline.clone()).opacity(0.4).label(counted);
    mark_cut_bars(&mut figure, &outline);
    figure.add(Form::Line, DRAWS, outline).size(1.0);
    if let Ok(marginal) = view.marginal() {
        figure.add(Form::Line, Ink::Truth, true_curve(marginal)).size(2.6).label("true density");
    }
    if let Some(Ok(evolution)) = &view.analysis().evolution.result {
        let exact = densities(bins, &evolution.after(row.length() as f64 - 1.0));
        figure.add(Form::Line, Ink::Chain(1), exact).size(2.0).label("exact πₙ");
    }
    if let Some(target) = row.target().filter(|target| target.dimension() == 1 && view.is_live()) {
        figure.gesture = Gesture::SetsStart;
        if !view.draws().are_independent {
            if let Some(line) = target.line().ok().filter(|_| view.lab.rows().len() == 1) {
                add_energy(&mut figure, view, target, line);
            }
            add_chains(&mut figure, view, target);
        }
    }
    if !view.column().is_finite {
        figure.note = format!("No histogram: {}.", Unknown::NotFinite);
    }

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
    figure.title += &out_of_view(share_outside(&shares));
    figure
}

/// An arrow in each stretch of bars that go on above the plot.
fn mark_cut_bars(figure: &mut Figure, outline: &[Point]) {
    let top = figure.y.range.1;
    for cut in outline.split(|point| point[1] <= top).filter(|cut| !cut.is_empty()) {
        let middle = 0.5 * (cut[0][0] + cut[cut.len() - 1][0]);
        figure.add(Form::Arrow, DRAWS, vec![[middle, 0.9 * top], [middle, 0.995 * top]]).size(2.0);
    }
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

/// In a run, from the truth alone, so that it holds still. It leaves room for a chain that is caught in one mode.
fn ceiling(view: &View) -> f64 {
    let ((bins, shares), marginal) = (view.histogram(view.axis()), view.marginal());
    let tallest_drawn = highest(&densities(bins, &shares));
    let peak = marginal.map_or(tallest_drawn, |marginal| {
        let tallest_bar = highest(&densities(marginal.bins, &marginal.mass));
        highest(&marginal.curve).max(tallest_bar).min(3.0 * tallest_bar)
    });
    let flat = 1.0 / (bins.width * bins.count as f64);
    if !view.is_live() {
        return 1.08 * peak.max(tallest_drawn).max(flat);
    }
    let has_modes = marginal.is_ok_and(|marginal| marginal.modes().len() > 1);
    let needed = (peak * if has_modes { 2.1 } else { 1.12 }).max(4.5 * flat);
    0.6 * 2f64.powi((needed / 0.6).log2().ceil() as i32)
}

fn add_energy(figure: &mut Figure, view: &View, target: &Target, line: &Line) {
    let (density, top) = (&target.density, figure.y.range.1);
    let xs = math::spaced(figure.x.range, 240);
    let least =
        xs.clone().chain([line.centre]).map(|x| -density.log_p(&[x])).fold(f64::MAX, f64::min);
    let height = |energy: f64| top * (ENERGY_FLOOR + (1.0 - ENERGY_FLOOR) * energy / ENERGIES);
    let curve = xs.map(|x| [x, height(-density.log_p(&[x]) - least)]);
    figure.add(Form::Line, Ink::Muted, curve.collect()).size(1.3).label("energy U(x)");
    if view.size[0] > 480.0 && view.size[1] > 170.0 {
        let ticks = [0.0, 5.0, 10.0, 15.0].map(|energy| (height(energy), text::exact(energy)));
        figure.right =
            Some(Axis::new("U − min U", (height(0.0), top), Scale::Named(ticks.to_vec())));
    }
}

/// With no true curve to stand on, the chains stand on the axis.
fn add_chains(figure: &mut Figure, view: &View, target: &Target) {
    let (row, line, top) = (view.row(), target.line(), figure.y.range.1);
    let density = |log_pi: f64| line.map_or(0.0, |line| line.density(log_pi));
    let place = |[x, given]: Point, height: Height| match height {
        Height::OnCurve => [x, density(target.log_pi(&[x])).min(top)],
        Height::LogPi(level) => [x, density(level)],
        Height::Share(share) => [x, share * top],
        Height::Given | Height::Standing { .. } => [x, given],
    };
    let act = view.act();
    if let Some(proposal) = row.configuration.as_ref().and_then(Configuration::proposal) {
        let curve = proposal_curve(
            proposal,
            act.as_ref().map_or(view.draws().chains[0].last(0), |act| act.0.from[0]),
            figure.x.range,
        );
        figure.add(Form::Dashed, Ink::Proposal, curve).size(1.8).label("proposal");
    }
    for (index, chain) in
        row.draws().chains.iter().enumerate().skip(usize::from(act.is_some())).rev()
    {
        let at = vec![place([chain.last(0), 0.0], Height::OnCurve)];
        figure.add(Form::Dots, Ink::Paper, at.clone()).size(7.0);
        figure.add(Form::Dots, Ink::Chain(index), at).size(5.5).label(if index == 0 {
            "current"
        } else {
            ""
        });
    }
    if let Some((step, phase)) = act {
        acting::act(figure, &step, phase, &place);
    }
}

/// q(y | x), left out where it is too low to see.
fn proposal_curve(proposal: Proposal, x: f64, range: (f64, f64)) -> Vec<Point> {
    let step = proposal.step;
    if proposal.local == Local::Uniform {
        return bars(x - step, 2.0 * step, &[proposal.local_density(0.0, step)]);
    }
    let near = math::spaced((x - 3.2 * step, x + 3.2 * step), 64);
    let ys: Vec<f64> =
        near.chain(math::spaced(range, 128).filter(|_| proposal.global_share > 0.0)).collect();
    math::sorted(&ys)
        .iter()
        .map(|&(y, _)| [y, proposal.local_density(y - x, step) + proposal.global_density(y)])
        .collect()
}
