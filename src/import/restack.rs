//! Where the columns are not parameters, stacks them into the one parameter that they hold.

use super::sheet::{Segment, Sheet};
use super::{Layout, Limit, MAX_CHAINS, MAX_DRAWS, Note, Problem, Role, roles};
use crate::task::Effort;

pub async fn restack(sheet: &mut Sheet, effort: &mut Effort) -> Result<(), Problem> {
    let parameters = sheet.with_role(Role::Parameter);
    let is_chain = |&index: &usize| {
        let column = &sheet.columns[index];
        roles::names_a_chain(&column.name) && sheet.reading.format != super::Format::Export
    };
    let layout = match sheet.corrections.layout {
        Some(layout) => layout,
        None if parameters.len() > 1 && parameters.iter().all(is_chain) => {
            sheet.note(Note::Assumed(Layout::ChainsInColumns));
            Layout::ChainsInColumns
        }
        None => return Ok(()),
    };
    sheet.reading.layout = layout;
    if layout == Layout::Parameters || parameters.len() < 2 {
        return Ok(());
    } else if parameters.len().saturating_mul(sheet.rows()) > MAX_DRAWS {
        return Err(Problem::Beyond(Limit::Draws));
    }
    let mut stack = Stack::default();
    for (index, segment) in sheet.segments.iter().enumerate() {
        if layout == Layout::ChainsInColumns {
            for &column in &parameters {
                stack.cut(Segment {
                    label: sheet.columns[column].name.clone(),
                    ..segment.clone()
                })?;
                for row in sheet.segment_rows(index) {
                    stack.push(sheet, column, row);
                    effort.spend(10).await;
                }
            }
            continue;
        }
        for row in sheet.segment_rows(index) {
            if layout == Layout::ChainsInRows || row == segment.start {
                stack.cut(Segment { source: segment.source, ..Segment::default() })?;
            }
            parameters.iter().for_each(|&column| stack.push(sheet, column, row));
            effort.spend(10 * parameters.len()).await;
        }
    }
    for column in &mut sheet.columns {
        // What was said of a row holds for each chain in it, but not for a chain that is the row.
        if column.role == Role::Parameter || layout != Layout::ChainsInColumns {
            column.role = Role::Ignored;
        }
        let rows = if column.role == Role::Ignored { &[] } else { &stack.rows[..] };
        column.values = rows.iter().map(|&row| column.values[row as usize]).collect();
        effort.spend(4 * rows.len()).await;
    }
    sheet.lines = stack.rows.iter().map(|&row| sheet.lines[row as usize]).collect();
    sheet.segments = stack.segments;
    let column = &mut sheet.columns[parameters[0]];
    (column.name, column.role) = ("x".into(), Role::Parameter);
    (column.values, column.first_gap) = (stack.values, None);
    Ok(())
}

#[derive(Default)]
struct Stack {
    values: Vec<f64>,
    /// The row that each value came from.
    rows: Vec<u32>,
    segments: Vec<Segment>,
}

impl Stack {
    fn cut(&mut self, segment: Segment) -> Result<(), Problem> {
        if self.segments.len() == MAX_CHAINS {
            return Err(Problem::Beyond(Limit::Chains(None)));
        }
        self.segments.push(Segment { start: self.values.len(), ..segment });
        Ok(())
    }

    fn push(&mut self, sheet: &Sheet, column: usize, row: usize) {
        self.values.push(sheet.columns[column].values[row]);
        self.rows.push(row as u32);
    }
}
