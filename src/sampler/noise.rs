//! Sources of random numbers. A seed's draws are a promise to users: tests pin all three.

use crate::math::Real;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Exp1, StandardNormal};
use rand_mt::Mt;
use wide::{f32x4, u32x4};

pub trait Noise<R: Real> {
    /// On (0, 1).
    fn uniform(&mut self) -> R;
    fn normal(&mut self) -> R;
    /// The logarithm of a uniform, for the accept rule.
    fn log_uniform(&mut self) -> R;
}

#[derive(Clone)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// Rows of a comparison share their streams, so that they differ by the setting alone.
    pub fn new(seed: i64, chain: usize) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed as u64 ^ (chain as u64) << 40))
    }
}

impl Noise<f64> for Stream {
    #[inline(always)]
    fn uniform(&mut self) -> f64 {
        ((self.0.next_u64() >> 12) as i64 as f64 + 0.5) * f64::EPSILON
    }

    #[inline(always)]
    fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// −log u is exponential, and the ziggurat draws that without a logarithm.
    #[inline(always)]
    fn log_uniform(&mut self) -> f64 {
        -self.0.sample::<f64, _>(Exp1)
    }
}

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
    fn uniform(&mut self) -> f64 {
        runif(&mut self.jumps)
    }

    fn normal(&mut self) -> f64 {
        crate::math::normal_quantile(self.uniform())
    }

    fn log_uniform(&mut self) -> f64 {
        runif(&mut self.verdicts).ln()
    }
}

/// Four xoshiro128++ generators side by side.
#[derive(Clone, Copy)]
pub struct FourStreams {
    state: [u32x4; 4],
    /// Box-Muller makes normals in pairs.
    spare: Option<f32x4>,
}

impl FourStreams {
    pub fn new(seeder: &mut Stream) -> Self {
        Self {
            state: [(); 4].map(|()| u32x4::from_array([(); 4].map(|()| seeder.0.next_u32()))),
            spare: None,
        }
    }
}

impl Noise<f32x4> for FourStreams {
    #[inline(always)]
    fn uniform(&mut self) -> f32x4 {
        let rotate = |word: u32x4, by: u32| (word << by) | (word >> (32 - by));
        let [a, b, c, d] = self.state;
        let bits = rotate(a + d, 7) + a;
        let (c, d) = (c ^ a, d ^ b);
        self.state = [a ^ d, b ^ c, c ^ (b << 9u32), rotate(d, 11)];
        (f32x4::from_i32x4((bits >> 1u32).cast_signed()) + 0.5) * (1.0 / 2_147_483_648.0)
    }

    #[inline(always)]
    fn normal(&mut self) -> f32x4 {
        if let Some(spare) = self.spare.take() {
            return spare;
        }
        let radius = (self.log_uniform() * -2.0).sqrt();
        let (sin, cos) = (self.uniform() * std::f32::consts::TAU).sin_cos();
        self.spare = Some(radius * sin);
        radius * cos
    }

    #[inline(always)]
    fn log_uniform(&mut self) -> f32x4 {
        self.uniform().ln()
    }
}
