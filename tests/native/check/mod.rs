//! Judging draws from someone else's sampler.

mod cases;
mod exercises;
mod rates;
mod students;
