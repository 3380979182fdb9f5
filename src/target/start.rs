//! Where chains start.

use super::{Distribution, Target};
use crate::bins::Range;
use crate::reference::Improper;
use crate::scout;
use crate::{math, text};

/// A point of the support, if a glance finds one.
pub(super) fn guess(density: &dyn Distribution, similar: Option<&Target>) -> Vec<f64> {
    let landmarks = density.landmarks();
    let values =
        || [0.5, 2.0, -0.5, 0.25].into_iter().chain(landmarks.iter().take(4).map(|x| x.abs()));
    let points =
        values().flat_map(|x| values().map(move |y| [x, y][..density.dimension()].to_vec()));
    let earlier = similar.map(|similar| similar.own_start.clone());
    let is_inside = |point: &Vec<f64>| density.log_p(point).is_finite();
    earlier.into_iter().chain(points).find(is_inside).unwrap_or(vec![0.5; density.dimension()])
}

/// Ranges that show the density near a point, for as long as nothing better is known.
pub(super) fn surroundings(density: &dyn Distribution, beta: f64, point: &[f64]) -> Vec<Range> {
    let level = beta * density.log_p(point) - 6.0;
    let range = |axis: usize| {
        let mut moved = point.to_vec();
        let [left, right] = math::reach(point[axis], &mut |at| {
            moved[axis] = at;
            beta * density.log_p(&moved) > level
        });
        let [left, right] =
            if (1e-90..1e90).contains(&(left + right)) { [left, right] } else { [1.0; 2] };
        density.frame().unwrap_or((point[axis] - left, point[axis] + right))
    };
    (0..point.len()).map(range).collect()
}

impl Target {
    pub fn needs_scouting(&self, has_several_chains: bool) -> bool {
        !self.is_scouted || has_several_chains && self.spread.is_none()
    }

    /// With its starts settled. Where the scout is lost, they come from the survey.
    pub async fn scouted(mut self, has_several_chains: bool) -> Result<Self, Improper> {
        let (start, spread) = self.scout(has_several_chains).await;
        if let Some(start) = start.filter(|_| !self.is_scouted) {
            (self.own_start, self.is_scouted) = (start, true);
        }
        self.spread = spread.or(self.spread);
        if self.needs_scouting(has_several_chains) {
            self = self.surveyed().await?;
            self.spread = Some((0..self.dimension()).map(|axis| self.bulk(axis)).collect());
        }
        Ok(self)
    }

    async fn scout(&self, has_several_chains: bool) -> (Option<Vec<f64>>, Option<Vec<Range>>) {
        let (probe, landmarks) = (self.probe(), self.density.landmarks());
        if self.dimension() == 1 {
            let line = scout::Line::survey(&|x| probe.log_pi(&[x]), &landmarks, &probe.meter).await;
            let line = line.filter(|_| !probe.meter.is_spent());
            return line.map(|line| (vec![self.off_any_pole(&line)], vec![line.bulk()])).unzip();
        }
        let log_pi = |point: [f64; 2]| probe.log_pi(&point);
        let (mut start, mut spread) = (None, None);
        if !self.is_scouted {
            let maximum = scout::climb(&log_pi, &landmarks, &probe.meter).await;
            start =
                maximum.filter(|_| !probe.meter.is_spent()).map(|maximum| maximum.point.to_vec());
        }
        if has_several_chains {
            let ranges =
                scout::spread(&log_pi, &landmarks, self.density.frame(), &probe.meter).await;
            spread = ranges.filter(|_| !probe.meter.is_spent()).map(Vec::from);
        }
        (start, spread)
    }

    /// The scout may take a pole for the heaviest peak, and no chain would ever leave it.
    fn off_any_pole(&self, line: &scout::Line) -> f64 {
        let (low, high) = line.bulk();
        let log_pi = |x: f64| self.log_pi(&[x]);
        let aside = text::round_to(line.start + 0.02 * (high - low), 0.005 * (high - low));
        let is_a_pole = log_pi(line.start) - log_pi(line.start + 1e-12 * (high - low)) > 3.0;
        if is_a_pole && log_pi(aside).is_finite() { aside } else { line.start }
    }

    pub fn own_start(&self) -> &[f64] {
        &self.own_start
    }

    /// The `index`th of a fixed sequence of points spread over the target, for further chains.
    pub fn spread_out(&self, index: usize) -> Vec<f64> {
        let Some(ranges) = &self.spread else { return self.own_start.clone() };
        // Both ends first, then into the gaps. Golden-ratio shifts keep coordinates out of step.
        let along = [0.0, 1.0, 0.25, 0.75, 0.125, 0.875, 0.375][index % 7];
        let coordinate = |axis: usize| {
            let (low, high) = ranges[axis.min(ranges.len() - 1)];
            let share = if axis == 0 {
                along
            } else {
                (0.618_034 * ((index + 1) * (axis + 1)) as f64).fract()
            };
            text::round_to(low + share * (high - low), (high - low) / 100.0)
        };
        let mut point: Vec<f64> = (0..self.dimension()).map(coordinate).collect();
        for _ in 0..60 {
            if self.log_pi(&point).is_finite() {
                return point;
            }
            point
                .iter_mut()
                .zip(&self.own_start)
                .for_each(|(x, start)| *x = 0.7 * *x + 0.3 * start);
        }
        self.own_start.clone()
    }
}
