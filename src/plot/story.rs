//! The one sentence over the plots, with its words in the colours of the marks.
//!
//! In a story `@` is the walker, and `[…]`, `{…}` and `<…>` hold words for the draws, the proposal
//! and the target.

use super::Panel;
use crate::lab::Lab;
use crate::settings::Key;
use crate::text::{self, escape};

/// As HTML. A lesson, an author's own notes and the verdict on loaded draws take its place, and it
/// is idle without the plot whose marks it names.
pub fn story(lab: &Lab, panels: &[&Panel]) -> String {
    let settings = lab.settings();
    let has_other_words =
        lab.loaded().is_some() || settings.lesson().is_some() || settings.is_set(Key::Controls);
    let of_model = panels
        .first()
        .filter(|_| lab.rows().len() == 1)
        .and_then(|panel| of_model(lab, panel.name));
    let has_marks = of_model.is_some()
        || panels
            .iter()
            .any(|panel| ["histogram", "plane", "diagram", "update"].contains(&panel.name));
    if has_other_words || !has_marks || !settings.shows("sentence") {
        return String::new();
    }
    let mut html = String::new();
    for letter in of_model.map_or_else(|| told(lab), String::from).chars() {
        match letter {
            '@' => html += r#"<b class="k7"><i class="dot"></i>walker</b>"#,
            '[' => html += r#"<b class="k7">"#,
            '{' => html += r#"<b class="k4">"#,
            '<' => html += "<b>",
            ']' | '}' | '>' => html += "</b>",
            letter => html += &escape(letter.encode_utf8(&mut [0; 4])),
        }
    }
    html
}

/// For a model whose data leads, in this panel.
fn of_model(lab: &Lab, panel: &str) -> Option<&'static str> {
    let observed = lab.rows()[0].posterior()?.observed()?;
    Some(match panel {
        "fit" if observed.all_rows > super::panels::model::MOST_DRAGGED => {
            "Each [draw] is one curve that could have made the <data>."
        }
        "fit" if observed.predictor.is_some() => {
            "Each [draw] is one curve that could have made the <data>. Drag a point, or a prior, and the posterior follows."
        }
        "fit" => {
            "Each [draw] is one distribution that could have made the <data>. Drag a point, or a prior, and the posterior follows."
        }
        "update" => {
            "The <posterior> weighs the prior against the data’s likelihood, and the [draws] pile up to fill it. Drag a constant, and it follows."
        }
        "groups" => {
            "Each group’s [estimate] stands beside <its own data>. A prior that the groups share pulls them together."
        }
        "predictive" if lab.settings().text(Key::Predict) == "prior" => {
            "From its prior alone, the model makes up new data. Is the <real data> among what it thought possible?"
        }
        "predictive" => {
            "From each [draw] the model makes up [new data]. Does the <real data> look like more of the same?"
        }
        _ => return None,
    })
}

fn told(lab: &Lab) -> String {
    let (settings, row) = (lab.settings_of(0), &lab.rows()[0]);
    let shape =
        if row.is_hidden { "something that you cannot see" } else { settings.target().shape };
    let chains = row.draws().chains.len();
    if lab.run().is_race {
        return "A race: each sampler may look at the <target> equally often. Whose [draws] tell the most about it?".into();
    } else if lab.rows().len() > 1 {
        let compared = match Key::named(lab.compared()) {
            _ if lab.settings().is_secret(lab.compared()) => "the target",
            key => key.map_or(lab.compared(), |key| key.parameter().label),
        };
        return format!(
            "The same @ on the same seed, with one thing changed: <{compared}>. How do [its visits] differ?"
        );
    } else if let Some(walkers) = settings.given(Key::Walkers) {
        let walkers = text::count(walkers as u64);
        return format!(
            "[{walkers} walkers] set out from one place. Each goes its own way, and together they spread out over the <target>."
        );
    }
    if let Some(mistake) = row.mistake() {
        return format!(
            "This @ is wrong on purpose. {} Do [its visits] still fit the <target>?",
            mistake.sentence()
        );
    }
    let step = match row.process.sampler().filter(|_| settings.has_density()) {
        None => "A @ hops between states, with odds that depend only on where it is now.",
        Some(_) if settings.proposal_is("global") => {
            "A @ {tries} a jump to anywhere, wherever it is. It is likelier to go where the <target> is high."
        }
        Some(_) if settings.proposal_is("custom") => {
            "A @ {tries} a draw from your proposal. The Hastings factor cancels its bias, and the <target> decides."
        }
        Some(sampler) => sampler.story,
    };
    match chains {
        1 if settings.proposal_is("custom") => {
            format!(
                "{step} If it can get everywhere, [its visits] pile up into a sample from {shape}."
            )
        }
        1 => format!("{step} Given time, [its visits] pile up into a sample from {shape}."),
        _ => format!(
            "{step} [{chains} chains] do so from different starts, and should come to agree."
        ),
    }
}
