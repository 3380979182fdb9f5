//! How much a draw resembles the one so many steps before.

use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Heading, Ink, Point, Scale, Side};
use crate::text;

pub fn figure(view: &View) -> Figure {
    let lags = view.shared(&|view| (0.0, last_lag(view)));
    let estimated = view
        .analysis()
        .estimates
        .details
        .result
        .as_ref()
        .map_or(&[][..], |details| &details.autocorrelation);
    let exact = view.analysis().exact_autocorrelation.result.as_deref();
    let exact = exact.filter(|_| view.shows("target")).unwrap_or_default();
    let floor = if estimated.get(1).is_some_and(|&first| first < -0.25) { -1.0 } else { -0.25 };
    let y = Axis::new("correlation", (floor, 1.0), Scale::Linear);
    let mut figure = Figure::new(
        &view.title_of_kept("Autocorrelation"),
        Axis::new("lag", lags, Scale::Counts),
        y,
    );
    figure.heading = Heading::Plain("Its memory");
    let stride = (lags.1 / 200.0).ceil() as usize;
    let curve = |values: &[f64]| {
        (0..)
            .zip(values)
            .take(lags.1 as usize + 1)
            .step_by(stride)
            .map(|(lag, &value)| [f64::from(lag), value])
            .collect::<Vec<Point>>()
    };
    let area: Vec<_> = curve(estimated).iter().map(|&[lag, value]| [lag, 0.0, value]).collect();
    figure.band(DRAWS, &area).opacity(0.4).named("estimated");
    figure.add(Form::Line, DRAWS, curve(estimated));
    if !exact.is_empty() {
        figure.add(Form::Line, Ink::Truth, curve(exact)).size(2.2).named("exact");
    }
    for (name, ink, values, level) in
        [("exact", Ink::Truth, exact, 0.7), ("estimated", DRAWS, estimated, 0.35)]
    {
        let shown = curve(values);
        let at = shown.iter().find(|point| point[1] < level).or(shown.get(shown.len() / 2));
        if let Some(&at) = at.filter(|_| view.has_labels() && !exact.is_empty()) {
            figure.label(name, ink, [at[0], at[1].max(level)], Side::Right).gap(10.0).backed();
        }
    }
    figure.description = match estimated.iter().position(|&value| value < 0.1) {
        Some(lag) => {
            format!("The autocorrelation of {} falls below 0.1 at lag {lag}.", view.name())
        }
        None if estimated.is_empty() => "There is no autocorrelation to show yet.".into(),
        None => format!(
            "The autocorrelation of {} stays above 0.1 up to lag {}.",
            view.name(),
            text::count(estimated.len() as u64 - 1)
        ),
    };
    figure
}

fn last_lag(view: &View) -> f64 {
    let exact = view.exact().and_then(|exact| exact.autocorrelation_time.ok());
    let exact = exact.filter(|_| view.shows("target"));
    let time = exact.or(view.estimated_time()).unwrap_or(50.0);
    [20.0, 100.0, 300.0].into_iter().find(|&lags| lags >= 2.0 * time).unwrap_or(1000.0)
}
