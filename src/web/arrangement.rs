//! Where the panels go: their markup, with the classes that `www/style/plots.css` lays out.

use super::probe;
use crate::lab::Lab;
use crate::plot::{Content, Panel};
use crate::run::Row;

use crate::text::escape;

/// The plots and tables. In a comparison, each row has its read-outs with it.
pub fn stage(lab: &Lab, panels: &[&Panel]) -> String {
    let is_cell = |panel: &&Panel| {
        matches!(panel.content, Content::Figure(_) | Content::Text(_) | Content::Parameters)
    };
    let cells: Vec<&Panel> = panels.iter().copied().filter(is_cell).collect();
    let compares = lab.rows().len() > 1;
    // Planes are square, and so are largest side by side.
    let is_abreast = compares && cells.first().is_some_and(|panel| panel.name == "plane");
    let mut html = format!(r#"<div class="rows{}">"#, if is_abreast { " abreast" } else { "" });
    for (index, row) in lab.rows().iter().enumerate() {
        html += r#"<div class="row">"#;
        if compares {
            html += &format!(r#"<b class="name">{}</b>"#, escape(&row.label));
        }
        html += r#"<div class="cells">"#;
        let mut flag = row.mistake().map(|_| FLAG);

        for (panel, class) in cells.iter().zip(spans(&cells, row)) {
            html += &match panel.content {
                Content::Figure(_) => format!(
                    r#"<figure class="cell {class}" {}><figcaption></figcaption><div><canvas role="img" aria-label="{}"></canvas>{}{}</div></figure>"#,
                    place(panel, index),
                    panel.title,
                    flag.take().unwrap_or_default(),
                    probe::MARKUP
                ),
                _ => scrolling(panel, index, &format!("cell {class}")),
            };
        }
        html += flag.unwrap_or_default();
        html += "</div>";
        if compares {
            html += &format!(r#"<div class="figures">{}</div>"#, readouts(panels, index));
        }
        html += "</div>";
    }
    html += "</div>";
    let tables = panels.iter().filter(|panel| matches!(panel.content, Content::Table(_)));
    html.extend(tables.map(|panel| scrolling(panel, 0, "tabular")));
    html
}

/// It stands on the row's first plot, whatever else is hidden.
const FLAG: &str = r#"<b class="flag">Wrong on purpose</b>"#;

/// The read-outs of a lone row, which stand under the controls.
pub fn results(lab: &Lab, panels: &[&Panel]) -> String {
    if lab.rows().len() > 1 { String::new() } else { readouts(panels, 0) }
}

fn readouts(panels: &[&Panel], row: usize) -> String {
    let more = r#"<button data-do="all-figures"><span>More</span><span>Fewer</span></button>"#;
    let one = |panel: &&Panel| {
        let button = if panel.name == "stats" { more } else { "" };
        format!(r#"<div {}><div class="tiles"></div>{button}</div>"#, place(panel, row))
    };
    panels.iter().filter(|panel| matches!(panel.content, Content::Readouts(_))).map(one).collect()
}

fn place(panel: &Panel, row: usize) -> String {
    format!(r#"data-panel="{}" data-row="{row}""#, panel.name)
}

/// A keyboard has to be able to scroll it.
fn scrolling(panel: &Panel, row: usize, class: &str) -> String {
    format!(
        r#"<div class="{class}" {} tabindex="0" role="group" aria-label="{}"><div></div></div>"#,
        place(panel, row),
        panel.title
    )
}

/// How many of twelve columns each cell of a lone row takes, and how tall it is. The first leads.
fn spans(cells: &[&Panel], row: &Row) -> Vec<&'static str> {
    let names: Vec<&str> = cells.iter().map(|panel| panel.name).collect();
    let is_model = row.posterior().is_some();
    let listing = match row.draws().columns.len() {
        1 => "w12 strip",
        2 => "w12",
        _ => "w12 listing",
    };
    let mut spans = match names[..] {
        ["fit" | "groups" | "predictive" | "update", "parameters", ..]
        | ["plane", "parameters", ..]
            if is_model =>
        {
            vec!["w12 lead", listing]
        }
        [_, "plane" | "pairs" | "update" | "running-estimate", "parameters", ..] if is_model => {
            vec!["w7 lead", "w5 lead", listing]
        }
        [_, _, "running-estimate", "parameters", ..] if is_model => {
            vec!["w5 lead", "w4 lead", "w3 lead", listing]
        }
        ["fit" | "groups" | "predictive", "plane" | "pairs" | "update", ..]
        | ["update", "running-estimate"] => {
            vec!["w7 lead", "w5 lead"]
        }
        [_, "code"] => vec!["w7 lead", "w5 lead"],
        [_, "code", _] => vec!["w7 lead", "w5 whole", "w7"],
        ["plane" | "pairs"] => vec!["w12 square lead"],
        ["plane" | "pairs", "parameters", ..] => vec!["w5 square lead", "w7 lead"],
        ["plane", _] => vec!["w9 square tall", "w3 tall"],
        ["plane", _, _, ..] => vec!["w9 square tall", "w3", "w3"],
        ["diagram", _, _] | [_, "diagram", _] => vec!["w6 tall", "w6", "w6"],
        ["diagram", ..] | [_, "diagram"] | [_] => Vec::new(),
        [_, "energy"] => vec!["w12 lead", "w12"],
        [_, "energy", ..] => vec!["w12 lead", "w12 strip"],
        [_, "inspector", _] => vec!["w12 lead", "w7", "w5"],
        [_, _, _] => vec!["w12 lead", "w7", "w5"],
        _ => vec!["w12 lead"],
    };
    while spans.len() < cells.len() {
        spans.extend(match cells.len() - spans.len() {
            1 => &["w12"][..],
            2 | 4 | 5 => &["w6"; 2],
            _ => &["w4"; 3],
        });
    }
    spans
}
