//! A finite chain as a subject: it moves by its own matrix.

use super::markov_chains::{MarkovChains, Mover};
use super::process::read_point;
use super::{BadStart, Configuration, Process, Subject, Supplies};
use crate::bins::Bins;
use crate::density::{Density, Tempered};
use crate::draws::Column;
use crate::finite::Finite;
use crate::reference::Reference;
use crate::sampler::noise::Noise;
use crate::sampler::{Sampler, State, Step};
use crate::theory::Kernel;
use crate::unknown::Unknown;
use std::rc::Rc;

impl Subject for Finite {
    fn columns(&self) -> Vec<Column> {
        let column = Column::new(self.names()[0].into(), Bins::of_states(self.states));
        vec![Column { is_discrete: true, ..column }]
    }

    fn reference(&self) -> Result<&Reference, Unknown> {
        self.reference.as_ref().ok_or(Unknown::NoUniqueStationary)
    }

    fn start(&self, typed: Option<&str>) -> Result<Vec<f64>, BadStart> {
        let Some(typed) = typed else { return Ok(vec![1.0]) };
        if let Some(state) = self.named(typed) {
            return Ok(vec![state as f64 + 1.0]);
        } else if self.has_own_numbers() {
            return Err(BadStart::NoSuchName);
        }
        let start = read_point(typed, 1).ok_or(BadStart::NotAState)?;
        let is_state = self.log_p(&start).is_finite();
        if is_state { Ok(start) } else { Err(BadStart::BeyondStates { states: self.states }) }
    }

    fn period(&self) -> usize {
        self.period
    }

    fn process(
        self: Rc<Self>,
        configuration: &Configuration,
        supplies: Supplies,
    ) -> Box<dyn Process> {
        let mover = Mover {
            target: Tempered { density: self.clone(), beta: 1.0 },
            kind: None,
            build: &|_| Box::new(Hop(self.clone())),
            start: &|chain| {
                chain.checked_sub(1).map_or(configuration.start.clone(), |index| {
                    vec![(self.states - index % self.states) as f64]
                })
            },
            posterior: None,
        };
        Box::new(MarkovChains::new(mover, self.columns(), configuration, supplies))
    }

    fn kernel(self: Rc<Self>, _: &Configuration) -> Kernel {
        Kernel::Finite(self)
    }
}

#[derive(Clone)]
struct Hop(Rc<Finite>);

impl Sampler for Hop {
    fn step(&mut self, state: &mut State) -> Step {
        let (from, u) = (state.x[0] as usize - 1, state.noise.uniform());
        let probabilities = self.0.row(from);
        let (mut to, mut below) = (from, 0.0);
        for (next, &p) in probabilities.iter().enumerate() {
            to = if p > 0.0 && below <= u { next } else { to };
            below += p;
        }
        if let Some(sketch) = &mut state.sketch {
            sketch.number("probability of this move", probabilities[to]);
        }
        state.candidate[0] = (to + 1) as f64;
        state.evaluations += 1;
        state.take_candidate(0.0);
        Step::TAKEN
    }
}
