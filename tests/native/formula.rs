use crate::support::*;
use crate::targets::check_gradient;
use mcmc_lab::language::distributions::{DISTRIBUTIONS, Support};
use mcmc_lab::language::functions::FUNCTIONS;
use mcmc_lab::reference::Distribution;
use mcmc_lab::settings::Settings;
use mcmc_lab::{Error, Lab};

fn query(typed: &str) -> String {
    format!("target=formula&log-density={}", encoded(typed))
}

fn density(typed: &str) -> Result<Box<dyn Distribution>, Error> {
    Ok(Box::new(Settings::from_link(&query(typed))?.typed_density()?))
}

fn value(typed: &str, x: f64) -> f64 {
    density(typed).unwrap_or_else(|error| panic!("{error}")).log_p(&[x, 5.0])
}

#[test]
fn ordinary_notation_means_what_it_says() {
    for typed in [
        "-x^2/2",
        "-x**2/2",
        "−x²/2",
        "-0.5x^2",
        "-0,5*X*X",
        "-(1/2) x^2",
        "-1/2 x^2",
        "-½x²",
        "-.5·x×x",
        "-\\frac{x^2}{2}",
        "-pow(x, 2)/2",
        "-[x^{2}]÷2",
        "np.log(np.exp(-x**2/2))",
        "-5e-1x^2",
        "ln(e^(-x^2/2))",
        "-|x|^2/2",
        "-x^2/(2σ^2)",
        "-(x-mu+1)^2/2",
    ] {
        assert_close(value(typed, 3.0), -4.5, 1e-12, typed);
    }
    let pi = std::f64::consts::PI;
    for (typed, expected) in [
        ("2^3^2", 512.0),
        ("2^-x", 0.125),
        ("2πx", 6.0 * pi),
        ("xy", 15.0),
        ("2(x+1)(x-1)", 16.0),
        ("xlog(x)", 3.0 * 3f64.ln()),
        ("log x + 1", 1.0 + 3f64.ln()),
        ("lgamma(x+2)", 24f64.ln()),
        ("1-x-x", -5.0),
        ("18/x/2", 3.0),
        ("√(x+1)", 2.0),
        ("||x-5|-4|", 2.0),
    ] {
        assert_close(value(typed, 3.0), expected, 1e-12, typed);
    }
}

#[test]
fn comparisons_bound_the_support() {
    for typed in [
        "-x, x>0",
        "-2x/2,0<x",
        "-x, 0,5<x",
        "-x if x > 0",
        "-x for 0<x<9",
        "log(x>0) - x",
        "x>0 ? -x : -inf",
        "if(x ≥ 0, -x, -∞)",
        "-x if x>0 else -inf",
        "exponential(x, 1)",
        "-x; x>0 and x<9",
        "-x where x>0 || x<-5",
        "x>0 ? -sqrt(x)^2 : -inf",
    ] {
        assert_close(value(typed, 2.0), -2.0, 1e-12, typed);
        assert!(!value(typed, -2.0).is_finite(), "{typed}");
    }
}

#[test]
fn named_densities_are_normalised_and_have_their_moments() {
    for (typed, mean, variance) in [
        ("normal(x)", 0.0, 1.0),
        ("normal_lpdf(x | 3, 2)", 3.0, 4.0),
        ("dnorm(x, 3, 2, log = TRUE)", 3.0, 4.0),
        ("log(0.5dnorm(x,-9,1) + 0.5dnorm(x,1,1))", -4.0, 26.0),
        ("gamma(x, 3, 2)", 1.5, 0.75),
        ("gamma(x, 0.5, 1)", 0.5, 0.5),
        ("beta(x, 2, 6)", 0.25, 1.0 / 48.0),
        ("beta(x, .5, .5)", 0.5, 0.125),
        ("uniform(x, 1000, 1003)", 1001.5, 0.75),
        ("laplace(x, 1, 2)", 1.0, 8.0),
        ("logistic(x, 1, 1)", 1.0, 3.289868),
        ("student_t(x, 5)", 0.0, 5.0 / 3.0),
        ("student_t(x, 3, 1, 2)", 1.0, 12.0),
        ("lognormal(x, 0, 0.5)", 1.133148, 0.364696),
        ("poisson(3, x)", 4.0, 4.0),
        ("binomial(1, 2, x) + log(3)", 0.5, 0.05),
        ("normal(x, 1e6, 1e-3)", 1e6, 1e-6),
        ("normal(x, 0, 1e-9)", 0.0, 1e-18),
        ("normal(x, -12345.678, 1e5)", -12345.678, 1e10),
        ("logsumexp(normal(x,0,1), normal(x,500,0.01)) - log(2)", 250.0, 62500.50005),
    ] {
        let lab = open(&query(typed));
        let truth = lab.rows()[0].reference().unwrap();
        assert!(truth.line.as_ref().unwrap().log_z.abs() < 1e-5, "{typed}");
        assert!(
            (truth.marginal(0).mean.unwrap() - mean).abs() < 1e-5 * f64::sqrt(variance),
            "{typed}"
        );
        assert_close(truth.marginal(0).variance.unwrap(), variance, 1e-5, typed);
        let marginal = truth.marginal(0);
        assert!(
            marginal.mass[1..=marginal.bins.count].iter().sum::<f64>() > 0.99,
            "{typed} is in view"
        );
    }
}

#[test]
fn what_is_no_distribution_is_explained() {
    for typed in [
        "x",
        "x^2",
        "0",
        "-x",
        "exp(-x^2/2)",
        "10sin(x)",
        "-log(1+|x|)",
        "-log(x), 0<x<1",
        "-log|x-0.3| - x^2",
        "-x^2+0y",
        "-(x-y)^2",
        "-(x-2y+1)^2",
        "-x*(x>0)",
    ] {
        assert!(refusal(&query(typed)).contains("cannot be normalised"), "{typed}");
    }
    assert!(refusal(&format!("{}&beta=0.4", query("cauchy(x)"))).contains("cannot be normalised"));
    assert!(refusal(&query("log(-1-x^2)")).contains("zero or undefined everywhere"));
    assert!(refusal(&format!("{}&start=-1", query("log(x)-x"))).contains("support"));
}

#[test]
fn an_error_points_at_its_character() {
    for (typed, position, message) in [
        ("-x^2/", 5, "is missing"),
        ("-(x^2", 5, "“)” is missing"),
        ("x²)", 2, "never opened"),
        ("− lgo(x)", 2, "Did you mean log?"),
        ("-x^2/2s^2", 6, "two ways"),
        ("2 3", 2, "operator"),
        ("x # 2", 2, "no meaning"),
        ("normal(x, 1)", 0, "normal(x, mean, sd)"),
        ("-beta*x^2", 1, "inverse temperature"),
        ("alert(1)", 0, "not a known name"),
        ("-x^2, 3x", 6, "condition"),
        ("1,500x", 0, "could mean"),
    ] {
        let error = density(typed).err().unwrap_or_else(|| panic!("{typed}"));
        assert!(
            error.position == Some(position) && error.message.contains(message),
            "{typed}: {error}"
        );
    }
}

#[test]
fn the_limits_are_kept() {
    let nested = |levels: usize| format!("{}x{}", "(".repeat(levels), ")".repeat(levels));
    assert!(
        density(&nested(64)).is_ok()
            && density(&"-".repeat(1999).chars().chain(['x']).collect::<String>()).is_ok()
    );
    for typed in [nested(65), "x^".repeat(900) + "x", "sin ".repeat(400) + "x"] {
        assert!(density(&typed).err().unwrap().message.contains("64 levels"));
    }
    assert!(density(&"x+".repeat(500_000)).err().unwrap().message.contains("2,000 characters"));
}

#[test]
fn letters_become_settings_and_stay_in_the_link() {
    let lab = open(&format!("{}&a=3&μ=−2", query("-a(x-μ)^2/2")));
    assert_eq!(lab.settings().letters(), [("a".to_string(), 3.0), ("mu".to_string(), -2.0)]);
    assert_eq!(open(&lab.link()).rows()[0].marginal(0).unwrap().mean, Ok(-2.0));
    assert_eq!(
        open(&format!("{}&compare=a:1,4", query("-a x^2/2"))).rows()[1]
            .marginal(0)
            .unwrap()
            .variance,
        Ok(0.25)
    );
}

#[test]
fn every_function_has_the_right_gradient() {
    for function in FUNCTIONS {
        let arguments = &["0.4x*y+0.3", "x*y/3", "x+y/9"][..function.arguments.len().min(3)];
        let typed = format!("x/y + {}({})", function.names[0], arguments.join(", "));
        check_gradient(&*density(&typed).unwrap(), &[0.7, 0.6], &typed);
    }
}

#[test]
fn every_distribution_has_the_right_gradient() {
    for row in DISTRIBUTIONS {
        let outcome = if row.support.is_discrete() { "1" } else { "x" };
        let parameters = match row.support {
            Support::Successes => ["4+y", "x*y", "y^x"],
            Support::Between => ["x*y", "x+y", ""],
            _ => ["0.4x*y+0.3", "x+y/9", "y^x"],
        };
        let arguments = [&[outcome], &parameters[..row.parameters.len()]].concat();
        let typed = format!("x/y + {}({})", row.name(), arguments.join(", "));
        let density = density(&typed).unwrap();
        assert!(density.log_p(&[0.7, 0.6]).is_finite(), "{typed}");
        check_gradient(&*density, &[0.7, 0.6], &typed);
    }
}

/// A random expression, as text with every bracket written, and its value.
fn expression(dice: &mut Dice, depth: usize, x: f64) -> (String, f64) {
    if depth == 0 {
        let constant = dice.below(40) as f64 / 8.0 + 0.25;
        return dice.pick(&[("x".into(), x), ("x".into(), x), (constant.to_string(), constant)]);
    }
    let ((a, u), (b, v)) = (expression(dice, depth - 1, x), {
        let depth = dice.below(depth);
        expression(dice, depth, x)
    });
    dice.pick(&[
        (format!("({a}+{b})"), u + v),
        (format!("({a}-{b})"), u - v),
        (format!("({a}*{b})"), u * v),
        (format!("({a})({b})"), u * v),
        (format!("(({a})/(1+({b})^2))"), u / (1.0 + v * v)),
        (format!("(-({a})^2)"), -u * u),
        (format!("sin({a})"), u.sin()),
        (format!("tanh({a})"), u.tanh()),
    ])
}

#[test]
fn random_expressions_have_their_values() {
    let mut dice = Dice::new(1);
    for _ in 0..2000 * fuzz_factor() {
        let x = dice.between(-2.0, 2.0);
        let (typed, expected) = expression(&mut dice, 3, x);
        assert!(
            (value(&typed, x) - expected).abs() < 1e-9 * (1.0 + expected.abs()),
            "{typed} at {x}"
        );
    }
}

#[test]
fn no_text_can_panic_the_parser_or_the_run() {
    let pieces = [
        "x", "x", "y", "-", "-x^2", "-x^2", "-y^2", "+", "*", "/", "^", "(", ")", "|", ",", "<",
        ">0", "?", ":", "2", "0", "1e308", "1e-300", ".", "e", "a", " ", "log", "exp(", "sin(9x)",
        "lgamma", "normal(", "gamma(x,", "if", "inf", "²", "π", "é", "\\frac", "log=t", "💥",
        "[1]", "_", "=", "!", "⁻", "N", "n", "θ", "0,5", "1,", "{", "else", "dnorm(x,", "sd=",
    ];
    let (mut dice, mut ran) = (Dice::new(2), 0);
    for _ in 0..30_000 * fuzz_factor() {
        let typed: String = (0..1 + dice.below(8)).map(|_| dice.pick(&pieces)).collect();
        let key = dice.pick(&["log-density", "log-density", "density", "energy"]);
        match Lab::open(&format!(
            "target=formula&{key}={}&at=50&chains=2&sampler={}",
            encoded(&typed),
            dice.pick(
                mcmc_lab::sampler::SAMPLERS
                    .iter()
                    .map(|kind| kind.name)
                    .collect::<Vec<_>>()
                    .as_slice()
            )
        )) {
            Ok(mut lab) => {
                crate::plots::check_all_panels(&mut lab, &typed);
                assert!(lab.settings().formula().unwrap().to_mathml().ends_with("</math>"));
                ran += 1;
            }
            Err(error) => assert!(
                error.position.is_none_or(|position| position <= typed.chars().count()),
                "{typed}"
            ),
        }
    }
    assert!(ran > 100, "only {ran} formulas ran");
}
