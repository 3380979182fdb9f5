//! False alarms and detections over 100 seeds and five targets. `--nocapture` prints the tables.

use super::exercises::{BANANA, Exercise, FIVE, GAMMA, claim};
use super::students::{Sampler, round, run};
use mcmc_lab::check::{Judgement, Slip, judge};
use mcmc_lab::diagnostics::Ranked;
use mcmc_lab::task::finish;

const SEEDS: std::ops::RangeInclusive<i64> = 1..=100;

#[test]
fn right_samplers_are_called_wrong_in_at_most_2_percent_of_runs() {
    // The sampler, its chains, their length, and the digits that are written down.
    let kinds = [
        (Sampler::Walk(1.0), 1, 10_000, 3),
        (Sampler::Walk(0.5), 4, 2500, 6),
        (Sampler::Walk(0.1), 1, 10_000, 6),
        (Sampler::Walk(0.01), 1, 5000, 6),
        (Sampler::Walk(20.0), 1, 5000, 6),
        (Sampler::Slice(1.0), 1, 2500, 6),
    ];
    let claims = FIVE.map(|exercise| claim(exercise.query));
    for (sampler, chains, length, digits) in kinds {
        let (mut wrong, mut consistent) = ([0; 5], [0; 5]);
        for (column, (exercise, claim)) in FIVE.iter().zip(&claims).enumerate() {
            for seed in SEEDS {
                let start = exercise.out(if seed % 2 == 0 { 0.0 } else { 2.0 });
                let mut draws = run(sampler, exercise, &vec![start; chains], length, seed);
                round(&mut draws, digits);
                match finish(judge(&draws, claim)) {
                    Judgement::Wrong { .. } => wrong[column] += 1,
                    Judgement::Consistent { .. } => consistent[column] += 1,
                    Judgement::TooShort { .. } => {}
                }
            }
        }
        println!("{chains} × {sampler:?}: wrong {wrong:?}, consistent {consistent:?}");
        assert!(wrong.iter().sum::<i32>() <= 10, "{sampler:?}: {wrong:?}");
        match sampler {
            Sampler::Walk(1.0) => assert!(consistent[..4].iter().all(|&count| count >= 95)),
            Sampler::Walk(0.01) => assert_eq!(consistent, [0; 5]),
            _ => {}
        }
    }
}

/// A faulty sampler, with the density as its author wrote it.
struct Fault {
    sampler: Sampler,
    written: Exercise,
    start: Vec<f64>,
    is_named: fn(Slip) -> bool,
}

impl Fault {
    fn new(sampler: Sampler, written: Exercise, is_named: fn(Slip) -> bool) -> Self {
        Self { sampler, written, start: written.out(0.0), is_named }
    }

    /// The length at which it reports a bulk ESS of 2,000, going by a pilot run.
    fn length(&self) -> usize {
        const PILOT: usize = 60_000;
        let pilot = run(self.sampler, &self.written, &[self.written.out(0.0)], PILOT, 0);
        let ess = |column| finish(async { Ranked::new(column).await.ess_bulk().await }).unwrap();
        (PILOT as f64 * 2000.0 / pilot.iter().map(ess).fold(f64::INFINITY, f64::min)) as usize
    }
}

/// The seeds take turns among a target's versions of the slip. `least_named` is out of 500.
fn assert_caught(slip: &str, least_named: usize, versions: fn(Exercise) -> Vec<Fault>) {
    let (mut caught, mut named, mut misnamed) = ([0; 5], [0; 5], [0; 5]);
    for (column, exercise) in FIVE.into_iter().enumerate() {
        let (claim, faults) = (claim(exercise.query), versions(exercise));
        let lengths: Vec<usize> = faults.iter().map(Fault::length).collect();
        for (seed, (fault, &length)) in SEEDS.zip(faults.iter().zip(&lengths).cycle()) {
            let starts = std::slice::from_ref(&fault.start);
            let draws = run(fault.sampler, &fault.written, starts, length, seed);
            if let Judgement::Wrong { slip, .. } = finish(judge(&draws, &claim)) {
                caught[column] += 1;
                named[column] += usize::from(slip.is_some_and(fault.is_named));
                misnamed[column] += usize::from(slip.is_some_and(|slip| !(fault.is_named)(slip)));
            }
        }
    }
    println!("{slip}: caught {caught:?}, named {named:?}, misnamed {misnamed:?}");
    assert!(caught.iter().all(|&count| count >= 95), "{slip}: caught {caught:?}");
    assert!(misnamed.iter().sum::<usize>() <= 10, "{slip}: misnamed {misnamed:?}");
    assert!(named.iter().sum::<usize>() >= least_named, "{slip}: named {named:?}");
}

#[test]
fn missing_repeats_are_caught() {
    assert_caught("no repeats", 475, |exercise| {
        let is_named = |slip| slip == Slip::NoRepeats;
        [0.5, 1.0, 2.0]
            .map(|step| Fault::new(Sampler::AcceptedOnly(step), exercise, is_named))
            .into()
    });
}

#[test]
fn a_missing_hastings_factor_is_caught() {
    assert_caught("missing Hastings factor", 240, |exercise| {
        let samplers = match exercise.query {
            query if query == GAMMA.query => {
                vec![Sampler::Multiplicative(1.0), Sampler::Redrawing(1.0)]
            }
            query if query == BANANA.query => vec![Sampler::Independence(1.0)],
            _ => vec![Sampler::Independence(0.7), Sampler::Langevin(0.4)],
        };
        let is_named = |slip| slip == Slip::MissingHastings;
        samplers.into_iter().map(|sampler| Fault::new(sampler, exercise, is_named)).collect()
    });
}

#[test]
fn an_sd_taken_for_a_variance_or_the_reverse_is_caught() {
    assert_caught("SD and variance", 400, |exercise| {
        let with = |sigma: f64| Exercise { sigma, ..exercise };
        let (root, square) = (with(exercise.sigma.sqrt()), with(exercise.sigma.powi(2)));
        vec![
            Fault::new(Sampler::Walk(1.0), root, |slip| slip == Slip::SdAsVariance),
            Fault::new(Sampler::Walk(1.0), square, |slip| slip == Slip::VarianceAsSd),
        ]
    });
}

#[test]
fn burn_in_left_in_is_caught() {
    assert_caught("burn-in", 475, |exercise| {
        let is_named = |slip| matches!(slip, Slip::BurnIn { .. });
        let start = vec![50.0; exercise.mode.len()];
        vec![Fault { start, ..Fault::new(Sampler::Walk(1.0), exercise, is_named) }]
    });
}
