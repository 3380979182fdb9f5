//! What a node of the graph can do, and what that gives for plain numbers.

use crate::language::Op;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operation {
    Constant,
    /// The first operand is no node, but the place of its first number among the inputs.
    Input,
    Add,
    Multiply,
    Reciprocal,
    /// exp(−|a|), from which the next two are a step away. Their slopes do not pass through it.
    Decay,
    /// 1 / (1 + exp(−a)), where b is the decay of a.
    Logistic,
    /// ln(eᵃ + eᵇ), where c is the decay of a − b.
    LogSumExp,
    /// One of a formula's operations.
    Formula(Op),
    /// Its derivatives by a and by b, where c is its value.
    SlopeByA(Op),
    SlopeByB(Op),
    /// The sum of a × b. b may be the single number 1.
    Dot,
    /// The entries of a at the indices b.
    Gather,
    /// Adds the entries of a up, each at its index in b. The result is as long as the number c.
    Scatter,
}

pub const EXP: Operation = Operation::Formula(Op::Exp);
pub const LOG: Operation = Operation::Formula(Op::Log);
pub const LOG1P: Operation = Operation::Formula(Op::Log1p);
pub const GATE: Operation = Operation::Formula(Op::Gate);
pub const WITHIN: Operation = Operation::Formula(Op::Within);

impl Operation {
    /// Whether each entry of the result comes from the same entry of the operands.
    pub fn is_entrywise(self) -> bool {
        !matches!(self, Self::Constant | Self::Input | Self::Dot | Self::Gather | Self::Scatter)
    }

    /// Of an entrywise operation.
    pub fn value(self, [a, b, c]: [f64; 3]) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Multiply => a * b,
            Self::Reciprocal => 1.0 / a,
            Self::Logistic | Self::LogSumExp if a.is_nan() || b.is_nan() => f64::NAN,
            // Two terms that are both −∞ have no gap, and their sum needs none.
            Self::Decay => (-a.abs()).exp().max(0.0),
            Self::Logistic => (if a > 0.0 { 1.0 } else { b }) / (1.0 + b),
            Self::LogSumExp => a.max(b) + c.ln_1p(),
            Self::Formula(op) => op.value(a, b),
            Self::SlopeByA(op) => op.partials(a, b, c).0,
            Self::SlopeByB(op) => op.partials(a, b, c).1,
            Self::Constant | Self::Input | Self::Dot | Self::Gather | Self::Scatter => f64::NAN,
        }
    }

    /// Roughly nanoseconds for each entry of a long column.
    pub fn cost(self) -> f64 {
        match self {
            EXP | LOG | LOG1P | Self::Decay | Self::LogSumExp => 3.5,
            Self::Formula(Op::LogGamma | Op::LogPhi)
            | Self::SlopeByA(Op::LogGamma | Op::LogPhi) => 8.0,
            Self::Formula(op) | Self::SlopeByA(op) | Self::SlopeByB(op) => op.cost() as f64,
            Self::Reciprocal | Self::Logistic | Self::Gather | Self::Scatter => 1.0,
            _ => 0.4,
        }
    }
}
