//! A row for each column of the draws: its density, its traces and its figures.

use super::{histogram, pairs};
use crate::diagnostics::{GOOD_ESS, GOOD_RHAT};
use crate::lab::EssOf;
use crate::plot::View;
use crate::plot::figure::{DRAWS, Ink, Point};
use crate::settings::{Change, Key, MOST_PAIRED, Remedy, change};
use crate::text::{self, escape};
use crate::unknown::{Known, Unknown};
use std::fmt::Write;

const ROWS_IN_A_PAGE: usize = 12;
/// A small trace shows so many chains, and about so many of their draws in all.
const CHAINS_TRACED: usize = 8;
const DRAWS_TRACED: u64 = 400;
/// A small picture's width and height, in its own units.
const SIZE: Point = [400.0, 100.0];

/// As HTML. The frame holds the buttons and changes seldom, so that they can be clicked during a run.
pub struct ParameterTable {
    /// With an empty `<td data-cell></td>` for each of the cells.
    pub frame: String,
    pub cells: Vec<String>,
}

const CELLS: [fn(&View, usize) -> String; 5] = [density, traces, median_and_interval, ess, rhat];
const SLOT: &str = "<td data-cell></td>";

impl ParameterTable {
    pub fn whole(&self) -> String {
        let cells = self.cells.iter().map(|cell| format!("<td>{cell}</td>")).chain([String::new()]);
        self.frame.split(SLOT).zip(cells).map(|(before, cell)| before.to_string() + &cell).collect()
    }
}

pub fn table(view: &View) -> ParameterTable {
    let (draws, settings) = (view.draws(), view.lab.settings());
    let (order, is_by_merit) = view.analysis().estimates.order(draws.columns.len());
    let first = Some(settings.count(Key::FirstRow) as usize - 1)
        .filter(|&first| first < order.len())
        .unwrap_or(0);
    let page = &order[first..order.len().min(first + ROWS_IN_A_PAGE)];
    let (paired, mut rows, mut cells) = (pairs::columns(view), String::new(), Vec::new());
    for &column in page {
        rows += &format!(
            "<tr>{}{}<td>{}",
            name(view, column),
            SLOT.repeat(CELLS.len()),
            tick(view, column, &paired)
        );
        cells.extend(CELLS.map(|cell| cell(view, column)));
    }
    let chains = match draws.chains.len() {
        1 => "trace".into(),
        chains @ ..=CHAINS_TRACED => format!("{chains} chains"),
        chains => format!("{CHAINS_TRACED} of {chains} chains"),
    };
    let heads = [
        if is_by_merit { "worst first" } else { "parameter" },
        if view.row().posterior().is_some() { "prior (dashed), posterior" } else { "density" },
        &chains,
        "median,\n90% interval",
        "ESS",
        "R-hat",
        "pairs",
    ];
    let heads = heads.map(|head| format!(r#"<th scope="col">{head}"#)).concat();
    let foot = pager(first..first + page.len(), order.len());
    ParameterTable {
        frame: format!(
            r#"<table class="parameters"><thead><tr>{heads}<tbody>{rows}</table>{foot}"#
        ),
        cells,
    }
}

fn button(id: &str, changes: Vec<Change>, attributes: &str, contents: &str) -> String {
    let changes = escape(&Remedy::new("", changes).encode());
    format!(r#"<button id="{id}" data-remedy="{changes}" {attributes}>{contents}</button>"#)
}

fn name(view: &View, column: usize) -> String {
    let is_open = column == view.axis() && view.lab.settings().is_set(Key::Details);
    let changes = vec![
        change(Key::Coordinate, &(column + 1).to_string()),
        change(Key::Details, &(!is_open).to_string()),
    ];
    let name = escape(view.draws().name(column));
    let attributes =
        format!(r#"aria-pressed="{is_open}" title="{name}: histogram, ranks and autocorrelation""#);
    format!(r#"<th scope="row">{}"#, button(&format!("row-{column}"), changes, &attributes, &name))
}

/// One more than there is room for pushes the first out.
fn tick(view: &View, column: usize, paired: &[usize]) -> String {
    let is_on = paired.contains(&column);
    let mut next: Vec<usize> = paired.iter().copied().filter(|&other| other != column).collect();
    next.extend((!is_on).then_some(column));
    let numbers: Vec<String> = next[next.len().saturating_sub(MOST_PAIRED)..]
        .iter()
        .map(|column| (column + 1).to_string())
        .collect();
    let name = escape(view.draws().name(column));
    let attributes = format!(
        r#"class="tick" role="checkbox" aria-checked="{is_on}" aria-label="{name} in the pairs plot""#
    );
    button(&format!("pair-{column}"), vec![change(Key::Pairs, &numbers.join(","))], &attributes, "")
}

fn pager(page: std::ops::Range<usize>, rows: usize) -> String {
    if page.len() == rows {
        return String::new();
    }
    let turn = |id: &str, label: &str, first: usize, is_end: bool| {
        let first = if is_end { page.start } else { first };
        button(
            id,
            vec![change(Key::FirstRow, &(first + 1).to_string())],
            &format!(r#"aria-disabled="{is_end}""#),
            label,
        )
    };
    format!(
        r#"<p class="pager">{}<span>{} to {} of {}</span>{}</p>"#,
        turn(
            "rows-before",
            "← Previous",
            page.start.saturating_sub(ROWS_IN_A_PAGE),
            page.start == 0
        ),
        text::count(page.start as u64 + 1),
        text::count(page.end as u64),
        text::count(rows as u64),
        turn("rows-after", "Next →", page.end, page.end == rows),
    )
}

/// Points are shares of the width and of the height.
fn path(class: &str, ink: Ink, points: impl Iterator<Item = Point>) -> String {
    let mut data = String::new();
    for [x, y] in points.filter(|[x, y]| x.is_finite() && y.is_finite()) {
        let [x, y] = [x.clamp(0.0, 1.0) * SIZE[0], (1.0 - y.clamp(0.0, 1.0)) * SIZE[1]];
        _ = write!(data, "{}{} {}", if data.is_empty() { 'M' } else { ' ' }, x as i32, y as i32);
    }
    format!(r#"<path class="{class} k{}" d="{data}"/>"#, ink.index())
}

fn picture(label: &str, paths: &str) -> String {
    let [width, height] = SIZE;
    format!(
        r#"<svg role="img" aria-label="{label}" viewBox="0 0 {width} {height}" preserveAspectRatio="none">{paths}</svg>"#
    )
}

fn density(view: &View, column: usize) -> String {
    let (draws, (bins, shares)) = (view.draws(), view.histogram(column));
    if !draws.columns[column].is_finite {
        return "<small>has NA or Inf</small>".into();
    }
    let bars = histogram::densities(bins, &shares);
    let truth = view.marginal_of(column).map(histogram::true_curve).unwrap_or_default();
    let tallest = histogram::highest(&bars);
    let (top, (low, high)) =
        (histogram::highest(&truth).min(3.0 * tallest).max(tallest), bins.range());
    let place = |&[x, density]: &Point| [(x - low) / (high - low), density / top];
    let in_view = truth.iter().filter(|point| (low..=high).contains(&point[0]));
    let mut paths = path("bars", DRAWS, bars.iter().map(place))
        + &path("curve", Ink::Truth, in_view.map(place));
    if let Some(prior) = view.analysis().of_model.prior() {
        paths += &path("prior", Ink::Muted, prior.curve(column, bins.range()).iter().map(place));
    }
    picture(if truth.is_empty() { "histogram" } else { "histogram under the true density" }, &paths)
}

/// The same draws are picked from one moment to the next, so that a growing trace does not shimmer.
fn traces(view: &View, column: usize) -> String {
    let (draws, window) = (view.draws(), view.draws().window());
    let (length, (low, high)) = (window.end - window.start, view.range(column));
    let stride = (length * draws.chains.len().min(4) as u64 / DRAWS_TRACED).next_power_of_two();
    let mut paths = String::new();
    for (index, chain) in draws.chains.iter().take(CHAINS_TRACED).enumerate() {
        let picked = (window.start.next_multiple_of(stride)..window.end).step_by(stride as usize);
        let place = |draw: u64| {
            [
                (draw - window.start) as f64 / length as f64,
                (chain.value(draw, column) - low) / (high - low),
            ]
        };
        paths += &path("trace", Ink::Chain(index), picked.map(place));
    }
    picture("traces", &paths)
}

fn dash(reason: Unknown) -> String {
    format!(r#"<span title="{reason}">–</span>"#)
}

/// With the digits that the interval's width warrants; but a positive quantity is never rounded to 0.
fn median_and_interval(view: &View, column: usize) -> String {
    let Some(ranks) = view.analysis().estimates.ranks.get(column) else { return "…".into() };
    let (median, (low, high)) = match (ranks.median, ranks.interval) {
        (Ok(median), Ok(interval)) => (median, interval),
        (Err(reason), _) | (_, Err(reason)) => return dash(reason),
    };
    let summary = view.draws().summary(column);
    if summary.min == summary.max {
        return format!("<b>{}</b><small>constant</small>", text::significant(median, 4));
    }
    let width = if high > low { high - low } else { summary.max - summary.min };
    let [median, low, high] = [median, low, high].map(|value| {
        let resolution = if view.draws().columns[column].is_discrete && value.fract() == 0.0 {
            1.0
        } else if low > 0.0 || high < 0.0 {
            (width / 50.0).min(value.abs() / 10.0)
        } else {
            width / 50.0
        };
        text::to_resolution(value, resolution)
    });
    format!("<b>{median}</b><small>{low} to {high}</small>")
}

/// `None` is still being worked out.
fn judged(figure: Option<Known>, show: fn(f64) -> String, is_poor: fn(f64) -> bool) -> String {
    match figure {
        None => "…".into(),
        Some(Ok(value)) if is_poor(value) => {
            format!(r#"<b class="poor" title="falls short">{}</b>"#, show(value))
        }
        Some(Ok(value)) => show(value),
        Some(Err(reason)) => dash(reason),
    }
}

/// That of the mean; and under it another, if that is lower and too low.
fn ess(view: &View, column: usize) -> String {
    let (estimates, whole) =
        (&view.analysis().estimates, |ess: f64| text::count(ess.round() as u64));
    let of_mean = judged(estimates.mean_errors.get(column).map(|error| error.ess), whole, |ess| {
        ess < GOOD_ESS
    });
    match estimates.least_ess(column).filter(|least| least.1 < GOOD_ESS) {
        Some((EssOf::Bulk, ess)) => {
            format!(r#"{of_mean}<small class="poor">bulk {}</small>"#, whole(ess))
        }
        Some((EssOf::Tail, ess)) => {
            format!(r#"{of_mean}<small class="poor">tail {}</small>"#, whole(ess))
        }
        _ => of_mean,
    }
}

fn rhat(view: &View, column: usize) -> String {
    let rhat = view.analysis().estimates.ranks.get(column).map(|ranks| ranks.rhat);
    judged(rhat, |rhat| text::fixed(rhat, 3), |rhat| rhat > GOOD_RHAT)
}
