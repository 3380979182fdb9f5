//! How draws enter the store: from a sampler, or from a table.

use super::chain::{ChainMark, Storage};
use super::{Blocks, Chain, Cloud, Column, Divergence, Draws, History, Table, Tally};
use crate::bins::Bins;
use crate::diagnostics::Chains;
use crate::sampler::{DIVERGENT, LEFT_SUPPORT, Records, Sketch, count_flag};
use std::rc::Rc;

const MOST_BLOCKS: usize = 16_384;
/// Of all the chains and columns of a table together.
const BLOCKS_OF_A_TABLE: usize = 1 << 18;

/// Enough to take the store back to where it was.
pub struct DrawsMark {
    chains: Vec<ChainMark>,
    tally: Tally,
    bins: Vec<Bins>,
}

/// Takes every `stride`th value into one column's summaries, and into its histogram if they count.
#[inline(never)]
fn summarise(
    values: &[f64],
    stride: usize,
    blocks: &mut Blocks,
    histogram: Option<(&Column, &mut [u64])>,
) {
    match histogram {
        Some((column, counts)) => {
            let slot = column.bins.slot();
            blocks.extend(values, stride, |x| counts[slot(x)] += 1);
        }
        None => blocks.extend(values, stride, |_| {}),
    }
}

impl Tally {
    /// Records points that lie one after another, and are all counted or all not.
    fn record(
        &mut self,
        columns: &[Column],
        points: &[f64],
        blocks: &mut [Blocks],
        are_counted: bool,
    ) {
        for (axis, counts) in self.histograms.iter_mut().enumerate() {
            let histogram = are_counted.then_some((&columns[axis], &mut counts[..]));
            summarise(
                points.get(axis..).unwrap_or_default(),
                columns.len(),
                &mut blocks[axis],
                histogram,
            );
        }
        if let Some(cloud) = self.cloud.as_mut().filter(|_| are_counted) {
            cloud.extend(points, columns.len());
        }
    }
}

impl Draws {
    fn empty(columns: Vec<Column>, skip: u64) -> Self {
        let histograms = columns.iter().map(|column| vec![0; column.bins.slots()]).collect();
        let tally = Tally { histograms, cloud: None };
        Self { columns, chains: Vec::new(), skip, are_independent: false, tally }
    }

    /// Chains that have only their starts so far, and will each keep their last `kept` draws.
    pub fn from_starts(columns: Vec<Column>, starts: &[Vec<f64>], skip: u64, kept: usize) -> Self {
        let mut draws = Self::empty(columns, skip);
        if let [x, y, ..] = &draws.columns[..] {
            draws.tally.cloud = Some(Cloud::new([x.bins.range(), y.bins.range()]));
        }
        for start in starts {
            let storage = Storage::Recent(History::new(start, kept));
            let chain =
                draws.chains.push_mut(Chain::new(storage, start.len(), MOST_BLOCKS.min(kept / 4)));
            let blocks = if skip == 0 { &mut chain.counted } else { &mut chain.early };
            draws.tally.record(&draws.columns, start, blocks, skip == 0);
        }
        draws
    }

    /// Lets `write` take up to `most` steps of a chain, and say how many it took. They end where
    /// the burn-in does, so that all are counted or none; their records are returned if they are.
    pub fn record(
        &mut self,
        chain: usize,
        most: usize,
        write: impl FnOnce(Records) -> usize,
    ) -> Option<Records<'_>> {
        let Chain { storage, early, counted, divergences } = &mut self.chains[chain];
        let Storage::Recent(history) = storage else { return None };
        let first = history.kept().end;
        if first < self.skip {
            let records = history.extend((self.skip - first).min(most as u64) as usize, write);
            self.tally.record(&self.columns, records.x, early, false);
            return None;
        }
        let records = history.extend(most, write);
        self.tally.record(&self.columns, records.x, counted, true);
        if count_flag(records.flags, DIVERGENT) > 0 {
            divergences.exits += u64::from(count_flag(records.flags, LEFT_SUPPORT));
            let steps = records.flags.iter().zip(records.candidate.chunks(self.columns.len()));
            for (draw, (_, candidate)) in
                (first..).zip(steps).filter(|(_, step)| step.0 & DIVERGENT != 0)
            {
                divergences.push(Divergence { draw, place: Some(Sketch::first_two(candidate)) });
            }
        }
        Some(records)
    }

    /// None of the table's draws is in the statistics until [`Draws::take_from_table`] has reached it.
    pub fn from_table(columns: Vec<Column>, table: &Rc<Table>, skip: u64) -> Self {
        let share = BLOCKS_OF_A_TABLE / (columns.len() * table.chains());
        let most_blocks = 1 << share.clamp(16, MOST_BLOCKS).ilog2();
        let chain = |chain: usize| {
            Chain::new(
                Storage::Whole { table: table.clone(), chain, length: 0 },
                columns.len(),
                most_blocks,
            )
        };
        Self { chains: (0..table.chains()).map(chain).collect(), ..Self::empty(columns, skip) }
    }

    /// Until each chain has this length.
    pub fn take_from_table(&mut self, goal: u64) {
        for Chain { storage, early, counted, divergences } in &mut self.chains {
            let Storage::Whole { table, chain, length } = storage else { continue };
            let [from, middle, to] =
                [*length, self.skip.clamp(*length, goal), goal].map(|draw| draw as usize);
            for (index, column) in
                self.columns.iter().enumerate().filter(|(_, column)| column.is_finite)
            {
                let (values, counts) =
                    (table.columns[index].chain(*chain), &mut self.tally.histograms[index]);
                summarise(&values[from..middle], 1, &mut early[index], None);
                summarise(&values[middle..to], 1, &mut counted[index], Some((column, counts)));
            }
            for draw in (middle..to).filter(|&draw| table.is_divergent(*chain, draw)) {
                divergences.push(Divergence { draw: draw as u64, place: None });
            }
            *length = goal;
        }
    }

    /// One draw from each of many chains that have nothing to do with one another.
    pub fn of_independent(column: Column, values: Vec<f64>) -> Self {
        let (length, mut draws) = (values.len(), Self::empty(vec![column], 0));
        let table = Table { columns: vec![Chains { values, length }], ..Table::default() };
        let storage = Storage::Whole { table: Rc::new(table), chain: 0, length: 0 };
        draws.chains.push(Chain::new(storage, 1, 2));
        draws.are_independent = true;
        draws.take_from_table(length as u64);
        draws
    }

    pub fn mark(&self) -> DrawsMark {
        DrawsMark {
            chains: self.chains.iter().map(Chain::mark).collect(),
            tally: self.tally.clone(),
            bins: self.columns.iter().map(|column| column.bins).collect(),
        }
    }

    /// False if the mark is too long ago. The steps that follow have to be the same as before.
    pub fn rewind(&mut self, mark: &DrawsMark) -> bool {
        self.tally.clone_from(&mark.tally);
        self.columns.iter_mut().zip(&mark.bins).for_each(|(column, &bins)| column.bins = bins);
        self.chains.iter_mut().zip(&mark.chains).all(|(chain, mark)| chain.rewind(mark))
    }

    /// False if it was rewound to draws that had been written over.
    pub fn has_all_kept(&self) -> bool {
        self.chains.iter().filter_map(Chain::history).all(History::is_whole)
    }
}
