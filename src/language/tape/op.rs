//! The operations of a tape: their values, derivatives and costs.

use crate::math::{self, LOG_SQRT_TAU};
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI, LN_2};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// An operation on a and b. Those that take one argument ignore b.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Op {
    Add,
    Multiply,
    Divide,
    Power,
    Exp,
    Expm1,
    Log,
    Log1p,
    Sqrt,
    Abs,
    /// 1 or −1, and 0 for anything else.
    Sign,
    Sin,
    Cos,
    Atan,
    Tanh,
    Erf,
    LogGamma,
    /// The log of the standard normal distribution function.
    LogPhi,
    /// ln(eᵃ + eᵇ), in which an undefined term counts for nothing.
    LogSumExp,
    /// ln(eᵃ + eᵇ), undefined if either term is, as the sum itself would be.
    LogSum,
    /// ln |eᵃ − eᵇ|.
    LogDifference,
    Max,
    Below,
    AtMost,
    /// b where a is positive, and otherwise 0, even if b is undefined.
    Gate,
    /// b where a is positive, and otherwise −∞: a gate on the log scale.
    Within,
    /// a where it is defined, and otherwise −∞.
    Supported,
}

/// What a tape can be run on: `f64`, or numbers of a wider range.
pub trait Number:
    Copy
    + From<f64>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn apply(op: Op, a: Self, b: Self) -> Self;

    /// The nearest `f64`, which is zero only for zero.
    fn narrow(self) -> f64;

    #[inline(always)]
    fn map(self, op: Op) -> Self {
        Self::apply(op, self, self)
    }
}

impl Number for f64 {
    #[inline(always)]
    fn apply(op: Op, a: f64, b: f64) -> f64 {
        op.value(a, b)
    }

    #[inline(always)]
    fn narrow(self) -> f64 {
        self
    }
}

impl Op {
    #[inline(always)]
    pub fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Add => a + b,
            Op::Multiply => a * b,
            Op::Max | Op::Below | Op::AtMost | Op::Gate | Op::Within | Op::Supported => {
                self.selection(a, b)
            }
            other => other.rarer_value(a, b),
        }
    }

    /// The operations that only compare and pick, for which a call would be most of the cost.
    #[inline(always)]
    fn selection(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Max if a > b || a.is_nan() => a,
            Op::Max => b,
            Op::Below => f64::from(a < b),
            Op::AtMost => f64::from(a <= b),
            Op::Gate | Op::Within if a > 0.0 => b,
            Op::Gate => 0.0,
            Op::Supported if !a.is_nan() => a,
            _ => f64::NEG_INFINITY,
        }
    }

    #[inline(never)]
    fn rarer_value(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Add | Op::Multiply => self.value(a, b),
            Op::Divide => a / b,
            Op::Power => a.powf(b),
            Op::Exp => a.exp(),
            Op::Expm1 => libm::expm1(a),
            Op::Log => a.ln(),
            Op::Log1p => a.ln_1p(),
            Op::Sqrt => a.sqrt(),
            Op::Abs => a.abs(),
            Op::Sign => f64::from(a > 0.0) - f64::from(a < 0.0),
            Op::Sin => a.sin(),
            Op::Cos => a.cos(),
            Op::Atan => libm::atan(a),
            Op::Tanh => libm::tanh(a),
            Op::Erf => libm::erf(a),
            Op::LogGamma if a > 0.0 => log_gamma(a),
            Op::LogGamma => f64::NAN,
            Op::LogPhi => log_phi(a),
            Op::LogSumExp => log_sum_exp(a, b),
            Op::LogSum => log_sum(a, b),
            Op::LogDifference => log_difference(a, b),
            Op::Max | Op::Below | Op::AtMost | Op::Gate | Op::Within | Op::Supported => {
                self.selection(a, b)
            }
        }
    }

    /// The derivatives of the value with respect to a and to b.
    pub fn partials<N: Number>(self, a: N, b: N, value: N) -> (N, N) {
        let (zero, one) = (N::from(0.0), N::from(1.0));
        let share = |term: N| (term - value).map(Op::Exp);
        match self {
            Op::Add => (one, one),
            Op::Multiply => (b, a),
            Op::Divide => (one / b, -value / b),
            Op::Power => (
                b * N::apply(Op::Power, a, b - one),
                if a.narrow() > 0.0 { value * a.map(Op::Log) } else { zero },
            ),
            Op::Exp => (value, zero),
            Op::Expm1 => (a.map(Op::Exp), zero),
            Op::Log => (one / a, zero),
            Op::Log1p => (one / (one + a), zero),
            Op::Sqrt => (N::from(0.5) / value, zero),
            Op::Abs => (a.narrow().signum().into(), zero),
            Op::Sin => (a.map(Op::Cos), zero),
            Op::Cos => (-a.map(Op::Sin), zero),
            Op::Atan => (one / (one + a * a), zero),
            Op::Tanh => (one - value * value, zero),
            Op::Erf => (N::from(FRAC_2_SQRT_PI) * (-a * a).map(Op::Exp), zero),
            Op::LogGamma => (digamma(a.narrow()).into(), zero),
            // Far out, the two logs whose difference is wanted agree in all their digits.
            Op::LogPhi if a.narrow() < -1e3 => (-a - one / a, zero),
            Op::LogPhi => (share(N::from(-0.5) * a * a - LOG_SQRT_TAU.into()), zero),
            Op::LogSum | Op::LogDifference if value.narrow() == f64::NEG_INFINITY => (zero, zero),
            Op::LogSumExp | Op::LogSum => (share(a), share(b)),
            Op::LogDifference if (a - b).narrow() > 0.0 => (share(a), -share(b)),
            Op::LogDifference => (-share(a), share(b)),
            Op::Max => (N::apply(Op::Below, b, a), N::apply(Op::AtMost, a, b)),
            Op::Sign | Op::Below | Op::AtMost => (zero, zero),
            Op::Gate | Op::Within => (zero, f64::from(a.narrow() > 0.0).into()),
            Op::Supported => (one, zero),
        }
    }

    /// Whether operands of moderate size can give a result that `f64` cannot hold.
    pub fn can_leave_range(self) -> bool {
        use Op::*;
        matches!(self, Multiply | Divide | Power | Exp | Expm1 | LogPhi | LogSum | LogDifference)
    }

    /// Whether this value is infinite only because the true one is too large.
    pub fn overflowed(self, a: f64, b: f64, value: f64) -> bool {
        let is_pole = a == 0.0 || b == 0.0 || self == Op::Log1p || self == Op::LogDifference;
        value.is_infinite() && a.is_finite() && b.is_finite() && !is_pole && self != Op::Within
    }

    /// Whether this value has lost digits because the true one is too small.
    pub fn underflowed(self, a: f64, b: f64, value: f64) -> bool {
        let is_exact = match self {
            Op::LogSum | Op::LogDifference => false,
            _ => a == 0.0 || b == 0.0 || !self.can_leave_range(),
        };
        value.abs() < f64::MIN_POSITIVE && a.is_finite() && b.is_finite() && !is_exact
    }

    pub fn left_range(self, a: f64, b: f64, value: f64) -> bool {
        self.overflowed(a, b, value) || self.underflowed(a, b, value)
    }

    /// Whether a tiny error in a tiny operand can make a large one in the result.
    pub fn magnifies(self) -> bool {
        use Op::*;
        matches!(self, Divide | Power | Log | Sqrt | LogGamma | Below | AtMost | Sign)
    }

    /// A bound on the relative error of the operation itself.
    pub fn rounding(self) -> f64 {
        use Op::*;
        match self {
            Abs | Sign | Max | Below | AtMost | Gate | Within | Supported => 0.0,
            Add | Multiply | Divide | Sqrt => 0.5 * f64::EPSILON,
            LogGamma | LogPhi | LogSumExp | LogSum | LogDifference => 2.0 * f64::EPSILON,
            _ => f64::EPSILON,
        }
    }

    /// Roughly nanoseconds in wasm.
    pub fn cost(self) -> usize {
        use Op::*;
        match self {
            Add | Multiply | Abs | Sign | Max | Below | AtMost | Gate | Within | Supported => 3,
            Divide | Sqrt => 6,
            Exp | Expm1 | Log | Log1p | Atan | Tanh | Erf | LogSumExp | LogSum => 20,
            Sin | Cos | LogDifference => 40,
            Power | LogGamma | LogPhi => 60,
        }
    }
}

#[inline(never)]
fn log_gamma(x: f64) -> f64 {
    libm::lgamma(x)
}

#[inline(never)]
fn log_sum_exp(a: f64, b: f64) -> f64 {
    math::log_add(a, b)
}

#[inline(never)]
fn log_sum(a: f64, b: f64) -> f64 {
    let (larger, gap) = (a.max(b), (a - b).abs());
    if a.is_nan() || b.is_nan() {
        f64::NAN
    } else if gap >= 36.0 && larger == 0.0 {
        // All that is left of ln(1 + e⁻ᵗ), which may yet be the operand of a log.
        (-gap).exp()
    } else {
        math::log_add(a, b)
    }
}

#[inline(never)]
fn log_difference(a: f64, b: f64) -> f64 {
    let gap = (a - b).abs();
    if a == b {
        f64::NEG_INFINITY
    } else if gap > LN_2 {
        a.max(b) + (-(-gap).exp()).ln_1p()
    } else {
        a.max(b) + (-libm::expm1(-gap)).ln()
    }
}

#[inline(never)]
fn log_phi(z: f64) -> f64 {
    let tail = 0.5 * libm::erfc(z.abs() * FRAC_1_SQRT_2);
    if z > 0.0 {
        (-tail).ln_1p()
    } else if z > -35.0 {
        tail.ln()
    } else {
        // The asymptotic series of Mills' ratio.
        let small = 1.0 / (z * z);
        let series = [11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(1.0, |s, k| 1.0 - k * small * s);
        -0.5 * z * z - LOG_SQRT_TAU + (series / -z).ln()
    }
}

/// For x > 0: shifted up by ten, where the asymptotic series is good to 1e-10.
fn digamma(x: f64) -> f64 {
    let (far, steps) = (x + 10.0, (0..10).map(|k| 1.0 / (x + f64::from(k))).sum::<f64>());
    let small = 1.0 / (far * far);
    far.ln() - 0.5 / far - small * (1.0 / 12.0 - small * (1.0 / 120.0 - small / 252.0)) - steps
}
