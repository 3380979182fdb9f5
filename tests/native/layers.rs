//! Each module may use only those in the layers below its own. docs/architecture.md draws them.

use crate::support::file;
use std::path::{Path, PathBuf};

/// From the bottom. Modules of one layer know nothing of each other.
const LAYERS: &[&[&str]] = &[
    &["task", "text", "unknown", "bins"],
    &["math", "number", "lesson"],
    &["language", "density", "diagnostics", "scout"],
    &["sampler", "reference"],
    &["draws", "target", "finite", "check", "model"],
    &["import", "theory"],
    &["run"],
    &["settings"],
    &["lab", "program"],
    &["plot", "share"],
    &["book"],
    &["web"],
];

/// A sampler sees a density and nothing else: no search for its modes either.
const KEPT_FROM: &[(&str, &str)] = &[("sampler", "scout")];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The top-level names that a file reaches, so many modules deep in the crate, by any kind of path.
fn reached(source: &str, depth: usize) -> Vec<String> {
    let code: String =
        source.lines().map(|line| line.split("//").next().unwrap().to_string() + " ").collect();
    // The tests at the end of a file are one module deeper.
    let (code, tests) = code.split_once("#[cfg(test)]").unwrap_or((&code, ""));
    let mut names = Vec::new();
    for (code, depth) in [(code, depth), (tests, depth + 1)] {
        for root in ["crate::".to_string(), "super::".repeat(depth)] {
            names.extend(code.split(&root).skip(1).flat_map(first_segments));
        }
    }
    names
}

/// `a` of `a::b`, and `a` and `c` of `{a::{b, d}, c}`.
fn first_segments(path: &str) -> Vec<String> {
    let word = |text: &str| {
        text.trim_start().chars().take_while(|c| c.is_alphanumeric() || "_*".contains(*c)).collect()
    };
    if !path.starts_with('{') {
        return vec![word(path)];
    }
    let (mut open, mut words) = (0, Vec::<String>::new());
    for (at, character) in path.char_indices() {
        open += i32::from(character == '{') - i32::from(character == '}');
        if open == 0 {
            break;
        } else if open == 1 && "{,".contains(character) {
            words.push(word(&path[at + 1..]));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What a file of this module may not use, and does.
fn breaches(module: &str, depth: usize, source: &str) -> Vec<String> {
    let own = layer(module).unwrap_or_else(|| panic!("{module} is in no layer"));
    let is_allowed = |name: &String| {
        name == module
            || layer(name).is_some_and(|used| used < own) && !KEPT_FROM.contains(&(module, name))
    };
    reached(source, depth).into_iter().filter(|name| !is_allowed(name)).collect()
}

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

#[test]
fn no_import_runs_up_the_layers() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = sources(&root);
    assert!(files.len() > 100);
    for path in files.iter().filter(|path| !path.ends_with("lib.rs")) {
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        let modules: Vec<&str> = inside
            .iter()
            .map(|part| part.to_str().unwrap())
            .filter(|&part| part != "mod")
            .collect();
        let found = breaches(modules[0], modules.len(), &std::fs::read_to_string(path).unwrap());
        assert!(found.is_empty(), "{} uses {found:?}", path.display());
    }
}

#[test]
fn an_import_that_runs_up_is_seen_however_it_is_written() {
    for (source, name) in [
        ("use crate::settings::Key;", "settings"),
        ("use crate::{math, text::{fixed, count},\n    lab::Lab};", "lab"),
        ("let truth = crate::reference::Reference::exact(x);", "reference"),
        ("use super::super::scout;", "scout"),
        ("use crate::Lab;", "Lab"),
        ("use crate::*;", "*"),
    ] {
        assert_eq!(breaches("sampler", 2, source), [name], "{source}");
    }
    assert_eq!(breaches("sampler", 2, "use super::State; use crate::{density, math};"), [""; 0]);
}

#[test]
fn the_docs_show_the_same_layers() {
    let docs = file("docs/architecture.md");
    let place =
        |module: &&str| docs.find(&format!("| `{module}` |")).unwrap_or_else(|| panic!("{module}"));
    let places: Vec<usize> =
        LAYERS.iter().rev().flat_map(|layer| layer.iter().map(place)).collect();
    assert!(places.is_sorted(), "the table lists them from the top");
}
