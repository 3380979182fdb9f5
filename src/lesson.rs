//! Guided pages. `build.rs` turns each Markdown file of `www/lessons` into a row of [`LESSONS`].

pub struct Lesson {
    pub name: &'static str,
    pub title: &'static str,
    pub stages: &'static [Stage],
}

pub struct Stage {
    pub title: &'static str,
    /// A query string.
    pub settings: &'static str,
    pub html: &'static str,
}

pub static LESSONS: &[Lesson] = &include!(concat!(env!("OUT_DIR"), "/lessons.rs"));
