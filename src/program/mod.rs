//! "Show the code": a row's Metropolis or HMC sampler as a short program in R or Python.

mod notation;
mod proposal;

use crate::language::syntax::Node;
use crate::language::{Binding, Form};
use crate::run::{Configuration, Row};
use crate::sampler::{Local, MetricKind, Mistake};
use crate::settings::{Key, Settings};
use crate::text::exact;
use notation::Notation;

/// Beyond this log-density at the start, the density itself would soon leave the range of numbers.
const EXTREME: f64 = 200.0;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Language {
    R,
    Python,
}

impl Language {
    pub fn pick<'a>(self, in_r: &'a str, in_python: &'a str) -> &'a str {
        if self == Self::R { in_r } else { in_python }
    }

    fn function(self, name: &str, arguments: &str, body: &str) -> String {
        match self {
            Self::R => format!("{name} <- function({arguments}) {body}"),
            Self::Python => format!("def {name}({arguments}): return {body}"),
        }
    }

    fn entry(self, name: &str, axis: usize) -> String {
        format!("{name}[{}]", axis + usize::from(self == Self::R))
    }

    /// A lone number stays one.
    fn vector(self, entries: &[String]) -> String {
        match entries {
            [only] => only.clone(),
            _ => self.pick("c($)", "np.array([$])").replace('$', &entries.join(", ")),
        }
    }
}

/// The part of a step that a line carries out.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Try,
    /// Of tries that are wrongly thrown away.
    Drop,
    Compare,

    Throw,
    Move,
    Record,
}

pub struct Line {
    pub text: String,
    pub part: Option<Part>,
}

pub struct Program {
    pub lines: Vec<Line>,
}

/// Whether the row's sampler can be written out.
pub fn covers(row: &Row) -> bool {
    let is_plain = |configuration: &Configuration| {
        ["metropolis", "hmc"].contains(&configuration.sampler.name)
            && configuration.options.metric == MetricKind::Unit
    };
    row.target().is_some() && row.configuration.as_ref().is_some_and(is_plain)
}

impl Program {
    /// `settings` are the row's own.
    pub fn of(row: &Row, settings: &Settings, language: Language) -> Option<Self> {
        let configuration = row.configuration.as_ref().filter(|_| covers(row))?;
        let (options, start) = (&configuration.options, &configuration.start);
        let mut notation = Notation::new(language);
        notation.is_extreme = row.target()?.density.log_p(start).abs() > EXTREME;
        let target = match row.is_hidden {
            true => "# log_target(x) is hidden until the reveal.".into(),
            false => log_target(&mut notation, settings, start.len())?,
        };
        let typed =
            configuration.candidate.as_ref().map(|typed| notation.proposal(typed, start.len()));
        let helpers = notation.helpers.into_iter().map(|helper| helper.1);
        let definitions: Vec<String> =
            helpers.chain([target]).chain(typed.into_iter().flatten()).collect();
        let definitions = definitions.join("\n");

        let is_hmc = configuration.sampler.name == "hmc";
        let (is_typed, share) = (configuration.candidate.is_some(), options.proposal.global_share);
        let is_walk = !is_hmc && !is_typed;
        // Of a negative number, Python's own would be complex.
        let is_a_root =
            |power: &str| !power.starts_with(['2', '3', '4']) || power[1..].starts_with(['.', 'e']);
        let mut holds = vec![if start.len() == 1 { "line" } else { "space" }];
        let conditions = [
            ("hmc", is_hmc),
            ("metropolis", !is_hmc),
            ("typed", is_typed),
            ("gaussian", is_walk && share == 0.0 && options.proposal.local == Local::Gaussian),
            ("uniform", is_walk && options.proposal.local == Local::Uniform),
            ("global", is_walk && share == 1.0),
            ("mixed", is_walk && share > 0.0 && share < 1.0),
            ("step", settings.uses_step()),
            ("special", definitions.contains("special.")),
            ("keeps", options.mistake != Some(Mistake::DropRejections)),
            ("roots", definitions.split("**").skip(1).any(is_a_root)),
            ("judges", options.mistake != Some(Mistake::AlwaysAccept)),
            (
                "corrects",
                !matches!(options.mistake, Some(Mistake::AlwaysAccept | Mistake::NoHastings)),
            ),
        ];
        holds
            .extend(conditions.iter().filter(|condition| condition.1).map(|condition| condition.0));
        holds.extend(options.mistake.map(|mistake| mistake.names().0));

        let axes = || 0..start.len();
        let step = |axis: usize| {
            exact(options.second_step.filter(|_| axis == 1).unwrap_or(options.step()))
        };
        let steps = if options.second_step.is_some() { start.len() } else { 1 };
        let name = |axis: usize| row.process.csv_column(axis);
        let values = [
            ("$step", language.vector(&(0..steps).map(step).collect::<Vec<_>>())),
            ("$start", language.vector(&start.iter().map(|&x| exact(x)).collect::<Vec<_>>())),
            ("$seed", (configuration.seed.unsigned_abs() % (1 << 31)).to_string()),
            ("$names", axes().map(name).collect::<Vec<_>>().join(",")),
            (
                "$length",
                (if is_hmc { 2000 } else { 20_000 } + configuration.burn_in.min(1_000_000))
                    .to_string(),
            ),
            ("$share", exact(share)),
            ("$width", exact(options.proposal.global_sd)),
            ("$leaps", options.leapfrog.to_string()),
            ("$size", if start.len() == 1 { String::new() } else { format!(", {}", start.len()) }),
            ("$dimension", start.len().to_string()),
            ("$definitions", definitions),
        ];
        let template = language
            .pick(include_str!("../../www/sampler.R"), include_str!("../../www/sampler.py"));
        let mut lines = Vec::new();
        for Line { text, part } in template.lines().filter_map(|line| fill(line, &holds, &values)) {
            lines.extend(text.split('\n').map(|text| Line { text: text.into(), part }));
        }
        Some(Self { lines })
    }

    pub fn text(&self) -> String {
        self.lines.iter().flat_map(|line| [&line.text, "\n"]).collect()
    }
}

/// A line of a template may end in `@`, and words that name its part and when it is there.
fn fill(line: &str, holds: &[&str], values: &[(&str, String)]) -> Option<Line> {
    let (text, words) = line.split_once(" @").unwrap_or((line, ""));
    let mut part = None;
    for word in words.split_whitespace() {
        match word {
            "Try" => part = Some(Part::Try),
            "Drop" => part = Some(Part::Drop),
            "Compare" => part = Some(Part::Compare),
            "Throw" => part = Some(Part::Throw),
            "Move" => part = Some(Part::Move),
            "Record" => part = Some(Part::Record),
            _ if holds.contains(&word) => {}
            _ => return None,
        }
    }
    let text =
        values.iter().fold(text.into(), |text: String, (name, value)| text.replace(name, value));
    Some(Line { text, part })
}

fn log_target(notation: &mut Notation, settings: &Settings, dimension: usize) -> Option<String> {
    let (language, formula) = (notation.language, settings.target_as_formula()?);
    notation.variables = match dimension {
        1 => vec!["x".into()],
        _ => [0, 1].map(|axis| language.entry("x", axis)).into(),
    };
    let mut log = match (formula.form, &formula.body) {
        (Form::Density, body) => {
            let log = notation.log_of(body);
            notation.text(&log)
        }
        // Here an indicator does not make the rest 0.
        (Form::LogDensity, Node::Product(factors)) => notation.product(factors),
        (Form::Energy, Node::Product(factors)) => format!("-({})", notation.product(factors)),
        (Form::LogDensity, body) => notation.text(body),
        (Form::Energy, body) => format!("-{}", notation.at_least(body, Binding::Power)),
    };
    // Only the normal has more coordinates than a formula can.
    if dimension > 2 {
        log += language.pick(" - sum(x[-(1:2)]^2) / 2", " - sum(x[2:]**2) / 2");
    }
    if settings.number(Key::Beta) != 1.0 {
        log = format!("{} * ({log})", exact(settings.number(Key::Beta)));
    }
    let log = notation.within(&formula.conditions, log);
    let (indent, assign) = (language.pick("  ", "    "), language.pick("<-", "="));
    let letter = |(name, value): &(String, f64)| {
        format!("{indent}{} {assign} {}\n", notation::letter(name), exact(*value))
    };
    let letters: String = settings.letters().iter().map(letter).collect();
    Some(match language {
        _ if letters.is_empty() => language.function("log_target", "x", &log),
        Language::R => format!("log_target <- function(x) {{\n{letters}  {log}\n}}"),
        Language::Python => format!("def log_target(x):\n{letters}    return {log}"),
    })
}
