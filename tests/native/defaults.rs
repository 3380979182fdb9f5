//! What a sampler does when nothing is set, and what it may know.

use crate::support::*;
use mcmc_lab::Lab;
use mcmc_lab::sampler::{SAMPLERS, Setting};
use mcmc_lab::settings::TARGETS;
use mcmc_lab::settings::{Key, change};

/// As from the menus, starting from the default page.
pub fn picked(choices: &[(Key, &str)]) -> Lab {
    let mut lab = open("");
    for &(key, value) in choices {
        lab.set(&lab.with_companions(change(key, value))).unwrap();
        lab.finish_preparing();
    }
    lab
}

/// Those that have a truth. Models have tests of their own.
pub fn continuous_targets() -> impl Iterator<Item = &'static str> {
    TARGETS.iter().map(|target| target.name).filter(|&name| !matches!(name, "finite" | "model"))
}

fn step(lab: &Lab, row: usize) -> f64 {
    lab.settings_of(row).number(Key::Step)
}

/// One over the mean squared error of the worst histogram, for each evaluation.
fn efficiency(lab: &mut Lab, step: f64) -> f64 {
    let mut error = |seed: i64| {
        lab.set(&changes(&format!("step={step}&seed={seed}&at=4000"))).unwrap();
        lab.catch_up(u64::MAX);
        let row = &lab.rows()[0];
        let worst = (0..row.target().unwrap().dimension())
            .map(|axis| row.distance(axis).unwrap())
            .fold(0.0, f64::max);
        worst * worst * row.process.evaluations() as f64
    };
    1.0 / (1..=12).map(&mut error).sum::<f64>()
}

#[test]
fn a_sampler_from_the_menu_has_a_step_near_its_best() {
    let tunable = || {
        SAMPLERS.iter().filter(|kind| {
            kind.uses.contains(&Setting::Step) && !kind.uses.contains(&Setting::WarmUp)
        })
    };
    let mut failures = Vec::new();
    for (target, sampler) in
        continuous_targets().flat_map(|target| tunable().map(move |kind| (target, kind.name)))
    {
        // It misses modes at every size; only by being rejected 19 times in 20 does it ever leap.
        if (target, sampler) == ("mixture", "mala") {
            continue;
        }
        let mut lab = picked(&[(Key::Target, target), (Key::Sampler, sampler)]);
        let fitted = step(&lab, 0);
        let own = efficiency(&mut lab, fitted);
        let best = [0.2, 0.45, 2.2, 5.0]
            .map(|factor| efficiency(&mut lab, factor * fitted))
            .into_iter()
            .fold(0.0, f64::max);
        if own < 0.5 * best {
            failures.push(format!("{sampler} on {target}: {:.2} of the best", own / best));
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
fn no_sampler_is_stuck_or_diverges_in_a_link_without_a_step() {
    let typed = ["normal(x,1e-15,1e-16)", "normal(x,100,15)", "normal(x,0,1e7)+normal(y,0,1e7)"];
    let others = typed
        .map(|typed| format!("formula&log-density={typed}"))
        .into_iter()
        .chain(["normal&dimension=50".into(), "coin&heads=5000".into()]);
    for target in continuous_targets().map(String::from).chain(others) {
        for sampler in SAMPLERS {
            let query = format!("target={target}&sampler={}", sampler.name);
            let mut lab = open(&format!("{query}&at=4000"));
            let (stats, spread) =
                (lab.stats(0), lab.rows()[0].marginal(0).unwrap().variance.unwrap());
            assert!(
                stats.acceptance.unwrap_or(1.0) > 0.04
                    && stats.variance[0].unwrap() > 0.03 * spread,
                "{query}: {stats:?}"
            );
            let blown_up = stats.divergences - lab.rows()[0].draws().exits();
            assert!(sampler.name == "nuts" || blown_up < 120, "{query}: {stats:?}");
        }
    }
}

#[test]
fn a_link_without_a_step_keeps_the_usual_one_where_its_chain_works() {
    for target in continuous_targets() {
        for sampler in ["metropolis", "adaptive", "nuts", "slice", "tempering"] {
            assert_eq!(
                step(&open(&format!("target={target}&sampler={sampler}")), 0),
                0.75,
                "{sampler} on {target}"
            );
        }
    }
    for query in [
        "separation=8",
        "beta=10",
        "beta=0.1",
        "sampler=hmc",
        "target=normal&sampler=hmc",
        "target=banana&sampler=mala",
        "target=normal&dimension=20",
    ] {
        assert_eq!(step(&open(query), 0), 0.75, "{query}");
    }
}

#[test]
fn a_step_does_not_carry_over_and_one_that_was_typed_outlasts_an_edit() {
    let direct = step(&picked(&[(Key::Sampler, "hmc"), (Key::Target, "donut")]), 0);
    let tiny = (Key::Density, "dnorm(x, 0, 1e-6)");
    assert_eq!(
        step(
            &picked(&[tiny, (Key::Step, "1e-7"), (Key::Target, "donut"), (Key::Sampler, "hmc")]),
            0
        ),
        direct
    );
    assert!((1e-6..4e-6).contains(&step(&picked(&[(Key::Target, "formula"), tiny]), 0)));
    assert_eq!(step(&picked(&[(Key::Target, "formula"), (Key::Step, "2"), tiny]), 0), 2.0);
}

#[test]
fn each_row_of_a_race_has_its_own_step_and_the_link_holds_them() {
    let mut lab = picked(&[(Key::Target, "donut"), (Key::Compare, "sampler:metropolis,hmc,nuts")]);
    let steps = |lab: &Lab| [0, 1, 2].map(|row| step(lab, row));
    let fitted = steps(&lab);
    assert!(fitted[0] > 5.0 * fitted[1]);
    lab.advance(60_000);
    assert!((0..3).all(|row| lab.stats(row).warnings.is_empty()));
    lab.set(&lab.with_companions(change(Key::Step2, "0.1"))).unwrap();
    assert_eq!(steps(&open(&lab.link())), [fitted[0], 0.1, fitted[2]]);
    assert!(
        open("target=donut&compare=sampler:metropolis,hmc")
            .link()
            .contains("step-1=0.75&step-2=0.2")
    );
    assert_eq!(steps(&open("step=0.3&compare=sampler:metropolis,mala,hmc")), [0.3; 3]);
}

#[test]
fn no_sampler_is_told_where_the_other_well_is() {
    for sampler in ["metropolis", "adaptive", "differential-evolution", "gibbs"] {
        let lab = open(&format!("separation=100&sampler={sampler}&at=20000"));
        assert!(lab.rows()[0].draws().summary(0).min > 40.0, "{sampler}");
    }
}

#[test]
fn differential_evolution_keeps_up_with_metropolis_in_fifty_dimensions() {
    let ess = |sampler: &str| {
        let stats =
            open(&format!("target=normal&dimension=50&sampler={sampler}&step=0.337&at=100000"))
                .stats(0);
        stats.ess.iter().map(|ess| ess.unwrap()).sum::<f64>()
    };
    assert!(ess("differential-evolution") > 0.6 * ess("metropolis"));
}

#[test]
fn gibbs_seldom_repeats_a_draw_and_exports_a_repeat_as_rejected() {
    for query in ["separation=100&well-width=0.05", "target=wells", "target=coin"] {
        let csv = open(&format!("{query}&sampler=gibbs&at=5000")).csv(0);
        let lines: Vec<Vec<&str>> =
            csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
        let repeats = lines.windows(2).filter(|pair| pair[0][2] == pair[1][2]).count();
        assert!(repeats < 100, "{query}: {repeats}");
        assert!(
            lines.windows(2).all(|pair| (pair[0][2] == pair[1][2]) == (pair[1][5] == "0")),
            "{query}"
        );
    }
}

#[test]
fn a_chain_does_not_start_on_a_pole() {
    for density in
        ["exp(-abs(x))/sqrt(abs(x))", "exp(-x^2)*abs(x)^-0.3", "exp(-abs(x-2))/sqrt(abs(x-2))"]
    {
        let mut lab = open(&format!("density={density}&at=20000"));
        assert!(lab.stats(0).distance[0].unwrap() < 0.1, "{density}: {}", lab.link());
    }
}
