//! The draws in order: the recent ones, or the whole run.

use super::acting::VERDICT;
use crate::plot::View;
use crate::plot::figure::{Axis, Figure, Form, Gesture, Ink, Point, Scale, round_up};
use crate::run::{Chain, Summary};
use crate::sampler::{ACCEPTED, DIVERGENT};
use crate::settings::Key;
use crate::text;

/// Each costs a call to the canvas.
const MOST_CROSSES: usize = 250;

pub fn figure(view: &View) -> Figure {
    let (row, settings, axis) = (view.row(), view.lab.settings(), view.axis());
    let (span, range, lanes) = (span(view), view.shared(&heights), row.chains.len());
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
        false => Axis::new(
            &view.name(),
            range,
            if row.target.density.finite().is_some() { Scale::Counts } else { Scale::Linear },
        ),
    };
    let mut figure = Figure::new("Trace", Axis::new("draw", span, Scale::Counts), y);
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
    let end =
        row.draws() - u64::from(view.phase.is_some_and(|phase| phase < VERDICT) && row.draws() > 1);
    let columns = (view.size[0] - 60.0).max(20.0);
    let half_line = 0.55 * (figure.y.range.1 - figure.y.range.0) / (view.size[1] - 45.0).max(20.0);
    for (index, chain) in row.chains.iter().enumerate() {
        let height = |value: f64| match in_lanes {
            true => {
                (lanes - 1 - index) as f64
                    + ((value - range.0) / (range.1 - range.0)).clamp(0.0, 1.0)
            }
            false => value,
        };
        let (ink, opacity) = (Ink::Chain(index), if lanes > 1 && !in_lanes { 0.85 } else { 1.0 });
        let first = (span.0 as u64).saturating_sub(1);
        let per_column = (span.1 - span.0) / columns;
        if per_column * (lanes * view.lab.rows().len()) as f64 <= 3.0
            && first >= chain.history.kept().start
        {
            let points: Vec<Point> = (first..end)
                .map(|at| [at as f64 + 1.0, height(chain.history.x(at)[axis])])
                .collect();
            if per_column < 0.4 {
                figure.add(Form::Dots, ink, points.clone()).size(2.0);
            }
            figure
                .add(Form::Line, ink, points)
                .size(if per_column < 1.0 { 1.5 } else { 1.2 })
                .opacity(opacity);
        } else {
            let envelope = envelope(chain, axis, first..end, per_column.ceil().max(2.0) as u64);
            let envelope: Vec<_> = envelope
                .iter()
                .map(|&[at, low, high]| [at, height(low) - half_line, height(high) + half_line])
                .collect();
            figure.band(ink, &envelope).opacity(opacity);
        }
        let recent = || (first.max(chain.history.kept().start).max(1)..end).rev().take(2000);
        let mut crosses = |label: &str, size: f64, wanted: &dyn Fn(u64) -> bool| {
            let marked = recent().filter(|&at| wanted(at)).take(MOST_CROSSES / lanes);
            let points =
                marked.map(|at| [at as f64 + 1.0, height(chain.history.candidate(at)[axis])]);
            figure.add(Form::Crosses, Ink::Rejected, points.collect()).size(size).label(label);
        };
        if settings.is_set(Key::Rejected) {
            crosses("latest rejected proposals", 3.0, &|at| !chain.history.has_flag(at, ACCEPTED));
        } else if row.divergences() > 0 {
            crosses("divergences", 3.0, &|at| {
                at >= row.skip() && chain.history.has_flag(at, DIVERGENT)
            });
        }
    }
    figure.description = format!(
        "Trace of {} up to draw {}. Chain 1 is now at {}.",
        view.name(),
        text::count(row.draws()),
        text::significant(row.chains[0].x()[axis], 3),
    );
    figure
}

/// The target's range, and a far-out start for as long as it is on the plot.
fn heights(view: &View) -> (f64, f64) {
    let (low, high) = view.marginal().bins.range();
    let start = if span(view).0 == 0.0 { view.row().start[view.axis()] } else { low };
    if (low..=high).contains(&start) { (low, high) } else { widened((low, high), start) }
}

/// A range that has grown, in a round jump, to hold a value outside it.
pub fn widened((low, high): (f64, f64), value: f64) -> (f64, f64) {
    let middle = 0.5 * (low + high);
    let reach = round_up(1.02 * (value - middle).abs());
    if value > middle { (low, middle + reach) } else { (middle - reach, high) }
}

/// The draws on the axis. Only in a race do rows differ in length, and then each has its own.
fn span(view: &View) -> (f64, f64) {
    let (settings, draws) = (view.lab.settings(), view.row().draws() as f64);
    let recent: f64 = match () {
        _ if settings.number(Key::Draws) <= 5000.0 && !view.lab.run().is_race() => {
            settings.number(Key::Draws)
        }
        _ if view.phase.is_some() => 100.0,
        _ if settings.is_set(Key::Rejected) => 300.0,
        _ => 1000.0,
    };
    if settings.text(Key::Trace) == "all" {
        whole_run(view)
    } else {
        ((draws - recent).max(0.0), draws.max(recent))
    }
}

pub fn whole_run(view: &View) -> (f64, f64) {
    (
        0.0,
        round_up((view.row().draws() as f64).max(100.0))
            .min(view.lab.settings().number(Key::Draws)),
    )
}

pub fn shade_skipped(figure: &mut Figure, view: &View) {
    let (row, heights) = (view.row(), figure.y.range);
    if row.skip() > 0 {
        let label = if row.warm_up() == row.skip() { "warm-up" } else { "burn-in" };
        let label = if row.skip() as f64 > figure.x.range.0 { label } else { "" };
        figure.rectangle(Ink::Muted, (0.0, row.skip() as f64), heights).opacity(0.2).label(label);
        figure.upright(Form::Line, Ink::Muted, row.skip() as f64);
    }
}

/// For each column: its middle draw, and the lowest and highest value. Columns are tied to the
/// draws, not to the screen, so that they do not shimmer as the trace scrolls.
fn envelope(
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
    if draws.start == 0 && (draws.end > 2000 || chain.history.kept().start > 0) {
        let mut at = 0;
        for block in chain.early[axis].blocks().chain(chain.counted[axis].blocks()) {
            add(at, block);
            at += block.count as u64;
        }
    } else {
        (draws.start.max(chain.history.kept().start)..draws.end)
            .for_each(|at| add(at, Summary::of(chain.history.x(at)[axis])));
    }
    columns
}
