//! Project commands. Each one installs what it needs first.

mod bundle;
mod instructions;
mod locals;
mod packer;
mod panics;
mod tools;
#[cfg_attr(not(test), expect(dead_code, reason = "its decoder runs in the browser"))]
mod unpacker;

use anyhow::{Result, bail};
use std::net::TcpListener;
use std::path::Path;
use tools::{Tools, WASM};

const USAGE: &str = "usage: cargo xtask <command>
  serve [PORT]    build, and serve the page on 127.0.0.1
  build           write dist/
  test            run the native and the browser tests
  integration     test in Jupyter, Quarto, mdBook, R, Python, Firefox and WebKit
  lint            run rustfmt, clippy, ESLint and tsc
  bench [FILTER]  print the benchmark table, measured in a browser";

const INTEGRATION_PACKAGES: [&str; 8] = [
    "notebook=7",
    "quarto=1.9",
    "mdbook=0.5",
    "r-posterior",
    "arviz",
    "pandas",
    "firefox",
    "poppler",
];

fn main() -> Result<()> {
    std::env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let mut tools = Tools::new()?;
    match arguments[..] {
        ["serve"] => serve(&mut tools, &free_port()?.to_string()),
        ["serve", port] => serve(&mut tools, port),
        ["build"] => build(&mut tools),
        ["test"] => test(&mut tools),
        ["integration"] => integration(&mut tools),
        ["lint"] => lint(&mut tools),
        ["bench", ref filter @ ..] => {
            build(&mut tools)?;
            tools.need_browser()?;
            tools.run("node", &[&["tests/bench/run.js"], filter].concat())
        }
        // Trunk calls this after each build.
        ["bundle"] => bundle::write(&tools, Path::new(&std::env::var("TRUNK_STAGING_DIR")?)),
        _ => bail!("{USAGE}"),
    }
}

fn build(tools: &mut Tools) -> Result<()> {
    tools.need_wasm_build()?;
    tools.trunk(&["build"])
}

fn serve(tools: &mut Tools, port: &str) -> Result<()> {
    // Build first, so that the address works as soon as it is printed.
    build(tools)?;
    tools.trunk(&["serve", "--port", port])
}

fn free_port() -> Result<u16> {
    let listener =
        TcpListener::bind("127.0.0.1:8080").or_else(|_| TcpListener::bind("127.0.0.1:0"))?;
    Ok(listener.local_addr()?.port())
}

fn test(tools: &mut Tools) -> Result<()> {
    tools.run("cargo", &["test", "--locked", "--workspace"])?;
    build(tools)?;
    tools.need_browser()?;
    tools.run("npm", &["test"])
}

fn integration(tools: &mut Tools) -> Result<()> {
    build(tools)?;
    tools.need_browser()?;
    tools.need_webkit()?;
    tools.run_among("integration", &INTEGRATION_PACKAGES, &["npm", "run", "integration"])
}

fn lint(tools: &mut Tools) -> Result<()> {
    tools.need_wasm_target()?;
    tools.need_node_packages()?;
    tools.run("cargo", &["fmt", "--all", "--check"])?;
    for scope in [&["--workspace"][..], &["--target", WASM]] {
        let clippy = ["clippy", "--locked", "--all-targets"];
        tools.run("cargo", &[&clippy, scope, &["--", "-D", "warnings"]].concat())?;
    }
    tools.run("npm", &["run", "lint"])
}
