//! Integrates a density twice, by two methods. In the plane, one takes slices along y and the other
//! along x, so that each finds both coordinates' moments without the other's help.

use super::hints::Hints;
use super::integral::{FEJER, Failure, Fate, GAUSS_KRONROD, Integral, Job, Point, Profile, Rule};
use super::probe::{Cut, Probe};

/// A slice must reach much farther than the line of slices does, since it may widen along it.
const HORIZON: f64 = 1e140;
const HORIZON_OF_SLICES: f64 = 1e60;

pub async fn twice(probe: &Probe<'_>, hints: &Hints) -> [Result<Integral, Failure>; 2] {
    let Hints { breaks, places, .. } = hints;
    if probe.dimension == 1 {
        let by = async |rule| line(probe, rule).integrate(&breaks[0], &places[0]).await;
        return [by(&GAUSS_KRONROD).await, by(&FEJER).await];
    }
    let by = async |axis: usize, rule| {
        plane(probe, hints, axis, rule).integrate(&breaks[axis], &places[axis]).await
    };
    [by(0, &GAUSS_KRONROD).await, by(1, &FEJER).await]
}

/// At a glance, and by one method.
pub async fn seems_proper(probe: &Probe<'_>) -> bool {
    let hints = Hints::gather(probe, Default::default()).await;
    let (breaks, places) = (&hints.breaks[0], &hints.places[0]);
    if probe.dimension == 1 {
        return line(probe, &GAUSS_KRONROD).has_finite_mass(breaks, places).await;
    }
    plane(probe, &hints, 0, &GAUSS_KRONROD).has_finite_mass(breaks, places).await
}

fn line<'a>(probe: &'a Probe, rule: &'static Rule) -> Job<'a, Cut<'a>> {
    Job {
        profile: Cut { probe, axis: 0, other: 0.0 },
        rule,
        meter: &probe.meter,
        tolerance: 1e-8,
        most_cells: 4000,
        horizon: HORIZON * rule.unit,
    }
}

fn plane<'a>(
    probe: &'a Probe,
    hints: &'a Hints,
    axis: usize,
    rule: &'static Rule,
) -> Job<'a, Slices<'a>> {
    Job {
        profile: Slices { probe, axis: 1 - axis, hints, rule },
        rule,
        meter: &probe.meter,
        tolerance: 1e-4,
        most_cells: 160,
        horizon: HORIZON_OF_SLICES * rule.unit,
    }
}

/// The lines along one axis, as a function of the other coordinate.
struct Slices<'a> {
    probe: &'a Probe<'a>,
    axis: usize,
    hints: &'a Hints,
    rule: &'static Rule,
}

impl Profile for Slices<'_> {
    async fn at(&self, other: f64) -> Point {
        let (cut, meter) = (Cut { probe: self.probe, axis: self.axis, other }, &self.probe.meter);
        let job = Job {
            profile: cut,
            rule: self.rule,
            meter,
            tolerance: 3e-5,
            most_cells: 200,
            horizon: HORIZON,
        };
        let places = [&self.hints.breaks[self.axis][..], &self.hints.places[self.axis]].concat();
        let failed = |log: f64, fate: Fate| Point { fates: [fate; 3], ..Point::plain(log) };
        match job.integrate(&cut.roots(&self.hints.grid[self.axis]).await, &places).await {
            Ok(slice) => slice.own,
            Err(Failure::Empty) => Point::plain(f64::NEG_INFINITY),
            Err(Failure::Endless(_, log)) => failed(log, Fate::Infinite),
            Err(Failure::Unknown(log, _)) => failed(log, Fate::Unknown),
        }
    }

    fn is_accurate(&self, other: f64, slice: &Point) -> bool {
        // A slice's mean may fall in a hole, where there is nothing to judge by.
        let point = if self.axis == 0 { [slice.mean, other] } else { [other, slice.mean] };
        !self.probe.log_pi(&point).is_finite() || self.probe.is_accurate(&point, slice.log)
    }
}
