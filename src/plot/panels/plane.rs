//! The first two coordinates: true density, all the draws, the recent path and the marginals.

use super::{acting, histogram};
use crate::draws::Cloud;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Ink, Point, Raster, Scale};
use crate::reference::Contours;
use crate::sampler::Height;
use crate::target::Target;
use crate::text;

const PATH: u64 = 30;
/// The share of each axis's range that is added for the other's marginal.
const MARGIN: f64 = 0.17;

pub fn figure(view: &View) -> Figure {
    let (row, draws) = (view.row(), view.draws());
    let ranges = [0, 1].map(|axis| view.range(axis));
    let widths = ranges.map(|(low, high)| high - low);
    let [x, y] = [0, 1].map(|axis| {
        Axis::new(
            draws.name(axis),
            (ranges[axis].0, ranges[axis].1 + MARGIN * widths[axis]),
            Scale::Linear,
        )
    });
    let mut figure = Figure {
        keeps_shape: widths[0] == widths[1],
        gesture: Gesture::SetsStart,
        ..Figure::new("The plane", x, y)
    };

    let own_ranges = [0, 1].map(|axis| draws.columns[axis].bins.range());
    let truth = row.target().and_then(Target::contours);
    figure.raster = draws.cloud().zip(truth).map(|(cloud, truth)| Raster {
        inks: [Ink::Truth, DRAWS],
        width: Cloud::SIDE,
        opacity: opacity(truth, cloud, draws.counted() as f64),
        ranges: own_ranges,
    });
    figure.add(Form::Dots, DRAWS, Vec::new()).size(2.0).label("draws");
    for contour in truth.iter().flat_map(|truth| &truth.lines) {
        figure
            .add(Form::Line, Ink::Truth, contour.clone())
            .size(1.1)
            .opacity(0.8)
            .label("true density");
    }

    for axis in 0..2 {
        let (curve, base) =
            (row.marginal(axis).map_or(&[][..], |marginal| &marginal.curve), ranges[1 - axis].1);
        let bars = histogram::densities(draws.columns[axis].bins, &draws.shares(axis));
        let peak = histogram::highest(if curve.is_empty() { &bars } else { curve });
        let place = |&[along, density]: &Point| {
            let across = base + 0.75 * MARGIN * widths[1 - axis] * density / peak;
            if axis == 0 { [along, across] } else { [across, along] }
        };
        figure.add(Form::Area, DRAWS, bars.iter().map(place).collect()).opacity(0.45);
        figure.add(Form::Line, Ink::Truth, curve.iter().map(place).collect()).size(1.8);
    }

    let act = view.act();
    for (index, chain) in draws.chains.iter().enumerate() {
        let is_acted = index == 0 && act.is_some();
        let end = chain.length() - u64::from(is_acted);
        let path: Vec<Point> = (end.saturating_sub(PATH)..end)
            .map(|at| [chain.value(at, 0), chain.value(at, 1)])
            .collect();
        figure
            .add(Form::Line, Ink::Chain(index), path.clone())
            .size(1.2)
            .opacity(if act.is_some() { 0.3 } else { 0.8 });
        if !is_acted {
            figure.add(Form::Dots, Ink::Paper, path[path.len() - 1..].to_vec()).size(6.0);
            figure.add(Form::Dots, Ink::Chain(index), path[path.len() - 1..].to_vec()).size(4.5);
        }
        if chain.divergences.count > 0 {
            let latest = chain.divergences.latest.iter().rev().take(200 / draws.chains.len());
            figure
                .add(
                    Form::Crosses,
                    Ink::Rejected,
                    latest.filter_map(|divergence| divergence.place).collect(),
                )
                .label("divergences");
        }
    }
    if let Some((step, phase)) = act {
        let place = |point: Point, height: Height| match height {
            Height::Standing { axis: 0, base } => [point[0], base + 0.12 * widths[1] * point[1]],
            Height::Standing { base, .. } => [base + 0.12 * widths[0] * point[1], point[0]],
            _ => point,
        };
        acting::act(&mut figure, &step, phase, &place);
    }
    let [x, y] = [0, 1].map(|axis| text::significant(draws.chains[0].last(axis), 3));
    figure.description = format!(
        "{} draws over the true density of {} and {}. Chain 1 is now at {x}, {y}.",
        text::count(draws.counted()),
        draws.name(0),
        draws.name(1)
    );
    figure
}

/// The density's shading, and the draws over it. A lone draw is a clear dot while draws are few;
/// in a crowd, their opacity follows the density.
fn opacity(truth: &Contours, cloud: &Cloud, draws: f64) -> Vec<[u8; 2]> {
    const COARSER: usize = Cloud::SIDE / Contours::SIDE;
    let expected_peak = draws / (truth.mean_height * (Cloud::SIDE * Cloud::SIDE) as f64);
    let per_draw = (1.0 / expected_peak).min(1.0) as f32;
    let mut opacity = vec![[0; 2]; Cloud::SIDE * Cloud::SIDE];
    for (line, from_bottom) in opacity.chunks_mut(Cloud::SIDE).zip((0..Cloud::SIDE).rev()) {
        let (shades, counts) =
            (&truth.shades[from_bottom / COARSER * Contours::SIDE..], cloud.row(from_bottom));
        for (column, pixel) in line.iter_mut().enumerate() {
            let count = counts[column];
            *pixel = [
                shades[column / COARSER] / 6,
                if count > 0 { (25.0 + 200.0 * (count as f32 * per_draw).sqrt()) as u8 } else { 0 },
            ];
        }
    }
    // While draws are few, each covers four pixels, so that it shows from the back of a room.
    for gap in [1, Cloud::SIDE].into_iter().filter(|_| expected_peak < 1.0) {
        for index in (gap..opacity.len()).rev().filter(|index| gap > 1 || index % Cloud::SIDE > 0) {
            opacity[index][1] = opacity[index][1].max(opacity[index - gap][1]);
        }
    }
    opacity
}
