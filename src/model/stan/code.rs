//! Syntax tree → an expression in Stan.

use crate::language::distributions::{Distribution, Support};
use crate::language::functions::{Function, Meaning as Defined};
use crate::language::syntax::{Node, Relation, Scale};
use crate::language::{self, Binding};
use crate::text;

/// Functions that Stan has under the table's first name, with the same arguments.
const ALIKE: &str = "exp log sqrt abs square sin cos tan asin acos atan sinh cosh tanh log2 log10 log1p log1m expm1 \
    logit inv_logit log1p_exp log_mix lgamma beta lbeta lchoose erf erfc Phi";

/// An expression's text, how tightly it binds, and whether Stan takes it for an integer.
#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub binding: Binding,
    pub is_whole: bool,
}

impl Code {
    pub fn real(text: String, binding: Binding) -> Self {
        Self { text, binding, is_whole: false }
    }

    pub fn within(&self, least: Binding) -> String {
        if self.binding < least { format!("({})", self.text) } else { self.text.clone() }
    }

    fn as_integer(&self) -> Self {
        let text = if self.is_whole { self.text.clone() } else { format!("to_int({})", self.text) };
        Self { text, binding: Binding::Atom, is_whole: true }
    }
}

pub fn number(value: f64) -> Code {
    let text = match value {
        f64::INFINITY => "positive_infinity()".into(),
        _ if value.abs() >= 1e9 => format!("{value:e}"),
        _ => text::exact(value),
    };
    Code {
        is_whole: value.fract() == 0.0 && value.abs() < 1e9,
        text,
        binding: if value < 0.0 { Binding::Sign } else { Binding::Atom },
    }
}

fn joined(parts: &[Code], joint: &str, least: Binding) -> String {
    parts.iter().map(|part| part.within(least)).collect::<Vec<_>>().join(joint)
}

pub fn called(name: &str, parts: &[Code]) -> Code {
    Code::real(format!("{name}({})", joined(parts, ", ", Binding::Choice)), Binding::Atom)
}

/// Stan's name for it, its outcome and its arguments.
pub fn law(distribution: &Distribution, parts: &[Code]) -> (&'static str, Code, Vec<Code>) {
    let (mut outcome, mut arguments) = (parts[0].clone(), parts[1..].to_vec());
    if distribution.support.is_discrete() {
        outcome = outcome.as_integer();
    }
    if distribution.support == Support::Successes {
        arguments[0] = arguments[0].as_integer();
    }
    let name = distribution.name();
    if name.starts_with("half_") {
        arguments.insert(0, number(0.0));
    } else if name == "student_t" && arguments.len() == 1 {
        arguments.extend([number(0.0), number(1.0)]);
    }
    (name.trim_start_matches("half_"), outcome, arguments)
}

/// `name` gives what a mention, or a letter of a table's definition, stands for.
pub fn code(node: &Node, name: &dyn Fn(&Node) -> Code) -> Code {
    let parts: Vec<Code> = node.children().into_iter().map(|child| code(child, name)).collect();
    let (binding, mut is_whole) = (node.binding(), parts.iter().all(|part| part.is_whole));
    let text = match node {
        &Node::Number(value) => return number(value),
        Node::Variable(_) | Node::Letter(_) => return name(node),
        Node::Call { function, .. } => return call(function, &parts),
        Node::Negative(_) => format!("-{}", parts[0].within(Binding::Atom)),
        Node::Sum(_) => joined(&parts, " + ", Binding::Product).replace(" + -", " - "),
        Node::Product(factors) => {
            let (mut text, mut is_whole_so_far) =
                (parts[0].within(Binding::Sign), parts[0].is_whole);
            for (factor, part) in factors.iter().zip(&parts).skip(1) {
                // Stan would round the quotient of two integers down.
                if factor.divides && is_whole_so_far && part.is_whole {
                    text.insert_str(0, "1.0 * ");
                }
                is_whole_so_far &= part.is_whole && !factor.divides;
                text += if factor.divides { " / " } else { " * " };
                text += &part.within(Binding::Sign);
            }
            is_whole = is_whole_so_far;
            text
        }
        Node::Power { .. } => return called("pow", &parts),
        Node::Comparison { rest, .. } => {
            let sign = |relation: Relation| ["<", "<=", ">", ">=", "==", "!="][relation as usize];
            let pair = |((relation, _), sides): (&(Relation, Node), &[Code])| {
                joined(sides, &format!(" {} ", sign(*relation)), Binding::Sum)
            };
            let text = rest.iter().zip(parts.windows(2)).map(pair).collect::<Vec<_>>().join(" && ");
            return Code { text, binding: Binding::All, is_whole: true };
        }
        Node::All(_) | Node::Any(_) => {
            let joint = if binding == Binding::All { " && " } else { " || " };
            return Code {
                text: parts.iter().map(holds).collect::<Vec<_>>().join(joint),
                binding,
                is_whole: true,
            };
        }
        Node::Choice { .. } => {
            is_whole = parts[1].is_whole && parts[2].is_whole;
            format!("{} ? {}", holds(&parts[0]), joined(&parts[1..], " : ", Binding::Any))
        }
        Node::Density { distribution, scale, .. } => {
            let (name, outcome, arguments) = law(distribution, &parts);
            let kind = if distribution.support.is_discrete() { "lpmf" } else { "lpdf" };
            let mut log = format!(
                "{name}_{kind}({} | {})",
                outcome.text,
                joined(&arguments, ", ", Binding::Choice)
            );
            if name == "flat" {
                log = "0.0".into();
            } else if name != distribution.name() {
                log = format!(
                    "({} < 0 ? negative_infinity() : {log} + log(2))",
                    outcome.within(Binding::Sum)
                );
            }
            return Code::real(
                if *scale == Scale::Log { log } else { format!("exp({log})") },
                Binding::Atom,
            );
        }
    };
    Code { text, binding, is_whole }
}

fn holds(condition: &Code) -> String {
    if condition.is_whole && condition.binding <= Binding::All {
        format!("({})", condition.text)
    } else {
        format!("({} > 0)", condition.within(Binding::Sum))
    }
}

fn call(function: &Function, parts: &[Code]) -> Code {
    let in_pairs =
        |name: &str| parts[1..].iter().fold(parts[0].clone(), |a, b| called(name, &[a, b.clone()]));
    let defined = |text: &'static str| {
        let letter = |node: &Node| {
            let Node::Letter(key) = node else { return number(0.0) };
            parts["abcdf".find(key.as_str()).unwrap_or_default()].clone()
        };
        code(&language::definition(text).0, &letter)
    };
    match (function.name(), &function.meaning) {
        ("abs", _) => Code { is_whole: parts[0].is_whole, ..called("abs", parts) },
        (name, _) if ALIKE.split(' ').any(|alike| alike == name) => called(name, parts),
        ("max", _) => in_pairs("fmax"),
        ("min", _) => in_pairs("fmin"),
        ("logsumexp", _) => in_pairs("log_sum_exp"),
        ("xlogy", _) => called("lmultiply", parts),
        ("xlog1py", _) => defined("xlogy(a,1+b)"),
        (_, Defined::Defined(text)) => defined(text),
        _ => Code::real(format!("std_normal_lcdf({} |)", parts[0].text), Binding::Atom),
    }
}
