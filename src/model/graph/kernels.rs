//! The loops over whole columns, in SIMD.

use super::program::{Product, Slot, WIDTH};
use super::{EXP, LOG, LOG1P, Operation};
use crate::language::Op;
use crate::math::LOG_SQRT_TAU;
use crate::math::double::{self, EXP_REACH, GAMMA_REACH, PHI_REACH};
use crate::math::lanes::two;
use std::cell::Cell;
use wide::f64x2;

pub type Memory<'a> = &'a [Cell<f64>];
type Stride = [Cell<f64>; WIDTH];

/// With its padding.
#[inline(always)]
fn strides(memory: Memory<'_>, start: usize, length: usize) -> &[Stride] {
    memory[start..start + length.next_multiple_of(WIDTH)].as_chunks().0
}

#[inline(always)]
fn load(cells: &Stride) -> [f64x2; 2] {
    [
        f64x2::from_array([cells[0].get(), cells[1].get()]),
        f64x2::from_array([cells[2].get(), cells[3].get()]),
    ]
}

#[inline(always)]
fn store(cells: &Stride, low: f64x2, high: f64x2) {
    let ([a, b], [c, d]) = (low.to_array(), high.to_array());
    cells[0].set(a);
    cells[1].set(b);
    cells[2].set(c);
    cells[3].set(d);
}

/// A term's factor, and so many strides of its column.
#[inline(always)]
fn scaled<'a>(memory: Memory<'a>, term: &Product, count: usize) -> (f64x2, &'a [Stride]) {
    (two(term.factor * memory[term.a].get()), &strides(memory, term.b, count * WIDTH)[..count])
}

/// out = offset + the sum of the terms. Plain ones are taken two at a time, to halve the stores.
pub fn combine(memory: Memory, out: Slot, offset: f64, mut terms: &[(Product, Option<usize>)]) {
    let into = strides(memory, out.start, out.length);
    let (offset, mut is_first) = ([two(offset); 2], true);
    while let [(first, partner), rest @ ..] = terms {
        let (a, xs) = scaled(memory, first, into.len());
        terms = rest;
        match (partner, rest) {
            (None, [(second, None), rest @ ..]) => {
                let (b, ys) = scaled(memory, second, into.len());
                terms = rest;
                for at in 0..into.len() {
                    let (sum, x, y) = (
                        if is_first { offset } else { load(&into[at]) },
                        load(&xs[at]),
                        load(&ys[at]),
                    );
                    store(&into[at], sum[0] + a * x[0] + b * y[0], sum[1] + a * x[1] + b * y[1]);
                }
            }
            (None, _) => {
                for at in 0..into.len() {
                    let (sum, x) = (if is_first { offset } else { load(&into[at]) }, load(&xs[at]));
                    store(&into[at], sum[0] + a * x[0], sum[1] + a * x[1]);
                }
            }
            (&Some(partner), _) => {
                let ys = &strides(memory, partner, out.length)[..into.len()];
                for at in 0..into.len() {
                    let (sum, x, y) = (
                        if is_first { offset } else { load(&into[at]) },
                        load(&xs[at]),
                        load(&ys[at]),
                    );
                    store(&into[at], sum[0] + a * x[0] * y[0], sum[1] + a * x[1] * y[1]);
                }
            }
        }
        is_first = false;
    }
}

/// Without its padding.
#[inline(always)]
fn entries(memory: Memory<'_>, slot: Slot) -> (&[Stride], Memory<'_>) {
    memory[slot.start..slot.start + slot.length].as_chunks()
}

pub fn sum(memory: Memory, a: Slot) -> f64 {
    let ((whole, rest), mut sums) = (entries(memory, a), [f64x2::ZERO; 2]);
    for x in whole {
        let x = load(x);
        sums = [sums[0] + x[0], sums[1] + x[1]];
    }
    let [even, odd] = (sums[0] + sums[1]).to_array();
    rest.iter().fold(even + odd, |sum, x| sum + x.get())
}

pub fn dot(memory: Memory, a: Slot, b: Slot) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (entries(memory, a), entries(memory, b));
    let mut sums = [f64x2::ZERO; 2];
    for (x, y) in a.iter().zip(b) {
        let (x, y) = (load(x), load(y));
        sums = [sums[0] + x[0] * y[0], sums[1] + x[1] * y[1]];
    }
    let [even, odd] = (sums[0] + sums[1]).to_array();
    a_rest.iter().zip(b_rest).fold(even + odd, |sum, (x, y)| sum + x.get() * y.get())
}

pub fn scatter(memory: Memory, out: Slot, values: Slot, indices: &[u32]) {
    let into = &memory[out.start..][..out.length];
    into.iter().for_each(|cell| cell.set(0.0));
    for (row, &index) in indices.iter().enumerate() {
        let cell = &into[index as usize];
        cell.set(cell.get() + memory[values.start + row.min(values.length - 1)].get());
    }
}

/// out = f(a, b). `f` also says in which lanes it can be believed; false unless that was in all.
#[inline(always)]
fn apply(
    memory: Memory,
    out: Slot,
    [a, b]: [Slot; 2],
    f: impl Fn(f64x2, f64x2) -> (f64x2, f64x2),
) -> bool {
    let column = |slot: Slot| strides(memory, slot.start, out.length);
    let mut holds = always();
    for ((into, x), y) in column(out).iter().zip(column(a)).zip(column(b)) {
        let (x, y) = (load(x), load(y));
        let (low, high) = (f(x[0], y[0]), f(x[1], y[1]));
        store(into, low.0, high.0);
        holds &= low.1 & high.1;
    }
    holds.to_bitmask() == 3
}

#[inline(always)]
fn always() -> f64x2 {
    f64x2::ZERO.simd_le(f64x2::ZERO)
}

#[inline(always)]
fn has_gamma(x: f64x2) -> f64x2 {
    two(1.0 / GAMMA_REACH).simd_le(x) & x.simd_le(two(GAMMA_REACH))
}

/// NaN if either is.
#[inline(always)]
fn larger(a: f64x2, b: f64x2) -> f64x2 {
    a.simd_lt(b).bitselect(b, a) | b.is_nan()
}

pub fn map(memory: Memory, out: Slot, operation: Operation, &[a, b, c]: &[Slot; 3]) {
    let one = two(1.0);
    let is_done = match operation {
        Operation::Reciprocal => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (one / x, always()),
        ),
        EXP => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (double::exp(x), x.abs().simd_le(two(EXP_REACH))),
        ),
        Operation::Decay => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (double::exp(-x.abs()) & x.abs().simd_le(two(EXP_REACH)), always()),
        ),
        LOG => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (double::ln(x), double::has_ln(x)),
        ),
        LOG1P => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| {
                let sum = one + x;
                // The second term gives back what was rounded away.
                (double::ln(sum) + (x - (sum - one)) / sum, double::has_ln(sum))
            },
        ),
        Operation::Logistic => apply(
            memory,
            out,
            [a, b],
            #[inline(always)]
            |x, decay| {
                (
                    (f64x2::ZERO.simd_lt(x).bitselect(one, decay) / (one + decay)) | x.is_nan(),
                    always(),
                )
            },
        ),
        Operation::LogSumExp => {
            let (column, single) = if a.length > 1 { (a, b) } else { (b, a) };
            let (is_single, value) = (single.length == 1, two(memory[single.start].get()));
            apply(
                memory,
                out,
                [column, if is_single { column } else { single }],
                #[inline(always)]
                |x, y| (larger(x, if is_single { value } else { y }), always()),
            );
            apply(
                memory,
                out,
                [out, c],
                #[inline(always)]
                |top, decay| (top + double::ln_1p_of_unit(decay), always()),
            )
        }
        Operation::Formula(Op::LogGamma) => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (double::log_gamma(x), has_gamma(x)),
        ),
        Operation::SlopeByA(Op::LogGamma) => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |x, _| (double::digamma(x), has_gamma(x)),
        ),
        Operation::Formula(Op::LogPhi) => apply(
            memory,
            out,
            [a, a],
            #[inline(always)]
            |z, _| (double::log_phi(z), z.abs().simd_le(two(PHI_REACH))),
        ),
        Operation::SlopeByA(Op::LogPhi) => apply(
            memory,
            out,
            [a, c],
            #[inline(always)]
            |z, log_phi| {
                (
                    double::exp(two(-0.5) * z * z - two(LOG_SQRT_TAU) - log_phi),
                    z.abs().simd_le(two(PHI_REACH)),
                )
            },
        ),
        _ => false,
    };
    if !is_done {
        for (index, cell) in memory[out.start..][..out.length].iter().enumerate() {
            let entry = |slot: Slot| memory[slot.start + index.min(slot.length - 1)].get();
            cell.set(operation.value([entry(a), entry(b), entry(c)]));
        }
    }
}

/// Of single numbers. The polynomials for `exp` and `ln` are quicker than the library's even so.
#[inline(always)]
pub fn single(operation: Operation, operands: [f64; 3]) -> f64 {
    match (operation, operands[0]) {
        (EXP, x) if x.abs() <= EXP_REACH => double::exp(two(x)).to_array()[0],
        (LOG, x) if (f64::MIN_POSITIVE..=f64::MAX).contains(&x) => double::ln(two(x)).to_array()[0],
        (Operation::Reciprocal, x) => 1.0 / x,
        _ => operation.value(operands),
    }
}
