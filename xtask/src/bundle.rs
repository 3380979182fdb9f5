//! Turns Trunk's output into one classic script and one self-contained page.

use crate::tools::{Tools, WASM, succeed};
use crate::{locals, packer, panics};
use anyhow::{Result, ensure};
use base64::prelude::*;
use std::cmp::Reverse;
use std::fs;
use std::path::Path;
use std::process::Stdio;
use wasmparser::{Import, Parser, Payload};

const SCRIPT_TAG: &str = r#"<script src="mcmc-lab.js"></script>"#;

const OPTIMISER_OPTIONS: &[&str] = &[
    // Rebuilding the control flow saves 1.6 KB, and each further round finds more.
    "-Oz",
    "--gufa",
    "--flatten",
    "--rereloop",
    "-Oz",
    "-Oz",
    "-Oz",
    // The first kilobyte is the far end of the stack, which Rust puts before the data.
    "--low-memory-unused",
    "--one-caller-inline-max-function-size=0",
    "--reorder-functions-by-name",
    // Cutting the runs of zeros out of the data costs more than packing them.
    "--skip-pass=memory-packing",
    "--strip-producers",
    // A repeated expression packs better than a local that holds it.
    "--skip-pass=local-cse",
];

const FEATURES: &[&str] = &[
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--enable-sign-ext",
    "--enable-reference-types",
    "--enable-multivalue",
];

pub fn write(tools: &Tools, dist: &Path) -> Result<()> {
    let wasm_file = dist.join("mcmc-lab_bg.wasm");
    let mut wasm = fs::read(&wasm_file)?;
    panics::silence(&mut wasm)?;
    let script_file = dist.join("mcmc-lab.js");
    let mut bindings = fs::read_to_string(&script_file)?;
    fs::write(&wasm_file, wasm)?;
    // Trunk could run the optimiser, but would then refuse to build without it.
    if tools.has_optimiser() {
        bindings = shorten_names(tools, &wasm_file, &bindings)?;
        optimise(tools, &wasm_file, OPTIMISER_OPTIONS)?;
    }
    let wasm = BASE64_STANDARD.encode(self_unpacking(tools, &wasm_file)?);
    let code = ["www/host.js", "www/guest.js", "www/sources.js", "www/element.js"]
        .map(fs::read_to_string)
        .into_iter()
        .collect::<Result<String, _>>()?;
    // wasm-bindgen works out where to fetch the wasm from, which throws in a srcdoc frame.
    let code = without_comments(&(bindings + &code))
        .replace("new URL(document.currentScript.src, location.href)", "''");
    ensure!(code.is_ascii(), "a host page may use any encoding, so the script must be ASCII");
    ensure!(!code.contains("</script") && !code.contains("<!--"), "the script must inline safely");

    // The function has a name so that the element can write its own source into an offline copy.
    // Where there is no page, as when a server imports it to render one, it does nothing.
    let script = format!(
        "(function bundle() {{\n/*! mcmc-lab, MIT OR Apache-2.0. Its font is Inter, (c) 2020 The Inter Project Authors, OFL-1.1 */\n\"use strict\";\n\
         if (typeof customElements === \"undefined\") return;\n\
         const WASM = \"{wasm}\";\n{code}}})();\n"
    );
    let page = fs::read_to_string(dist.join("index.html"))?;
    ensure!(page.contains(SCRIPT_TAG), "index.html must load mcmc-lab.js");
    let page = page.replace(SCRIPT_TAG, &format!("<script>{script}</script>"));
    fs::write(dist.join("mcmc-lab.html"), page)?;
    fs::write(script_file, script)?;
    fs::copy("www/mcmc-lab.d.ts", dist.join("mcmc-lab.d.ts"))?;
    Ok(fs::remove_file(wasm_file)?)
}

fn optimise(tools: &Tools, file: &Path, options: &[&str]) -> Result<()> {
    let mut optimiser = tools.command("wasm-opt")?;
    optimiser.args(FEATURES).args(options).arg(file).arg("--output").arg(file);
    succeed(optimiser.stdout(Stdio::null()))
}

/// Of the wasm's imports and exports, there and in its bindings. They take 5 KB, much of it in hashes.
fn shorten_names(tools: &Tools, file: &Path, bindings: &str) -> Result<String> {
    let names = || -> Result<Vec<String>> {
        let (wasm, mut names) = (fs::read(file)?, Vec::new());
        for payload in Parser::new(0).parse_all(&wasm) {
            match payload? {
                Payload::ImportSection(imports) => {
                    for import in imports.into_imports() {
                        let Import { module, name, .. } = import?;
                        names.extend([format!("\"{module}\": "), format!(" {name}: ")]);
                    }
                }
                Payload::ExportSection(exports) => {
                    for export in exports {
                        names.push(format!("wasm.{}", export?.name));
                    }
                }
                _ => {}
            }
        }
        Ok(names)
    };
    let long = names()?;
    optimise(tools, file, &["--minify-imports-and-exports-and-modules", "--debuginfo"])?;
    let mut pairs: Vec<(String, String)> = long.into_iter().zip(names()?).collect();
    // One name may begin another.
    pairs.sort_by_key(|(long, _)| Reverse(long.len()));
    Ok(pairs.iter().fold(bindings.into(), |code, (long, short)| code.replace(long, short)))
}

/// A wasm that gives back the one in `file`. It is a third smaller than gzip can make that one.
fn self_unpacking(tools: &Tools, file: &Path) -> Result<Vec<u8>> {
    let file = std::path::absolute(file)?;
    let (packed, output) = (file.with_extension("packed"), file.with_extension("unpacker"));
    let mut wasm = fs::read(&file)?;
    locals::renumber(&mut wasm)?;
    fs::write(&packed, packer::pack(&wasm)?)?;
    let mut rustc = tools.command("rustc")?;
    rustc.args([
        "xtask/src/unpacker/mod.rs",
        "--edition=2024",
        "--crate-type=cdylib",
        "--target",
        WASM,
    ]);
    rustc.args(["-Ctarget-feature=+simd128", "-Copt-level=3", "-Clto", "-Ccodegen-units=1"]);
    // Unrolled loops would add 4 KB and no speed.
    rustc.arg("-Cllvm-args=-unroll-threshold=0");
    succeed(rustc.args(["-Cstrip=symbols", "-o"]).arg(&output).env("PACKED", &packed))?;
    if tools.has_optimiser() {
        // Inlined, the decoder's loops would never be switched to optimised code.
        optimise(
            tools,
            &output,
            &["-O3", "--one-caller-inline-max-function-size=0", "--strip-producers"],
        )?;
    }
    let unpacker = fs::read(&output)?;
    [packed, output].iter().try_for_each(fs::remove_file)?;
    Ok(unpacker)
}

/// Drops indentation and comments, which is all the minifying that this little JavaScript repays.
fn without_comments(code: &str) -> String {
    let code: String =
        code.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, rest)| rest)).collect();
    let lines = code.lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
        .flat_map(|line| [line, "\n"])
        .collect()
}
