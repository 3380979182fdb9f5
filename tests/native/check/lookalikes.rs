//! Right and wrong samplers that are hard to tell apart, over 20 seeds each.

use super::exercises::{CAUCHY, Exercise, GAMMA, LOG_NORMAL, NORMAL, STUDENT_T, claim, normal};
use super::students::{Sampler, run};
use mcmc_lab::check::{Judgement, Slip, judge};
use mcmc_lab::task::finish;

struct Verdicts(Vec<Judgement>);

impl Verdicts {
    fn of(sampler: Sampler, exercise: Exercise, start: f64, length: usize) -> Self {
        let claim = claim(exercise.query);
        let draws = |seed| run(sampler, &exercise, &[vec![start]], length, seed);
        let verdicts = Self((1..=20).map(|seed| finish(judge(&draws(seed), &claim))).collect());
        let counts = ["wrong", "too-short", "consistent"].map(|code| (code, verdicts.count(code)));
        println!("{sampler:?} on {} from {start}: {counts:?}", exercise.query);
        verdicts
    }

    fn count(&self, code: &str) -> usize {
        self.0.iter().filter(|judgement| judgement.code() == code).count()
    }

    fn naming(&self, is_named: fn(Slip) -> bool) -> usize {
        self.0.iter().filter(|judgement| judgement.slip().is_some_and(is_named)).count()
    }
}

#[test]
fn a_heavy_tail_does_not_excuse_a_missing_factor() {
    assert!(Verdicts::of(Sampler::Independence(1.0), CAUCHY, 0.0, 6000).count("wrong") >= 19);
    let verdicts = Verdicts::of(Sampler::Independence(1.0), LOG_NORMAL, 1.0, 6000);
    assert_eq!(verdicts.count("consistent"), 0);
}

#[test]
fn a_right_chain_may_miss_a_tail() {
    for (sampler, exercise) in [
        (Sampler::Walk(1.0), CAUCHY),
        (Sampler::WeightedIndependence(1.0), CAUCHY),
        (Sampler::WeightedIndependence(0.35), STUDENT_T),
    ] {
        assert!(Verdicts::of(sampler, exercise, 0.0, 6000).count("wrong") <= 1);
    }
}

#[test]
fn a_rare_start_in_a_heavy_tail_is_burn_in() {
    let is_burn_in = |slip| matches!(slip, Slip::BurnIn { .. });
    assert!(Verdicts::of(Sampler::Walk(1.0), LOG_NORMAL, 66.0, 20_000).naming(is_burn_in) >= 19);
    assert_eq!(Verdicts::of(Sampler::Walk(1.0), LOG_NORMAL, 25.0, 10_000).naming(is_burn_in), 0);
    // This start is as rare as the first, but the way in is too short to matter.
    assert_eq!(Verdicts::of(Sampler::Walk(1.0), NORMAL, 10.0, 5000).naming(is_burn_in), 0);
}

#[test]
fn a_missing_factor_and_a_wrong_sigma_are_not_taken_for_each_other() {
    let is_scale = |slip| matches!(slip, Slip::SdAsVariance | Slip::VarianceAsSd);
    assert_eq!(Verdicts::of(Sampler::Independence(1.0), GAMMA, 2.0, 6000).naming(is_scale), 0);
    let mixture = Exercise {
        query: "density=0.3*dnorm(x,0,1)%2B0.7*dnorm(x,8,2)",
        log_density: |x, sigma| {
            (0.3 * normal(x[0], 0.0, 1.0).exp() + 0.7 / sigma * normal(x[0], 8.0, sigma).exp()).ln()
        },
        sigma: 4.0,
        step: 9.6,
        ..NORMAL
    };
    let verdicts = Verdicts::of(Sampler::Walk(1.0), mixture, 0.0, 15_000);
    assert_eq!(verdicts.naming(|slip| slip == Slip::MissingHastings), 0);
}

#[test]
fn a_spread_that_is_5_percent_off_is_mostly_seen() {
    let verdicts = Verdicts::of(Sampler::Walk(1.0), Exercise { sigma: 1.9, ..NORMAL }, 1.0, 15_000);
    assert!(verdicts.count("wrong") >= 14);
}

#[test]
fn a_slice_that_only_shrinks_is_not_taken_for_missing_repeats() {
    assert!(Verdicts::of(Sampler::Shrinking(1.25), NORMAL, 1.0, 10_000).count("wrong") <= 1);
}
