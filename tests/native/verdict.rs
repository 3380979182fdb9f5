//! Warnings that catch sick chains and spare healthy ones, and advice that works.

use crate::defaults::{continuous_targets, picked};
use crate::samplers::CASES;
use crate::support::*;
use mcmc_lab::lab::{Evidence, MeanError, Needs, Plan, Tone, Verdict, findings};
use mcmc_lab::plot::{self, Content, PANELS, View};
use mcmc_lab::run::{Configuration, Row, Run, Supplies};
use mcmc_lab::sampler::{SAMPLERS, Sampler, SamplerKind, State, Step};
use mcmc_lab::settings::Key;
use mcmc_lab::task::finish;
use mcmc_lab::{Lab, Settings};
use std::cell::RefCell;

fn worst_distance(lab: &Lab) -> f64 {
    let row = &lab.rows()[0];
    (0..row.target().unwrap().dimension())
        .map(|axis| row.distance(axis).unwrap())
        .fold(0.0, f64::max)
}

/// The same lab on another seed, at this length.
fn rerun(lab: &mut Lab, seed: i64, draws: u64) -> &mut Lab {
    lab.set(&changes(&format!("seed={seed}&at={draws}"))).unwrap();
    lab.catch_up(u64::MAX);
    lab
}

/// As the page judges it, but without the R-hat of a lone chain, which `stats` adds at some cost.
fn is_warned(lab: &mut Lab) -> bool {
    lab.plan(Needs::NOTHING, true);
    while lab.work().is_some() {}
    !lab.verdict_so_far(0).warnings.is_empty()
}

/// No step size makes these work: their chains really are wrong at 5,000 draws, on many seeds.
fn is_beyond_tuning(target: &str, sampler: &str) -> bool {
    match target {
        "mixture" => ["adaptive", "mala", "hmc", "nuts"].contains(&sampler),
        "funnel" => !["gibbs", "slice", "tempering"].contains(&sampler),
        "banana" | "squiggle" | "donut" => sampler == "mala",
        _ => false,
    }
}

#[test]
fn well_tuned_chains_are_seldom_warned() {
    let (mut all, mut failures) = ((0, 0), Vec::new());
    for (target, sampler) in
        continuous_targets().flat_map(|target| SAMPLERS.iter().map(move |kind| (target, kind.name)))
    {
        let mut lab = picked(&[(Key::Target, target), (Key::Sampler, sampler)]);
        let (mut warned, mut needlessly) = (0, 0);
        for seed in 1..=100 {
            if is_warned(rerun(&mut lab, seed, 5000)) {
                warned += 1;
                needlessly += usize::from(
                    worst_distance(&lab) < 0.2 && lab.rows()[0].draws().divergences() == 0,
                );
            }
        }
        if is_beyond_tuning(target, sampler) {
            println!("{sampler} on {target}: {warned} warned");
        } else {
            all = (all.0 + warned, all.1 + 100);
        }
        if needlessly > 2 || warned > 2 && !is_beyond_tuning(target, sampler) {
            failures
                .push(format!("{sampler} on {target}: {warned}, {needlessly} of them needlessly"));
        }
    }
    println!("{} of {} well-tuned runs were warned", all.0, all.1);
    assert_eq!(failures, [""; 0]);
}

type Draw = Box<dyn FnMut() -> Vec<f64>>;

thread_local! {
    static DRAW: RefCell<Option<Draw>> = const { RefCell::new(None) };
}

/// Hands out exact draws, one after another.
#[derive(Clone)]
struct Independent;

static INDEPENDENT: SamplerKind =
    SamplerKind { build: |_, _| Box::new(Independent), ..SAMPLERS[0] };

impl Sampler for Independent {
    fn step(&mut self, state: &mut State) -> Step {
        state.x = DRAW.with_borrow_mut(|draw| draw.as_mut().unwrap()());
        Step::TAKEN
    }
}

#[test]
fn independent_draws_are_seldom_warned() {
    for case in &CASES {
        let settings = Settings::from_link(&format!("{}&step=1", case.query)).unwrap();
        let plan = finish(Plan::draft(&settings, None, &[]).unwrap().completed()).unwrap();
        let (target, draw, mut dice) =
            (plan.rows[0].target().unwrap().clone(), case.draw, Dice::new(5));
        DRAW.set(Some(Box::new(move || draw(&mut dice, &target))));
        let subject = plan.rows[0].subject.clone().unwrap();
        let configuration =
            Configuration { sampler: &INDEPENDENT, ..settings.configuration(&*subject).unwrap() };
        // Draws by rejection are too slow for more.
        let longest = if ["target=donut", "target=mean-spread"].contains(&case.query) {
            2000
        } else {
            10_000
        };
        let mut warned = [0; 2];
        for _ in 0..100 {
            let supplies = Supplies { kept: 1 << 17, r_streams: Vec::new() };
            let row = Row::new(String::new(), subject.clone(), configuration.clone(), supplies);
            let mut run = Run::new(vec![row], false, None);
            for (warned, draws) in warned.iter_mut().zip([400, longest]) {
                run.advance(draws - run.length());
                let ess = |column: usize| finish(MeanError::of(&run.rows[0], column)).ess;
                let ess: Vec<_> = (0..configuration.start.len()).map(ess).collect();
                *warned += usize::from(
                    !findings(&run.rows[0], Evidence { ess: &ess, rhat: &[] }).is_empty(),
                );
            }
        }
        assert!(warned.iter().all(|&warned| warned <= 2), "{}: {warned:?}", case.query);
    }
}

#[test]
fn a_histogram_that_is_a_quarter_off_in_any_coordinate_is_warned_of() {
    let (mut dice, mut counts) = (Dice::new(1), (0, 0));
    let hidden = "formula&log-density=normal(x)+normal(y,0,30)";
    for target in continuous_targets().chain([hidden, "normal&dimension=12"]) {
        for sampler in SAMPLERS {
            let mut lab = open(&format!(
                "target={target}&sampler={}&leapfrog=3&max-depth=3&replicas=2",
                sampler.name
            ));
            for seed in 1..=100 {
                let (step, warm_up) = (dice.log_between(1e-3, 100.0), dice.pick(&[0, 1000]));
                lab.set(&changes(&format!("step={step}&warm-up={warm_up}"))).unwrap();
                if worst_distance(rerun(&mut lab, seed, 5000)) >= 0.25 {
                    counts = (counts.0 + usize::from(is_warned(&mut lab)), counts.1 + 1);
                }
            }
        }
    }
    println!("{} of {} such runs were warned", counts.0, counts.1);
    assert!(counts.1 > 1000 && counts.0 == counts.1, "{counts:?}");
}

#[test]
fn the_verdict_covers_every_coordinate_and_is_that_of_stats() {
    let query = "target=formula&log-density=normal(x,0,1)+normal(y,0,30)&chains=4&step=1.5&at=2000";
    let mut lab = open(query);
    let verdict = lab.verdict(0);
    let codes: Vec<&str> = verdict.warnings.iter().map(|warning| warning.code).collect();
    assert!(codes.contains(&"chains-disagree") && codes == lab.stats(0).warnings);
    assert!(
        verdict
            .warnings
            .iter()
            .all(|warning| warning.axis == Some(1) && warning.text.contains(" y"))
    );
    let rhat = readout(&lab, 0, "rhat");
    assert_eq!((&rhat.value[..4], &*rhat.beside), ("1.98", "worst: y"));

    let mut ridge =
        open("target=formula&log-density=normal(x,0,1)+normal(y,x,0.001)&sampler=gibbs&at=5000");
    assert_eq!(ridge.stats(0).warnings, ["off-target"]);
}

fn readout(lab: &Lab, index: usize, name: &str) -> plot::Readout {
    let all = plot::readouts(&View { lab, index, phase: None, size: [0.0; 2] });
    all.into_iter().find(|readout| readout.name == name).unwrap()
}

#[test]
fn a_race_is_judged_by_its_slowest_coordinate() {
    let mut lab = open("target=funnel&compare=sampler:metropolis,gibbs&at=200000");
    lab.verdict(1);
    let (stats, shown) = (lab.stats(1), readout(&lab, 1, "ess"));
    assert!(stats.ess[1].unwrap() < 0.5 * stats.ess[0].unwrap());
    assert_eq!(
        (shown.value, &*shown.beside),
        (mcmc_lab::text::significant(stats.ess[1].unwrap(), 2), "worst: y")
    );
}

#[test]
fn the_variance_stands_beside_its_true_value() {
    let shown = readout(&open("target=normal&beta=4&step=1&at=100000"), 0, "variance");
    assert!(shown.value.starts_with("0.2") && shown.beside == "true 0.250");
}

/// How far off a chain is, whether it misses a mode, and how often its paths blow up, on seeds that the advice never saw.
fn trouble(lab: &mut Lab, draws: u64) -> f64 {
    let mut one = |seed| {
        let length = draws + lab.rows()[0].draws().skip;
        let distance = worst_distance(rerun(lab, seed, length));
        let misses_mode = f64::from(lab.stats(0).warnings.contains(&"missed-mode"));
        let row = &lab.rows()[0];
        distance
            + 0.2 * misses_mode
            + 10.0 * (row.draws().divergences() - row.draws().exits()) as f64
                / row.process.steps() as f64
    };
    (101..=110).map(&mut one).sum::<f64>() / 10.0
}

#[test]
fn each_piece_of_advice_makes_the_chain_better() {
    let ridge = "target=formula&log-density=normal(x,0,1)+normal(y,x,0.001)";
    for (query, words, label) in [
        ("target=normal&step=0.01", "too small", "Try σ"),
        ("target=normal&step=500", "too large", "Try σ"),
        ("target=normal&step=40&proposal=uniform", "too large", "Try δ"),
        ("target=normal&sampler=mala&step=0.01", "too small", "Try ε"),
        ("target=donut&sampler=hmc&step=0.6", "too large", "Try ε"),
        ("target=normal&sampler=slice&step=1e-4", "too small", "Try w"),
        ("separation=8", "too small", "Try σ"),
        ("separation=12&proposal=global&global-sd=1", "too narrow", "Try s"),
        ("target=normal&proposal=global&global-sd=900", "too wide", "Try s"),
        ("target=funnel&sampler=nuts", "tuned its steps too large", "target acceptance"),
        ("target=normal&sampler=nuts&step=30&warm-up=0", "too large", "Try ε"),
        ("target=normal&sampler=adaptive&step=1e-7&warm-up=20", "warm-up is too short", "warm-up"),
        (
            "target=normal&dimension=2&correlation=0.9999&sampler=nuts&max-depth=1",
            "cut off too soon",
            "doublings",
        ),
        ("separation=30&sampler=tempering&hottest=0.5", "too cold", "hotter"),
        ("target=normal&start=90&step=0.5", "Leave those out", "burn-in"),
        ("target=mixture&sampler=hmc&step=0.67", "Another sampler", "Try"),
        ("target=mixture&sampler=nuts", "Another sampler", "Tempering"),
        ("density=dnorm(x,1,2),abs(x)>3&step=0.75", "too small", "Try σ"),
        ("separation=12&sampler=nuts", "Another sampler", "Tempering"),
        (&format!("{ridge}&sampler=gibbs"), "Another sampler", "Try"),
    ] {
        let mut lab = open(&format!("{query}&at=5000"));
        let verdict = lab.verdict(0);
        let remedy = verdict.remedy.clone().unwrap_or_else(|| panic!("{query}: {verdict:?}"));
        assert!(
            verdict.advice.contains(words) && remedy.label.contains(label),
            "{query}: {verdict:?}"
        );
        let before = trouble(&mut lab, 4000);
        lab.set(&remedy.changes).unwrap();
        let after = trouble(&mut lab, 4000);
        assert!(after < 0.75 * before, "{query}: {} takes {before:.3} to {after:.3}", remedy.label);
    }
}

fn assert_all_clear(verdict: Verdict) {
    assert_eq!((verdict.tone, verdict.warnings, verdict.remedy), (Tone::Good, Vec::new(), None));
    assert_eq!(verdict.advice, "");
}

#[test]
fn a_run_is_called_sound_only_once_it_can_be_judged() {
    for (query, tone) in [
        ("at=1", Tone::Waiting),
        ("at=4000", Tone::Waiting),
        ("target=normal&sampler=gibbs&at=200", Tone::Waiting),
        ("target=normal&sampler=gibbs&at=2000", Tone::Good),
        ("separation=8&at=4000", Tone::Bad),
        ("target=normal&step=0.2&at=50000", Tone::Doubtful),
        ("density=0.97*dnorm(x,0,1)%2B0.03*dnorm(x,40,1)&start=0&at=20000", Tone::Doubtful),
        (
            "density=0.995*dnorm(x,0,1)%2B0.005*dnorm(x,200,1)&start=0&step=2.4&at=20000",
            Tone::Doubtful,
        ),
        ("density=dt(x,2.5)&proposal=global&global-sd=1&at=20000", Tone::Doubtful),
        ("target=funnel&at=30000", Tone::Doubtful),
        ("walkers=20000&at=5", Tone::Waiting),
        ("walkers=20000&at=1000", Tone::Good),
    ] {
        let verdict = open(query).verdict(0);
        assert_eq!(verdict.tone, tone, "{query}: {verdict:?}");
        assert!(!verdict.headline.is_empty(), "{query}");
    }
}

#[test]
fn a_sound_run_is_nearly_always_called_sound() {
    for query in [
        "step=4",
        "target=coin&step=0.3",
        "target=banana&sampler=slice",
        "target=normal&dimension=20&sampler=nuts",
    ] {
        let is_green = |seed: &u32| {
            let mut lab = open(&format!("{query}&at=15000&seed={seed}"));
            lab.plan(Needs::NOTHING, true);
            while lab.work().is_some() {}
            lab.verdict_so_far(0).tone == Tone::Good
        };
        let green = (1..=40).filter(is_green).count();
        assert!(green >= 38, "{query}: {green} of 40");
    }
}

#[test]
fn chains_that_are_trapped_apart_are_not_told_to_run_longer() {
    for chains in [2, 4] {
        let mut lab = open(&format!("separation=8&chains={chains}&at=4000"));
        let remedy = lab.verdict(0).remedy.unwrap();
        lab.set(&remedy.changes).unwrap();
        lab.catch_up(u64::MAX);
        assert_eq!(lab.verdict(0).warnings, [], "{chains} chains: {}", remedy.label);
    }
}

#[test]
fn a_chain_that_works_but_slowly_is_offered_a_faster_step() {
    assert_all_clear(open("at=50000").verdict(0));
    let mut lab = open("step=0.7&at=50000");
    let (verdict, before) = (lab.verdict(0), lab.stats(0).ess[0].unwrap());
    assert!(verdict.warnings.is_empty() && verdict.advice.contains("too small"), "{verdict:?}");
    lab.set(&verdict.remedy.unwrap().changes).unwrap();
    assert!(rerun(&mut lab, 1, 50_000).stats(0).ess[0].unwrap() > 3.0 * before);
}

#[test]
fn a_sound_chain_that_was_unlucky_is_told_to_run_on_and_then_recovers() {
    let mut lab = open("separation=10&step=10");
    let unlucky = (1..=4000).find(|&seed| is_warned(rerun(&mut lab, seed, 320)));
    assert!(unlucky.is_some());
    let verdict = lab.verdict(0);
    assert!(verdict.advice.contains("needs more draws") && verdict.remedy.is_none(), "{verdict:?}");
    lab.advance(20_000);
    assert_eq!(lab.stats(0).warnings, [""; 0]);
}

#[test]
fn a_chain_whose_steps_are_lost_in_rounding_is_stuck() {
    assert!(open("density=dnorm(x,1e9,1)&step=1e-9&at=1000").stats(0).warnings.contains(&"stuck"));
}

#[test]
fn running_over_a_hard_edge_is_no_fault() {
    let mut lab = open("target=formula&log-density=exponential(x,1)&sampler=nuts&at=5000");
    assert!(lab.stats(0).divergences > 500);
    assert_all_clear(lab.verdict(0));
    assert_eq!(readout(&lab, 0, "divergences").beside, "all at an edge");
}

#[test]
fn a_figure_of_draws_long_gone_says_which_and_is_renewed_in_its_turn() {
    let mut lab = open("chains=2&at=200000");
    lab.plan(Needs::RANKS, true);
    while lab.work().is_some() {}
    assert_eq!(readout(&lab, 0, "rhat").beside, "last 131,072 draws");
    lab.advance(100_000);
    assert_eq!(readout(&lab, 0, "rhat").beside, "131,072 draws up to 200,000");
    // As at top speed, where the ESS is out of date again as soon as it is known.
    for _ in 0..2000 {
        lab.advance(1);
        lab.plan(Needs::RANKS, true);
        lab.work();
    }
    let analysis = lab.analysis(0);
    assert!(analysis.estimates.ranks.last().unwrap().window.length > 300_000);
    assert!(analysis.estimates.details.result.as_ref().unwrap().window.length > 300_000);
}

#[test]
fn a_finite_chain_is_not_blamed_for_having_no_tail() {
    let mut lab = open("target=finite&at=5000&panels=summary");
    let panel = PANELS.iter().find(|panel| panel.name == "summary").unwrap();
    lab.plan(panel.needs, true);
    while lab.work().is_some() {}
    let Content::Table(table) = panel.content else { panic!() };
    assert!(table(&lab).contains("too few different values") && !table(&lab).contains("not moved"));
}
