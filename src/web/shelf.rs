//! What a user is making: a lecture and a lab book. The browser keeps both where it may.

use super::dom::{self, Live};
use super::widget::Widget;
use crate::lesson::Lesson;
use crate::settings::Key;
use crate::text;
use web_sys::Element;

/// Between the documents that are set aside. No box takes this character.
const PARTING: char = '\0';

/// One document, as text.
pub struct Kept {
    name: &'static str,
    text: String,
    /// What it was before the last change, if that lost something. Undo can so lose no later work.
    before: String,
    /// Those that gave way to another, the latest first.
    aside: String,
    /// False once the browser has refused it.
    is_safe: bool,
    /// Of its stages or runs.
    pub count: usize,
}

impl Kept {
    /// Another tab may have added to it.
    pub fn text(&mut self) -> &str {
        if self.is_safe {
            let text = dom::recall(self.name).unwrap_or_default();
            self.aside = dom::recall(&format!("{}-aside", self.name)).unwrap_or_default();
            self.take(text, false);
        }
        &self.text
    }

    fn take(&mut self, text: String, loses: bool) {
        if text != self.text {
            let before = std::mem::replace(&mut self.text, text);
            self.before = if loses { before } else { String::new() };
        }
    }

    pub fn keep(&mut self, text: String, count: usize, loses: bool) {
        self.is_safe = dom::remember(&format!("{}-aside", self.name), &self.aside)
            && dom::remember(self.name, &text);
        self.count = count;
        self.take(text, loses);
    }

    pub fn undo(&mut self) {
        self.keep(self.before.clone(), 0, false);
    }

    pub fn aside(&self) -> impl Iterator<Item = &str> {
        self.aside.split_terminator(PARTING)
    }

    /// Begins another document, and keeps this one if it has anything in it.
    pub fn give_way(&mut self, text: String, has_contents: bool) {
        let others = self.aside().filter(|&other| other != text && other != self.text);
        let own = Some(&self.text[..]).filter(|&own| has_contents && own != text);
        self.aside = own.into_iter().chain(others).map(|one| format!("{one}{PARTING}")).collect();
        self.keep(text, 0, false);
    }

    /// For one that cannot be read.
    pub fn clear(&mut self) {
        if !self.text.is_empty() {
            self.give_way(String::new(), true);
        }
    }

    pub fn remark(&self) -> &'static str {
        if self.is_safe {
            ""
        } else {
            "This browser does not keep it, so save it before you leave."
        }
    }

    /// Whether it is kept, and whether there is anything to undo.
    pub fn show_state(&self, dialog: &Element) {
        if let Some(undo) = dom::try_find(dialog, "[data-do$=-undo]") {
            dom::toggle(&undo, "hidden", self.before.is_empty());
        }
        let Some(element) = dom::try_find(dialog, ".kept") else { return };
        dom::toggle(&element, "data-unsafe", !self.is_safe);
        Live::of(element)
            .text(if self.is_safe { "Kept in this browser." } else { self.remark() }.into());
    }
}

pub struct Shelf {
    pub lecture: Kept,
    /// The stage that is being edited.
    pub stage: usize,
    /// The draft as it was last put on show.
    pub shown: String,
    pub book: Kept,
    /// The setting and the figure that the book plots.
    pub chart: (String, usize),
}

impl Shelf {
    /// A figure in somebody's notes does not bring up its reader's own work unasked.
    pub fn new(is_page: bool) -> Self {
        let [mut lecture, mut book] = ["lecture", "book"].map(|name| Kept {
            name,
            text: String::new(),
            before: String::new(),
            aside: String::new(),
            is_safe: true,
            count: 0,
        });
        if is_page {
            lecture.count = Lesson::read(lecture.text()).map_or(0, |lesson| lesson.stages.len());
            book.count = book.text().lines().skip(1).count();
        }
        Self { lecture, stage: 0, shown: String::new(), book, chart: (String::new(), 2) }
    }
}

impl Widget {
    /// Their buttons wait under More settings until there is something in them.
    pub fn show_shelf(&self) {
        let Shelf { lecture, book, .. } = &self.shelf;
        for (adds, opens, name, kept) in
            [("add-stage", "lecture", "Edit", lecture), ("record", "book", "Lab book", book)]
        {
            let button = dom::find(&self.root, &format!(".keeping [data-do={opens}]"));
            let label = if kept.count > 0 {
                format!("{name} ({})", text::count(kept.count as u64))
            } else {
                name.into()
            };
            button.set_text_content(Some(&label));
            let is_listed = self.lab.settings().lists(Key::Controls, adds);
            button.parent_element().inspect(|line| {
                dom::toggle(line, "data-used", is_listed.unwrap_or(kept.count > 0))
            });
        }
    }

    /// False, with a message, for draws that no link can bring back.
    pub fn has_state_to_keep(&mut self) -> bool {
        let is_live = self.lab.loaded().is_none();
        if !is_live {
            self.dialog.close();
            self.messages.notice("Loaded draws stay in this browser, so they can be neither a stage nor a recorded run.".into());
        } else if self.lab.fix_draws() {
            self.show_prepared();
        }
        is_live
    }
}
