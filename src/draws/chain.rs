//! What is kept of one chain: its recent draws, or all of them, and summaries of the whole.

use super::blocks::BlocksMark;
use super::{Blocks, History, Table};
use std::collections::VecDeque;
use std::ops::Range;
use std::rc::Rc;

const DIVERGENCES_KEPT: usize = 300;

pub(super) enum Storage {
    Recent(History),
    /// The first `length` draws of one of a table's chains.
    Whole {
        table: Rc<Table>,
        chain: usize,
        length: u64,
    },
}

/// Draws are indexed from 0 here; users see them numbered from 1.
pub struct Chain {
    pub(super) storage: Storage,
    /// For each column: the draws left out of the statistics, and those counted.
    pub early: Vec<Blocks>,
    pub counted: Vec<Blocks>,
    pub divergences: Divergences,
}

/// Among the counted steps.
#[derive(Clone, Default)]
pub struct Divergences {
    pub count: u64,
    /// Of those, the paths that left the support.
    pub exits: u64,
    pub latest: VecDeque<Divergence>,
}

#[derive(Clone, Copy)]
pub struct Divergence {
    pub draw: u64,
    /// The first two coordinates of the place where the path went wrong, if that is known.
    pub place: Option<[f64; 2]>,
}

impl Divergences {
    pub(super) fn push(&mut self, divergence: Divergence) {
        if self.latest.len() == DIVERGENCES_KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(divergence);
        self.count += 1;
    }
}

pub(super) struct ChainMark {
    length: u64,
    blocks: Vec<BlocksMark>,
    divergences: Divergences,
}

impl Chain {
    pub(super) fn new(storage: Storage, columns: usize, most_blocks: usize) -> Self {
        // Each hundred columns double their blocks at another draw, or that one would outlast a frame.
        let blocks = |most: usize| {
            let staggered = |column: usize| most - 2 * (column / 100 % (most / 8).max(1));
            (0..columns).map(|column| Blocks::new(staggered(column))).collect()
        };
        Self {
            storage,
            early: blocks(most_blocks / 4),
            counted: blocks(most_blocks),
            divergences: Divergences::default(),
        }
    }

    pub fn length(&self) -> u64 {
        self.kept().end
    }

    pub fn kept(&self) -> Range<u64> {
        match &self.storage {
            Storage::Recent(history) => history.kept(),
            Storage::Whole { length, .. } => 0..*length,
        }
    }

    /// Of a kept draw.
    #[inline(always)]
    pub fn value(&self, draw: u64, column: usize) -> f64 {
        match &self.storage {
            Storage::Recent(history) => history.x(draw)[column],
            Storage::Whole { table, chain, .. } => {
                table.columns[column].chain(*chain)[draw as usize]
            }
        }
    }

    pub fn point(&self, draw: u64) -> Vec<f64> {
        (0..self.counted.len()).map(|column| self.value(draw, column)).collect()
    }

    pub fn last(&self, column: usize) -> f64 {
        self.value(self.length() - 1, column)
    }

    /// The proposals and verdicts behind the kept draws, if a sampler made them here.
    pub fn history(&self) -> Option<&History> {
        match &self.storage {
            Storage::Recent(history) => Some(history),
            Storage::Whole { .. } => None,
        }
    }

    pub(super) fn mark(&self) -> ChainMark {
        let blocks = self.early.iter().chain(&self.counted).map(Blocks::mark).collect();
        ChainMark { length: self.length(), blocks, divergences: self.divergences.clone() }
    }

    pub(super) fn rewind(&mut self, mark: &ChainMark) -> bool {
        match &mut self.storage {
            Storage::Recent(history) => history.rewind(mark.length),
            Storage::Whole { length, .. } => *length = mark.length,
        }
        self.divergences = mark.divergences.clone();
        let blocks = self.early.iter_mut().chain(&mut self.counted);
        blocks.zip(&mark.blocks).all(|(blocks, mark)| blocks.rewind(mark))
    }
}
