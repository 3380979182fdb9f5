//! Where the columns are not parameters, stacks them into the parameters that they hold.

use super::abreast::Group;
use super::sheet::{Segment, Sheet};
use super::{Layout, Limit, MAX_CHAINS, MAX_DRAWS, Note, Problem, Role};
use crate::task::Effort;

/// `groups` are the chains side by side that the names show, if any.
pub async fn restack(
    sheet: &mut Sheet,
    mut groups: Vec<Group>,
    effort: &mut Effort,
) -> Result<(), Problem> {
    let layout = match (sheet.corrections.layout, groups.first()) {
        (Some(layout), _) => layout,
        (None, Some(group)) => {
            sheet.note(Note::SideBySide { chains: group.columns.len() });
            Layout::ChainsInColumns
        }
        (None, None) => return Ok(()),
    };
    sheet.reading.layout = layout;
    if layout != Layout::ChainsInColumns || groups.is_empty() {
        let columns = sheet.with_role(Role::Parameter);
        groups = vec![Group { name: "x".into(), columns, labels: Vec::new() }];
    }
    let width = groups[0].columns.len();
    if layout == Layout::Parameters || width < 2 {
        return Ok(());
    } else if width.saturating_mul(sheet.rows()) > MAX_DRAWS {
        return Err(Problem::Beyond(Limit::Draws));
    }
    let mut stack = Stack::default();
    for (index, segment) in sheet.segments.iter().enumerate() {
        if layout == Layout::ChainsInColumns {
            for (member, &column) in groups[0].columns.iter().enumerate() {
                let label = match groups.len() {
                    1 => sheet.columns[column].name.clone(),
                    _ => groups[0].labels[member].clone(),
                };
                stack.cut(Segment { label, ..segment.clone() })?;
                sheet.segment_rows(index).for_each(|row| stack.push(member, row));
            }
            continue;
        }
        for row in sheet.segment_rows(index) {
            if layout == Layout::ChainsInRows || row == segment.start {
                stack.cut(Segment { source: segment.source, ..Segment::default() })?;
            }
            (0..width).for_each(|member| stack.push(member, row));
        }
    }
    let mut is_stacked = vec![false; sheet.columns.len()];
    for Group { name, columns, .. } in groups {
        let value = |&(member, row): &(u32, u32)| {
            sheet.columns[columns[member as usize]].values[row as usize]
        };
        let values = stack.cells.iter().map(value).collect();
        for &index in &columns[1..] {
            let column = &mut sheet.columns[index];
            (column.role, column.values) = (Role::Ignored, Vec::new());
        }
        let column = &mut sheet.columns[columns[0]];
        (column.name, column.values, column.first_gap) = (name, values, None);
        is_stacked[columns[0]] = true;
        effort.spend(10 * stack.cells.len()).await;
    }
    for (column, _) in sheet.columns.iter_mut().zip(is_stacked).filter(|it| !it.1) {
        // What was said of a row holds for each chain in it, but not for a chain that is the row.
        if layout != Layout::ChainsInColumns {
            column.role = Role::Ignored;
        }
        let cells = if column.role == Role::Ignored { &[] } else { &stack.cells[..] };
        column.values = cells.iter().map(|&(_, row)| column.values[row as usize]).collect();
        effort.spend(4 * cells.len()).await;
    }
    sheet.lines = stack.cells.iter().map(|&(_, row)| sheet.lines[row as usize]).collect();
    sheet.segments = stack.segments;
    Ok(())
}

#[derive(Default)]
struct Stack {
    /// Where each value comes from: which of a group's columns, and which row.
    cells: Vec<(u32, u32)>,
    segments: Vec<Segment>,
}

impl Stack {
    fn cut(&mut self, segment: Segment) -> Result<(), Problem> {
        if self.segments.len() == MAX_CHAINS {
            return Err(Problem::Beyond(Limit::Chains(None)));
        }
        self.segments.push(Segment { start: self.cells.len(), ..segment });
        Ok(())
    }

    fn push(&mut self, member: usize, row: usize) {
        self.cells.push((member as u32, row as u32));
    }
}
