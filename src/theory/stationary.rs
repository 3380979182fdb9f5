//! Long-run figures. Each is given only if two grids, one twice as fine, agree on it.

use super::grid::{Extent, Grid};
use super::network::{Eliminated, Network};
use super::{Exact, Walk};
use crate::math;
use crate::sampler::Local;
use crate::task::{Effort, breathe};
use crate::truth::Known;

const TOO_FINE: &str = "the step and the target differ too much in size for a grid";
const UNSETTLED: &str = "finer grids do not agree on it to 1%";
const TOO_RARE: &str = "crossings are too rare to compute, or impossible";
const LIGHT_TAILS: &str =
    "the global proposal's tails are too light for the target, so it may be infinite";
const SLOW_TAILS: &str = "it depends on tails that reach beyond any grid";
const ONE_MODE: &str = "the target has only one mode";

/// The fine grid's error is about a third of the difference, and extrapolation removes most of that.
const AGREEMENT: f64 = 0.012;
const MOST_LINKS: f64 = 1.2e6;
const MOST_WORK: f64 = 1.2e9;

/// A kernel on a grid.
struct Discrete {
    grid: Grid,
    network: Network,
    /// For each cell: its mass times the probability of moving to another, and of being accepted.
    leaving: Vec<f64>,
    accepted: Vec<f64>,
}

impl Walk<'_> {
    /// Without `all`, only the acceptance and the autocorrelation time.
    pub async fn exact(&self, all: bool) -> Exact {
        let extent = match self.extent() {
            Ok(extent) => extent,
            Err(reason) => return Exact::unknown(reason),
        };
        let crossing = self.crossing(&extent).filter(|_| all);
        let mut settled = [None; 4];
        let mut coarse: Option<[Known; 4]> = None;
        if let Err(reason) = self.line.variance.and(self.tails_matter(&extent)) {
            settled[1] = Some(Err(reason));
        }
        settled[2] = if all { self.gap_without_grid(&extent) } else { Some(Err(UNSETTLED)) };
        settled[3] = crossing.is_none().then_some(Err(ONE_MODE));
        for fineness in [1, 2, 4, 8] {
            let Some(discrete) =
                self.discretise(&extent, crossing.map(|crossing| crossing.1), fineness).await
            else {
                break;
            };
            let fine = self
                .figures(discrete, &extent, crossing, settled.map(|figure| figure.is_none()))
                .await;
            for (index, figure) in
                settled.iter_mut().enumerate().filter(|(_, figure)| figure.is_none())
            {
                *figure = match (coarse.map(|coarse| coarse[index]), fine[index]) {
                    (_, Err(reason)) => Some(Err(reason)),
                    (Some(Ok(coarse)), Ok(fine)) if (fine - coarse).abs() < AGREEMENT * fine => {
                        Some(Ok(fine + (fine - coarse) / 3.0))
                    }
                    _ => None,
                };
            }
            if settled.iter().all(Option::is_some) {
                break;
            }
            coarse = Some(fine);
        }
        let [acceptance, autocorrelation_time, spectral_gap, crossing_time] =
            settled.map(|figure| {
                figure.unwrap_or(Err(if coarse.is_some() { UNSETTLED } else { TOO_FINE }))
            });
        Exact {
            acceptance: acceptance.map(|rate| rate.min(1.0)),
            autocorrelation_time,
            spectral_gap,
            crossing_time,
        }
    }

    /// From the right-hand of the two heaviest modes, to the lowest point between them.
    fn crossing(&self, extent: &Extent) -> Option<(f64, f64)> {
        self.target.density.crossing().or_else(|| {
            let &[a, b, ..] = &self.line.peaks[..] else { return None };
            let divide = math::maximise(&|x| -self.log_pi(x), (a.min(b), a.max(b)), 0.5 * (a + b));
            let inside = a.max(b).min(extent.high - 1e-9 * self.line.scale);
            Some((inside, divide))
        })
    }

    /// log π(x)/q(x) for the global proposal.
    fn log_weight(&self, x: f64) -> f64 {
        self.log_pi(x) - self.line.log_z - self.proposal.global_log_density(x)
    }

    /// The largest such weight; infinite if the proposal's tails are lighter than the target's.
    fn largest_log_weight(&self, extent: &Extent) -> f64 {
        // Farther out, the weight would be the difference of two huge numbers.
        let horizon = 1e4 * extent.high.max(-extent.low).max(self.proposal.global_sd);
        let xs: Vec<f64> =
            self.line.outline.iter().map(|point| point.0).filter(|x| x.abs() < horizon).collect();
        let weights: Vec<f64> = xs.iter().map(|&x| self.log_weight(x)).collect();
        let top = math::largest(&weights);
        match weights
            .iter()
            .position(|&weight| weight == top)
            .and_then(|best| xs.get(best.wrapping_sub(1)..best + 2))
        {
            Some(&[low, best, high]) => {
                self.log_weight(math::maximise(&|x| self.log_weight(x), (low, high), best))
            }
            _ if top < 1e-4 => top,
            _ => f64::INFINITY,
        }
    }

    /// A purely global chain sticks at x for about π(x)/q(x) steps, however far out x is.
    fn tails_matter(&self, extent: &Extent) -> Known {
        let log_share = |x: f64| {
            self.log_pi(x)
                + self.log_weight(x)
                + (x - self.line.start).abs().max(self.line.scale).ln() * 3.0
        };
        let horizon = 1e4 * extent.high.max(-extent.low);
        let most_within = |low: f64, high: f64| {
            let xs = self.line.outline.iter().map(|point| point.0).chain([extent.low, extent.high]);
            xs.filter(|x| (low..=high).contains(x)).map(log_share).fold(f64::MIN, f64::max)
        };
        let tails = [(-horizon, extent.low), (extent.high, horizon)].into_iter().zip(extent.walls);
        let mut open_tails =
            tails.filter(|tail| !tail.1).map(|((low, high), _)| most_within(low, high));
        let matter = self.proposal.global_share == 1.0
            && open_tails.any(|tail| tail > most_within(extent.low, extent.high) - 7.0);
        if matter { Err(LIGHT_TAILS) } else { Ok(0.0) }
    }

    /// Far beyond a light-tailed global proposal, only the local steps inward are accepted.
    fn acceptance_far_out(&self, extent: &Extent) -> f64 {
        let share = self.proposal.global_share;
        if share > 0.0 && self.largest_log_weight(extent).is_infinite() {
            0.5 * (1.0 - share)
        } else {
            1.0
        }
    }

    /// The gap where a formula or the tails decide it.
    fn gap_without_grid(&self, extent: &Extent) -> Option<Known> {
        if self.proposal.global_share == 1.0 {
            // Liu (1996).
            return Some(Ok((-self.largest_log_weight(extent)).exp().min(1.0)));
        }
        let steepens = |end: f64, outward: f64| {
            let reach = outward * (extent.high - extent.low);
            let [near, middle, far] =
                [0.0, 1.0, 2.0].map(|multiple| self.log_pi(end + multiple * reach));
            far == f64::NEG_INFINITY || middle - far > 1.1 * (near - middle)
        };
        (!steepens(extent.low, -1.0) || !steepens(extent.high, 1.0)).then_some(Err(SLOW_TAILS))
    }

    /// A cell boundary falls on each wall, or else on the divide. `None` if that is too much work.
    async fn discretise(
        &self,
        extent: &Extent,
        divide: Option<f64>,
        fineness: usize,
    ) -> Option<Discrete> {
        let length = extent.high - extent.low;
        let mut width = length / (length / self.widest_cell()).ceil().max(48.0);
        let mut low = extent.low;
        if let Some(divide) = divide {
            // With one wall, the cells can fit both it and the divide.
            let reach = match extent.walls {
                [true, false] => divide - extent.low,
                [false, true] => extent.high - divide,
                _ => width,
            };
            width = reach / (reach / width).ceil();
            low = if extent.walls[0] {
                low
            } else {
                divide - ((divide - low) / width).ceil() * width
            };
        }
        let cells = ((extent.high - low) / width - 1e-6).ceil() * fineness as f64;
        width /= fineness as f64;

        let reach = match self.proposal.local {
            _ if self.proposal.global_share > 0.0 => length,
            Local::Uniform => self.proposal.step,
            // The higher the barrier, the longer the leaps that matter for crossing it.
            Local::Gaussian => {
                self.proposal.step * (2.0 * (20.0 + self.barrier())).sqrt().min(38.0)
            }
        };
        let band = (reach / width + 1.0).min(cells);
        if cells * band > MOST_LINKS || cells * band * band > MOST_WORK || cells.is_nan() {
            return None;
        }
        Some(self.connect(self.grid(low, width, cells as usize), band as usize).await)
    }

    /// The drop in log π from the highest point to the lowest between the modes.
    fn barrier(&self) -> f64 {
        let peaks = || self.line.peaks.iter().copied();
        let (first, last) = (peaks().fold(f64::MAX, f64::min), peaks().fold(f64::MIN, f64::max));
        let between = || {
            self.line
                .outline
                .iter()
                .filter(|point| (first..=last).contains(&point.0))
                .map(|point| point.1)
        };
        (between().fold(f64::MIN, f64::max) - between().fold(f64::MAX, f64::min)).max(0.0)
    }

    async fn connect(&self, grid: Grid, band: usize) -> Discrete {
        let (mass, width, cells) = (&grid.mass, grid.width, grid.mass.len());
        let local: Vec<f64> = (0..=band)
            .map(|gap| width * self.proposal.local_density(gap as f64 * width, width))
            .collect();
        let global: Vec<f64> =
            grid.x.iter().map(|&y| width * self.proposal.global_density(y)).collect();
        let least = |a: f64, b: f64| if a < b { a } else { b };
        let (mut links, mut effort) = (vec![0.0; cells * band], Effort::default());
        for (i, links) in links.chunks_mut(band).enumerate() {
            for (j, link) in (i + 1..cells).zip(links) {
                *link = local[j - i] * least(mass[i], mass[j])
                    + least(mass[i] * global[j], mass[j] * global[i]);
            }
            effort.spend(3 * band).await;
        }
        let network = Network { band, links, leaks: vec![0.0; cells] };
        let leaving = network.inflow(&vec![1.0; cells]);
        // A proposal into the same cell counts as accepted.
        let accepted =
            (0..cells).map(|cell| leaving[cell] + mass[cell] * (local[0] + global[cell])).collect();
        Discrete { grid, network, leaving, accepted }
    }

    /// Acceptance, τ, gap and crossing time on one grid, where they are wanted.
    async fn figures(
        &self,
        discrete: Discrete,
        extent: &Extent,
        crossing: Option<(f64, f64)>,
        wanted: [bool; 4],
    ) -> [Known; 4] {
        let Discrete { grid, network, accepted, .. } = discrete;
        let mut figures = [Ok(math::sum(&accepted)), Err(TOO_RARE), Err(TOO_RARE), Err(TOO_RARE)];
        if let Some((from, divide)) = crossing.filter(|_| wanted[3]) {
            let first = grid.x.partition_point(|&x| x < divide);
            let (mass, moves) = (&grid.mass[first..], self.moves_from(from, &grid));
            let absorbing = network.absorbed_below(first).eliminate().await;
            figures[3] = match () {
                _ if first == 0
                    || (grid.x[first - 1] + 0.5 * grid.width - divide).abs()
                        > 1e-3 * grid.width =>
                {
                    Err(UNSETTLED)
                }
                _ if absorbing.closed_pieces(mass) > 0 => Err(TOO_RARE),
                _ => Ok((1.0 + math::dot(&moves[first..], &absorbing.solve(mass.to_vec())))
                    / math::sum(&moves)),
            };
        }
        let eliminated = network.eliminate().await;
        if eliminated.closed_pieces(&grid.mass) <= 1 {
            let deviation = standardised(&grid.x, &grid.mass);
            let weighted = times(&deviation, &grid.mass);
            let half_time = math::dot(&weighted, &eliminated.solve(weighted.clone()));
            figures[1] = Ok(2.0 * half_time - 1.0);
            if wanted[2] {
                // A state that rarely accepts is itself a slow mode, which iteration is slow to find.
                let stickiest = accepted
                    .iter()
                    .zip(&grid.mass)
                    .filter(|cell| *cell.1 > 1e-200)
                    .map(|(accepted, mass)| accepted / mass);
                let far_out = self.acceptance_far_out(extent);
                figures[2] = Ok(stickiest.fold(far_out, f64::min).min(
                    1.0 / relaxation_time(&eliminated, &grid.mass, deviation, half_time).await,
                ));
            }
        }
        figures.map(|figure| {
            figure.and_then(|value| {
                if value > 0.0 && value.is_finite() { Ok(value) } else { Err(TOO_RARE) }
            })
        })
    }

    pub async fn autocorrelation(&self, last_lag: usize) -> Option<Vec<f64>> {
        self.exact(false).await.autocorrelation_time.ok()?;
        let Discrete { grid, network, leaving, .. } =
            self.discretise(&self.extent().ok()?, None, 2).await?;
        let mut f = standardised(&grid.x, &grid.mass);
        let mut correlations = Vec::new();
        // The kernel is symmetric, so k steps give the lags 2k and 2k + 1.
        while correlations.len() <= last_lag {
            let (weighted, inflow) = (times(&f, &grid.mass), network.inflow(&f));
            correlations.push(math::dot(&weighted, &f));
            for cell in (0..f.len()).filter(|&cell| grid.mass[cell] > 0.0) {
                f[cell] += (inflow[cell] - leaving[cell] * f[cell]) / grid.mass[cell];
            }
            correlations.push(math::dot(&weighted, &f));
            breathe().await;
        }
        correlations.truncate(last_lag + 1);
        Some(correlations)
    }
}

fn times(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a * b).collect()
}

/// Takes the mean out of f and scales it to unit variance. Returns the standard deviation it had.
fn standardise(f: &mut [f64], mass: &[f64]) -> f64 {
    let mean = math::dot(f, mass);
    f.iter_mut().for_each(|value| *value -= mean);
    let sd = math::dot(&times(f, mass), f).sqrt();
    f.iter_mut().for_each(|value| *value /= sd);
    sd
}

fn standardised(f: &[f64], mass: &[f64]) -> Vec<f64> {
    let mut f = f.to_vec();
    standardise(&mut f, mass);
    f
}

/// The largest eigenvalue of (I − P)⁻¹, by Lanczos' method. `unit` is a rough size for it.
async fn relaxation_time(
    eliminated: &Eliminated,
    mass: &[f64],
    deviation: Vec<f64>,
    unit: f64,
) -> f64 {
    // The slowest mode need not be odd, so the first guess has an even part too.
    let mut vector = standardised(
        &deviation.iter().map(|z| z + 0.5 * z.abs() + 0.1 * (5.0 * z).sin()).collect::<Vec<_>>(),
        mass,
    );
    let (mut earlier, mut coupling, mut rows) = (vec![0.0; mass.len()], 0.0, Vec::new());
    while rows.len() < 40 && (rows.is_empty() || coupling > 1e-7) {
        let weighted = times(&vector, mass);
        let mut next = eliminated.solve(weighted.iter().map(|current| current / unit).collect());
        let diagonal = math::dot(&weighted, &next);
        math::add_scaled(&mut next, -diagonal, &vector);
        math::add_scaled(&mut next, -coupling, &earlier);
        rows.push((diagonal, coupling));
        coupling = standardise(&mut next, mass);
        earlier = std::mem::replace(&mut vector, next);
        breathe().await;
    }
    // Above the largest eigenvalue, every pivot of the shifted tridiagonal matrix is positive.
    let is_above = |log: f64| {
        let mut pivot = 1.0;
        rows.iter().all(|(diagonal, coupling)| {
            pivot = log.exp() - diagonal - coupling * coupling / pivot;
            pivot > 0.0
        })
    };
    unit * math::bisect(600.0, -50.0, &is_above).0.exp()
}
