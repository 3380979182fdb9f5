//! What exported files are called, and the scripts that load them.

use crate::lab::Lab;

/// A name of its own for each row of a comparison, such as `draws-2-0.5.csv`.
pub fn file_name(lab: &Lab, row: usize, stem: &str, extension: &str) -> String {
    if lab.rows().len() == 1 {
        return format!("{stem}.{extension}");
    }
    format!("{}.{extension}", joined(&format!("{stem} {} {}", row + 1, lab.rows()[row].label)))
}

/// For a lecture's files.
pub fn stem(title: &str) -> String {
    let name = joined(&title.replace('.', " "));
    if name.is_empty() { "lecture".into() } else { name }
}

fn joined(words: &str) -> String {
    let words = words.to_ascii_lowercase().replace('−', " minus ");
    let words = words.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

pub struct Loaders {
    pub r: String,
    pub python: String,
}

/// For between double quotes, in R and Python alike.
fn string_contents(text: &str) -> String {
    let escaped = |character: char| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\x{:02x}", u32::from(character)),
        _ => character.into(),
    };
    text.chars().map(escaped).collect()
}

/// They read the first row's file, and the coordinate on show.
pub fn loaders(lab: &Lab) -> Loaders {
    let row = &lab.rows()[0];
    let adapted = |script: &str| {
        script.replace("draws.csv", &file_name(lab, 0, "draws", "csv")).replace(
            r#""x""#,
            &format!(r#""{}""#, string_contents(&row.process.csv_column(lab.axis()))),
        )
    };
    if row.draws().are_independent {
        Loaders {
            r: adapted(include_str!("../../www/load-walkers.R")),
            python: adapted(include_str!("../../www/load-walkers.py")),
        }
    } else {
        Loaders {
            r: adapted(include_str!("../../www/load-draws.R")),
            python: adapted(include_str!("../../www/load-draws.py")),
        }
    }
}
