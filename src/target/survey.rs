//! Gives a target its truth, or takes it away again.

use super::{DRAWN_AT_ONCE, Target, start};
use crate::reference::{self, Improper, Surveyed, Truth};
use crate::settings::{Error, Settings};
use std::cell::OnceCell;
use std::rc::Rc;

impl Target {
    pub fn needs_survey(&self) -> bool {
        self.truth.absence() == Some(reference::PENDING)
    }

    /// With its truth, or with the word that it could not be worked out.
    pub async fn surveyed(mut self, settings: &Settings) -> Result<Self, Error> {
        if !self.needs_survey() {
            return Ok(self);
        }
        let is_inside = |point: &[f64]| self.log_pi(point).is_finite();
        let start = Some(&self.own_start[..]).filter(|start| is_inside(start));
        let (truth, typical) = match Truth::by_integration(&self.probe(), start).await {
            Surveyed::Checked(truth, typical) => (truth, Some(typical)),
            Surveyed::Unsettled { bulks, typical } => {
                let Some(point) = start.or(typical.as_deref().filter(|typical| is_inside(typical)))
                else {
                    return Err(self.refusal(settings, Improper::Empty).await);
                };
                let bulks =
                    bulks.unwrap_or_else(|| start::surroundings(&*self.density, self.beta, point));
                (Truth::absent_around(&bulks, reference::UNSETTLED), typical)
            }
            Surveyed::Improper(improper) => return Err(self.refusal(settings, improper).await),
        };
        if !self.is_scouted {
            let middle = |axis: usize| truth.marginal(axis).median();
            let median: Option<Vec<f64>> = (0..self.dimension()).map(middle).collect();
            // The median keeps clear of poles, but a ring has it in its hole.
            let level =
                typical.as_ref().map_or(f64::NEG_INFINITY, |typical| self.log_pi(typical) - 1e3);
            let median = median.filter(|median| self.log_pi(median) > level);
            let mut starts = median.into_iter().chain(typical).chain([self.own_start.clone()]);
            match starts.find(|point| is_inside(point)) {
                Some(start) => self.own_start = start,
                None => return Err(self.refusal(settings, Improper::Empty).await),
            }
        }
        (self.truth, self.is_scouted, self.relief) = (truth, true, Rc::default());
        if self.dimension() > 1 && self.density.cost() > DRAWN_AT_ONCE {
            self.relief = Rc::new(OnceCell::from(self.make_relief().await));
        }
        Ok(self)
    }

    /// The same target on the same bins, with nothing called true.
    pub fn without_truth(&self, reason: &'static str) -> Self {
        Self { truth: Truth::absent(self.truth.bins(), reason), ..self.clone() }
    }
}
