//! Compiles the lessons from Markdown and TeX to HTML and MathML, and squeezes the style sheet.

use pulldown_cmark::{Event, Options};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const STAGE_FIELDS: [&str; 7] =
    ["settings", "controls", "predict", "choices", "answer", "check", "try"];
/// In the order in which they cascade.
const SHEETS: [&str; 12] = [
    "base", "controls", "editing", "plots", "results", "course", "dialog", "layout", "small",
    "draws", "model", "print",
];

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
    let sheets = SHEETS.map(|name| fs::read_to_string(format!("www/style/{name}.css")));
    let style = sheets.into_iter().collect::<std::io::Result<String>>()?;
    Ok(fs::write(out.join("style.css"), squeezed(&style))?)
}

fn lesson(file: &Path) -> Result<String> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    // The number in front only orders the menu.
    let name = stem.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').to_lowercase();
    let source = fs::read_to_string(file)?;
    let mut parts = source.trim_start_matches('\u{feff}').split("\n## ");
    let head = parts.next().unwrap_or_default();
    let title = head.lines().find_map(|line| line.strip_prefix("# "));
    let title = title.ok_or("a lesson begins with a `# Title` line")?.trim();
    let stages = parts.map(stage).collect::<Result<String>>()?;
    if stages.is_empty() {
        return Err("a lesson needs at least one `## Stage`".into());
    }
    let [chapter, summary, picture] =
        ["chapter", "summary", "picture"].map(|key| field(head, key).unwrap_or_default());
    Ok(format!(
        "Lesson {{ name: {name:?}, title: {title:?}, chapter: {chapter:?}, summary: {summary:?}, \
         picture: {picture:?}, stages: &[{stages}] }},"
    ))
}

/// What follows `key:` on the first line that begins so.
fn field<'a>(source: &'a str, key: &str) -> Option<&'a str> {
    source.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix(':')?.trim()))
}

fn stage(source: &str) -> Result<String> {
    let (title, body) = source.split_once('\n').unwrap_or((source, ""));
    let title = title.trim();
    let settings = field(body, "settings");
    let settings = settings.ok_or(format!("the stage “{title}” needs a `settings:` line"))?;
    let controls = match field(body, "controls") {
        Some(names) => format!("Some(&{:?})", names.split(',').map(str::trim).collect::<Vec<_>>()),
        None => "None".into(),
    };
    let is_prose = |line: &&str| STAGE_FIELDS.iter().all(|key| field(line, key).is_none());
    let markdown: Vec<&str> = body.lines().filter(is_prose).collect();
    Ok(format!(
        "Stage {{ title: {title:?}, settings: {settings:?}, controls: {controls}, \
         prediction: {}, html: {:?} }},",
        prediction(body).map_err(|error| format!("the stage “{title}” {error}"))?,
        html(&markdown.join("\n"))?
    ))
}

fn prediction(body: &str) -> Result<String> {
    let Some(question) = field(body, "predict") else { return Ok("None".into()) };
    let inline = |markdown: &str| {
        Ok(html(markdown)?.trim().trim_start_matches("<p>").trim_end_matches("</p>").to_string())
    };
    let choices: Vec<&str> =
        field(body, "choices").unwrap_or_default().split('|').map(str::trim).collect();
    let right = choices.iter().position(|&choice| Some(choice) == field(body, "answer"));
    let right = right.ok_or("needs an `answer:` that is one of its `choices:`")?;
    Ok(format!(
        "Some(Prediction {{ question: {:?}, choices: &{:?}, right: {right} }})",
        inline(question)?,
        choices.into_iter().map(inline).collect::<Result<Vec<_>>>()?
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
