mod acting;
pub mod autocorrelation;
pub mod diagram;
pub mod distance;
pub mod histogram;
pub mod inspector;
pub mod mean;
pub mod pairs;
pub mod parameters;
pub mod plane;
pub mod probabilities;
pub mod rank;
pub mod readouts;
pub mod states;
pub mod summary;
pub mod trace;
pub mod tuning;

const WORKING: &str = "Working…";
