//! Sums over the rows. As much of one as can be is done once, on the data: what is left for each
//! evaluation is often a few sufficient statistics, or only the rows that differ.

use super::{ANY, GATE, Graph, Id, Key, ONE, Operation, WITHIN, ZERO, entry, key_of};
use crate::language::Op;
use std::collections::HashMap;

/// A sum with more parts than this is not taken apart any further.
const MOST_VISITS: usize = 20_000;
/// With fewer rows, none is worth leaving out for speed.
const FEW_ROWS: usize = 16;

/// A single unknown × data × a column of unknowns. Any may be `ONE`.
#[derive(Clone, Copy)]
pub(super) struct Term {
    pub scale: Id,
    pub weights: Id,
    pub column: Id,
}

impl Term {
    pub const UNIT: Self = Self { scale: ONE, weights: ONE, column: ONE };
}

#[derive(Default)]
pub(super) struct Terms {
    pub all: Vec<Term>,
    visits: usize,
}

impl Graph {
    /// Of a log-density over so many rows. Where that is not finite, nor is this.
    pub fn sum(&mut self, summand: Id, rows: usize) -> Id {
        let terms = self.terms(summand, true);
        let sums: Vec<Id> = terms.into_iter().map(|term| self.sum_term(term, rows)).collect();
        self.add_all(&sums)
    }

    /// Multiplied out, with like terms collected.
    pub(super) fn terms(&mut self, summand: Id, is_log: bool) -> Vec<Term> {
        let mut terms = Terms::default();
        self.collect(summand, Term::UNIT, is_log, &mut terms);
        terms.all.retain(|term| term.weights != ZERO);
        terms.all
    }

    fn collect(&mut self, id: Id, outer: Term, is_log: bool, terms: &mut Terms) {
        let [number, single, data, column] = self.factors(id);
        let scale = self.multiply(outer.scale, single);
        let weights = [number, data].into_iter().fold(outer.weights, |a, b| self.multiply(a, b));
        let term = Term { scale, weights, column };
        terms.visits += 1;
        match self.parts(column) {
            _ if weights == ZERO => {}
            _ if terms.visits > MOST_VISITS => terms.all.push(term),
            (Operation::Add, [a, b, _]) => {
                self.collect(a, term, is_log, terms);
                self.collect(b, term, is_log, terms);
            }
            (GATE, [condition, inside, _]) if self.is_constant(condition) => {
                let weights = self.apply(Op::Gate, condition, weights);
                self.collect(inside, Term { weights, ..term }, is_log, terms);
            }
            (Operation::Formula(Op::Supported), [inside, ..]) if is_log => {
                self.collect(inside, term, is_log, terms);
            }
            (WITHIN, [condition, inside, _]) if is_log && inside != ZERO => {
                let guard = self.apply(Op::Within, condition, ZERO);
                self.collect(guard, term, is_log, terms);
                self.collect(inside, term, is_log, terms);
            }
            // ln(1 + e⁻ᵗ) = ln(1 + eᵗ) − t, so successes and failures share one logarithm.
            (Operation::LogSumExp, [minus_t, ZERO, _])
                if is_log && let Some(t) = self.negated(minus_t) =>
            {
                let softplus = self.log_sum_exp(t, ZERO);
                self.collect(softplus, term, is_log, terms);
                self.collect(minus_t, term, is_log, terms);
            }
            _ => match terms
                .all
                .iter()
                .position(|like| (like.scale, like.column) == (scale, column))
            {
                Some(like) => terms.all[like].weights = self.add(terms.all[like].weights, weights),
                None => terms.all.push(term),
            },
        }
    }

    fn sum_term(&mut self, Term { scale, weights, column }: Term, rows: usize) -> Id {
        let sum = match self.parts(column) {
            _ if column == ONE => self.total(weights, rows),
            (Operation::Gather, [source, indices, _]) => {
                let weights = self.scatter(weights, indices, self.length(source));
                let weighted = self.multiply(weights, source);
                self.sum(weighted, self.length(source))
            }
            (Operation::Multiply, [a, b, _])
                if a == b
                    && let Some(sum) = self.sum_of_squares(a, weights) =>
            {
                sum
            }
            _ => {
                let (column, weights, rows) = self.on_distinct_rows(column, weights, rows);
                let weighted = self.multiply(weights, column);
                self.total(weighted, rows)
            }
        };
        self.multiply(scale, sum)
    }

    /// The plain sum of so many entries.
    pub(super) fn total(&mut self, id: Id, rows: usize) -> Id {
        let [number, single, data, column] = self.factors(id);
        let (a, b) = match self.parts(column) {
            _ if (data, column) == (ONE, ONE) => return self.times(rows as f64, id),
            _ if column == ONE => (data, ONE),
            (Operation::Multiply, [a, b, _]) if data == ONE => (a, b),
            _ => (column, data),
        };
        let sum = self.node((Operation::Dot, [a, b, ZERO]), 1, ANY);
        let factor = self.multiply(number, single);
        self.multiply(factor, sum)
    }

    /// Rows that give the same entry become one, with their weights added; those of weight 0 go.
    /// Returns the shorter column, its weights and their number.
    fn on_distinct_rows(&mut self, column: Id, weights: Id, rows: usize) -> (Id, Id, usize) {
        let given = self.values(weights).unwrap_or_default();
        let classes = self.classes(column, rows).filter(|_| rows >= FEW_ROWS);
        if classes.is_none() && !given.contains(&0.0) {
            return (column, weights, rows);
        }
        let (mut places, mut kept, mut merged) = (vec![usize::MAX; rows], Vec::new(), Vec::new());
        for row in (0..rows).filter(|&row| entry(&given, row) != 0.0) {
            let place = &mut places[classes.as_ref().map_or(row, |classes| classes[row])];
            if *place == usize::MAX {
                *place = kept.len();
                kept.push(row as u32);
                merged.push(0.0);
            }
            merged[*place] += entry(&given, row);
        }
        let shorter = self.on_rows(column, &kept, &mut vec![None; column + 1]);
        (shorter, self.column(merged), kept.len())
    }

    /// A number for each row, the same where the data behind this column is. `None` if most differ.
    fn classes(&self, column: Id, rows: usize) -> Option<Vec<usize>> {
        let (mut classes, mut is_used) = (vec![0; rows], vec![false; column + 1]);
        is_used[column] = true;
        for id in (0..=column).rev() {
            match self.parts(id) {
                _ if !is_used[id] || self.length(id) == 1 => {}
                (Operation::Constant, _) => {
                    let mut seen: HashMap<Key, usize> = HashMap::new();
                    for (class, &value) in classes.iter_mut().zip(self.values(id)?.iter()) {
                        let next = seen.len();
                        *class = *seen.entry(key_of(*class, value)).or_insert(next);
                        if next > (rows / 2).min(1000 + rows / 20) {
                            return None;
                        }
                    }
                }
                (Operation::Gather, [_, indices, _]) => is_used[indices] = true,
                (operation, operands) if operation.is_entrywise() => {
                    operands.iter().for_each(|&operand| is_used[operand] = true);
                }
                _ => return None,
            }
        }
        Some(classes)
    }

    fn on_rows(&mut self, id: Id, rows: &[u32], done: &mut Vec<Option<Id>>) -> Id {
        let result = match self.parts(id) {
            _ if self.length(id) == 1 => id,
            _ if let Some(result) = done[id] => result,
            (Operation::Gather, [source, indices, _]) => {
                let indices = self.on_rows(indices, rows, done);
                self.gather(source, indices)
            }
            (operation, operands) if operation.is_entrywise() => {
                let operands = operands.map(|operand| self.on_rows(operand, rows, done));
                self.again(id, operands)
            }
            _ => self.pick(id, rows),
        };
        done[id] = Some(result);
        result
    }
}
