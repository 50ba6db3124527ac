//! What the languages that compile to a native program have in common.

use super::{BuildSettings, Project};
use crate::common::error::{Error, Result, anyhow};
use crate::common::files::Files;
use crate::common::text;
use crate::model::program::{End, Start};
use crate::process::{Command, Pin, Scratch};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// Where a build folder holds the student's files. No name can then be taken for a flag or clash
/// with one of the build's own.
pub const SOURCES: &str = "mazegrade-src/";

/// What a driver is called in messages.
pub const DRIVER: &str = "the class test";

pub const NO_MAIN: &str = "There is no main function, or it is commented out.";
pub const NO_CLASSES: &str = "None of the classes that the class test needs is defined.";

/// Completes "The program …".
pub const OUT_OF_MEMORY: &str = "asked for more memory than its limit allows";

/// A compiler or one of its companions.
#[derive(Clone)]
pub struct Tool {
    pub program: PathBuf,
    pub readable: Vec<PathBuf>,
    pub environment: Vec<(String, OsString)>,
}

/// Why a tool made nothing.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// All that it printed.
    Errors(String),
    /// It passed one of its limits, so that another try is not worth the wait.
    Overrun(String),
}

impl Tool {
    /// Looks on the `PATH`, passing over compiler caches, which keep state outside the build.
    pub fn find(name: &str) -> Option<Self> {
        let is_cache = |path: &PathBuf| {
            let real = path.canonicalize().unwrap_or_default();
            real.file_stem().is_some_and(|stem| stem == "ccache" || stem == "sccache" || stem == "distcc")
        };
        which::which_all(name).ok()?.find(|path| !is_cache(path)).map(Self::at)
    }

    pub fn at(program: PathBuf) -> Self {
        let real = program.canonicalize().unwrap_or_else(|_| program.clone());
        let mut readable = installation(&real);
        readable.extend([real, program.clone()]);
        Self { program, readable, environment: vec![("LC_ALL".into(), "C".into())] }
    }

    /// Runs it in a folder, and returns what it printed.
    pub fn run<S: Into<OsString>>(
        &self,
        settings: &BuildSettings,
        folder: &Scratch,
        arguments: impl IntoIterator<Item = S>,
    ) -> Result<Result<String, Refusal>> {
        let finished = settings.launcher.run(&Command {
            program: self.program.clone(),
            arguments: arguments.into_iter().map(Into::into).collect(),
            environment: self.environment.clone(),
            folder: folder.path().to_owned(),
            readable: self.readable.clone(),
            limits: settings.limits.clone(),
            ..Command::default()
        })?;
        Ok(match finished.end {
            End::Exited(0) => Ok(finished.output),
            End::Exited(_) => Err(Refusal::Errors(finished.output)),
            End::Failed(failure) => Err(Refusal::Overrun(format!("The compiler {}.", failure.what))),
        })
    }

    /// The error for a refusal that no student is to blame for.
    pub fn fault(&self, refusal: &Refusal, advice: &str) -> Error {
        anyhow!("{} does not work: {}\n{advice}.", self.program.display(), excerpt(refusal.text().lines()))
    }

    /// The same tool, able to read one more folder.
    pub fn reading(&self, folder: &Path) -> Self {
        let mut tool = self.clone();
        tool.readable.push(folder.to_owned());
        tool
    }
}

impl Refusal {
    pub fn text(&self) -> &str {
        let (Self::Errors(text) | Self::Overrun(text)) = self;
        text
    }
}

/// Something that needs to succeed only once, whichever thread gets to it first.
#[derive(Default)]
pub struct Step(Mutex<bool>);

impl Step {
    pub fn ensure(&self, take: impl FnOnce() -> Result<()>) -> Result<()> {
        let mut is_done = self.0.lock().unwrap();
        if !*is_done {
            take()?;
            *is_done = true;
        }
        Ok(())
    }
}

/// The folders beside a program's `bin` that a toolchain is made of. Never the whole prefix, which may be a home.
fn installation(program: &Path) -> Vec<PathBuf> {
    let prefix = program.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent);
    let entries = prefix.and_then(|prefix| prefix.read_dir().ok()).into_iter().flatten().flatten();
    let is_part = |name: &str| {
        ["bin", "lib", "lib64", "libexec", "include"].contains(&name) || name.contains("-linux-")
    };
    entries.filter(|entry| is_part(&entry.file_name().to_string_lossy())).map(|entry| entry.path()).collect()
}

/// How many of a submission's programs are kept, the likeliest first. Each holds a copy of its files.
pub fn most_projects(files: &Files) -> usize {
    const BYTES_IN_ALL: usize = 48 << 20;
    let bytes: usize = files.values().map(Vec::len).sum();
    (BYTES_IN_ALL / bytes.max(1)).clamp(2, 16)
}

/// All of a project's files that a build may need.
pub fn all_files(project: &Project) -> Files {
    project.spare.clone().into_iter().chain(project.sources.clone()).collect()
}

/// The student's files as a build folder holds them.
pub fn laid_out(files: &Files) -> Files {
    files.iter().map(|(name, content)| (format!("{SOURCES}{name}"), content.clone())).collect()
}

/// The file name of a built program.
pub fn program_name() -> String {
    format!("program{}", std::env::consts::EXE_SUFFIX)
}

/// The command that runs a built program with its randomness pinned.
pub fn command(program: &Path, readable: Vec<PathBuf>, start: &Start) -> Command {
    Command {
        program: program.to_owned(),
        readable,
        pin: Some(Pin { seed: start.seed, force: start.force_seed }),
        ..Command::default()
    }
}

/// A few lines of a tool's output, short enough for a report.
pub fn excerpt<'a>(lines: impl IntoIterator<Item = &'a str>) -> String {
    let lines = lines.into_iter().take(20).map(|line| text::clip(line.trim_end(), 300));
    lines.collect::<Vec<_>>().join("\n")
}

/// Each note once and safe to show, and no more of them than anyone would read.
pub fn tidy(notes: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    let distinct = notes.into_iter().filter(|note| seen.insert(note.clone()));
    distinct.take(20).map(|note| text::safe_line(&text::clip(&note, 400))).collect()
}
