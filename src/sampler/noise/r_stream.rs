//! R's random numbers, so that a student can check her own code against the page.

use super::Noise;
use rand_mt::Mt;

/// R's `set.seed` and `runif`, as the usual R listing uses them: n jumps, then n verdicts.
#[derive(Clone)]
pub struct RStream {
    jumps: Mt,
    verdicts: Mt,
}

impl RStream {
    /// The streams of successive runs of `draws` draws, after one `set.seed`.
    pub fn runs(seed: i64, draws: u64) -> impl Iterator<Item = Self> {
        let mut state = seed as u32;
        let mut scramble = || {
            state = state.wrapping_mul(69069).wrapping_add(1);
            state
        };
        (0..51).for_each(|_| _ = scramble());
        // `Mt` can only be built from past outputs, which are its state words tempered.
        let mut twister = Mt::from(std::array::from_fn::<u32, 624, _>(|_| temper(scramble())));
        let mut block = move || {
            // The start is draw 1, so the first number of each block goes unused.
            twister.next_u32();
            let from_here = twister.clone();
            (1..draws).for_each(|_| _ = twister.next_u32());
            from_here
        };
        std::iter::repeat_with(move || Self { jumps: block(), verdicts: block() })
    }
}

fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9d2c_5680;
    word ^= (word << 15) & 0xefc6_0000;
    word ^ (word >> 18)
}

fn runif(twister: &mut Mt) -> f64 {
    f64::from(twister.next_u32()).max(0.5) / 4_294_967_296.0
}

impl Noise<f64> for RStream {
    fn uniforms(&mut self, block: &mut [f64]) {
        block.fill_with(|| runif(&mut self.jumps));
    }

    fn normals(&mut self, block: &mut [f64]) {
        block.fill_with(|| crate::math::normal_quantile(runif(&mut self.jumps)));
    }

    fn log_uniforms(&mut self, block: &mut [f64]) {
        block.fill_with(|| runif(&mut self.verdicts).ln());
    }
}
