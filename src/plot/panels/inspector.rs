//! The arithmetic of the latest step, with its real numbers.

use super::acting::VERDICT;
use crate::plot::View;
use crate::sampler::Step;
use crate::settings::Key;
use crate::text::{self, escape};

pub fn html(view: &View) -> String {
    let Some(inspection) = view.analysis().inspection(view.row(), view.lab.pair(true)) else {
        let is_too_long = view.row().length() > 1;
        return if is_too_long {
            "<p>These steps take too long to be taken again for show.</p>"
        } else {
            "<p>Take a step to see its arithmetic.</p>"
        }
        .into();
    };
    let point = |x: &[f64]| match x {
        [x] => text::significant(*x, 5),
        _ => format!(
            "({}, {}{})",
            text::significant(x[0], 3),
            text::significant(x[1], 3),
            if x.len() > 2 { ", …" } else { "" }
        ),
    };
    let step = inspection.step;
    let has_verdict = step.log_u.is_some();
    let mut facts = vec![("current x".to_string(), point(&inspection.from))];
    facts.push(if has_verdict {
        ("candidate x′".into(), point(&inspection.candidate))
    } else {
        ("new draw".into(), point(&inspection.to))
    });
    let settings = view.lab.settings_of(view.index);
    if view.lab.settings().speaks_of_energy() || settings.number(Key::Beta) != 1.0 {
        facts.extend(inspection.sketch.energies.iter().cloned());
    }
    facts.extend(inspection.sketch.facts.iter().cloned());
    // A step that plays by itself must not be given away; one taken by hand is there to be read.
    let is_open =
        !view.lab.settings().is_set(Key::Paused) && view.phase.is_some_and(|phase| phase < VERDICT);
    if let Some(log_u) = step.log_u {
        let log_alpha = if Step::alpha(step.log_ratio) < 1.0 { step.log_ratio } else { 0.0 };
        facts.push(("chance to move, α".into(), text::from_log(log_alpha, 4)));
        facts.push((
            "random number u".into(),
            if is_open { String::new() } else { text::from_log(log_u, 4) },
        ));
    }
    let line = |(label, value): &(String, String)| {
        format!("<div><dt>{}</dt><dd>{}</dd></div>", escape(label), escape(value))
    };
    let (class, verdict) = if is_open {
        ("", "")
    } else if step.divergent {
        ("rejected", "× diverged")
    } else if !has_verdict {
        ("accepted", "✓ drawn")
    } else if step.accepted {
        ("accepted", "✓ u ≤ α: accepted")
    } else {
        ("rejected", "× u &gt; α: rejected")
    };
    format!(
        r#"<p class="verdict"><b>Draw {}</b> <b class="{class}">{verdict}</b></p><dl>{}</dl>"#,
        text::count(inspection.draw),
        facts.iter().map(line).collect::<String>(),
    )
}
