//! How the text was read, for display.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    /// The names of the files. That of pasted text is empty.
    pub sources: Vec<String>,
    pub format: Format,
    pub decimal: Decimal,
    /// Whether a row of names was found.
    pub header: bool,
    pub layout: Layout,
    pub columns: Vec<SourceColumn>,
    pub chains: Vec<FoundChain>,
    /// Whether any draws were marked as warm-up, kept or not.
    pub has_warm_up: bool,
    /// At most one of each kind.
    pub notes: Vec<Note>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Format {
    #[default]
    Table,
    CmdStan,
    Export,
    RConsole,
    List,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Decimal {
    #[default]
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Layout {
    /// A column for each parameter, and a row for each draw.
    #[default]
    Parameters,
    ChainsInColumns,
    ChainsInRows,
    /// One parameter, wrapped over lines like prose.
    Series,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Parameter,
    Chain,
    /// Counts draws or rows.
    Draw,
    Divergent,
    Energy,
    Accepted,
    WarmUp,
    Ignored,
}

impl Role {
    /// Whether the table gets the column's values.
    pub(super) fn is_kept(self) -> bool {
        !matches!(self, Self::Chain | Self::Draw | Self::WarmUp | Self::Ignored)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SourceColumn {
    pub name: String,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FoundChain {
    pub label: String,
    /// Its draws before any are cut off or left out as missing. Warm-up counts only if it is kept.
    pub length: usize,
    pub omitted: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// Empty for pasted text, and where no one file is meant.
    pub source: String,
    /// Counted from 1, as an editor does. 0 where no one line is meant.
    pub line: u32,
}

/// Something that the reader did or assumed. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    SkippedTitle {
        first: Place,
        lines: usize,
    },
    NumbersAsNames(Place),
    /// pandas names a lone column 0, and chains often start there.
    StartsWithZero(Place),
    CutOff(Place),
    Unclosed(Place),
    /// The layout, where it was a guess.
    Assumed(Layout),
    /// Five nameless columns, which is also how R's `write` wraps one series.
    FiveColumns,
    /// The names show so many chains side by side.
    SideBySide {
        chains: usize,
    },
    /// The names hint at chains side by side, but do not say which column is which.
    MayBeChains,
    /// Columns that are not parameters only because of their names.
    SetAside(Vec<String>),
    ThreeAxes,
    VectorsAreChains,
    Counter {
        column: String,
    },
    Restarts {
        column: String,
    },
    OneRowEach,
    WarmUp {
        draws: usize,
        kept: bool,
    },
    Remainder {
        draws: usize,
    },
    RowsLeftOut {
        rows: usize,
        first: Place,
        only_empty: bool,
    },
    Unequal {
        shortest: usize,
        longest: usize,
    },
    EmptyColumns(Vec<String>),
    NotFinite {
        columns: Vec<String>,
        values: usize,
        first: Place,
    },
    Constant(Vec<String>),
}
