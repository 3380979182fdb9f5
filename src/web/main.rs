//! What Trunk builds. The exports are in `mod.rs`; the element calls them once it has loaded.

use mcmc_lab as _;

fn main() {}
