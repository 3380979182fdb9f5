//! What is shown: one file a panel, the table of them, and one renderer.

pub mod draw;
pub mod figure;
mod panels;
mod steady;
mod story;
mod view;

pub use panels::acting::{VERDICT, beat};
pub use panels::parameters::{ParameterTable, table as parameters};
pub use panels::ranking::{Standing, standings};
pub use panels::readouts::{Readout, readouts};
pub use steady::Steady;
pub use story::story;
pub use view::View;

use crate::density::Density;
use crate::finite::Finite;
use crate::lab::{Lab, Needs, has_exact_form};
use crate::language::model::Model;
use crate::program;
use crate::run::Row;
use crate::settings::{AUTO_INSPECTOR, Key};
use crate::theory::Kernel;
use figure::Figure;
use panels::*;

pub enum Content {
    Figure(fn(&View) -> Figure),
    /// HTML, for each row.
    Text(fn(&View) -> String),
    /// HTML, once for all rows.
    Table(fn(&Lab) -> String),
    Readouts(fn(&View) -> Vec<Readout>),
    Parameters,
}

/// What decides whether a panel is shown unasked.
pub struct Situation {
    /// A step is being acted out.
    pub acting: bool,
    pub compares: bool,
    pub in_plane: bool,
    pub finite: bool,
    pub checks_r: bool,
    pub loaded: bool,
    /// The columns have a row each.
    pub lists: bool,
    /// One of those rows is shown in detail.
    pub details: bool,
    pub pairs: bool,
    pub one_chain: bool,
    pub races: bool,
    pub speaks_of_energy: bool,
    pub all_figures: bool,
    pub shows_code: bool,
    /// `estimate` is given.
    pub asks: bool,
    pub model: bool,
    /// The panel that shows a model's data, if one does; and whether it has Bayes' rule beside it.
    pub data_panel: Option<&'static str>,
    pub updates: bool,
}

pub struct Panel {
    pub name: &'static str,
    pub title: &'static str,
    pub content: Content,
    pub needs: Needs,
    pub applies: fn(&Row) -> bool,
    usual: fn(&Situation) -> bool,
}

const fn panel(
    name: &'static str,
    title: &'static str,
    content: Content,
    needs: Needs,
    applies: fn(&Row) -> bool,
    usual: fn(&Situation) -> bool,
) -> Panel {
    Panel { name, title, content, needs, applies, usual }
}

const INSPECTOR: &str = "inspector";

pub static PANELS: &[Panel] = &[
    panel(
        "fit",
        "The data and the fit",
        Content::Figure(model::fit::figure),
        Needs::NOTHING,
        |row| model::observed(row).is_some_and(|observed| observed.curves.is_some()),
        |at| at.data_panel == Some("fit"),
    ),
    panel(
        "groups",
        "Groups",
        Content::Figure(model::groups::figure),
        Needs::NOTHING,
        |row| model::observed(row).is_some_and(|observed| observed.groups.is_some()),
        |at| at.data_panel == Some("groups"),
    ),
    panel(
        "predictive",
        "Predictive check",
        Content::Figure(model::predictive::figure),
        Needs::PRIOR,
        |row| model::observed(row).is_some_and(|observed| observed.has_law()),
        |at| at.data_panel == Some("predictive"),
    ),
    panel(
        "update",
        "Prior, likelihood and posterior",
        Content::Figure(model::update::figure),
        Needs::UPDATE.and(Needs::EXACT),
        |row| !row.is_hidden && row.posterior().is_some_and(|posterior| has_exact_form(posterior)),
        |at| at.updates,
    ),
    panel(
        "plane",
        "The plane",
        Content::Figure(plane::figure),
        Needs::NOTHING,
        |row| is_live(row) && row.draws().columns.len() > 1,
        |at| !at.pairs && !at.updates && (at.in_plane || !at.model),
    ),
    panel("pairs", "Pairs", Content::Figure(pairs::figure), Needs::NOTHING, has_columns, |at| {
        at.pairs
    }),
    panel(
        "running-estimate",
        "Running estimate",
        Content::Figure(estimate::figure),
        Needs::ESTIMATE,
        has_chains,
        |at| at.asks && !at.acting && !at.compares && (at.model || at.loaded && at.lists),
    ),
    panel(
        "parameters",
        "Parameters",
        Content::Parameters,
        Needs::ALL_COLUMNS.and(Needs::PRIOR).and(Needs::EXACT),
        |row| has_columns(row) || row.posterior().is_some() && row.label.is_empty(),
        |at| at.lists,
    ),
    panel(
        "histogram",
        "Histogram",
        Content::Figure(histogram::figure),
        Needs::EVOLUTION.and(Needs::PRIOR),
        |row| !is_finite(row),
        |at| {
            if at.loaded {
                !at.lists || at.details
            } else if at.model && at.lists {
                at.details
            } else {
                !at.in_plane && !at.updates
            }
        },
    ),
    panel(
        "code",
        "The code",
        Content::Text(code::html),
        Needs::NOTHING,
        |row| has_chains(row) && program::covers(row),
        |at| at.shows_code,
    ),
    panel(
        "energy",
        "Energy",
        Content::Figure(energy::figure),
        Needs::NOTHING,
        |row| {
            is_live(row)
                && !row.is_hidden
                && row.target().is_some_and(|target| target.dimension() == 1)
        },
        |at| at.speaks_of_energy && !at.compares,
    ),
    panel(
        "diagram",
        "State diagram",
        Content::Figure(diagram::figure),
        Needs::NOTHING,
        is_finite,
        |_| true,
    ),
    panel(
        INSPECTOR,
        "Step inspector",
        Content::Text(inspector::html),
        Needs::NOTHING,
        |row| is_live(row) && has_chains(row),
        |at| at.acting && !at.finite && !at.compares,
    ),
    panel(
        "distribution",
        "Distribution of states",
        Content::Figure(states::distribution),
        Needs::NOTHING,
        is_finite,
        |_| true,
    ),
    panel(
        "change",
        "Change in πₙ",
        Content::Figure(states::change),
        Needs::NOTHING,
        is_known_finite,
        |at| !at.compares,
    ),
    panel(
        "flows",
        "Flows",
        Content::Figure(states::flows),
        Needs::NOTHING,
        is_known_finite,
        |at| !at.compares,
    ),
    panel("trace", "Trace", Content::Figure(trace::figure), Needs::NOTHING, has_chains, |at| {
        if at.lists && at.details {
            at.one_chain
        } else {
            !(at.finite
                || at.lists && (at.loaded || at.model)
                || at.data_panel.is_some()
                || at.shows_code && at.acting)
        }
    }),
    panel(
        "mean",
        "Running mean",
        Content::Figure(mean::figure),
        Needs::EXACT.and(Needs::ESTIMATE),
        has_chains,
        |at| {
            !(at.finite
                || at.compares
                || at.loaded && !at.asks
                || at.acting
                || at.lists
                || at.shows_code)
        },
    ),
    panel(
        "autocorrelation",
        "Autocorrelation",
        Content::Figure(autocorrelation::figure),
        Needs::EXACT.and(Needs::AUTOCORRELATION),
        has_chains,
        |at| if at.lists { at.details } else { at.loaded },
    ),
    panel("rank", "Rank plot", Content::Figure(rank::figure), Needs::RANKS, has_chains, |at| {
        !at.one_chain && if at.lists { at.details } else { at.loaded }
    }),
    panel(
        "distance",
        "Distance from the target",
        Content::Figure(distance::figure),
        Needs::EVOLUTION,
        |row| !has_chains(row) && !row.is_hidden,
        |_| true,
    ),
    panel(
        "tuning",
        "Tuning curve",
        Content::Figure(tuning::figure),
        Needs::TUNING.and(Needs::EXACT),
        |row| matches!(row.kernel(), Kernel::Walk(..)),
        |_| false,
    ),
    panel(
        "probabilities",
        "Table of probabilities",
        Content::Table(probabilities::html),
        Needs::NOTHING,
        is_known_finite,
        |_| true,
    ),
    panel(
        "summary",
        "Summary table",
        Content::Table(summary::html),
        Needs::SUMMARY,
        has_chains,
        |at| at.checks_r || at.loaded && at.lists && at.details,
    ),
    panel(
        "ranking",
        "Ranking",
        Content::Table(ranking::html),
        Needs::NOTHING,
        |row| is_live(row) && has_chains(row) && !row.label.is_empty(),
        |at| at.races,
    ),
    panel(
        "model",
        "The model",
        Content::Table(|lab| lab.settings().model().map(Model::to_mathml).unwrap_or_default()),
        Needs::NOTHING,
        |row| row.posterior().is_some(),
        |at| !at.compares && !at.acting,
    ),
    panel(
        "estimate",
        "Estimate",
        Content::Readouts(estimate::readouts),
        Needs::ESTIMATE,
        |_| true,
        |at| at.asks,
    ),
    panel(
        "stats",
        "Read-outs",
        Content::Readouts(readouts),
        Needs::EXACT,
        |_| true,
        |at| !(at.loaded && at.lists),
    ),
    panel(
        "mixing",
        "Exact mixing",
        Content::Readouts(readouts::mixing),
        Needs::EXACT,
        |row| !matches!(row.kernel(), Kernel::Other),
        |at| at.all_figures,
    ),
];

fn is_finite(row: &Row) -> bool {
    is_live(row) && row.subject::<Finite>().is_some()
}

fn is_known_finite(row: &Row) -> bool {
    is_finite(row) && !row.is_hidden
}

fn is_live(row: &Row) -> bool {
    row.configuration.is_some()
}

/// In a comparison there is no room for them.
fn has_columns(row: &Row) -> bool {
    row.draws().columns.len() > 1 && row.label.is_empty()
}

fn has_chains(row: &Row) -> bool {
    !row.draws().are_independent
}

/// The panels that can show every row.
pub fn possible(lab: &Lab) -> impl Iterator<Item = &'static Panel> {
    PANELS.iter().filter(|panel| lab.rows().iter().all(panel.applies))
}

/// Those that `panels` names, in its order; or, if none of them can be shown, the usual ones.
pub fn shown(lab: &Lab, acting: bool) -> Vec<&'static Panel> {
    let (settings, rows) = (lab.settings(), lab.rows());
    let mut named: Vec<&Panel> = Vec::new();
    for name in settings.text(Key::Panels).split(',') {
        let name = if name == AUTO_INSPECTOR && acting { INSPECTOR } else { name };
        if named.iter().all(|panel| panel.name != name) {
            named.extend(possible(lab).find(|panel| panel.name == name));
        }
    }
    if !named.is_empty() || settings.text(Key::Panels) == "none" {
        return named;
    }
    let (loaded, columns) = (lab.loaded().is_some(), rows[0].draws().columns.len());
    let (dimension, is_alone) =
        (rows[0].posterior().map(|posterior| posterior.dimension()), rows.len() == 1);
    let shows_code = settings.text(Key::Code) != "none"
        && is_alone
        && program::covers(&rows[0])
        && has_chains(&rows[0]);
    let lists = match dimension {
        Some(_) => is_alone && !acting,
        None => has_columns(&rows[0]) && (loaded || columns > 2 && !acting && !shows_code),
    };
    let paired = settings.paired().ok().flatten().map_or(0, |paired| paired.len());
    let is_possible = |name: &&str| possible(lab).any(|panel| panel.name == *name);
    let data_panels: &[&str] = match settings.text(Key::Predict) {
        "fit" if is_possible(&"update") => &["fit", "groups"],
        "fit" => &["fit", "groups", "predictive"],
        _ => &["predictive", "fit"],
    };
    // A comparison of samplers is about their draws, and one of a prior about the fit.
    let is_about_fit = !acting && Key::named(lab.compared()).is_none();
    let situation = Situation {
        asks: settings.is_set(Key::Estimate),
        model: dimension.is_some(),
        data_panel: data_panels.iter().copied().find(is_possible).filter(|_| is_about_fit),
        updates: is_possible(&"update")
            && if dimension == Some(1) {
                is_alone || is_about_fit
            } else {
                is_about_fit && paired == 0
            },
        loaded,
        lists,
        // A few rows leave room for the details unasked.
        details: settings.is_set(Key::Details) || loaded && columns <= 3,
        pairs: lists && (loaded || paired > if dimension.is_some() { 2 } else { 0 }),
        one_chain: rows[0].draws().chains.len() == 1,
        races: lab.run().is_race,
        speaks_of_energy: settings.speaks_of_energy(),
        all_figures: settings.is_set(Key::AllFigures),
        shows_code,
        acting,
        compares: rows.len() > 1,
        in_plane: dimension
            .map_or(rows.iter().all(|row| row.draws().columns.len() > 1), |dimension| {
                dimension > 1
            }),
        finite: is_finite(&rows[0]),
        checks_r: lab.checks_r(),
    };
    possible(lab).filter(|panel| (panel.usual)(&situation)).collect()
}

/// The value of `panels` once one of them has been ticked or unticked.
pub fn with_tick(lab: &Lab, acting: bool, ticked: &str, is_on: bool) -> String {
    let has = |name: &str, acting: bool| shown(lab, acting).iter().any(|panel| panel.name == name);
    let entry = |panel: &Panel| match panel.name {
        name if name == ticked => is_on.then_some(name),
        INSPECTOR if has(INSPECTOR, true) && !has(INSPECTOR, false) => Some(AUTO_INSPECTOR),
        name => has(name, acting).then_some(name),
    };
    let names: Vec<&str> = possible(lab).filter_map(entry).collect();
    if names.iter().all(|&name| name == AUTO_INSPECTOR) { "none".into() } else { names.join(",") }
}
