//! Reading values off a figure, at a place that the pointer gives.

use super::{Figure, Form, Ink, Mark, Point, Scale, Space};
use crate::text;

/// One line of what is read off.
#[derive(Debug, Clone, PartialEq)]
pub struct Reading {
    pub ink: Ink,
    pub name: String,
    pub value: String,
}

impl Figure {
    /// The place on the horizontal axis, and each named mark's height there. A figure whose marks
    /// have no heights gives both coordinates of the point.
    pub fn read(&self, [x, y]: Point) -> Vec<Reading> {
        let x = if self.x.scale == Scale::Counts { x.round() } else { x };
        let place = |axis: &super::Axis, value: f64| {
            let value = match &axis.scale {
                Scale::Named(ticks) => {
                    ticks.iter().find(|tick| (tick.0 - value).abs() <= 0.5)?.1.clone()
                }
                Scale::Counts if value >= 0.0 => text::count(value.round() as u64),
                _ => text::exact(value).replace('-', "−"),
            };
            let [name] = &axis.labels[..] else { return None };
            Some(Reading { ink: Ink::Muted, name: name.clone(), value })
        };
        let mut readings: Vec<Reading> = place(&self.x, x).into_iter().collect();
        let span = self.y.range.1 - self.y.range.0;
        let digits = |value: f64| match value.abs() > 2.0 * span {
            true => text::to_resolution(value, span / 300.0),
            false => text::significant(value, 3),
        };
        let named = self.marks.iter().filter(|mark| !mark.name.is_empty());
        for mark in named.filter(|mark| mark.space == Space::Data && self.has_heights) {
            let value = match heights(mark, x) {
                None => continue,
                Some((low, high)) if digits(low) == digits(high) => digits(high),
                // A bar, or an area under a curve.
                Some((low, high)) if mark.envelope.is_none() && low * high == 0.0 => {
                    digits(low + high)
                }
                Some((low, high)) if (low, high) == self.y.range => String::new(),
                Some((low, high)) => format!("{} to {}", digits(low), digits(high)),
            };
            readings.push(Reading { ink: mark.ink, name: mark.name.clone(), value });
        }
        if !self.has_heights {
            readings.extend(place(&self.y, y));
        }
        readings
    }
}

/// The lowest and the highest point at which a line or an area's outline passes this x.
fn heights(mark: &Mark, x: f64) -> Option<(f64, f64)> {
    if let Some(margin) = mark.envelope {
        // The lower edge comes first, and then the upper one, backward.
        let (lower, upper) = mark.points.split_at(mark.points.len() / 2);
        let gap = |column: usize| (lower[column][0] - x).abs();
        let nearest = (0..lower.len())
            .reduce(|best, column| if gap(column) < gap(best) { column } else { best })?;
        let is_within = lower.len() > 1 && gap(nearest) <= lower[1][0] - lower[0][0];
        return is_within
            .then(|| (lower[nearest][1] + margin, upper[upper.len() - 1 - nearest][1] - margin));
    }
    let closing = match (mark.form, &mark.points[..]) {
        (Form::Area, &[first, .., last]) => vec![last, first],
        (Form::Line | Form::Dashed, _) => Vec::new(),
        _ => return None,
    };
    let passing = |pair: &[Point]| {
        let ([from, low], [to, high]) = (pair[0], pair[1]);
        let share = (x - from) / (to - from);
        (0.0..=1.0).contains(&share).then_some(low * (1.0 - share) + high * share)
    };
    let found = mark.points.windows(2).chain(closing.windows(2)).filter_map(passing);
    found.filter(|y| y.is_finite()).fold(None, |all: Option<(f64, f64)>, y| {
        Some(all.map_or((y, y), |(low, high)| (low.min(y), high.max(y))))
    })
}
