//! A Markov chain on the states 1 to k, given by its transition matrix.

mod table;
mod transitions;

pub use transitions::{BadMatrix, read};

use crate::density::Density;
use crate::reference::{Marginal, Reference};
use crate::task::finish;
use crate::{math, number};

pub const PRESETS: [(&str, &str); 4] = [
    ("Reversible", "0.9 0.1 0; 0.2 0.6 0.2; 0 0.3 0.7"),
    ("Cyclic", "0.2 0.7 0.1; 0.1 0.2 0.7; 0.7 0.1 0.2"),
    ("Periodic", "0 1 0; 0.5 0 0.5; 0 1 0"),
    ("Reducible", "1 0 0; 0.3 0.4 0.3; 0 0 1"),
];

pub struct Finite {
    pub states: usize,
    /// T, row after row.
    pub matrix: Vec<f64>,
    /// `None` when there is more than one.
    pub stationary: Option<Vec<f64>>,
    /// The same, as the truth that draws are held against.
    pub reference: Option<Reference>,
    /// The period of the states that the chain ends up in.
    pub period: usize,
    /// Empty if the states are only numbered.
    names: Vec<String>,
    /// The rows that missed 1 by their rounding, and were scaled.
    rounded_rows: Vec<usize>,
}

impl Finite {
    fn new(states: usize, matrix: Vec<f64>) -> Self {
        let mut chain = Self {
            states,
            matrix,
            stationary: None,
            reference: None,
            period: 1,
            names: Vec::new(),
            rounded_rows: Vec::new(),
        };
        // A chain that rests half the time has the same stationary distributions, and no period.
        let limit = chain.squared(chain.lazy(), 200);
        let first = &limit[..states];
        if limit.chunks(states).all(|row| math::total_variation(row, first) < 1e-9) {
            let home = first.iter().position(|&share| share == math::largest(first)).unwrap_or(0);
            // Only whether a state can be reached counts, however small the probability.
            let reached = std::iter::successors(Some(chain.after(home, 0)), |now| {
                Some(
                    math::row_times(now, &chain.matrix)
                        .iter()
                        .map(|&share| f64::from(share > 0.0))
                        .collect(),
                )
            });
            let returns: Vec<usize> = (0..=3 * states)
                .zip(reached)
                .filter(|(_, now)| now[home] > 0.0)
                .map(|(n, _)| n)
                .collect();
            chain.period = (1..=states)
                .rev()
                .find(|period| returns.iter().all(|n| n % period == 0))
                .unwrap_or(1);
            let pi: Vec<f64> =
                first.iter().map(|&share| if share < 1e-100 { 0.0 } else { share }).collect();
            chain.reference = Some(Reference::exact(vec![Marginal::of_states(&pi)]));
            chain.stationary = Some(pi);
        }
        chain
    }

    /// Of a state counted from 0.
    pub fn name(&self, state: usize) -> String {
        self.names.get(state).cloned().unwrap_or((state + 1).to_string())
    }

    /// For where there is little room: the names if they are all short, or else the numbers.
    pub fn short_name(&self, state: usize) -> String {
        let are_short = self.names.iter().all(|name| name.chars().count() <= 3);
        if are_short { self.name(state) } else { (state + 1).to_string() }
    }

    /// The state of this name, counted from 0.
    pub fn named(&self, name: &str) -> Option<usize> {
        let is_alike =
            |other: &String| crate::text::lowercase(other) == crate::text::lowercase(name);
        self.names.iter().position(|other| other == name).or(self.names.iter().position(is_alike))
    }

    /// Whether the states are called by other numbers than their rows', such as 0, 1, 2.
    pub fn has_own_numbers(&self) -> bool {
        self.names.iter().any(|name| number::read_small(name).is_some())
    }

    /// What was done about rounded entries, if anything.
    pub fn remark(&self) -> String {
        match self.rounded_rows[..] {
            [] => String::new(),
            [row] => {
                format!("Row {} misses 1 only by rounding, and is scaled to sum to 1.", row + 1)
            }
            ref rows => {
                format!("{} rows miss 1 only by rounding, and are scaled to sum to 1.", rows.len())
            }
        }
    }

    /// The probability of a move between two states, counted from 0.
    pub fn p(&self, from: usize, to: usize) -> f64 {
        self.matrix[from * self.states + to]
    }

    /// The probabilities of the moves from a state.
    pub fn row(&self, from: usize) -> &[f64] {
        &self.matrix[from * self.states..][..self.states]
    }

    /// (I + T) / 2.
    pub fn lazy(&self) -> Vec<f64> {
        let entry =
            |(index, p): (usize, &f64)| 0.5 * (p + f64::from(index % (self.states + 1) == 0));
        self.matrix.iter().enumerate().map(entry).collect()
    }

    fn squared(&self, mut matrix: Vec<f64>, times: usize) -> Vec<f64> {
        for _ in 0..times {
            matrix = finish(math::multiply(&matrix, &matrix, self.states));
            math::normalise_rows(&mut matrix, self.states);
        }
        matrix
    }

    /// πₙ = π₀Tⁿ, from one state.
    pub fn after(&self, start: usize, mut steps: u64) -> Vec<f64> {
        let mut distribution: Vec<f64> =
            (0..self.states).map(|state| f64::from(state == start)).collect();
        let mut power = self.matrix.clone();
        while steps > 0 {
            if steps % 2 == 1 {
                distribution = math::row_times(&distribution, &power);
            }
            (power, steps) = (self.squared(power, 1), steps / 2);
        }
        distribution
    }

    /// For each pair of linked states a < b: a, b, π(a)p(a,b) and π(b)p(b,a).
    pub fn flows(&self) -> Vec<(usize, usize, f64, f64)> {
        let Some(pi) = &self.stationary else { return Vec::new() };
        let pairs = (0..self.states).flat_map(|a| (a + 1..self.states).map(move |b| (a, b)));
        let linked = pairs.filter(|&(a, b)| self.p(a, b) + self.p(b, a) > 0.0);
        linked.map(|(a, b)| (a, b, pi[a] * self.p(a, b), pi[b] * self.p(b, a))).collect()
    }

    pub fn is_balanced(&self) -> bool {
        self.flows()
            .iter()
            .all(|&(_, _, there, back)| (there - back).abs() <= 1e-9 * (there + back))
    }

    /// The matrix that proposes by T and accepts by the Metropolis-Hastings rule, so that it has
    /// the typed weights for its stationary distribution.
    pub fn metropolised(&self, weights: &str) -> Result<String, String> {
        let states = self.states;
        let counting = (1..=states).map(|weight| weight as f64).collect();
        let weights = match weights.trim() {
            "" => Some(counting),
            typed => number::read_list(&typed.replace([':', '%'], " ")).ok(),
        };
        let weights = weights.filter(|weights| {
            weights.len() == states && weights.iter().all(|&weight| weight > 0.0)
        });
        let weights =
            weights.ok_or(format!("Give {states} positive weights, one for each state."))?;
        let mut matrix = vec![0.0; states * states];
        for (a, row) in matrix.chunks_mut(states).enumerate() {
            for b in (0..states).filter(|&b| b != a) {
                row[b] = self.p(a, b).min(self.p(b, a) * weights[b] / weights[a]);
            }
            row[a] = (1.0 - math::sum(row)).max(0.0);
        }
        match Self::new(states, matrix) {
            Self { stationary: Some(_), matrix, .. } => Ok(transitions::write(&matrix, &self.names)),
            _ => Err("The Metropolis rule rejects every move that T cannot undo, and the rest do not connect the states.".into()),
        }
    }
}

/// The matrix moves the chain, so the density only says which points are states.
impl Density for Finite {
    fn dimension(&self) -> usize {
        1
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        let is_state = x[0].fract() == 0.0 && (1.0..=self.states as f64).contains(&x[0]);
        if is_state { 0.0 } else { f64::NEG_INFINITY }
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient.fill(0.0);
        self.log_p(x)
    }

    fn names(&self) -> [&'static str; 2] {
        [if self.has_own_numbers() { "row" } else { "state" }, ""]
    }
}
