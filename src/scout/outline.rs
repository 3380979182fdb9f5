//! Finds the peaks and edges of a one-dimensional density, wherever and however narrow they are.

use crate::math;
use crate::task::Meter;

/// No probability is looked for beyond this distance from zero.
pub const HORIZON: f64 = 1e15;
const MOST_FEATURES: usize = 48;

pub struct Peak {
    pub x: f64,
    pub log_pi: f64,
    /// The distance at which the density has fallen as a normal's does in one standard deviation.
    pub width: f64,
    pub on_edge: bool,
}

pub struct Outline {
    /// Points with their log π, in order, and closest together at peaks and edges.
    pub points: Vec<(f64, f64)>,
    pub peaks: Vec<Peak>,
}

/// The peaks that hold real probability.
pub struct Modes {
    /// Heaviest first.
    pub places: Vec<f64>,
    /// The size of the finest feature.
    pub scale: f64,
    /// The heaviest, unless it is on an edge. Of twins, the right-hand one, as for the wells.
    pub top: Option<f64>,
}

impl Outline {
    pub fn modes(&self, log_z: f64, quantile: &dyn Fn(f64) -> f64) -> Modes {
        let spread = (quantile(0.75) - quantile(0.25)) / 1.349;
        let lightness: Vec<f64> =
            self.peaks.iter().map(|peak| log_z - peak.log_pi - peak.width.ln()).collect();
        let heavy: Vec<&Peak> = math::sorted(&lightness)
            .iter()
            .filter(|entry| entry.0 < 7.0)
            .map(|entry| &self.peaks[entry.1 as usize])
            .collect();
        let inner = || heavy.iter().filter(|peak| !peak.on_edge);
        let twins = inner().filter(|peak| (peak.log_pi - heavy[0].log_pi).abs() < 1e-6);
        Modes {
            places: heavy.iter().map(|peak| peak.x).collect(),
            scale: inner().fold(spread, |scale, peak| scale.min(peak.width)),
            top: twins.map(|peak| peak.x).reduce(f64::max),
        }
    }
}

/// `log_pi` must give −∞, not NaN, outside the support.
pub async fn find(log_pi: &dyn Fn(f64) -> f64, landmarks: &[f64], meter: &Meter) -> Outline {
    let mut xs = probes(landmarks, 8);
    xs.extend(math::spaced((-20.0, 20.0), 256));
    let mut points = with_more(log_pi, Vec::new(), &mut xs, meter).await;

    let edges = points.windows(2).filter(|pair| pair[0].1.is_finite() != pair[1].1.is_finite());
    for pair in edges.take(MOST_FEATURES) {
        let (inside, outside) =
            if pair[0].1.is_finite() { (pair[0].0, pair[1].0) } else { (pair[1].0, pair[0].0) };
        let (edge, beyond) = math::bisect(inside, outside, &|x| log_pi(x).is_finite());
        // Only an edge at zero has numbers close enough to it for a pole to hide among them.
        let (edge, rungs) =
            if outside == 0.0 && log_pi(edge) > log_pi(inside) { (0.0, 700) } else { (edge, 50) };
        xs.extend([edge, if rungs == 700 { edge } else { beyond }]);
        xs.extend((0..rungs).map(|rung| edge + (inside - edge) * 0.5f64.powi(rung)));
        meter.rest().await;
    }
    points = with_more(log_pi, points, &mut xs, meter).await;

    let is_top = |three: &&[(f64, f64)]| three[1].1 > three[0].1 && three[1].1 >= three[2].1;
    let tops: Vec<_> = points.windows(3).filter(is_top).collect();
    let depths: Vec<f64> = tops.iter().map(|three| -three[1].1).collect();
    let mut peaks: Vec<Peak> = Vec::new();
    for &(_, index) in math::sorted(&depths).iter().take(MOST_FEATURES) {
        let three = tops[index as usize];
        let peak = measure(log_pi, math::maximise(log_pi, (three[0].0, three[2].0), three[1].0));
        // Rounding errors put many tiny tops on one flat peak.
        if peaks.iter().all(|known| (known.x - peak.x).abs() > 0.25 * known.width) {
            let offsets = (-2..60).map(|rung| peak.width * 1.6f64.powi(rung));
            xs.extend(
                offsets.flat_map(|offset| [peak.x - offset, peak.x + offset]).chain([peak.x]),
            );
            peaks.push(peak);
        }
        meter.rest().await;
    }
    Outline { points: with_more(log_pi, points, &mut xs, meter).await, peaks }
}

/// Zero, so many points a decade on either side, the landmarks, and a point between each two.
pub fn probes(landmarks: &[f64], per_decade: i32) -> Vec<f64> {
    let decades = (-15 * per_decade..=15 * per_decade)
        .map(|k| 10f64.powf(f64::from(k) / f64::from(per_decade)));
    let sizes: Vec<f64> =
        landmarks.iter().map(|x| x.abs()).filter(|&x| x < HORIZON).chain([0.0]).collect();
    let sizes = math::sorted(&sizes);
    let between = sizes.windows(2).flat_map(|pair| [0.5 * (pair[0].0 + pair[1].0), pair[1].0]);
    decades.chain(between).flat_map(|x| [-x, x]).chain([0.0]).collect()
}

/// Moves some more places, with their log π, in among the points.
async fn with_more(
    log_pi: &dyn Fn(f64) -> f64,
    points: Vec<(f64, f64)>,
    xs: &mut Vec<f64>,
    meter: &Meter,
) -> Vec<(f64, f64)> {
    let mut merged = Vec::with_capacity(points.len() + xs.len());
    let mut known = points.into_iter().peekable();
    for (x, _) in math::sorted(&std::mem::take(xs)) {
        merged.extend(std::iter::from_fn(|| known.next_if(|point| point.0 <= x)));
        if x.abs() <= HORIZON && merged.last().is_none_or(|last| last.0 != x) {
            merged.push((x, log_pi(x)));
            meter.rest().await;
        }
    }
    merged.extend(known);
    merged
}

fn measure(log_pi: &dyn Fn(f64) -> f64, x: f64) -> Peak {
    let top = log_pi(x);
    let least = (x.abs() * 1e-15).max(1e-200).ln();
    let reach = |side: f64| {
        let (_, beyond) =
            math::bisect(least, HORIZON.ln(), &|log| log_pi(x + side * log.exp()) > top - 0.5);
        (beyond.exp(), log_pi(x + side * beyond.exp()).is_finite())
    };
    let ((left, left_inside), (right, right_inside)) = (reach(-1.0), reach(1.0));
    let on_edge = !left_inside || !right_inside;
    Peak {
        x,
        log_pi: top,
        width: if on_edge { left.max(right) } else { 0.5 * (left + right) },
        on_edge,
    }
}
