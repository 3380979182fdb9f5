//! One process, its draws, and what they can be held against.

use super::{Configuration, Fitting, Loaded, Process, Recording, Subject, Supplies};
use crate::check::Claim;
use crate::draws::Draws;
use crate::math;
use crate::model::Posterior;
use crate::reference::{Marginal, Reference};
use crate::sampler::Mistake;
use crate::target::Target;
use crate::theory::{Flawed, Kernel};
use crate::unknown::{Known, Unknown};
use std::any::Any;
use std::rc::Rc;

pub struct Row {
    /// Empty unless it is one of a comparison.
    pub label: String,
    pub process: Box<dyn Process>,
    /// Loaded draws need not have one.
    pub subject: Option<Rc<dyn Subject>>,
    /// For each of the subject's first coordinates, the column that holds its draws.
    pub matched: Vec<usize>,
    /// `None` for draws that were made elsewhere.
    pub configuration: Option<Configuration>,
    /// While this is set, the row knows no more of the truth than draws with no target do.
    pub is_hidden: bool,
}

impl Row {
    pub fn new(
        label: String,
        subject: Rc<dyn Subject>,
        configuration: Configuration,
        supplies: Supplies,
    ) -> Self {
        Self {
            label,
            process: subject.clone().process(&configuration, supplies),
            subject: Some(subject),
            matched: (0..configuration.start.len()).collect(),
            configuration: Some(configuration),
            is_hidden: false,
        }
    }

    /// Matched columns are counted on the subject's bins, so that they can be held against its truth.
    pub fn of_loaded(
        loaded: &Loaded,
        subject: Option<Rc<dyn Subject>>,
        matched: Vec<usize>,
        burn_in: u64,
    ) -> Self {
        let mut columns = loaded.columns.clone();
        for (own, &index) in subject.iter().flat_map(|subject| subject.columns()).zip(&matched) {
            columns[index].bins = own.bins;
            columns[index].is_discrete = own.is_discrete;
        }
        let process = Box::new(Recording::new(loaded.table.clone(), columns, burn_in));
        Self {
            label: String::new(),
            process,
            subject,
            matched,
            configuration: None,
            is_hidden: false,
        }
    }

    pub fn draws(&self) -> &Draws {
        self.process.draws()
    }

    /// Of one chain. The start is draw 1.
    pub fn length(&self) -> u64 {
        self.process.length()
    }

    pub fn process<T: Process>(&self) -> Option<&T> {
        (&*self.process as &dyn Any).downcast_ref()
    }

    pub fn subject<T: Subject>(&self) -> Option<&T> {
        self.subject.as_deref()?.of_kind()
    }

    /// The subject, if it is a density.
    pub fn target(&self) -> Option<&Target> {
        self.subject()
    }

    /// The subject, if it is a model's.
    pub fn posterior(&self) -> Option<&Rc<Posterior>> {
        self.subject::<Fitting>().map(|fitting| &fitting.posterior)
    }

    pub fn reference(&self) -> Result<&Reference, Unknown> {
        self.subject.as_ref().filter(|_| !self.is_hidden).ok_or(Unknown::NoTarget)?.reference()
    }

    /// The true distribution of a column.
    pub fn marginal(&self, column: usize) -> Result<&Marginal, Unknown> {
        let axis = self.matched.iter().position(|&matched| matched == column);
        Ok(self.reference()?.marginal(axis.ok_or(Unknown::NoTarget)?))
    }

    /// The total variation distance between the histogram and the truth, on the same bins.
    pub fn distance(&self, column: usize) -> Known {
        self.draws().mean(column)?;
        Ok(math::total_variation(&self.draws().shares(column), &self.marginal(column)?.mass))
    }

    /// Where chain 1 started.
    pub fn start(&self, column: usize) -> f64 {
        match &self.configuration {
            Some(configuration) => configuration.start[column],
            None => self.draws().chains[0].value(0, column),
        }
    }

    /// The draws during which the sampler tunes itself.
    pub fn warm_up(&self) -> u64 {
        self.configuration.as_ref().map_or(0, |configuration| configuration.options.warm_up)
    }

    /// What the matched columns should follow, if that is known.
    pub fn claim(&self) -> Option<Claim> {
        let marginals = self.matched.iter().map(|&column| self.marginal(column).ok().cloned());
        let whole = self
            .target()
            .filter(|target| target.dimension() == self.matched.len())
            .map(Target::tempered);
        Some(Claim {
            marginals: marginals.collect::<Option<_>>().filter(|_| !self.matched.is_empty())?,
            cost: whole.as_ref().map_or(0, |target| target.density.cost()),
            log_pi: whole.map(|target| Rc::new(move |x: &[f64]| target.log_pi(x)) as _),
        })
    }

    pub fn mistake(&self) -> Option<Mistake> {
        self.configuration.as_ref()?.options.mistake
    }

    /// The sampler, if it has a mistake whose long run can be worked out.
    pub fn flawed(&self) -> Option<Flawed> {
        let configuration = self.configuration.as_ref().filter(|_| !self.is_hidden)?;
        Some(Flawed {
            mistake: self.mistake()?,
            target: self.target().filter(|target| target.dimension() == 1)?.clone(),
            proposal: configuration.options.proposal,
            offer: configuration.offer(),
        })
    }

    pub fn kernel(&self) -> Kernel {
        match (&self.subject, &self.configuration) {
            (Some(subject), Some(configuration)) if !self.is_hidden => {
                subject.clone().kernel(configuration)
            }
            _ => Kernel::Other,
        }
    }
}
