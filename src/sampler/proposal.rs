//! The proposals of Metropolis-Hastings, for one chain, for many lanes and for the exact theory.

use super::noise::Noise;
use crate::math::{self, Real};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Local {
    Gaussian,
    Uniform,
}

/// A local step, or with probability `global_share` a draw from N(0, s²). Each kind of move
/// carries its own Hastings factor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Proposal {
    pub local: Local,
    pub step: f64,
    pub global_sd: f64,
    pub global_share: f64,
}

impl Proposal {
    /// With another value of the size that one would tune.
    pub fn with_size(self, size: f64) -> Self {
        if self.global_share == 1.0 {
            Self { global_sd: size, ..self }
        } else {
            Self { step: size, ..self }
        }
    }

    /// The random numbers of some steps. A move is global if its choice is at most `global_share`;
    /// only a true mixture spends random numbers on that.
    #[inline(always)]
    pub fn draw<R: Real>(
        &self,
        noise: &mut impl Noise<R>,
        choices: &mut [R],
        jumps: &mut [R],
        log_us: &mut [R],
    ) {
        match self.global_share {
            0.0 => {}
            1.0 => choices.fill(R::of(0.5)),
            _ => noise.uniforms(choices),
        }
        match self.local {
            Local::Gaussian => noise.normals(jumps),
            Local::Uniform => {
                noise.uniforms(jumps);
                jumps.iter_mut().for_each(|u| *u = *u * R::of(2.0) - R::of(1.0));
            }
        }
        noise.log_uniforms(log_us);
    }

    #[inline(always)]
    pub fn is_global<R: Real>(&self, choice: R) -> R::Mask {
        choice.at_most(R::of(self.global_share))
    }

    /// One coordinate of the candidate, and its term of the log Hastings factor.
    #[inline(always)]
    pub fn offer<R: Real>(&self, x: R, jump: R, global: R::Mask) -> (R, R) {
        let near = x + R::of(self.step) * jump;
        if self.global_share == 0.0 {
            return (near, R::of(0.0));
        }
        let far = R::of(self.global_sd) * jump;
        (R::pick(global, far, near), R::pick(global, self.global_log_hastings(x, far), R::of(0.0)))
    }

    #[inline(always)]
    pub fn global_log_hastings<R: Real>(&self, x: R, y: R) -> R {
        (y * y - x * x) * R::of(0.5 / (self.global_sd * self.global_sd))
    }

    pub fn global_log_density(&self, y: f64) -> f64 {
        math::normal_log_density(y, 0.0, self.global_sd)
    }

    pub fn global_density(&self, y: f64) -> f64 {
        self.global_share * self.global_log_density(y).exp()
    }

    /// The density of a local move by `distance`. A uniform's edge is averaged over a cell of this width.
    pub fn local_density(&self, distance: f64, cell: f64) -> f64 {
        (1.0 - self.global_share)
            * match self.local {
                Local::Gaussian => math::normal_log_density(distance, 0.0, self.step).exp(),
                Local::Uniform => {
                    ((self.step - distance.abs()) / cell + 0.5).clamp(0.0, 1.0) / (2.0 * self.step)
                }
            }
    }
}
