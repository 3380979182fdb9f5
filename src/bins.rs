//! The bins of a histogram, and the range that they cover.

pub type Range = (f64, f64);

/// Equal bins. Slot 0 holds what lies below them, and the last slot what lies above.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bins {
    pub low: f64,
    pub width: f64,
    pub count: usize,
}

impl Bins {
    pub fn new((low, high): Range, count: usize) -> Self {
        Self { low, width: (high - low) / count as f64, count }
    }

    /// One for each of the states 1, 2, ….
    pub fn of_states(states: usize) -> Self {
        Self::new((0.5, states as f64 + 0.5), states)
    }

    /// For want of a true curve to resolve.
    pub fn around(bulk: Range) -> Self {
        Self::new(steady_range(bulk, None), 64)
    }

    /// As few as still show a feature of this size.
    pub fn resolving(range: Range, scale: f64) -> Self {
        let count =
            [64, 128].into_iter().find(|&count| (range.1 - range.0) / count as f64 <= scale / 2.0);
        Self::new(range, count.unwrap_or(256))
    }

    pub fn slots(self) -> usize {
        self.count + 2
    }

    pub fn edge(self, index: usize) -> f64 {
        self.low + self.width * index as f64
    }

    pub fn range(self) -> Range {
        (self.low, self.edge(self.count))
    }

    /// Of these values, in each slot.
    pub fn shares(self, values: &[f64]) -> Vec<f64> {
        let (mut shares, slot) = (vec![0.0; self.slots()], self.slot());
        values.iter().for_each(|&value| shares[slot(value)] += 1.0 / values.len() as f64);
        shares
    }

    /// The function from a point to its slot.
    #[inline(always)]
    pub fn slot(self) -> impl Fn(f64) -> usize {
        let (per_unit, last) = (1.0 / self.width, (self.count + 1) as f64);
        move |x| {
            let position = ((x - self.low) * per_unit).floor() + 1.0;
            let position = if position > 0.0 { position } else { 0.0 };
            // A saturating cast is slow in wasm. Adding 2⁵² leaves the integer in the low bits.
            ((if position < last { position } else { last }) + (1u64 << 52) as f64).to_bits() as u32
                as usize
        }
    }
}

/// Of the shares of the slots, those beyond the bins.
pub fn share_outside(shares: &[f64]) -> f64 {
    shares.first().zip(shares.last()).map_or(0.0, |(below, above)| below + above)
}

/// A range around the bulk that changes only in large jumps, so that ticks hold still.
pub fn steady_range((low, high): Range, frame: Option<Range>) -> Range {
    let width = (high - low).max(1e-12 * high.abs()).max(1e-200);
    let power_of_two = |least: f64| 2f64.powi(least.log2().ceil() as i32);
    match frame {
        Some(frame) if frame.0 <= low && high <= frame.1 && width > (frame.1 - frame.0) / 8.0 => {
            frame
        }
        _ if (low + high).abs() < 0.2 * width => {
            (-power_of_two(high.max(-low)), power_of_two(high.max(-low)))
        }
        _ => {
            let unit = power_of_two(width / 8.0);
            ((low / unit).floor() * unit, ((low + width) / unit).ceil() * unit)
        }
    }
}
