//! Mistakes on purpose: each ends up on its exact wrong curve, and is always called what it is.

use crate::support::*;
use mcmc_lab::math;
use mcmc_lab::task::finish;
use mcmc_lab::theory::{HARMLESS, LongRun};
use mcmc_lab::unknown::Unknown;

const GAMMA: &str = "density=x^2*exp(-x),x>0";

fn long_run(query: &str) -> Result<LongRun, Unknown> {
    finish(open(query).rows()[0].flawed().unwrap().long_run())
}

/// The largest z-score of the share below any of the curve's deciles, over 20 seeds.
fn distance_from(query: &str, mass: &[f64]) -> f64 {
    let run = |seed| open(&format!("{query}&seed={seed}&burn-in=1000&at=31000"));
    let shares: Vec<Vec<f64>> =
        (1..=20).map(|seed| run(seed).rows()[0].draws().shares(0)).collect();
    let z = |decile: u8| {
        let end = (0..).find(|&end| math::sum(&mass[..end]) > 0.1 * f64::from(decile)).unwrap();
        let below: Vec<f64> = shares.iter().map(|shares| math::sum(&shares[..end])).collect();
        z_score(&below, math::sum(&mass[..end]))
    };
    [1, 3, 5, 7, 9].map(z).into_iter().fold(0.0, f64::max)
}

#[test]
fn each_long_run_matches_its_wrong_curve_and_not_the_target() {
    for (target, rest) in [
        (GAMMA, "mistake=no-hastings&candidate=lognormal(log(x),0.5)"),
        (GAMMA, "mistake=no-hastings&candidate=gamma(4,4/x)"),
        ("target=wells", "mistake=no-hastings&proposal=global"),
        ("target=wells", "mistake=no-hastings&proposal=mixed&jump-rate=0.5"),
        ("target=normal", "mistake=no-hastings&candidate=normal(x+0.3,1)"),
        ("target=normal", "mistake=drop-rejections&step=5"),
        ("target=wells", "mistake=drop-rejections&proposal=uniform&step=6"),
        ("target=coin", "mistake=drop-rejections&candidate=beta(2,2)"),
        ("density=exp(-x),x>0", "mistake=retry-outside&step=1.5"),
        ("target=coin&heads=0&tails=2", "mistake=retry-outside&proposal=uniform&step=0.3"),
        ("target=wells", "mistake=always-accept&proposal=global"),
        ("target=wells", "mistake=always-accept&proposal=mixed"),
        ("target=coin", "mistake=always-accept&candidate=beta(2,5)"),
        ("target=normal", "mistake=always-accept&candidate=normal(0.8*x,1)"),
    ] {
        let query = format!("{target}&{rest}");
        let wrong = long_run(&query).unwrap_or_else(|why| panic!("{query}: {why}"));
        let z = distance_from(&query, &wrong.mass);
        assert!(z < LIMIT, "{query}: {z:.1} errors from its curve");
        let z = distance_from(&query, &open(&query).rows()[0].marginal(0).unwrap().mass);
        assert!(z > LIMIT && wrong.harm > HARMLESS, "{query}: only {z:.1} errors from the target");
    }
}

#[test]
fn wrong_curves_with_closed_forms_have_them() {
    let normal = |x: f64, sd: f64| math::normal_log_density(x, 0.0, sd).exp();
    let cases: [(&str, &dyn Fn(f64) -> f64); 4] = [
        // π(x)/x.
        (&format!("{GAMMA}&mistake=no-hastings&candidate=lognormal(log(x),0.5)"), &|x| {
            x.max(0.0) * (-x.abs()).exp()
        }),
        // π(x) q(x).
        ("target=normal&mistake=no-hastings&proposal=global", &|x| normal(x, 0.8f64.sqrt())),
        ("target=normal&mistake=always-accept&candidate=normal(0.8*x,0.6)", &|x| normal(x, 1.0)),
        // π(x) Φ(x), whose integral is ½ + √e Φ(−1).
        ("density=exp(-x),x>0&mistake=retry-outside&step=1", &|x| {
            f64::from(x > 0.0) * (-x.abs()).exp() * math::normal_cdf(x)
                / (0.5 + 0.5f64.exp() * math::normal_cdf(-1.0))
        }),
    ];
    for (query, density) in cases {
        for [x, height] in long_run(query).unwrap().curve {
            assert!(
                (height - density(x)).abs() < 0.003,
                "{query} at {x}: {height}, not {}",
                density(x)
            );
        }
    }
}

#[test]
fn there_is_no_curve_where_there_is_no_long_run() {
    for query in [
        "mistake=always-accept",
        "mistake=always-accept&candidate=normal(x,1)",
        "mistake=always-accept&candidate=cauchy(x,1)",
        "target=coin&mistake=always-accept&candidate=lognormal(log(x),1)",
        "density=exp(-x),x>0&mistake=no-hastings&candidate=lognormal(log(x),1)",
    ] {
        assert!(long_run(query).is_err(), "{query}");
        assert!(open(&format!("{query}&at=100000")).stats(0).warnings.contains(&"mistake"));
    }
}

#[test]
fn a_harmless_mistake_is_still_called_one() {
    for mistake in ["no-hastings", "retry-outside"] {
        let mut lab = open(&format!("mistake={mistake}&at=2000"));
        assert_eq!(lab.csv(0), open("at=2000").csv(0));
        let verdict = lab.verdict(0);
        assert_eq!(
            (&verdict.headline[..], verdict.warnings[0].code),
            ("Wrong on purpose.", "mistake")
        );
        assert!(verdict.warnings[0].text.contains("no harm"), "{verdict:?}");
        assert_eq!(verdict.remedy.unwrap().changes, changes("mistake=none"));
    }
}

#[test]
fn the_usual_diagnostics_see_nothing_wrong() {
    let stats = open(&format!(
        "{GAMMA}&mistake=no-hastings&candidate=lognormal(log(x),1)&chains=4&at=10000"
    ))
    .stats(0);
    assert!(stats.rhat[0].unwrap() < 1.01 && stats.ess[0].unwrap() > 2000.0, "{stats:?}");
    assert_eq!(stats.warnings, ["mistake", "off-target"]);
}

#[test]
fn dropped_rejections_still_count_as_rejected() {
    let rates: Vec<f64> = (1..=16)
        .map(|seed| {
            open(&format!(
                "target=normal&step=2&mistake=drop-rejections&seed={seed}&burn-in=5000&at=20000"
            ))
        })
        .map(|lab| lab.rows()[0].process.acceptance().unwrap())
        .collect();
    assert!(z_score(&rates, 0.5) < LIMIT, "(2/π) atan(2/σ) is one half");
}

#[test]
fn only_metropolis_makes_mistakes() {
    for rest in ["sampler=nuts", "target=finite", "example=line"] {
        assert!(refusal(&format!("mistake=always-accept&{rest}")).contains("only Metropolis"));
    }
}
