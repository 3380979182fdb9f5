//! The book as a table, as a page, as CSV, and as the text that the browser keeps.

use super::{Book, Entry, FIGURES, FORMAT, in_words, label};
use crate::run::{inert, quoted};
use crate::settings::{Key, Place, Remedy};
use crate::text::{self, escape};

const PICTURE: &str = "data:image/png;base64,";
/// Before a setting's name, in the kept text.
const SETTING: &str = "set-";
/// More varied settings than this share one column, so that the figures stay in view.
const MOST_COLUMNS: usize = 3;

impl Book {
    /// `actions` gives the last cell of a run's row, from its place in the book.
    pub fn table(&self, actions: &dyn Fn(usize, &Entry) -> String) -> String {
        let (varied, figures) = (self.varied(), self.figures());
        let (columns, listed) = if varied.len() > MOST_COLUMNS {
            (&[][..], &varied[..])
        } else {
            (&varied[..], &[][..])
        };
        let heads = columns
            .iter()
            .map(|name| label(name))
            .chain(listed.first().map(|_| "Settings"))
            .chain(figures.iter().map(|&figure| FIGURES[figure].1));
        let heads: String =
            heads.map(|head| format!(r#"<th scope="col">{}"#, escape(head))).collect();
        let mut html = format!(
            r#"<table><thead><tr><th scope="col">Run{heads}<th scope="col">Verdict and note<tbody>"#
        );
        for (index, entry) in self.entries.iter().enumerate() {
            html += &format!(r#"<tr><th scope="row">{} "#, index + 1);
            if let Some(picture) = entry.picture.strip_prefix(PICTURE) {
                html += &format!(r#"<img alt="" src="{PICTURE}{}">"#, escape(picture));
            }
            let value =
                |name: &str| escape(&text::shortened(in_words(name, entry.setting(name)), 200));
            html.extend(columns.iter().map(|name| {
                format!(r#"<td data-label="{}"><b>{}</b>"#, escape(label(name)), value(name))
            }));
            html.extend(listed.first().map(|_| r#"<td class="listed">"#));
            for name in listed.iter().filter(|name| is_notable(name, entry.setting(name))) {
                html += &format!("<small>{}: <b>{}</b></small> ", escape(label(name)), value(name));
            }
            html.extend(figures.iter().map(|&figure| {
                format!(
                    r#"<td data-label="{}">{}"#,
                    FIGURES[figure].1,
                    entry.figure_in_words(figure)
                )
            }));
            html +=
                &format!("<td><small>{}</small>{}", escape(&entry.verdict), actions(index, entry));
        }
        let shared = self.entries.iter().take(1).flat_map(|entry| &entry.settings);
        let shared: Vec<String> = shared
            .filter(|(name, value)| !varied.contains(&&name[..]) && is_notable(name, value))
            .map(|(name, value)| format!("{}: {}", label(name), in_words(name, value)))
            .collect();
        html + &format!(
            "</table><p><small>In every run. {}</small></p>",
            escape(&shared.join(" · "))
        )
    }

    /// A file that replays its own links. `chart` is an SVG, or empty.
    pub fn page(&self, chart: &str, script: &str) -> String {
        let actions = |_, entry: &Entry| {
            format!(
                r#"<p>{}</p><a href="{}">Replay</a>"#,
                escape(&entry.note),
                escape(entry.link_as_query())
            )
        };
        format!(
            include_str!("../../www/book-page.html"),
            format = FORMAT,
            table = self.table(&actions),
            chart = chart,
            script = script
        )
    }

    /// `page` is the address that the links go to. The first mark tells a spreadsheet that it is UTF-8.
    pub fn csv(&self, page: &str) -> String {
        let (names, figures) = (self.setting_names(), self.figures());
        let heads = names.iter().copied().chain(figures.iter().map(|&figure| FIGURES[figure].0));
        let mut csv = format!(
            "\u{feff}run{},verdict,note,link,format\n",
            heads.map(cell).collect::<String>()
        );
        for (index, entry) in self.entries.iter().enumerate() {
            csv += &(index + 1).to_string();
            csv.extend(names.iter().map(|name| cell(entry.setting(name))));
            csv.extend(
                figures.iter().map(|&figure| {
                    cell(&entry.figures[figure].map(text::exact).unwrap_or_default())
                }),
            );
            // A note is text even where it looks like a number.
            csv += &(cell(&entry.verdict)
                + &quoted(&inert(&entry.note))
                + &cell(&format!("{page}{}", entry.link)));
            csv += &format!(",{FORMAT}\n");
        }
        csv
    }

    /// The format, and then a line for each run.
    pub fn to_text(&self) -> String {
        let line = |entry: &Entry| {
            let own = [
                ("link", &entry.link),
                ("verdict", &entry.verdict),
                ("note", &entry.note),
                ("picture", &entry.picture),
            ];
            let mut fields: Vec<_> =
                own.iter().map(|&(key, value)| (key.to_string(), Some(value.clone()))).collect();
            fields.extend(
                entry
                    .settings
                    .iter()
                    .map(|(name, value)| (format!("{SETTING}{name}"), Some(value.clone()))),
            );
            fields.extend(
                FIGURES
                    .iter()
                    .zip(entry.figures)
                    .map(|(figure, value)| (figure.0.into(), value.map(text::exact))),
            );
            format!("\n{}", Remedy::new("", fields).encode())
        };
        FORMAT.to_string() + &self.entries.iter().map(line).collect::<String>()
    }

    /// `None` for another format.
    pub fn read(kept: &str) -> Option<Self> {
        let entry = |line: &str| {
            let mut entry = Entry::default();
            for (key, value) in Remedy::decode(line) {
                let value = value.unwrap_or_default();
                match &key[..] {
                    "link" => entry.link = value,
                    "verdict" => entry.verdict = value,
                    "note" => entry.note = value,
                    "picture" => entry.picture = value,
                    _ if let Some(name) = key.strip_prefix(SETTING) => {
                        entry.settings.push((name.into(), value))
                    }
                    _ if let Some(figure) = FIGURES.iter().position(|figure| figure.0 == key) => {
                        entry.figures[figure] = text::parse(&value)
                    }
                    _ => {}
                }
            }
            entry
        };
        let mut lines = kept.lines();
        (lines.next()? == FORMAT).then(|| Self { entries: lines.map(entry).collect() })
    }
}

impl Entry {
    /// Whatever the browser has kept, it can lead nowhere else.
    fn link_as_query(&self) -> &str {
        if self.link.starts_with('?') { &self.link } else { "?" }
    }
}

fn is_notable(name: &str, value: &str) -> bool {
    let is_usual = |key: Key| {
        key.parameter().place == Place::Folded
            && key != Key::Seed
            && key.parameter().default == value
    };
    !value.is_empty() && !Key::named(name).is_some_and(is_usual)
}

/// A comma, then a number or a text that no spreadsheet runs.
fn cell(value: &str) -> String {
    if value.is_empty() || text::parse(value).is_some() {
        format!(",{value}")
    } else {
        quoted(&inert(value))
    }
}
