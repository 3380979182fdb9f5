//! One line of statistics for each row.

use crate::lab::{Details, Lab};
use crate::text::{self, escape};
use crate::unknown::{Known, Unknown};

pub fn html(lab: &Lab) -> String {
    let axis = lab.axis();
    let mut heads = vec![
        "Min", "Q1", "Mean", "Q3", "Max", "SD", "n", "ESS", "Bulk ESS", "Tail ESS", "R-hat",
        "Accepted",
    ];
    if lab.rows().iter().all(|row| row.process.acceptance().is_err()) && !lab.checks_r() {
        heads.pop();
    }
    if lab.checks_r() {
        heads.push("Spectral ESS (astsa)");
    }
    let mut reasons: Vec<Unknown> = Vec::new();
    let mut lines = String::new();
    for (index, row) in lab.rows().iter().enumerate() {
        let (summary, analysis) = (row.draws().summary(axis), lab.analysis(index));
        let resolution = (row.draws().columns[axis].bins.width / 10.0).min(0.01);
        let reason = if row.draws().columns[axis].is_finite {
            Unknown::TooFewDraws
        } else {
            Unknown::NotFinite
        };
        let so_far =
            |figure: Option<f64>| Some(figure.filter(|figure| figure.is_finite()).ok_or(reason));
        let detail =
            |figure: fn(&Details) -> Known| analysis.estimates.details.result.as_ref().map(figure);
        let cells = [
            (so_far(Some(summary.min)), resolution),
            (detail(|details| details.lower_quartile), resolution),
            (so_far(summary.mean()), resolution),
            (detail(|details| details.upper_quartile), resolution),
            (so_far(Some(summary.max)), resolution),
            (so_far(summary.variance().map(f64::sqrt)), resolution),
            (Some(Ok(summary.count)), 1.0),
            (analysis.estimates.mean_errors.get(axis).map(|error| error.ess), 1.0),
            (detail(|details| details.ess_bulk), 1.0),
            (detail(|details| details.ess_tail), 1.0),
            (detail(|details| details.rhat), 0.001),
            (Some(row.process.acceptance()), 0.01),
            (detail(|details| details.spectral_ess), 1.0),
        ];
        let name = escape(if row.label.is_empty() { row.draws().name(axis) } else { &row.label });
        lines += &format!(r#"<tr><th scope="row">{name}"#);
        for (figure, resolution) in cells.into_iter().take(heads.len()) {
            lines += "<td>";
            lines += &match figure {
                None => "…".into(),
                Some(Ok(value)) if value.abs() >= 1e15 => text::significant(value, 3),
                Some(Ok(value)) if resolution == 1.0 => text::count(value.round() as u64),
                Some(Ok(value)) => text::to_resolution(value, resolution),
                Some(Err(reason)) => {
                    reasons.extend(Some(reason).filter(|reason| !reasons.contains(reason)));
                    "–".into()
                }
            };
        }
    }
    let mut notes: String = reasons.iter().map(|reason| format!("A dash: {reason}. ")).collect();
    let scope =
        |(index, row)| lab.analysis(index).estimates.details.result.as_ref()?.window.scope(row);
    if let Some(scope) = lab.rows().iter().enumerate().find_map(scope) {
        notes += &format!(
            "Quartiles, bulk and tail ESS and R-hat cover only the {scope} of each chain."
        );
    }
    let heads: String = heads.iter().map(|head| format!(r#"<th scope="col">{head}"#)).collect();
    format!(
        r#"<table><thead><tr><th scope="col">Summary{heads}<tbody>{lines}</table><p>{notes}</p>"#
    )
}
