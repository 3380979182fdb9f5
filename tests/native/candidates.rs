//! Typed proposals, and a step for each coordinate.

use crate::support::*;
use mcmc_lab::language::distributions::DISTRIBUTIONS;
use mcmc_lab::math;
use mcmc_lab::settings::{Key, Settings};

const GAMMA: &str = "density=x^2*exp(-x),x>0";

/// The largest z-score of any coordinate's mean and second moment, over 16 seeds.
fn worst_error(query: &str) -> f64 {
    let run = |seed| open(&format!("{query}&seed={seed}&burn-in=500&at=20500"));
    let labs: Vec<_> = (1..=16).map(run).collect();
    let mut worst = 0f64;
    for axis in 0..labs[0].rows()[0].draws().columns.len() {
        let truth = labs[0].rows()[0].marginal(axis).unwrap();
        let (mean, variance) = (truth.mean.unwrap(), truth.variance.unwrap());
        let summaries = || labs.iter().map(|lab| lab.rows()[0].draws().summary(axis));
        let means: Vec<f64> = summaries().map(|summary| summary.mean).collect();
        let squares = summaries().map(|s| s.variance().unwrap() + (s.mean - mean).powi(2));
        worst =
            worst.max(z_score(&means, mean)).max(z_score(&squares.collect::<Vec<_>>(), variance));
    }
    worst
}

/// With whether it is asymmetric. Between them they have every continuous distribution.
const CASES: [(&str, &str, bool); 21] = [
    (GAMMA, "lognormal(log(x), 0.5)", true),
    (GAMMA, "gamma(4, 4/x)", true),
    (GAMMA, "inv_gamma(5, 4*x)", true),
    (GAMMA, "exponential(1/x)", true),
    (GAMMA, "chi_square(x + 1)", true),
    (GAMMA, "weibull(2, x)", true),
    (GAMMA, "half_normal(2*x)", true),
    (GAMMA, "half_cauchy(x)", true),
    (GAMMA, "uniform(x/3, 2*x)", true),
    (GAMMA, "normal(x, step*sqrt(x))", true),
    ("target=coin", "beta(2, 2)", true),
    ("target=coin", "beta(10*x + 1, 10*(1 - x) + 1)", true),
    ("target=coin", "uniform(max(0, x - 0.4), min(1, x + 0.4))", true),
    ("target=normal", "student_t(3)", true),
    ("target=normal", "student_t(4, x/2, 1)", true),
    ("target=normal", "logistic(x + 0.5, 1)", true),
    ("target=normal", "double_exponential(-x/2, 1)", true),
    ("target=wells", "cauchy(x, 2)", false),
    ("target=normal&dimension=3", "normal(0.7*x, 0.9)", true),
    ("target=normal&dimension=2&correlation=0.8", "normal(0.8*y, 1); normal(y, 0.7)", true),
    ("target=mean-spread", "normal(mu, sigma/2), lognormal(log(sigma), 0.3)", true),
];

#[test]
fn a_typed_proposal_leaves_the_target_invariant_and_does_not_without_its_factor() {
    for (target, candidate, is_asymmetric) in CASES {
        let query = format!("{target}&candidate={}", encoded(candidate));
        let error = worst_error(&query);
        assert!(error < LIMIT, "{target}, {candidate}: {error:.1} errors off");
        let error = worst_error(&format!("{query}&mistake=no-hastings"));
        assert_eq!(error > LIMIT, is_asymmetric, "{target}, {candidate}: {error:.1} errors off");
    }
    for row in DISTRIBUTIONS.iter().filter(|row| !row.support.is_discrete() && row.name() != "flat")
    {
        assert!(
            CASES.iter().any(|case| case.1.starts_with(&format!("{}(", row.name()))),
            "{row:?}"
        );
    }
}

#[test]
fn the_step_shows_both_densities_and_their_ratio() {
    let lab = open(&format!("{GAMMA}&candidate=lognormal(log(x),0.5)&at=7"));
    let step = lab.rows()[0].process.inspect().unwrap();
    let (x, y) = (step.from[0], step.candidate[0]);
    let fact = |label: &str| -> f64 {
        step.sketch.facts.iter().find(|fact| fact.0.starts_with(label)).unwrap().1.parse().unwrap()
    };
    let q = |from: f64, to: f64| math::normal_log_density(to.ln(), from.ln(), 0.5).exp() / to;
    assert_close(fact("proposing it"), q(x, y), 1e-3, "there");
    assert_close(fact("proposing the way back"), q(y, x), 1e-3, "back");
    assert_close(fact("Hastings factor"), y / x, 1e-3, "the factor");
    assert_close(step.step.log_ratio, 3.0 * (y / x).ln() - (y - x), 1e-9, "α");
}

#[test]
fn each_coordinate_takes_its_own_step() {
    let draws = |query: &str| open(&format!("target=banana&at=300&{query}")).csv(0);
    assert_eq!(draws("step=0.5&step-y=0.5"), draws("step=0.5"));
    assert_eq!(draws("step=0.5&step-y=2"), draws("candidate=normal(x,0.5);normal(y,2)"));
    assert_ne!(draws("step=0.5&step-y=2"), draws("step=0.5"));
    assert!(worst_error("target=normal&dimension=3&step=0.5&step-y=3&proposal=mixed") < LIMIT);
}

#[test]
fn a_candidate_reads_the_same_however_it_is_typed() {
    let draws = |candidate: &str| open(&format!("step=1&at=50&candidate={candidate}")).csv(0);
    for typed in [
        "normal(x+0.5,2)",
        "normal%28x+%2B+0.5%2C+2%29",
        "y ~ Normal(x %2B 1/2, 2*step)",
        "dnorm(x%2B0.5, sd = 2)",
        "rnorm(1, mean = x %2B 0.5, sd = 2)",
        "y <- rnorm(n = 1, x %2B 0.5, 2)",
        "y = np.random.normal(x %2B 0.5, 2*σ)",
    ] {
        assert_eq!(draws(typed), draws("normal(x %2B 0.5, 2)"), "{typed}");
    }
}

#[test]
fn a_bad_candidate_says_why() {
    for (query, expected) in [
        ("candidate=x%2B1", "one distribution"),
        ("candidate=x%2Brnorm(1)", "such as normal(x, 1) for x + rnorm(1)"),
        ("candidate=N(x,4)", "variance"),
        ("candidate=normal(x,0,5)", "mean, sd"),
        ("candidate=normal(x,s)", "“s” is an unknown name"),
        ("candidate=poisson(x)", "continuous"),
        ("candidate=flat()", "continuous"),
        ("candidate=normal(x,-1)", "the sd of normal is −1"),
        ("candidate=uniform(1,0)", "the low below the high"),
        ("candidate=lognormal(log(x),1)&start=-1", "start = “-1” cannot be used: from that point"),
        ("candidate=normal(x,1);normal(x,1)", "one for each of the 1 coordinate"),
        ("candidate=normal(y,1)&target=banana", "give one for each"),
        ("candidate=normal(x,1)&walkers=10", "walkers"),
        ("candidate=normal(x,1)&example=line&sampler=metropolis", "not for a model"),
    ] {
        assert!(refusal(query).contains(expected), "{query}: {}", refusal(query));
    }
}

#[test]
fn a_candidate_that_cannot_get_everywhere_is_named_as_the_cause() {
    let warning = |typed: &str| {
        let mut lab = open(&format!("density=x^2*exp(-x),x>0&start=0.5&at=3000&candidate={typed}"));
        let found = lab.verdict(0).warnings.into_iter().find(|warning| warning.code == "reducible");
        found.map(|warning| warning.text).unwrap_or_default()
    };
    // Of gamma(3, 1), 91.97% lies above 1. The bin that holds 1 is not counted.
    let text = warning("beta(2,5)");
    assert!((85..=91).any(|share| text.contains(&format!("at least {share}%"))), "{text}");
    assert!(warning("uniform(x,x%2B1)").contains("way back"));
    for slow in [
        "uniform(x-0.001,x%2B0.001)",
        "normal(x,1e-4)",
        "lognormal(log(x),0.001)",
        "normal(0.5,0.1)",
    ] {
        assert_eq!(warning(slow), "", "{slow}");
    }
}

#[test]
fn a_step_is_not_sought_for_ever_for_a_candidate_that_is_undefined_at_the_start() {
    for rest in ["", "&step=auto", "&compare=target:wells,normal", "&mistake=drop-rejections"] {
        let message = refusal(&format!("target=normal&candidate=lognormal(log(x),step){rest}"));
        assert!(message.contains("at the start"), "{rest}: {message}");
    }
}

#[test]
fn a_candidate_that_is_not_in_use_stays_so_in_a_link() {
    let idle = Settings::from_link("candidate=cauchy(x,1)&proposal=gaussian").unwrap();
    let reopened = Settings::from_link(&mcmc_lab::settings::link::write(&idle.pairs())).unwrap();
    assert_eq!(reopened.text(Key::Proposal), "gaussian");
    assert_eq!(Settings::default().with(&Settings::default().changes_to(&idle)).unwrap(), idle);
}

#[test]
fn no_candidate_can_panic() {
    let words = [
        "normal(", "gamma(", "uniform(", "rnorm(1,", "x", "y", "θ", "step", "1", "-", "1e308", "*",
        "/", ",", ")", ";", "~", "log(", " ", "0",
    ];
    let (mut dice, mut opened) = (Dice::new(1), 0);
    for _ in 0..4000 * fuzz_factor() {
        let mut noise = || (0..dice.below(4)).map(|_| dice.pick(&words)).collect::<String>();
        let typed = format!("{}normal({}x, 1{})", noise(), noise(), noise());
        let (target, mistake) =
            (dice.pick(&["normal", "coin"]), dice.pick(&["none", "always-accept", "no-hastings"]));
        let query =
            format!("target={target}&mistake={mistake}&step=1&at=30&candidate={}", encoded(&typed));
        opened += usize::from(mcmc_lab::Lab::open(&query).is_ok());
    }
    assert!(opened > 50, "{opened}");
}
