//! A judgement, as whole sentences.

use super::{Departure, ENOUGH_ESS, Judgement, Shortfall, Slip};
use crate::bins::Range;
use crate::text::{self, percent, significant};

impl Judgement {
    pub fn headline(&self) -> &'static str {
        match self {
            Self::Consistent { .. } => "Consistent with the target",
            Self::TooShort { reason: Shortfall::Rounded { .. }, .. } => "Too coarse to say",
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
            Self::Consistent { resolution, .. } => {
                let seen = resolution.map_or("A small".into(), |shares| {
                    let [shift, stretch] = shares.map(|share| rough((100.0 * share).ceil()));
                    format!("A shift by {shift}% of the interquartile range would have been seen, and so would a spread that is {stretch}% off. A smaller")
                });
                format!(
                    "Your draws match the target as closely as this run can show. {seen} error could hide."
                )
            }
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
        let Self::Wrong { slip: Some(slip), departure, .. } = *self else { return String::new() };
        match slip {
            Slip::NoRepeats if matches!(departure, Departure::Repeats { .. }) => "It may be that you keep only the accepted proposals. When a proposal is rejected, record the current value again. R-hat and the ESS cannot see this slip.",
            Slip::NoRepeats => "It is likely that you keep only the accepted proposals. When a proposal is rejected, record the current value again. R-hat and the ESS cannot see this slip.",
            Slip::MissingHastings => "It is likely that the Hastings factor is missing. If your proposal is not symmetric, multiply the acceptance ratio by q(old | new) / q(new | old). For a random walk on the log scale, that is new / old.",
            Slip::SdAsVariance => "It is likely that a standard deviation stands where a variance belongs. Look for a σ that should be σ², as in exp(−x² / (2σ²)).",
            Slip::VarianceAsSd => "It is likely that a variance stands where a standard deviation belongs. Look for a σ² that should be σ: R’s dnorm and rnorm take the standard deviation, and so does NumPy.",
            Slip::AlwaysAccepts => "It is likely that every proposal is accepted. Accept only if a uniform number is below π(new) / π(old), and compare log with log.",
            Slip::StaleGibbs => "It is likely that each coordinate is drawn without the newest value of the other. In a Gibbs sampler, draw the second one given the value that you have just drawn for the first.",
            Slip::BurnIn { draws } => {
                return format!(
                    "It is likely that the burn-in was left in. Drop the first {} draws of each chain, and no clear fault is left.",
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

/// With no more digits than it has, and at most six.
fn plain(value: f64) -> String {
    let is_enough = |&digits: &i32| text::round_to_digits(value, digits) == value;
    significant(value, (1..6).find(is_enough).unwrap_or(6))
}

fn ordinal(number: usize) -> String {
    let last = if number / 10 % 10 == 1 { 0 } else { number % 10 };
    text::count(number as u64) + ["th", "st", "nd", "rd"].get(last).unwrap_or(&"th")
}

fn shortfall(reason: Shortfall, ess: f64, names: &[String]) -> String {
    match reason {
        Shortfall::LowEss => format!(
            "For this test, which looks at spread as well as location, your draws are worth only about {} independent {}. It takes {} to call them consistent.",
            // It must not round up to what it falls short of.
            rough(ess.clamp(1.0, ENOUGH_ESS - 10.0)),
            if ess < 1.45 { "one" } else { "ones" },
            rough(ENOUGH_ESS)
        ),
        Shortfall::ShortChains => "Each chain is too short to forget where it started.".into(),
        Shortfall::Frozen { axis } => format!(
            "The value of {} never changes. If every proposal is rejected, try a smaller step.",
            name(names, axis)
        ),
        Shortfall::Stuck { moving } => format!(
            "Only {} of your draws differ from the one before, so nearly every proposal is rejected. Try a smaller step, and check that the acceptance rule compares log with log.",
            percent(moving)
        ),
        Shortfall::RareMode { axis, centre, visits } => {
            let place = format!("{} = {}", name(names, axis), plain(centre));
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
        Shortfall::Rounded { axis, unit } => format!(
            "Your draws of {} are {}, which is too coarse to test against this continuous target. If you rounded them, keep more digits.",
            name(names, axis),
            if unit >= 1.0 {
                "whole numbers".into()
            } else {
                format!("multiples of {}", significant(unit, 1))
            }
        ),
        Shortfall::Coarse => {
            "Even a large error could hide in these draws. Try a longer run or a larger step."
                .into()
        }
        Shortfall::Unsettled { axis, departure: how } => {
            departure(how, name(names, axis))
                + " Your sampler may be wrong, but a right one that seldom reaches the tails can look like this too. Try a longer run or a larger step."
        }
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
            share(format!("in the mode near {}", plain(centre)), found, expected)
        }
        Departure::Repeats { found, expected } => format!(
            "Your moves are those of a Metropolis chain, which would repeat at least {} of its draws. You repeat {}. (A slice sampler that does not step out can look the same, and be right.)",
            percent(expected),
            percent(found)
        ),
        Departure::Pile { value, found } => format!(
            "{} of your draws have {name} exactly {}, and the chain keeps coming back to that value. Check what you record when a proposal is rejected or out of range.",
            percent(found),
            plain(value)
        ),
        Departure::Impossible { chain, draw, value } => format!(
            "Draw {}{}, with {name} = {}, lies where the target has no probability.",
            text::count(draw as u64 + 1),
            chain.map_or(String::new(), |chain| format!(" of the {} chain", ordinal(chain + 1))),
            plain(value)
        ),
        Departure::Collapse { reached, found } => format!(
            "About {}% of your draws are pressed against the edge of the support, as at {name} = {}, where the target has almost no probability.",
            rough(100.0 * found),
            significant(reached, 2)
        ),
        Departure::FarStart { start, bulk } => far("Your draws start at", start, bulk),
        Departure::Drift { reached, bulk } => far("Your draws drift off to", reached, bulk),
        Departure::Dependence => format!(
            "Each coordinate looks right by itself, but {name} does not depend on the rest as it should."
        ),
    }
}

/// Two numbers, each with enough digits to show itself and how it differs from the other.
fn apart((first, second): Range) -> [String; 2] {
    let gap = (first - second).abs();
    [first, second].map(|value| {
        // A true mean may be zero but for rounding.
        let size = if value.abs() > 1e-6 * gap { gap.min(value.abs()) } else { gap };
        text::to_resolution(value, 0.1 * size)
    })
}

fn stretch((low, high): Range) -> String {
    if low == high {
        format!("equal to {}", plain(low))
    } else if low == f64::NEG_INFINITY {
        format!("below {}", significant(high, 4))
    } else if high == f64::INFINITY {
        format!("above {}", significant(low, 4))
    } else {
        let [low, high] = apart((low, high));
        format!("between {low} and {high}")
    }
}
