//! Writes a tape: folds constants, and computes nothing twice.
//!
//! The draws of a link depend on the last bit of every value and slope, and so on the order in
//! which constants are folded here.

use super::{FIRST_RESULT, Instruction, ONE, Op, Operand, Tape};
use std::collections::HashMap;

/// A value while the tape is written. Constant factors ride along, and so cost no operation.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Term {
    Constant(f64),
    /// A factor, and a register.
    Scaled(f64, usize),
}

use Term::{Constant, Scaled};

impl Term {
    pub fn operand(self) -> Operand {
        match self {
            Constant(value) => (value, ONE),
            Scaled(factor, register) => (factor, register),
        }
    }

    pub fn constant(self) -> Option<f64> {
        if let Constant(value) = self { Some(value) } else { None }
    }
}

#[derive(Default)]
pub struct Writer {
    instructions: Vec<Instruction>,
    /// For each instruction, whether its result is known never to be negative.
    never_negative: Vec<bool>,
    registers: HashMap<(Op, [(u64, usize); 2]), usize>,
    /// The values of a coordinate at which a sum or comparison is zero.
    pub landmarks: Vec<f64>,
}

impl Writer {
    pub fn apply(&mut self, op: Op, a: Term, b: Term) -> Term {
        // A constant that f64 cannot hold stays an operation, for log space or wide numbers.
        let fold = |a: f64, b: f64| Some(op.value(a, b)).filter(|&c| !op.left_range(a, b, c));
        match (op, a, b) {
            (_, Constant(a), Constant(b)) if let Some(value) = fold(a, b) => Constant(value),
            (Op::Multiply | Op::Divide, Scaled(factor, register), Constant(c))
            | (Op::Multiply, Constant(c), Scaled(factor, register))
                if let Some(factor) = fold(factor, c) =>
            {
                Scaled(factor, register)
            }
            (Op::Multiply, Scaled(f, a), Scaled(g, b)) if let Some(factor) = fold(f, g) => {
                Scaled(factor, self.write(op, (1.0, a), (1.0, b)))
            }
            (Op::Multiply, ..) => {
                // The slope of a product takes its operands to have no factors.
                let [a, b] = [a, b].map(|term| self.write(Op::Add, term.operand(), (0.0, ONE)));
                Scaled(1.0, self.write(op, (1.0, a), (1.0, b)))
            }
            (Op::Power, Scaled(..), Constant(power)) if [2.0, 3.0, 4.0].contains(&power) => {
                (1..power as usize).fold(a, |product, _| self.apply(Op::Multiply, product, a))
            }
            _ => {
                if let (Scaled(factor, 0 | 1), Constant(c)) | (Constant(c), Scaled(factor, 0 | 1)) =
                    (a, b)
                {
                    self.landmarks.push(c / factor);
                }
                Scaled(1.0, self.write(op, a.operand(), b.operand()))
            }
        }
    }

    pub fn map(&mut self, op: Op, a: Term) -> Term {
        self.apply(op, a, a)
    }

    pub fn times(&mut self, factor: f64, term: Term) -> Term {
        self.apply(Op::Multiply, term, Constant(factor))
    }

    /// A sum that spends no operation on zero.
    pub fn plus(&mut self, a: Term, b: Term) -> Term {
        match (a, b) {
            (Constant(0.0), other) | (other, Constant(0.0)) => other,
            _ => self.apply(Op::Add, a, b),
        }
    }

    pub fn minus(&mut self, a: Term, b: Term) -> Term {
        let negative = self.times(-1.0, b);
        self.plus(a, negative)
    }

    /// The product of an indicator and a term, which is 0 even where the term is undefined.
    pub fn gated(&mut self, indicator: Term, term: Term) -> Term {
        match (indicator, term) {
            (Constant(0.0), _) => Constant(0.0),
            (Constant(_), _) => term,
            (_, Constant(value)) if value.is_finite() => self.times(value, indicator),
            (_, Scaled(factor, register)) if factor.is_finite() => {
                Scaled(factor, self.write(Op::Gate, indicator.operand(), (1.0, register)))
            }
            _ => self.apply(Op::Gate, indicator, term),
        }
    }

    /// 1 or −1 if the term never has the other sign.
    pub fn sign(&self, term: Term) -> Option<f64> {
        let (factor, register) = term.operand();
        self.is_never_negative((1.0, register)).then_some(if factor < 0.0 { -1.0 } else { 1.0 })
    }

    fn is_never_negative(&self, (factor, register): Operand) -> bool {
        factor >= 0.0
            && (register == ONE || register > ONE && self.never_negative[register - FIRST_RESULT])
    }

    /// The instruction that fills this register.
    pub fn source(&self, register: usize) -> Option<Instruction> {
        register.checked_sub(FIRST_RESULT).map(|index| self.instructions[index])
    }

    fn write(&mut self, op: Op, a: Operand, b: Operand) -> usize {
        let key = (op, [a, b].map(|(factor, register)| (factor.to_bits(), register)));
        let next = FIRST_RESULT + self.instructions.len();
        let register = *self.registers.entry(key).or_insert(next);
        if register == next {
            let (first, second) = (self.is_never_negative(a), self.is_never_negative(b));
            self.never_negative.push(match op {
                Op::Exp | Op::Abs | Op::Sqrt | Op::Below | Op::AtMost => true,
                Op::Add | Op::Multiply | Op::Divide => first && second || op != Op::Add && a == b,
                Op::Power => first || b.1 != ONE || b.0.abs() % 2.0 != 1.0,
                Op::Max => first || second,
                Op::Gate => second,
                Op::Sign | Op::Log1p | Op::Expm1 | Op::Atan | Op::Tanh | Op::Erf => first,
                _ => false,
            });
            self.instructions.push(Instruction { op, a, b });
        }
        register
    }

    /// A tape with just the instructions that these results need.
    pub fn finish(&self, results: &[Term]) -> Tape {
        self.extract(results, &vec![false; self.instructions.len()])
    }

    /// Like `finish`, for a log-density: there, a NaN that is only added up is as good as −∞.
    /// Adding zero is dropped only now, since it has stopped factors from riding along.
    pub fn finish_log_density(&self, result: Term) -> Tape {
        let mut only_added = vec![true; FIRST_RESULT + self.instructions.len()];
        let needed = self.needed(&[result]);
        for (index, &Instruction { op, a, b }) in self.instructions.iter().enumerate().rev() {
            if needed[FIRST_RESULT + index] {
                let passes_on = only_added[FIRST_RESULT + index];
                only_added[a.1] &= passes_on && matches!(op, Op::Add | Op::Supported);
                only_added[b.1] &= passes_on && matches!(op, Op::Add | Op::Supported | Op::Within);
            }
        }
        let is_idle = |(instruction, &only_added): (&Instruction, &bool)| {
            let adds_zero = instruction.op == Op::Add && instruction.b == (0.0, ONE);
            instruction.a.0 == 1.0 && (adds_zero || only_added && instruction.op == Op::Supported)
        };
        let idle = self.instructions.iter().zip(&only_added[FIRST_RESULT..]).map(is_idle);
        self.extract(&[result], &idle.collect::<Vec<_>>())
    }

    fn needed(&self, results: &[Term]) -> Vec<bool> {
        let mut needed = vec![false; FIRST_RESULT + self.instructions.len()];
        results.iter().for_each(|result| needed[result.operand().1] = true);
        for (index, instruction) in self.instructions.iter().enumerate().rev() {
            if needed[FIRST_RESULT + index] {
                needed[instruction.a.1] = true;
                needed[instruction.b.1] = true;
            }
        }
        needed
    }

    /// An idle instruction is replaced by its first operand.
    fn extract(&self, results: &[Term], idle: &[bool]) -> Tape {
        let needed = self.needed(results);
        let mut moved: Vec<usize> = (0..needed.len()).collect();
        let mut kept = Vec::new();
        for (index, &Instruction { op, a, b }) in self.instructions.iter().enumerate() {
            if idle[index] {
                moved[FIRST_RESULT + index] = moved[a.1];
            } else if needed[FIRST_RESULT + index] {
                moved[FIRST_RESULT + index] = FIRST_RESULT + kept.len();
                kept.push(Instruction { op, a: (a.0, moved[a.1]), b: (b.0, moved[b.1]) });
            }
        }
        let results = results.iter().map(|result| result.operand());
        Tape::new(kept, results.map(|(factor, register)| (factor, moved[register])).collect())
    }
}
