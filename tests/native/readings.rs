//! What a text is read as, what is asked about it, and how its keys and letters behave.

use crate::support::*;
use mcmc_lab::density::Density;
use mcmc_lab::language::distributions::DISTRIBUTIONS;
use mcmc_lab::settings::{EXAMPLES, Key, LetterRange, Remedy, Settings, change, link};
use mcmc_lab::target::Typed;
use mcmc_lab::{Error, Lab};

pub fn query(key: &str, typed: &str) -> String {
    format!("target=formula&{key}={}", encoded(typed))
}

fn try_link(link: &str) -> Result<Typed, Error> {
    Settings::from_link(link)?.typed_density()
}

pub fn read(key: &str, typed: &str) -> Typed {
    try_link(&query(key, typed)).unwrap_or_else(|error| panic!("{error}"))
}

fn refused(key: &str, typed: &str) -> Error {
    try_link(&query(key, typed)).err().unwrap_or_else(|| panic!("{typed} was not refused"))
}

/// The formula that each button would set.
fn offers(error: &Error) -> Vec<&str> {
    error.remedies.iter().map(|remedy| remedy.changes[0].1.as_deref().unwrap()).collect()
}

#[track_caller]
pub fn assert_log(found: f64, expected: f64, what: &str) {
    let is_close = (found - expected).abs() <= 1e-11 * (1.0 + expected.abs());
    assert!(
        found == expected || expected.is_finite() && is_close,
        "{what}: {found} is not {expected}"
    );
}

#[track_caller]
fn assert_same(first: (&str, &str), second: (&str, &str)) {
    let (a, b) = (read(first.0, first.1), read(second.0, second.1));
    assert_eq!(a.dimension(), b.dimension(), "{}", first.1);
    let values = [-2.5, -0.3, 0.05, 0.4, 0.8, 1.1, 1.7, 2.5, 6.0];
    let points: Vec<[f64; 2]> = values.iter().flat_map(|&x| values.map(|y| [x, y])).collect();
    assert!(
        points.iter().any(|point| b.log_p(&point[..b.dimension()]).is_finite()),
        "{}",
        second.1
    );
    for point in points {
        let point = &point[..a.dimension()];
        assert_log(a.log_p(point), b.log_p(point), &format!("{} at {point:?}", first.1));
    }
}

/// The mean and variance by the midpoint rule, which owes nothing to the product's own truth.
fn moments(density: &Typed, (low, high): (f64, f64)) -> (f64, f64, f64) {
    let width = (high - low) / 400_000.0;
    let mut sums = [0.0; 3];
    for x in (0..400_000).map(|cell| low + (f64::from(cell) + 0.5) * width) {
        let mass = density.log_p(&[x]).exp() * width;
        sums = [sums[0] + mass, sums[1] + mass * x, sums[2] + mass * x * x];
    }
    let mean = sums[1] / sums[0];
    (sums[0], mean, sums[2] / sums[0] - mean * mean)
}

#[test]
fn formulas_from_exercises_have_their_means() {
    for (key, typed, mean) in [
        ("density", "x^-6*e^(-2.475/x), 0<x<2", 0.601),
        ("density", "dbeta(x,8,4)", 2.0 / 3.0),
        ("density", "dnorm(x,0,1)*dnorm(6.25,x,0.75)", 4.0),
        ("density", "0.3*normal(x,-2,1)+0.7*normal(x,3,0.5)", 1.5),
        ("log-density", "log(0.5dgamma(x,3,1)+0.5dnorm(x,-3,1))", 0.0),
        ("log-density", "-x²/2-x¹⁰", 0.0),
        ("log-density", "7log(theta)+3log(1-theta)", 2.0 / 3.0),
        ("log-density", "dexp(x,log=TRUE)", 1.0),
    ] {
        let found = moments(&read(key, typed), (-40.0, 40.0)).1;
        assert!((found - mean).abs() < 1e-3, "{typed}: {found}");
    }
    let mixture = read("log-density", "log(0.5dgamma(x,3,1)+0.5dnorm(x,-3,1))");
    assert_close(moments(&mixture, (-40.0, 40.0)).2, 11.0, 1e-6, "the variance");
}

#[test]
fn every_spelling_reads_as_its_plain_form() {
    for (typed, plain) in [
        ("-x-y,x>0,1<y<3", "-x-y; x>0; 1<y; y<3"),
        ("log(x+y),0<x<1,0<y<1", "log(x+y); 0<x<1; 0<y<1"),
        ("-x^2/2,0,5<x", "-x^2/2; 0.5<x"),
        ("-x,x>0,5", "-x; x>0.5"),
        ("-x,0<0,5*x<1", "-x; 0<x<2"),
        ("-0,5*x^2 if x>0", "-x^2/2; x>0"),
        ("x>0,5 ? -x : -inf", "-x; x>0.5"),
        ("-(0,5)*|x|^{1,5}", "-abs(x)^1.5/2"),
        ("-x²/2-x¹⁰", "-x^2/2-x^10"),
        ("-x⁻²-x²", "-1/x^2-x^2"),
        ("-x[1]^2-2x[2]^2", "-x^2-2y^2"),
        ("-x[0]^2-2x[1]^2", "-x^2-2y^2"),
        ("-x₁²-2x_{2}^2", "-x^2-2y^2"),
        ("-t^4", "-x^4"),
        ("-se^x-se^2", "-exp(x)-1"),
        ("-(θ-m)^2", "-(x-1)^2"),
        ("sin^2(x)-x^2", "sin(x)^2-x^2"),
        ("-x if x>1 else -2 if x>0 else x", "x>1 ? -x : x>0 ? -2 : x"),
        ("dnorm(x,mean=0,sd=1,log=TRUE)", "normal(x)"),
        ("dnorm(sd=2,x,3,log=T)", "normal(x,3,2)"),
        ("dnorm(x,3,2,TRUE)", "normal(x,3,2)"),
        ("log(dnorm(x,3,log=FALSE))", "normal(x,3,1)"),
        ("log(normal(x,3,2))", "normal(x,3,2)"),
        ("dexp(x,log=TRUE)", "-x, x>=0"),
        ("log(dgamma(x,3,scale=2))", "gamma(x,3,0.5)"),
        ("log(dgamma(x,3))", "gamma(x,3,1)"),
        ("log(dt(x,df=3))", "student_t(x,3,0,1)"),
        ("log(dunif(x))", "0, 0<=x<=1"),
        ("log(dbinom(7,size=10,prob=x))", "log(choose(10,7)*x^7*(1-x)^3)"),
        ("log(dpois(3,lambda=x))", "log(x^3*exp(-x)/3!)"),
        ("log(dchisq(x,4))", "log(x*exp(-x/2)/4)"),
        ("double_exponential(x,1,2)", "laplace(x,1,2)"),
        ("bernoulli(1,x)", "log(x), x<=1"),
        ("bernoulli_logit(0,x)", "log(1-1/(1+exp(-x)))"),
        ("binomial_logit(2,5,x)", "binomial(2,5,inv_logit(x))"),
        ("poisson_log(2,x)", "poisson(2,exp(x))"),
        ("beta_binomial(1,1,x,2)", "log(x/(x+2)), x>0"),
        ("neg_binomial_2(2,x,3)", "log(6*(x/(x+3))^2*(3/(x+3))^3), x>0"),
        ("log(plogis(x))", "-log(1+exp(-x))"),
        ("logit(expit(x))", "x"),
        ("log(beta(x,2))", "-log(x*(x+1)), x>0"),
        ("lchoose(5,2)+lfactorial(3)-x", "log(60)-x"),
        ("log(Phi(x/2))", "log((1+erf(x/2/sqrt(2)))/2)"),
        ("pnorm(x,1,2,lower.tail=FALSE,log.p=TRUE)", "log(erfc((x-1)/2/sqrt(2))/2)"),
        ("log_mix(0.3,normal(x,0,1),normal(x,2,1))", "log(0.3dnorm(x)+0.7dnorm(x,2))"),
        ("logsumexp(x,2x,-x)", "log(exp(x)+exp(2x)+exp(-x))"),
        ("max(x,0.5,-x)+min(x,1,2x)", "max(max(x,0.5),-x)+min(min(x,1),2x)"),
        ("expm1(x)+tan(atan(x))", "exp(x)-1+x"),
        ("sin(asin(x))+cos(acos(x))", "2x, -1<x<1"),
    ] {
        assert_same(("log-density", typed), ("log-density", plain));
    }
    assert_same(("density", "normal(x,1,2)"), ("log-density", "normal(x,1,2)"));
    assert_same(("density", "exp(normal(x,1,2))"), ("energy", "-normal(x,1,2)"));
    assert_same(("density", "x if x>0 else -2x"), ("log-density", "log(max(x,-2x))"));
}

#[test]
fn every_continuous_distribution_is_normalised_and_is_zero_outside_its_support() {
    for row in DISTRIBUTIONS.iter().filter(|row| !row.support.is_discrete() && row.name() != "flat")
    {
        let parameters =
            if row.name() == "lognormal" { ["0", "0.5", ""] } else { ["3", "3.5", "2"] };
        let typed = format!("{}(x, {})", row.name(), parameters[..row.parameters.len()].join(", "));
        let mass = moments(&read("density", &typed), (-200.0, 200.0)).0;
        let tails = if row.name().contains("cauchy") { 0.012 } else { 1e-4 };
        assert!((mass - 1.0).abs() < tails, "{typed}: {mass}");
        let mixture = read("density", &format!("{typed} + 1"));
        assert!([-3.0, 0.0, 1.0, 9.0].iter().all(|&x| mixture.log_p(&[x]) >= 0.0), "{typed}");
    }
}

#[test]
fn a_false_indicator_silences_its_term_and_an_end_has_its_limit() {
    for typed in
        ["(x>0)*sqrt(x)*exp(-x)", "sqrt(x)/x*(x>0)", "2(0<x<9)log(x+1)", "ifelse(x>0,sqrt(x),0)"]
    {
        assert_log(read("density", &format!("{typed} + exp(x)")).log_p(&[-2.0]), -2.0, typed);
        assert_log(
            read("log-density", &format!("log({typed} + exp(x))")).log_p(&[-2.0]),
            -2.0,
            typed,
        );
    }
    for (typed, x, density) in [
        ("dgamma(x,1,2)", 0.0, 2.0),
        ("dbeta(x,2,1)", 1.0, 2.0),
        ("dbeta(x,1,3)", 0.0, 3.0),
        ("dbinom(0,10,x)", 0.0, 1.0),
        ("dpois(0,x)", 0.0, 1.0),
        ("dgamma(x,1,2)", -1.0, 0.0),
        ("dbinom(0,10,x)", -0.1, 0.0),
    ] {
        assert_log(read("density", typed).log_p(&[x]), f64::ln(density), typed);
    }
}

#[test]
fn each_reading_is_offered_and_can_be_read() {
    for (key, typed, readings) in [
        ("log-density", "-x/2s", &["-x/(2s)", "-x/2*s"][..]),
        ("log-density", "1-x^2/2s^2 t+1", &["1-x^2/(2s^2 t)+1", "1-x^2/2*s^2 t+1"]),
        ("log-density", "-e^2x", &["-e^(2x)", "-e^2*x"]),
        ("log-density", "log x y", &["log(x y)", "log(x)*y"]),
        ("density", "e^-x^2/2", &["e^(-x^2/2)", "e^(-x^2)/2"]),
        ("log-density", "1,500x", &["1.5x", "1500x"]),
        ("log-density", "x,0<x<1,2<y<3", &["x,0<x<1, 2<y<3", "x,0<x<1.2<y<3"]),
        ("log-density", "-x/2,5,5<x", &["-x/2.5, 5<x", "-x/2, 5.5<x"]),
        ("log-density", "binomial(n,N,x)", &["binomial(n,b,x)", "binomial(n,n,x)"]),
        ("log-density", "-norm(x)^2/2", &["-abs(x)^2/2", "-normal(x)^2/2"]),
        ("density", "phi(x)", &["dnorm(x)", "Phi(x)", "phi*(x)"]),
        ("energy", "x(1)^2+x(2)^2", &["x[1]^2+x[2]^2", "x*(1)^2+x*(2)^2"]),
        ("energy", "(t-m)^2", &["(x-m)^2", "(t-x)^2"]),
        ("energy", "x^2*{1,2}", &["x^2*{1.2}"]),
        ("energy", "beta*x^2", &["b*x^2"]),
        ("density", "p(x) = exp(-x^2)", &["exp(-x^2)"]),
        ("density", "dnrom(x)", &["dnorm(x)"]),
    ] {
        assert_eq!(offers(&refused(key, typed)), readings, "{typed}");
        readings.iter().for_each(|reading| drop(read(key, reading)));
    }
}

#[test]
fn what_cannot_be_meant_gets_a_message() {
    for (typed, message) in [
        ("dpois(x,0.5,log=TRUE)", "whole numbers"),
        ("binomial(2x,9,0.5)", "whole numbers"),
        ("-x[1]^2-x[3]^2", "at most two coordinates"),
        ("-x^2-x[2]^2", "x and y, or"),
        ("N(0,1)*x", "looks like a list"),
        ("dnorm(x,mu=1)", "dnorm(x, mean=0, sd=1)"),
        ("dgamma(x,2,rate=1,scale=2)", "dgamma(x, shape, rate=1)"),
        ("dnorm(x,log=x)", "TRUE or"),
        ("dt(x,3,1)", "dt(x, df)"),
        ("normal(x,0,-1)", "the sd of normal must be above 0, not −1"),
        ("-x^2, 5", "condition"),
        ("-width*x^2", "A slider has a name"),
    ] {
        let error = refused("log-density", typed);
        assert!(error.key == "log-density" && error.message.contains(message), "{error}");
    }
}

#[test]
fn a_plus_in_a_link_is_read_the_one_way_that_makes_sense() {
    for (raw, typed) in [
        ("-x%5E4+x%5E2", "-x^4+x^2"),
        ("-x%5E4+2*x%5E2", "-x^4+2*x^2"),
        ("-x%5E2%20+%20x", "-x^2 + x"),
        ("-x%5E2+-+y%5E2", "-x^2 - y^2"),
        ("-%28y-2+x%29%5E2", "-(y-2 x)^2"),
    ] {
        let settings = Settings::from_link(&format!("target=formula&log-density={raw}")).unwrap();
        assert_eq!(settings.formula_text(), typed);
    }
    let error = Settings::from_link("energy=x%5E2+y%5E2").unwrap_err();
    assert_eq!(offers(&error), ["x^2+y^2", "x^2 y^2"]);
}

#[test]
fn a_density_given_as_a_log_is_refused_or_questioned() {
    let as_density = |typed| vec![change(Key::Density, typed)];
    for typed in ["dbeta(x,8,4)", "dnorm(x,0,1)*dnorm(6.25,x,0.75)", "0.5dnorm(x)+0.5dexp(x), x<4"]
    {
        assert_eq!(refused("log-density", typed).remedies[0].changes, as_density(typed));
    }
    assert_eq!(refused("density", "dnorm(x,log=TRUE)").remedies[0].changes[0].0, "log-density");
    let doubt = |key, typed| Settings::from_link(&query(key, typed)).unwrap().formula_doubt();
    for typed in
        ["x^-6*e^(-2.475/x), 0<x<2", "x*y, 0<y<x<1", "0.3*normal(x,-2,1)+0.7*normal(x,3,0.5)"]
    {
        assert_eq!(doubt("log-density", typed).unwrap().remedy.changes, as_density(typed));
        assert_eq!(doubt("density", typed), None);
    }
    for typed in ["-x^2/2", "4log(x)-x", "-x, x>0"] {
        assert_eq!(doubt("density", typed).unwrap().remedy.changes[0].0, "log-density");
    }
    for typed in [
        "-x^2/2",
        "x^2-x^4",
        "0, 0<x<1",
        "2cos(x), -pi<x<pi",
        "-log(x), 0<x<1",
        "2normal(x)+3normal(x,1,1)",
    ] {
        assert_eq!(doubt("log-density", typed), None, "{typed}");
    }
}

#[test]
fn one_formula_is_in_force() {
    let settings = Settings::from_link("density=exp(-x^4)").unwrap();
    assert!(settings.target_is("formula") && settings.formula_key() == Key::Density);
    let settings = settings.with(&changes("energy=x^6")).unwrap();
    assert_eq!(link::write(&settings.pairs()), "?target=formula&energy=x%5E6");
    assert_eq!(settings.formula_with_condition("x > 0"), change(Key::Energy, "x^6, x > 0"));
    assert_eq!(settings.with(&[("density".into(), None)]).as_ref(), Ok(&settings));
    assert_eq!(settings.with(&[("energy".into(), None)]), Settings::from_link("target=formula"));

    let elsewhere = settings.with(&changes("target=wells")).unwrap();
    assert_eq!(Settings::from_link(&link::write(&elsewhere.pairs())), Ok(elsewhere));
    let idle = changes("log-density=-x^4");
    let settings = Settings::default().with(&idle).unwrap();
    assert!(settings.target_is("wells") && settings.idle_formula(&idle).is_some());

    let error = Settings::from_link("density=exp(-x^4)&energy=x^6").unwrap_err();
    let kept = |remedy: &Remedy| {
        assert_eq!(Remedy::decode(&remedy.encode()), remedy.changes);
        Settings::default().with(&remedy.changes).unwrap().formula_key()
    };
    assert_eq!(error.remedies.iter().map(kept).collect::<Vec<_>>(), [Key::Density, Key::Energy]);
}

#[test]
fn the_default_formula_is_a_density_with_the_draws_of_its_log() {
    for sampler in ["metropolis", "hmc"] {
        let link = format!("target=formula&sampler={sampler}&step=0.5&at=500");
        assert_eq!(open(&link).settings().formula_key(), Key::Density);
        assert_eq!(
            open(&link).stats(0).mean,
            open(&format!("{link}&log-density=-x^2/2")).stats(0).mean
        );
    }
}

#[test]
fn names_become_sliders_or_the_variable() {
    let link = "&mu1=2&PHI=3&sd=4&σ₂=5&x_0=6&a=7";
    let settings =
        Settings::from_link(&(query("energy", "(x-mu1)^2/(2*sd^2)+phi*sigma2*x0*A") + link))
            .unwrap();
    let symbols: Vec<String> =
        settings.letters().iter().map(|letter| settings.letter_symbol(&letter.0)).collect();
    assert_eq!(symbols, ["μ₁", "sd", "φ", "σ₂", "x₀", "A"]);
    assert_log(settings.typed_density().unwrap().log_p(&[10.0]), -632.0, "the energy");
    for (typed, names) in
        [("t^2", &["t"][..]), ("(theta-y)^2", &["θ"]), ("x[1]^2+x[2]^2", &["x₁", "x₂"])]
    {
        let density = read("energy", typed);
        assert_eq!(&density.names()[..density.dimension()], names);
    }
}

#[test]
fn a_letter_keeps_its_value_through_edits() {
    let mut settings = Settings::from_link("energy=k*x^2&k=32").unwrap();
    for typed in ["x^2", "k", "a*x^2", "k*x^4"] {
        settings = settings.with(&[change(Key::Energy, typed)]).unwrap();
        assert_eq!(Settings::from_link(&link::write(&settings.pairs())).as_ref(), Ok(&settings));
    }
    assert_eq!(settings.letter("k"), 32.0);
}

#[test]
fn a_bad_value_is_blamed_on_its_letter_and_a_better_one_offered() {
    for (typed, values, letter) in [
        ("normal(x,m,s)", "&m=4&s=-2", "s"),
        ("uniform(x,a,b)", "", "b"),
        ("binomial(k,10,x)", "&k=12", "k"),
        ("-x^2/(2s^2)", "&s=0", "s"),
        ("-x^2+sqrt(a)*x", "&a=-1", "a"),
    ] {
        let settings = Settings::from_link(&(query("log-density", typed) + values)).unwrap();
        let error = settings.typed_density().err().unwrap();
        assert!(error.key == letter && !error.message.contains("log-density"), "{error}");
        assert!(
            settings.with(&error.remedies[0].changes).unwrap().typed_density().is_ok(),
            "{typed}"
        );
    }
    assert!(try_link(&(query("log-density", "(a>0 ? log(a) : 0)-x^2") + "&a=-1")).is_ok());
}

#[test]
fn a_slider_holds_its_value_on_a_step_with_room_on_both_sides() {
    for value in [32.0, 0.003, 7.0, -2.5, 1.0, 0.0, 0.5, 99.0, 1500.0, 2e-9] {
        let range = LetterRange::around(value);
        let steps = (value - range.min) / range.step;
        assert!(range.suits(value) && (steps - steps.round()).abs() < 1e-6, "{value}: {range:?}");
        assert!((49.0..=401.0).contains(&((range.max - range.min) / range.step)), "{range:?}");
    }
    assert!(!LetterRange::around(1.0).suits(32.0) && !LetterRange::around(1.0).suits(0.003));
}

#[test]
fn every_example_runs_without_a_question() {
    for example in EXAMPLES {
        let settings =
            Settings::from_link("target=formula").unwrap().with(&example.remedy().changes).unwrap();
        assert_eq!(settings.formula_doubt(), None, "{}", example.label);
        let mut lab = Lab::new(settings).unwrap();
        lab.advance(200);
        assert!(lab.stats(0).variance[0].unwrap() > 0.0, "{}", example.label);
    }
}

#[test]
fn the_mathematics_shows_what_was_read() {
    let shown = |key, typed| {
        let markup =
            Settings::from_link(&query(key, typed)).unwrap().formula().unwrap().to_mathml();
        markup.split('<').filter_map(|tag| Some(tag.split_once('>')?.1)).collect::<String>()
    };
    let mixture = "0.3*normal(x,-2,1)+0.7*normal(x,3,0.5)";
    assert_eq!(
        shown("log-density", mixture),
        "logp(x)=0.3logNormal(x|−2,sd1)+0.7logNormal(x|3,sd0.5)"
    );
    assert_eq!(shown("density", mixture), "p(x)∝0.3Normal(x|−2,sd1)+0.7Normal(x|3,sd0.5)");
    assert_eq!(shown("energy", "θ-(2-θ)*-3, θ<1"), "U(θ)=θ−(2−θ)(−3),θ&lt;1");
    assert_eq!(shown("density", "2*3*(x>0)*exp(-x)"), "p(x)∝2⋅3⋅1[x&gt;0]e−x");
}
