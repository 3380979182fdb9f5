use super::*;
use mcmc_lab::Lab;
use mcmc_lab::language::distributions::DISTRIBUTIONS;
use mcmc_lab::math;
use mcmc_lab::sampler::SAMPLERS;
use mcmc_lab::sampler::noise::Stream;

fn reference_model(name: &str) -> [String; 2] {
    ["model", "csv"].map(|kind| file(&format!("tests/reference/models/{name}.{kind}")))
}

/// The largest error, in standard errors, of any mean, and of the share beyond either of Stan's quantiles.
fn worst_error(name: &str, lab: &mut Lab) -> f64 {
    let (stats, expected) = (lab.stats(0), &reference("models/expected.json")[name]);
    assert_eq!(stats.names.len(), expected.as_object().unwrap().len(), "{name}");
    let mut worst: f64 = 0.0;
    for (column, parameter) in stats.names.iter().enumerate() {
        let figure = |key: &str| expected[parameter][key].as_f64().unwrap();
        worst = worst.max(
            (stats.mean[column].unwrap() - figure("mean")).abs()
                / stats.mcse[column].unwrap().hypot(figure("mcse")),
        );
        let draws = lab.rows()[0].draws().kept(column);
        let functions: [(&dyn Fn(f64) -> f64, f64); 3] = [
            (&|x| f64::from(x < figure("q05")), 0.05),
            (&|x| f64::from(x > figure("q95")), 0.05),
            (&|x| ((x - figure("mean")) / figure("sd")).powi(2), 1.0),
        ];
        for (function, truth) in functions {
            let series = mcmc_lab::diagnostics::Chains {
                values: draws.values.iter().map(|&x| function(x)).collect(),
                length: draws.length,
            };
            let ess = finish(mcmc_lab::diagnostics::ess_mean(&series)).unwrap_or(1.0);
            // Stan's own 80,000 draws are taken to be worth a quarter of that.
            let error = (math::variance(&series.values) * (1.0 / ess + 1.0 / 20_000.0)).sqrt();
            worst = worst.max((math::mean(&series.values) - truth).abs() / error);
        }
    }
    worst
}

#[test]
fn every_reference_model_matches_stan_with_default_settings() {
    for name in reference("models/expected.json").as_object().unwrap().keys() {
        let [model, data] = reference_model(name);
        let mut lab = open(&format!("{}&at=2300", query(&model, &data)));
        let worst = worst_error(name, &mut lab);
        assert!(worst < LIMIT, "{name} is {worst} errors off");
        let verdict = lab.verdict(0);
        assert_eq!(verdict.headline, "The chains agree.", "{name}: {:?}", verdict.warnings);
    }
}

#[test]
fn a_model_without_its_jacobian_is_caught() {
    let [model, data] = reference_model("bioassay");
    let mut lab =
        open(&format!("{}&at=2300", query(&format!("{model}\ntarget += -log(b - 1)"), &data)));
    assert!(worst_error("bioassay", &mut lab) > 2.0 * LIMIT);
}

#[test]
fn every_sampler_and_metric_fits_a_model() {
    let [model, data] = reference_model("bioassay");
    let metrics = ["unit", "diagonal", "dense"].into_iter().flat_map(|metric| {
        ["hmc", "nuts"].map(|sampler| format!("sampler={sampler}&metric={metric}"))
    });
    for settings in SAMPLERS.iter().map(|kind| format!("sampler={}", kind.name)).chain(metrics) {
        let mut lab = open(&format!("{}&{settings}&at=9000", query(&model, &data)));
        let worst = worst_error("bioassay", &mut lab);
        assert!(worst < LIMIT, "{settings} is {worst} errors off");
        let step = lab.rows()[0].process.inspect_on([1, 0]).unwrap();
        assert_eq!(
            step.to,
            [1, 0].map(|column| lab.rows()[0].draws().chains[0].last(column)),
            "{settings}"
        );
    }
}

#[test]
fn a_dense_metric_learns_a_targets_covariance_and_saves_its_work() {
    let run = |metric: &str| {
        open(&format!(
            "target=normal&dimension=5&correlation=0.999&sampler=nuts&metric={metric}&warm-up=300&at=3000"
        ))
    };
    let (mut dense, mut auto, mut unit) = (run("dense"), run("auto"), run("unit"));
    let ellipse = dense.rows()[0].process.metric_ellipse([0, 1]).unwrap();
    let reach = |along: [f64; 2]| {
        let shadows: Vec<f64> =
            ellipse.iter().map(|at| at[0] * along[0] + at[1] * along[1]).collect();
        math::largest(&shadows) - shadows.iter().copied().fold(f64::MAX, f64::min)
    };
    assert_close(reach([1.0, 0.0]), 4.0, 0.01, "two SDs each way");
    assert_close(reach([1.0, -1.0]), 4.0 * 0.002f64.sqrt(), 0.01, "across the ridge");
    let worth = |lab: &mut Lab| lab.stats(0).ess[0].unwrap() / lab.stats(0).evaluations as f64;
    assert!(worth(&mut dense).min(worth(&mut auto)) > 20.0 * worth(&mut unit));
    assert!(unit.rows()[0].process.metric_ellipse([0, 1]).is_none());
}

#[test]
fn data_on_its_raw_scale_needs_no_tuning() {
    let mut dice = Dice::new(3);
    let effects: Vec<f64> = (0..15).map(|_| 30_000.0 + 800.0 * dice.normal()).collect();
    let mut row = |row: usize| {
        let year = 1950.0 + row as f64;
        format!(
            "\n{},{year},{},{}",
            row % 15,
            effects[row % 15] + 1000.0 * dice.normal(),
            (0.03 * row as f64 + 3.0 + 0.01 * dice.normal()).exp().round()
        )
    };
    let data = format!("g,year,y,count{}", (0..150).map(&mut row).collect::<String>());
    for model in [
        "y ~ normal(a + b*year, s); a, b ~ normal(0, 1e6); s ~ half_normal(1e4)",
        "y ~ normal(a[g], s); a[g] ~ normal(m, t); m ~ normal(0, 1e5); s, t ~ half_cauchy(1000)",
        "count ~ poisson_log(a + b*year); a, b ~ normal(0, 100)",
    ] {
        let stats = open(&format!("{}&at=1300", query(model, &data))).stats(0);
        assert!(stats.rhat.iter().all(|rhat| rhat.unwrap() < 1.02), "{model}: {:?}", stats.rhat);
    }
}

#[test]
fn rehearsing_batching_and_stepping_back_leave_the_draws_as_they_were() {
    let mut dice = Dice::new(4);
    let data = format!(
        "x,y{}",
        (0..3000).map(|_| format!("\n{},{}", dice.normal(), dice.normal())).collect::<String>()
    );
    for sampler in ["nuts", "nuts&metric=unit&warm-up=0&step=0.0001", "slice", "gibbs"] {
        let link = format!(
            "{}&chains=2&sampler={sampler}",
            query("y ~ cauchy(a + b*x, 1); a, b ~ normal(0, 1)", &data)
        );
        let (whole, mut piecemeal, mut moments) = (open(&format!("{link}&at=12")), open(&link), 0);
        assert!(piecemeal.run().is_dear());
        for _ in 1..14 {
            while !piecemeal.rehearse() {
                moments += 1;
            }
            piecemeal.advance(1);
        }
        piecemeal.seek(12);
        piecemeal.catch_up(u64::MAX);
        assert_eq!(piecemeal.csv(0), whole.csv(0), "{sampler}");
        assert!(moments >= if sampler.contains("unit") { 100 } else { 26 }, "{sampler}: {moments}");
    }
    let (whole, mut piecemeal) =
        (open("example=eight-schools&at=700"), open("example=eight-schools"));
    (0..233).for_each(|_| piecemeal.advance(3));
    assert_eq!(piecemeal.rows()[0].draws().columns, whole.rows()[0].draws().columns);
    assert_eq!(piecemeal.rows()[0].draws().shares(1), whole.rows()[0].draws().shares(1));
}

#[test]
fn new_data_follows_its_distribution() {
    for distribution in DISTRIBUTIONS.iter().filter(|row| row.name() != "flat") {
        let argument = |(place, (name, _)): (usize, &(&str, _))| match *name {
            "n" => "40",
            "p" => "0.3",
            "low" => "0",
            "rate" | "mean" => "11.5",
            _ => ["2.5", "1.5", "0.7"][place],
        };
        let arguments: Vec<&str> =
            distribution.parameters.iter().enumerate().map(argument).collect();
        let (law, is_discrete) = (
            format!("{}({})", distribution.name(), arguments.join(", ")),
            distribution.support.is_discrete(),
        );
        let fitted = posterior(
            &format!("y ~ {law}; y = {}; unused ~ flat()", if is_discrete { 1.0 } else { 0.5 }),
            "",
        );
        let mut noise = Stream::new(5, 0);
        let draws = math::sorted(
            &(0..20_000)
                .map(|_| fitted.observed().unwrap().replicate(&[0.0], &mut noise)[0])
                .collect::<Vec<f64>>(),
        );
        // The share of the draws between two of them, against the density summed over that stretch.
        let density = posterior(
            &format!(
                "target += {}_lpdf(t | {}); t ~ flat()",
                distribution.name(),
                arguments.join(", ")
            ),
            "",
        );
        for (from, to) in [(1000, 8000), (10_000, 19_000)] {
            let (low, high) = (draws[from].0, draws[to].0);
            let (points, width) = if is_discrete {
                ((high - low) as usize + 1, 1.0)
            } else {
                (2000, (high - low) / 2000.0)
            };
            let offset = if is_discrete { 0.0 } else { 0.5 };
            let mass: f64 = (0..points)
                .map(|point| width * density.log_p(&[low + width * (point as f64 + offset)]).exp())
                .sum();
            let share = draws.iter().filter(|draw| (low..=high).contains(&draw.0)).count() as f64
                / 20_000.0;
            assert!(
                (share - mass).abs()
                    <= LIMIT * (mass * (1.0 - mass).abs() / 20_000.0).sqrt() + 1e-9,
                "{law}: {share} for {mass}"
            );
        }
    }
}

#[test]
fn the_prior_is_that_of_the_model_without_its_data() {
    let model = "m1, m2 ~ normal(0, 1), m2 > m1; t ~ normal(0, 2), t > 1; z ~ normal(m2, t)";
    let (prior, stats) = (
        finish(posterior(model, "").prior()).unwrap(),
        open(&format!("{}&at=5300", query(model, ""))).stats(0),
    );
    for column in 0..4 {
        let draws: Vec<f64> = prior.draws.iter().map(|draw| draw[column]).collect();
        let error = standard_error(&draws).hypot(stats.mcse[column].unwrap());
        assert!(
            (math::mean(&draws) - stats.mean[column].unwrap()).abs() < LIMIT * error,
            "{}",
            stats.names[column]
        );
    }
    let cut =
        finish(posterior("t ~ normal(0, 2), t > 1", "").prior()).unwrap().curve(0, (0.0, 3.0));
    assert_eq!(cut[0][0], 1.0);
    assert_close(cut[0][1], 0.570_539, 0.05, "SciPy's truncnorm");
}
