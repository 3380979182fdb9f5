//! Where a figure's axes go, and the map between data and pixels.

use super::Style;
use super::clip::Bounds;
use crate::plot::figure::{Axis, Figure, Point, Scale};
use crate::text;
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

/// The width of an average character, in ems. Measuring text would force a layout.
pub const CHARACTER: f64 = 0.58;

#[derive(Debug, Clone, Default)]
pub struct Frame {
    /// The plotting area, in pixels from the top left.
    pub bounds: Bounds,
    /// The room for ticks and label on its left.
    pub margin: f64,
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
            let room_for = |axis: &Axis| if axis.labels.is_empty() { 0.0 } else { 1.25 * em };
            frame.bounds[1] = (heading + 0.6 * em, height - 1.6 * em - room_for(&figure.x));
            frame.ticks[1] = ticks(&figure.y, frame.ranges[1], frame.length(1) / (2.0 * em));
            let widest =
                frame.ticks[1].iter().map(|tick| tick.1.chars().count()).max().unwrap_or(0).max(3);
            let right = figure.right.as_ref().map_or(1.2 * em, |axis| 1.9 * em + room_for(axis));
            frame.bounds[0] =
                (room_for(&figure.y) + (0.6 + CHARACTER * widest as f64) * em, width - right);
        }
        frame.margin = frame.bounds[0].0;
        if figure.keeps_shape {
            let spans = frame.ranges.map(|(low, high)| high - low);
            let per_unit = (frame.length(0) / spans[0]).min(frame.length(1) / spans[1]);
            for (axis, span) in spans.into_iter().enumerate() {
                let (slack, (low, high)) =
                    (0.5 * (frame.length(axis) - per_unit * span), frame.bounds[axis]);
                frame.bounds[axis] = (low + slack, high - slack);
            }
        }
        if !figure.bare {
            let longest = |most: f64| {
                ticks(&figure.x, frame.ranges[0], most)
                    .iter()
                    .map(|tick| tick.1.chars().count())
                    .max()
                    .unwrap_or(1)
            };
            let spacing = (CHARACTER * longest(6.0) as f64 + 1.5).max(3.2) * em;
            frame.ticks[0] = ticks(&figure.x, frame.ranges[0], frame.length(0) / spacing);
        }
        frame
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

    pub fn pixel(&self, point: Point) -> Point {
        [self.place(0, point[0]), self.place(1, point[1])]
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
                false => text::round_to(value, (high - low) / self.length(axis)),
            }
        })
    }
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
