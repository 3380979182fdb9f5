//! The sampler as a program, whose lines light up as a step is acted out.

use super::acting::{ARRIVED, COMPARED, TRIED, VERDICT};
use crate::plot::View;
use crate::program::{Language, Line, Part, Program};
use crate::sampler::THROWN_AWAY;
use crate::settings::Key;
use crate::text::escape;

pub fn html(view: &View) -> String {
    let is_python = view.lab.settings().text(Key::Code) == "python";
    let language = if is_python { Language::Python } else { Language::R };
    let Some(program) = Program::of(view.row(), view.lab.settings_of(view.index), language) else {
        return String::new();
    };
    let is_lit = |part: Part| {
        view.act().is_some_and(|(step, phase)| match part {
            Part::Try => phase < TRIED,
            Part::Drop => {
                phase < TRIED && step.sketch.facts.iter().any(|fact| fact.0 == THROWN_AWAY)
            }
            Part::Compare => (TRIED..COMPARED).contains(&phase),
            Part::Throw => {
                (COMPARED..VERDICT).contains(&phase)
                    || (VERDICT..ARRIVED).contains(&phase) && !step.step.accepted
            }
            Part::Move => phase >= VERDICT && step.step.accepted,
            Part::Record => phase >= ARRIVED,
        })
    };
    let line = |line: &Line| {
        let (code, comment) = line.text.split_at(line.text.find('#').unwrap_or(line.text.len()));
        let class = if line.part.is_some_and(is_lit) { r#" class="lit""# } else { "" };
        format!("<span{class}>{}<b>{}</b>\n</span>", escape(code), escape(comment))
    };
    format!(
        r#"<p><b>The sampler in {}</b><button data-do="program" value="{}">Copy or save</button></p><div tabindex="0" role="group" aria-label="The program"><pre class="code">{}</pre></div>"#,
        language.pick("R", "Python"),
        view.index,
        program.lines.iter().map(line).collect::<String>()
    )
}
