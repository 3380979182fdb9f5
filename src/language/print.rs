//! Syntax tree → text that reads back as the same tree.

use super::syntax::{Formula, Node, Scale};
use crate::text;
use std::f64::consts::{E, PI};

/// How tightly a node holds together, from the loosest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Binding {
    Choice,
    Any,
    All,
    Comparison,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

impl Node {
    pub fn binding(&self) -> Binding {
        match self {
            Node::Choice { .. } => Binding::Choice,
            Node::Any(_) => Binding::Any,
            Node::All(_) => Binding::All,
            Node::Comparison { .. } => Binding::Comparison,
            Node::Sum(_) => Binding::Sum,
            Node::Product(_) => Binding::Product,
            Node::Negative(_) => Binding::Sign,
            Node::Power { .. } => Binding::Power,
            _ => Binding::Atom,
        }
    }
}

impl Formula {
    pub fn to_text(&self) -> String {
        let conditions =
            self.conditions.iter().map(|node| format!(", {}", self.print(node, Binding::Any)));
        self.text_of(&self.body) + &conditions.collect::<String>()
    }

    pub fn text_of(&self, node: &Node) -> String {
        self.print(node, Binding::Choice)
    }

    fn list(&self, nodes: &[Node], joint: &str, least: Binding) -> String {
        nodes.iter().map(|node| self.print(node, least)).collect::<Vec<_>>().join(joint)
    }

    /// In brackets if it binds less tightly than `least`.
    fn print(&self, node: &Node, least: Binding) -> String {
        let text = match node {
            Node::Number(E) => "(e)".into(),
            Node::Number(PI) => "pi".into(),
            Node::Number(f64::INFINITY) => "inf".into(),
            Node::Number(value) => text::exact(*value),
            Node::Variable(index) => self.variables[*index].key.clone(),
            Node::Letter(key) => key.clone(),
            Node::Negative(inner) => format!("-{}", self.print(inner, Binding::Power)),
            Node::Sum(terms) => {
                let term = |node| {
                    let text = self.print(node, Binding::Product);
                    text.strip_prefix('-').map_or(format!(" + {text}"), |rest| format!(" - {rest}"))
                };
                self.print(&terms[0], Binding::Product)
                    + &terms[1..].iter().map(term).collect::<String>()
            }
            Node::Product(factors) => {
                let mut text = self.print(&factors[0].node, Binding::Sign);
                for factor in &factors[1..] {
                    text.push(if factor.divides { '/' } else { '*' });
                    text += &self.print(&factor.node, Binding::Sign);
                }
                text
            }
            Node::Power { base, exponent } => {
                format!(
                    "{}^{}",
                    self.print(base, Binding::Atom),
                    self.print(exponent, Binding::Sign)
                )
            }
            Node::Comparison { first, rest } => {
                rest.iter().fold(self.print(first, Binding::Sum), |text, (relation, node)| {
                    format!("{text} {} {}", relation.symbol(), self.print(node, Binding::Sum))
                })
            }
            Node::All(nodes) => self.list(nodes, " and ", Binding::Comparison),
            Node::Any(nodes) => self.list(nodes, " or ", Binding::All),
            Node::Choice { condition, yes, no } => {
                format!(
                    "{} ? {} : {}",
                    self.print(condition, Binding::Any),
                    self.text_of(yes),
                    self.text_of(no)
                )
            }
            Node::Call { function, arguments } => {
                format!("{}({})", function.name(), self.list(arguments, ", ", Binding::Choice))
            }
            Node::Density { distribution, arguments, scale } => {
                let log = if *scale == Scale::Log { "TRUE" } else { "FALSE" };
                format!(
                    "{}({}, log = {log})",
                    distribution.name(),
                    self.list(arguments, ", ", Binding::Choice)
                )
            }
        };
        if node.binding() < least { format!("({text})") } else { text }
    }
}
