//! Each group's own mean beside the model's estimate of it, which shrinks toward the others.

use super::{add_data, affordable, fit, observed, quantiles, some_draws, title};
use crate::math;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Gesture, Ink, Point, Scale, Side};
use crate::text;

const MOST_GROUPS: usize = 60;
/// How far the two stand from their group's tick.
const APART: f64 = 0.17;

pub fn figure(view: &View) -> Figure {
    let Some((observed, (name, labels, of_row))) =
        observed(view.row()).and_then(|observed| Some((observed, observed.groups.as_ref()?)))
    else {
        return Figure::default();
    };
    let count = labels.len().min(MOST_GROUPS);
    let totals = |values: &mut dyn Iterator<Item = f64>| {
        let mut totals = vec![0.0; labels.len()];
        of_row.iter().zip(values).for_each(|(&group, value)| totals[group as usize] += value);
        totals
    };
    let trials = totals(&mut observed.trials.iter().copied());
    let own: Vec<f64> = totals(&mut observed.values.iter().copied())
        .iter()
        .zip(&trials)
        .map(|(total, trials)| total / trials)
        .take(count)
        .collect();
    let mut expected = vec![Vec::new(); count];
    let most = affordable(view, observed, 50 * count / of_row.len() + 2, 1000);
    // The starts alone say nothing.
    for draw in some_draws(view, most).into_iter().filter(|_| view.row().length() > 1) {
        let totals = totals(
            &mut observed
                .centres(&draw)
                .iter()
                .zip(&observed.trials)
                .map(|(centre, trials)| centre * trials),
        );
        (0..count).for_each(|group| expected[group].push(totals[group] / trials[group]));
    }
    let estimates: Vec<[f64; 5]> = expected.iter().map(|values| quantiles(values)).collect();

    let room = (view.size[0] - 60.0) / count as f64;
    let letters = ((room / 8.5 - 2.0) as usize).clamp(8, 24);
    let longest = labels
        .iter()
        .take(count)
        .map(|label| label.chars().count().min(letters))
        .max()
        .unwrap_or(1);
    let ticks = (0..count).step_by(((8.5 * longest as f64 + 12.0) / room).ceil().max(1.0) as usize);
    let ticks =
        ticks.map(|group| (group as f64, text::shortened(&labels[group], letters))).collect();
    let x = Axis::new(&text::shortened(name, 24), (-0.6, count as f64 - 0.4), Scale::Named(ticks));
    let is_counted = view.draws().counted() > 0;
    let ends =
        estimates.iter().filter(|_| is_counted).flat_map(|estimate| [estimate[0], estimate[4]]);
    let seen: Vec<f64> =
        own.iter().copied().chain(ends).filter(|value| value.is_finite()).collect();
    let mut figure = Figure::new("", x, fit::outcome_axis(observed, &seen));
    figure.has_heights = false;
    figure.title = match count < labels.len() {
        true => format!("The first {count} of {} groups", text::count(labels.len() as u64)),
        false => title("Groups", of_row.len(), observed),
    };

    let medians: Vec<Point> =
        (0..count).map(|group| [group as f64 + APART, estimates[group][2]]).collect();
    let overall = math::mean(
        &medians.iter().map(|at| at[1]).filter(|median| median.is_finite()).collect::<Vec<f64>>(),
    );
    figure.level(Form::Dashed, Ink::Muted, overall).size(1.2);
    let (mut pulls, mut wide, mut narrow) = (Vec::new(), Vec::new(), Vec::new());
    for (group, (&[x, median], estimate)) in medians.iter().zip(&estimates).enumerate() {
        pulls.extend([[x - 2.0 * APART, own[group]], [x, median], [f64::NAN; 2]]);
        wide.extend([[x, estimate[0]], [x, estimate[4]], [f64::NAN; 2]]);
        narrow.extend([[x, estimate[1]], [x, estimate[3]], [f64::NAN; 2]]);
    }
    figure.add(Form::Line, Ink::Muted, pulls).size(1.0).opacity(0.7);
    figure.add(Form::Line, DRAWS, wide).size(1.6).listed("estimate, 50% and 90%");
    figure.add(Form::Line, DRAWS, narrow).size((0.12 * room).clamp(2.5, 5.0));
    figure.add(Form::Dots, DRAWS, medians).size((0.14 * room).clamp(2.5, 5.0));
    add_data(
        &mut figure,
        view,
        (0..count).map(|group| [group as f64 - APART, own[group]]).collect(),
    );
    figure.add(Form::Dots, Ink::Truth, Vec::new()).listed("its own data");
    // A group's mean is a value of the data only if it has one row.
    if of_row.len() == labels.len() {
        figure.gesture = Gesture::MovesOutcome(1);
    }
    if view.has_labels() && room > 45.0 {
        figure.label("mean", Ink::Muted, [figure.x.range.0, overall], Side::Right).backed();
    }
    figure.description = format!(
        "For each {name}, the mean of its own {} beside the model's estimate. The estimates' mean is {}.",
        observed.name,
        text::significant(overall, 3)
    );
    figure
}
