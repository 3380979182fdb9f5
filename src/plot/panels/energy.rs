//! The energy U = −log p, whose wells are the target's peaks.

use crate::plot::View;
use crate::plot::figure::{Axis, Figure, Form, Heading, Ink, Side};
use crate::{math, text};

/// The energies above the lowest that are drawn, unless a barrier is higher.
const USUAL_TOP: f64 = 6.0;
const HIGHEST_TOP: f64 = 64.0;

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

    let is_crest = |three: &&[[f64; 2]]| three[0][1] < three[1][1] && three[1][1] > three[2][1];
    let crests = curve.windows(3).filter(is_crest).map(|three| three[1]);
    let crest =
        crests.filter(|crest| crest[1].is_finite()).reduce(|a, b| if b[1] > a[1] { b } else { a });
    figure.description = format!("The energy against {}.", view.name());
    if let Some(crest) = crest {
        let barrier = format!("a barrier of {}", text::significant(crest[1], 2));
        figure.y.range.1 = (1.7 * crest[1]).clamp(USUAL_TOP, HIGHEST_TOP);
        figure.label(&barrier, Ink::Truth, crest, Side::Above);
        figure.description += &format!(" It has {barrier} above its lowest point.");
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
