//! Long-run figures. Each is given only if two grids, one twice as fine, agree on it.

use super::discrete::Discrete;
use super::grid::{Extent, Grid};
use super::network::Network;
use super::spectrum::{relaxation_time, standardised, times};
use super::{Exact, Walk};
use crate::math;
use crate::task::breathe;
use crate::unknown::{Known, Unknown};

/// The fine grid's error is about a third of the difference, and extrapolation removes most of that.
const AGREEMENT: f64 = 0.012;
/// No plot can tell a longer autocorrelation time from an infinite one.
const AS_GOOD_AS_NEVER: f64 = 1e9;

/// The figures that the grids have settled so far.
#[derive(Default)]
struct Settled {
    acceptance: Option<Known>,
    autocorrelation_time: Option<Known>,
    spectral_gap: Option<Known>,
    crossing_time: Option<Known>,
}

impl Settled {
    fn is_whole(&self) -> bool {
        self.acceptance
            .and(self.autocorrelation_time)
            .and(self.spectral_gap)
            .and(self.crossing_time)
            .is_some()
    }

    fn or(&self, reason: Unknown) -> Exact {
        Exact {
            acceptance: self.acceptance.unwrap_or(Err(reason)).map(|rate| rate.min(1.0)),
            autocorrelation_time: self.autocorrelation_time.unwrap_or(Err(reason)),
            spectral_gap: self.spectral_gap.unwrap_or(Err(reason)),
            crossing_time: self.crossing_time.unwrap_or(Err(reason)),
        }
    }
}

fn if_positive(figure: f64) -> Known {
    if figure > 0.0 && figure.is_finite() { Ok(figure) } else { Err(Unknown::CrossingsTooRare) }
}

impl Walk<'_> {
    /// Without `all`, only the acceptance and the autocorrelation time, for plotting.
    pub async fn exact(&self, all: bool) -> Exact {
        let extent = match self.extent().await {
            Ok(extent) => extent,
            Err(reason) => return Exact::unknown(reason),
        };
        let crossing = self.crossing(&extent).filter(|_| all);
        let has_time = self.marginal.variance.and(self.tails_matter(&extent));
        let mut settled = Settled {
            acceptance: None,
            autocorrelation_time: has_time.err().map(Err),
            spectral_gap: if all {
                self.gap_without_grid(&extent)
            } else {
                Some(Err(Unknown::Pending))
            },
            crossing_time: crossing.is_none().then_some(Err(Unknown::OneMode)),
        };
        let mut coarse: Option<Exact> = None;
        for fineness in [1, 2, 4, 8] {
            let Some(discrete) =
                self.discretise(&extent, crossing.map(|crossing| crossing.1), fineness).await
            else {
                break;
            };
            // Two grids can step over a cliff alike, but then both lose or gain mass.
            let mass: f64 = discrete.grid.log_pi.iter().map(|&log| self.line.density(log)).sum();
            let has_its_mass = (mass * discrete.grid.width - 1.0).abs() < AGREEMENT / 4.0;
            let fine = self.figures(discrete, &extent, crossing, &settled).await;
            let settle =
                |figure: fn(&Exact) -> Known| match (coarse.as_ref().map(figure), figure(&fine)) {
                    (_, Err(reason)) => Some(Err(reason)),
                    (_, Ok(time)) if !all && time > AS_GOOD_AS_NEVER => Some(Ok(f64::INFINITY)),
                    (Some(Ok(coarse)), Ok(fine))
                        if has_its_mass && (fine - coarse).abs() < AGREEMENT * fine =>
                    {
                        Some(Ok(fine + (fine - coarse) / 3.0))
                    }
                    _ => None,
                };
            settled = Settled {
                acceptance: settled.acceptance.or(settle(|exact| exact.acceptance)),
                autocorrelation_time: settled
                    .autocorrelation_time
                    .or(settle(|exact| exact.autocorrelation_time)),
                spectral_gap: settled.spectral_gap.or(settle(|exact| exact.spectral_gap)),
                crossing_time: settled.crossing_time.or(settle(|exact| exact.crossing_time)),
            };
            if settled.is_whole() {
                break;
            }
            coarse = Some(fine);
        }
        settled.or(if coarse.is_some() { Unknown::GridsDisagree } else { Unknown::ScalesDiffer })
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

    async fn crossing_time(
        &self,
        grid: &Grid,
        network: &Network,
        (from, divide): (f64, f64),
    ) -> Known {
        let first = grid.x.partition_point(|&x| x < divide);
        let (mass, moves) = (&grid.mass[first..], self.moves_from(from, grid).await);
        let absorbing = network.absorbed_below(first).eliminate().await;
        if first == 0 || (grid.x[first - 1] + 0.5 * grid.width - divide).abs() > 1e-3 * grid.width {
            return Err(Unknown::GridsDisagree);
        } else if absorbing.closed_pieces(mass) > 0 {
            return Err(Unknown::CrossingsTooRare);
        }
        if_positive(
            (1.0 + math::dot(&moves[first..], &absorbing.solve(mass.to_vec()))) / math::sum(&moves),
        )
    }

    /// On one grid. The dearer ones are left out once they are settled.
    async fn figures(
        &self,
        discrete: Discrete,
        extent: &Extent,
        crossing: Option<(f64, f64)>,
        settled: &Settled,
    ) -> Exact {
        let Discrete { grid, network, accepted, .. } = discrete;
        let mut figures = Exact::unknown(Unknown::CrossingsTooRare);
        figures.acceptance = if_positive(math::sum(&accepted));
        if let Some(crossing) = crossing.filter(|_| settled.crossing_time.is_none()) {
            figures.crossing_time = self.crossing_time(&grid, &network, crossing).await;
        }
        let eliminated = network.eliminate().await;
        if eliminated.closed_pieces(&grid.mass) <= 1 {
            let deviation = standardised(&grid.x, &grid.mass);
            let weighted = times(&deviation, &grid.mass);
            let parts = times(&weighted, &eliminated.solve(weighted.clone()));
            let half_time = math::sum(&parts);
            let is_sure = self.is_independent_of_range(&grid, &parts);
            figures.autocorrelation_time =
                if is_sure { if_positive(2.0 * half_time - 1.0) } else { Err(Unknown::SlowTails) };
            if settled.spectral_gap.is_none() {
                // A state that rarely accepts is itself a slow mode, which iteration is slow to find.
                let stickiest = accepted
                    .iter()
                    .zip(&grid.mass)
                    .filter(|cell| *cell.1 > 1e-200)
                    .map(|(accepted, mass)| accepted / mass);
                let far_out = self.acceptance_far_out(extent);
                figures.spectral_gap = if_positive(stickiest.fold(far_out, f64::min).min(
                    1.0 / relaxation_time(&eliminated, &grid.mass, deviation, half_time).await,
                ));
            }
        }
        figures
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
