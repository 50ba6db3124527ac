//! The Language seam: sources to a program, or to the reason that they do not build.

mod cpp;
mod data;
mod java;
mod launched;
mod native;
mod rust;
mod source;
#[cfg(test)]
mod testing;

#[cfg(any(test, fuzzing))]
pub use java::stand_ins::put_in as rewrite_class_files;
pub use source::looks_stale;

use crate::error::{Result, anyhow};
use crate::files::Files;
use crate::outline::Outline;
use crate::process::{Launcher, Limits};
use crate::program::Program;
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub const LANGUAGES: &[&dyn Language] = &[&java::Java, &cpp::Cpp, &rust::Rust];

pub trait Language: Sync {
    /// As in `--lang` and specs: `java`, `cpp`, `rust`.
    fn id(&self) -> &'static str;
    /// As people write it.
    fn name(&self) -> &'static str;
    /// Of its source files, in lower case and without the dot. The usual one comes first.
    fn extensions(&self) -> &'static [&'static str];
    fn customs(&self) -> Customs;
    /// The programs in a submission, one per `main`. Sources with no `main` give one project, which does not build.
    fn projects(&self, files: &Files) -> Vec<Project>;
    fn outline(&self, project: &Project) -> Outline;
    /// The name and source of a program that does nothing. `class` holds its `main`, if a class must.
    fn empty_program(&self, class: &str) -> (String, String);
    /// Finds the compiler. The error for a missing one says how to install it.
    fn toolchain(&self, settings: BuildSettings) -> Result<Box<dyn Toolchain>>;
}

/// What tells a language's files apart, before anything is parsed.
#[derive(Default)]
pub struct Customs {
    /// A pattern that finds its `main` in a file that has lost its extension.
    pub main: &'static str,
    /// The file that says how to build a project.
    pub manifest: Option<&'static str>,
    /// Of files that are never a whole program, such as headers.
    pub companion_extensions: &'static [&'static str],
    /// The compiler insists that a file is named after the class in it.
    pub names_files_after_classes: bool,
}

/// One program of a submission.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// The file that holds its `main`.
    pub entry: Option<String>,
    /// The sources that belong to it, headers and manifest included, mended so that they build.
    pub sources: Files,
    /// Files that are no part of its design, but that the build may draw on if it finds something missing.
    pub spare: Files,
    /// The submission's other files, named as the program would open them from its working folder.
    pub data: Files,
    /// Its `main` leads to a read of stdin, as a game's does and a test's seldom does.
    pub reads_input: bool,
    /// One sentence per repair.
    pub notes: Vec<String>,
}

#[derive(Clone)]
pub struct BuildSettings {
    pub launcher: Launcher,
    pub limits: Limits,
    /// The spec's extra compiler flags for this language.
    pub flags: Vec<String>,
    /// Take no shortcut: a new compiler for each build and a new process for each game.
    pub plain: bool,
}

/// A language's compiler. One serves a whole class, from several threads.
pub trait Toolchain: Send + Sync {
    fn version(&self) -> &str;
    fn build(&self, project: &Project) -> Result<Build>;
    /// Builds the grader's own `main` against the project's classes, whatever their layout, in place
    /// of the project's `main`. `driver` names those classes with no include, import or package of its own for them.
    /// In Java its class is `MazegradeDriver`.
    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build>;
}

pub enum Build {
    Built(Built),
    /// The compiler's first error, with the student's own file names.
    Failed(String),
}

pub struct Built {
    pub program: Box<dyn Program>,
    /// The same program with a new process per game, if `program` reuses one. Losses are confirmed on it.
    pub fresh: Option<Box<dyn Program>>,
    /// Warnings worth a student's while, such as a missing `return`.
    pub notes: Vec<String>,
}

/// Each language's toolchain, found when first needed.
pub struct Toolchains(BTreeMap<&'static str, Slot>);

struct Slot {
    settings: BuildSettings,
    found: OnceLock<Result<Box<dyn Toolchain>>>,
}

impl Toolchains {
    /// `flags` holds the extra compiler flags by language id. `MAZEGRADE_PLAIN=1` turns every shortcut off.
    pub fn new(launcher: Launcher, limits: Limits, flags: BTreeMap<String, Vec<String>>) -> Self {
        let plain = std::env::var_os("MAZEGRADE_PLAIN").is_some_and(|value| value == "1");
        let slot = |id| {
            let flags = flags.get(id).cloned().unwrap_or_default();
            let settings = BuildSettings { launcher: launcher.clone(), limits: limits.clone(), flags, plain };
            (id, Slot { settings, found: OnceLock::new() })
        };
        Self(LANGUAGES.iter().map(|language| slot(language.id())).collect())
    }

    pub fn get(&self, language: &dyn Language) -> Result<&dyn Toolchain> {
        let slot = &self.0[language.id()];
        let found = slot.found.get_or_init(|| language.toolchain(slot.settings.clone()));
        found.as_deref().map_err(|error| anyhow!("{error:#}"))
    }
}
