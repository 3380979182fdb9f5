//! Settles the name and role of each column, now that its values are known.

use super::names::Names;
use super::sheet::{Column, Sheet};
use super::{Format, Note, Role, SourceColumn, stan};
use crate::task::Effort;

/// A chain on whole numbers could take fewer equal steps than this by chance.
const SHORTEST_COUNT: usize = 8;

pub async fn settle(sheet: &mut Sheet, effort: &mut Effort) {
    let (mut empty, mut aside) = (Vec::new(), Vec::new());
    for column in sheet.columns.iter_mut().filter(|column| !column.certain) {
        effort
            .spend(if column.role == Role::Parameter { 100 } else { 2 * column.values.len() })
            .await;
        if column.role != Role::Ignored && column.values.iter().all(|value| value.is_nan()) {
            effort.spend(column.values.len()).await;
            empty.extend((!column.nameless).then(|| column.name.clone()));
            column.role = Role::Ignored;
        } else if !fits_role(column) {
            column.role = Role::Parameter;
        } else if !matches!(column.role, Role::Parameter | Role::Chain | Role::Draw)
            // PyMC's own, as ordinary as the counters.
            && column.name != "diverging"
        {
            aside.push(column.name.clone());
        }
    }
    if !aside.is_empty() {
        sheet.note(Note::SetAside(aside));
    }
    if !empty.is_empty() {
        sheet.note(Note::EmptyColumns(empty));
    }
    let parameters = sheet.with_role(Role::Parameter);
    if parameters.is_empty() {
        // A lone column called "chain" or "draw" is the draws.
        let is_guess = |it: &&mut Column| {
            !it.certain && matches!(it.role, Role::Chain | Role::Draw) && it.labels.list.is_empty()
        };
        if let Some(column) = sheet.columns.iter_mut().rfind(is_guess)
            && !counts(&column.values)
        {
            column.role = Role::Parameter;
        }
    }
    // One parameter stays, whatever it holds.
    let mut left = parameters.len();
    for index in parameters {
        let column = &mut sheet.columns[index];
        if left > 1 && !column.certain && counts(&column.values) {
            left -= 1;
            effort.spend(2 * column.values.len()).await;
            column.role = Role::Draw;
            let note = Note::Counter { column: column.name.clone() };
            sheet.note(note);
        }
    }
}

/// A name such as "chain" or "accept" is bookkeeping only if the values are.
fn fits_role(column: &Column) -> bool {
    let mut values = column.values.iter().filter(|value| value.is_finite());
    match column.role {
        Role::Chain | Role::Draw => values.all(|value| value.fract() == 0.0),
        Role::Divergent | Role::Accepted | Role::WarmUp => values.all(|&it| it == 0.0 || it == 1.0),
        _ => true,
    }
}

/// Whether whole numbers rise in equal steps, except where they start again.
fn counts(values: &[f64]) -> bool {
    let Some(start) = values.first_chunk::<SHORTEST_COUNT>() else { return false };
    let (first, step) = (start[0], start[1] - start[0]);
    let rises = |pair: &[f64]| pair[1] - pair[0] == step;
    step >= 1.0
        && step.fract() == 0.0
        && first.fract() == 0.0
        && start.windows(2).all(rises)
        && values.windows(2).all(|pair| rises(pair) || pair[1] == first)
}

/// Gives Stan's elements brackets and each parameter a name of its own.
pub async fn rename(sheet: &mut Sheet, effort: &mut Effort) {
    let is_stan = match sheet.reading.format {
        Format::Export => false,
        Format::CmdStan => true,
        _ => ["lp__", "accept_stat__", "divergent__"].iter().any(|it| sheet.find(it).is_some()),
    };
    let is_alone = sheet.with_role(Role::Parameter).len() == 1;
    let mut taken = Names::default();
    for (index, column) in sheet.columns.iter_mut().enumerate() {
        effort.spend(1000).await;
        if is_stan && let Some(name) = stan::with_brackets(&column.name) {
            column.name = name;
        }
        if column.role == Role::Parameter {
            if is_alone && column.nameless {
                column.name = "x".into();
            }
            while taken.find(&column.name).is_some() {
                column.name = format!("{} ({})", column.name, index + 1);
            }
            taken.index(&column.name);
        }
        sheet.reading.columns.push(SourceColumn { name: column.name.clone(), role: column.role });
    }
}
