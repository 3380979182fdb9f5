//! Finds where a two-dimensional density is high.

use super::line::Line;
use super::outline;
use super::plane::{LogPi, on_axis};
use crate::task::Meter;

pub struct Maximum {
    pub point: [f64; 2],
    /// The density's width there, along each axis.
    pub scales: [f64; 2],
    /// Other points that were seen to be nearly as high.
    pub rivals: Vec<[f64; 2]>,
}

/// From the best of many probes, by searching along lines.
pub async fn climb(log_pi: LogPi<'_>, landmarks: &[f64], meter: &Meter) -> Option<Maximum> {
    let mut probes = outline::probes(&landmarks[..landmarks.len().min(12)], 1);
    probes.retain(|x| x.abs() < 1e9 && (x.abs() > 1e-7 || *x == 0.0));
    let mut seen = Vec::new();
    for &x in &probes {
        let tried = probes.iter().map(|&y| (log_pi([x, y]), [x, y]));
        seen.extend(tried.filter(|probe| probe.0.is_finite()));
        meter.rest().await;
    }
    // Poles sit at zero and just beside it; a small penalty prefers an ordinary point.
    let merit = |(log_pi, [x, y]): (f64, [f64; 2])| {
        log_pi + (x.abs().clamp(1e-20, 1.0) * y.abs().clamp(1e-20, 1.0)).ln()
    };
    let best = seen
        .iter()
        .map(|&probe| (merit(probe), probe.1))
        .reduce(|a, b| if b.0 > a.0 { b } else { a });
    let (mut point, mut scales, mut trail) = (best?.1, [1.0; 2], Vec::new());
    for sweep in 0..3 {
        for axis in 0..2 {
            let along = |value: f64| log_pi(on_axis(axis, value, point[1 - axis]));
            let line = Line::survey(&along, &[landmarks, &[point[axis]]].concat(), meter).await?;
            (point[axis], scales[axis]) = (line.start, line.scale);
        }
        trail.push(point);
        if sweep == 1 && trail[0] == point {
            break;
        } else if sweep == 1 {
            // Two sweeps zigzag up a ridge, so the line through their ends runs along it.
            let on_ridge =
                |t: f64| [0, 1].map(|axis| trail[1][axis] + t * (trail[1][axis] - trail[0][axis]));
            let ridge = Line::survey(&|t| log_pi(on_ridge(t)), &[], meter).await;
            point = on_ridge(ridge.map_or(0.0, |ridge| ridge.start));
        }
    }
    let high = log_pi(point) - 6.0;
    Some(Maximum {
        point,
        scales,
        rivals: seen.iter().filter(|probe| probe.0 > high).map(|probe| probe.1).collect(),
    })
}
