//! The figures beside the plots, each with the truth next to it.

use crate::finite::Finite;
use crate::plot::View;
use crate::run::Row;
use crate::sampler::{Acceptance, Setting};
use crate::settings::Key;
use crate::text::{self, percent, significant};
use crate::theory::{Exact, Kernel};
use crate::unknown::{Known, Unknown};

#[derive(Default)]
pub struct Readout {
    pub name: &'static str,
    /// In plain words.
    pub label: &'static str,
    pub value: String,
    /// The exact figure, or why the value is a dash.
    pub beside: String,
    pub help: &'static str,
    /// Shown only when all the figures are asked for.
    pub is_minor: bool,
}

/// `None` is a figure that is still being worked out.
pub(super) fn readout(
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
    Readout { name, label, value, beside, help, is_minor: false }
}

fn minor(readout: Readout) -> Readout {
    Readout { is_minor: true, ..readout }
}

/// How fast the chain forgets where it was, by the exact theory.
pub fn mixing(view: &View) -> Vec<Readout> {
    let exact = |name, label, figure: fn(&Exact) -> Known, show: Show, help| {
        readout(name, label, view.exact().map(figure), show, String::new(), help)
    };
    let mut all = vec![
        exact(
            "time",
            "Steps for a fresh draw, τ",
            |exact| exact.autocorrelation_time,
            &rough,
            "The autocorrelation time: how many draws are worth one independent one, for estimating the mean.",
        ),
        exact(
            "gap",
            "Spectral gap",
            |exact| exact.spectral_gap,
            &|gap| significant(gap, 2),
            "The share of the memory of its start that the chain loses in a step, in the long run.",
        ),
    ];
    if view.exact().is_some_and(|exact| exact.crossing_time.is_ok()) {
        let help = "The mean wait to get from one peak to the divide between them.";
        all.push(exact("crossing", "Steps to cross", |exact| exact.crossing_time, &rough, help));
    }
    all
}

pub fn readouts(view: &View) -> Vec<Readout> {
    let mut all = vec![length(view)];
    all.extend(acceptance(view));
    all.extend(efficiency(view));
    all.extend(moments(view));
    all.extend(distance(view));
    all.extend(rhat(view));
    all.extend(divergences(view));
    // A model's rows say the same of every parameter.
    if view.row().posterior().is_some()
        && view.lab.rows().len() == 1
        && view.lab.settings().lists(Key::Panels, "stats").is_none()
    {
        all[1..].iter_mut().for_each(|readout| readout.is_minor = true);
    }
    all
}

type Show<'a> = &'a dyn Fn(f64) -> String;

/// Empty where no theory applies; otherwise the figure, or why there is none.
fn exactly(view: &View, figure: fn(&Exact) -> Known, show: Show) -> String {
    match view.exact().map(figure) {
        _ if matches!(view.row().kernel(), Kernel::Other) => String::new(),
        None => "exact …".into(),
        Some(Ok(value)) => show(value),
        Some(Err(reason)) if view.lab.settings().is_set(Key::AllFigures) => {
            format!("exact –: {reason}")
        }
        Some(Err(_)) => "exact –".into(),
    }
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
        String::new()
    };
    let help = "The length of each chain; a rejection repeats a draw.";
    readout(
        "draws",
        if length == 1 { "Draw" } else { "Draws" },
        Some(Ok(length as f64)),
        &count,
        progress,
        help,
    )
}

fn acceptance(view: &View) -> Option<Readout> {
    let rate = view.row().process.acceptance();
    let kind = view.row().process.sampler().filter(|kind| kind.acceptance != Acceptance::None);
    // Rows keep in step, so one without a rate has a dash if another has one.
    let has_rate = |row: &Row| {
        row.process.sampler().is_some_and(|kind| kind.acceptance != Acceptance::None)
            || row.process.acceptance().is_ok()
    };
    if !view.lab.rows().iter().any(has_rate) {
        return None;
    }
    let exact = exactly(view, |exact| exact.acceptance, &|rate| format!("exact {}", percent(rate)));
    let help = "The share of proposals accepted. The usual advice is 20–50% for a random walk, and more for gradient samplers.";
    let beside = match kind.map(|kind| kind.healthy) {
        Some((low, high)) if exact.is_empty() => {
            format!("aim {:.0}–{:.0}%", 100.0 * low, 100.0 * high)
        }
        _ => exact,
    };
    Some(readout("acceptance", "Accepted", Some(rate), &percent, beside, help))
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
            format!("exact {}", rough(counted / time))
        });
        let beside = match slowest.and_then(|slowest| worst(view, slowest.0)) {
            Some(worst) => worst,
            None if view.draws().columns.len() > 1 => {
                format!("of {}", text::shortened(view.name(), 12))
            }
            None => exact,
        };
        let help = "Effective sample size (ESS): how many independent draws would pin the mean down as well. Exactly, it is the draws over the autocorrelation time τ.";
        both.push(readout("ess", "Effective draws", ess, &|ess| significant(ess, 2), beside, help));
    }
    if is_race {
        let spent = view.row().process.evaluations();
        let per_thousand = |ess: f64| significant(1000.0 * ess / spent as f64, 2);
        let help = "An evaluation is one call for the density, with or without its gradient. Warm-up counts. The ESS is that of the slowest coordinate.";
        let beside = format!("{} spent", text::count(spent));
        both.push(readout("efficiency", "For 1,000 evaluations", ess, &per_thousand, beside, help));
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
            if counts_rows { "Mean row" } else { "Mean" },
            Some(draws.mean(view.axis())),
            &with_error,
            truly(marginal.and_then(|marginal| marginal.mean), &number),
            "After the ± is the Monte Carlo standard error (MCSE): the standard deviation over √ESS. The true mean should usually lie within two of them.",
        ),
        minor(readout(
            "variance",
            if counts_rows { "Variance of the row" } else { "Variance" },
            Some(draws.variance(view.axis())),
            &three_digits,
            truly(marginal.and_then(|marginal| marginal.variance), &three_digits),
            "The square of the standard deviation. A chain that has not yet seen the whole target usually has too little.",
        )),
    ]
}

fn distance(view: &View) -> Option<Readout> {
    let help = "The share of the histogram that would have to move to match the truth.";
    let distance = readout(
        "distance",
        "Histogram error",
        Some(view.row().distance(view.axis())),
        &percent,
        String::new(),
        help,
    );
    // It is all that walkers are judged by.
    let distance = Readout { is_minor: !view.draws().are_independent, ..distance };
    (view.row().marginal(view.axis()).err() != Some(Unknown::NoTarget)).then_some(distance)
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
    let beside = if notes.is_empty() { "aim < 1.01".into() } else { notes.join(", ") };
    let help = "Rank-normalised split R-hat compares the spread between chains with that inside them. Near 1, they agree.";
    Some(readout(
        "rhat",
        "Agreement, R-hat",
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
    let divergences =
        readout("divergences", "Divergences", Some(Ok(all as f64)), &count, beside, help);
    Some(Readout { is_minor: all == 0, ..divergences })
}
