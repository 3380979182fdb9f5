//! Matches the arguments of a call, given by place or by name, to a function or a distribution.

use crate::language::distributions::{Distribution, Spelling};
use crate::language::functions::Function;
use crate::language::syntax::{Node, Scale};

pub struct Argument {
    pub label: Option<String>,
    pub node: Node,
    /// Whether it is the word TRUE or FALSE. R's `dt(x, 3, 1)` is not a log, but non-central.
    pub is_flag: bool,
}

impl Argument {
    pub fn by_place(node: Node) -> Self {
        Self { label: None, node, is_flag: false }
    }
}

/// `place` is the scale that the call's place in the formula asks for. An error is a sentence.
pub fn resolve(name: &str, mut given: Vec<Argument>, place: Scale) -> Result<Node, String> {
    let mut signatures = Vec::new();
    if let Some(function) = Function::named(name) {
        let is_list = function.takes_any_number() && given.iter().all(|a| a.label.is_none());
        let slots = if is_list && given.len() >= 2 {
            Some((0..given.len()).map(Slot::Given).collect())
        } else {
            bind(function.arguments, &given)
        };
        if let Some(slots) = slots {
            return Ok(call(function, fill(slots, given)));
        }
        signatures.push(function.signature());
    }

    let labelled = |given: &[Argument], label: &str| {
        given.iter().position(|a| a.label.as_deref() == Some(label))
    };
    // R's dgamma takes a scale in place of its rate.
    if let Some(index) = labelled(&given, "scale").filter(|_| name == "dgamma") {
        let scale = given.remove(index).node;
        given.push(Argument {
            label: Some("rate".into()),
            ..Argument::by_place(Node::quotient(Node::Number(1.0), scale))
        });
    }
    let mut log = labelled(&given, "log").map(|index| given.remove(index).node);
    for (distribution, spelling) in Distribution::named(name) {
        let is_standard = given.len() == 1 && distribution.has_standard_form();
        let names = distribution.arguments(if is_standard { Spelling::R } else { spelling });
        let has_flag = spelling == Spelling::R && log.is_none() && given.len() == names.len() + 1;
        if has_flag && let Some(flag) = given.pop_if(|last| last.label.is_none() && last.is_flag) {
            log = Some(flag.node);
        }
        let Some(slots) = bind(&names, &given) else {
            signatures.push(distribution.signature(spelling));
            continue;
        };
        let scale = match (log, spelling) {
            (Some(Node::Number(0.0)), _) | (None, Spelling::R) => Scale::Density,
            (Some(Node::Number(1.0)), _) | (None, Spelling::Stan) => Scale::Log,
            (Some(_), _) => return Err("write log = TRUE or log = FALSE.".into()),
            (None, Spelling::Plain) => place,
        };
        let arguments = fill(slots, given);
        return Ok(Node::Density { distribution, arguments, scale });
    }
    Err(format!("write {}.", signatures.join(" or ")))
}

/// `if` and `pow` are other spellings of a choice and a power.
fn call(function: &'static Function, arguments: Vec<Node>) -> Node {
    if !matches!(function.name(), "if" | "pow") {
        return Node::Call { function, arguments };
    }
    let mut parts = arguments.into_iter().map(Box::new);
    let mut next = || parts.next().expect("the arguments have been counted");
    if function.name() == "if" {
        Node::Choice { condition: next(), yes: next(), no: next() }
    } else {
        Node::Power { base: next(), exponent: next() }
    }
}

enum Slot {
    /// An index into the arguments as they were given.
    Given(usize),
    Default(f64),
}

/// As in R: names are matched first, and the other arguments fill the gaps in order.
fn bind(parameters: &[&str], given: &[Argument]) -> Option<Vec<Slot>> {
    let mut by_place = (0..given.len()).filter(|&index| given[index].label.is_none());
    let mut slots = Vec::new();
    for parameter in parameters {
        let (name, default) = parameter.split_once('=').unwrap_or((parameter, ""));
        let by_name = given.iter().position(|argument| argument.label.as_deref() == Some(name));
        slots.push(match (by_name.or_else(|| by_place.next()), default) {
            (Some(index), _) => Slot::Given(index),
            (None, "TRUE" | "FALSE") => Slot::Default(f64::from(default == "TRUE")),
            (None, _) => Slot::Default(crate::text::parse(default)?),
        });
    }
    let used = slots.iter().filter(|slot| matches!(slot, Slot::Given(_))).count();
    (used == given.len()).then_some(slots)
}

fn fill(slots: Vec<Slot>, given: Vec<Argument>) -> Vec<Node> {
    let mut given: Vec<Option<Node>> =
        given.into_iter().map(|argument| Some(argument.node)).collect();
    let node = |slot| match slot {
        Slot::Given(index) => given[index].take(),
        Slot::Default(value) => Some(Node::Number(value)),
    };
    slots.into_iter().filter_map(node).collect()
}
