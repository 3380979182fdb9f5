//! Long-run figures. Each is given only if two grids, one twice as fine, agree on it.

use super::discrete::Discrete;
use super::grid::Extent;
use super::spectrum::{relaxation_time, standardised, times};
use super::tails::SLOW_TAILS;
use super::{Exact, Walk};
use crate::math;
use crate::reference::Known;
use crate::task::breathe;

const TOO_FINE: &str = "the step and the target differ too much in size for a grid";
const UNSETTLED: &str = "finer grids do not agree on it to 1%";
const TOO_RARE: &str = "crossings are too rare to compute, or impossible";
const ONE_MODE: &str = "the target has only one mode";

/// The fine grid's error is about a third of the difference, and extrapolation removes most of that.
const AGREEMENT: f64 = 0.012;
/// No plot can tell a longer autocorrelation time from an infinite one.
const AS_GOOD_AS_NEVER: f64 = 1e9;

impl Walk<'_> {
    /// Without `all`, only the acceptance and the autocorrelation time, for plotting.
    pub async fn exact(&self, all: bool) -> Exact {
        let extent = match self.extent().await {
            Ok(extent) => extent,
            Err(reason) => return Exact::unknown(reason),
        };
        let crossing = self.crossing(&extent).filter(|_| all);
        let mut settled = [None; 4];
        let mut coarse: Option<[Known; 4]> = None;
        if let Err(reason) = self.target.truth.marginal(0).variance.and(self.tails_matter(&extent))
        {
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
            // Two grids can step over a cliff alike, but then both lose or gain mass.
            let mass: f64 = discrete.grid.log_pi.iter().map(|&log| self.line.density(log)).sum();
            let has_its_mass = (mass * discrete.grid.width - 1.0).abs() < AGREEMENT / 4.0;
            let fine = self
                .figures(discrete, &extent, crossing, settled.map(|figure| figure.is_none()))
                .await;
            for (index, figure) in
                settled.iter_mut().enumerate().filter(|(_, figure)| figure.is_none())
            {
                *figure = match (coarse.map(|coarse| coarse[index]), fine[index]) {
                    (_, Err(reason)) => Some(Err(reason)),
                    (_, Ok(time)) if !all && time > AS_GOOD_AS_NEVER => Some(Ok(f64::INFINITY)),
                    (Some(Ok(coarse)), Ok(fine))
                        if has_its_mass && (fine - coarse).abs() < AGREEMENT * fine =>
                    {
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
            let (mass, moves) = (&grid.mass[first..], self.moves_from(from, &grid).await);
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
            let parts = times(&weighted, &eliminated.solve(weighted.clone()));
            let half_time = math::sum(&parts);
            let is_sure = self.is_independent_of_range(&grid, &parts);
            figures[1] = if is_sure { Ok(2.0 * half_time - 1.0) } else { Err(SLOW_TAILS) };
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
            self.discretise(&self.extent().await.ok()?, None, 2).await?;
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
