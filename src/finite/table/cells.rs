//! From pasted text to lines of cells.

use super::{Cells, entry, is_text};

/// Without the code around a matrix. R's [,2] and [2,] become the plain labels V2 and 2.
pub fn without_wrapping(typed: &str) -> String {
    let is_kept = |line: &&str| !line.trim_start().starts_with('>');
    let lines = typed.split(['\n', '\r']).map(|line| line.trim_start_matches(['\u{feff}', '#']));
    let text =
        lines.filter(is_kept).collect::<Vec<_>>().join("\n").replace(['\u{a0}', '\u{202f}'], " ");
    if text.contains('\\') && text.contains('&') {
        from_latex(&text)
    } else if let Some(rows) = from_r_code(&text) {
        rows
    } else if text.contains("[,") || text.contains("[1,]") {
        text.replace("[,", " V").replace(",]", " ").replace(['[', ']'], " ")
    } else if let Some(start) = text.find("[[") {
        // NumPy breaks a long row over several lines.
        text[start..=text.rfind(']').unwrap_or(start).max(start)].replace('\n', " ")
    } else if let Some((_, matrix)) = text.split_once("= [") {
        matrix.into()
    } else {
        text
    }
}

/// `matrix(c(…))`, `rbind(c(…), …)` or `cbind(c(…), …)`, with its entries written out.
fn from_r_code(code: &str) -> Option<String> {
    let code: String = code.split_whitespace().collect();
    let (call, inner) = ["matrix(", "rbind(", "cbind("]
        .into_iter()
        .find_map(|call| Some((call, code.split_once(call)?.1)))?;
    let vectors = inner.split("c(").skip(1).filter_map(|vector| Some(vector.split_once(')')?.0));
    let vectors = vectors.take(if call == "matrix(" { 1 } else { usize::MAX });
    let entries: Vec<&str> = vectors.flat_map(|vector| vector.split(',')).collect();
    let side = Some(entries.len().isqrt()).filter(|side| side * side == entries.len())?;
    let is_by_row = call == "rbind("
        || inner.contains("byrow=T")
        || inner.contains(",TRUE)")
        || inner.contains(",T)");
    let entry = |row: usize, column: usize| {
        entries[if is_by_row { row * side + column } else { column * side + row }]
    };
    let line =
        |row: usize| (0..side).map(|column| entry(row, column)).collect::<Vec<_>>().join(" ");
    Some((0..side).map(line).collect::<Vec<_>>().join("\n"))
}

fn from_latex(source: &str) -> String {
    let mut body = source;
    if let Some((_, inner)) = body.rsplit_once("\\begin") {
        let (name, inner) = argument(inner);
        body = if name == "array" { argument(inner).1 } else { inner };
    } else if let Some((_, inner)) = body.split_once("\\bordermatrix") {
        body = inner;
    }
    let body = body.split("\\end{").next().unwrap_or_default().replace("\\\\", "\\cr ");
    let body = if body.contains("\\cr") { body.replace('\n', " ") } else { body };
    let mut pieces = body.split('\\');
    let mut text = pieces.next().unwrap_or_default().to_string();
    for piece in pieces {
        let (command, rest) =
            piece.split_at(piece.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(piece.len()));
        text += &match command {
            "frac" | "tfrac" | "dfrac" => {
                let (above, rest) = argument(rest);
                let (below, rest) = argument(rest);
                format!("{above}/{below}{rest}")
            }
            // The gap in \\[2pt].
            "cr" => format!("\n{}", rest.split_once(']').map_or(rest, |parts| parts.1)),
            "" | "hline" | "text" | "mathrm" | "textbf" => rest.into(),
            unknown => format!("{unknown}{rest}"),
        };
    }
    text.replace(['{', '}', '$', '~'], "").replace('\t', " ")
}

/// A command's next argument, in braces or of one character, and what follows it.
fn argument(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    match text.strip_prefix('{') {
        Some(inner) => inner.split_once('}').unwrap_or((inner, "")),
        None => text.split_at(text.chars().next().map_or(0, char::len_utf8)),
    }
}

pub fn lines(text: &str) -> Vec<&str> {
    // Where rows have their own lines, a semicolon is a spreadsheet's column separator.
    let row_end = if text.contains('\n') { '\n' } else { ';' };
    let is_rule = |line: &str| line.chars().all(|c| c.is_whitespace() || "|-:+,;()\"".contains(c));
    text.split([row_end, ']', '\\']).filter(|line| !is_rule(line)).collect()
}

/// `None` for spaces.
fn separator(lines: &[&str]) -> Option<char> {
    let parts_most = |&separator: &char| {
        let has_it = |line: &&&str| line.trim_end_matches([';', ' ']).contains(separator);
        let only_indents = lines.iter().all(|line| !line.trim_start().contains(separator));
        2 * lines.iter().filter(has_it).count() > lines.len() && !only_indents
    };
    let has_decimal_commas = |line: &&str| {
        let mut words = line.split_whitespace().filter(|word| word.contains(','));
        line.trim().contains(' ') && words.all(|word| entry(word).is_some() && !word.ends_with(','))
    };
    let comma = (!lines.iter().all(has_decimal_commas)).then_some(',');
    ['\t', '|', '&', ';'].into_iter().chain(comma).find(parts_most)
}

/// Only a separator that is seen, unlike a space, can leave a cell empty.
pub fn split(lines: &[&str]) -> Vec<Cells> {
    let separator = separator(lines);
    let split = |line: &&str| {
        let mut is_quoted = false;
        let is_boundary = |c: char| {
            is_quoted ^= c == '"';
            !is_quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
        };
        let cells = line.split(is_boundary).map(|cell| cell.trim_matches([' ', '"', '[']));
        cells.filter(|cell| separator.is_some() || !cell.is_empty()).map(String::from).collect()
    };
    let mut rows: Vec<Cells> = lines.iter().map(split).collect();
    match separator {
        Some(_) => drop_empty_margins(&mut rows),
        None => join_names(&mut rows),
    }
    rows
}

/// An empty column with no head may also be a state that nothing leads to.
fn drop_empty_margins(rows: &mut [Cells]) {
    let least = if rows.iter().any(|row| is_text(row)) { 1 } else { rows.len() };
    let mut width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let is_empty = |rows: &[Cells], column: usize| {
        rows.iter().all(|row| row.get(column).is_none_or(String::is_empty))
    };
    while width > least && is_empty(rows, width - 1) {
        width -= 1;
    }
    let left =
        (0..width.saturating_sub(least)).take_while(|&column| is_empty(rows, column)).count();
    for row in rows {
        row.truncate(width);
        row.drain(..left.min(row.len()));
    }
}

/// Words are one name if they begin a line, and also stand together in the first line that has them.
fn join_names(rows: &mut [Cells]) {
    for index in 1..rows.len() {
        let (earlier, row) = (&rows[..index], &rows[index]);
        let Some(first) = row.first().filter(|first| entry(first).is_none()) else { continue };
        let Some(header) = earlier.iter().find(|line| line.contains(first)) else { continue };
        let is_above = |&words: &usize| header.windows(words).any(|run| run == &row[..words]);
        let Some(words) = (2..row.len().min(6)).rev().find(is_above).filter(|_| !is_text(row))
        else {
            continue;
        };
        let name = row[..words].to_vec();
        for line in rows.iter_mut() {
            if let Some(at) = line.windows(words).position(|run| run == name) {
                line.splice(at..at + words, [name.join(" ")]);
            }
        }
    }
}
