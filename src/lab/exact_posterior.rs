//! What can be worked out without sampling for a model with one or two parameters.

use crate::bins::Range;
use crate::density::Density;
use crate::math;
use crate::model::{Factor, Posterior, Slice};
use crate::reference::{Contours, Marginal, Probe};
use crate::run::Fitting;
use crate::settings::Settings;
use crate::target::Target;
use crate::unknown::Unknown;
use std::rc::Rc;

/// A dearer density could not be integrated in the time allowed.
const DEAREST: usize = 100_000;

pub fn has_exact_form(posterior: &Posterior) -> bool {
    posterior.dimension() <= 2 && posterior.cost() < DEAREST
}

pub struct ExactPosterior {
    /// On the parameters' own scale, with its reference.
    pub target: Target,
    pub slice: Rc<Slice>,
}

impl ExactPosterior {
    pub async fn of(posterior: Rc<Posterior>) -> Result<Self, Unknown> {
        if !has_exact_form(&posterior) {
            return Err(Unknown::TooManyDimensions);
        }
        let fitting = Fitting::new(posterior.clone(), 1).ok_or(Unknown::Unsettled)?;
        let typical = fitting.ready(Settings::default().options()).await.first_start();
        let slice =
            Rc::new(posterior.on_own_scale(Factor::Posterior, &typical[..posterior.dimension()]));
        let target = Target::draft(slice.clone(), 1.0, None)
            .surveyed()
            .await
            .map_err(|_| Unknown::Improper)?;
        target.marginal(0)?;
        Ok(Self { target, slice })
    }

    pub fn marginal(&self, column: usize) -> Result<&Marginal, Unknown> {
        if column < self.target.dimension() {
            self.target.marginal(column)
        } else {
            Err(Unknown::NoTarget)
        }
    }
}

/// Prior, likelihood and posterior, over the same ranges.
pub struct Update {
    pub ranges: [Range; 2],
    /// For one parameter, a curve whose top is at 1. For two, the contours at `HEIGHTS`.
    pub lines: [Vec<Vec<[f64; 2]>>; 3],
}

/// As shares of the highest in view. For a normal, they enclose a half and nine tenths.
const HEIGHTS: [f64; 2] = [0.5, 0.1];

impl Update {
    pub async fn of(posterior: Rc<Posterior>, ranges: [Range; 2]) -> Self {
        let mut lines: [Vec<_>; 3] = Default::default();
        for (lines, factor) in
            lines.iter_mut().zip([Factor::Prior, Factor::Likelihood, Factor::Posterior])
        {
            let slice = posterior.on_own_scale(factor, &[]);
            let probe = Probe::new(&slice, 1.0);
            if posterior.dimension() == 2 {
                // Lines that leave the grid are closed along its edge, which must be out of view.
                let beyond = ranges
                    .map(|(low, high)| (low - 0.04 * (high - low), high + 0.04 * (high - low)));
                *lines = Contours::at_heights(&probe, beyond, &HEIGHTS).await;
                continue;
            }
            let mut points = Vec::new();
            for x in math::spaced(ranges[0], 240) {
                points.push([x, probe.log_pi(&[x])]);
                probe.meter.rest().await;
            }
            let top = points.iter().fold(f64::MIN, |top, point| top.max(point[1]));
            lines.push(points.into_iter().map(|[x, log]| [x, (log - top).exp()]).collect());
        }
        Self { ranges, lines }
    }
}
