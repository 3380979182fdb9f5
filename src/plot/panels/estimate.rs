//! The answer to what `estimate` asks: as read-outs, and as a running mean.

use super::readouts::{Readout, readout};
use super::{WORKING, trace};
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Scale, Side, round_up};
use crate::settings::Key;
use crate::text;
use crate::unknown::Unknown;

fn exact(view: &View) -> Result<f64, Unknown> {
    view.analysis().exact_estimate.result.unwrap_or(Err(Unknown::Pending))
}

pub fn readouts(view: &View) -> Vec<Readout> {
    if !view.lab.settings().is_set(Key::Estimate) {
        return Vec::new();
    }
    let estimate = view.analysis().estimate.result.as_ref();
    let (mcse, is_condition) = (
        estimate.and_then(|estimate| estimate.mcse.ok()),
        estimate.is_some_and(|estimate| estimate.is_condition),
    );
    let number = |value: f64| {
        mcse.map_or(text::significant(value, 3), |mcse| text::to_resolution(value, mcse / 3.0))
    };
    let with_error = |value: f64| {
        mcse.map_or(number(value), |mcse| format!("{} ± {}", number(value), number(mcse)))
    };
    let mut notes = match (exact(view), estimate) {
        (Ok(exact), _) if exact != 0.0 && exact.abs() < mcse.unwrap_or(0.0) => {
            vec![format!("exact {}", text::significant(exact, 2))]
        }
        (Ok(exact), _) => vec![format!("exact {}", number(exact))],
        (Err(reason @ Unknown::NoMean), _) => vec![reason.to_string()],
        _ => Vec::new(),
    };
    if let Some(estimate) = estimate {
        let (counted, is_unanimous) = (
            text::count(estimate.counted as u64),
            is_condition && estimate.mcse == Err(Unknown::Constant),
        );
        notes.extend(is_unanimous.then(|| {
            format!("{} of {counted} draws", if estimate.value == Ok(0.0) { "none" } else { "all" })
        }));
        notes.extend(estimate.window.scope(view.row()));
    }
    let help = "The mean over the draws; for a condition, the share of them in which it holds. After the ± is its Monte Carlo standard error, which more draws make smaller.";
    let label = if is_condition { "Probability" } else { "Its mean" };
    let mut all = vec![readout(
        "estimate",
        label,
        estimate.map(|estimate| estimate.value),
        &with_error,
        notes.join(", "),
        help,
    )];
    let interval = |(low, high): (f64, f64), resolution: f64| {
        format!(
            "{} to {}",
            text::to_resolution(low, resolution),
            text::to_resolution(high, resolution)
        )
    };
    let (label, value, help) = match (
        estimate.map(|estimate| (estimate.interval, estimate.value)),
        mcse,
    ) {
        (Some((Some((low, high)), _)), _) if high > low => (
            "90% interval",
            interval((low, high), (high - low) / 50.0),
            "The 5% and 95% points of the function over the draws. More draws do not make it narrower.",
        ),
        (Some((None, Ok(share))), Some(mcse)) => (
            "Likely between",
            interval(((share - 2.0 * mcse).max(0.0), (share + 2.0 * mcse).min(1.0)), mcse / 3.0),
            "Two Monte Carlo standard errors on either side. An endless run would end up in here about 19 times in 20.",
        ),
        _ => return all,
    };
    all.push(Readout { name: "interval", label, value, help, ..Readout::default() });
    all
}

pub fn figure(view: &View) -> Figure {
    let (asked, estimate) = (
        text::shortened(view.lab.settings().text(Key::Estimate), 24),
        view.analysis().estimate.result.as_ref(),
    );
    let x = Axis::new("draw", trace::whole_run(view), Scale::Counts);
    let mut figure = Figure::new(
        &format!("Running estimate of {asked}"),
        x,
        Axis::fitted("", view.shared(&range)),
    );
    let Some((estimate, Ok(value))) = estimate.map(|estimate| (estimate, estimate.value)) else {
        figure.note = match estimate {
            _ if asked.is_empty() => "Ask the draws something.".into(),
            Some(_) => "No estimate yet.".into(),
            None => WORKING.into(),
        };
        return Figure { description: figure.note.clone(), ..figure };
    };
    trace::shade_skipped(&mut figure, view);
    if let (Ok(mcse), Some(&[last, _]), true) =
        (estimate.mcse, estimate.running.last(), view.shows("bands"))
    {
        let length = (estimate.counted / view.draws().chains.len()) as f64;
        let around = |&[draw, mean]: &[f64; 2]| {
            let error = 2.0 * mcse * (length / (length - (last - draw))).sqrt();
            [draw, mean - error, mean + error]
        };
        figure
            .band(DRAWS, &estimate.running.iter().map(around).collect::<Vec<_>>())
            .opacity(0.18)
            .named("±2 estimated errors");
    }
    if let Some(exact) = exact(view).ok().filter(|_| view.shows("target")) {
        figure.level(Form::Line, Ink::Truth, exact).named("exact");
        if view.has_labels() {
            figure.label("exact", Ink::Truth, [figure.x.range.1, exact], Side::Below).gap(10.0);
        }
    }
    figure.add(Form::Line, DRAWS, estimate.running.clone()).size(2.2).named("estimate so far");
    figure.description =
        format!("The running estimate of {asked} is now {}.", text::significant(value, 3));
    figure
}

/// About the errors of a hundred draws or so, in round jumps, and with the exact value in it.
fn range(view: &View) -> (f64, f64) {
    let Some((estimate, Ok(value))) =
        view.analysis().estimate.result.as_ref().map(|estimate| (estimate, estimate.value))
    else {
        return (0.0, 1.0);
    };
    let early = estimate.mcse.map_or(0.1 * value.abs().max(1.0), |mcse| {
        mcse * (estimate.counted as f64 / 25.0).sqrt().clamp(4.0, 16.0)
    });
    let unit = round_up(early.max(exact(view).map_or(0.0, |exact| (exact - value).abs())) / 2.0);
    let centre = (exact(view).unwrap_or(value) / unit).round() * unit;
    let (low, high) = (centre - 3.0 * unit, centre + 3.0 * unit);
    if estimate.is_condition {
        (low.max(-0.2 * unit), high.min(1.0 + 0.2 * unit))
    } else {
        (low, high)
    }
}
