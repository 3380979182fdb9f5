//! The background calculations that only a model has.

use super::Needs;
use super::exact_posterior::{ExactPosterior, Update, has_exact_form};
use crate::bins::{Range, steady_range};
use crate::density::Density;
use crate::math;
use crate::model::Prior;
use crate::run::Row;
use crate::task::Job;
use crate::unknown::Unknown;

/// A prior that is more than so many times as wide as the posterior is left to run off the plot.
const WIDEST_PRIOR: f64 = 8.0;

#[derive(Default)]
pub struct OfModel {
    pub prior: Job<Option<Prior>>,
    pub exact: Job<Result<ExactPosterior, Unknown>>,
    pub update: Job<Update>,
    /// What the latest of those is for.
    ranges: Option<[Range; 2]>,
}

impl OfModel {
    pub fn prior(&self) -> Option<&Prior> {
        self.prior.result.as_ref()?.as_ref()
    }

    pub fn exact(&self) -> Result<&ExactPosterior, Unknown> {
        self.exact.result.as_ref().ok_or(Unknown::Pending)?.as_ref().map_err(|&why| why)
    }

    pub(super) fn plan(&mut self, row: &Row, needs: Needs, is_settled: bool) {
        let Some(posterior) = row.posterior().cloned() else { return };
        if needs.has(Needs::PRIOR.and(Needs::UPDATE)) && !self.prior.was_started() {
            let posterior = posterior.clone();
            self.prior.start(async move { posterior.prior().await });
        }
        if !has_exact_form(&posterior) || row.is_hidden {
            self.exact.result = Some(Err(Unknown::NoTarget));
            return;
        }
        if needs.has(Needs::EXACT) && !self.exact.was_started() {
            self.exact.start(ExactPosterior::of(posterior.clone()));
        }
        if needs.has(Needs::UPDATE) && is_settled && self.prior.result.is_some() {
            let ranges =
                [0, posterior.dimension() - 1].map(|column| self.range_with_prior(row, column));
            if self.ranges.replace(ranges) != Some(ranges) {
                self.update.start(Update::of(posterior, ranges));
            }
        }
    }

    /// The draws with room about them for the likelihood, and most of the prior if that is not far wider.
    fn range_with_prior(&self, row: &Row, column: usize) -> Range {
        let (low, high) = row.draws().columns[column].bins.range();
        let (width, draws) = (high - low, self.prior().map_or(&[][..], |prior| &prior.draws));
        let order = math::sorted(
            &draws
                .iter()
                .take(400)
                .map(|draw| draw[column])
                .filter(|x| x.is_finite())
                .collect::<Vec<f64>>(),
        );
        let at = |share: f64| {
            order.get((share * (order.len() as f64 - 1.0)) as usize).map(|entry| entry.0)
        };
        let reach = 0.5 * (WIDEST_PRIOR - 1.0) * width;
        let from = at(0.01)
            .filter(|&from| from > low - reach)
            .map_or(low - 0.3 * width, |from| from.min(low));
        let to =
            at(0.99).filter(|&to| to < high + reach).map_or(high + 0.3 * width, |to| to.max(high));
        let is_a_share =
            at(0.0) >= Some(0.0) && at(1.0) <= Some(1.0) && low >= 0.0 && to - from > 0.4;
        if is_a_share {
            (0.0, 1.0)
        } else {
            steady_range(
                (if low >= 0.0 && at(0.0) >= Some(0.0) { from.max(0.0) } else { from }, to),
                None,
            )
        }
    }
}
