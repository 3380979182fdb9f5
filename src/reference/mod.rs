//! What is true of a target, whatever the sampler does: marginals, moments and modes. A figure is a
//! closed form, or two methods agree on it, or it is absent.

mod agreement;
mod contours;
mod distribution;
mod hints;
mod integral;
mod line;
mod marginal;
mod probe;
mod simplex;
mod survey;
mod witness;

pub use contours::Contours;
pub use distribution::Distribution;
pub use integral::Endless;
pub use line::Line;
pub use marginal::{Marginal, Mode};
pub use probe::Probe;
pub use survey::seems_proper;

use crate::bins::Range;
use crate::scout::outline;
use crate::unknown::{Known, Unknown};
use hints::Hints;
use integral::{Curve, Failure, Integral};

#[derive(Clone)]
pub struct Reference {
    marginals: Vec<Marginal>,
    /// For a continuous target in one dimension.
    pub line: Option<std::rc::Rc<Line>>,
    /// The log of the normalising constant, if it was found by integration.
    log_z: Option<f64>,
}

/// Why a formula is no distribution.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Improper {
    /// No place was found where the density is positive.
    Empty,
    /// Its mass is infinite, for this reason along this axis.
    Endless(usize, Endless),
}

/// What integration made of a density.
pub enum Surveyed {
    /// With a point at which much of the mass lies.
    Checked(Reference, Vec<f64>),
    /// Where the mass seems to lie, and a point in it, as far as either method got.
    Unsettled {
        bulks: Option<Vec<Range>>,
        typical: Option<Vec<f64>>,
    },
    Improper(Improper),
}

impl Reference {
    /// From marginals that have closed forms.
    pub fn exact(marginals: Vec<Marginal>) -> Self {
        Self { marginals, line: None, log_z: None }
    }

    /// `start` is a point of the support, if one is known.
    pub async fn by_integration(probe: &Probe<'_>, start: Option<&[f64]>) -> Surveyed {
        let mut surveyed = Self::survey(probe, start).await;
        if let Surveyed::Checked(_, typical) | Surveyed::Unsettled { typical: Some(typical), .. } =
            &mut surveyed
        {
            hints::move_into_support(probe, typical).await;
        }
        surveyed
    }

    /// The log of the normalising constant, if both methods agree on it. `place` is worth a look.
    pub async fn log_mass(probe: &Probe<'_>, place: &[f64]) -> Known {
        match Self::integrals(probe, Some(place)).await {
            _ if probe.meter.is_spent() => Err(Unknown::Unsettled),
            [Ok(first), Ok(second)] if agreement::masses_agree(&first.own, &second.own) => {
                Ok(first.own.log)
            }
            [Err(Failure::Empty), Err(Failure::Empty)] => Ok(f64::NEG_INFINITY),
            [Err(Failure::Endless(..)), Err(Failure::Endless(..))] => Err(Unknown::NoMean),
            _ => Err(Unknown::Unsettled),
        }
    }

    async fn integrals(probe: &Probe<'_>, start: Option<&[f64]>) -> [Result<Integral, Failure>; 2] {
        let mut hints = gather_hints(probe, start).await;
        let mut results = survey::twice(probe, &hints).await;
        if probe.dimension == 2 && !agreement::is_full(&results) && hints.add_grid(&results) {
            let again = survey::twice(probe, &hints).await;
            if !probe.meter.is_spent() {
                results = again;
            }
        }
        results
    }

    async fn survey(probe: &Probe<'_>, start: Option<&[f64]>) -> Surveyed {
        let results = Self::integrals(probe, start).await;
        if let [Ok(first), Ok(second)] = &results
            && let Some(reference) = Self::checked(probe, [first, second]).await
        {
            return Surveyed::Checked(reference, first.centres[..probe.dimension].to_vec());
        }
        match results {
            [Ok(first), _] => rough_guess(&first, 0, probe.dimension),
            [_, Ok(second)] => rough_guess(&second, probe.dimension - 1, probe.dimension),
            [Err(Failure::Unknown(_, place)), _] => Surveyed::Unsettled {
                bulks: None,
                typical: Some(place[..probe.dimension].to_vec()),
            },
            _ if probe.meter.is_spent() => Surveyed::Unsettled { bulks: None, typical: None },
            [Err(Failure::Empty), Err(Failure::Empty)] if start.is_none() => {
                Surveyed::Improper(Improper::Empty)
            }
            [Err(Failure::Endless(first, _)), Err(Failure::Endless(second, _))] => {
                let is_second_clearer = first == Endless::Across && probe.dimension == 2;
                Surveyed::Improper(if is_second_clearer {
                    Improper::Endless(1, second)
                } else {
                    Improper::Endless(0, first)
                })
            }
            _ => Surveyed::Unsettled { bulks: None, typical: None },
        }
    }

    async fn checked(probe: &Probe<'_>, [first, second]: [&Integral; 2]) -> Option<Self> {
        if !agreement::masses_agree(&first.own, &second.own) {
            return None;
        }
        let (log_z, frame, meter) = (first.own.log, probe.distribution.frame(), &probe.meter);
        let mut reference = Self { marginals: Vec::new(), line: None, log_z: Some(log_z) };
        if probe.dimension == 1 {
            let (curve, log_pi) = (first.curve()?, |x: f64| probe.log_pi(&[x]));
            let outline = outline::find(&log_pi, &first.breaks, meter).await;
            let line = Line::new(outline, log_z, &|share| curve.quantile(share));
            let (moments, density) =
                (agreement::moments(&first.own, &second.own, 1), |x| line.density(log_pi(x)));
            reference
                .marginals
                .push(Marginal::of_curve(&curve, &line, &density, moments, frame, meter).await);
            reference.line = Some(line.into());
        } else {
            for (own, check) in [(first, second), (second, first)] {
                let curve: Curve = own.curve()?;
                let outline = outline::find(&|x| curve.density(x).ln(), &own.breaks, meter).await;
                let line = Line::new(outline, 0.0, &|share| curve.quantile(share));
                let (moments, density) =
                    (agreement::moments(&own.own, &check.other, 2), |x| curve.density(x));
                reference
                    .marginals
                    .push(Marginal::of_curve(&curve, &line, &density, moments, frame, meter).await);
            }
        }
        (!meter.is_spent()).then_some(reference)
    }

    pub fn marginal(&self, coordinate: usize) -> &Marginal {
        &self.marginals[coordinate.min(self.marginals.len() - 1)]
    }

    pub fn is_by_integration(&self) -> bool {
        self.log_z.is_some()
    }
}

async fn gather_hints(probe: &Probe<'_>, start: Option<&[f64]>) -> Hints {
    let landmarks = probe.distribution.landmarks();
    if probe.dimension == 2 {
        let seen = [0, 1].map(|axis| start.iter().map(|start| start[axis]).collect());
        return Hints::gather(probe, seen).await;
    }
    // On a line, a dense blind search is cheap too.
    let outline = outline::find(&|x| probe.log_pi(&[x]), &landmarks, &probe.meter).await;
    let dense = outline.points.iter().map(|point| point.0).step_by(2).collect();
    let mut hints = Hints::gather(probe, [dense, Vec::new()]).await;
    hints.places[0] = start.unwrap_or_default().to_vec();
    let inner_peaks = outline.peaks.iter().filter(|peak| !peak.on_edge);
    let is_new = |peak: &&outline::Peak| {
        hints.breaks[0].iter().all(|known| (known - peak.x).abs() > 0.5 * peak.width)
    };
    let peaks: Vec<f64> = inner_peaks.filter(is_new).map(|peak| peak.x).collect();
    hints.breaks[0].extend(peaks);
    hints
}

/// From one method alone, along `axis`: good enough for a plot's range and a chain's start.
fn rough_guess(integral: &Integral, axis: usize, dimension: usize) -> Surveyed {
    let in_order = |own: Range, other: Range| if axis == 0 { [own, other] } else { [other, own] };
    let (other, reach) = (integral.other.mean, 3.0 * integral.other.deviation);
    let bulks = integral.curve().map(|curve| {
        in_order((curve.quantile(0.01), curve.quantile(0.99)), (other - reach, other + reach))
            [..dimension]
            .to_vec()
    });
    let typical = [integral.centres[axis], integral.centres[1 - axis]][..dimension].to_vec();
    let is_usable = |bulks: &Vec<Range>| bulks.iter().all(|(low, high)| (high - low).is_normal());
    Surveyed::Unsettled { bulks: bulks.filter(is_usable), typical: Some(typical) }
}
