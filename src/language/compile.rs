//! Syntax tree → tape, in the order in which the formula was written.

use super::compiled::Compiled;
use super::distributions::{Distribution, Support};
use super::functions::{Function, Meaning};
use super::read;
use super::syntax::{Factor, Form, Formula, Node, Relation, Scale};
use super::tape::{Op, Term, Writer};
use crate::text;
use Term::Constant;
use std::rc::Rc;

/// A constant part of a formula has a value that makes no sense, such as a negative sd.
#[derive(Debug, Clone, PartialEq)]
pub struct BadValue {
    /// The keys of the letters in that part, if it has any.
    pub letters: Vec<String>,
    pub reason: String,
}

pub fn compile(formula: &Formula, letter: &dyn Fn(&str) -> f64) -> Result<Compiled, BadValue> {
    let mut compiler = Compiler {
        formula,
        letter,
        writer: Writer::default(),
        definitions: Vec::new(),
        arguments: None,
        is_conditional: false,
        has_open_ends: false,
        bad_value: None,
    };
    let body = match &formula.body {
        // The log-density (x>0)*(2log(x)-x) means to be undefined for x < 0, not to be flat there.
        Node::Product(factors) if formula.form != Form::Density => compiler.product(factors, false),
        body => compiler.term(body),
    };
    let log_p = match formula.form {
        Form::Density => compiler.writer.map(Op::Log, body),
        Form::LogDensity => body,
        Form::Energy => compiler.writer.times(-1.0, body),
    };
    let log_p = compiler.within(&formula.conditions, log_p);
    match compiler.bad_value {
        Some(bad_value) => Err(bad_value),
        None => Ok(Compiled::new(compiler.writer, log_p, formula.form)),
    }
}

/// A body and its conditions.
type Definition = Rc<(Node, Vec<Node>)>;

struct Compiler<'a> {
    formula: &'a Formula,
    letter: &'a dyn Fn(&str) -> f64,
    writer: Writer,
    /// Those that have been read so far, by their text.
    definitions: Vec<(&'static str, Definition)>,
    /// What the letters stand for inside a definition.
    arguments: Option<Vec<Term>>,
    /// Inside a branch that may not be taken, a bad value may do no harm.
    is_conditional: bool,
    /// A log-density leaves out an end of its support at which it has 0 × log 0. Chains that
    /// start spread out would otherwise start on it, and the draws of links would change.
    has_open_ends: bool,
    bad_value: Option<BadValue>,
}

impl Compiler<'_> {
    fn term(&mut self, node: &Node) -> Term {
        let term = self.unchecked_term(node);
        if term.constant().is_some_and(f64::is_nan) {
            let formula = self.formula;
            self.object(&[node], || {
                format!("{} is undefined.", text::quote(&formula.text_of(node)))
            });
        }
        term
    }

    fn unchecked_term(&mut self, node: &Node) -> Term {
        match node {
            &Node::Number(value) => Constant(value),
            &Node::Variable(index) => Term::Scaled(1.0, index),
            Node::Letter(key) => match &self.arguments {
                Some(arguments) => arguments["abcdf".find(key.as_str()).unwrap_or_default()],
                None => Constant((self.letter)(key)),
            },
            Node::Negative(inner) => {
                let inner = self.term(inner);
                self.writer.times(-1.0, inner)
            }
            Node::Sum(terms) => self.chain(Op::Add, terms),
            Node::All(conditions) => self.chain(Op::Gate, conditions),
            Node::Any(conditions) => self.chain(Op::Max, conditions),
            Node::Product(factors) => self.product(factors, true),
            Node::Power { base, exponent } => {
                let (base, exponent) = (self.term(base), self.term(exponent));
                self.writer.apply(Op::Power, base, exponent)
            }
            Node::Comparison { first, rest } => self.comparison(first, rest),
            Node::Choice { condition, yes, no } => self.choice(condition, yes, no),
            Node::Call { function, arguments } => self.call(function, arguments),
            Node::Density { distribution, arguments, scale } => {
                let log = self.log_density(distribution, arguments, *scale);
                if *scale == Scale::Log { log } else { self.writer.map(Op::Exp, log) }
            }
        }
    }

    /// Keeps the first objection to the user's own text.
    fn object(&mut self, nodes: &[&Node], reason: impl FnOnce() -> String) {
        if self.bad_value.is_none() && self.arguments.is_none() && !self.is_conditional {
            let is_used = |key: &String| {
                nodes
                    .iter()
                    .any(|node| node.has(&|node| matches!(node, Node::Letter(k) if k == key)))
            };
            let letters = self.formula.letters.iter().map(|name| name.key.clone()).filter(is_used);
            self.bad_value = Some(BadValue { letters: letters.collect(), reason: reason() });
        }
    }

    fn chain(&mut self, op: Op, nodes: &[Node]) -> Term {
        let first = self.term(&nodes[0]);
        nodes[1..].iter().fold(first, |result, node| {
            let next = self.term(node);
            self.writer.apply(op, result, next)
        })
    }

    fn within(&mut self, conditions: &[Node], log_p: Term) -> Term {
        conditions.iter().fold(log_p, |log_p, condition| {
            let holds = self.term(condition);
            self.writer.apply(Op::Within, holds, log_p)
        })
    }

    /// Where `gates` is set, a false indicator makes the product 0 whatever its other factors are.
    fn product(&mut self, factors: &[Factor], gates: bool) -> Term {
        let was_conditional = self.is_conditional;
        self.is_conditional |= factors.iter().any(Factor::is_indicator);
        let (mut product, mut indicators) = (Constant(1.0), Vec::new());
        for factor in factors {
            let (node, sign) = match &factor.node {
                Node::Negative(inner) if inner.is_condition() => (&**inner, -1.0),
                node => (node, 1.0),
            };
            let mut term = self.term(node);
            if gates && !factor.divides && node.is_condition() {
                indicators.push(std::mem::replace(&mut term, Constant(1.0)));
            }
            if factor.divides && term == Constant(0.0) && product.constant().is_none() {
                self.object(&[node], || "the formula would divide by zero.".into());
            }
            term = self.writer.times(sign, term);
            let op = if factor.divides { Op::Divide } else { Op::Multiply };
            product = self.writer.apply(op, product, term);
        }
        self.is_conditional = was_conditional;
        indicators.into_iter().fold(product, |product, holds| self.writer.gated(holds, product))
    }

    fn comparison(&mut self, first: &Node, rest: &[(Relation, Node)]) -> Term {
        let (mut left, mut all) = (self.term(first), None);
        for (relation, node) in rest {
            let right = self.term(node);
            let is_strict = matches!(relation, Relation::Below | Relation::Above);
            let op = if is_strict { Op::Below } else { Op::AtMost };
            let (low, high) = if relation.rises() { (left, right) } else { (right, left) };
            let holds = self.writer.apply(op, low, high);
            all = Some(all.map_or(holds, |all| self.writer.apply(Op::Gate, all, holds)));
            left = right;
        }
        all.unwrap_or(left)
    }

    fn choice(&mut self, condition: &Node, yes: &Node, no: &Node) -> Term {
        let holds = self.term(condition);
        let was_conditional = std::mem::replace(&mut self.is_conditional, true);
        let (yes, no) = (self.term(yes), self.term(no));
        self.is_conditional = was_conditional;
        if let (Constant(flag), Some(_)) = (holds, &self.arguments) {
            return if flag > 0.0 { yes } else { no };
        }
        let fails = self.writer.apply(Op::AtMost, holds, Constant(0.0));
        let (yes, no) =
            (self.writer.apply(Op::Gate, holds, yes), self.writer.apply(Op::Gate, fails, no));
        self.writer.apply(Op::Add, yes, no)
    }

    fn call(&mut self, function: &Function, arguments: &[Node]) -> Term {
        let terms: Vec<Term> = arguments.iter().map(|argument| self.term(argument)).collect();
        let (first, last) = (terms[0], terms[terms.len() - 1]);
        match function.meaning {
            Meaning::Primitive(op) => self.writer.apply(op, first, last),
            Meaning::Repeated(op) => {
                terms[1..].iter().fold(first, |a, &b| self.writer.apply(op, a, b))
            }
            Meaning::Least => terms[1..].iter().fold(first, |a, &b| {
                let [a, b] = [a, b].map(|term| self.writer.times(-1.0, term));
                let larger = self.writer.apply(Op::Max, a, b);
                self.writer.times(-1.0, larger)
            }),
            Meaning::TimesLog(log)
                if first == Constant(0.0) && (!self.has_open_ends || last.constant().is_some()) =>
            {
                self.zero_where_defined(log, last)
            }
            Meaning::TimesLog(log) => {
                let log = self.writer.map(log, last);
                self.writer.apply(Op::Multiply, first, log)
            }
            Meaning::Defined(text) => self.expand(text, terms),
        }
    }

    /// 0 × a log: 0 up to and at the log's pole, and −∞ beyond it.
    fn zero_where_defined(&mut self, log: Op, operand: Term) -> Term {
        // The same formula has the same landmarks, whichever value a slider gives the factor.
        let landmarks = self.writer.landmarks.len();
        let pole = Constant(if log == Op::Log1p { -1.0 } else { 0.0 });
        let is_defined = self.writer.apply(Op::AtMost, pole, operand);
        self.writer.landmarks.truncate(landmarks);
        self.writer.apply(Op::Within, is_defined, Constant(0.0))
    }

    fn log_density(
        &mut self,
        distribution: &Distribution,
        arguments: &[Node],
        scale: Scale,
    ) -> Term {
        let terms: Vec<Term> = arguments.iter().map(|argument| self.term(argument)).collect();
        self.check_arguments(distribution, arguments, &terms);
        let is_always_defined = distribution.support == Support::Real
            && terms[1..].iter().all(|term| term.constant().is_some())
            && arguments[0].children().is_empty();
        // A function such as min(1, x) or inv_logit(x) may stay at the end over a whole stretch.
        let is_curved = |node: &Node| {
            !matches!(
                node,
                Node::Number(_)
                    | Node::Variable(_)
                    | Node::Letter(_)
                    | Node::Negative(_)
                    | Node::Sum(_)
                    | Node::Product(_)
            )
        };
        let is_open = self.formula.form == Form::LogDensity
            && scale == Scale::Log
            && !arguments.iter().any(|argument| argument.has(&is_curved));
        let was_open = std::mem::replace(&mut self.has_open_ends, is_open);
        let log = self.expand(distribution.log_density, terms);
        self.has_open_ends = was_open;
        if is_always_defined || self.arguments.is_some() {
            log
        } else {
            self.writer.map(Op::Supported, log)
        }
    }

    fn check_arguments(&mut self, distribution: &Distribution, nodes: &[Node], terms: &[Term]) {
        let (name, support) = (distribution.name(), distribution.support);
        let shown = |value: f64| text::exact(value).replace('-', "−");
        for (index, &(parameter, allowed)) in distribution.parameters.iter().enumerate() {
            if let Some(value) = terms[index + 1].constant().filter(|&value| !allowed.allows(value))
            {
                let (phrase, value) = (allowed.phrase(), shown(value));
                self.object(&[&nodes[index + 1]], || {
                    format!("the {parameter} of {name} must be {phrase}, not {value}.")
                });
            }
        }
        match (support, terms) {
            (Support::Between, &[_, Constant(low), Constant(high)]) if low >= high => {
                let (low, high) = (shown(low), shown(high));
                self.object(&[&nodes[1], &nodes[2]], || {
                    format!("{name} cannot run from {low} up to {high}.")
                });
            }
            (Support::Successes, &[Constant(k), Constant(n), ..]) if k >= n + 1.0 => {
                let (k, n) = (shown(k), shown(n));
                self.object(&[&nodes[0], &nodes[1]], || {
                    format!("{name} cannot have {k} successes in {n} trials.")
                });
            }
            (_, &[Constant(k), ..]) if support.is_discrete() && !support.allows(k) => {
                let (phrase, k) = (support.phrase(), shown(k));
                self.object(&[&nodes[0]], || {
                    format!("the outcome of {name} must be {phrase}, not {k}.")
                });
            }
            _ => {}
        }
    }

    fn expand(&mut self, text: &'static str, arguments: Vec<Term>) -> Term {
        let known =
            self.definitions.iter().find(|known| known.0 == text).map(|known| known.1.clone());
        let definition = known.unwrap_or_else(|| {
            let definition = Rc::new(read::definition(text));
            self.definitions.push((text, definition.clone()));
            definition
        });
        let outer = self.arguments.replace(arguments);
        let body = self.term(&definition.0);
        let result = self.within(&definition.1, body);
        self.arguments = outer;
        result
    }
}
