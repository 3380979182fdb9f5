//! A reading of the user's draws. `www/sources.js` brings the text, a piece at a time. The draws
//! on show stay until the new ones have been read whole.

use super::dom::{self, Live};
use super::widget::Widget;
use super::{Controller, SLICE, reading, values};
use crate::import::{self, Corrections, Reader, Reading, data};
use crate::lab::Edits;
use crate::lesson::looks_like_one;
use crate::model::DataTable;
use crate::run::Loaded;
use crate::settings::{Key, Settings, change, refuse_data, remember_table, trimmed_table};
use crate::task::{Job, Task};
use crate::text::escape;
use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, Element};

/// Texts and files, and what the user has said about them.
#[derive(Clone, Default)]
pub struct Request {
    pub sources: Array,
    pub corrections: Corrections,
    /// They are new draws from the user's hand: no script's, and no correction.
    pub is_fresh: bool,
    /// They are no draws, but one text to be read whole: a model's data, unless it is a lecture.
    pub is_data: bool,
    pub may_be_lecture: bool,
}

enum Stage {
    Idle,
    Reading {
        reader: Box<Reader>,
        done: f64,
        total: f64,
    },
    Finishing(Job<Result<(Loaded, Reading), import::Error>>),
    /// The text so far, and then its table.
    Gathering(String),
    Tabling(Job<Result<(String, DataTable), String>>),
}

pub struct Importer {
    /// The latest, whether or not it could be read.
    pub request: Request,
    stage: Stage,
    /// The shell has yet to start on its text.
    is_new: bool,
    failure: Option<String>,
    pub shown: Option<(Request, Reading)>,
    summary: Live,
    progress: Live,
}

impl Importer {
    pub fn new(root: &Element) -> Self {
        let [summary, progress] = [".loaded", ".progress"].map(|part| Live::find(root, part));
        Self {
            request: Request::default(),
            stage: Stage::Idle,
            is_new: false,
            failure: None,
            shown: None,
            summary,
            progress,
        }
    }
}

pub fn size(source: JsValue) -> f64 {
    if source.is_string() {
        source.unchecked_into::<JsString>().length().into()
    } else {
        source.unchecked_into::<Blob>().size()
    }
}

impl Widget {
    pub fn begin_reading(&mut self, request: Request) {
        let total = request.sources.iter().map(size).sum();
        let reader = Reader::new(request.corrections.clone(), total as u64);
        self.end_reading(None);
        (self.importer.request, self.importer.failure, self.importer.is_new) =
            (request, None, true);
        let is_one_small_file =
            self.importer.request.sources.length() == 1 && total <= data::MOST_BYTES as f64;
        match reader {
            _ if self.importer.request.may_be_lecture && !is_one_small_file => {
                self.refuse_lecture("A lecture is one file, of at most 5 MB.")
            }

            _ if self.importer.request.is_data && total > data::MOST_BYTES as f64 => {
                self.fail_data(data::TOO_LARGE)
            }
            _ if self.importer.request.is_data && self.importer.request.sources.length() > 1 => {
                self.fail_data("a model takes one table, so choose one file.")
            }
            _ if self.importer.request.is_data => {
                self.importer.stage = Stage::Gathering(String::new())
            }
            Ok(reader) => {
                self.importer.stage = Stage::Reading { reader: Box::new(reader), done: 0.0, total }
            }
            Err(error) => self.fail_reading(&error),
        }
    }

    /// Only a reading that takes a while shows it.
    fn show_progress(&mut self, done: f64, total: f64) {
        if total < 2e6 {
            return;
        }
        if let Some(report) = self.dialog.import_report() {
            if !self.dialog.is_correcting() {
                self.dialog.close();
            }
            report.set_inner_html("");
        }
        let progress = &mut self.importer.progress;
        progress.html(r#"<label>Reading your draws <progress max="100"></progress></label><button data-do="stop-reading">Stop</button>"#.into());
        dom::set(
            &dom::find(&progress.element, "progress"),
            "value",
            &((100.0 * done / total) as u32).to_string(),
        );
    }

    fn fail_data(&mut self, why: &str) {
        self.end_reading(Some((refuse_data(why).message, String::new())));
    }

    /// Reads the table until the deadline. True once it has been taken or refused.
    fn finish_data(
        &mut self,
        mut job: Job<Result<(String, DataTable), String>>,
        deadline: f64,
    ) -> bool {
        while job.work() == Some(false) && dom::now() < deadline {}
        match job.result.take() {
            Some(Ok((text, table))) => {
                remember_table(text.clone(), table);
                self.end_reading(None);
                self.expect_dear_frame();
                self.take_data(text, None);
            }
            Some(Err(why)) => self.fail_data(&why),
            None => {
                self.importer.stage = Stage::Tabling(job);
                self.importer
                    .progress
                    .html("<label>Reading your data <progress></progress></label>".into());
                return false;
            }
        }
        true
    }

    fn fail_reading(&mut self, error: &import::Error) {
        let may_be_data = self.is_page
            && self.importer.request.is_fresh
            && matches!(error.problem, import::Problem::NotANumber { .. });
        let as_data = if may_be_data {
            r#"<button class="remedy" data-do="as-data">Fit a model to it</button>"#
        } else {
            ""
        };
        self.end_reading(Some((error.to_string(), reading::ways_out(error) + as_data)));
    }

    /// A failure is a message, and the buttons that go with it.
    pub fn end_reading(&mut self, failure: Option<(String, String)>) {
        let was_under_way =
            !matches!(std::mem::replace(&mut self.importer.stage, Stage::Idle), Stage::Idle);
        self.importer.progress.html(String::new());
        let Some((message, buttons)) = failure else {
            self.importer.failure = was_under_way.then(|| "The reading was stopped.".into());
            return self.messages.refuse_with(String::new());
        };
        let html = format!(r#"<p>{}</p><div class="remedies">{buttons}</div>"#, escape(&message));
        if self.dialog.is_correcting() {
            self.show_corrections();
        }
        match self.dialog.import_report() {
            Some(report) => report.set_inner_html(&format!(r#"<div role="alert">{html}</div>"#)),
            None => self.messages.refuse_with(html),
        }
        self.importer.failure = Some(message);
    }

    fn adopt(&mut self, loaded: Loaded, reading: Reading) {
        let (before, was_loaded) = (self.lab.settings().clone(), self.lab.loaded().is_some());
        let summary = reading::summary(&reading, &loaded.table);
        self.edits.cancel(&mut self.lab);
        if let Err(error) = self.lab.load(Some(loaded)) {
            return self.end_reading(Some((error.message, String::new())));
        }
        // In somebody else's page the settings are its author's, and stay.
        if std::mem::take(&mut self.importer.request.is_fresh) && self.is_page {
            self.lab.start_afresh(was_loaded);
        }
        self.end_reading(None);
        self.importer.failure = None;
        self.importer.summary.html(summary);
        self.importer.shown = Some((self.importer.request.clone(), reading));
        if self.dialog.is_correcting() {
            self.show_corrections();
        } else {
            self.dialog.close();
        }
        self.show_other_draws(&before);
    }

    pub fn unload(&mut self) {
        let before = self.lab.settings().clone();
        self.end_reading(None);
        self.edits.cancel(&mut self.lab);
        if self.lab.loaded().is_some() && self.lab.load(None).is_ok() {
            _ = self.lab.set(&[change(Key::Details, "false")]);
            (self.importer.shown, self.importer.request) = Default::default();
            self.importer.summary.html(String::new());
            self.show_other_draws(&before);
        }
    }

    /// Earlier settings may not fit other draws, so they cannot be gone back to.
    fn show_other_draws(&mut self, before: &Settings) {
        (self.edits, self.draft) = (Edits::default(), None);
        self.revision += 1;
        self.messages.notice(String::new());
        self.controls.unfold(&self.lab);
        self.expect_dear_frame();
        self.show_change(before, None);
    }
}

#[wasm_bindgen]
impl Controller {
    /// `options` is a flat list of corrections.
    pub fn load(&mut self, sources: Array, options: &Array) -> Result<(), JsError> {
        let mut corrections = Corrections::default();
        for (key, value) in values::changes(options) {
            corrections.set(&key, &value.unwrap_or_default()).map_err(|why| JsError::new(&why))?;
        }
        self.widget()?.begin_reading(Request { sources, corrections, ..Request::default() });
        Ok(())
    }

    pub fn unload(&mut self) -> Result<(), JsError> {
        self.widget().map(Widget::unload)
    }

    /// Whether it holds what no keepsake could bring back.
    #[wasm_bindgen(js_name = hasDraws)]
    pub fn has_draws(&self) -> bool {
        self.state.as_ref().is_ok_and(|widget| {
            widget.lab.loaded().is_some() || !matches!(widget.importer.stage, Stage::Idle)
        })
    }

    /// Those of a reading that has just been asked for.
    #[wasm_bindgen(js_name = takeSources)]
    pub fn take_sources(&mut self) -> Option<Array> {
        let importer = &mut self.state.as_mut().ok()?.importer;
        std::mem::take(&mut importer.is_new).then(|| importer.request.sources.clone())
    }

    /// A name begins a new source. False once no more text is wanted. The text comes as UTF-8,
    /// since wasm-bindgen copies a string character by character.
    #[wasm_bindgen(js_name = readPiece)]
    pub fn read_piece(&mut self, name: Option<String>, text: &[u8]) -> bool {
        let (Ok(widget), Ok(text)) = (&mut self.state, str::from_utf8(text)) else { return false };
        if let Stage::Gathering(so_far) = &mut widget.importer.stage {
            so_far.push_str(text);
            return true;
        }
        let Stage::Reading { reader, done, total } = &mut widget.importer.stage else {
            return false;
        };
        name.inspect(|name| reader.begin(name));
        *done += text.len() as f64;
        let (done, total) = (*done, *total);
        match reader.push(text) {
            Ok(()) => widget.show_progress(done, total),
            Err(error) => widget.fail_reading(&error),
        }
        widget.importer.failure.is_none()
    }

    /// The browser could not give a file's text.
    #[wasm_bindgen(js_name = failReading)]
    pub fn fail_reading(&mut self, name: &str) {
        let message = format!(
            "The browser could not open {}. It may be a folder, or have changed since it was chosen.",
            crate::text::quote(name)
        );
        self.state
            .iter_mut()
            .for_each(|widget| widget.end_reading(Some((message.clone(), String::new()))));
    }

    /// Works on what has been read for a moment. True once the draws are on show.
    #[wasm_bindgen(js_name = finishReading)]
    pub fn finish_reading(&mut self) -> Result<bool, JsError> {
        let (widget, deadline) = (self.widget()?, dom::now() + SLICE);
        let mut job = match std::mem::replace(&mut widget.importer.stage, Stage::Idle) {
            Stage::Idle => Job::default(),
            Stage::Finishing(job) => job,
            Stage::Tabling(job) => return Ok(widget.finish_data(job, deadline)),
            Stage::Gathering(text)
                if widget.importer.request.may_be_lecture
                    && (widget.is_editing_lecture()
                        || !widget.takes_data()
                        || looks_like_one(&text)) =>
            {
                widget.open_lecture_file(&text);
                return Ok(true);
            }
            Stage::Gathering(text) => {
                let mut job = Job::default();
                job.start(async move {
                    let text = trimmed_table(&text);
                    Ok((text.into(), data::read(text).await?))
                });
                return Ok(widget.finish_data(job, deadline));
            }
            Stage::Reading { reader, .. } => {
                let mut job = Job::default();
                job.start(async move {
                    let import = reader.finish().await?;
                    Ok((
                        Loaded::new(reading::source(&import.reading), import.table).await,
                        import.reading,
                    ))
                });
                job
            }
        };
        while job.work() == Some(false) && dom::now() < deadline {}
        match job.result.take() {
            Some(Ok((loaded, reading))) => widget.adopt(loaded, reading),
            Some(Err(error)) => widget.fail_reading(&error),
            None if job.is_running() => {
                widget.importer.stage = Stage::Finishing(job);
                return Ok(false);
            }
            None => {}
        }
        widget.importer.failure.as_ref().map_or(Ok(true), |message| Err(JsError::new(message)))
    }
}
