//! Rewrites a tape so that the log of a product is a sum of logs, and that of a sum a log-sum-exp.
//!
//! One pass writes every register both as it was and in factored form, and what no log asks for is
//! dropped afterwards. So the work grows only as fast as the tape.

use super::tape::{Instruction, ONE, Op, Operand, Tape, Term, Writer};
use Term::{Constant, Scaled};

/// coefficient × exp(exponent). The coefficient keeps the sign, and whatever is cheaper outside a log.
#[derive(Clone, Copy)]
pub struct Factored {
    pub coefficient: Term,
    pub exponent: Term,
}

impl Factored {
    fn plain(value: Term) -> Self {
        Self { coefficient: value, exponent: Constant(0.0) }
    }

    fn exp(exponent: Term) -> Self {
        Self { coefficient: Constant(1.0), exponent }
    }

    pub fn is_plain(self) -> bool {
        self.exponent == Constant(0.0)
    }
}

pub struct LogSpace {
    pub writer: Writer,
    /// For each register of the tape as written, its value and its factored form.
    registers: Vec<(Term, Factored)>,
}

impl LogSpace {
    pub fn of(tape: &Tape) -> Self {
        let inputs = [Scaled(1.0, 0), Scaled(1.0, 1), Constant(1.0)];
        let registers = inputs.map(|input| (input, Factored::plain(input))).to_vec();
        let mut space = Self { writer: Writer::default(), registers };
        for &instruction in &tape.instructions {
            let Instruction { op, a, b } = instruction;
            let value = if op == Op::Log {
                let operand = space.factored(a);
                space.log_near_one(operand).unwrap_or_else(|| space.log(operand))
            } else if let Some(log) = space.complement(instruction) {
                log
            } else {
                let (a, b) = (space.value(a), space.value(b));
                space.writer.apply(op, a, b)
            };
            let factored = space.factor(instruction).unwrap_or(Factored::plain(value));
            space.registers.push((value, factored));
        }
        space
    }

    pub fn value(&mut self, (factor, register): Operand) -> Term {
        self.writer.times(factor, self.registers[register].0)
    }

    pub fn factored(&mut self, (factor, register): Operand) -> Factored {
        let whole = self.registers[register].1;
        Factored { coefficient: self.writer.times(factor, whole.coefficient), ..whole }
    }

    /// NaN where the number is negative.
    fn log(&mut self, number: Factored) -> Term {
        let log = self.writer.map(Op::Log, number.coefficient);
        self.writer.plus(number.exponent, log)
    }

    /// log(1 + u) is not zero for a tiny u, which matters where it is a factor of a density.
    fn log_near_one(&mut self, number: Factored) -> Option<Term> {
        let (factor, register) = number.coefficient.operand();
        let sum = self.writer.source(register).filter(|_| number.is_plain() && factor == 1.0)?;
        match (sum.op, sum.a, sum.b) {
            (Op::Add, (1.0, ONE), u) | (Op::Add, u, (1.0, ONE)) => {
                Some(self.writer.map(Op::Log1p, Scaled(u.0, u.1)))
            }
            _ => None,
        }
    }

    /// log(1 − p) from the log of p, which keeps its digits where p is all but 1.
    fn complement(&mut self, Instruction { op, a, .. }: Instruction) -> Option<Term> {
        let p = Some(self.factored(a)).filter(|_| op == Op::Log1p)?;
        if p.coefficient != Constant(-1.0) || p.is_plain() {
            return None;
        }
        let is_probability = self.writer.apply(Op::AtMost, p.exponent, Constant(0.0));
        let log = self.writer.apply(Op::LogDifference, Constant(0.0), p.exponent);
        Some(self.writer.apply(Op::Within, is_probability, log))
    }

    pub fn log_size(&mut self, number: Factored) -> Term {
        let coefficient = match self.writer.sign(number.coefficient) {
            Some(sign) => self.writer.times(sign, number.coefficient),
            None => self.writer.map(Op::Abs, number.coefficient),
        };
        self.log(Factored { coefficient, ..number })
    }

    /// `None` if the result is best left as it is.
    fn factor(&mut self, instruction: Instruction) -> Option<Factored> {
        let op = instruction.op;
        let (a, b) = (self.factored(instruction.a), self.factored(instruction.b));
        let (coefficient, exponent) = match op {
            Op::Exp => return Some(Factored::exp(self.value(instruction.a))),
            Op::Power => {
                let power = self.value(instruction.b);
                return Some(self.power(a, power));
            }
            _ if a.is_plain() && b.is_plain() => return None,
            Op::Add => return self.sum(a, b),
            Op::Max => return self.larger(a, b),
            Op::Multiply => (
                self.writer.apply(op, a.coefficient, b.coefficient),
                self.writer.plus(a.exponent, b.exponent),
            ),
            Op::Divide => (
                self.writer.apply(op, a.coefficient, b.coefficient),
                self.writer.minus(a.exponent, b.exponent),
            ),
            Op::Sqrt => (self.writer.map(op, a.coefficient), self.writer.times(0.5, a.exponent)),
            Op::Abs => (self.writer.map(op, a.coefficient), a.exponent),
            Op::Gate => {
                let condition = self.value(instruction.a);
                let coefficient = match b.coefficient {
                    Constant(value) if value.is_finite() => b.coefficient,
                    varying => self.writer.apply(Op::Gate, condition, varying),
                };
                (coefficient, self.writer.apply(Op::Within, condition, b.exponent))
            }
            _ => return None,
        };
        Some(Factored { coefficient, exponent })
    }

    /// Only a whole power of a negative number is defined.
    fn power(&mut self, base: Factored, power: Term) -> Factored {
        let whole = power.constant().filter(|power| power.fract() == 0.0);
        if whole == Some(0.0) {
            return Factored::plain(Constant(1.0));
        }
        let log = if whole.is_some() { self.log_size(base) } else { self.log(base) };
        let exponent = self.writer.apply(Op::Multiply, power, log);
        if whole.is_none_or(|power| power % 2.0 == 0.0) {
            return Factored::exp(exponent);
        }
        let coefficient = match self.writer.sign(base.coefficient) {
            Some(sign) => Constant(sign),
            None => self.writer.map(Op::Sign, base.coefficient),
        };
        Factored { coefficient, exponent }
    }

    /// Terms whose signs vary are added as they are, which wide numbers keep in range.
    fn sum(&mut self, a: Factored, b: Factored) -> Option<Factored> {
        if b.coefficient == Constant(0.0) && b.is_plain() {
            return Some(a);
        } else if a.exponent == b.exponent {
            // Added to a huge exponent, the logs of the coefficients would be lost.
            return Some(Factored {
                coefficient: self.writer.plus(a.coefficient, b.coefficient),
                ..a
            });
        }
        let (sign, other_sign) =
            (self.writer.sign(a.coefficient)?, self.writer.sign(b.coefficient)?);
        let (a, b) = (self.log_size(a), self.log_size(b));
        if sign == other_sign {
            let exponent = self.writer.apply(Op::LogSum, a, b);
            return Some(Factored { coefficient: Constant(sign), exponent });
        }
        let lead = self.writer.minus(a, b);
        let leader = self.writer.map(Op::Sign, lead);
        Some(Factored {
            coefficient: self.writer.times(sign, leader),
            exponent: self.writer.apply(Op::LogDifference, a, b),
        })
    }

    fn larger(&mut self, a: Factored, b: Factored) -> Option<Factored> {
        let sign = self.writer.sign(a.coefficient)?;
        if self.writer.sign(b.coefficient) != Some(sign) {
            return None;
        }
        // Of two negative numbers, the larger is the smaller in size.
        let [a, b] = [a, b].map(|number| {
            let log = self.log_size(number);
            self.writer.times(sign, log)
        });
        let larger = self.writer.apply(Op::Max, a, b);
        Some(Factored { coefficient: Constant(sign), exponent: self.writer.times(sign, larger) })
    }
}
