//! Formulas far from where `f64` is comfortable, and what they tell an integrator.

use crate::readings::{assert_log, read};
use crate::support::*;
use mcmc_lab::density::Density;
use mcmc_lab::language::{Form, Formula};
use mcmc_lab::math::LOG_SQRT_TAU;
use std::f64::consts::{LN_2, LN_10};
use std::time::Instant;

const OUTSIDE: f64 = f64::NEG_INFINITY;

/// One density under each of the three keys.
fn in_every_form(density: &str) -> [mcmc_lab::target::Typed; 3] {
    [
        read("density", density),
        read("log-density", &format!("log({density})")),
        read("energy", &format!("-log({density})")),
    ]
}

#[test]
fn nothing_overflows_or_underflows_into_a_false_edge() {
    let ln = f64::ln;
    for (typed, x, log_p, slope) in [
        ("x^200*exp(-5x)", 40.0, 200.0 * ln(40.0) - 200.0, 0.0),
        ("x^200*exp(-5x)", 1e-140, -28_000.0 * LN_10, 2e142),
        ("x^100*exp(-x)", 740.0, 100.0 * ln(740.0) - 740.0, 100.0 / 740.0 - 1.0),
        ("x^2*exp(-x)", 1e140, -1e140, -1.0),
        ("exp(x)/(1+exp(x))^2", 1000.0, -1000.0, -1.0),
        ("exp(x)/(1+exp(x))^2", -1e140, -1e140, 1.0),
        ("1+x^4", 1e100, 400.0 * LN_10, 4e-100),
        ("1/(1+x^2)^3", -1e140, -840.0 * LN_10, 6e-140),
        ("x^3*(1-x)", 1e-140, -420.0 * LN_10, 3e140),
        ("x^4/(1+x^4)", 1e100, 0.0, 0.0),
        ("cosh(x)", 2000.0, 2000.0 - LN_2, 1.0),
        ("x/sinh(x)", -2000.0, ln(4000.0) - 2000.0, 1.0 - 1.0 / 2000.0),
        ("x^3/(exp(x)-1)", 1e-140, -280.0 * LN_10, 2e140),
        ("x*gamma(201)/gamma(200)", 2.0, ln(400.0), 0.5),
        ("exp(-x*gamma(201)/gamma(200))", 2.0, -400.0, -200.0),
        ("1e200*1e200*x", 1.0, 400.0 * LN_10, 1.0),
        ("exp(-1000-x^2)", 1.0, -1001.0, -2.0),
        ("0.5dnorm(x,-3)+0.5dnorm(x,3)", 103.0, -5000.0 - LN_2 - LOG_SQRT_TAU, -100.0),
        ("x*exp(-x)+exp(-x^2)", 1000.0, ln(1000.0) - 1000.0, -0.999),
        ("exp(-x)-exp(-2x)", 1000.0, -1000.0, -1.0),
        ("exp(-x)-exp(-2x)", 1e-140, -140.0 * LN_10, 1e140),
        ("exp(-x)-0.25exp(-x)", 1e100, -1e100, -1.0),
        ("(x-1)*(x-2)", 0.0, LN_2, -1.5),
        (
            "(x-1)*(x-2)*exp(x)",
            -1000.0,
            ln(1001.0 * 1002.0) - 1000.0,
            1.0 - 1.0 / 1001.0 - 1.0 / 1002.0,
        ),
        ("x^(7-1)", -2.0, 6.0 * LN_2, -3.0),
        ("-x^5", -1e100, 500.0 * LN_10, -5e-100),
        ("max(exp(-x),exp(-2x))", 1000.0, -1000.0, -1.0),
        ("1-plogis(x)", 1000.0, -1000.0, -1.0),
        ("exp(-sqrt(1+x^4)/x)", 1e100, -1e100, -1.0),
        ("1-pnorm(x)", 50.0, -1_254.831_361_139_42, -50.019_984_031_905_6),
    ] {
        for density in in_every_form(typed) {
            let mut gradient = [0.0];
            assert_log(density.gradient(&[x], &mut gradient), log_p, &format!("{typed} at {x}"));
            assert_log(density.log_p(&[x]), log_p, typed);
            let allowed = if slope == 0.0 { 1e-12 / x } else { 1e-8 * f64::abs(slope) };
            assert!((gradient[0] - slope).abs() <= allowed, "{typed} at {x}: {gradient:?}");
        }
    }
}

#[test]
fn a_negative_or_undefined_density_is_zero() {
    for (typed, x) in [
        ("(x-1)*(x-2)", 1.5),
        ("x^5*exp(-x^2)", -100.0),
        ("x^1.5", -1.0),
        ("exp(-x)-exp(-2x)", -1000.0),
        ("sqrt(x)*exp(-x)+exp(-x^2)", -1.0),
        ("x^0.5+1", -1.0),
        ("1/x^2", 0.0),
    ] {
        assert!(
            in_every_form(typed).iter().all(|density| density.log_p(&[x]) == OUTSIDE),
            "{typed}"
        );
    }
}

/// A random density, of any sign, and its value in plain arithmetic.
fn expression(dice: &mut Dice, depth: usize, x: f64) -> (String, f64) {
    if depth == 0 {
        let constant = dice.below(24) as f64 / 8.0 + 0.25;
        return dice.pick(&[("x".into(), x), ("x".into(), x), (constant.to_string(), constant)]);
    }
    let (a, u) = expression(dice, depth - 1, x);
    let shallower = dice.below(depth);
    let (b, v) = expression(dice, shallower, x);
    let (gated, normal) = (if x > 0.3 { u } else { 0.0 }, (-0.5 * u * u - LOG_SQRT_TAU).exp());
    let larger = if u.is_nan() || v.is_nan() { f64::NAN } else { u.max(v) };
    dice.pick(&[
        (format!("({a}+{b})"), u + v),
        (format!("({a}-1.1*{b})"), u - 1.1 * v),
        (format!("({a}*{b})"), u * v),
        (format!("({a}/(0.3+({b})^2))"), u / (0.3 + v * v)),
        (format!("(-{a})"), -u),
        (format!("exp(sin({a}))"), u.sin().exp()),
        (format!("exp(-abs({a})^0.5)"), (-u.abs().sqrt()).exp()),
        (format!("(({a})^2)"), u * u),
        (format!("(({a})^5)"), u.powi(5)),
        (format!("(({a})^1.5)"), u.powf(1.5)),
        (format!("sqrt({a})"), u.sqrt()),
        (format!("abs({a})"), u.abs()),
        (format!("max({a}, {b})"), larger),
        (format!("((x>0.3)*{a})"), gated),
        (format!("(x<1 ? {a} : {b})"), if x < 1.0 { u } else { v }),
        (format!("dnorm({a})"), if u.is_nan() { 0.0 } else { normal }),
    ])
}

#[test]
fn the_three_forms_of_a_random_density_agree_with_plain_arithmetic() {
    let (mut dice, mut inside) = (Dice::new(3), 0);
    for _ in 0..6000 * fuzz_factor() {
        let x = dice.between(-2.0, 2.0);
        let (typed, value) = expression(&mut dice, 4, x);
        let typed = format!("{typed}*exp(x)");
        let compiled = |text: &str, form| Formula::read(text, form).unwrap().compile(&|_| 1.0);
        // A constant part that is undefined is refused.
        let Ok(density) = compiled(&typed, Form::Density) else { continue };
        let log = compiled(&format!("log({typed})"), Form::LogDensity).unwrap();
        let energy = compiled(&format!("-log({typed})"), Form::Energy).unwrap();
        let (log_p, slopes) = density.log_p_and_slopes(&[x]);
        assert_eq!(log.log_p(&[x]), energy.log_p(&[x]), "{typed}");
        if value < 0.0 || value.is_nan() {
            assert!(log_p == OUTSIDE && log.log_p(&[x]) == OUTSIDE, "{typed} at {x}");
        } else if value > 1e-100 && log.rounding_error(&[x]) < 1e-10 {
            let (other, other_slopes) = log.log_p_and_slopes(&[x]);
            assert!(
                (log_p - value.ln() - x).abs() < 1e-8 && (log_p - other).abs() < 1e-8,
                "{typed} at {x}"
            );
            let gap = (slopes[0] - other_slopes[0]).abs();
            assert!(!gap.is_finite() || gap < 1e-6 * (1.0 + slopes[0].abs()), "{typed} at {x}");
            inside += 1;
        }
    }
    assert!(inside > 2500, "only {inside} points were inside");
}

#[test]
fn a_random_tree_prints_as_text_that_reads_back() {
    let mut dice = Dice::new(4);
    for _ in 0..3000 * fuzz_factor() {
        let [a, b, c] = [4, 2, 1].map(|depth| expression(&mut dice, depth, 1.0).0);
        let typed = dice.pick(&[
            format!("x*{a}, 0<{b}<={c} or x>e and y<pi"),
            format!("x-{a}/-mu1^-{b} if {c}>0 else 1e-9"),
        ]);
        let formula = Formula::read(&typed, Form::Density).unwrap();
        assert_eq!(
            Formula::read(&formula.to_text(), Form::Density).as_ref(),
            Ok(&formula),
            "{typed}"
        );
        let markup = formula.to_mathml();
        assert_eq!(markup.matches('<').count(), 2 * markup.matches("</").count(), "{typed}");
    }
}

#[test]
fn the_longest_formulas_compile_at_once() {
    let repeated = |piece: &str| piece.repeat(1990 / piece.len()) + "x";
    let numbered = |piece: &dyn Fn(usize) -> String| {
        (1..=1990 / piece(100).len()).map(piece).collect::<String>() + "x"
    };
    let nested = |call: &str| format!("{}x{}", call.repeat(60), ")".repeat(60));
    for typed in [
        repeated("x+"),
        repeated("x*"),
        repeated("1/2"),
        repeated("x,0<"),
        repeated("|x|"),
        numbered(&|n| format!("dt(x,{n})+")),
        numbered(&|n| format!("a{n}*")),
        numbered(&|n| format!("x^{n}-")),
        numbered(&|n| format!("plogis(x,{n})*")),
        nested("cosh("),
        nested("dlogis("),
        nested("x*exp(1+"),
        nested("beta(x,"),
    ] {
        let once = |_| {
            let start = Instant::now();
            let formula = Formula::read(&typed, Form::Density).unwrap();
            assert!(formula.compile(&|_| 1.0).is_ok() && !formula.to_mathml().is_empty());
            start.elapsed()
        };
        let best = (0..5).map(once).min().unwrap();
        assert!(best.as_millis() < 15, "{best:?} for {}", &typed[..20]);
    }
}

#[test]
fn signs_are_the_quantities_whose_zeros_matter() {
    for (typed, x, sizes) in [
        ("exp(-(x-3)^2/2)", 5.0, &[2.0][..]),
        ("x^200*exp(-5x), x>0", 5.0, &[5.0]),
        ("x^1.5*(1-x)^2.5, 0<x<1", 0.25, &[0.25, 0.75]),
        ("(x-1)*(x-2)", 7.0, &[6.0, 5.0]),
        ("exp(-(x^2-4)^2)", 3.0, &[3.0, 5.0]),
        ("exp(-abs(x-1))/(x+2)", 4.0, &[3.0, 6.0]),
        ("1/(1+x^2)", 3.0, &[3.0]),
        ("exp(max(x,2)+log1p(-x))", 0.5, &[1.5, 0.5]),
        ("exp(-x)-exp(-2x)", 1000.0, &[1000.0]),
        ("exp(x)", 1.0, &[]),
    ] {
        let mut signs = vec![9.0];
        read("density", typed).compiled.signs(&[x], &mut signs);
        assert_eq!(signs.iter().map(|sign| sign.abs()).collect::<Vec<_>>(), sizes, "{typed}");
    }
    let (quartic, mut signs) = (read("density", "x^4-x^3").compiled, Vec::new());
    quartic.signs(&[1e140], &mut signs);
    assert_eq!(signs, [1e140, f64::INFINITY]);
}

#[test]
fn components_are_the_leaves_of_a_mixture() {
    for (key, typed, expected) in [
        ("density", "exp(-x^2)+2exp(-(x-50)^2)+exp(x)+1", &[-1e4, LN_2 - 2500.0, 100.0][..]),
        ("log-density", "log(exp(-x^2)+exp(-x))", &[-1e4, -100.0]),
        ("log-density", "logsumexp(-x^2,-x,3)", &[-1e4, -100.0]),
        ("energy", "min(x^2,x,2x)", &[-1e4, -100.0, -200.0]),
        ("density", "1/(1+x^2)", &[]),
        ("log-density", "-x^2+exp(-x)", &[]),
    ] {
        let mut components = vec![9.0];
        read(key, typed).compiled.components(&[100.0], &mut components);
        assert_eq!(components, expected, "{typed}");
    }
}

#[test]
fn the_rounding_error_is_a_bound_and_not_a_wild_one() {
    let ratio = read("log-density", "lgamma(x+5)-lgamma(x+10)").compiled;
    for x in [1.0, 1e3, 1e8, 1e13, 1e20] {
        let exact: f64 = (5..10).map(|k| -(x + f64::from(k)).ln()).sum();
        let bound = ratio.rounding_error(&[x]);
        assert!((ratio.log_p(&[x]) - exact).abs() <= bound && bound < 1e-12 * x, "at {x}: {bound}");
    }
    // Here the density is zero only by rounding, and there it truly is.
    assert_eq!(read("density", "(1-cos(x))^2").compiled.rounding_error(&[1e-50]), f64::INFINITY);
    assert_log(read("density", "log(1+x)/x").log_p(&[1e-50]), 0.0, "log(1+x)/x");
    assert_eq!(read("density", "exp(-x), x>0").compiled.rounding_error(&[-1.0]), 0.0);
    for (typed, x) in [("1/(1+x^4)", 1e100), ("x^200*exp(-5x)", 40.0), ("dnorm(x)+dnorm(x,3)", 1.0)]
    {
        let error = |density: &mcmc_lab::target::Typed| density.compiled.rounding_error(&[x]);
        assert!(
            in_every_form(typed).iter().map(error).all(|error| error > 0.0 && error < 1e-11),
            "{typed}"
        );
    }
}

#[test]
fn a_density_costs_no_more_than_its_log() {
    for (density, log) in [
        ("exp(-x^2/2)", "-x^2/2"),
        ("x^2.5*exp(-x), x>0", "2.5log(x)-x, x>0"),
        ("dnorm(x,0,1)*dnorm(6.25,x,0.75)", "normal(x,0,1)+normal(6.25,x,0.75)"),
        ("dbeta(x,8,4)", "beta(x,8,4)"),
        ("dnorm(x)+dnorm(x,3)", "logsumexp(normal(x),normal(x,3,1))"),
    ] {
        assert!(
            read("density", density).compiled.cost() <= read("log-density", log).compiled.cost(),
            "{density}"
        );
    }
    assert!(read("energy", "x^2").compiled.cost() < read("energy", "lgamma(x)").compiled.cost());
}
