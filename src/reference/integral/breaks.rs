//! Where to cut a line, so that the density is smooth and has no peak between two cuts.

use super::{Job, Profile};
use crate::math;
use crate::task::Meter;

/// Where a density is sampled blindly, on both sides of zero.
const PROBES: [f64; 8] = [0.29, 1.1, 3.7, 13.0, 110.0, 1e4, 1e9, 1e20];
const MOST_ROOTS: usize = 96;

fn blind_probes(unit: f64) -> impl Iterator<Item = f64> {
    PROBES.into_iter().flat_map(move |probe| [-probe * unit, probe * unit])
}

/// Halfway in the order of the floating-point numbers, so that 64 halvings reach neighbours.
fn between(a: f64, b: f64) -> f64 {
    if a.min(b) < 0.0 && a.max(b) > 0.0 {
        return 0.0;
    }
    f64::from_bits(a.abs().to_bits().midpoint(b.abs().to_bits())).copysign(a + b)
}

/// The places where any of some quantities changes sign. Each one's roots become probes for the
/// next, which may depend on it: (x − 5)² < 0.01 changes sign only close to the root of x − 5.
pub async fn roots(signs: &dyn Fn(f64, &mut Vec<f64>), hints: &[f64], meter: &Meter) -> Vec<f64> {
    let mut values = Vec::new();
    signs(0.0, &mut values);
    let count = values.len();
    if count == 0 {
        return values;
    }
    // Each probe's place, and where its values begin in the table.
    let (mut probes, mut table) = (vec![(0.0, 0)], values.clone());
    let mut sample = |x: f64, table: &mut Vec<f64>| {
        signs(x, &mut values);
        table.extend(&values);
        (x, (table.len() - count) as u32)
    };
    for x in [-1e120, -1.3, 0.7, 1e120].into_iter().chain(hints.iter().copied()) {
        probes.push(sample(x, &mut table));
        meter.rest().await;
    }
    math::sort(&mut probes);
    let mut roots = Vec::new();
    for quantity in 0..count {
        let value = |probe: (f64, u32), table: &[f64]| table[probe.1 as usize + quantity];
        let mut found = Vec::new();
        // A ripple has roots without end. Those nearest to zero go first.
        let middle = probes.partition_point(|probe| probe.0 < 0.0);
        let outward =
            (1..probes.len()).flat_map(|step| [middle + step - 1, middle.wrapping_sub(step)]);
        for pair in outward.filter_map(|index| probes.get(index..index.checked_add(2)?)) {
            let (mut low, mut high) = (pair[0], pair[1]);
            let (mut at_low, mut at_high) = (value(low, &table), value(high, &table));
            if at_low == 0.0 || at_high == 0.0 {
                if at_low != at_high {
                    roots.push(if at_low == 0.0 { low.0 } else { high.0 });
                }
                continue;
            }
            let changes_sign = at_low < 0.0 && at_high > 0.0 || at_low > 0.0 && at_high < 0.0;
            if !changes_sign || roots.len() >= MOST_ROOTS {
                continue;
            }
            // Most quantities are straight lines, for which the secant is right at once.
            let mut round = 0;
            while low.0.next_up() < high.0 && at_low != 0.0 {
                let (near, at_near) =
                    if at_low.abs() < at_high.abs() { (low.0, at_low) } else { (high.0, at_high) };
                let secant = near - at_near * ((high.0 - low.0) / (at_high - at_low));
                let x = if secant.is_finite() && (round < 3 || round % 2 == 0) {
                    secant.clamp(low.0.next_up(), high.0.next_down())
                } else {
                    between(low.0, high.0)
                };
                let probe = sample(x, &mut table);
                let at_probe = value(probe, &table);
                if at_probe == 0.0 || (at_probe < 0.0) == (at_low < 0.0) {
                    (low, at_low) = (probe, at_probe);
                } else {
                    (high, at_high) = (probe, at_probe);
                }
                round += 1;
            }
            roots.push(if at_low.abs() <= at_high.abs() { low.0 } else { high.0 });
            found.extend([low, high]);
            meter.rest().await;
        }
        if !found.is_empty() {
            probes.extend(found);
            math::sort(&mut probes);
        }
    }
    roots
}

/// What a search of the line found.
pub struct Search {
    /// In order.
    pub breaks: Vec<f64>,
    /// The highest probe, if any was in the support.
    pub highest: Option<super::Point>,
}

impl<P: Profile> Job<'_, P> {
    /// Adds the edges of the support and the peaks to the breaks that are known already.
    pub(super) async fn search(&self, known: &[f64], hints: &[f64]) -> Search {
        let known = self.tidied(known);
        let probes: Vec<f64> = blind_probes(self.rule.unit).chain(hints.iter().copied()).collect();
        let probes = self.tidied(&probes);
        let mut search = Search { breaks: known.clone(), highest: None };
        for gap in 0..=known.len() {
            let (left, right) = (gap.checked_sub(1).map(|gap| known[gap]), known.get(gap).copied());
            let room = right.unwrap_or(f64::MAX) - left.unwrap_or(f64::MIN);
            let margin = |at: f64| (at.abs() * 2f64.powi(-34)).max(1e-30).min(0.25 * room);
            let first = left.map(|left| left + margin(left));
            let last = right.map(|right| right - margin(right));
            let is_inside =
                |x: &f64| first.is_none_or(|first| first < *x) && last.is_none_or(|last| *x < last);
            let mut xs: Vec<f64> =
                first.into_iter().chain(probes.iter().copied().filter(is_inside)).collect();
            if let (&[first], Some(last)) = (&xs[..], last) {
                xs.push(0.5 * (first + last));
            }
            xs.extend(last);
            let mut samples = Vec::with_capacity(xs.len());
            for x in xs {
                let point = self.profile.at(x).await;
                if point.log > search.highest.map_or(f64::NEG_INFINITY, |highest| highest.log) {
                    search.highest = Some(point);
                }
                if point.is_resolved() {
                    samples.push((x, point.log));
                }
            }
            self.meter.rest().await;
            self.add_edges(&mut samples, &mut search.breaks).await;
            self.add_peaks(&samples, [left.is_some(), right.is_some()], &mut search.breaks).await;
        }
        if search.breaks.is_empty() {
            search.breaks.push(0.0);
        }
        search.breaks = self.tidied(&search.breaks);
        search
    }

    /// Whether two of these places differ, but by too little to integrate between them.
    pub(super) fn are_crowded(&self, places: &[f64]) -> bool {
        let is_close = |pair: &[(f64, u32)]| {
            (0.0..1024.0 * self.nearest(pair[1].0)).contains(&(pair[1].0 - pair[0].0).next_down())
        };
        math::sorted(places).windows(2).any(is_close)
    }

    /// In order, and without any that is too close to the one before to be told from it.
    fn tidied(&self, places: &[f64]) -> Vec<f64> {
        let mut tidy: Vec<f64> = Vec::with_capacity(places.len());
        for (x, _) in math::sorted(places) {
            let x = if x.abs() < 4096.0 * self.nearest(0.0) { 0.0 } else { x };
            let is_apart = tidy.last().is_none_or(|last| x - last > 1024.0 * self.nearest(x));
            if is_apart && x.abs() < 1e-12 * self.horizon {
                tidy.push(x);
            }
        }
        tidy
    }

    /// Each edge joins the samples too, so that a peak between it and the next one is found.
    async fn add_edges(&self, samples: &mut Vec<(f64, f64)>, breaks: &mut Vec<f64>) {
        for index in (1..samples.len()).rev() {
            let (left, right) = (samples[index - 1], samples[index]);
            if left.1.is_finite() == right.1.is_finite() {
                continue;
            }
            let (mut last, mut outside) =
                if left.1.is_finite() { (left, right.0) } else { (right, left.0) };
            let mut inside = last.0;
            // Where log π is already vast, it does not matter just where it turns to −∞.
            while last.1 > -1e100 && ![inside, outside].contains(&between(inside, outside)) {
                let x = between(inside, outside);
                let point = self.profile.at(x).await;
                if !point.is_resolved() {
                    inside = x;
                } else if point.log.is_finite() {
                    (inside, last) = (x, (x, point.log));
                } else {
                    outside = x;
                }
                self.meter.rest().await;
            }
            // Nor is the place where a narrow support merely sinks below the rounding error.
            let is_sharp = (last.0 - outside).abs() < 1e-6 * outside.abs() + self.nearest(0.0);
            if last.1 <= -1e100
                || is_sharp
                || self.is_resolved_beside(outside, last.0 - outside).await
            {
                breaks.push(outside);
                samples.insert(index, last);
            }
        }
    }

    async fn is_resolved_beside(&self, edge: f64, direction: f64) -> bool {
        let point =
            self.profile.at(edge + (1e-6 * edge.abs()).max(1e-30).copysign(direction)).await;
        point.is_resolved() && point.log.is_finite()
    }

    /// `is_closed` says at which ends the samples stop at a break, and not just far out.
    async fn add_peaks(&self, samples: &[(f64, f64)], is_closed: [bool; 2], breaks: &mut Vec<f64>) {
        for (index, &top) in samples.iter().enumerate().filter(|(_, top)| top.1.is_finite()) {
            let neighbour = |index: Option<usize>, is_closed: bool| match index
                .and_then(|index| samples.get(index))
            {
                Some(&sample) if sample.1.is_finite() => Some(sample),
                Some(_) => Some(top),
                None => is_closed.then_some(top),
            };
            let left = neighbour(index.checked_sub(1), is_closed[0]);
            let (Some(left), Some(right)) = (left, neighbour(Some(index + 1), is_closed[1])) else {
                continue;
            };
            if (left == top || left.1 < top.1) && right.1 <= top.1 {
                breaks.extend(self.peak([left, top, right]).await);
            }
            self.meter.rest().await;
        }
    }

    /// Closes in on a peak until both ends are nearly as high. `None` if the peak is at an end.
    async fn peak(&self, [mut left, mut top, mut right]: [(f64, f64); 3]) -> Option<f64> {
        let ends = [left, right].map(|end| Some(end.0).filter(|_| end == top));
        let is_near_top =
            |end: (f64, f64), top: (f64, f64)| top.1 - end.1 < 0.5 + 1e-13 * top.1.abs();
        for _ in 0..200 {
            let goes_right = match (is_near_top(left, top), is_near_top(right, top)) {
                (true, true) => break,
                (false, false) => right.0 - top.0 > top.0 - left.0,
                (is_left_done, _) => is_left_done,
            };
            let far = if goes_right { right } else { left };
            // Toward a break the search goes faster: it is usually a pole, or the peak itself.
            let share = if ends.contains(&Some(top.0)) { 0.1 } else { 0.382 };
            let x = top.0 + share * (far.0 - top.0);
            if x == top.0 {
                break;
            }
            let probe = (x, self.profile.at(x).await.log);
            match (probe.1 > top.1, goes_right) {
                (true, true) => (left, top) = (top, probe),
                (true, false) => (right, top) = (top, probe),
                (false, true) => right = probe,
                (false, false) => left = probe,
            }
        }
        Some(top.0).filter(|_| !ends.contains(&Some(left.0)) && !ends.contains(&Some(right.0)))
    }
}
