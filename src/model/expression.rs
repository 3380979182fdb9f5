//! Syntax tree → graph, through the same tables of functions and distributions as a formula.

use super::graph::{Graph, Id, ONE, ZERO};
use crate::language::distributions::{Distribution, Support};
use crate::language::functions::{Function, Meaning};
use crate::language::syntax::{Node, Relation, Scale};
use crate::language::{self, Op};

/// Writes expressions into a graph.
pub struct Writer<'a> {
    pub graph: &'a mut Graph,
    /// What each mention stands for; or inside a table's definition, each of a, b, c, d and f.
    names: &'a [Id],
    /// For each comparison, the difference of its sides.
    pub edges: Vec<Id>,
    /// What is inside each power or function, where an edge may turn round and not be seen to cross zero.
    pub insides: Vec<Id>,
}

impl<'a> Writer<'a> {
    pub fn new(graph: &'a mut Graph, names: &'a [Id]) -> Self {
        Self { graph, names, edges: Vec::new(), insides: Vec::new() }
    }

    pub fn node(&mut self, node: &Node) -> Id {
        let parts: Vec<Id> = node.children().into_iter().map(|child| self.node(child)).collect();
        if matches!(node, Node::Power { .. } | Node::Call { .. }) {
            self.insides.extend(parts.first());
        }
        let graph = &mut *self.graph;
        match node {
            &Node::Number(value) => graph.number(value),
            &Node::Variable(mention) => self.names[mention],
            Node::Letter(key) => self.names["abcdf".find(key.as_str()).unwrap_or_default()],
            Node::Negative(_) => graph.times(-1.0, parts[0]),
            Node::Sum(_) => graph.add_all(&parts),
            Node::Product(factors) => {
                let (mut product, mut gates) = (ONE, ONE);
                for (factor, part) in factors.iter().zip(parts) {
                    if factor.is_indicator() && !graph.is_constant(part) {
                        gates = graph.apply(Op::Gate, gates, part);
                    } else {
                        let op = if factor.divides { Op::Divide } else { Op::Multiply };
                        product = graph.apply(op, product, part);
                    }
                }
                graph.apply(Op::Gate, gates, product)
            }
            Node::Power { .. } => graph.apply(Op::Power, parts[0], parts[1]),
            Node::Comparison { rest, .. } => {
                let mut all = ONE;
                for ((relation, _), sides) in rest.iter().zip(parts.windows(2)) {
                    self.edges.push(graph.subtract(sides[0], sides[1]));
                    let holds = compare(graph, *relation, sides[0], sides[1]);
                    all = graph.apply(Op::Gate, all, holds);
                }
                all
            }
            Node::All(_) => repeated(graph, Op::Gate, &parts),
            Node::Any(_) => repeated(graph, Op::Max, &parts),
            Node::Choice { .. } => {
                let fails = graph.apply(Op::AtMost, parts[0], ZERO);
                let (yes, no) = (
                    graph.apply(Op::Gate, parts[0], parts[1]),
                    graph.apply(Op::Gate, fails, parts[2]),
                );
                graph.add(yes, no)
            }
            Node::Call { function, .. } => call(graph, function, &parts),
            Node::Density { distribution, scale, .. } => {
                let log = log_density(graph, distribution, &parts);
                if *scale == Scale::Log { log } else { graph.map(Op::Exp, log) }
            }
        }
    }
}

fn repeated(graph: &mut Graph, op: Op, parts: &[Id]) -> Id {
    parts[1..].iter().fold(parts[0], |a, &b| graph.apply(op, a, b))
}

pub fn least(graph: &mut Graph, parts: &[Id]) -> Id {
    let negatives: Vec<Id> = parts.iter().map(|&part| graph.times(-1.0, part)).collect();
    let largest = repeated(graph, Op::Max, &negatives);
    graph.times(-1.0, largest)
}

fn compare(graph: &mut Graph, relation: Relation, left: Id, right: Id) -> Id {
    let mut both_ways = |op: Op, joint: Op| {
        let ways = [graph.apply(op, left, right), graph.apply(op, right, left)];
        repeated(graph, joint, &ways)
    };
    match relation {
        Relation::Equal => both_ways(Op::AtMost, Op::Gate),
        Relation::Unequal => both_ways(Op::Below, Op::Max),
        Relation::Below => graph.apply(Op::Below, left, right),
        Relation::AtMost => graph.apply(Op::AtMost, left, right),
        Relation::Above => graph.apply(Op::Below, right, left),
        Relation::AtLeast => graph.apply(Op::AtMost, right, left),
    }
}

fn call(graph: &mut Graph, function: &Function, parts: &[Id]) -> Id {
    match (function.name(), &function.meaning) {
        // The graph knows these as wholes, and so keeps their digits in the far tails.
        ("inv_logit", _) => graph.logistic(parts[0]),
        ("log1p_exp", _) => graph.log_sum_exp(parts[0], ZERO),
        ("log_mix", _) => expand(graph, "logsumexp(log(a)+b, log1p(-a)+c)", parts),
        (_, &Meaning::Primitive(op)) => graph.map(op, parts[0]),
        (_, &Meaning::Repeated(op)) => repeated(graph, op, parts),
        (_, Meaning::Least) => least(graph, parts),
        (_, &Meaning::TimesLog(log)) => {
            let log = graph.map(log, parts[1]);
            let product = graph.multiply(parts[0], log);
            if !graph.is_constant(parts[0]) {
                return product;
            }
            let counts = compare(graph, Relation::Unequal, parts[0], ZERO);
            graph.apply(Op::Gate, counts, product)
        }
        (_, Meaning::Defined(text)) => expand(graph, text, parts),
    }
}

/// A formula in a, b, c, d and f, which stand for these.
pub fn expand(graph: &mut Graph, text: &'static str, arguments: &[Id]) -> Id {
    let ((body, conditions), mut writer) =
        (language::definition(text), Writer::new(graph, arguments));
    let body = writer.node(&body);
    conditions.iter().fold(body, |inside, condition| {
        let holds = writer.node(condition);
        writer.graph.apply(Op::Within, holds, inside)
    })
}

/// The outcome comes first among the arguments. −∞ where one of them is out of its range.
pub fn log_density(graph: &mut Graph, distribution: &Distribution, arguments: &[Id]) -> Id {
    let log = expand(graph, distribution.log_density, arguments);
    let mut log =
        if distribution.support == Support::Real { log } else { graph.map(Op::Supported, log) };
    let supports = [distribution.support]
        .into_iter()
        .chain(distribution.parameters.iter().map(|parameter| parameter.1));
    for (support, &argument) in supports.zip(arguments) {
        let (low, high) = ends(support);
        log = between(graph, low, argument, high, log);
    }
    log
}

/// Those that do not depend on a distribution's parameters.
pub fn ends(support: Support) -> (Option<Id>, Option<Id>) {
    match support {
        Support::Real | Support::Between => (None, None),
        Support::Unit | Support::Binary => (Some(ZERO), Some(ONE)),
        _ => (Some(ZERO), None),
    }
}

/// `log` where the value lies between its bounds, and otherwise −∞.
pub fn between(graph: &mut Graph, low: Option<Id>, value: Id, high: Option<Id>, log: Id) -> Id {
    let pairs = [low.map(|low| (low, value)), high.map(|high| (value, high))];
    pairs.into_iter().flatten().fold(log, |log, (below, above)| {
        let holds = graph.apply(Op::AtMost, below, above);
        graph.apply(Op::Within, holds, log)
    })
}
