//! The histogram against the true density, on one scale, with the energy and the proposal.

use super::acting;
use crate::bins::Bins;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Ink, Point, Scale, bars};
use crate::reference::Line;
use crate::sampler::{Height, Local, Proposal};
use crate::{math, text};

/// The energies above the lowest that are drawn, in the upper part of the plot.
const ENERGIES: f64 = 16.0;
const ENERGY_FLOOR: f64 = 0.52;

pub fn figure(view: &View) -> Figure {
    let (row, marginal) = (view.row(), view.marginal());
    let top = view.shared(&|view| (0.0, ceiling(view))).1;
    let x = Axis::new(&view.name(), view.range(view.axis()), Scale::Linear);
    let mut figure = Figure::new("Histogram", x, Axis::new("density", (0.0, top), Scale::Linear));
    let shares = row.shares(view.axis());
    let outline = densities(marginal.bins, &shares);
    let counted = if row.walkers.is_some() { "walkers" } else { "draws" };
    figure.add(Form::Area, DRAWS, outline.clone()).opacity(0.4).label(counted);
    figure.add(Form::Line, DRAWS, outline).size(1.0);
    if !marginal.curve.is_empty() {
        figure.add(Form::Line, Ink::Truth, marginal.curve.clone()).size(2.6).label("true density");
    }
    if let Some(Ok(evolution)) =
        view.analysis().evolution.result.as_ref().filter(|_| row.walkers.is_some())
    {
        let exact = densities(marginal.bins, &evolution.after(row.draws() as f64 - 1.0));
        figure.add(Form::Line, Ink::Chain(1), exact).size(2.0).label("exact πₙ");
    }
    if row.target.dimension() == 1 {
        let line = row.target.truth.line.as_deref();
        figure.gesture = Gesture::SetsStart;
        if let Some(line) = line.filter(|_| view.lab.rows().len() == 1 && row.walkers.is_none()) {
            add_energy(&mut figure, view, line);
        }
        add_chains(&mut figure, view, line);
    }

    figure.description = format!(
        "Histogram of {} {counted} of {}.",
        text::count(row.summary(view.axis()).count as u64),
        view.name()
    );
    if let Ok(distance) = row.distance(view.axis()) {
        figure.description += &format!(
            " It differs from the true density by {} of the probability.",
            text::percent(distance)
        );
    }
    let outside = shares.first().zip(shares.last()).map_or(0.0, |(below, above)| below + above);
    if outside > 0.02 {
        figure.title += &format!(", {:.0}% out of view", 100.0 * outside);
    }
    figure
}

/// The outline of the bars for these shares of the slots.
pub fn densities(bins: Bins, shares: &[f64]) -> Vec<Point> {
    let heights: Vec<f64> =
        shares.iter().skip(1).take(bins.count).map(|share| share / bins.width).collect();
    bars(bins.low, bins.width, &heights)
}

/// From the truth alone, so that it holds still. It leaves room for a chain that is caught in one mode.
pub fn ceiling(view: &View) -> f64 {
    let marginal = view.marginal();
    let known =
        if marginal.mass.is_empty() { &view.row().shares(view.axis()) } else { &marginal.mass };
    let tallest_bar = math::largest(
        &densities(marginal.bins, known).iter().map(|point| point[1]).collect::<Vec<_>>(),
    );
    let peak = marginal
        .curve
        .iter()
        .map(|point| point[1])
        .fold(tallest_bar, f64::max)
        .min(3.0 * tallest_bar);
    let needed = (peak * if marginal.modes().len() > 1 { 2.1 } else { 1.12 })
        .max(4.5 / (marginal.bins.width * marginal.bins.count as f64));
    0.6 * 2f64.powi((needed / 0.6).log2().ceil() as i32)
}

fn add_energy(figure: &mut Figure, view: &View, line: &Line) {
    let (density, top) = (&view.row().target.density, figure.y.range.1);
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
fn add_chains(figure: &mut Figure, view: &View, line: Option<&Line>) {
    let (row, top) = (view.row(), figure.y.range.1);
    let density = |log_pi: f64| line.map_or(0.0, |line| line.density(log_pi));
    let place = |[x, given]: Point, height: Height| match height {
        Height::OnCurve => [x, density(row.target.log_pi(&[x])).min(top)],
        Height::LogPi(level) => [x, density(level)],
        Height::Share(share) => [x, share * top],
        Height::Given | Height::Standing { .. } => [x, given],
    };
    let Some(first) = row.chains.first() else { return };
    let act = view.act();
    if let Some(proposal) = row.proposal() {
        let curve = proposal_curve(
            proposal,
            act.as_ref().map_or(first.x()[0], |act| act.0.from[0]),
            figure.x.range,
        );
        figure.add(Form::Dashed, Ink::Proposal, curve).size(1.8).label("proposal");
    }
    for (index, chain) in row.chains.iter().enumerate().skip(usize::from(act.is_some())).rev() {
        let at = vec![place([chain.x()[0], 0.0], Height::OnCurve)];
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
