//! Finds which rows make up each chain.

use super::sheet::Sheet;
use super::{Error, Limit, MAX_CHAINS, Note, Problem, Role};
use crate::task::Effort;
use crate::text;

pub struct Chain {
    pub label: String,
    /// In order, and without warm-up unless that is kept.
    pub rows: Vec<u32>,
    /// Its value in the column of chains.
    key: f64,
}

pub async fn find(sheet: &mut Sheet, effort: &mut Effort) -> Result<Vec<Chain>, Error> {
    let mut finder = Finder {
        chains: Vec::new(),
        by: sheet.with_role(Role::Chain).last().copied(),
        counters: sheet.with_role(Role::Draw),
        restarted: None,
    };
    // An ensemble's last positions are written as chains of one draw.
    let is_rising = |by: usize| sheet.columns[by].values.is_sorted_by(|a, b| a < b);
    if sheet.rows() > 1 && sheet.segments.len() == 1 && finder.by.is_some_and(is_rising) {
        (finder.by, finder.counters) = (None, Vec::new());
        sheet.note(Note::OneRowEach);
    }
    let flags = sheet.with_role(Role::WarmUp);
    let (mut warm_up, kept) = (0, sheet.corrections.keep_warm_up);
    for (index, segment) in sheet.segments.iter().enumerate() {
        let (first, mut current) = (finder.chains.len(), None);
        for row in sheet.segment_rows(index) {
            let at = |problem| Error { place: sheet.place_of_row(row), problem };
            let chain = finder.chain_of(row, index, first, current, sheet).map_err(at)?;
            let searched = if current == Some(chain) { 0 } else { chain - first };
            effort.spend(20 + searched + 4 * (finder.counters.len() + flags.len())).await;
            current = Some(chain);
            let is_warm_up = row - segment.start < segment.warm_up
                || flags.iter().any(|&flag| sheet.columns[flag].values[row] > 0.0);
            warm_up += usize::from(is_warm_up);
            if kept || !is_warm_up {
                finder.check_order(chain, row, sheet).map_err(at)?;
                finder.chains[chain].rows.push(row as u32);
            }
        }
    }
    if let Some(counter) = finder.restarted {
        sheet.note(Note::Restarts { column: sheet.columns[counter].name.clone() });
    }
    if warm_up > 0 {
        sheet.reading.has_warm_up = true;
        sheet.note(Note::WarmUp { draws: warm_up, kept });
    }
    if warm_up == sheet.rows() && !kept {
        return Err(Problem::OnlyWarmUp.into());
    }
    match sheet.corrections.chains {
        Some(count) if count != finder.chains.len() => Ok(cut(&finder.chains, count, sheet)?),
        _ => Ok(finder.chains),
    }
}

struct Finder {
    chains: Vec<Chain>,
    /// The column of chains.
    by: Option<usize>,
    counters: Vec<usize>,
    /// A counter that showed where a chain starts.
    restarted: Option<usize>,
}

impl Finder {
    /// The chains of this segment start at `first`, and `current` is that of the row before.
    fn chain_of(
        &mut self,
        row: usize,
        segment: usize,
        first: usize,
        current: Option<usize>,
        sheet: &Sheet,
    ) -> Result<usize, Problem> {
        let mut key = 0.0;
        let known = if let Some(column) = self.by {
            key = sheet.columns[column].values[row];
            if !key.is_finite() {
                return Err(Problem::NoChainLabel {
                    column,
                    name: sheet.columns[column].name.clone(),
                });
            }
            let has_key = |&chain: &usize| self.chains[chain].key == key;
            current.filter(has_key).or_else(|| (first..self.chains.len()).find(has_key))
        } else {
            let start = sheet.segments[segment].start;
            let restarts = |&counter: &usize| {
                let values = &sheet.columns[counter].values;
                row > start && values[row] < values[row - 1] && values[row] <= values[start]
            };
            let restarted = self.counters.iter().copied().find(restarts);
            self.restarted = self.restarted.or(restarted);
            current.filter(|_| restarted.is_none())
        };
        if let Some(chain) = known {
            return Ok(chain);
        } else if self.chains.len() == MAX_CHAINS {
            return Err(Problem::Beyond(Limit::Chains(self.by.or(self.restarted))));
        }
        self.chains.push(Chain { label: self.label(key, segment, sheet), rows: Vec::new(), key });
        Ok(self.chains.len() - 1)
    }

    fn label(&self, key: f64, segment: usize, sheet: &Sheet) -> String {
        let (segment, sources) = (&sheet.segments[segment], &sheet.reading.sources);
        let source = if sources.len() > 1 { &sources[segment.source] } else { "" };
        let own = match self.by.map(|column| &sheet.columns[column].labels.list) {
            Some(words) => words.get(key as usize).cloned().unwrap_or_else(|| text::exact(key)),
            None => segment.label.clone(),
        };
        match (source, own.as_str()) {
            ("", "") => (self.chains.len() + 1).to_string(),
            (only, "") | ("", only) => only.into(),
            _ => format!("{source}: {own}"),
        }
    }

    /// Every figure of mixing depends on the order. Row labels may be any numbers, though.
    fn check_order(&self, chain: usize, row: usize, sheet: &Sheet) -> Result<(), Problem> {
        let Some(&before) = self.chains[chain].rows.last() else { return Ok(()) };
        for &index in &self.counters {
            let column = &sheet.columns[index];
            let (value, previous) = (column.values[row], column.values[before as usize]);
            if value.is_nan() || !column.nameless && value <= previous {
                // xarray starts with the chain, the draw, and an index that may have any name.
                let repeats_first =
                    self.by == Some(0) && index == 1 && row == 1 && value == 0.0 && previous == 0.0;
                if repeats_first || sheet.columns.iter().any(|it| it.name.contains("_dim_")) {
                    return Err(Problem::RowPerElement);
                }
                return Err(Problem::OutOfOrder { column: index, name: column.name.clone() });
            }
        }
        Ok(())
    }
}

fn cut(found: &[Chain], count: usize, sheet: &mut Sheet) -> Result<Vec<Chain>, Problem> {
    let rows = match found {
        [only] if (1..=only.rows.len().min(MAX_CHAINS)).contains(&count) => &only.rows,
        _ => return Err(Problem::CannotCut { chains: count }),
    };
    let draws = rows.len() % count;
    if draws > 0 {
        sheet.note(Note::Remainder { draws });
    }
    let chain = |(rows, number): (&[u32], usize)| Chain {
        label: number.to_string(),
        rows: rows.to_vec(),
        key: 0.0,
    };
    Ok(rows.chunks(rows.len() / count).zip(1..count + 1).map(chain).collect())
}
