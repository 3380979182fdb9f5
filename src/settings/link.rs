//! Query strings.

use super::{Change, Error, KEYS};
use crate::target::formula;
use crate::text;

/// The changes that a query string asks for, without its tracking keys.
pub fn read(query: &str) -> Vec<Change> {
    let pairs = query.trim().trim_start_matches('?').split('&').filter_map(|pair| {
        let pair = if plus_means_plus(pair) { pair.replace('+', "%2B") } else { pair.into() };
        let (key, value) = form_urlencoded::parse(pair.as_bytes()).next()?;
        // A link copied out of HTML source has &amp; between its pairs.
        Some((key_name(key.trim_start_matches("amp;")), Some(value.into_owned())))
    });
    pairs.filter(|(key, _)| !is_tracking(key)).collect()
}

/// A key as the table spells it.
pub fn key_name(typed: &str) -> String {
    let key = typed.trim().to_ascii_lowercase();
    formula::letter_name(&key).unwrap_or(key)
}

/// In a formula typed straight into a link, `+` adds. Only an encoder writes it for a space, and
/// an encoder would have escaped the formula's other symbols too.
fn plus_means_plus(pair: &str) -> bool {
    let pair = pair.to_ascii_lowercase();
    let escaped =
        ["%2f", "%28", "%5e"].iter().any(|code| pair.contains(code)) && !pair.contains(['/', '(']);
    pair.contains("log-density=") && !pair.contains("%2b") && !escaped
}

fn is_tracking(key: &str) -> bool {
    key.is_empty() || key.starts_with("utm_") || key.ends_with("clid")
}

/// The query string for these pairs, with its `?`.
pub fn write(pairs: &[(String, String)]) -> String {
    let pair = |(key, value): &(String, String)| {
        if value == "true" {
            return key.clone();
        }
        let encoded: String = form_urlencoded::byte_serialize(value.as_bytes()).collect();
        // These are legal in a query, and links are read by people.
        let readable = [("+", "%20"), ("%2C", ","), ("%3A", ":"), ("%2F", "/")];
        format!(
            "{key}={}",
            readable.iter().fold(encoded, |text, (code, plain)| text.replace(code, plain))
        )
    };
    format!("?{}", pairs.iter().map(pair).collect::<Vec<_>>().join("&"))
}

/// Whether an attribute is more likely a misspelt setting than one of HTML's or a framework's.
pub fn looks_misspelt(attribute: &str) -> bool {
    const HTML: [&str; 14] = [
        "page",
        "part",
        "slot",
        "style",
        "class",
        "lang",
        "title",
        "role",
        "inert",
        "hidden",
        "name",
        "width",
        "height",
        "translate",
    ];
    let names: Vec<&str> = KEYS.iter().map(|key| key.name()).collect();
    attribute.len() > 3
        && !["data-", "aria-", "on"].iter().any(|prefix| attribute.starts_with(prefix))
        && !HTML.contains(&attribute)
        && text::nearest(attribute, &names).is_some()
}

pub fn unknown_key(key: &str) -> Error {
    let names: Vec<&str> = KEYS.iter().map(|key| key.name()).collect();
    let message =
        format!("There is no setting {}.{}", text::quote(key), text::suggestion(key, &names));
    Error { key: key.into(), message, position: None, remedy: None }
}
