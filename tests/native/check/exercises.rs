//! Targets as the page knows them, and as a student would write them down.

use mcmc_lab::Lab;
use mcmc_lab::check::Claim;

pub fn claim(query: &str) -> Claim {
    let lab = Lab::open(query).unwrap_or_else(|error| panic!("{query}: {error}"));
    lab.rows()[0].claim().expect("a known truth")
}

#[derive(Clone, Copy)]
pub struct Exercise {
    pub query: &'static str,
    /// The student's log density, of a point and of the standard deviation in its formula.
    pub log_density: fn(&[f64], f64) -> f64,
    pub sigma: f64,
    pub mode: &'static [f64],
    /// Roughly the standard deviation of the first coordinate, and a good step for a random walk.
    pub spread: f64,
    pub step: f64,
}

impl Exercise {
    pub fn log_pi(&self, x: &[f64]) -> f64 {
        (self.log_density)(x, self.sigma)
    }

    /// The point that lies so many spreads above the mode in every coordinate.
    pub fn out(&self, spreads: f64) -> Vec<f64> {
        self.mode.iter().map(|centre| centre + spreads * self.spread).collect()
    }
}

pub fn normal(x: f64, mean: f64, sd: f64) -> f64 {
    -0.5 * ((x - mean) / sd).powi(2)
}

pub const NORMAL: Exercise = Exercise {
    query: "density=dnorm(x,1,2)",
    log_density: |x, sigma| normal(x[0], 1.0, sigma),
    sigma: 2.0,
    mode: &[1.0],
    spread: 2.0,
    step: 4.8,
};

pub const WELLS: Exercise = Exercise {
    query: "target=wells",
    log_density: |x, sigma| {
        mcmc_lab::math::log_add(normal(x[0], -2.0, sigma), normal(x[0], 2.0, sigma))
    },
    sigma: 0.75,
    mode: &[2.0],
    spread: 2.1,
    step: 4.0,
};

/// Written by its mean of 3 and its standard deviation.
pub const GAMMA: Exercise = Exercise {
    query: "density=dgamma(x,3,1)",
    log_density: |x, sigma| {
        let rate = 3.0 / (sigma * sigma);
        if x[0] > 0.0 { (3.0 * rate - 1.0) * x[0].ln() - rate * x[0] } else { f64::NEG_INFINITY }
    },
    sigma: 1.732_050_807_568_877_2,
    mode: &[2.0],
    spread: 1.7,
    step: 3.5,
};

pub const STUDENT_T: Exercise = Exercise {
    query: "density=dt(x,3,0,0.5)",
    log_density: |x, sigma| -2.0 * (1.0 + (x[0] / sigma).powi(2) / 3.0).ln(),
    sigma: 0.5,
    mode: &[0.0],
    spread: 0.8,
    step: 1.6,
};

pub const BANANA: Exercise = Exercise {
    query: "target=banana",
    log_density: |x, sigma| normal(x[0], 0.0, 1.0) + normal(x[1], x[0] * x[0] - 1.0, sigma),
    sigma: 0.5,
    mode: &[0.0, -1.0],
    spread: 1.0,
    step: 1.3,
};

pub const CAUCHY: Exercise = Exercise {
    query: "density=dcauchy(x,0,1)",
    log_density: |x, sigma| -(1.0 + (x[0] / sigma).powi(2)).ln(),
    sigma: 1.0,
    mode: &[0.0],
    spread: 2.0,
    step: 4.0,
};

pub const LOG_NORMAL: Exercise = Exercise {
    query: "density=dlnorm(x,0,1)",
    log_density: |x, sigma| {
        if x[0] > 0.0 { normal(x[0].ln(), 0.0, sigma) - x[0].ln() } else { f64::NEG_INFINITY }
    },
    sigma: 1.0,
    mode: &[0.4],
    spread: 1.3,
    step: 2.6,
};

pub const EXPONENTIAL: Exercise = Exercise {
    query: "density=dexp(x,2)",
    log_density: |x, sigma| if x[0] > 0.0 { -x[0] / sigma } else { f64::NEG_INFINITY },
    sigma: 0.5,
    mode: &[0.0],
    spread: 0.5,
    step: 1.2,
};

pub const FIVE: [Exercise; 5] = [NORMAL, WELLS, GAMMA, STUDENT_T, BANANA];
