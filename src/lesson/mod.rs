//! Guided pages: the built-in lessons and a user's own lectures, which are the same Markdown.
//! docs/lectures.md gives the format.

mod file;
mod inline;
pub mod markdown;
mod tex;

pub use file::{Fault, MOST_BYTES, MOST_STAGES, looks_like_one};
use std::sync::LazyLock;

/// The name of the lesson that `lecture` holds.
pub const OWN: &str = "own";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Lesson {
    pub name: &'static str,
    pub title: String,
    /// The other lines before the first stage.
    pub head: String,
    pub stages: Vec<Stage>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Stage {
    pub title: String,
    /// A query string.
    pub settings: String,
    /// The controls that it talks about. The others go under More; with no list, none does.
    pub controls: Option<String>,
    /// What a reader is asked before it runs, the choices with bars between them, and the right one.
    pub predict: String,
    pub choices: String,
    pub answer: String,
    /// The `check:` and `try:` lines, which only tests read.
    pub claims: String,
    /// Markdown.
    pub words: String,
    /// Of its heading and of its settings, in the file that it came from.
    pub lines: [usize; 2],
}

impl Lesson {
    /// `chapter` is the title of the chapter that it opens, `summary` a line for its card, and
    /// `picture` the settings for that card's picture. Empty if it has none.
    pub fn field(&self, key: &str) -> &str {
        self.head.lines().find_map(|line| file::field(line, key)).unwrap_or_default()
    }
}

impl Stage {
    pub fn choices(&self) -> Vec<&str> {
        markdown::cells(&self.choices)
    }

    /// Whether it names this control; `None` if it has no list.
    pub fn lists(&self, control: &str) -> Option<bool> {
        Some(self.controls.as_ref()?.split(',').any(|name| name.trim() == control))
    }
}

/// `build.rs` lists the files of `www/lessons`.
pub static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
    let files: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
    let read =
        |&(name, text)| Lesson { name, ..Lesson::read(text).expect("a test reads every lesson") };
    files.iter().map(read).collect()
});
