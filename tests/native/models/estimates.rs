use super::*;
use mcmc_lab::Lab;
use mcmc_lab::run::Loaded;

fn exact(lab: &Lab) -> Option<f64> {
    finish(lab.exact_later(0)).estimate
}

#[test]
fn an_estimate_and_its_exact_value_agree_with_scipy() {
    for (settings, asked, truth, digits) in [
        ("target=normal&step=2", "x > 1", 0.158_655_254, 1e-6),
        ("target=normal&step=2&beta=4", "exp(x) - 1", 0.133_148_453, 1e-5),
        ("target=normal&step=2&walkers=20000&start=0&draws=100", "abs(x)", 0.797_884_561, 1e-6),
        (
            "target=normal&dimension=2&correlation=0.5&sampler=nuts",
            "x > 0 and y > 0",
            1.0 / 3.0,
            5e-4,
        ),
        ("target=normal&dimension=2&correlation=0.5&sampler=nuts", "x*y", 0.5, 2e-3),
        ("target=normal&step=2", "x^2", 1.0, 1e-6),
        ("target=normal&step=2", "abs(x - 1.3) < 0.003", 0.001_028_212_6, 1e-6),
        ("target=normal&step=2", "(x - 1.3)^2 < 9e-6", 0.001_028_212_6, 1e-6),
        ("target=coin&step=0.3", "theta > 0.5", 0.886_718_75, 1e-6),
        ("target=finite&matrix=0.9 0.1;0.3 0.7", "state == 2", 0.25, 1e-9),
        ("example=beta-binomial", "theta > 0.5", 0.833_847_046, 1e-6),
        ("example=normal-normal", "mu", 2.360_655_738, 1e-6),
        ("example=unidentified", "total", 2.997_502_081, 5e-4),
    ] {
        let mut lab = open(&format!("{settings}&estimate={}&at=20000", encoded(asked)));
        assert_close(exact(&lab).unwrap_or(f64::NAN), truth, digits, asked);
        let (value, mcse) = lab.stats(0).estimate.unwrap();
        assert!(
            (value.unwrap() - truth).abs() < LIMIT * mcse.unwrap(),
            "{asked}: {value:?} ± {mcse:?}"
        );
    }
}

#[test]
fn the_error_of_an_estimate_is_honest() {
    let z = |seed: i32| {
        let (value, mcse) =
            open(&format!("target=normal&step=0.7&start=0&estimate=x>0.5&at=5000&seed={seed}"))
                .stats(0)
                .estimate
                .unwrap();
        ((value.unwrap() - 0.308_537_539) / mcse.unwrap()).powi(2)
    };
    assert!(z_score(&(0..200).map(z).collect::<Vec<f64>>(), 1.0) < LIMIT);
}

#[test]
fn what_is_not_known_is_not_called_exact() {
    for link in [
        "density=1/(1%2Bx^2)&estimate=x",
        "target=normal&estimate=log(x)",
        "example=line&estimate=b",
        "target=normal&estimate=1/x",
        "target=normal&estimate=exp(x^2/2%2Bx)",
        "model=y ~ normal(m, s); m ~ normal(0, 10); s ~ half_cauchy(1); y = [1, 2, 3, 4, 2, 3]&estimate=exp(m %2B s^2/2)",
    ] {
        assert_eq!(exact(&open(link)), None, "{link}");
    }
    assert_eq!(
        open("target=normal&estimate=log(x)&at=500").stats(0).estimate.unwrap().0.ok(),
        None
    );
    assert_eq!(open("at=500").stats(0).estimate, None);
}

#[test]
fn a_models_exact_posterior_has_the_conjugate_moments() {
    let answers = finish(open("example=beta-binomial&a=2&b=0.5").exact_later(0));
    let marginal = answers.marginals().next().unwrap().unwrap();
    assert_close(marginal.mean.unwrap(), 9.0 / 12.5, 1e-6, "mean");
    assert_close(marginal.variance.unwrap(), 9.0 * 3.5 / (12.5 * 12.5 * 13.5), 1e-6, "variance");
    // Far from 0, and a millionth as wide as its prior.
    let narrow = finish(
        open(&query("y ~ normal(m, 0.001); m ~ normal(0, 1e4); y = [1961.001, 1961.003]", ""))
            .exact_later(0),
    );
    assert_close(
        narrow.marginals().next().unwrap().unwrap().mean.unwrap(),
        1961.002,
        1e-10,
        "narrow",
    );
}

#[test]
fn loaded_draws_can_be_asked_by_any_spelling_of_their_names() {
    let text = format!(
        "mu,theta.1,log sigma{}",
        (0..100).map(|draw| format!("\n{draw}.5,{},1", draw % 4)).collect::<String>()
    );
    let table = import::read(&[("", &text)], Default::default()).unwrap().table;
    let mut lab = open("");
    lab.load(Some(finish(Loaded::new(String::new(), table)))).unwrap();
    for (asked, expected) in
        [("theta[1] > 2", 0.25), ("μ - theta.1", 48.5), ("log_sigma*pi", std::f64::consts::PI)]
    {
        lab.set(&changes(&format!("estimate={}", encoded(asked)))).unwrap();
        assert_close(lab.stats(0).estimate.unwrap().0.unwrap(), expected, 1e-12, asked);
    }
    assert!(
        lab.set(&changes("estimate=thetta.1"))
            .unwrap_err()
            .message
            .contains("Did you mean theta.1?")
    );
}
