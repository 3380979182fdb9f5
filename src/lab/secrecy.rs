//! `truth=hidden`: the rows forget what they can be held against, and the page what the target is.

use super::Lab;
use crate::settings::{Effect, Key, Settings};

impl Settings {
    pub fn hides_truth(&self) -> bool {
        self.text(Key::Truth) == "hidden"
    }

    /// Whether the setting or letter of this name would tell what a hidden density is. A model and a
    /// matrix are the question, and not its answer.
    pub fn is_secret(&self, name: &str) -> bool {
        let tells = |key: Key| key.parameter().effect == Effect::Target && key != Key::Beta;
        self.hides_truth()
            && self.has_density()
            && !self.is_model()
            && !name.is_empty()
            && Key::named(name).is_none_or(|key| tells(key) || key == Key::Compare)
    }
}

impl Lab {
    /// For new rows, and new settings.
    pub(super) fn cover_truth(&mut self) {
        let is_hidden = self.settings.hides_truth();
        let hides_labels = self.settings.is_secret(&self.plan.compared);
        for (index, row) in self.run.rows.iter_mut().enumerate() {
            if std::mem::replace(&mut row.is_hidden, is_hidden) != is_hidden {
                self.analyses[index].forget_theory();
            }
            let label = &self.plan.rows[index].label;
            row.label = if hides_labels { format!("Target {}", index + 1) } else { label.clone() };
        }
    }
}
