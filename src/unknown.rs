//! Why a figure is missing. The reasons are values, and are put into words only here.

/// A figure, or the reason why there is none.
pub type Known = Result<f64, Unknown>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Unknown {
    // Of what is true.
    Pending,
    Unsettled,
    Withdrawn,
    NoTarget,
    NoMean,
    NoVariance,
    TooLarge,
    NoUniqueStationary,
    TooManyDimensions,
    Improper,

    // Of what the draws show.
    NoDraws,
    NoSteps,
    TooFewDraws,
    Constant,
    NotFinite,
    Undefined,
    FewValues,
    Independent,
    NoAcceptStep,
    NotRecorded,

    // Of the exact theory.
    NotAWalk,
    NotForFiniteChains,
    MixesTooSlowly,
    SingleState,
    DensityJumps,
    ScalesDiffer,
    GridsDisagree,
    GridTooLarge,
    EdgeInsideBin,
    CrossingsTooRare,
    OneMode,
    LightTails,
    SlowTails,
    Drifts,
}

/// A clause, to follow a colon.
impl std::fmt::Display for Unknown {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Pending => "still being worked out",
            Self::Unsettled => "could not work it out",
            Self::Withdrawn => "the chain found probability that the calculation had missed",
            Self::NoTarget => "there is no target to compare with",
            Self::NoMean => "the mean does not exist: the tails are too heavy",
            Self::NoVariance => "the variance does not exist: the tails are too heavy",
            Self::TooLarge => "it is too large to compute",
            Self::NoUniqueStationary => "there is no unique stationary distribution",

            Self::TooManyDimensions => "it is integrated only in one or two dimensions",
            Self::Improper => "the posterior seems to have no finite mass",
            Self::Undefined => "it is undefined or infinite at some of the draws",
            Self::NoDraws => "no draw has been counted yet",
            Self::NoSteps => "no step has been counted yet",
            Self::TooFewDraws => "too few draws so far",
            Self::Constant => "the chain has not moved enough",
            Self::NotFinite => "some of the draws are missing or infinite",
            Self::FewValues => {
                "the draws take too few different values for their tails to be judged"
            }
            Self::Independent => "walkers are independent, so each counts in full",
            Self::NoAcceptStep => "this chain has no accept step",
            Self::NotRecorded => "the file does not record it",

            Self::NotAWalk => "exact theory covers Metropolis-Hastings in one dimension",
            Self::NotForFiniteChains => "it does not apply to a finite chain",
            Self::MixesTooSlowly => "the chain mixes too slowly to compute it",
            Self::SingleState => "the chain ends in a single state",
            Self::DensityJumps => "the density has a jump, which a grid cannot follow",
            Self::ScalesDiffer => "the step and the target differ too much in size for a grid",
            Self::GridsDisagree => "finer grids do not agree on it to 1%",
            Self::GridTooLarge => "the step is too small, or the range too wide, for a grid",
            Self::EdgeInsideBin => "an edge of the support falls inside a bin",
            Self::CrossingsTooRare => "crossings are too rare to compute, or impossible",
            Self::OneMode => "the target has only one mode",
            Self::LightTails => {
                "the global proposal's tails are too light for the target, so it may be infinite"
            }
            Self::Drifts => "it drifts ever farther, and never settles",
            Self::SlowTails => "it depends on tails that reach beyond any grid",
        })
    }
}

impl std::error::Error for Unknown {}
