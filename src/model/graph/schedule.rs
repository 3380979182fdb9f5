//! Graph → program. Each node that is needed gets a place in memory, but for sums and products
//! that are used only once: those become terms of the one that uses them.

use super::program::{Action, Instruction, Product, Program, Slot, WIDTH};
use super::{Graph, Id, ONE, Operation};
use std::cell::Cell;

/// Roughly the nanoseconds that it takes to start on an instruction.
const OVERHEAD: f64 = 6.0;

struct Scheduler<'a> {
    graph: &'a Graph,
    uses: Vec<u32>,
    slots: Vec<Option<Slot>>,
    memory: Vec<f64>,
    instructions: Vec<Instruction>,
    cost: f64,
}

impl Graph {
    /// The program can stop after the first result.
    pub fn program(&self, results: &[Id]) -> Program {
        let mut uses = vec![0; self.nodes.len()];
        results.iter().for_each(|&id| uses[id] += 2);
        for id in (0..uses.len()).rev() {
            if uses[id] > 0 {
                self.operands(id).iter().for_each(|&operand| uses[operand] += 1);
            }
        }
        let mut scheduler = Scheduler {
            graph: self,
            slots: vec![None; uses.len()],
            uses,
            memory: vec![0.0; self.inputs + WIDTH],
            instructions: Vec::new(),
            cost: 0.0,
        };
        let (mut slots, mut for_first) = (Vec::new(), None);
        for &id in results {
            slots.push(scheduler.slot(id));
            for_first.get_or_insert(scheduler.instructions.len());
        }
        Program {
            memory: scheduler.memory.into_iter().map(Cell::new).collect(),
            instructions: scheduler.instructions,
            inputs: self.inputs,
            for_first: for_first.unwrap_or(0),
            results: slots,
            cost: scheduler.cost as usize,
        }
    }
}

impl Scheduler<'_> {
    /// A column is padded with its last entry, so that kernels can work in whole strides.
    fn allocate(&mut self, length: usize, values: &[f64]) -> Slot {
        let start = self.memory.len();
        let room = if length == 1 { 1 } else { length.next_multiple_of(WIDTH) };
        self.memory.extend(values);
        self.memory.resize(start + room, values.last().copied().unwrap_or(1.0));
        Slot { start, length }
    }

    fn emit(&mut self, length: usize, action: Action, cost: f64) -> Slot {
        let out = self.allocate(length, &[]);
        self.instructions.push(Instruction { out, action });
        self.cost += OVERHEAD + cost;
        out
    }

    fn slot(&mut self, id: Id) -> Slot {
        if let Some(slot) = self.slots[id] {
            return slot;
        }
        let (length, (operation, [a, b, c])) = (self.graph.length(id), self.graph.parts(id));
        let cost =
            operation.cost() * length.max(self.graph.length(self.graph.operands(id)[0])) as f64;
        let indices = || {
            self.graph
                .values(b)
                .iter()
                .flat_map(|all| all.iter())
                .map(|&index| index as u32)
                .collect::<Vec<u32>>()
        };
        let slot = match operation {
            Operation::Constant => {
                self.allocate(length, &self.graph.values(id).unwrap_or_default())
            }
            Operation::Input => Slot { start: a, length },
            Operation::Add | Operation::Multiply => self.combination(id, length),
            Operation::Dot if b == ONE => {
                let action = Action::Sum(self.slot(a));
                self.emit(1, action, cost)
            }
            Operation::Dot => {
                let action = Action::Dot(self.slot(a), self.slot(b));
                self.emit(1, action, cost)
            }
            Operation::Gather => {
                let indices = indices();
                let action = Action::Gather(self.slot(a), indices);
                self.emit(length, action, cost)
            }
            Operation::Scatter => {
                let indices = indices();
                let action = Action::Scatter(self.slot(a), indices);
                self.emit(length, action, cost)
            }
            _ => {
                let action = Action::Map(operation, [a, b, c].map(|operand| self.slot(operand)));
                self.emit(length, action, if length == 1 { 4.0 * cost } else { cost })
            }
        };
        self.slots[id] = Some(slot);
        slot
    }

    fn combination(&mut self, id: Id, length: usize) -> Slot {
        let mut terms = Vec::new();
        self.expand(id, 1.0, ONE, &mut terms);
        let (mut singles, mut columns) = (Vec::new(), Vec::new());
        for (factor, nodes) in terms {
            let [scale, a, b] = nodes.map(|node| self.slot(node));
            if a.length > 1 {
                let b = (b.length > 1).then_some(b.start);
                columns.push((Product { factor, a: scale.start, b: a.start }, b));
            } else {
                singles.push(Product { factor, a: scale.start, b: a.start });
            }
        }
        let cost = singles.len() as f64 + 0.35 * (length * (columns.len() + 1)) as f64;
        self.emit(length, Action::Combine { singles, columns }, cost)
    }

    /// Adds factor × scale × this node to the terms. Each is a number, a single value, and then
    /// either another single value or one or two columns.
    fn expand(&mut self, id: Id, factor: f64, scale: Id, terms: &mut Vec<(f64, [Id; 3])>) {
        let graph = self.graph;
        let (operation, [a, b, _]) = graph.parts(id);
        let mut part = |id: Id, factor: f64, scale: Id| {
            let is_cheap = graph.parts(id).0 == Operation::Multiply
                && graph.value(graph.parts(id).1[0]).is_some();
            let is_open = matches!(graph.parts(id).0, Operation::Add | Operation::Multiply)
                && (self.uses[id] == 1 || is_cheap && self.slots[id].is_none());
            if is_open {
                if self.uses[id] > 1 {
                    // Its other users will need the same operand.
                    self.uses[graph.parts(id).1[1]] += 1;
                }
                self.expand(id, factor, scale, terms);
            } else {
                terms.push((factor, [scale, id, ONE]));
            }
        };
        match (operation, graph.value(a)) {
            (Operation::Add, _) => [a, b].into_iter().for_each(|id| part(id, factor, scale)),
            (_, Some(number)) => part(b, factor * number, scale),
            _ if graph.length(a) > 1 => terms.push((factor, [scale, a, b])),
            _ if scale == ONE && graph.length(b) == 1 => terms.push((factor, [a, b, ONE])),
            _ if scale == ONE => part(b, factor, a),
            _ => terms.push((factor, [scale, id, ONE])),
        }
    }
}
