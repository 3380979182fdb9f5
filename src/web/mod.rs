//! The only code that knows the DOM. `www/element.js` is a thin shell over [`Controller`].

mod arrangement;
mod canvas;
mod checking;
mod control;
mod controls;
mod course;
mod dialog;
mod dom;
mod editing;
mod editor;
mod gallery;
mod ground;
mod import;
mod inks;
mod input;
mod keys;
mod lab_book;
mod lecture;
mod messages;
mod model_editor;
mod modelling;
mod offer;
mod opening;
mod pace;
mod panels;
mod paper;
mod parameters;
mod plot;
mod pointer;
mod print;
mod probe;
mod reading;
mod refit;
mod shelf;
mod step;
mod tiles;
mod values;
mod verdict;
mod widget;

use crate::diagnostics::{self, Chains};
use crate::lab::{Answers, Lab};
use crate::language::letters;
use crate::lesson::looks_like_one;
use crate::run;
use crate::settings::{Address, Change, Key, Layers, Remedy, change, link};
use crate::task::{Job, Task, finish};
use crate::text;
use js_sys::{Array, Float64Array};
use opening::{Refused, open};
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, ResizeObserver};
use widget::Widget;

/// Milliseconds of work for a promise between two turns of the event loop.
const SLICE: f64 = 8.0;
/// The most seconds of replay that a synchronous call finishes before it answers.
const LONGEST_WAIT: f64 = 10.0;
const MOST_DIAGNOSED: u64 = 10_000_000;

#[wasm_bindgen(js_name = styleSheet)]
pub fn style_sheet() -> String {
    include_str!(concat!(env!("OUT_DIR"), "/style.css")).into()
}

#[wasm_bindgen]
pub fn font() -> Vec<u8> {
    include_bytes!("../../www/font/inter.woff2").into()
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    core::arch::wasm32::memory_size::<0>() as f64 * 65536.0
}

/// Asked before any draw is copied.
#[wasm_bindgen(js_name = checkDiagnosable)]
pub fn check_diagnosable(draws: f64) -> Result<(), JsError> {
    if draws <= MOST_DIAGNOSED as f64 {
        return Ok(());
    }
    let (most, draws) = (text::count(MOST_DIAGNOSED), text::count(draws as u64));
    Err(JsError::new(&format!(
        "diagnose() takes at most {most} draws in all, not {draws}: thin them first."
    )))
}

#[wasm_bindgen]
pub fn diagnose(chains: &Array) -> Result<JsValue, JsError> {
    let chains: Vec<Vec<f64>> =
        chains.iter().map(|chain| chain.unchecked_into::<Float64Array>().to_vec()).collect();
    let found =
        finish(diagnostics::diagnose(&Chains::new(&chains).map_err(|why| JsError::new(&why))?));
    let fields = [
        ("ess", found.ess),
        ("essBulk", found.ess_bulk),
        ("essTail", found.ess_tail),
        ("mcse", found.mcse),
        ("rhat", found.rhat),
    ];
    Ok(values::object(&fields.map(|(name, value)| (name, values::number(value)))))
}

/// Whether an attribute of this name configures the element.
#[wasm_bindgen(js_name = isSetting)]
pub fn is_setting(name: &str) -> bool {
    Key::named(name).is_some() || letters::letter_name(name).is_some()
}

#[wasm_bindgen]
pub struct Controller {
    root: Element,
    observer: ResizeObserver,
    is_page: bool,
    /// The lesson that the element holds, if any.
    content: String,
    state: Result<Widget, Refused>,
}

#[wasm_bindgen]
impl Controller {
    /// A query with any setting in it stands in for the attributes, which are a flat list. A
    /// keepsake stands in for both.
    #[wasm_bindgen(constructor)]
    pub fn new(
        root: Element,
        observer: ResizeObserver,
        is_page: bool,
        query: &str,
        attributes: &Array,
        content: String,
        keepsake: Option<String>,
    ) -> Self {
        let (mut changes, attributes) = (link::read(query), values::changes(attributes));
        if !changes.iter().any(|change| is_setting(&change.0)) {
            changes.extend(attributes.into_iter().filter(|attribute| {
                is_setting(&attribute.0) || link::looks_misspelt(&attribute.0)
            }));
        }
        let content = if looks_like_one(&content) { content } else { String::new() };
        if !content.is_empty() {
            changes.insert(0, change(Key::Lecture, &content));
        }
        let is_bare = is_page && changes.is_empty() && keepsake.is_none();
        if dom::prefers_stillness() {
            changes.insert(0, change(Key::Paused, "true"));
        }
        dom::toggle(&root, "data-page", is_page);
        let layers = keepsake.as_deref().map_or(Layers::new(changes), Layers::decode);
        let mut state = open(&root, &observer, is_page, layers, keepsake.is_none());
        if let Ok(widget) = &mut state
            && is_bare
            && widget.is_running()
        {
            widget.pace.open_slowly();
        }
        state.iter_mut().for_each(|widget| widget.address.content = content.clone());
        Self { state, root, observer, is_page, content }
    }

    /// The element's own text, which may come after it has started.
    #[wasm_bindgen(js_name = setContent)]
    pub fn set_content(&mut self, content: String) {
        let content = if looks_like_one(&content) { content } else { String::new() };
        if content != self.content {
            let given = Some(content.clone()).filter(|text| !text.is_empty());
            self.give(&[(Key::Lecture.name().into(), given)]);
            self.state.iter_mut().for_each(|widget| widget.address.content = content.clone());
            self.content = content;
        }
    }

    /// All that a removed element needs to take up where it was.
    pub fn keepsake(&self) -> String {
        match &self.state {
            Ok(widget) if widget.lab.is_as_given() => widget.layers.encode(),
            Ok(widget) => {
                let mut layers = widget.layers.clone();
                layers.change(vec![change(Key::At, &widget.lab.length().to_string())]);
                layers.encode()
            }
            Err(refused) => refused.layers.encode(),
        }
    }

    /// The message that stands against the link, the attributes or a script's formula.
    pub fn error(&self) -> Option<String> {
        let error = match &self.state {
            Ok(widget) if widget.edits.is_previewing() => None,
            Ok(widget) => widget.bad_attribute.as_ref().or(widget.lab.late_refusal()),
            Err(refused) => Some(&refused.error),
        };
        error.map(|error| error.message.clone())
    }

    pub fn revision(&self) -> u32 {
        self.state.as_ref().map_or(0, |widget| widget.revision + 1)
    }

    fn widget(&mut self) -> Result<&mut Widget, JsError> {
        self.state.as_mut().map_err(|refused| JsError::new(&refused.error.message))
    }

    /// The widget, with a check that it has this row.
    fn with_row(&mut self, row: f64) -> Result<&mut Widget, JsError> {
        let widget = self.widget()?;
        let rows = widget.lab.rows().len();
        if row.fract() != 0.0 || !(0.0..rows as f64).contains(&row) {
            return Err(JsError::new(&format!(
                "There is no row {row}: the rows are 0 to {}.",
                rows - 1
            )));
        }
        Ok(widget)
    }

    /// The lab, with its preparation and its replay finished.
    fn lab(&mut self, row: f64) -> Result<&mut Lab, JsError> {
        let widget = self.with_row(row)?;
        if widget.lab.is_preparing() {
            widget.lab.finish_preparing();
            widget.show_prepared();
        }
        if widget.lab.seconds_behind() > LONGEST_WAIT {
            let length = text::count(widget.lab.length());
            return Err(JsError::new(&format!(
                "The run is still far from draw {length}: await ready first, or stop it with pause()."
            )));
        } else if widget.lab.backlog() > 0 {
            widget.lab.catch_up(u64::MAX);
            widget.touch();
        }
        // Taking back a refused change may have left fewer rows.
        Ok(&mut self.with_row(row)?.lab)
    }

    /// A link whose formula turns out to be no distribution is refused as if that had been seen at once.
    fn refuse_late(&mut self) {
        if let Ok(widget) = &self.state
            && let Some(error) = widget.lab.late_refusal().filter(|_| widget.revision == 0)
        {
            let messages = opening::blank(&self.root, self.is_page);
            self.state =
                Err(opening::refuse(&self.root, messages, widget.layers.clone(), error.clone()));
        }
    }

    /// A step that is still being fitted would otherwise be told wrongly.
    fn fix_draws(&mut self) {
        if let Ok(widget) = &mut self.state
            && widget.lab.is_preparing()
            && widget.lab.fix_draws()
        {
            widget.show_prepared();
        }
    }

    pub fn settings(&mut self) -> Result<JsValue, JsError> {
        self.fix_draws();
        Ok(values::settings(&self.widget()?.lab))
    }

    pub fn set(&mut self, flat: &Array) -> Result<(), JsError> {
        let changes = values::changes(flat);
        match &mut self.state {
            Ok(widget) => widget.set(&changes).map_err(|error| JsError::new(&error.message)),
            Err(_) => {
                self.mend(|layers| layers.change(changes));
                self.widget().map(|_| ())
            }
        }
    }

    #[wasm_bindgen(js_name = setAttributes)]
    pub fn set_attributes(&mut self, flat: &Array) {
        self.give(&values::changes(flat));
    }

    fn give(&mut self, changes: &[Change]) {
        match &mut self.state {
            Ok(widget) => widget.follow_attributes(changes),
            Err(_) => self.mend(|layers| layers.give(changes)),
        }
    }

    fn mend(&mut self, how: impl FnOnce(&mut Layers)) {
        if let Err(refused) = &mut self.state {
            let mut layers = std::mem::take(&mut refused.layers);
            how(&mut layers);
            self.state = open(&self.root, &self.observer, self.is_page, layers, true);
            if let Ok(widget) = &mut self.state {
                // The address still holds what was refused.
                widget.address = Address::new(vec![Default::default()], widget.lab.settings());
                widget.address.content = self.content.clone();
            }
        }
    }

    /// A replay that a script could wait for is left to finish.
    pub fn pause(&mut self) -> Result<(), JsError> {
        let widget = self.widget()?;
        if widget.lab.seconds_behind() > LONGEST_WAIT {
            widget.lab.stop_replay();
        }
        widget.set(&[change(Key::Paused, "true")]).map_err(|error| JsError::new(&error.message))
    }

    pub fn reset(&mut self) -> Result<(), JsError> {
        self.widget().map(Widget::reset)
    }

    pub fn advance(&mut self, steps: f64) -> Result<(), JsError> {
        if steps.fract() != 0.0 || !(0.0..=1e12).contains(&steps) {
            return Err(JsError::new("advance() takes a whole number of steps, from 0 to 10¹²."));
        }
        self.lab(0.0)?.advance(steps as u64);
        self.widget()?.pace.end_opening();
        self.widget().map(Widget::touch)
    }

    pub fn stats(&mut self, row: f64) -> Result<JsValue, JsError> {
        Ok(values::stats(&self.lab(row)?.stats(row as usize)))
    }

    /// In pieces, to be joined.
    pub fn csv(&mut self, row: f64) -> Result<Array, JsError> {
        let lab = self.lab(row)?;
        Ok((0..)
            .map_while(|piece| run::csv_piece(&lab.rows()[row as usize], piece))
            .map(JsValue::from)
            .collect())
    }

    pub fn exact(&mut self, row: f64) -> Result<ExactJob, JsError> {
        let mut job = Job::default();
        job.start(self.with_row(row)?.lab.exact_later(row as usize));
        Ok(ExactJob { job })
    }

    /// Works toward it for a moment. Undefined until it is there.
    pub fn verdict(&mut self, row: f64) -> Result<JsValue, JsError> {
        let widget = self.with_row(row)?;
        let is_there = widget.work_toward_verdict(dom::now() + SLICE);
        let verdict = is_there.then(|| widget.lab.verdict_so_far(row as usize));
        Ok(verdict.map_or(JsValue::UNDEFINED, |verdict| values::verdict(&verdict)))
    }

    /// Refused settings are handed back as they came.
    pub fn link(&mut self) -> String {
        self.fix_draws();
        match &self.state {
            Ok(widget) => widget.lab.link(),
            Err(refused) => {
                let pairs = refused
                    .layers
                    .changes()
                    .into_iter()
                    .filter_map(|(key, value)| Some((key, value?)));
                link::write(&pairs.collect::<Vec<_>>())
            }
        }
    }

    /// What the address's query should become, if it is out of date.
    pub fn address(&mut self, query: &str) -> Option<String> {
        let Widget { lab, address, .. } = self.state.as_mut().ok()?;
        address.updated(query, Widget::lasting_pairs(lab), lab.settings())
    }

    #[wasm_bindgen(js_name = takeUnlinked)]
    pub fn take_unlinked(&mut self) -> Option<String> {
        self.state.as_mut().ok()?.address.take_unlinked()
    }

    /// Works toward the truth, and then toward `at`, for a moment. True once both are reached.
    #[wasm_bindgen(js_name = catchUp)]
    pub fn catch_up(&mut self) -> bool {
        let Ok(widget) = &mut self.state else { return true };
        if widget.lab.is_preparing() {
            widget.prepare(dom::now() + SLICE);
            self.refuse_late();
            return false;
        }
        let backlog = widget.lab.backlog();
        widget.pace.take(&mut widget.lab, backlog, dom::now() + SLICE, Lab::catch_up);
        let is_there = widget.lab.backlog() == 0;
        if is_there && backlog > 0 {
            widget.touch();
        }
        is_there
    }

    pub fn handle(&mut self, event: &Event, target: &Element) {
        let key = match &mut self.state {
            Ok(widget) => return widget.handle(event, target),
            Err(refused) if event.type_() == "click" => refused.error.key.clone(),
            Err(_) => return,
        };
        if let Some(remedy) = target.get_attribute("data-remedy") {
            self.mend(|layers| layers.change(Remedy::decode(&remedy)));
        } else if target.has_attribute("data-do") {
            self.mend(|layers| layers.change(vec![(key, None)]));
        }
    }

    pub fn resized(&mut self) {
        if let Ok(widget) = &mut self.state {
            widget.panels.is_measured = false;
            widget.touch();
        }
    }

    pub fn frame(&mut self, elapsed: f64, budget: f64, is_awake: bool) -> bool {
        let wants_more =
            self.state.as_mut().is_ok_and(|widget| widget.frame(elapsed, budget, is_awake));
        self.refuse_late();
        wants_more
    }
}

/// The work behind one call of `exact()`, for the settings at the time of the call.
#[wasm_bindgen]
pub struct ExactJob {
    job: Job<Answers>,
}

#[wasm_bindgen]
impl ExactJob {
    /// Undefined until the answer is there.
    pub fn work(&mut self) -> JsValue {
        let deadline = dom::now() + SLICE;
        while self.job.work() == Some(false) && dom::now() < deadline {}
        self.job.result.as_ref().map_or(JsValue::UNDEFINED, values::exact)
    }
}
