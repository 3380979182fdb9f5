//! Finds chains that stand side by side, as in `X1.mu, X2.mu, X1.tau, X2.tau`.

use super::cells::is_digits;
use super::names::Names;
use super::sheet::Sheet;
use super::{Format, MAX_CHAINS, Note, Role, stan};

const JOINERS: [char; 9] = [' ', '_', '.', ':', '-', '[', ']', '(', ')'];

/// The columns that hold one quantity.
#[derive(Default)]
pub struct Group {
    pub name: String,
    pub columns: Vec<usize>,
    /// The chain that each column names, if it names one.
    pub labels: Vec<String>,
}

/// The chain and the quantity in `chain1`, `chain:1.mu`, `mu_chain1`, `1.mu` and R's `X1.mu`.
pub fn split(name: &str) -> Option<(&str, &str)> {
    if let Some((label, rest)) = name.strip_prefix('X').unwrap_or(name).split_once('.')
        && is_digits(label)
        // A year is no chain.
        && label.len() < 4
    {
        return Some((label, rest.trim_start_matches('.')));
    }
    let at = name.as_bytes().windows(5).position(|it| it.eq_ignore_ascii_case(b"chain"))?;
    let (before, after) = (&name[..at], name[at + 5..].trim_start_matches(JOINERS));
    let (label, after) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
    let after = after.trim_start_matches(JOINERS);
    // Only one joiner goes, since `theta.1.` and `lp__` end in their own.
    let before = before.strip_suffix(JOINERS).unwrap_or(before).trim_ascii_end();
    (!label.is_empty() && (at == 0 || after.is_empty()))
        .then_some((label, if at == 0 { after } else { before }))
}

/// R and pandas write a repeated `mu` as `mu.1`.
pub fn without_repeat(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, number)| is_digits(number)).map_or(name, |(first, _)| first)
}

/// Empty unless every parameter has a column in each of the same chains.
pub fn groups(sheet: &mut Sheet) -> Vec<Group> {
    if matches!(sheet.reading.format, Format::Export | Format::CmdStan) {
        return Vec::new();
    }
    let (mut names, mut groups) = (Names::default(), Vec::<Group>::new());
    for (index, column) in sheet.columns.iter().enumerate() {
        if !column.role.is_kept() {
            continue;
        }
        // Stan's `theta.1` has no plain `theta` before it.
        let first = without_repeat(&column.name);
        let own = if names.find(first).is_some() { first } else { &column.name };
        let (label, name) = split(&column.name).unwrap_or(("", own));
        let at = names.index(name);
        if at == groups.len() {
            groups.push(Group { name: restored(name), ..Group::default() });
        }
        groups[at].columns.push(index);
        groups[at].labels.push(label.into());
    }
    let has_parameter =
        |group: &&Group| group.columns.iter().any(|&it| sheet.columns[it].role == Role::Parameter);
    let parameters: Vec<&Group> = groups.iter().filter(has_parameter).collect();
    let has_repeats = parameters.iter().any(|group| group.columns.len() > 1);
    // One name over hundreds of columns is more likely a vector's.
    let fits = |group: &&Group| {
        group.labels == parameters[0].labels
            && (group.labels.len() <= MAX_CHAINS || !group.labels[0].is_empty())
    };
    if has_repeats && parameters.iter().all(fits) {
        let labels = parameters[0].labels.clone();
        groups.retain(|group| group.labels == labels);
        return groups;
    }
    // R writes an array without names as X1, X2…, whatever its axes.
    let is_position = |group: &&Group| group.name.strip_prefix('X').is_some_and(is_digits);
    let is_array = parameters.len() > 1 && parameters.iter().all(is_position);
    if (has_repeats || is_array) && sheet.corrections.layout.is_none() {
        sheet.note(Note::MayBeChains);
    }
    Vec::new()
}

/// Undoes R's `theta.1.` for `theta[1]`, and names a bare position as elsewhere.
fn restored(name: &str) -> String {
    if name.is_empty() || is_digits(name) {
        return format!("x{name}");
    }
    stan::with_brackets(name).filter(|_| name.ends_with('.')).unwrap_or_else(|| name.into())
}
