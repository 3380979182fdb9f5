//! The distributions to sample: one file each, and the table of them.

mod banana;
mod coin;
mod donut;
pub mod finite;
pub mod formula;
mod funnel;
mod mean_spread;
mod mixture;
mod normal;
mod squiggle;
mod wells;

use crate::math::Real;
use crate::settings::{Error, Key, Settings, number};
use crate::text;
use crate::truth::{Marginal, Truth};
use finite::Finite;

pub struct TargetKind {
    pub name: &'static str,
    pub label: &'static str,
    build: fn(&Settings) -> Result<Box<dyn Density>, Error>,
}

pub static TARGETS: &[TargetKind] = &[
    TargetKind { name: "wells", label: "Two wells", build: wells::build },
    TargetKind { name: "normal", label: "Normal", build: normal::build },
    TargetKind { name: "finite", label: "Finite chain", build: finite::build },
    TargetKind { name: "banana", label: "Banana", build: |_| Ok(Box::new(banana::Banana)) },
    TargetKind { name: "donut", label: "Donut", build: |_| Ok(Box::new(donut::Donut)) },
    TargetKind { name: "funnel", label: "Funnel", build: |_| Ok(Box::new(funnel::Funnel)) },
    TargetKind { name: "squiggle", label: "Squiggle", build: |_| Ok(Box::new(squiggle::Squiggle)) },
    TargetKind {
        name: "mixture",
        label: "Mixture of three",
        build: |_| Ok(Box::new(mixture::Mixture)),
    },
    TargetKind { name: "coin", label: "A coin's bias", build: coin::build },
    TargetKind {
        name: "mean-spread",
        label: "Mean and spread",
        build: |_| Ok(Box::new(mean_spread::MeanSpread)),
    },
    TargetKind { name: "formula", label: "Your formula", build: formula::build },
];

/// A density p at β = 1. Only the first three methods are needed; the rest is worked out
/// numerically unless a target knows better.
pub trait Density {
    fn dimension(&self) -> usize;

    /// NaN or −∞ outside the support.
    fn log_p(&self, x: &[f64]) -> f64;

    /// Writes the gradient of log p, and returns log p.
    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64;

    fn start(&self) -> Option<Vec<f64>> {
        None
    }

    /// What the first two coordinates are called.
    fn names(&self) -> [&'static str; 2] {
        ["x", "y"]
    }

    /// Places near which a narrow peak or the edge of the support may lie.
    fn landmarks(&self) -> Vec<f64> {
        Vec::new()
    }

    /// A range that plots keep to while it fits, so that axes hold still under a slider.
    fn frame(&self) -> Option<(f64, f64)> {
        None
    }

    /// The marginals of the first two coordinates. Any further ones are like the second.
    fn marginals(&self, _beta: f64) -> Option<[Marginal; 2]> {
        None
    }

    /// The mean and standard deviation at β = 1 of one coordinate given the rest, if it is normal.
    fn conditional(&self, _x: &[f64], _coordinate: usize) -> Option<(f64, f64)> {
        None
    }

    /// Where a crossing between two modes begins, and the point that it has to pass.
    fn crossing(&self) -> Option<(f64, f64)> {
        None
    }

    /// Why a run can look converged here when it is not.
    fn pitfall(&self) -> Option<&'static str> {
        None
    }

    fn lanes(&self) -> Option<Lanes> {
        None
    }

    fn finite(&self) -> Option<&Finite> {
        None
    }
}

/// A one-dimensional log-density for inner loops, on one number or on several at once.
pub trait Curve<R: Real>: Copy {
    /// β log p.
    fn log_pi(self, beta: R, x: R) -> R;
}

/// The targets that have such a form.
#[derive(Clone, Copy)]
pub enum Lanes {
    Normal(normal::Standard),
    Wells(wells::Wells),
}

impl Curve<f64> for &dyn Density {
    #[inline(always)]
    fn log_pi(self, beta: f64, x: f64) -> f64 {
        beta * self.log_p(&[x])
    }
}

/// π ∝ p^β, and what is known about it.
pub struct Target {
    pub density: Box<dyn Density>,
    pub beta: f64,
    pub truth: Truth,
}

impl Target {
    pub fn new(settings: &Settings) -> Result<Self, Error> {
        let kind = TARGETS.iter().find(|kind| settings.target_is(kind.name)).unwrap_or(&TARGETS[0]);
        let density = (kind.build)(settings)?;
        let beta = if density.finite().is_some() { 1.0 } else { settings.number(Key::Beta) };
        let truth = Truth::of(&*density, beta).map_err(|reason| match settings.formula() {
            Some(_) => settings.refuse_formula(reason),
            None => settings.refuse(Key::Beta, reason),
        })?;
        Ok(Self { density, beta, truth })
    }

    pub fn dimension(&self) -> usize {
        self.density.dimension()
    }

    /// log π, up to a constant.
    #[inline(always)]
    pub fn log_pi(&self, x: &[f64]) -> f64 {
        self.beta * self.density.log_p(x)
    }

    pub fn name(&self, coordinate: usize) -> String {
        match self.dimension() {
            1 | 2 => self.density.names()[coordinate].into(),
            _ => format!("x{}", text::subscript(coordinate + 1)),
        }
    }

    /// Where chain 1 starts. Coordinates that `start` leaves out keep the target's own.
    pub fn start(&self, settings: &Settings) -> Result<Vec<f64>, Error> {
        let mut start = self.truth.start.clone();
        if !settings.is_set(Key::Start) {
            return Ok(start);
        }
        let refuse = |reason: &str| settings.refuse(Key::Start, reason);
        let typed = settings.text(Key::Start);
        let given = match number::read_small(typed).filter(|_| start.len() == 1) {
            Some(single) => Some(vec![single]),
            None => number::read_list(typed).ok(),
        };
        let fits = |given: &Vec<f64>| {
            (1..=start.len()).contains(&given.len()) && given.iter().all(|x| x.abs() <= 1e12)
        };
        let given = given.filter(fits).ok_or_else(|| match start.len() {
            1 => refuse("use one number, from −10¹² to 10¹²."),
            most => refuse(&format!("use up to {most} numbers, such as 1, 2, from −10¹² to 10¹².")),
        })?;
        start[..given.len()].copy_from_slice(&given);
        match self.density.finite() {
            _ if self.log_pi(&start).is_finite() => Ok(start),
            Some(chain) => Err(refuse(&format!("use a state from 1 to {}.", chain.states))),
            None => {
                Err(refuse("the density is zero or undefined there; start inside its support."))
            }
        }
    }

    /// The `index`th of a fixed sequence of points spread over the target, for further chains.
    pub fn spread_out(&self, index: usize) -> Vec<f64> {
        if let Some(chain) = self.density.finite() {
            return vec![(chain.states - index % chain.states) as f64];
        }
        // Both ends first, then into the gaps. Golden-ratio shifts keep coordinates out of step.
        let along = [0.0, 1.0, 0.25, 0.75, 0.125, 0.875, 0.375, 0.625, 0.5, 0.0625][index % 10];
        let coordinate = |axis: usize| {
            let (low, high) = self.truth.marginal(axis).bulk;
            let share = if axis == 0 {
                along
            } else {
                (0.618_034 * ((index + 1) * (axis + 1)) as f64).fract()
            };
            text::round_to(low + share * (high - low), (high - low) / 100.0)
        };
        let mut point: Vec<f64> = (0..self.dimension()).map(coordinate).collect();
        for _ in 0..60 {
            if self.log_pi(&point).is_finite() {
                return point;
            }
            point
                .iter_mut()
                .zip(&self.truth.start)
                .for_each(|(x, start)| *x = 0.7 * *x + 0.3 * start);
        }
        self.truth.start.clone()
    }
}
