//! How far the walkers' distribution is from the target, against the number of steps.

use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Heading, Ink, Scale, Side};
use crate::run::Walkers;
use crate::text;
use crate::theory::{Evolution, MIXED};

pub fn figure(view: &View) -> Figure {
    let row = view.row();
    let x = Axis::new("steps n", view.shared(&steps), Scale::Logarithmic);
    let mut figure = Figure::new(
        "Distance from the target",
        x,
        Axis::new("total variation", (0.0, 1.0), Scale::Linear),
    );
    let now = [row.length() as f64 - 1.0, row.distance(0).unwrap_or(f64::NAN)];
    figure.description = format!(
        "After {} steps the walkers are at a distance of {} from the target.",
        text::count(row.length() - 1),
        text::fixed(now[1], 3)
    );
    let mut measured =
        row.process::<Walkers>().map_or(Vec::new(), |walkers| walkers.distances.clone());
    measured.push(now);
    figure.add(Form::Line, DRAWS, measured).size(5.0).opacity(0.6).named("walkers");
    figure.add(Form::Dots, DRAWS, vec![now]).size(5.5);
    figure.heading = Heading::Plain("How far they have to go");
    if let Some(evolution) = evolution(view) {
        figure
            .add(Form::Line, Ink::Truth, evolution.distances.iter().skip(1).copied().collect())
            .size(1.8)
            .named("exact");
        if let Some(&at) = evolution.distances.iter().skip(1).find(|point| point[1] < 0.75) {
            figure.label("exact", Ink::Truth, at, Side::Right).gap(10.0).backed();
        }
        if let Some(time) = evolution.mixing_time() {
            let label = format!(
                "mixing time, {} steps",
                text::significant(text::round_to_digits(time, 3), 1)
            );
            figure.add(Form::Dashed, Ink::Muted, vec![[1.0, MIXED], [time, MIXED], [time, 0.0]]);
            figure.label(&label, Ink::Muted, [time, MIXED], Side::Right).gap(10.0).backed();
            figure.description += &format!(" It falls to a quarter at the {label}.");
        }
    } else if let Some(Err(reason)) = &view.analysis().evolution.result {
        figure.note = format!("No exact curve: {reason}.");
    }
    figure.label("the walkers", DRAWS, now, Side::Above).gap(8.0).backed();
    figure
}

fn evolution<'a>(view: &View<'a>) -> Option<&'a Evolution> {
    view.analysis().evolution.result.as_ref()?.as_ref().ok()
}

fn steps(view: &View) -> (f64, f64) {
    let mixed = evolution(view).and_then(Evolution::mixing_time).unwrap_or(0.0);
    (1.0, 10f64.powf((view.row().length() as f64).max(4.0 * mixed).max(1000.0).log10().ceil()))
}
