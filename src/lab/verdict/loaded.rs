//! The verdict on draws that were made elsewhere. They are a finished run, so they are held to the
//! standards of Vehtari et al. (2021), and to the target if there is one.

use super::findings::structure;
use super::{Conclusion, Finding, Tone, Verdict, Warning, words};
use crate::check::{Departure, Judgement, Slip};
use crate::diagnostics::{GOOD_ESS, GOOD_RHAT};
use crate::draws::FEWEST_JUDGED;
use crate::lab::{Analysis, Estimates, Lab};
use crate::run::{Loaded, Row};
use crate::settings::{Key, Remedy, change};
use crate::text;

/// Between a good R-hat and this, more draws are the likely cure.
const BAD_RHAT: f64 = 1.05;
const LOW_BFMI: f64 = 0.3;

pub(super) fn verdict(lab: &Lab, loaded: &Loaded) -> Verdict {
    let (row, analysis) = (&lab.rows()[0], lab.analysis(0));
    let (done, columns) = (analysis.estimates.ranks.found(), loaded.columns.len());
    if done < columns || lab.is_preparing() || lab.backlog() > 0 || analysis.judgement.is_running()
    {
        let progress = format!(
            "{} of {} parameters done.",
            text::count(done as u64),
            text::count(columns as u64)
        );
        let assurance = if columns > 1 && done < columns { progress } else { String::new() };
        let conclusion = Conclusion {
            tone: Tone::Waiting,
            headline: "Checking…".into(),
            assurance,
            judgement: None,
        };
        return Verdict { conclusion: Some(conclusion), ..Verdict::default() };
    }
    let judgement = analysis
        .judgement
        .result
        .map(|judgement| counting_from(row.draws().skip as usize, judgement));
    let findings = findings(row, analysis, loaded, judgement.is_some());
    let mut verdict = judgement.map(|judgement| against_target(row, judgement)).unwrap_or_default();
    verdict.warnings.extend(findings.iter().map(|finding| finding.warning(row, analysis)));

    let (tone, headline) = headline(row, judgement, &findings);
    let assurance = match judgement {
        Some(judgement @ Judgement::Consistent { .. }) => judgement.sentence(&[]),
        None if findings.is_empty() => all_is_well(row, loaded),
        _ => String::new(),
    };
    verdict.conclusion = Some(Conclusion { tone, headline, assurance, judgement });
    verdict
}

/// The judge sees only the draws after the burn-in, but the user numbers them from the start.
fn counting_from(skip: usize, mut judgement: Judgement) -> Judgement {
    if let Judgement::Wrong { departure, slip, .. } = &mut judgement {
        if let Departure::Impossible { draw, .. } = departure {
            *draw += skip;
        }
        if let Some(Slip::BurnIn { draws }) = slip {
            *draws += skip;
        }
    }
    judgement
}

fn against_target(row: &Row, judgement: Judgement) -> Verdict {
    let names: Vec<String> =
        row.matched.iter().map(|&column| row.draws().name(column).into()).collect();
    let warning = |code, axis| vec![Warning { code, axis, text: judgement.sentence(&names) }];
    let mut verdict = Verdict { advice: judgement.hint(), ..Verdict::default() };
    match judgement {
        Judgement::Consistent { .. } => {}
        Judgement::TooShort { .. } => verdict.warnings = warning("too-short", None),
        Judgement::Wrong { axis, .. } => {
            verdict.warnings = warning("off-target", Some(row.matched[axis]))
        }
    }
    if let Judgement::Wrong { slip: Some(Slip::BurnIn { draws }), .. } = judgement {
        let label = format!("Try a burn-in of {}", text::count(draws as u64));
        verdict.remedy = Some(Remedy::new(&label, vec![change(Key::BurnIn, &draws.to_string())]));
    }
    verdict
}

/// The judge has its own word on the length of the columns that it has seen.
fn findings(row: &Row, analysis: &Analysis, loaded: &Loaded, is_judged: bool) -> Vec<Finding> {
    let (draws, estimates) = (row.draws(), &analysis.estimates);
    let mut found = Vec::from_iter(
        structure(row).filter(|finding| !matches!(finding, Finding::Periodic { .. })),
    );
    let not_finite = |axis: &usize| !draws.columns[*axis].is_finite;
    let first = row.matched.iter().copied().chain(0..draws.columns.len()).find(not_finite);
    found.extend(first.map(|axis| Finding::NotFinite { axis }));
    found.extend(
        (draws.divergences() > 0).then(|| Finding::Divergences { count: draws.divergences() }),
    );
    let low_bfmi = loaded.lowest_bfmi.filter(|lowest| lowest.1 < LOW_BFMI);
    found.extend(low_bfmi.map(|(chain, bfmi)| Finding::LowBfmi { chain, bfmi }));

    if draws.window().count() < FEWEST_JUDGED {
        found.extend(
            (!is_judged).then(|| Finding::TooFewDraws { counted: draws.window().count() as u64 }),
        );
        return found;
    }
    let varying: Vec<usize> = (0..draws.columns.len())
        .filter(|&axis| draws.summary(axis).min < draws.summary(axis).max)
        .collect();
    if varying.is_empty() && first.is_none() && !is_judged {
        found.push(Finding::Frozen);
    }
    let unjudged =
        varying.iter().copied().filter(|axis| !(is_judged && row.matched.contains(axis)));
    found.extend(disagreement(row, estimates, &varying).or_else(|| too_short(estimates, unjudged)));
    found
}

fn disagreement(row: &Row, estimates: &Estimates, columns: &[usize]) -> Option<Finding> {
    let (mut worst, mut finding) = (BAD_RHAT, None);
    for &axis in columns {
        // With no spread inside the chains R-hat is infinite, and each half is worth a draw at most.
        let is_one_each = |ess: f64| ess < 4.0 * row.draws().chains.len() as f64;
        match estimates.ranks.get(axis)?.rhat {
            Ok(rhat) if rhat > worst => {
                (worst, finding) = (rhat, Some(Finding::ChainsDisagree { axis, rhat }))
            }
            Err(_) if estimates.least_ess(axis).is_some_and(|least| is_one_each(least.1)) => {
                return Some(Finding::StandApart { axis });
            }
            _ => {}
        }
    }
    finding
}

fn too_short(estimates: &Estimates, columns: impl Iterator<Item = usize>) -> Option<Finding> {
    let figures = columns.filter_map(|axis| {
        Some((axis, estimates.least_ess(axis)?, estimates.ranks.get(axis)?.rhat))
    });
    let short: Vec<_> = figures
        .filter(|(_, ess, rhat)| ess.1 < GOOD_ESS || rhat.is_ok_and(|rhat| rhat > GOOD_RHAT))
        .collect();
    let &(axis, ess, rhat) = short.iter().min_by(|(_, a, _), (_, b, _)| a.1.total_cmp(&b.1))?;
    Some(Finding::TooShort { axis, ess, rhat, columns: short.len() })
}

fn headline(row: &Row, judgement: Option<Judgement>, findings: &[Finding]) -> (Tone, String) {
    let is_mild = |finding: &Finding| {
        matches!(
            finding,
            Finding::TooShort { .. }
                | Finding::TooFewDraws { .. }
                | Finding::UnknownTruth { .. }
                | Finding::Reducible
        )
    };
    let (tone, words) = match (judgement, findings) {
        (Some(judgement @ Judgement::Wrong { .. }), _) => (Tone::Bad, judgement.headline()),
        (Some(judgement @ Judgement::Consistent { .. }), []) => (Tone::Good, judgement.headline()),
        (Some(judgement @ Judgement::TooShort { .. }), _) => (Tone::Doubtful, judgement.headline()),
        (_, []) if row.draws().chains.len() > 1 => (Tone::Good, "The chains agree"),
        (_, []) => (Tone::Good, "No sign of trouble"),
        _ if !findings.iter().all(is_mild) => (Tone::Bad, "These draws need a second look"),
        (_, [Finding::TooShort { .. } | Finding::TooFewDraws { .. }]) => {
            (Tone::Doubtful, "More draws are needed")
        }
        _ => (Tone::Doubtful, "Not checked against the target"),
    };
    (tone, format!("{words}."))
}

fn all_is_well(row: &Row, loaded: &Loaded) -> String {
    let divergences =
        if loaded.table.divergent.is_some() { ", and no trajectory diverged" } else { "" };
    format!(
        "R-hat is under 1.01, and the ESS over 400 in bulk and tails{divergences}. {} can agree and still be wrong: choose a target to test for that.",
        words::compared(row)
    )
}
