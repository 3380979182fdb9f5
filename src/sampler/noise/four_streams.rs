//! Four xoshiro128++ generators side by side, for walkers.

use super::Noise;
use crate::math::lanes::{self, four};
use wide::{f32x4, u32x4};

#[derive(Clone, Copy)]
pub struct FourStreams([u32x4; 4]);

impl FourStreams {
    pub fn new(mut word: impl FnMut() -> u32) -> Self {
        Self([(); 4].map(|()| u32x4::from_array([(); 4].map(|()| word()))))
    }
}

/// Normals come in pairs here, so a block of odd length wastes one.
impl Noise<f32x4> for FourStreams {
    #[inline(never)]
    fn uniforms(&mut self, block: &mut [f32x4]) {
        let [mut a, mut b, mut c, mut d] = self.0;
        for number in block {
            let bits = rotate(a + d, 7) + a;
            (c, d) = (c ^ a, d ^ b);
            (a, b, c, d) = (a ^ d, b ^ c, c ^ (b << 9u32), rotate(d, 11));
            *number = (f32x4::from_i32x4((bits >> 1u32).cast_signed()) + four(0.5))
                * four(1.0 / 2_147_483_648.0);
        }
        self.0 = [a, b, c, d];
    }

    /// Box-Muller.
    #[inline(never)]
    fn normals(&mut self, block: &mut [f32x4]) {
        let (radii, rest) = block.split_at_mut(block.len() / 2);
        let (angles, odd) = rest.split_at_mut(radii.len());
        self.log_uniforms(radii);
        self.uniforms(angles);
        for index in 0..radii.len() {
            let (length, (sin, cos)) =
                ((radii[index] * four(-2.0)).sqrt(), lanes::sin_cos_of_turn(angles[index]));
            (radii[index], angles[index]) = (length * cos, length * sin);
        }
        if let [last] = odd {
            let mut pair = [*last; 2];
            self.normals(&mut pair);
            *last = pair[0];
        }
    }

    #[inline(never)]
    fn log_uniforms(&mut self, block: &mut [f32x4]) {
        self.uniforms(block);
        for number in block {
            *number = lanes::ln(*number);
        }
    }
}

#[inline(always)]
fn rotate(word: u32x4, by: u32) -> u32x4 {
    (word << by) | (word >> (32 - by))
}
