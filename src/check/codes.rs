//! The names by which scripts know a judgement.

use super::{Judgement, Slip};

impl Judgement {
    pub fn code(self) -> &'static str {
        match self {
            Self::Consistent { .. } => "consistent",
            Self::TooShort { .. } => "too-short",
            Self::Wrong { .. } => "wrong",
        }
    }

    pub fn slip(self) -> Option<Slip> {
        if let Self::Wrong { slip, .. } = self { slip } else { None }
    }
}

impl Slip {
    pub fn code(self) -> &'static str {
        match self {
            Self::NoRepeats => "no-repeats",
            Self::MissingHastings => "no-hastings",
            Self::SdAsVariance => "sd-as-variance",
            Self::VarianceAsSd => "variance-as-sd",
            Self::BurnIn { .. } => "burn-in",
            Self::AlwaysAccepts => "always-accept",
            Self::StaleGibbs => "stale-gibbs",
        }
    }
}
