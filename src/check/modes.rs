//! Counts separate visits to each mode. A chain that has never left one has a fine ESS, so only
//! this count says whether the weights can be judged.

use super::is_finite_chain;
use crate::reference::{Marginal, Mode};
use crate::{math, text};

/// The weight of a mode is not judged from fewer visits.
pub const ENOUGH_VISITS: usize = 20;
/// A lighter mode may go unvisited in a consistent run.
const MAJOR_MASS: f64 = 0.01;

pub struct Visits {
    /// Empty for a marginal with one mode. Each state of a finite chain counts as a mode.
    pub modes: Vec<Mode>,
    counts: Vec<usize>,
    /// For each slot, the mode whose core it is in. Dithering in a valley makes no visits.
    cores: Vec<Option<usize>>,
    current: Option<usize>,
}

impl Visits {
    pub fn new(truth: &Marginal) -> Self {
        let state = |slot: usize| Mode {
            slots: slot..slot + 1,
            mass: truth.mass[slot],
            centre: slot as f64,
        };
        let modes: Vec<Mode> = match is_finite_chain(truth) {
            true => (1..=truth.bins.count).map(state).collect(),
            false => truth.modes().into_iter().map(|mode| at_peak(mode, truth)).collect(),
        };
        let mut cores = vec![None; truth.mass.len()];
        for (index, mode) in modes.iter().enumerate() {
            let peak = math::largest(&truth.mass[mode.slots.clone()]);
            for slot in mode.slots.clone().filter(|&slot| truth.mass[slot] >= 0.7 * peak) {
                cores[slot] = Some(index);
            }
        }
        Self { counts: vec![0; modes.len()], modes, cores, current: None }
    }

    /// `follows` is false at the start of a chain. Where the chains start says nothing about the
    /// weights, so all the starts in a mode count as one visit.
    pub fn record(&mut self, slot: usize, follows: bool) {
        if !follows {
            self.current = None;
        }
        let Some(mode) = self.cores[slot] else { return };
        if self.current.is_some_and(|current| current != mode) || self.counts[mode] == 0 {
            self.counts[mode] += 1;
        }
        self.current = Some(mode);
    }

    /// Those that hold a real share of the probability, though not all of it.
    pub fn major_modes(&self) -> impl Iterator<Item = (usize, &Mode)> {
        let is_major = |mode: &Mode| (MAJOR_MASS..=1.0 - MAJOR_MASS).contains(&mode.mass);
        self.modes.iter().enumerate().filter(move |(_, mode)| is_major(mode))
    }

    /// The centre of the major mode with the fewest visits, and their number, if that is too few.
    pub fn rarest(&self) -> Option<(f64, usize)> {
        let visits = self.major_modes().map(|(index, mode)| (mode.centre, self.counts[index]));
        visits.min_by_key(|&(_, count)| count).filter(|&(_, count)| count < ENOUGH_VISITS)
    }

    /// How far a score's mean may be off because light modes were seldom visited.
    pub fn unseen_bias(&self, score: &[f64], truth: &Marginal) -> f64 {
        let is_unseen =
            |(mode, count): &(&Mode, &usize)| mode.mass < MAJOR_MASS && **count < ENOUGH_VISITS;
        let unseen = self.modes.iter().zip(&self.counts).filter(is_unseen);
        let slots = unseen.flat_map(|(mode, _)| mode.slots.clone());
        slots.map(|slot| truth.mass[slot] * score[slot].abs()).sum()
    }
}

/// The middle of the highest bin is an odd number to quote, so the centre moves to the curve's peak
/// beside it, and keeps only the digits that a bin's width warrants.
fn at_peak(mode: Mode, truth: &Marginal) -> Mode {
    let beside = truth.curve.iter().filter(|[x, _]| (x - mode.centre).abs() < truth.bins.width);
    let peak =
        beside.fold([mode.centre, 0.0], |best, &next| if next[1] > best[1] { next } else { best });
    Mode { centre: text::round_to(peak[0], truth.bins.width), ..mode }
}
