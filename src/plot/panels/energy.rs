//! The energy U = −log p, whose wells are the target's peaks.

use crate::plot::View;
use crate::plot::figure::{Axis, Figure, Form, Heading, Ink, Point, Side};
use crate::{math, text};

/// The energies above the lowest that are drawn, unless a barrier is higher.
const USUAL_TOP: f64 = 6.0;

pub fn figure(view: &View) -> Figure {
    let x = Axis::fitted(view.name(), view.fitted_range(0));
    // Without ticks, it lines up with the histogram.
    let y = Axis::fitted("", (0.0, USUAL_TOP)).without_ticks();
    let mut figure = Figure::new("Energy U − min U", x, y);
    figure.heading = Heading::Plain("The landscape");
    let Some(target) = view.row().target() else { return figure };
    let energy = |x: f64| -target.density.log_p(&[x]);
    let xs = math::spaced(view.range(0), 240);
    let centre = target.line().map(|line| line.centre);
    let least = xs.clone().chain(centre).map(energy).fold(f64::MAX, f64::min);
    let curve: Vec<_> = xs.map(|x| [x, energy(x) - least]).collect();

    figure.description = format!("The energy against {}.", view.name());
    if let Some(crest) = barrier(&curve) {
        let words = format!("a barrier of {}", text::significant(crest[1], 2));
        figure.y.range.1 = (1.7 * crest[1]).max(USUAL_TOP);
        figure.label(&words, Ink::Truth, crest, Side::Above);
        figure.description += &format!(" Between its two deepest wells it has {words}.");
    }
    figure.add(Form::Line, Ink::Truth, curve).size(2.0).named("energy");
    if view.shows("walker") && !view.draws().are_independent {
        for (index, chain) in view.draws().chains.iter().enumerate().rev() {
            let before = view.act().filter(|act| index == 0 && act.1 < super::acting::VERDICT);
            let x = before.map_or(chain.last(0), |(step, _)| step.from[0]);
            figure.bead(Ink::Chain(index), [x, (energy(x) - least).max(0.0)], 5.5);
        }
    }
    figure
}

/// The highest point between the two deepest wells.
fn barrier(curve: &[Point]) -> Option<Point> {
    let energy = |&index: &usize| curve[index][1];
    let is_well = |&index: &usize| {
        curve[index - 1][1] > curve[index][1] && curve[index][1] <= curve[index + 1][1]
    };
    let deepest = |other: Option<usize>| {
        let wells = (1..curve.len() - 1).filter(is_well).filter(|&index| Some(index) != other);
        wells.min_by(|a, b| energy(a).total_cmp(&energy(b)))
    };
    let first = deepest(None)?;
    let second = deepest(Some(first))?;
    let crest =
        (first.min(second)..first.max(second)).max_by(|a, b| energy(a).total_cmp(&energy(b)))?;
    Some(curve[crest]).filter(|crest| crest[1].is_finite())
}
