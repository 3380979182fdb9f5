//! x ~ N(0, 1), and y given x ~ N(x² − 1, 0.5²).

use super::Distribution;
use crate::density::Density;
use crate::reference::Marginal;

pub struct Banana;

const SD: f64 = 0.5;
/// −ln(2π · SD).
const LOG_PEAK: f64 = -1.144_729_885_849_400_2;

#[inline(always)]
fn ridge(x: f64) -> f64 {
    x * x - 1.0
}

impl Density for Banana {
    fn dimension(&self) -> usize {
        2
    }

    #[inline(always)]
    fn log_p(&self, x: &[f64]) -> f64 {
        LOG_PEAK - 0.5 * (x[0] * x[0] + ((x[1] - ridge(x[0])) / SD).powi(2))
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[1] = (ridge(x[0]) - x[1]) / (SD * SD);
        gradient[0] = -x[0] - 2.0 * x[0] * gradient[1];
        self.log_p(x)
    }

    fn conditional(&self, x: &[f64], coordinate: usize) -> Option<(f64, f64)> {
        (coordinate == 1).then_some((ridge(x[0]), SD))
    }
}

impl Distribution for Banana {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![0.0, -1.0])
    }

    fn marginals(&self, beta: f64) -> Option<[Marginal; 2]> {
        let sd = beta.sqrt().recip();
        let moments = (1.0 / beta - 1.0, 2.0 / (beta * beta) + SD * SD / beta);
        let y = Marginal::of_conditional((0.0, sd), &|x| (ridge(x), SD * sd), moments, 0.005);
        Some([Marginal::normal(0.0, sd, Some((-4.0, 4.0))), y])
    }
}
