//! What a formula looks as if it was meant to be, whatever it was given as.

use super::compiled::Compiled;
use super::functions::Meaning;
use super::syntax::{Form, Formula, Node, Scale};
use super::tape::Op;
use crate::math;

impl Formula {
    /// Whether it is made of named densities in a way that leaves no doubt of its scale, as
    /// `dbeta(x, 8, 4)` is a density and `dbeta(x, 8, 4, log = TRUE)` is not.
    pub fn evident_scale(&self) -> Option<Scale> {
        let is_log = |node: &Node| matches!(node, Node::Density { scale: Scale::Log, .. });
        if is_named_density(&self.body) {
            Some(Scale::Density)
        } else {
            self.body.terms().iter().all(is_log).then_some(Scale::Log)
        }
    }

    /// The form that it more likely has, if that is not the one that it was given.
    pub fn likelier_form(&self, letter: &dyn Fn(&str) -> f64) -> Option<Form> {
        if !self.body.varies() {
            return None;
        }
        let terms = self.body.terms();
        // Read as a log-density, the value is that of the text itself.
        let values = || Formula { form: Form::LogDensity, ..self.clone() }.compile(letter).ok();
        let has_one_sign =
            |sign| values().is_some_and(|values| keeps_sign(&values, self.variables.len(), sign));
        match self.form {
            Form::Density => {
                let adds_logs = terms.len() > 1 && terms.iter().any(is_multiple_of_log);
                (adds_logs || has_one_sign(-1.0)).then_some(Form::LogDensity)
            }
            Form::LogDensity => {
                let is_mixture = terms.len() > 1 && terms.iter().all(is_weighted_log_density);
                (is_mixture || !self.body.has(&is_log) && has_one_sign(1.0))
                    .then_some(Form::Density)
            }
            Form::Energy => None,
        }
    }

    /// Whether it has something that nobody would write on purpose: a constant added to a log, or
    /// two powers of a variable side by side.
    pub fn is_odd(&self) -> bool {
        let adds_constant =
            self.form != Form::Density && self.body.terms().iter().any(|term| !term.varies());
        let repeats_variable = |node: &Node| {
            let Node::Product(factors) = node else { return false };
            factors.windows(2).any(|pair| {
                let variable = variable_of_power(&pair[0].node);
                !pair[1].divides
                    && variable.is_some()
                    && variable == variable_of_power(&pair[1].node)
            })
        };
        adds_constant || self.body.has(&repeats_variable)
    }
}

fn variable_of_power(node: &Node) -> Option<usize> {
    match node {
        Node::Variable(index) => Some(*index),
        Node::Negative(inner) | Node::Power { base: inner, .. } => variable_of_power(inner),
        _ => None,
    }
}

fn is_named_density(node: &Node) -> bool {
    match node {
        Node::Density { scale, .. } => *scale == Scale::Density && node.varies(),
        Node::Sum(terms) => terms.iter().all(is_named_density),
        Node::Power { base, .. } => is_named_density(base),
        Node::Product(factors) => {
            !node.is_negated() && factors.iter().any(|f| !f.divides && is_named_density(&f.node))
        }
        _ => false,
    }
}

fn is_log(node: &Node) -> bool {
    match node {
        Node::Density { scale, .. } => *scale == Scale::Log,
        Node::Call { function, .. } => {
            function.name().contains("log") || function.meaning == Meaning::Primitive(Op::LogGamma)
        }
        _ => false,
    }
}

fn is_multiple_of_log(node: &Node) -> bool {
    match node {
        Node::Negative(inner) => is_multiple_of_log(inner),
        Node::Product(factors) => {
            factors.iter().all(|f| !f.node.varies() || is_multiple_of_log(&f.node)) && node.varies()
        }
        _ => is_log(node) && node.varies(),
    }
}

/// As `0.3*normal(x, -2, 1)` is, in what was meant for a mixture.
fn is_weighted_log_density(node: &Node) -> bool {
    let Node::Product(factors) = node else { return false };
    let is_weight = |node: &Node| !node.varies() && !matches!(node, Node::Number(1.0..));
    let is_density = |node: &Node| matches!(node, Node::Density { scale: Scale::Log, .. });
    !node.is_negated()
        && factors.iter().any(|factor| is_density(&factor.node))
        && factors.iter().any(|factor| factor.divides || is_weight(&factor.node))
}

/// Whether the values have this sign, and never the other, at a scatter of points.
fn keeps_sign(values: &Compiled, dimension: usize, sign: f64) -> bool {
    const NANOSECONDS: usize = 1_000_000;
    let landmarks = values.landmarks().iter().take(6).map(|x| x.abs()).filter(|x| x.is_finite());
    let sizes = math::sorted(&landmarks.chain([0.0, 1.0, 10.0, 1000.0]).collect::<Vec<_>>());
    let between = |pair: &[(f64, u32)]| {
        [0.02, 0.3, 0.7, 0.98].map(|share| pair[0].0 + share * (pair[1].0 - pair[0].0))
    };
    let xs: Vec<f64> = sizes.windows(2).flat_map(between).flat_map(|x| [x, -x]).collect();
    let ys = if dimension == 2 { &xs[..] } else { &xs[..1] };
    if xs.len() * ys.len() * values.cost() > NANOSECONDS {
        return false;
    }
    let points = xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y]));
    let mut found = points
        .map(|point| sign * values.log_p(&point[..dimension]))
        .filter(|v| v.is_finite() && *v != 0.0)
        .peekable();
    found.peek().is_some() && found.all(|value| value > 0.0)
}
