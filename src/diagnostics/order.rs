//! Sorts draws without holding up a frame. A radix sort on where each lies between the least and
//! the greatest does nearly all of it; comparisons settle what it cannot tell apart.

use crate::math;
use crate::task::Effort;

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 1 << DIGIT_BITS;
/// The most entries that are sorted by comparison in one breath.
const PIECE: usize = 16_384;

/// The values in rising order, each with the index that it came from.
pub async fn sorted(values: &[f64]) -> Vec<(f64, u32)> {
    let mut effort = Effort::default();
    let place = place_among(values);
    let mut places: Vec<_> = values.iter().map(|&value| place(value)).zip(0..).collect();
    for shift in [0, DIGIT_BITS] {
        effort.spend(5 * values.len()).await;
        places = by_digit(&places, shift);
    }
    let mut order: Vec<_> =
        places.iter().map(|&(_, index)| (values[index as usize], index)).collect();

    let mut start = 0;
    for length in places.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len) {
        if length > 1 {
            sort_in_pieces(&mut order[start..start + length], &mut effort).await;
        }
        start += length;
    }
    order
}

/// A number of two digits that never falls as the value rises. It is 0 throughout if any value is
/// not finite.
fn place_among(values: &[f64]) -> impl Fn(f64) -> u32 + use<> {
    let least = values.iter().copied().min_by(f64::total_cmp).unwrap_or(0.0);
    let greatest = values.iter().copied().max_by(f64::total_cmp).unwrap_or(0.0);
    let last = (DIGITS * DIGITS - 1) as u32;
    let scale = f64::from(last) / (greatest - least);
    move |value| (((value - least) * scale) as u32).min(last)
}

/// Keeps the order of entries with the same digit.
fn by_digit(places: &[(u32, u32)], shift: u32) -> Vec<(u32, u32)> {
    let digit = |place: u32| (place >> shift) as usize % DIGITS;
    let mut next = [0; DIGITS];
    places.iter().for_each(|entry| next[digit(entry.0)] += 1);
    let mut before = 0;
    for count in &mut next {
        before += std::mem::replace(count, before);
    }
    let mut ordered = vec![(0, 0); places.len()];
    for &entry in places {
        let slot = &mut next[digit(entry.0)];
        ordered[*slot] = entry;
        *slot += 1;
    }
    ordered
}

async fn sort_in_pieces(entries: &mut [(f64, u32)], effort: &mut Effort) {
    let (mut piece, mut waiting) = (entries, Vec::new());
    loop {
        effort.spend(12 * piece.len().min(PIECE)).await;
        if piece.len() > PIECE {
            let (low, _, high) = piece.select_nth_unstable_by(piece.len() / 2, math::by_value);
            waiting.push(high);
            piece = low;
            continue;
        }
        math::sort(piece);
        let Some(next) = waiting.pop() else { return };
        piece = next;
    }
}
