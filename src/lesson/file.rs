//! A lesson as a Markdown file, and back.

use super::{Lesson, OWN, Stage};
use crate::text::{count, nearest, quote};

/// A file with no `format:` line is of the first.
const FORMAT: &str = "1";
pub const MOST_BYTES: usize = 5_000_000;
pub const MOST_STAGES: usize = 99;
/// Of one stage, in characters.
const MOST_WORDS: usize = 10_000;
const FIELDS: [&str; 7] = ["settings", "controls", "predict", "choices", "answer", "check", "try"];

#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    /// From 1.
    pub line: usize,
    /// The end of a sentence.
    pub reason: String,
}

impl Fault {
    pub fn new(line: usize, reason: &str) -> Self {
        Self { line, reason: reason.into() }
    }

    pub fn sentence(&self) -> String {
        format!("Line {} of the lecture: {}", self.line, self.reason)
    }
}

/// What follows `key:`, if the line begins so.
pub(super) fn field<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    Some(line.strip_prefix(key)?.strip_prefix(':')?.trim())
}

/// However many spaces stand before it.
fn is_of_format(line: &str) -> bool {
    let line = line.trim_start_matches(' ');
    line.starts_with("## ") || FIELDS.iter().any(|key| field(line, key).is_some())
}

/// As against a table, or the words that an element shows where it cannot run.
pub fn looks_like_one(text: &str) -> bool {
    text.lines()
        .map(str::trim_start)
        .any(|line| line.starts_with("## ") || line.starts_with("settings:"))
}

impl Lesson {
    /// A draft may be unfinished: [`Lesson::check`] says whether it can be shown.
    pub fn read(text: &str) -> Result<Self, Fault> {
        let text = text.trim_start_matches('\u{feff}');
        let lines = text.split(if text.contains('\n') { '\n' } else { '\r' });
        let (mut lesson, mut title) = (Self { name: OWN, ..Self::default() }, None);
        // In a page it is indented as a whole, though its first line may have been trimmed.
        let heading =
            lines.clone().find(|line| line.trim_start().starts_with("## ")).unwrap_or_default();
        let indent = &heading[..heading.len() - heading.trim_start().len()];
        for (number, line) in (1..).zip(lines) {
            let line = line.strip_prefix(indent).unwrap_or(line).trim_end_matches('\r');
            let stages = lesson.stages.len();
            match (line.strip_prefix("## "), lesson.stages.last_mut()) {
                (Some(_), _) if stages == MOST_STAGES => {
                    return Err(Fault::new(number, "a lecture has at most 99 stages."));
                }
                (Some(title), _) => lesson.stages.push(Stage {
                    title: title.trim().into(),
                    lines: [number, 0],
                    ..Stage::default()
                }),
                (None, Some(stage)) => stage.take(line, number)?,
                _ if title.is_none() && line.trim_start().starts_with("# ") => {
                    title = Some(line.trim()[1..].trim())
                }
                _ if let Some(format) = field(line, "format") => {
                    if format != FORMAT {
                        let reason = format!(
                            "it is in format {}, and this page reads format {FORMAT}. Open it in a newer one.",
                            quote(format)
                        );
                        return Err(Fault::new(number, &reason));
                    }
                }
                _ if field(line, FIELDS[0]).is_some() => {
                    return Err(Fault::new(
                        number,
                        "settings belong under a stage’s heading, such as “## First stage”.",
                    ));
                }
                _ => lesson.head.extend([line, "\n"]),
            }
        }
        lesson.title = title
            .ok_or(Fault::new(1, "it must begin with a title, such as “# My lecture”."))?
            .into();
        lesson.head = lesson.head.trim().into();
        for stage in &mut lesson.stages {
            stage.words = stage.words.trim_start_matches('\n').trim_end().into();
            let is_meant = |choice: &&str| choice.eq_ignore_ascii_case(&stage.answer);
            if !stage.choices().contains(&&stage.answer[..])
                && let Some(meant) = stage.choices().into_iter().find(is_meant)
            {
                stage.answer = meant.into();
            }
            if stage.lines[1] == 0 {
                return Err(stage.fault("needs a line that begins with “settings:”."));
            }
        }
        Ok(lesson)
    }

    pub fn check(&self) -> Result<(), Fault> {
        if self.stages.is_empty() {
            return Err(Fault::new(
                1,
                "it needs a stage, which begins with a line such as “## First stage”.",
            ));
        }
        for stage in &self.stages {
            if !stage.predict.is_empty()
                && (stage.answer.is_empty() || !stage.choices().contains(&&stage.answer[..]))
            {
                return Err(stage.fault("needs an answer that is one of its choices."));
            } else if stage.words.chars().nth(MOST_WORDS).is_some() {
                return Err(
                    stage.fault(&format!("has more than {} characters.", count(MOST_WORDS as u64)))
                );
            }
        }
        Ok(())
    }

    pub fn to_markdown(&self) -> String {
        let mut text = format!("# {}\nformat: {FORMAT}\n", self.title.trim());
        text.extend(self.head.lines().flat_map(|line| [line, "\n"]));
        for stage in &self.stages {
            text += &format!("\n## {}\nsettings: {}\n", stage.title.trim(), stage.settings);
            text.extend(stage.controls.iter().map(|names| format!("controls: {names}\n")));
            for (key, value) in
                FIELDS[2..].iter().zip([&stage.predict, &stage.choices, &stage.answer])
            {
                text.extend(
                    (!value.trim().is_empty()).then(|| format!("{key}: {}\n", value.trim())),
                );
            }
            text += &stage.claims;
            for line in stage.words.lines() {
                // A space, which Markdown overlooks, keeps words from being read as part of the format.
                text.extend([if is_of_format(line) { "\n " } else { "\n" }, line]);
            }
            text.push('\n');
        }
        text
    }
}

impl Stage {
    fn fault(&self, reason: &str) -> Fault {
        Fault::new(self.lines[0], &format!("the stage {} {reason}", quote(&self.title)))
    }

    /// The first line with a key counts.
    fn take(&mut self, line: &str, number: usize) -> Result<(), Fault> {
        match FIELDS.iter().find_map(|&key| Some((key, field(line, key)?))) {
            Some(("settings", value)) if self.lines[1] == 0 => {
                (self.settings, self.lines[1]) = (value.into(), number)
            }
            Some(("controls", value)) => _ = self.controls.get_or_insert(value.into()),
            Some(("predict", value)) if self.predict.is_empty() => self.predict = value.into(),
            Some(("choices", value)) if self.choices.is_empty() => self.choices = value.into(),
            Some(("answer", value)) if self.answer.is_empty() => self.answer = value.into(),
            Some(_) => self.claims.extend([line, "\n"]),
            None if is_of_format(line) => self.words.extend([&line[1..], "\n"]),
            None if let Some((key, _)) = line.split_once(':')
                && self.words.is_empty()
                && key.bytes().all(|byte| byte.is_ascii_lowercase())
                && let Some(meant) = nearest(key, &FIELDS[..5]) =>
            {
                return Err(Fault::new(
                    number,
                    &format!("{} is not known. Did you mean {meant}?", quote(key)),
                ));
            }
            None => self.words.extend([line, "\n"]),
        }
        Ok(())
    }
}
