//! Numbers as people type them.

/// What a typed number may mean.
#[derive(Debug, PartialEq)]
pub enum Reading {
    One(f64),
    /// `1,500` and `1.500` are one and a half in some countries, and fifteen hundred in others.
    Either {
        decimal: f64,
        thousands: f64,
    },
}

/// Reads `0.125`, `.125`, `1/8`, `0,125`, `1.25e-1`, `−2`, `10 000` and `1,000,000`.
pub fn read(text: &str) -> Option<Reading> {
    let text = text.trim().to_ascii_lowercase().replace(['−', '–'], "-");
    // In a link, the plus of 1e+3 arrives as a space.
    let text = text.replace("e ", "e+");
    if let Some((above, below)) = text.split_once(['/', '⁄']) {
        let value = decimal(above.trim())? / decimal(below.trim())?;
        return value.is_finite().then_some(Reading::One(value));
    }
    match (decimal(&text), grouped(&text)) {
        (Some(decimal), Some(thousands)) => Some(Reading::Either { decimal, thousands }),
        (decimal, thousands) => decimal.or(thousands).map(Reading::One),
    }
}

/// Reads a number that is unlikely to be in the thousands, such as an entry of a list.
pub fn read_small(text: &str) -> Option<f64> {
    let (Reading::One(value) | Reading::Either { decimal: value, .. }) = read(text)?;
    Some(value)
}

/// The error is the entry that is not a number.
pub fn read_list(text: &str) -> Result<Vec<f64>, String> {
    entries(text).into_iter().map(|entry| read_small(&entry).ok_or(entry)).collect()
}

/// Splits at spaces or commas, in any brackets. Where spaces separate the entries, a comma between
/// digits is a decimal comma.
pub fn entries(text: &str) -> Vec<String> {
    let text = text.replace(['(', ')', '[', ']', '{', '}', '&', ';', '"'], " ").replace(", ", " ");
    let text = text.trim().trim_matches(',');
    let separators: &[char] = if text.contains([' ', '\t']) { &[' ', '\t'] } else { &[','] };
    text.split(separators).filter(|entry| !entry.is_empty()).map(String::from).collect()
}

fn decimal(text: &str) -> Option<f64> {
    crate::text::parse(&text.replace(',', ".")).filter(|value: &f64| value.is_finite())
}

fn grouped(text: &str) -> Option<f64> {
    let digits = text.trim_start_matches(['-', '+']);
    let separator = digits.chars().find(|c| ",. _'\u{a0}\u{202f}".contains(*c))?;
    let (whole, _) =
        digits.split_once(if separator == '.' { ',' } else { '.' }).unwrap_or((digits, ""));
    let well_formed = whole.split(separator).enumerate().all(|(index, group)| {
        let fits = if index == 0 {
            (1..=3).contains(&group.len()) && !group.starts_with('0')
        } else {
            group.len() == 3
        };
        fits && group.bytes().all(|digit| digit.is_ascii_digit())
    });
    decimal(&text.replace(separator, "")).filter(|_| well_formed)
}
