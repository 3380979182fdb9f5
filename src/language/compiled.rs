//! A formula that is ready to be evaluated, at any point that `f64` can name.

use super::features;
use super::log_space::LogSpace;
use super::syntax::Form;
use super::tape::{Numbers, Tape, Term, Writer};

pub struct Compiled {
    /// The tape that is tried first. A log-density or an energy is run just as it was written,
    /// since the draws of a link depend on its last bit.
    usual: Tape,
    /// The tape in log space, if the usual one is not.
    reserve: Option<Tape>,
    signs: Tape,
    components: Tape,
    landmarks: Vec<f64>,
}

impl Compiled {
    pub(super) fn new(writer: Writer, log_p: Term, form: Form) -> Self {
        let as_written = writer.finish_log_density(log_p);
        let mut space = LogSpace::of(&as_written);
        let result = space.value(as_written.result);
        let in_log_space = space.writer.finish_log_density(result);
        let signs = features::signs(&as_written, &mut space);
        let components = features::components(&as_written, &mut space);

        let (usual, reserve) = if form == Form::Density || as_written.has_wide_constant() {
            (in_log_space, None)
        } else {
            let differs = in_log_space.instructions != as_written.instructions;
            (as_written, differs.then_some(in_log_space))
        };
        Self {
            usual,
            reserve,
            signs: space.writer.finish(&signs),
            components: space.writer.finish(&components),
            landmarks: writer.landmarks,
        }
    }

    /// −∞ where the density is zero, negative or undefined.
    #[inline(always)]
    pub fn log_p(&self, x: &[f64]) -> f64 {
        let value = self.usual.run::<false>(x);
        if self.usual.is_plainly_finite(value) {
            return value;
        }
        finite_or_outside(if self.usual.kept_range(value) { value } else { self.far_value(x) })
    }

    /// log p, and its slopes in the two coordinates.
    #[inline(always)]
    pub fn log_p_and_slopes(&self, x: &[f64]) -> (f64, [f64; 2]) {
        let value = self.usual.run::<true>(x);
        if self.usual.is_plainly_finite(value) {
            (value, self.usual.slopes())
        } else if self.usual.kept_range(value) {
            (finite_or_outside(value), self.usual.slopes())
        } else {
            (finite_or_outside(self.far_value(x)), self.far_slopes(x))
        }
    }

    /// How to evaluate at a point where the usual tape has left the range of `f64`.
    fn far_route(&self, x: &[f64]) -> (&Tape, Option<f64>) {
        let Some(tape) = &self.reserve else { return (&self.usual, None) };
        (tape, Some(tape.run::<false>(x)).filter(|&value| tape.kept_range(value)))
    }

    #[cold]
    fn far_value(&self, x: &[f64]) -> f64 {
        let (tape, value) = self.far_route(x);
        value.unwrap_or_else(|| tape.wide_value(x))
    }

    #[cold]
    fn far_slopes(&self, x: &[f64]) -> [f64; 2] {
        match self.far_route(x) {
            (tape, Some(_)) => {
                tape.run::<true>(x);
                tape.slopes()
            }
            (tape, None) => tape.wide_slopes(x),
        }
    }

    /// The values of a coordinate, up to their sign, at which a sum or comparison is zero.
    pub fn landmarks(&self) -> &[f64] {
        &self.landmarks
    }

    /// Fills `out` with the quantities whose zeros are places of interest, inner before outer: the
    /// two sides' difference for a comparison or a maximum, each denominator, and each operand of a
    /// power, log, root, `abs` or `lgamma`. A product is given as its factors. The length is fixed.
    pub fn signs(&self, x: &[f64], out: &mut Vec<f64>) {
        self.signs.all_results(x, out);
    }

    /// Fills `out` with the logs of a mixture's terms and the operands of each maximum. Modes may
    /// hide at their peaks. The length is fixed; an entry is −∞ or NaN outside its own support.
    pub fn components(&self, x: &[f64], out: &mut Vec<f64>) {
        self.components.all_results(x, out);
    }

    /// A first-order bound on the absolute rounding error of `log_p`, with exact inputs.
    pub fn rounding_error(&self, x: &[f64]) -> f64 {
        if self.usual.kept_range(self.usual.run::<false>(x)) {
            return self.usual.rounding_error(x, Numbers::Ordinary);
        }
        let (tape, value) = self.far_route(x);
        tape.rounding_error(x, if value.is_some() { Numbers::Ordinary } else { Numbers::Wide })
    }

    /// Roughly the nanoseconds that `log_p` takes in wasm.
    pub fn cost(&self) -> usize {
        let passes = if self.usual.has_wide_constant() { 10 } else { 1 };
        5 + passes * self.usual.cost()
    }
}

/// A pole would trap a chain for ever, so its one point counts as outside the support.
#[inline(always)]
pub fn finite_or_outside(log_p: f64) -> f64 {
    if log_p < f64::INFINITY { log_p } else { f64::NEG_INFINITY }
}
