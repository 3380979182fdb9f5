//! What a model needs of a distribution beside its density: which data it allows, its centre, and
//! draws from it.

use crate::language::distributions::{Distribution, Support};
use crate::sampler::noise::{Noise, Stream};
use crate::text;

pub fn shown(value: f64) -> String {
    if value.is_nan() { "undefined".into() } else { text::exact(value).replace('-', "−") }
}

/// The data that a likelihood can have made.
pub struct Outcomes {
    support: Support,
    /// The density at the ends of the support is zero or infinite for nearly all parameters.
    is_open: bool,
}

impl Outcomes {
    pub fn of(distribution: &Distribution) -> Self {
        let is_open = matches!(distribution.name(), "gamma" | "chi_square" | "weibull" | "beta");
        Self { support: distribution.support, is_open }
    }

    /// What the outcome must be, if it is not. `argument` gives those that are known.
    pub fn refuse(&self, outcome: f64, argument: &dyn Fn(usize) -> Option<f64>) -> Option<String> {
        let Self { support, is_open } = *self;
        let is_whole = !support.is_discrete() || outcome == outcome.floor();
        let is_beyond = |place: usize, sign: f64| {
            argument(place).filter(|bound| sign * (outcome - bound) > 0.0).map(shown)
        };
        match support {
            Support::Unit if is_open && (outcome == 0.0 || outcome == 1.0) => {
                Some("above 0 and below 1".into())
            }
            Support::NotNegative if is_open && outcome <= 0.0 => {
                Some(Support::Positive.phrase().into())
            }
            _ if !support.allows(outcome) || !is_whole || !outcome.is_finite() => {
                Some(support.phrase().into())
            }
            Support::Successes => {
                is_beyond(0, 1.0).map(|trials| format!("at most n, which is {trials}"))
            }
            Support::Between => is_beyond(0, -1.0)
                .map(|low| format!("at least {low}"))
                .or_else(|| is_beyond(1, 1.0).map(|high| format!("at most {high}"))),
            _ => None,
        }
    }
}

/// The mean, as a formula in the parameters b, c and d; for so many trials, that of one trial; and
/// where there may be no mean, the median or the mode.
pub fn centre(distribution: &Distribution) -> &'static str {
    match (distribution.name(), distribution.parameters.len()) {
        ("student_t", 1) | ("flat", _) => "0",
        ("student_t" | "binomial", _) => "c",
        ("lognormal", _) => "exp(b+c^2/2)",
        ("exponential", _) => "1/b",
        ("gamma", _) => "b/c",
        ("inv_gamma", _) => "c/(b+1)",
        ("weibull", _) => "c*gamma(1+1/b)",
        ("half_normal", _) => "b*sqrt(2/pi)",
        ("beta", _) => "b/(b+c)",
        ("uniform", _) => "(b+c)/2",
        ("bernoulli_logit", _) => "inv_logit(b)",
        ("binomial_logit", _) => "inv_logit(c)",
        ("beta_binomial", _) => "c/(c+d)",
        ("poisson_log", _) => "exp(b)",
        _ => "b",
    }
}

/// NaN where the parameters are out of range, and for the flat prior.
pub fn draw(distribution: &Distribution, [a, b, c]: [f64; 3], noise: &mut Stream) -> f64 {
    let ranges = distribution.parameters.iter().map(|parameter| parameter.1);
    if !ranges.zip([a, b, c]).all(|(range, value)| range.allows(value) && value.is_finite()) {
        return f64::NAN;
    }
    let logistic = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    match (distribution.name(), distribution.parameters.len()) {
        ("normal", _) => a + b * noise.normal(),
        ("student_t", 1) => student(a, noise),
        ("student_t", _) => b + c * student(a, noise),
        ("cauchy", _) => a + b * student(1.0, noise),
        ("double_exponential", _) => a + b * (noise.log_uniform() - noise.log_uniform()),
        ("logistic", _) => a + b * (noise.log_uniform() / noise.log_uniform()).ln(),
        ("lognormal", _) => (a + b * noise.normal()).exp(),
        ("exponential", _) => -noise.log_uniform() / a,
        ("gamma", _) => noise.gamma(a) / b,
        ("inv_gamma", _) => b / noise.gamma(a),
        ("chi_square", _) => 2.0 * noise.gamma(0.5 * a),
        ("weibull", _) => b * (-noise.log_uniform()).powf(1.0 / a),
        ("half_normal", _) => a * noise.normal().abs(),
        ("half_cauchy", _) => a * student(1.0, noise).abs(),
        ("beta", _) => beta(a, b, noise),
        ("uniform", _) => a + (b - a) * noise.uniform(),
        ("bernoulli", _) => binomial(1.0, a, noise),
        ("bernoulli_logit", _) => binomial(1.0, logistic(a), noise),
        ("binomial", _) => binomial(a, b, noise),
        ("binomial_logit", _) => binomial(a, logistic(b), noise),
        ("beta_binomial", _) => binomial(a, beta(b, c, noise), noise),
        ("poisson", _) => poisson(a, noise),
        ("poisson_log", _) => poisson(a.exp(), noise),
        ("neg_binomial_2", _) => poisson(noise.gamma(b) * a / b, noise),
        _ => f64::NAN,
    }
}

fn student(df: f64, noise: &mut Stream) -> f64 {
    noise.normal() * (0.5 * df / noise.gamma(0.5 * df)).sqrt()
}

fn beta(a: f64, b: f64, noise: &mut Stream) -> f64 {
    let part = noise.gamma(a);
    part / (part + noise.gamma(b))
}

/// The middle one of many uniforms is a beta, and settles half of them at once (Knuth's method).
fn binomial(trials: f64, p: f64, noise: &mut Stream) -> f64 {
    if trials < 16.0 {
        return (0..trials as usize).filter(|_| noise.uniform() < p).count() as f64;
    }
    let rank = (0.5 * trials).floor() + 1.0;
    match beta(rank, trials + 1.0 - rank, noise) {
        middle if middle < p => {
            rank + binomial(trials - rank, (p - middle) / (1.0 - middle), noise)
        }
        middle => binomial(rank - 1.0, p / middle, noise),
    }
}

/// The arrivals in so long a time. The wait for many of them is a gamma.
fn poisson(time: f64, noise: &mut Stream) -> f64 {
    if time > 1e15 || time.is_nan() {
        return time;
    }
    let many = (0.875 * time).floor().max(1.0);
    match noise.gamma(many) {
        wait if wait < time => many + poisson(time - wait, noise),
        wait => binomial(many - 1.0, time / wait, noise),
    }
}
