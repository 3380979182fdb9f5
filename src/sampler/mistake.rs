//! The slips that people make in writing Metropolis-Hastings, to be made on purpose.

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
            Self::NoHastings => ("no-hastings", "No Hastings factor"),
            Self::DropRejections => ("drop-rejections", "Rejections dropped"),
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
