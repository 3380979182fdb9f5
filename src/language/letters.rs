//! The names that stand for numbers: `a`, `μ`, `sd`, `sigma2`, `x_0`.
//!
//! The set is closed, so that an attribute can be known for a letter before any formula is read.

const GREEK: [(&str, char); 19] = [
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("zeta", 'ζ'),
    ("eta", 'η'),
    ("theta", 'θ'),
    ("kappa", 'κ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("nu", 'ν'),
    ("xi", 'ξ'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("phi", 'φ'),
    ("psi", 'ψ'),
    ("omega", 'ω'),
];

/// Second shapes of Greek letters, and the micro sign that keyboards offer for mu.
const VARIANTS: [(char, char); 4] = [('µ', 'μ'), ('ϕ', 'φ'), ('ϵ', 'ε'), ('ϑ', 'θ')];

/// Words that are one name, and not a product of their letters.
pub const WORDS: [&str; 19] = [
    "sd", "se", "df", "mean", "var", "rate", "scale", "shape", "loc", "location", "prob", "lo",
    "hi", "low", "high", "eps", "lam", "xbar", "ybar",
];

const SUBSCRIPTS: &str = "₀₁₂₃₄₅₆₇₈₉";

/// A name at the start of a text.
pub struct Found {
    /// In bytes.
    pub length: usize,
    pub key: String,
}

/// The key of a whole word that has no subscript. `word` is in lower case.
pub fn stem(word: &str) -> Option<&str> {
    let mut characters = word.chars();
    let single = characters.next().filter(|_| characters.next().is_none());
    let single = single.map(|c| VARIANTS.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1));
    let greek = GREEK.iter().find(|letter| letter.0 == word || Some(letter.1) == single);
    let is_latin = single.is_some_and(|c| c.is_ascii_lowercase()) || WORDS.contains(&word);
    greek.map(|letter| letter.0).or(is_latin.then_some(word))
}

/// The name that this lower-case text starts with, if its first word is one.
pub fn leading(text: &str) -> Option<Found> {
    let first = text.chars().next()?;
    let latin = text.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(text.len());
    let end = latin.max(first.len_utf8());
    let stem = stem(&text[..end])?;
    let (length, subscript) = subscript(&text[end..]).unwrap_or_default();
    Some(Found { length: end + length, key: format!("{stem}{subscript}") })
}

/// `1`, `_1`, `_{1}`, `₁` and `[1]` are all the subscript `1`; a letter keeps its `_`.
fn subscript(text: &str) -> Option<(usize, String)> {
    let (open, close) = [("_{", "}"), ("_", ""), ("[", "]"), ("", "")]
        .into_iter()
        .find(|(open, _)| text.starts_with(open))?;
    let inner = &text[open.len()..];
    let digit =
        |c: char| c.to_digit(10).or(SUBSCRIPTS.chars().zip(0..).find(|s| s.0 == c).map(|s| s.1));
    let mut length = inner.find(|c| digit(c).is_none()).unwrap_or(inner.len());
    let mut subscript: String =
        inner[..length].chars().filter_map(|c| char::from_digit(digit(c)?, 10)).collect();
    if length == 0 && open.starts_with('_') {
        length = inner.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(inner.len());
        subscript = format!("_{}", &inner[..length]);
    }
    let is_whole = length > 0 && subscript.len() <= 4 && inner[length..].starts_with(close);
    is_whole.then_some((open.len() + length + close.len(), subscript))
}

/// The key of the slider that this lower-case word stands for, if it can be one.
pub fn letter_name(word: &str) -> Option<String> {
    let found = leading(word).filter(|found| found.length == word.len())?;
    Some(found.key).filter(|key| !["e", "x", "beta"].contains(&key.as_str()))
}

/// A key's stem as it is printed, and its subscript.
pub fn parts(key: &str) -> (String, &str) {
    let (stem, subscript) =
        key.split_at(key.find(|c: char| !c.is_alphabetic()).unwrap_or(key.len()));
    let greek = GREEK.iter().find(|letter| letter.0 == stem);
    (greek.map_or(stem.into(), |letter| letter.1.into()), subscript.trim_start_matches('_'))
}

/// How a key is printed.
pub fn symbol(key: &str) -> String {
    let (stem, subscript) = parts(key);
    let lowered = subscript.chars().map(|c| SUBSCRIPTS.chars().nth(c.to_digit(10)? as usize));
    match lowered.collect::<Option<String>>() {
        Some(lowered) => stem + &lowered,
        None => format!("{stem}_{subscript}"),
    }
}
