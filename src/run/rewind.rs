//! Going back a little without starting over: a run keeps marks of its recent past, and takes the
//! few steps from one of them again.

use super::Run;
use std::any::Any;

/// Roughly the nanoseconds of stepping between two marks.
const BETWEEN_MARKS: f64 = 2e6;
const MOST_MARKS: usize = 2;

pub(super) struct Mark {
    length: u64,
    rows: Vec<Box<dyn Any>>,
}

impl Run {
    /// Roughly the nanoseconds that one more unit of length takes.
    pub fn step_cost(&self) -> f64 {
        self.rows.iter().map(|row| row.process.work()).sum::<f64>() / self.length as f64
    }

    pub fn advance(&mut self, steps: u64) {
        let goal = self.length + steps.min(self.room());
        while self.length < goal {
            let stride = (BETWEEN_MARKS / self.step_cost()).max(2.0) as u64;
            let latest = self.marks.last().map_or(1, |mark| mark.length);
            // A mark far from the goal would be dropped before anyone could use it.
            let due = (latest + stride).max(goal.saturating_sub(stride + 1)).max(self.length + 1);
            // A young run does not yet know what its steps cost.
            self.advance_to(due.min(goal).min(4 * self.length + 64));
            if self.length == due {
                self.mark();
            }
        }
    }

    fn mark(&mut self) {
        if self.marks.len() == MOST_MARKS {
            self.marks.remove(0);
        }
        let rows = self.rows.iter().map(|row| row.process.mark()).collect();
        self.marks.push(Mark { length: self.length, rows });
    }

    /// Becomes exactly what it was at this length. If that is too long ago, the answer is false,
    /// and the run is of no further use.
    #[must_use]
    pub fn rewind(&mut self, length: u64) -> bool {
        self.marks.retain(|mark| mark.length <= length);
        let Some(mark) = self.marks.last() else { return false };
        if !self.rows.iter_mut().zip(&mark.rows).all(|(row, mark)| row.process.rewind(&**mark)) {
            return false;
        }
        self.length = mark.length;
        self.advance_to(length);
        self.rows.iter().all(|row| row.draws().has_all_kept())
    }
}
