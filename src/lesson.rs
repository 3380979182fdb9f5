//! Guided pages. `build.rs` turns each Markdown file of `www/lessons` into a row of [`LESSONS`].

pub struct Lesson {
    pub name: &'static str,
    pub title: &'static str,
    /// The title of the chapter that it opens; empty if it carries one on.
    pub chapter: &'static str,
    /// A line for its card in the overview.
    pub summary: &'static str,
    /// The settings for that card's picture, over those of the first stage.
    pub picture: &'static str,
    pub stages: &'static [Stage],
}

pub struct Stage {
    pub title: &'static str,
    /// A query string.
    pub settings: &'static str,
    /// The controls that it talks about. The others go under More; with no list, none does.
    pub controls: Option<&'static [&'static str]>,
    pub prediction: Option<Prediction>,
    pub html: &'static str,
}

/// What a reader is asked before the stage runs. Its texts are HTML.
pub struct Prediction {
    pub question: &'static str,
    pub choices: &'static [&'static str],
    /// Its place among them.
    pub right: usize,
}

pub static LESSONS: &[Lesson] = &include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
