//! The files of tests/reference/draws, as they are and as other programs would save them.

use super::*;
use crate::support::{assert_close, file, open, reference};
use mcmc_lab::diagnostics::{Ranked, ess_mean};
use mcmc_lab::import::Format;
use mcmc_lab::{math, task};

fn assert_posteriors_figures(change: &dyn Fn(&str, &str) -> String) {
    for case in reference("draws/expected.json").as_array().unwrap() {
        let names = case["files"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        let texts: Vec<_> = names.map(|name| (name, change(name, &draws(name)))).collect();
        let texts: Vec<_> = texts.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let what = texts[0].0;
        let table = import::read(&texts, corrected("")).unwrap_or_else(|it| panic!("{it}")).table;
        assert_eq!(
            (&case["chains"], &case["draws"]),
            (&table.chains().into(), &table.length().into()),
            "{what}"
        );
        let divergences = table.divergent.map(|divergent| math::sum(&divergent.values));
        assert_eq!(divergences, case["divergences"].as_f64(), "{what}");
        assert_eq!(table.energy.is_some(), what.starts_with("cmdstan"));
        assert_eq!(table.names.len(), case["variables"].as_object().unwrap().len(), "{what}");
        for (name, column) in table.names.iter().zip(&table.columns) {
            let rhat = task::finish(async { Ranked::new(column).await.rhat().await });
            for (figure, found) in [
                ("mean", math::mean(&column.values)),
                ("sd", math::variance(&column.values).sqrt()),
                ("ess", task::finish(ess_mean(column)).unwrap()),
                ("rhat", rhat.unwrap()),
            ] {
                let what = format!("{what}: {figure} of {name}");
                assert_close(
                    found,
                    case["variables"][name][figure].as_f64().expect(&what),
                    1e-6,
                    &what,
                );
            }
        }
    }
}

pub fn draws(name: &str) -> String {
    file(&format!("tests/reference/draws/{name}"))
}

#[test]
fn the_files_give_posteriors_figures() {
    assert_posteriors_figures(&|_, text| text.into());
}

#[test]
fn line_ends_marks_blank_rows_and_titles_change_nothing() {
    for end in ["\r\n", "\r", "\n\n", "\n \t\n"] {
        assert_posteriors_figures(&|_, text| text.replace('\n', end));
    }
    assert_posteriors_figures(&|_, text| format!("\u{feff}{}", text.trim_end()));
    assert_posteriors_figures(&|_, text| format!("```\n{text}\n```\n"));
    assert_posteriors_figures(&|name, text| match name {
        // Above a single column, a title is its name.
        "numpy-savetxt.txt" => text.into(),
        _ => format!("Homework 3, second run\n\n{text}"),
    });
}

#[test]
fn separators_and_decimal_commas_change_nothing() {
    for (separator, mark) in
        [(";", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ","), ("|", "."), (" , ", ".")]
    {
        assert_posteriors_figures(&|name, text| {
            let convert = |line: &str| match line.starts_with('#')
                || line.contains("alpha")
                || line.contains("lp__")
            {
                true => line.replace(',', separator) + "\n",
                false => line.replace(',', separator).replace('.', mark) + "\n",
            };
            let is_table = !["r-semicolons.csv", "python-list.txt"].contains(&name);
            if is_table { text.lines().map(convert).collect() } else { text.into() }
        });
    }
}

#[test]
fn joined_stan_files_are_chains_each_with_its_own_warm_up() {
    let one = draws("cmdstan-with-warm-up.csv");
    let (single, joined) = (read(&one, ""), read(&one.repeat(3), ""));
    assert_eq!(joined.table.columns[0].values, single.table.columns[0].values.repeat(3));
    assert_eq!((joined.table.chains(), joined.reading.format), (3, Format::CmdStan));
    assert_eq!(notes(&joined), ["Left out 450 draws of warm-up."]);
    assert_eq!(read(&one, "warm-up=keep").table.length(), 250);

    let unadapted = one.replace("# Adaptation terminated\n", "");
    assert_eq!(shown(&read(&unadapted, "")), shown(&single));
    let thinned = unadapted.replace("thin = 1 (Default)", "thin = 4");
    assert_eq!(read(&thinned, "").table.length(), 250 - 38);
}

#[test]
fn a_run_of_the_lab_reads_back() {
    let mut lab = open("?target=banana&chains=2");
    lab.advance(300);
    let row = &lab.rows()[0];
    let text: String = (0..).map_while(|piece| mcmc_lab::run::csv_piece(row, piece)).collect();
    let import = read(&text, "warm-up=keep");
    assert_eq!(import.table.names, ["x", "y"]);
    assert_eq!(import.reading.format, Format::Export);
    assert_eq!(import.table.columns[0].values, crate::support::chains_of(&text).concat());
    assert!(import.table.accepted.unwrap().values[0].is_nan());
    assert_eq!(import.table.divergent.unwrap().values[0], 0.0);
}
