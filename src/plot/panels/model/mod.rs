//! The panels that only a model has.

pub mod fit;
pub mod groups;
pub mod predictive;
pub mod update;

use crate::math;
use crate::model::Observed;
use crate::plot::View;
use crate::plot::figure::{Figure, Form, Ink, Point};
use crate::run::Row;
use crate::text;

/// Roughly the nanoseconds that a panel spends on its draws in one frame.
const BUDGET: usize = 800_000;
/// More points than this are drawn small, and cannot be dragged.
pub const MOST_DRAGGED: usize = 200;
const MOST_DOTS: usize = 700;

pub fn observed(row: &Row) -> Option<&Observed> {
    row.posterior()?.observed()
}

/// Up to so many draws of the parameters, from all chains. The same ones are picked from one moment
/// to the next, so that a picture does not shimmer. During the warm-up they are its latest.
fn some_draws(view: &View, most: usize) -> Vec<Vec<f64>> {
    let (draws, kept) = (view.draws(), view.draws().chains[0].kept());
    let window = Some(draws.window()).filter(|window| !window.is_empty());
    let window = window.unwrap_or(kept.end.saturating_sub(4).max(kept.start)..kept.end);
    let each = most.div_ceil(draws.chains.len()) as u64;
    let stride = (((window.end - window.start) / each + 1).next_power_of_two() / 2) | 1;
    let picked = (window.start.next_multiple_of(stride)..window.end).step_by(stride as usize);
    let picked: Vec<u64> = picked.collect();
    let latest = &picked[picked.len().saturating_sub(each as usize)..];
    draws.chains.iter().flat_map(|chain| latest.iter().map(|&draw| chain.point(draw))).collect()
}

/// How many draws there is time for, if each takes this long for every row.
fn affordable(view: &View, observed: &Observed, for_a_row: usize, most: usize) -> usize {
    (BUDGET / (observed.cost() + for_a_row * observed.rows.len() + view.draws().columns.len()))
        .clamp(12, most)
}

/// The 5%, 25%, 50%, 75% and 95% points of those that are finite.
fn quantiles(values: &[f64]) -> [f64; 5] {
    let order = math::sorted(
        &values.iter().copied().filter(|value| value.is_finite()).collect::<Vec<f64>>(),
    );
    let at = |share: f64| {
        order.get((share * order.len() as f64) as usize).map_or(f64::NAN, |entry| entry.0)
    };
    [0.05, 0.25, 0.5, 0.75, 0.95].map(at)
}

/// Each outcome, as a share of its trials if it has any.
fn shares(observed: &Observed, outcomes: &[f64]) -> Vec<f64> {
    outcomes.iter().zip(&observed.trials).map(|(outcome, trials)| outcome / trials).collect()
}

fn outcome_name(observed: &Observed) -> String {
    let name = text::shortened(&observed.name, 24);
    if observed.trials.iter().all(|&trials| trials == 1.0) {
        name
    } else {
        format!("share of {name}")
    }
}

/// Owns up to showing only some of the rows.
fn title(title: &str, shown: usize, observed: &Observed) -> String {
    match shown < observed.all_rows {
        true => format!(
            "{title}, {} of {} rows",
            text::count(shown as u64),
            text::count(observed.all_rows as u64)
        ),
        false => title.into(),
    }
}

/// One point for each row shown. Returns how many of them were drawn.
fn add_data(figure: &mut Figure, view: &View, points: Vec<Point>) -> usize {
    if points.len() > MOST_DRAGGED {
        let some: Vec<Point> =
            points.iter().copied().step_by(points.len().div_ceil(MOST_DOTS)).collect();
        return figure.add(Form::Dots, Ink::Truth, some).size(1.8).opacity(0.6).points.len();
    }
    let radius = if points.len() > 40 || view.size[1] < 150.0 { 3.0 } else { 4.6 };
    figure.add(Form::Dots, Ink::Paper, points.clone()).size(radius + 1.3);
    figure.add(Form::Dots, Ink::Truth, points.clone()).size(radius);
    figure.handles = points;
    figure.handles.len()
}
