//! What a panel is given to draw from.

use super::figure::{Point, round_up};
use crate::bins::{Bins, share_outside};
use crate::density::Density;
use crate::draws::{Column, Draws};
use crate::lab::{Analysis, Lab, MeanError, Window, has_exact_form};
use crate::reference::Marginal;
use crate::run::{Inspection, Row};
use crate::settings::Key;
use crate::text;
use crate::theory::Exact;
use crate::unknown::Unknown;
use std::rc::Rc;

const MUCH_ASTRAY: f64 = 0.1;
const HELD_A_SECOND: f64 = 6.0;
/// About how many draws are counted again on wider bins.
const MOST_RECOUNTED: u64 = 20_000;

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

    pub fn draws(&self) -> &'a Draws {
        self.row().draws()
    }

    /// The one shown.
    pub fn column(&self) -> &'a Column {
        &self.draws().columns[self.axis()]
    }

    pub fn name(&self) -> &'a str {
        &self.column().name
    }

    /// Its true distribution.
    pub fn marginal(&self) -> Result<&'a Marginal, Unknown> {
        self.marginal_of(self.axis())
    }

    /// A model's may be on other bins than its draws.
    pub fn marginal_of(&self, column: usize) -> Result<&'a Marginal, Unknown> {
        match self.row().posterior() {
            Some(posterior) if has_exact_form(posterior) && column < posterior.dimension() => {
                self.analysis().of_model.exact()?.marginal(column)
            }
            _ => self.row().marginal(column),
        }
    }

    /// The columns that the plane shows.
    pub fn pair(&self) -> [usize; 2] {
        self.lab.pair(self.phase.is_some())
    }

    /// The latest draw of chain 1. In a fast run each is held for a moment, so that it can be seen.
    pub fn current_draw(&self) -> u64 {
        let (settings, kept) = (self.lab.settings(), self.draws().chains[0].kept());
        let is_still = settings.is_set(Key::Paused) || self.lab.run().room() == 0;
        let held = if is_still {
            1
        } else {
            (settings.number(Key::Speed) / HELD_A_SECOND).clamp(1.0, 512.0) as u64
        };
        ((kept.end - 1) / held * held).max(kept.start)
    }

    /// `None` while it is being worked out.
    pub fn mean_error(&self) -> Option<&'a MeanError> {
        self.analysis().estimates.mean_errors.get(self.axis())
    }

    /// Whether a sampler makes the draws here and now, so that they have a present place.
    pub fn is_live(&self) -> bool {
        self.row().configuration.is_some()
    }

    /// `None` while it is being worked out.
    pub fn exact(&self) -> Option<&'a Exact> {
        self.analysis().exact.result.as_ref()
    }

    /// The autocorrelation time that the run's ESS implies.
    pub fn estimated_time(&self) -> Option<f64> {
        let error = self.mean_error()?;
        Some(error.counted / error.ess.ok()?)
    }

    /// The step being acted out, and how far.
    pub fn act(&self) -> Option<(Rc<Inspection>, f64)> {
        let phase = self.phase?;
        Some((self.analysis().inspection(self.row(), self.pair())?, phase))
    }

    /// The range that covers every row's, so that rows share their axes.
    pub fn shared(&self, range: &dyn Fn(&View) -> (f64, f64)) -> (f64, f64) {
        let ranges = (0..self.lab.rows().len()).map(|index| range(&View { index, ..*self }));
        ranges.fold((f64::INFINITY, f64::NEG_INFINITY), |all, one| {
            (all.0.min(one.0), all.1.max(one.1))
        })
    }

    pub fn range(&self, axis: usize) -> (f64, f64) {
        self.shared(&|view| view.own_bins(axis).unwrap_or(view.draws().columns[axis].bins).range())
    }

    /// A round range that just holds the bulk of the target and the start. Without a truth, or for
    /// loaded draws, it is that of the bins.
    pub fn fitted_range(&self, axis: usize) -> (f64, f64) {
        self.shared(&|view| {
            let (row, most) = (view.row(), view.range(axis));
            let is_fitted = view.is_live() && !view.draws().columns[axis].is_discrete;
            let Some(marginal) = row.marginal(axis).ok().filter(|_| is_fitted) else { return most };
            // The axis must not give away a target that is hidden.
            let drawn = view.draws().summary(axis);
            let is_hidden = !view.shows("target") && drawn.min < drawn.max;
            let (low, high) =
                if is_hidden { (drawn.min, drawn.max) } else { view.bulk_before_cooling(marginal) };
            let start = row.start(axis);
            let (margin, unit) = (0.04 * (high - low), round_up((high - low) / 16.0));
            let low = ((low.min(start) - margin) / unit).floor() * unit;
            let high = ((high.max(start) + margin) / unit).ceil() * unit;
            (low.max(most.0), high.min(most.1))
        })
    }

    /// The inverse temperature.
    pub fn beta(&self) -> f64 {
        self.lab.settings_of(self.index).number(Key::Beta)
    }

    /// Roughly the bulk at β = 1, if that is wider, so that cooling is seen to narrow the peaks and not the axis.
    fn bulk_before_cooling(&self, marginal: &Marginal) -> (f64, f64) {
        let (low, high) = marginal.bulk;
        let modes = if self.beta() > 1.0 { marginal.modes() } else { return marginal.bulk };
        let middle = 0.5 * (low + high);
        let [first, last] = [modes.first(), modes.last()]
            .map(|mode| mode.map_or(middle, |mode| mode.centre.clamp(low, high)));
        (first - (first - low) * self.beta().sqrt(), last + (high - last) * self.beta().sqrt())
    }

    /// Whether `hide` and `truth` have left these marks in.
    pub fn shows(&self, marks: &str) -> bool {
        self.lab.settings().shows(marks) && !(marks == "target" && self.row().is_hidden)
    }

    /// Rows repeat their marks, so only the first names them; and a small plot has no room to.
    pub fn has_labels(&self) -> bool {
        self.index == 0 && self.size[0] > 230.0 && self.size[1] > 95.0
    }

    /// Those to show, where the ones that the draws are counted on will not do.
    fn own_bins(&self, column: usize) -> Option<Bins> {
        if !self.row().is_hidden || self.row().target().is_none() {
            return self.widened_bins(column);
        } else if let Some(loaded) = self.lab.loaded() {
            return Some(loaded.columns[column].bins);
        }
        // The target's bins would tell where it lies. They only keep a heavy tail's leaps off the plot.
        let (drawn, start) = (self.draws().summary(column), self.row().start(column));
        let (low, high) = self.draws().columns[column].bins.range();
        let (low, high) = (drawn.min.max(low).min(start), drawn.max.min(high).max(start));
        let least = if drawn.count < 30.0 || low == high {
            self.lab.settings_of(self.index).options().step()
        } else {
            0.0
        };
        Some(Bins::around((low - least, high + least)))
    }

    /// Bins that hold both the target and loaded draws that lie largely off it.
    fn widened_bins(&self, column: usize) -> Option<Bins> {
        let (loaded, marginal) = (self.lab.loaded()?, self.row().marginal(column).ok()?);
        let (own, target) = (loaded.columns[column].bins.range(), marginal.bins.range());
        let astray = share_outside(&self.draws().shares(column)) - share_outside(&marginal.mass);
        (astray > MUCH_ASTRAY).then(|| Bins::new((own.0.min(target.0), own.1.max(target.1)), 96))
    }

    /// The bins to draw a column on, and the share of its draws in each of their slots.
    pub fn histogram(&self, column: usize) -> (Bins, Vec<f64>) {
        let draws = self.draws();
        let counted_on = draws.columns[column].bins;
        // Of a long run only the counts are whole, and so they are used unless they are too coarse.
        let is_better =
            |bins: &Bins| draws.window().start <= draws.skip || counted_on.width > 4.0 * bins.width;
        let Some(bins) = self.own_bins(column).filter(is_better) else {
            return (counted_on, draws.shares(column));
        };
        let (mut shares, slot) = (vec![0.0; bins.slots()], bins.slot());
        let stride = (draws.counted() / MOST_RECOUNTED) as usize | 1;
        let each = 1.0 / (draws.window().step_by(stride).count() * draws.chains.len()) as f64;
        for chain in &draws.chains {
            draws
                .window()
                .step_by(stride)
                .for_each(|draw| shares[slot(chain.value(draw, column))] += each);
        }
        (bins, shares)
    }

    /// A title that names the column where it is one of many, and owns up to covering only some of the draws.
    pub fn title_of_kept(&self, title: &str) -> String {
        let is_one_of_many = self.lab.settings().is_set(Key::Details)
            || !self.is_live() && self.draws().columns.len() > 1;
        let title = if is_one_of_many {
            format!("{title} of {}", text::shortened(self.name(), 24))
        } else {
            title.into()
        };
        let window = self
            .analysis()
            .estimates
            .details
            .result
            .as_ref()
            .map_or(Window::of(self.row()), |details| details.window);
        window.scope(self.row()).map_or(title.clone(), |scope| format!("{title}, {scope}"))
    }
}
