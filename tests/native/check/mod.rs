//! Judging draws from someone else's sampler.

mod cases;
mod exercises;
mod lookalikes;
mod rates;
mod students;
