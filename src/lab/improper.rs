//! Refuses a formula that is no distribution, and offers the nearest that are.

use crate::reference::{self, Endless, Improper, Probe};
use crate::settings::{Change, Error, Key, Remedy, Settings, change};
use crate::target::Target;
use crate::text;

pub(super) async fn refusal(target: &Target, settings: &Settings, improper: Improper) -> Error {
    let reason = match improper {
        Improper::Empty => "the density is zero or undefined everywhere that was searched.".into(),
        Improper::Endless(axis, endless) => {
            format!("it cannot be normalised, because {}.", cause(endless, &target.name(axis)))
        }
    };
    if settings.formula().is_none() {
        return settings.refuse(Key::Beta, &reason);
    }
    let mut error = settings.refuse_formula(&reason);
    // What the formula allows under its plainest settings is the fault of a setting.
    let letters = settings.letters().iter().map(|letter| letter.0.as_str());
    let is_moved = |name: &&str| settings.letter(name) != 1.0;
    let beta = (target.beta != 1.0).then_some(Key::Beta.name());
    for name in beta.into_iter().chain(letters.filter(is_moved).take(3)) {
        let reset = (name.to_string(), Some("1".into()));
        if mends(settings, &reset).await {
            let value = if beta == Some(name) { target.beta } else { settings.letter(name) };
            error = error.blaming(name, &text::exact(value));
            let symbol =
                if beta == Some(name) { "β".into() } else { settings.letter_symbol(name) };
            let formula = change(settings.formula_key(), settings.formula_text());
            error.remedies.push(Remedy::new(&format!("Set {symbol} = 1"), vec![formula, reset]));
            return error;
        }
    }
    if matches!(improper, Improper::Endless(..)) {
        error.remedies.extend(bound(target, settings).await);
        error.remedies.extend(other_sign(settings).await);
    }
    error
}

/// The first of the usual bounds that gives a finite mass.
async fn bound(target: &Target, settings: &Settings) -> Option<Remedy> {
    let x = target.name(0);
    let conditions = if target.dimension() == 1 {
        [format!("{x} > 0"), format!("{x} < 0"), format!("0 < {x} < 1")]
    } else {
        let y = target.name(1);
        [format!("{x} > 0"), format!("{y} > 0"), format!("{x} > 0, {y} > 0")]
    };
    for condition in conditions {
        let bounded = settings.formula_with_condition(&condition);
        if mends(settings, &bounded).await {
            return Some(Remedy::new(&format!("Add {condition}"), vec![bounded]));
        }
    }
    None
}

fn cause(endless: Endless, name: &str) -> String {
    match endless {
        Endless::Pole(at) => {
            format!("the density has a pole at {name} = {}", text::significant(at, 3))
        }
        Endless::Tail(Some(direction)) => {
            let sign = if direction < 0.0 { "−" } else { "" };
            format!("the density does not fall away fast enough as {name} goes to {sign}∞")
        }
        Endless::Tail(None) => {
            format!("the density does not fall away fast enough as {name} goes to ±∞")
        }
        Endless::Across => "the density does not fall away fast enough".into(),
    }
}

/// An energy typed as a log-density, or the other way round.
async fn other_sign(settings: &Settings) -> Option<Remedy> {
    let key = match settings.formula_key() {
        Key::LogDensity => Key::Energy,
        Key::Energy => Key::LogDensity,
        _ => return None,
    };
    let moved = change(key, settings.formula_text());
    mends(settings, &moved)
        .await
        .then(|| Remedy::new(&format!("Use it as the {}", key.name()), vec![moved]))
}

async fn mends(settings: &Settings, change: &Change) -> bool {
    let Ok(settings) = settings.with(std::slice::from_ref(change)) else { return false };
    let Ok(distribution) = settings.typed_density() else { return false };
    reference::seems_proper(&Probe::new(&distribution, settings.number(Key::Beta))).await
}
