//! Notices when a run of a tape has left the range of `f64`, at almost no cost when it has not.

use super::{FIRST_RESULT, Instruction, ONE, Op, Tape};

const LARGE: f64 = 1e100;

/// The registers to look at after a run. While they are of moderate size, all is well.
pub struct Watch {
    /// Those that can overflow, underflow or cancel.
    risky: Vec<usize>,
    /// Those of them whose failure need not show in the result, as that of a denominator.
    hidden: Vec<usize>,
}

impl Watch {
    pub fn new(instructions: &[Instruction]) -> Self {
        let mut is_hidden = vec![false; FIRST_RESULT + instructions.len()];
        for (index, &Instruction { op, a, b }) in instructions.iter().enumerate().rev() {
            let passes_on = matches!(op, Op::Add | Op::Multiply | Op::Abs | Op::Gate | Op::Within);
            let hides = is_hidden[FIRST_RESULT + index] || !passes_on;
            is_hidden[a.1] |= hides;
            is_hidden[b.1] |= hides;
        }
        let op = |register: usize| instructions[register - FIRST_RESULT].op;
        let has_exponentials = instructions.iter().any(|i| matches!(i.op, Op::Exp | Op::Power));
        let results = FIRST_RESULT..is_hidden.len();
        let risky = results
            .clone()
            .filter(|&r| op(r).can_leave_range() || has_exponentials && op(r) == Op::Add);
        let hidden = results.filter(|&r| op(r).can_leave_range() && is_hidden[r]);
        Self { risky: risky.collect(), hidden: hidden.collect() }
    }
}

impl Tape {
    /// Whether the last run, which gave this result, lost nothing that matters to it.
    #[inline(always)]
    pub fn kept_range(&self, result: f64) -> bool {
        let is_finite = result.is_finite();
        self.are_moderate(if is_finite { &self.watch.hidden } else { &self.watch.risky })
            || !self.has_harmful_loss(is_finite)
    }

    /// Whether nothing at all overflowed or underflowed in the last run.
    pub(super) fn kept_every_digit(&self) -> bool {
        self.are_moderate(&self.watch.risky)
            || !self.last_run().any(|(op, a, b, value)| op.left_range(a, b, value))
    }

    /// Whether there is a constant that `f64` cannot hold, so that no run can keep its range.
    pub fn has_wide_constant(&self) -> bool {
        self.instructions.iter().any(|Instruction { a, b, .. }| a.1 == ONE && b.1 == ONE)
    }

    #[inline(always)]
    fn are_moderate(&self, registers: &[usize]) -> bool {
        for &register in registers {
            let size = self.values[register].get().abs();
            if !(size > 1.0 / LARGE && size < LARGE) {
                return false;
            }
        }
        true
    }

    /// An underflow is harmless where it is added to something larger, as in most of a mixture.
    #[inline(never)]
    fn has_harmful_loss(&self, is_finite: bool) -> bool {
        let (mut has_underflowed, mut is_delicate) = (false, false);
        for (&Instruction { op, a, b }, value) in
            self.instructions.iter().zip(&self.values[FIRST_RESULT..])
        {
            let size = value.get().abs();
            if size > 1.0 / LARGE && size < LARGE && !op.magnifies() {
                continue;
            }
            let (first, second) = (self.read(a), self.read(b));
            // 1 − exp(−x) is zero for a small x, and that would be a false edge too.
            let has_cancelled = !is_finite && op == Op::Add && size == 0.0 && first != 0.0;
            if has_cancelled || op.overflowed(first, second, size) {
                return true;
            }
            for ((factor, register), operand) in [(a, first), (b, second)] {
                let unscaled = self.values[register].get();
                if Op::Multiply.overflowed(factor, unscaled, operand) {
                    return true;
                }
                has_underflowed |= Op::Multiply.underflowed(factor, unscaled, operand);
                is_delicate |= op.magnifies() && register != ONE && operand.abs() < 1e-150;
            }
            has_underflowed |= op.underflowed(first, second, size);
            is_delicate |= size >= LARGE && size.is_finite();
        }
        has_underflowed && is_delicate
    }

    /// Each operation with its operands and its value.
    fn last_run(&self) -> impl Iterator<Item = (Op, f64, f64, f64)> {
        let steps = self.instructions.iter().zip(&self.values[FIRST_RESULT..]);
        steps.map(|(step, value)| (step.op, self.read(step.a), self.read(step.b), value.get()))
    }
}
