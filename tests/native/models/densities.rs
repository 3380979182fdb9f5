//! A model's log-density against the same sum taken row by row on a formula's tape, which shares
//! nothing with the graph but the table of distributions. formula.rs holds that table to SciPy.

use super::*;
use mcmc_lab::language::distributions::{DISTRIBUTIONS, Distribution, Support};
use mcmc_lab::language::{Form, Formula};

/// Of a formula in which every value is written out.
fn evaluated(log_density: &str) -> f64 {
    let formula = Formula::read(&format!("{log_density} + 0*x"), Form::LogDensity).unwrap();
    formula.compile(&|_| 1.0).map_or(f64::NEG_INFINITY, |compiled| compiled.log_p(&[0.0]))
}

fn by_formula(distribution: &Distribution, outcome: f64, arguments: &[f64]) -> f64 {
    let all: Vec<String> =
        [outcome].iter().chain(arguments).map(|value| format!("({value:e})")).collect();
    evaluated(&format!("{}_lpdf({})", distribution.name(), all.join(", ")))
}

/// The text of an argument, in a parameter and a column, and its value.
fn argument(
    distribution: &Distribution,
    place: usize,
    by_row: bool,
    u: f64,
    x: f64,
) -> (String, f64) {
    let (name, support) = distribution.parameters[place];
    let (linear, value) =
        if by_row { (format!("u{place} + x"), u + x) } else { (format!("u{place}"), u) };
    match (name, support) {
        ("n", _) => ("9".into(), 9.0),
        ("low", _) => (format!("-exp({linear})"), -value.exp()),
        ("high", _) => (format!("9 + exp({linear})"), 9.0 + value.exp()),
        (_, Support::Real) => (linear, value),
        (_, Support::Unit) => (format!("inv_logit({linear})"), 1.0 / (1.0 + (-value).exp())),
        _ => (format!("exp({linear})"), value.exp()),
    }
}

/// The edges of the support are among them, or the nearest that a likelihood allows.
fn outcomes(distribution: &Distribution) -> Vec<f64> {
    let has_zero = matches!(distribution.name(), "exponential" | "half_normal" | "half_cauchy");
    match distribution.support {
        Support::Real => vec![-40.0, -1.5, 0.25, 2.0, 300.0],
        Support::Positive | Support::NotNegative => {
            vec![if has_zero { 0.0 } else { 1e-12 }, 0.3, 1.0, 7.5, 40.0]
        }
        Support::Unit => vec![1e-12, 0.2, 0.5, 0.9, 1.0 - 1e-12],
        Support::Between | Support::Successes => vec![0.0, 1.0, 4.0, 8.0, 9.0],
        Support::Count => vec![0.0, 0.0, 1.0, 6.0, 5000.0],
        Support::Binary => vec![0.0, 1.0, 1.0, 0.0, 1.0],
    }
}

#[test]
fn every_likelihood_has_the_right_value_and_gradient() {
    let mut dice = Dice::new(1);
    for distribution in DISTRIBUTIONS {
        // One row is plain numbers, seven fill a column with padding, and forty are merged where alike.
        for (rows, by_row) in [(1, false), (7, false), (7, true), (40, false), (40, true)] {
            let ys: Vec<f64> = outcomes(distribution).into_iter().cycle().take(rows).collect();
            let xs: Vec<f64> = (0..rows)
                .map(|row| if rows == 40 { (row % 2) as f64 } else { dice.between(-1.0, 1.0) })
                .collect();
            let data: String = ys.iter().zip(&xs).map(|(y, x)| format!("\n{y:e},{x:e}")).collect();
            let places = 0..distribution.parameters.len();
            let written: Vec<String> = places
                .clone()
                .map(|place| argument(distribution, place, by_row, 0.0, 0.0).0)
                .collect();
            let model =
                format!("y ~ {}({})\nu0, u1, u2 ~ flat()", distribution.name(), written.join(", "));
            let posterior = posterior(&model, &format!("y,x{data}"));
            for _ in 0..4 {
                let u = [(); 3].map(|()| dice.between(-1.2, 1.2));
                let row = |(&y, &x): (&f64, &f64)| {
                    let arguments: Vec<f64> = places
                        .clone()
                        .map(|place| argument(distribution, place, by_row, u[place], x).1)
                        .collect();
                    by_formula(distribution, y, &arguments)
                };
                let expected: f64 = ys.iter().zip(&xs).map(row).sum();
                assert!(
                    (posterior.log_p(&u) - expected).abs() < 1e-10 * (10.0 + expected.abs()),
                    "{model}, {rows} rows: {} is not {expected}",
                    posterior.log_p(&u)
                );
                assert_gradient(&posterior, &u, &model);
            }
        }
    }
}

#[test]
fn every_prior_has_its_jacobian_right_up_to_the_edges() {
    for distribution in DISTRIBUTIONS.iter().filter(|row| !row.support.is_discrete()) {
        let arguments = &[1.5, 2.5, 0.7][..distribution.parameters.len()];
        let written: Vec<String> = arguments.iter().map(f64::to_string).collect();
        let model = format!("t ~ {}({})", distribution.name(), written.join(", "));
        let posterior = posterior(&model, "");
        for u in [-15.0, -2.0, 0.3, 3.0, 15.0f64] {
            let share = 1.0 / (1.0 + (-u).exp());
            let (value, log_jacobian) = match distribution.support {
                Support::Real => (u, 0.0),
                Support::Unit => (share, (share * (1.0 - share)).ln()),
                Support::Between => (1.5 + share, (share * (1.0 - share)).ln()),
                _ => (u.exp(), u),
            };
            assert_close(posterior.reported(&[u])[0], value, 1e-12, &model);
            let expected = by_formula(distribution, value, arguments) + log_jacobian;
            assert!(
                (posterior.log_p(&[u]) - expected).abs() < 1e-8 * (1.0 + expected.abs()),
                "{model} at {u}"
            );
            assert_gradient(&posterior, &[u], &model);
        }
    }
}

#[test]
fn a_probability_that_rounds_to_one_keeps_its_logarithm() {
    let logistic = posterior("y ~ bernoulli(p); logit(p) = b*x; b ~ flat()", "x,y\n1,0\n2,1\n-1,1");
    assert_close(logistic.log_p(&[900.0]), -1800.0, 1e-12, "far out");
    assert_gradient(&logistic, &[900.0], "far out");
    let beta = posterior("t ~ beta(0.5, 0.5)", "");
    assert_close(beta.log_p(&[800.0]), -400.0 - std::f64::consts::PI.ln(), 1e-12, "at the edge");
    let probit = posterior("y ~ bernoulli(Phi(b*x)); b ~ flat()", "x,y\n1,0\n2,1");
    assert_close(probit.log_p(&[20.0]), -203.917_155_371_097_3, 1e-12, "SciPy's log_ndtr(-20)");
}

#[test]
fn an_argument_out_of_its_range_has_no_density() {
    for (likelihood, data, outside) in [
        ("poisson(t)", "y\n0\n0", -1.0),
        ("poisson(t*x)", "x,y\n1,3\n-1,0", 1.0),
        ("bernoulli(t)", "y\n1\n1", 1.5),
        ("binomial(3, t*x)", "x,y\n1,3\n2,3", 0.7),
        ("normal(0, 2*t)", "y\n1\n2", -1.0),
        ("gamma(2*t, 1)", "y\n1\n2", -0.5),
        ("uniform(0, t)", "y\n1\n2", 1.5),
    ] {
        let model = format!("y ~ {likelihood}; t ~ flat()");
        assert_eq!(posterior(&model, data).log_p(&[outside]), f64::NEG_INFINITY, "{model}");
    }
}

#[test]
fn squares_of_data_far_from_zero_lose_no_digits() {
    let mut dice = Dice::new(2);
    let rows: Vec<(usize, f64, f64)> =
        (0..300).map(|row| (row % 7, 1e6 + dice.normal(), 3e8 + dice.normal())).collect();
    let data: String = rows.iter().map(|(g, x, y)| format!("\n{g},{x},{y}")).collect();
    let model = posterior(
        "y ~ normal(a[g] + b[g]*x + c*x, 1); a[g], b[g], c ~ flat()",
        &format!("g,x,y{data}"),
    );
    let point: Vec<f64> =
        (0..15).map(|axis| if axis < 7 { 3e8 - 1e6 + dice.normal() } else { 0.5 }).collect();
    let squares: f64 = rows.iter().map(|&(g, x, y)| (y - point[g] - x).powi(2)).sum();
    assert_close(
        model.log_p(&point),
        -0.5 * squares - 300.0 * mcmc_lab::math::LOG_SQRT_TAU,
        1e-6,
        "by groups",
    );
    assert!(
        model.cost()
            < posterior(
                "y ~ cauchy(a[g] + b[g]*x, 1); a[g], b[g] ~ flat()",
                &format!("g,x,y{data}")
            )
            .cost()
                / 3
    );
}

#[test]
fn other_ways_of_writing_a_model_give_the_same_density() {
    let data = "site,x,y\nb,1,2\na,2,NA\na,3,5\nb,4,9\nc,6,8";
    let plain = posterior(
        "y ~ normal(a[site] + b*x, s)\na[site] ~ normal(0, 3)\nb ~ normal(0, 3)\ns ~ half_normal(2)",
        data,
    );
    assert_eq!(plain.names, ["a[b]", "a[a]", "a[c]", "b", "s"]);
    assert_eq!(plain.rows_left_out(), 1);
    let (here, there) = ([0.3, -1.0, 2.0, 1.1, 0.4], [1.0, 0.5, -0.2, 0.7, -0.6]);
    for (model, data) in [
        (
            "\u{feff}a[site], b ~ dnorm(sd = k); s ~ normal(0, 2), s > 0 # half\r\nm <- a[site] +\r\n  b*x\r\nk = 3;y ~ Normal(m, s)",
            data,
        ),
        (
            "a[site], b ~ normal(0, 3)\ns ~ normal(0, 2), 0 < s\ntarget += normal_lpdf(y | a[site] + b*x, s)",
            data,
        ),
        (
            "a[site], b ~ normal(0, 3); s ~ half_normal(2); log(v) = 2*log(s); y ~ normal(a[site] + x*b, sqrt(v))\nsite = c(\"b\", \"a\", \"b\", \"c\")\nx = [1 3 4 6]\ny = [2, 5, 9, 8]",
            "",
        ),
    ] {
        let other = posterior(model, data);
        assert_close(
            other.log_p(&here) - other.log_p(&there),
            plain.log_p(&here) - plain.log_p(&there),
            1e-12,
            model,
        );
    }
}

#[test]
fn a_lag_counts_rows_as_they_stand_and_skips_those_it_cannot_reach() {
    let model =
        posterior("y ~ normal(p*lag(y, 1), 1); p ~ flat()", "t,y\n1,1\n2,2\n3,NA\n4,4\n5,7");
    assert_close(
        model.log_p(&[1.0]),
        -0.5 * (1.0 + 9.0) - 2.0 * mcmc_lab::math::LOG_SQRT_TAU,
        1e-12,
        "rows 2 and 5",
    );
}

#[test]
fn derived_quantities_are_reported_unless_they_are_by_row() {
    let model = "y ~ normal(m, 1)\nm = t[g] + x\nt[g] = mu + z[g]*u\nz[g] ~ normal(0, 1)\nmu ~ normal(0, 1), mu < 4\ngap = t[B] - t[A]\nk = mean(x)";
    let posterior = posterior(model, "g,u,x,y\nA,2,0,1\nB,3,1,2\nA,2,5,1");
    assert_eq!(posterior.names, ["z[A]", "z[B]", "mu", "t[A]", "t[B]", "gap"]);
    assert_eq!(posterior.reported(&[1.0, 2.0, 0.0]), [1.0, 2.0, 3.0, 5.0, 9.0, 4.0]);
}

#[test]
fn the_special_functions_of_columns_agree_with_those_of_one_number() {
    use mcmc_lab::language::Op;
    use mcmc_lab::math::double::{GAMMA_REACH, PHI_REACH, digamma, log_gamma, log_phi};
    use mcmc_lab::math::lanes::two;
    let gap = |found: wide::f64x2, truth: f64| (found.to_array()[1] - truth).abs();
    for share in mcmc_lab::math::spaced((-1.0, 1.0), 99_991) {
        let (x, z) = (GAMMA_REACH.powf(share.powi(3)), PHI_REACH * share);
        let truth = libm::lgamma(x);
        assert!(gap(log_gamma(two(x)), truth) < 2e-14 * truth.abs().max(1.0), "lgamma({x})");
        let truth = Op::LogGamma.partials(x, 0.0, truth).0;
        assert!(gap(digamma(two(x)), truth) < 1e-10 * truth.abs().max(1.0), "digamma({x})");
        let truth = Op::LogPhi.value(z, 0.0);
        assert!(gap(log_phi(two(z)), truth) < 1e-12 * truth.abs(), "log_Phi({z})");
    }
}

#[test]
fn a_short_way_of_writing_gives_the_density_of_the_long_one() {
    let data = "y,x,sex,male\n1,2,M,1\n0,4,None,0\n1,9,M,1\n0,NA,F,0";
    let (spread, mean_log) = (13f64.sqrt(), 72f64.ln() / 3.0);
    for (short, long) in [
        ("m = b*scale(x)", format!("m = b*(x - 5)/{spread}")),
        ("m = b*(x - min(x))/max(x)", "m = b*(x - 2)/9".into()),
        ("z = log(x); m = b*(z - mean(z))", format!("m = b*(log(x) - {mean_log})")),
        ("m = b*(sex == \"M\") + x*(sex != 'M')", "m = b*male + x*(1 - male)".into()),
        ("m = logistic(b*x)", "m = inv_logit(b*x)".into()),
        ("m = (1 +\nb*x)", "m = 1 + b*x".into()),
    ] {
        let log_p = |line: &str, prior: &str| {
            posterior(&format!("{line}; y ~ normal(m, s); b ~ flat(); {prior}"), data)
                .log_p(&[0.7, -0.3])
        };
        assert_close(
            log_p(short, "s ~ normal(0, 2)"),
            log_p(&long, "s ~ normal(0, 2), s > 0"),
            1e-12,
            short,
        );
    }
}
