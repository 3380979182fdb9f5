//! Whether a typed proposal, in one dimension, can take the chain to all of the target.

use crate::math;
use crate::run::Row;
use crate::sampler::Offer;

/// A wall is placed to this many halvings of the histogram's range.
const HALVINGS: i32 = 30;
/// A proposal that is still gaining ground after so many moves is only slow.
const MOST_MOVES: usize = 100;

/// The target's probability beyond the farthest points to which there is a way, and a way back.
pub fn out_of_reach(row: &Row) -> Option<f64> {
    let configuration = row.configuration.as_ref().filter(|own| own.start.len() == 1)?;
    let (offer, marginal) = (configuration.candidate.as_ref()?, row.marginal(0).ok()?);
    let (step, (low, high)) = (configuration.options.step(), marginal.bins.range());
    let leads = |from: f64, to: f64| offer.log_density(&[from], step, &[to]) > f64::NEG_INFINITY;
    let seen = row.draws().summary(0);
    let mut ends = [seen.min, seen.max];
    for _ in 0..MOST_MOVES {
        let before = ends;
        for (side, span) in [low - high, high - low].into_iter().enumerate() {
            let mut places = (0..HALVINGS).map(|halved| before[side] + span / 2f64.powi(halved));
            let is_open = |&to: &f64| before.iter().any(|&from| leads(from, to) && leads(to, from));
            if (low..=high).contains(&before[side]) {
                ends[side] = places.find(is_open).unwrap_or(before[side]);
            }
        }
        if ends == before {
            let [first, last] = ends.map(marginal.bins.slot());
            return Some(1.0 - math::sum(marginal.mass.get(first..=last)?));
        }
    }
    None
}
