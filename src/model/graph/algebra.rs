//! New nodes, each in a standard form, so that like terms meet and dear ones cancel.

use super::{ANY, EXP, GATE, Graph, Id, ONE, Operation, ZERO};
use crate::bins::Range;
use crate::language::Op;

const NOT_NEGATIVE: Range = (0.0, f64::INFINITY);

/// The factors of a product by their kind: a number, a single unknown, data, and a column of unknowns.
pub(super) type Factors = [Id; 4];

impl Graph {
    pub fn add(&mut self, a: Id, b: Id) -> Id {
        if a == ZERO || b == ZERO {
            return a.max(b);
        } else if a == b {
            return self.times(2.0, a);
        }
        let (first, second) = (self.range(a), self.range(b));
        let range = known_range(first.0 + second.0, first.1 + second.1);
        self.entrywise(Operation::Add, [a.min(b), a.max(b), ZERO], range)
    }

    /// In pairs, so that a long sum makes a shallow graph.
    pub fn add_all(&mut self, terms: &[Id]) -> Id {
        let (first, second) = match terms {
            [] => return ZERO,
            [only] => return *only,
            _ => terms.split_at(terms.len() / 2),
        };
        let (first, second) = (self.add_all(first), self.add_all(second));
        self.add(first, second)
    }

    pub fn subtract(&mut self, a: Id, b: Id) -> Id {
        let negative = self.times(-1.0, b);
        self.add(a, negative)
    }

    pub fn times(&mut self, factor: f64, a: Id) -> Id {
        let factor = self.number(factor);
        self.multiply(factor, a)
    }

    fn kind(&self, id: Id) -> usize {
        2 * usize::from(self.length(id) > 1) + usize::from(!self.is_constant(id))
    }

    pub(super) fn factors(&self, mut id: Id) -> Factors {
        let mut factors = [ONE; 4];
        while let (Operation::Multiply, [first, rest, _]) = self.parts(id)
            && self.kind(first) < self.kind(rest)
        {
            factors[self.kind(first)] = first;
            id = rest;
        }
        factors[self.kind(id)] = id;
        factors
    }

    pub fn multiply(&mut self, a: Id, b: Id) -> Id {
        if a == ZERO || b == ZERO {
            return ZERO;
        }
        let (mut first, second) = (self.factors(a), self.factors(b));
        // What a closed gate shuts out may be undefined, and so may whatever it is multiplied by.
        for kind in [1, 3] {
            if let (GATE, [condition, inside, _]) = self.parts(first[kind])
                && !self.is_constant(b)
            {
                first[kind] = inside;
                let product =
                    first.into_iter().fold(b, |product, factor| self.multiply(product, factor));
                return self.apply(Op::Gate, condition, product);
            } else if self.parts(second[kind]).0 == GATE && !self.is_constant(a) {
                return self.multiply(b, a);
            }
        }
        let factors = [0, 1, 2, 3].map(|kind| self.plain_product(first[kind], second[kind]));
        self.product(factors)
    }

    fn product(&mut self, mut factors: Factors) -> Id {
        // Data may have cancelled down to a number.
        if self.length(factors[2]) == 1 {
            factors[0] = self.plain_product(factors[0], factors[2]);
            factors[2] = ONE;
        }

        factors.into_iter().rev().fold(ONE, |rest, factor| self.plain_product(factor, rest))
    }

    fn plain_product(&mut self, a: Id, b: Id) -> Id {
        if a == ZERO || b == ZERO {
            return ZERO;
        } else if a == ONE || b == ONE {
            return a.max(b);
        }
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        let corners = [a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high];
        let corners = corners.map(|corner| if corner.is_nan() { 0.0 } else { corner });
        let low = corners.into_iter().fold(f64::INFINITY, f64::min);
        let range = (if a == b { low.max(0.0) } else { low }, crate::math::largest(&corners));
        let in_order =
            if (self.kind(a), a) < (self.kind(b), b) { [a, b, ZERO] } else { [b, a, ZERO] };
        self.entrywise(Operation::Multiply, in_order, range)
    }

    pub fn divide(&mut self, a: Id, b: Id) -> Id {
        let mut quotient = a;
        for factor in self.factors(b) {
            let range = if self.range(factor).0 >= 0.0 { NOT_NEGATIVE } else { ANY };
            let reciprocal = self.entrywise(Operation::Reciprocal, [factor, ZERO, ZERO], range);
            quotient = self.multiply(quotient, reciprocal);
        }
        quotient
    }

    fn decay(&mut self, a: Id) -> Id {
        let size = self.negated(a).unwrap_or(a);
        self.entrywise(Operation::Decay, [size, ZERO, ZERO], (0.0, 1.0))
    }

    /// b, if this is −b.
    pub(super) fn negated(&self, id: Id) -> Option<Id> {
        let (Operation::Multiply, [factor, rest, _]) = self.parts(id) else { return None };
        (self.value(factor) == Some(-1.0)).then_some(rest)
    }

    pub fn logistic(&mut self, a: Id) -> Id {
        let decay = self.decay(a);
        self.entrywise(Operation::Logistic, [a, decay, ZERO], (0.0, 1.0))
    }

    pub fn log_sum_exp(&mut self, a: Id, b: Id) -> Id {
        let gap = self.subtract(a, b);
        let (decay, low) = (self.decay(gap), self.range(a).0.max(self.range(b).0));
        self.entrywise(Operation::LogSumExp, [a, b, decay], (low, f64::INFINITY))
    }

    /// ln(1 / (1 + e⁻ᵃ)).
    pub fn log_logistic(&mut self, a: Id) -> Id {
        let negative = self.times(-1.0, a);
        let softplus = self.log_sum_exp(negative, ZERO);
        self.times(-1.0, softplus)
    }

    pub fn map(&mut self, op: Op, a: Id) -> Id {
        self.apply(op, a, ZERO)
    }

    /// One of a formula's operations. Those that take one argument ignore b.
    pub fn apply(&mut self, op: Op, a: Id, b: Id) -> Id {
        let ((a_low, a_high), (b_low, b_high)) = (self.range(a), self.range(b));
        let range = match op {
            Op::Add => return self.add(a, b),
            Op::Multiply => return self.multiply(a, b),
            Op::Divide => return self.divide(a, b),
            Op::LogSumExp => return self.log_sum_exp(a, b),
            Op::Power if let Some(power) = self.simpler_power(a, b) => return power,
            Op::Log if let Some(log) = self.simpler_log(a) => return log,
            Op::Log1p if let Some(log) = self.log_of_complement(a) => return log,
            Op::AtMost if a_high <= b_low => return ONE,
            Op::Gate | Op::Within if a_low > 0.0 => return b,
            Op::Gate if b == ZERO || a_high <= 0.0 => return ZERO,
            Op::Max if a_low >= b_high && self.is_constant(b) => return a,
            Op::Max if b_low >= a_high && self.is_constant(a) => return b,
            Op::Max => (a_low.max(b_low), a_high.max(b_high)),
            Op::Exp => (a_low.exp(), a_high.exp()),
            Op::Below | Op::AtMost => (0.0, 1.0),
            Op::Gate => (b_low.min(0.0), b_high.max(0.0)),
            Op::Sqrt | Op::Abs => NOT_NEGATIVE,
            Op::Power if a_low >= 0.0 => NOT_NEGATIVE,
            Op::LogPhi => (f64::NEG_INFINITY, 0.0),
            _ => ANY,
        };
        self.entrywise(Operation::Formula(op), [a, b, ZERO], range)
    }

    fn simpler_power(&mut self, base: Id, exponent: Id) -> Option<Id> {
        match self.value(exponent) {
            Some(0.0) => Some(ONE),
            Some(1.0) => Some(base),
            Some(2.0) => Some(self.multiply(base, base)),
            Some(3.0) => {
                let square = self.multiply(base, base);
                Some(self.multiply(square, base))
            }
            Some(-1.0) => Some(self.divide(ONE, base)),
            _ if self.is_constant(base) && self.is_constant(exponent) => None,
            // `exp` and `log` take whole columns at a time, where `pow` does not.
            _ if self.factors(base).iter().all(|&factor| self.is_positive(factor)) => {
                let log = self.map(Op::Log, base);
                let product = self.multiply(exponent, log);
                Some(self.map(Op::Exp, product))
            }
            _ => None,
        }
    }

    fn is_positive(&self, id: Id) -> bool {
        match self.parts(id) {
            (EXP, _) => true,
            (Operation::Reciprocal, [inner, ..]) => self.is_positive(inner),
            _ => self.range(id).0 > 0.0,
        }
    }

    fn simpler_log(&mut self, a: Id) -> Option<Id> {
        let factors = self.factors(a);
        match self.parts(a) {
            (EXP, [exponent, ..]) => Some(exponent),
            (Operation::Logistic, [logit, ..]) => Some(self.log_logistic(logit)),
            (Operation::Reciprocal, [inner, ..]) => {
                let log = self.map(Op::Log, inner);
                Some(self.times(-1.0, log))
            }
            (Operation::Multiply, _)
                if !factors.contains(&a) && factors.iter().all(|&id| self.range(id).0 >= 0.0) =>
            {
                let logs = factors.map(|factor| self.map(Op::Log, factor));
                Some(self.add_all(&logs))
            }
            _ => None,
        }
    }

    /// ln(1 − p), where p is a probability that would round to 1.
    fn log_of_complement(&mut self, minus_p: Id) -> Option<Id> {
        match self.parts(self.negated(minus_p)?) {
            (Operation::Logistic, [logit, ..]) => {
                let negative = self.times(-1.0, logit);
                Some(self.log_logistic(negative))
            }
            (EXP, [log, ..]) if let (Operation::Formula(Op::LogPhi), [z, ..]) = self.parts(log) => {
                let negative = self.times(-1.0, z);
                Some(self.map(Op::LogPhi, negative))
            }
            _ => None,
        }
    }

    /// The same operation on other operands.
    pub(super) fn again(&mut self, id: Id, [a, b, c]: [Id; 3]) -> Id {
        match self.parts(id).0 {
            Operation::Add => self.add(a, b),
            Operation::Multiply => self.multiply(a, b),
            Operation::Formula(op) => self.apply(op, a, b),
            operation => self.entrywise(operation, [a, b, c], self.range(id)),
        }
    }
}

fn known_range(low: f64, high: f64) -> Range {
    (low.max(f64::NEG_INFINITY), high.min(f64::INFINITY))
}
