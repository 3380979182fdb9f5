//! Reverse-mode differentiation. The gradient is more nodes of the same graph, so it shares the
//! value's work and gets the same simplifications.

use super::{ANY, EXP, GATE, Graph, Id, LOG, LOG1P, ONE, Operation, WITHIN, ZERO};
use crate::language::Op;

impl Graph {
    /// Of a single number, by each of these inputs.
    pub fn gradient(&mut self, result: Id, inputs: &[Id]) -> Vec<Id> {
        let mut parts = vec![Vec::new(); self.nodes.len()];
        parts[result].push(ONE);
        for id in (0..=result).rev() {
            if self.parts(id).0 == Operation::Input || self.is_constant(id) {
                continue;
            }
            let slope = self.add_all(&parts[id]);
            for (place, operand) in self.operands(id).into_iter().enumerate() {
                if slope == ZERO || self.is_constant(operand) {
                    continue;
                }
                let mut part = self.passed_back(id, place, slope);
                if self.length(operand) < self.length(id) && self.parts(id).0.is_entrywise() {
                    part = self.total(part, self.length(id));
                }
                parts[operand].push(part);
            }
        }
        inputs.iter().map(|&input| self.add_all(&parts[input])).collect()
    }

    /// The share of a node's slope that goes to its operand in this place.
    fn passed_back(&mut self, id: Id, place: usize, slope: Id) -> Id {
        let (operation, [a, b, _]) = self.parts(id);
        let partial = match (operation, place) {
            (Operation::Add, _) | (Operation::Formula(Op::Supported), 0) => ONE,
            (Operation::Multiply | Operation::Dot, _) => [b, a][place],
            (Operation::Gather, _) => {
                // Single factors wait outside, where there are fewer entries.
                let [number, single, data, column] = self.factors(slope);
                let inside = self.multiply(data, column);
                let scattered = self.scatter(inside, b, self.length(a));
                return self.product_of([number, single, scattered]);
            }
            (Operation::Reciprocal, _) => {
                let minus = self.number(-1.0);
                self.product_of([minus, id, id])
            }
            (EXP, 0) => id,
            (LOG, 0) => self.divide(ONE, a),
            (LOG1P, 0) => {
                let sum = self.add(ONE, a);
                self.divide(ONE, sum)
            }
            (Operation::Logistic, 0) => {
                let negative = self.times(-1.0, a);
                let complement = self.logistic(negative);
                self.multiply(id, complement)
            }
            (Operation::LogSumExp, 0 | 1) => {
                let gap = self.subtract(a, b);
                let gap = self.times([1.0, -1.0][place], gap);
                self.logistic(gap)
            }
            (GATE | WITHIN, 1) => return self.apply(Op::Gate, a, slope),
            (GATE | WITHIN | Operation::Formula(Op::Below | Op::AtMost), _) => ZERO,
            (Operation::Formula(op), _) => {
                let by = [Operation::SlopeByA(op), Operation::SlopeByB(op)][place];
                self.entrywise(by, [a, b, id], ANY)
            }
            _ => ZERO,
        };
        self.multiply(slope, partial)
    }

    fn product_of(&mut self, factors: [Id; 3]) -> Id {
        factors.into_iter().fold(ONE, |a, b| self.multiply(a, b))
    }
}
