//! Syntax tree → MathML, so that a user can see what her text was read as.

use super::distributions::Distribution;
use super::functions::Function;
use super::letters;
use super::model::{Mention, Model, Part, Says};
use super::print::Binding;
use super::syntax::{Factor, Form, Formula, Name, Node, Scale};
use crate::text::{self, escape};
use std::f64::consts::{E, PI};

const THIN_SPACE: &str = r#"<mspace width=".17em"></mspace>"#;
const SPACE: &str = r#"<mspace width=".3em"></mspace>"#;

/// Parameters that other programs define otherwise, and so are named where they are shown.
const NAMED_PARAMETERS: [&str; 6] = ["sd", "sdlog", "rate", "scale", "df", "precision"];

/// An exponent with more nodes than this is too much to raise.
const MOST_RAISED: usize = 6;

/// A sum inside exp or log with more nodes than this may be broken across lines.
const MOST_IN_A_LINE: usize = 16;

fn element(name: &str, contents: &str) -> String {
    format!("<{name}>{contents}</{name}>")
}

fn row(contents: &str) -> String {
    element("mrow", contents)
}

fn operator(symbol: &str) -> String {
    element("mo", &escape(symbol))
}

/// An operator that is spaced as one between two things, even at the start of a piece.
fn infix(symbol: &str) -> String {
    format!(r#"<mo form="infix">{symbol}</mo>"#)
}

fn word(text: &str) -> String {
    element("mtext", &escape(text))
}

/// Only brackets around something tall stretch, since stretched ones are loosely spaced.
fn fenced(open: &str, contents: &str, close: &str) -> String {
    let stretchy = contents.contains("<mfrac>") || contents.contains("<mtable");
    let fence = |mark| format!(r#"<mo stretchy="{stretchy}" lspace="0" rspace="0">{mark}</mo>"#);
    row(&format!("{}{}{}", fence(open), row(contents), fence(close)))
}

fn number(value: f64) -> String {
    match (value, text::exact(value).split_once('e')) {
        (E, _) => element("mi", "e"),
        (PI, _) => element("mi", "π"),
        (f64::INFINITY, _) => element("mi", "∞"),
        (_, Some((digits, power))) => {
            let power =
                element("msup", &(element("mn", "10") + &element("mn", &power.replace('-', "−"))));
            if digits == "1" {
                power
            } else {
                row(&(element("mn", digits) + &operator("×") + &power))
            }
        }
        _ => element("mn", &text::exact(value)),
    }
}

fn name(name: &Name) -> String {
    if let Some((stem, index)) = name.symbol.split_once('[') {
        return element("msub", &(element("mi", &escape(stem)) + &word(index)));
    } else if name.key.is_empty() {
        return element("mi", &escape(&name.symbol));
    }
    let (stem, subscript) = letters::parts(&name.key);
    let stem = element("mi", &escape(&name.symbol[..stem.len()]));
    if subscript.is_empty() { stem } else { element("msub", &(stem + &word(subscript))) }
}

fn size(node: &Node) -> usize {
    1 + node.children().into_iter().map(size).sum::<usize>()
}

/// Whether it starts with a digit, so that it cannot just stand beside the factor before it.
fn starts_with_digit(node: &Node) -> bool {
    match node {
        Node::Number(value) => ![E, PI].contains(value),
        Node::Power { base, .. } => starts_with_digit(base),
        Node::Product(_) => true,
        _ => node.is_condition(),
    }
}

impl Formula {
    /// "p(x) ∝ …", as several `<math>` elements, between which a line may break.
    pub fn to_mathml(&self) -> String {
        let variables: Vec<String> = self.variables.iter().map(name).collect();
        let variables = fenced("(", &variables.join(&operator(",")), ")");
        let (left, relation) = match self.form {
            Form::Density => (element("mi", "p"), "∝"),
            Form::LogDensity => (element("mi", "log") + THIN_SPACE + &element("mi", "p"), "="),
            Form::Energy => (element("mi", "U"), "="),
        };
        let mut pieces = vec![left + &variables + &infix(relation)];
        match &self.body {
            Node::Sum(terms) => pieces.extend(self.terms(terms)),
            Node::Product(factors)
                if factors.iter().all(|factor| !factor.divides) && !self.body.is_negated() =>
            {
                pieces.extend(
                    self.factors(&factors.iter().map(|factor| &factor.node).collect::<Vec<_>>()),
                );
            }
            Node::Call { function, arguments }
                if let ("exp" | "log", [Node::Sum(terms)]) = (function.name(), &arguments[..])
                    && size(&arguments[0]) > MOST_IN_A_LINE =>
            {
                let bracket = |mark| {
                    format!(
                        r#"<mo minsize="1.8em" maxsize="1.8em" lspace="0" rspace="0">{mark}</mo>"#
                    )
                };
                pieces.push(word(function.name()) + &bracket("["));
                pieces.extend(self.terms(terms));
                pieces.push(bracket("]"));
            }
            body => pieces.push(self.set(body, Binding::Choice)),
        }
        for condition in &self.conditions {
            let last = pieces.len() - 1;
            pieces[last] += &(operator(",") + SPACE);
            pieces.push(self.set(condition, Binding::Any));
        }
        pieces.iter().map(|piece| format!(r#"<math displaystyle="true">{piece}</math>"#)).collect()
    }

    /// In brackets if it binds less tightly than `least`.
    fn set(&self, node: &Node, least: Binding) -> String {
        if node.is_condition() && !matches!(node, Node::Product(_)) && least > Binding::Comparison {
            return row(&(String::from(r#"<mn class="indicator">1</mn>"#)
                + &fenced("[", &self.set(node, Binding::Choice), "]")));
        }
        let joined = |nodes: &[Node], joint: &str, least| {
            let parts: Vec<String> = nodes.iter().map(|node| self.set(node, least)).collect();
            parts.join(&format!("{SPACE}{}{SPACE}", word(joint)))
        };
        let contents = match node {
            Node::Number(value) => number(*value),
            Node::Variable(index) => name(&self.variables[*index]),
            Node::Letter(key) => {
                self.letters.iter().filter(|letter| letter.key == *key).map(name).collect()
            }
            Node::Negative(_) | Node::Product(_) if node.is_negated() => {
                operator("−") + &self.unsigned(node)
            }
            Node::Negative(_) | Node::Product(_) => self.unsigned(node),
            Node::Sum(terms) => self.terms(terms).concat(),
            Node::Power { base, exponent } => self.power(base, exponent),
            Node::Comparison { first, rest } => {
                rest.iter().fold(self.set(first, Binding::Sum), |all, (relation, node)| {
                    all + &operator(&relation.symbol().to_string()) + &self.set(node, Binding::Sum)
                })
            }
            Node::All(nodes) => joined(nodes, "and", Binding::Comparison),
            Node::Any(nodes) => joined(nodes, "or", Binding::All),
            Node::Choice { .. } => self.cases(node),
            Node::Call { function, arguments } => self.call(function, arguments),
            Node::Density { distribution, arguments, scale } => {
                self.density(distribution, arguments, *scale)
            }
        };
        let binding = if node.is_negated() { Binding::Sum } else { node.binding() };
        if binding < least { fenced("(", &contents, ")") } else { row(&contents) }
    }

    /// Each with its sign.
    fn terms(&self, terms: &[Node]) -> Vec<String> {
        let term = |(index, node): (usize, &Node)| match (index, node.is_negated()) {
            (0, false) => self.set(node, Binding::Product),
            (0, true) => self.set(node, Binding::Sum),
            (_, false) => infix("+") + &self.set(node, Binding::Product),
            (_, true) => infix("−") + &self.unsigned(node),
        };
        terms.iter().enumerate().map(term).collect()
    }

    /// A product or a negative, without any minus sign in front.
    fn unsigned(&self, node: &Node) -> String {
        let factors: &[Factor] = match node {
            Node::Product(factors) => factors,
            Node::Negative(inner) => return self.set(inner, Binding::Product),
            _ => return self.set(node, Binding::Product),
        };
        let mut nodes: Vec<&Node> = factors.iter().map(|factor| &factor.node).collect();
        if let Node::Negative(inner) = nodes[0] {
            nodes[0] = inner;
        }
        // Each run of divisors makes a fraction with the factors just before it.
        let (mut parts, mut rest) = (Vec::new(), 0);
        while rest < nodes.len() {
            let run = |from: usize, divides: bool| {
                from + factors[from..].iter().take_while(|f| f.divides == divides).count()
            };
            let bar = run(rest, false);
            let (above, below) = (&nodes[rest..bar], &nodes[bar..run(bar, true)]);
            let side = |nodes: &[&Node]| match nodes {
                [only] => {
                    self.set(only, if only.is_condition() { Binding::Sum } else { Binding::Choice })
                }
                _ => row(&self.factors(nodes).concat()),
            };
            let needs_dot = rest > 0 && (!below.is_empty() || starts_with_digit(above[0]));
            parts.push(if needs_dot {
                operator("⋅")
            } else if rest > 0 {
                THIN_SPACE.into()
            } else {
                String::new()
            });
            parts.push(if below.is_empty() {
                self.factors(above).concat()
            } else {
                element("mfrac", &(side(above) + &side(below)))
            });
            rest += above.len() + below.len();
        }
        parts.concat()
    }

    /// Each but the first with what sets it apart from the one before.
    fn factors(&self, nodes: &[&Node]) -> Vec<String> {
        let factor = |(index, node): (usize, &&Node)| {
            let joint = if index == 0 {
                String::new()
            } else if starts_with_digit(node) || matches!(nodes[index - 1], Node::Density { .. }) {
                infix("⋅")
            } else {
                THIN_SPACE.into()
            };
            joint + &self.set(node, Binding::Product)
        };
        nodes.iter().enumerate().map(factor).collect()
    }

    fn power(&self, base: &Node, exponent: &Node) -> String {
        let is_simple = match base {
            Node::Number(value) => !text::exact(*value).contains('e'),
            Node::Call { function, .. } => function.name() == "abs",
            Node::Density { .. } => false,
            _ => true,
        };
        let set = self.set(base, Binding::Atom);
        let base = if is_simple { set } else { fenced("(", &set, ")") };
        element("msup", &(base + &self.exponent(exponent)))
    }

    /// A lone quotient is set with a slash, since a raised fraction is too small to read.
    fn exponent(&self, node: &Node) -> String {
        if let Node::Product(factors) = node
            && let [above, Factor { divides: true, node: below }] = &factors[..]
        {
            let least = if above.node.is_negated() { Binding::Sum } else { Binding::Product };
            let slash = r#"<mo lspace="0" rspace="0" stretchy="false">/</mo>"#;
            return row(&(self.set(&above.node, least) + slash + &self.set(below, Binding::Power)));
        }
        self.set(node, if node.is_condition() { Binding::Sum } else { Binding::Choice })
    }

    fn cases(&self, mut node: &Node) -> String {
        let line = |value: &Node, when: String| {
            element(
                "mtr",
                &(element("mtd", &self.set(value, Binding::Sum)) + &element("mtd", &when)),
            )
        };
        let mut lines = String::new();
        while let Node::Choice { condition, yes, no } = node {
            lines += &line(yes, word("if") + SPACE + &self.set(condition, Binding::Any));
            node = no;
        }
        operator("{") + &element("mtable", &(lines + &line(node, word("otherwise"))))
    }

    fn argument(&self, node: &Node) -> String {
        self.set(node, if node.is_condition() { Binding::Sum } else { Binding::Choice })
    }

    fn call(&self, function: &Function, arguments: &[Node]) -> String {
        let first = &arguments[0];
        let title = match function.name() {
            "exp" if size(first) <= MOST_RAISED => {
                return element("msup", &(number(E) + &self.exponent(first)));
            }
            "sqrt" => return element("msqrt", &self.argument(first)),
            "abs" => return fenced("|", &self.argument(first), "|"),
            "factorial" => return self.set(first, Binding::Atom) + &operator("!"),
            "gamma" => word("Γ"),
            "Phi" => word("Φ"),
            "beta" => word("B"),
            "lgamma" => word("log") + THIN_SPACE + &word("Γ"),
            "lbeta" => word("log") + THIN_SPACE + &word("B"),
            name => word(name),
        };
        // An optional argument is named, and left out while it has its default.
        let argument = |(index, node): (usize, &Node)| {
            let Some((name, default)) =
                function.arguments.get(index).and_then(|a| a.split_once('='))
            else {
                return Some(self.argument(node));
            };
            let is_default = *node == Node::Number(f64::from(matches!(default, "1" | "TRUE")));
            (!is_default).then(|| labelled(name, &self.argument(node)))
        };
        let arguments: Vec<String> = arguments.iter().enumerate().filter_map(argument).collect();
        title + &fenced("(", &arguments.join(&operator(",")), ")")
    }

    /// Each with its name, where other programs would mean something else by it.
    fn parameters(&self, distribution: &Distribution, arguments: &[Node]) -> Vec<String> {
        let parameter = |((name, _), node): (&(&str, _), &Node)| {
            let value = self.argument(node);
            if NAMED_PARAMETERS.contains(name) { labelled(name, &value) } else { value }
        };
        distribution.parameters.iter().zip(arguments).map(parameter).collect()
    }

    fn density(&self, distribution: &Distribution, arguments: &[Node], scale: Scale) -> String {
        let parameters = self.parameters(distribution, &arguments[1..]);
        let bar = if parameters.is_empty() {
            ""
        } else {
            r#"<mo stretchy="false" lspace=".2em" rspace=".2em">|</mo>"#
        };
        let inside = self.argument(&arguments[0]) + bar + &parameters.join(&operator(","));
        let log = if scale == Scale::Log { word("log") + THIN_SPACE } else { String::new() };
        log + &word(distribution.title) + &fenced("(", &inside, ")")
    }
}

/// Of a longer model, or column, only the beginning is set.
const MOST_STATEMENTS: usize = 24;
const MOST_ENTRIES: usize = 5;

/// It has no key, and its subscript follows a bracket.
fn in_model(mention: &Mention) -> Name {
    let is_plain = mention.name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    let is_a_letter = is_plain
        && letters::leading(&mention.name).is_some_and(|found| found.length == mention.name.len());
    let stem = if is_a_letter { letters::symbol(&mention.name) } else { mention.name.clone() };
    let symbol = match &mention.part {
        Part::Whole => stem,
        Part::Index(index) => format!("{stem}[{index}"),
        Part::Lag(lag) => format!("{stem}[t−{lag}"),
        Part::Summary(_) | Part::Compared { .. } => mention.text(),
    };
    Name { key: String::new(), symbol }
}

impl Model {
    /// One `<math>` element for each statement.
    pub fn to_mathml(&self) -> String {
        let printer = self.printer(in_model);
        let list = |nodes: &[Node]| {
            nodes
                .iter()
                .map(|node| printer.set(node, Binding::Any))
                .collect::<Vec<_>>()
                .join(&operator(","))
        };
        let statement = |says: &Says| match says {
            Says::Follow { outcomes, law, bounds } => {
                let parameters =
                    printer.parameters(law.distribution, &law.arguments).join(&operator(","));
                let bounds = if bounds.is_empty() {
                    String::new()
                } else {
                    operator(",") + SPACE + &list(bounds)
                };
                list(outcomes)
                    + &infix("∼")
                    + &word(law.distribution.title)
                    + &fenced("(", &parameters, ")")
                    + &bounds
            }
            Says::Define { name: defined, value, .. } => {
                name(&printer.variables[*defined])
                    + &infix("=")
                    + &printer.set(value, Binding::Choice)
            }
            Says::Column { name: defined, entries } => {
                let some: Vec<&str> = entries
                    .iter()
                    .take(MOST_ENTRIES)
                    .map(|entry| &entry.0[..])
                    .chain((entries.len() > MOST_ENTRIES).then_some("…"))
                    .collect();
                name(&printer.variables[*defined])
                    + &infix("=")
                    + &word(&some.join(", ").replace('-', "−"))
            }
            Says::Target(node) => {
                word("target") + &infix("+=") + &printer.set(node, Binding::Choice)
            }
        };
        let shown = self.statements.iter().take(MOST_STATEMENTS).map(|line| statement(&line.says));
        shown
            .chain((self.statements.len() > MOST_STATEMENTS).then(|| word("…")))
            .map(|line| element("math", &line))
            .collect()
    }
}

fn labelled(name: &str, value: &str) -> String {
    format!(r#"<mtext class="role">{name}</mtext>{THIN_SPACE}{value}"#)
}
