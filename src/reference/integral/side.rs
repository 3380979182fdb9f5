//! One side of a break, out to the middle of the gap or to the horizon. It is measured in the
//! logarithm of the distance, in which a pole and a heavy tail are both straight lines.

use super::remainder::{Fate, Remainder};
use super::{Job, Moment, Point, Profile, VAST};

/// A sample of the profile.
#[derive(Clone, Copy)]
pub struct Knot {
    pub x: f64,
    /// The log of its distance from the break.
    pub t: f64,
    pub point: Point,
    /// Whether the density is known to be a power of the distance from here to the next knot.
    is_straight: bool,
}

impl Knot {
    /// The log of the density times the moment's power of the distance from the centre.
    fn log_height(&self, moment: Moment, centres: [f64; 2]) -> f64 {
        match moment {
            Moment::MASS => self.point.log,
            _ => self.point.log + moment.size(self.x, &self.point, centres).ln(),
        }
    }

    /// The log of what one unit of `t` adds to a moment.
    pub fn log_size(&self, moment: Moment, centres: [f64; 2]) -> f64 {
        self.log_height(moment, centres) + self.t
    }
}

/// The last three samples toward a break or the horizon, the outermost last.
pub struct End {
    pub rungs: [Knot; 3],
    pub is_tail: bool,
    /// A tail that could not be followed far: its support may simply end there.
    is_cut_short: bool,
    /// At an edge that only rounding has made, how far the density may go on.
    overhang: Option<f64>,
}

impl End {
    /// Whether the density is so level here that it has no pole.
    fn is_regular(&self) -> bool {
        !self.is_tail && (self.rungs[2].point.log - self.rungs[1].point.log).abs() < 0.05
    }

    pub fn remainder(&self, moment: Moment, centres: [f64; 2]) -> Remainder {
        let [first, second, last] = &self.rungs;
        if self.is_regular() {
            let doubt = (last.point.log - second.point.log).abs();
            return Remainder { fate: Fate::Finite, log: last.log_size(moment, centres), doubt };
        }
        if self.overhang.is_some() || self.is_tail && last.point.log < -VAST {
            return Remainder::NOTHING;
        }
        let spacings = [(second.t - first.t).abs(), (last.t - second.t).abs()];
        let logs = self.rungs.each_ref().map(|rung| rung.log_size(moment, centres));
        match Remainder::beyond(logs, spacings, self.is_tail) {
            Remainder { fate: Fate::Infinite, .. } if self.is_cut_short => {
                Remainder::of(Fate::Unknown)
            }
            remainder => remainder,
        }
    }

    /// The log of the most that may have been lost of a moment, around a false edge.
    pub fn log_unseen(&self, moment: Moment, centres: [f64; 2]) -> f64 {
        let Some(overhang) = self.overhang else { return f64::NEG_INFINITY };
        let untrusted = if self.is_regular() { 0.0 } else { 10.0 * self.rungs[2].t.exp() };
        self.rungs[2].log_height(moment, centres) + overhang.max(untrusted).ln()
    }

    /// Whether the rungs only sample ripples that are too fine for numbers of this size.
    pub fn is_rippled(&self) -> bool {
        let [first, second, last] = self.rungs.map(|rung| rung.point.log);
        let (earlier, later) = (second - first, last - second);
        !self.is_tail && (earlier - later).abs() > 0.05 && earlier.abs().max(later.abs()) < 20.0
    }

    /// Whether the density climbs on the way out from the break.
    pub fn rises(&self) -> bool {
        !self.is_tail && self.rungs[1].point.log > self.rungs[2].point.log
    }
}

pub struct Side {
    pub origin: f64,
    /// −1 or 1.
    pub direction: f64,
    /// From the break outward.
    pub knots: Vec<Knot>,
    /// The one at the break, then the tail if there is one.
    pub ends: Vec<End>,
}

impl Side {
    /// How many knots, from the break on, lie on a plateau that one plain cell can cover.
    pub fn core(&self) -> usize {
        let first = self.knots[0].point.log;
        let is_level = |knot: &&Knot| (knot.point.log - first).abs() < 1.0;
        if self.ends[0].is_regular() { self.knots.iter().take_while(is_level).count() } else { 1 }
    }

    /// Whether a stretch could add more than its floor to any of these moments.
    pub fn matters(pair: &[Knot], floors: &[(Moment, f64)], centres: [f64; 2]) -> bool {
        floors.iter().any(|&(moment, floor)| {
            pair[0].log_height(moment, centres).max(pair[1].log_height(moment, centres)) + pair[1].t
                >= floor
        })
    }
}

impl<P: Profile> Job<'_, P> {
    async fn knot(&self, origin: f64, direction: f64, t: f64) -> Knot {
        let x = origin + direction * t.exp();
        let point = self.profile.at(x).await;
        Knot { x, t: (x - origin).abs().ln(), point, is_straight: false }
    }

    fn trusts(&self, knot: &Knot) -> bool {
        knot.point.log.is_finite()
            && knot.point.is_resolved()
            && self.profile.is_accurate(knot.x, &knot.point)
    }

    /// A trusted knot that is a safe step short of where trust ends.
    async fn last_trusted(
        &self,
        origin: f64,
        direction: f64,
        mut good: Knot,
        mut bad: f64,
    ) -> Knot {
        let first = good;
        while (good.t - bad).abs() > 1.0 {
            let middle = 0.5 * (good.t + bad);
            let knot = self.knot(origin, direction, middle).await;
            if self.trusts(&knot) {
                good = knot;
            } else {
                bad = middle;
            }
        }
        let back = (first.t - good.t).clamp(-4.0, 4.0) / 2.0;
        let safer = self.knot(origin, direction, good.t + back).await;
        if self.trusts(&safer) { safer } else { good }
    }

    /// `length` is `None` for a side that runs to the horizon. `None` if it is outside the support.
    pub(super) async fn side(
        &self,
        origin: f64,
        direction: f64,
        length: Option<f64>,
    ) -> Option<Side> {
        let (nearest, farthest) = (self.nearest(origin).ln(), length.unwrap_or(self.horizon).ln());
        let mut near = self.knot(origin, direction, nearest).await;
        let mut far = self.knot(origin, direction, farthest).await;
        let is_tail = length.is_none();
        if !self.trusts(&near) {
            let ordinary = origin.abs().max(1.0).ln();
            let inside = if is_tail { self.knot(origin, direction, ordinary).await } else { far };
            if !inside.point.log.is_finite() && !near.point.log.is_finite() {
                return None;
            } else if self.trusts(&inside) {
                near = self.last_trusted(origin, direction, inside, nearest).await;
            }
        }
        let horizon = far;
        if is_tail && !self.trusts(&far) {
            far = self.last_trusted(origin, direction, near, farthest).await;
        }

        // What is no longer to be trusted may still show that a rise does not go on.
        let is_lower = horizon.point.log + horizon.t < far.point.log + far.t - 30.0;
        let is_a_value = horizon.point.log.is_finite() && horizon.point.is_resolved();
        let falls_later = is_lower && (is_a_value || self.profile.is_rounded_away(horizon.x));
        let beyond = origin - direction * (1e-3 * origin.abs()).max(1e-30);
        let overhang = self.profile.is_rounded_away(beyond).then(|| 10.0 * origin.abs());

        let mut side = Side { origin, direction, knots: vec![near, far], ends: Vec::new() };
        let close = (16f64.ln()).min(0.5 * (far.t - near.t));
        let wide =
            ((far.t - origin.abs().max(1.0).ln()) / 8.0).max(1.0).min(0.5 * (far.t - near.t));
        for (last, spacing, is_tail) in
            [(near, close, false), (far, -wide, true)].into_iter().take(1 + usize::from(is_tail))
        {
            let second = self.knot(origin, direction, last.t + spacing).await;
            let is_cut_short =
                is_tail && (far.t - near.t < 36.0 || falls_later) && far.point.log < 1e3;
            let mut end = End {
                rungs: [second, second, last],
                is_tail,
                is_cut_short,
                overhang: overhang.filter(|_| !is_tail),
            };
            if !end.is_regular() {
                end.rungs[0] = self.knot(origin, direction, last.t + 2.0 * spacing).await;
            }
            side.ends.push(end);
        }
        self.meter.rest().await;
        Some(side)
    }

    /// Halves every stretch that matters and is too long for one cell. False if there is none.
    pub(super) async fn add_knots(
        &self,
        side: &mut Side,
        floors: &[(Moment, f64)],
        centres: [f64; 2],
    ) -> bool {
        let (before, core) = (side.knots.len(), side.core());
        for index in (core..side.knots.len()).rev() {
            let (near, far) = (side.knots[index - 1], side.knots[index]);
            let size = |knot: &Knot| knot.point.log + knot.t;
            let is_short = far.t - near.t <= self.rule.stride
                || near.is_straight
                    && (size(&far) - size(&near)).abs() < 6.0
                    && far.t - near.t < 40.0;
            if is_short || !Side::matters(&[near, far], floors, centres) {
                continue;
            }
            let mut middle = self.knot(side.origin, side.direction, 0.5 * (near.t + far.t)).await;
            let chord = 0.5 * (near.point.log + far.point.log);
            middle.is_straight = (middle.point.log - chord).abs() < 0.01;
            side.knots[index - 1].is_straight = middle.is_straight;
            side.knots.insert(index, middle);
        }
        self.meter.rest().await;
        side.knots.len() > before
    }
}
