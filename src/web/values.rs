//! Rust values as JavaScript values, and back.

use crate::check::Judgement;
use crate::finite::Finite;
use crate::lab::{Answers, Lab, Stats, Verdict, Warning};
use crate::reference::Marginal;
use crate::settings::{Change, KEYS, Key, Value, link};
use crate::unknown::Known;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::prelude::*;

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in fields {
        _ = Reflect::set(&object, &(*name).into(), value);
    }
    object.into()
}

pub fn number(value: Option<f64>) -> JsValue {
    value.map_or(JsValue::NULL, JsValue::from)
}

fn list(values: &[Known]) -> JsValue {
    values.iter().map(|value| number(value.ok())).collect::<Array>().into()
}

/// From a flat list of keys and values, in which a value may be null.
pub fn changes(flat: &Array) -> Vec<Change> {
    let text = |index: u32| flat.get(index).as_string();
    (0..flat.length())
        .step_by(2)
        .map(|index| (link::key_name(&text(index).unwrap_or_default()), text(index + 1)))
        .collect()
}

pub fn settings(lab: &Lab) -> JsValue {
    let (settings, configuration) = (lab.settings(), lab.rows()[0].configuration.as_ref());
    let start = configuration.map_or(&[][..], |configuration| &configuration.start);
    let field = |&key: &Key| match settings.get(key) {
        _ if key == Key::Step => (key.name(), number(super::step::in_use(Some(key), lab))),
        _ if key == Key::At => (key.name(), (lab.length() as f64).into()),
        Value::Unset if key == Key::Target && lab.loaded().is_none() => {
            (key.name(), settings.target().name.into())
        }
        Value::Unset if key == Key::Model && settings.is_model() => {
            (key.name(), settings.model_text().into())
        }
        Value::Unset
            if key == Key::Data && settings.is_model() && !settings.data_text().is_empty() =>
        {
            (key.name(), settings.data_text().into())
        }
        Value::Unset => (key.name(), JsValue::NULL),
        Value::Flag(on) => (key.name(), (*on).into()),
        Value::Number(value) if value.is_finite() => (key.name(), (*value).into()),
        _ if key == Key::Start && start.len() == 1 && lab.compared() != key.name() => {
            (key.name(), start[0].into())
        }
        other => (key.name(), other.text().into()),
    };
    let letters = settings.letters().iter().map(|(name, value)| (name.as_str(), (*value).into()));
    object(&KEYS.iter().map(field).chain(letters).collect::<Vec<_>>())
}

pub fn stats(stats: &Stats) -> JsValue {
    object(&[
        ("names", stats.names.iter().map(JsValue::from).collect::<Array>().into()),
        ("chains", (stats.chains as f64).into()),
        ("draws", (stats.draws as f64).into()),
        ("acceptance", number(stats.acceptance.ok())),
        ("mean", list(&stats.mean)),
        ("variance", list(&stats.variance)),
        ("ess", list(&stats.ess)),
        ("mcse", list(&stats.mcse)),
        ("rhat", list(&stats.rhat)),
        ("distance", list(&stats.distance)),
        ("evaluations", (stats.evaluations as f64).into()),
        ("divergences", (stats.divergences as f64).into()),
        (
            "estimate",
            stats.estimate.map_or(JsValue::NULL, |(value, mcse)| {
                object(&[("value", number(value.ok())), ("mcse", number(mcse.ok()))])
            }),
        ),
        (
            "warnings",
            stats.warnings.iter().map(|&code| JsValue::from(code)).collect::<Array>().into(),
        ),
    ])
}

pub fn verdict(verdict: &Verdict) -> JsValue {
    let warning = |warning: &Warning| {
        let coordinate = number(warning.axis.map(|axis| axis as f64 + 1.0));
        object(&[
            ("code", warning.code.into()),
            ("coordinate", coordinate),
            ("text", (&warning.text).into()),
        ])
    };
    let judgement = verdict.conclusion.as_ref().and_then(|conclusion| conclusion.judgement);
    let remedy = verdict.remedy.as_ref().map(|remedy| {
        let fields =
            remedy.changes.iter().map(|(key, value)| (key.as_str(), value.as_deref().into()));
        object(&fields.collect::<Vec<_>>())
    });
    object(&[
        ("warnings", verdict.warnings.iter().map(warning).collect::<Array>().into()),
        ("check", judgement.map_or(JsValue::NULL, |judgement| judgement.code().into())),
        (
            "slip",
            judgement.and_then(Judgement::slip).map_or(JsValue::NULL, |slip| slip.code().into()),
        ),
        ("advice", (&verdict.advice).into()),
        ("remedy", remedy.unwrap_or(JsValue::NULL)),
    ])
}

pub fn exact(answers: &Answers) -> JsValue {
    let each = |figure: fn(&Marginal) -> Known| {
        answers
            .marginals()
            .map(|marginal| number(marginal.and_then(|marginal| figure(marginal).ok())))
            .collect::<Array>()
            .into()
    };
    let chain = answers.subject.as_deref().and_then(|subject| subject.of_kind::<Finite>());
    let (exact, stationary) = (&answers.theory, chain.and_then(|chain| chain.stationary.as_ref()));
    object(&[
        ("mean", each(|marginal| marginal.mean)),
        ("variance", each(|marginal| marginal.variance)),
        ("estimate", number(answers.estimate)),
        ("acceptance", number(exact.acceptance.ok())),
        ("autocorrelationTime", number(exact.autocorrelation_time.ok())),
        ("spectralGap", number(exact.spectral_gap.ok())),
        ("crossingTime", number(exact.crossing_time.ok())),
        (
            "stationary",
            stationary.map_or(JsValue::NULL, |shares| {
                list(&shares.iter().copied().map(Ok).collect::<Vec<_>>())
            }),
        ),
    ])
}
