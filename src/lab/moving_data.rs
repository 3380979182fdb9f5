//! A point of a model's data, dragged to a new place.

use super::Lab;
use crate::language::distributions::Support;
use crate::settings::Change;

impl Lab {
    /// The change that gives one of the rows shown this outcome, as it is plotted, and perhaps this
    /// predictor. An outcome stops at the edge of its support.
    pub fn with_point_at(
        &self,
        row: usize,
        predictor: Option<f64>,
        outcome: f64,
    ) -> Option<Change> {
        let observed = self.rows()[0].posterior()?.observed()?;
        let trials = *observed.trials.get(row)?;
        let outcome = match observed.support {
            Support::Binary | Support::Successes => (outcome * trials).round().clamp(0.0, trials),
            Support::Count => outcome.round().max(0.0),
            Support::Real | Support::Between => outcome,
            support => Some(outcome)
                .filter(|&outcome| outcome > 0.0 && (support != Support::Unit || outcome < 1.0))?,
        };
        let moves =
            [observed.place(1, row).zip(Some(outcome)), observed.place(0, row).zip(predictor)];
        self.settings.with_data(&moves.into_iter().flatten().collect::<Vec<_>>())
    }
}
