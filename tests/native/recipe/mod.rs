//! The recipe of docs/architecture.md: `barker.rs` works here as it would in `src/sampler`.

mod barker;

use crate::samplers::{CASES, drift, exact_draws};
use crate::support::{LIMIT, open};
use mcmc_lab::math;
use mcmc_lab::sampler::*;

#[test]
fn the_sampler_of_the_recipe_keeps_exact_draws_exact() {
    for case in &CASES {
        let lab = open(case.query);
        let options = lab.settings_of(0).options();
        assert!(
            drift(&lab, &exact_draws(case), &|state| (barker::KIND.build)(&options, state)) < LIMIT,
            "{}",
            case.query
        );
    }
}
