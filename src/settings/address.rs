//! The query of a page's address, which it may share with whoever hosts the page.

use super::{Key, Settings, Value, link};

pub struct Address {
    /// The keys and values that it was last given.
    pairs: Vec<(String, String)>,
    /// The letters that have been sliders. Any other letter in the query is somebody else's.
    letters: Vec<String>,
    /// A model's data, where the address cannot hold it; and whether that is yet to be stored.
    unlinked: (Value, bool),
}

impl Address {
    /// The address that a figure was opened from is left as it is until something changes.
    pub fn new(pairs: Vec<(String, String)>, settings: &Settings) -> Self {
        Self {
            pairs,
            unlinked: (Value::Unset, false),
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
        let is_linked = settings.is_model() && link::is_short_enough(&pairs);
        let unlinked = if is_linked { &Value::Unset } else { settings.get(Key::Data) };
        if *unlinked != self.unlinked.0 {
            self.unlinked = (unlinked.clone(), true);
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
        let is_written = |pair: &&(String, String)| is_linked || pair.0 != Key::Data.name();
        let written = link::write(&pairs.iter().filter(is_written).cloned().collect::<Vec<_>>());
        let (ours, data) = written.split_at(written.find('#').unwrap_or(written.len()));
        let all: Vec<&str> =
            [&ours[1..]].into_iter().chain(others).filter(|pair| !pair.is_empty()).collect();
        let updated = format!("?{}{data}", all.join("&"));
        self.pairs = pairs;
        Some(updated)
    }

    /// The data that a reload needs beside the address, if that has changed. It may be empty.
    pub fn take_unlinked(&mut self) -> Option<String> {
        std::mem::take(&mut self.unlinked.1).then(|| self.unlinked.0.text())
    }
}
