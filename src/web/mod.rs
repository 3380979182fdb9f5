//! The only code that knows the DOM. `www/element.js` is a thin shell over [`Controller`].

mod board;
mod canvas;
mod control;
mod controls;
mod dialog;
mod dom;
mod editor;
mod inks;
mod input;
mod keys;
mod messages;
mod offer;
mod pace;
mod paper;
mod plot;
mod print;
mod step;
mod tiles;
mod values;
mod verdict;
mod widget;

use crate::diagnostics::{self, Chains};
use crate::lab::{Lab, MOST_REPLAYED};
use crate::language::letters;
use crate::run;
use crate::settings::{Change, Error, Key, Remedy, Settings, change, formula_key_named, link};
use crate::target::Target;
use crate::task::{Job, Task, finish};
use crate::theory::Exact;
use js_sys::{Array, Float64Array};
use messages::Messages;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use web_sys::{Element, Event, ResizeObserver};
use widget::Widget;

/// Milliseconds of work for a promise between two turns of the event loop.
const SLICE: f64 = 8.0;

#[wasm_bindgen(js_name = styleSheet)]
pub fn style_sheet() -> String {
    include_str!(concat!(env!("OUT_DIR"), "/style.css")).into()
}

#[wasm_bindgen(js_name = memoryBytes)]
pub fn memory_bytes() -> f64 {
    core::arch::wasm32::memory_size::<0>() as f64 * 65536.0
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
    /// While the opening settings are refused, nothing runs, and they wait here to be mended.
    state: Result<Widget, (Vec<Change>, Error)>,
}

#[wasm_bindgen]
impl Controller {
    /// A query with any setting in it stands in for the attributes, which are a flat list.
    #[wasm_bindgen(constructor)]
    pub fn new(
        root: Element,
        observer: ResizeObserver,
        is_page: bool,
        query: &str,
        attributes: &Array,
    ) -> Self {
        let (mut changes, attributes) = (link::read(query), values::changes(attributes));
        if !changes.iter().any(|change| is_setting(&change.0)) {
            changes.extend(attributes.into_iter().filter(|attribute| {
                is_setting(&attribute.0) || link::looks_misspelt(&attribute.0)
            }));
        }
        if dom::prefers_stillness() {
            changes.insert(0, change(Key::Paused, "true"));
        }
        dom::toggle(&root, "data-page", is_page);
        Self { state: open(&root, &observer, is_page, changes), root, observer, is_page }
    }

    pub fn error(&self) -> Option<String> {
        self.state.as_ref().err().map(|(_, error)| error.message.clone())
    }

    pub fn revision(&self) -> u32 {
        self.state.as_ref().map_or(0, |widget| widget.revision + 1)
    }

    fn widget(&mut self) -> Result<&mut Widget, JsError> {
        self.state.as_mut().map_err(|(_, error)| JsError::new(&error.message))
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

    /// The lab, with its preparation and a short replay finished.
    fn lab(&mut self, row: f64) -> Result<&mut Lab, JsError> {
        let widget = self.with_row(row)?;
        if widget.lab.is_preparing() {
            widget.lab.settle();
            widget.show_prepared();
        }
        if (1..=MOST_REPLAYED).contains(&widget.lab.backlog()) {
            widget.lab.catch_up(MOST_REPLAYED);
            widget.touch();
        }
        Ok(&mut widget.lab)
    }

    /// A link whose formula turns out to be no distribution is refused as if that had been seen at once.
    fn refuse_late(&mut self) {
        if let Ok(widget) = &self.state
            && let Some(error) = widget.lab.late_refusal().filter(|_| widget.is_as_opened)
        {
            let changes = link::read(&link::write(&widget.lab.settings().pairs()));
            self.state = Err(show_refusal(
                &self.root,
                blank(&self.root, self.is_page),
                changes,
                error.clone(),
            ));
        }
    }

    pub fn settings(&mut self) -> Result<JsValue, JsError> {
        Ok(values::settings(&self.widget()?.lab))
    }

    pub fn set(&mut self, flat: &Array) -> Result<(), JsError> {
        let changes = values::changes(flat);
        match &mut self.state {
            Ok(widget) => widget.set(&changes, None).map_err(|error| JsError::new(&error.message)),
            Err(_) => {
                self.mend(changes);
                self.widget().map(|_| ())
            }
        }
    }

    /// An attribute has no caller to throw to, so a bad one shows its message.
    #[wasm_bindgen(js_name = setAttributes)]
    pub fn set_attributes(&mut self, flat: &Array) {
        let mut changes = values::changes(flat);
        let Ok(widget) = &mut self.state else { return self.mend(changes) };
        while let Err(error) = widget.set(&changes, None) {
            if !drop_unknown(&mut changes, &error) {
                return widget.messages.refuse(&error, None);
            }
        }
    }

    fn mend(&mut self, changes: Vec<Change>) {
        if let Err((refused, _)) = &mut self.state {
            // A new formula takes the place of the old, under whichever key that was.
            let is_formula = |change: &Change| formula_key_named(&change.0).is_some();
            let replaces = |new: &Change, old: &Change| {
                new.0 == old.0 || is_formula(new) && new.1.is_some() && is_formula(old)
            };
            refused.retain(|old| !changes.iter().any(|new| replaces(new, old)));
            refused.extend(changes);
            self.state = open(&self.root, &self.observer, self.is_page, std::mem::take(refused));
        }
    }

    pub fn reset(&mut self) -> Result<(), JsError> {
        self.widget().map(Widget::reset)
    }

    pub fn advance(&mut self, steps: f64) -> Result<(), JsError> {
        if steps.fract() != 0.0 || !(0.0..=1e12).contains(&steps) {
            return Err(JsError::new("advance() takes a whole number of steps, from 0 to 10¹²."));
        }
        let widget = self.widget()?;
        widget.lab.advance(steps as u64);
        widget.touch();
        Ok(())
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

    /// Refused settings are handed back as they came, so that removal does not lose them.
    pub fn link(&self) -> String {
        match &self.state {
            Ok(widget) => widget.lab.link(),
            Err((refused, _)) => link::write(
                &refused
                    .iter()
                    .filter_map(|(key, value)| Some((key.clone(), value.clone()?)))
                    .collect::<Vec<_>>(),
            ),
        }
    }

    /// The link for the address bar, where a running chain's length would be stale at once.
    pub fn address(&self) -> Option<String> {
        let lab = &self.state.as_ref().ok()?.lab;
        let mut pairs = lab.pairs();
        pairs.retain(|pair| pair.0 != Key::At.name() || lab.settings().is_set(Key::Paused));
        Some(link::write(&pairs))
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
        if is_there {
            widget.touch();
        }
        is_there
    }

    pub fn handle(&mut self, event: &Event, target: &Element) {
        let key = match &mut self.state {
            Ok(widget) => return widget.handle(event, target),
            Err((_, error)) if event.type_() == "click" => error.key.clone(),
            Err(_) => return,
        };
        if let Some(remedy) = target.get_attribute("data-remedy") {
            self.mend(Remedy::decode(&remedy));
        } else if target.has_attribute("data-do") {
            self.mend(vec![(key, None)]);
        }
    }

    pub fn resized(&mut self) {
        if let Ok(widget) = &mut self.state {
            widget.board.is_measured = false;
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

/// Takes out a key that names no setting, if that is what the error is about.
fn drop_unknown(changes: &mut Vec<Change>, error: &Error) -> bool {
    let is_unknown = *error == link::unknown_key(&error.key);
    changes.retain(|change| !is_unknown || change.0 != error.key);
    is_unknown
}

fn open(
    root: &Element,
    observer: &ResizeObserver,
    is_page: bool,
    mut changes: Vec<Change>,
) -> Result<Widget, (Vec<Change>, Error)> {
    let mut messages = blank(root, is_page);
    let strangers = changes.iter().filter(|change| !is_setting(&change.0)).take(3);
    let mut unknown: Vec<String> =
        strangers.map(|change| link::unknown_key(&change.0).message).collect();
    changes.retain(|change| is_setting(&change.0));
    let opened = loop {
        match Settings::default().with(&changes).and_then(Lab::new) {
            Err(error) if drop_unknown(&mut changes, &error) => unknown.push(error.message),
            opened => break opened,
        }
    };
    let idle = opened.as_ref().ok().and_then(|lab| lab.settings().idle_formula(&changes));
    unknown.extend(idle.iter().map(|doubt| doubt.question.to_string()));
    messages.notice_with(unknown.join(" "), idle.map(|doubt| doubt.remedy));
    match opened {
        Ok(lab) => Ok(Widget::new(lab, root.clone(), is_page, observer.clone(), messages)),
        Err(error) => Err(show_refusal(root, messages, changes, error)),
    }
}

/// Writes the element's markup afresh.
fn blank(root: &Element, is_page: bool) -> Messages {
    root.set_inner_html(include_str!("../../www/lab.html"));
    dom::toggle(root, "data-refused", false);
    if !is_page {
        dom::set(&dom::find(root, ".lab"), "tabindex", "0");
    }
    Messages::new(root)
}

fn show_refusal(
    root: &Element,
    mut messages: Messages,
    changes: Vec<Change>,
    error: Error,
) -> (Vec<Change>, Error) {
    let typed =
        changes.iter().rfind(|change| change.0 == error.key).and_then(|change| change.1.as_deref());
    messages.refuse(&error, typed);
    dom::toggle(root, "data-refused", true);
    dom::toggle(&dom::find(root, "[data-do=drop-setting]"), "hidden", typed.is_none());
    (changes, error)
}

/// The work behind one call of `exact()`, for the settings at the time of the call.
#[wasm_bindgen]
pub struct ExactJob {
    job: Job<(Rc<Target>, Exact)>,
}

#[wasm_bindgen]
impl ExactJob {
    /// Undefined until the answer is there.
    pub fn work(&mut self) -> JsValue {
        let deadline = dom::now() + SLICE;
        while self.job.work() == Some(false) && dom::now() < deadline {}
        self.job
            .result
            .as_ref()
            .map_or(JsValue::UNDEFINED, |(target, exact)| values::exact(target, exact))
    }
}
