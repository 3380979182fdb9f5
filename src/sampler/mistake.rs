//! The slips that people make in writing Metropolis-Hastings, to be made on purpose.

/// The name of that count, among a step's facts.
pub const THROWN_AWAY: &str = "tries wrongly thrown away";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mistake {
    NoHastings,
    DropRejections,
    RetryOutside,
    AlwaysAccept,
}

impl Mistake {
    pub const ALL: [Self; 4] =
        [Self::NoHastings, Self::DropRejections, Self::RetryOutside, Self::AlwaysAccept];

    /// As the `mistake` setting has it, and in a few words.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::NoHastings => ("no-hastings", "No Hastings"),
            Self::DropRejections => ("drop-rejections", "Drops rejections"),
            Self::RetryOutside => ("retry-outside", "Retries if outside"),
            Self::AlwaysAccept => ("always-accept", "Always accepts"),
        }
    }

    /// What the sampler does.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::NoHastings => "It leaves out the Hastings factor.",
            Self::DropRejections => "It records a draw only when it moves.",
            Self::RetryOutside => "It draws again whenever a try falls outside the support.",
            Self::AlwaysAccept => "It accepts every try, whatever the target says.",
        }
    }
}
