//! Brings a start in from far out. A random start may lie a million log units below the posterior,
//! and a climb covers that in a hundredth of the evaluations that a warm-up would need.

use crate::density::Density;
use crate::math::{self, dot};
use crate::task::Effort;

const MOST_STEPS: usize = 250;
/// How many earlier steps shape the next.
const MEMORY: usize = 12;

struct Place {
    x: Vec<f64>,
    log_p: f64,
    gradient: Vec<f64>,
}

/// The first point of the climb that is not far below its top, so that starts stay spread out.
pub async fn approach(density: &dyn Density, start: Vec<f64>) -> Vec<f64> {
    let (size, mut effort) = (start.len() as f64, Effort::default());
    let mut at = async |x: Vec<f64>| {
        let mut gradient = vec![0.0; x.len()];
        let log_p = density.gradient(&x, &mut gradient);
        effort.spend(density.cost() + 30 * x.len()).await;
        Place { x, log_p, gradient }
    };
    let (mut path, mut has_top) = (vec![at(start).await], false);
    while path.len() < MOST_STEPS && !has_top {
        let (here, direction) = (&path[path.len() - 1], direction(&path));
        let rise = dot(&direction, &here.gradient);
        let (mut best, mut length): (Option<Place>, f64) = (None, 1.0);
        // Shorter until it rises, or longer for as long as the slope stays steep.
        for _ in 0..40 {
            let mut x = here.x.clone();
            math::add_scaled(&mut x, length, &direction);
            let next = at(x).await;
            let has_risen = next.log_p
                > best.as_ref().map_or(here.log_p + 1e-4 * length * rise, |best| best.log_p);
            let is_steep = dot(&direction, &next.gradient) > 0.5 * rise && length >= 1.0;
            let is_over = if has_risen { !is_steep } else { best.is_some() };
            best = if has_risen { Some(next) } else { best };
            if is_over {
                break;
            }
            length *= if has_risen { 3.0 } else { 0.25 };
        }
        let gain = best.as_ref().map_or(0.0, |best| best.log_p - here.log_p);
        has_top = gain < 1e-7 && rise < 1e-4;
        let Some(best) = best else { break };
        path.push(best);
    }
    let top = path[path.len() - 1].log_p;
    let near = path.iter().position(|place| top - place.log_p < 5.0 + 2.0 * size).unwrap_or(0);
    path.swap_remove(near).x
}

/// Limited-memory BFGS (Nocedal 1980).
fn direction(path: &[Place]) -> Vec<f64> {
    let difference =
        |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<f64>>();
    let mut direction = path[path.len() - 1].gradient.clone();
    let mut steps = Vec::new();
    for pair in path.windows(2).rev().take(MEMORY) {
        let (step, change) =
            (difference(&pair[1].x, &pair[0].x), difference(&pair[0].gradient, &pair[1].gradient));
        let curvature = dot(&step, &change);
        if curvature > 0.0 {
            let weight = dot(&step, &direction) / curvature;
            math::add_scaled(&mut direction, -weight, &change);
            steps.push((step, change, curvature, weight));
        }
    }
    let scale = match steps.first() {
        Some((_, change, curvature, _)) => curvature / dot(change, change),
        None => 1.0 / (1.0 + dot(&direction, &direction).sqrt()),
    };
    direction.iter_mut().for_each(|entry| *entry *= scale);
    for (step, change, curvature, weight) in steps.iter().rev() {
        let back = dot(change, &direction) / curvature;
        math::add_scaled(&mut direction, weight - back, step);
    }
    direction
}
