//! Every sampler on every target.

use crate::support::*;
use mcmc_lab::sampler::Setting;
use mcmc_lab::sampler::noise::{Noise, Stream};
use mcmc_lab::sampler::{SAMPLERS, Sampler, SamplerKind, State, Step};
use mcmc_lab::settings::TARGETS;
use mcmc_lab::target::Target;
use mcmc_lab::{Lab, math};

/// A target, steps that suit random walks and gradient samplers on it, and exact draws from it.
pub struct Case {
    pub query: &'static str,
    steps: [f64; 2],
    pub draw: fn(&mut Dice, &Target) -> Vec<f64>,
}

pub const CASES: [Case; 10] = [
    Case {
        query: "target=wells",
        steps: [3.0, 0.8],
        draw: |dice, _| vec![dice.pick(&[-2.0, 2.0]) + 0.75 * dice.normal()],
    },
    Case {
        query: "target=normal&dimension=3&correlation=0.6&beta=4",
        steps: [0.6, 0.3],
        draw: |dice, _| {
            let first = dice.normal();
            [first, 0.6 * first + 0.8 * dice.normal(), dice.normal()].map(|z| z / 2.0).to_vec()
        },
    },
    Case {
        query: "target=banana",
        steps: [1.2, 0.1],
        draw: |dice, _| {
            let x = dice.normal();
            vec![x, x * x - 1.0 + 0.5 * dice.normal()]
        },
    },
    Case {
        query: "target=donut",
        steps: [1.5, 0.25],
        draw: |dice, target| by_rejection(dice, target, [(-4.0, 4.0); 2], &[2.5, 0.0]),
    },
    Case {
        query: "target=funnel",
        steps: [1.0, 0.3],
        draw: |dice, _| {
            let y = 3.0 * dice.normal();
            vec![(0.5 * y).exp() * dice.normal(), y]
        },
    },
    Case {
        query: "target=squiggle",
        steps: [1.5, 0.2],
        draw: |dice, _| {
            let x = 1.5 * dice.normal();
            vec![x, (2.0 * x).sin() + 0.3 * dice.normal()]
        },
    },
    Case {
        query: "target=mixture",
        steps: [3.0, 0.9],
        draw: |dice, _| {
            dice.pick(&[[2.5, -1.5], [0.0, 2.5], [-2.5, -1.5]])
                .map(|centre| centre + 0.6 * dice.normal())
                .to_vec()
        },
    },
    Case {
        query: "target=coin",
        steps: [0.3, 0.06],
        draw: |dice, _| vec![math::sorted(&[(); 11].map(|()| dice.between(0.0, 1.0)))[7].0],
    },
    Case {
        query: "target=mean-spread",
        steps: [0.6, 0.15],
        draw: |dice, target| by_rejection(dice, target, [(-5.0, 8.0), (0.3, 9.0)], &[1.57, 1.165]),
    },
    Case {
        query: "target=formula&log-density=4ln(x)-x",
        steps: [4.0, 0.6],
        draw: |dice, _| vec![-(0..5).map(|_| dice.between(0.0, 1.0).ln()).sum::<f64>()],
    },
];

fn by_rejection(
    dice: &mut Dice,
    target: &Target,
    ranges: [(f64, f64); 2],
    top: &[f64],
) -> Vec<f64> {
    loop {
        let point = ranges.map(|(low, high)| dice.between(low, high));
        if dice.between(0.0, 1.0).ln() < target.log_pi(&point) - target.log_pi(top) - 0.01 {
            return point.to_vec();
        }
    }
}

fn query(case: &Case, sampler: &SamplerKind) -> String {
    let step = case.steps[usize::from(sampler.step_symbol == "ε")];
    format!(
        "{}&sampler={}&step={step}&replicas=3&hottest=0.2&target-acceptance=0.95",
        case.query, sampler.name
    )
}

#[test]
fn the_table_covers_every_continuous_target() {
    let missing =
        TARGETS.iter().filter(|target| !CASES.iter().any(|case| case.query.contains(target.name)));
    assert_eq!(missing.map(|target| target.name).collect::<Vec<_>>(), ["finite", "model"]);
    assert!(refusal("target=finite&sampler=hmc").contains("moves by its matrix"));
    assert!(refusal("sampler=nuts&walkers=10").contains("sampler=metropolis"));
}

/// From exact draws, the largest drift of any statistic over five steps, in standard errors.
pub fn drift(
    lab: &Lab,
    starts: &[Vec<f64>],
    build: &dyn Fn(&mut State) -> Box<dyn Sampler>,
) -> f64 {
    let target = lab.rows()[0].target().unwrap();
    let statistics = |x: &[f64]| {
        let (first, last) = (x[0].asinh(), x[x.len() - 1].asinh());
        [first, last, first * first, last * last, first * last, target.log_pi(x)]
    };
    let change = |(seed, start): (i64, &Vec<f64>)| {
        let mut state = State::new(target.tempered(), start.clone(), Stream::new(seed, 0));
        let mut sampler = build(&mut state);
        for _ in 0..5 {
            sampler.step(&mut state);
            state.draws += 1;
            assert_eq!(state.log_pi, target.log_pi(&state.x), "the cached density");
        }
        std::array::from_fn::<f64, 6, _>(|index| {
            statistics(&state.x)[index] - statistics(start)[index]
        })
    };
    let changes: Vec<[f64; 6]> = (0..).zip(starts).map(change).collect();
    (0..6)
        .map(|index| z_score(&changes.iter().map(|change| change[index]).collect::<Vec<_>>(), 0.0))
        .fold(0.0, f64::max)
}

pub fn exact_draws(case: &Case) -> Vec<Vec<f64>> {
    let (lab, mut dice) = (open(case.query), Dice::new(7));
    (0..20_000).map(|_| (case.draw)(&mut dice, lab.rows()[0].target().unwrap())).collect()
}

#[test]
fn exact_draws_stay_exact() {
    for case in &CASES {
        let starts = exact_draws(case);
        let proposals = ["uniform", "global", "mixed"].map(|proposal| (&SAMPLERS[0], proposal));
        for (sampler, proposal) in
            SAMPLERS.iter().map(|sampler| (sampler, "gaussian")).chain(proposals)
        {
            // Hot replicas start at the cold one's point, which is exact only at its temperature.
            let query = format!("{}&proposal={proposal}&warm-up=0&hottest=1", query(case, sampler));
            let lab = open(&query);
            // One with no step size takes its bearings at the start, which must not be the draw under test.
            let row = &lab.rows()[0];
            let mut at_start = State::new(
                row.target().unwrap().tempered(),
                start(&lab).to_vec(),
                Stream::new(0, 1),
            );
            let fixed = (sampler.build)(&lab.settings().options(), &mut at_start);
            let z = drift(&lab, &starts, &|state| {
                if sampler.uses.contains(&Setting::Step) {
                    (sampler.build)(&lab.settings().options(), state)
                } else {
                    fixed.clone()
                }
            });
            assert!(z < LIMIT, "{query}: {z:.1} errors");
        }
    }
}

/// An independence sampler without its Hastings factor.
#[derive(Clone)]
struct Forgetful;

impl Sampler for Forgetful {
    fn step(&mut self, state: &mut State) -> Step {
        state.candidate[0] = 3.0 * state.noise.normal();
        let log_pi = state.evaluate_candidate();
        state.decide(log_pi, 0.0)
    }
}

#[test]
fn the_same_judge_fails_a_sampler_without_its_hastings_factor() {
    assert!(
        drift(&open(CASES[0].query), &exact_draws(&CASES[0]), &|_| Box::new(Forgetful)) > LIMIT
    );
}

/// The largest error in a mean or variance, in standard errors, once independent runs are long
/// enough to know the first variance to 0.5%.
fn long_run_error(query: &str, truth: &Target) -> f64 {
    let mut labs: Vec<Lab> =
        (1..=32).map(|seed| open(&format!("{query}&seed={seed}&burn-in=2000&at=6000"))).collect();
    loop {
        let moments = |axis: usize| {
            let mean = truth.marginal(axis).unwrap().mean.unwrap();
            let summaries = labs.iter().map(|lab| lab.rows()[0].draws().summary(axis));
            summaries
                .map(|summary| {
                    (
                        summary.mean - mean,
                        summary.squares / summary.count + (summary.mean - mean).powi(2),
                    )
                })
                .unzip::<_, _, Vec<_>, Vec<_>>()
        };
        let variance = |axis: usize| truth.marginal(axis).unwrap().variance.unwrap();
        if standard_error(&moments(0).1) < 0.005 * variance(0) {
            let errors = (0..truth.dimension()).map(|axis| {
                z_score(&moments(axis).0, 0.0).max(z_score(&moments(axis).1, variance(axis)))
            });
            return errors.fold(0.0, f64::max);
        }
        labs.iter_mut().for_each(|lab| lab.advance(lab.length()));
    }
}

fn check_long_runs(cases: &[Case]) {
    for case in cases.iter().filter(|case| case.query != "target=funnel") {
        for query in SAMPLERS.iter().map(|sampler| query(case, sampler)) {
            // At β = 1 a gradient sampler needs 10⁵ steps to cross between the mixture's modes.
            let query = if case.query == "target=mixture" { query + "&beta=0.35" } else { query };
            let z = long_run_error(&query, open(&query).rows()[0].target().unwrap());
            assert!(z < LIMIT, "{query}: {z:.1} errors");
        }
    }
}

// Two halves, so that they run side by side.
#[test]
fn long_runs_have_the_true_moments_on_the_first_targets() {
    check_long_runs(&CASES[..4]);
}

#[test]
fn long_runs_have_the_true_moments_on_the_other_targets() {
    check_long_runs(&CASES[4..]);
}

#[test]
fn the_same_judge_fails_a_variance_that_is_three_percent_off() {
    let truth = open("target=normal");
    for sampler in SAMPLERS {
        let query = format!("target=normal&sampler={}&step=1.2&beta={}", sampler.name, 1.0 / 1.03);
        assert!(long_run_error(&query, truth.rows()[0].target().unwrap()) > LIMIT, "{query}");
    }
}

#[test]
fn nuts_stops_at_a_u_turn_that_hides_between_its_subtrees() {
    // At these steps an orbit is close to a power of two long, and the ends alone never meet.
    for step in [0.098, 0.196, 0.39, 0.77] {
        let stats = open(&format!(
            "target=normal&dimension=100&sampler=nuts&warm-up=0&step={step}&burn-in=50&at=600"
        ))
        .stats(0);
        assert!(
            stats.evaluations as f64 / 600.0 < 1.5 * std::f64::consts::TAU / step,
            "step {step}: {}",
            stats.evaluations
        );
    }
}

#[test]
fn warm_up_tunes_and_is_left_out() {
    for (query, goal) in [
        ("sampler=nuts&step=20&target=normal&dimension=5", 0.8),
        ("sampler=adaptive&step=0.01&target=normal", 0.44),
    ] {
        let lab = open(&format!("{query}&at=6000"));
        assert_eq!(lab.rows()[0].draws().summary(0).count, 5000.0);
        assert!((lab.rows()[0].process.acceptance().unwrap() - goal).abs() < 0.1, "{query}");
    }
}

#[test]
fn a_swap_exchanges_replicas_and_duplicates_none() {
    let mut lab = open("separation=8&sampler=tempering&at=200");
    for _ in 0..300 {
        lab.advance(1);
        let step = lab.rows()[0].process.inspect().unwrap();
        let replicas: Vec<f64> =
            step.sketch.strokes.iter().take(5).map(|stroke| stroke.points[0][0]).collect();
        assert!(math::sorted(&replicas).windows(2).all(|pair| pair[0].0 != pair[1].0));
    }
    lab.advance(10_000);
    assert_eq!(lab.stats(0).warnings, [""; 0]);
}

#[test]
fn the_slice_bracket_is_placed_uniformly() {
    let mut lab = open("target=normal&sampler=slice&step=1");
    let offset = |_| {
        lab.advance(1);
        let first = &lab.rows()[0].process.inspect().unwrap().sketch.strokes[0].points;
        first[0][0] - first[1][0]
    };
    let offsets: Vec<f64> = (0..3000).map(offset).collect();
    assert!(z_score(&offsets, 0.5) < LIMIT);
    assert!(
        z_score(&offsets.iter().map(|u| (u - 0.5).powi(2)).collect::<Vec<_>>(), 1.0 / 12.0) < LIMIT
    );
}

#[test]
fn an_undefined_density_rejects_and_corrupts_nothing() {
    for sampler in SAMPLERS {
        let lab = open(&format!(
            "target=formula&log-density=log(x)-x&step=1.5&leapfrog=2&sampler={}&at=5000",
            sampler.name
        ));
        let summary = lab.rows()[0].draws().summary(0);
        assert!(
            summary.min > 0.0 && summary.max.is_finite() && summary.variance().unwrap() > 0.0,
            "{}",
            sampler.name
        );
    }
}
