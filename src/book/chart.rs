//! One recorded setting against one figure.

use super::{Book, FIGURES, in_words, label};
use crate::bins::Range;
use crate::math;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Point, Scale};
use crate::settings::{Key, Slider};
use crate::text;

/// `figure` is a place in `FIGURES`.
pub fn chart(book: &Book, setting: &str, figure: usize) -> Figure {
    let runs = book
        .entries
        .iter()
        .filter_map(|entry| Some((entry.setting(setting), entry.figures[figure]?)));
    let runs: Vec<(&str, f64)> = runs.filter(|run| !run.0.is_empty()).collect();
    let numbers: Option<Vec<f64>> = runs.iter().map(|run| text::parse(run.0)).collect();
    let (places, x) = match numbers {
        Some(numbers) => {
            let is_logarithmic = Key::named(setting).is_some_and(|key| {
                matches!(key.parameter().slider, Some(Slider::Logarithmic { .. }))
            });
            let axis = axis(label(setting), &numbers, is_logarithmic);
            (numbers, axis)
        }
        None => {
            let (mut names, mut places) = (Vec::new(), Vec::new());
            for &(name, _) in &runs {
                names.extend(Some(name).filter(|name| !names.contains(name)));
                places.push(names.iter().take_while(|other| **other != name).count() as f64);
            }
            let tick = |(place, name): (usize, &&str)| {
                (place as f64, text::shortened(in_words(setting, name), 80 / names.len()))
            };
            let ticks = Scale::Named(names.iter().enumerate().map(tick).collect());
            (places, Axis::new(label(setting), (-0.5, names.len() as f64 - 0.5), ticks))
        }
    };
    let (values, name): (Vec<f64>, _) = (runs.iter().map(|run| run.1).collect(), FIGURES[figure].1);
    let from_zero = [&values[..], &[0.0][..usize::from(FIGURES[figure].0 != "rhat")]].concat();
    let mut chart = Figure::new(
        &format!("{name} against {}", label(setting)),
        x,
        axis(name, &from_zero, false),
    );
    let point = |&(place, run): &(f64, u32)| [place, values[run as usize]];
    let points: Vec<Point> = math::sorted(&places).iter().map(point).collect();
    // A line would join runs that differ in something else too.
    if !matches!(chart.x.scale, Scale::Named(_)) && book.varied().len() == 1 {
        chart.add(Form::Line, DRAWS, points.clone()).opacity(0.4);
    }
    chart.description = format!("{}, for {}.", chart.title, text::counted(points.len(), "run"));
    chart.add(Form::Dots, DRAWS, points).size(5.0);
    chart
}

/// It is logarithmic only if the values span a power of ten.
fn axis(label: &str, values: &[f64], may_be_logarithmic: bool) -> Axis {
    let (low, high): Range = values
        .iter()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
    if may_be_logarithmic && high >= 10.0 * low {
        let power = |log: f64| 10f64.powf(log);
        return Axis::new(
            label,
            (0.9 * power(low.log10().floor()), 1.1 * power(high.log10().ceil())),
            Scale::Logarithmic,
        );
    }
    let margin = if high > low { 0.06 * (high - low) } else { 0.1 * high.abs().max(1.0) };
    Axis::new(label, (low - margin, high + margin), Scale::Linear)
}
