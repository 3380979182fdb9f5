//! Findings and advice, as whole sentences.

use super::all_clear::all_clear;
use super::{Advice, Departure, Finding, Misfit, Tone, Verdict, Warning};
use crate::lab::analysis::may_get_tip;
use crate::lab::{Analysis, EssOf, Lab};
use crate::run::Row;
use crate::sampler::SAMPLERS;
use crate::settings::{Key, ROW_STEPS, Remedy, Settings, change};
use crate::text::{self, significant};
use crate::theory::HARMLESS;
use crate::unknown::{Known, Unknown};

impl Finding {
    pub fn code(&self) -> &'static str {
        match self {
            Self::Mistake(_) => "mistake",
            Self::Reducible | Self::OutOfReach { .. } => "reducible",
            Self::Periodic { .. } => "periodic",
            Self::UnknownTruth { .. } => "unknown-truth",
            Self::MissedMode { .. } => "missed-mode",
            Self::Stuck | Self::Frozen => "stuck",
            Self::Divergences { .. } => "divergences",
            Self::ChainsDisagree { .. } | Self::StandApart { .. } => "chains-disagree",
            Self::NotFinite { .. } => "not-finite",
            Self::TooShort { .. } | Self::TooFewDraws { .. } => "too-short",
            Self::LowBfmi { .. } => "low-bfmi",
            Self::OffTarget { .. } => "off-target",
        }
    }

    /// As against the page's own knowledge of the target.
    pub fn faults_the_draws(&self) -> bool {
        !matches!(self, Self::UnknownTruth { .. })
    }

    /// In a few plain words.
    fn headline(&self) -> &'static str {
        match self {
            Self::Mistake(_) => "Wrong on purpose.",
            Self::OutOfReach { .. } => "It cannot get everywhere.",
            Self::Reducible => "No single answer.",
            Self::Periodic { .. } => "It never settles.",
            Self::UnknownTruth { .. } => "The truth is not known.",
            Self::MissedMode { .. } => "Trapped by a valley.",
            Self::Stuck | Self::Frozen => "Stuck in place.",
            Self::Divergences { .. } => "Some paths blew up.",
            Self::ChainsDisagree { .. } | Self::StandApart { .. } => "No agreement yet.",
            _ => "The draws are off target.",
        }
    }

    fn axis(&self) -> Option<usize> {
        match *self {
            Self::MissedMode { axis, .. }
            | Self::ChainsDisagree { axis, .. }
            | Self::NotFinite { axis }
            | Self::StandApart { axis }
            | Self::TooShort { axis, .. }
            | Self::OffTarget { axis, .. } => Some(axis),
            _ => None,
        }
    }

    fn sentence(&self, row: &Row, analysis: &Analysis) -> String {
        match *self {
                                    Self::Mistake(mistake) => format!("{} {}", mistake.sentence(), harm(analysis)),
            Self::OutOfReach { mass } => format!(
                "The proposal has no way to at least {}% of the probability, or no way back from there. No run is long enough.",
                (100.0 * mass) as u64
            ),

            Self::Reducible => "There is no unique stationary distribution: the states form groups with no way out, so where the chain ends up depends on its start and on luck.".into(),
            Self::Periodic { period } => format!(
                "πₙ does not converge: the chain can return to a state only in multiples of {period} steps, so it goes round for ever. The visit frequencies still settle."
            ),
            Self::UnknownTruth { reason: reason @ Unknown::Withdrawn } => format!("The true curve has been withdrawn: {reason}."),
            Self::UnknownTruth { .. } => "The page could not work out this density's true curve, so the draws are not checked against it.".into(),
            Self::MissedMode { axis, centre, mass, was_visited } => {
                missed_mode(row, axis, centre, mass, was_visited) + &blindness(row, axis, analysis)
            }
            Self::Stuck => "Under 1% of the proposals are accepted, so the chain hardly moves.".into(),
            Self::Frozen => "The chain has not moved at all.".into(),
            Self::Divergences { count } => format!(
                "{} of {} trajectories diverged, so the draws may miss the region where they did.",
                text::count(count),
                text::count(row.process.steps()),
            ),
            Self::ChainsDisagree { axis, rhat } => format!(
                "{} disagree about {}: R-hat is {}, and should be under 1.01.",
                compared(row),
                row.draws().name(axis),
                text::fixed(rhat, 2)
            ),
            Self::OffTarget { axis, departure } => {
                let opening = if row.mistake().is_some() { "So far" } else { "Not converged:" };
                format!("{opening} {}", off_target(row, axis, departure))
            }
            Self::NotFinite { axis } => format!("Some draws of {} are missing or infinite, so it has no figures.", row.draws().name(axis)),
            Self::StandApart { axis } => format!("{} disagree about {}: each stays at a value of its own.", compared(row), row.draws().name(axis)),
            Self::TooShort { axis, ess, rhat, columns } => too_short(row.draws().name(axis), ess, rhat, columns),
            Self::TooFewDraws { counted: 0 } => "The burn-in leaves no draws.".into(),
            Self::TooFewDraws { counted } => format!("With {counted} in a chain, no diagnostic means anything."),
            Self::LowBfmi { chain, bfmi } => format!(
                "The energy of chain {} of {} changes too slowly to explore the tails: its E-BFMI is {}, and should be over 0.3.",
                chain + 1,
                row.draws().chains.len(),
                text::fixed(bfmi, 2)
            ),
        }
    }

    pub(super) fn warning(&self, row: &Row, analysis: &Analysis) -> Warning {
        Warning { code: self.code(), axis: self.axis(), text: self.sentence(row, analysis) }
    }
}

/// What a mistake comes to in the long run, where that is known.
fn harm(analysis: &Analysis) -> String {
    match &analysis.long_run.result {
        Some(Ok(long_run)) if long_run.harm < HARMLESS => {
            "Here that does no harm that would show.".into()
        }
        Some(Ok(long_run)) => format!(
            "However long it runs, its histogram stays {:.0}% off.",
            (100.0 * long_run.harm).max(1.0)
        ),
        Some(Err(reason @ Unknown::Drifts)) => format!("So {reason}."),
        Some(Err(Unknown::GridsDisagree)) => {
            "Its exact long run could not be found, and it may have none.".into()
        }
        _ => String::new(),
    }
}

/// What R-hat compares.
pub(super) fn compared(row: &Row) -> &'static str {
    if row.draws().chains.len() > 1 { "The chains" } else { "The two halves of the chain" }
}

fn too_short(name: &str, (kind, ess): (EssOf, f64), rhat: Known, columns: usize) -> String {
    let others = match columns - 1 {
        0 => String::new(),
        1 => " One other parameter falls short too.".into(),
        others => format!(" Another {} parameters fall short too.", text::count(others as u64)),
    };
    let kind = match kind {
        EssOf::Mean => "ESS",
        EssOf::Bulk => "bulk ESS",
        EssOf::Tail => "tail ESS",
    };
    let ess = text::count(ess.round() as u64);
    match rhat.map(|rhat| text::fixed(rhat, 3)) {
        Ok(rhat) => format!(
            "For {name} the {kind} is {ess} and R-hat is {rhat}; aim for over 400 and under 1.01.{others}"
        ),
        Err(_) => format!("For {name} the {kind} is {ess}; aim for over 400.{others}"),
    }
}

fn missed_mode(row: &Row, axis: usize, centre: f64, mass: f64, was_visited: bool) -> String {
    let who = match row.draws().chains.len() {
        _ if row.draws().are_independent => "The walkers have",
        1 => "The chain has",
        _ => "The chains have",
    };
    let holds =
        if (mass - 0.5).abs() < 0.02 { "half".into() } else { format!("{:.0}% of", 100.0 * mass) };
    format!(
        "{who} {}missed a mode that holds {holds} the probability, near {} = {}.",
        if was_visited { "all but " } else { "" },
        row.draws().name(axis),
        text::to_resolution(centre, 4.0 * row.draws().columns[axis].bins.width),
    )
}

/// What the ESS makes of a missed mode, beside what the exact theory does.
fn blindness(row: &Row, axis: usize, analysis: &Analysis) -> String {
    let (exact, mut words) = (analysis.exact.result.as_ref(), String::new());
    let ess = analysis.estimates.mean_errors.get(axis).and_then(|error| error.ess.ok());
    // A small ESS deceives nobody.
    if let Some(ess) = ess.filter(|&ess| ess >= 30.0) {
        words += &format!(" The ESS of {} cannot see that", significant(ess, 2));
        if let Some(Ok(time)) = exact.map(|exact| exact.autocorrelation_time) {
            words += &format!(
                "; the exact ESS is {}",
                significant(row.draws().counted() as f64 / time, 2)
            );
        }
        words += ".";
    }
    if let Some(Ok(wait)) = exact.map(|exact| exact.crossing_time) {
        words += &format!(
            " Expect to wait {} steps for a crossing.",
            significant(text::round_to_digits(wait, 2), 2)
        );
    }
    words
}

fn off_target(row: &Row, axis: usize, departure: Departure) -> String {
    let name = row.draws().name(axis);
    match departure {
        Departure::Start { share } => {
            format!(
                "{:.0}% of the draws of {name} lie far out, on the way in from the start.",
                100.0 * share
            )
        }
        Departure::Mean { found, truth } => {
            let [shown, true_shown] =
                [found, truth].map(|mean| text::to_resolution(mean, 0.1 * (found - truth).abs()));
            let way = if found < truth { "low" } else { "high" };
            format!("the mean of {name} is too {way}, at {shown} for a true {true_shown}.")
        }
        Departure::Variance { found, truth } => format!(
            "the variance of {name} is too {}, at {} for a true {}.",
            if found < truth { "low" } else { "high" },
            significant(found, 3),
            significant(truth, 3)
        ),
        Departure::Histogram => {
            format!(
                "the histogram of {name} is {} off.",
                text::percent(row.distance(axis).unwrap_or(1.0))
            )
        }
    }
}

/// A sentence, and the label of the button that carries it out.
fn advice_in_words(advice: &Advice, settings: &Settings) -> (String, String) {
    let (sentence, label) = match *advice {
        Advice::Step(step) => {
            let way = if step > settings.number(Key::Step) {
                "The steps are too small."
            } else {
                "The steps are too large."
            };
            (way, format!("Try {} = {}", settings.step_symbol(), significant(step, 2)))
        }
        Advice::GlobalWidth(width) => {
            let is_narrow = width > settings.number(Key::GlobalSd);
            let way = if is_narrow {
                "The global proposal is too narrow."
            } else {
                "The global proposal is too wide."
            };
            (way, format!("Try s = {}", significant(width, 2)))
        }
        Advice::TargetAcceptance(rate) => {
            ("NUTS has tuned its steps too large.", format!("Try a target acceptance of {rate}"))
        }
        Advice::WarmUp(draws) => {
            ("The warm-up is too short.", format!("Try a warm-up of {}", text::count(draws)))
        }
        Advice::DeeperTrees => ("The paths are cut off too soon.", "Allow 10 doublings".into()),
        Advice::HotterLadder { replicas, .. } => {
            ("The hottest replica is too cold.", format!("Try {replicas} hotter replicas"))
        }
        Advice::BurnIn(draws) => {
            ("Leave those out.", format!("Try a burn-in of {}", text::count(draws)))
        }
        Advice::Sampler { name, .. } => {
            let label =
                SAMPLERS.iter().find(|kind| kind.name == name).map_or(name, |kind| kind.label);
            ("Another sampler does better here.", format!("Try {label}"))
        }
        Advice::RunLonger => ("The settings are sound: the run needs more draws.", String::new()),
        Advice::NothingHelps => (
            "No setting that was tried does much better: only a far longer run, or other variables, will.",
            String::new(),
        ),
    };
    (sentence.into(), label)
}

impl Lab {
    /// From the figures that have been worked out so far.
    pub fn verdict_so_far(&self, index: usize) -> Verdict {
        let (row, analysis, settings) =
            (&self.rows()[index], self.analysis(index), self.settings_of(index));
        if let Some(loaded) = self.loaded() {
            return super::loaded::verdict(self, loaded);
        }
        let findings = analysis.findings(row);
        let warnings = findings.iter().map(|finding| finding.warning(row, analysis)).collect();
        let mut verdict = match findings.first() {
            None => all_clear(row, analysis),
            Some(first) => Verdict {
                tone: if first.faults_the_draws() { Tone::Bad } else { Tone::Doubtful },
                headline: first.headline().into(),
                warnings,
                ..Verdict::default()
            },
        };
        if row.mistake().is_some() {
            let mend = Remedy::new("Mend it", vec![change(Key::Mistake, "none")]);
            verdict.remedy = (self.compared() != Key::Mistake.name()).then_some(mend);
            return verdict;
        }
        let advice = if row.is_hidden {
            None
        } else if findings.is_empty() {
            let step = settings.options().step();
            let fit = analysis.fit.result.as_ref().filter(|_| may_get_tip(settings));
            fit.filter(|fit| Misfit::of(step, fit).is_some()).map(|fit| Advice::Step(fit.best))
        } else {
            analysis.advice(&findings).cloned()
        };
        let Some(advice) = advice else { return verdict };
        let (sentence, label) = advice_in_words(&advice, settings);
        verdict.advice = if findings.is_empty() && verdict.tone != Tone::Doubtful {
            (verdict.tone, verdict.headline) = (Tone::Doubtful, sentence.clone());
            verdict.reason.clear();
            format!("{sentence} The chain works, but slowly.")
        } else {
            sentence
        };
        let mut changes = advice.changes();
        if changes.iter().any(|change| change.0 == self.compared()) {
            return verdict;
        }
        if let Advice::WarmUp(draws) = advice
            && !self.run().is_race
        {
            // Or no draw would be left to count.
            changes.push(change(
                Key::At,
                &(self.length() + draws).saturating_sub(row.warm_up()).to_string(),
            ));
        }
        // In a comparison, a step is for its own row.
        for change in changes
            .iter_mut()
            .filter(|change| self.rows().len() > 1 && change.0 == Key::Step.name())
        {
            change.0 = ROW_STEPS[index].name().into();
        }
        verdict.remedy = (!changes.is_empty()).then_some(Remedy { label, changes });
        verdict
    }
}
