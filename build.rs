//! Lists the lessons, and squeezes the style sheet.

use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// In the order in which they cascade.
const SHEETS: [&str; 13] = [
    "base", "controls", "editing", "plots", "results", "course", "dialog", "layout", "small",
    "draws", "model", "keeping", "print",
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=www");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut files: Vec<_> =
        fs::read_dir("www/lessons")?.flatten().map(|file| file.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "md"));
    files.sort();
    let lessons = files.iter().map(|file| lesson(file)).collect::<Result<String>>()?;
    fs::write(out.join("lessons.rs"), format!("[{lessons}]"))?;
    let sheets = SHEETS.map(|name| fs::read_to_string(format!("www/style/{name}.css")));
    let style = sheets.into_iter().collect::<std::io::Result<String>>()?;
    Ok(fs::write(out.join("style.css"), squeezed(&style))?)
}

fn lesson(file: &Path) -> Result<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // The number in front only orders the menu.
    let name = stem.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').to_lowercase();
    // Only tests read these.
    let is_kept = |line: &&str| !line.starts_with("check:") && !line.starts_with("try:");
    let text: String = fs::read_to_string(file)?.split_inclusive('\n').filter(is_kept).collect();
    Ok(format!("({name:?}, {text:?}),"))
}

fn squeezed(css: &str) -> String {
    let code: String =
        css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect();
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    code.replace(" { ", "{").replace("; } ", "}").replace("; ", ";").replace(": ", ":")
}
