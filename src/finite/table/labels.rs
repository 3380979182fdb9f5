//! Tells a table's numbers from the names along its top and down its left.

use super::{Cells, entry, filled, is_text, not_a_number};
use crate::text::quote;

const LONGEST_NAME: usize = 40;

/// The names of the states, and the rows without their labels.
pub fn separate(lines: &[Cells]) -> Result<(Cells, Vec<Cells>), String> {
    let (mut heads, mut labels, mut rows) = (Cells::new(), Cells::new(), Vec::<Cells>::new());
    let (mut header, mut next_row) = (None::<&Cells>, 0);
    for (index, line) in lines.iter().enumerate() {
        let is_between_blocks = next_row == 0 || next_row == rows.len();
        // pandas gives the title of the rows a line of its own.
        if header.is_some() && next_row == 0 && is_text(line) && filled(line).count() == 1 {
            continue;
        } else if is_between_blocks
            && (is_text(line) || is_numeric_header(line, &lines[index + 1..], rows.is_empty()))
        {
            // R prints a wide matrix in blocks of columns, and anything may stand above the first.
            (header, next_row) = (Some(line), 0);
            continue;
        }
        let (label, cells) = line.split_at(label_length(line, header));
        if let Some(header) = header.filter(|_| next_row == 0) {
            let names: Cells = filled(header).cloned().collect();
            heads.extend_from_slice(&names[names.len().saturating_sub(cells.len())..]);
        }
        if next_row == rows.len() {
            labels.push(label.join(" "));
            rows.push(Vec::new());
        }
        rows[next_row].extend_from_slice(cells);
        next_row += 1;
    }
    if labels.iter().any(String::is_empty) {
        if let Some((label, row)) = labels.iter().zip(1..).find(|(label, _)| !label.is_empty()) {
            return Err(not_a_number(label, row));
        }
        labels.clear();
    }
    let names = names([&labels, &heads], rows.len())?;
    align(&heads, &labels, &mut rows)?;
    Ok((names, rows))
}

/// How many of a line's cells are its label.
fn label_length(line: &[String], header: Option<&Cells>) -> usize {
    let words = line.iter().position(|cell| entry(cell).is_some()).unwrap_or(0);
    let Some(header) = header else { return words };
    let has_corner = filled(header).count() < line.len()
        || header.len() == line.len() && entry(&header[0]).is_none() && !is_text(&header[1..]);
    if words > 0 && header.contains(&line[0]) { 1 } else { words.max(usize::from(has_corner)) }
}

/// Names that are whole numbers are known by standing down the left as well.
fn is_numeric_header(line: &[String], later: &[Cells], is_first: bool) -> bool {
    let has_corner = line.first().is_some_and(|first| first.is_empty() || entry(first).is_none());
    let names = &line[usize::from(has_corner)..];
    let is_label = |name: &String| {
        name.parse::<i32>().is_ok() && later.iter().any(|row| row.first() == Some(name))
    };
    let are_distinct = (1..names.len()).all(|index| !names[..index].contains(&names[index]));
    let is_one_short =
        later.iter().find(|row| !is_text(row)).is_some_and(|row| row.len() == names.len() + 1);
    let may_begin_block = if is_first {
        names.len() > 1
    } else {
        !has_corner || later.first().is_some_and(|row| is_text(row))
    };
    may_begin_block && is_one_short && are_distinct && names.iter().all(is_label)
}

/// A name without its case, its "from" or "to", or the X that R puts before a number.
fn stem(name: &str) -> String {
    let name = crate::text::lowercase(name);
    let words: Vec<&str> = name.split([' ', '_', '.', ':']).collect();
    let has_direction = words.len() > 1 && ["from", "to", "next"].contains(&words[0]);
    let stem = words[usize::from(has_direction)..].concat();
    stem.strip_prefix('x').filter(|digits| digits.parse::<u32>().is_ok()).unwrap_or(&stem).into()
}

/// Columns that are named as the rows are, but in another order, take the order of the rows.
fn align(heads: &[String], labels: &[String], rows: &mut [Cells]) -> Result<(), String> {
    let column_of = |label: &String| {
        let same = heads.iter().position(|head| head == label);
        same.or(heads.iter().position(|head| stem(head) == stem(label)))
    };
    let order: Vec<Option<usize>> = labels.iter().map(column_of).collect();
    let is_in_place =
        |(row, column): (usize, &Option<usize>)| column.is_none_or(|column| column == row);
    if heads.len() != labels.len() || order.iter().enumerate().all(is_in_place) {
        return Ok(());
    }
    if let Some(column) = (0..heads.len()).find(|&column| !order.contains(&Some(column))) {
        return Err(format!(
            "the columns are in another order than the rows, and no row is called {}.",
            quote(&heads[column])
        ));
    }
    for row in rows.iter_mut().filter(|row| row.len() == order.len()) {
        *row = order.iter().flatten().map(|&column| row[column].clone()).collect();
    }
    Ok(())
}

/// The first of the margins that says more than 1, 2, 3 or V1, V2, V3.
fn names(margins: [&Cells; 2], states: usize) -> Result<Cells, String> {
    let is_numbering = |names: &Cells| {
        let number = |name: &String| name.trim_start_matches(['V', 'X']).parse::<usize>().ok();
        names.iter().map(number).eq((1..=states).map(Some))
    };
    // Numbers along the top that are only out of order say no more than the rows' own.
    let is_shuffled =
        is_numbering(margins[0]) && margins[1].iter().all(|head| margins[0].contains(&stem(head)));
    let says_more = |names: &&Cells| names.len() == states && !is_numbering(names) && !is_shuffled;
    let names = margins.into_iter().find(says_more).cloned().unwrap_or_default();
    for (index, name) in names.iter().enumerate() {
        if names[..index].contains(name) {
            return Err(format!("two states are called {}.", quote(name)));
        } else if name.chars().count() > LONGEST_NAME {
            return Err(format!("the name {} has over {LONGEST_NAME} characters.", quote(name)));
        }
    }
    Ok(names)
}
