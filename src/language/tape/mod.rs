//! A formula as a list of operations, with forward-mode differentiation in two coordinates.

mod op;
mod range;
mod wide;
mod writer;

pub use op::Op;
pub use writer::{Term, Writer};

use self::wide::Wide;
use crate::math::lanes::two;
use ::wide::f64x2;
use op::Number;
use std::cell::Cell;

/// Registers 0 and 1 hold the coordinates.
pub const ONE: usize = 2;
pub const FIRST_RESULT: usize = 3;

/// A factor, and a register.
pub type Operand = (f64, usize);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instruction {
    pub op: Op,
    pub a: Operand,
    pub b: Operand,
}

/// Which numbers a run of the tape needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Numbers {
    Ordinary,
    Wide,
}

pub struct Tape {
    pub instructions: Vec<Instruction>,
    results: Vec<Operand>,
    /// The first of the results, at hand for inner loops.
    pub result: Operand,
    values: Vec<Cell<f64>>,
    slopes: Vec<Cell<f64x2>>,
    watch: range::Watch,
}

impl Tape {
    fn new(instructions: Vec<Instruction>, results: Vec<Operand>) -> Self {
        let values = vec![Cell::new(1.0); FIRST_RESULT + instructions.len()];
        let slopes = vec![Cell::new(f64x2::ZERO); values.len()];
        slopes[0].set(f64x2::from_array([1.0, 0.0]));
        slopes[1].set(f64x2::from_array([0.0, 1.0]));
        let result = results.first().copied().unwrap_or((0.0, ONE));
        let watch = range::Watch::new(&instructions);
        Self { instructions, results, result, values, slopes, watch }
    }

    pub fn cost(&self) -> usize {
        self.instructions.iter().map(|instruction| instruction.op.cost()).sum()
    }

    #[inline(always)]
    fn read(&self, (factor, register): Operand) -> f64 {
        factor * self.values[register].get()
    }

    /// The slopes of the result in the last run that asked for them.
    #[inline(always)]
    pub fn slopes(&self) -> [f64; 2] {
        (self.slopes[self.result.1].get() * two(self.result.0)).to_array()
    }

    /// The result in ordinary numbers. `kept_range` then says whether it can be believed.
    #[inline(always)]
    pub fn run<const SLOPES: bool>(&self, x: &[f64]) -> f64 {
        let (values, slopes) = (&self.values[..], &self.slopes[..self.values.len()]);
        values[0].set(x[0]);
        values[1].set(x[x.len() - 1]);
        for (register, &Instruction { op, a: (f, i), b: (g, j) }) in
            (FIRST_RESULT..).zip(&self.instructions)
        {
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
                            if partial == 0.0 || register == ONE {
                                f64x2::ZERO
                            } else {
                                slope * two(partial * factor)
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

    /// Every register, in any kind of number.
    fn registers<N: Number>(&self, x: &[f64]) -> Vec<N> {
        let mut values = Vec::with_capacity(self.values.len());
        values.extend([x[0], x[x.len() - 1], 1.0].map(N::from));
        for &Instruction { op, a, b } in &self.instructions {
            values.push(N::apply(op, scaled(a, &values), scaled(b, &values)));
        }
        values
    }

    /// The result in wide numbers.
    pub fn wide_value(&self, x: &[f64]) -> f64 {
        scaled(self.result, &self.registers::<Wide>(x)).narrow()
    }

    pub fn wide_slopes(&self, x: &[f64]) -> [f64; 2] {
        let values = self.registers::<Wide>(x);
        [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].map(|seeds| {
            let mut slopes = seeds.map(Wide::from).to_vec();
            for (&Instruction { op, a, b }, &value) in
                self.instructions.iter().zip(&values[FIRST_RESULT..])
            {
                let (by_a, by_b) = op.partials(scaled(a, &values), scaled(b, &values), value);
                slopes.push(chain(by_a, scaled(a, &slopes)) + chain(by_b, scaled(b, &slopes)));
            }
            scaled(self.result, &slopes).narrow()
        })
    }

    /// Replaces the contents of `out` by all the results.
    pub fn all_results(&self, x: &[f64], out: &mut Vec<f64>) {
        out.clear();
        self.run::<false>(x);
        if self.kept_every_digit() {
            out.extend(self.results.iter().map(|&result| self.read(result)));
        } else {
            let values = self.registers::<Wide>(x);
            out.extend(self.results.iter().map(|&result| scaled(result, &values).narrow()));
        }
    }

    /// A first-order bound on the absolute rounding error of the result.
    pub fn rounding_error(&self, x: &[f64], numbers: Numbers) -> f64 {
        match numbers {
            Numbers::Ordinary => self.running_error::<f64>(x),
            Numbers::Wide => self.running_error::<Wide>(x),
        }
    }

    fn running_error<N: Number>(&self, x: &[f64]) -> f64 {
        let values = self.registers::<N>(x);
        let share = |relative: f64, value: N| {
            // An infinity or NaN that says "outside the support" has not been rounded.
            let is_number = (value * 0.0.into()).narrow() == 0.0;
            if is_number { value.map(Op::Abs) * relative.into() } else { 0.0.into() }
        };
        let error_of = |operand: Operand, errors: &[N]| {
            let is_exact = operand.1 == ONE || libm::frexp(operand.0).0.abs() == 0.5;
            let relative = if is_exact { 0.0 } else { Op::Multiply.rounding() };
            scaled(operand, errors).map(Op::Abs) + share(relative, scaled(operand, &values))
        };
        let is_outside = !scaled(self.result, &values).narrow().is_finite();
        let mut errors = vec![N::from(0.0); FIRST_RESULT];
        for (&Instruction { op, a, b }, &value) in
            self.instructions.iter().zip(&values[FIRST_RESULT..])
        {
            let (first, second) = (scaled(a, &values), scaled(b, &values));
            let (by_a, by_b) = op.partials(first, second, value);
            let is_by_sign =
                op == Op::Multiply && [first, second].iter().any(|n| n.narrow().abs() == 1.0);
            let mut error = share(if is_by_sign { 0.0 } else { op.rounding() }, value);
            if matches!(op, Op::LogSumExp | Op::LogSum) {
                // The error of the table behind them.
                error = error + share(1e-14, value - N::apply(Op::Max, first, second));
            }
            let (in_a, in_b) = (error_of(a, &errors), error_of(b, &errors));
            error = error + chain(by_a.map(Op::Abs), in_a) + chain(by_b.map(Op::Abs), in_b);
            // Slopes say nothing of a zero that rounding may have made, and with it a false edge.
            let is_cancelled = match op {
                Op::Add | Op::Log => value.narrow() == 0.0,
                Op::Log1p => first.narrow() == -1.0,
                _ => op == Op::LogDifference && (first - second).narrow() == 0.0,
            };
            if is_outside && is_cancelled && (in_a + in_b).narrow() > 0.0 {
                return f64::INFINITY;
            }
            errors.push(error);
        }
        let error = error_of(self.result, &errors).narrow();
        if error.is_nan() { f64::INFINITY } else { error }
    }
}

fn scaled<N: Number>((factor, register): Operand, values: &[N]) -> N {
    N::from(factor) * values[register]
}

/// A product that is zero if either factor is, whatever the other may be.
fn chain<N: Number>(partial: N, change: N) -> N {
    if partial.narrow() == 0.0 || change.narrow() == 0.0 { 0.0.into() } else { partial * change }
}
