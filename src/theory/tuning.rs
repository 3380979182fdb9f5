//! Efficiency and acceptance against the size of the proposal.

use super::Walk;
use crate::math;

const POINTS: usize = 28;

pub struct Tuning {
    /// Whether the size that varies is the global width, and not the step.
    pub is_global: bool,
    pub range: (f64, f64),
    /// Sizes with their 1/τ, and with their acceptance rate; NaN where it is not known.
    pub efficiency: Vec<[f64; 2]>,
    pub acceptance: Vec<[f64; 2]>,
    /// The best size, its efficiency and its acceptance rate, if that is inside the range.
    pub optimum: Option<[f64; 3]>,
}

impl Walk<'_> {
    pub async fn tuning(&self) -> Tuning {
        let is_global = self.proposal.global_share == 1.0;
        let (low, high) = if is_global { (0.2, 20.0) } else { (0.01, 30.0) };
        // A formula may live on another scale than the slider's. The best step is a few times the spread.
        let spread = self.marginal.variance.map_or(self.line.scale, f64::sqrt);
        let unit = if spread < 0.05 {
            10f64.powf(spread.log10().round())
        } else {
            10f64.powf((3.5 * spread / 30.0).log10().ceil().max(0.0))
        };
        let range = (low * unit, high * unit);
        let mut tuning = Tuning {
            is_global,
            range,
            efficiency: Vec::new(),
            acceptance: Vec::new(),
            optimum: None,
        };
        // Crowded toward the large sizes, where the curves bend.
        for share in math::spaced((0.0, 1.0), POINTS) {
            let [size, efficiency, acceptance] =
                self.with_size(range.0 * (high / low).powf(share * (1.5 - 0.5 * share))).await;
            tuning.efficiency.push([size, efficiency]);
            tuning.acceptance.push([size, acceptance]);
        }
        let top =
            math::largest(&tuning.efficiency.iter().map(|point| point[1]).collect::<Vec<_>>());
        // A top is the best only if the curve is known to rise to it, and to stay lower after it.
        let known_from = tuning
            .efficiency
            .iter()
            .rposition(|point| point[1].is_nan())
            .map_or(0, |last| last + 1);
        if let Some(&[a, b, c]) =
            tuning.efficiency[known_from..].windows(3).find(|three| three[1][1] == top)
        {
            // The top of the parabola through the best three, on the plot's logarithmic axis.
            let (left, right) = ((b[0] / a[0]).ln(), (c[0] / b[0]).ln());
            let (rise, fall) = ((b[1] - a[1]) / left, (b[1] - c[1]) / right);
            let shift = 0.5 * (rise * right - fall * left) / (rise + fall);
            let best =
                self.with_size(b[0] * if shift.is_finite() { shift.exp() } else { 1.0 }).await;
            tuning.optimum = Some(best).filter(|best| best.iter().all(|figure| figure.is_normal()));
        }
        tuning
    }

    async fn with_size(&self, size: f64) -> [f64; 3] {
        let exact = Walk { proposal: self.proposal.with_size(size), ..*self }.exact(false).await;
        [
            size,
            exact.autocorrelation_time.map_or(f64::NAN, f64::recip),
            exact.acceptance.unwrap_or(f64::NAN),
        ]
    }
}
