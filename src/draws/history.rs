//! The most recent steps of a chain, in a ring.

use crate::sampler::Records;
use std::ops::Range;

/// The ring holds up to this many draws beyond those kept, which come back as the chain steps back.
const SPARE: usize = 1024;

pub struct History {
    dimension: usize,
    most_kept: u64,
    capacity: usize,
    length: u64,
    /// The slot of the next draw.
    head: usize,
    /// The first draw that has not been written over.
    oldest: u64,
    x: Vec<f64>,
    candidate: Vec<f64>,
    log_ratio: Vec<f64>,
    flags: Vec<u8>,
}

impl History {
    pub fn new(start: &[f64], kept: usize) -> Self {
        let (x, candidate) = (start.to_vec(), start.to_vec());
        Self {
            dimension: start.len(),
            most_kept: kept as u64,
            capacity: kept + SPARE.min(kept / 4),
            length: 1,
            head: 1,
            oldest: 0,
            x,
            candidate,
            log_ratio: vec![0.0],
            flags: vec![0],
        }
    }

    pub fn kept(&self) -> Range<u64> {
        self.length.saturating_sub(self.most_kept)..self.length
    }

    /// The steps that follow have to be the same as before.
    pub fn rewind(&mut self, length: u64) {
        self.length = length;
        self.head = (length % self.capacity as u64) as usize;
        self.oldest = self.oldest.min(length);
    }

    /// False if it was rewound to draws that had been written over.
    pub fn is_whole(&self) -> bool {
        self.oldest <= self.kept().start
    }

    #[inline(always)]
    fn slot(&self, index: u64) -> usize {
        let age = (self.length - index) as usize;
        if age <= self.head { self.head - age } else { self.head + self.capacity - age }
    }

    #[inline(always)]
    pub fn x(&self, index: u64) -> &[f64] {
        &self.x[self.slot(index) * self.dimension..][..self.dimension]
    }

    pub fn candidate(&self, index: u64) -> &[f64] {
        &self.candidate[self.slot(index) * self.dimension..][..self.dimension]
    }

    pub fn log_ratio(&self, index: u64) -> f64 {
        self.log_ratio[self.slot(index)]
    }

    pub fn has_flag(&self, index: u64, flag: u8) -> bool {
        self.flags[self.slot(index)] & flag != 0
    }

    /// Lets `write` fill in up to `most` steps and say how many it took. Returns their record.
    pub fn extend(&mut self, most: usize, write: impl FnOnce(Records) -> usize) -> Records<'_> {
        let first = self.head;
        let end = (first + most).min(self.capacity);
        if end > self.flags.capacity() {
            // Few, large growths: freed blocks too small to use again would pile up in wasm memory.
            let size = [1 << 11, 1 << 14]
                .into_iter()
                .find(|&size| size >= end)
                .unwrap_or(usize::MAX)
                .min(self.capacity);
            let more = size - self.flags.len();
            self.x.reserve_exact(more * self.dimension);
            self.candidate.reserve_exact(more * self.dimension);
            self.log_ratio.reserve_exact(more);
            self.flags.reserve_exact(more);
        }
        // Fresh memory is slow to touch, so that is done a little at a time.
        if end > self.flags.len() {
            self.x.resize(end * self.dimension, 0.0);
            self.candidate.resize(end * self.dimension, 0.0);
            self.log_ratio.resize(end, 0.0);
            self.flags.resize(end, 0);
        }
        let taken = write(self.records(first..end));
        self.length += taken as u64;
        self.head = (first + taken) % self.capacity;
        self.oldest = self.oldest.max(self.length.saturating_sub(self.capacity as u64));
        self.records(first..first + taken)
    }

    fn records(&mut self, slots: Range<usize>) -> Records<'_> {
        let points = slots.start * self.dimension..slots.end * self.dimension;
        Records {
            x: &mut self.x[points.clone()],
            candidate: &mut self.candidate[points],
            log_ratio: &mut self.log_ratio[slots.clone()],
            flags: &mut self.flags[slots],
        }
    }
}
