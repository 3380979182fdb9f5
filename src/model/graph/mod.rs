//! Arithmetic on single numbers and whole columns, as a graph. What the data alone decides is
//! worked out as the graph is built, and no calculation is in it twice.

mod algebra;
mod gradient;
mod kernels;
mod operation;
mod program;
mod schedule;
mod squares;
mod sums;

pub use operation::{EXP, GATE, LOG, LOG1P, Operation, WITHIN};
pub use program::Program;

use crate::bins::Range;
use std::collections::HashMap;
use std::rc::Rc;

pub type Id = usize;

pub const ZERO: Id = 0;
pub const ONE: Id = 1;
pub const ANY: Range = (f64::NEG_INFINITY, f64::INFINITY);

/// The most numbers in all nodes together, and the longest chain of nodes. The one bounds time
/// and memory, and the other the stack.
const MOST_NUMBERS: usize = 40_000_000;
const DEEPEST: usize = 500;

type Key = (Operation, [Id; 3]);

struct Node {
    operation: Operation,
    /// `ZERO` where there is none.
    operands: [Id; 3],
    /// A single number goes with a column of any length.
    length: usize,
    /// Wherever it is defined, every entry lies in this range.
    range: Range,
    depth: usize,
    values: Option<Rc<Vec<f64>>>,
}

pub struct Graph {
    /// Each comes after its operands.
    nodes: Vec<Node>,
    known: HashMap<Key, Id>,
    inputs: usize,
    numbers: usize,
    is_too_deep: bool,
}

impl Graph {
    pub fn new(inputs: usize) -> Self {
        let (nodes, known) = Default::default();
        let mut graph = Self { nodes, known, inputs, numbers: 0, is_too_deep: false };
        graph.number(0.0);
        graph.number(1.0);
        graph
    }

    /// Once it is, every new node is 0, and the graph is of no use.
    pub fn is_too_large(&self) -> bool {
        self.numbers > MOST_NUMBERS || self.is_too_deep
    }

    pub fn length(&self, id: Id) -> usize {
        self.nodes[id].length
    }

    /// `None` if it depends on an input.
    pub fn values(&self, id: Id) -> Option<Rc<Vec<f64>>> {
        self.nodes[id].values.clone()
    }

    pub fn is_constant(&self, id: Id) -> bool {
        self.nodes[id].values.is_some()
    }

    /// Of a single constant.
    pub fn value(&self, id: Id) -> Option<f64> {
        let &[value] = &self.nodes[id].values.as_ref()?[..] else { return None };
        Some(value)
    }

    pub fn range(&self, id: Id) -> Range {
        self.nodes[id].range
    }

    fn parts(&self, id: Id) -> Key {
        (self.nodes[id].operation, self.nodes[id].operands)
    }

    /// Those that are nodes.
    fn operands(&self, id: Id) -> [Id; 3] {
        let (operation, operands) = self.parts(id);
        if operation == Operation::Input { [ZERO; 3] } else { operands }
    }

    pub fn number(&mut self, value: f64) -> Id {
        let key = key_of(0, value);
        if let Some(&id) = self.known.get(&key) {
            return id;
        }
        let id = self.constant(vec![value]);
        self.known.insert(key, id);
        id
    }

    /// A column that is the same all the way down becomes a single number.
    pub fn column(&mut self, values: Vec<f64>) -> Id {
        match values[..] {
            [first, ..] if values.iter().all(|&value| value == first) => self.number(first),
            _ => self.constant(values),
        }
    }

    fn constant(&mut self, values: Vec<f64>) -> Id {
        let mut range = (f64::INFINITY, f64::NEG_INFINITY);
        for &value in &values {
            range.0 = if value < range.0 { value } else { range.0 };
            range.1 = if value > range.1 { value } else { range.1 };
        }
        let (length, values) = (values.len(), Some(Rc::new(values)));
        let (operation, operands) = (Operation::Constant, [ZERO; 3]);
        self.push(Node { operation, operands, length, range, depth: 0, values })
    }

    /// So many of the inputs, from the `first` on.
    pub fn input(&mut self, first: usize, length: usize) -> Id {
        self.node((Operation::Input, [first, length, ZERO]), length, ANY)
    }

    /// For a node that is known to keep within a range, though its operation does not show it.
    pub fn promise(&mut self, id: Id, (low, high): Range) {
        let range = &mut self.nodes[id].range;
        *range = (range.0.max(low), range.1.min(high));
    }

    fn push(&mut self, node: Node) -> Id {
        self.numbers += node.length + 100;
        self.is_too_deep |= node.depth > DEEPEST;
        if self.is_too_large() {
            return ZERO;
        }
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Just as it is given, but for being worked out now if it can be.
    fn node(&mut self, key: Key, length: usize, range: Range) -> Id {
        let (operation, operands) = key;
        if let Some(&id) = self.known.get(&key) {
            return id;
        } else if self.is_too_large() {
            return ZERO;
        }
        let id = if operation == Operation::Input {
            self.push(Node { operation, operands, length, range, depth: 0, values: None })
        } else if let [Some(a), Some(b), Some(c)] = operands.map(|operand| self.values(operand)) {
            self.column(worked_out(operation, [&a, &b, &c], length))
        } else {
            let depth = 1 + operands.iter().map(|&id| self.nodes[id].depth).max().unwrap_or(0);
            self.push(Node { operation, operands, length, range, depth, values: None })
        };
        self.known.insert(key, id);
        id
    }

    fn entrywise(&mut self, operation: Operation, operands: [Id; 3], range: Range) -> Id {
        let length = operands.iter().map(|&id| self.length(id)).max().unwrap_or(1);
        self.node((operation, operands), length, range)
    }

    /// The entries of `source` at these indices.
    pub fn pick(&mut self, source: Id, indices: &[u32]) -> Id {
        let is_all = indices.len() == self.length(source)
            && indices.iter().copied().eq(0..indices.len() as u32);
        if is_all || self.length(source) == 1 {
            return source;
        }
        let indices = self.column(indices.iter().map(|&index| index.into()).collect());
        self.gather(source, indices)
    }

    fn gather(&mut self, source: Id, indices: Id) -> Id {
        if self.length(source) == 1 {
            return source;
        }
        let key = (Operation::Gather, [source, indices, ZERO]);
        self.node(key, self.length(indices), self.range(source))
    }

    fn scatter(&mut self, values: Id, indices: Id, length: usize) -> Id {
        let count = self.number(length as f64);
        self.node((Operation::Scatter, [values, indices, count]), length, ANY)
    }
}

/// Of a number within a class.
fn key_of(class: usize, value: f64) -> Key {
    let bits = (value + 0.0).to_bits();
    (Operation::Constant, [class, (bits >> 32) as usize, bits as u32 as usize])
}

/// A single number stands for a whole column of itself.
#[inline(always)]
pub fn entry(values: &[f64], index: usize) -> f64 {
    values[index.min(values.len() - 1)]
}

fn worked_out(operation: Operation, [a, b, c]: [&[f64]; 3], length: usize) -> Vec<f64> {
    // A weight of 0 leaves a row out, whatever is in it.
    let product = |index: usize| match (entry(a, index), entry(b, index)) {
        (0.0, _) | (_, 0.0) => 0.0,
        (a, b) => a * b,
    };
    let mut values = vec![0.0; length];
    match operation {
        Operation::Dot => values[0] = (0..a.len().max(b.len())).map(product).sum(),
        Operation::Scatter => {
            (0..b.len()).for_each(|index| values[b[index] as usize] += entry(a, index));
        }
        _ => {
            for (index, value) in values.iter_mut().enumerate() {
                *value = match operation {
                    Operation::Multiply => product(index),
                    Operation::Gather => a[b[index] as usize],
                    _ => operation.value([entry(a, index), entry(b, index), entry(c, index)]),
                };
            }
        }
    }
    values
}
