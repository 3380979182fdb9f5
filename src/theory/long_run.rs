//! Where a one-dimensional sampler with a mistake ends up: the stationary distribution of its kernel,
//! on ever finer grids until two agree.

use crate::bins::Bins;
use crate::math;
use crate::sampler::{Mistake, Offer, Proposal, Step};
use crate::target::Target;
use crate::task::Effort;
use crate::unknown::Unknown;
use std::rc::Rc;

/// Of the cells that lie within the histogram's bins.
const CELLS: std::ops::RangeInclusive<usize> = 96..=1024;
/// The total variation distance within which two grids agree.
const AGREED: f64 = 0.004;
/// How far the proposal's probability on the grid may be from 1, on average.
const UNRESOLVED: f64 = 0.05;
/// Beyond the bins, the coarsest grid's cells widen by this factor, out to so many times the bins' range.
const WIDENING: f64 = 1.3;
const REACH: f64 = 100.0;

/// A long run that is nearer the target than this cannot be told from it.
pub const HARMLESS: f64 = 0.005;

pub struct Flawed {
    pub target: Target,
    pub proposal: Proposal,
    /// In place of that proposal.
    pub offer: Option<Rc<dyn Offer>>,
    pub mistake: Mistake,
}

pub struct LongRun {
    /// The probability of each of the histogram's slots.
    pub mass: Vec<f64>,
    pub curve: Vec<[f64; 2]>,
    /// The total variation distance from the target, on those slots.
    pub harm: f64,
}

#[derive(Clone, Copy)]
struct Cell {
    x: f64,
    width: f64,
    log_pi: f64,
}

impl Flawed {
    pub async fn long_run(self) -> Result<LongRun, Unknown> {
        let truth = self.target.marginal(0)?;
        if self.is_symmetric() && self.mistake == Mistake::AlwaysAccept {
            return Err(Unknown::Drifts);
        }
        let (bins, mut earlier) = (truth.bins, None::<Vec<f64>>);
        for parts in
            [1, 2, 4, 8, 16].into_iter().filter(|parts| CELLS.contains(&(parts * bins.count)))
        {
            let cells = self.cells(bins, parts);
            let Some(shares) = self.stationary(&cells).await else { continue };
            let (mut mass, mut curve, slot) = (vec![0.0; bins.slots()], Vec::new(), bins.slot());
            for (cell, share) in cells.iter().zip(shares) {
                mass[slot(cell.x)] += share;
                curve.push([cell.x, share / cell.width]);
            }
            if earlier.is_some_and(|earlier| math::total_variation(&earlier, &mass) < AGREED) {
                return Ok(LongRun {
                    harm: math::total_variation(&mass, &truth.mass),
                    mass,
                    curve,
                });
            }
            earlier = Some(mass);
        }
        Err(Unknown::GridsDisagree)
    }

    fn is_symmetric(&self) -> bool {
        self.offer.is_none() && self.proposal.global_share == 0.0
    }

    /// So many to each bin, and ever wider ones on both sides, and ever narrower ones toward an edge of the support.
    fn cells(&self, bins: Bins, parts: usize) -> Vec<Cell> {
        let (count, (low, high)) = (bins.count * parts, bins.range());
        let mut edges: Vec<f64> = math::spaced((low, high), count).collect();
        let widening = WIDENING.powf((*CELLS.start() as f64 / count as f64).sqrt());
        let (mut width, mut beyond) = (bins.width / parts as f64, 0.0);
        while beyond < REACH * (high - low) {
            // Slowly at first, where much of the tail still lies.
            width *= if beyond < 0.25 * (high - low) { widening.powf(0.25) } else { widening };
            beyond += width;
            edges.insert(0, low - beyond);
            edges.push(high + beyond);
        }
        // A step in proportion to the distance from an edge of the support needs cells in proportion too.
        let is_inside = |x: f64| self.target.log_pi(&[x]).is_finite();
        for pair in
            edges.clone().windows(2).filter(|pair| is_inside(pair[0]) != is_inside(pair[1])).take(2)
        {
            let (inside, outside) =
                if is_inside(pair[0]) { (pair[0], pair[1]) } else { (pair[1], pair[0]) };
            let wall = math::bisect(inside, outside, &is_inside).0;
            let mut distance = 5.0 * (inside - outside);
            while distance.abs() > 0.01 * bins.width / (parts * parts * parts) as f64 {
                edges.push(wall + distance);
                distance /= widening;
            }
            edges.push(wall);
        }
        let mut edges: Vec<f64> = math::sorted(&edges).into_iter().map(|edge| edge.0).collect();
        edges.dedup_by(|a, b| *a - *b < 1e-9 * bins.width);
        let cell = |pair: &[f64]| {
            let x = 0.5 * (pair[0] + pair[1]);
            Cell {
                x,
                width: pair[1] - pair[0],
                log_pi: self.target.log_pi(&[x]).max(f64::NEG_INFINITY),
            }
        };
        edges.windows(2).map(cell).collect()
    }

    /// For each kind of move, its density and the log of its Hastings factor.
    fn moves(&self, from: Cell, to: Cell) -> [(f64, f64); 2] {
        let proposal = &self.proposal;
        let Some(offer) = &self.offer else {
            let local = proposal.local_density(to.x - from.x, to.width);
            let global = proposal.global_density(to.x);
            return [(local, 0.0), (global, proposal.global_log_hastings(from.x, to.x))];
        };
        let there = offer.log_density(&[from.x], proposal.step, &[to.x]);
        let needs_factor = self.mistake == Mistake::DropRejections && there > -40.0;
        let back =
            if needs_factor { offer.log_density(&[to.x], proposal.step, &[from.x]) } else { there };
        [(there.exp(), back - there), (0.0, 0.0)]
    }

    /// How likely the sampler is to move from one cell to each, were it to try just once. The
    /// second is the proposal's whole probability on the grid, which should be 1.
    fn row(&self, from: Cell, cells: &[Cell]) -> (Vec<f64>, f64) {
        let (mut row, mut total) = (Vec::with_capacity(cells.len()), 0.0);
        for &to in cells {
            let mut moved = 0.0;
            for (density, log_hastings) in self.moves(from, to) {
                let log_heights = to.log_pi - from.log_pi;
                total += density * to.width;
                moved += density
                    * to.width
                    * match self.mistake {
                        _ if density == 0.0 => 0.0,
                        Mistake::NoHastings => Step::alpha(log_heights),
                        Mistake::DropRejections => Step::alpha(log_heights + log_hastings),
                        // Its weight is the chance that a try falls inside.
                        Mistake::RetryOutside => f64::from(to.log_pi.is_finite()),
                        Mistake::AlwaysAccept => 1.0,
                    };
            }
            row.push(moved);
        }
        row.iter_mut().for_each(|moved| *moved /= total.max(1e-300));
        (row, total)
    }

    /// `None` if the grid is too coarse for the proposal.
    async fn stationary(&self, cells: &[Cell]) -> Option<Vec<f64>> {
        let top = cells.iter().fold(f64::MIN, |top, cell| top.max(cell.log_pi));
        let is_free = self.mistake == Mistake::AlwaysAccept;
        let states: Vec<usize> =
            (0..cells.len()).filter(|&cell| is_free || cells[cell].log_pi > top - 60.0).collect();
        let (mut rows, mut totals, mut effort) = (Vec::new(), Vec::new(), Effort::default());
        for &state in &states {
            let (row, total) = self.row(cells[state], cells);
            rows.push(states.iter().map(|&to| row[to]).collect::<Vec<f64>>());
            totals.push(total);
            effort.spend(if self.offer.is_some() { 150 } else { 50 } * cells.len()).await;
        }
        let truth = |&state: &usize| (cells[state].log_pi - top).exp() * cells[state].width;
        let mut weights: Vec<f64> = states.iter().map(truth).collect();
        match self.mistake {
            Mistake::NoHastings if self.is_symmetric() => {}
            Mistake::NoHastings | Mistake::AlwaysAccept => {
                weights = balance(&rows, weights).await?
            }
            // These two are in detailed balance with π times the chance that a try counts.
            _ => weights.iter_mut().zip(&rows).for_each(|(weight, row)| *weight *= math::sum(row)),
        }
        math::normalise_rows(&mut weights, states.len());
        let (mut shares, mut unresolved) = (vec![0.0; cells.len()], 0.0);
        for (place, &state) in states.iter().enumerate() {
            shares[state] = weights[place];
            unresolved += weights[place] * (totals[place] - 1.0).abs();
        }
        (unresolved < UNRESOLVED).then_some(shares)
    }
}

/// The stationary weights of a chain with these moves, by eliminating its states without a subtraction
/// (Grassmann, Taksar and Heyman 1985). `None` if it falls apart into pieces.
async fn balance(moves: &[Vec<f64>], mut reached: Vec<f64>) -> Option<Vec<f64>> {
    let mut effort = Effort::default();
    // A few steps show which states are heavy. Those go last, and the ones never reached not at all.
    for _ in 0..16 {
        for (weight, row) in reached.clone().into_iter().zip(moves) {
            math::add_scaled(&mut reached, if weight > 1e-100 { weight } else { 0.0 }, row);
        }
        effort.spend(moves.len().pow(2)).await;
    }
    let by_weight = math::sorted(&reached).into_iter().rev().filter(|state| state.0 > 1e-60);
    let order: Vec<usize> = by_weight.map(|state| state.1 as usize).collect();
    let mut rows: Vec<Vec<f64>> =
        order.iter().map(|&from| order.iter().map(|&to| moves[from][to]).collect()).collect();
    for state in (1..order.len()).rev() {
        let (earlier, [own, ..]) = rows.split_at_mut(state) else { return None };
        let outflow = Some(math::sum(&own[..state])).filter(|&outflow| outflow > 1e-200)?;
        for row in earlier {
            let share = if row[state] > 1e-140 { row[state] / outflow } else { 0.0 };
            row[state] = share;
            math::add_scaled(&mut row[..state], share, own);
        }
        effort.spend(state * state / 2).await;
    }
    let (mut weights, mut inflows) = (vec![0.0; moves.len()], vec![0.0; order.len()]);
    *inflows.first_mut()? = 1.0;
    for (state, row) in rows.iter().enumerate() {
        let weight = inflows[state];
        weights[order[state]] = weight;
        math::add_scaled(&mut inflows[state + 1..], weight, &row[state + 1..]);
    }
    Some(weights)
}
