//! Query strings.

use super::parameter::LONGEST_VALUE;
use super::{Cause, Change, Error, KEYS, Key};
use crate::language::{Form, Formula, letters};
use crate::model::candidate::read_laws;
use crate::text;

/// Stands in a formula for each `+` that the link leaves in doubt, until the user has been asked.
pub(super) const PLUS_OR_SPACE: &str = "∔";

/// These come last, in the part of an address that a browser does not send to its host.
pub(super) const PRIVATE: [Key; 2] = [Key::Data, Key::Lecture];
/// In characters. Mail and chat programs cut longer links off.
const LONGEST: usize = 32_000;

pub(super) fn is_private(pair: &(String, String)) -> bool {
    PRIVATE.iter().any(|key| key.name() == pair.0)
}

pub fn is_short_enough(pairs: &[(String, String)]) -> bool {
    match pairs.iter().filter(|pair| is_private(pair)).map(|pair| pair.1.len()).sum::<usize>() {
        0 => true,
        private => private <= LONGEST && write(pairs).len() <= LONGEST,
    }
}

/// The changes that a query string asks for, without the keys of trackers and hosts.
pub fn read(query: &str) -> Vec<Change> {
    let query = query.replacen("#data=", "&data=", 1).replacen("#lecture=", "&lecture=", 1);
    let pairs = query.trim().trim_start_matches('?').split('&').map(|pair| {
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        // A link copied out of HTML source has &amp; between its pairs.
        let key = key_name(decoded(key).trim_start_matches("amp;"));
        let text = match Key::named(&key) {
            Some(Key::Candidate) => candidate_text(value),
            key => key
                .and_then(Key::form)
                .map_or_else(|| decoded(value), |form| formula_text(value, form)),
        };
        (key, Some(text))
    });
    pairs.filter(|(key, _)| !is_foreign(key)).collect()
}

/// A key as the table spells it.
pub fn key_name(typed: &str) -> String {
    let key = typed.trim().to_ascii_lowercase();
    letters::letter_name(&key).unwrap_or(key)
}

/// The text of a formula in a link, where `+` may add or may be an encoder's space.
fn formula_text(raw: &str, form: Form) -> String {
    let with_plus_as = |meaning: &str| decoded(&raw.replace('+', meaning));
    let (added, spaced, raw) = (with_plus_as("%2B"), with_plus_as("%20"), raw.to_ascii_lowercase());
    let has = |codes: &[&str]| codes.iter().any(|code| raw.contains(code));
    // An encoder that writes + for a space escapes a true plus, and all the other symbols too.
    if has(&["%2b"]) {
        return spaced;
    }
    let is_encoded = has(&["%2f", "%28", "%5e"]) && !has(&["/", "(", "%20"]);
    if !is_encoded || added == spaced || added.chars().nth(LONGEST_VALUE).is_some() {
        return added;
    }
    match (Formula::read(&added, form), Formula::read(&spaced, form)) {
        (Ok(_), Err(_)) => added,
        // Markdown escapes ^ and leaves + alone, so a link with only that escape proves nothing.
        (Ok(sum), Ok(product)) if sum != product && !has(&["%2f", "%28"]) => {
            match (sum.is_odd(), product.is_odd()) {
                (false, true) => added,
                (true, false) => spaced,
                _ => added.replace('+', PLUS_OR_SPACE),
            }
        }
        _ => spaced,
    }
}

/// A distribution has no bare products, so a `+` that cannot be a space adds.
fn candidate_text(raw: &str) -> String {
    let [spaced, added] = ["%20", "%2B"].map(|meaning| decoded(&raw.replace('+', meaning)));
    let reads = |text: &str| text.len() <= LONGEST_VALUE && read_laws(text).is_ok();
    if added != spaced && !reads(&spaced) && reads(&added) { added } else { spaced }
}

fn decoded(raw: &str) -> String {
    let pair = format!("={raw}");
    form_urlencoded::parse(pair.as_bytes())
        .next()
        .map(|pair| pair.1.into_owned())
        .unwrap_or_default()
}

/// Learning platforms, file hosts and trackers add keys of their own, which are no mistakes.
fn is_foreign(key: &str) -> bool {
    const OF_HOSTS: [&str; 14] = [
        "download",
        "forcedownload",
        "inline",
        "verifier",
        "wrap",
        "preview",
        "embed",
        "token",
        "id",
        "lang",
        "ref",
        "raw",
        "dl",
        "web",
    ];
    let is_marked = key.contains('_')
        && letters::letter_name(key).is_none()
        && Key::named(&key.replace('_', "-")).is_none();
    key.is_empty() || is_marked || key.ends_with("clid") || OF_HOSTS.contains(&key)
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
    let [others, private] = [false, true].map(|wanted| {
        pairs.iter().filter(|own| is_private(own) == wanted).map(pair).collect::<Vec<_>>().join("&")
    });
    format!("?{others}{}{private}", if private.is_empty() { "" } else { "#" })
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
    Error { cause: Cause::NoSuchKey, ..Error::saying(key, message) }
}
