//! Builds with rustc, or with Cargo where there is a manifest.

use super::crash::Executable;
use super::manifest::{self, Manifest};
use super::{crate_cache, diagnostics, lacks, modules};
use crate::common::error::{Context, Result, anyhow, bail};
use crate::common::files::Files;
use crate::common::{paths, text};
use crate::language::launched::Launched;
use crate::language::native::{self, Refusal, SOURCES, Step, Tool};
use crate::language::snippets::complaint;
use crate::language::{Build, BuildSettings, Built, Project, source};
use crate::process::{Scratch, linked_shim};
use std::ffi::OsString;
use std::path::PathBuf;

const HOW_TO_INSTALL: &str = "Install Rust with rustup, from https://rustup.rs";

/// The likeliest first. Plain `rustc` speaks 2015.
const EDITIONS: [&str; 3] = ["2021", "2024", "2015"];

const RAND_FOLDER: &str = "mazegrade-rand";
const RAND_MANIFEST: &str = "[package]\nname = \"rand\"\nversion = \"0.0.0\"\nedition = \"2021\"\n";

pub struct Compiler {
    settings: BuildSettings,
    rustc: Tool,
    cargo: Option<Tool>,
    pub version: String,
    health: Step,
    shim: Option<Shim>,
}

/// The shim, where it must be linked in.
struct Shim {
    flag: String,
    _folder: Scratch,
}

impl Shim {
    /// `None` too if this machine's linker will not take it.
    fn try_out(rustc: &Tool, settings: &BuildSettings) -> Result<Option<Self>> {
        if linked_shim::RUST_OBJECT.is_empty() {
            return Ok(None);
        }
        let files = [("shim.o", linked_shim::RUST_OBJECT), ("empty.rs", b"fn main() {}")];
        let folder =
            settings.launcher.scratch(&files.map(|(name, bytes)| (name.into(), bytes.into())).into())?;
        let flag = format!("-Clink-arg={}", folder.path().join("shim.o").display());
        let links = rustc.run(settings, &folder, ["empty.rs", &flag])?.is_ok();
        Ok(links.then_some(Self { flag, _folder: folder }))
    }
}

/// One program to build.
pub struct Target<'a> {
    pub project: &'a Project,
    /// The project's files, perhaps changed.
    pub files: Files,
    pub root: &'a str,
    /// A driver is built whatever the student's lints think of it.
    pub ignores_lints: bool,
}

/// A build folder with a program in it.
struct Made {
    folder: Scratch,
    program: PathBuf,
    notes: Vec<String>,
}

impl Compiler {
    pub fn find(settings: BuildSettings) -> Result<Self> {
        let found = Tool::find("rustc")
            .with_context(|| format!("no Rust compiler (rustc) was found. {HOW_TO_INSTALL}"))?;
        let folder = settings.launcher.scratch(&Files::new())?;
        let ask = |tool: &Tool, question: &[&str]| {
            let answer = tool.run(&settings, &folder, question)?;
            let answer = answer.map_err(|refusal| tool.fault(&refusal, HOW_TO_INSTALL))?;
            answer.lines().last().map(str::to_owned).context("rustc gave no answer")
        };
        let sysroot = PathBuf::from(ask(&with_rustup(found.clone()), &["--print", "sysroot"])?);
        let real = |name| {
            Some(sysroot.join("bin").join(name).with_extension(std::env::consts::EXE_EXTENSION))
                .filter(|path| path.is_file())
        };
        let mut rustc = real("rustc").map_or(found, Tool::at).reading(&sysroot.join("lib"));
        rustc.readable.extend(Tool::find("cc").into_iter().flat_map(|linker| linker.readable));
        let cargo = real("cargo").map(Tool::at).or_else(|| Tool::find("cargo")).map(|mut cargo| {
            cargo.readable.extend(rustc.readable.clone());
            cargo
        });
        let version = ask(&rustc, &["--version"])?;
        let shim = Shim::try_out(&rustc, &settings)?;
        Ok(Self { settings, rustc, cargo, version, health: Step::default(), shim })
    }

    pub fn make(&self, target: &Target) -> Result<Build> {
        let manifest = manifest::nearest(&target.files, target.root);
        let outcome = match manifest {
            Some(path) => self.with_cargo(target, path)?,
            None => self.with_rustc(target)?,
        };
        let package = manifest.map_or("", paths::folder_of);
        Ok(match outcome {
            Err(refusal) => {
                self.check_health()?;
                let error = diagnostics::first_error(&refusal, package);
                if self.settings.mend_code && !target.ignores_lints && diagnostics::is_from_lint(&error) {
                    return self.make_without_lints(target, &error);
                }
                let lack = lacks::behind(&error, &target.files, target.root);
                if let Some(lack) = lack.filter(|_| self.settings.mend_code) {
                    bail!("{}", text::safe_line(&lack.explain(&self.version)));
                }
                Build::Failed(error)
            }
            Ok(Made { folder, program, notes }) => {
                let sources = target.files.keys().cloned().collect();
                let executable = Executable { folder, program, package: package.to_owned(), sources };
                let program = Box::new(Launched::new(&self.settings, &target.project.data, executable));
                Build::Built(Built { program, fresh: None, notes })
            }
        })
    }

    /// Each version of the compiler has more lints, so the student's own may have let the program pass.
    fn make_without_lints(&self, target: &Target, error: &str) -> Result<Build> {
        let mut build = self.make(&Target { files: target.files.clone(), ignores_lints: true, ..*target })?;
        if let Build::Built(built) = &mut build {
            let note = format!(
                "Built with the compiler's lints off, since they differ between versions. One says: {}.",
                complaint(error)
            );
            built.notes.extend(native::tidy(vec![note]));
        }
        Ok(build)
    }

    /// Fails if a correct program cannot be built either, for want of a linker or because the spec's
    /// flags are wrong. That must never be a student's zero.
    fn check_health(&self) -> Result<()> {
        self.health.ensure(|| {
            let folder = self
                .settings
                .launcher
                .scratch(&Files::from([("empty.rs".to_owned(), b"fn main() {}".to_vec())]))?;
            let arguments = self.settings.flags.iter().map(String::as_str).chain(["empty.rs"]);
            let built = self.rustc.run(&self.settings, &folder, arguments)?;
            let advice = "Rust needs a C compiler to link with. Check that, and the spec's flags for Rust";
            built.map(drop).map_err(|refusal| self.rustc.fault(&refusal, advice))
        })
    }

    fn flags(&self, target: &Target) -> Vec<&str> {
        let lints = if target.ignores_lints { "--cap-lints=allow" } else { "-Awarnings" };
        let others = self.settings.flags.iter().chain(self.shim.as_ref().map(|shim| &shim.flag));
        [lints].into_iter().chain(others.map(String::as_str)).collect()
    }

    fn with_rustc(&self, target: &Target) -> Result<Result<Made, Refusal>> {
        let folder = self.settings.launcher.scratch(&native::laid_out(&target.files))?;
        let (root, name) = (format!("{SOURCES}{}", target.root), native::program_name());
        let is_given = self.settings.flags.iter().any(|flag| flag.starts_with("--edition"));
        let editions = if is_given { vec![None] } else { EDITIONS.map(Some).to_vec() };
        let mut reported: Option<Refusal> = None;
        for edition in editions {
            let mut arguments =
                vec!["--crate-name=program", "-Cstrip=debuginfo", "-Ccodegen-units=1", &root, "-o", &name];
            arguments.extend(edition.into_iter().flat_map(|edition| ["--edition", edition]));
            arguments.extend(self.flags(target));
            match self.rustc.run(&self.settings, &folder, arguments)? {
                Ok(_) => {
                    return Ok(Ok(Made { program: folder.path().join(name), folder, notes: Vec::new() }));
                }
                Err(overrun @ Refusal::Overrun(_)) => return Ok(Err(overrun)),
                Err(errors) => {
                    let asks_for_this = |earlier: &Refusal| {
                        earlier.text().contains(&format!("Rust {}", edition.unwrap_or_default()))
                    };
                    if reported.as_ref().is_none_or(asks_for_this) {
                        reported = Some(errors);
                    }
                }
            }
        }
        Ok(Err(reported.expect("an edition was tried")))
    }

    fn with_cargo(&self, target: &Target, path: &str) -> Result<Result<Made, Refusal>> {
        let mut files = target.files.clone();
        let Some(mut manifest) = Manifest::read(path, &files[path]) else {
            // Cargo says best what is wrong with it.
            return self.run_cargo(target, files, path, &[]);
        };
        let scans = modules::scan_all(&target.files);
        let library = modules::library_beside(&scans, target.root, manifest.library());
        manifest.aim_at(target.root, library.filter(|library| target.project.sources.contains_key(*library)));
        let own = scans.iter().filter(|(path, _)| target.project.sources.contains_key(**path));
        manifest.keep_dependencies(|name| {
            own.clone().any(|(_, scan)| source::words(&scan.code).any(|word| word == name))
        });
        let wanted = manifest.outside_crates();
        let may_come_of_rand =
            |refusal: &Refusal| lacks::may_come_of_rand(&diagnostics::first_error(refusal, ""), &scans);
        files.insert(manifest.path(), manifest.text().into_bytes());
        match self.run_cargo(target, files.clone(), &manifest.path(), &wanted)? {
            Err(refusal) if lacks::is_for_want_of_a_crate(&refusal) => {}
            // The version of `rand` in a manifest of ours is only a guess.
            Err(refusal) if manifest.is_made_up() && wanted == ["rand"] && may_come_of_rand(&refusal) => {}
            outcome => return Ok(outcome),
        }
        let lacking = || {
            anyhow!(
                "the submission depends on crates that this machine does not have ({}), and builds run offline. \
                 Run `cargo fetch` once on a project with the same dependencies, then grade again",
                text::safe_line(&wanted.join(", "))
            )
        };
        if !wanted.iter().any(|name| name == "rand") {
            return Err(lacking());
        }
        manifest.take_from("rand", RAND_FOLDER);
        files.insert(manifest.path(), manifest.text().into_bytes());
        files.insert(format!("{RAND_FOLDER}/Cargo.toml"), RAND_MANIFEST.into());
        files.insert(format!("{RAND_FOLDER}/src/lib.rs"), lacks::RAND_STAND_IN.into());
        match self.run_cargo(target, files, &manifest.path(), &manifest.outside_crates())? {
            Ok(made) => {
                let note = "Built with a stand-in for the rand crate, which this machine does not have.";
                Ok(Ok(Made { notes: vec![note.to_owned()], ..made }))
            }
            Err(refusal) if lacks::is_for_want_of_a_crate(&refusal) || may_come_of_rand(&refusal) => {
                Err(lacking())
            }
            Err(refusal) => Ok(Err(refusal)),
        }
    }

    fn run_cargo(
        &self,
        target: &Target,
        mut files: Files,
        manifest: &str,
        crates: &[String],
    ) -> Result<Result<Made, Refusal>> {
        let Some(mut cargo) = self.cargo.clone() else { bail!("cargo was not found. {HOW_TO_INSTALL}") };
        // A lock file would ask for the very versions that the student's machine had.
        files.retain(|path, _| paths::name_of(path) != "Cargo.lock");
        let mut files = native::laid_out(&files);
        if let Some(home) = crate_cache::cargo_home().filter(|_| !crates.is_empty()) {
            files.extend(
                crate_cache::extract(&home, crates)
                    .into_iter()
                    .map(|(path, content)| (format!("cargo/{path}"), content)),
            );
        }
        let folder = self.settings.launcher.scratch(&files)?;
        let settings: [(&str, OsString); 6] = [
            ("CARGO_HOME", folder.path().join("cargo").into()),
            ("CARGO_TARGET_DIR", folder.path().join("target").into()),
            ("CARGO_ENCODED_RUSTFLAGS", self.flags(target).join("\x1f").into()),
            ("CARGO_PROFILE_DEV_DEBUG", "0".into()),
            ("CARGO_INCREMENTAL", "0".into()),
            ("RUSTC", self.rustc.program.clone().into()),
        ];
        cargo.environment.extend(settings.map(|(name, value)| (name.to_owned(), value)));
        let manifest = format!("--manifest-path={SOURCES}{manifest}");
        let arguments =
            ["build", "--offline", "--quiet", "--color=never", "--jobs=1", "--bin=program", &manifest];
        let program = folder.path().join("target/debug").join(native::program_name());
        Ok(cargo.run(&self.settings, &folder, arguments)?.map(|_| Made {
            folder,
            program,
            notes: Vec::new(),
        }))
    }
}

/// What is on the `PATH` is mostly rustup's proxy, which needs its own settings to find the real compiler.
fn with_rustup(mut tool: Tool) -> Tool {
    let home = std::env::var_os("RUSTUP_HOME").map(PathBuf::from);
    if let Some(home) =
        home.or_else(|| Some(std::env::home_dir()?.join(".rustup"))).filter(|home| home.is_dir())
    {
        tool.environment.push(("RUSTUP_HOME".to_owned(), home.clone().into()));
        tool.readable.push(home);
    }
    tool.environment
        .extend(std::env::var_os("RUSTUP_TOOLCHAIN").map(|name| ("RUSTUP_TOOLCHAIN".to_owned(), name)));
    tool.environment.push(("RUSTUP_AUTO_INSTALL".to_owned(), "0".into()));
    tool
}
