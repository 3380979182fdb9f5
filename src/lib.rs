//! Markov chain Monte Carlo samplers, diagnostics and exact theory: the engine of the `<mcmc-lab>`
//! element, usable on its own. A [`Lab`] takes the same settings as a link to the page.
//!
//! ```
//! use mcmc_lab::Lab;
//!
//! let mut lab = Lab::open("?target=normal&proposal=uniform&step=2")?;
//! lab.advance(200_000);
//!
//! let (stats, exact) = (lab.stats(0), lab.exact(0));
//! assert!((stats.acceptance? - exact.acceptance?).abs() < 0.01);
//! assert!(stats.mean[0]?.abs() < 4.0 * stats.mcse[0]?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bins;
pub mod book;
pub mod check;
pub mod density;
pub mod diagnostics;
pub mod draws;
pub mod finite;
pub mod import;
pub mod lab;
pub mod language;
pub mod lesson;
pub mod math;
pub mod model;
pub mod number;
pub mod plot;
pub mod program;
pub mod reference;
pub mod run;
pub mod sampler;
pub mod scout;
pub mod settings;
pub mod share;
pub mod target;
pub mod task;
pub mod text;
pub mod theory;
pub mod unknown;
#[cfg(target_arch = "wasm32")]
mod web;

pub use lab::{Lab, Stats};
pub use settings::{Error, Settings};
