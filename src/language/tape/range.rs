//! Notices when a run of a tape has left the range of `f64`, at almost no cost when it has not.

use super::{FIRST_RESULT, Instruction, ONE, Op, Operand, Tape};

/// Products of up to three numbers between these two stay in range.
const SMALL: f64 = 1e-100;
const LARGE: f64 = 1e100;

/// The registers to look at after a run. While they are of moderate size, all is well.
pub struct Watch {
    /// Those that can overflow, underflow or cancel.
    risky: Vec<usize>,
    /// Those at which a failure would otherwise be lost from sight, as in a denominator.
    hidden: Vec<usize>,
    /// Those in which an underflow would do harm, as in the operand of a log.
    magnified: Vec<usize>,
    has_extreme_factor: bool,
    /// Whether there is a log(1 − p) whose p is an exponential, and so may be rounded to 1.
    has_complement: bool,
    /// Whether a finite result is proof enough.
    is_plain: bool,
}

impl Watch {
    pub fn new(instructions: &[Instruction]) -> Self {
        let count = FIRST_RESULT + instructions.len();
        // Whether a register can fail, by its own operation or an earlier one.
        let (mut can_fail, mut is_magnified) = (vec![false; FIRST_RESULT], vec![false; count]);
        for &Instruction { op, a, b } in instructions {
            can_fail.push(op.can_leave_range() || can_fail[a.1] || can_fail[b.1]);
            is_magnified[a.1] |= op.magnifies();
            is_magnified[b.1] |= op.magnifies();
        }
        let is_hidden = hiding_places(instructions);
        let op = |register: usize| instructions[register - FIRST_RESULT].op;
        let can_cancel =
            instructions.iter().any(|instruction| matches!(instruction.op, Op::Exp | Op::Power));
        let those = |test: &dyn Fn(usize) -> bool| {
            (FIRST_RESULT..count).filter(|&r| test(r)).collect::<Vec<_>>()
        };
        let hidden = those(&|register| can_fail[register] && is_hidden[register]);
        let has_extreme_factor = instructions
            .iter()
            .flat_map(|instruction| [instruction.a, instruction.b])
            .any(|(factor, register)| {
                register != ONE && factor.is_normal() && !(SMALL..LARGE).contains(&factor.abs())
            });
        let is_exp = |(_, register): Operand| register >= FIRST_RESULT && op(register) == Op::Exp;
        Self {
            has_complement: instructions
                .iter()
                .any(|step| step.op == Op::Log1p && step.a.0 < 0.0 && is_exp(step.a)),
            risky: those(&|register| {
                op(register).can_leave_range() || can_cancel && op(register) == Op::Add
            }),
            magnified: those(&|register| is_magnified[register]),
            is_plain: hidden.is_empty() && !has_extreme_factor,
            hidden,
            has_extreme_factor,
        }
    }
}

/// For each register, whether what is done with it could turn a failure into a wrong finite result.
/// Sums and products pass an infinity on, and exp(−∞) is as right as exp of the true number.
fn hiding_places(instructions: &[Instruction]) -> Vec<bool> {
    let source = |(_, register): Operand| {
        register.checked_sub(FIRST_RESULT).map(|index| instructions[index])
    };
    let is_bound = |(factor, register): Operand| register == ONE && factor.abs() > SMALL;
    let is_square = |term: Operand| {
        term.0 > 0.0 && source(term).is_some_and(|s| s.op == Op::Multiply && s.a == s.b)
    };
    let is_never_small = |sum: Operand| {
        source(sum).is_some_and(|s| {
            s.op == Op::Add
                && [(s.a, s.b), (s.b, s.a)]
                    .iter()
                    .any(|&(c, term)| is_bound(c) && c.0 > 0.0 && is_square(term))
        })
    };
    let mut is_hidden = vec![false; FIRST_RESULT + instructions.len()];
    // Whether anything but sums and products lies between a register and the result.
    let mut is_inner = is_hidden.clone();
    for (index, &Instruction { op, a, b }) in instructions.iter().enumerate().rev() {
        let inner = is_inner[FIRST_RESULT + index];
        let hides = match op {
            // A number that has lost its digits may be multiplied back into range.
            Op::Multiply => inner && a != b,
            Op::Log => inner || !is_never_small(a),
            Op::Log1p => inner,
            Op::Below | Op::AtMost => {
                !(is_bound(a) || is_bound(b))
                    || [a, b].iter().any(|&side| source(side).is_some_and(|s| s.op == Op::Add))
            }
            _ => op.magnifies(),
        };
        for register in [a.1, b.1] {
            is_hidden[register] |= hides;
            is_inner[register] |=
                inner || !matches!(op, Op::Add | Op::Multiply | Op::Gate | Op::Within);
        }
    }
    is_hidden
}

impl Tape {
    /// The quick part of `kept_range`, which settles most runs.
    #[inline(always)]
    pub fn is_plainly_finite(&self, result: f64) -> bool {
        self.watch.is_plain && result.abs() < f64::INFINITY
    }

    /// Whether the last run, which gave this result, lost nothing that matters to it.
    #[inline(always)]
    pub fn kept_range(&self, result: f64) -> bool {
        let is_finite = result.abs() < f64::INFINITY;
        let mut is_suspect = self.watch.has_extreme_factor;
        let mut has_small = false;
        for &register in if is_finite { &self.watch.hidden } else { &self.watch.risky } {
            let size = self.values[register].get().abs();
            is_suspect |= size > LARGE;
            has_small |= size < SMALL;
        }
        // An underflow is harmless where it is added to something larger, as in most of a mixture.
        is_suspect |= !is_finite && self.watch.has_complement;
        is_suspect |= has_small && self.has_small(&self.watch.magnified) && !self.is_outside();
        !is_suspect || !self.has_harmful_loss(is_finite)
    }

    fn has_small(&self, registers: &[usize]) -> bool {
        registers.iter().any(|&register| self.values[register].get().abs() < SMALL)
    }

    /// Whether every small value is exp(−∞), which is a density outside its support, and exact.
    #[inline(never)]
    fn is_outside(&self) -> bool {
        self.watch.risky.iter().all(|&register| {
            let Instruction { op, a, b } = self.instructions[register - FIRST_RESULT];
            let is_small = self.values[register].get().abs() < SMALL;
            !is_small
                || op == Op::Exp && self.read(a) == f64::NEG_INFINITY
                || op == Op::Add && self.read(a) == 0.0 && self.read(b) == 0.0
        })
    }

    /// Whether nothing at all overflowed or underflowed in the last run.
    pub(super) fn kept_every_digit(&self) -> bool {
        let is_extreme = |&register: &usize| {
            let size = self.values[register].get().abs();
            !size.is_nan() && !(SMALL..LARGE).contains(&size)
        };
        !self.watch.has_extreme_factor && !self.watch.risky.iter().any(is_extreme)
            || !self.last_run().any(|(op, a, b, value)| op.left_range(a, b, value))
    }

    /// Whether there is a constant that `f64` cannot hold, so that no run can keep its range.
    pub fn has_wide_constant(&self) -> bool {
        self.instructions.iter().any(|Instruction { a, b, .. }| a.1 == ONE && b.1 == ONE)
    }

    #[inline(never)]
    fn has_harmful_loss(&self, is_finite: bool) -> bool {
        let (mut has_underflowed, mut is_delicate) = (false, false);
        for (op, a, b, value) in self.last_run() {
            // 1 − exp(−x) is zero for a small x, and that would be a false edge too.
            let is_zero = op == Op::Add && value == 0.0 && a != 0.0 || op == Op::Log1p && a == -1.0;
            if is_zero && !is_finite || op.overflowed(a, b, value) {
                return true;
            }
            has_underflowed |= op.underflowed(a, b, value);
            is_delicate |= value.is_finite() && value.abs() > LARGE;
        }
        for &Instruction { op, a, b } in &self.instructions {
            for (factor, register) in [a, b].into_iter().filter(|operand| operand.1 != ONE) {
                let unscaled = self.values[register].get();
                let operand = factor * unscaled;
                if Op::Multiply.overflowed(factor, unscaled, operand) {
                    return true;
                }
                has_underflowed |= Op::Multiply.underflowed(factor, unscaled, operand);
                is_delicate |= op.magnifies() && operand.abs() < 1e-190;
            }
        }
        has_underflowed && is_delicate
    }

    /// Each operation with its operands and its value.
    fn last_run(&self) -> impl Iterator<Item = (Op, f64, f64, f64)> {
        let steps = self.instructions.iter().zip(&self.values[FIRST_RESULT..]);
        steps.map(|(step, value)| (step.op, self.read(step.a), self.read(step.b), value.get()))
    }
}
