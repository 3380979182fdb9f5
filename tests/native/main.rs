//! The native tests, in one program so that they link once.

mod check;
mod defaults;
mod diagnostics;
mod docs;
mod finite;
mod formula;
mod import;
mod layers;
mod lessons;
mod loaded;
mod log_space;
mod metropolis;
mod plots;
mod r_stream;
mod readings;
mod recipe;
mod rewind;
mod run;
mod samplers;
mod settings;
mod support;
mod targets;
mod theory;
mod truth;
mod verdict;
mod walkers;
