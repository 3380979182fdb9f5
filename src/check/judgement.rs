//! What can be said of someone's draws. `found` is her figure, and `expected` the true one.

use crate::bins::Range;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Judgement {
    /// `resolution` is the shift, and the error of spread, that would nearly always have been seen,
    /// as shares of the interquartile range. A finite chain has neither.
    Consistent {
        ess: f64,
        resolution: Option<[f64; 2]>,
    },
    /// `needed` is a rough number of draws for each chain, if the run gives any ground for one.
    TooShort {
        ess: f64,
        needed: Option<u64>,
        reason: Shortfall,
    },
    Wrong {
        axis: usize,
        departure: Departure,
        slip: Option<Slip>,
    },
}

/// Why a run is too short to judge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shortfall {
    LowEss,
    /// There are many chains, and each is too short to forget its start.
    ShortChains,
    /// A coordinate never changes.
    Frozen {
        axis: usize,
    },
    /// Only this share of the draws differ from the one before.
    Stuck {
        moving: f64,
    },
    /// A mode, or a state of a finite chain, was entered too seldom to weigh it.
    RareMode {
        axis: usize,
        centre: f64,
        visits: usize,
    },
    /// A coordinate's last digit is worth `unit`, which is much of the target's spread.
    Rounded {
        axis: usize,
        unit: f64,
    },
    /// The moves are so short beside the target's tails that a large error could hide.
    Coarse,
    /// The draws are off, and only a tail that a right chain could have missed would excuse it.
    Unsettled {
        axis: usize,
        departure: Departure,
    },
    /// Too little is left after the way in from a far start.
    FarStart,
}

/// How the draws differ from the target.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Departure {
    Mean {
        found: f64,
        expected: f64,
    },
    Sd {
        found: f64,
        expected: f64,
    },
    /// The share of the draws in a range, either end of which may be infinite. A state of a finite
    /// chain is both ends of its range.
    Share {
        range: Range,
        found: f64,
        expected: f64,
    },
    /// The share of the draws in a mode.
    Weight {
        centre: f64,
        found: f64,
        expected: f64,
    },
    /// The share of the draws that repeat the one before. `expected` is a lower bound.
    Repeats {
        found: f64,
        expected: f64,
    },
    /// The chain comes back to one exact value, again and again.
    Pile {
        value: f64,
        found: f64,
    },
    /// A draw where the target has no probability. Both count from 0, and a lone chain has no number.
    Impossible {
        chain: Option<usize>,
        draw: usize,
        value: f64,
    },
    FarStart {
        start: f64,
        bulk: Range,
    },
    Drift {
        reached: f64,
        bulk: Range,
    },
    /// This share of the draws are pressed against the edge of the support, as `reached` is.
    Collapse {
        reached: f64,
        found: f64,
    },
    /// Each coordinate looks right, but not given the others.
    Dependence,
}

/// A mistake in the sampler that would explain a departure.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Slip {
    NoRepeats,
    MissingHastings,
    /// The spread is √σ where it should be σ.
    SdAsVariance,
    /// The spread is σ² where it should be σ.
    VarianceAsSd,
    /// Without this many draws at the start of each chain, no clear fault is left.
    BurnIn {
        draws: usize,
    },
    AlwaysAccepts,
    /// A Gibbs sampler that updates each coordinate from the old value of the other.
    StaleGibbs,
}
