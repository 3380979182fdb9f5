//! Turns the sheet into a table, one column at a time and in place.

use super::chains::{self, Chain};
use super::sheet::Sheet;
use super::{
    Error, Format, FoundChain, Import, Layout, Note, Place, Problem, Role, abreast, restack, roles,
};
use crate::diagnostics::Chains;
use crate::draws::Table;
use crate::task::Effort;

/// So many rows are handled between two chances to breathe.
const BATCH: usize = 16_384;

pub async fn assemble(mut sheet: Sheet) -> Result<Import, Error> {
    let effort = &mut Effort::default();
    if sheet.rows() == 0 {
        return Err(Problem::NoDraws.into());
    }
    review_guess(&mut sheet);
    roles::settle(&mut sheet, effort).await;
    let groups = abreast::groups(&mut sheet);
    roles::rename(&mut sheet, effort).await;
    restack::restack(&mut sheet, groups, effort).await?;
    if sheet.with_role(Role::Parameter).is_empty() {
        return Err(Problem::NoParameters.into());
    }
    let mut chains = chains::find(&mut sheet, effort).await?;
    for (index, chain) in chains.iter_mut().enumerate() {
        let (label, length) = (std::mem::take(&mut chain.label), chain.rows.len());
        let omitted = sheet.corrections.omitted_chains.contains(&index);
        sheet.reading.chains.push(FoundChain { label, length, omitted });
    }
    drop_unusable_rows(&mut chains, &mut sheet, effort).await;
    let (order, length) = equal_lengths(chains, &mut sheet)?;
    let table = gather(&order, length, &mut sheet, effort).await;
    Ok(Import { table, reading: sheet.reading })
}

/// That nameless columns are parameters needs no note if they turn out to be long.
fn review_guess(sheet: &mut Sheet) {
    let (rows, width) = (sheet.rows(), sheet.columns.len());
    let notes = &mut sheet.reading.notes;
    let guess = notes.iter().position(|it| matches!(it, Note::Assumed(Layout::Parameters)));
    match guess {
        Some(at) if width == 5 && sheet.reading.format == Format::Table => {
            notes[at] = Note::FiveColumns;
        }
        Some(at) if rows >= 10 * width => drop(notes.remove(at)),
        _ => {}
    }
}

async fn drop_unusable_rows(chains: &mut [Chain], sheet: &mut Sheet, effort: &mut Effort) {
    let parameters = sheet.with_role(Role::Parameter);
    let mut finite = vec![0u16; sheet.rows()];
    for &index in &parameters {
        for (counts, values) in
            finite.chunks_mut(BATCH).zip(sheet.columns[index].values.chunks(BATCH))
        {
            counts
                .iter_mut()
                .zip(values)
                .for_each(|(count, it)| *count += u16::from(it.is_finite()));
            effort.spend(2 * values.len()).await;
        }
    }
    let only_empty = !sheet.corrections.omit_missing;
    let needed = if only_empty { 1 } else { parameters.len() as u16 };
    let (mut rows, mut first) = (0, u32::MAX);
    for (chain, found) in chains.iter_mut().zip(&sheet.reading.chains) {
        chain.rows.retain(|&row| {
            let is_usable = finite[row as usize] >= needed;
            if !is_usable && !found.omitted {
                (rows, first) = (rows + 1, first.min(row));
            }
            is_usable
        });
        effort.spend(2 * found.length).await;
    }
    if rows > 0 {
        let first = sheet.place_of_row(first as usize);
        sheet.note(Note::RowsLeftOut { rows, first, only_empty });
    }
}

/// The rows of the chains that are kept, one chain after another, and the length of each.
fn equal_lengths(chains: Vec<Chain>, sheet: &mut Sheet) -> Result<(Vec<u32>, usize), Problem> {
    let kept =
        || chains.iter().enumerate().filter(|&(index, _)| !sheet.reading.chains[index].omitted);
    let (mut shortest, mut longest, mut empty) = (usize::MAX, 0, None);
    for (index, chain) in kept() {
        (shortest, longest) = (shortest.min(chain.rows.len()), longest.max(chain.rows.len()));
        empty = empty.or(chain.rows.is_empty().then_some(index));
    }
    match empty {
        None if longest == 0 => return Err(Problem::AllChainsOmitted { chain: 0 }),
        None => {}
        Some(chain) if longest > 0 => return Err(Problem::EmptyChain { chain }),
        Some(_) if sheet.corrections.omit_missing => return Err(Problem::NoCompleteDraws),
        Some(_) => return Err(Problem::NoDraws),
    }
    let mut order = Vec::with_capacity(shortest * kept().count());
    kept().for_each(|(_, chain)| order.extend_from_slice(&chain.rows[..shortest]));
    if shortest < longest {
        sheet.note(Note::Unequal { shortest, longest });
    }
    Ok((order, shortest))
}

async fn gather(order: &[u32], length: usize, sheet: &mut Sheet, effort: &mut Effort) -> Table {
    let mut table = Table::default();
    let mut oddities = Oddities::default();
    // Each column is gathered into the space that the one before it left.
    let mut spare = Vec::new();
    for index in 0..sheet.columns.len() {
        let role = sheet.columns[index].role;
        if !role.is_kept() {
            continue;
        }
        let source = std::mem::take(&mut sheet.columns[index].values);
        let mut values: Vec<f64> = spare;
        values.clear();
        values.reserve_exact(order.len());
        let mut tally = Tally::default();
        for rows in order.chunks(BATCH) {
            for &row in rows {
                let value = source[row as usize];
                tally.add(value, row, source[order[0] as usize]);
                values.push(if role == Role::Divergent { f64::from(value > 0.0) } else { value });
            }
            effort.spend(6 * rows.len()).await;
        }
        spare = source;
        values.shrink_to_fit();
        let chains = Chains { values, length };
        match role {
            Role::Divergent => table.divergent = table.divergent.or(Some(chains)),
            Role::Energy => table.energy = table.energy.or(Some(chains)),
            Role::Accepted => table.accepted = table.accepted.or(Some(chains)),
            _ => {
                oddities.add(tally, index, sheet);
                table.names.push(sheet.columns[index].name.clone());
                table.columns.push(chains);
            }
        }
    }
    oddities.report(sheet);
    table
}

/// Of one column.
#[derive(Default)]
struct Tally {
    varies: bool,
    gaps: usize,
    first_gap: Option<u32>,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, value: f64, row: u32, first_value: f64) {
        self.varies |= value != first_value;
        if !value.is_finite() {
            self.gaps += 1;
            self.first_gap = Some(self.first_gap.map_or(row, |first| first.min(row)));
        }
    }
}

/// Of all parameters.
#[derive(Default)]
struct Oddities {
    constant: Vec<String>,
    with_gaps: Vec<String>,
    gaps: usize,
    first_gap: Option<(usize, Place)>,
}

impl Oddities {
    fn add(&mut self, tally: Tally, index: usize, sheet: &Sheet) {
        let column = &sheet.columns[index];
        let Some(row) = tally.first_gap.map(|row| row as usize) else {
            self.constant.extend((!tally.varies).then(|| column.name.clone()));
            return;
        };
        self.with_gaps.push(column.name.clone());
        self.gaps += tally.gaps;
        if self.first_gap.as_ref().is_none_or(|(first, _)| row < *first) {
            let mut place = sheet.place_of_row(row);
            place.line = column.first_gap.filter(|it| it.0 == row).map_or(place.line, |it| it.1);
            self.first_gap = Some((row, place));
        }
    }

    fn report(self, sheet: &mut Sheet) {
        if let Some((_, first)) = self.first_gap {
            sheet.note(Note::NotFinite { columns: self.with_gaps, values: self.gaps, first });
        }
        if !self.constant.is_empty() {
            sheet.note(Note::Constant(self.constant));
        }
    }
}
