//! One line of statistics for each row.

use crate::lab::{Lab, Shape, TOO_FEW};
use crate::reference::Known;
use crate::settings::Key;
use crate::text::{self, escape};

pub fn html(lab: &Lab) -> String {
    let axis = lab.axis();
    let mut heads =
        vec!["Min", "Q1", "Mean", "Q3", "Max", "SD", "n", "ESS", "Bulk ESS", "Tail ESS", "R-hat"];
    if lab.settings().text(Key::Rng) == "r" {
        heads.push("Spectral ESS (astsa)");
    }
    let mut reasons: Vec<&str> = Vec::new();
    let mut lines = String::new();
    for (index, row) in lab.rows().iter().enumerate() {
        let (summary, analysis) = (row.summary(axis), lab.analysis(index));
        let resolution = (row.target.truth.marginal(axis).bins.width / 10.0).min(0.01);
        let so_far =
            |figure: Option<f64>| Some(figure.filter(|figure| figure.is_finite()).ok_or(TOO_FEW));
        let of_shape = |figure: fn(&Shape) -> Known| analysis.shape.result.as_ref().map(figure);
        let cells = [
            (so_far(Some(summary.min)), resolution),
            (of_shape(|shape| shape.quartiles[0]), resolution),
            (so_far(summary.mean()), resolution),
            (of_shape(|shape| shape.quartiles[1]), resolution),
            (so_far(Some(summary.max)), resolution),
            (so_far(summary.variance().map(f64::sqrt)), resolution),
            (Some(Ok(summary.count)), 1.0),
            (analysis.precision(axis).map(|precision| precision.ess), 1.0),
            (of_shape(|shape| shape.ess_bulk), 1.0),
            (of_shape(|shape| shape.ess_tail), 1.0),
            (of_shape(|shape| shape.rhat), 0.001),
            (of_shape(|shape| shape.spectral_ess), 1.0),
        ];
        let name = if row.label.is_empty() { row.target.name(axis) } else { escape(&row.label) };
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
    let scope = |(index, row)| lab.analysis(index).shape.result.as_ref()?.window.scope(row);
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
