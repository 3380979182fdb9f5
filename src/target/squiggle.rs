//! x ~ N(0, 1.5²), and y given x ~ N(sin 2x, 0.3²).

use super::Distribution;
use crate::density::Density;
use crate::math::normal_log_density;
use crate::reference::Marginal;

pub struct Squiggle;

const LENGTH: f64 = 1.5;
const SD: f64 = 0.3;

fn ridge(x: f64) -> f64 {
    (2.0 * x).sin()
}

impl Density for Squiggle {
    fn dimension(&self) -> usize {
        2
    }

    fn log_p(&self, x: &[f64]) -> f64 {
        normal_log_density(x[0], 0.0, LENGTH) + normal_log_density(x[1], ridge(x[0]), SD)
    }

    fn gradient(&self, x: &[f64], gradient: &mut [f64]) -> f64 {
        gradient[1] = (ridge(x[0]) - x[1]) / (SD * SD);
        gradient[0] = -x[0] / (LENGTH * LENGTH) - 2.0 * (2.0 * x[0]).cos() * gradient[1];
        self.log_p(x)
    }

    fn conditional(&self, x: &[f64], coordinate: usize) -> Option<(f64, f64)> {
        (coordinate == 1).then(|| (ridge(x[0]), SD))
    }
}

impl Distribution for Squiggle {
    fn start(&self) -> Option<Vec<f64>> {
        Some(vec![0.0, 0.0])
    }

    fn marginals(&self, beta: f64) -> Option<[Marginal; 2]> {
        let (length, sd) = (LENGTH / beta.sqrt(), SD / beta.sqrt());
        let variance = 0.5 * (1.0 - (-8.0 * length * length).exp()) + sd * sd;
        let y =
            Marginal::of_conditional((0.0, length), &|x| (ridge(x), sd), (0.0, variance), 0.0005);
        Some([Marginal::normal(0.0, length, Some((-6.0, 6.0))), y])
    }
}
