//! The data against new data that the model makes, from its posterior or from its prior alone.

use super::{add_data, affordable, fit, observed, quantiles, shares, some_draws, title};
use crate::bins::Bins;
use crate::model::{Observed, padded};
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Ink, Point, Scale, round_up};
use crate::plot::panels::{WORKING, histogram};
use crate::sampler::noise::Stream;
use crate::settings::Key;
use crate::text;

/// Up to so many rows each get an interval. More are seen as one distribution.
const MOST_INTERVALS: usize = 100;
const OUTLINES: usize = 24;

pub fn figure(view: &View) -> Figure {
    let Some(observed) = observed(view.row()) else { return Figure::default() };
    let is_prior = view.lab.settings().text(Key::Predict) == "prior";
    let (source, ink) = if is_prior { ("Prior", Ink::Muted) } else { ("Posterior", DRAWS) };
    let rows = observed.rows.len();
    let wanted =
        affordable(view, observed, 90, if rows > MOST_INTERVALS { OUTLINES } else { 2000 });
    let prior = &view.analysis().of_model;
    let draws = match prior.prior().filter(|_| is_prior) {
        Some(prior) => prior.draws.iter().take(wanted).cloned().collect(),
        None if is_prior => Vec::new(),
        None => some_draws(view, wanted),
    };
    // Each set has the random numbers of its own draw, so that it holds still while that is shown.
    let replicate =
        |draw: &Vec<f64>| observed.replicate(draw, &mut Stream::new(draw[0].to_bits() as i64, 0));
    let mut sets: Vec<Vec<f64>> = draws.iter().map(replicate).collect();
    sets.retain(|set| set.iter().all(|value| !value.is_nan()));

    let mut figure = match rows {
        1 => of_one_value(view, observed, &sets, ink),
        ..=MOST_INTERVALS => by_row(view, observed, &sets, ink),
        _ => as_distributions(observed, &sets, ink),
    };
    figure.title = title(&format!("{source} predictive check"), rows, observed);
    figure.description = format!(
        "The data on {} against {} new sets from the {}.",
        observed.name,
        sets.len(),
        source.to_ascii_lowercase()
    );
    if sets.is_empty() {
        figure.note = if is_prior && prior.prior.result.is_none() {
            WORKING
        } else {
            "No data can be drawn from this prior."
        }
        .into();
    }
    figure
}

/// Bins for the data and the bulk of the new data; for few whole numbers, one for each.
fn bins(observed: &Observed, sets: &[Vec<f64>], most: usize) -> Bins {
    let pooled: Vec<f64> = sets
        .iter()
        .flatten()
        .copied()
        .step_by(1 + sets.len() * observed.rows.len() / 1000)
        .collect();
    let [low, .., high] = quantiles(&pooled);
    let seen: Vec<f64> = observed
        .values
        .iter()
        .copied()
        .chain([low, high])
        .filter(|value| value.is_finite())
        .collect();
    let (mut low, mut high) = padded(&seen, 0.25);
    if !observed.support.is_discrete() {
        return Bins::new((low, high), most);
    }
    let ceiling = crate::math::largest(&observed.trials);
    high = if observed.counts_successes() { high.min(ceiling) } else { high };
    low = low.floor().max(0.0);
    let width = ((high - low + 1.0) / most as f64).ceil();
    Bins { low: low - 0.5, width, count: ((high - low + 1.0) / width).ceil() as usize }
}

fn over_bins(observed: &Observed, bins: Bins, top: f64) -> Figure {
    let mut x = Axis::fitted(&text::shortened(&observed.name, 24), bins.range());
    x.scale = if observed.support.is_discrete() { Scale::Counts } else { Scale::Linear };
    let name =
        if observed.support.is_discrete() && bins.width == 1.0 { "probability" } else { "density" };
    Figure::new(
        "",
        x,
        Axis::fitted(name, (0.0, round_up(1.1 * top.max(1.0 / (bins.width * bins.count as f64))))),
    )
}

fn of_one_value(view: &View, observed: &Observed, sets: &[Vec<f64>], ink: Ink) -> Figure {
    let bins = bins(observed, sets, 32);
    let outline = histogram::densities(bins, &bins.shares(&sets.concat()));
    let mut figure = over_bins(observed, bins, histogram::highest(&outline));
    figure.add(Form::Area, ink, outline).opacity(0.42).listed("new data");
    figure
        .upright(Form::Line, Ink::Truth, observed.values[0])
        .size(if view.size[0] > 300.0 { 2.6 } else { 1.8 })
        .listed("the data");
    figure
}

fn by_row(view: &View, observed: &Observed, sets: &[Vec<f64>], ink: Ink) -> Figure {
    let rows = observed.rows.len();
    let numbers = ("row".into(), observed.rows.iter().map(|&row| f64::from(row + 1)).collect());
    let (name, xs): &(String, Vec<f64>) = observed.predictor.as_ref().unwrap_or(&numbers);
    let mut x = Axis::fitted(
        &text::shortened(name, 24),
        observed
            .curves
            .as_ref()
            .filter(|_| observed.predictor.is_some())
            .map_or((xs[0] - 0.6, xs[rows - 1] + 0.6), |curves| curves.range()),
    );
    x.scale = if observed.predictor.is_some() { Scale::Linear } else { Scale::Counts };
    let (ys, sets): (_, Vec<Vec<f64>>) = (
        shares(observed, &observed.values),
        sets.iter().map(|set| shares(observed, set)).collect(),
    );
    let (mut wide, mut narrow, mut seen) = (Vec::new(), Vec::new(), ys.clone());
    for (row, &x) in xs.iter().enumerate() {
        let [least, low, _, high, most] =
            quantiles(&sets.iter().map(|set| set[row]).collect::<Vec<f64>>());
        wide.extend([[x, least], [x, most], [f64::NAN; 2]]);
        narrow.extend([[x, low], [x, high], [f64::NAN; 2]]);
        seen.extend([least, most].into_iter().filter(|value| value.is_finite()));
    }
    let mut figure = Figure {
        has_heights: false,
        gesture: Gesture::MovesOutcome(1),
        ..Figure::new("", x, fit::outcome_axis(observed, &seen))
    };
    let width = (0.45 * view.size[0] / rows as f64).clamp(2.0, 11.0);
    figure.add(Form::Line, ink, wide).size(width).opacity(0.3);
    figure.add(Form::Line, ink, narrow).size(width).opacity(0.55);
    figure.add(Form::Area, ink, Vec::new()).opacity(0.5).listed("50% and 90% of new data");
    add_data(&mut figure, view, xs.iter().zip(ys).map(|(&x, y)| [x, y]).collect());
    figure
}

fn as_distributions(observed: &Observed, sets: &[Vec<f64>], ink: Ink) -> Figure {
    let bins = bins(observed, sets, 28);
    let polygon = |values: &Vec<f64>| -> Vec<Point> {
        let shares = bins.shares(values);
        (0..bins.count)
            .map(|bin| [bins.edge(bin) + 0.5 * bins.width, shares[bin + 1] / bins.width])
            .collect()
    };
    let own = polygon(&observed.values);
    let mut figure = over_bins(observed, bins, 1.2 * histogram::highest(&own));
    for set in sets {
        figure.add(Form::Line, ink, polygon(set)).size(1.2).opacity(0.35);
    }
    figure.add(Form::Line, ink, Vec::new()).listed("new data sets");
    figure.add(Form::Line, Ink::Truth, own).size(2.6).listed("the data");
    figure
}
