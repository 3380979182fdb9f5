//! The docs' links and tables. tests/browser/docs.test.js runs their HTML and JavaScript.

use crate::support::*;
use mcmc_lab::language::distributions::{DISTRIBUTIONS, Distribution, Spelling};
use mcmc_lab::language::functions::FUNCTIONS;
use mcmc_lab::lesson::LESSONS;
use mcmc_lab::settings::{KEYS, Key, Kind, Slider};

const PAGES: [&str; 14] = [
    "README.md",
    "docs/teaching.md",
    "docs/embedding.md",
    "docs/settings.md",
    "docs/formulas.md",
    "docs/models.md",
    "docs/own-sampler.md",
    "docs/lectures.md",
    "docs/checking.md",
    "docs/checking-method.md",
    "docs/draws-formats.md",
    "docs/methods.md",
    "docs/performance.md",
    "docs/architecture.md",
];

#[test]
fn every_link_in_the_docs_opens() {
    let pages = PAGES.map(file).concat();
    let links: Vec<&str> =
        pages.split('`').filter(|code| code.starts_with('?') && code.contains('=')).collect();
    assert!(links.len() > 20);
    links.into_iter().for_each(|link| open(link).advance(10));
}

fn settings_table() -> String {
    let line = |key: &Key| {
        let row = key.parameter();
        let slider = match row.slider {
            Some(Slider::Linear { min, max, .. }) => format!("; slider {min} to {max}"),
            Some(Slider::Logarithmic { min, max }) => {
                format!("; logarithmic slider {min} to {max}")
            }
            None => String::new(),
        };
        let default =
            if row.default.is_empty() { "not set".into() } else { format!("`{}`", row.default) };
        let allowed = if matches!(row.kind, Kind::Flag) { "a flag".into() } else { row.allowed() };
        format!("| `{}` | {default} | {allowed}{slider} | {} |\n", row.key, row.help)
    };
    format!(
        "| Key | Default | Allowed | Meaning |\n|---|---|---|---|\n{}",
        KEYS.iter().map(line).collect::<String>()
    )
}

fn distributions_table() -> String {
    let line = |row: &Distribution| {
        let in_r = row.in_r.as_ref().map(|_| format!("`{}`", row.signature(Spelling::R)));
        let (name, outcome) = (row.signature(Spelling::Plain), row.support.phrase());
        format!("| `{name}` | {outcome} | {} |\n", in_r.unwrap_or_default())
    };
    let lines: String = DISTRIBUTIONS.iter().map(line).collect();
    format!("| Distribution | Outcome | R's spelling |\n|---|---|---|\n{lines}")
}

/// `UPDATE_DOCS=1 cargo test docs` rewrites them.
#[test]
fn the_generated_parts_are_current() {
    let functions = FUNCTIONS
        .iter()
        .map(|function| format!("`{}`", function.signature()))
        .collect::<Vec<_>>()
        .join(", ")
        + "\n";
    let lessons =
        LESSONS.iter().map(|lesson| format!("`{}`", lesson.name)).collect::<Vec<_>>().join(", ")
            + "\n";
    for (path, name, contents) in [
        ("docs/settings.md", "settings", settings_table()),
        ("docs/formulas.md", "functions", functions),
        ("docs/formulas.md", "distributions", distributions_table()),
        ("docs/teaching.md", "lessons", lessons),
    ] {
        let (page, opening) = (file(path), format!("<!-- generated: {name} -->\n"));
        let (before, rest) = page.split_once(&opening).unwrap();
        let (found, after) = rest.split_once("<!-- end -->").unwrap();
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, format!("{before}{opening}{contents}<!-- end -->{after}"))
                .unwrap();
        } else {
            assert_eq!(found, contents, "{path} is out of date; run UPDATE_DOCS=1 cargo test docs");
        }
    }
}

#[test]
fn the_lesson_in_the_guide_is_a_real_one() {
    let guide = file("docs/lectures.md");
    let example = guide.split("```markdown\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(file("www/lessons/03-two-wells.md").starts_with(example));
}
