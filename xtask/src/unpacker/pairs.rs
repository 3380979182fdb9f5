//! The highest bytes stand for common pairs of shapes, or of earlier pairs. LZMA then sees further.

pub const COUNT: usize = 48;
pub const FIRST: usize = 256 - COUNT;
/// In shapes, of what one byte stands for. So many past the end of the output are overwritten.
pub const LONGEST: usize = 8;

/// `merged` begins with each pair.
#[inline(never)]
pub fn expand(merged: &[u8], output: &mut [u8]) {
    let (pairs, merged) = merged.split_at(2 * COUNT);
    let mut runs: [(u64, usize); 256] = core::array::from_fn(|byte| (byte as u64, 1));
    for (index, pair) in pairs.as_chunks::<2>().0.iter().enumerate() {
        let [first, second] = pair.map(|byte| runs[usize::from(byte)]);
        runs[FIRST + index] = (first.0 | second.0 << (8 * first.1), first.1 + second.1);
    }
    let mut at = 0;
    for &byte in merged {
        let (run, length) = runs[usize::from(byte)];
        output[at..][..LONGEST].copy_from_slice(&run.to_le_bytes());
        at += length;
    }
}
