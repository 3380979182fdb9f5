//! Why a text was refused.

use super::Place;

/// Displays as whole sentences. See also [`Error::ways_out`].
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub place: Place,
    pub problem: Problem,
}

/// A `column` is an index into the source's columns, and `name` is its name.
#[derive(Clone, Debug, PartialEq)]
pub enum Problem {
    Beyond(Limit),
    Binary,
    NoDraws,
    NotANumber {
        text: String,
        column: Option<(usize, String)>,
        in_first_row: bool,
    },
    /// A number with the other decimal mark than the rest.
    OtherMark {
        text: String,
    },
    AmbiguousComma {
        text: String,
    },
    /// R, NumPy or pandas printed only a part.
    Abridged,
    TwoHeaders,
    Ragged {
        found: usize,
        expected: usize,
        named: bool,
    },
    ExtraColumn {
        column: usize,
        name: String,
    },
    MissingColumn {
        column: usize,
        name: String,
    },
    UnevenColumn {
        column: usize,
        name: String,
        found: usize,
        expected: usize,
    },
    OutOfOrder {
        column: usize,
        name: String,
    },
    /// xarray gave each draw a row for each element of a vector.
    RowPerElement,
    NoChainLabel {
        column: usize,
        name: String,
    },
    /// The column of chains has both words, such as this one, and numbers.
    MixedLabels {
        word: String,
        column: usize,
        name: String,
    },
    OutsideList {
        text: String,
    },
    /// An array whose axes cannot be told apart.
    Shape,
    Summary,
    NotSampled {
        method: String,
    },
    NoParameters,
    OnlyWarmUp,
    /// Every draw has a missing value, and those are to be left out.
    NoCompleteDraws,
    EmptyChain {
        chain: usize,
    },
    AllChainsOmitted {
        chain: usize,
    },
    CannotCut {
        chains: usize,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Bytes,
    Numbers,
    Columns,
    /// With the column that told the chains apart, if one did.
    Chains(Option<usize>),
    Draws,
}

/// A button's label, then a key and a value for [`Corrections::set`](super::Corrections::set).
pub type WayOut = (&'static str, String, &'static str);

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self { place: Place::default(), problem }
    }
}

impl std::error::Error for Error {}
