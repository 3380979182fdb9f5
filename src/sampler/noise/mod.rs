//! Sources of random numbers. A seed's draws are a promise to users: tests pin all three.

mod four_streams;
mod r_stream;

pub use four_streams::FourStreams;
pub use r_stream::RStream;

use crate::math::Real;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};
use rand_distr::{Distribution, Exp1, Gamma, StandardNormal};

/// Fills blocks of numbers. How a chain's sequence is cut into blocks does not change it; walkers
/// always cut theirs in the same places.
pub trait Noise<R: Real> {
    /// On (0, 1).
    fn uniforms(&mut self, block: &mut [R]);
    fn normals(&mut self, block: &mut [R]);
    /// Logarithms of uniforms, for the accept rule.
    fn log_uniforms(&mut self, block: &mut [R]);

    #[inline(always)]
    fn uniform(&mut self) -> R {
        one(|block| self.uniforms(block))
    }

    #[inline(always)]
    fn normal(&mut self) -> R {
        one(|block| self.normals(block))
    }

    #[inline(always)]
    fn log_uniform(&mut self) -> R {
        one(|block| self.log_uniforms(block))
    }
}

#[inline(always)]
fn one<R: Real>(fill: impl FnOnce(&mut [R])) -> R {
    let mut block = [R::of(0.0)];
    fill(&mut block);
    block[0]
}

/// One xoshiro256++ for each kind of number, so that no kind shifts another.
#[derive(Clone)]
pub struct Stream([Xoshiro256PlusPlus; 3]);

impl Stream {
    /// Rows of a comparison share their streams, so that they differ by the setting alone.
    pub fn new(seed: i64, chain: usize) -> Self {
        let mut seeder = Xoshiro256PlusPlus::seed_from_u64(seed as u64 ^ (chain as u64) << 40);
        Self([(); 3].map(|()| Xoshiro256PlusPlus::seed_from_u64(seeder.next_u64())))
    }

    /// Four streams side by side, seeded from this one.
    pub fn in_fours(mut self) -> FourStreams {
        FourStreams::new(|| self.0[0].next_u32())
    }

    /// With rate 1. NaN unless the shape is positive.
    pub fn gamma(&mut self, shape: f64) -> f64 {
        Gamma::new(shape, 1.0).map_or(f64::NAN, |gamma| self.0[1].sample(gamma))
    }

    /// Works on a copy of the generator, which can then stay in registers.
    #[inline(always)]
    fn fill(
        &mut self,
        kind: usize,
        block: &mut [f64],
        draw: impl Fn(&mut Xoshiro256PlusPlus) -> f64,
    ) {
        let mut generator = self.0[kind].clone();
        for number in block {
            *number = draw(&mut generator);
        }
        self.0[kind] = generator;
    }
}

#[inline(always)]
fn uniform(bits: &mut Xoshiro256PlusPlus) -> f64 {
    ((bits.next_u64() >> 12) as i64 as f64 + 0.5) * f64::EPSILON
}

#[inline(always)]
fn normal(bits: &mut Xoshiro256PlusPlus) -> f64 {
    StandardNormal.sample(bits)
}

/// −log u is exponential, and the ziggurat draws that without a logarithm.
#[inline(always)]
fn log_uniform(bits: &mut Xoshiro256PlusPlus) -> f64 {
    -Distribution::<f64>::sample(&Exp1, bits)
}

/// One number alone does not repay the copy that `fill` makes.
impl Noise<f64> for Stream {
    #[inline(never)]
    fn uniforms(&mut self, block: &mut [f64]) {
        self.fill(0, block, uniform);
    }

    #[inline(never)]
    fn normals(&mut self, block: &mut [f64]) {
        self.fill(1, block, normal);
    }

    #[inline(never)]
    fn log_uniforms(&mut self, block: &mut [f64]) {
        self.fill(2, block, log_uniform);
    }

    fn uniform(&mut self) -> f64 {
        uniform(&mut self.0[0])
    }

    fn normal(&mut self) -> f64 {
        normal(&mut self.0[1])
    }

    fn log_uniform(&mut self) -> f64 {
        log_uniform(&mut self.0[2])
    }
}
