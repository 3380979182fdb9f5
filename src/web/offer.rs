//! What the Share dialog offers: only links and snippets that work from here, and only finished files.

use super::dom::{self, Live};
use super::panels::Panels;
use crate::lab::Lab;
use crate::lesson::OWN;
use crate::run::Row;
use crate::settings::{Key, link};
use crate::share;
use crate::text::{self, escape};
use web_sys::Element;

pub struct Offer {
    is_page: bool,
    links: Live,
    waiting: Live,
    draws: Live,
    plots: Live,
}

impl Offer {
    pub fn new(body: &Element, lab: &Lab, is_page: bool) -> Self {
        let loaders = share::loaders(lab);
        body.set_inner_html(&format!(
            include_str!("../../www/share.html"),
            r = field("r", "R", &loaders.r),
            python = field("python", "Python", &loaders.python),
        ));
        let [links, waiting, draws, plots] =
            [".share", ".waiting", ".draws", ".plots"].map(|part| Live::find(body, part));
        dom::toggle(&dom::find(body, ".keep"), "hidden", lab.settings().is_set(Key::Controls));
        Self { is_page, links, waiting, draws, plots }
    }

    /// True once nothing more will be added.
    pub fn write(&mut self, lab: &Lab, panels: &Panels, has_figures: bool) -> bool {
        let page = dom::shared_page(self.is_page);
        let caution = if lab.loaded().is_some() {
            r#"<p class="no-draws">Your draws stay in this browser: links, snippets and the HTML file carry only the settings. Send the CSV file with them.</p>"#
        } else if lab.settings().is_model() && lab.settings().is_set(Key::Data) {
            r#"<p class="no-draws">The link, the snippets and the HTML file hold your data. Whoever gets one can read it.</p>"#
        } else if lab.settings().hides_truth() {
            r#"<p class="no-draws">The link opens with the truth hidden, but its text names the target.</p>"#
        } else {
            ""
        };
        self.links.html(match &page {
            _ if !link::is_short_enough(&lab.pairs()) => {
                let what = if lab.settings().text(Key::Lesson) == OWN { "lecture" } else { "data" };
                format!(r#"<p class="no-link no-draws">Your {what} is too large for a link. To pass this state on, download the HTML file below: it holds everything, and works offline.</p>"#)
            }
            Some(page) => caution.to_string() + &links(lab, page, self.is_page),
            None => "<small>Checking the link…</small>".into(),
        });
        let has_draws = lab.backlog() == 0 && !lab.is_preparing();
        self.waiting.text(if lab.backlog() > 0 {
            format!("The files follow once the run has reached {}.", text::count(lab.length()))
        } else if has_figures {
            String::new()
        } else {
            "The plots follow once they have been worked out.".into()
        });
        self.draws.html(draws(lab, has_draws));
        self.plots.html(plots(lab, panels, has_figures));
        page.is_some() && has_figures
    }
}

pub fn field(id: &str, label: &str, text: &str) -> String {
    let rows = text.lines().count().clamp(3, 18);
    format!(
        r#"<div class="field"><label for="{id}">{label}</label><textarea class="code" id="{id}" rows="{rows}" readonly>{}</textarea><button data-do="copy" value="{id}" aria-label="Copy: {label}">Copy</button></div>"#,
        escape(text.trim_end())
    )
}

/// `page` is the address that takes a query, or is empty if there is none.
fn links(lab: &Lab, page: &str, is_page: bool) -> String {
    let element = element(lab);
    if page.is_empty() {
        let why = if is_page {
            "This page has no address that keeps its settings, so there is no link."
        } else if dom::script_address().is_none() {
            "This figure is written into its page, as in a notebook, so there is no link."
        } else {
            "There is no link, because mcmc-lab.html was not found on a site beside the script."
        };
        return format!(
            r#"<div><p class="no-link">{why} To pass this state on, or to put it on a learning platform, download the HTML file below.</p>{element}</div>"#
        );
    }
    let link = format!("{page}{}", lab.link());
    let is_local = ["file:", "http://127.0.0.1", "http://localhost", "http://[::1]"];
    let note = if is_local.iter().any(|start| link.starts_with(start)) {
        "This address works only on this computer. Others need the page on a web host, or the offline file."
    } else {
        ""
    };
    format!(
        r#"<div>{}{}{element}<small>{note}</small></div><div class="qr">{}</div>"#,
        field("link", "Link", &link),
        field("iframe", "Iframe, for a learning platform", &share::iframe_snippet(&link)),
        share::qr_code(&link).unwrap_or("<p>The link is too long for a QR code.</p>".into()),
    )
}

/// A script that is written into its page has no address, so it is handed over as a file.
fn element(lab: &Lab) -> String {
    let address = dom::script_address();
    let snippet = share::element_snippet(address.as_deref().unwrap_or("mcmc-lab.js"), &lab.pairs());
    let html = field("element", "Element, for your own page", &snippet);
    if address.is_some() {
        return html;
    }
    html + r#"<p class="script"><span>Save the script beside that page.</span><button data-do="script">mcmc-lab.js</button></p>"#
}

fn name(row: &Row, what: &str) -> String {
    escape(&if row.label.is_empty() { what.into() } else { format!("{what}, {}", row.label) })
}

fn button(action: &str, index: usize, name: &str, is_ready: bool) -> String {
    let (label, state) = (action.to_ascii_uppercase(), if is_ready { "" } else { " disabled" });
    format!(
        r#"<button data-do="{action}" value="{index}" aria-label="{label}: {name}"{state}>{label}</button>"#
    )
}

fn draws(lab: &Lab, is_ready: bool) -> String {
    let items = lab.rows().iter().enumerate().map(|(index, row)| {
        let kept = row.draws().chains[0].kept();
        let note = if is_ready && kept.start > 0 {
            format!(
                "<small>This long run was not kept whole: the file has draws {} to {}.</small>",
                text::count(kept.start + 1),
                text::count(kept.end)
            )
        } else {
            String::new()
        };
        let name = name(row, "Draws");
        format!("<li><span>{name}{note}</span>{}", button("csv", index, &name, is_ready))
    });
    items.collect()
}

fn plots(lab: &Lab, panels: &Panels, is_ready: bool) -> String {
    let items = panels.plots.iter().enumerate().map(|(index, plot)| {
        let name = name(&lab.rows()[plot.row], plot.panel.title);
        let [png, svg] = ["png", "svg"].map(|action| button(action, index, &name, is_ready));
        format!("<li><span>{name}</span>{png}{svg}")
    });
    items.collect()
}
