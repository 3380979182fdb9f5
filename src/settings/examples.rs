//! Formulas to start from.

use super::{Key, Remedy, change};

pub struct Example {
    pub label: &'static str,
    pub key: Key,
    pub text: &'static str,
    pub letters: &'static [(&'static str, &'static str)],
}

const fn example(
    label: &'static str,
    key: Key,
    text: &'static str,
    letters: &'static [(&'static str, &'static str)],
) -> Example {
    Example { label, key, text, letters }
}

pub static EXAMPLES: &[Example] = &[
    example("Gamma", Key::Density, "x^(a-1) * exp(-b*x), x > 0", &[("a", "3"), ("b", "2")]),
    example(
        "A coin's bias",
        Key::Density,
        "theta^k * (1-theta)^(n-k), 0 < theta < 1",
        &[("k", "7"), ("n", "10")],
    ),
    example("Mixture", Key::Density, "0.3 dnorm(x, -2, 1) + 0.7 dnorm(x, 3, 0.5)", &[]),
    example("Double well", Key::Energy, "h * (x^2 - 1)^2", &[("h", "3")]),
    example("Triangle", Key::Density, "x*y, 0 < y < x < 1", &[]),
    example("Two levels", Key::LogDensity, "gamma(x, 3, 1) + normal(y, x, 1)", &[]),
];

impl Example {
    pub fn remedy(&self) -> Remedy {
        let letters = self.letters.iter().map(|&(name, value)| (name.into(), Some(value.into())));
        Remedy::new(self.label, [change(self.key, self.text)].into_iter().chain(letters).collect())
    }
}
