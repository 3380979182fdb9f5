//! One run for each verdict, and for awkward input.

use super::exercises::{EXPONENTIAL, Exercise, GAMMA, NORMAL, WELLS, claim, normal};
use super::students::{Sampler, round, run};
use crate::support::Dice;
use mcmc_lab::check::{Claim, Departure, Judgement, Shortfall, Slip, judge};
use mcmc_lab::diagnostics::Chains;
use mcmc_lab::task::{Job, Task, finish};

/// Also checks that the judgement can be put into whole sentences.
fn judged(columns: &[Chains], claim: &Claim) -> Judgement {
    let judgement = finish(judge(columns, claim));
    let (sentence, hint) = (judgement.sentence(&["x".into(), "y".into()]), judgement.hint());
    println!("{}. {sentence} {hint}", judgement.headline());
    assert!(sentence.ends_with(['.', ')']) && !sentence.contains("ESS"));
    // A hint is no surer than the sentence before it.
    assert!(hint.is_empty() || hint.contains("likely") != sentence.contains("can look the same"));
    assert!(!["NaN", "inf", "undefined"].iter().any(|word| sentence.contains(word)), "{sentence}");
    judgement
}

fn said(columns: &[Chains], query: &str) -> String {
    judged(columns, &claim(query)).sentence(&[])
}

fn column(length: usize, mut draw: impl FnMut() -> f64) -> Chains {
    Chains { values: (0..length).map(|_| draw()).collect(), length }
}

macro_rules! assert_judged {
    ($columns:expr, $claim:expr, $($pattern:tt)+) => {
        let judgement = judged(&$columns, &$claim);
        assert!(matches!(judgement, Judgement::$($pattern)+), "{judgement:?}");
    };
}

#[test]
fn dropping_the_burn_in_leaves_consistent_draws() {
    let claim = claim(NORMAL.query);
    let draws = run(Sampler::Walk(0.3), &NORMAL, &[vec![200.0], vec![0.0], vec![-90.0]], 9000, 1);
    let Judgement::Wrong { slip: Some(Slip::BurnIn { draws: burn_in }), .. } =
        judged(&draws, &claim)
    else {
        panic!("the burn-in was not named");
    };
    let rest: Vec<_> = draws[0].iter().map(|chain| chain[burn_in..].to_vec()).collect();
    assert!(burn_in < 1000);
    assert_judged!([Chains::new(&rest).unwrap()], claim, Consistent { .. });

    let draws = run(Sampler::Walk(0.3), &NORMAL, &[vec![200.0]], 1500, 1);
    assert_judged!(draws, claim, TooShort { reason: Shortfall::FarStart, .. });
}

#[test]
fn a_run_of_the_length_asked_for_is_long_enough() {
    let (claim, draws) =
        (claim(NORMAL.query), |n| run(Sampler::Walk(0.2), &NORMAL, &[vec![0.0]], n, 1));
    let Judgement::TooShort { needed: Some(needed), .. } = judged(&draws(3000), &claim) else {
        panic!("no length was asked for");
    };
    assert_judged!(draws(needed as usize), claim, Consistent { .. });
}

#[test]
fn chains_that_have_not_crossed_between_modes_are_too_short() {
    let claim = claim("target=wells&well-width=0.25");
    let wells = Exercise { sigma: 0.25, ..WELLS };
    let draws = run(Sampler::Walk(0.1), &wells, &[vec![2.0]], 20_000, 1);
    assert_judged!(draws, claim, TooShort { reason: Shortfall::RareMode { visits: 0, .. }, .. });

    for every in [2, 5] {
        let start = |chain: usize| vec![if chain.is_multiple_of(every) { 2.0 } else { -2.0 }];
        let draws = run(Sampler::Walk(0.1), &wells, &Vec::from_iter((0..200).map(start)), 500, 1);
        assert_judged!(draws, claim, TooShort { reason: Shortfall::RareMode { .. }, .. });
    }
}

#[test]
fn many_chains_that_remember_their_start_are_too_short() {
    for (step, length) in [(0.05, 1), (0.05, 20), (0.05, 300), (1.0, 40)] {
        let draws = run(Sampler::Walk(step), &NORMAL, &vec![NORMAL.out(2.0); 256], length, 1);
        assert_judged!(draws, claim(NORMAL.query), TooShort { .. });
    }
}

#[test]
fn each_departure_is_told_by_its_own_figure() {
    let (standard, mut dice) = (claim("target=normal"), Dice::new(1));
    let draws = [column(5000, || 0.15 + dice.normal())];
    assert_judged!(draws, standard, Wrong { departure: Departure::Mean { .. }, slip: None, .. });
    let draws = [column(5000, || 100.0 + dice.normal())];
    assert_judged!(draws, standard, Wrong { departure: Departure::Mean { .. }, slip: None, .. });
    let draws = [column(5000, || 0.05 + 1e-4 * dice.normal())];
    assert_judged!(draws, standard, Wrong { departure: Departure::Sd { .. }, slip: None, .. });
    let draws = [column(5000, || dice.between(-1.732, 1.732))];
    assert_judged!(draws, standard, Wrong { departure: Departure::Share { .. }, slip: None, .. });

    let draws = [column(5000, || dice.pick(&[-2.0, -2.0, 2.0]) + 0.75 * dice.normal())];
    assert_judged!(draws, claim(WELLS.query), Wrong { departure: Departure::Weight { .. }, .. });
    let draws = run(Sampler::AcceptedOnly(0.5), &NORMAL, &[vec![0.0]], 7000, 1);
    assert_judged!(draws, claim(NORMAL.query), Wrong { slip: Some(Slip::NoRepeats), .. });
}

#[test]
fn a_walk_that_always_accepts_drifts_off() {
    for exercise in [NORMAL, GAMMA] {
        let draws = run(Sampler::AlwaysAccepting(0.5), &exercise, &[vec![1.0]], 5000, 1);
        assert_judged!(draws, claim(exercise.query), Wrong { slip: Some(Slip::AlwaysAccepts), .. });
    }
}

#[test]
fn only_rounding_may_carry_a_draw_out_of_the_support() {
    let (arcsine, mut dice) = (claim("density=dbeta(x,0.5,0.5)"), Dice::new(1));
    let mut draws = [column(50_000, || dice.between(0.0, std::f64::consts::PI).sin().powi(2))];
    round(&mut draws, 3);
    assert!(draws[0].values.contains(&1.0));
    assert_judged!(draws, arcsine, Consistent { .. });
    draws[0].values[777] = 1.02;
    assert_judged!(
        draws,
        arcsine,
        Wrong { departure: Departure::Impossible { draw: 777, .. }, .. }
    );
}

#[test]
fn coarse_rounding_is_no_departure() {
    let mut dice = Dice::new(1);
    let mut draws = [column(100_000, || 20.0 + dice.normal())];
    round(&mut draws, 3);
    assert_judged!(draws, claim("density=dnorm(x,20,1)"), Consistent { .. });
    round(&mut draws, 2);
    let claim = claim("density=dnorm(x,20,1)");
    assert_judged!(draws, claim, TooShort { reason: Shortfall::Rounded { unit: 1.0, .. }, .. });
}

#[test]
fn coarse_draws_are_neither_consistent_nor_wrong() {
    let mut dice = Dice::new(1);
    let mut wait = || -dice.between(0.0, 1.0).ln();
    let poisson = column(20_000, || {
        let times = std::iter::successors(Some(wait()), |time| Some(time + wait()));
        times.take_while(|&time| time < 3.0).count() as f64
    });
    assert!(said(&[poisson], GAMMA.query).contains("are whole numbers"));

    // Beta(8, 4), with one decimal.
    let coin = column(10_000, || {
        let [heads, tails] = [8, 4].map(|count| (0..count).map(|_| wait()).sum::<f64>());
        (10.0 * heads / (heads + tails)).round() / 10.0
    });
    assert!(coin.values.contains(&1.0));
    assert!(said(&[coin], "target=coin").contains("are multiples of 0.1,"));
}

#[test]
fn only_a_pole_may_hold_the_draws_at_the_edge() {
    let mut draws = run(Sampler::Multiplicative(1.0), &EXPONENTIAL, &[vec![1.0]], 20_000, 1);
    assert_judged!(
        draws,
        claim(EXPONENTIAL.query),
        Wrong { departure: Departure::Collapse { .. }, slip: Some(Slip::MissingHastings), .. }
    );
    let mut dice = Dice::new(1);
    draws[0] = column(5000, || dice.between(0.0, 1.0).powi(20));
    for start in [0.5, 1e-4, 0.0] {
        draws[0].values[0] = start;
        assert_judged!(draws, claim("density=dbeta(x,0.05,1)"), Consistent { .. });
    }
}

#[test]
fn plain_faults_are_told_plainly() {
    let mut dice = Dice::new(1);
    let flat = [column(5000, || dice.between(0.0, 1.0))];
    assert_judged!(flat, claim("target=coin"), Wrong { slip: Some(Slip::AlwaysAccepts), .. });

    let mut zeros = run(Sampler::Walk(1.0), &GAMMA, &[vec![2.0]], 5000, 1);
    let mut previous = 0.0;
    for value in &mut zeros[0].values {
        if std::mem::replace(&mut previous, *value) == *value {
            *value = 0.0;
        }
    }
    assert_judged!(
        zeros,
        claim(GAMMA.query),
        Wrong { departure: Departure::Pile { value: 0.0, .. }, slip: None, .. }
    );

    let stuck = run(Sampler::Walk(500.0), &GAMMA, &[vec![2.0]], 5000, 1);
    assert!(said(&stuck, GAMMA.query).contains("nearly every proposal is rejected"));
    let two = [column(2, || dice.normal())];
    assert_judged!(two, claim(NORMAL.query), TooShort { needed: None, .. });
}

#[test]
fn places_are_named_as_a_reader_would() {
    let mut dice = Dice::new(1);
    let uneven = [column(5000, || dice.pick(&[0.0, 8.0, 8.0]) + dice.normal())];
    assert!(said(&uneven, "density=dnorm(x,0,1)%2Bdnorm(x,8,1)").contains("in the mode near 0,"));
    let narrow = [column(5000, || 0.05 + 1.5e-4 * dice.normal())];
    assert!(
        said(&narrow, "target=normal").ends_with("0.00015 in your draws, but it should be 1.00.")
    );

    let mut draws = run(Sampler::Walk(1.0), &GAMMA, &vec![vec![2.0]; 4], 200, 1);
    draws[0].values[770] = -0.5;
    assert!(said(&draws, GAMMA.query).starts_with("Draw 171 of the 4th chain, with x = −0.5,"));
    draws[0].length = 800;
    assert!(said(&draws, GAMMA.query).starts_with("Draw 771, with"));
}

#[test]
fn gibbs_samplers_are_judged_by_their_dependence_too() {
    let claim = claim("target=normal&dimension=2&correlation=0.6");
    let gibbs = |is_stale: bool, sd: f64| {
        let (mut dice, mut x, mut y, mut ys) = (Dice::new(1), 0.0, 0.0, Vec::new());
        let xs = column(5000, || {
            let old = std::mem::replace(&mut x, 0.6 * y + sd * dice.normal());
            y = 0.6 * if is_stale { old } else { x } + sd * dice.normal();
            ys.push(y);
            x
        });
        [xs, Chains::new(&[ys]).unwrap()]
    };
    assert_judged!(gibbs(false, 0.8), claim, Consistent { .. });
    assert_judged!(gibbs(true, 0.8), claim, Wrong { slip: Some(Slip::StaleGibbs), .. });
    assert_judged!(gibbs(false, 0.64), claim, Wrong { slip: Some(Slip::VarianceAsSd), .. });
}

#[test]
fn other_right_samplers_are_consistent() {
    let gamma = claim(GAMMA.query);
    for sampler in [Sampler::Thinned(0.5), Sampler::Hamiltonian(0.1), Sampler::Shrinking(10.0)] {
        assert_judged!(run(sampler, &GAMMA, &[vec![2.0]], 5000, 1), gamma, Consistent { .. });
    }
    let log_density = |x: &[f64], _| x.iter().map(|&x| normal(x, 0.0, 1.0)).sum();
    let wide = Exercise { log_density, ..NORMAL };
    let draws = run(Sampler::Hamiltonian(0.04), &wide, &[vec![2.0; 100]], 100, 1);
    let claim = claim("target=normal&dimension=100");
    assert_judged!(draws, claim, TooShort { .. });

    let mut dice = Dice::new(1);
    let mut draws: Vec<Chains> = (0..100).map(|_| column(2000, || dice.normal())).collect();
    assert_judged!(draws, claim, Consistent { .. });
    draws[57].values.iter_mut().for_each(|value| *value *= 1.2);
    assert_judged!(draws, claim, Wrong { axis: 57, slip: None, .. });
}

#[test]
fn finite_chains_are_judged_state_by_state() {
    // State 1 is transient.
    let claim = claim("target=finite&matrix=0.5 0.5 0 0;0 0.9 0.1 0;0 0.2 0.6 0.2;0 0 0.3 0.7");
    let moves: [&[usize]; 4] = [
        &[1, 2],
        &[2, 2, 2, 2, 2, 2, 2, 2, 2, 3],
        &[2, 3, 3, 3, 4],
        &[3, 3, 3, 4, 4, 4, 4, 4, 4, 4],
    ];
    let (mut dice, mut state) = (Dice::new(1), 1);
    let mut draws = column(20_000, || {
        let next = dice.pick(moves[state - 1]);
        std::mem::replace(&mut state, next) as f64
    });
    assert_judged!([draws.clone()], claim, Consistent { .. });
    let mut changes = draws.values.clone();
    changes.dedup();
    let changes = Chains::new(&[changes]).unwrap();
    assert_judged!([changes], claim, Wrong { slip: Some(Slip::NoRepeats), .. });
    for state in [1.0, 2.5, 5.0] {
        draws.values[999] = state;
        assert_judged!(
            [draws.clone()],
            claim,
            Wrong { departure: Departure::Impossible { .. }, .. }
        );
    }
}

#[test]
fn awkward_numbers_get_a_verdict_and_are_never_consistent() {
    let numbers = [0.0, 1.0, -1.0, 0.5, 1e-320, 1e300, f64::MAX, f64::MIN];
    let mut dice = Dice::new(1);
    for query in [GAMMA.query, WELLS.query, "target=banana", "target=finite"] {
        let mut claim = claim(query);
        for round in 0..120 {
            let (chains, length) = (dice.pick(&[1, 3]), dice.pick(&[1, 2, 3, 7, 30, 1500]));
            let pool = [(); 3].map(|_| dice.pick(&numbers));
            let column = |_| Chains { length, ..column(chains * length, || dice.pick(&pool)) };
            let draws: Vec<Chains> = (0..claim.marginals.len()).map(column).collect();
            assert!(!matches!(judged(&draws, &claim), Judgement::Consistent { .. }));
            claim.log_pi.take_if(|_| round == 80);
        }
    }
}

#[test]
fn it_breathes_in_step_with_the_work() {
    let (claim, mut dice) = (claim("target=normal"), Dice::new(1));
    let draws = [column(400_000, || dice.normal())];
    let mut job = Job::default();
    job.start(async move { judge(&draws, &claim).await });
    let breaths = std::iter::from_fn(|| job.work()).count();
    assert!((200..2000).contains(&breaths), "{breaths}");
}
