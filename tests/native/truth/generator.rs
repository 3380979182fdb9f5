//! Random densities whose moments are known in closed form, spelled as people spell them.

use crate::support::*;
use mcmc_lab::math::{normal_cdf, normal_log_density};
use mcmc_lab::text::round_to_digits;

/// `None` for a moment that does not exist.
#[derive(Debug, Clone, Copy)]
pub struct Moments {
    pub mean: Option<f64>,
    pub variance: Option<f64>,
    /// The size of the bulk, by which a mean is judged where there is no variance.
    pub spread: f64,
}

impl Moments {
    fn of(mean: f64, variance: f64) -> Self {
        Self { mean: Some(mean), variance: Some(variance), spread: variance.sqrt() }
    }

    /// Of a power law, whose moments exist below this order.
    fn below(order: f64, mean: f64, variance: f64) -> Self {
        Self {
            mean: (order > 1.0).then_some(mean),
            variance: (order > 2.0).then_some(variance),
            spread: 1.0,
        }
    }

    fn affine(self, offset: f64, scale: f64) -> Self {
        Self {
            mean: self.mean.map(|mean| offset + scale * mean),
            variance: self.variance.map(|variance| scale * scale * variance),
            spread: self.spread * scale.abs(),
        }
    }

    fn plus_independent(self, other: Self) -> Self {
        let sum = |a: Option<f64>, b: Option<f64>| Some(a? + b?);
        let spread = self.spread + other.spread;
        Self {
            mean: sum(self.mean, other.mean),
            variance: sum(self.variance, other.variance),
            spread,
        }
    }

    fn mixed(parts: &[(f64, Self)]) -> Self {
        let total: f64 = parts.iter().map(|part| part.0).sum();
        let average = |f: &dyn Fn(Self) -> Option<f64>| {
            parts.iter().map(|&(weight, part)| Some(weight / total * f(part)?)).sum::<Option<f64>>()
        };
        let mean = average(&|part| part.mean);
        let variance = average(&|part| Some(part.variance? + (part.mean? - mean?).powi(2)));
        let spread = average(&|part| Some(part.spread + (part.mean? - mean?).abs())).unwrap_or(1.0);
        Self { mean, variance, spread }
    }
}

/// A normalised density, and the moments of each coordinate.
struct Factor {
    density: String,
    /// Its logarithm, where that has a spelling of its own.
    log: Option<String>,
    moments: Vec<Moments>,
}

pub struct Case {
    pub query: String,
    /// As it would be typed.
    pub typed: String,
    pub moments: Vec<Moments>,
}

fn number(dice: &mut Dice, low: f64, high: f64) -> f64 {
    round_to_digits(dice.log_between(low, high), 2)
}

fn signed(dice: &mut Dice, low: f64, high: f64) -> f64 {
    dice.pick(&[-1.0, 1.0]) * number(dice, low, high)
}

/// A standard member of some family, as a function of `z`, which must be in brackets.
fn standard(dice: &mut Dice, z: &str) -> Factor {
    let (named, written, log, moments) = match dice.below(13) {
        0 | 1 => (
            format!("dnorm({z})"),
            format!("exp(-{z}^2/2)/sqrt(2pi)"),
            format!("normal({z},0,1)"),
            Moments::of(0.0, 1.0),
        ),
        2 => {
            let a = number(dice, 0.05, 300.0);
            let written = format!("({z}>0)*{z}^({a}-1)*exp(-{z})/gamma({a})");
            (
                format!("dgamma({z},shape={a})"),
                written,
                format!("gamma({z},{a},1)"),
                Moments::of(a, a),
            )
        }
        3 => {
            let (a, b) = (number(dice, 0.1, 60.0), number(dice, 0.1, 60.0));
            let written = format!(
                "(0<{z}<1)*{z}^({a}-1)*(1-{z})^({b}-1)*gamma({a}+{b})/(gamma({a})*gamma({b}))"
            );
            let moments = Moments::of(a / (a + b), a * b / (a + b).powi(2) / (a + b + 1.0));
            (format!("dbeta({z},{a},{b})"), written, format!("beta({z},{a},{b})"), moments)
        }
        4 => {
            let n = dice.pick(&[0.5, 1.0, 1.2, 1.5, 2.0, 2.2, 2.5, 3.0, 4.0, 10.0]);
            let written =
                format!("gamma(({n}+1)/2)/(gamma({n}/2)*sqrt({n}*pi))*(1+{z}^2/{n})^(-({n}+1)/2)");
            (
                format!("dt({z},df={n})"),
                written,
                format!("student_t({z},{n})"),
                Moments::below(n, 0.0, n / (n - 2.0)),
            )
        }
        5 => {
            let s = number(dice, 0.1, 3.0);
            let written = format!("({z}>0)*exp(-log({z})^2/(2*{s}^2))/({z}*{s}*sqrt(2pi))");
            let moments = Moments::of((s * s / 2.0).exp(), (s * s).exp_m1() * (s * s).exp());
            (format!("dlnorm({z},0,{s})"), written, format!("lognormal({z},0,{s})"), moments)
        }
        6 => (
            format!("0.5e^(-|{z}|)"),
            format!("exp(-abs({z}))/2"),
            format!("laplace({z},0,1)"),
            Moments::of(0.0, 2.0),
        ),
        7 => (
            format!("dunif({z})"),
            format!("(0<{z}<1)"),
            format!("uniform({z},0,1)"),
            Moments::of(0.5, 1.0 / 12.0),
        ),
        8 => {
            let log = format!("log(max(0,1-|{z}|))");
            (
                format!("max(0,1-abs({z}))"),
                format!("(1-|{z}|)*(|{z}|<1)"),
                log,
                Moments::of(0.0, 1.0 / 6.0),
            )
        }
        9 => {
            let low = round_to_digits(dice.between(-2.0, 4.0), 2);
            let (high, phi) = (low + 0.25 * (1 + dice.below(12)) as f64, |x| {
                normal_log_density(x, 0.0, 1.0).exp()
            });
            let mass = normal_cdf(-low) - normal_cdf(-high);
            let mean = (phi(low) - phi(high)) / mass;
            let variance = 1.0 + (low * phi(low) - high * phi(high)) / mass - mean * mean;
            let named = format!("dnorm({z})*({z}>{low})*({z}<{high})/{mass}");
            let written = format!("if({low}<{z}<{high},exp(-{z}^2/2),0)/(sqrt(2pi)*{mass})");
            (
                named,
                written,
                format!("(normal({z})+log({low}<{z}<{high})-log({mass}))"),
                Moments::of(mean, variance),
            )
        }
        10 => {
            let a = dice.pick(&[0.7, 1.0, 1.3, 2.0, 2.4, 3.0, 6.0]);
            let moments = Moments::below(a, a / (a - 1.0), a / (a - 1.0).powi(2) / (a - 2.0));
            let log = format!("({z}>1 ? log({a})-({a}+1)*log({z}) : -inf)");
            (format!("({z}>1)*{a}/{z}^({a}+1)"), format!("{a}*{z}^(-{a}-1)*({z}>=1)"), log, moments)
        }
        11 => {
            let a = dice.pick(&[0.8, 1.5, 2.0, 2.5, 5.0, 30.0]);
            let moments = Moments::below(a, 1.0 / (a - 1.0), 1.0 / (a - 1.0).powi(2) / (a - 2.0));
            let named = format!("({z}>0)*dgamma(1/{z},{a})/{z}^2");
            let written = format!("({z}>0)*{z}^(-{a}-1)*e^(-1/{z})/gamma({a})");
            (
                named,
                written,
                format!("inv_gamma({z},{a},1)"),
                Moments { spread: 1.0 / a, ..moments },
            )
        }
        _ => {
            let moments = Moments::of(0.0, std::f64::consts::PI.powi(2) / 3.0);
            (
                format!("dlogis({z})"),
                format!("exp({z})/(1+exp({z}))^2"),
                format!("logistic({z},0,1)"),
                moments,
            )
        }
    };
    Factor { density: dice.pick(&[named, written]), log: Some(log), moments: vec![moments] }
}

/// An offset and a scale: mostly ordinary, but also far, tiny or huge.
fn place(dice: &mut Dice) -> (f64, f64) {
    match dice.below(10) {
        0..=2 => (0.0, 1.0),
        3..=6 => (signed(dice, 0.1, 30.0), number(dice, 0.1, 10.0)),
        7 => (signed(dice, 1e3, 1e6), number(dice, 0.1, 100.0)),
        8 => {
            let scale = number(dice, 1e-16, 1e-3);
            (round_to_digits(scale * signed(dice, 1.0, 1e3), 2), scale)
        }
        _ => (0.0, number(dice, 1e3, 1e9)),
    }
}

fn placed(dice: &mut Dice, variable: &str, (offset, scale): (f64, f64)) -> Factor {
    let is_plain = (offset, scale) == (0.0, 1.0);
    let z = if is_plain {
        format!("({variable})")
    } else {
        format!("(({variable}-({offset:e}))/{scale:e})")
    };
    let Factor { density, log, moments } = standard(dice, &z);
    Factor {
        density: format!("{density}/{scale:e}"),
        log: log.map(|log| format!("{log}-log({scale:e})")),
        moments: vec![moments[0].affine(offset, scale)],
    }
}

fn mixture(dice: &mut Dice, part: &dyn Fn(&mut Dice) -> Factor) -> Factor {
    let parts: Vec<(f64, Factor)> =
        (0..2 + dice.below(2)).map(|_| (number(dice, 0.02, 1.0), part(dice))).collect();
    let terms: Vec<String> =
        parts.iter().map(|(weight, part)| format!("{weight}*{}", part.density)).collect();
    let of_axis = |axis: usize| {
        Moments::mixed(
            &parts.iter().map(|(weight, part)| (*weight, part.moments[axis])).collect::<Vec<_>>(),
        )
    };
    let moments = (0..parts[0].1.moments.len()).map(of_axis).collect();
    Factor { density: format!("({})", terms.join(" + ")), log: None, moments }
}

fn product(first: Factor, second: Factor, moments: [Moments; 2]) -> Factor {
    let log = first.log.zip(second.log).map(|(first, second)| format!("{first} + {second}"));
    Factor {
        density: format!("{} * {}", first.density, second.density),
        log,
        moments: moments.to_vec(),
    }
}

/// A component's place among others, on the mixture's own scale.
fn near(dice: &mut Dice, (offset, scale): (f64, f64)) -> (f64, f64) {
    let shifted = offset + scale * signed(dice, 0.5, 300.0);
    (round_to_digits(shifted, 9), round_to_digits(scale * number(dice, 0.01, 5.0), 2))
}

fn on_a_line(dice: &mut Dice, variable: &str) -> Factor {
    let home = place(dice);
    if dice.below(3) > 0 {
        return placed(dice, variable, home);
    }
    mixture(dice, &|dice| {
        let place = near(dice, home);
        placed(dice, variable, place)
    })
}

/// x, and y as a multiple of x plus independent noise: a ridge, or a region with slanting edges.
fn sheared(dice: &mut Dice, home: (f64, f64), width: f64) -> Factor {
    let slope = signed(dice, 0.2, 5.0);
    let (x, noise) =
        (placed(dice, "x", home), placed(dice, &format!("y-({slope})*x"), (0.0, width)));
    let moments =
        [x.moments[0], x.moments[0].affine(0.0, slope).plus_independent(noise.moments[0])];
    product(x, noise, moments)
}

fn in_the_plane(dice: &mut Dice) -> Factor {
    let plain = |density: String, moments: [Moments; 2]| Factor {
        density,
        log: None,
        moments: moments.to_vec(),
    };
    match dice.below(10) {
        0..=2 => {
            let (x, y) = (on_a_line(dice, "x"), on_a_line(dice, "y"));
            let moments = [x.moments[0], y.moments[0]];
            product(x, y, moments)
        }
        3 | 4 => {
            let home = place(dice);
            let width = round_to_digits(home.1 * number(dice, 1e-3, 3.0), 2);
            sheared(dice, home, width)
        }
        5 => mixture(dice, &|dice| {
            let [(a, s), (b, t)] = [(); 2].map(|()| near(dice, (0.0, 1.0)));
            // Turned by 45°, so that no constant in it is a coordinate of its centre.
            let (density, variance) = if dice.below(2) == 0 {
                (format!("dnorm(x,{a},{s})*dnorm(y,{b},{t})"), [s * s, t * t])
            } else {
                (
                    format!("2*dnorm(x+y,{},{s})*dnorm(x-y,{},{t})", a + b, a - b),
                    [(s * s + t * t) / 4.0; 2],
                )
            };
            plain(density, [Moments::of(a, variance[0]), Moments::of(b, variance[1])])
        }),
        6 => {
            let [a, b, c] = [(); 3].map(|()| dice.pick(&[0.5, 1.0, 1.0, 2.0, 3.0, 12.0]));
            let beta = |a: f64, total: f64| {
                Moments::of(a / total, a * (total - a) / total.powi(2) / (total + 1.0))
            };
            if dice.below(2) == 0 {
                let density = format!("x^({a}-1)*y^({b}-1)*(1-x-y)^({c}-1)*(x>0)*(y>0)*(x+y<1)");
                plain(density, [beta(a, a + b + c), beta(b, a + b + c)])
            } else {
                let density = format!("y^({a}-1)*(x-y)^({b}-1)*(1-x)^({c}-1)*(0<y<x<1)");
                plain(density, [beta(a + b, a + b + c), beta(a, a + b + c)])
            }
        }
        7 => {
            let [(a, s), (b, t)] = [place(dice), place(dice)];
            let (r2, n) = (
                format!("((x-({a:e}))/{s:e})^2+((y-({b:e}))/{t:e})^2"),
                dice.pick(&[1.0, 2.0, 3.0, 7.0]),
            );
            let (density, moments) = match dice.below(2) {
                0 => (format!("({r2}<1)"), Moments::of(0.0, 0.25)),
                _ => {
                    (format!("(1+({r2})/{n})^(-({n}+2)/2)"), Moments::below(n, 0.0, n / (n - 2.0)))
                }
            };
            plain(density, [moments.affine(a, s), moments.affine(b, t)])
        }
        8 => {
            let (s, a) = (number(dice, 0.5, 3.0), number(dice, 0.5, 8.0));
            if dice.below(2) == 0 {
                let moments = [Moments::of(0.0, (s * s / 2.0).exp()), Moments::of(0.0, s * s)];
                plain(format!("dnorm(y,0,{s})*dnorm(x,0,exp(y/2))"), moments)
            } else {
                plain(
                    format!("dgamma(y,{a})*dnorm(x,{s},y)"),
                    [Moments::of(s, a * (a + 1.0)), Moments::of(a, a)],
                )
            }
        }
        _ => {
            let (m, s, bend, t) = (
                signed(dice, 0.1, 3.0),
                number(dice, 0.3, 3.0),
                signed(dice, 0.1, 5.0),
                number(dice, 0.02, 2.0),
            );
            let y = Moments::of(
                bend * (m * m + s * s),
                bend * bend * (2.0 * s.powi(4) + 4.0 * (m * s).powi(2)) + t * t,
            );
            plain(format!("dnorm(x,{m},{s})*dnorm(y,({bend})*x^2,{t})"), [Moments::of(m, s * s), y])
        }
    }
}

pub fn case(dice: &mut Dice) -> Case {
    let Factor { density, log, moments } =
        if dice.below(2) == 0 { on_a_line(dice, "x") } else { in_the_plane(dice) };
    let log = log.filter(|_| dice.below(3) > 0).unwrap_or(format!("log({density})"));
    // The formula is the βth root, so that the distribution sampled is the known one.
    let beta = if dice.below(3) == 0 { number(dice, 0.01, 100.0) } else { 1.0 };
    let (key, typed) = match (dice.below(3), beta == 1.0) {
        (0, true) => ("density", density),
        (0, false) => ("density", format!("({density})^(1/{beta})")),
        (1, true) => ("log-density", log),
        (1, false) => ("log-density", format!("({log})/{beta}")),
        _ => ("energy", format!("-({log})/{beta}")),
    };
    let query = format!("target=formula&{key}={}&beta={beta}&step=1", encoded(&typed));
    Case { query, typed: format!("{key} = {typed}, β = {beta}"), moments }
}
