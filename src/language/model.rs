//! A model's syntax tree: what its lines were read as, before any name has a meaning.

use super::distributions::{Distribution, Support};
use super::syntax::{Form, Formula, Name, Node};
use std::ops::Range;

/// In its expressions, `Node::Variable` counts through `mentions`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Model {
    pub statements: Vec<Statement>,
    pub mentions: Vec<Mention>,
}

/// One use of a name.
#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    pub name: String,
    pub part: Part,
    /// Of the name itself, in bytes.
    pub span: Range<usize>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Part {
    Whole,
    /// `a[site]` by a column, or `a[3]` by one of its values.
    Index(String),
    Lag(usize),
    /// One of [`SUMMARIES`], over the rows.
    Summary(&'static str),
    /// `sex == "M"` or `sex != "M"`: 1 in the rows where it holds, and 0 in the others.
    Compared {
        label: String,
        is_equal: bool,
    },
}

pub const SUMMARIES: [&str; 4] = ["mean", "sd", "min", "max"];

#[derive(Debug, Clone, PartialEq)]
pub struct Statement {
    /// In bytes.
    pub span: Range<usize>,
    pub says: Says,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Says {
    /// `a, b ~ normal(0, 1), a > 0`.
    Follow {
        outcomes: Vec<Node>,
        law: Law,
        bounds: Vec<Node>,
    },
    /// `logit(p) = …` is read as `p = inv_logit(…)`. `written` is where the right side stands.
    Define {
        name: usize,
        value: Node,
        written: Range<usize>,
    },
    /// Each entry with its place in the text.
    Column {
        name: usize,
        entries: Vec<(String, Range<usize>)>,
    },
    Target(Node),
}

/// A distribution with its parameters.
#[derive(Debug, Clone, PartialEq)]
pub struct Law {
    pub distribution: &'static Distribution,
    pub arguments: Vec<Node>,
}

impl Node {
    /// The variables in it, from left to right.
    pub fn mentions(&self) -> Vec<usize> {
        match self {
            Node::Variable(index) => vec![*index],
            _ => self.children().into_iter().flat_map(Node::mentions).collect(),
        }
    }

    /// The value of a number that may have a minus sign.
    pub fn number(&self) -> Option<f64> {
        match self {
            Node::Number(value) => Some(*value),
            Node::Negative(inner) => inner.number().map(|value| -value),
            _ => None,
        }
    }
}

impl Model {
    /// A formula with nothing in it but these names, by which any of the expressions can be printed.
    pub(super) fn printer(&self, name: fn(&Mention) -> Name) -> Formula {
        let (conditions, letters) = Default::default();
        Formula {
            form: Form::LogDensity,
            body: Node::Number(0.0),
            conditions,
            variables: self.mentions.iter().map(name).collect(),
            letters,
        }
    }

    pub fn text_of(&self, node: &Node) -> String {
        self.printer(|mention| Name { key: mention.text(), symbol: String::new() }).text_of(node)
    }

    /// Whether a name stands for a discrete outcome or for a number of trials.
    pub fn is_count(&self, name: &str) -> bool {
        self.statements.iter().any(|statement| {
let Says::Follow { outcomes, law, .. } = &statement.says else { return false };
let support = law.distribution.support;
let mut counts = outcomes.iter().chain(law.arguments.first().filter(|_| support == Support::Successes));
support.is_discrete() && counts.any(|node| matches!(node, &Node::Variable(mention) if self.mentions[mention].name == name))
})
    }

    /// Each `name = number`: the name, the value and its place in the text.
    pub fn constants(&self) -> impl Iterator<Item = (&str, f64, Range<usize>)> {
        self.statements.iter().filter_map(|statement| {
            let Says::Define { name, value, written } = &statement.says else { return None };
            let mention = Some(&self.mentions[*name]).filter(|name| name.part == Part::Whole)?;
            Some((&mention.name[..], value.number()?, written.clone()))
        })
    }
}

impl Mention {
    /// As it would be typed.
    pub fn text(&self) -> String {
        let name = &self.name;
        match &self.part {
            Part::Whole => name.clone(),
            Part::Index(index) => format!("{name}[{index}]"),
            Part::Lag(lag) => format!("lag({name}, {lag})"),
            Part::Summary(summary) => format!("{summary}({name})"),
            Part::Compared { label, is_equal } => {
                format!("({name} {} \"{label}\")", if *is_equal { "==" } else { "!=" })
            }
        }
    }
}

/// What a name means if it has no other meaning.
pub fn number_named(name: &str) -> Option<f64> {
    match name {
        "pi" | "π" => Some(std::f64::consts::PI),
        "e" => Some(std::f64::consts::E),
        "inf" | "Inf" => Some(f64::INFINITY),
        _ => None,
    }
}

pub fn starts_name(character: char) -> bool {
    character.is_alphabetic() || character == '_'
}

/// A dot is for R's names, such as `Sepal.Length`. A raised digit is a power.
pub fn continues_name(character: char) -> bool {
    starts_name(character) || matches!(character, '0'..='9' | '.' | '₀'..='₉')
}

/// How a heading is written in a model: `body mass (g)` as `body_mass_g`.
pub fn name_for(heading: &str) -> String {
    let words = heading.split(|c| !continues_name(c)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.starts_with(starts_name) { name } else { format!("_{name}") }
}
