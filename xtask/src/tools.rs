//! Finds the programs that the commands need, and installs missing ones in the user's cache.

use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

pub const WASM: &str = "wasm32-unknown-unknown";
const TRUNK_VERSION: &str = "0.21.14";
const BINARYEN_VERSION: u32 = 121;
const NODE_VERSION: u32 = 20;
/// Where an installer puts programs. On Windows, conda uses all four and npm the last.
const PROGRAM_FOLDERS: [&str; 4] = ["bin", "Library/bin", "Scripts", ""];

pub struct Tools {
    cache: PathBuf,
    path: Vec<PathBuf>,
}

impl Tools {
    pub fn new() -> Result<Self> {
        let cache = dirs::cache_dir().context("this system has no cache folder")?.join("mcmc-lab");
        Ok(Self {
            cache,
            path: env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect(),
        })
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<()> {
        succeed(self.command(program)?.args(arguments))
    }

    pub fn trunk(&self, arguments: &[&str]) -> Result<()> {
        // Trunk takes NO_COLOR for a boolean option, and refuses the usual value 1.
        succeed(self.command("trunk")?.args(arguments).arg("--offline").env_remove("NO_COLOR"))
    }

    pub fn need_wasm_target(&mut self) -> Result<()> {
        let has_target = |tools: &Self| {
            let folder = tools.output("rustc", &["--print", "target-libdir", "--target", WASM]);
            folder.is_some_and(|folder| Path::new(folder.trim()).exists())
        };
        if !has_target(self) {
            // A failure here is not final: conda-forge has the target too.
            self.run("rustup", &["target", "add", WASM]).ok();
        }
        self.need("rust", has_target, |tools, folder| {
            tools.conda(folder, &["rust=1.96", &format!("rust-std-{WASM}=1.96")])
        })
    }

    pub fn need_wasm_build(&mut self) -> Result<()> {
        self.need_wasm_target()?;
        self.need(
            &format!("trunk-{TRUNK_VERSION}"),
            |tools| tools.version("trunk").starts_with("0.21."),
            |tools, folder| {
                let conda = tools.conda(folder, &[&format!("trunk={TRUNK_VERSION}")]);
                conda.or_else(|_| tools.cargo_install(folder, "trunk", TRUNK_VERSION, "trunk"))
            },
        )?;
        if let Err(error) = self.need_optimiser() {
            eprintln!("Building without wasm-opt, so the script will be larger: {error:#}");
        }
        let bindgen = locked_version("wasm-bindgen")?;
        self.need(
            &format!("wasm-bindgen-{bindgen}"),
            |tools| tools.version("wasm-bindgen") == bindgen,
            |tools, folder| {
                tools.cargo_install(folder, "wasm-bindgen-cli", &bindgen, "wasm-bindgen")
            },
        )
    }

    fn need_optimiser(&mut self) -> Result<()> {
        self.need(&format!("binaryen-{BINARYEN_VERSION}"), Self::has_optimiser, |tools, folder| {
            tools.conda(folder, &[&format!("binaryen={BINARYEN_VERSION}")]).or_else(|_| {
                let package = format!("binaryen@{BINARYEN_VERSION}");
                tools.run("npm", &["install", "--global", "--prefix", folder, &package])
            })
        })
    }

    pub fn has_optimiser(&self) -> bool {
        self.major_version("wasm-opt") >= BINARYEN_VERSION
    }

    pub fn need_node_packages(&mut self) -> Result<()> {
        self.need(
            "node",
            |tools| tools.major_version("node") >= NODE_VERSION,
            |tools, folder| {
                tools.conda(folder, &["nodejs=22"]).context("install Node.js 20 or later")
            },
        )?;
        let modified = |file| fs::metadata(file).and_then(|about| about.modified()).ok();
        if modified("node_modules/.package-lock.json") < modified("package-lock.json") {
            self.run("npm", &["ci", "--ignore-scripts", "--no-audit", "--no-fund"])?;
        }
        Ok(())
    }

    pub fn need_browser(&mut self) -> Result<()> {
        self.need_node_packages()?;
        let found = || self.output("node", &["tests/browser/support/find-chromium.js"]).is_some();
        if !found() {
            self.apt(&["chromium", "fonts-dejavu-core"]).ok();
        }
        if !found() {
            self.run("npx", &["playwright-core", "install", "chromium"])
                .context("install Chromium, or set CHROMIUM to its path")?;
        }
        Ok(())
    }

    pub fn need_webkit(&self) -> Result<()> {
        if self.command("WebKitWebDriver").is_ok() && self.command("xvfb-run").is_ok() {
            return Ok(());
        }
        self.apt(&["webkit2gtk-driver", "xvfb", "xauth"])
    }

    /// Runs a command in a conda environment of these packages. Quarto works only in an active one.
    pub fn run_among(&self, name: &str, packages: &[&str], command: &[&str]) -> Result<()> {
        let folder = self.cache.join(name);
        let (record, wanted) = (folder.join("packages.txt"), packages.join("\n"));
        let folder = folder.to_string_lossy();
        if fs::read_to_string(&record).ok().as_ref() != Some(&wanted) {
            eprintln!("Installing {} in {folder}", packages.join(", "));
            self.conda(&folder, packages)?;
            fs::write(record, wanted)?;
        }
        self.run(self.conda_program()?, &[&["run", "-p", &folder], command].concat())
    }

    /// Looks on PATH, then in the cache, and installs only when neither will do.
    fn need(
        &mut self,
        name: &str,
        works: impl Fn(&Self) -> bool,
        install: impl Fn(&Self, &str) -> Result<()>,
    ) -> Result<()> {
        if works(self) {
            return Ok(());
        }
        let folder = self.cache.join(name);
        self.path.splice(0..0, PROGRAM_FOLDERS.map(|programs| folder.join(programs)));
        if !works(self) {
            eprintln!("Installing {name} in {}", folder.display());
            install(self, &folder.to_string_lossy()).context(format!("cannot install {name}"))?;
        }
        ensure!(works(self), "{name} is installed in {}, but does not run", folder.display());
        Ok(())
    }

    fn conda_program(&self) -> Result<&'static str> {
        let managers = ["micromamba", "mamba", "conda"];
        let found = managers.into_iter().find(|name| self.command(name).is_ok());
        found.context("micromamba is not installed")
    }

    fn conda(&self, folder: &str, packages: &[&str]) -> Result<()> {
        let create =
            ["create", "-y", "-q", "-p", folder, "--override-channels", "-c", "conda-forge"];
        self.run(self.conda_program()?, &[&create, packages].concat())
    }

    fn apt(&self, packages: &[&str]) -> Result<()> {
        let is_root = self.output("id", &["-u"]).is_some_and(|id| id.trim() == "0");
        ensure!(is_root, "install these packages: {}", packages.join(" "));
        self.run("apt-get", &["update"])?;
        self.run("apt-get", &[&["install", "-y"], packages].concat())
    }

    fn cargo_install(&self, folder: &str, package: &str, version: &str, bin: &str) -> Result<()> {
        let options = ["--locked", "--version", version, "--bin", bin, "--root", folder];
        // These tools run for seconds, and optimising them would take many minutes.
        let quickly = ["--debug", "--config", "profile.dev.debug=false"];
        self.run("cargo", &[&["install", package][..], &options, &quickly].concat())
    }

    pub fn command(&self, program: &str) -> Result<Command> {
        let path: OsString = env::join_paths(&self.path)?;
        let found = which::which_in(program, Some(&path), ".");
        let mut command = Command::new(found.context(format!("{program} is not installed"))?);
        command.env("PATH", path);
        Ok(command)
    }

    fn output(&self, program: &str, arguments: &[&str]) -> Option<String> {
        let output = self.command(program).ok()?.args(arguments).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// The first number that `program --version` prints; empty if it does not run.
    fn version(&self, program: &str) -> String {
        let printed = self.output(program, &["--version"]).unwrap_or_default();
        let number = printed.trim_start_matches(|c: char| !c.is_ascii_digit());
        number.split_whitespace().next().unwrap_or_default().into()
    }

    fn major_version(&self, program: &str) -> u32 {
        self.version(program).split('.').next().and_then(|major| major.parse().ok()).unwrap_or(0)
    }
}

pub fn succeed(command: &mut Command) -> Result<()> {
    let status = command.status()?;
    ensure!(status.success(), "{} failed ({status})", command.get_program().display());
    Ok(())
}

fn locked_version(package: &str) -> Result<String> {
    let lock = fs::read_to_string("Cargo.lock")?;
    let entry = lock.lines().skip_while(|line| *line != format!("name = \"{package}\"")).nth(1);
    let version = entry.and_then(|line| line.split('"').nth(1));
    Ok(version.context(format!("{package} is not in Cargo.lock"))?.into())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::os::unix::fs::symlink;

    #[test]
    fn a_program_is_found_where_conda_puts_it_on_windows() -> Result<()> {
        let cache = env::temp_dir().join(format!("mcmc-lab-tools-{}", std::process::id()));
        let mut tools = Tools { cache: cache.clone(), path: Vec::new() };
        let found = tools.need(
            "tool",
            |tools| tools.command("tool").is_ok(),
            |_, folder| {
                let programs = Path::new(folder).join("Library/bin");
                fs::create_dir_all(&programs)?;
                Ok(symlink(which::which("true")?, programs.join("tool"))?)
            },
        );
        fs::remove_dir_all(cache)?;
        found
    }

    #[test]
    fn the_script_is_bundled_with_no_optimiser_to_be_had() -> Result<()> {
        env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."))?;
        let dist = env::temp_dir().join(format!("mcmc-lab-dist-{}", std::process::id()));
        fs::create_dir_all(&dist)?;
        fs::write(dist.join("mcmc-lab_bg.wasm"), b"\0asm\x01\0\0\0")?;
        fs::write(dist.join("mcmc-lab.js"), "")?;
        fs::copy("index.html", dist.join("index.html"))?;
        let mut tools = Tools { cache: dist.join("cache"), path: Vec::new() };
        assert!(tools.need_optimiser().is_err());
        let mut tools = Tools::new()?;
        tools.need_wasm_target()?;
        symlink(which::which("false")?, dist.join("wasm-opt"))?;
        tools.path.insert(0, dist.clone());
        crate::bundle::write(&tools, &dist)?;
        let page = fs::read_to_string(dist.join("mcmc-lab.html"))?;
        fs::remove_dir_all(dist)?;
        assert!(page.contains("const WASM = "));
        assert!(page.contains(r#"data-wasm-opt="0""#), "Trunk must not ask for it either");
        Ok(())
    }
}
