//! The lab book in the page: recording a run, and the book's dialog.

use super::canvas::Canvas;
use super::widget::Widget;
use super::{control, dom};
use crate::book::{self, Book, Entry, FIGURES, LONGEST_NOTE, MOST_RUNS};
use crate::plot::draw::{self, Drawing, Style};
use crate::plot::figure::Ink;
use crate::settings::{Key, Settings, change};
use crate::text::{self, escape};
use js_sys::Array;
use web_sys::Element;

/// In pixels, each with its type size.
const PICTURE: ([f64; 2], f64) = ([240.0, 110.0], 9.5);
const CHART: ([f64; 2], f64) = ([620.0, 270.0], 14.0);

impl Widget {
    /// One that cannot be read, as from a later version, is set aside.
    fn book(&mut self) -> Book {
        let kept = &mut self.shelf.book;
        Book::read(kept.text()).unwrap_or_else(|| {
            kept.clear();
            Book::default()
        })
    }

    fn keep_book(&mut self, book: &Book, loses: bool) {
        self.shelf.book.keep(book.to_text(), book.entries.len(), loses);
        self.shelf.book.show_state(&self.dialog.body);
        self.show_shelf();
    }

    /// True if the event was about the book.
    pub fn handle_book(&mut self, kind: &str, target: &Element) -> bool {
        let control = match kind {
            "click" => target.closest("[data-do^=book], [data-do=record]"),
            "input" => target.closest(".book :is(textarea, select)"),
            _ => return false,
        };
        let Ok(Some(control)) = control else { return false };
        let (mut book, value) = (self.book(), dom::field(&control).value());
        let shown = book.as_shown_under(self.lab.settings());

        let run = dom::attribute(&control, "data-run")
            .parse()
            .ok()
            .filter(|&run: &usize| run < book.entries.len());
        match (&control.get_attribute("data-do").unwrap_or(control.id())[..], run) {
            ("record", _) => self.record(book),
            ("book-figure" | "book-setting", _) => {
                let chosen = |id: &str| dom::field(&dom::find(&self.dialog.body, id)).value();
                let figure = FIGURES.iter().position(|figure| figure.0 == chosen("#book-figure"));
                self.shelf.chart = (chosen("#book-setting"), figure.unwrap_or(0));
                dom::find(&self.dialog.body, ".chart").set_inner_html(&self.chart(&shown));
            }
            ("book-page", _) => {
                let page = shown.page(&self.chart(&shown), &dom::script_source());
                self.dialog.save("lab-book.html", &Array::of1(&page.into()));
            }
            // With no address that others can use, the links go to the book's own page.
            ("book-csv", _) => {
                let page = dom::shared_page(self.is_page).filter(|page| page.starts_with("http"));
                let csv = shown.csv(page.as_deref().unwrap_or("lab-book.html"));
                self.dialog.save("lab-book.csv", &Array::of1(&csv.into()));
            }
            ("book-replay", Some(run)) => self.replay(&book.entries[run].link),
            ("", Some(run)) => {
                book.entries[run].note = value;
                self.keep_book(&book, false);
            }
            (action, _) => {
                match (action, run) {
                    ("book-remove", Some(run)) => _ = book.entries.remove(run),
                    ("book-clear", _) => book.entries.clear(),
                    ("book-undo", _) => {
                        self.shelf.book.undo();
                        book = self.book();
                    }
                    _ => {}
                }
                self.keep_book(&book, true);
                self.open_book(&book);
            }
        }
        true
    }

    /// Each row of a comparison is a run of its own.
    fn record(&mut self, mut book: Book) {
        self.dialog.close();
        let rows = self.lab.rows().len();
        if book.entries.len() + rows > MOST_RUNS {
            return self
                .messages
                .notice("The lab book is full, at 200 runs. Save it, and empty it.".into());
        } else if self.lab.seconds_behind() > super::LONGEST_WAIT {
            return self
                .messages
                .notice("This run is still being replayed. Wait for it, or pause it.".into());
        } else if !self.has_state_to_keep() {
            return;
        }
        self.lab.finish_preparing();
        self.lab.catch_up(u64::MAX);
        for row in 0..rows {
            let entry = Entry::of(&mut self.lab, row);
            book.entries.push(Entry { picture: self.small_picture(row), ..entry });
        }
        self.keep_book(&book, false);
        let recorded = format!(
            "The lab book now has {}. {}",
            text::counted(book.entries.len(), "run"),
            self.shelf.book.remark()
        );
        self.messages.offer(&recorded, r#"<button data-do="book">Add a note</button>"#);
        self.show_prepared();
    }

    fn small_picture(&self, row: usize) -> String {
        let (style, canvas) =
            (Style { type_size: PICTURE.1, ..self.panels.style }, Canvas::detached());
        let first = self.panels.plots.iter().find(|plot| plot.row == row);
        let figure =
            first.map(|plot| plot.figure(&self.lab, None, PICTURE.0, &style)).unwrap_or_default();
        canvas.draw(
            &Drawing::new(&figure.into_thumbnail(), &style, PICTURE.0, false),
            1.0,
            &Canvas::detached(),
        );
        canvas.back_with(style.palette[Ink::Paper.index()]).png()
    }

    fn replay(&mut self, link: &str) {
        self.dialog.close();
        if self.lab.loaded().is_some() {
            self.close_draws();
        }
        if self.lab.settings().lesson().is_some() {
            self.request(vec![change(Key::Lesson, "")]);
        }
        match Settings::from_link(link) {
            Ok(recorded) => {
                let mut changes = vec![change(Key::At, &recorded.get(Key::At).text())];
                changes.extend(self.lab.settings().changes_to(&recorded));
                changes.retain(|change| {
                    ![Key::Theme, Key::Controls, Key::Lecture]
                        .iter()
                        .any(|key| key.name() == change.0)
                });
                self.request(changes);
            }
            Err(error) => self.messages.refuse(&error, None),
        }
    }

    /// An SVG; empty while no setting differs between runs.
    fn chart(&self, book: &Book) -> String {
        let (setting, figure) = &self.shelf.chart;
        if !book.varied().contains(&&setting[..]) {
            return String::new();
        }
        let style = Style { type_size: CHART.1, ..self.panels.style };
        draw::svg(
            &Drawing::new(&book::chart(book, setting, *figure), &style, CHART.0, true),
            &|_| String::new(),
        )
    }

    fn open_book(&mut self, book: &Book) {
        let book = &book.as_shown_under(self.lab.settings());

        if book.entries.is_empty() {
            let html = r#"<p>No run is in it. “Record this run” adds one, with its settings, figures and picture.</p><p class="buttons"><button data-do="record">Record this run</button><button data-do="book-undo">Undo</button></p>"#;
            self.dialog.show("Lab book", html);
            return self.shelf.book.show_state(&self.dialog.body);
        }
        // The check of the address that the CSV file will link to takes a moment.
        dom::shared_page(self.is_page);
        let (varied, figures, (setting, figure)) =
            (book.varied(), book.figures(), &mut self.shelf.chart);
        if !varied.contains(&&setting[..]) {
            *setting = varied.first().copied().unwrap_or_default().into();
        }
        *figure = if figures.contains(figure) { *figure } else { 0 };
        let chosen =
            [("#book-setting", setting.clone()), ("#book-figure", FIGURES[*figure].0.into())];
        let actions = |run: usize, entry: &Entry| {
            format!(
                r#"<div><textarea data-run="{run}" rows="2" maxlength="{LONGEST_NOTE}" aria-label="Note on run {number}" placeholder="Your note">
{}</textarea><button data-do="book-replay" data-run="{run}">Replay</button><button data-do="book-remove" data-run="{run}" aria-label="Remove run {number}">×</button></div>"#,
                escape(&entry.note),
                number = run + 1
            )
        };
        let html = format!(
            include_str!("../../www/book.html"),
            table = book.table(&actions),
            hidden = if varied.is_empty() { " hidden" } else { "" },
            figures = control::options(
                &figures.iter().map(|&figure| FIGURES[figure]).collect::<Vec<_>>()
            ),
            settings = control::options(
                &varied.iter().map(|&name| (name, book::label(name))).collect::<Vec<_>>()
            )
        );
        self.dialog.show("Lab book", &html);
        let body = &self.dialog.body;
        chosen.iter().for_each(|(id, value)| dom::field(&dom::find(body, id)).set_value(value));
        dom::find(body, ".chart").set_inner_html(&self.chart(book));
        self.shelf.book.show_state(body);
    }
}
