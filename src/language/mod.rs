//! The Language seam: sources to a program, or to the reason that they do not build.

mod cpp;
mod data;
mod java;
mod launched;
mod native;
mod python;
mod reused;
mod rust;
pub mod snippets;
mod source;
#[cfg(test)]
mod testing;
pub mod tokens;
mod wire;

#[cfg(any(test, fuzzing))]
pub use java::stand_ins::put_in as rewrite_class_files;
pub use source::looks_stale;

use crate::common::error::{Result, anyhow};
use crate::common::files::Files;
use crate::model::program::Program;
use crate::outline::{Outline, Pitfall};
use crate::process::{Launcher, Limits};
use snippets::Snippets;
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub const LANGUAGES: &[&dyn Language] = &[&java::Java, &cpp::Cpp, &rust::Rust, &cpp::C, &python::Python];

/// The languages' names as alternatives, such as "Java, C++ or Rust".
pub fn names_of<'a>(languages: impl IntoIterator<Item = &'a &'static dyn Language>) -> String {
    let names: Vec<&str> = languages.into_iter().map(|language| language.name()).collect();
    match names.split_last() {
        Some((last, others @ [_, ..])) => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

pub trait Language: Sync {
    /// As in `--lang` and specs, such as `cpp`.
    fn id(&self) -> &'static str;
    /// As people write it.
    fn name(&self) -> &'static str;
    /// Of its source files, in lower case and without the dot. The usual one comes first.
    fn extensions(&self) -> &'static [&'static str];
    fn customs(&self) -> Customs;
    fn grammar(&self) -> tree_sitter::Language;
    /// The programs in a submission, one per `main`. Sources with no `main` give one project, which does not build.
    fn projects(&self, files: &Files) -> Vec<Project>;
    fn outline(&self, project: &Project) -> Outline;
    /// The name and source of a program that does nothing. `class` holds its `main`, if a class must.
    fn empty_program(&self, class: &str) -> (String, String);
    /// How a hint speaks of a pitfall that its outlines report.
    fn advice(&self, _pitfall: Pitfall) -> Option<Advice> {
        None
    }
    /// The files that must change for a provided one to build at `path`, itself among them if it must.
    /// `theirs` holds the student's own files, and their copy of this one if they have it.
    fn fit_provided(&self, _path: &str, _provided: &[u8], _theirs: &Files) -> Files {
        Files::new()
    }
    /// Lines of `sh` that install its toolchain on Ubuntu, as root, unless it is there. They may call
    /// `has COMMAND` and `install_packages PACKAGE...`.
    fn install_script(&self) -> &'static str;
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
    /// Of libraries that a student may hand in beside the sources, for the build to use.
    pub library_extensions: &'static [&'static str],
    /// Of built programs and IDEs' project files: the student's own, but of no use to a build.
    pub built_extensions: &'static [&'static str],
    /// Of what its tools leave behind, which is often far larger than the work itself.
    pub by_product_extensions: &'static [&'static str],
    /// What its tools make, in lower case: `name`, `prefix*`, `*suffix` or `parent/name`.
    pub tool_folders: &'static [&'static str],
}

/// A language's own words for a pitfall. `{key}` in them stands for the key that was typed, in quotes.
#[derive(Clone, Copy)]
pub struct Advice {
    /// What the line does, to follow its place: "keeps the line break that follows it".
    pub cause: &'static str,
    /// A whole sentence.
    pub remedy: &'static str,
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
    /// It is written in a kindred language that this one's compiler also takes, as a C program is to C++.
    /// Where that language is allowed too, its project stands in place of this one.
    pub is_borrowed: bool,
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
    /// Code that builds on a usual student machine, but not with this compiler, is mended with a note.
    /// Without this it is built as written. Files' names, encodings and paths are mended either way.
    pub mend_code: bool,
}

impl BuildSettings {
    /// The settings of a spec that changes none.
    pub fn new(launcher: Launcher) -> Self {
        Self { launcher, limits: Limits::default(), flags: Vec::new(), plain: false, mend_code: true }
    }
}

/// A language's compiler. One serves a whole class, from several threads.
pub trait Toolchain: Send + Sync {
    fn version(&self) -> &str;
    fn build(&self, project: &Project) -> Result<Build>;
    /// Builds the grader's own `main` against the project's classes, whatever their layout, in place
    /// of the project's `main`. `driver` names those classes with no include, import or package of its own for them.
    /// In Java its class is `MazegradeDriver`.
    fn build_driver(&self, project: &Project, driver: &str) -> Result<Build>;
    /// Builds scenarios' code in place of the project's `main`, if it has one.
    fn build_snippets(&self, project: &Project, snippets: &Snippets) -> Result<Build>;
    /// The same compiler with its sanitizer on. What it builds fails with `FailureKind::Memory` on a memory
    /// error or a leak. `None` in a language whose programs can have neither.
    fn sanitizing(&self) -> Result<Option<&dyn Toolchain>> {
        Ok(None)
    }
    /// Does now, while nobody waits, what makes the sources built so far quicker to build after an edit.
    fn prepare_for_edits(&self) {}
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

impl Built {
    /// The program with a new process per game.
    pub fn fresh_program(&self) -> &dyn Program {
        self.fresh.as_deref().unwrap_or(&*self.program)
    }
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
            let settings = BuildSettings {
                limits: limits.clone(),
                flags,
                plain,
                ..BuildSettings::new(launcher.clone())
            };
            (id, Slot { settings, found: OnceLock::new() })
        };
        Self(LANGUAGES.iter().map(|language| slot(language.id())).collect())
    }

    /// Sets `BuildSettings::mend_code` for every language.
    pub fn mending_code(mut self, mend_code: bool) -> Self {
        for slot in self.0.values_mut() {
            slot.settings.mend_code = mend_code;
        }
        self
    }

    pub fn prepare_for_edits(&self) {
        let in_use = self.0.values().filter_map(|slot| slot.found.get()?.as_ref().ok());
        in_use.for_each(|toolchain| toolchain.prepare_for_edits());
    }

    pub fn get(&self, language: &dyn Language) -> Result<&dyn Toolchain> {
        let slot = &self.0[language.id()];
        let found = slot.found.get_or_init(|| language.toolchain(slot.settings.clone()));
        found.as_deref().map_err(|error| anyhow!("{error:#}"))
    }
}
