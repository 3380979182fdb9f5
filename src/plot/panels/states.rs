//! The distributions of a finite chain: πₙ, how it changes, and the flows between states.

use crate::finite::Finite;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Point, Scale, Side, round_up};
use crate::{math, text};

const STEPS_SHOWN: usize = 50;
const FLOWS_DESCRIBED: usize = 30;

fn listed(shares: &[f64]) -> String {
    shares.iter().map(|&share| text::fixed(share, 3)).collect::<Vec<_>>().join(", ")
}

/// The matrix as shades, with the walker's row picked out.
pub fn transitions(view: &View, chain: &Finite) -> Figure {
    let (count, chains) = (chain.states as f64, &view.draws().chains);
    // Rows run downward, as they are written.
    let place = |from: usize, to: usize| [to as f64 + 1.0, count - from as f64];
    let every = (20.0 * count / (view.size[1] - 45.0).max(20.0)).ceil() as usize;
    let rows =
        (0..chain.states).step_by(every).map(|from| (place(from, 0)[1], chain.short_name(from)));
    let x = Axis::new("to state", (0.5, count + 0.5), state_ticks(chain, view.size[0]));
    let y = Axis::new("from state", (0.5, count + 0.5), Scale::Named(rows.collect()));
    let mut figure = Figure::new("Transitions: stronger is likelier", x, y);
    figure.has_heights = false;
    let (now, largest) = (chains[0].last(0) as usize - 1, math::largest(&chain.matrix));
    let height = place(now, 0)[1];
    figure
        .rectangle(DRAWS, (0.5, count + 0.5), (height - 0.5, height + 0.5))
        .opacity(0.35)
        .listed("walker");
    for (index, &p) in chain.matrix.iter().enumerate().filter(|(_, p)| **p > 0.0) {
        let [x, y] = place(index / chain.states, index % chain.states);
        figure
            .rectangle(Ink::Truth, (x - 0.5, x + 0.5), (y - 0.5, y + 0.5))
            .opacity(0.08 + 0.8 * p / largest);
    }
    figure.description = format!(
        "The moves between {} states. The walker is in state {}.",
        chain.states,
        chain.name(now)
    );
    figure
}

/// The names where they fit, or else as many short ones as do.
fn state_ticks(chain: &Finite, width: f64) -> Scale {
    let room = (width - 60.0).max(1.0) / chain.states as f64 / 8.0;
    let needed = |name: &dyn Fn(usize) -> String| {
        (0..chain.states).map(|state| name(state).chars().count() + 1).max().unwrap_or(1) as f64
    };
    let names_fit = needed(&|state| chain.name(state)) <= room;
    let name = |state: usize| if names_fit { chain.name(state) } else { chain.short_name(state) };
    let every = (needed(&name) / room).ceil() as usize;
    Scale::Named(
        (0..chain.states).step_by(every).map(|state| (state as f64 + 1.0, name(state))).collect(),
    )
}

pub fn distribution(view: &View) -> Figure {
    let (row, steps) = (view.row(), view.row().length() - 1);
    let y = Axis::new("probability", (0.0, 1.0), Scale::Linear);
    let mut figure = Figure::new(
        &format!("At step n = {}", text::count(steps)),
        Axis::new("state", view.range(0), Scale::Counts),
        y,
    );
    let Some(chain) = row.subject::<Finite>() else { return figure };
    figure.x.scale = state_ticks(chain, view.size[0]);
    let (exact, shares) = (chain.after(row.start(0) as usize - 1, steps), row.draws().shares(0));
    let visits = shares.get(1..=chain.states).unwrap_or_default();
    if row.is_hidden {
        for (place, &share) in (1..).map(f64::from).zip(visits) {
            figure
                .rectangle(DRAWS, (place - 0.34, place + 0.34), (0.0, share))
                .opacity(0.5)
                .listed("visits");
        }
        figure.y.range.1 = round_up(math::largest(visits)).clamp(0.1, 1.0);
        return Figure {
            description: format!("The visit frequencies are {}.", listed(visits)),
            ..figure
        };
    }
    // Among many states each has little, and the axis closes in once the start is forgotten.
    if chain.states > 8 {
        let all = exact.iter().chain(visits).chain(chain.stationary.iter().flatten());
        figure.y.range.1 = round_up(all.fold(0.0, |most: f64, &share| most.max(share))).min(1.0);
    }
    for (state, place) in (0..chain.states).map(|state| (state, state as f64 + 1.0)) {
        figure
            .rectangle(Ink::Truth, (place - 0.34, place - 0.02), (0.0, exact[state]))
            .opacity(0.25)
            .listed("πₙ = π₀Tⁿ");
        figure
            .rectangle(
                DRAWS,
                (place + 0.02, place + 0.34),
                (0.0, visits.get(state).copied().unwrap_or(0.0)),
            )
            .opacity(0.5)
            .listed("visits");
        if let Some(stationary) = &chain.stationary {
            figure
                .add(
                    Form::Line,
                    Ink::Truth,
                    vec![[place - 0.42, stationary[state]], [place + 0.42, stationary[state]]],
                )
                .size(2.6)
                .listed("stationary");
        }
    }
    let stationary = chain.stationary.as_deref().map_or("not unique".into(), listed);
    figure.description = format!(
        "πₙ is {}. The visit frequencies are {}. The stationary distribution is {stationary}.",
        listed(&exact),
        listed(visits)
    );
    figure
}

pub fn change(view: &View) -> Figure {
    let row = view.row();
    let x = Axis::new("n", (0.0, STEPS_SHOWN as f64), Scale::Counts);
    let mut figure = Figure::new(
        "Change in one step",
        x,
        Axis::new("‖πₙ₊₁ − πₙ‖₁", (1e-6, 3.0), Scale::Logarithmic),
    );
    let Some(chain) = row.subject::<Finite>() else { return figure };
    let mut now = chain.after(row.start(0) as usize - 1, 0);
    let change = |steps: usize| {
        let next = math::row_times(&now, &chain.matrix);
        [steps as f64, 2.0 * math::total_variation(&std::mem::replace(&mut now, next), &now)]
    };
    let changes: Vec<Point> = (0..=STEPS_SHOWN).map(change).collect();
    let [first, last] = [0, STEPS_SHOWN].map(|steps| text::significant(changes[steps][1], 2));
    figure.description = format!(
        "One step changes the distribution by {first} at first, and by {last} after {STEPS_SHOWN} steps."
    );
    figure.add(Form::Line, Ink::Truth, changes.clone()).size(2.2).named("change");
    if let Some(&point) = changes.get(row.length().min(1000) as usize - 1) {
        figure.add(Form::Dots, DRAWS, vec![point]).size(5.0);
        figure.label("now", DRAWS, point, Side::Above).gap(7.0);
    }
    figure
}

pub fn flows(view: &View) -> Figure {
    let Some(chain) = view.row().subject::<Finite>() else { return Figure::default() };
    let flows = chain.flows();
    let tick_width = 20.0 + 16.0 * chain.short_name(chain.states - 1).chars().count() as f64;
    let every = (flows.len() as f64 * tick_width / (view.size[0] - 60.0).max(36.0)).ceil().max(1.0)
        as usize;
    let names = (0..).zip(&flows).step_by(every).map(|(place, flow)| {
        (f64::from(place), format!("{},{}", chain.short_name(flow.0), chain.short_name(flow.1)))
    });
    let top = round_up(flows.iter().map(|flow| flow.2.max(flow.3)).fold(1e-4, f64::max));
    let x = Axis::new(
        "pair of states a,b",
        (-0.5, flows.len() as f64 - 0.5),
        Scale::Named(names.collect()),
    );
    let title = match chain.is_balanced() {
        _ if chain.stationary.is_none() => "Flows",
        true => "Detailed balance holds",
        false => "Detailed balance fails",
    };
    let mut figure = Figure::new(title, x, Axis::new("flow", (0.0, top), Scale::Linear));
    figure.description = format!("{title}.");
    for (place, &(a, b, there, back)) in (0..).map(f64::from).zip(&flows) {
        figure
            .rectangle(Ink::Truth, (place - 0.32, place - 0.02), (0.0, there))
            .opacity(0.75)
            .listed("π(a)p(a,b)");
        figure
            .rectangle(Ink::Truth, (place + 0.02, place + 0.32), (0.0, back))
            .opacity(0.3)
            .listed("π(b)p(b,a)");
        if flows.len() <= FLOWS_DESCRIBED {
            figure.description += &format!(
                " From {} to {}, and back: {}.",
                chain.name(a),
                chain.name(b),
                listed(&[there, back])
            );
        }
    }
    if chain.stationary.is_none() {
        figure.note = "There is no unique π whose flows could be compared.".into();
    }
    figure
}
