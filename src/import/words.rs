//! All that the reader says.

use super::*;
use crate::text::{alternatives, quote};
use std::fmt::{Display, Formatter, Result};

/// The name of a column of row labels that has none.
pub const ROW_LABELS: &str = "(row)";

const SAVE: &str = "Save the draws with write.csv in R, to_csv in pandas or savetxt in NumPy.";
const CHANGE: &str = "“How it was read” can change that.";
const THIN: &str = "Thin the draws, or save fewer parameters.";

impl Display for Format {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::Table => "table",
            Self::CmdStan => "CmdStan",
            Self::Export => "mcmc-lab export",
            Self::RConsole => "R console",
            Self::List => "list",
        })
    }
}

impl Display for Layout {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::Parameters => "Each column is a parameter",
            Self::ChainsInColumns => "Each column is a chain",
            Self::ChainsInRows => "Each row is a chain",
            Self::Series => "All numbers are one series",
        })
    }
}

impl Display for Role {
    fn fmt(&self, out: &mut Formatter) -> Result {
        out.write_str(match self {
            Self::Draw => "draw number",
            Self::Ignored => "left out",
            other => other.key(),
        })
    }
}

/// "line 3 of “a.csv”", or as much of that as is known.
impl Display for Place {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match (self.line, self.source.as_str()) {
            (0, "") => out.write_str("the text"),
            (0, source) => out.write_str(&quote(source)),
            (line, "") => write!(out, "line {line}"),
            (line, source) => write!(out, "line {line} of {}", quote(source)),
        }
    }
}

impl Display for Note {
    fn fmt(&self, out: &mut Formatter) -> Result {
        match self {
            Self::SkippedTitle { first, lines } => {
                write!(out, "Skipped {} above the draws, from {first}.", some(*lines, "line"))
            }
            Self::NumbersAsNames(at) => write!(out, "Took the numbers on {at} for column names."),
            Self::StartsWithZero(at) => write!(
                out,
                "Took the 0 on {at} for a draw. If pandas wrote it, it is the column's name."
            ),
            Self::CutOff(at) => write!(out, "Left out {at}, which is cut off."),
            Self::Unclosed(at) => {
                write!(out, "The list is still open at {at}, so its end may be missing.")
            }
            Self::Assumed(layout) => {
                let mut what = layout.to_string();
                what.make_ascii_lowercase();
                write!(out, "Assumed that {what}. {CHANGE}")
            }
            Self::FiveColumns => write!(out, "Assumed five parameters, but R's write(x) also puts five numbers of one series on a line. {CHANGE}"),
            Self::SideBySide { chains } => write!(out, "Read the columns as {chains} chains side by side, going by their names. {CHANGE}"),
            Self::MayBeChains => out.write_str("Read each column as a parameter, though some may be chains side by side. If so, name all columns as in mu_chain1, mu_chain2."),
            Self::SetAside(columns) => write!(out, "Took {} for the sampler's bookkeeping, going by the name. {CHANGE}", few(columns)),
            Self::ThreeAxes => out.write_str("Read the array as chains × draws × parameters."),
            Self::VectorsAreChains => out.write_str("Read each printed vector as a chain."),
            Self::Counter { column } => {
                write!(out, "Column {} only counts, so it is not a parameter.", quote(column))
            }
            Self::Restarts { column } => {
                write!(out, "A new chain begins wherever column {} starts again.", quote(column))
            }
            Self::OneRowEach => out.write_str("Each chain has one row, so all are read as one."),
            Self::WarmUp { draws, kept } => {
                let verb = if *kept { "Kept" } else { "Left out" };
                write!(out, "{verb} {} of warm-up.", some(*draws, "draw"))
            }
            Self::Remainder { draws } => {
                write!(out, "Left out {} at the end, for equal chains.", some(*draws, "draw"))
            }
            Self::RowsLeftOut { rows, first, only_empty } => {
                let with = if *only_empty { "no finite" } else { "a missing or infinite" };
                write!(out, "Left out {} with {with} value, from {first}.", some(*rows, "draw"))
            }
            Self::Unequal { shortest, longest } => write!(
                out,
                "The chains have {0} to {1} draws, so each is cut to its first {0}.",
                count(*shortest),
                count(*longest)
            ),
            Self::EmptyColumns(columns) => {
                write!(out, "Left out {}, with no values at all.", few(columns))
            }
            Self::NotFinite { columns, values, first } => write!(
                out,
                "Found {} in {}, the first on {first}.",
                some(*values, "missing or infinite value"),
                few(columns)
            ),
            Self::Constant(columns) => write!(out, "The value never changes in {}.", few(columns)),
        }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let at = &self.place;
        match &self.problem {
            Problem::Beyond(limit) => {
                let (most, what, advice) = match limit {
                    Limit::Bytes => (MAX_BYTES as usize / 1_000_000, "MB of text", THIN),
                    Limit::Numbers => (MAX_NUMBERS, "numbers", THIN),
                    Limit::Columns => (MAX_COLUMNS, "columns", "Save fewer, one draw to a row."),
                    Limit::Chains(_) => (MAX_CHAINS, "chains", "Save fewer, one draw to a row."),
                    Limit::Draws => (MAX_DRAWS, "draws of a parameter", "Thin the draws."),
                };
                write!(
                    out,
                    "There are more than {} {what}, which is the limit. {advice}",
                    count(most)
                )
            }
            Problem::Binary => write!(
                out,
                "Cannot read {at}: it is not UTF-8 text. It may be a workbook, an archive, a binary \
                 file of R or NumPy, or UTF-16. Save the draws as CSV in UTF-8."
            ),
            Problem::NoDraws => write!(out, "Found no draws in {at}."),
            Problem::NotANumber { text, column, .. } => {
                write!(out, "On {at}, {}", quote(text))?;
                if let Some((index, name)) = column {
                    write!(out, " in column {}", index + 1)?;
                    if !name.is_empty() {
                        write!(out, " ({})", quote(name))?;
                    }
                }
                out.write_str(" is not a number.")
            }
            Problem::OtherMark { text } => write!(
                out,
                "On {at}, {} has the wrong decimal mark. Use points or commas throughout, and no \
                 thousands separators.",
                quote(text)
            ),
            Problem::AmbiguousComma { text } => write!(
                out,
                "On {at}, a comma in {} may be a decimal mark or may separate whole numbers.",
                quote(text)
            ),
            Problem::Abridged => {
                write!(out, "Draws are missing at {at}: only a part was printed. {SAVE}")
            }
            Problem::TwoHeaders => write!(
                out,
                "Both {at} and the line above it look like column names. Delete one of them."
            ),
            Problem::Ragged { found, expected, .. } => {
                let (found, expected) = (some(*found, "value"), some(*expected, "column"));
                write!(out, "Found {found} on {at}, but the table has {expected}.")
            }
            Problem::ExtraColumn { name, .. } => {
                write!(out, "Column {} is in {at}, but not in the first file.", quote(name))
            }
            Problem::MissingColumn { name, .. } => {
                write!(out, "Column {} is in the first file, but not in {at}.", quote(name))
            }
            Problem::UnevenColumn { name, found, expected, .. } => {
                let (name, found, expected) =
                    (quote(name), some(*found, "value"), count(*expected));
                write!(out, "In {at}, column {name} has {found}, but another has {expected}.")
            }
            Problem::OutOfOrder { name, .. } => write!(
                out,
                "On {at}, column {} is out of order. Each chain needs its draws in order, once each.",
                quote(name)
            ),
            Problem::RowPerElement => write!(
                out,
                "On {at}, a draw comes again, as when xarray writes a row for each element of a \
                 vector. Save one draw to a row: arviz.dataset_to_dataframe(posterior.to_dataset()) makes \
                 such a table."
            ),
            Problem::NoChainLabel { name, .. } => {
                write!(out, "On {at}, column {} names no chain.", quote(name))
            }
            Problem::MixedLabels { word, name, .. } => {
                let (name, word) = (quote(name), quote(word));
                write!(
                    out,
                    "On {at}, column {name} has a number, but above it has the word {word}."
                )
            }
            Problem::OutsideList { text } => {
                write!(out, "On {at}, {} is outside the list's brackets.", quote(text))
            }
            Problem::Shape => write!(
                out,
                "Cannot tell chains from draws and parameters in the array at {at}. Make it a table \
                 with one draw to a row. {SAVE}"
            ),
            Problem::Summary => {
                write!(out, "To judge by {at}, this is a summary and not the draws. {SAVE}")
            }
            Problem::NotSampled { method } => write!(
                out,
                "Stan's method on {at} is {}, which makes no Markov chain. Use “sample”.",
                quote(method)
            ),
            Problem::NoParameters => out.write_str("No column holds the draws of a parameter."),
            Problem::OnlyWarmUp => out.write_str("All the draws are warm-up."),
            Problem::NoCompleteDraws => {
                out.write_str("Every draw has a missing or infinite value.")
            }
            Problem::EmptyChain { chain } => {
                write!(out, "Chain {} has no draws to use.", chain + 1)
            }
            Problem::AllChainsOmitted { .. } => out.write_str("Every chain is left out."),
            Problem::CannotCut { chains } => write!(
                out,
                "Only a single series with enough draws can be cut into {}.",
                some(*chains, "chain")
            ),
        }
    }
}

impl Error {
    /// The corrections that may settle it.
    pub fn ways_out(&self) -> Vec<WayOut> {
        let way = |label, key: &str, value| (label, key.to_string(), value);
        let of_column =
            |label, index: usize, value| (label, format!("column-{}", index + 1), value);
        let of_chain = |label, index: usize, value| (label, format!("chain-{}", index + 1), value);
        let omit = |column: usize| of_column("Leave out this column", column, "omit");
        match self.problem {
            Problem::NotANumber { column: Some((column, ref name)), in_first_row, .. } => {
                let mut ways = vec![omit(column)];
                if in_first_row {
                    ways.push(of_column("This column names the chains", column, "chain"));
                }
                if in_first_row && name.is_empty() {
                    ways.push(way("The first row holds names", "header", "true"));
                }
                ways
            }
            Problem::AmbiguousComma { .. } => vec![
                way("It is a decimal comma", "decimal", "comma"),
                way("It separates numbers", "decimal", "point"),
            ],
            Problem::OtherMark { .. } => vec![way("Find the decimal mark", "decimal", "")],
            Problem::Ragged { named: false, .. } => {
                vec![way("Read all numbers as one series", "layout", "series")]
            }
            Problem::OutOfOrder { column, .. } | Problem::Beyond(Limit::Chains(Some(column))) => {
                vec![omit(column), of_column("It is a parameter", column, "parameter")]
            }
            Problem::ExtraColumn { column, .. }
            | Problem::MissingColumn { column, .. }
            | Problem::UnevenColumn { column, .. }
            | Problem::NoChainLabel { column, .. }
            | Problem::MixedLabels { column, .. } => vec![omit(column)],
            Problem::OnlyWarmUp => vec![way("Keep the warm-up", "warm-up", "keep")],
            Problem::NoCompleteDraws => vec![way("Keep those draws", "missing", "keep")],
            Problem::EmptyChain { chain } => vec![of_chain("Leave out this chain", chain, "omit")],
            Problem::AllChainsOmitted { chain } => vec![of_chain("Keep the first", chain, "keep")],
            Problem::CannotCut { .. } => vec![way("Do not cut", "chains", "")],
            _ => Vec::new(),
        }
    }
}

pub fn bad_key(key: &str) -> String {
    format!(
        "{} is not a correction. Use decimal, header, layout, chains, warm-up, missing, column-N or \
         chain-N.",
        quote(key)
    )
}

pub fn bad_choice(key: &str, value: &str, choices: &[&str]) -> String {
    format!("{key} must be {}, not {}.", alternatives(choices), quote(value))
}

pub fn bad_chains(value: &str) -> String {
    format!("chains must be a whole number from 1 to {MAX_CHAINS}, not {}.", quote(value))
}

fn count(number: usize) -> String {
    crate::text::count(number as u64)
}

/// "1 draw" or "2 draws".
fn some(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// Names at most three columns.
fn few(names: &[String]) -> String {
    match names {
        [] => String::new(),
        [only] => quote(only),
        [a, b] => format!("{} and {}", quote(a), quote(b)),
        [a, b, c] => format!("{}, {} and {}", quote(a), quote(b), quote(c)),
        [a, b, rest @ ..] => format!("{}, {} and {} more", quote(a), quote(b), count(rest.len())),
    }
}
