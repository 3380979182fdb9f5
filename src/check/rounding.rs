//! How coarsely a column was written down, whether to decimal places or to significant digits.

use super::kept::picks;

/// More digits than this cannot be told from the noise of arithmetic.
const MOST_DIGITS: i32 = 13;

pub struct Rounding {
    digits: i32,
    finest_unit: f64,
}

impl Rounding {
    pub fn of(values: &[f64]) -> Self {
        let mut rounding = Self { digits: 1, finest_unit: 1.0 };
        for value in picks(values.len(), 64).map(|at| values[at]).filter(|&value| value != 0.0) {
            let leading = leading_unit(value);
            let is_enough = |digits: &i32| {
                let units = value / leading * 10f64.powi(digits - 1);
                (units - units.round()).abs() <= 1e-14 * units.abs()
            };
            let digits = (1..MOST_DIGITS).find(is_enough).unwrap_or(MOST_DIGITS);
            rounding.digits = rounding.digits.max(digits);
            rounding.finest_unit = rounding.finest_unit.min(leading * 10f64.powi(1 - digits));
        }
        rounding
    }

    /// The worth of the last digit of a number near this one.
    pub fn unit(&self, value: f64) -> f64 {
        self.finest_unit.max(leading_unit(value) * 10f64.powi(1 - self.digits))
    }
}

/// The worth of the first digit.
fn leading_unit(value: f64) -> f64 {
    10f64.powf(value.abs().log10().floor())
}

/// Rounds up to one significant digit.
pub fn round_up(count: f64) -> f64 {
    let unit = leading_unit(count);
    (count / unit).ceil() * unit
}
