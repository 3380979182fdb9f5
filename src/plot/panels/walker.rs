//! The chains on a density of one variable: where they stand, where they may try next, and how a
//! draw drops onto the pile.

use super::acting::{self, ARRIVED, COMPARED, TRIED, progress};
use crate::bins::Bins;
use crate::math;
use crate::plot::View;
use crate::plot::figure::{DRAWS, Edge, Figure, Form, Ink, Point, Side, Space, bars};
use crate::run::Inspection;
use crate::sampler::{Height, Local, Look, Offer, Proposal};
use crate::target::Target;

/// A draw's block is at most this share of the plot's height.
const TALLEST_BLOCK: f64 = 1.0 / 22.0;
/// The phase at which it lands.
const LANDED: f64 = 0.95;
const STRIP: Space = Space::Strip(Edge::Bottom);

/// The first draws stand as blocks of one size, which grow into a histogram. Scaled to an area of
/// 1 from the start, they would shoot off the plot.
pub struct Pile {
    /// Of each slot, without a draw that has yet to land.
    pub shares: Vec<f64>,
    pub is_growing: bool,
    bins: Bins,
    /// One draw's share.
    each: f64,
}

impl Pile {
    pub fn of(view: &View, bins: Bins, shares: &[f64], top: f64) -> Self {
        let (draws, counted) = (view.draws(), view.draws().counted() as f64);
        // A run that has stopped for good is a histogram, however short.
        let last = view.lab.run().limit.map_or(f64::INFINITY, |limit| {
            (limit.saturating_sub(draws.skip) * draws.chains.len() as u64) as f64
        });
        let full = (1.0 / (TALLEST_BLOCK * top * bins.width)).min(last).max(counted).max(1.0);
        let mut shares: Vec<f64> = shares.iter().map(|share| share * counted / full).collect();
        if let Some((step, _)) = view.act().filter(|act| act.1 < LANDED && counted > 0.0) {
            let share = &mut shares[bins.slot()(step.to[0])];
            *share = (*share - 1.0 / full).max(0.0);
        }
        Self { shares, is_growing: counted < full, bins, each: 1.0 / full }
    }

    /// The latest draw, on its way from the walker's height to the top of its bar.
    fn drop_block(&self, figure: &mut Figure, [x, from]: Point, phase: f64) {
        let slot = self.bins.slot()(x);
        if phase < ARRIVED || !(1..=self.bins.count).contains(&slot) {
            return;
        }
        let (bar, block) = (self.shares[slot] / self.bins.width, self.each / self.bins.width);
        // Among thousands, it would be too thin to see.
        let shown = block.max(0.015 * figure.y.range.1);
        let rest = (if phase < LANDED { bar + block } else { bar } - shown).max(0.0);
        let foot = from + (rest - from) * progress(phase, ARRIVED, LANDED).powi(2);
        figure.rectangle(
            DRAWS,
            (self.bins.edge(slot - 1), self.bins.edge(slot)),
            (foot, foot + shown),
        );
    }
}

/// With no true curve to stand on, the chains stand on the axis.
pub fn add(figure: &mut Figure, view: &View, target: &Target, pile: Option<&Pile>) {
    let (row, line, top) = (view.row(), target.line(), figure.y.range.1);
    let line = line.ok().filter(|_| view.shows("target"));
    let density = |log_pi: f64| line.map_or(0.0, |line| line.density(log_pi));
    let place = |[x, _]: Point, height: Height| match height {
        Height::LogPi(level) => [x, density(level)],
        Height::Share(share) => [x, share * top],
        _ => [x, density(target.log_pi(&[x])).min(top)],
    };
    let on_curve = |x: f64| place([x, 0.0], Height::OnCurve);
    let (act, chains) = (view.act(), &row.draws().chains);
    if view.shows("proposal") && view.size[1] > 130.0 {
        add_proposal(figure, view, act.as_ref().map(|act| &*act.0));
    }
    if act.is_some() {
        figure.ground = figure.marks.len();
    }
    if !view.shows("walker") {
        return;
    }
    for (index, chain) in chains.iter().enumerate().skip(usize::from(act.is_some())).rev() {
        figure.bead(
            Ink::Chain(index),
            on_curve(chain.last(0)),
            if pile.is_some() { 8.0 * super::throw::emphasis(view) } else { 5.5 },
        );
    }
    let Some((step, phase)) = act else {
        return acting::name_walker(figure, view, on_curve(chains[0].last(0)));
    };
    // The rungs of a ladder of temperatures.
    for stroke in step.sketch.strokes.iter().filter(|stroke| stroke.look == Look::Dots) {
        if let Height::Share(share) = stroke.height {
            figure.level(Form::Line, Ink::Proposal, share * top).size(1.0).opacity(0.25);
        }
    }
    if let Some(pile) = pile.filter(|_| row.draws().counted() > 0 && view.shows("draws")) {
        pile.drop_block(figure, on_curve(step.to[0]), phase);
    }
    if acting::is_a_jump(&step) && phase > TRIED {
        for (ink, x) in [(DRAWS, step.from[0]), (Ink::Proposal, step.candidate[0])] {
            let height = on_curve(x)[1] * progress(phase, TRIED, COMPARED);
            figure.add(Form::Line, ink, vec![[x, 0.0], [x, height]]).size(3.0);
        }
    }
    acting::act(figure, view, &step, phase, &place);
}

/// Hanging under the axis, and as deep as the strip whatever its width.
fn add_proposal(figure: &mut Figure, view: &View, step: Option<&Inspection>) {
    let Some(configuration) = &view.row().configuration else { return };
    let x = step.map_or(view.draws().chains[0].last(0), |step| step.from[0]);

    let strokes = step.iter().flat_map(|step| &step.sketch.strokes);
    let sketched = strokes.rev().find(|stroke| stroke.height == Height::Given);
    let curve = match (configuration.proposal(), sketched) {
        (Some(proposal), _) => proposal_curve(proposal, x, figure.x.range),
        _ if let Some(typed) = &configuration.candidate => {
            let ((low, high), step) = (figure.x.range, configuration.options.step());
            // Crowded about x, where a short step is.
            let near = math::spaced((-5.0, 5.0), 60)
                .map(|far| x + libm::sinh(far) * (high - low) / 1000.0);
            let places =
                math::sorted(&near.chain(math::spaced((low, high), 180)).collect::<Vec<_>>());
            let density = |at: f64| typed.log_density(&[x], step, &[at]).exp();
            places.iter().map(|&(at, _)| [at, density(at)]).filter(|at| at[1].is_finite()).collect()
        }
        (None, Some(stroke)) => stroke.points.clone(),
        (None, None) => return,
    };
    let peak = super::histogram::highest(&curve).max(1e-300);
    let curve: Vec<Point> = curve.iter().map(|&[x, density]| [x, 0.9 * density / peak]).collect();
    let (Some(first), Some(last)) = (curve.first(), curve.last()) else { return };
    let feet = [[last[0], 0.0], [first[0], 0.0]];
    figure.strips[Edge::Bottom as usize] = (0.12 * view.size[1]).clamp(22.0, 44.0);
    figure.add(Form::Area, Ink::Proposal, [&curve[..], &feet].concat()).opacity(0.2).within(STRIP);
    figure.add(Form::Line, Ink::Proposal, curve).within(STRIP);
    if view.has_labels() {
        // At the end that the walker visits less. Its place itself would make the label flicker.
        let ((low, high), mean) = (figure.x.range, view.draws().mean(0).unwrap_or(0.0));
        let is_left = view.size[0] < 700.0 && mean > low + 0.62 * (high - low);
        let (x, side) = if is_left { (low, Side::Right) } else { (high, Side::Left) };
        let label = figure.label("where it may try next", Ink::Proposal, [x, 0.58], side);
        // On a narrow plot, a patch behind it would hide most of the proposal.
        label.within(STRIP).is_backed = view.size[0] > 520.0;
    }
}

/// q(x′ | x), left out where it is too low to see.
fn proposal_curve(proposal: Proposal, x: f64, range: (f64, f64)) -> Vec<Point> {
    let step = proposal.step;
    if proposal.local == Local::Uniform {
        return bars(x - step, 2.0 * step, &[proposal.local_density(0.0, step)]);
    }
    let near = math::spaced((x - 3.2 * step, x + 3.2 * step), 48);
    let everywhere = math::spaced(range, 96).filter(|_| proposal.global_share > 0.0);
    let places = math::sorted(&near.chain(everywhere).collect::<Vec<_>>());
    let density = |at: f64| proposal.local_density(at - x, step) + proposal.global_density(at);
    places.iter().map(|&(at, _)| [at, density(at)]).collect()
}
