//! A chain that stands on mass which the truth knows nothing of.

use crate::support::*;
use mcmc_lab::unknown::Unknown;

/// A plain normal, and a second mode at 100π that no constant, zero or probe points to.
const HIDDEN: &str = "-x^2/2 + 49400exp(1e4*(cos(x/50)-1))*(1-exp(-x^2/9000))^40";

#[test]
fn the_truth_is_withdrawn_when_a_chain_finds_mass_that_it_missed() {
    let query = format!("target=formula&log-density={}&step=0.01", encoded(HIDDEN));
    let mut unaware = open(&format!("{query}&at=2"));
    assert_eq!(
        unaware.rows()[0].marginal(0).unwrap().mean,
        Ok(0.0),
        "this needs a mode that is missed"
    );
    assert_eq!(unaware.stats(0).warnings, [""; 0]);

    let mut lab = open(&format!("{query}&start=314.159&at=1000"));
    let stats = lab.stats(0);
    assert!(stats.warnings.contains(&"unknown-truth") && !stats.warnings.contains(&"off-target"));
    assert_eq!(stats.distance[0], Err(Unknown::Withdrawn));
    assert_eq!(lab.rows()[0].reference().err(), Some(Unknown::Withdrawn));
    assert!(lab.exact(0).acceptance.is_err());
}

#[test]
fn a_chain_that_is_merely_lost_withdraws_nothing() {
    for query in [
        "log-density=-x^2/2&start=300&step=0.01",
        "log-density=logsumexp(normal(x),normal(x,40,1)-30)&start=40&step=1",
        "log-density=cauchy(x)&start=1e5&step=1",
        "log-density=gamma(x,0.05,1)&start=1e-9&step=1e-10",
        "log-density=normal(y,0,3)+normal(x,0,exp(y/2))&start=0,-14&step=1e-4",
        "log-density=normal(x)+normal(y,x,0.001)&start=5,5&step=1e-3",
    ] {
        let mut lab = open(&format!("target=formula&{query}&at=2000"));
        assert!(lab.stats(0).distance[0].is_ok(), "{query}");
    }
}
