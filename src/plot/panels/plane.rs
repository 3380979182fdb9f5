//! The first two coordinates, or two of a model's: true density, the draws, the recent path, and a marginal outside each axis.

use super::{acting, histogram, pairs};
use crate::draws::{Chain, Cloud, Divergence};
use crate::plot::View;
use crate::plot::figure::{
    Axis, DRAWS, Edge, Figure, Form, Gesture, Heading, Ink, Point, Raster, Side, Space,
};
use crate::reference::Contours;
use crate::sampler::{ACCEPTED, Height};
use crate::settings::Key;
use crate::target::Target;
use crate::text;

/// How many of the latest steps are joined by a line, and how many draws are dots of their own.
const PATH: u64 = 24;
const DOTS: u64 = 240;
const REJECTIONS: u64 = 60;
/// A smaller plane has no room for marginals, in pixels.
const ROOMY: f64 = 380.0;

pub fn figure(view: &View) -> Figure {
    let (row, draws) = (view.row(), view.draws());
    let (pair, is_model) = (view.pair(), row.posterior().is_some());
    let [x, y] = pair
        .map(|axis| Axis::fitted(&text::shortened(draws.name(axis), 24), view.fitted_range(axis)));
    let widths = pair.map(|axis| view.range(axis)).map(|(low, high)| high - low);
    let mut figure = Figure {
        keeps_shape: (widths[0] == widths[1]
            || row.is_hidden && widths[0].max(widths[1]) < 3.0 * widths[0].min(widths[1]))
            && !is_model,
        has_heights: false,
        heading: Heading::None,
        gesture: if is_model { Gesture::None } else { Gesture::SetsStart },
        ..Figure::new("The plane", x, y)
    };

    // Planes side by side are alike, and need all their width.
    figure.y.is_quiet = view.lab.rows().len() > 1;
    let truth = row.target().filter(|_| !row.is_hidden).and_then(Target::contours);
    if let Some(truth) = truth.filter(|_| view.shows("target")) {
        add_truth(&mut figure, view, truth);
    }
    figure.ground = figure.marks.len();
    let dots = DOTS / (draws.chains.len() * view.lab.rows().len()) as u64;
    if view.shows("draws") {
        let has_older = draws.counted() > dots * draws.chains.len() as u64;
        figure.raster =
            draws.cloud().zip(truth).filter(|_| has_older).map(|(cloud, truth)| Raster {
                inks: [Ink::Truth, DRAWS],
                width: Cloud::SIDE,
                opacity: opacity(truth, cloud, draws.counted() as f64),
                ranges: [0, 1].map(|axis| draws.columns[axis].bins.range()),
            });
        if is_model || row.is_hidden {
            figure.raster = Some(pairs::cloud(view, pair));
        }
        // A model's cloud has every draw, and these dots only tell its chains apart.
        let dots = if is_model { dots / 3 } else { dots };
        for (index, chain) in draws.chains.iter().enumerate() {
            let latest = latest(view, index, dots).filter(|&draw| draw >= draws.skip || is_model);
            let points = latest.map(|draw| place_of(chain, draw, pair)).collect();
            figure.add(Form::Dots, Ink::Chain(index), points).size(2.3).opacity(0.6);
        }
    }
    if view.shows("marginals") && view.size[0].min(view.size[1]) > ROOMY {
        add_marginals(&mut figure, view);
    }
    if view.phase.is_some() {
        figure.ground = figure.marks.len();
    }
    if let Some(ellipse) = row
        .process
        .metric_ellipse(view.lab.pair(true))
        .filter(|_| pair == view.lab.pair(true) && view.shows("proposal"))
    {
        let top = ellipse.iter().fold(ellipse[0], |top, &at| if at[1] > top[1] { at } else { top });
        figure.add(Form::Dashed, Ink::Proposal, ellipse).size(1.8);
        if view.has_labels() {
            figure.label("tuned metric", Ink::Proposal, top, Side::Right).gap(9.0).backed();
        }
    }
    (0..draws.chains.len()).for_each(|index| add_chain(&mut figure, view, index));
    if let Some((step, phase)) = view.act().filter(|_| view.shows("walker")) {
        let heights = [figure.y.range, figure.x.range].map(|(low, high)| 0.14 * (high - low));
        let place = |point: Point, height: Height| match height {
            Height::Standing { axis: 0, base } => [point[0], base + heights[0] * point[1]],
            Height::Standing { base, .. } => [base + heights[1] * point[1], point[0]],
            _ => point,
        };
        acting::act(&mut figure, view, &step, phase, &place);
    }
    let [x, y] = pair.map(|axis| text::significant(draws.chains[0].last(axis), 3));
    figure.description = format!(
        "{} draws {}of {} and {}. Chain 1 is now at {x}, {y}.",
        text::count(draws.counted()),
        if is_model || row.is_hidden { "" } else { "over the true density " },
        draws.name(pair[0]),
        draws.name(pair[1])
    );
    figure
}

fn place_of(chain: &Chain, draw: u64, [x, y]: [usize; 2]) -> Point {
    [chain.value(draw, x), chain.value(draw, y)]
}

/// A chain's latest draws, short of one that is being acted out.
fn latest(view: &View, index: usize, count: u64) -> std::ops::Range<u64> {
    let kept = view.draws().chains[index].kept();
    let end = kept.end - u64::from(index == 0 && view.act().is_some());
    end.saturating_sub(count).max(kept.start)..end
}

/// A wash inside each contour, so that the higher ground is darker.
fn add_truth(figure: &mut Figure, view: &View, truth: &Contours) {
    for lines in &truth.levels {
        // One outline for all, by seams that enclose nothing. A hole turns the other way, and cancels.
        let Some(&hub) = lines.first().and_then(|line| line.first()) else { continue };
        let mut outline = Vec::new();
        for line in lines {
            outline.extend(line.iter().step_by(1 + line.len() / 120).chain([&line[0], &hub]));
        }
        figure.add(Form::Area, Ink::Truth, outline).opacity(0.075);
    }
    let rim = truth.levels[2].iter().flatten();
    let ((left, right), (bottom, top)) = (figure.x.range, figure.y.range);
    let inside = rim.filter(|at| (left..right).contains(&at[0]) && (bottom..top).contains(&at[1]));
    let reach = |at: &&Point| at[0] / (right - left) - at[1] / (top - bottom);
    let lower_right = inside.reduce(|best, at| if reach(&at) > reach(&best) { at } else { best });
    if let Some(&at) = lower_right.filter(|_| view.has_labels() && view.lab.rows().len() == 1) {
        figure.label("the target", Ink::Truth, at, Side::Right).gap(10.0).strong();
    }
}

fn add_marginals(figure: &mut Figure, view: &View) {
    let draws = view.draws();
    for (axis, edge) in [(0, Edge::Top), (1, Edge::Right)] {
        let column = view.pair()[axis];
        let truth = view.marginal_of(column).ok().filter(|_| view.shows("target"));
        let curve = truth.map_or(&[][..], |marginal| &marginal.curve);
        let (bins, shares) = view.histogram(column);
        let bars = histogram::densities(bins, &shares);
        let peak = histogram::highest(if curve.is_empty() { &bars } else { curve });
        let scaled = |&[along, density]: &Point| [along, 0.08 + 0.72 * density / peak];
        let strip = Space::Strip(edge);
        figure.strips[edge as usize] = (0.1 * view.size[1 - axis]).min(70.0);
        figure
            .add(Form::Area, DRAWS, bars.iter().map(scaled).collect())
            .opacity(0.42)
            .within(strip);
        figure
            .add(Form::Line, Ink::Truth, curve.iter().map(scaled).collect())
            .size(1.8)
            .within(strip);
        let name = format!("{} alone", text::shortened(draws.name(column), 8));
        let (end, side) = if axis == 0 {
            (figure.x.range.0, Side::Above)
        } else {
            (figure.y.range.1, Side::Centre)
        };
        figure
            .label(&name, Ink::Muted, [end, if axis == 0 { 0.2 } else { 0.6 }], side)
            .within(strip)
            .backed();
    }
}

fn add_chain(figure: &mut Figure, view: &View, index: usize) {
    let (chains, ink) = (&view.draws().chains, Ink::Chain(index));
    let (chain, is_acted, pair) = (&chains[index], index == 0 && view.act().is_some(), view.pair());
    if let Some(history) = chain.history().filter(|_| view.lab.settings().is_set(Key::Rejected)) {
        let steps = latest(view, index, REJECTIONS / chains.len() as u64);
        let rejected = steps.filter(|&draw| draw > 0 && !history.has_flag(draw, ACCEPTED));
        let (mut spokes, mut tried) = (Vec::new(), Vec::new());
        for draw in rejected {
            let candidate = *tried.push_mut(pair.map(|column| history.candidate(draw)[column]));
            spokes.extend([place_of(chain, draw, pair), candidate, [f64::NAN; 2]]);
        }
        figure.add(Form::Line, Ink::Rejected, spokes).size(1.0).opacity(0.3);
        figure
            .add(Form::Crosses, Ink::Rejected, tried)
            .size(4.5)
            .listed("latest rejected proposals");
    } else if chain.divergences.count > 0 {
        let latest = chain.divergences.latest.iter().rev().take(200 / chains.len());
        let place = |divergence: &Divergence| match chain
            .history()
            .filter(|history| history.kept().contains(&divergence.draw))
        {
            Some(history) => Some(pair.map(|column| history.candidate(divergence.draw)[column])),
            None => divergence.place.filter(|_| pair == [0, 1]),
        };
        let places = latest.filter_map(place).collect();
        figure.add(Form::Crosses, Ink::Rejected, places).size(3.8).listed("divergences");
    }
    if !view.shows("walker") {
        return;
    }
    // The chords of long leaps would cover a model's cloud.
    if view.row().posterior().is_some() && view.lab.settings_of(view.index).tunes_metric() {
        if index == 0 && !is_acted {
            figure.bead(ink, place_of(chain, view.current_draw(), pair), 6.0);
        }
        return;
    }
    // The chords of earlier trajectories would only cross the one being shown.
    let is_plain = view.act().is_none_or(|(step, _)| acting::is_a_jump(&step));
    let path = latest(view, index, if is_plain { PATH } else { 0 });
    figure
        .add(Form::Line, ink, path.map(|draw| place_of(chain, draw, pair)).collect())
        .size(1.5)
        .opacity(0.55);
    if !is_acted {
        let at = pair.map(|column| chain.last(column));
        figure.bead(ink, at, if view.lab.rows().len() > 1 { 5.5 } else { 7.5 });
        acting::name_walker(figure, view, at);
    }
}

/// Every draw, as a haze whose opacity follows their density.
fn opacity(truth: &Contours, cloud: &Cloud, draws: f64) -> Vec<[u8; 2]> {
    let expected_peak = draws / (truth.mean_height * (Cloud::SIDE * Cloud::SIDE) as f64);
    let per_draw = (1.0 / expected_peak).min(1.0) as f32;
    let mut opacity = vec![[0; 2]; Cloud::SIDE * Cloud::SIDE];
    for (line, from_bottom) in opacity.chunks_mut(Cloud::SIDE).zip((0..Cloud::SIDE).rev()) {
        for (pixel, &count) in line.iter_mut().zip(cloud.row(from_bottom)) {
            if count > 0 {
                pixel[1] = (20.0 + 130.0 * (count as f32 * per_draw).sqrt()) as u8;
            }
        }
    }
    opacity
}
