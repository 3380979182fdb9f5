//! Gives a target its truth, or takes it away again.

use super::{DRAWN_AT_ONCE, Target, start};
use crate::bins::Bins;
use crate::reference::{Improper, Reference, Surveyed};
use crate::unknown::Unknown;
use std::cell::OnceCell;
use std::rc::Rc;

impl Target {
    pub fn needs_survey(&self) -> bool {
        matches!(self.reference, Err(Unknown::Pending))
    }

    /// With its truth, or with the word that it could not be worked out.
    pub async fn surveyed(mut self) -> Result<Self, Improper> {
        if !self.needs_survey() {
            return Ok(self);
        }
        let is_inside = |point: &[f64]| self.log_pi(point).is_finite();
        let start = Some(&self.own_start[..]).filter(|start| is_inside(start));
        let (reference, bins, typical) = match Reference::by_integration(&self.probe(), start).await
        {
            Surveyed::Checked(reference, typical) => {
                let bins =
                    (0..self.dimension()).map(|axis| reference.marginal(axis).bins).collect();
                (Ok(reference), bins, Some(typical))
            }
            Surveyed::Unsettled { bulks, typical } => {
                let Some(point) = start.or(typical.as_deref().filter(|typical| is_inside(typical)))
                else {
                    return Err(Improper::Empty);
                };
                let bulks =
                    bulks.unwrap_or_else(|| start::surroundings(&*self.density, self.beta, point));
                (Err(Unknown::Unsettled), bulks.into_iter().map(Bins::around).collect(), typical)
            }
            Surveyed::Improper(improper) => return Err(improper),
        };
        if !self.is_scouted {
            let middle = |axis: usize| reference.as_ref().ok()?.marginal(axis).median();
            let median: Option<Vec<f64>> = (0..self.dimension()).map(middle).collect();
            // The median keeps clear of poles, but a ring has it in its hole.
            let level =
                typical.as_ref().map_or(f64::NEG_INFINITY, |typical| self.log_pi(typical) - 1e3);
            let median = median.filter(|median| self.log_pi(median) > level);
            let mut starts = median.into_iter().chain(typical).chain([self.own_start.clone()]);
            match starts.find(|point| is_inside(point)) {
                Some(start) => self.own_start = start,
                None => return Err(Improper::Empty),
            }
        }
        self = Self { reference, bins, is_scouted: true, contours: Rc::default(), ..self };
        if self.dimension() > 1 && self.density.cost() > DRAWN_AT_ONCE {
            self.contours = Rc::new(OnceCell::from(self.make_contours().await));
        }
        Ok(self)
    }

    /// The same target on the same bins, with nothing called true.
    pub fn without_reference(&self, reason: Unknown) -> Self {
        Self { reference: Err(reason), ..self.clone() }
    }
}
