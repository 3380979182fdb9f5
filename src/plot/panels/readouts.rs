//! The figures beside the plots, each with the truth next to it.

use crate::lab::TOO_FEW;
use crate::plot::View;
use crate::reference::{Known, PENDING};
use crate::run::sampler_kind;
use crate::sampler::Acceptance;
use crate::settings::Key;
use crate::text::{self, percent, significant};
use crate::theory::Exact;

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
        Some(Err(PENDING)) => ("…".into(), beside),
        Some(Err(reason)) => ("–".into(), reason.into()),
    };
    Readout { name, label, value, beside, help, gauge: None }
}

pub fn readouts(view: &View) -> Vec<Readout> {
    let (row, axis, kind) = (view.row(), view.axis(), sampler_kind(&view.row().settings));
    let (summary, precision) = (row.summary(axis), view.analysis().precision(axis));
    let has_theory =
        crate::theory::Kernel::of(row).is_walk() || row.target.density.finite().is_some();
    let exactly = |figure: fn(&Exact) -> Known, show: &dyn Fn(f64) -> String| match view
        .exact()
        .map(figure)
    {
        _ if !has_theory => String::new(),
        None => "exact …".into(),
        Some(Ok(value)) => show(value),
        Some(Err(reason)) => format!("exact –: {reason}"),
    };
    let if_known = |figure: fn(&Exact) -> Known, show: &dyn Fn(f64) -> String| {
        view.exact().and_then(|exact| figure(exact).ok()).map(show).unwrap_or_default()
    };
    let rough =
        |value: f64| significant(text::round_to_digits(value, 3), if value < 10.0 { 2 } else { 1 });
    let count = |value: f64| text::count(value as u64);
    // A sampler is only as good as its slowest coordinate, so a race is judged by that.
    let is_race = view.lab.run().is_race();
    let judged = if is_race {
        view.analysis().slowest()
    } else {
        precision.map(|precision| (axis, precision))
    };
    let ess = judged.map(|(_, precision)| precision.ess);
    let worst = |axis: usize| {
        (row.target.dimension() > 1).then(|| format!("worst: {}", row.target.name(axis)))
    };

    let progress = match view.lab.backlog() {
        0 if row.draws() <= row.skip() => format!("counted after {}", text::count(row.skip())),
        0 => {
            if_known(|exact| exact.crossing_time, &|time| format!("{} steps to cross", rough(time)))
        }
        _ => format!(
            "catching up: {:.0}%",
            100.0 * view.lab.run().length() as f64 / view.lab.length() as f64
        ),
    };
    let mut all = vec![readout(
        "draws",
        "Draws",
        Some(Ok(row.draws() as f64)),
        &count,
        progress,
        "The length of each chain; a rejection repeats a draw. Beneath it is the exact mean wait to get from one mode to the divide.",
    )];
    if kind.acceptance != Acceptance::None || view.lab.rows().len() > 1 {
        let exact = exactly(|exact| exact.acceptance, &|rate| format!("exact {}", percent(rate)));
        let help = "The share of proposals accepted. The gauge marks the usual advice: 20–50% for a random walk, more for gradient samplers.";
        let gauge = (kind.acceptance != Acceptance::None)
            .then_some((row.acceptance().unwrap_or(0.0), kind.healthy));
        all.push(Readout {
            gauge,
            ..readout("acceptance", "Acceptance", Some(row.acceptance()), &percent, exact, help)
        });
    }
    if row.walkers.is_none() {
        let counted = precision.map_or(summary.count, |precision| precision.counted);
        let exact = exactly(|exact| exact.autocorrelation_time, &|time| {
            format!("exact {}, τ\u{a0}=\u{a0}{}", rough(counted / time), rough(time))
        });
        let beside = judged.and_then(|(axis, _)| worst(axis)).filter(|_| is_race).unwrap_or(exact);
        all.push(readout("ess", "ESS", ess, &|ess| significant(ess, 2), beside,
            "Effective sample size: how many independent draws would pin the mean down as well. Exactly, it is the draws over the autocorrelation time τ."));
    }
    if is_race {
        let per_thousand = |ess: f64| significant(1000.0 * ess / row.evaluations() as f64, 2);
        all.push(readout("efficiency", "ESS per 1,000 evaluations", ess, &per_thousand, format!("{} spent", text::count(row.evaluations())),
            "An evaluation is one call for the density, with or without its gradient. Warm-up counts. The ESS is that of the slowest coordinate."));
    }

    let mcse = precision.and_then(|precision| precision.mcse.ok());
    let resolution = mcse
        .filter(|&mcse| mcse > 0.0)
        .map_or(view.marginal().bins.width / 10.0, |mcse| mcse / 3.0);
    let number = |value: f64| text::to_resolution(value, resolution);
    let mean = |mean: f64| {
        mcse.map_or(number(mean), |mcse| format!("{} ± {}", number(mean), number(mcse)))
    };
    let truly = |figure: Known, show: &dyn Fn(f64) -> String| match figure {
        Ok(value) => format!("true {}", show(value)),
        Err(PENDING) => "true …".into(),
        Err(reason) => format!("true –: {reason}"),
    };
    let counts_rows = row.target.density.finite().is_some_and(|chain| chain.has_own_numbers());
    let truth = truly(view.marginal().mean, &number);
    all.push(readout("mean", if counts_rows { "Mean row ± MCSE" } else { "Mean ± MCSE" }, Some(summary.mean().ok_or("no draw has been counted yet")), &mean, truth,
        "The Monte Carlo standard error is the standard deviation over √ESS. The true mean should usually lie within two of them."));
    let three_digits = |variance: f64| significant(variance, 3);
    all.push(readout("variance", if counts_rows { "Variance of the row" } else { "Variance" }, Some(summary.variance().ok_or(TOO_FEW)), &three_digits, truly(view.marginal().variance, &three_digits),
        "The square of the standard deviation. A chain that has not yet seen the whole target usually has too little."));
    let gap = if_known(|exact| exact.spectral_gap, &|gap| {
        format!("spectral gap {}", significant(gap, 2))
    });
    all.push(readout("distance", "Histogram error", Some(row.distance(axis)), &percent, gap,
        "The share of the histogram that would have to move to match the truth. The spectral gap is the rate at which a chain forgets its start."));
    if row.chains.len() > 1 {
        let agreement = view.analysis().agreement.result.as_ref();
        let scope = agreement.and_then(|agreement| agreement.window.scope(row));
        let beside: Vec<String> = agreement
            .and_then(|agreement| worst(agreement.worst().0))
            .into_iter()
            .chain(scope)
            .collect();
        let beside = if beside.is_empty() { "aim under 1.01".into() } else { beside.join(", ") };
        all.push(readout("rhat", "R-hat", agreement.map(|agreement| agreement.worst().1), &|rhat| text::fixed(rhat, 3), beside,
            "Rank-normalised split R-hat compares the spread between chains with that inside them. Near 1, they agree."));
    }
    if row.settings.sampler_uses(Key::Leapfrog) || row.settings.sampler_uses(Key::MaxDepth) {
        let exits = match row.exits() {
            0 => String::new(),
            exits if exits == row.divergences() => "all at an edge".into(),
            exits => format!("{} at an edge", text::count(exits)),
        };
        all.push(readout("divergences", "Divergences", Some(Ok(row.divergences() as f64)), &count, exits,
            "Trajectories whose energy error passed 1,000: the steps were too long for the curvature there. One that only ran over an edge of the support does no harm."));
    }
    all
}
