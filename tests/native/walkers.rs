use crate::support::*;
use crate::targets::misfit;
use mcmc_lab::task::finish;
use mcmc_lab::theory::Evolution;
use mcmc_lab::{Lab, math};

fn evolution(lab: &Lab) -> Evolution {
    finish(lab.rows()[0].kernel().evolution(lab.rows()[0].start(0))).unwrap()
}

#[test]
fn the_histogram_is_the_exact_distribution_at_each_step() {
    for query in [
        "",
        "start=7&proposal=uniform&step=1.3",
        "separation=8&proposal=global",
        "separation=7&proposal=mixed&jump-rate=0.02",
        "target=normal&start=-3&step=0.3",
        "target=coin&step=0.1",
    ] {
        let mut lab = open(&format!("{query}&walkers=100000"));
        let exact = evolution(&lab);
        for steps in [1, 10, 1000] {
            lab.advance(steps + 1 - lab.length());
            let z = misfit(&lab.rows()[0].draws().shares(0), &exact.after(steps as f64), 1e5);
            assert!(z < LIMIT, "{query} at step {steps}: {z:.1}");
        }
    }
}

#[test]
fn the_same_judge_fails_walkers_with_a_step_three_percent_off() {
    let wrong = open("walkers=100000&step=0.7725&at=2");
    assert!(
        misfit(&wrong.rows()[0].draws().shares(0), &evolution(&open("walkers=1")).after(1.0), 1e5)
            > LIMIT
    );
}

#[test]
fn walkers_are_independent() {
    let lab = open("target=normal&step=2&walkers=100000&at=6");
    let x = chains_of(&lab.csv(0)).concat();
    // Neighbouring lanes, the two halves of a Box-Muller pair, and some farther apart.
    for (gap, power) in
        [1, 2, 3, 4, 5, 8, 12, 1024].into_iter().flat_map(|gap| [(gap, 1), (gap, 2)])
    {
        let values: Vec<f64> = x.iter().map(|x| x.powi(power)).collect();
        let mean = math::mean(&values);
        let products: Vec<f64> =
            values.iter().zip(&values[gap..]).map(|(a, b)| (a - mean) * (b - mean)).collect();
        assert!(z_score(&products, 0.0) < LIMIT, "gap {gap}, power {power}");
    }
}

#[test]
fn statistics_are_taken_across_the_walkers() {
    for count in [1001, 1002, 1003] {
        let mut lab = open(&format!("walkers={count}&step=1e-2&at=3"));
        let (x, stats) = (chains_of(&lab.csv(0)).concat(), lab.stats(0));
        assert_eq!(x.len(), count);
        assert_close(stats.mean[0].unwrap(), math::mean(&x), 1e-12, "mean");
        assert_close(stats.variance[0].unwrap(), math::variance(&x), 1e-9, "variance");
        assert!(stats.acceptance.unwrap() <= 1.0 && stats.ess[0].is_err());
    }
}

#[test]
fn the_mixing_time_of_deep_wells_follows_the_gap() {
    let lab = open("separation=8&walkers=1");
    assert_close(
        evolution(&lab).mixing_time().unwrap(),
        2f64.ln() / lab.exact(0).spectral_gap.unwrap(),
        0.01,
        "mixing time",
    );
}
