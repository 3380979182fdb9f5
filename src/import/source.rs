//! One file or pasted text: holds its first lines back until they show which parser it needs.

use super::dialect::{self, Dialect};
use super::lines::{End, Line};
use super::lists::Lists;
use super::noise::{self, Kind};
use super::rows::Rows;
use super::sheet::Sheet;
use super::vectors::Vectors;
use super::{Format, Problem, stan};

/// The head ends after so many lines, or after three lines and so many bytes.
const HEAD_LINES: usize = 100;
const HEAD_BYTES: usize = 64 * 1024;

pub trait Parser {
    /// A part of a line ends with a whole cell.
    fn take(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem>;

    /// The last separator in a part of a line, where it is safe to cut.
    fn last_separator(&self, part: &str) -> Option<usize>;

    fn end(&mut self, sheet: &mut Sheet) -> Result<(), Problem>;
}

struct Held {
    text: String,
    number: u32,
    end: End,
    is_comment: bool,
}

impl Held {
    fn line(&self) -> Line<'_> {
        Line { text: &self.text, number: self.number, end: self.end }
    }
}

#[derive(Default)]
pub struct Source {
    head: Vec<Held>,
    /// The last comment above all content.
    comment: String,
    parser: Option<Box<dyn Parser>>,
    stan: stan::Settings,
    /// In the middle of a long line: whether it is content.
    continued: Option<bool>,
    /// The unfinished cell at the end of the part before.
    carried: String,
}

impl Source {
    pub fn take(&mut self, line: Line, sheet: &mut Sheet) -> Result<(), Problem> {
        sheet.line = line.number;
        sheet.bytes_read += line.text.len() as u64 + u64::from(line.end == End::Line);
        let plain = (!line.text.is_ascii()).then(|| without_invisibles(line.text));
        let text = plain.as_deref().unwrap_or(line.text);
        let kind = match self.continued {
            None => noise::classify(text)?,
            Some(true) => Kind::Content(text),
            Some(false) => Kind::Noise,
        };
        self.continued = (line.end == End::Part).then_some(matches!(kind, Kind::Content(_)));
        match kind {
            Kind::Content(text) => self.route(Line { text, ..line }, false, sheet)?,
            Kind::Comment(text) if stan::matters(text) => {
                self.route(Line { text, end: End::Line, ..line }, true, sheet)?;
            }
            Kind::Comment(text) if self.head.is_empty() => self.comment = text.into(),
            _ => {}
        }
        sheet.check_limits()
    }

    pub fn end(mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        if self.parser.is_none() {
            self.choose_parser(sheet)?;
        }
        if let Some(parser) = &mut self.parser {
            parser.end(sheet)?;
        }
        sheet.end_source()
    }

    fn route(&mut self, line: Line, is_comment: bool, sheet: &mut Sheet) -> Result<(), Problem> {
        sheet.line = line.number;
        if is_comment && (self.parser.is_some() || self.head.is_empty()) {
            return self.stan.take(line.text, sheet);
        }
        let Some(parser) = &mut self.parser else {
            let Line { text, number, end } = line;
            self.head.push(Held { text: text.into(), number, end, is_comment });
            let bytes: usize = self.head.iter().map(|held| held.text.len()).sum();
            let is_full =
                self.head.len() == HEAD_LINES || self.head.len() > 3 && bytes > HEAD_BYTES;
            return if is_full || end == End::Part { self.choose_parser(sheet) } else { Ok(()) };
        };
        if line.end != End::Part && self.carried.is_empty() {
            return parser.take(line, sheet);
        }
        let mut text = std::mem::take(&mut self.carried) + line.text;
        if line.end == End::Part {
            let cut = parser.last_separator(&text);
            let cut = cut.ok_or_else(|| super::cells::fault(&text, None, false))?;
            self.carried = text.split_off(cut + 1);
            text.pop();
        }
        parser.take(Line { text: &text, ..line }, sheet)
    }

    fn choose_parser(&mut self, sheet: &mut Sheet) -> Result<(), Problem> {
        let head = std::mem::take(&mut self.head);
        let content: Vec<Line> = head.iter().filter(|it| !it.is_comment).map(Held::line).collect();
        let (dialect, start) = dialect::find(&content, &self.comment, sheet)?;
        self.parser = Some(match dialect {
            Dialect::Table(plan) => Box::new(Rows::new(plan, &content[start..], sheet)?),
            Dialect::List => {
                sheet.reading.format = Format::List;
                Box::new(Lists::default())
            }
            Dialect::Vectors => {
                sheet.reading.format = Format::RConsole;
                Box::new(Vectors::default())
            }
        });
        let first = content.get(start).map_or(u32::MAX, |line| line.number);
        for held in head.iter().filter(|held| held.is_comment || held.number >= first) {
            self.route(held.line(), held.is_comment, sheet)?;
        }
        Ok(())
    }
}

/// Drops byte-order marks, which joined files have in the middle too, and makes hard spaces plain.
fn without_invisibles(text: &str) -> String {
    let visible = text.chars().filter(|&character| character != '\u{feff}');
    visible.map(|character| if character == '\u{a0}' { ' ' } else { character }).collect()
}
