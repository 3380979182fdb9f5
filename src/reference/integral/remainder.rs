//! What lies beyond the last point that can be computed: next to a pole, or far out in a tail.
//! There a density is usually a power of the distance, and the rest follows from its exponent.

/// What is known of an integral.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Fate {
    Finite,
    Unknown,
    Infinite,
}

#[derive(Debug, Clone, Copy)]
pub struct Remainder {
    pub fate: Fate,
    /// The logarithm of its size, if it is finite.
    pub log: f64,
    /// How far off that may be, as a share of itself.
    pub doubt: f64,
}

/// Rounding can tilt an exponent by this much.
const LEVEL: f64 = 2e-5;

impl Remainder {
    pub const NOTHING: Self = Self { fate: Fate::Finite, log: f64::NEG_INFINITY, doubt: 0.0 };

    pub const fn of(fate: Fate) -> Self {
        Self { fate, ..Self::NOTHING }
    }

    /// From the log of the integrand per unit of log distance at three rungs, the outermost last.
    pub fn beyond([first, second, last]: [f64; 3], spacings: [f64; 2], is_tail: bool) -> Self {
        if last == f64::NEG_INFINITY {
            return Self::NOTHING;
        }
        let (earlier, later) = ((second - first) / spacings[0], (last - second) / spacings[1]);
        if later < -LEVEL {
            // If the fall is steepening, the remainder is at most what this slope gives.
            let change = (earlier - later).abs() / -later;
            let doubt = if earlier > later { (10.0 * change).min(1.0) } else { 10.0 * change };
            // A slow fall reaches so far that even a slight bend decides its size.
            let doubt = doubt.max((3.0 * change / (spacings[1] * -later)).min(1.0));
            return Self { fate: Fate::Finite, log: last - (-later).ln(), doubt };
        }
        // A rise that is slowing may yet turn into a fall, as a lognormal's does.
        let is_steady = later >= earlier - LEVEL && earlier > -0.01;
        let is_steep = is_tail && later > 0.0 && earlier + later > 0.6;
        Self::of(if is_steady || is_steep { Fate::Infinite } else { Fate::Unknown })
    }
}
