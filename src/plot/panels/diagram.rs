//! A finite chain as a graph, with a walker that hops along its arrows.

use crate::finite::Finite;
use crate::plot::View;
use crate::plot::figure::{Axis, DRAWS, Figure, Form, Ink, Point, Scale, Side, distance};
use crate::{math, text};
use std::f64::consts::TAU;

const RADIUS: f64 = 19.0;
/// More states make a tangle of arrows, and are shown as the matrix instead.
const MOST_CIRCLES: usize = 8;

pub fn figure(view: &View) -> Figure {
    // Coordinates are pixels from the centre, so that circles stay round.
    let [x, y] = view.size.map(|size| Axis::new("", (-0.5 * size, 0.5 * size), Scale::Linear));
    let mut figure = Figure { bare: true, ..Figure::new("States and transitions", x, y) };
    let Some(chain) = view.row().subject::<Finite>() else { return figure };
    if chain.states > MOST_CIRCLES {
        return super::states::transitions(view, chain);
    }
    let layout = Layout {
        states: chain.states,
        reach: [
            (0.5 * view.size[0] - 95.0).min(0.8 * view.size[1]),
            (0.5 * view.size[1] - 42.0).max(0.3 * view.size[1]).min(0.3 * view.size[0]),
        ],
    };
    for state in 0..chain.states {
        let centre = layout.centre(state);
        figure.label(&chain.short_name(state), Ink::Truth, centre, Side::Centre).strong();
        if chain.name(state) != chain.short_name(state) {
            let side = if centre[1] < 0.0 { Side::Below } else { Side::Above };
            figure.label(&chain.name(state), Ink::Truth, centre, side).gap(RADIUS + 3.0);
        }
    }
    let pairs = (0..chain.states).flat_map(|from| (0..chain.states).map(move |to| (from, to)));
    let moves: Vec<_> = pairs.filter(|&(from, to)| chain.p(from, to) > 0.0).collect();
    for &(from, to) in &moves {
        let clear = |point: &Point| {
            [from, to].iter().all(|&state| distance(*point, layout.centre(state)) > RADIUS + 2.0)
        };
        let arc = math::spaced((0.0, 1.0), 80)
            .map(|share| layout.along(from, to, share, 0.0))
            .filter(clear);
        figure.add(Form::Arrow, Ink::Muted, arc.collect()).size(1.0 + 2.0 * chain.p(from, to));
        if moves.len() <= 20 {
            let label = text::exact(text::round_to_digits(chain.p(from, to), 2));
            // Where arrows cross, their middles meet.
            let share = if chain.states > 3 && from != to { 0.32 } else { 0.5 };
            let (on, beside) =
                (layout.along(from, to, share, 0.0), layout.along(from, to, share, 9.0));
            let side = match [beside[0] - on[0], beside[1] - on[1]] {
                [dx, dy] if dx.abs() > dy.abs() && dx < 0.0 => Side::Left,
                [dx, dy] if dx.abs() > dy.abs() => Side::Right,
                [_, dy] if dy < 0.0 => Side::Below,
                _ => Side::Above,
            };
            figure.label(&label, Ink::Muted, on, side).backed();
        }
    }
    let state = |x: f64| x as usize - 1;
    let now = state(view.draws().chains[0].last(0));
    let walker = view.act().map_or(layout.centre(now), |(step, phase)| {
        layout.along(state(step.from[0]), now, (phase / 0.6).min(1.0), 0.0)
    });
    figure.add(Form::Dots, DRAWS, vec![walker]).size(RADIUS - 1.0).opacity(0.45);
    for state in 0..chain.states {
        figure.add(Form::Rings, Ink::Truth, vec![layout.centre(state)]).size(RADIUS);
    }
    figure.description = format!(
        "{} states joined by {} possible moves. The walker is in state {}.",
        chain.states,
        moves.len(),
        chain.name(now)
    );
    figure
}

struct Layout {
    states: usize,
    /// The half-axes of the ellipse on which the states lie.
    reach: Point,
}

impl Layout {
    /// Clockwise from the lower left, and stretched to the full height.
    fn outward(&self, state: usize) -> Point {
        let half_turn = TAU / 2.0 / self.states as f64;
        let (sin, cos) = (half_turn * (2 * state + 1) as f64).sin_cos();
        let (lowest, highest) =
            (-half_turn.cos(), if self.states % 2 == 1 { 1.0 } else { half_turn.cos() });
        [-sin, (-2.0 * cos - lowest - highest) / (highest - lowest).max(1e-6)]
    }

    fn centre(&self, state: usize) -> Point {
        let outward = self.outward(state);
        [outward[0] * self.reach[0], outward[1] * self.reach[1]]
    }

    /// A point on the arrow between two states, or so many pixels to the outside of it.
    fn along(&self, from: usize, to: usize, share: f64, aside: f64) -> Point {
        let (start, end, bulge) = (self.centre(from), self.centre(to), 4.0 * share * (1.0 - share));
        if from == to {
            let (side, (sin, cos)) =
                (if self.outward(from)[0] < -0.01 { -1.0 } else { 1.0 }, (TAU * share).sin_cos());
            return [start[0] + side * (21.0 * (1.0 - cos) + 1.2 * aside), start[1] + 14.0 * sin];
        }
        let sideways = (bulge * 14.0 + aside) / distance(start, end);
        [
            start[0] + share * (end[0] - start[0]) - sideways * (end[1] - start[1]),
            start[1] + share * (end[1] - start[1]) + sideways * (end[0] - start[0]),
        ]
    }
}
