//! The picture and the arithmetic of one step, in terms that no view needs a sampler to explain.

use crate::{math, text};
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Line,
    Dashed,
    Arrow,
    Dots,
    /// A line through dots.
    Beads,
}

/// How high up the density plot a stroke goes. In the plane, only `Standing` matters.
#[derive(Clone, Copy, PartialEq)]
pub enum Height {
    OnCurve,
    LogPi(f64),
    /// As high as the curve is at the stroke's first point.
    Level,
    /// A share of the plot's height.
    Share(f64),
    /// Each point's second number is a density.
    Given,
    /// A curve that stands on the line along this axis at `base`. Each point is a place on that
    /// line and a height from 0 to 1.
    Standing {
        axis: usize,
        base: f64,
    },
}

#[derive(Clone)]
pub struct Stroke {
    /// Written beside the first stroke that has it.
    pub label: &'static str,
    pub look: Look,
    pub height: Height,
    /// As the lens shows them.
    pub points: Vec<[f64; 2]>,
}

impl Stroke {
    /// Whether it is a cut through the target, as Gibbs draws from.
    pub fn shows_target(&self) -> bool {
        self.look == Look::Line && matches!(self.height, Height::Given | Height::Standing { .. })
    }
}

type Projection = Rc<dyn Fn(&[f64]) -> [f64; 2]>;

/// Which two coordinates a sketch shows, and how.
#[derive(Clone)]
pub struct Lens {
    pub axes: [usize; 2],
    /// For coordinates that are shown on another scale than the sampler's.
    pub project: Option<Projection>,
}

impl Default for Lens {
    fn default() -> Self {
        Self { axes: [0, 1], project: None }
    }
}

impl Lens {
    pub fn point(&self, x: &[f64]) -> [f64; 2] {
        match &self.project {
            Some(project) => project(x),
            None => self.axes.map(|axis| x.get(axis).copied().unwrap_or(0.0)),
        }
    }

    /// Of the point that lies so far from x along the two axes.
    pub fn beside(&self, x: &[f64], offsets: [f64; 2]) -> [f64; 2] {
        let mut moved = x.to_vec();
        for (axis, offset) in self.axes.into_iter().zip(offsets).filter(|entry| entry.0 < x.len()) {
            moved[axis] += offset;
        }
        self.point(&moved)
    }

    /// One standard deviation about a point, with the covariance `[xx, xy, yy]`.
    pub fn ellipse(&self, centre: &[f64], [xx, xy, yy]: [f64; 3]) -> Vec<[f64; 2]> {
        let sd = xx.sqrt();
        let (lean, rest) = (xy / sd, (yy - xy * xy / xx).max(0.0).sqrt());
        let turns = math::spaced((0.0, std::f64::consts::TAU), 48).map(f64::sin_cos);
        turns.map(|(sin, cos)| self.beside(centre, [sd * cos, lean * cos + rest * sin])).collect()
    }
}

/// Strokes in the order in which they are acted out, and labelled figures.
#[derive(Clone, Default)]
pub struct Sketch {
    pub lens: Lens,
    pub strokes: Vec<Stroke>,
    pub facts: Vec<(String, String)>,
    /// For those who think in energies; they come before the other facts.
    pub energies: Vec<(String, String)>,
}

impl Sketch {
    pub fn first_two(x: &[f64]) -> [f64; 2] {
        [x[0], x.get(1).copied().unwrap_or(0.0)]
    }

    pub fn point(&self, x: &[f64]) -> [f64; 2] {
        self.lens.point(x)
    }

    /// Which of the two axes this coordinate is shown on, if any.
    pub fn axis_of(&self, coordinate: usize) -> Option<usize> {
        self.lens.axes.iter().position(|&axis| axis == coordinate)
    }

    /// Adds a point to the latest stroke.
    pub fn go_on_to(&mut self, x: &[f64]) {
        let point = self.point(x);
        self.strokes.last_mut().into_iter().for_each(|stroke| stroke.points.push(point));
    }

    pub fn draw(&mut self, label: &'static str, look: Look, points: Vec<[f64; 2]>) {
        self.draw_at(Height::OnCurve, label, look, points);
    }

    pub fn draw_at(
        &mut self,
        height: Height,
        label: &'static str,
        look: Look,
        points: Vec<[f64; 2]>,
    ) {
        self.strokes.push(Stroke { label, look, height, points });
    }

    pub fn arrow(&mut self, label: &'static str, from: &[f64], factor: f64, direction: &[f64]) {
        let mut to = from.to_vec();
        math::add_scaled(&mut to, factor, direction);
        self.draw_at(Height::Level, label, Look::Arrow, vec![self.point(from), self.point(&to)]);
    }

    /// One standard deviation of a normal proposal with the covariance `[xx, xy, yy]`.
    pub fn spread(&mut self, centre: &[f64], covariance: [f64; 3]) {
        let (x, sd) = (centre[0], covariance[0].sqrt());
        if centre.len() == 1 {
            let curve = math::spaced((x - 4.0 * sd, x + 4.0 * sd), 64)
                .map(|at| [at, math::normal_log_density(at, x, sd).exp()]);
            return self.draw_at(Height::Given, "proposal", Look::Dashed, curve.collect());
        }
        self.draw("where it may try", Look::Dashed, self.lens.ellipse(centre, covariance));
    }

    pub fn say(&mut self, label: &str, value: String) {
        self.facts.push((label.into(), value));
    }

    pub fn number(&mut self, label: &str, value: f64) {
        self.say(label, text::significant(value, 4));
    }

    /// A factor of α, from its logarithm.
    pub fn factor(&mut self, label: &str, log: f64) {
        self.say(label, text::from_log(log, 4));
    }

    pub fn ratio(&mut self, beta: f64, log_pi_x: f64, log_pi_candidate: f64) {
        let energy = |log_pi: f64| match -log_pi / beta {
            energy if energy.abs() < 1e6 => text::fixed(energy, 4),
            energy if energy.is_finite() => text::significant(energy, 5),
            _ => "∞".into(),
        };
        self.energies = vec![
            ("energy U(x)".into(), energy(log_pi_x)),
            ("energy U(x′)".into(), energy(log_pi_candidate)),
        ];
        self.factor("ratio of heights, π(x′)/π(x)", log_pi_candidate - log_pi_x);
    }

    pub fn hastings(&mut self, log_factor: f64) {
        self.factor("Hastings factor, q(x|x′)/q(x′|x)", log_factor);
    }
}
