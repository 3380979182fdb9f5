//! Numbers and user input as text.

/// Makes any text safe inside HTML or SVG, in content and in quoted attributes.
pub fn escape(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => safe.push_str("&amp;"),
            '<' => safe.push_str("&lt;"),
            '>' => safe.push_str("&gt;"),
            '"' => safe.push_str("&quot;"),
            '\'' => safe.push_str("&#39;"),
            other => safe.push(other),
        }
    }
    safe
}

/// Quotes what a user typed, shortened to fit a message.
pub fn quote(text: &str) -> String {
    format!("“{}”", shortened(text, 60))
}

/// Its first characters, and a sign that there were more.
pub fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The shortest text that reads back as the same number.
pub fn exact(value: f64) -> String {
    let mut text = String::new();
    write_exact(&mut text, value);
    text
}

pub fn write_exact(text: &mut String, value: f64) {
    use std::fmt::Write;
    let plain = value == 0.0 || (1e-5..1e15).contains(&value.abs());
    _ = if plain { write!(text, "{}", value + 0.0) } else { write!(text, "{value:e}") };
}

/// A fixed number of decimals, with a true minus sign and no "−0".
pub fn fixed(value: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", value.abs());
    let negative = value < 0.0 && digits.bytes().any(|digit| digit > b'0');
    if negative { format!("−{digits}") } else { digits }
}

/// A whole number with thousands separators.
pub fn count(value: u64) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", count(thousands), value % 1000),
    }
}

/// "1 row", "1,200 rows".
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number as u64), if number == 1 { "" } else { "s" })
}

/// At least `digits` significant digits, as a power of ten when very large or small.
pub fn significant(value: f64, digits: i32) -> String {
    let size = value.abs();
    if value.is_nan() {
        "undefined".into()
    } else if size == 0.0 {
        "0".into()
    } else if (1000.0..1e7).contains(&value) {
        count(value.round() as u64)
    } else if (1e-3..1e7).contains(&size) {
        fixed(
            value,
            (digits - 1 - round_to_digits(size, digits).log10().floor() as i32).max(0) as usize,
        )
    } else {
        format!("{}{}", if value < 0.0 { "−" } else { "" }, from_log(size.ln(), digits))
    }
}

/// The number whose natural logarithm is given, which may be far beyond the range of `f64`.
pub fn from_log(log: f64, digits: i32) -> String {
    if log.is_nan() || log == f64::NEG_INFINITY {
        return "0".into();
    } else if log == f64::INFINITY {
        return "∞".into();
    } else if (-6.9..16.0).contains(&log) {
        return significant(log.exp(), digits);
    }
    let log10 = log / std::f64::consts::LN_10;
    // A mantissa such as 9.996 rounds up into the next power.
    let exponent = (log10 + 0.217 * 10f64.powi(-digits)).floor();
    let mantissa = 10f64.powf(log10 - exponent);
    format!("{}×10{}", fixed(mantissa, digits as usize - 1), superscript(exponent as i64))
}

pub fn percent(share: f64) -> String {
    let decimals = if share > 0.0 && share < 0.001 { 3 } else { 1 };
    format!("{}%", fixed(100.0 * share, decimals))
}

pub fn superscript(number: i64) -> String {
    raised_or_lowered(number, ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'])
}

pub fn subscript(number: usize) -> String {
    raised_or_lowered(number as i64, ['₀', '₁', '₂', '₃', '₄', '₅', '₆', '₇', '₈', '₉'])
}

fn raised_or_lowered(number: i64, digits: [char; 10]) -> String {
    let shift =
        |character: char| character.to_digit(10).map_or('⁻', |digit| digits[digit as usize]);
    number.to_string().chars().map(shift).collect()
}

/// Rounds in decimal, so that the result prints without a tail of nines.
pub fn round_to_digits(value: f64, digits: i32) -> f64 {
    parse(&format!("{value:.*e}", digits as usize - 1)).unwrap_or(value)
}

/// How many decimals it takes to show a difference of `resolution`.
pub fn decimals_for(resolution: f64) -> usize {
    (-(resolution * 1.000_001).log10().floor()).clamp(0.0, 300.0) as usize
}

/// With the digits that `resolution` warrants, as a power of ten when very large or small.
pub fn to_resolution(value: f64, resolution: f64) -> String {
    let rounded = round_to(value, resolution);
    if value.abs() >= 1e12 || resolution < 1e-7 && value.abs() < 1e-3 {
        let digits = (value.abs().log10().floor() - resolution.log10().floor()) as i32;
        significant(rounded, digits.saturating_add(1).clamp(1, 12))
    } else {
        fixed(value, decimals_for(resolution).min(14))
    }
}

/// Rounds to the decimal place of `resolution`.
pub fn round_to(value: f64, resolution: f64) -> f64 {
    parse(&format!("{value:.*}", decimals_for(resolution))).map_or(value, |rounded| rounded + 0.0)
}

/// Reads a number in the notation of programs, such as `-1.5e3`.
pub fn parse(text: &str) -> Option<f64> {
    if text.is_empty() || !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.e".contains(&byte))
    {
        return None;
    }
    // Both round correctly, and the browser's saves 13 KB of tables.
    cfg_select! {
        target_arch = "wasm32" => Some(js_sys::JsString::from(text).unchecked_into_f64()).filter(|value| !value.is_nan()),
        _ => text.parse().ok(),
    }
}

pub fn lowercase(text: &str) -> String {
    // The browser's tables save 4 KB.
    cfg_select! {
        target_arch = "wasm32" => js_sys::JsString::from(text).to_lower_case().into(),
        _ => text.to_lowercase(),
    }
}

/// "a, b or c".
pub fn alternatives(names: &[&str]) -> String {
    match names {
        [] => String::new(),
        [only] => only.to_string(),
        [most @ .., last] => format!("{} or {last}", most.join(", ")),
    }
}

/// The name that was most likely meant, if any is close.
pub fn nearest<'a>(typed: &str, names: &[&'a str]) -> Option<&'a str> {
    if typed.len() > 40 {
        return None;
    }
    let distance = |name: &str| match typed.len() > 2 && name.contains(typed) {
        true => 1,
        false => strsim::osa_distance(typed, name),
    };
    let best = names.iter().copied().min_by_key(|name| distance(name))?;
    (distance(best) <= 1 + typed.len() / 3).then_some(best)
}

/// " Did you mean …?", or nothing.
pub fn suggestion(typed: &str, names: &[&str]) -> String {
    nearest(typed, names).map(|name| format!(" Did you mean {name}?")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_their_digits_across_powers_of_ten() {
        assert_eq!(significant(0.99996, 3), "1.00");
        assert_eq!(significant(-0.012345, 3), "−0.0123");
        assert_eq!(significant(646_403.0, 3), "646,403");
        assert_eq!(significant(1.3625e9, 3), "1.36×10⁹");
        assert_eq!(significant(9.9996e-7, 3), "1.00×10⁻⁶");
        assert_eq!(significant(9.994e-7, 3), "9.99×10⁻⁷");
        assert_eq!(from_log(-2000.0, 3), "2.58×10⁻⁸⁶⁹");
        assert_eq!(fixed(-0.0001, 2), "0.00");
        assert_eq!(count(4_294_967_296), "4,294,967,296");
    }
}
