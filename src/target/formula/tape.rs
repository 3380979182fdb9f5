//! A formula as a list of operations, with forward-mode differentiation in x and y.

use crate::math::{self, lanes::two};
use std::cell::Cell;
use wide::f64x2;

/// An operation on a and b. Those that take one argument ignore b.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Multiply,
    Divide,
    Power,
    Exp,
    Log,
    Log1p,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Tanh,
    LogGamma,
    LogAdd,
    Max,
    Below,
    AtMost,
    /// b where a is positive, and otherwise 0, even if b is undefined.
    Gate,
}

impl Op {
    #[inline(always)]
    fn value(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Add => a + b,
            Op::Multiply => a * b,
            other => other.rarer_value(a, b),
        }
    }

    fn rarer_value(self, a: f64, b: f64) -> f64 {
        match self {
            Op::Add | Op::Multiply => self.value(a, b),
            Op::Divide => a / b,
            Op::Power => a.powf(b),
            Op::Exp => a.exp(),
            Op::Log => a.ln(),
            Op::Log1p => a.ln_1p(),
            Op::Sqrt => a.sqrt(),
            Op::Abs => a.abs(),
            Op::Sin => a.sin(),
            Op::Cos => a.cos(),
            Op::Tanh => libm::tanh(a),
            Op::LogGamma if a > 0.0 => libm::lgamma(a),
            Op::LogGamma => f64::NAN,
            Op::LogAdd => math::log_add(a, b),
            Op::Max => {
                if a > b || a.is_nan() {
                    a
                } else {
                    b
                }
            }
            Op::Below => f64::from(a < b),
            Op::AtMost => f64::from(a <= b),
            Op::Gate => {
                if a > 0.0 {
                    b
                } else {
                    0.0
                }
            }
        }
    }

    /// The derivatives of the value with respect to a and to b.
    fn partials(self, a: f64, b: f64, value: f64) -> (f64, f64) {
        match self {
            Op::Add => (1.0, 1.0),
            Op::Multiply => (b, a),
            Op::Divide => (1.0 / b, -value / b),
            Op::Power => (b * a.powf(b - 1.0), if a > 0.0 { value * a.ln() } else { 0.0 }),
            Op::Exp => (value, 0.0),
            Op::Log => (1.0 / a, 0.0),
            Op::Log1p => (1.0 / (1.0 + a), 0.0),
            Op::Sqrt => (0.5 / value, 0.0),
            Op::Abs => (a.signum(), 0.0),
            Op::Sin => (a.cos(), 0.0),
            Op::Cos => (-a.sin(), 0.0),
            Op::Tanh => (1.0 - value * value, 0.0),
            Op::LogGamma => (digamma(a), 0.0),
            Op::LogAdd => ((a - value).exp(), (b - value).exp()),
            Op::Max => (f64::from(a > b), f64::from(a <= b)),
            Op::Below | Op::AtMost => (0.0, 0.0),
            Op::Gate => (0.0, f64::from(a > 0.0)),
        }
    }
}

/// For x > 0: shifted up by ten, where the asymptotic series is good to 1e-10.
fn digamma(x: f64) -> f64 {
    let (far, steps) = (x + 10.0, (0..10).map(|k| 1.0 / (x + f64::from(k))).sum::<f64>());
    let small = 1.0 / (far * far);
    far.ln() - 0.5 / far - small * (1.0 / 12.0 - small * (1.0 / 120.0 - small / 252.0)) - steps
}

/// A value while the tape is written. Constant factors ride along, and so cost no operation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term {
    Constant(f64),
    /// A factor, and a register.
    Scaled(f64, usize),
}

/// Registers 0 and 1 hold x and y.
const ONE: usize = 2;
const FIRST_RESULT: usize = 3;

#[derive(Clone, Copy, PartialEq)]
struct Instruction {
    op: Op,
    a: (f64, usize),
    b: (f64, usize),
}

#[derive(Default)]
pub struct Tape {
    instructions: Vec<Instruction>,
    result: (f64, usize),
    values: Vec<Cell<f64>>,
    slopes: Vec<Cell<f64x2>>,
    /// The values of x or y at which a sum or comparison in the formula is zero.
    pub landmarks: Vec<f64>,
}

impl Tape {
    pub fn apply(&mut self, op: Op, a: Term, b: Term) -> Term {
        use Term::{Constant, Scaled};
        match (op, a, b) {
            (_, Constant(a), Constant(b)) => Constant(op.value(a, b)),
            (Op::Multiply, Scaled(factor, register), Constant(c))
            | (Op::Multiply, Constant(c), Scaled(factor, register)) => Scaled(factor * c, register),
            (Op::Divide, Scaled(factor, register), Constant(c)) => Scaled(factor / c, register),
            (Op::Multiply, Scaled(f, a), Scaled(g, b)) => {
                Scaled(f * g, self.write(op, (1.0, a), (1.0, b)))
            }
            (Op::Power, _, Constant(power)) if [2.0, 3.0, 4.0].contains(&power) => {
                (1..power as usize).fold(a, |product, _| self.apply(Op::Multiply, product, a))
            }
            _ => {
                if let (Scaled(factor, 0 | 1), Constant(c)) | (Constant(c), Scaled(factor, 0 | 1)) =
                    (a, b)
                {
                    self.landmarks.push(c / factor);
                }
                Scaled(1.0, self.write(op, operand(a), operand(b)))
            }
        }
    }

    fn write(&mut self, op: Op, a: (f64, usize), b: (f64, usize)) -> usize {
        let instruction = Instruction { op, a, b };
        let known = self.instructions.iter().position(|other| *other == instruction);
        FIRST_RESULT
            + known.unwrap_or_else(|| {
                self.instructions.push(instruction);
                self.instructions.len() - 1
            })
    }

    pub fn is_condition(&self, term: Term) -> bool {
        let (_, register) = operand(term);
        register == ONE
            || register > ONE
                && matches!(
                    self.instructions[register - FIRST_RESULT].op,
                    Op::Below | Op::AtMost | Op::Gate | Op::Max
                )
    }

    pub fn finish(&mut self, result: Term) {
        self.result = operand(result);
        self.values = vec![Cell::new(1.0); FIRST_RESULT + self.instructions.len()];
        self.slopes = vec![Cell::new(f64x2::ZERO); self.values.len()];
        self.slopes[0].set(f64x2::from_array([1.0, 0.0]));
        self.slopes[1].set(f64x2::from_array([0.0, 1.0]));
    }

    pub fn value(&self, x: &[f64]) -> f64 {
        self.evaluate::<false>(x)
    }

    pub fn value_and_slopes(&self, x: &[f64]) -> (f64, [f64; 2]) {
        (
            self.evaluate::<true>(x),
            (self.slopes[self.result.1].get() * two(self.result.0)).to_array(),
        )
    }

    #[inline(always)]
    fn evaluate<const SLOPES: bool>(&self, x: &[f64]) -> f64 {
        let (values, slopes) = (&self.values[..], &self.slopes[..self.values.len()]);
        values[0].set(x[0]);
        values[1].set(x[x.len() - 1]);
        for (index, &Instruction { op, a: (f, i), b: (g, j) }) in
            self.instructions.iter().enumerate()
        {
            let register = FIRST_RESULT + index;
            let (a, b) = (f * values[i].get(), g * values[j].get());
            let value = op.value(a, b);
            values[register].set(value);
            if SLOPES {
                let (from_a, from_b) = (slopes[i].get(), slopes[j].get());
                slopes[register].set(match op {
                    Op::Add if i != ONE && j != ONE => from_a * two(f) + from_b * two(g),
                    Op::Multiply => from_a * two(b) + from_b * two(a),
                    _ => {
                        // An operand that does not matter must not leak its NaN or infinite slope.
                        let chain = |partial: f64, factor: f64, slope: f64x2, register: usize| {
                            match partial == 0.0 || register == ONE {
                                true => f64x2::ZERO,
                                false => slope * two(partial * factor),
                            }
                        };
                        let (by_a, by_b) =
                            if op == Op::Add { (1.0, 1.0) } else { op.partials(a, b, value) };
                        chain(by_a, f, from_a, i) + chain(by_b, g, from_b, j)
                    }
                });
            }
        }
        self.result.0 * values[self.result.1].get()
    }
}

fn operand(term: Term) -> (f64, usize) {
    match term {
        Term::Constant(value) => (value, ONE),
        Term::Scaled(factor, register) => (factor, register),
    }
}
