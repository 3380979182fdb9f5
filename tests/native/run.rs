use crate::support::*;
use mcmc_lab::diagnostics::{Chains, diagnose};
use mcmc_lab::sampler::SAMPLERS;
use mcmc_lab::task::finish;

#[test]
fn batches_leave_no_trace_and_the_link_reopens_the_state() {
    let mut dice = Dice::new(1);
    let of_samplers = SAMPLERS.iter().map(|sampler| {
        format!("sampler={}&target=donut&step=0.2&chains=2&warm-up=77", sampler.name)
    });
    let others = [
        "burn-in=333&chains=3",
        "proposal=mixed",
        "target=finite",
        "walkers=101",
        "target=normal&dimension=100&chains=8&step=0.2",
        "compare=sampler:metropolis,nuts,slice&chains=2&warm-up=50",
        "proposal=uniform&rng=r&draws=900&chains=2",
    ];
    for query in of_samplers.chain(others.map(String::from)) {
        let mut lab = open(&query);
        for _ in 0..30 {
            lab.advance(dice.log_between(1.0, 800.0) as u64);
        }
        let mut again = open(&lab.link());
        for row in 0..lab.rows().len() {
            assert_eq!(lab.stats(row), again.stats(row), "{query}");
            assert!(lab.csv(row) == again.csv(row), "{query}");
        }
    }
}

#[test]
fn a_change_replays_the_seed_to_the_same_length() {
    let mut lab = open("at=5000");
    lab.set(&changes("separation=6")).unwrap();
    lab.catch_up(u64::MAX);
    assert_eq!(lab.stats(0), open("separation=6&at=5000").stats(0));
    lab.advance(300_000);
    for (change, length) in
        [("speed=3", 305_000), ("burn-in=100", 305_000), ("beta=2", 100_000), ("draws=50", 50)]
    {
        lab.set(&changes(change)).unwrap();
        assert_eq!(lab.length(), length, "{change}");
    }
}

#[test]
fn going_back_replays_the_seed() {
    let mut lab = open("at=500");
    let before = lab.csv(0);
    lab.seek(1);
    assert_eq!(lab.stats(0).draws, 1);
    lab.advance(499);
    assert_eq!(lab.csv(0), before);
}

#[test]
fn a_refused_change_changes_nothing() {
    let mut lab = open("at=500&step=2");
    let (link, stats) = (lab.link(), lab.stats(0));
    for bad in [
        "step=3&beta=-1",
        "coordinate=2",
        "target=banana&walkers=5",
        "target=formula&log-density=x",
        "stpe=1",
    ] {
        assert!(lab.set(&changes(bad)).is_err(), "{bad}");
        assert_eq!((lab.link(), lab.stats(0)), (link.clone(), stats.clone()));
    }
}

#[test]
fn the_export_has_the_repeats_and_gives_the_same_statistics() {
    let mut lab = open("step=6&chains=3&burn-in=100&at=2001");
    let (csv, stats) = (lab.csv(0), lab.stats(0));
    assert!(
        csv.starts_with("chain,draw,x,proposal,alpha,accepted,burn_in,divergent\n1,1,2,,,,1,\n")
    );
    let lines: Vec<Vec<&str>> = csv.lines().skip(1).map(|line| line.split(',').collect()).collect();
    assert_eq!(lines.len(), 3 * 2001);
    for pair in lines.windows(2).filter(|pair| pair[1][1] != "1") {
        assert_eq!(pair[1][2], if pair[1][5] == "1" { pair[1][3] } else { pair[0][2] });
    }
    let counted: Vec<_> = lines.iter().filter(|line| line[6] == "0").collect();
    assert_eq!(
        stats.acceptance,
        Ok(counted.iter().filter(|line| line[5] == "1").count() as f64 / (3.0 * 1901.0))
    );
    let chains =
        Chains::new(&chains_of(&csv).iter().map(|chain| chain[100..].to_vec()).collect::<Vec<_>>())
            .unwrap();
    let found = finish(diagnose(&chains));
    assert_eq!((stats.ess[0].ok(), stats.rhat[0].ok()), (found.ess, found.rhat));
    assert_close(stats.mcse[0].unwrap(), found.mcse.unwrap(), 1e-12, "mcse");
    assert_close(stats.mean[0].unwrap(), mcmc_lab::math::mean(&chains.values), 1e-12, "mean");
}

#[test]
fn a_long_run_exports_its_latest_draws() {
    let lab = open("at=200000");
    assert!(!lab.rows()[0].draws().is_kept_whole());
    let csv = lab.csv(0);
    assert!(
        csv.lines().nth(1).unwrap().starts_with("1,68929,")
            && csv.lines().last().unwrap().starts_with("1,200000,")
    );
}

#[test]
fn the_variance_survives_an_offset_of_a_billion() {
    let stats = open("target=formula&log-density=-(x-1e9)^2/2&step=2.4&at=1000000").stats(0);
    // The draws are worth over 100,000 independent ones.
    assert!((stats.variance[0].unwrap() - 1.0).abs() < LIMIT * (2.0f64 / 1e5).sqrt());
    assert!((stats.mean[0].unwrap() - 1e9).abs() < LIMIT * stats.mcse[0].unwrap());
}

#[test]
fn what_is_undefined_has_no_number() {
    let stuck = open("step=1e6&well-width=0.01&at=1000").stats(0);
    assert!(stuck.ess[0].is_err() && stuck.rhat[0].is_err() && stuck.warnings.contains(&"stuck"));
    let early = open("burn-in=50&at=50").stats(0);
    assert!(early.mean[0].is_err() && early.acceptance.is_err() && early.distance[0].is_err());
}

#[test]
fn a_race_gives_each_sampler_the_same_budget() {
    let mut lab =
        open("target=banana&step=0.1&compare=sampler:metropolis,hmc,nuts,gibbs&at=100000");
    let stats = [0, 1, 2, 3].map(|row| lab.stats(row));
    assert!(stats.iter().all(|stats| (100_000..101_024).contains(&stats.evaluations)));
    assert!(stats[0].draws == 100_000 && stats[1].draws < 10_100);
}

#[test]
#[ignore = "takes a minute"]
fn counts_and_means_are_right_past_four_billion_draws() {
    let mut lab = open("target=normal&proposal=uniform&step=2&at=4400000000");
    let (stats, exact) = (lab.stats(0), lab.exact(0));
    println!("{stats:?}");
    assert_eq!((stats.draws, lab.rows()[0].draws().summary(0).count), (4_400_000_000, 4.4e9));
    assert!(stats.mean[0].unwrap().abs() < LIMIT * stats.mcse[0].unwrap());
    assert_close(
        stats.variance[0].unwrap(),
        1.0,
        LIMIT * (2.0 / stats.ess[0].unwrap()).sqrt(),
        "variance",
    );
    assert_close(stats.acceptance.unwrap(), exact.acceptance.unwrap(), 2e-4, "acceptance");
    assert!(stats.distance[0].unwrap() < 2e-4);
}
