//! Bayesian models: a syntax tree and a table → a posterior to sample. docs/models.md gives the
//! notation.
//!
//! `scope` gives each name its meaning. `lowering` then writes the lines into a `graph`, which
//! simplifies them, differentiates them, and makes the program that is run.

pub mod candidate;
mod differentiated;
mod estimand;
mod expression;
mod graph;
mod grouping;
mod laws;
mod lowering;
mod observed;
mod own_scale;
mod posterior;
mod prior;
mod scope;
mod stan;
mod table;

pub use candidate::Candidate;
pub use estimand::Estimand;
pub use observed::{Curves, Observed, Place, padded};
pub use own_scale::{Factor, Slice};
pub use posterior::Posterior;
pub use prior::Prior;

pub use stan::StanExport;
pub use table::{DataColumn, DataTable};

pub const MOST_PARAMETERS: usize = 1000;
pub const MOST_ROWS: usize = 100_000;
pub const MOST_CHARACTERS: usize = 20_000;
/// Parameters and derived quantities together.
pub const MOST_REPORTED: usize = 3000;
