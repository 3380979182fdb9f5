//! Takes a long step a little at a time, with no help from the sampler.
//!
//! A step is a function of the density's answers. So it is rehearsed on a copy of the chain, with
//! the answers written down, until a moment's work is spent; from there on the density answers NaN,
//! and the copy is thrown away. The next rehearsal reads what is written and gets further. Once one
//! gets to the end, the step itself costs next to nothing.

use super::{Sampler, State};
use crate::density::Density;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

/// Roughly the nanoseconds of new evaluations in one rehearsal.
const MOMENT: usize = 2_000_000;

pub struct Journal {
    density: Rc<dyn Density>,
    /// Each log-density, and then the gradient if that was asked for.
    answers: RefCell<Vec<f64>>,
    read: Cell<usize>,
    mode: Cell<Mode>,
    is_complete: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Off,
    /// With so many new evaluations left.
    Rehearsing(usize),
    CutShort,
    Performing,
}

impl Journal {
    pub fn new(density: Rc<dyn Density>) -> Rc<Self> {
        let (answers, read, is_complete) = Default::default();
        Rc::new(Self { density, answers, read, is_complete, mode: Cell::new(Mode::Off) })
    }

    /// `state` has this journal for its density. True once its next step is written down whole.
    pub fn rehearse(&self, state: &State, sampler: &dyn Sampler) -> bool {
        if !self.is_complete.get() {
            // Reading back takes time too, and must not come to outweigh the progress.
            let work = MOMENT.max(20 * self.answers.borrow().len()).min(4 * MOMENT);
            self.mode.set(Mode::Rehearsing(1 + work / self.density.cost()));
            self.read.set(0);
            dyn_clone::clone_box(sampler).step(&mut state.clone());
            self.is_complete.set(self.mode.replace(Mode::Off) != Mode::CutShort);
        }
        self.is_complete.get()
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete.get()
    }

    /// For the real steps, of which the first is the one that was rehearsed.
    pub fn perform<T>(&self, steps: impl FnOnce() -> T) -> T {
        self.mode.set(Mode::Performing);
        self.read.set(0);
        let result = steps();
        self.forget();
        result
    }

    /// For a chain that is no longer where it was.
    pub fn forget(&self) {
        self.mode.set(Mode::Off);
        self.is_complete.set(false);
        self.answers.borrow_mut().clear();
    }

    fn answer(&self, gradient: &mut [f64], ask: &dyn Fn(&mut [f64]) -> f64) -> f64 {
        let (mode, read, mut answers) =
            (self.mode.get(), self.read.get(), self.answers.borrow_mut());
        self.read.set(read + 1 + gradient.len());
        match (mode, answers.get(read..self.read.get())) {
            (Mode::Rehearsing(_) | Mode::Performing, Some([log_p, slopes @ ..])) => {
                gradient.copy_from_slice(slopes);
                *log_p
            }
            (Mode::Rehearsing(0) | Mode::CutShort, _) => {
                self.mode.set(Mode::CutShort);
                f64::NAN
            }
            (Mode::Rehearsing(left), _) => {
                self.mode.set(Mode::Rehearsing(left - 1));
                let log_p = *answers.push_mut(ask(gradient));
                answers.extend(&*gradient);
                log_p
            }
            (Mode::Off | Mode::Performing, _) => {
                self.read.set(read);
                ask(gradient)
            }
        }
    }
}

impl Density for Journal {
    fn dimension(&self) -> usize {
        self.density.dimension()
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        self.answer(&mut [], &|_| self.density.log_p(x))
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        self.answer(gradient, &|gradient| self.density.gradient(x, gradient))
    }

    fn name(&self, coordinate: usize) -> String {
        self.density.name(coordinate)
    }

    fn cost(&self) -> usize {
        self.density.cost()
    }
}
