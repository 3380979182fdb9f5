//! The table of distributions, with Stan's names and arguments, and R's beside them.

/// The values that an outcome or a parameter may take.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Support {
    Real,
    Positive,
    NotNegative,
    /// From 0 to 1.
    Unit,
    /// From the first parameter to the second.
    Between,
    /// 0, 1, 2 and so on.
    Count,
    /// A count, up to the first parameter.
    Successes,
    /// 0 or 1.
    Binary,
}

use Support::{Between, Binary, Count, NotNegative, Positive, Real, Successes, Unit};

impl Support {
    pub fn is_discrete(self) -> bool {
        matches!(self, Count | Successes | Binary)
    }

    /// Counts need not be whole, so that a slider can pass through them.
    pub fn allows(self, value: f64) -> bool {
        match self {
            Real | Between => !value.is_nan(),
            Positive => value > 0.0,
            NotNegative | Count | Successes => value >= 0.0,
            Unit | Binary => (0.0..=1.0).contains(&value),
        }
    }

    /// Completes "it must be".
    pub fn phrase(self) -> &'static str {
        match self {
            Real => "a number",
            Positive => "above 0",
            NotNegative => "0 or more",
            Unit => "from 0 to 1",
            Between => "between its bounds",
            Count => "0, 1, 2, …",
            Successes => "0, 1, …, n",
            Binary => "0 or 1",
        }
    }
}

#[derive(Debug, PartialEq)]
pub struct Distribution {
    /// Stan's name comes first. Each may have `_lpdf` or `_lpmf` added.
    pub names: &'static [&'static str],
    /// As it is printed.
    pub title: &'static str,
    pub support: Support,
    pub parameters: &'static [(&'static str, Support)],
    /// A formula in a for the outcome, and b, c and d for the parameters. It is −∞ or undefined
    /// outside the support. The draws of links depend on the order of its operations.
    pub log_density: &'static str,
    pub in_r: Option<InR>,
}

/// R's spelling, whose parameters come in the same order.
#[derive(Debug, PartialEq)]
pub struct InR {
    pub name: &'static str,
    /// `sd=1` is a parameter with a default.
    pub parameters: &'static [&'static str],
}

const fn in_r(name: &'static str, parameters: &'static [&'static str]) -> Option<InR> {
    Some(InR { name, parameters })
}

pub static DISTRIBUTIONS: &[Distribution] = &[
    Distribution {
        names: &["normal", "gaussian", "norm"],
        title: "Normal",
        support: Real,
        parameters: &[("mean", Real), ("sd", Positive)],
        log_density: "-((a-b)/c)^2/2-log(c)-log(2pi)/2",
        in_r: in_r("dnorm", &["mean=0", "sd=1"]),
    },
    Distribution {
        names: &["student_t"],
        title: "t",
        support: Real,
        parameters: &[("df", Positive)],
        log_density: "lgamma((b+1)/2)-lgamma(b/2)-log(pi*b)/2-(b+1)/2*log1p(a^2/b)",
        in_r: in_r("dt", &["df"]),
    },
    Distribution {
        names: &["student_t"],
        title: "t",
        support: Real,
        parameters: &[("df", Positive), ("location", Real), ("scale", Positive)],
        log_density: "student_t((a-c)/d,b)-log(d)",
        in_r: in_r("dt", &["df", "location", "scale"]),
    },
    Distribution {
        names: &["cauchy"],
        title: "Cauchy",
        support: Real,
        parameters: &[("location", Real), ("scale", Positive)],
        log_density: "-log(1+((a-b)/c)^2)-log(pi*c)",
        in_r: in_r("dcauchy", &["location=0", "scale=1"]),
    },
    Distribution {
        names: &["double_exponential", "laplace"],
        title: "Laplace",
        support: Real,
        parameters: &[("location", Real), ("scale", Positive)],
        log_density: "-abs(a-b)/c-log(2c)",
        in_r: in_r("dlaplace", &["location=0", "scale=1"]),
    },
    Distribution {
        names: &["logistic", "logis"],
        title: "Logistic",
        support: Real,
        parameters: &[("location", Real), ("scale", Positive)],
        log_density: "-2logsumexp((a-b)/c/2,(b-a)/c/2)-log(c)",
        in_r: in_r("dlogis", &["location=0", "scale=1"]),
    },
    Distribution {
        names: &["lognormal", "lnorm"],
        title: "Lognormal",
        support: Positive,
        parameters: &[("meanlog", Real), ("sdlog", Positive)],
        log_density: "normal(log(a),b,c)-log(a)",
        in_r: in_r("dlnorm", &["meanlog=0", "sdlog=1"]),
    },
    Distribution {
        names: &["exponential", "exp"],
        title: "Exponential",
        support: NotNegative,
        parameters: &[("rate", Positive)],
        log_density: "log(a>=0)+log(b)-b*a",
        in_r: in_r("dexp", &["rate=1"]),
    },
    Distribution {
        names: &["gamma"],
        title: "Gamma",
        support: NotNegative,
        parameters: &[("shape", Positive), ("rate", Positive)],
        log_density: "b*log(c)-lgamma(b)+xlogy(b-1,a)-c*a",
        in_r: in_r("dgamma", &["shape", "rate=1"]),
    },
    Distribution {
        names: &["inv_gamma"],
        title: "InvGamma",
        support: Positive,
        parameters: &[("shape", Positive), ("scale", Positive)],
        log_density: "b*log(c)-lgamma(b)-(b+1)*log(a)-c/a",
        in_r: None,
    },
    Distribution {
        names: &["chi_square"],
        title: "χ²",
        support: NotNegative,
        parameters: &[("df", Positive)],
        log_density: "gamma(a,b/2,0.5)",
        in_r: in_r("dchisq", &["df"]),
    },
    Distribution {
        names: &["weibull"],
        title: "Weibull",
        support: NotNegative,
        parameters: &[("shape", Positive), ("scale", Positive)],
        log_density: "log(b)-log(c)+xlogy(b-1,a/c)-(a/c)^b",
        in_r: in_r("dweibull", &["shape", "scale=1"]),
    },
    Distribution {
        names: &["half_normal"],
        title: "HalfNormal",
        support: NotNegative,
        parameters: &[("sd", Positive)],
        log_density: "normal(a,0,b)+log(2), a>=0",
        in_r: None,
    },
    Distribution {
        names: &["half_cauchy"],
        title: "HalfCauchy",
        support: NotNegative,
        parameters: &[("scale", Positive)],
        log_density: "cauchy(a,0,b)+log(2), a>=0",
        in_r: None,
    },
    Distribution {
        names: &["beta"],
        title: "Beta",
        support: Unit,
        parameters: &[("a", Positive), ("b", Positive)],
        log_density: "lgamma(b+c)-lgamma(b)-lgamma(c)+xlogy(b-1,a)+xlog1py(c-1,-a)",
        in_r: in_r("dbeta", &["shape1", "shape2"]),
    },
    Distribution {
        names: &["uniform", "unif"],
        title: "Uniform",
        support: Between,
        parameters: &[("low", Real), ("high", Real)],
        log_density: "log(b<=a<=c)-log(c-b)",
        in_r: in_r("dunif", &["min=0", "max=1"]),
    },
    Distribution {
        names: &["flat"],
        title: "Flat",
        support: Real,
        parameters: &[],
        log_density: "0",
        in_r: None,
    },
    Distribution {
        names: &["bernoulli"],
        title: "Bernoulli",
        support: Binary,
        parameters: &[("p", Unit)],
        log_density: "xlogy(a,b)+xlog1py(1-a,-b)",
        in_r: None,
    },
    Distribution {
        names: &["bernoulli_logit"],
        title: "BernoulliLogit",
        support: Binary,
        parameters: &[("logit", Real)],
        log_density: "-a*log1p_exp(-b)-(1-a)*log1p_exp(b)",
        in_r: None,
    },
    Distribution {
        names: &["binomial", "binom"],
        title: "Binomial",
        support: Successes,
        parameters: &[("n", NotNegative), ("p", Unit)],
        log_density: "lgamma(b+1)-lgamma(a+1)-lgamma(b-a+1)+xlogy(a,c)+xlog1py(b-a,-c)",
        in_r: in_r("dbinom", &["size", "prob"]),
    },
    Distribution {
        names: &["binomial_logit"],
        title: "BinomialLogit",
        support: Successes,
        parameters: &[("n", NotNegative), ("logit", Real)],
        log_density: "lchoose(b,a)-a*log1p_exp(-c)-(b-a)*log1p_exp(c)",
        in_r: None,
    },
    Distribution {
        names: &["beta_binomial"],
        title: "BetaBinomial",
        support: Successes,
        parameters: &[("n", NotNegative), ("a", Positive), ("b", Positive)],
        log_density: "lchoose(b,a)+lbeta(a+c,b-a+d)-lbeta(c,d)",
        in_r: None,
    },
    Distribution {
        names: &["poisson", "pois"],
        title: "Poisson",
        support: Count,
        parameters: &[("rate", NotNegative)],
        log_density: "xlogy(a,b)-b-lgamma(a+1)",
        in_r: in_r("dpois", &["lambda"]),
    },
    Distribution {
        names: &["poisson_log"],
        title: "PoissonLog",
        support: Count,
        parameters: &[("log_rate", Real)],
        log_density: "a*b-exp(b)-lgamma(a+1)",
        in_r: None,
    },
    Distribution {
        names: &["neg_binomial_2"],
        title: "NegBinomial",
        support: Count,
        parameters: &[("mean", Positive), ("precision", Positive)],
        log_density: "lgamma(a+c)-lgamma(c)-lgamma(a+1)+xlogy(a,b)-a*log(b+c)-c*log1p(b/c)",
        in_r: None,
    },
];

/// The ways in which a distribution can be named.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Spelling {
    /// `normal`: the density or its log, whichever its place calls for.
    Plain,
    /// `normal_lpdf`: the log.
    Stan,
    /// `dnorm`: the density, unless it has `log = TRUE`.
    R,
}

impl Distribution {
    /// The rows that go by this lower-case name.
    pub fn named(name: &str) -> impl Iterator<Item = (&'static Self, Spelling)> {
        let stem =
            ["_lpdf", "_lpmf", "_lupdf", "_lupmf"].iter().find_map(|end| name.strip_suffix(end));
        DISTRIBUTIONS.iter().filter_map(move |row| {
            if row.names.contains(&stem.unwrap_or(name)) {
                Some((row, if stem.is_some() { Spelling::Stan } else { Spelling::Plain }))
            } else {
                row.in_r.as_ref().filter(|r| r.name == name).map(|_| (row, Spelling::R))
            }
        })
    }

    pub fn name(&self) -> &'static str {
        self.names[0]
    }

    /// Whether the plain name with no parameters means location 0 and scale 1.
    pub fn has_standard_form(&self) -> bool {
        matches!(self.name(), "normal" | "cauchy")
    }

    /// The names of the outcome and the parameters, with any defaults.
    pub fn arguments(&self, spelling: Spelling) -> Vec<&'static str> {
        match &self.in_r {
            Some(r) if spelling == Spelling::R => [&["x"], r.parameters].concat(),
            _ => {
                let outcome = if self.support.is_discrete() { "k" } else { "x" };
                [outcome].into_iter().chain(self.parameters.iter().map(|p| p.0)).collect()
            }
        }
    }

    pub fn signature(&self, spelling: Spelling) -> String {
        let in_r = self.in_r.as_ref().filter(|_| spelling == Spelling::R);
        format!("{}({})", in_r.map_or(self.name(), |r| r.name), self.arguments(spelling).join(", "))
    }
}

/// Signatures as they are written after a ~.
pub fn without_outcomes(signatures: &str) -> String {
    signatures.replace("(x, ", "(").replace("(k, ", "(").replace("flat(x)", "flat()")
}
