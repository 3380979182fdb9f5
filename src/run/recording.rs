//! Draws that were made elsewhere. To advance is only to take more of them into the statistics.

use super::Process;
use super::csv::{inert, quoted, write_flag, write_number};
use crate::diagnostics::energy_bfmi;
use crate::draws::{Column, Draws, Table};
use crate::task::Effort;
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::fmt::Write;
use std::rc::Rc;

/// A table, with bins fitted to each of its columns.
pub struct Loaded {
    /// Where it came from, in a few words.
    pub source: String,
    pub table: Rc<Table>,
    pub columns: Vec<Column>,
    /// The chain with the lowest E-BFMI, and that figure, if the energy was recorded.
    pub lowest_bfmi: Option<(usize, f64)>,
}

impl Loaded {
    pub async fn new(source: String, table: Table) -> Self {
        let (mut columns, mut effort) = (Vec::new(), Effort::default());
        for (name, chains) in table.names.iter().zip(&table.columns) {
            columns.push(Column::fitted(name.clone(), &chains.values));
            effort.spend(2 * chains.values.len() + 50 * chains.values.len().min(4000)).await;
        }
        let bfmis =
            table.energy.iter().flat_map(|energy| energy.iter().map(energy_bfmi).enumerate());
        let lowest_bfmi = bfmis
            .filter_map(|(chain, bfmi)| Some((chain, bfmi?)))
            .min_by(|a, b| a.1.total_cmp(&b.1));
        Self { source, table: Rc::new(table), columns, lowest_bfmi }
    }
}

pub struct Recording {
    pub table: Rc<Table>,
    draws: Draws,
    /// The sum and the number of the counted steps' verdicts.
    accepted: f64,
    judged: u64,
}

impl Recording {
    pub fn new(table: Rc<Table>, columns: Vec<Column>, burn_in: u64) -> Self {
        let draws = Draws::from_table(columns, &table, burn_in);
        let mut recording = Self { table, draws, accepted: 0.0, judged: 0 };
        recording.advance_to(1, u64::MAX);
        recording
    }
}

impl Process for Recording {
    fn draws(&self) -> &Draws {
        &self.draws
    }

    fn advance_to(&mut self, length: u64, _: u64) {
        let first = self.length().max(self.draws.skip).min(length) as usize;
        for chain in self.table.accepted.iter().flat_map(|accepted| accepted.iter()) {
            for verdict in
                chain[first..length as usize].iter().filter(|verdict| verdict.is_finite())
            {
                self.accepted += verdict;
                self.judged += 1;
            }
        }
        self.draws.take_from_table(length);
    }

    fn evaluations(&self) -> u64 {
        0
    }

    fn work(&self) -> f64 {
        4.0 * (self.draws.number_kept() * self.draws.columns.len()) as f64
    }

    fn steps(&self) -> u64 {
        self.draws.counted()
    }

    fn acceptance(&self) -> Known {
        if self.judged == 0 {
            Err(Unknown::NotRecorded)
        } else {
            Ok(self.accepted / self.judged as f64)
        }
    }

    /// A recording is never stepped back.
    fn mark(&self) -> Box<dyn Any> {
        Box::new(())
    }

    fn rewind(&mut self, _: &dyn Any) -> bool {
        false
    }

    fn csv_column(&self, column: usize) -> String {
        inert(self.draws.name(column))
    }

    fn csv_header(&self) -> String {
        let names: String =
            (0..self.draws.columns.len()).map(|column| quoted(&self.csv_column(column))).collect();
        format!(
            "chain,draw{names},burn_in{}",
            if self.table.divergent.is_some() { ",divergent" } else { "" }
        )
    }

    fn write_csv_line(&self, line: usize, text: &mut String) {
        let (chain, draw) = self.draws.place_of_kept(line);
        _ = write!(text, "{},{}", chain + 1, draw + 1);
        for value in self.draws.chains[chain].point(draw) {
            write_number(text, Some(value));
            if value.is_infinite() {
                text.push_str(if value > 0.0 { "Inf" } else { "-Inf" });
            }
        }
        write_flag(text, Some(draw < self.draws.skip));
        if self.table.divergent.is_some() {
            write_flag(text, Some(self.table.is_divergent(chain, draw as usize)));
        }
    }
}
