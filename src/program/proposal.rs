//! A typed proposal as two functions: one that draws from it, and its log-density.

use super::notation::Notation;
use crate::language::Binding;
use crate::language::model::Law;
use crate::language::syntax::Scale;
use crate::model::candidate::{Candidate, Meaning, Part, STEP};
use crate::text;

/// In R and in Python. `A`, `B` and `C` stand for the arguments, with a `#` where one needs brackets.
fn recipe(law: &Law) -> (&'static str, &'static str) {
    match (law.distribution.name(), law.arguments.len()) {
        ("student_t", 1) => ("rt(1, A)", "rng.standard_t(A)"),
        ("student_t", _) => ("B + #C * rt(1, A)", "B + #C * rng.standard_t(A)"),
        ("cauchy", _) => ("rcauchy(1, A, B)", "A + #B * rng.standard_cauchy()"),
        ("double_exponential", _) => ("A + #B * (rexp(1) - rexp(1))", "rng.laplace(A, B)"),
        ("logistic", _) => ("rlogis(1, A, B)", "rng.logistic(A, B)"),
        ("lognormal", _) => ("rlnorm(1, A, B)", "rng.lognormal(A, B)"),
        ("exponential", _) => ("rexp(1, A)", "rng.exponential(1 / #A)"),
        ("gamma", _) => ("rgamma(1, A, B)", "rng.gamma(A, 1 / #B)"),
        ("inv_gamma", _) => ("#B / rgamma(1, A)", "#B / rng.gamma(A)"),
        ("chi_square", _) => ("rchisq(1, A)", "rng.chisquare(A)"),
        ("weibull", _) => ("rweibull(1, A, B)", "#B * rng.weibull(A)"),
        ("half_normal", _) => ("abs(rnorm(1, 0, A))", "abs(rng.normal(0, A))"),
        ("half_cauchy", _) => ("abs(rcauchy(1, 0, A))", "#A * abs(rng.standard_cauchy())"),
        ("beta", _) => ("rbeta(1, A, B)", "rng.beta(A, B)"),
        ("uniform", _) => ("runif(1, A, B)", "rng.uniform(A, B)"),
        _ => ("rnorm(1, A, B)", "rng.normal(A, B)"),
    }
}

impl Notation {
    /// A draw of one coordinate, and the log-density of `outcome`.
    fn part(&mut self, part: &Part, outcome: &str) -> (String, String) {
        let name = |meaning: &Meaning| match *meaning {
            Meaning::Own => "x".into(),
            Meaning::Coordinate(axis) => self.language.entry("x", axis),
            Meaning::Step => STEP.into(),
            Meaning::Number(number) if number < 0.0 => format!("({})", text::exact(number)),
            Meaning::Number(number) => text::exact(number),
        };
        self.variables = part.meanings.iter().map(name).collect();
        let (law, (in_r, in_python)) = (&part.law, recipe(&part.law));
        let (mut draw, mut least) = (String::new(), Binding::Choice);
        for character in self.language.pick(in_r, in_python).chars() {
            match character {
                '#' => least = Binding::Power,
                'A'..='C' => {
                    let argument = &law.arguments[character as usize - 'A' as usize];
                    draw +=
                        &self.at_least(argument, std::mem::replace(&mut least, Binding::Choice));
                }
                _ => draw.push(character),
            }
        }
        let arguments: String =
            law.arguments.iter().map(|node| format!(", {}", self.text(node))).collect();
        (draw, self.density(law.distribution, &format!("{outcome}{arguments}"), Scale::Log))
    }

    pub fn proposal(&mut self, candidate: &Candidate, dimension: usize) -> [String; 2] {
        let language = self.language;
        let (draw, log_q) = match &candidate.parts[..] {
            [only] if dimension == 1 => self.part(only, "y"),
            [shared] => {
                let (draw, log_q) = self.part(shared, "y");
                let each = language.pick("sapply(x, function(x) $)", "np.array([$ for x in x])");
                let sum = language
                    .pick("sum(mapply(function(y, x) $, y, x))", "sum($ for y, x in zip(y, x))");
                (each.replace('$', &draw), sum.replace('$', &log_q))
            }
            parts => {
                let (mut draws, mut logs) = (Vec::new(), Vec::new());
                for (axis, part) in parts.iter().enumerate() {
                    let (draw, log_q) = self.part(part, &language.entry("y", axis));
                    draws.push(draw);
                    logs.push(log_q);
                }
                (language.vector(&draws), logs.join(" + "))
            }
        };
        [language.function("propose", "x", &draw), language.function("log_q", "y, x", &log_q)]
    }
}
