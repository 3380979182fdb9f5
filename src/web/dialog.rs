//! The Share dialog with its exports, and the other dialogs' frame.

use super::canvas::Canvas;
use super::dom::{self, Live};
use super::gallery::{self, Gallery};
use super::offer::{self, Offer};
use super::panels::Panels;
use super::widget::Widget;
use crate::lab::Lab;
use crate::plot::draw::{self, Drawing, Style};
use crate::plot::figure::Ink;
use crate::program::{Language, Program};
use crate::run;
use crate::settings::Key;
use crate::share;
use crate::text::escape;
use js_sys::Array;
use wasm_bindgen::JsCast;
use web_sys::{Blob, Element, HtmlDialogElement};

/// A slide's proportions, with type that reads from the back of a room.
const SLIDE: [f64; 2] = [960.0, 540.0];
const SLIDE_TYPE: f64 = 20.0;

/// A CSV file that is being written, a few pieces each frame.
struct Export {
    row: usize,
    pieces: Array,
    /// The same pieces, already encoded: all at once, that would stall the page.
    blobs: Array,
}

pub struct Dialog {
    element: HtmlDialogElement,
    pub body: Element,
    /// There for as long as it is incomplete.
    offer: Option<Offer>,
    export: Option<Export>,
    gallery: Option<Gallery>,
    /// The pieces of the file last saved, to offer as text if the download was blocked.
    saved: Array,
}

impl Dialog {
    pub fn new(root: &Element) -> Self {
        Self {
            element: dom::find(root, "dialog").unchecked_into(),
            body: dom::find(root, "dialog .body"),
            offer: None,
            export: None,
            gallery: None,
            saved: Array::new(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.element.open()
    }

    pub fn close(&mut self) {
        self.element.close();
        self.body.set_inner_html("");
        (self.offer, self.export, self.gallery) = (None, None, None);
        self.saved = Array::new();
    }

    fn open(&mut self, title: &str) {
        Live::find(&self.element, "h2").text(title.into());
        _ = self.element.show_modal();
    }

    /// Other dialogs show one state of the figure, and close when it changes.
    pub fn is_about_draws(&self) -> bool {
        self.import_report().is_some()
    }

    pub fn import_report(&self) -> Option<Element> {
        dom::try_find(&self.body, ".import-report")
    }

    pub fn is_correcting(&self) -> bool {
        dom::try_find(&self.body, ".corrections").is_some()
    }

    pub fn show(&mut self, title: &str, html: &str) {
        (self.offer, self.export, self.gallery) = (None, None, None);
        let focused = dom::focused(&self.body);

        self.body.set_inner_html(html);
        dom::keep_focus(&self.body, focused);
        self.open(title);
    }

    pub fn help(&mut self, keys_are_on: bool) {
        self.show("Help", include_str!("../../www/help.html"));
        dom::field(&dom::find(&self.body, "#shortcuts")).set_checked(keys_are_on);
    }

    /// Starts on the pictures of the canvases in it.
    pub fn paint_pictures(&mut self) {
        self.gallery = Some(Gallery::new(&self.body));
    }

    /// The cards for the choices of this key.
    pub fn gallery(&mut self, key: Key, lab: &Lab) {
        let (title, html) = gallery::markup(key, lab.settings());
        self.show(title, &html);
        self.paint_pictures();
        dom::try_find(&self.body, "[aria-current=true]").inspect(dom::focus);
    }

    pub fn share(&mut self, lab: &Lab, panels: &Panels, is_page: bool) {
        self.offer.insert(Offer::new(&self.body, lab, is_page)).write(lab, panels, false);
        self.open("Share and export");
    }

    /// A row's sampler, to copy or save.
    pub fn program(&mut self, lab: &Lab, row: usize) {
        let mut html =
            String::from("<p>Each writes draws.csv. Drop that on this page to check it.</p>");
        for language in [Language::R, Language::Python] {
            let Some(program) = Program::of(&lab.rows()[row], lab.settings_of(row), language)
            else {
                return;
            };
            let id = language.pick("sampler-R", "sampler-py");
            html += &offer::field(id, language.pick("R", "Python"), &program.text());
            html += &format!(
                r#"<p class="script"><span></span><button data-do="save-field" value="{id}">{}</button></p>"#,
                id.replace('-', ".")
            );
        }
        self.show("The code", &(html + r#"<div class="report" role="status"></div>"#));
    }

    /// Carries out a button of the Share dialog.
    pub fn act(
        &mut self,
        action: &str,
        value: &str,
        lab: &Lab,
        panels: &Panels,
        phase: Option<f64>,
    ) {
        let Some(report) = dom::try_find(&self.body, ".report") else { return };
        let index = value.parse().unwrap_or(0);
        match (action, panels.plots.get(index)) {
            ("copy", _) => dom::copy_text(&dom::find(&self.body, &format!("#{value}")), &report),
            ("save-field", _) => {
                let text = dom::field(&dom::find(&self.body, &format!("#{value}"))).value() + "\n";
                self.save(&value.replace('-', "."), &Array::of1(&text.into()));
            }
            ("script", _) => self.save("mcmc-lab.js", &Array::of1(&dom::script_source().into())),
            ("offline", _) => self.save(
                "mcmc-lab.html",
                &Array::of1(&share::offline_page(&dom::script_source(), &lab.pairs()).into()),
            ),
            ("csv", _) => {
                self.export = Some(Export { row: index, pieces: Array::new(), blobs: Array::new() })
            }
            ("stan-file", _)
                if let Some(Ok(export)) =
                    lab.rows()[0].posterior().map(|posterior| posterior.to_stan()) =>
            {
                let (name, text) = match index {
                    0 => ("model.stan", export.program),
                    1 => ("data.json", export.data),
                    _ => ("inits.json", export.starts(&lab.latest_parameters())),
                };
                self.save(name, &Array::of1(&text.into()));
            }
            ("as-text", _) => {
                report.set_inner_html(r#"<textarea class="code" aria-label="The file, as text" rows="4" wrap="off" readonly></textarea>"#);
                let text = dom::find(&report, "textarea");
                _ = js_sys::Reflect::set(&text, &"value".into(), &self.saved.join(""));
                dom::focus(&text);
                dom::field(&text).select();
            }
            ("png" | "svg", Some(plot)) => {
                let (style, scratch) =
                    (Style { type_size: SLIDE_TYPE, ..panels.style }, Canvas::detached());
                let mut figure = plot.figure(lab, phase, SLIDE, &style);
                figure.title += &Some(&lab.rows()[plot.row].label)
                    .filter(|label| !label.is_empty())
                    .map(|label| format!(": {label}"))
                    .unwrap_or_default();
                if lab.rows()[plot.row].mistake().is_some() {
                    figure.title += " (wrong on purpose)";
                }
                figure.footer = share::footer(lab, plot.row);
                let (drawing, name) = (
                    Drawing::new(&figure, &style, SLIDE, true),
                    share::file_name(lab, plot.row, plot.panel.name, action),
                );
                if action == "svg" {
                    return self.save(
                        &name,
                        &Array::of1(
                            &draw::svg(&drawing, &|raster| scratch.put(raster, &style).png())
                                .into(),
                        ),
                    );
                }
                let canvas = Canvas::detached();
                canvas.draw(&drawing, 2.0, &scratch);
                let image = canvas.back_with(style.palette[Ink::Paper.index()]).png();
                dom::save_file(&name, &image.as_str().into());
                report.set_inner_html(&format!(
                    r#"If nothing was saved, copy this picture. <img alt="{}" src="{image}">"#,
                    escape(&figure.title)
                ));
            }
            _ => {}
        }
    }

    /// A sandbox drops a download without a word, so the way round is always offered.
    pub fn save(&mut self, name: &str, pieces: &Array) {
        dom::save_file(name, pieces);
        self.saved = pieces.clone();
        dom::find(&self.body, ".report").set_inner_html(&format!(
            r#"If {name} was not saved: <button data-do="as-text">Show it as text</button>"#
        ));
    }

    /// Goes on with a CSV file. True if there is more to do.
    fn export(&mut self, lab: &Lab, deadline: f64) -> bool {
        let Some(Export { row, pieces, mut blobs }) = self.export.take() else { return false };
        while let Some(piece) = run::csv_piece(&lab.rows()[row], pieces.length() as usize) {
            let piece = piece.into();
            pieces.push(&piece);
            blobs.extend(Blob::new_with_str_sequence(&Array::of1(&piece)));
            if dom::now() > deadline {
                let done = 100 * pieces.length() as usize / run::csv_pieces(&lab.rows()[row]);
                dom::find(&self.body, ".report").set_inner_html(&format!(r#"<progress aria-label="Writing the file" max="100" value="{done}"></progress>"#));
                self.export = Some(Export { row, pieces, blobs });
                return true;
            }
        }
        self.save(&share::file_name(lab, row, "draws", "csv"), &blobs);
        self.saved = pieces;
        false
    }
}

impl Widget {
    /// Keeps Share up with a run that is still being worked out. True if there is more to do.
    pub fn serve_dialog(&mut self, deadline: f64) -> bool {
        if let Some(mut offer) = self.dialog.offer.take() {
            let has_figures = self.has_finished_figures();
            if !offer.write(&self.lab, &self.panels, has_figures) {
                self.dialog.offer = Some(offer);
            }
        }
        let paint = |gallery: &mut Gallery| gallery.paint(&self.panels.style, deadline);
        self.dialog.gallery.as_mut().is_some_and(paint)
            || self.dialog.export(&self.lab, deadline)
            || self.dialog.offer.is_some()
    }
}
