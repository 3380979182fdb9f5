//! Each of a few columns against each other one, with the divergences marked.

use super::histogram;
use crate::bins::share_outside;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Point, Raster, Scale};
use crate::settings::Key;
use crate::target::Target;
use crate::text;

const USUALLY_PAIRED: usize = 3;
/// Of all chains together.
const DRAWS_SHOWN: u64 = 4000;
const DIVERGENCES_SHOWN: usize = 150;
/// The room that the axes take, in pixels.
const AXES: f64 = 55.0;
/// The share of a cell that is left empty on each side.
const GAP: f64 = 0.04;
const WASH: u8 = 9;

/// Those that `pairs` names, or else those of the first rows that vary. A run of our own has
/// the plane until it is asked for them.
pub fn columns(view: &View) -> Vec<usize> {
    if let Ok(Some(given)) = view.lab.settings().paired() {
        return given;
    }
    if view.is_live() && view.lab.settings().lists(Key::Panels, "pairs") != Some(true) {
        return view.row().posterior().map_or(Vec::new(), |_| view.pair().into());
    }
    let (draws, matched) = (view.draws(), &view.row().matched);
    let (order, _) = view.analysis().estimates.order(draws.columns.len());
    let varies =
        |&column: &usize| view.is_live() || draws.summary(column).min < draws.summary(column).max;
    let mut columns = if matched.len() == 2 { matched.clone() } else { Vec::new() };
    let others = order.into_iter().filter(|column| matched.len() != 2 || !matched.contains(column));
    columns.extend(others.filter(varies).take(USUALLY_PAIRED - columns.len()));
    columns
}

/// One small plot. Cells are a unit wide and high, and fill the lower left half of the figure.
struct Cell {
    columns: [usize; 2],
    ranges: [(f64, f64); 2],
    corner: Point,
}

impl Cell {
    fn along(&self, axis: usize, value: f64) -> f64 {
        let (low, high) = self.ranges[axis];
        let share = (value - low) / (high - low);
        if (0.0..=1.0).contains(&share) {
            self.corner[axis] + GAP + (1.0 - 2.0 * GAP) * share
        } else {
            f64::NAN
        }
    }

    /// NaN out of range.
    fn place(&self, [x, y]: Point) -> Point {
        [self.along(0, x), self.along(1, y)]
    }

    /// The roundest values of which at least so many lie clear of the cell's edges.
    fn ticks(&self, axis: usize, least: usize) -> Vec<(f64, String)> {
        let (low, high) = self.ranges[axis];
        let unit = 10f64.powf((high - low).log10().floor());
        let with_step = |step: f64| {
            let values = (0..12).map(|index| ((low / step).ceil() + f64::from(index)) * step);
            let ticks =
                values.map(|value| (self.along(axis, value), text::to_resolution(value, step)));
            ticks
                .filter(|tick| (0.1..=0.9).contains(&(tick.0 - self.corner[axis])))
                .collect::<Vec<_>>()
        };
        let choices = [5.0, 2.0, 1.0, 0.5, 0.2, 0.1].map(|times| with_step(times * unit));
        choices.into_iter().find(|ticks| ticks.len() >= least).unwrap_or_default()
    }
}

pub fn figure(view: &View) -> Figure {
    let (draws, columns) = (view.draws(), columns(view));
    let side = columns.len().max(2) - 1;
    let axis = Axis::new("", (0.0, side as f64), Scale::Named(Vec::new()));
    let mut figure = Figure::new("Pairs", axis.clone(), axis);
    if columns.len() < 2 {
        figure.note = "Tick two or more parameters to see them together.".into();
        return Figure { description: figure.note.clone(), ..figure };
    }
    let mut cells = Vec::new();
    for up in 0..side {
        for across in 0..side - up {
            let pair = [columns[across], columns[side - up]];
            let ranges = pair.map(|column| view.range(column));
            cells.push(Cell { columns: pair, ranges, corner: [across as f64, up as f64] });
        }
    }
    figure.x = axis_of(view, &cells, 0, side);
    figure.y = axis_of(view, &cells, 1, side);
    figure.raster = Some(scatter(view, &cells, side, WASH));
    figure.has_heights = false;
    figure.add(Form::Dots, DRAWS, Vec::new()).size(2.0).listed("draws");
    for cell in &cells {
        add_marks(&mut figure, view, cell);
    }
    let outside =
        columns.iter().map(|&column| share_outside(&view.histogram(column).1)).fold(0.0, f64::max);
    figure.title += &histogram::out_of_view(outside);
    let names: Vec<&str> = columns.iter().map(|&column| draws.name(column)).collect();
    figure.description = format!(
        "The draws of {} against one another, with {} divergences.",
        names.join(", "),
        text::count(draws.divergences())
    );
    figure
}

fn axis_of(view: &View, cells: &[Cell], axis: usize, side: usize) -> Axis {
    let pixels = (view.size[axis] - AXES).max(40.0) / side as f64;
    let outer = || cells.iter().filter(|cell| cell.corner[1 - axis] == 0.0);
    let ticks = outer().flat_map(|cell| {
        let ticks = cell.ticks(axis, if pixels > 220.0 { 3 } else { 2 });
        let longest = ticks.iter().map(|tick| tick.1.chars().count()).max().unwrap_or(1);
        let room = if axis == 0 { 8.5 * longest as f64 + 6.0 } else { 18.0 };
        let apart = ticks.get(1).map_or(1.0, |second| second.0 - ticks[0].0) * pixels;
        ticks.into_iter().step_by((room / apart).ceil() as usize)
    });
    let name = |cell: &Cell| {
        text::shortened(view.draws().name(cell.columns[axis]), (pixels / 8.5) as usize)
    };
    Axis {
        labels: outer().map(name).collect(),
        ..Axis::new("", (0.0, side as f64), Scale::Named(ticks.collect()))
    }
}

/// The draws of two columns, for a plot of their own.
pub fn cloud(view: &View, columns: [usize; 2]) -> Raster {
    let ranges = columns.map(|column| view.range(column));
    let with_gap = |(low, high): (f64, f64)| {
        let gap = (high - low) * GAP / (1.0 - 2.0 * GAP);
        (low - gap, high + gap)
    };
    Raster {
        ranges: ranges.map(with_gap),
        ..scatter(view, &[Cell { columns, ranges, corner: [0.0; 2] }], 1, 0)
    }
}

/// Evenly spaced draws, each a small dot on its cell's wash.
fn scatter(view: &View, cells: &[Cell], side: usize, wash: u8) -> Raster {
    let (draws, window) = (view.draws(), view.draws().window());
    let all = (window.end - window.start) * draws.chains.len() as u64;
    // Odd, so that it does not fall in step with draws that alternate.
    let stride = (all / DRAWS_SHOWN).next_power_of_two() | 1;
    let (strength, dot) = if all < 1500 { (0.6, 3) } else { (0.4, 2) };
    let size = view.size.map(|size| (size - AXES).clamp(32.0, 700.0) as usize);
    let pixel = |[x, y]: Point| {
        [x / side as f64 * size[0] as f64, (1.0 - y / side as f64) * size[1] as f64]
            .map(|at| at as usize)
    };
    let mut opacity = vec![[0u8; 2]; size[0] * size[1]];
    for cell in cells {
        let [left, bottom] = pixel(cell.corner.map(|corner| corner + 0.5 * GAP));
        let [right, top] = pixel(cell.corner.map(|corner| corner + 1.0 - 0.5 * GAP));
        (top..bottom).for_each(|row| opacity[row * size[0]..][left..right].fill([wash, 0]));
        for chain in &draws.chains {
            for draw in (window.start.next_multiple_of(stride)..window.end).step_by(stride as usize)
            {
                let place = cell.place(cell.columns.map(|column| chain.value(draw, column)));
                if place.iter().any(|at| at.is_nan()) {
                    continue;
                }
                let [x, y] =
                    [0, 1].map(|axis| pixel(place)[axis].saturating_sub(1).min(size[axis] - dot));
                for part in 0..dot * dot {
                    let ink = &mut opacity[(y + part / dot) * size[0] + x + part % dot][1];
                    *ink += (f64::from(255 - *ink) * strength) as u8;
                }
            }
        }
    }
    Raster { inks: [Ink::Truth, DRAWS], width: size[0], opacity, ranges: [(0.0, side as f64); 2] }
}

fn add_marks(figure: &mut Figure, view: &View, cell: &Cell) {
    let (draws, matched) = (view.draws(), &view.row().matched);
    let is_plane =
        matched.len() > 1 && matched[..2].iter().all(|column| cell.columns.contains(column));
    let truth = view
        .row()
        .target()
        .filter(|_| is_plane && !view.row().is_hidden)
        .and_then(Target::contours);
    for line in truth.iter().flat_map(|truth| truth.lines()) {
        let place = |&[x, y]: &Point| {
            cell.place(if cell.columns[0] == matched[0] { [x, y] } else { [y, x] })
        };
        figure
            .add(Form::Line, Ink::Truth, line.iter().map(place).collect())
            .size(1.1)
            .listed("true density");
    }
    if draws.divergences() == 0 {
        return;
    }
    let mut points = Vec::new();
    for chain in &draws.chains {
        let latest = chain
            .divergences
            .latest
            .iter()
            .rev()
            .take(DIVERGENCES_SHOWN.div_ceil(draws.chains.len()));
        let kept = latest.filter(|divergence| chain.kept().contains(&divergence.draw));
        points.extend(kept.map(|divergence| {
            cell.place(cell.columns.map(|column| chain.value(divergence.draw, column)))
        }));
    }
    figure.add(Form::Crosses, Ink::Rejected, points).size(3.8).listed("divergences");
}
