//! The figures beside the plots, each with the truth next to it.

use crate::finite::Finite;
use crate::plot::View;
use crate::sampler::{Acceptance, Setting};
use crate::text::{self, percent, significant};
use crate::theory::{Exact, Kernel};
use crate::unknown::{Known, Unknown};

#[derive(Default)]
pub struct Readout {
    pub name: &'static str,
    pub label: &'static str,
    pub value: String,
    /// The exact figure, or why the value is a dash.
    pub beside: String,
    pub help: &'static str,
    /// A rate, and the healthy range to mark.
    pub gauge: Option<(f64, (f64, f64))>,
}

/// `None` is a figure that is still being worked out.
fn readout(
    name: &'static str,
    label: &'static str,
    figure: Option<Known>,
    show: &dyn Fn(f64) -> String,
    beside: String,
    help: &'static str,
) -> Readout {
    let (value, beside) = match figure {
        None => ("…".into(), beside),
        Some(Ok(value)) => (show(value), beside),
        Some(Err(Unknown::Pending)) => ("…".into(), beside),
        Some(Err(reason)) => ("–".into(), reason.to_string()),
    };
    Readout { name, label, value, beside, help, gauge: None }
}

pub fn readouts(view: &View) -> Vec<Readout> {
    let mut all = vec![length(view)];
    all.extend(acceptance(view));
    all.extend(efficiency(view));
    all.extend(moments(view));
    all.extend(distance(view));
    all.extend(rhat(view));
    all.extend(divergences(view));
    all
}

type Show<'a> = &'a dyn Fn(f64) -> String;

/// Empty where no theory applies; otherwise the figure, or why there is none.
fn exactly(view: &View, figure: fn(&Exact) -> Known, show: Show) -> String {
    match view.exact().map(figure) {
        _ if matches!(view.row().kernel(), Kernel::Other) => String::new(),
        None => "exact …".into(),
        Some(Ok(value)) => show(value),
        Some(Err(reason)) => format!("exact –: {reason}"),
    }
}

fn if_known(view: &View, figure: fn(&Exact) -> Known, show: Show) -> String {
    view.exact().and_then(|exact| figure(exact).ok()).map(show).unwrap_or_default()
}

fn rough(value: f64) -> String {
    significant(text::round_to_digits(value, 3), if value < 10.0 { 2 } else { 1 })
}

fn count(value: f64) -> String {
    text::count(value as u64)
}

fn worst(view: &View, column: usize) -> Option<String> {
    (view.draws().columns.len() > 1).then(|| format!("worst: {}", view.draws().name(column)))
}

fn length(view: &View) -> Readout {
    let (length, skip) = (view.row().length(), view.draws().skip);
    let progress = if view.lab.backlog() > 0 {
        format!(
            "catching up: {:.0}%",
            100.0 * view.lab.run().length() as f64 / view.lab.length() as f64
        )
    } else if length <= skip || skip > 0 && !view.is_live() {
        format!("counted after {}", text::count(skip))
    } else {
        if_known(view, |exact| exact.crossing_time, &|time| {
            format!("{} steps to cross", rough(time))
        })
    };
    let help = "The length of each chain; a rejection repeats a draw. Beneath it is the exact mean wait to get from one mode to the divide.";
    readout("draws", "Draws", Some(Ok(length as f64)), &count, progress, help)
}

fn acceptance(view: &View) -> Option<Readout> {
    let rate = view.row().process.acceptance();
    let kind = view.row().process.sampler().filter(|kind| kind.acceptance != Acceptance::None);
    if kind.is_none() && rate.is_err() && view.lab.rows().len() == 1 {
        return None;
    }
    let exact = exactly(view, |exact| exact.acceptance, &|rate| format!("exact {}", percent(rate)));
    let help = "The share of proposals accepted. The gauge marks the usual advice: 20–50% for a random walk, more for gradient samplers.";
    let gauge = kind.map(|kind| (rate.unwrap_or(0.0), kind.healthy));
    Some(Readout {
        gauge,
        ..readout("acceptance", "Acceptance", Some(rate), &percent, exact, help)
    })
}

fn efficiency(view: &View) -> Vec<Readout> {
    // A sampler is only as good as its slowest coordinate, so a race is judged by that.
    let is_race = view.lab.run().is_race;
    let slowest = view.analysis().estimates.slowest().filter(|_| is_race);
    let judged = if is_race { slowest.map(|slowest| slowest.1) } else { view.mean_error() };
    let (ess, mut both) = (judged.map(|error| error.ess), Vec::new());
    if !view.draws().are_independent {
        let counted =
            view.mean_error().map_or(view.draws().counted() as f64, |error| error.counted);
        let exact = exactly(view, |exact| exact.autocorrelation_time, &|time| {
            format!("exact {}, τ\u{a0}=\u{a0}{}", rough(counted / time), rough(time))
        });
        let beside = slowest.and_then(|slowest| worst(view, slowest.0)).unwrap_or(exact);
        let help = "Effective sample size: how many independent draws would pin the mean down as well. Exactly, it is the draws over the autocorrelation time τ.";
        both.push(readout("ess", "ESS", ess, &|ess| significant(ess, 2), beside, help));
    }
    if is_race {
        let spent = view.row().process.evaluations();
        let per_thousand = |ess: f64| significant(1000.0 * ess / spent as f64, 2);
        let help = "An evaluation is one call for the density, with or without its gradient. Warm-up counts. The ESS is that of the slowest coordinate.";
        let beside = format!("{} spent", text::count(spent));
        both.push(readout(
            "efficiency",
            "ESS per 1,000 evaluations",
            ess,
            &per_thousand,
            beside,
            help,
        ));
    }
    both
}

fn moments(view: &View) -> [Readout; 2] {
    let (draws, marginal) = (view.draws(), view.marginal());
    let mcse = view.mean_error().and_then(|error| error.mcse.ok());
    let resolution =
        mcse.filter(|&mcse| mcse > 0.0).map_or(view.column().bins.width / 10.0, |mcse| mcse / 3.0);
    let number = |value: f64| text::to_resolution(value, resolution);
    let with_error = |mean: f64| {
        mcse.map_or(number(mean), |mcse| format!("{} ± {}", number(mean), number(mcse)))
    };
    let three_digits = |variance: f64| significant(variance, 3);
    let truly = |figure: Known, show: Show| match figure {
        Ok(value) => format!("true {}", show(value)),
        Err(Unknown::Pending) => "true …".into(),
        Err(Unknown::NoTarget) => String::new(),
        Err(reason) => format!("true –: {reason}"),
    };
    let counts_rows = view.row().subject::<Finite>().is_some_and(Finite::has_own_numbers);
    [
        readout(
            "mean",
            if counts_rows { "Mean row ± MCSE" } else { "Mean ± MCSE" },
            Some(draws.mean(view.axis())),
            &with_error,
            truly(marginal.and_then(|marginal| marginal.mean), &number),
            "The Monte Carlo standard error is the standard deviation over √ESS. The true mean should usually lie within two of them.",
        ),
        readout(
            "variance",
            if counts_rows { "Variance of the row" } else { "Variance" },
            Some(draws.variance(view.axis())),
            &three_digits,
            truly(marginal.and_then(|marginal| marginal.variance), &three_digits),
            "The square of the standard deviation. A chain that has not yet seen the whole target usually has too little.",
        ),
    ]
}

fn distance(view: &View) -> Option<Readout> {
    let gap = if_known(view, |exact| exact.spectral_gap, &|gap| {
        format!("spectral gap {}", significant(gap, 2))
    });
    let help = "The share of the histogram that would have to move to match the truth. The spectral gap is the rate at which a chain forgets its start.";
    let distance = readout(
        "distance",
        "Histogram error",
        Some(view.row().distance(view.axis())),
        &percent,
        gap,
        help,
    );
    (view.marginal().err() != Some(Unknown::NoTarget)).then_some(distance)
}

fn rhat(view: &View) -> Option<Readout> {
    if view.draws().chains.len() == 1 && view.is_live() {
        return None;
    }
    let least_agreed = view.analysis().estimates.least_agreed();
    let notes = least_agreed
        .iter()
        .flat_map(|(column, ranks)| [worst(view, *column), ranks.window.scope(view.row())]);
    let notes: Vec<String> = notes.flatten().collect();
    let beside = if notes.is_empty() { "aim under 1.01".into() } else { notes.join(", ") };
    let help = "Rank-normalised split R-hat compares the spread between chains with that inside them. Near 1, they agree.";
    Some(readout(
        "rhat",
        "R-hat",
        least_agreed.map(|worst| worst.1.rhat),
        &|rhat| text::fixed(rhat, 3),
        beside,
        help,
    ))
}

fn divergences(view: &View) -> Option<Readout> {
    let (all, exits) = (view.draws().divergences(), view.draws().exits());
    let uses = view.row().process.sampler().map_or(&[][..], |kind| kind.uses);
    if all == 0 && !uses.contains(&Setting::Leapfrog) && !uses.contains(&Setting::MaxDepth) {
        return None;
    }
    let beside = match exits {
        0 => String::new(),
        _ if exits == all => "all at an edge".into(),
        _ => format!("{} at an edge", text::count(exits)),
    };
    let help = "Trajectories whose energy error passed 1,000: the steps were too long for the curvature there. One that only ran over an edge of the support does no harm.";
    Some(readout("divergences", "Divergences", Some(Ok(all as f64)), &count, beside, help))
}
