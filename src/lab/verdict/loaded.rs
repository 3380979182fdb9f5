//! The verdict on draws that were made elsewhere. They are a finished run, so they are held to the
//! standards of Vehtari et al. (2021), and to the target if there is one.

use super::findings::structure;
use super::{Conclusion, Finding, Tone, Verdict, Warning, words};
use crate::check::{Departure, ENOUGH_ESS, Judgement, Slip};
use crate::diagnostics::GOOD_RHAT;
use crate::lab::{Analysis, Lab};
use crate::run::{Loaded, Row};
use crate::settings::{Key, Remedy, change};
use crate::text;
use crate::unknown::Unknown;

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

    let (mut disagreement, mut worst_rhat, mut short, mut has_moved) =
        (None, BAD_RHAT, Vec::new(), false);
    for (axis, (error, ranks)) in estimates.mean_errors.all().zip(estimates.ranks.all()).enumerate()
    {
        let is_constant = draws.summary(axis).min == draws.summary(axis).max;
        has_moved |= !is_constant;
        match (error.ess, ranks.rhat) {
            _ if draws.why_undefined(axis) == Unknown::TooFewDraws => {
                short.push((axis, None, None))
            }
            _ if is_constant || not_finite(&axis) => {}
            (Ok(ess), Err(_)) if ess < draws.chains.len() as f64 * 4.0 => {
                (disagreement, worst_rhat) = (Some(Finding::StandApart { axis }), f64::INFINITY);
            }
            (_, Ok(rhat)) if rhat > worst_rhat => {
                (disagreement, worst_rhat) = (Some(Finding::ChainsDisagree { axis, rhat }), rhat);
            }
            (Ok(ess), rhat) if ess < ENOUGH_ESS || rhat.is_ok_and(|rhat| rhat > GOOD_RHAT) => {
                short.push((axis, Some(ess), rhat.ok()));
            }
            _ => {}
        }
    }
    short.retain(|entry| !(is_judged && row.matched.contains(&entry.0)));
    let least = short.iter().min_by(|a, b| a.1.unwrap_or(0.0).total_cmp(&b.1.unwrap_or(0.0)));
    let too_short =
        least.map(|&(axis, ess, rhat)| Finding::TooShort { axis, ess, rhat, columns: short.len() });
    let frozen = (!has_moved && !is_judged).then_some(Finding::Frozen);
    found.extend(disagreement.or(too_short).or(frozen));
    found
}

fn headline(row: &Row, judgement: Option<Judgement>, findings: &[Finding]) -> (Tone, String) {
    let is_mild = |finding: &Finding| {
        matches!(
            finding,
            Finding::TooShort { .. } | Finding::UnknownTruth { .. } | Finding::Reducible
        )
    };
    let (tone, words) = match (judgement, findings) {
        (Some(judgement @ Judgement::Wrong { .. }), _) => (Tone::Bad, judgement.headline()),
        (Some(judgement @ Judgement::Consistent { .. }), []) => (Tone::Good, judgement.headline()),
        (Some(judgement @ Judgement::TooShort { .. }), _) => (Tone::Doubtful, judgement.headline()),
        (_, []) if row.draws().chains.len() > 1 => (Tone::Good, "The chains agree"),
        (_, []) => (Tone::Good, "No sign of trouble"),
        _ if !findings.iter().all(is_mild) => (Tone::Bad, "These draws need a second look"),
        (_, [Finding::TooShort { .. }]) => (Tone::Doubtful, "More draws are needed"),
        _ => (Tone::Doubtful, "Not checked against the target"),
    };
    (tone, format!("{words}."))
}

fn all_is_well(row: &Row, loaded: &Loaded) -> String {
    let divergences =
        if loaded.table.divergent.is_some() { ", and no trajectory diverged" } else { "" };
    format!(
        "R-hat is under 1.01 and the ESS over 400{divergences}. {} can agree and still be wrong: choose a target to test for that.",
        words::compared(row)
    )
}
