//! A density as a subject: a sampler's chains run on it, or walkers do.

use super::markov_chains::{MarkovChains, Mover};
use super::process::read_point;
use super::{BadStart, Configuration, Process, Subject, Supplies, Walkers};
use crate::draws::Column;
use crate::reference::Reference;
use crate::target::Target;
use crate::theory::Kernel;
use crate::unknown::Unknown;
use std::rc::Rc;

impl Subject for Target {
    fn columns(&self) -> Vec<Column> {
        (0..self.dimension()).map(|axis| Column::new(self.name(axis), self.bins(axis))).collect()
    }

    fn reference(&self) -> Result<&Reference, Unknown> {
        self.reference.as_ref().map_err(|&why| why)
    }

    /// Coordinates that are left out keep the target's own.
    fn start(&self, typed: Option<&str>) -> Result<Vec<f64>, BadStart> {
        let (mut start, dimension) = (self.own_start().to_vec(), self.dimension());
        let Some(typed) = typed else { return Ok(start) };
        let given = read_point(typed, dimension).ok_or(BadStart::NotAPoint { dimension })?;
        start[..given.len()].copy_from_slice(&given);
        if self.log_pi(&start).is_finite() { Ok(start) } else { Err(BadStart::OutsideSupport) }
    }

    fn process(
        self: Rc<Self>,
        configuration: &Configuration,
        supplies: Supplies,
    ) -> Box<dyn Process> {
        if let Some(count) = configuration.walkers {
            return Box::new(Walkers::new(self, configuration, count));
        }
        let mover = Mover {
            target: self.tempered(),
            kind: Some(configuration.sampler),
            build: &|state| {
                state.offer = configuration.offer();
                (configuration.sampler.build)(&configuration.options, state)
            },
            start: &|chain| {
                chain
                    .checked_sub(1)
                    .map_or(configuration.start.clone(), |index| self.spread_out(index))
            },
            posterior: None,
        };
        Box::new(MarkovChains::new(mover, self.columns(), configuration, supplies))
    }

    fn kernel(self: Rc<Self>, configuration: &Configuration) -> Kernel {
        match configuration.proposal() {
            Some(proposal) if self.dimension() == 1 && configuration.options.mistake.is_none() => {
                Kernel::Walk(self, proposal)
            }
            _ => Kernel::Other,
        }
    }
}
