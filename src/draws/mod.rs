//! The store of draws.

mod table;

pub use table::Table;
