//! Where each chain's draws fall among those of all chains. Chains that agree are flat.

use crate::diagnostics::RANK_BINS;
use crate::math;
use crate::plot::View;
use crate::plot::figure::{Axis, Figure, Form, Ink, Scale, bars};

/// A lane's height, as a multiple of the flat share.
const LANE: f64 = 2.6;

pub fn figure(view: &View) -> Figure {
    let lanes = view.draws().chains.len();
    let floor = |chain: usize| (lanes - 1 - chain) as f64;
    let names = Scale::Named(
        (0..lanes).map(|chain| (floor(chain) + 1.0 / LANE, (chain + 1).to_string())).collect(),
    );
    let x = Axis::new("rank among all draws, %", (0.0, 100.0), Scale::Linear);
    let mut figure = Figure::new(
        &view.title_of_kept("Ranks"),
        x,
        Axis::new("chain", (0.0, lanes as f64), names),
    );
    figure.has_heights = false;
    let shares =
        view.analysis().estimates.details.result.as_ref().map_or(&[][..], |details| &details.ranks);
    for (chain, shares) in shares.iter().enumerate() {
        let heights = shares.map(|share| (share * RANK_BINS as f64 / LANE).min(0.97));
        let outline = bars(0.0, 100.0 / RANK_BINS as f64, &heights)
            .iter()
            .map(|[x, y]| [*x, floor(chain) + y])
            .collect();
        figure.add(Form::Area, Ink::Chain(chain), outline).opacity(0.6);
        figure
            .level(Form::Line, Ink::Truth, floor(chain) + 1.0 / LANE)
            .size(1.0)
            .listed("if the chains agree");
    }
    if lanes == 1 {
        figure.marks.clear();
        figure.note = "Ranks compare chains with one another, so they need two or more.".into();
    }
    let tallest =
        shares.iter().map(|shares| math::largest(shares)).fold(0.0, f64::max) * RANK_BINS as f64;
    figure.description = format!(
        "Rank plot of {lanes} chains. The tallest bar is {tallest:.1} times the height that chains in agreement would have."
    );
    figure
}
