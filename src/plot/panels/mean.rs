//! The running mean against the true mean, with its Monte Carlo error.

use super::trace;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Point, Scale};
use crate::text;
use crate::unknown::Unknown;

pub fn figure(view: &View) -> Figure {
    let (row, marginal) = (view.row(), view.marginal());
    let true_mean = marginal.and_then(|marginal| marginal.mean);
    let y = Axis::new(&format!("mean of {}", view.name()), view.shared(&range), Scale::Linear);
    let mut figure =
        Figure::new("Running mean", Axis::new("draw", trace::whole_run(view), Scale::Counts), y);
    trace::shade_skipped(&mut figure, view);
    let means = running_means(view);
    let counted = |draw: f64| (draw - row.draws().skip as f64) * row.draws().chains.len() as f64;
    let around = |[draw, centre]: Point, long_run_variance: f64| {
        let error = 2.0 * (long_run_variance / counted(draw)).sqrt();
        [draw, centre - error, centre + error]
    };

    let summary = row.draws().summary(view.axis());
    let band: Vec<_> = view
        .estimated_time()
        .zip(summary.variance())
        .iter()
        .flat_map(|(time, variance)| means.iter().map(move |&point| around(point, time * variance)))
        .collect();
    figure.band(DRAWS, &band).opacity(0.22).label("±2 MCSE");
    if let Ok(truth) = true_mean {
        if let (Some(Ok(time)), Ok(variance)) = (
            view.exact().map(|exact| exact.autocorrelation_time),
            marginal.and_then(|marginal| marginal.variance),
        ) {
            let shares = crate::math::spaced((0.0, 1.0), 60).skip(1);
            let draws = shares.map(|share| {
                row.draws().skip as f64
                    + share * share * (figure.x.range.1 - row.draws().skip as f64)
            });
            let band: Vec<_> = draws.map(|draw| around([draw, truth], time * variance)).collect();
            for side in [1, 2] {
                figure
                    .add(
                        Form::Dashed,
                        Ink::Truth,
                        band.iter().map(|point| [point[0], point[side]]).collect(),
                    )
                    .size(1.0)
                    .label("exact ±2 SE");
            }
        }
        figure.level(Form::Line, Ink::Truth, truth).size(2.2).label("true mean");
    }
    figure.add(Form::Line, DRAWS, means).size(2.0);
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
    let (marginal, (low, high)) = (view.marginal(), view.column().bins.range());
    let true_mean = marginal.and_then(|marginal| marginal.mean).ok();
    let centre = true_mean.filter(|mean| (low..high).contains(mean)).unwrap_or(0.5 * (low + high));
    let has_modes = view.row().target().is_some_and(|target| target.density.crossing().is_some())
        || marginal.is_ok_and(|marginal| marginal.modes().len() > 1);
    let half = (high - low) * if has_modes { 0.32 } else { 0.19 };
    let usual = (centre - half, centre + half);
    let (row, axis) = (view.row(), view.axis());
    // A young mean strays anyway, and the axis follows it only from a far-out start.
    let stray = match row.draws().chains[0].counted[axis].closed().first() {
        Some(first) if !(low..=high).contains(&first.mean) => Some(first.mean),
        _ => row.draws().summary(axis).mean().filter(|_| row.length() > 1000),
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
