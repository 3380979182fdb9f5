//! One pass over every draw of a coordinate.

use super::estimate::Series;
use super::kept::Kept;
use super::modes::Visits;
use crate::math;
use crate::reference::Marginal;
use crate::task::Effort;
use std::ops::Range;

/// The core ends at the last edges of bins that the run has crossed this often, out or back.
const CORE_CROSSINGS: i32 = 20;
/// A tail is sticky if the chain holds still this many times longer there than it does on the whole.
const STICKY: f64 = 2.0;

pub struct Tally {
    /// The draws in each slot, for one block of a `Series` after another.
    pub counts: Vec<f64>,
    /// The draws' places among themselves, which show how they mix even within a single slot.
    pub own_score: Series,
    pub visits: Visits,
    /// The slots that the run has explored well, whatever it has missed beyond them.
    pub core: Range<usize>,
    /// For each slot, the draws in it that differ from the one before.
    arrivals: Vec<f64>,
    pub mean: f64,
    pub sd: f64,
    /// The mean, in squared bin widths.
    pub squared_move: f64,
    /// The indices of the lowest and the highest draw.
    pub extremes: [usize; 2],
}

impl Tally {
    pub async fn new(kept: &Kept<'_>, axis: usize, truth: &Marginal) -> Self {
        let (sample, slots, slot_of) = (&kept.samples[axis], truth.mass.len(), truth.bins.slot());
        // Rounding can push a draw just past the end of the support.
        let first = truth.mass.iter().position(|&mass| mass > 0.0).unwrap_or(0);
        let last = truth.mass.iter().rposition(|&mass| mass > 0.0).unwrap_or(0);

        let mut own_score = Series::new(kept.count);
        let mut counts = vec![0.0; own_score.sums.len() * slots];
        let (mut visits, mut effort) = (Visits::new(truth), Effort::default());
        let (mut sum, mut sum_of_squares, mut squared_moves, mut previous) = (0.0, 0.0, 0.0, 0.0);
        let (mut lowest, mut highest, mut extremes) = (f64::INFINITY, f64::NEG_INFINITY, [0, 0]);
        // A move adds to every edge that it crosses, so only the differences are kept.
        let (mut crossings, mut previous_slot) = (vec![0; slots], 0);
        let mut arrivals = vec![0.0; slots];
        for index in 0..kept.count {
            let (value, follows) = (kept.value(axis, index), kept.follows(index));
            let slot = slot_of(value).max(first).min(last);
            counts[own_score.block(index) * slots + slot] += 1.0;
            own_score.add(index, sample.score(value));
            arrivals[slot] += f64::from(value != previous);
            visits.record(slot, follows);
            sum += value - sample.median;
            sum_of_squares += (value - sample.median).powi(2);
            if follows {
                squared_moves += ((value - previous) / truth.bins.width).powi(2);
                crossings[slot.min(previous_slot)] += 1;
                crossings[slot.max(previous_slot)] -= 1;
            }
            (previous, previous_slot) = (value, slot);
            if value < lowest {
                (lowest, extremes[0]) = (value, index);
            }
            if value > highest {
                (highest, extremes[1]) = (value, index);
            }
            effort.spend(30).await;
        }
        let (mut core, mut crossed) = (slots..0, 0);
        for (slot, change) in crossings.iter().enumerate() {
            crossed += change;
            if crossed >= CORE_CROSSINGS {
                core = core.start.min(slot + 1)..slot + 1;
            }
        }
        let count = kept.count as f64;
        Self {
            counts,
            own_score,
            visits,
            core,
            arrivals,
            mean: sample.median + sum / count,
            sd: (sum_of_squares / count - (sum / count).powi(2)).abs().sqrt(),
            squared_move: squared_moves / count,
            extremes,
        }
    }

    /// A right chain whose proposals seldom reach a tail makes up for that by staying there. The
    /// longest stays are then so rare that most runs have none.
    pub fn has_sticky_tail(&self, shares: &[f64]) -> bool {
        let stay = |slots: Range<usize>| {
            math::sum(&shares[slots.clone()]) / math::sum(&self.arrivals[slots])
        };
        let is_sticky = |tail| stay(tail) > STICKY * stay(0..shares.len());
        !self.core.is_empty()
            && (is_sticky(0..self.core.start) || is_sticky(self.core.end..shares.len()))
    }
}
