//! Numbers with the precision of `f64` and an exponent that does not run out. They are slow, and
//! are used only at a point where `f64` has overflowed or underflowed.

use super::op::{Number, Op};
use std::f64::consts::LN_2;
use std::ops::{Add, Div, Mul, Neg, Sub};

/// fraction × 2^exponent. Zero, the infinities and NaN have the exponent 0.
#[derive(Debug, Clone, Copy)]
pub struct Wide {
    fraction: f64,
    exponent: f64,
}

impl From<f64> for Wide {
    fn from(value: f64) -> Self {
        Self::new(value, 0.0)
    }
}

impl Wide {
    fn new(value: f64, exponent: f64) -> Self {
        if value == 0.0 || !value.is_finite() {
            Self { fraction: value, exponent: 0.0 }
        } else if exponent.is_infinite() {
            Self { fraction: value * exponent.exp(), exponent: 0.0 }
        } else {
            let (fraction, shift) = libm::frexp(value);
            Self { fraction, exponent: exponent + f64::from(shift) }
        }
    }

    /// This number divided by 2^exponent.
    fn shifted(self, exponent: f64) -> f64 {
        libm::scalbn(self.fraction, (self.exponent - exponent).clamp(-4000.0, 4000.0) as i32)
    }

    fn is_tiny(self) -> bool {
        self.exponent < -1020.0
    }

    fn is_huge(self) -> bool {
        self.exponent > 1023.0
    }

    fn exp(self) -> Self {
        let power = self.narrow();
        let exponent = (power / LN_2).round();
        // So far out, rounding has left nothing of the remainder.
        let remainder = if exponent.abs() < 1e15 { power - exponent * LN_2 } else { 0.0 };
        Self::new(remainder.exp(), exponent)
    }

    /// ln(eᵃ + eᵇ) or ln |eᵃ − eᵇ|.
    fn log_of_terms(op: Op, a: Self, b: Self) -> Self {
        let (larger, gap) = (Self::apply(Op::Max, a, b), (a - b).map(Op::Abs));
        let ratio = (-gap).map(Op::Exp);
        if op != Op::LogDifference {
            larger + ratio.map(Op::Log1p)
        } else if gap.narrow() > LN_2 {
            larger + (-ratio).map(Op::Log1p)
        } else {
            larger + (-(-gap).map(Op::Expm1)).map(Op::Log)
        }
    }

    /// An operation whose operands or result `f64` cannot hold.
    fn apply_beyond(op: Op, a: Self, b: Self) -> Self {
        let (x, y) = (a.narrow(), b.narrow());
        match op {
            Op::Add => a + b,
            Op::Multiply => a * b,
            Op::Divide => a / b,
            Op::Power => (b * a.map(Op::Abs).map(Op::Log)).map(Op::Exp) * x.signum().powf(y).into(),
            Op::Exp => a.exp(),
            Op::Expm1 | Op::Log1p | Op::Sin | Op::Atan | Op::Tanh if a.is_tiny() => a,
            Op::Expm1 => a.exp() - 1.0.into(),
            Op::Log | Op::Log1p => (a.fraction.ln() + a.exponent * LN_2).into(),
            Op::Sqrt => {
                let half = (0.5 * a.exponent).floor();
                Self::new(a.shifted(2.0 * half).sqrt(), half)
            }
            Op::Abs => Self { fraction: a.fraction.abs(), ..a },
            Op::LogGamma if a.is_tiny() => -a.map(Op::Log),
            Op::LogGamma => a * (a.map(Op::Log) - 1.0.into()),
            Op::LogPhi if a.is_tiny() => (-LN_2).into(),
            Op::LogPhi if x > 0.0 => -(-a).map(Op::LogPhi).map(Op::Exp),
            Op::LogPhi => a * a * (-0.5).into(),
            Op::LogSumExp | Op::LogSum | Op::LogDifference => Self::log_of_terms(op, a, b),
            Op::Max if x.is_nan() || (a - b).narrow() > 0.0 => a,
            Op::Max => b,
            Op::Below | Op::AtMost => op.value((a - b).narrow(), 0.0).into(),
            Op::Gate | Op::Within if x > 0.0 => b,
            Op::Supported => a,
            _ => op.value(x, y).into(),
        }
    }
}

impl Number for Wide {
    fn apply(op: Op, a: Self, b: Self) -> Self {
        let (x, y) = (a.narrow(), b.narrow());
        let value = op.value(x, y);
        let fits = |number: Self| !number.is_tiny() && !number.is_huge();
        if fits(a) && fits(b) && !op.left_range(x, y, value) {
            value.into()
        } else {
            Self::apply_beyond(op, a, b)
        }
    }

    fn narrow(self) -> f64 {
        if self.exponent < -1070.0 {
            f64::from_bits(1).copysign(self.fraction)
        } else {
            self.shifted(0.0)
        }
    }
}

impl Add for Wide {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        if self.fraction == 0.0 {
            other
        } else if other.fraction == 0.0 {
            self
        } else {
            let exponent = self.exponent.max(other.exponent);
            Self::new(self.shifted(exponent) + other.shifted(exponent), exponent)
        }
    }
}

impl Neg for Wide {
    type Output = Self;

    fn neg(self) -> Self {
        Self { fraction: -self.fraction, ..self }
    }
}

impl Sub for Wide {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self.fraction * other.fraction, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        Self::new(self.fraction / other.fraction, self.exponent - other.exponent)
    }
}
