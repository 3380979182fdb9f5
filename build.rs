//! Compiles the lessons from Markdown and TeX to HTML and MathML, and squeezes the style sheet.

use pulldown_cmark::{Event, Options};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=www");
    let out = PathBuf::from(std::env::var("OUT_DIR")?);
    let mut files: Vec<_> =
        fs::read_dir("www/lessons")?.flatten().map(|file| file.path()).collect();
    files.retain(|file| file.extension().is_some_and(|extension| extension == "md"));
    files.sort();
    let lesson =
        |file: &PathBuf| lesson(file).map_err(|error| format!("{}: {error}", file.display()));
    let lessons: std::result::Result<String, _> = files.iter().map(lesson).collect();
    fs::write(out.join("lessons.rs"), format!("[{}]", lessons?))?;
    let sheets = ["www/style.css", "www/editing.css", "www/draws.css", "www/print.css"]
        .map(fs::read_to_string);
    let style = sheets.into_iter().collect::<std::io::Result<String>>()?;
    Ok(fs::write(out.join("style.css"), squeezed(&style))?)
}

fn lesson(file: &Path) -> Result<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // The number in front only orders the menu.
    let name = stem.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').to_lowercase();
    let source = fs::read_to_string(file)?;
    let mut parts = source.trim_start_matches('\u{feff}').split("\n## ");
    let title = parts.next().and_then(|head| head.lines().find_map(|line| line.strip_prefix("# ")));
    let title = title.ok_or("a lesson begins with a `# Title` line")?.trim();
    let stages = parts.map(stage).collect::<Result<String>>()?;
    if stages.is_empty() {
        return Err("a lesson needs at least one `## Stage`".into());
    }
    Ok(format!("Lesson {{ name: {name:?}, title: {title:?}, stages: &[{stages}] }},"))
}

fn stage(source: &str) -> Result<String> {
    let mut lines = source.lines();
    let title = lines.next().unwrap_or_default().trim();
    let (mut settings, mut markdown) = (None, String::new());
    for line in lines.filter(|line| !line.starts_with("check:")) {
        match line.strip_prefix("settings:") {
            Some(query) => settings = Some(query.trim()),
            None => markdown.extend([line, "\n"]),
        }
    }
    let settings = settings.ok_or(format!("the stage “{title}” needs a `settings:` line"))?;
    Ok(format!(
        "Stage {{ title: {title:?}, settings: {settings:?}, html: {:?} }},",
        html(&markdown)?
    ))
}

fn html(markdown: &str) -> Result<String> {
    let events = pulldown_cmark::Parser::new_ext(
        markdown,
        Options::ENABLE_MATH | Options::ENABLE_SMART_PUNCTUATION,
    );
    let events = events.map(|event| match event {
        Event::InlineMath(tex) | Event::DisplayMath(tex) => {
            Ok(Event::InlineHtml(mathml(&tex)?.into()))
        }
        other => Ok(other),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.collect::<Result<Vec<_>>>()?.into_iter());
    Ok(html)
}

fn mathml(tex: &str) -> Result<String> {
    let storage = pulldown_latex::Storage::new();
    if let Some(Err(error)) =
        pulldown_latex::Parser::new(tex, &storage).find(|event| event.is_err())
    {
        return Err(error.to_string().into());
    }
    let mut mathml = String::new();
    pulldown_latex::push_mathml(
        &mut mathml,
        pulldown_latex::Parser::new(tex, &storage),
        Default::default(),
    )?;
    Ok(mathml.replace(" display=\"inline\"", ""))
}

fn squeezed(css: &str) -> String {
    let code: String =
        css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect();
    let code = code.split_whitespace().collect::<Vec<_>>().join(" ");
    code.replace(" { ", "{").replace("; } ", "}").replace("; ", ";").replace(": ", ":")
}
