//! A figure that is called true must be.

mod examples;
mod generator;
mod withdrawal;

use crate::support::*;
use generator::Moments;
use mcmc_lab::Lab;
use mcmc_lab::reference::Marginal;
use mcmc_lab::unknown::{Known, Unknown};

/// Whether the truth was given in full. An error says what was wrong about it.
fn judge(marginal: &Marginal, expected: Moments) -> Result<bool, String> {
    let one =
        |found: Known, expected: Option<f64>, unit: f64, absent: Unknown| match (found, expected) {
            (Err(Unknown::Unsettled), _) => Ok(false),
            (Ok(found), Some(expected)) if (found - expected).abs() <= 1e-3 * unit => Ok(true),
            (Err(reason), None) if reason == absent => Ok(true),
            _ => Err(format!("{found:?} is not {expected:?}")),
        };
    let unit = expected.variance.map_or(expected.spread, f64::sqrt);
    let mean = one(marginal.mean, expected.mean, unit, Unknown::NoMean)?;
    Ok(one(marginal.variance, expected.variance, unit * unit, Unknown::NoVariance)? && mean)
}

fn judge_all(query: &str, expected: &[Moments]) -> Result<bool, String> {
    let lab = Lab::open(query).map_err(|error| error.message)?;
    let target = lab.rows()[0].target().unwrap();
    assert_eq!(target.dimension(), expected.len());
    if !target.log_pi(start(&lab)).is_finite() {
        return Err("the chain starts outside the support".into());
    }
    let mut axes = expected.iter().enumerate();
    axes.try_fold(true, |all, (axis, &expected)| match target.marginal(axis) {
        Ok(marginal) => Ok(judge(marginal, expected)? && all),
        Err(Unknown::Unsettled) => Ok(false),
        Err(reason) => Err(reason.to_string()),
    })
}

#[test]
fn a_thousand_densities_get_their_truth_or_none() {
    let (mut dice, count) = (Dice::new(1), 1000 * fuzz_factor());
    let (mut wrong, mut absent) = (Vec::new(), 0);
    for _ in 0..count {
        let case = generator::case(&mut dice);
        match judge_all(&case.query, &case.moments) {
            Ok(true) => {}
            Ok(false) => {
                println!("not worked out: {}", case.typed);
                absent += 1;
            }
            Err(fault) => wrong.push(format!("{}: {fault}", case.typed)),
        }
    }
    println!("{} of {count} got their truth", count - absent - wrong.len());
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
    assert!(absent <= count / 20, "{absent} of {count} got no truth");
}
