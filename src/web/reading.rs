//! How the user's draws were read, as markup: a summary, and a form to correct it.

use crate::draws::Table;
use crate::import::{Corrections, Decimal, Error, Layout, Note, Reading, Role};
use crate::text::{counted, escape};

/// A form with a menu for each of thousands of columns would stall the page.
const MOST_LISTED: usize = 300;

fn notes(reading: &Reading) -> String {
    let items: String =
        reading.notes.iter().map(|note| format!("<li>{}", escape(&note.to_string()))).collect();
    format!(r#"<ul class="notes">{items}</ul>"#)
}

pub fn source(reading: &Reading) -> String {
    let texts = match &reading.sources[..] {
        [name] if name.is_empty() => "Pasted text".into(),
        [name] => name.clone(),
        all if all[0].is_empty() => counted(all.len(), "text"),
        all => format!("{} and {} more", all[0], all.len() - 1),
    };
    format!("{texts} ({})", reading.format)
}

pub fn summary(reading: &Reading, table: &Table) -> String {
    format!(
        r#"<h2>Your draws</h2><small>{}</small><p role="status"><b>{} × {},</b> <b>{}</b></p>{}<div class="buttons"><button data-do="correct">How it was read</button><button data-do="unload">Close</button></div>"#,
        escape(&source(reading)),
        counted(table.chains(), "chain"),
        counted(table.length(), "draw"),
        counted(table.names.len(), "parameter"),
        notes(reading),
    )
}

pub fn ways_out(error: &Error) -> String {
    let button = |(label, key, value): (&str, String, &str)| {
        format!(
            r#"<button class="remedy" data-do="way-out" data-correct="{key}" value="{value}">{}</button>"#,
            escape(label)
        )
    };
    error.ways_out().into_iter().map(button).collect()
}

/// Each choice is a value and its words.
fn menu(key: &str, label: &str, chosen: &str, choices: &[(&str, String)]) -> String {
    let option = |(value, words): &(&str, String)| {
        format!(
            r#"<option value="{value}"{}>{words}"#,
            if *value == chosen { " selected" } else { "" }
        )
    };
    let options: String = choices.iter().map(option).collect();
    format!(
        r#"<label><span>{}</span><select id="correct-{key}" data-correct="{key}">{options}</select></label>"#,
        escape(label)
    )
}

fn keep_or_omit(key: &str, label: &str, is_kept: bool) -> String {
    menu(
        key,
        label,
        if is_kept { "keep" } else { "omit" },
        &[("keep", "kept".into()), ("omit", "left out".into())],
    )
}

pub fn form(reading: &Reading, corrections: &Corrections) -> String {
    let mut whole = menu(
        "layout",
        "Layout",
        reading.layout.key(),
        &Layout::ALL.map(|layout| (layout.key(), layout.to_string())),
    );
    let first_row = [("true", "holds names".into()), ("false", "is a draw".into())];
    whole += &menu("header", "First row", &reading.header.to_string(), &first_row);
    let marks = [
        (Decimal::Point.key(), "point, as in 0.5".into()),
        (Decimal::Comma.key(), "comma, as in 0,5".into()),
    ];
    whole += &menu("decimal", "Decimal mark", reading.decimal.key(), &marks);
    if reading.chains.len() == 1 || corrections.chains.is_some() {
        let counts = ["2", "3", "4", "5", "6", "8", "10"]
            .map(|count| (count, format!("{count} chains, end to end")));
        let choices = [&[("", "one chain".into())], &counts[..]].concat();
        whole += &menu(
            "chains",
            "The draws are",
            &corrections.chains.map(|count| count.to_string()).unwrap_or_default(),
            &choices,
        );
    }
    if reading.has_warm_up {
        whole += &keep_or_omit("warm-up", "Warm-up", corrections.keep_warm_up);
    }
    if corrections.omit_missing
        || reading.notes.iter().any(|note| matches!(note, Note::NotFinite { .. }))
    {
        whole += &keep_or_omit("missing", "Draws with NA or Inf", !corrections.omit_missing);
    }

    let mut chains = String::new();
    for (number, chain) in (1..).zip(&reading.chains).filter(|_| reading.chains.len() > 1) {
        let noun = if chain.label.parse::<usize>().is_ok() { "Chain " } else { "" };
        let label = format!("{noun}{} ({})", chain.label, counted(chain.length, "draw"));
        chains += &keep_or_omit(&format!("chain-{number}"), &label, !chain.omitted);
    }
    let roles = Role::ALL.map(|role| (role.key(), role.to_string()));
    let listed = (1..)
        .zip(&reading.columns)
        .filter(|(number, column)| *number <= MOST_LISTED || column.role != Role::Parameter);
    let columns = listed.take(2 * MOST_LISTED).map(|(number, column)| {
        menu(&format!("column-{number}"), &column.name, column.role.key(), &roles)
    });
    let rest = if reading.columns.len() > MOST_LISTED {
        format!("Parameters after column {MOST_LISTED} are not listed.")
    } else {
        String::new()
    };
    format!(
        r#"<p>Change whatever is wrong, and the draws are read again.</p>{}<div class="corrections">{whole}</div>{}<h3>Columns</h3><div class="corrections">{}</div><small>{rest}</small><div class="import-report"></div>"#,
        notes(reading),
        if chains.is_empty() {
            chains
        } else {
            format!(r#"<h3>Chains</h3><div class="corrections">{chains}</div>"#)
        },
        columns.collect::<String>(),
    )
}
