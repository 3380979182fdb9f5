//! Where a formula's own make-up says that mass may hide: blind probing would miss a narrow mode.

use super::integral::{Failure, Integral};
use super::probe::{Cut, Probe};
use super::simplex;
use crate::math;

const MOST_COMPONENTS: usize = 32;
const MOST_PLACES: usize = 16;

/// For each axis, places at which to cut it, and further ones to look at.
#[derive(Default)]
pub struct Hints {
    pub breaks: [Vec<f64>; 2],
    pub places: [Vec<f64>; 2],
    /// Even steps over the bulk, for a second attempt.
    pub grid: [Vec<f64>; 2],
}

impl Hints {
    /// `seen` are values of each coordinate that are already known to be of interest.
    pub async fn gather(probe: &Probe<'_>, seen: [Vec<f64>; 2]) -> Self {
        let mut hints = Self { places: seen, ..Self::default() };
        for axis in 0..probe.dimension {
            let cut = |other: f64| Cut { probe, axis, other };
            hints.breaks[axis] = cut(0.37).roots(&hints.places[axis]).await;
            if probe.dimension == 2 {
                // Only a root that is the same all along the other axis shows in the marginal.
                let elsewhere = cut(2.9).roots(&hints.places[axis]).await;
                hints.breaks[axis].retain(|root| elsewhere.contains(root));
            }
        }
        if probe.dimension == 2 {
            hints.add_crossings(probe).await;
        }
        hints.add_components(probe).await;
        hints
    }

    /// From where a first attempt found the mass: a ripple's peaks need more than blind probes.
    /// False if it found none.
    pub fn add_grid(&mut self, results: &[Result<Integral, Failure>; 2]) -> bool {
        for (axis, integral) in results.iter().enumerate() {
            let Some((integral, curve)) =
                integral.as_ref().ok().and_then(|found| Some((found, found.curve()?)))
            else {
                continue;
            };
            let (low, high) = (curve.quantile(0.01), curve.quantile(0.99));
            self.grid[axis] =
                math::spaced((1.7 * low - 0.7 * high, 1.7 * high - 0.7 * low), 61).collect();
            if self.grid[1 - axis].is_empty() {
                let (mean, reach) = (integral.other.mean, 5.0 * integral.other.deviation);
                self.grid[1 - axis] = math::spaced((mean - reach, mean + reach), 61).collect();
            }
        }
        for (places, grid) in self.places.iter_mut().zip(&self.grid) {
            places.extend(grid);
        }
        !self.grid[0].is_empty()
    }

    /// Where slanting edges and ridges meet the straight ones, and the middles between those places.
    async fn add_crossings(&mut self, probe: &Probe<'_>) {
        for axis in 0..2 {
            let mut crossings = Vec::new();
            for &other in self.breaks[1 - axis].iter().take(MOST_PLACES) {
                crossings.extend(Cut { probe, axis, other }.roots(&[]).await);
            }
            let mut crossings = math::sorted(&crossings);
            crossings.dedup_by_key(|crossing| crossing.0);
            crossings.truncate(MOST_PLACES);
            self.places[axis].extend(crossings.iter().map(|crossing| crossing.0));
            self.places[axis]
                .extend(crossings.windows(2).map(|pair| 0.5 * (pair[0].0 + pair[1].0)));
        }
        // A region with only slanting edges lies where all of its conditions are close to changing.
        let mut signs = Vec::new();
        let mut closeness = |point: [f64; 2]| {
            probe.signs(&point, &mut signs);
            -signs.iter().map(|sign| sign * sign).filter(|square| square.is_finite()).sum::<f64>()
        };
        let (point, _) = simplex::climb(&mut closeness, [0.3, 0.4], &probe.meter).await;
        for (places, value) in self.places.iter_mut().zip(point) {
            places.push(value);
        }
    }

    /// The top of each component of a mixture, climbed from the best of the places so far.
    async fn add_components(&mut self, probe: &Probe<'_>) {
        let mut heights = Vec::new();
        probe.components(&[0.0; 2][..probe.dimension], &mut heights);
        let mut starts = vec![([0.0; 2], f64::NEG_INFINITY); heights.len().min(MOST_COMPONENTS)];
        if starts.is_empty() {
            return;
        }
        let values = |axis: usize| {
            let known = self.breaks[axis].iter().chain(self.places[axis].iter().rev());
            let known = known.copied().take(2 * MOST_PLACES).chain([-1.0, 0.5, 3.0]);
            known.take(if axis < probe.dimension { usize::MAX } else { 1 }).collect::<Vec<f64>>()
        };
        let (xs, ys) = (values(0), values(1));
        for x in xs {
            for &y in &ys {
                probe.components(&[x, y][..probe.dimension], &mut heights);
                for (start, &height) in starts.iter_mut().zip(&heights) {
                    if height > start.1 {
                        *start = ([x, y], height);
                    }
                }
            }
            probe.meter.rest().await;
        }
        for (component, (start, _)) in starts.into_iter().enumerate() {
            let mut height = |point: [f64; 2]| {
                probe.components(&point[..probe.dimension], &mut heights);
                probe.beta * heights[component]
            };
            let (top, highest) = simplex::climb(&mut height, start, &probe.meter).await;
            for axis in (0..probe.dimension).filter(|_| highest.is_finite()) {
                let mut is_as_high = |value: f64| {
                    height(if axis == 0 { [value, top[1]] } else { [top[0], value] })
                        > highest - 0.5
                };
                // A component that is level out to the horizon has no top.
                let has_top = !is_as_high(top[axis] - 1e30) && !is_as_high(top[axis] + 1e30);
                if has_top && !self.breaks[axis].iter().any(|&known| is_as_high(known)) {
                    self.breaks[axis].push(top[axis]);
                }
                probe.meter.rest().await;
            }
        }
    }
}

/// The middle of a ring's mass is in its hole. From there, looks for the support along each axis.
pub async fn move_into_support(probe: &Probe<'_>, point: &mut [f64]) {
    let probe = &Probe::new(probe.distribution, probe.beta);
    for axis in 0..point.len() {
        if probe.log_pi(point).is_finite() {
            return;
        }
        let cut = Cut { probe, axis, other: point[point.len() - 1 - axis] };
        let edges = crate::math::sorted(&cut.roots(&point[axis..=axis]).await);
        let log_pi = |x: &f64| cut.with(*x, |x| probe.log_pi(x));
        let middles = edges.windows(2).map(|pair| pair[0].0.midpoint(pair[1].0));
        let best = middles.max_by(|a, b| log_pi(a).total_cmp(&log_pi(b)));
        point[axis] = best.filter(|x| log_pi(x).is_finite()).unwrap_or(point[axis]);
    }
}
