//! The data, with the current draw's curve over a band of earlier ones: its mean along the one
//! predictor, or with no predictor its density.

use super::{add_data, observed, outcome_name, shares, some_draws, title};
use crate::bins::Bins;

use crate::model::{Observed, padded};
use crate::plot::View;
use crate::plot::figure::{
    Axis, DRAWS, Figure, Form, Gesture, Heading, Ink, Point, Side, Space, round_up,
};
use crate::plot::panels::histogram;
use crate::text;

const EARLIER: usize = 48;
/// With fewer rows, a histogram of them says less than the points do.
const FEWEST_BINNED: usize = 25;

pub fn figure(view: &View) -> Figure {
    let Some((observed, curves)) =
        observed(view.row()).and_then(|observed| Some((observed, observed.curves.as_ref()?)))
    else {
        return Figure::default();
    };
    let earlier: Vec<Vec<Point>> =
        some_draws(view, EARLIER).iter().map(|draw| curves.of(draw)).collect();
    let current = curves.of(&view.draws().chains[0].point(view.current_draw()));
    let (mut figure, points) = match &observed.predictor {
        Some((name, xs)) => {
            let ys = shares(observed, &observed.values);
            let (x, y) = (
                Axis::fitted(&text::shortened(name, 24), curves.range()),
                outcome_axis(observed, &ys),
            );
            let figure = Figure {
                has_heights: false,
                gesture: Gesture::MovesPoint,
                ..Figure::new("", x, y)
            };
            (figure, xs.iter().zip(ys).map(|(&x, y)| [x, y]).collect())
        }
        None => of_density(observed, curves.range(), &earlier),
    };
    if view.shows("draws") {
        add_curves(&mut figure, DRAWS, earlier);
    }
    if view.shows("walker") {
        figure.add(Form::Line, DRAWS, simplified(current)).size(3.0);
        // A label that followed the curve could not be read.
        if view.has_labels() && view.size[0] > 330.0 {
            figure
                .label("— the current draw", DRAWS, [0.02, 0.95], Side::Right)
                .within(Space::Shares)
                .strong()
                .backed();
        }
    }
    let shown = add_data(&mut figure, view, points);
    figure.title = title("The data and the fit", shown, observed);
    figure.heading = if shown < observed.all_rows { Heading::Title } else { Heading::None };
    figure.description = format!(
        "{} values of {}, under the curves of some of the draws.",
        text::count(shown as u64),
        observed.name
    );
    figure
}

pub(super) fn outcome_axis(observed: &Observed, values: &[f64]) -> Axis {
    Axis::fitted(
        &outcome_name(observed),
        if observed.counts_successes() { (-0.06, 1.14) } else { padded(values, 0.14) },
    )
}

/// The points stand along the foot of the plot.
fn of_density(
    observed: &Observed,
    range: (f64, f64),
    curves: &[Vec<Point>],
) -> (Figure, Vec<Point>) {
    let mut outline = Vec::new();
    if observed.values.len() >= FEWEST_BINNED {
        let bins =
            Bins::new(range, (2.5 * (observed.values.len() as f64).sqrt()).min(48.0) as usize);
        outline = histogram::densities(bins, &bins.shares(&observed.values));
    }
    let peaks: Vec<f64> = curves.iter().map(|curve| histogram::highest(curve)).collect();
    let top = round_up(
        1.25 * super::quantiles(&peaks)[2]
            .max(histogram::highest(&outline))
            .max(1.0 / (range.1 - range.0)),
    );
    let (x, y) =
        (Axis::fitted(&outcome_name(observed), range), Axis::fitted("density", (0.0, top)));
    let mut figure = Figure { gesture: Gesture::MovesOutcome(0), ..Figure::new("", x, y) };
    figure.add(Form::Area, Ink::Truth, outline).opacity(0.13).named("density of the data");
    (figure, observed.values.iter().map(|&value| [value, 0.04 * top]).collect())
}

pub(super) fn add_curves(figure: &mut Figure, ink: Ink, curves: Vec<Vec<Point>>) {
    for curve in curves {
        figure.add(Form::Line, ink, simplified(curve)).size(1.1).opacity(0.17);
    }
}

/// Without the points that lie on the way between their neighbours. Each costs a call to the canvas.
fn simplified(curve: Vec<Point>) -> Vec<Point> {
    let heights = || curve.iter().map(|point| point[1]).filter(|height| height.is_finite());
    let tolerance =
        1e-4 * (heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min));
    let mut kept = vec![curve[0]];
    for pair in curve[1..].windows(2) {
        let ([from, low], [at, height], [to, high]) = (kept[kept.len() - 1], pair[0], pair[1]);
        let is_on_the_way =
            (low + (high - low) * (at - from) / (to - from) - height).abs() <= tolerance;
        kept.extend((!is_on_the_way).then_some(pair[0]));
    }
    kept.extend(curve.last());
    kept
}
