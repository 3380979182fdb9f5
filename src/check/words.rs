//! A judgement, as whole sentences.

use super::{Departure, ENOUGH_ESS, Judgement, Shortfall, Slip};
use crate::bins::Range;
use crate::text::{self, percent, significant};

impl Judgement {
    pub fn headline(&self) -> &'static str {
        match self {
            Self::Consistent { .. } => "Consistent with the target",
            Self::TooShort { .. } => "Too short to say",
            Self::Wrong { slip: Some(Slip::BurnIn { .. }), .. } => "Burn-in left in",
            Self::Wrong { departure: Departure::Repeats { .. }, .. } => {
                "Repeats seem to be missing"
            }
            Self::Wrong { .. } => "Something is wrong",
        }
    }

    /// What was found. `names` has one entry for each column.
    pub fn sentence(&self, names: &[String]) -> String {
        match *self {
            Self::Consistent { ess, resolution } => format!(
                "Your draws match the target as closely as an ESS of about {} can show. A shift of {} standard deviations would have been seen, but a smaller error could hide.",
                rough(ess),
                significant(resolution, 1)
            ),
            Self::TooShort { ess, needed, reason } => {
                let advice = needed.map(|draws| {
                    format!(" Try about {} draws for each chain.", text::count(draws))
                });
                shortfall(reason, ess, names) + &advice.unwrap_or_default()
            }
            Self::Wrong { axis, departure: how, .. } => departure(how, name(names, axis)),
        }
    }

    /// The likely slip and how to mend it; empty if the signs point to none.
    pub fn hint(&self) -> String {
        let Self::Wrong { slip: Some(slip), .. } = *self else { return String::new() };
        match slip {
            Slip::NoRepeats => "It is likely that you keep only the accepted proposals. When a proposal is rejected, record the current value again. R-hat and the ESS cannot see this slip.",
            Slip::MissingHastings => "It is likely that the Hastings factor is missing. If your proposal is not symmetric, multiply the acceptance ratio by q(old | new) / q(new | old). For a random walk on the log scale, that is new / old.",
            Slip::SdAsVariance => "It is likely that a standard deviation stands where a variance belongs. Look for a σ that should be σ², as in exp(−x² / (2σ²)).",
            Slip::VarianceAsSd => "It is likely that a variance stands where a standard deviation belongs. Look for a σ² that should be σ: R’s dnorm and rnorm take the standard deviation, and so does NumPy.",
            Slip::AlwaysAccepts => "It is likely that every proposal is accepted. Accept only if a uniform number is below π(new) / π(old), and compare log with log.",
            Slip::StaleGibbs => "It is likely that each coordinate is drawn without the newest value of the other. In a Gibbs sampler, draw the second one given the value that you have just drawn for the first.",
            Slip::BurnIn { draws } => {
                return format!(
                    "It is likely that only the burn-in is at fault. Drop the first {} draws of each chain, and the rest are consistent with the target.",
                    text::count(draws as u64)
                );
            }
        }
        .into()
    }
}

fn name(names: &[String], axis: usize) -> &str {
    names.get(axis).map_or("x", String::as_str)
}

fn rough(ess: f64) -> String {
    text::count(text::round_to_digits(ess, 2).round() as u64)
}

fn shortfall(reason: Shortfall, ess: f64, names: &[String]) -> String {
    match reason {
        Shortfall::LowEss => format!(
            "The ESS is only about {}, and it takes {} to call the draws consistent.",
            // It must not round up to what it falls short of.
            rough(ess.min(ENOUGH_ESS - 10.0)),
            rough(ENOUGH_ESS)
        ),
        Shortfall::ShortChains => "Each chain is too short to forget where it started.".into(),
        Shortfall::Frozen { axis } => format!(
            "The value of {} never changes. If every proposal is rejected, try a smaller step.",
            name(names, axis)
        ),
        Shortfall::RareMode { axis, centre, visits } => {
            let place = format!("{} = {}", name(names, axis), significant(centre, 3));
            match visits {
                0 => format!(
                    "The target has probability around {place}, and your draws have not been there. A right sampler can miss a mode too, so try a larger step or a longer run."
                ),
                _ => format!(
                    "Your draws make too few separate visits to the mode near {place} to show its weight: only {}.",
                    text::count(visits as u64)
                ),
            }
        }
        Shortfall::Coarse => "Even a large error could hide in these draws. Try a longer run or a larger step, and keep more digits.".into(),
        Shortfall::FarStart => {
            "The run starts far from the target, and too little is left after the burn-in.".into()
        }
    }
}

fn departure(departure: Departure, name: &str) -> String {
    let moment = |moment: &str, found: f64, expected: f64| {
        let [found, expected] = apart((found, expected));
        format!("The {moment} of {name} is {found} in your draws, but it should be {expected}.")
    };
    let share = |place: String, found: f64, expected: f64| {
        let (found, expected) = (percent(found), percent(expected));
        format!("{found} of your draws have {name} {place}, but {expected} should.")
    };
    let far = |what: &str, value: f64, bulk: Range| {
        let (value, bulk) = (significant(value, 3), stretch(bulk));
        format!("{what} {name} = {value}, but the target lies mostly {bulk}.")
    };
    match departure {
        Departure::Mean { found, expected } => moment("mean", found, expected),
        Departure::Sd { found, expected } => moment("standard deviation", found, expected),
        Departure::Share { range, found, expected } => share(stretch(range), found, expected),
        Departure::Weight { centre, found, expected } => {
            share(format!("at or around {}", significant(centre, 3)), found, expected)
        }
        Departure::Repeats { found, expected } => format!(
            "Your moves are those of a Metropolis chain, which would repeat at least {} of its draws. You repeat {}. (A slice sampler that does not step out can look the same, and be right.)",
            percent(expected),
            percent(found)
        ),
        Departure::Impossible { chain, draw, value } => format!(
            "Draw {} of chain {}, with {name} = {}, lies where the target has no probability.",
            text::count(draw as u64 + 1),
            text::count(chain as u64 + 1),
            significant(value, 4)
        ),
        Departure::FarStart { start, bulk } => far("Your draws start at", start, bulk),
        Departure::Drift { reached, bulk } => far("Your draws drift off to", reached, bulk),
        Departure::Dependence => format!(
            "Each coordinate looks right by itself, but {name} does not depend on the rest as it should."
        ),
    }
}

/// Two numbers, with enough digits to show how they differ.
fn apart((first, second): Range) -> [String; 2] {
    let gap = (first - second).abs();
    // The larger must not hide the smaller, unless that is zero but for rounding.
    let smaller = first.abs().min(second.abs());
    let size = if smaller > 1e-4 * gap { gap.min(smaller) } else { gap };
    [first, second].map(|value| text::to_resolution(value, 0.1 * size))
}

fn stretch((low, high): Range) -> String {
    if low == f64::NEG_INFINITY {
        format!("below {}", significant(high, 4))
    } else if high == f64::INFINITY {
        format!("above {}", significant(low, 4))
    } else {
        let [low, high] = apart((low, high));
        format!("between {low} and {high}")
    }
}
