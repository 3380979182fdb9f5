//! A Markov chain on the states 1 to k, given by its transition matrix.

use super::Distribution;
use crate::density::Density;
use crate::settings::{Error, Key, Remedy, Settings, change, number};
use crate::task::finish;
use crate::{math, text};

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
    /// The period of the states that the chain ends up in.
    pub period: usize,
}

pub fn build(settings: &Settings) -> Result<Box<dyn Distribution>, Error> {
    let (states, mut matrix) =
        read(settings.text(Key::Matrix)).map_err(|why| settings.refuse(Key::Matrix, &why))?;
    let sums: Vec<f64> = matrix.chunks(states).map(math::sum).collect();
    math::normalise_rows(&mut matrix, states);
    match sums.iter().position(|sum| (sum - 1.0).abs() > 1e-9) {
        None => Ok(Box::new(Finite::new(states, matrix))),
        Some(row) => {
            let reason = format!(
                "row {} sums to {}, not 1.",
                row + 1,
                text::exact(text::round_to_digits(sums[row], 10))
            );
            let remedy = sums.iter().all(|&sum| sum > 0.0).then(|| {
                Remedy::new(
                    "Normalise the rows",
                    vec![change(Key::Matrix, &write(&matrix, states))],
                )
            });
            Err(Error {
                remedies: remedy.into_iter().collect(),
                ..settings.refuse(Key::Matrix, &reason)
            })
        }
    }
}

fn read(typed: &str) -> Result<(usize, Vec<f64>), String> {
    // Where rows have their own lines, a semicolon is a spreadsheet's column separator.
    let row_end = if typed.contains(['\n', '\r']) { '\r' } else { ';' };
    let rows = typed
        .split([row_end, '\n', ']', '\\'])
        .map(number::read_list)
        .filter(|row| *row != Ok(Vec::new()));
    let rows: Vec<_> = rows.collect();
    let states = rows.len();
    if !(2..=8).contains(&states) {
        return Err(format!("use {}.", Key::Matrix.parameter().allowed()));
    }
    let mut matrix = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let row = row
            .map_err(|entry| format!("{} in row {number} is not a number.", text::quote(&entry)))?;
        if row.len() != states {
            return Err(format!(
                "row {number} has {} entries, but there are {states} rows.",
                row.len()
            ));
        } else if row.iter().any(|entry| !(0.0..=1e12).contains(entry)) {
            return Err(format!("row {number} has an entry that is not a probability."));
        }
        matrix.extend(row);
    }
    Ok((states, matrix))
}

/// The matrix as a setting, with simple fractions where decimals would not end.
pub fn write(matrix: &[f64], states: usize) -> String {
    let entry = |&value: &f64| {
        let decimal = text::exact(text::round_to(value, value.max(1e-2) * 1e-11));
        let below = (2..1000)
            .map(f64::from)
            .find(|below| ((value * below).round() - value * below).abs() < 1e-12);
        match below.filter(|_| decimal.len() > 8) {
            Some(below) => format!("{}/{below}", (value * below).round()),
            None => decimal,
        }
    };
    let rows = matrix.chunks(states).map(|row| row.iter().map(entry).collect::<Vec<_>>().join(" "));
    rows.collect::<Vec<_>>().join("; ")
}

impl Finite {
    fn new(states: usize, matrix: Vec<f64>) -> Self {
        let mut chain = Self { states, matrix, stationary: None, period: 1 };
        // A chain that rests half the time has the same stationary distributions, and no period.
        let limit = chain.squared(chain.lazy(), 200);
        let first = &limit[..states];
        if limit.chunks(states).all(|row| math::total_variation(row, first) < 1e-9) {
            let home = first.iter().position(|&share| share == math::largest(first)).unwrap_or(0);
            let returns: Vec<usize> =
                (1..=3 * states).filter(|&n| chain.after(home, n as u64)[home] > 0.0).collect();
            chain.period = (1..=states)
                .rev()
                .find(|period| returns.iter().all(|n| n % period == 0))
                .unwrap_or(1);
            chain.stationary =
                Some(first.iter().map(|&share| if share < 1e-100 { 0.0 } else { share }).collect());
        }
        chain
    }

    /// The probability of a move between two states, counted from 0.
    pub fn p(&self, from: usize, to: usize) -> f64 {
        self.matrix[from * self.states + to]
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
        let weights = number::read_list(&weights.replace([':', '%'], " ")).ok();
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
            Self { stationary: Some(_), matrix, .. } => Ok(write(&matrix, states)),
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
        ["state", ""]
    }

    fn transitions(&self, state: usize) -> &[f64] {
        &self.matrix[state * self.states..][..self.states]
    }
}

impl Distribution for Finite {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![1.0])
    }

    fn finite(&self) -> Option<&Finite> {
        Some(self)
    }
}
