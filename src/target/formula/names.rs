//! The names that a formula may use.

use super::tape::Op;

pub enum Meaning {
    Primitive(Op),
    /// A formula in a, b, c and d, which stand for the arguments.
    Defined(&'static str),
    /// Like `Defined`. R spells it with a d in front; Stan adds `_lpdf`.
    LogDensity(&'static str),
}

pub struct Function {
    /// The usual name comes first. The last name of a log-density is R's.
    pub names: &'static [&'static str],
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

use Meaning::{Defined, LogDensity, Primitive};

pub static FUNCTIONS: &[Function] = &[
    function(&["exp"], &["x"], Primitive(Op::Exp)),
    function(&["log", "ln"], &["x"], Primitive(Op::Log)),
    function(&["sqrt"], &["x"], Primitive(Op::Sqrt)),
    function(&["abs"], &["x"], Primitive(Op::Abs)),
    function(&["sin"], &["x"], Primitive(Op::Sin)),
    function(&["cos"], &["x"], Primitive(Op::Cos)),
    function(&["tanh"], &["x"], Primitive(Op::Tanh)),
    function(&["log1p"], &["x"], Primitive(Op::Log1p)),
    function(&["lgamma", "gammaln"], &["x"], Primitive(Op::LogGamma)),
    function(&["max"], &["a", "b"], Primitive(Op::Max)),
    function(&["logsumexp", "logaddexp", "log_sum_exp"], &["a", "b"], Primitive(Op::LogAdd)),
    function(&["min"], &["a", "b"], Defined("-max(-a,-b)")),
    function(&["pow"], &["a", "b"], Defined("a^b")),
    function(&["tan"], &["x"], Defined("sin(a)/cos(a)")),
    function(&["sinh"], &["x"], Defined("(exp(a)-exp(-a))/2")),
    function(&["cosh"], &["x"], Defined("(exp(a)+exp(-a))/2")),
    function(&["log2"], &["x"], Defined("log(a)/log(2)")),
    function(&["log10"], &["x"], Defined("log(a)/log(10)")),
    function(&["gamma"], &["x"], Defined("exp(lgamma(a))")),
    function(&["if", "ifelse"], &["condition", "a", "b"], Defined("a?b:c")),
    function(&["normal", "norm"], &["x"], LogDensity("normal(a,0,1)")),
    function(
        &["normal", "gaussian", "norm"],
        &["x", "mean", "sd"],
        LogDensity("-((a-b)/c)^2/2-log(c)-log(2pi)/2"),
    ),
    function(
        &["lognormal", "lnorm"],
        &["x", "meanlog", "sdlog"],
        LogDensity("normal(log(a),b,c)-log(a)"),
    ),
    function(&["cauchy"], &["x"], LogDensity("cauchy(a,0,1)")),
    function(&["cauchy"], &["x", "location", "scale"], LogDensity("-log(1+((a-b)/c)^2)-log(pi*c)")),
    function(
        &["student_t", "t"],
        &["x", "df"],
        LogDensity("lgamma((b+1)/2)-lgamma(b/2)-log(pi*b)/2-(b+1)/2*log1p(a^2/b)"),
    ),
    function(
        &["student_t", "t"],
        &["x", "df", "location", "scale"],
        LogDensity("student_t((a-c)/d,b)-log(d)"),
    ),
    function(&["laplace"], &["x", "location", "scale"], LogDensity("-abs(a-b)/c-log(2c)")),
    function(
        &["logistic", "logis"],
        &["x", "location", "scale"],
        LogDensity("-2logsumexp((a-b)/c/2,(b-a)/c/2)-log(c)"),
    ),
    function(&["uniform", "unif"], &["x", "low", "high"], LogDensity("log(b<=a<=c)-log(c-b)")),
    function(&["exponential", "exp"], &["x", "rate"], LogDensity("log(a>=0)+log(b)-b*a")),
    function(
        &["gamma"],
        &["x", "shape", "rate"],
        LogDensity("b*log(c)-lgamma(b)+(b-1)*log(a)-c*a"),
    ),
    function(
        &["beta"],
        &["x", "a", "b"],
        LogDensity("lgamma(b+c)-lgamma(b)-lgamma(c)+(b-1)*log(a)+(c-1)*log1p(-a)"),
    ),
    function(
        &["binomial", "binom"],
        &["k", "n", "p"],
        LogDensity("lgamma(b+1)-lgamma(a+1)-lgamma(b-a+1)+a*log(c)+(b-a)*log1p(-c)"),
    ),
    function(&["poisson", "pois"], &["k", "rate"], LogDensity("a*log(b)-b-lgamma(a+1)")),
];

impl Function {
    pub fn is_called(&self, name: &str) -> bool {
        let bare = name.strip_suffix("_lpdf").or(name.strip_suffix("_lpmf")).unwrap_or(name);
        self.names.contains(&bare) && bare.len() > 1 || self.is_called_as_in_r(name)
    }

    pub fn is_called_as_in_r(&self, name: &str) -> bool {
        matches!(self.meaning, LogDensity(_))
            && name.strip_prefix('d') == self.names.last().copied()
    }

    pub fn signature(&self) -> String {
        format!("{}({})", self.names[0], self.arguments.join(", "))
    }
}

const GREEK: [(&str, &str); 14] = [
    ("alpha", "α"),
    ("gamma", "γ"),
    ("delta", "δ"),
    ("epsilon", "ε"),
    ("eta", "η"),
    ("theta", "θ"),
    ("kappa", "κ"),
    ("lambda", "λ"),
    ("mu", "μ"),
    ("nu", "ν"),
    ("rho", "ρ"),
    ("sigma", "σ"),
    ("tau", "τ"),
    ("omega", "ω"),
];

/// The key of the slider that this lower-case word stands for, if it is a letter.
pub fn letter_name(word: &str) -> Option<String> {
    // Keyboards offer the micro sign for mu.
    let word = if word == "µ" { "μ" } else { word };
    let latin = matches!(word.as_bytes(), [b'a'..=b'z']) && !"exy".contains(word);
    let greek = GREEK.iter().find(|(name, symbol)| word == *name || word == *symbol);
    greek.map(|letter| letter.0).or(latin.then_some(word)).map(String::from)
}

/// How a letter is printed.
pub fn symbol(name: &str) -> &str {
    GREEK.iter().find(|letter| letter.0 == name).map_or(name, |letter| letter.1)
}
