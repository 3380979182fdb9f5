//! A first look at a density, to choose where chains start. Nothing found here is ever called true.
//! Seeds' draws rest on these numbers, so the arithmetic must not change.

mod grid;
mod line;
mod maximum;
pub mod outline;
mod plane;

pub use line::Line;
pub use maximum::climb;
pub use plane::spread;

/// The share of the probability that each end of a plot, and of the starts, leaves out.
pub fn tail_share(has_mean: bool, has_variance: bool) -> f64 {
    if !has_mean {
        0.04
    } else if !has_variance {
        0.01
    } else {
        0.001
    }
}
