//! The picture and the arithmetic of one step, in terms that no view needs a sampler to explain.

use crate::{math, text};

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
    /// The first two coordinates.
    pub points: Vec<[f64; 2]>,
}

/// Strokes in the order in which they are acted out, and labelled figures.
#[derive(Clone, Default)]
pub struct Sketch {
    pub strokes: Vec<Stroke>,
    pub facts: Vec<(String, String)>,
    /// For those who think in energies; they come before the other facts.
    pub energies: Vec<(String, String)>,
}

impl Sketch {
    pub fn point(x: &[f64]) -> [f64; 2] {
        [x[0], x.get(1).copied().unwrap_or(0.0)]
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
        let mut to = Self::point(from);
        math::add_scaled(&mut to, factor, direction);
        self.draw_at(Height::Level, label, Look::Arrow, vec![Self::point(from), to]);
    }

    /// One standard deviation of a normal proposal with the covariance `[xx, xy, yy]`.
    pub fn spread(&mut self, centre: &[f64], [xx, xy, yy]: [f64; 3]) {
        let ([x, y], sd) = (Self::point(centre), xx.sqrt());
        if centre.len() == 1 {
            let curve = math::spaced((x - 4.0 * sd, x + 4.0 * sd), 64)
                .map(|at| [at, math::normal_log_density(at, x, sd).exp()]);
            return self.draw_at(Height::Given, "proposal", Look::Dashed, curve.collect());
        }
        let (lean, rest) = (xy / sd, (yy - xy * xy / xx).max(0.0).sqrt());
        let turns = math::spaced((0.0, std::f64::consts::TAU), 48).map(f64::sin_cos);
        self.draw(
            "where it may try",
            Look::Dashed,
            turns.map(|(sin, cos)| [x + sd * cos, y + lean * cos + rest * sin]).collect(),
        );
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
