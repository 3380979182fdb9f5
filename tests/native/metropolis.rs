use crate::support::*;
use mcmc_lab::sampler::noise::{Noise, Stream};
use mcmc_lab::sampler::{Step, accepts};
use mcmc_lab::settings::Key;
use mcmc_lab::task::finish;
use mcmc_lab::{Lab, lab::MeanError, math};

/// Acceptance, variance and τ from each of 24 seeds.
pub fn long_runs(query: &str, draws: f64) -> [Vec<f64>; 3] {
    let mut figures: [Vec<f64>; 3] = Default::default();
    for seed in 1..=24 {
        let lab = open(&format!("{query}&seed={seed}&burn-in=10000&at={}", draws.round() + 1e4));
        let row = &lab.rows()[0];
        let about_zero =
            row.draws().summary(0).variance().unwrap() + row.draws().summary(0).mean.powi(2);
        figures[0].push(row.process.acceptance().unwrap());
        figures[1].push(about_zero);
        figures[2].push(draws.round() / finish(MeanError::of(row, 0)).ess.unwrap());
    }
    figures
}

#[test]
fn long_runs_match_the_exact_figures() {
    for (query, case) in exact_cases() {
        let time = case["autocorrelationTime"].as_f64().unwrap();
        if time >= 1000.0 {
            continue;
        }
        // Both while all draws are kept, and on block means.
        for draws in [(2000.0 * time).max(5e4), (2000.0 * time).max(3e5)] {
            for (found, key) in long_runs(&query, draws).iter().zip([
                "acceptance",
                "variance",
                "autocorrelationTime",
            ]) {
                let z = z_score(found, case[key].as_f64().unwrap());
                assert!(z < LIMIT, "{query} {key}: {} is {z:.1} errors off", math::mean(found));
            }
        }
    }
}

#[test]
fn the_ess_from_block_means_has_no_bias() {
    let time = |seed| {
        let lab = open(&format!("target=normal&step=2.4&seed={seed}&at=270000"));
        270_000.0 / finish(MeanError::of(&lab.rows()[0], 0)).ess.unwrap()
    };
    let times: Vec<f64> = (1..=600).map(time).collect();
    assert!(z_score(&times, 4.39678) < LIMIT);
    assert!(math::variance(&times).sqrt() < 0.06 * 4.39678, "the scatter that the docs state");
}

#[test]
fn the_same_judge_fails_a_global_proposal_with_a_wrong_hastings_factor() {
    let lab = open("proposal=global&beta=2");
    let (target, proposal) =
        (lab.rows()[0].target().unwrap(), lab.settings_of(0).options().proposal);
    let truth = target.marginal(0).unwrap().variance.unwrap();
    let z_with = |weight: f64| {
        let run = |seed| {
            let (mut x, mut squares, mut noise) = (2.0, 0.0, Stream::new(seed, 0));
            for _ in 0..50_000 {
                let (y, log_hastings) = proposal.offer(x, noise.normal(), true);
                if accepts(
                    target.log_pi(&[y]) - target.log_pi(&[x]) + weight * log_hastings,
                    noise.log_uniform(),
                ) {
                    x = y;
                }
                squares += x * x / 50_000.0;
            }
            squares
        };
        z_score(&(1..=24).map(run).collect::<Vec<f64>>(), truth)
    };
    assert!(z_with(1.0) < LIMIT);
    assert!(z_with(0.0) > LIMIT, "the factor left out");
    assert!(z_with(target.beta) > LIMIT, "β applied to the factor");
}

/// For each of 100 seeds: the share of draws in the left-hand well, and whether it warns.
fn hundred_seeds(query: &str) -> Vec<(f64, bool)> {
    let run = |seed| {
        let mut lab = open(&format!("{query}&seed={seed}&at=10000"));
        let left = chains_of(&lab.csv(0))[0].iter().filter(|&&x| x < 0.0).count();
        let warnings = lab.stats(0).warnings;
        assert!(
            warnings.is_empty() || warnings == ["missed-mode"],
            "{query}, seed {seed}: {warnings:?}"
        );
        (left as f64 / 1e4, !warnings.is_empty())
    };
    (1..=100).map(run).collect()
}

#[test]
fn a_trapped_chain_warns_and_a_mixing_one_does_not() {
    let (near, far) = (hundred_seeds("separation=4"), hundred_seeds("separation=8"));
    let count =
        |runs: &[(f64, bool)], test: fn(&&(f64, bool)) -> bool| runs.iter().filter(test).count();
    println!(
        "separation 4 warns in {}; separation 8 is trapped in {}",
        count(&near, |run| run.1),
        count(&far, |run| run.0 == 0.0)
    );
    assert!(count(&near, |run| (0.25..0.75).contains(&run.0)) >= 95);
    assert!(count(&near, |run| run.1) <= 5);
    assert!(count(&far, |run| run.0 == 0.0) >= 95);
    assert_eq!(count(&far, |run| run.0 < 0.05 && !run.1), 0);
    assert_eq!(
        count(&hundred_seeds("separation=8&proposal=global"), |run| (0.35..0.65).contains(&run.0)
            && !run.1),
        100
    );
}

#[test]
fn a_young_chain_that_has_seen_both_wells_does_not_warn() {
    for seed in 1..=200 {
        let mut lab = open(&format!("seed={seed}&at=600"));
        let has_visited = lab.rows()[0].draws().summary(0).min < -0.25;
        assert!(!has_visited || !lab.stats(0).warnings.contains(&"missed-mode"), "seed {seed}");
    }
}

#[test]
fn the_inspected_step_is_the_one_that_was_taken() {
    for sampler in mcmc_lab::sampler::SAMPLERS {
        for target in
            ["wells", "wells&proposal=mixed", "normal&proposal=uniform", "banana&step=0.2"]
        {
            let mut lab: Lab =
                open(&format!("sampler={}&target={target}&warm-up=30", sampler.name));
            assert!(lab.rows()[0].process.inspect().is_none());
            for steps in [1, 1, 7, 8, 9, 30, 1, 2000] {
                lab.advance(steps);
                let (row, history) =
                    (&lab.rows()[0], lab.rows()[0].draws().chains[0].history().unwrap());
                let (step, last) = (row.process.inspect().unwrap(), row.length() - 1);
                assert_eq!(
                    (&step.from[..], &step.to[..]),
                    (history.x(last - 1), history.x(last)),
                    "{}",
                    lab.settings().text(Key::Sampler)
                );
                assert_eq!(step.candidate, history.candidate(last));
                assert_close(
                    Step::alpha(step.step.log_ratio),
                    Step::alpha(history.log_ratio(last)),
                    1e-12,
                    "α",
                );
            }
        }
    }
}
