//! The table of functions.

use super::syntax::Scale;
use super::tape::Op;

#[derive(Debug, PartialEq)]
pub enum Meaning {
    Primitive(Op),
    /// The operation on two or more arguments, from left to right.
    Repeated(Op),
    /// The smallest of two or more arguments.
    Least,
    /// a × the log (by this operation) of b, in which 0 × log 0 is 0.
    TimesLog(Op),
    /// A formula in a, b, c, d and f, which stand for the arguments.
    Defined(&'static str),
}

#[derive(Debug, PartialEq)]
pub struct Function {
    /// The usual name comes first.
    pub names: &'static [&'static str],
    /// `sd=1` is an argument with a default.
    pub arguments: &'static [&'static str],
    pub meaning: Meaning,
}

const fn function(
    names: &'static [&'static str],
    arguments: &'static [&'static str],
    meaning: Meaning,
) -> Function {
    Function { names, arguments, meaning }
}

use Meaning::{Defined, Least, Primitive, Repeated, TimesLog};

pub static EXP: &Function = &FUNCTIONS[0];
pub static ABS: &Function = &FUNCTIONS[3];

pub static FUNCTIONS: &[Function] = &[
    function(&["exp"], &["x"], Primitive(Op::Exp)),
    function(&["log", "ln"], &["x"], Primitive(Op::Log)),
    function(&["sqrt"], &["x"], Primitive(Op::Sqrt)),
    function(&["abs", "fabs"], &["x"], Primitive(Op::Abs)),
    function(&["pow"], &["a", "b"], Defined("a^b")),
    function(&["square"], &["x"], Defined("a^2")),
    function(&["sign", "sgn"], &["x"], Defined("(a>0)-(a<0)")),
    function(&["max", "pmax", "fmax", "maximum"], &["a", "b"], Repeated(Op::Max)),
    function(&["min", "pmin", "fmin", "minimum"], &["a", "b"], Least),
    function(&["if", "ifelse"], &["condition", "a", "b"], Defined("a?b:c")),
    function(&["sin"], &["x"], Primitive(Op::Sin)),
    function(&["cos"], &["x"], Primitive(Op::Cos)),
    function(&["tan"], &["x"], Defined("sin(a)/cos(a)")),
    function(&["asin", "arcsin"], &["x"], Defined("atan(a/sqrt((1-a)(1+a)))")),
    function(&["acos", "arccos"], &["x"], Defined("2atan(sqrt((1-a)/(1+a)))")),
    function(&["atan", "arctan"], &["x"], Primitive(Op::Atan)),
    function(&["sinh"], &["x"], Defined("(exp(a)-exp(-a))/2")),
    function(&["cosh"], &["x"], Defined("(exp(a)+exp(-a))/2")),
    function(&["tanh"], &["x"], Primitive(Op::Tanh)),
    function(&["sech"], &["x"], Defined("1/cosh(a)")),
    function(&["log2"], &["x"], Defined("log(a)/log(2)")),
    function(&["log10"], &["x"], Defined("log(a)/log(10)")),
    function(&["log1p"], &["x"], Primitive(Op::Log1p)),
    function(&["log1m"], &["x"], Defined("log1p(-a)")),
    function(&["expm1"], &["x"], Primitive(Op::Expm1)),
    function(&["xlogy"], &["a", "b"], TimesLog(Op::Log)),
    function(&["xlog1py"], &["a", "b"], TimesLog(Op::Log1p)),
    function(&["logit", "qlogis"], &["p"], Defined("log(a)-log1p(-a)")),
    function(&["inv_logit", "expit", "sigmoid"], &["x"], Defined("exp(-log1p_exp(-a))")),
    function(&["log1p_exp", "softplus"], &["x"], Defined("max(a,0)+log1p(exp(-abs(a)))")),
    function(&["logsumexp", "logaddexp", "log_sum_exp"], &["a", "b"], Repeated(Op::LogSumExp)),
    function(&["log_mix"], &["weight", "a", "b"], Defined("log(a*exp(b)+(1-a)*exp(c)), 0<=a<=1")),
    function(&["gamma", "tgamma"], &["x"], Defined("exp(lgamma(a))")),
    function(&["lgamma", "gammaln"], &["x"], Primitive(Op::LogGamma)),
    function(&["beta"], &["a", "b"], Defined("exp(lbeta(a,b))")),
    function(&["lbeta", "betaln"], &["a", "b"], Defined("lgamma(a)+lgamma(b)-lgamma(a+b)")),
    function(&["factorial"], &["n"], Defined("exp(lgamma(a+1))")),
    function(&["lfactorial"], &["n"], Defined("lgamma(a+1)")),
    function(&["choose", "comb"], &["n", "k"], Defined("exp(lchoose(a,b))")),
    function(&["lchoose"], &["n", "k"], Defined("lgamma(a+1)-lgamma(b+1)-lgamma(a-b+1), -1<b<a+1")),
    function(&["erf"], &["x"], Primitive(Op::Erf)),
    function(&["erfc"], &["x"], Defined("2exp(log_phi(-sqrt(2)*a))")),
    function(&["Phi"], &["x"], Defined("exp(log_phi(a))")),
    function(&["log_Phi", "std_normal_lcdf"], &["x"], Primitive(Op::LogPhi)),
    function(
        &["pnorm"],
        &["q", "mean=0", "sd=1", "lower.tail=TRUE", "log.p=FALSE"],
        Defined("f ? log_phi((2d-1)(a-b)/c) : exp(log_phi((2d-1)(a-b)/c))"),
    ),
    function(
        &["plogis"],
        &["q", "location=0", "scale=1", "lower.tail=TRUE", "log.p=FALSE"],
        Defined("f ? -log1p_exp((1-2d)(a-b)/c) : inv_logit((2d-1)(a-b)/c)"),
    ),
];

impl Function {
    pub fn named(name: &str) -> Option<&'static Self> {
        let is_called = |known: &&str| known.eq_ignore_ascii_case(name);
        FUNCTIONS.iter().find(|function| function.names.iter().any(is_called))
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    pub fn takes_any_number(&self) -> bool {
        matches!(self.meaning, Repeated(_) | Least)
    }

    /// What a distribution's plain name stands for inside this function, if that settles it.
    pub fn scale_of_arguments(&self) -> Option<Scale> {
        match self.name() {
            "log" | "log2" | "log10" | "log1p" => Some(Scale::Density),
            "exp" | "logsumexp" | "log_mix" => Some(Scale::Log),
            _ => None,
        }
    }

    pub fn signature(&self) -> String {
        let more = if self.takes_any_number() { ", …" } else { "" };
        format!("{}({}{more})", self.name(), self.arguments.join(", "))
    }
}
