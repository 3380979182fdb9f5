//! Densities that people type, with moments known in closed form.

use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::task::finish;
use mcmc_lab::unknown::Unknown;

fn query(typed: &str) -> String {
    let (formula, rest) = typed.split_once(" & ").unwrap_or((typed, ""));
    format!("target=formula&log-density={}&{rest}", encoded(formula))
}

#[test]
fn hard_densities_have_their_true_moments() {
    let (e, third) = (std::f64::consts::E, 1.0 / 3.0);
    let cases: &[(&str, &[(f64, f64)])] = &[
        ("log(x^(a-1)*exp(-b*x)), x>0 & a=3&b=2", &[(1.5, 0.75)]),
        ("log(x^200*exp(-5x)),x>0", &[(40.2, 8.04)]),
        ("normal(x,1e-15,1e-16)", &[(1e-15, 1e-32)]),
        ("beta(x,1,0.2)", &[(1.0 / 1.2, 0.2 / 1.44 / 2.2)]),
        ("beta(x,0.1,0.1)", &[(0.5, 0.25 / 1.2)]),
        ("gamma(x,0.01,0.01)", &[(1.0, 100.0)]),
        ("student_t(x,2.2)", &[(0.0, 11.0)]),
        ("lognormal(x,0,3)", &[(e.powf(4.5), e.powi(18) - e.powi(9))]),
        ("log(exp(-x^2/2)*(1+sin(1000x)))", &[(0.0, 1.0)]),
        ("logsumexp(normal(x), normal(x^3,1e6,0.03) + log(3x^2))", &[(50.0, 2500.5)]),
        // A probability that is, or rounds to, exactly 0 or 1 makes no edge. These are by SciPy.
        ("dbinom(5,5,plogis(x),log=TRUE)+normal(x,0,100)", &[(81.1117, 3589.83)]),
        ("dbinom(8,8,pnorm(x),log=TRUE)+normal(x,0,10)", &[(8.8883, 33.60)]),
        ("dbinom(3,3,min(1,x),log=TRUE), 0<x<2", &[(1.36, 0.1504)]),
        ("log(dbeta(plogis(x),0.3,0.3)*dlogis(x))", &[(0.0, 24.490_73)]),
        ("log(pnorm(x+1)-pnorm(x-1))", &[(0.0, 4.0 / 3.0)]),
        ("0, 0.8<x^2+y^2<1", &[(0.0, 0.45), (0.0, 0.45)]),
        // The variances of these two are by Simpson's rule, on one line.
        ("-(x^2-4)^2-y^2 & beta=3", &[(0.0, 3.978_827), (0.0, 1.0 / 6.0)]),
        ("normal(9,x^2,0.5)+normal(y,x,1)", &[(0.0, 8.986_046), (0.0, 9.986_046)]),
        ("log(8x*y),0<y<x<1", &[(0.8, 2.0 / 75.0), (8.0 / 15.0, 11.0 / 225.0)]),
        ("exponential(y,1)+normal(x,0,y)", &[(0.0, 2.0), (1.0, 1.0)]),
        ("uniform(x,0,1)+uniform(y,0,x)", &[(0.5, 1.0 / 12.0), (0.25, 7.0 / 144.0)]),
        ("normal(y,0,3) + normal(x,0,exp(y/2))", &[(0.0, e.powf(4.5)), (0.0, 9.0)]),
        ("-y,0<x<y", &[(1.0, 1.0), (2.0, 2.0)]),
        ("gamma(x,0.8,1)+normal(y)", &[(0.8, 0.8), (0.0, 1.0)]),
        ("normal(x, 5000, 0.01) + normal(y, -3, 20)", &[(5000.0, 1e-4), (-3.0, 400.0)]),
        ("normal(x, 100, 3) + normal(y, 2x, 1)", &[(100.0, 9.0), (200.0, 37.0)]),
        ("0, x^2+y^2<4", &[(0.0, 1.0), (0.0, 1.0)]),
        ("0, x>0, y>0, x+y<1", &[(third, 1.0 / 18.0), (third, 1.0 / 18.0)]),
        ("0, |x+y-100|<1, |x-y|<1", &[(50.0, 1.0 / 6.0), (50.0, 1.0 / 6.0)]),
        ("-100(y-x^2)^2 - (1-x)^2", &[(1.0, 0.5), (1.5, 2.505)]),
        ("-(100(y-x^2)^2 + (1-x)^2)/20", &[(1.0, 10.0), (11.0, 240.1)]),
        ("-(x^2-1.998x*y+y^2)/(2(1-0.999^2))", &[(0.0, 1.0), (0.0, 1.0)]),
        ("log(exp(-x^2-y^2) + exp(-(x-200)^2-(y+100)^2))", &[(100.0, 10_000.5), (-50.0, 2500.5)]),
    ];
    for (typed, moments) in cases {
        let lab = open(&query(typed));
        assert!(lab.rows()[0].target().unwrap().log_pi(start(&lab)).is_finite(), "{typed}");
        for (axis, &(mean, variance)) in moments.iter().enumerate() {
            let marginal = lab.rows()[0].marginal(axis).unwrap();
            let found = marginal.mean.and_then(|mean| Ok((mean, marginal.variance?)));
            let found = found.unwrap_or_else(|reason| panic!("{typed}: {reason}"));
            assert!((found.0 - mean).abs() < 1e-4 * variance.sqrt(), "{typed}: {found:?}");
            assert_close(found.1, variance, 3e-4, typed);
            assert_close(mcmc_lab::math::sum(&marginal.mass), 1.0, 1e-6, typed);
        }
    }
}

#[test]
fn what_does_not_exist_is_not_confused_with_what_is_not_known() {
    for (typed, mean) in [
        ("cauchy(x)", Err(Unknown::NoMean)),
        ("-log(1+x^2)", Err(Unknown::NoMean)),
        ("cauchy(x) + normal(y)", Err(Unknown::NoMean)),
        ("student_t(x, 1.2)", Ok(0.0)),
        ("student_t(x, 2)", Ok(0.0)),
        ("student_t(x,2)+normal(y,x,1)", Ok(0.0)),
    ] {
        let lab = open(&query(typed));
        let marginal = lab.rows()[0].marginal(0).unwrap();
        assert_eq!((marginal.mean, marginal.variance), (mean, Err(Unknown::NoVariance)), "{typed}");
    }
    // Proper, but a thirtieth of its mass lies beyond 10¹⁰.
    let mut lab = open(&query("-log(x) - 2log(log(x)), x>2 & at=500"));
    assert_eq!(
        lab.rows()[0].marginal(0).and_then(|marginal| marginal.mean),
        Err(Unknown::Unsettled)
    );
    assert_eq!((lab.stats(0).draws, lab.stats(0).warnings), (500, vec!["unknown-truth"]));
}

#[test]
fn an_infinite_mass_is_refused_with_its_cause_and_a_way_out_that_works() {
    for (typed, cause, label) in [
        ("log(x^(a-1)*exp(-b*x)) & a=3&b=2", "as x goes to −∞", "Add x > 0"),
        ("-x-y", "does not fall away", "Add x > 0, y > 0"),
        ("x^2/2", "as x goes to ±∞", "Use it as the energy"),
        ("cauchy(x) & beta=0.4", "beta = “0.4”", "Set β = 1"),
        ("(k-1)*log(x)-x & k=-1", "pole at x = 0", "Set k = 1"),
    ] {
        let error = Lab::open(&query(typed)).err().unwrap();
        assert!(
            error.message.contains("cannot be normalised") && error.message.contains(cause),
            "{error}"
        );
        let remedy = error.remedies.iter().find(|remedy| remedy.label == label).expect(typed);
        let settings = mcmc_lab::Settings::from_link(&query(typed)).unwrap();
        let mut lab = Lab::new(settings.with(&remedy.changes).unwrap()).unwrap();
        lab.finish_preparing();
        assert_eq!(lab.rows()[0].reference().err(), None, "{typed}");
    }
    assert!(refusal(&query("-log(1+x^2+y^2)")).contains("cannot be normalised"));
}

#[test]
fn digits_lost_to_rounding_give_the_right_figure_or_none_and_never_a_refusal() {
    for (density, variance) in [
        ("1-(1-exp(-x^2))^3", Some(0.732_05)),
        ("dbeta(plogis(x),0.05,0.05)*dlogis(x)", Some(803.065)),
        ("1-tanh(x)^2", Some(std::f64::consts::PI.powi(2) / 12.0)),
        ("(1-tanh(x)^2)^0.05", None),
        ("pi/2-atan(x), x>0", None),
        ("1/(x*log(x)^2), 0<x<0.5", None),
    ] {
        let lab = open(&format!("density={}", encoded(density)));
        let found = lab.rows()[0].marginal(0).and_then(|marginal| marginal.variance);
        match variance {
            Some(variance) => assert_close(found.unwrap(), variance, 3e-4, density),
            None => assert_eq!(found, Err(Unknown::Unsettled), "{density}"),
        }
    }
    assert!(refusal(&query("dbinom(5,5,plogis(x),log=TRUE)")).contains("cannot be normalised"));
}

#[test]
fn a_heavy_tail_has_no_exact_time_and_no_best_step() {
    for typed in ["student_t(x,3) & step=2", "lognormal(x,0,1) & step=2"] {
        let lab = open(&query(typed));
        let (exact, tuning) = (lab.exact(0), finish(lab.rows()[0].kernel().tuning()).unwrap());
        assert!(exact.autocorrelation_time.is_err(), "{typed}: {exact:?}");
        assert_eq!(tuning.optimum, None, "{typed}");
    }
}

#[test]
fn an_exact_acceptance_beside_a_cliff_is_right_or_absent() {
    let mut given = 0;
    for (sd, step) in [(100, 130), (100, 60), (70, 130), (30, 40), (10, 13), (3, 4)] {
        let query = format!("density=dbinom(0,8,pnorm(x))*dnorm(x,0,{sd})&step={step}&at=3000000");
        let mut lab = open(&query);
        if let Ok(exact) = lab.exact(0).acceptance {
            assert_close(exact, lab.stats(0).acceptance.unwrap(), 0.01, &query);
            given += 1;
        }
    }
    assert!(given >= 3, "{given}");
}

#[test]
fn the_tuning_curve_reaches_the_best_step_on_any_scale() {
    for sd in [1e-6, 0.03, 0.1, 8.0, 15.0, 40.0, 3e5] {
        let lab = open(&query(&format!("normal(x,100,{sd})")));
        let best = finish(lab.rows()[0].kernel().tuning()).unwrap().optimum;
        assert_close(
            best.unwrap_or_else(|| panic!("sd {sd}"))[0],
            2.45 * sd,
            0.05,
            "the best step",
        );
    }
}

/// Its cost is in every evaluation, and its ripples defeat every shortcut.
fn rippled_ring() -> String {
    let ripples: String = (1..105).map(|k| format!("+sin({k}x+{}y)/99", 200 - k)).collect();
    format!("-8(sqrt(x^2+y^2)-2.5)^2{ripples}")
}

#[test]
fn a_dear_formula_runs_before_its_truth_is_known_and_ends_as_its_link_does() {
    let link = query(&format!("{} & chains=2&step=0.5", rippled_ring()));
    let mut lab = Lab::new(mcmc_lab::Settings::from_link(&link).unwrap()).unwrap();
    lab.advance(299);
    assert!(lab.is_preparing() && lab.rows()[0].draws().summary(0).count == 600.0);
    assert_eq!(lab.verdict_so_far(0).warnings, []);
    assert_eq!(lab.stats(0), open(&format!("{link}&at=300")).stats(0));
}
