//! The draws in order: the recent ones, or the whole run.

use super::acting::VERDICT;
use crate::draws::{Chain, Summary};
use crate::plot::View;
use crate::plot::figure::{
    Axis, Figure, Form, Gesture, Heading, Ink, Point, Scale, Side, round_up,
};
use crate::sampler::ACCEPTED;
use crate::settings::Key;
use crate::text;

/// Each costs a call to the canvas.
const MOST_CROSSES: usize = 250;

pub fn figure(view: &View) -> Figure {
    let (row, settings, axis) = (view.row(), view.lab.settings(), view.axis());
    let (span, range, lanes) = (span(view), view.shared(&heights), row.draws().chains.len());
    let in_lanes = settings.text(Key::Layout) == "rows" && lanes > 1;
    let y = match in_lanes {
        true => Axis::new(
            "chain",
            (0.0, lanes as f64),
            Scale::Named(
                (0..lanes)
                    .map(|lane| ((lanes - lane) as f64 - 0.5, (lane + 1).to_string()))
                    .collect(),
            ),
        ),
        false if view.column().is_discrete => Axis::new(view.name(), range, Scale::Counts),
        false => Axis::fitted(view.name(), range),
    };
    let mut figure = Figure::new("Trace", Axis::new("draw", span, Scale::Counts), y);
    figure.heading = Heading::Plain(if lanes > 1 { "Their paths" } else { "Its path" });
    if in_lanes {
        figure.title += &format!(
            " of {}, each from {} to {}",
            view.name(),
            text::significant(range.0, 1),
            text::significant(range.1, 1)
        );
    }
    shade_skipped(&mut figure, view);
    figure.gesture = Gesture::DragsBurnIn;

    // While a step is acted out, its draw waits for the verdict.
    let end = row.length()
        - u64::from(view.phase.is_some_and(|phase| phase < VERDICT) && row.length() > 1);
    let columns = (view.size[0] - 60.0).max(20.0);
    let half_line = 0.55 * (figure.y.range.1 - figure.y.range.0) / (view.size[1] - 45.0).max(20.0);
    for (index, chain) in row.draws().chains.iter().enumerate() {
        let height = |value: f64| match in_lanes {
            true => {
                (lanes - 1 - index) as f64
                    + ((value - range.0) / (range.1 - range.0)).clamp(0.0, 1.0)
            }
            false => value,
        };
        let (ink, opacity) = (Ink::Chain(index), if lanes > 1 && !in_lanes { 0.85 } else { 1.0 });
        let name = match lanes {
            _ if in_lanes => String::new(),
            1 => view.name().into(),
            _ => format!("chain {}", index + 1),
        };
        let first = (span.0 as u64).saturating_sub(1);
        let per_column = (span.1 - span.0) / columns;
        if per_column * (lanes * view.lab.rows().len()) as f64 <= 3.0 && first >= chain.kept().start
        {
            let points: Vec<Point> =
                (first..end).map(|at| [at as f64 + 1.0, height(chain.value(at, axis))]).collect();
            if per_column < 0.4 {
                figure.add(Form::Dots, ink, points.clone()).size(2.0);
            }
            figure
                .add(Form::Line, ink, points)
                .size(if per_column < 1.0 { 1.5 } else { 1.2 })
                .opacity(opacity)
                .named(&name);
        } else {
            let envelope = envelope(chain, axis, first..end, per_column.ceil().max(2.0) as u64);
            let envelope: Vec<_> = envelope
                .iter()
                .map(|&[at, low, high]| [at, height(low) - half_line, height(high) + half_line])
                .collect();
            figure.band(ink, &envelope).opacity(opacity).named(&name).envelope = Some(half_line);
        }
        if view.is_live() && view.shows("walker") {
            figure
                .add(Form::Dots, ink, vec![[end as f64, height(chain.value(end - 1, axis))]])
                .size(4.0);
        }
        if settings.is_set(Key::Rejected)
            && let Some(history) = chain.history()
        {
            let recent = (first.max(chain.kept().start).max(1)..end).rev().take(2000);
            let rejected =
                recent.filter(|&at| !history.has_flag(at, ACCEPTED)).take(MOST_CROSSES / lanes);
            let points = rejected.map(|at| [at as f64 + 1.0, height(history.candidate(at)[axis])]);
            figure
                .add(Form::Crosses, Ink::Rejected, points.collect())
                .listed("latest rejected proposals");
        } else if row.draws().divergences() > 0 {
            let shown = first.max(chain.kept().start)..end;
            let latest = chain.divergences.latest.iter().rev().map(|divergence| divergence.draw);
            let place = |at: u64| {
                chain.history().map_or(chain.value(at, axis), |history| history.candidate(at)[axis])
            };
            let points = latest
                .filter(|at| shown.contains(at))
                .take(MOST_CROSSES / lanes)
                .map(|at| [at as f64 + 1.0, height(place(at))]);
            figure.add(Form::Crosses, Ink::Rejected, points.collect()).listed("divergences");
        }
    }
    figure.description = format!(
        "Trace of {} up to draw {}. Chain 1 is now at {}.",
        view.name(),
        text::count(row.length()),
        text::significant(row.draws().chains[0].last(axis), 3),
    );
    figure
}

/// The target's range, and a far-out start for as long as it is on the plot.
fn heights(view: &View) -> (f64, f64) {
    let (low, high) = view.fitted_range(view.axis());
    let start = if span(view).0 == 0.0 { view.row().start(view.axis()) } else { low };
    if (low..=high).contains(&start) || !start.is_finite() {
        (low, high)
    } else {
        widened((low, high), start)
    }
}

/// A range that has grown, in a round jump, to hold a value outside it.
pub fn widened((low, high): (f64, f64), value: f64) -> (f64, f64) {
    let middle = 0.5 * (low + high);
    let reach = round_up(1.02 * (value - middle).abs());
    if value > middle { (low, middle + reach) } else { (middle - reach, high) }
}

/// The draws on the axis. Only in a race do rows differ in length, and then each has its own.
fn span(view: &View) -> (f64, f64) {
    let (settings, run, length) = (view.lab.settings(), view.lab.run(), view.row().length() as f64);
    if settings.text(Key::Trace) == "all" || !view.is_live() {
        return whole_run(view);
    }
    let recent = match run.limit {
        Some(limit @ ..=5000) if !run.is_race => limit as f64,
        _ if view.phase.is_some() => 100.0,
        _ if settings.is_set(Key::Rejected) => 300.0,
        _ => 1000.0,
    };
    ((length - recent).max(0.0), length.max(recent))
}

pub fn whole_run(view: &View) -> (f64, f64) {
    let round = round_up((view.row().length() as f64).max(100.0));
    (0.0, view.lab.run().limit.map_or(round, |limit| round.min(limit as f64)))
}

pub fn shade_skipped(figure: &mut Figure, view: &View) {
    let (row, heights) = (view.row(), figure.y.range);
    if row.draws().skip > 0 {
        let label = if row.warm_up() == row.draws().skip { "warm-up" } else { "burn-in" };
        figure
            .rectangle(Ink::Muted, (0.0, row.draws().skip as f64), heights)
            .opacity(0.16)
            .named(label);
        figure
            .label(
                label,
                Ink::Muted,
                [(row.draws().skip as f64).min(figure.x.range.1), heights.1],
                Side::Left,
            )
            .backed();
        figure.upright(Form::Line, Ink::Muted, row.draws().skip as f64);
    }
}

/// For each column: its middle draw, and the lowest and highest value. Columns are tied to the
/// draws, not to the screen, so that they do not shimmer as the trace scrolls.
pub fn envelope(
    chain: &Chain,
    axis: usize,
    draws: std::ops::Range<u64>,
    per_column: u64,
) -> Vec<[f64; 3]> {
    let (mut columns, mut next) = (Vec::<[f64; 3]>::new(), 0);
    let mut add = |at: u64, Summary { min, max, count, .. }: Summary| match columns
        .last_mut()
        .filter(|_| at < next)
    {
        Some(column) => *column = [column[0], column[1].min(min), column[2].max(max)],
        None => {
            next = (at / per_column + 1) * per_column;
            columns.push([at as f64 + 0.5 * count + 0.5, min, max]);
        }
    };
    // A table has few blocks for each of its columns, but has every draw at hand.
    let most_read = if chain.history().is_some() { 2000 } else { 100_000 };
    if draws.start == 0 && (draws.end > most_read || chain.kept().start > 0) {
        let mut at = 0;
        for block in chain.early[axis].blocks().chain(chain.counted[axis].blocks()) {
            add(at, block);
            at += block.count as u64;
        }
    } else {
        let first = draws.start.max(chain.kept().start);
        for at in first..draws.end {
            // A column takes in the draw before it too, or a leap between two would leave a gap.
            if at > first && at.is_multiple_of(per_column) {
                add(at, Summary::of(chain.value(at - 1, axis)));
            }
            add(at, Summary::of(chain.value(at, axis)));
        }
    }
    columns
}
