//! Where a figure's axes go, and the map between data and pixels.

use super::Style;
use super::clip::Bounds;
use super::words::ems;
use crate::plot::figure::{Axis, Edge, Figure, Point, Scale, Space};
use crate::text;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// The plotting area, in pixels from the top left.
    pub bounds: Bounds,
    /// The depth of the strip outside each edge, in pixels.
    pub strips: [f64; 3],
    /// In logarithms, on a logarithmic axis.
    ranges: [(f64, f64); 2],
    logarithmic: [bool; 2],
    pub ticks: [Vec<(f64, String)>; 2],
}

impl Frame {
    /// Lays a figure out in a box of this size, below a heading of this height.
    pub fn new(figure: &Figure, [width, height]: Point, heading: f64, style: &Style) -> Self {
        let (em, axes) = (style.type_size, [&figure.x, &figure.y]);
        let logarithmic = axes.map(|axis| axis.scale == Scale::Logarithmic);
        let mut frame = Self {
            bounds: [(0.0, width), (heading, height)],
            ranges: axes.map(usable_range),
            logarithmic,
            ..Self::default()
        };
        if !figure.bare {
            frame.strips = figure.strips.map(|depth| depth * style.zoom());
            let [top, right, bottom] = frame.strips;
            let names = if has_line_of_names(figure, width, em) { 1.25 * em } else { 0.0 };
            frame.bounds[1] = (heading + 0.6 * em + top, height - 1.7 * em - names - bottom);
            frame.ticks[1] = ticks(&figure.y, frame.ranges[1], frame.length(1) / (2.6 * em));
            let room_for = |axis: &Axis| if axis.labels.is_empty() { 0.0 } else { 1.5 * em };
            let left = match widest(&frame.ticks[1]) {
                0.0 => 0.3 * em,
                widest => (0.55 + widest.max(1.3)) * em,
            };
            let ticks = figure.right.as_ref().map_or(0.6 * em, |axis| 2.3 * em + room_for(axis));
            // A picture with a heading is a file of its own, and needs margins.
            let margin = if heading > 0.0 { 0.6 * em } else { 0.0 };
            frame.bounds[0] = (margin + room_for(&figure.y) + left, width - ticks - right - margin);
        }
        if figure.keeps_shape {
            frame.stretch_to_shape();
        }
        if !figure.bare {
            let spacing = (widest(&ticks(&figure.x, frame.ranges[0], 6.0)) + 2.0).max(3.6) * em;
            frame.ticks[0] = ticks(&figure.x, frame.ranges[0], frame.length(0) / spacing);
        }
        if figure.keeps_shape && !figure.bare {
            frame.ticks[1] = ticks(&figure.y, frame.ranges[1], frame.length(1) / (3.6 * em));
        }
        frame
    }

    fn stretch_to_shape(&mut self) {
        let per_pixel = [0, 1].map(|axis| self.per_pixel(axis));
        for axis in 0..2 {
            let slack =
                0.5 * (per_pixel[0].max(per_pixel[1]) - per_pixel[axis]) * self.length(axis);
            self.ranges[axis] = (self.ranges[axis].0 - slack, self.ranges[axis].1 + slack);
        }
    }

    fn per_pixel(&self, axis: usize) -> f64 {
        (self.ranges[axis].1 - self.ranges[axis].0) / self.length(axis)
    }

    pub fn length(&self, axis: usize) -> f64 {
        (self.bounds[axis].1 - self.bounds[axis].0).max(1.0)
    }

    pub fn place(&self, axis: usize, value: f64) -> f64 {
        let (low, high) = self.ranges[axis];
        let share =
            (if self.logarithmic[axis] { value.log10() } else { value } - low) / (high - low);
        // Far enough to keep a slope, near enough to clip without overflow.
        let pixels = (share * self.length(axis)).clamp(-1e9, 1e9);
        if axis == 0 { self.bounds[0].0 + pixels } else { self.bounds[1].1 - pixels }
    }

    pub fn pixel(&self, [first, second]: Point, space: Space) -> Point {
        let [(left, right), (top, bottom)] = self.bounds;
        let out = |edge: Edge| second * self.strips[edge as usize];
        match space {
            Space::Data => [self.place(0, first), self.place(1, second)],
            Space::Shares => [left + first * self.length(0), bottom - second * self.length(1)],
            Space::Strip(Edge::Top) => [self.place(0, first), top - out(Edge::Top)],
            Space::Strip(Edge::Right) => [right + out(Edge::Right), self.place(1, first)],
            Space::Strip(Edge::Bottom) => [self.place(0, first), bottom + out(Edge::Bottom)],
        }
    }

    /// Where marks in this space may show.
    pub fn room(&self, space: Space) -> Bounds {
        let [across @ (_, right), upward @ (top, bottom)] = self.bounds;
        let depth = |edge: Edge| self.strips[edge as usize];
        match space {
            Space::Data | Space::Shares => self.bounds,
            Space::Strip(Edge::Top) => [across, (top - depth(Edge::Top), top)],
            Space::Strip(Edge::Right) => [(right, right + depth(Edge::Right)), upward],
            Space::Strip(Edge::Bottom) => [across, (bottom, bottom + depth(Edge::Bottom))],
        }
    }

    /// The data under a pixel, or at the nearest place inside the axes, to a pixel's precision.
    pub fn data(&self, pixel: Point) -> Point {
        [0, 1].map(|axis| {
            let pixels =
                if axis == 0 { pixel[0] - self.bounds[0].0 } else { self.bounds[1].1 - pixel[1] };
            let (low, high) = self.ranges[axis];
            let value = low + (pixels / self.length(axis)).clamp(0.0, 1.0) * (high - low);
            match self.logarithmic[axis] {
                true => text::round_to_digits(10f64.powf(value), 2),
                false => text::round_to(value, self.per_pixel(axis)),
            }
        })
    }
}

/// One short name shares the line of the ticks, at its end, unless those are names themselves.
pub fn has_line_of_names(figure: &Figure, width: f64, em: f64) -> bool {
    match &figure.x.labels[..] {
        [] => false,
        [name] => matches!(figure.x.scale, Scale::Named(_)) || ems(name) * em > 0.3 * width,
        _ => true,
    }
}

/// In ems.
fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|tick| ems(&tick.1)).fold(0.0, f64::max)
}

/// plotters hangs on an infinite range, and panics on NaN.
fn usable_range(axis: &Axis) -> (f64, f64) {
    let (low, high) = match axis.scale {
        Scale::Logarithmic => (axis.range.0.log10(), axis.range.1.log10()),
        _ => axis.range,
    };
    if (high - low).is_normal() && low < high { (low, high) } else { (0.0, 1.0) }
}

fn ticks(axis: &Axis, (low, high): (f64, f64), most: f64) -> Vec<(f64, String)> {
    let most = most.clamp(3.0, 11.0);
    if let Scale::Named(ticks) = &axis.scale {
        return ticks.clone();
    } else if axis.scale == Scale::Logarithmic {
        let label = |power: i32| {
            if power.abs() <= 3 {
                text::significant(10f64.powi(power), 1)
            } else {
                format!("10{}", text::superscript(power.into()))
            }
        };
        let powers = ((low - 1e-9).ceil() as i32..=(high + 1e-9).floor() as i32)
            .step_by(((high - low) / most).ceil().max(1.0) as usize);
        return powers.map(|power| (10f64.powi(power), label(power))).collect();
    }
    // Round numbers are found near zero and at unit scale, where they are exact.
    let unit = 10f64.powi((high - low).log10().floor() as i32);
    let origin = (low / unit / 10.0).floor() * 10.0;
    let line = RangedCoordf64::from(low / unit - origin - 1e-9..high / unit - origin + 1e-9);
    // One tick gives no scale.
    let rounds = (most as usize..12)
        .map(|most| line.key_points(most))
        .find(|rounds| rounds.len() > 1)
        .unwrap_or_default();
    let step = rounds.get(1).map_or(1.0, |second| second - rounds[0]) * unit;
    // Rounding can cost plotters its last tick, so only its first and its step are used.
    let first = rounds.first().map_or(f64::NAN, |round| (origin + round) * unit);
    let values = (0..12)
        .map(|index| first + f64::from(index) * step)
        .filter(|&value| value <= high + 1e-6 * step);
    let is_counts = axis.scale == Scale::Counts;
    let values = values.filter(|value| !is_counts || (value - value.round()).abs() < 0.01);
    values.map(|value| (value, tick_label(value, step, high.max(-low), is_counts))).collect()
}

fn tick_label(value: f64, step: f64, largest: f64, is_counts: bool) -> String {
    let in_units = |unit: f64| text::fixed(value / unit, text::decimals_for(step / unit));
    if value.abs() < 1e-3 * step {
        "0".into()
    } else if is_counts && step >= 1e8 {
        in_units(1e9) + "G"
    } else if is_counts && step >= 1e5 && largest >= 1e6 {
        in_units(1e6) + "M"
    } else if is_counts && step >= 1e3 && largest >= 2e4 {
        in_units(1e3) + "k"
    } else if is_counts && value > 0.0 {
        text::count(value.round() as u64)
    } else if step >= 1e5 || largest < 1e-3 {
        let power = largest.log10().floor() as i32;
        format!("{}×10{}", in_units(10f64.powi(power)), text::superscript(power.into()))
    } else {
        in_units(1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scrolling_axis_has_every_tick_in_its_range() {
        for low in (0..20_000).map(f64::from) {
            let axis = Axis::new("", (low, low + 1000.0), Scale::Counts);
            let found = ticks(&axis, axis.range, 7.0);
            let step = (found[1].0 - found[0].0).round();
            let (first, last) = (found[0].0.round(), found[found.len() - 1].0.round());
            assert!(first - step < low && last + step > low + 1000.0, "from {low}: {found:?}");
        }
    }
}
