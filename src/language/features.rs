//! The quantities inside a formula that tell an integrator where to look.

use super::log_space::LogSpace;
use super::tape::{FIRST_RESULT, Instruction, ONE, Op, Operand, Tape, Term};
use crate::math;
use std::collections::HashSet;

/// Those whose zeros are edges, kinks, poles or peaks, inner before outer.
pub fn signs(as_written: &Tape, space: &mut LogSpace) -> Vec<Term> {
    let mut candidates = Vec::new();
    for &Instruction { op, a, b } in &as_written.instructions {
        candidates.push(match op {
            Op::Max if is_indicator(as_written, a) && is_indicator(as_written, b) => continue,
            Op::Below | Op::AtMost | Op::Max => {
                let (a, b) = (space.value(a), space.value(b));
                space.writer.minus(a, b)
            }
            Op::Log1p => {
                let a = space.value(a);
                space.writer.plus(Term::Constant(1.0), a)
            }
            Op::Multiply if a == b => space.factored(a).coefficient,
            Op::Power | Op::Abs | Op::Log | Op::Sqrt | Op::LogGamma | Op::Gate => {
                space.factored(a).coefficient
            }
            Op::Divide => space.factored(b).coefficient,
            _ => continue,
        });
    }

    // A product is split into its factors, since two zeros close together hide each other.
    let mut pending: Vec<usize> = candidates.iter().rev().map(|term| term.operand().1).collect();
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some(register) = pending.pop() {
        let source = space.writer.source(register);
        let is_fixed = space.writer.sign(Term::Scaled(1.0, register)).is_some();
        if is_fixed || !seen.insert(identity(register, source)) {
            continue;
        }
        match source {
            Some(Instruction { op: Op::Multiply | Op::Divide, a, b }) => pending.extend([a.1, b.1]),
            Some(Instruction { op: Op::Sign | Op::Power, a, .. }) => pending.push(a.1),
            Some(Instruction { op: Op::Gate, b, .. }) => pending.push(b.1),
            Some(Instruction { op: Op::Add, a, b: (0.0, ONE) }) => pending.push(a.1),
            _ => found.push(register as f64),
        }
    }
    let in_order = math::sorted(&found).into_iter();
    in_order.map(|(register, _)| Term::Scaled(1.0, register as usize)).collect()
}

/// The same for sums that differ only by a factor, such as x − 1 and 2 − 2x.
fn identity(register: usize, source: Option<Instruction>) -> (usize, Option<(usize, u64)>) {
    match source {
        Some(Instruction { op: Op::Add, a, b }) if b != (0.0, ONE) => {
            let (a, b) = if a.1 <= b.1 { (a, b) } else { (b, a) };
            (a.1, Some((b.1, (b.0 / a.0).to_bits())))
        }
        _ => (register, None),
    }
}

fn is_indicator(tape: &Tape, operand: Operand) -> bool {
    matches!(source(tape, operand), Some(Op::Below | Op::AtMost | Op::Gate))
}

fn source(tape: &Tape, (_, register): Operand) -> Option<Op> {
    register.checked_sub(FIRST_RESULT).map(|index| tape.instructions[index].op)
}

/// The logs of the terms of each mixture, and the operands of each maximum.
pub fn components(as_written: &Tape, space: &mut LogSpace) -> Vec<Term> {
    let instructions = &as_written.instructions;
    // A register is on the scale of a density if a log is taken of something that grows with it.
    let mut is_density = vec![false; FIRST_RESULT + instructions.len()];
    for (index, &Instruction { op, a, b }) in instructions.iter().enumerate().rev() {
        let (first, second) = match op {
            Op::Log => (true, false),
            _ if !is_density[FIRST_RESULT + index] => continue,
            Op::Add | Op::Multiply | Op::Max => (true, true),
            Op::Divide | Op::Sqrt | Op::Abs => (true, false),
            Op::Power => (b.0 > 0.0, false),
            Op::Gate => (false, true),
            _ => continue,
        };
        is_density[a.1] |= first;
        is_density[b.1] |= second;
    }
    // The terms of a polynomial have no peaks of their own.
    let mut is_polynomial = vec![true; FIRST_RESULT];
    for &Instruction { op, a, b } in instructions {
        let keeps =
            matches!(op, Op::Add | Op::Multiply) || op == Op::Power && b.1 == ONE && b.0 > 0.0;
        is_polynomial.push(keeps && is_polynomial[a.1] && is_polynomial[b.1]);
    }

    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    for (&Instruction { op, a, b }, &is_density) in
        instructions.iter().zip(&is_density[FIRST_RESULT..])
    {
        for operand in [a, b] {
            let inner = source(as_written, operand);
            let component = match op {
                Op::Max if is_indicator(as_written, a) && is_indicator(as_written, b) => continue,
                Op::Add | Op::Max if is_density => {
                    if is_polynomial[operand.1] || matches!(inner, Some(Op::Add | Op::Max)) {
                        continue;
                    }
                    let term = space.factored(operand);
                    space.log_size(term)
                }
                Op::LogSumExp | Op::LogSum | Op::Max if inner != Some(op) => space.value(operand),
                _ => continue,
            };
            if let Term::Scaled(factor, register) = component
                && seen.insert((register, factor.to_bits()))
            {
                found.push(component);
            }
        }
    }
    found
}
