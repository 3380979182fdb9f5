//! A user's own lesson, which the `lecture` key holds.

use super::{Change, Error, Key, Settings, Value, link};
use crate::lesson::{Fault, LESSONS, Lesson, OWN, Stage};
use std::sync::Arc;

/// How a figure is dressed, and where it came from, are no part of a stage.
const NOT_OF_A_STAGE: [Key; 6] =
    [Key::Lesson, Key::Stage, Key::Lecture, Key::Ask, Key::Theme, Key::Controls];

fn refusal(fault: &Fault) -> Error {
    Error::saying(Key::Lecture.name(), fault.sentence())
}

/// What a stage sets.
pub fn stage_changes(stage: &Stage) -> Vec<Change> {
    let mut changes = link::read(&stage.settings);
    changes.retain(|change| !super::is_of_lesson(change));
    changes
}

impl Settings {
    pub fn lesson(&self) -> Option<&Lesson> {
        match self.text(Key::Lesson) {
            "" => None,
            OWN => self.lecture(),
            name => LESSONS.iter().find(|lesson| lesson.name == name),
        }
    }

    /// Whether or not it is the lesson on show.
    pub fn lecture(&self) -> Option<&Lesson> {
        self.lecture.as_deref()
    }

    pub fn stage(&self) -> Option<&Stage> {
        self.lesson()?.stages.get(self.count(Key::Stage) as usize - 1)
    }

    /// Reads a lecture that these changes give. With no lesson beside it, it becomes the lesson.
    pub(super) fn choose_lecture(&mut self, changes: &[Change]) -> Result<(), Error> {
        let is_given = |key: Key| changes.iter().any(|change| change.0 == key.name());
        if is_given(Key::Lecture) {
            let text = self.is_set(Key::Lecture).then(|| self.text(Key::Lecture));
            self.lecture =
                text.map(read).transpose().map_err(|fault| refusal(&fault))?.map(Arc::new);
            if !is_given(Key::Lesson) && self.lecture.is_some() {
                self.values[Key::Lesson as usize] = Value::Text(OWN.into());
            } else if !is_given(Key::Lesson) && self.text(Key::Lesson) == OWN {
                self.unset(Key::Lesson);
            }
        }
        if self.text(Key::Lesson) == OWN && self.lecture.is_none() {
            return Err(self.refuse(
                Key::Lesson,
                "the lecture did not come with it. Ask for the lecture’s file.",
            ));
        }
        Ok(())
    }

    /// These settings as a query that needs no lesson, and takes no seed from the stage before.
    pub fn standing_alone(&self) -> String {
        let (mut alone, defaults) = (self.clone(), Self::default());
        NOT_OF_A_STAGE
            .into_iter()
            .for_each(|key| alone.values[key as usize] = defaults.get(key).clone());
        let (mut pairs, seed) = (alone.pairs(), Key::Seed);
        if alone.has_default(seed) {
            pairs.push((seed.name().into(), alone.get(seed).text()));
        }
        link::write(&pairs)
    }
}

fn read(text: &str) -> Result<Lesson, Fault> {
    let lesson = Lesson::read(text)?;
    lesson.check()?;
    for stage in &lesson.stages {
        let settings = Settings::default().with(&stage_changes(stage));
        settings.map_err(|error| Fault::new(stage.lines[1], &error.message))?;
    }
    Ok(lesson)
}
