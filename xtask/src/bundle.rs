//! Turns Trunk's output into one classic script and one self-contained page.

use crate::tools::{Tools, WASM, succeed};
use crate::{panics, unpacker};
use anyhow::{Result, ensure};
use base64::prelude::*;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use std::fs;
use std::io::Write;
use std::path::Path;

const SCRIPT_TAG: &str = r#"<script src="mcmc-lab.js"></script>"#;

const OPTIMISER_OPTIONS: [&str; 12] = [
    // A second round finds more.
    "-Oz",
    "-Oz",
    // The first kilobyte is the far end of the stack, which Rust puts before the data.
    "--low-memory-unused",
    "--one-caller-inline-max-function-size=0",
    "--reorder-functions-by-name",
    "--enable-simd",
    "--enable-bulk-memory",
    "--enable-nontrapping-float-to-int",
    "--enable-sign-ext",
    "--enable-reference-types",
    "--enable-multivalue",
    "--strip-producers",
];

pub fn write(tools: &Tools, dist: &Path) -> Result<()> {
    let wasm_file = dist.join("mcmc-lab_bg.wasm");
    let mut wasm = fs::read(&wasm_file)?;
    panics::silence(&mut wasm)?;
    fs::write(&wasm_file, wasm)?;
    // Trunk could run the optimiser, but would then refuse to build without it.
    if tools.has_optimiser() {
        let file = wasm_file.to_string_lossy();
        tools.run("wasm-opt", &[&OPTIMISER_OPTIONS[..], &[&file, "--output", &file]].concat())?;
    }
    let script_file = dist.join("mcmc-lab.js");
    let wasm = BASE64_STANDARD.encode(self_unpacking(tools, &wasm_file)?);
    let code = [
        script_file.as_path(),
        Path::new("www/host.js"),
        Path::new("www/guest.js"),
        Path::new("www/sources.js"),
        Path::new("www/element.js"),
    ]
    .map(fs::read_to_string)
    .into_iter()
    .collect::<Result<String, _>>()?;
    // wasm-bindgen works out where to fetch the wasm from, which throws in a srcdoc frame.
    let code =
        without_comments(&code).replace("new URL(document.currentScript.src, location.href)", "''");
    ensure!(code.is_ascii(), "a host page may use any encoding, so the script must be ASCII");
    ensure!(!code.contains("</script") && !code.contains("<!--"), "the script must inline safely");

    // The function has a name so that the element can write its own source into an offline copy.
    // Where there is no page, as when a server imports it to render one, it does nothing.
    let script = format!(
        "(function bundle() {{\n/*! mcmc-lab, MIT OR Apache-2.0 */\n\"use strict\";\n\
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

/// A wasm that gives back the one in `file`. It is a sixth smaller than gzip can make that one.
fn self_unpacking(tools: &Tools, file: &Path) -> Result<Vec<u8>> {
    let file = std::path::absolute(file)?;
    let (packed, output) = (file.with_extension("lzma"), file.with_extension("unpacker"));
    fs::write(&packed, pack(&fs::read(&file)?)?)?;
    let mut rustc = tools.command("rustc")?;
    rustc.args([
        "xtask/src/unpacker.rs",
        "--edition=2024",
        "--crate-type=cdylib",
        "--target",
        WASM,
    ]);
    rustc.args(["-Copt-level=s", "-Clto", "-Ccodegen-units=1", "-Cstrip=symbols", "-o"]);
    succeed(rustc.arg(&output).env("UNPACKED", &file).env("PACKED", &packed))?;
    let unpacker = fs::read(&output)?;
    [packed, output].iter().try_for_each(fs::remove_file)?;
    Ok(unpacker)
}

pub fn pack(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions {
        dict_size: 1 << 22,
        lc: unpacker::CONTEXT_BITS,
        lp: 0,
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        ..LzmaOptions::with_preset(9)
    };
    let mut writer = LzmaWriter::new_no_header(Vec::new(), &options, false)?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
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
