//! The samplers of a race, in the order of what their draws are worth for the evaluations spent.

use crate::lab::{Finding, Lab};
use crate::text::{self, escape};

/// The variance of the log of an estimated ESS is about this, over that ESS.
const ROUGHNESS: f64 = 8.0;
/// Two samplers that are within so many standard errors share a place.
const TIE: f64 = 1.5;
const LEAST_ESS: f64 = 20.0;

/// One sampler's place.
#[derive(Debug, PartialEq)]
pub struct Standing {
    pub row: usize,
    /// From 1, and shared in a tie. Or else why its ESS cannot be believed.
    pub place: Result<usize, &'static str>,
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
        let ess = slowest.ess.unwrap_or(0.0);
        let place = if row.length() <= row.warm_up() {
            Err("still warming up")
        } else if analysis.findings(row).iter().any(Finding::faults_the_draws) {
            Err("its draws are at fault")
        } else if ess < LEAST_ESS {
            Err("too few effective draws")
        } else {
            Ok(1)
        };
        let efficiency = 1000.0 * ess / row.process.evaluations() as f64;
        let is_ahead = |other: &Standing| {
            (other.place.is_ok(), other.efficiency) >= (place.is_ok(), efficiency)
        };
        all.insert(all.partition_point(is_ahead), Standing { row: index, place, efficiency, ess });
    }
    // Each is held against the first of its group, or small gaps would add up to one great tie.
    let mut first = 0;
    for index in 1..all.len() {
        first = if all[index].ties_with(&all[first]) { first } else { index };
        all[index].place = all[index].place.and(Ok(first + 1));
    }
    all
}

pub fn html(lab: &Lab) -> String {
    let standings = standings(lab);
    let title = if lab.run().room() == 0 { "Final ranking" } else { "Ranking so far" };
    let best = standings.first().map_or(1.0, |first| first.efficiency);
    let entry = |standing: &Standing| {
        let name = escape(&lab.rows()[standing.row].label);
        let sharers = standings.iter().filter(|other| other.place == standing.place).count();
        match standing.place {
            Err(why) => format!("<li><b>–</b><span>{name}</span><small>not ranked: {why}</small>"),
            Ok(place) => format!(
                r#"<li><b>{place}{}</b><span>{name}</span><svg aria-hidden="true"><rect width="{:.1}%" height="100%" rx="3"/></svg><b>{}</b>"#,
                if sharers > 1 { "=" } else { "" },
                100.0 * standing.efficiency / best,
                text::significant(standing.efficiency, 2),
            ),
        }
    };
    let entries: String = standings.iter().map(entry).collect();
    // The list keeps its height while the figures are on their way.
    let waiting = "<li>".repeat(lab.rows().len() - standings.len());
    format!(
        r#"<p><b>{title}</b> <small>effective draws for 1,000 evaluations; = is too close to call</small></p><ol class="ranking">{entries}{waiting}</ol>"#
    )
}
