//! Writes a model's lines into a graph.

use super::expression::{self, Writer};
use super::graph::{Graph, Id, ZERO, entry};
use super::laws;
use super::scope::{Meaning, Quantity, Scope, Shape, Source, Term};
use crate::language::distributions::Support;
use crate::language::model::{Law, Part};
use crate::language::syntax::Node;
use crate::language::{Mistake, Op};
use crate::math;

/// What the graph's inputs are.
#[derive(Clone, Copy, PartialEq)]
pub enum Inputs {
    /// Any real numbers, which are mapped into the parameters' supports.
    Unconstrained,
    /// The parameters themselves.
    OwnScale,
}

/// The rows of the table for which an expression is worked out. One row stands for each group.
pub struct Frame {
    pub rows: Vec<u32>,
    /// What each column and lag, and each definition by row, is here, as far as that has been needed.
    pub data: Vec<((usize, usize), Id)>,
    definitions: Vec<(usize, Id)>,
}

impl Frame {
    pub fn new(rows: Vec<u32>) -> Self {
        Self { rows, data: Vec::new(), definitions: Vec::new() }
    }
}

/// One parameter, or one for each group.
pub struct Block {
    pub quantity: usize,
    pub first: usize,
    pub length: usize,
    pub input: Id,
    pub value: Id,
    /// Of its prior.
    pub arguments: Vec<Id>,
    pub lower: Option<Id>,
    pub upper: Option<Id>,
}

pub struct Lowering<'a> {
    scope: &'a Scope,
    pub graph: Graph,
    /// Of each quantity that is not by row.
    pub values: Vec<Id>,
    /// Each after those that it depends on.
    pub blocks: Vec<Block>,
    /// For each block, the log of the Jacobian; or on the parameters' own scale, −∞ out of bounds.
    corrections: Vec<Id>,
    /// What each mention stands for, in the expression at hand.
    names: Vec<Id>,
    /// A prior of unknown spread then gains nothing by being narrow: its height at its centre is always 1.
    pub is_widened: bool,
    /// A comparison depends on a parameter.
    pub may_jump: bool,
}

impl<'a> Lowering<'a> {
    pub fn new(scope: &'a Scope, inputs: Inputs) -> Self {
        let mut lowering = Self {
            scope,
            graph: Graph::new(scope.dimension),
            values: vec![ZERO; scope.quantities.len()],
            blocks: Vec::new(),
            corrections: Vec::new(),
            is_widened: false,
            may_jump: false,
            names: vec![ZERO; scope.meanings.len()],
        };
        for &index in &scope.order {
            let quantity = &scope.quantities[index];
            lowering.values[index] = match &quantity.source {
                _ if matches!(quantity.uses.shape, Shape::Rows(_)) => continue,
                Source::Value(node) => lowering.node(node, &mut lowering.frame_of(quantity)),
                Source::Prior { .. } => lowering.add_block(index, inputs),
            };
        }
        lowering
    }

    fn frame_of(&self, quantity: &Quantity) -> Frame {
        Frame::new(match quantity.uses.shape {
            Shape::Groups(grouping) => self.scope.groupings[grouping].first_rows.clone(),
            _ => vec![0],
        })
    }

    pub fn node(&mut self, node: &Node, frame: &mut Frame) -> Id {
        let mentions = node.mentions();
        // A definition that is written on the way has its own use for `names`.
        let values: Vec<Id> =
            mentions.iter().map(|&mention| self.mention(mention, frame)).collect();
        mentions.into_iter().zip(values).for_each(|(mention, value)| self.names[mention] = value);
        let mut writer = Writer::new(&mut self.graph, &self.names);
        let value = writer.node(node);
        self.may_jump |= writer.edges.iter().any(|&edge| !writer.graph.is_constant(edge));
        value
    }

    pub fn nodes(&mut self, nodes: &[Node], frame: &mut Frame) -> Vec<Id> {
        nodes.iter().map(|node| self.node(node, frame)).collect()
    }

    fn mention(&mut self, mention: usize, frame: &mut Frame) -> Id {
        match self.scope.model.mentions[mention].part {
            _ if self.graph.is_too_large() => ZERO,
            Part::Summary(_) => {
                let value = self.summary(mention);
                self.graph.number(value)
            }
            _ => self.in_frame(mention, frame),
        }
    }

    /// The value of a mention such as `mean(x)`.
    pub fn summary(&mut self, mention: usize) -> f64 {
        let scope = self.scope;
        let rows = match scope.meanings[mention] {
            Meaning::Data(column) => scope.complete_rows(scope.columns[column].values.len()).into(),
            Meaning::Quantity(quantity) => scope.rows_of(&scope.quantities[quantity].uses),
            _ => Vec::new(),
        };
        let column = self.in_frame(mention, &mut Frame::new(rows));
        let values = self.graph.values(column).unwrap_or_default();
        match scope.model.mentions[mention].part {
            Part::Summary("mean") => math::mean(&values),
            Part::Summary("sd") => math::variance(&values).sqrt(),
            Part::Summary("max") => math::largest(&values),
            _ => values.iter().copied().fold(f64::INFINITY, f64::min),
        }
    }

    fn in_frame(&mut self, mention: usize, frame: &mut Frame) -> Id {
        let scope = self.scope;
        let groups = |grouping: usize| {
            frame.rows.iter().map(move |&row| scope.groupings[grouping].of_row[row as usize])
        };
        let (quantity, entries): (usize, Vec<u32>) = match scope.meanings[mention] {
            Meaning::Number(value) => return self.graph.number(value),
            Meaning::Data(column) => {
                return self.data(column, &scope.model.mentions[mention].part, frame);
            }
            Meaning::Indicator { grouping, level, is_equal } => {
                return self.graph.column(
                    groups(grouping).map(|group| f64::from((group == level) == is_equal)).collect(),
                );
            }
            Meaning::Entry { quantity, level } => (quantity, vec![level]),
            Meaning::ByGroup { quantity, grouping, ref levels } => {
                (quantity, groups(grouping).map(|group| levels[group as usize]).collect())
            }
            Meaning::Quantity(quantity) => match scope.quantities[quantity].uses.shape {
                Shape::Single => return self.values[quantity],
                Shape::Groups(grouping) => (quantity, groups(grouping).collect()),
                Shape::Rows(_) => return self.definition(quantity, frame),
            },
        };
        self.graph.pick(self.values[quantity], &entries)
    }

    fn definition(&mut self, quantity: usize, frame: &mut Frame) -> Id {
        if let Some(known) = frame.definitions.iter().find(|known| known.0 == quantity) {
            return known.1;
        }
        let value = self.node(self.scope.quantities[quantity].nodes()[0], frame);
        frame.definitions.push((quantity, value));
        value
    }

    pub fn data(&mut self, column: usize, part: &Part, frame: &mut Frame) -> Id {
        let values = &self.scope.columns[column].values;
        let lag = if let Part::Lag(lag) = *part { lag } else { 0 };
        if let Some(known) = frame.data.iter().find(|known| known.0 == (column, lag)) {
            return known.1;
        }
        let id =
            self.graph.column(frame.rows.iter().map(|&row| values[row as usize - lag]).collect());
        frame.data.push(((column, lag), id));
        id
    }

    fn add_block(&mut self, index: usize, inputs: Inputs) -> Id {
        let quantity = &self.scope.quantities[index];
        let Source::Prior { law, lower, upper, first } = &quantity.source else { return ZERO };
        let (frame, length) = (&mut self.frame_of(quantity), self.scope.length(quantity));
        let [arguments, mut lower, mut upper] =
            [&law.arguments, lower, upper].map(|nodes| self.nodes(nodes, frame));
        let (low, high) = match law.distribution.support {
            Support::Between => (Some(arguments[0]), Some(arguments[1])),
            support => expression::ends(support),
        };
        lower.extend(low);
        upper.extend(high);

        let graph = &mut self.graph;
        let lower = lower.into_iter().reduce(|a, b| graph.apply(Op::Max, a, b));
        let upper =
            Some(upper).filter(|all| !all.is_empty()).map(|all| expression::least(graph, &all));
        let [lower, upper] = [(lower, f64::NEG_INFINITY), (upper, f64::INFINITY)]
            .map(|(bound, open)| bound.filter(|&bound| graph.value(bound) != Some(open)));
        let input = graph.input(*first, length);
        let (value, correction) = match inputs {
            Inputs::Unconstrained => constrained(graph, input, lower, upper),
            Inputs::OwnScale => (input, expression::between(graph, lower, input, upper, ZERO)),
        };
        let low = lower.map_or(f64::NEG_INFINITY, |lower| graph.range(lower).0);
        graph.promise(value, (low, upper.map_or(f64::INFINITY, |upper| graph.range(upper).1)));
        self.corrections.push(correction);
        self.blocks.push(Block {
            quantity: index,
            first: *first,
            length,
            input,
            value,
            arguments,
            lower,
            upper,
        });
        value
    }

    /// With the corrections, and with any term that has no data in it.
    pub fn log_prior(&mut self) -> Result<Id, Mistake> {
        let mut parts = Vec::new();
        for (block, &correction) in self.blocks.iter().zip(&self.corrections) {
            let quantity = &self.scope.quantities[block.quantity];
            let Source::Prior { law, .. } = &quantity.source else { continue };
            let at = self.scope.model.mentions[quantity.mention].span.start;
            check_arguments(&self.graph, law, &block.arguments, &self.frame_of(quantity).rows)
                .map_err(|why| Mistake::new(at, why))?;
            if let (Some(lower), Some(upper)) = (block.lower, block.upper) {
                let width = self.graph.subtract(upper, lower);
                if self
                    .graph
                    .values(width)
                    .is_some_and(|widths| !widths.iter().all(|&width| width > 0.0))
                {
                    return Err(self.scope.fault(
                        quantity.mention,
                        "has no room between its lower and its upper bound.",
                    ));
                }
            }
            let mut arguments = [&[block.value], &block.arguments[..]].concat();
            let mut log = expression::log_density(&mut self.graph, law.distribution, &arguments);
            if self.is_widened && self.scope.has_unknown_spread(law) {
                arguments[0] =
                    expression::expand(&mut self.graph, laws::centre(law.distribution), &arguments);
                let mut at_centre =
                    expression::log_density(&mut self.graph, law.distribution, &arguments);
                // A positive parameter moves on the scale of its log.
                if law.distribution.support != Support::Real {
                    at_centre =
                        expression::expand(&mut self.graph, "a+log(b)", &[at_centre, arguments[0]]);
                }
                log = self.graph.subtract(log, at_centre);
            }
            let log = self.graph.add(log, correction);
            parts.push(self.graph.sum(log, block.length));
        }
        parts.push(self.log_terms(false)?);
        Ok(self.graph.add_all(&parts))
    }

    pub fn log_likelihood(&mut self) -> Result<Id, Mistake> {
        self.log_terms(true)
    }

    fn log_terms(&mut self, of_data: bool) -> Result<Id, Mistake> {
        let mut parts = Vec::new();
        for term in self.scope.terms.iter().filter(|term| term.has_data() == of_data) {
            if self.graph.is_too_large() {
                break;
            }
            let frame = &mut Frame::new(self.scope.rows_of(&term.uses));
            let log = self.log_term(term, frame).map_err(|why| Mistake::new(term.at, why))?;
            parts.push(self.graph.sum(log, frame.rows.len()));
        }
        Ok(self.graph.add_all(&parts))
    }

    /// For each row of the frame. An error is a sentence.
    pub fn log_term(&mut self, term: &Term, frame: &mut Frame) -> Result<Id, String> {
        let outcome = self.node(&term.node, frame);
        let Some(law) = &term.law else { return Ok(outcome) };
        let arguments = self.nodes(&law.arguments, frame);
        check_arguments(&self.graph, law, &arguments, &frame.rows)?;
        let known: Vec<_> = arguments.iter().map(|&argument| self.graph.values(argument)).collect();
        let outcomes = self.graph.values(outcome).unwrap_or_default();
        let rule = laws::Outcomes::of(law.distribution);
        for (index, &row) in frame.rows.iter().enumerate().filter(|_| !self.graph.is_too_large()) {
            let argument = |place: usize| Some(entry(known.get(place)?.as_ref()?, index));
            if let Some(allowed) = rule.refuse(entry(&outcomes, index), &argument) {
                let (name, value) = (
                    crate::text::quote(&self.scope.model.text_of(&term.node)),
                    laws::shown(entry(&outcomes, index)),
                );
                let (place, law) = (in_row(row, &frame.rows), law.distribution.name());
                return Err(format!(
                    "{name} is {value}{place}, outside the support of {law}: it must be {allowed}."
                ));
            }
        }
        Ok(expression::log_density(
            &mut self.graph,
            law.distribution,
            &[&[outcome], &arguments[..]].concat(),
        ))
    }
}

/// Stan's transforms, and the log of their Jacobian.
fn constrained(graph: &mut Graph, input: Id, lower: Option<Id>, upper: Option<Id>) -> (Id, Id) {
    let mut formula = |text| {
        expression::expand(graph, text, &[input, lower.unwrap_or(ZERO), upper.unwrap_or(ZERO)])
    };
    match (lower, upper) {
        (None, None) => (input, ZERO),
        (Some(_), None) => (formula("b+exp(a)"), input),
        (None, Some(_)) => (formula("c-exp(a)"), input),
        (Some(_), Some(_)) => {
            (formula("b+(c-b)*inv_logit(a)"), formula("log(c-b)-log1p_exp(-a)-log1p_exp(a)"))
        }
    }
}

fn in_row(row: u32, rows: &[u32]) -> String {
    if rows == [0] { String::new() } else { format!(" in row {}", row + 1) }
}

/// Those that the data and the constants decide.
fn check_arguments(graph: &Graph, law: &Law, arguments: &[Id], rows: &[u32]) -> Result<(), String> {
    for (&(name, support), &argument) in law.distribution.parameters.iter().zip(arguments) {
        let Some(values) = graph.values(argument).filter(|_| !graph.is_too_large()) else {
            continue;
        };
        let is_count = name == "n";
        let is_bad = |&value: &f64| !support.allows(value) || is_count && value.fract() != 0.0;
        if let Some(index) = values.iter().position(is_bad) {
            let place = if values.len() > 1 { in_row(rows[index], rows) } else { String::new() };
            let allowed = if is_count { Support::Count } else { support }.phrase();
            let (law, value) = (law.distribution.name(), laws::shown(values[index]));
            return Err(format!("the {name} of {law} must be {allowed}, not {value}{place}."));
        }
    }
    Ok(())
}

impl Term {
    pub fn has_data(&self) -> bool {
        self.law.is_some() || self.uses.shape != Shape::Single
    }
}
