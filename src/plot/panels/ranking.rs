//! The samplers of a race, in the order of what their draws are worth for the evaluations spent.

use crate::lab::Lab;
use crate::text::{self, escape};

/// The variance of the log of an estimated ESS is about this, over that ESS.
const ROUGHNESS: f64 = 8.0;
/// Two samplers that are within so many standard errors share a place.
const TIE: f64 = 1.5;

/// One sampler's place.
#[derive(Debug, PartialEq)]
pub struct Standing {
    pub row: usize,
    /// From 1, and shared in a tie. `None` under a warning, since then its ESS cannot be believed.
    pub place: Option<usize>,
    /// Of its slowest coordinate, for 1,000 evaluations.
    pub efficiency: f64,
    ess: f64,
}

impl Standing {
    pub fn ties_with(&self, other: &Self) -> bool {
        let error = (ROUGHNESS / self.ess + ROUGHNESS / other.ess).sqrt();
        (self.efficiency / other.efficiency).ln().abs() < TIE * error
    }
}

/// The best first. Empty until every row has an estimate.
pub fn standings(lab: &Lab) -> Vec<Standing> {
    let mut all: Vec<Standing> = Vec::new();
    for (index, row) in lab.rows().iter().enumerate() {
        let analysis = lab.analysis(index);
        let Some((_, slowest)) = analysis.estimates.slowest() else { return Vec::new() };
        let is_sound = slowest.ess.is_ok()
            && analysis.findings(row).iter().all(|finding| !finding.faults_the_draws());
        let ess = slowest.ess.unwrap_or(0.0);
        let efficiency = 1000.0 * ess / row.process.evaluations() as f64;
        let is_ahead =
            |other: &Standing| (other.place.is_some(), other.efficiency) >= (is_sound, efficiency);
        all.insert(
            all.partition_point(is_ahead),
            Standing { row: index, place: is_sound.then_some(1), efficiency, ess },
        );
    }
    for index in 1..all.len() {
        let is_tied = all[index].ties_with(&all[index - 1]);
        let place = if is_tied { all[index - 1].place } else { Some(index + 1) };
        all[index].place = all[index].place.and(place);
    }
    all
}

pub fn html(lab: &Lab) -> String {
    let standings = standings(lab);
    let title = if lab.run().room() == 0 { "Final ranking" } else { "Ranking so far" };
    let best = standings.first().map_or(1.0, |first| first.efficiency);
    let entry = |standing: &Standing| {
        let name = escape(&lab.rows()[standing.row].label);
        let Some(place) = standing.place else {
            return format!(
                "<li><b>–</b><span>{name}</span><small>not ranked: its draws cannot be trusted yet</small>"
            );
        };
        let is_shared = standings.iter().filter(|other| other.place == standing.place).count() > 1;
        let place = format!("{place}{}", if is_shared { "=" } else { "" });
        format!(
            r#"<li><b>{place}</b><span>{name}</span><svg aria-hidden="true"><rect width="{:.1}%" height="100%" rx="3"/></svg><b>{}</b>"#,
            100.0 * standing.efficiency / best,
            text::significant(standing.efficiency, 2),
        )
    };
    let entries: String = standings.iter().map(entry).collect();
    let waiting = "<li>".repeat(lab.rows().len() - standings.len());
    format!(
        "<p><b>{title}</b> <small>effective draws for 1,000 evaluations; = is too close to call</small></p><ol>{entries}{waiting}</ol>"
    )
}
