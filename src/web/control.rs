//! One setting's inputs, made from its row of the table.

use super::dom::{self, Live};
use super::step;
use crate::draws::Column;
use crate::finite::{self, Finite};
use crate::lab::{COLUMN_KEYS, Lab};
use crate::plot;
use crate::settings::{
    Choice, Comparison, Key, Kind, LETTER, LetterRange, Parameter, Slider, Value,
};
use crate::text::{self, escape};
use web_sys::Element;

/// In one word each, and with the two that differ most first.
const PROPOSALS: [Choice; 5] = [
    ("gaussian", "Local"),
    ("global", "Global"),
    ("mixed", "Mixed"),
    ("uniform", "Uniform"),
    ("custom", "Typed"),
];

/// A key of the table, or a letter of the formula.
pub fn parameter(name: &str) -> &'static Parameter {
    Key::named(name).map_or(&LETTER, Key::parameter)
}

pub struct Control {
    pub name: String,
    markup: Live,
    /// The value that the inputs show.
    shown: Option<Value>,
    /// The present range of a letter's slider.
    range: Option<LetterRange>,
}

impl Control {
    pub fn new(parent: &Element, name: &str) -> Self {
        Self {
            name: name.into(),
            markup: Live::find(parent, &format!(r#"[data-control="{name}"]"#)),
            shown: None,
            range: None,
        }
    }

    /// `source` is the input that is being dragged or typed in, and so is left alone.
    pub fn update(&mut self, lab: &Lab, is_visible: bool, source: Option<&Element>) {
        dom::toggle(&self.markup.element, "hidden", !is_visible);
        if !is_visible {
            return;
        }
        let (settings, key) = (lab.settings(), Key::named(&self.name));
        let value = match (step::in_use(key, lab), key) {
            (Some(step), _) => Value::Number(step),
            (None, Some(Key::Target)) if lab.loaded().is_none() => {
                Value::Text(settings.target().name.into())
            }
            (None, Some(Key::Example)) => {
                Value::Text(settings.unedited_example().map_or("", |example| example.name).into())
            }
            _ if let Some(axis) = column_axis(key) => {
                Value::Number(lab.rows()[0].matched[axis] as f64 + 1.0)
            }
            (None, Some(key)) => settings.get(key).clone(),
            (None, None) => Value::Number(settings.letter(&self.name)),
        };
        let is_new = self.markup.html(markup(&self.name, lab));
        if key == Some(Key::Panels) || !is_new && self.shown.as_ref() == Some(&value) {
            return;
        }
        let find = |selector: &str| dom::try_find(&self.markup.element, selector);
        if let Some((remark, chain)) = find("#matrix-remark").zip(lab.rows()[0].subject::<Finite>())
        {
            remark.set_text_content(Some(&chain.remark()));
        }
        if let Some(input) =
            find("[name]:not([type=range], [type=radio])").filter(|input| Some(input) != source)
        {
            match &value {
                Value::Flag(on) => dom::field(&input).set_checked(*on),
                _ if key == Some(Key::Matrix) => {
                    dom::field(&input).set_value(&one_row_a_line(&value.text()))
                }
                _ => dom::field(&input).set_value(&value.text()),
            }
        }
        if let Some(segment) =
            find("[type=radio]").and_then(|_| find(&format!(r#"[value="{}"]"#, value.text())))
        {
            dom::field(&segment).set_checked(true);
        }
        if let (Some(slider), Value::Number(number)) = (find("[type=range]"), &value) {
            dom::set(&slider, "aria-valuetext", &value.text());
            if Some(&slider) != source {
                if key.is_none()
                    && (is_new || !self.range.is_some_and(|range| range.suits(*number)))
                {
                    self.range = Some(set_range(&slider, settings.letter_range(&self.name)));
                }
                let is_log =
                    matches!(parameter(&self.name).slider, Some(Slider::Logarithmic { .. }));
                if let (Some(step), Some(Slider::Logarithmic { min, max })) =
                    (step::in_use(key, lab), parameter(&self.name).slider)
                {
                    let decades = step::decades(step, (min, max));
                    let [min, max] =
                        log_positions(min, max).map(|end| text::round_to(end + decades, 0.01));
                    set_range(&slider, LetterRange { min, max, step: 0.01 });
                }
                dom::field(&slider).set_value(&text::exact(if is_log {
                    number.log10().min(99.0)
                } else {
                    *number
                }));
            }
        }
        self.shown = Some(value);
    }

    /// Makes the next update write the value again, over whatever was typed.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn tick_panels(&self, lab: &Lab, is_acting: bool) {
        let shown = plot::shown(lab, is_acting);
        for panel in plot::possible(lab) {
            let tick = dom::find(&self.markup.element, &format!(r#"[value="{}"]"#, panel.name));
            dom::field(&tick).set_checked(shown.iter().any(|shown| shown.name == panel.name));
        }
    }
}

/// The target's coordinate whose column this key gives.
fn column_axis(key: Option<Key>) -> Option<usize> {
    COLUMN_KEYS.iter().position(|&other| Some(other) == key)
}

fn set_range(slider: &Element, range: LetterRange) -> LetterRange {
    for (name, value) in [("min", range.min), ("max", range.max), ("step", range.step)] {
        dom::set(slider, name, &text::exact(value));
    }
    range
}

/// The ends of a logarithmic slider.
fn log_positions(min: f64, max: f64) -> [f64; 2] {
    [(100.0 * min.log10()).floor() / 100.0, (100.0 * max.log10()).ceil() / 100.0]
}

fn one_row_a_line(matrix: &str) -> String {
    if matrix.contains('\n') { matrix.into() } else { matrix.replace("; ", ";").replace(';', "\n") }
}

/// The setting's value for a position of its slider.
pub fn slider_value(name: &str, position: &str) -> String {
    let is_step = name.starts_with(Key::Step.name());
    match (parameter(name).slider, text::parse(position)) {
        (Some(Slider::Logarithmic { min, max }), Some(position)) => match 10f64.powf(position) {
            value if value > max / 1.03 && name == Key::Speed.name() => "max".into(),
            // A step's slider may have moved to other decades.
            value if is_step && !(min..1.02 * max).contains(&value) => {
                text::exact(text::round_to_digits(value, 3))
            }
            value if value > max / 1.02 => text::exact(max),
            value => text::exact(text::round_to_digits(value, 3).max(min)),
        },
        _ => position.into(),
    }
}

/// A comparison to start from: every choice of a menu, or values on both sides of a number.
pub fn suggested_comparison(name: &str, lab: &Lab) -> String {
    let (parameter, key, settings) = (parameter(name), Key::named(name), lab.settings());
    let now = step::in_use(key, lab)
        .unwrap_or(key.map_or(settings.letter(name), |key| settings.given(key).unwrap_or(1.0)));
    let values = match (key, parameter.kind) {
        _ if name.is_empty() => return String::new(),
        (Some(Key::Sampler), _) => "metropolis,hmc,nuts".into(),
        (Some(Key::Target), _) => "wells,normal".into(),
        (Some(Key::Seed | Key::Start), _) => "1,2,3".into(),
        (Some(Key::Correlation), _) => "0,0.9,0.99".into(),
        (Some(Key::BurnIn), _) => "0,100,500".into(),
        (Some(Key::Candidate), _) => format!("{};cauchy(x, 1)", settings.text(Key::Candidate)),
        (_, Kind::Choice(choices)) => {
            choices().iter().take(3).map(|choice| choice.0).collect::<Vec<_>>().join(",")
        }
        (_, Kind::Number { min, max, whole }) => {
            let factor = if matches!(parameter.slider, Some(Slider::Logarithmic { .. })) {
                4.0
            } else {
                2.0
            };
            let value = |multiple: f64| {
                text::round_to_digits(
                    if whole { (now * multiple).round() } else { now * multiple },
                    3,
                )
                .max(min)
                .min(max)
            };
            let mut values =
                [1.0 / factor, 1.0, factor].map(|multiple| text::exact(value(multiple))).to_vec();
            values.dedup();
            values.join(",")
        }
        _ => String::new(),
    };
    format!("{name}:{values}")
}

pub fn options(choices: &[(&str, &str)]) -> String {
    choices
        .iter()
        .map(|(name, label)| format!(r#"<option value="{}">{}"#, escape(name), escape(label)))
        .collect()
}

fn markup(name: &str, lab: &Lab) -> String {
    let (parameter, key, settings) = (parameter(name), Key::named(name), lab.settings());
    let label = match key {
        Some(Key::Step) => format!("Step size {}", settings.step_symbol()),
        Some(_) if let Some(row) = step::row_of(key).filter(|&row| row < lab.rows().len()) => {
            format!(
                "Step {}, {}",
                lab.settings_of(row).step_symbol(),
                escape(&lab.rows()[row].label)
            )
        }
        Some(Key::Target) if lab.loaded().is_some() => "Compare with".into(),
        Some(Key::Coordinate) if lab.loaded().is_some() => "Details of".into(),
        Some(_) if let Some(axis) = column_axis(key) => {
            let coordinates = lab.rows()[0].subject.iter().flat_map(|subject| subject.columns());
            format!(
                "Draws of {}",
                coordinates.map(|column| escape(&column.name)).nth(axis).unwrap_or_default()
            )
        }
        Some(_) => parameter.label.into(),
        None => settings.letter_symbol(name),
    };
    let head = format!(r#"<label for="{name}" title="{}">{label}</label>"#, escape(parameter.help));
    let named = format!(r#"id="{name}" name="{name}""#);
    let typed = |class: &str, hint: &str| {
        format!(
            r#"<input type="text" class="{class}" {named} placeholder="{hint}" autocomplete="off" autocapitalize="off" spellcheck="false">"#
        )
    };
    match (key, parameter.kind) {
        (Some(Key::Matrix), _) => {
            let presets = finite::PRESETS
                .map(|(label, matrix)| {
                    format!(r#"<button data-set="matrix" value="{matrix}">{label}</button>"#)
                })
                .concat();
            format!(
                include_str!("../../www/matrix.html"),
                head = head,
                named = named,
                presets = presets
            )
        }
        (Some(Key::Coordinate | Key::XColumn | Key::YColumn), _)
            if lab.loaded().is_some() || settings.is_model() =>
        {
            let option = |(index, column): (usize, &Column)| {
                format!(r#"<option value="{}">{}"#, index + 1, escape(&column.name))
            };
            format!(
                "{head}<select {named}>{}</select>",
                lab.rows()[0].draws().columns.iter().enumerate().map(option).collect::<String>()
            )
        }
        (Some(Key::Target), Kind::Choice(choices)) if lab.loaded().is_some() => {
            format!(
                r#"{head}<select {named}><option value="">No target{}</select>"#,
                options(&choices())
            )
        }
        (Some(Key::Target | Key::Sampler), Kind::Choice(choices)) => {
            format!("{head}<select {named} data-gallery>{}</select>", options(&choices()))
        }
        (Some(Key::Example), Kind::Choice(choices)) => format!(
            r#"{head}<select {named} data-gallery><option value="" hidden>Your own{}</select>"#,
            options(&choices())
        ),
        (Some(Key::Candidate), _) => head + &typed("wide code", parameter.default),
        (Some(Key::Estimate), _) => {
            let own = format!("{} > 0", text::shortened(lab.rows()[0].draws().name(0), 24));
            let example = settings
                .unedited_example()
                .filter(|_| lab.loaded().is_none() && settings.is_model());
            format!(
                "{head}{}",
                typed(
                    "wide code",
                    &escape(&format!(
                        "such as {}",
                        example.map_or(&own[..], |example| example.question)
                    ))
                )
            )
        }
        (Some(Key::Proposal | Key::Predict | Key::Truth | Key::Code), Kind::Choice(choices)) => {
            let mut choices =
                if key == Some(Key::Proposal) { PROPOSALS.to_vec() } else { choices() };
            choices.retain(|choice| choice.0 != "custom" || !settings.is_model());
            let segments = choices.into_iter().map(|(value, label)| {
                format!(r#"<label><input type="radio" name="{name}" value="{value}"><span>{label}</span></label>"#)
            });
            format!(
                r#"<div class="wide segments" role="radiogroup" aria-label="{label}" title="{}">{}</div>"#,
                escape(parameter.help),
                segments.collect::<String>()
            )
        }
        (Some(Key::Compare), _) => {
            let keys = Comparison::comparable(settings)
                .into_iter()
                .map(|name| (name, Key::named(name).map_or(name, |key| key.parameter().label)));
            let menu = options(
                &[("-", "Choose…"), ("", "Nothing")].into_iter().chain(keys).collect::<Vec<_>>(),
            );
            format!(
                r#"{head}<select id="compare-by" aria-label="Setting to compare">{menu}</select>{}"#,
                typed("wide code", "step:1/8,1/2,2")
            )
        }
        (_, Kind::Names(_)) => {
            let tick = |(name, label): Choice| {
                format!(
                    r#"<label><input type="checkbox" name="panels" value="{name}">{label}</label>"#
                )
            };
            format!(
                "<fieldset><legend>{label}</legend>{}</fieldset>",
                plot::possible(lab)
                    .map(|panel| tick((panel.name, panel.title)))
                    .collect::<String>()
            )
        }
        (_, Kind::Choice(choices)) => {
            format!("{head}<select {named}>{}</select>", options(&choices()))
        }
        (_, Kind::Flag) => {
            format!(r#"<label class="wide"><input type="checkbox" {named}>{label}</label>"#)
        }
        _ => {
            let slider = parameter.slider.map(|slider| {
                let [min, max, step] = match slider {
                    Slider::Linear { min, max, step } => [min, max, step],
                    Slider::Logarithmic { min, max } => {
                        let [min, max] = log_positions(min, max);
                        [min, max, 0.01]
                    }
                };
                format!(r#"<input type="range" id="{name}-slider" name="{name}" aria-label="{label}" min="{min}" max="{max}" step="{step}">"#)
            });
            let hint = match key {
                Some(Key::Start) => "auto",
                Some(Key::StepY) => "as x",
                _ if step::in_use(key, lab).is_some() => "auto",
                _ if parameter.default.is_empty() => "off",
                _ => "",
            };
            format!("{head}{}{}", slider.unwrap_or_default(), typed("box", hint))
        }
    }
}
