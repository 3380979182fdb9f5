//! Reading draws from files and pasted text.

mod corrections;
mod formats;
mod names;
mod properties;
mod reference;
mod refusals;

use mcmc_lab::import::{self, Corrections, Error, Import};

/// From pairs such as `decimal=comma chains=2`.
fn corrected(pairs: &str) -> Corrections {
    let mut corrections = Corrections::default();
    for (key, value) in pairs.split(' ').filter_map(|pair| pair.split_once('=')) {
        corrections.set(key, value).unwrap();
    }
    corrections
}

#[track_caller]
fn read(text: &str, corrections: &str) -> Import {
    match import::read(&[("", text)], corrected(corrections)) {
        Ok(import) => import,
        Err(error) => panic!("{error}\n{text}"),
    }
}

#[track_caller]
fn refused(text: &str, corrections: &str) -> Error {
    match import::read(&[("", text)], corrected(corrections)) {
        Ok(import) => panic!("read as {}\n{text}", shown(&import)),
        Err(error) => error,
    }
}

/// The parameters, as in `a: 1 2 | 3 4; b: 5 6 | 7 8`, with bars between chains.
fn shown(import: &Import) -> String {
    let chain = |chain: &[f64]| chain.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
    let columns = import.table.names.iter().zip(&import.table.columns).map(|(name, column)| {
        format!("{name}: {}", column.iter().map(chain).collect::<Vec<_>>().join(" | "))
    });
    columns.collect::<Vec<_>>().join("; ")
}

fn notes(import: &Import) -> Vec<String> {
    import.reading.notes.iter().map(ToString::to_string).collect()
}

/// Checks each text against its table, and reports all that differ.
#[track_caller]
fn assert_reads(cases: &[(&str, &str)], corrections: &str) {
    let difference = |&(text, expected): &(&str, &str)| {
        let result = import::read(&[("", text)], corrected(corrections));
        let found = result.map_or_else(|error| error.to_string(), |import| shown(&import));
        (found != expected).then(|| format!("{text}\n  gave {found}\n  not  {expected}\n"))
    };
    let differences: String = cases.iter().filter_map(difference).collect();
    assert!(differences.is_empty(), "{differences}");
}
