//! `estimate`: the mean of a function of the draws, and its exact value where that can be found.

use super::Window;
use super::exact_posterior::ExactPosterior;
use super::plan::PlannedRow;
use crate::density::Density;
use crate::diagnostics::{self, Chains, Ranked};
use crate::draws::Snapshot;
use crate::finite::Finite;
use crate::math;
use crate::model::Estimand;
use crate::reference::{Distribution, Probe, Reference};
use crate::run::Row;
use crate::settings::{Error, Key, Settings};
use crate::task::Effort;
use crate::text;
use crate::unknown::{Known, Unknown};
use std::cell::Cell;
use std::rc::Rc;

/// Of the running mean.
const POINTS: usize = 200;

/// `None` if nothing is asked.
pub fn estimand(settings: &Settings, row: &Row) -> Result<Option<Estimand>, Error> {
    if !settings.is_set(Key::Estimate) {
        return Ok(None);
    }
    let typed = settings.text(Key::Estimate);
    let names: Vec<&str> = row.draws().columns.iter().map(|column| &column.name[..]).collect();
    Estimand::read(typed, &names).map(Some).map_err(|mistake| Error {
        position: Some(typed[..mistake.at].chars().count()),
        ..settings.refuse(Key::Estimate, &mistake.reason)
    })
}

pub struct Estimate {
    pub window: Window,
    pub is_condition: bool,
    /// Of all chains together.
    pub counted: usize,
    pub value: Known,
    pub mcse: Known,
    /// The 5% and 95% points of the function itself.
    pub interval: Option<(f64, f64)>,
    /// The mean of all chains up to each of some draws.
    pub running: Vec<[f64; 2]>,
}

impl Estimate {
    pub fn of(row: &Row, estimand: Estimand) -> impl Future<Output = Self> + use<> {
        let (draws, window) = (row.draws(), Window::of(row));
        let (kept, are_independent) = (draws.window(), draws.are_independent);
        let snapshot = |&column: &usize| -> Snapshot {
            if !are_independent {
                return draws.snapshot(column);
            }
            let values: Vec<f64> =
                kept.clone().map(|draw| draws.chains[0].value(draw, column)).collect();
            Box::new(|| Chains { length: values.len(), values })
        };
        let snapshots: Vec<Snapshot> = estimand.columns.iter().map(snapshot).collect();
        let are_finite = estimand.columns.iter().all(|&column| draws.columns[column].is_finite);
        let too_few = if kept.clone().count() < crate::draws::FEWEST_JUDGED {
            Unknown::TooFewDraws
        } else {
            Unknown::Constant
        };
        async move {
            let (columns, mut effort) = (
                snapshots.into_iter().map(|take| take()).collect::<Vec<Chains>>(),
                Effort::default(),
            );
            let (mut series, mut point) =
                (Chains { values: Vec::new(), length: columns[0].length }, Vec::new());
            for draw in (0..columns[0].values.len()).filter(|_| are_finite) {
                point.clear();
                point.extend(columns.iter().map(|column| column.values[draw]));
                series.values.push(estimand.of(&point));
                effort.spend(estimand.cost()).await;
            }
            let (counted, mean) = (series.values.len(), math::mean(&series.values));
            let value = match mean.is_finite() {
                true => Ok(mean),
                false if kept.is_empty() => Err(Unknown::NoDraws),
                false => Err(Unknown::Undefined),
            };
            let is_condition = estimand.is_condition;
            let mut estimate = Self {
                window,
                is_condition,
                counted,
                value,
                mcse: value,
                interval: None,
                running: Vec::new(),
            };
            if value.is_ok() {
                let ess = if are_independent {
                    Some(counted as f64)
                } else {
                    diagnostics::ess_mean(&series).await
                };
                estimate.mcse = ess
                    .map(|ess| (math::variance(&series.values) / ess).sqrt())
                    .filter(|&mcse| mcse > 0.0)
                    .ok_or(too_few);
                estimate.running = running_mean(&series, kept.start);
            }
            if value.is_ok() && !is_condition {
                let ranked = Ranked::new(&series).await;
                estimate.interval = ranked.quantile(0.05).zip(ranked.quantile(0.95));
            }
            estimate
        }
    }
}

/// `skipped` draws came before these.
fn running_mean(series: &Chains, skipped: u64) -> Vec<[f64; 2]> {
    let (stride, chains) =
        (series.length.div_ceil(POINTS).next_power_of_two(), series.iter().len());
    let (mut means, mut sum) = (Vec::new(), 0.0);
    for draw in 1..=series.length {
        sum += series.iter().map(|chain| chain[draw - 1]).sum::<f64>();
        if draw % stride == 0 || draw == series.length {
            means.push([skipped as f64 + draw as f64, sum / (draw * chains) as f64]);
        }
    }
    means
}

/// A target times a weight that depends on the function.
struct Weighted<'a> {
    distribution: &'a dyn Distribution,
    beta: f64,
    estimand: &'a Estimand,
    /// From a point of the target to the values of the function's columns.
    values: &'a dyn Fn(&[f64]) -> Vec<f64>,
    weight: fn(f64) -> f64,
    /// The highest log that was met where the weight is not vast, and where it is.
    highest: [Cell<f64>; 2],
}

/// An integral that rests on weights above this ends only because they overflow.
const VAST: f64 = 1e100;

impl Density for Weighted<'_> {
    fn dimension(&self) -> usize {
        self.distribution.dimension()
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        let weight = (self.weight)(self.estimand.of(&(self.values)(x)));
        let log = self.beta * self.distribution.log_p(x) + weight.ln();
        let highest = &self.highest[usize::from(weight > VAST)];
        if log.is_finite() {
            highest.set(highest.get().max(log));
        }
        log
    }

    fn cost(&self) -> usize {
        100 + self.distribution.cost() + self.estimand.cost()
    }
}

impl Distribution for Weighted<'_> {
    fn landmarks(&self) -> Vec<f64> {
        self.distribution.landmarks()
    }

    fn signs(&self, x: &[f64], values: &mut Vec<f64>) {
        self.distribution.signs(x, values);
        self.estimand.add_signs(&(self.values)(x), values);
    }

    fn components(&self, x: &[f64], values: &mut Vec<f64>) {
        self.distribution.components(x, values);
    }

    fn rounding_error(&self, x: &[f64]) -> f64 {
        self.beta * self.distribution.rounding_error(x)
    }
}

/// `matched` has the column of each of the target's coordinates.
pub async fn exact_estimate(row: PlannedRow, matched: Vec<usize>, estimand: Estimand) -> Known {
    if let Some(fitting) = row.fitting() {
        let exact = ExactPosterior::of(fitting.posterior.clone()).await?;
        let slice = exact.slice.clone();
        let values = |x: &[f64]| {
            let all = slice.reported(x);
            estimand.columns.iter().map(|&column| all[column]).collect()
        };
        return by_integration(&exact.target, &estimand, &values).await;
    }
    let axis = |column: &usize| matched.iter().position(|matched| matched == column);
    let axes: Vec<usize> =
        estimand.columns.iter().map(axis).collect::<Option<_>>().ok_or(Unknown::NoTarget)?;
    let subject: Rc<_> = row.subject.clone().ok_or(Unknown::NoTarget)?;
    let reference = subject.reference()?;
    if subject.of_kind::<Finite>().is_some() {
        let states = reference.marginal(0).mass.iter().enumerate().filter(|state| *state.1 > 0.0);
        let mean: f64 = states.map(|(state, share)| share * estimand.of(&[state as f64])).sum();
        return Some(mean).filter(|mean| mean.is_finite()).ok_or(Unknown::Undefined);
    }
    let target =
        row.target().filter(|target| target.dimension() <= 2).ok_or(Unknown::TooManyDimensions)?;
    by_integration(target, &estimand, &|x| axes.iter().map(|&axis| x[axis]).collect()).await
}

/// The positive and the negative part are integrated apart. As a check that no region was missed,
/// the masses where the function is positive and where it is not must add up to the whole.
async fn by_integration(
    target: &crate::target::Target,
    estimand: &Estimand,
    values: &dyn Fn(&[f64]) -> Vec<f64>,
) -> Known {
    let distribution = &*target.density;
    let whole =
        Reference::log_mass(&Probe::new(distribution, target.beta), target.own_start()).await?;
    let share = async |weight: fn(f64) -> f64| -> Known {
        let weighted = Weighted {
            distribution,
            beta: target.beta,
            estimand,
            values,
            weight,
            highest: [f64::NEG_INFINITY; 2].map(Cell::new),
        };
        let log = Reference::log_mass(&Probe::new(&weighted, 1.0), target.own_start()).await?;
        let [usual, vast] = weighted.highest.map(Cell::into_inner);
        if vast > usual - 40.0 { Err(Unknown::Unsettled) } else { Ok((log - whole).exp()) }
    };
    let digits = if target.dimension() == 1 { 7 } else { 4 };
    let above = share(|value| f64::from(value > 0.0)).await?;
    // A square is zero at one point, which only one of the methods may find.
    let is_all_above = !estimand.is_condition && above > 1.0 - 10f64.powi(-digits);
    let below = if is_all_above { 0.0 } else { share(|value| f64::from(value <= 0.0)).await? };

    if (above + below - 1.0).abs() > 10f64.powi(1 - digits) {
        return Err(Unknown::Unsettled);
    } else if estimand.is_condition && above * below == 0.0 {
        // That no such place was found does not show that there is none.
        return Err(Unknown::Unsettled);
    } else if estimand.is_condition {
        return Ok(text::round_to_digits(above / (above + below), digits));
    }
    let (positive, negative) =
        (share(|value| value.max(0.0)).await?, share(|value| (-value).max(0.0)).await?);
    Ok(text::round_to(positive - negative, 10f64.powi(1 - digits) * (positive + negative)))
}
