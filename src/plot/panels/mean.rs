//! The running mean against the true mean, with its Monte Carlo error.

use super::trace;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Heading, Ink, Point, Scale, Side};
use crate::settings::Key;
use crate::unknown::Unknown;
use crate::{math, text};

/// The longest autocorrelation time whose exact band is drawn from the first draw on.
const SLOWEST_BANDED: f64 = 2000.0;

/// What `estimate` asks takes the place of the plain mean.
pub fn figure(view: &View) -> Figure {
    if view.lab.settings().is_set(Key::Estimate) {
        return super::estimate::figure(view);
    }
    let (row, marginal) = (view.row(), view.marginal());
    let true_mean = marginal.and_then(|marginal| marginal.mean);
    let y = Axis::fitted("", view.shared(&range));
    let x = Axis::new("draw", trace::whole_run(view), Scale::Counts);
    let mut figure =
        Figure::new(&format!("Running mean of {}", text::shortened(view.name(), 24)), x, y);
    figure.heading = Heading::Plain("Its average so far");
    trace::shade_skipped(&mut figure, view);
    let means = running_means(view);
    let counted = |draw: f64| (draw - row.draws().skip as f64) * row.draws().chains.len() as f64;
    let around = |[draw, centre]: Point, long_run_variance: f64| {
        let error = 2.0 * (long_run_variance / counted(draw)).sqrt();
        [draw, centre - error, centre + error]
    };

    let summary = row.draws().summary(view.axis());
    let variance = marginal.and_then(|marginal| marginal.variance).ok();
    let time = view.exact().and_then(|exact| exact.autocorrelation_time.ok());
    let truth = true_mean.ok().filter(|_| view.shows("target"));
    let (skip, end) = (row.draws().skip as f64, figure.x.range.1);
    // Where crossings are that rare, the exact band would fill the plot, and seem to excuse any mean.
    let time = time.filter(|&time| time < (0.25 * end).max(SLOWEST_BANDED));
    let has_bands = view.shows("bands");
    let mut name = "true mean";
    // One band is enough: the exact one where there is one, and otherwise the run's own estimate.
    if let (Some(truth), Some(time), Some(variance), true) = (truth, time, variance, has_bands) {
        let shares = math::spaced((0.0, 1.0), 40).skip(1);
        let draws = shares.map(|share| skip + share * share * (end - skip));
        let band: Vec<_> = draws.map(|draw| around([draw, truth], time * variance)).collect();
        // A band with no edge in view would only be a grey ground.
        if band.last().is_some_and(|&[_, _, high]| high < figure.y.range.1) {
            figure.band(Ink::Truth, &band).opacity(0.075).named("±2 exact errors");
            name = if view.size[0] > 330.0 {
                "true mean ± 2 standard errors"
            } else {
                "true mean ± 2 errors"
            };
        }
    } else if let (Some(time), Some(variance), true) =
        (view.estimated_time(), summary.variance(), has_bands)
    {
        let band: Vec<_> = means.iter().map(|&point| around(point, time * variance)).collect();
        figure.band(DRAWS, &band).opacity(0.18).named("±2 estimated errors");
        if let Some(&[draw, _, high]) =
            band.last().filter(|_| view.has_labels() && view.size[0] > 300.0)
        {
            figure.label("± 2 estimated errors", DRAWS, [draw, high], Side::Above).backed();
        }
    }
    if let Some(truth) = truth {
        figure.level(Form::Line, Ink::Truth, truth).size(1.5).named("true mean");
        let (low, high) = figure.y.range;
        let is_cramped = truth < low + 0.25 * (high - low);
        if view.has_labels() {
            let side = if is_cramped { Side::Above } else { Side::Below };
            figure.label(name, Ink::Truth, [end, truth], side).gap(14.0);
            figure.labels.reverse();
        }
    }
    figure.add(Form::Line, DRAWS, means).size(2.2).named("mean so far");
    let words =
        |mean: Option<f64>| mean.map_or("not defined".into(), |mean| text::significant(mean, 3));
    figure.description =
        format!("The running mean of {} is now {}.", view.name(), words(summary.mean()));
    if marginal.err() != Some(Unknown::NoTarget) {
        figure.description += &format!(" The true mean is {}.", words(true_mean.ok()));
    }
    figure
}

/// Wide enough for a chain that is caught in one mode.
fn range(view: &View) -> (f64, f64) {
    let (marginal, (low, high)) = (view.marginal(), view.fitted_range(view.axis()));
    let true_mean = marginal.and_then(|marginal| marginal.mean).ok();
    let centre = true_mean.filter(|mean| (low..high).contains(mean)).unwrap_or(0.5 * (low + high));
    let has_modes = view.row().is_hidden
        || view.row().target().is_some_and(|target| target.density.crossing().is_some())
        || marginal.is_ok_and(|marginal| marginal.modes().len() > 1);
    let half = (high - low) * if has_modes { 0.4 } else { 0.22 };
    let usual = (centre - half, centre + half);
    let (row, axis) = (view.row(), view.axis());
    // A young mean strays anyway, and the axis follows it only from a far-out start.
    let first = row.draws().chains[0].counted[axis].closed().first();
    let stray = match row.draws().summary(axis).mean() {
        // With room above it for the latter part of its way in.
        Some(mean) if first.is_some_and(|first| !(low..=high).contains(&first.mean)) => {
            Some(centre + 2.5 * (mean - centre))
        }
        mean => mean.filter(|_| row.length() > 1000),
    };
    stray
        .filter(|mean| (mean - centre).abs() > half)
        .map_or(usual, |mean| trace::widened(usual, mean))
}

/// Of all chains together, at about one block in each pixel column.
fn running_means(view: &View) -> Vec<Point> {
    let row = view.row();
    let chains: Vec<_> =
        row.draws().chains.iter().map(|chain| chain.counted[view.axis()].closed()).collect();
    let stride = (chains[0].len() as f64 / view.size[0].max(50.0)).ceil() as usize;
    let (mut means, mut sum) = (Vec::new(), 0.0);
    for (index, block) in chains[0].iter().enumerate() {
        sum += chains.iter().map(|blocks| blocks[index].mean).sum::<f64>();
        if index % stride == 0 {
            let blocks = index as f64 + 1.0;
            means.push([
                row.draws().skip as f64 + blocks * block.count,
                sum / (blocks * chains.len() as f64),
            ]);
        }
    }
    means.extend(row.draws().summary(view.axis()).mean().map(|mean| [row.length() as f64, mean]));
    means
}
