//! The query of a page's address, which it may share with whoever hosts the page.

use super::{Key, Settings, Value, link};

pub struct Address {
    /// The keys and values that it was last given.
    pairs: Vec<(String, String)>,
    /// The letters that have been sliders. Any other letter in the query is somebody else's.
    letters: Vec<String>,
    /// A model's data and a lecture, where the address cannot hold them; and whether they are yet to be stored.
    unlinked: ([Value; 2], bool),
    /// The lecture that the page itself holds, if any.
    pub content: String,
}

impl Address {
    /// The address that a figure was opened from is left as it is until something changes.
    pub fn new(pairs: Vec<(String, String)>, settings: &Settings) -> Self {
        Self {
            pairs,
            unlinked: ([Value::Unset, Value::Unset], false),
            content: String::new(),
            letters: settings.letters().iter().map(|letter| letter.0.clone()).collect(),
        }
    }

    /// `query` with these pairs in place of our earlier ones; `None` if they are the same.
    pub fn updated(
        &mut self,
        query: &str,
        pairs: Vec<(String, String)>,
        settings: &Settings,
    ) -> Option<String> {
        if pairs == self.pairs {
            return None;
        }
        let mut wanted = pairs.clone();
        wanted.retain(|pair| pair.0 != Key::Lecture.name() || pair.1 != self.content);
        if !self.content.is_empty() && settings.lesson().is_none() {
            wanted.push((Key::Lesson.name().into(), "none".into()));
        }
        let is_linked = link::is_short_enough(&wanted);
        let unlinked = link::PRIVATE.map(|key| {
            let is_wanted = wanted.iter().any(|pair| pair.0 == key.name());
            // Data that is put aside is in no link.
            let is_stored =
                if is_wanted { !is_linked } else { key == Key::Data && !settings.is_model() };
            if is_stored { settings.get(key).clone() } else { Value::Unset }
        });
        if unlinked != self.unlinked.0 {
            self.unlinked = (unlinked, true);
        }
        for (letter, _) in settings.letters() {
            if !self.letters.contains(letter) {
                self.letters.push(letter.clone());
            }
        }
        let is_ours =
            |(key, _): &(String, _)| Key::named(key).is_some() || self.letters.contains(key);
        let others = query
            .trim_start_matches('?')
            .split('&')
            .filter(|pair| !link::read(pair).iter().any(is_ours));
        wanted.retain(|pair| is_linked || !link::is_private(pair));
        let written = link::write(&wanted);
        let (ours, data) = written.split_at(written.find('#').unwrap_or(written.len()));
        let all: Vec<&str> =
            [&ours[1..]].into_iter().chain(others).filter(|pair| !pair.is_empty()).collect();
        let updated = format!("?{}{data}", all.join("&"));
        self.pairs = pairs;
        Some(updated)
    }

    /// The data and the lecture that a reload needs beside the address, with a zero between them,
    /// if they have changed. Either may be empty.
    pub fn take_unlinked(&mut self) -> Option<String> {
        std::mem::take(&mut self.unlinked.1)
            .then(|| format!("{}\0{}", self.unlinked.0[0].text(), self.unlinked.0[1].text()))
    }
}
