//! Tells content from what consoles, notebooks and chats put around it.

use super::Problem;

pub enum Kind<'a> {
    Noise,
    Comment(&'a str),
    Content(&'a str),
}

/// The starts of prompts, code fences, and what R, coda and pandas print above and below numbers.
const NOISE: &str = ">|+ |In [|```|sep=|attr(|[1] \"mcmc|Markov Chain Monte Carlo (|Time Series:|\
                     Start = |End = |Thinning interval = |Frequency = |Name: |dtype: |<dbl>|<int>|<num>";

pub fn classify(line: &str) -> Result<Kind<'_>, Problem> {
    // knitr and reprex print results as comments.
    let mut line = line.strip_prefix("## ").or(line.strip_prefix("#> ")).unwrap_or(line);
    if let Some((_, result)) = line.strip_prefix("Out[").and_then(|rest| rest.split_once(':')) {
        line = result;
    }
    let text = line.trim_ascii();
    if text.starts_with(|first: char| first.is_ascii_digit()) {
        return Ok(Kind::Content(line));
    }
    // Spreadsheets put quotes around a comment that has a separator in it.
    if let Some(comment) = text.trim_start_matches('"').strip_prefix('#')
        && !is_spreadsheet_error(comment)
    {
        let abridged = [" more row", " more draw", " more iteration", " more variable"];
        return match abridged.iter().any(|words| comment.contains(words)) {
            true => Err(Problem::Abridged),
            false => Ok(Kind::Comment(comment.trim_ascii())),
        };
    }
    if text.starts_with("[ reached") {
        return Err(Problem::Abridged);
    }
    if text.starts_with(", , ") && !text[4..].contains(',') && !text.contains('.') {
        return Err(Problem::Shape);
    }
    let only = |bytes: &[u8]| text.bytes().all(|byte| bytes.contains(&byte));
    let list_index = text.strip_prefix("[[").and_then(|rest| rest.strip_suffix("]]"));
    let is_noise = only(b",;\t \"")
        || text.starts_with('|') && only(b"|-: ")
        || list_index.is_some_and(super::cells::is_digits)
        || text.ends_with(" columns]")
        || !text.starts_with('-') && NOISE.split('|').any(|start| text.starts_with(start));
    Ok(if is_noise { Kind::Noise } else { Kind::Content(line) })
}

/// As in `#N/A` and `#DIV/0!`, which are cells of a row.
fn is_spreadsheet_error(after_hash: &str) -> bool {
    ["N/A", "DIV/0", "NUM!", "VALUE!", "REF!", "NAME?"].iter().any(|&it| after_hash.starts_with(it))
}
