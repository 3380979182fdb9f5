//! The mass and moments of a density on a line, at any place and scale, with poles and heavy tails.
//!
//! The line is cut at the density's peaks, edges and kinks. Each side of a cut is outlined by
//! knots, covered by cells that are halved until they are accurate, and closed by a remainder.

mod breaks;
mod cell;
mod curve;
mod remainder;
mod rule;
mod side;
mod sums;

pub use breaks::roots;
pub use curve::Curve;
pub use remainder::Fate;
pub use rule::{FEJER, GAUSS_KRONROD, Rule};
pub use sums::Point;

use crate::task::Meter;
use cell::{Cell, Span, Units};
use remainder::Remainder;
use side::{Knot, Side};
use sums::{Moment, Sums};

/// Beyond this size, log π has too few digits left to be integrated.
const VAST: f64 = 1e12;
/// A sum is given only if its error and its remainders' doubt are within this share of it.
const ACCURATE: f64 = 3e-4;

/// What is integrated.
pub trait Profile {
    async fn at(&self, x: f64) -> Point;

    /// False where rounding has eaten the digits of this value.
    fn is_accurate(&self, x: f64, point: &Point) -> bool;

    /// Whether the density is zero here for all that is known, but perhaps only by rounding.
    fn is_rounded_away(&self, _x: f64) -> bool {
        false
    }
}

pub struct Job<'a, P> {
    pub profile: P,
    pub rule: &'static Rule,
    pub meter: &'a Meter,
    /// The error to aim for, as a share of each sum.
    pub tolerance: f64,
    pub most_cells: usize,
    /// Nothing is computed farther out than this, or nearer to zero than its reciprocal.
    pub horizon: f64,
}

/// Why a density has no finite mass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Endless {
    /// In this direction, −1 or 1, or in both.
    Tail(Option<f64>),
    Pole(f64),
    /// The slices across the line have none.
    Across,
}

pub enum Failure {
    Empty,
    /// With the log of the most mass seen in one place.
    Endless(Endless, f64),
    /// With that too, and the place on both coordinates.
    Unknown(f64, [f64; 2]),
}

pub struct Integral {
    /// The mass, and the moments of the integral's own coordinate.
    pub own: Point,
    /// The same mass, and the moments across the line.
    pub other: Point,
    pub breaks: Vec<f64>,
    /// Where the mass is densest, on both coordinates.
    pub centres: [f64; 2],
    cells: Vec<Cell>,
    /// The stretches beside breaks that no cell covers, with their masses.
    lumps: Vec<[f64; 3]>,
    mass: f64,
    rule: &'static Rule,
}

impl<P: Profile> Job<'_, P> {
    /// The least distance from a break that is still 64 rounding errors.
    fn nearest(&self, origin: f64) -> f64 {
        (origin.abs() * 2f64.powi(-46)).max(1.0 / self.horizon)
    }

    /// The breaks and their sides, if the mass is finite.
    async fn cut_up(&self, known: &[f64], hints: &[f64]) -> Result<(Vec<f64>, Vec<Side>), Failure> {
        let search = self.search(known, hints).await;
        if let Some(highest) = search.highest.filter(|point| point.fates[0] == Fate::Infinite) {
            return Err(Failure::Endless(Endless::Across, highest.log));
        }
        let sides = self.sides(&search.breaks).await;
        if sides.is_empty() && self.are_crowded(known) {
            return Err(Failure::Unknown(f64::NEG_INFINITY, [known[0], 0.0]));
        }
        check_ends(&sides)?;
        Ok((search.breaks, sides))
    }

    /// Far quicker than finding what the mass is.
    pub async fn has_finite_mass(&self, known: &[f64], hints: &[f64]) -> bool {
        self.cut_up(known, hints).await.is_ok()
    }

    /// `known` are breaks, and `hints` are further places to look at.
    pub async fn integrate(&self, known: &[f64], hints: &[f64]) -> Result<Integral, Failure> {
        let (breaks, mut sides) = self.cut_up(known, hints).await?;
        self.outline(&mut sides, &[Moment::MASS], [0.0; 2]).await;
        let (knot, log_mass) = densest(&sides, Moment::MASS, [0.0; 2]).ok_or(Failure::Empty)?;
        let units = Units { log_mass, centres: [knot.x, knot.point.mean] };
        let mut integral = Integral::bare(breaks, units, self.rule);
        if log_mass < -VAST {
            return Ok(integral);
        }

        let mut totals = Totals::of_remainders(&sides, units, &mut integral.lumps);
        let alive = totals.alive();
        let floors = self.outline(&mut sides, &alive, units.centres).await;
        for side in &sides {
            for (span, ends) in spans(side, &floors, units.centres) {
                integral.cells.push(self.cell(span, ends, units).await);
            }
        }
        for &moment in &alive {
            self.refine(&mut integral.cells, moment, totals.sums.0[moment.0], units).await;
        }
        totals.add_cells(&integral.cells);
        (integral.own, integral.other) = (totals.point(0, units), totals.point(1, units));
        integral.mass = totals.sums.0[0];
        match integral.own.fates[0] {
            Fate::Finite if integral.own.log < VAST => Ok(integral),
            Fate::Infinite => Err(Failure::Endless(Endless::Across, log_mass)),
            _ => Err(Failure::Unknown(log_mass, units.centres)),
        }
    }

    async fn sides(&self, breaks: &[f64]) -> Vec<Side> {
        let mut sides = Vec::new();
        for (index, &origin) in breaks.iter().enumerate() {
            for (direction, next) in [(-1.0, index.wrapping_sub(1)), (1.0, index + 1)] {
                let length = breaks.get(next).map(|next| 0.5 * (next - origin).abs());
                sides.extend(self.side(origin, direction, length).await);
            }
        }
        sides
    }

    /// Adds knots until every stretch that matters to these moments fits one cell. Returns the
    /// log of the least that matters to each.
    async fn outline(
        &self,
        sides: &mut [Side],
        moments: &[Moment],
        centres: [f64; 2],
    ) -> Vec<(Moment, f64)> {
        loop {
            let floor = |&moment: &Moment| {
                Some((moment, densest(sides, moment, centres)?.1 + (1e-3 * self.tolerance).ln()))
            };
            let floors: Vec<_> = moments.iter().filter_map(floor).collect();
            let mut has_grown = false;
            for side in sides.iter_mut() {
                has_grown |= self.add_knots(side, &floors, centres).await;
            }
            if !has_grown || self.meter.is_spent() {
                return floors;
            }
        }
    }

    /// Halves the worst cells until the error of this moment is small, or the cells run out.
    async fn refine(&self, cells: &mut Vec<Cell>, moment: Moment, remainder: f64, units: Units) {
        while cells.len() < self.most_cells && !self.meter.is_spent() {
            let total = remainder + cells.iter().map(|cell| cell.sums.0[moment.0]).sum::<f64>();
            let errors: Vec<f64> =
                cells.iter().map(|cell| cell.errors.0[moment.wanted()]).collect();
            let (worst, count) = (crate::math::largest(&errors), cells.len());
            if crate::math::sum(&errors) <= self.tolerance * total || !total.is_finite() {
                return;
            }
            let least = (0.1 * worst).max(self.tolerance * total / count as f64);
            for index in (0..count).filter(|&index| errors[index] >= least) {
                let [near, far] = self.halves(&cells[index], units).await;
                cells[index] = near;
                cells.push(far);
            }
            if cells.len() == count {
                return;
            }
        }
    }
}

/// The knot at which one unit of log distance adds most to a moment, and the log of how much.
fn densest(sides: &[Side], moment: Moment, centres: [f64; 2]) -> Option<(Knot, f64)> {
    let mut best: Option<(&Knot, f64)> = None;
    for knot in sides.iter().flat_map(|side| &side.knots) {
        let size = knot.log_size(moment, centres);
        if size > best.map_or(f64::NEG_INFINITY, |best| best.1) {
            best = Some((knot, size));
        }
    }
    best.map(|(knot, size)| (*knot, size))
}

/// Fails if the mass is infinite, or hides in a peak too narrow for floating point.
fn check_ends(sides: &[Side]) -> Result<(), Failure> {
    let (knot, log_mass) = densest(sides, Moment::MASS, [0.0; 2]).ok_or(Failure::Empty)?;
    let (mut endless, mut is_unknown) = (None, false);
    for side in sides {
        // Far down a slope, the density seems to shoot up toward a break; but it goes on past it.
        let is_on_slope =
            sides.iter().any(|other| other.origin == side.origin && other.ends[0].rises());
        for end in side.ends.iter().filter(|end| end.is_tail || !is_on_slope) {
            match end.remainder(Moment::MASS, [0.0; 2]).fate {
                Fate::Finite => {}
                _ if !end.is_tail && log_mass > -VAST && end.rungs[2].point.log < -VAST * VAST => {}
                _ if end.is_rippled()
                    && end.rungs[2].log_size(Moment::MASS, [0.0; 2]) < log_mass - 12.0 => {}
                Fate::Unknown => is_unknown = true,
                Fate::Infinite if !end.is_tail => {
                    endless = endless.or(Some(Endless::Pole(side.origin)))
                }
                Fate::Infinite if matches!(endless, Some(Endless::Tail(_))) => {
                    endless = Some(Endless::Tail(None))
                }
                Fate::Infinite => endless = Some(Endless::Tail(Some(side.direction))),
            }
        }
    }
    match endless {
        Some(endless) => Err(Failure::Endless(endless, log_mass)),
        None if is_unknown => Err(Failure::Unknown(log_mass, [knot.x, knot.point.mean])),
        None => Ok(()),
    }
}

/// The cells of a side that matter, each with the points at its ends.
fn spans(side: &Side, floors: &[(Moment, f64)], centres: [f64; 2]) -> Vec<(Span, [Point; 2])> {
    let (knots, core) = (&side.knots, side.core());
    let plateau = (core > 1).then(|| ([knots[0], knots[core - 1]], false));
    let slopes = knots[core - 1..].windows(2).map(|pair| ([pair[0], pair[1]], true));
    let span = |(pair, is_logarithmic): ([Knot; 2], bool)| {
        let [near, far] =
            pair.map(|knot| if is_logarithmic { knot.t } else { (knot.x - side.origin).abs() });
        let span =
            Span { origin: side.origin, direction: side.direction, near, far, is_logarithmic };
        (span, pair.map(|knot| knot.point))
    };
    let matters = |(pair, _): &([Knot; 2], bool)| {
        pair[0].t < pair[1].t && Side::matters(pair, floors, centres)
    };
    plateau.into_iter().chain(slopes).filter(matters).map(span).collect()
}

/// The sums so far, and how far each can be trusted.
struct Totals {
    sums: Sums,
    errors: Sums,
    fates: [Fate; 7],
}

impl Totals {
    fn of_remainders(sides: &[Side], units: Units, lumps: &mut Vec<[f64; 3]>) -> Self {
        let mut totals =
            Self { sums: Sums::default(), errors: Sums::default(), fates: [Fate::Finite; 7] };
        for (side, end) in
            sides.iter().flat_map(|side| side.ends.iter().map(move |end| (side, end)))
        {
            let last = &end.rungs[2];
            let terms = Sums::terms(last.x, &last.point, units.centres);
            let mass = end.remainder(Moment::MASS, units.centres);
            let size = (mass.log - units.log_mass).exp();
            let beyond = if end.is_tail { side.direction * f64::MAX } else { side.origin };
            lumps.push([beyond.min(last.x), beyond.max(last.x), size]);
            // `check_ends` has passed the mass, and beside a break the own moments follow from it.
            let has_other = terms.0[6] > 0.0 && mass.fate == Fate::Finite;
            for moment in [0, 2, 3, 5, 6].map(Moment) {
                let remainder = match moment.0 {
                    0..=3 if !end.is_tail || moment == Moment::MASS => Remainder {
                        fate: Fate::Finite,
                        log: mass.log + terms.0[moment.0].ln(),
                        ..mass
                    },
                    4.. if !has_other => continue,
                    _ => end.remainder(moment, units.centres),
                };
                let size = (remainder.log - units.log_mass).exp();
                totals.errors.0[moment.wanted()] +=
                    (end.log_unseen(moment, units.centres) - units.log_mass).exp();
                if last.log_size(moment, units.centres) > units.log_mass - 700.0 {
                    totals.worsen(moment, remainder.fate);
                }
                if size > 0.0 {
                    totals.sums.0[moment.0] += size;
                    totals.errors.0[moment.wanted()] += size * remainder.doubt;
                    if moment.wanted() != moment.0 {
                        totals.sums.0[moment.wanted()] +=
                            size * (terms.0[moment.wanted()] / terms.0[moment.0]);
                    }
                }
            }
        }
        totals
    }

    fn worsen(&mut self, moment: Moment, fate: Fate) {
        if fate > self.fates[moment.0] {
            self.fates[moment.0] = fate;
        }
    }

    /// The mass, then the moments that may be finite.
    fn alive(&self) -> Vec<Moment> {
        let moments =
            [Moment::MASS, Moment::of(0, 1), Moment::of(1, 1), Moment::of(0, 2), Moment::of(1, 2)];
        moments.into_iter().filter(|moment| self.fates[moment.0] == Fate::Finite).collect()
    }

    fn add_cells(&mut self, cells: &[Cell]) {
        for cell in cells {
            self.sums.add(1.0, &cell.sums);
            self.errors.add(1.0, &cell.errors);
        }
        for (order, moment) in
            [Moment::MASS, Moment::of(1, 1), Moment::of(1, 2)].into_iter().enumerate()
        {
            let share =
                |mass: &dyn Fn(&Cell) -> f64| cells.iter().map(mass).sum::<f64>() / self.sums.0[0];
            let (infinite, unknown) =
                (share(&|cell| cell.infinite[order]), share(&|cell| cell.unknown[order]));
            if infinite > 1e-3 {
                self.worsen(moment, Fate::Infinite);
            } else if infinite + unknown > 1e-6 {
                self.worsen(moment, Fate::Unknown);
            }
        }
        for moment in self.alive() {
            let is_accurate = self.errors.0[moment.wanted()] <= ACCURATE * self.sums.0[moment.0];
            if !is_accurate || !self.sums.0[moment.0].is_finite() {
                self.worsen(moment, Fate::Unknown);
            }
        }
    }

    fn point(&self, coordinate: usize, units: Units) -> Point {
        let (first, second) = (Moment::of(coordinate, 1), Moment::of(coordinate, 2));
        let mean_of = |index: usize| self.sums.0[index] / self.sums.0[0];
        let (offset, mean_fate) = (mean_of(first.wanted()), self.fates[first.0]);
        let variance_fate =
            if mean_fate > self.fates[second.0] { mean_fate } else { self.fates[second.0] };
        Point {
            log: units.log_mass + self.sums.0[0].ln(),
            mean: units.centres[coordinate] + offset,
            deviation: mean_of(first.0),
            variance: (mean_of(second.0) - offset * offset).max(0.0),
            fates: [self.fates[0], mean_fate, variance_fate],
        }
    }
}

impl Integral {
    /// With only the size of its mass.
    fn bare(breaks: Vec<f64>, units: Units, rule: &'static Rule) -> Self {
        let [own, other] = units.centres.map(|mean| Point { mean, ..Point::plain(units.log_mass) });
        Self {
            own,
            other,
            breaks,
            centres: units.centres,
            cells: Vec::new(),
            lumps: Vec::new(),
            mass: 0.0,
            rule,
        }
    }
}
