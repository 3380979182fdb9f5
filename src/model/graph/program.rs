//! A graph as a list of instructions, each of which works through a whole column.

use super::Operation;
use super::kernels::{self, Memory};
use std::cell::Cell;

/// Kernels take so many numbers at a time.
pub const WIDTH: usize = 4;

#[derive(Clone, Copy)]
pub struct Slot {
    pub start: usize,
    pub length: usize,
}

/// factor × the number at a × the number, or the column, at b.
pub struct Product {
    pub factor: f64,
    pub a: usize,
    pub b: usize,
}

pub enum Action {
    /// A sum of products. A column's may have a second column as one more factor.
    Combine {
        singles: Vec<Product>,
        columns: Vec<(Product, Option<usize>)>,
    },
    Map(Operation, [Slot; 3]),
    Sum(Slot),
    Dot(Slot, Slot),
    Gather(Slot, Vec<u32>),
    Scatter(Slot, Vec<u32>),
}

pub struct Instruction {
    pub out: Slot,
    pub action: Action,
}

pub struct Program {
    /// The inputs come first.
    pub(super) memory: Vec<Cell<f64>>,
    pub(super) inputs: usize,
    pub(super) instructions: Vec<Instruction>,
    /// How many of them the first result takes.
    pub(super) for_first: usize,
    pub(super) results: Vec<Slot>,
    /// Roughly nanoseconds.
    pub cost: usize,
}

impl Program {
    /// The first entry of the first result.
    pub fn first(&self, inputs: &[f64]) -> f64 {
        self.execute(inputs, self.for_first);
        self.memory[self.results[0].start].get()
    }

    pub fn run(&self, inputs: &[f64]) {
        self.execute(inputs, self.instructions.len());
    }

    /// From the latest run. A single number stands for a whole column of itself.
    #[inline(always)]
    pub fn result(&self, index: usize, entry: usize) -> f64 {
        let Slot { start, length } = self.results[index];
        self.memory[start + entry.min(length - 1)].get()
    }

    /// Where a result's entries are to be [`Program::read`].
    pub fn places(&self, index: usize, entries: usize) -> impl Iterator<Item = usize> + use<> {
        let Slot { start, length } = self.results[index];
        (0..entries).map(move |entry| start + entry.min(length - 1))
    }

    #[inline(always)]
    pub fn read(&self, places: &[usize], values: &mut [f64]) {
        for (value, &place) in values.iter_mut().zip(places) {
            *value = self.memory[place].get();
        }
    }

    fn execute(&self, inputs: &[f64], count: usize) {
        let memory: Memory = &self.memory;
        for (cell, &input) in memory[..self.inputs].iter().zip(inputs) {
            cell.set(input);
        }
        for &Instruction { out, ref action } in &self.instructions[..count] {
            let value = match action {
                Action::Combine { singles, columns } => {
                    let mut sum = 0.0;
                    for &Product { factor, a, b } in singles {
                        sum += factor * memory[a].get() * memory[b].get();
                    }
                    if out.length > 1 {
                        kernels::combine(memory, out, sum, columns);
                        continue;
                    }
                    sum
                }
                &Action::Map(operation, [a, b, c]) if out.length == 1 => kernels::single(
                    operation,
                    [memory[a.start].get(), memory[b.start].get(), memory[c.start].get()],
                ),
                &Action::Sum(a) => kernels::sum(memory, a),
                &Action::Dot(a, b) => kernels::dot(memory, a, b),
                Action::Map(operation, operands) => {
                    kernels::map(memory, out, *operation, operands);
                    continue;
                }
                Action::Gather(source, indices) => {
                    for (cell, &index) in memory[out.start..].iter().zip(indices) {
                        cell.set(memory[source.start + index as usize].get());
                    }
                    continue;
                }
                Action::Scatter(values, indices) => {
                    kernels::scatter(memory, out, *values, indices);
                    continue;
                }
            };
            memory[out.start].set(value);
        }
    }
}
