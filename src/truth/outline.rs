//! Finds the peaks and edges of a one-dimensional density, wherever and however narrow they are.

use crate::math;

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

/// `log_pi` must give −∞, not NaN, outside the support.
pub fn find(log_pi: &dyn Fn(f64) -> f64, landmarks: &[f64]) -> Outline {
    let mut xs = probes(landmarks, 8);
    xs.extend(math::spaced((-20.0, 20.0), 256));
    let mut points = with_more(log_pi, Vec::new(), &mut xs);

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
    }
    points = with_more(log_pi, points, &mut xs);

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
    }
    Outline { points: with_more(log_pi, points, &mut xs), peaks }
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
fn with_more(
    log_pi: &dyn Fn(f64) -> f64,
    points: Vec<(f64, f64)>,
    xs: &mut Vec<f64>,
) -> Vec<(f64, f64)> {
    let mut merged = Vec::with_capacity(points.len() + xs.len());
    let mut known = points.into_iter().peekable();
    for (x, _) in math::sorted(&std::mem::take(xs)) {
        merged.extend(std::iter::from_fn(|| known.next_if(|point| point.0 <= x)));
        if x.abs() <= HORIZON && merged.last().is_none_or(|last| last.0 != x) {
            merged.push((x, log_pi(x)));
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
