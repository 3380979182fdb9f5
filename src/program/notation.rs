//! A syntax tree as R or Python. What the language lacks becomes a helper, from the tables' own definitions.

use super::Language;
use crate::language::distributions::{Distribution, Spelling};
use crate::language::functions::{Function, Meaning};
use crate::language::syntax::{Factor, Node, Relation, Scale};
use crate::language::{self, Binding};
use crate::text;
use std::f64::consts::PI;

/// Both R and NumPy have these, and R has the others.
const IN_BOTH: &str = "exp log sqrt sin cos tan sinh cosh tanh log2 log10 log1p expm1 sign abs";
const IN_R: &str = "max min atan asin acos gamma lgamma beta lbeta choose lchoose factorial lfactorial pnorm plogis";
/// R has no such density, or one that refuses a count that a slider has left between two.
const NOT_IN_R: &str = "dlaplace dbinom dpois";

fn lists(names: &str, name: &str) -> bool {
    names.split(' ').any(|listed| listed == name)
}

pub struct Notation {
    pub language: Language,
    /// What each variable is called.
    pub variables: Vec<String>,
    /// Whether the density may be too small or large for a number, so that its log is taken term by term.
    pub is_extreme: bool,
    /// Each name with its definition, after those that it uses.
    pub helpers: Vec<(String, String)>,
    /// What a, b, c, d and f are called inside a helper.
    arguments: Vec<&'static str>,
}

/// A name that neither language keeps for itself.
pub fn letter(key: &str) -> String {
    if lists("lambda gamma pi", key) { format!("{key}_") } else { key.into() }
}

impl Notation {
    pub fn new(language: Language) -> Self {
        let (variables, helpers, arguments) = Default::default();
        Self { language, variables, is_extreme: false, helpers, arguments }
    }

    pub fn text(&mut self, node: &Node) -> String {
        self.at_least(node, Binding::Choice)
    }

    fn list(&mut self, nodes: &[Node]) -> String {
        nodes.iter().map(|node| self.text(node)).collect::<Vec<_>>().join(", ")
    }

    /// In brackets if it binds less tightly than `least`.
    pub fn at_least(&mut self, node: &Node, least: Binding) -> String {
        let language = self.language;
        let text = match node {
            Node::Number(PI) => language.pick("pi", "np.pi").into(),
            Node::Number(f64::INFINITY) => language.pick("Inf", "np.inf").into(),
            Node::Number(value) => text::exact(*value),
            Node::Variable(index) => self.variables[*index].clone(),
            Node::Letter(key) => match "abcdf".find(&key[..]).and_then(|at| self.arguments.get(at))
            {
                Some(&name) => name.into(),
                None => letter(key),
            },
            Node::Negative(inner) => format!("-{}", self.at_least(inner, Binding::Power)),
            Node::Sum(terms) => {
                let terms: Vec<String> =
                    terms.iter().map(|term| self.at_least(term, Binding::Product)).collect();
                terms.join(" + ").replace("+ -", "- ")
            }
            // A false indicator makes the product 0, even if the rest is undefined.
            Node::Product(factors)
                if let Some(place) = factors.iter().position(Factor::is_indicator) =>
            {
                let mut rest = factors.clone();
                let holds = rest.remove(place).node;
                let rest = self.product(&rest);
                return self.choice(&[holds], &rest, "0");
            }
            Node::Product(factors) => self.product(factors),
            Node::Power { base, exponent } => {
                let base = self.at_least(base, Binding::Atom);
                base + language.pick("^", "**") + &self.at_least(exponent, Binding::Atom)
            }
            Node::Comparison { .. } | Node::All(_) | Node::Any(_) => {
                return format!("{}({})", language.pick("", "float"), self.condition(node));
            }
            Node::Choice { condition, yes, no } => {
                let [yes, no] = [yes, no].map(|node| self.text(node));
                return self.choice(std::slice::from_ref(condition), &yes, &no);
            }
            Node::Call { function, arguments } => self.call(function, arguments),
            Node::Density { distribution, arguments, scale } => {
                let arguments = self.list(arguments);
                self.density(distribution, &arguments, *scale)
            }
        };
        if node.binding() < least { format!("({text})") } else { text }
    }

    pub fn product(&mut self, factors: &[Factor]) -> String {
        let mut text = String::from("1");
        for Factor { divides, node } in factors {
            text += if *divides { " / " } else { " * " };
            text += &self.at_least(node, Binding::Sign);
        }
        text.strip_prefix("1 * ").unwrap_or(&text).into()
    }

    fn condition(&mut self, node: &Node) -> String {
        let and = self.language.pick(" & ", " and ");
        let mut parts = Vec::new();
        match node {
            Node::Comparison { first, rest } => {
                let mut left = self.at_least(first, Binding::Sum);
                for (relation, node) in rest {
                    let sign = match relation {
                        Relation::Below => "<",
                        Relation::AtMost => "<=",
                        Relation::Above => ">",
                        Relation::AtLeast => ">=",
                        Relation::Equal => "==",
                        Relation::Unequal => "!=",
                    };
                    let right = self.at_least(node, Binding::Sum);
                    parts.push(format!("{left} {sign} {right}"));
                    left = right;
                }
            }
            Node::All(nodes) => parts.extend(nodes.iter().map(|node| self.condition(node))),
            Node::Any(nodes) => {
                parts.extend(nodes.iter().map(|node| self.condition(node)));
                return format!("({})", parts.join(self.language.pick(" | ", " or ")));
            }
            number => return format!("{} > 0", self.at_least(number, Binding::Sum)),
        }
        parts.join(and)
    }

    fn choice(&mut self, conditions: &[Node], yes: &str, no: &str) -> String {
        let holds = self.condition(&Node::All(conditions.into()));
        match self.language {
            Language::R => format!("ifelse({holds}, {yes}, {no})"),
            Language::Python => format!("({yes} if {holds} else {no})"),
        }
    }

    /// A log that is −∞ unless the conditions hold.
    pub fn within(&mut self, conditions: &[Node], log: String) -> String {
        match conditions {
            [] => log,
            _ => self.choice(conditions, &log, self.language.pick("-Inf", "-np.inf")),
        }
    }

    /// The log of a density, without an exp that it would only undo.
    pub fn log_of(&mut self, node: &Node) -> Node {
        let call = |name: &str, arguments: Vec<Node>| match Function::named(name) {
            Some(function) => Node::Call { function, arguments },
            None => node.clone(),
        };
        let is_split = self.is_extreme && !node.children().iter().any(|part| part.is_negated());
        match node {
            Node::Call { function, arguments } if function.name() == "exp" => arguments[0].clone(),
            Node::Density { distribution, arguments, scale: Scale::Density } => {
                Node::Density { distribution, arguments: arguments.clone(), scale: Scale::Log }
            }
            Node::Sum(terms) if is_split => {
                call("logsumexp", terms.iter().map(|term| self.log_of(term)).collect())
            }
            Node::Product(factors) if is_split => {
                let term = |factor: &Factor| match self.log_of(&factor.node) {
                    log if factor.divides => Node::Negative(log.into()),
                    log => log,
                };
                Node::Sum(factors.iter().map(term).collect())
            }
            Node::Power { base, exponent } if self.is_extreme => {
                let is_even = exponent.number().is_some_and(|power| power % 2.0 == 0.0);
                let base = if is_even { call("abs", vec![*base.clone()]) } else { *base.clone() };
                let factors = [*exponent.clone(), call("log", vec![base])];
                Node::Product(factors.map(|node| Factor { divides: false, node }).into())
            }
            _ => call("log", vec![node.clone()]),
        }
    }

    fn call(&mut self, function: &Function, arguments: &[Node]) -> String {
        let (name, language) = (function.name(), self.language);
        match (name, arguments) {
            ("if", [holds, yes, no]) => {
                let [yes, no] = [yes, no].map(|node| self.text(node));
                return self.choice(std::slice::from_ref(holds), &yes, &no);
            }
            ("log", [sum @ Node::Sum(_)])
                if let log @ Node::Call { function, .. } = &self.log_of(sum)
                    && function.name() != name =>
            {
                return self.text(log);
            }
            ("logsumexp", [first @ .., last]) if first.len() > 1 => {
                let inner = self.call(function, first);
                return format!("{name}({inner}, {})", self.text(last));
            }
            _ => {}
        }
        let list = self.list(arguments);
        let definition = match (name, &function.meaning) {
            _ if lists(IN_BOTH, name) => {
                return format!("{}{name}({list})", language.pick("", "np."));
            }
            _ if language == Language::R && lists(IN_R, name) || lists("max min", name) => {
                return format!("{name}({list})");
            }
            ("atan", _) => return format!("np.arctan({list})"),
            ("lgamma", _) => return format!("special.gammaln({list})"),
            ("log_Phi", _) if language == Language::R => {
                return format!("pnorm({list}, log.p = TRUE)");
            }
            ("log_Phi", _) => return format!("special.log_ndtr({list})"),
            ("erf", _) => "2Phi(sqrt(2)*a)-1",
            ("xlogy", _) => "(abs(a)<=0 and b>=0)?0:a*log(b)",
            ("xlog1py", _) => "(abs(a)<=0 and b>=-1)?0:a*log1p(b)",
            (_, Meaning::Defined(definition)) => definition,
            _ => "max(a,b)+log1p(exp(-abs(a-b)))",
        };
        self.define(name, ["a", "b", "c", "d", "f"][..arguments.len()].into(), definition);
        format!("{name}({list})")
    }

    /// `arguments` are written out, with the outcome first.
    pub fn density(
        &mut self,
        distribution: &Distribution,
        arguments: &str,
        scale: Scale,
    ) -> String {
        let is_shifted_t = distribution.name() == "student_t" && distribution.parameters.len() == 3;
        let in_r = distribution.in_r.as_ref().filter(|r| !lists(NOT_IN_R, r.name) && !is_shifted_t);
        if let Some(r) = in_r.filter(|_| self.language == Language::R) {
            let log = if scale == Scale::Log { ", log = TRUE" } else { "" };
            return format!("{}({arguments}{log})", r.name);
        }
        let name = format!("log_{}", if is_shifted_t { "shifted_t" } else { distribution.name() });
        self.define(&name, distribution.arguments(Spelling::Plain), distribution.log_density);
        match scale {
            Scale::Log => format!("{name}({arguments})"),
            Scale::Density => format!("{}exp({name}({arguments}))", self.language.pick("", "np.")),
        }
    }

    fn define(&mut self, name: &str, arguments: Vec<&'static str>, definition: &'static str) {
        if self.helpers.iter().any(|helper| helper.0 == name) {
            return;
        }
        let (list, (body, conditions)) = (arguments.join(", "), language::definition(definition));
        let outer = std::mem::replace(&mut self.arguments, arguments);
        let body = self.text(&body);
        let body = self.within(&conditions, body);
        self.arguments = outer;
        self.helpers.push((name.into(), self.language.function(name, &list, &body)));
    }
}
