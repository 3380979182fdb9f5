//! Decides from the first lines of a source how the rest is written.

use super::cells::{self, SPACE, any_value, is_digits};
use super::lines::{End, Line};
use super::sheet::Sheet;
use super::{Decimal, Limit, Note, Problem, Role, header, lists, vectors};

pub enum Dialect {
    Table(Plan),
    List,
    Vectors,
}

pub struct Plan {
    pub separator: u8,
    /// Empty if there are none.
    pub names: Vec<String>,
    pub names_line: u32,
    /// The names are only positions.
    pub numbered: bool,
    /// Rows start with a label that the header has no cell for.
    pub labelled: bool,
}

/// In order of preference. The comma comes last, since it may be a decimal mark.
const SEPARATORS: &[u8] = b"\t;| ,";

/// So many cells of a line are enough to judge it.
const SAMPLE: usize = 30;

/// The dialect, and the index of the first line to parse. `comment` is the last one above the lines.
pub fn find(head: &[Line], comment: &str, sheet: &mut Sheet) -> Result<(Dialect, usize), Problem> {
    let mut separator = best_separator(head, SEPARATORS);
    let first_row = (0..head.len()).find(|&index| is_row(&head[index..], separator));
    let above = &head[..first_row.map_or(head.len(), |first| first + 1)];
    for (index, line) in above.iter().enumerate() {
        if vectors::index(line.text).is_some_and(|(_, rest)| census(rest, SPACE).numbers > 0) {
            let start = index - usize::from(index > 0 && head[index - 1].text.starts_with('$'));
            skip(&head[..start], sheet);
            return Ok((Dialect::Vectors, start));
        } else if lists::opens(line.text) {
            skip(&head[..index], sheet);
            check_list_commas(line, sheet)?;
            return Ok((Dialect::List, index));
        }
    }
    sheet.line = 0;
    let first = first_row.ok_or(Problem::NoDraws)?;
    if separator == b',' && has_decimal_commas(head, first, sheet)? {
        separator = best_separator(head, &SEPARATORS[..SEPARATORS.len() - 1]);
    }
    let (plan, start) = plan(head, first, separator, comment, sheet)?;
    Ok((Dialect::Table(plan), start))
}

#[derive(Default)]
pub struct Census {
    pub numbers: usize,
    pub words: usize,
}

pub fn census(line: &str, separator: u8) -> Census {
    let mut census = Census::default();
    for cell in cells::split(line, separator).take(SAMPLE) {
        match any_value(cell) {
            Some(_) if cells::unquote(cell).is_empty() => {}
            Some(_) => census.numbers += 1,
            None => census.words += 1,
        }
    }
    census
}

/// The one that leaves the most numbers, and then the fewest words. Titles and names have no say.
fn best_separator(head: &[Line], separators: &[u8]) -> u8 {
    let (mut best, mut best_score) = (b',', i64::MIN);
    for &separator in separators {
        let counts = head[head.len() / 2..].iter().map(|line| census(line.text, separator));
        let score = counts.map(|it| 10_000 * it.numbers as i64 - it.words as i64).sum();
        if score > best_score {
            (best, best_score) = (separator, score);
        }
    }
    best
}

/// Whether the first of these lines holds draws. A title may have a number in it, and a row words.
fn is_row(lines: &[Line], separator: u8) -> bool {
    let width = |line: &Line| cells::split(line.text, separator).count();
    let Census { numbers, words } = census(lines[0].text, separator);
    let first = cells::split(lines[0].text, separator).next().unwrap_or_default();
    let is_like = |next: &Line| {
        width(next) == width(&lines[0])
            && census(next.text, separator).numbers > 0
            && (separator != SPACE || census(next.text, separator).words > 0)
    };
    numbers > 0
        && header::role_of(cells::unquote(first)) == Role::Parameter
        && (numbers > words || lines.get(1).is_none_or(is_like))
}

/// Lines such as `1,5` are either one column or two.
fn has_decimal_commas(head: &[Line], first: usize, sheet: &mut Sheet) -> Result<bool, Problem> {
    let rows = &head[first..];
    let quoted = rows.iter().any(|line| line.text.contains('"'));
    if quoted || sheet.mark.is_some() {
        return Ok(!quoted && sheet.mark == Some(Decimal::Comma));
    }
    let is_one_number = |line: &Line| any_value(line.text.trim_ascii()).is_some();
    let has_point = rows.iter().any(|line| line.text.contains('.'));
    let numbers = rows.iter().filter(|line| is_one_number(line)).count();
    let with_comma = rows.iter().find(|line| line.text.contains(','));
    let Some(example) = with_comma.filter(|_| !has_point && 2 * numbers > rows.len()) else {
        return Ok(false);
    };
    let names = head[..first].last().map(|line| header::split(line.text, b',').len());
    // No whole number is written 05 or -0.
    let is_proof = |line: &Line| {
        let (whole, fraction) = line.text.trim_ascii().split_once(',').unwrap_or_default();
        whole == "-0" || fraction.len() > 1 && fraction.starts_with('0')
    };
    if names == Some(1) || rows.iter().any(is_proof) {
        return Ok(true);
    } else if names == Some(2) {
        return Ok(false);
    }
    sheet.line = example.number;
    Err(Problem::AmbiguousComma { text: example.text.trim_ascii().into() })
}

/// In `[1,5, 2,5]` some commas have a space after them and some do not.
fn check_list_commas(line: &Line, sheet: &mut Sheet) -> Result<(), Problem> {
    let has = |test: fn(&[u8]) -> bool| line.text.as_bytes().windows(3).any(test);
    if sheet.mark.is_none()
        && !line.text.contains('.')
        && has(|it| matches!(it, [b'0'..=b'9', b',', b'0'..=b'9']))
        && has(|it| {
            matches!(it, [b'0'..=b'9', b',' | b';', b' '] | [b'0'..=b'9', b' ', b'0'..=b'9'])
        })
    {
        sheet.line = line.number;
        return Err(Problem::AmbiguousComma { text: line.text.trim_ascii().into() });
    }
    Ok(())
}

/// Finds the names, given the first line that looks like a row.
fn plan(
    head: &[Line],
    first: usize,
    separator: u8,
    comment: &str,
    sheet: &mut Sheet,
) -> Result<(Plan, usize), Problem> {
    let wanted = sheet.corrections.header;
    let names_of = |index: usize| header::split(head[index].text, separator);
    let width_of = |index: usize| cells::split(head[index].text, separator).count();
    let numbered = wanted != Some(false) && is_numbering(&head[first..], separator);
    let fits_above = first > 0 && {
        let (names, width) = (names_of(first - 1).len(), width_of(first));
        // Any other line of words is a title.
        names == width
            || names > 1 && separator != SPACE
            || names == names_of(first).len()
            || names + 1 == width && starts_with_labels(&head[first..], separator)
    };
    let header = match wanted {
        Some(false) => None,
        _ if fits_above && !(numbered && names_of(first)[0].is_empty()) => Some(first - 1),
        Some(true) => Some(first),
        None => numbered.then_some(first),
    };
    let mut plan =
        Plan { separator, names: Vec::new(), names_line: 0, numbered: false, labelled: false };
    skip(&head[..header.unwrap_or(first)], sheet);
    let Some(header) = header else {
        // NumPy's savetxt writes its header as a comment, with whatever separator it was given.
        let commented = [separator, b',', SPACE].map(|it| header::split(comment, it));
        let fitting = commented.into_iter().find(|names| names.len() == width_of(first));
        plan.names = fitting.filter(|_| wanted.is_none()).unwrap_or_default();
        let has_fractions = head.get(first + 1).is_some_and(|line| line.text.contains('.'));
        if wanted.is_none() && plan.names.is_empty() && head[first].text == "0" && has_fractions {
            sheet.note(Note::StartsWithZero(sheet.place(head[first].number)));
        }
        return Ok((plan, first));
    };
    sheet.line = head[header].number;
    plan.names = names_of(header);
    if header + 1 < head.len() {
        // Empty names at the end count if there are values below them.
        let width = width_of(header).min(names_of(header + 1).len());
        plan.names.resize(width.max(plan.names.len()), String::new());
    }
    plan.names_line = sheet.line;
    plan.numbered = header == first && (numbered || plan.names == ["0"]);
    plan.labelled = header + 1 < head.len()
        && plan.names.len() + 1 == names_of(header + 1).len()
        && starts_with_labels(&head[header + 1..], separator);
    let filled = |index: usize| names_of(index).iter().filter(|name| !name.is_empty()).count();
    // Nothing tells a row of units below the names from a row of groups above them.
    let is_header_too = |above: usize| {
        let is_prose = head[above].text.contains(", ") && !head[header].text.contains(", ");
        !is_prose
            && names_of(above).len() >= plan.names.len().max(2)
            && filled(above) + 1 >= filled(header)
    };
    if head[header].end == End::Part {
        return Err(Problem::Beyond(Limit::Columns));
    } else if header > 0 && separator != SPACE && is_header_too(header - 1) {
        return Err(Problem::TwoHeaders);
    } else if plan.numbered && wanted.is_none() {
        sheet.note(Note::NumbersAsNames(sheet.place(sheet.line)));
    }
    Ok((plan, header + 1))
}

/// Whether the first line is 0, 1, 2… or 1, 2, 3…, perhaps after the heading of an index.
fn is_numbering(lines: &[Line], separator: u8) -> bool {
    let [line, next, ..] = lines else { return false };
    let names = header::split(line.text, separator);
    let has_index = names.first().is_some_and(|name| name.is_empty() || any_value(name).is_none());
    let numbers = &names[usize::from(has_index)..];
    let from = usize::from(numbers.first().is_some_and(|first| first == "1"));
    let below: Vec<&str> = cells::split(next.text, separator).collect();
    let is_fraction = |cell: &&str| any_value(cell).is_some_and(|value| value.fract().abs() > 0.0);
    let is_indexed = has_index && names[0].is_empty() || below.len() == names.len() + 1;
    !numbers.is_empty()
        && numbers.iter().zip(from..).all(|(name, number)| name.parse() == Ok(number))
        && (is_indexed || numbers.len() > 1 + from && below.iter().rev().take(2).all(is_fraction))
}

/// Whether rows start as R and pandas label them.
fn starts_with_labels(rows: &[Line], separator: u8) -> bool {
    let label = |row: usize| cells::split(rows.get(row)?.text, separator).next();
    let first = label(0).unwrap_or_default();
    let counts = label(1).and_then(any_value) == any_value(first).map(|value| value + 1.0);
    counts
        || first.starts_with(['"', '['])
        || separator == SPACE && is_digits(first) && rows[0].text.contains("  ")
}

fn skip(titles: &[Line], sheet: &mut Sheet) {
    if let Some(first) = titles.first() {
        sheet.note(Note::SkippedTitle { first: sheet.place(first.number), lines: titles.len() });
    }
}
