//! Recognises a random-walk Metropolis chain whose repeats were left out.
//!
//! Its histogram can be all but right, yet its moves give it away. Whatever the symmetric proposal,
//! an accepted move x → x + d lies, given d, at x with density ∝ min(π(x), π(x + d)). That law is
//! tested by sliding each move to places nearby. Right samplers that never repeat follow other
//! laws, most of them near √(π(x) π(x + d)), which here is called the smooth law.

use super::estimate::{Estimate, Series};
use super::kept::{Kept, SAMPLE, Sample, picks, quantile, squash};
use super::{Claim, barker};
use crate::task::Effort;

/// How far a move is slid, in median lengths of a move: along its own line, and along that of an
/// unrelated move. Each slide has its opposite.
const ALONG: [f64; 4] = [-1.0, -0.3, 0.3, 1.0];
const ACROSS: [f64; 2] = [-0.6, 0.6];
/// The median length counts for no more than this many spreads.
const LONGEST_SLIDE: f64 = 1.2;
/// If a short slide would be taken less often than this, the test has no power.
const USEFUL_CHANCE: f64 = 0.15;
const MOST_MOVES: usize = 40_000;
const FEWEST_MOVES: usize = 500;
/// About how many nanoseconds may go into log π.
const BUDGET: usize = 300_000_000;
/// The law fits if no residual has a larger z-score.
const FIT_Z: f64 = 3.5;
/// A fit is proof only at this ESS, with the smooth law this many standard errors away, and with no
/// z-score this large toward either of the two nearest right samplers.
const PROOF_ESS: f64 = 1300.0;
const SEPARATION: f64 = 7.0;
const LEANING_Z: f64 = 2.5;
/// Among the shorter half of the proposals, as shares of the longest, a normal step has a mean no
/// lower than this. Shrinking a slice piles up short ones.
const FLAT_MEAN: f64 = 0.48;
const PEAKED_Z: f64 = 1.0;
/// Fewer repeats than this may all come from rounding.
pub const HARDLY_ANY_REPEATS: f64 = 0.02;
/// With more repeats than this, none can be missing.
const MANY_REPEATS: f64 = 0.2;

/// The share of the draws that repeat the one before.
pub async fn repeat_share(kept: &Kept<'_>) -> f64 {
    let (mut repeats, mut effort) = (0, Effort::default());
    for index in 0..kept.count {
        repeats += usize::from(kept.is_repeat(index));
        effort.spend(8 + 2 * kept.dimension()).await;
    }
    repeats as f64 / (kept.count - kept.chains).max(1) as f64
}

/// The finding that the moves fit the law of accepted proposals, and that the repeats are missing.
pub struct AcceptedOnly {
    /// The least share of repeats that a Metropolis chain with these moves would have.
    pub repeats_due: f64,
    /// Whether the moves are enough to rule out right samplers, with no other sign.
    pub is_proof: bool,
}

pub async fn accepted_only(
    kept: &Kept<'_>,
    claim: &Claim,
    repeats: f64,
    ess: f64,
) -> Option<AcceptedOnly> {
    let log_pi = claim.log_pi.as_ref().filter(|_| repeats < MANY_REPEATS)?;
    let cost = 14 * claim.cost_per_draw() + 600;
    let is_move = |&index: &usize| kept.follows(index) && !kept.is_repeat(index);
    let moves: Vec<usize> =
        picks(kept.count, MOST_MOVES.min(BUDGET / cost)).filter(is_move).collect();
    if moves.len() < FEWEST_MOVES {
        return None;
    }
    let (mut effort, mut lengths) = (Effort::default(), Vec::new());
    for &index in &moves {
        lengths.push(length(kept, index));
        effort.spend(20 * kept.dimension()).await;
    }
    let typical = sample_quantile(&lengths, 0.5);

    let mut residuals = vec![Series::new(moves.len()); 8];
    let mut smooth_gap_by_length = 0.0;
    let (mut rejections, mut chances, mut point) = (0.0, 0.0, kept.point(0));
    for (number, (&index, &length)) in moves.iter().zip(&lengths).enumerate() {
        let ends = [kept.point(index - 1), kept.point(index)];
        let mut slid = |guide: usize, slide: f64| {
            let (index, factor) =
                (moves[guide], slide * typical.min(LONGEST_SLIDE) / lengths[guide]);
            Ends::new(ends.each_ref().map(|end| {
                for (axis, x) in point.iter_mut().enumerate() {
                    *x = end[axis] + factor * change(kept, axis, index);
                }
                log_pi(&point).max(f64::NEG_INFINITY)
            }))
        };
        let here = slid(number, 0.0);
        if here.gap.is_finite() {
            let along = ALONG.map(|slide| slid(number, slide));
            let across = ACROSS.map(|slide| slid((number + moves.len() / 2) % moves.len(), slide));
            // The laws differ most in how the place of a move depends on its length.
            let excess = (length - typical) / (length + typical);
            let plain = here.residuals(&along, 0.0);
            let by_length = plain.map(|value| excess * value);
            let sideways = here.residuals(&across, 0.0)[0];
            // Half the moves go downhill, and each stands for e^gap − 1 that were refused.
            let refused = 0.5 * (here.gap.min(3.0).exp() - 1.0);
            let peak =
                f64::from(length < typical) * (1.0 + refused) * (FLAT_MEAN - length / typical);
            let values = plain.into_iter().chain(by_length).chain([sideways, peak]);
            residuals.iter_mut().zip(values).for_each(|(series, value)| series.add(number, value));
            smooth_gap_by_length += excess * here.residuals(&along, 0.5)[1] / moves.len() as f64;
            chances += barker(along[1].lower - here.lower);
            rejections += refused;
        }
        effort.spend(cost).await;
    }

    if chances < USEFUL_CHANCE * moves.len() as f64 {
        return None;
    }
    let mut estimates = Vec::new();
    for series in &residuals {
        estimates.push(series.estimate().await);
    }
    let peak = estimates.pop()?;
    let fits = estimates.iter().all(|estimate| estimate.z(0.0, f64::INFINITY) < FIT_Z);
    let [_, _, relative_gap, level_by_length, gap_by_length, _, _] = estimates[..] else {
        return None;
    };
    // A slice sampler raises the first of these, and a thinned walk the second.
    let leans = |estimate: Estimate| estimate.mean > LEANING_Z * estimate.standard_error();
    let is_proof = ess > PROOF_ESS
        && !leans(relative_gap)
        && !leans(level_by_length)
        && peak.mean < PEAKED_Z * peak.standard_error()
        && smooth_gap_by_length - gap_by_length.mean > SEPARATION * gap_by_length.standard_error();
    let repeats_due = rejections / (rejections + moves.len() as f64);
    // Rounding makes a few repeats where there were none.
    (fits && repeats < 0.2 * repeats_due).then_some(AcceptedOnly { repeats_due, is_proof })
}

/// log π at the two ends of a move.
struct Ends {
    lower: f64,
    gap: f64,
}

impl Ends {
    fn new([first, second]: [f64; 2]) -> Self {
        Self { lower: first.min(second), gap: (first - second).abs() }
    }

    /// The expected change in level, in gap and in relative gap under a Barker step to each other
    /// place. All have mean zero if moves lie with log density `lower + upper_weight * gap`.
    fn residuals(&self, elsewhere: &[Self], upper_weight: f64) -> [f64; 3] {
        let mut residuals = [0.0; 3];
        for other in elsewhere.iter().filter(|other| other.gap.is_finite()) {
            let (rise, widening) = (other.lower - self.lower, other.gap - self.gap);
            let chance = barker(rise + upper_weight * widening);
            residuals[0] += chance * squash(rise);
            residuals[1] += chance * squash(widening);
            residuals[2] += chance * widening / (other.gap + self.gap + 1e-6);
        }
        residuals
    }
}

fn change(kept: &Kept, axis: usize, index: usize) -> f64 {
    kept.value(axis, index) - kept.value(axis, index - 1)
}

/// The length of the move that ends at a draw, with each coordinate in units of its spread.
pub fn length(kept: &Kept, index: usize) -> f64 {
    let part = |axis: usize| change(kept, axis, index) / kept.samples[axis].spread;
    (0..kept.dimension()).map(|axis| part(axis).powi(2)).sum::<f64>().sqrt()
}

/// Takes at least one value.
pub fn sample_quantile(values: &[f64], share: f64) -> f64 {
    let sample: Vec<f64> = picks(values.len(), SAMPLE).map(|at| values[at]).collect();
    quantile(&Sample::new(&sample).sorted, share)
}
