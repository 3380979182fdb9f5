use mcmc_lab::sampler::noise::{Noise, Stream};
use mcmc_lab::settings::Change;
use mcmc_lab::{Lab, math};
use serde_json::Value;

/// Statistical tests allow this many Monte Carlo standard errors.
pub const LIMIT: f64 = 4.5;

pub fn open(query: &str) -> Lab {
    Lab::open(query).unwrap_or_else(|error| panic!("{query}: {error}"))
}

pub fn start(lab: &Lab) -> &[f64] {
    &lab.rows()[0].configuration.as_ref().expect("a run of our own").start
}

pub fn refusal(query: &str) -> String {
    Lab::open(query).err().unwrap_or_else(|| panic!("{query} was not refused")).message
}

pub fn changes(query: &str) -> Vec<Change> {
    mcmc_lab::settings::link::read(query)
}

pub fn encoded(text: &str) -> String {
    text.bytes().map(|byte| format!("%{byte:02X}")).collect()
}

pub fn file(path: &str) -> String {
    std::fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
        .replace("\r\n", "\n")
}

pub fn reference(name: &str) -> Value {
    serde_json::from_str(&file(&format!("tests/reference/{name}"))).unwrap()
}

/// Each case of exact.json, with its settings as a query.
pub fn exact_cases() -> Vec<(String, Value)> {
    let case = |case: &Value| {
        let pairs = case["settings"].as_object().unwrap().iter();
        (
            pairs.map(|(key, value)| format!("{key}={value}&").replace('"', "")).collect(),
            case.clone(),
        )
    };
    reference("exact.json").as_array().unwrap().iter().map(case).collect()
}

/// The chains of a file whose first columns are chain, draw and x.
pub fn chains_of(csv: &str) -> Vec<Vec<f64>> {
    let mut chains: Vec<Vec<f64>> = Vec::new();
    for line in csv.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        chains.resize(cells[0].parse().unwrap(), Vec::new());
        chains.last_mut().unwrap().push(cells[2].parse().unwrap());
    }
    chains
}

#[track_caller]
pub fn assert_close(found: f64, expected: f64, relative: f64, what: &str) {
    assert!(
        (found - expected).abs() <= relative * expected.abs(),
        "{what}: {found} is not {expected}"
    );
}

pub fn standard_error(values: &[f64]) -> f64 {
    (math::variance(values) / values.len() as f64).sqrt()
}

/// How many standard errors the mean of independent values is from the truth.
pub fn z_score(values: &[f64], truth: f64) -> f64 {
    let gap = (math::mean(values) - truth).abs();
    if gap == 0.0 { 0.0 } else { gap / standard_error(values) }
}

/// Seeded choices for property tests.
pub struct Dice(pub Stream);

impl Dice {
    pub fn new(seed: i64) -> Self {
        Self(Stream::new(seed, 99))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.0.uniform()
    }

    pub fn log_between(&mut self, low: f64, high: f64) -> f64 {
        self.between(low.ln(), high.ln()).exp()
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.between(0.0, limit as f64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn normal(&mut self) -> f64 {
        self.0.normal()
    }
}

/// How long the fuzzers run: 1 in CI, or the value of `FUZZ`.
pub fn fuzz_factor() -> usize {
    std::env::var("FUZZ").map_or(1, |factor| factor.parse().unwrap())
}
