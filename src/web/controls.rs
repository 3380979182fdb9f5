//! Which controls are shown, and where.

use super::control::Control;
use super::dom::{self, Live};
use super::editor::Editor;
use super::model_editor::ModelEditor;
use crate::lab::{Edits, Lab};
use crate::settings::{
    BUTTONS, Effect, FORMULA_KEYS, KEYS, Key, LETTER, MODEL_KEYS, Place, Settings,
    formula_key_named,
};
use web_sys::Element;

const EDITOR: &str = "editor";

pub struct Controls {
    root: Element,
    main: Live,
    folded: Live,
    letters: Option<Live>,
    pub editor: Option<Editor>,
    pub model_editor: Option<ModelEditor>,
    play: Live,
    controls: Vec<Control>,
    /// Folded controls that a link or lesson has put to use.
    unfolded: Vec<Key>,
}

impl Controls {
    pub fn new(root: &Element) -> Self {
        let [main, folded, play] =
            [".main", ".folded", "[data-do=play] span"].map(|part| Live::find(root, part));
        Self {
            root: root.clone(),
            main,
            folded,
            letters: None,
            editor: None,
            model_editor: None,
            play,
            controls: Vec::new(),
            unfolded: Vec::new(),
        }
    }

    /// Only on a change of scene, so that no control moves away under the pointer.
    pub fn unfold(&mut self, lab: &Lab) {
        let settings = lab.settings();
        let is_used = |key: &&Key| match **key {
            Key::BurnIn | Key::Coordinate if lab.loaded().is_some() => true,
            Key::Start | Key::Draws | Key::Rng | Key::Seed | Key::Target => false,
            Key::Estimate => settings.is_set(Key::Estimate),
            Key::Truth | Key::Code => !settings.has_default(**key),
            key => key.parameter().effect != Effect::View && !settings.has_default(key),
        };
        self.unfolded = KEYS.iter().filter(is_used).copied().collect();
    }

    /// Makes the next update write this setting again, over whatever was typed.
    pub fn forget(&mut self, name: &str) {
        self.controls.iter_mut().filter(|control| control.name == name).for_each(Control::forget);
        self.editor
            .iter_mut()
            .filter(|_| formula_key_named(name).is_some())
            .for_each(Editor::forget);
        self.model_editor.iter_mut().for_each(|editor| editor.forget(name));
    }

    pub fn update(&mut self, lab: &Lab, is_acting: bool, source: Option<&Element>) {
        let settings = lab.settings();
        self.make_slots(lab);
        // The compared setting takes its values from the comparison.
        let compared = |name: &str| lab.compared() == name;
        let applies = |name: &str| {
            Key::named(name)
                .map_or(is_fitting(lab) || lab.uses(settings.formula_key()), |key| lab.uses(key))
        };
        let is_idle = |name: &str| {
            name.starts_with(Key::Step.name()) && !super::step::has_part(Key::named(name), lab)
        };
        let mut visible = 0;
        if let Some(editor) = &mut self.editor {
            editor.update(settings, source);
            visible += 1;
        }
        if let Some(editor) = &mut self.model_editor {
            editor.update(lab, source);
            visible += 3 * usize::from(editor.model.is_some());
        }
        for control in &mut self.controls {
            let is_visible =
                applies(&control.name) && !compared(&control.name) && !is_idle(&control.name);
            control.update(lab, is_visible, source);
            if is_visible && control.name == Key::Panels.name() {
                control.tick_panels(lab, is_acting);
            }
            visible += usize::from(is_visible);
        }
        dom::toggle(
            &dom::find(&self.root, ".controls > details"),
            "hidden",
            settings.is_set(Key::Controls),
        );
        dom::toggle(
            &self.root,
            "data-plain",
            settings.is_set(Key::Controls) && visible <= 3 && settings.lesson().is_none(),
        );
        self.update_buttons(settings);
    }

    fn make_slots(&mut self, lab: &Lab) {
        let settings = lab.settings();
        let mut names: Vec<(&str, Place)> = Vec::new();
        let is_listed = |name: &str| settings.lists(Key::Controls, name) != Some(false);
        for &key in KEYS {
            if MODEL_KEYS.contains(&key) && !is_fitting(lab) {
                continue;
            } else if key.form().is_none() {
                names.push((key.name(), place(key, lab, &self.unfolded)));
                names.extend(
                    (key == Key::Model && is_listed(LETTER.key))
                        .then_some((LETTER.key, Place::Main)),
                );
            } else if key == FORMULA_KEYS[0] && !is_fitting(lab) {
                // The three keys share one editor, and naming any of them shows it.

                let has_editor = FORMULA_KEYS.iter().any(|key| is_listed(key.name()));
                names.extend(has_editor.then_some((EDITOR, Place::Main)));
                names.extend(is_listed(LETTER.key).then_some((LETTER.key, Place::Main)));
            }
        }
        names.retain(|entry| entry.1 != Place::Nowhere);
        let slots = |wanted: Place| {
            let here = names.iter().filter(|entry| entry.1 == wanted);
            here.map(|entry| slot(entry.0)).collect::<String>()
        };
        // Letters come and go while the formula is typed, and its input has to survive that.
        if self.main.html(slots(Place::Main)) | self.folded.html(slots(Place::Folded)) {
            self.controls.clear();
            self.editor = None;
            self.model_editor = is_fitting(lab).then(|| ModelEditor::new(&self.root));
            self.letters =
                dom::try_find(&self.root, ".letters").map(|_| Live::find(&self.root, ".letters"));
        }
        if let Some(slot) = dom::try_find(&self.root, ".editor") {
            let is_wanted = settings.target_is("formula") && lab.uses(settings.formula_key());
            dom::toggle(&slot, "hidden", !is_wanted);
            if !is_wanted && self.editor.take().is_some() {
                slot.set_inner_html("");
            } else if is_wanted && self.editor.is_none() {
                self.editor = Some(Editor::new(&slot));
            }
        }
        if self.letters.as_mut().is_some_and(|letters| {
            letters.html(settings.letters().iter().map(|letter| slot(&letter.0)).collect())
        }) {
            self.controls.retain(|control| Key::named(&control.name).is_some());
        }
        let letters = settings
            .letters()
            .iter()
            .filter(|_| self.letters.is_some())
            .map(|letter| letter.0.as_str());
        for name in
            names.iter().map(|entry| entry.0).filter(|name| !is_own_slot(name)).chain(letters)
        {
            if self.controls.iter().all(|control| control.name != name) {
                self.controls.push(Control::new(&self.root, name));
            }
        }
    }

    fn update_buttons(&mut self, settings: &Settings) {
        let is_shown = |name: &str| settings.lists(Key::Controls, name) != Some(false);
        for name in BUTTONS {
            dom::toggle(
                &dom::find(&self.root, &format!("[data-do={name}]")),
                "hidden",
                !is_shown(name),
            );
        }
        for (button, name) in [("help", "present"), ("explore", "lessons")] {
            let button = dom::find(&self.root, &format!("[data-do={button}]"));
            dom::toggle(&button, "hidden", !is_shown(name));
        }
        for group in dom::find_all(&self.root, ".bar, .transport") {
            let is_empty = dom::try_find(&group, "[data-do]:not([hidden])").is_none();
            dom::toggle(&group, "hidden", is_empty);
        }
    }

    /// Where the controls scroll by themselves, those that have just been unfolded come into view.
    pub fn reveal_folded(&self, details: &Element) {
        if details.matches(".controls > details[open]").unwrap_or(false) {
            dom::find(&self.root, ".controls").set_scroll_top(self.main.element.client_height());
        }
    }

    pub fn update_play(&mut self, is_running: bool) {
        self.play.text(if is_running { "Pause" } else { "Play" }.into());
    }

    /// The two buttons come with the first change, so that the first screen stays simple.
    pub fn update_history(&self, settings: &Settings, edits: &Edits) {
        let is_wanted =
            settings.lists(Key::Controls, "undo").unwrap_or(edits.can_undo() || edits.can_redo());
        dom::toggle(&dom::find(&self.root, ".history"), "hidden", !is_wanted);
        for (action, can) in [("undo", edits.can_undo()), ("redo", edits.can_redo())] {
            let button = dom::find(&self.root, &format!("[data-do={action}]"));
            dom::set(&button, "aria-disabled", if can { "false" } else { "true" });
        }
    }
}

fn is_fitting(lab: &Lab) -> bool {
    lab.rows()[0].posterior().is_some()
}

/// Such a slot is filled by an editor, and not from its row of the table.
fn is_own_slot(name: &str) -> bool {
    [LETTER.key, EDITOR, Key::Model.name(), Key::Data.name()].contains(&name)
}

fn slot(name: &str) -> String {
    format!(
        r#"<div class="{}" data-control="{name}"></div>"#,
        if is_own_slot(name) { name } else { "control" }
    )
}

fn place(key: Key, lab: &Lab, unfolded: &[Key]) -> Place {
    let is_for_experts =
        matches!(key, Key::Target | Key::TargetAcceptance | Key::WarmUp | Key::Speed);
    let usual = match key {
        // Few who check their own draws have a temperature.
        Key::Beta if lab.loaded().is_some() => Place::Folded,
        Key::Estimate if lab.loaded().is_some() || is_fitting(lab) => Place::Main,
        _ if is_for_experts && is_fitting(lab) => Place::Folded,
        _ => key.parameter().place,
    };
    let stage = lab.settings().stage().filter(|_| lab.loaded().is_none());
    match (usual, lab.settings().lists(Key::Controls, key.name())) {
        (Place::Nowhere, _) | (_, Some(false)) => Place::Nowhere,
        (_, Some(true)) => Place::Main,
        _ if let Some(is_named) = stage.and_then(|stage| stage.lists(key.name())) => {
            // A hidden truth needs its way out.
            if is_named || key == Key::Truth && unfolded.contains(&key) {
                Place::Main
            } else {
                Place::Folded
            }
        }
        (Place::Folded, None) if !unfolded.contains(&key) => Place::Folded,
        _ => Place::Main,
    }
}
