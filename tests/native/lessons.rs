//! Each stage's claims are its `check:` and `try:` lines; docs/teaching.md has their form.

use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::lesson::LESSONS;
use mcmc_lab::settings::{Key, Layers, Settings};
use mcmc_lab::task::finish;

const OTHER_SEEDS: usize = 100;
const SEEDS_FOR_A_TRY: usize = 30;
const WARNINGS: [&str; 4] = ["missed-mode", "off-target", "periodic", "reducible"];

/// A number, a figure such as `ess` or `ess.2` for row 2, or the ratio of two.
fn value(lab: &mut Lab, term: &str) -> f64 {
    if let Some((above, below)) = term.split_once('/') {
        return value(lab, above) / value(lab, below);
    } else if let Ok(number) = term.parse() {
        return number;
    }
    let (name, row) =
        term.split_once('.').map_or((term, 0), |(name, row)| (name, row.parse().unwrap()));
    let (axis, stats) = (lab.axis(), lab.stats(row));
    let figure = match name {
        "acceptance" => stats.acceptance,
        "mean" => stats.mean[axis],
        "variance" => stats.variance[axis],
        "ess" => stats.ess[axis],
        "mcse" => stats.mcse[axis],
        "rhat" => stats.rhat[axis],
        "distance" => stats.distance[axis],
        "estimate" => stats.estimate.unwrap().0,
        "divergences" => Ok(stats.divergences as f64),
        "evaluations" => Ok(stats.evaluations as f64),
        "time" => lab.exact(row).autocorrelation_time,
        "crossing" => lab.exact(row).crossing_time,
        "best-acceptance" => {
            Ok(finish(lab.rows()[row].kernel().tuning()).unwrap().optimum.unwrap()[2])
        }
        "balanced" => {
            Ok(lab.rows()[row].subject::<mcmc_lab::finite::Finite>().unwrap().is_balanced().into())
        }
        _ if WARNINGS.contains(&name) => Ok(stats.warnings.contains(&name).into()),
        _ => panic!("a check cannot use {name}"),
    };
    figure.unwrap_or(f64::NAN)
}

/// `tried` is what a reader sets, one control after another, before the run goes to its length.
fn holds(query: &str, tried: &str, length: &str, claim: &str) -> bool {
    let mut lab = open(query);
    for change in changes(tried) {
        lab.request(lab.with_companions(change)).unwrap();
    }
    lab.set(&changes(&format!("at={length}"))).unwrap();
    lab.finish_preparing();
    lab.catch_up(u64::MAX);
    let words: Vec<&str> = claim.split_whitespace().collect();
    let values: Vec<f64> = words.iter().step_by(2).map(|term| value(&mut lab, term)).collect();
    let compare = |(sign, pair): (&&str, &[f64])| match *sign {
        "<" => pair[0] < pair[1],
        ">" => pair[0] > pair[1],
        _ => panic!("{claim} has an unknown sign"),
    };
    values.len() > 1 && words.iter().skip(1).step_by(2).zip(values.windows(2)).all(compare)
}

#[test]
fn every_claim_holds_on_its_own_seed_and_on_most_others() {
    let mut files: Vec<_> = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/www/lessons"))
        .unwrap()
        .map(|file| file.unwrap().path())
        .collect();
    files.sort();
    let mut failures = Vec::new();
    for (lesson, path) in LESSONS.iter().zip(files) {
        for (stage, source) in
            (1..).zip(std::fs::read_to_string(path).unwrap().split("\n## ").skip(1))
        {
            let query = format!("lesson={}&stage={stage}", lesson.name);
            let field =
                |key: &'static str| source.lines().filter_map(move |line| line.strip_prefix(key));
            assert!(
                field("check:").count() > 0
                    && field("try:").count() > 0
                    && source.contains("**Try**"),
                "{query} needs a check and something to try"
            );
            // The browser's test does every Try. Those that only set values are held to other seeds here.
            let tries = field("try:").filter_map(|line| line.split_once("=>"));
            let tries =
                tries.filter(|(action, outcome)| action.contains('=') && !outcome.contains("sees"));
            for (tried, outcome) in field("check:").map(|check| ("", check)).chain(tries) {
                let (length, claim) = outcome.trim().split_once(':').unwrap();
                // Exact figures do not depend on the seed.
                let seeds = match length.split('&').next() {
                    Some("1") => 0,
                    _ if tried.is_empty() => OTHER_SEEDS,
                    _ => SEEDS_FOR_A_TRY,
                };
                let misses = (0..seeds)
                    .filter(|seed| {
                        !holds(&format!("{query}&seed={}", 1000 + seed), tried, length, claim)
                    })
                    .count();
                if !holds(&query, tried, length, claim) || misses > seeds / 10 {
                    failures.push(format!("{query}:{tried} {outcome} ({misses} other seeds fail)"));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_lesson_has_a_card_and_names_only_controls_that_it_has() {
    assert!(!LESSONS[0].field("chapter").is_empty());
    for lesson in LESSONS.iter() {
        assert!(!lesson.field("summary").is_empty(), "{}", lesson.name);
        lesson.check().unwrap();
        open(&format!("lesson={}&{}", lesson.name, lesson.field("picture")));
        for (number, stage) in (1..).zip(&lesson.stages) {
            let lab = open(&format!("lesson={}&stage={number}", lesson.name));
            for name in stage.controls.as_ref().unwrap().split(", ") {
                assert!(lab.uses(Key::named(name).unwrap()), "{} {number}: {name}", lesson.name);
            }
            assert!(stage.predict.is_empty() || lab.length() == 1, "{} {number}", lesson.name);
        }
    }
}

#[test]
fn a_readers_seed_carries_on_except_into_a_stage_that_has_its_own() {
    let mut own_seeds = 0;
    for lesson in LESSONS.iter() {
        for (number, stage) in (1..).zip(&lesson.stages) {
            let place = changes(&format!("lesson={}&stage={number}", lesson.name));
            let has_own = stage.settings.contains("seed=");
            let expected = if has_own {
                Settings::default().with(&place).unwrap().number(Key::Seed)
            } else {
                555.0
            };
            let by_reader = Settings::from_link("seed=555").unwrap().with(&place).unwrap();
            let mut layers = Layers::default();
            layers.change(changes("seed=555"));
            layers.give(&place);
            let by_attribute = Settings::default().with(&layers.changes()).unwrap();
            assert_eq!(
                [by_reader, by_attribute].map(|settings| settings.number(Key::Seed)),
                [expected; 2],
                "{place:?}"
            );
            own_seeds += usize::from(has_own);
        }
    }
    assert!(own_seeds > 0);
}

#[test]
fn walkers_set_out_again_from_a_new_start() {
    let mut lab = open("lesson=convergence&at=500");
    lab.request(lab.with_companions(changes("start=-3").remove(0))).unwrap();
    assert_eq!((lab.length(), lab.stats(0).mean[0]), (1, Ok(-3.0)));
}

#[test]
fn other_keys_override_a_lesson_until_the_stage_changes() {
    let mut lab = open("step=9&lesson=one-step&stage=2&theme=dark");
    assert_eq!((lab.settings().number(Key::Step), lab.settings().number(Key::Speed)), (9.0, 2.0));
    assert_eq!(lab.link(), "?lesson=one-step&stage=2&step=9&theme=dark");
    lab.set(&changes("stage=1")).unwrap();
    assert_eq!(lab.link(), "?lesson=one-step&theme=dark");
    assert!(refusal("lesson=one-step&stage=9").contains("stages 1 to 3"));
}
