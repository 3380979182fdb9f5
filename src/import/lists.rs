//! Numbers in brackets: Python, NumPy, JSON, and R's `c(…)` and `dput`.

use super::cells::{self, is_among, is_digits};
use super::grid::Grid;
use super::lines::Line;
use super::sheet::Sheet;
use super::source::Parser;
use super::{Decimal, Note, Problem};

/// Functions whose arguments are the items of a list. Any other only wraps its first argument.
const COLLECTIONS: &str = "c list data.frame dict";
const DIMENSIONS: &str = "dim .Dim";
const DEEPEST: usize = 32;

/// Whether a list starts on this line, perhaps in an assignment.
pub fn opens(line: &str) -> bool {
    let Some(at) = line.bytes().position(|byte| b"[({".contains(&byte)) else { return false };
    let before = line[..at].trim_ascii();
    let function = before.rsplit(['=', '-', ' ', '.']).next().unwrap_or_default();
    let inside = line[at + 1..].trim_ascii_start();
    let is_r_label = inside.split_once(",]").is_some_and(|(row, _)| is_digits(row));
    if !function.is_empty() {
        let known = "c list frame dict structure matrix array tensor float32 float64";
        return is_among(function, known)
            && line[..at].ends_with(function)
            && line[at..].starts_with('(');
    }
    let first = inside.split([',', ' ', '(', ']', ')']).next().unwrap_or_default();
    // Accountants write negative numbers so.
    let is_one_cell = line[at..].starts_with('(') && inside[first.len()..].starts_with(')');
    let holds_draws = line[at..].starts_with('{')
        || inside.is_empty()
        || inside.starts_with(['[', '(', '{'])
        || inside[first.len()..].starts_with('(')
        || !first.is_empty() && cells::any_value(first).is_some();
    holds_draws
        && !is_r_label
        && !is_one_cell
        && (before.is_empty() || before.ends_with(['=', '-']))
}

#[derive(Default)]
pub struct Lists {
    grid: Grid,
    /// For each open bracket, whether it is a list's and not a wrapper's.
    open: Vec<bool>,
    /// How many lists have closed since the last number.
    closed: usize,
    after_key: bool,
    attribute: Option<Attribute>,
    /// What the attributes of an R matrix say.
    dimensions: Vec<f64>,
    names: Vec<String>,
}

/// A named argument of a wrapper, such as `dtype=float32` or `dim = c(4L, 2L)`.
struct Attribute {
    name: String,
    depth: usize,
}

impl Parser for Lists {
    fn take(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        let mut rest = line.text;
        while let Some(&first) = rest.as_bytes().first() {
            let mut length = 1;
            match first {
                b'[' | b'(' | b'{' => self.open(true)?,
                b']' | b')' | b'}' => self.close(sheet)?,
                b',' => drop(self.attribute.take_if(|it| it.depth == self.open.len())),
                // MATLAB and Julia end a row so.
                b';' if sheet.mark != Some(Decimal::Comma) => self.closed = self.closed.max(1),
                b' ' | b'\t' | b';' => {}
                _ => length = self.word(rest, sheet)?,
            }
            rest = &rest[length..];
        }
        Ok(())
    }

    fn last_separator(&self, part: &str) -> Option<usize> {
        let spaced = part.rfind(", ").map(|comma| comma + 1);
        spaced.or(part.rfind(';')).or(part.rfind(',')).or(part.rfind(' '))
    }

    fn end(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        if !self.open.is_empty() {
            sheet.note(Note::Unclosed(sheet.place(sheet.line)));
            self.grid.drop_short_row();
        }
        self.grid.finish(sheet)?;
        // Some samplers order the axes as draws × chains × parameters.
        let source = sheet.segment().source;
        let chains = sheet.segments.iter().filter(|segment| segment.source == source).count();
        let length = sheet.segment_rows(sheet.segments.len() - chains).len();
        match chains > length.max(1) && sheet.corrections.layout.is_none() {
            true => Err(Problem::Shape),
            false => Ok(()),
        }
    }
}

impl Lists {
    fn open(&mut self, is_list: bool) -> Result<(), Problem> {
        if self.open.len() == DEEPEST {
            return Err(Problem::Shape);
        }
        self.open.push(is_list);
        self.after_key = false;
        Ok(())
    }

    fn close(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        self.attribute.take_if(|it| it.depth == self.open.len());
        let is_list = self.open.pop().unwrap_or(true);
        if self.attribute.is_some() {
            return Ok(());
        }
        self.closed += usize::from(is_list);
        let names = std::mem::take(&mut self.names);
        match std::mem::take(&mut self.dimensions)[..] {
            [] | [_] => Ok(()),
            [_, width] => {
                // A list of matrices is a list of chains.
                sheet.cut_at(if self.grid.name.is_empty() { sheet.rows() } else { 0 });
                self.closed = 0;
                self.grid.write_matrix(width as usize, &names, sheet)
            }
            _ => Err(Problem::Shape),
        }
    }

    /// Reads the number, name or function that the text starts with, and gives its length.
    fn word(&mut self, text: &str, sheet: &mut Sheet) -> Result<usize, Problem> {
        let is_quoted = text.starts_with(['"', '\'', '`']);
        let length = word_length(text.as_bytes(), sheet.mark == Some(Decimal::Comma));
        let word =
            if is_quoted { text[..length].trim_matches(['"', '\'', '`']) } else { &text[..length] };
        let after = text[length..].trim_ascii_start();
        let through = |signs: usize| text.len() - after.len() + signs;
        match after.as_bytes() {
            [b'(', ..] if !is_quoted && after.len() + length == text.len() => {
                self.open(is_among(word, COLLECTIONS))?;
                return Ok(through(1));
            }
            // dput abbreviates a counter as 1:100, and even the dimensions c(3, 2) as 3:2.
            [b':', b'0'..=b'9', ..] if !is_quoted && is_digits(word) => {
                let end = through(1) + word_length(&after.as_bytes()[1..], false);
                match &self.attribute {
                    Some(attribute) if is_among(&attribute.name, DIMENSIONS) => {
                        self.dimensions.extend(text[..end].split(':').filter_map(cells::any_value))
                    }
                    None if !self.after_key => return Err(cells::fault(&text[..end], None, false)),
                    _ => {}
                }
                return Ok(end);
            }
            [b'=' | b':', ..] => return self.key(word, sheet).map(|()| through(1)),
            [b'<', b'-', ..] => return self.key(word, sheet).map(|()| through(2)),
            _ => {}
        }
        match self.attribute.as_ref().map(|attribute| attribute.name.as_str()) {
            None => self.number(word, sheet)?,
            Some(name) if is_among(name, DIMENSIONS) => {
                self.dimensions.extend(cells::any_value(word))
            }
            Some("dimnames" | ".Dimnames") if is_quoted => self.names.push(word.into()),
            Some("nrow" | "ncol") => return Err(Problem::Shape),
            Some(_) => {}
        }
        Ok(length)
    }

    fn key(&mut self, name: &str, sheet: &mut Sheet) -> Result<(), Problem> {
        // pandas' JSON keys each value by its row.
        if self.attribute.is_some() || is_digits(name) {
            return Ok(());
        }
        if self.open.last() == Some(&false) {
            self.attribute = Some(Attribute { name: name.into(), depth: self.open.len() });
            return Ok(());
        }
        self.grid.finish(sheet)?;
        self.grid.name.push_str(name);
        (self.closed, self.after_key) = (0, true);
        Ok(())
    }

    fn number(&mut self, word: &str, sheet: &mut Sheet) -> Result<(), Problem> {
        let value = cells::value(word, &mut sheet.mark);
        let value = value.ok_or_else(|| cells::fault(word, None, false))?;
        if self.open.is_empty() && !self.after_key {
            return Err(Problem::OutsideList { text: word.into() });
        }
        match std::mem::take(&mut self.closed) {
            0 => {}
            1 => self.grid.end_row(sheet)?,
            2 => {
                self.grid.end_row(sheet)?;
                self.grid.write_draws(sheet)?;
                sheet.cut_at(sheet.rows());
                sheet.note(Note::ThreeAxes);
                sheet.check_limits().map_err(|_| Problem::Shape)?;
            }
            _ => return Err(Problem::Shape),
        }
        self.after_key = false;
        self.grid.push(value, sheet)
    }
}

/// At least 1, and on a character boundary.
fn word_length(bytes: &[u8], decimal_comma: bool) -> usize {
    if let quote @ (b'"' | b'\'' | b'`') = bytes[0] {
        return bytes[1..].iter().position(|&byte| byte == quote).map_or(bytes.len(), |at| at + 2);
    }
    let is_end = |&at: &usize| match bytes[at] {
        b',' => !(decimal_comma && bytes.get(at + 1).is_some_and(u8::is_ascii_digit)),
        b' ' | b'\t' | b';' | b':' | b'=' | b'<' | b'[' | b']' | b'(' | b')' | b'{' | b'}' => true,
        _ => false,
    };
    (1..bytes.len()).find(is_end).unwrap_or(bytes.len())
}
