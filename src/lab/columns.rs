//! The diagnostics of all the columns of a row: when they are worked out, and which are worst.

use super::Needs;
use super::estimates::{Details, EssOf, MeanError, RankSummary, least};
use crate::diagnostics::{GOOD_ESS, GOOD_RHAT};
use crate::math;
use crate::run::Row;
use crate::task::{Batch, Job, Task};

/// More columns than this are listed from the worst.
const MANY: usize = 8;
/// Unless they are a model's, and none misses a good ESS or R-hat by this factor.
const FAR_FROM_GOOD: f64 = 4.0;

/// The figures that rest on the draws alone.
#[derive(Default)]
pub struct Estimates {
    /// One of each for every column.
    pub mean_errors: Batch<MeanError>,
    pub ranks: Batch<RankSummary>,
    /// Of the column shown.
    pub details: Job<Details>,
    /// The columns from the worst, and the length of the run when they were put so.
    order: Option<(Vec<usize>, u64)>,
    is_in_own_order: bool,
}

impl Estimates {
    /// The column that has the least ESS; one that has none counts as least of all.
    pub fn slowest(&self) -> Option<(usize, &MeanError)> {
        let ess = |error: &MeanError| error.ess.unwrap_or(0.0);
        self.mean_errors.all().enumerate().min_by(|a, b| ess(a.1).total_cmp(&ess(b.1)))
    }

    /// The column on which the chains agree least; one that has no R-hat counts as worst.
    pub fn least_agreed(&self) -> Option<(usize, &RankSummary)> {
        let rhat = |ranks: &RankSummary| ranks.rhat.unwrap_or(f64::INFINITY);
        self.ranks.all().enumerate().max_by(|a, b| rhat(a.1).total_cmp(&rhat(b.1)))
    }

    /// The least of a column's effective sample sizes that are known.
    pub fn least_ess(&self, column: usize) -> Option<(EssOf, f64)> {
        let of_mean = self.mean_errors.get(column)?.ess.ok().map(|ess| (EssOf::Mean, ess));
        least(of_mean.into_iter().chain(self.ranks.get(column).and_then(|ranks| ranks.rank_ess)))
    }

    /// Every column, from the worst if there are many and that is known; and whether it is so.
    pub fn order(&self, columns: usize) -> (Vec<usize>, bool) {
        match &self.order {
            Some((order, _)) if !self.is_in_own_order => (order.clone(), true),
            _ => ((0..columns).collect(), false),
        }
    }

    /// In a growing run the rows move only as often as its length doubles, so that they can be read.
    fn put_in_order(&mut self, row: &Row, is_growing: bool) {
        let Some(length) =
            self.mean_errors.last().and(self.ranks.last()).map(|ranks| ranks.window.length)
        else {
            return;
        };
        let is_due = |then: u64| if is_growing { length >= 2 * then } else { length != then };
        if row.draws().columns.len() <= MANY
            || self.order.as_ref().is_some_and(|order| !is_due(order.1))
        {
            return;
        }
        let merit =
            |(column, ranks): (usize, &RankSummary)| match (self.least_ess(column), ranks.rhat) {
                (Some((_, ess)), Ok(rhat)) => {
                    -(GOOD_ESS / ess).max((rhat - 1.0) / (GOOD_RHAT - 1.0))
                }
                // A column that never changes is not at fault, unlike chains that each stand apart.
                _ if ranks.interval.is_ok_and(|(low, high)| low == high) => 0.0,
                _ => f64::NEG_INFINITY,
            };
        let merits: Vec<f64> = self.ranks.all().enumerate().map(merit).collect();
        self.is_in_own_order =
            row.posterior().is_some() && merits.iter().all(|&merit| merit > -FAR_FROM_GOOD);
        self.order =
            Some((math::sorted(&merits).iter().map(|entry| entry.1 as usize).collect(), length));
    }

    /// Starts what is missing; with `renew`, what is outdated too.
    pub(super) fn plan(
        &mut self,
        row: &Row,
        column: usize,
        needs: Needs,
        renew: bool,
        is_growing: bool,
    ) {
        let (columns, will_do) =
            (0..row.draws().columns.len(), |length: u64| !renew || length == row.length());
        if !self.mean_errors.last().is_some_and(|error| will_do(error.length))
            && !self.mean_errors.is_running()
        {
            self.mean_errors.start(columns.clone().map(|column| MeanError::of(row, column)));
        }
        self.put_in_order(row, is_growing);

        let detailed = needs.among(Needs::OF_DETAILS);
        if self.details.result.as_ref().is_some_and(|details| details.needs != detailed) {
            self.details = Job::default();
        }
        let ranked_at = self.ranks.last().map(|ranks| ranks.window.length);
        let detailed_at = self.details.result.as_ref().map(|details| details.window.length);
        let needs_ranks = row.draws().chains.len() > 1 || needs.has(Needs::ALL_COLUMNS);
        let mut wants_ranks = needs_ranks && !ranked_at.is_some_and(will_do);
        let mut wants_details = detailed != Needs::NOTHING && !detailed_at.is_some_and(will_do);
        // Each sorts a copy of all the kept draws, so in a growing run they take turns.
        if is_growing && wants_ranks && wants_details && ranked_at.and(detailed_at).is_some() {
            let are_idle = !self.ranks.is_running() && !self.details.is_running();
            wants_ranks = are_idle && ranked_at <= detailed_at;
            wants_details = are_idle && !wants_ranks;
        }
        if wants_ranks && !self.ranks.is_running() {
            self.ranks.start(columns.map(|column| RankSummary::of(row, column)));
        }
        if wants_details && !self.details.is_running() {
            self.details.start(Details::of(row, column, detailed));
        }
    }

    /// Brings every column's figures up to date, at once.
    pub(super) fn finish(&mut self, row: &Row) {
        let columns = 0..row.draws().columns.len();
        if self.mean_errors.last().is_none_or(|error| error.length != row.length()) {
            self.mean_errors.start(columns.clone().map(|column| MeanError::of(row, column)));
            while self.mean_errors.work().is_some() {}
        }
        if self.ranks.last().is_none_or(|ranks| ranks.window.length != row.length()) {
            self.ranks.start(columns.map(|column| RankSummary::of(row, column)));
            while self.ranks.work().is_some() {}
        }
    }

    /// Drops the calculations that are under way, and their copies of the draws.
    pub(super) fn cancel(&mut self) {
        self.mean_errors.cancel();
        self.ranks.cancel();
        self.details.cancel();
    }
}
