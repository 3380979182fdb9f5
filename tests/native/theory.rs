use crate::metropolis::long_runs;
use crate::support::*;
use mcmc_lab::math;
use mcmc_lab::task::finish;

#[test]
fn every_reference_figure_is_matched() {
    let mut worst: f64 = 0.0;
    for (query, case) in exact_cases() {
        let lab = open(&query);
        let exact = lab.exact(0);
        for (found, key) in [
            (lab.rows()[0].marginal(0).unwrap().variance, "variance"),
            (exact.acceptance, "acceptance"),
            (exact.autocorrelation_time, "autocorrelationTime"),
            (exact.spectral_gap, "spectralGap"),
            (exact.crossing_time, "crossingTime"),
        ] {
            let Some(expected) = case[key].as_f64() else {
                assert!(found.is_err(), "{query} {key}");
                continue;
            };
            let found = found.unwrap_or_else(|reason| panic!("{query} {key}: {reason}"));
            assert_close(found, expected, 0.01, &format!("{query} {key}"));
            worst = worst.max((found / expected - 1.0).abs());
        }
    }
    println!("the worst figure is off by {:.2}%", 100.0 * worst);
}

#[test]
fn simulations_at_random_settings_agree() {
    let (mut dice, mut checked) = (Dice::new(1), 0);
    while checked < 30 {
        let target = dice.pick(&[
            "wells",
            "wells",
            "normal",
            "coin",
            "formula&log-density=3log(x)-x",
            "formula&log-density=x-(x^2-2)^2",
            "formula&log-density=-x,x>0",
        ]);
        let query = format!(
            "target={target}&separation={}&beta={}&proposal={}&step={}&global-sd={}",
            dice.between(0.0, 7.0),
            dice.log_between(0.4, 3.0),
            dice.pick(&["gaussian", "uniform", "global", "mixed"]),
            dice.log_between(0.2, 8.0),
            dice.log_between(1.5, 6.0),
        );
        let exact = open(&query).exact(0);
        let Some(time) = exact.autocorrelation_time.ok().filter(|&time| time < 300.0) else {
            continue;
        };
        let [acceptance, _, times] = long_runs(&query, (3000.0 * time).max(1e5));
        for (found, exact) in [(acceptance, exact.acceptance.unwrap()), (times, time)] {
            // The theory's own error is small, but can be more than a long run's.
            let allowed = LIMIT * standard_error(&found) + 0.002 * exact;
            assert!(
                (math::mean(&found) - exact).abs() < allowed,
                "{query}: {} is not {exact}",
                math::mean(&found)
            );
        }
        checked += 1;
    }
}

#[test]
fn the_crossing_time_is_the_mean_wait_of_real_chains() {
    for (query, divide) in [
        ("separation=5&proposal=mixed", 0.0),
        ("proposal=uniform&step=1.5", 0.0),
        ("target=formula&log-density=-(x^2-2)^2", 0.0),
    ] {
        let lab = open(query);
        let wait = |seed| {
            let row = &lab.rows()[0];
            let mut state = mcmc_lab::sampler::State::new(
                row.target().unwrap().tempered(),
                start(&lab).to_vec(),
                mcmc_lab::sampler::noise::Stream::new(seed, 0),
            );
            let mut sampler =
                (lab.settings().sampler().build)(&lab.settings_of(0).options(), &mut state);
            (1..)
                .find(|_| {
                    sampler.step(&mut state);
                    state.x[0] <= divide
                })
                .map(f64::from)
                .unwrap()
        };
        assert!(
            z_score(
                &(0..40_000).map(wait).collect::<Vec<_>>(),
                lab.exact(0).crossing_time.unwrap()
            ) < LIMIT,
            "{query}"
        );
    }
}

#[test]
fn closed_forms_hold_over_the_whole_step_slider() {
    for step in math::spaced((0.01f64.ln(), 30f64.ln()), 30).map(f64::exp) {
        let exact = open(&format!("target=normal&step={step}")).exact(0);
        assert_close(
            exact.acceptance.unwrap(),
            (2.0 / step).atan() * std::f64::consts::FRAC_2_PI,
            0.002,
            "acceptance",
        );
    }
    // Small steps diffuse, and a perfect proposal gives independent draws.
    let (diffusing, perfect) = (
        open("target=normal&step=0.01").exact(0),
        open("target=normal&proposal=global&global-sd=1").exact(0),
    );
    assert_close(diffusing.autocorrelation_time.unwrap(), 4e4, 0.01, "τ");
    assert_close(diffusing.spectral_gap.unwrap(), 5e-5, 0.01, "gap");
    for figure in [perfect.acceptance, perfect.autocorrelation_time, perfect.spectral_gap] {
        assert_close(figure.unwrap(), 1.0, 1e-5, "independent draws");
    }
}

#[test]
fn a_shift_and_a_change_of_scale_change_nothing() {
    let (plain, far) = (
        open("target=normal&step=2").exact(0),
        open("target=formula&log-density=normal(x,1e6,0.001)&step=0.002").exact(0),
    );
    assert_close(
        far.autocorrelation_time.unwrap(),
        plain.autocorrelation_time.unwrap(),
        0.002,
        "τ",
    );
    assert_close(far.spectral_gap.unwrap(), plain.spectral_gap.unwrap(), 0.005, "gap");
}

#[test]
fn beyond_the_grid_there_is_a_reason_and_no_number() {
    let light = open("target=normal&proposal=global&global-sd=0.6").exact(0);
    assert!(
        light.autocorrelation_time.unwrap_err().to_string().contains("tails")
            && light.spectral_gap == Ok(0.0)
    );
    for query in [
        "step=1e-7",
        "separation=100&well-width=0.01",
        "separation=30&beta=10&step=0.1",
        "separation=16&proposal=uniform&beta=100",
        "target=formula&log-density=cauchy(x)",
        "target=formula&log-density=-x^2/2,|x|>0.77",
        "target=formula&log-density=2(x>1.234)-x^2/2",
        "target=formula&log-density=(x^2<2)-x^2/2",
        "sampler=hmc",
        "target=banana",
    ] {
        let exact = open(query).exact(0);
        assert!(
            exact.autocorrelation_time.is_err()
                && exact.spectral_gap.is_err()
                && exact.crossing_time.is_err(),
            "{query}: {exact:?}"
        );
    }
    assert!(open("target=formula&log-density=-abs(x)").exact(0).spectral_gap.is_err());
}

/// For two deep wells, τ, the gap and the crossing time all measure one slow rate.
#[test]
fn figures_given_for_high_barriers_agree_with_one_another() {
    let mut dice = Dice::new(2);
    for _ in 0..40 {
        let (separation, beta) = (dice.between(8.0, 16.0), dice.log_between(1.0, 10.0));
        let query = format!(
            "separation={separation}&beta={beta}&step={}&proposal={}",
            dice.log_between(0.05, 1.0),
            dice.pick(&["gaussian", "uniform"])
        );
        let lab = open(&query);
        let exact = lab.exact(0);
        if let (Ok(time), Ok(gap), Ok(crossing)) =
            (exact.autocorrelation_time, exact.spectral_gap, exact.crossing_time)
        {
            let slow_share = separation * separation
                / 4.0
                / lab.rows()[0].marginal(0).unwrap().variance.unwrap();
            assert_close(time, 2.0 * slow_share / gap, 0.01, &query);
            assert!((0.99..2.02).contains(&(crossing * gap)), "{query}");
        } else {
            let barrier = beta * separation * separation / (8.0 * 0.75 * 0.75);
            assert!(barrier > 100.0, "{query} has no figures, though τ is under 10⁴⁵");
        }
    }
}

#[test]
fn the_exact_autocorrelations_sum_to_tau() {
    for query in
        ["target=normal&step=0.5", "proposal=global", "target=finite", "target=coin&step=0.1"]
    {
        let lab = open(query);
        let correlations = finish(lab.rows()[0].kernel().autocorrelation(1000));
        assert_close(
            2.0 * math::sum(&correlations) - 1.0,
            lab.exact(0).autocorrelation_time.unwrap(),
            0.005,
            query,
        );
    }
}

#[test]
fn the_tuning_curve_finds_the_known_optimum() {
    let [size, efficiency, acceptance] =
        finish(open("target=normal").rows()[0].kernel().tuning()).unwrap().optimum.unwrap();
    let at = |step: f64| open(&format!("target=normal&step={step}")).exact(0);
    assert_eq!(
        (Ok(efficiency), Ok(acceptance)),
        (at(size).autocorrelation_time.map(f64::recip), at(size).acceptance)
    );
    for nearby in [0.97, 1.03] {
        assert!(at(size * nearby).autocorrelation_time.unwrap() > 1.0 / efficiency);
    }
    // The reference has τ at σ = 2.4, on the flat top of the curve.
    assert_close(1.0 / efficiency, 4.39678, 0.005, "τ");
}
