//! What a panel is given to draw from.

use super::figure::Point;
use crate::lab::{Analysis, Lab, Window};
use crate::reference::Marginal;
use crate::run::{Inspection, Row};
use crate::theory::Exact;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub lab: &'a Lab,
    pub index: usize,
    /// How far, from 0 to 1, the latest step has been acted out; `None` if steps are not acted.
    pub phase: Option<f64>,
    /// The room for the panel, in pixels at ordinary type size.
    pub size: Point,
}

impl<'a> View<'a> {
    pub fn row(&self) -> &'a Row {
        &self.lab.rows()[self.index]
    }

    pub fn analysis(&self) -> &'a Analysis {
        self.lab.analysis(self.index)
    }

    pub fn axis(&self) -> usize {
        self.lab.axis()
    }

    /// The name of the coordinate shown.
    pub fn name(&self) -> String {
        self.row().target.name(self.axis())
    }

    pub fn marginal(&self) -> &'a Marginal {
        self.row().target.truth.marginal(self.axis())
    }

    /// `None` while it is being worked out.
    pub fn exact(&self) -> Option<&'a Exact> {
        self.analysis().exact.result.as_ref()
    }

    /// The autocorrelation time that the run's ESS implies.
    pub fn estimated_time(&self) -> Option<f64> {
        let precision = self.analysis().precision(self.axis())?;
        Some(precision.counted / precision.ess.ok()?)
    }

    /// The step being acted out, and how far.
    pub fn act(&self) -> Option<(Rc<Inspection>, f64)> {
        let phase = self.phase?;
        Some((self.analysis().inspection(self.row())?, phase))
    }

    /// The range that covers every row's, so that rows share their axes.
    pub fn shared(&self, range: &dyn Fn(&View) -> (f64, f64)) -> (f64, f64) {
        let ranges = (0..self.lab.rows().len()).map(|index| range(&View { index, ..*self }));
        ranges.fold((f64::INFINITY, f64::NEG_INFINITY), |all, one| {
            (all.0.min(one.0), all.1.max(one.1))
        })
    }

    pub fn range(&self, axis: usize) -> (f64, f64) {
        self.shared(&|view| view.row().target.truth.marginal(axis).bins.range())
    }

    /// A title that owns up to covering only some of the draws.
    pub fn title_of_kept(&self, title: &str) -> String {
        let window = self
            .analysis()
            .shape
            .result
            .as_ref()
            .map_or(Window::of(self.row()), |shape| shape.window);
        window.scope(self.row()).map_or(title.into(), |scope| format!("{title}, {scope}"))
    }
}
