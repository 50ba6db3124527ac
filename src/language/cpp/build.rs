//! One build: which units are compiled and linked, and what else is tried before it counts as failed.

use super::compiler::{Compiler, Recipe};
use super::crash::Executable;
use super::headers::{MICROSOFT_FUNCTIONS, MICROSOFT_LIBRARY, has_stand_in};
use super::includes::Tree;
use super::projects::has_own_header;
use super::{diagnostics, is_unit};
use crate::error::{Context, Result};
use crate::files::Files;
use crate::language::launched::Launched;
use crate::language::native::{self, Refusal, SOURCES, Tool};
use crate::language::{Build, Built, source};
use crate::paths;
use crate::process::Scratch;
use sha2::{Digest, Sha256};
use std::collections::BTreeSet;
use std::ffi::OsString;

const MOST_SPARES: usize = 12;

/// What only C++20 and later have.
const NEWER_WORDS: &str = "contains starts_with ends_with ranges views format println span numbers concept \
    requires consteval erase_if ssize to_array midpoint jthread";

/// A game's objects are kept, and a driver uses them.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Game,
    Driver,
}

/// Another dialect, which the student's own compiler may have spoken.
struct Dialect {
    flag: &'static str,
    note: &'static str,
}

const NEWER: Dialect =
    Dialect { flag: "-std=gnu++2b", note: "Built as C++23, since it does not build as C++17." };
const OLDER: Dialect =
    Dialect { flag: "-std=gnu++14", note: "Built as C++14, since it does not build as C++17." };
const LENIENT: Dialect = Dialect {
    flag: "-fpermissive",
    note: "Allowed a class's name before a member inside that class, as Visual Studio does.",
};

pub struct Job<'a> {
    compiler: &'a Compiler,
    files: &'a Files,
    tree: Tree<'a>,
    /// The file with `main`.
    entry: &'a str,
    members: BTreeSet<&'a str>,
    purpose: Purpose,
}

/// A build folder, and what has been compiled in it.
struct Attempt {
    folder: Scratch,
    dialect: Option<&'static str>,
    objects: Vec<String>,
    notes: Vec<String>,
}

impl<'a> Job<'a> {
    /// `members` are the files that are thought to make up the program. The others are spare.
    pub fn new(
        compiler: &'a Compiler,
        files: &'a Files,
        entry: &'a str,
        mut members: BTreeSet<&'a str>,
        purpose: Purpose,
    ) -> Self {
        let tree = Tree::of(files);
        let known: BTreeSet<&str> = tree.paths().collect();
        members.retain(|member| known.contains(member));
        Self { compiler, files, tree, entry, members, purpose }
    }

    pub fn build(&self, data: &Files) -> Result<Build> {
        let mut outcome = self.attempt(None)?;
        if let Err(Refusal::Errors(errors)) = &outcome
            && let Some(dialect) = self.dialect_for(errors)
        {
            match self.attempt(Some(dialect.flag))? {
                Ok(mut attempt) => {
                    attempt.notes.push(dialect.note.to_owned());
                    outcome = Ok(attempt);
                }
                Err(later) if dialect.flag != OLDER.flag => outcome = Err(later),
                Err(_) => {}
            }
        }
        Ok(match outcome {
            Err(refusal) => Build::Failed(diagnostics::first_error(&refusal)),
            Ok(Attempt { folder, notes, .. }) => {
                let settings = &self.compiler.settings;
                let executable = Executable {
                    settings: settings.clone(),
                    folder,
                    libraries: self.compiler.tool.readable.clone(),
                    sources: self.members.iter().map(|path| path.to_string()).collect(),
                    places: Default::default(),
                };
                let program = Box::new(Launched::new(settings, data, executable));
                Build::Built(Built { program, fresh: None, notes: native::tidy(notes) })
            }
        })
    }

    /// Chosen on evidence only, since another standard's headers could hide a missing `#include`.
    fn dialect_for(&self, errors: &str) -> Option<Dialect> {
        let error = errors.lines().find(|line| line.contains("error: "))?;
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| error.contains(phrase));
        let is_newer = |word: &str| NEWER_WORDS.split_whitespace().any(|newer| newer == word);
        if says(&["extra qualification"]) {
            Some(LENIENT)
        } else if self.compiler.settings.flags.iter().any(|flag| flag.starts_with("-std=")) {
            None
        } else if says(&["is ambiguous", "C++17 does not allow", "random_shuffle"]) {
            Some(OLDER)
        } else {
            let message = error.split_once("error: ")?.1;
            let is_asked_for =
                ["C++20", "c++20", "C++23", "c++23", "<=>"].iter().any(|name| errors.contains(name));
            (is_asked_for || source::words(message).any(is_newer)).then_some(NEWER)
        }
    }

    fn attempt(&self, dialect: Option<&'static str>) -> Result<Result<Attempt, Refusal>> {
        let folder = self.compiler.settings.launcher.scratch(&native::laid_out(self.files))?;
        let mut attempt = Attempt { folder, dialect, objects: Vec::new(), notes: Vec::new() };
        let units = self.units();
        let mut broken = Vec::new();
        for &unit in &units {
            match self.compile(&mut attempt, unit)? {
                Ok(()) => {}
                Err(errors @ Refusal::Errors(_)) if unit != units[0] => broken.push((unit, errors)),
                Err(refusal) => return Ok(Err(refusal)),
            }
        }
        let mut linked = self.link(&attempt.folder, &attempt.objects)?;
        // A stale copy must not take the place of a file that is plainly the program's own.
        let is_own_broken = broken.iter().any(|(unit, _)| has_own_header(&self.tree, unit));
        if matches!(linked, Err(Refusal::Errors(_)))
            && !is_own_broken
            && self.link_as_needed(&mut attempt, &units)?
        {
            linked = Ok(String::new());
        }
        Ok(match linked {
            Ok(_) => {
                let left_out = broken.iter().map(|(unit, _)| unit);
                attempt
                    .notes
                    .extend(left_out.map(|unit| format!("Left out {unit}, which does not compile.")));
                Ok(attempt)
            }
            Err(refusal) => Err(broken.into_iter().next().map_or(refusal, |(_, errors)| errors)),
        })
    }

    /// The members to compile, the one with `main` first. A file that another includes is compiled there.
    fn units(&self) -> Vec<&'a str> {
        let mut units: Vec<(&str, Vec<&str>)> = Vec::new();
        let others = self.members.iter().copied().filter(|path| is_unit(path) && *path != self.entry);
        for unit in [self.entry].into_iter().chain(others) {
            if !units.iter().any(|(_, included)| included.contains(&unit)) {
                let included = self.tree.closure(unit);
                units.retain(|(earlier, _)| !included.contains(earlier));
                units.push((unit, included));
            }
        }
        units.sort_by_key(|(_, included)| !included.contains(&self.entry));
        units.into_iter().map(|(unit, _)| unit).collect()
    }

    /// Puts every unit that could be of use into an archive, from which the linker takes only what it needs.
    fn link_as_needed(&self, attempt: &mut Attempt, units: &[&str]) -> Result<bool> {
        let Some(archiver) = Tool::find("ar").or_else(|| Tool::find("llvm-ar")) else { return Ok(false) };
        let named: BTreeSet<&str> =
            self.members.iter().flat_map(|path| source::words(&self.tree.scan(path).code)).collect();
        let is_of_use = |path: &str| {
            let scans = self.tree.closure(path).into_iter().map(|path| self.tree.scan(path));
            let mut names =
                scans.flat_map(|scan| scan.definitions()).flat_map(|item| source::words(&item.name));
            is_unit(path) && !units.contains(&path) && names.any(|name| named.contains(name))
        };
        let mut spares: Vec<&str> = self.tree.paths().filter(|path| is_of_use(path)).collect();
        spares.sort_by_key(|path| {
            (source::looks_stale(path), paths::distance(paths::folder_of(self.entry), path))
        });
        for spare in spares.into_iter().take(MOST_SPARES) {
            if let Err(Refusal::Overrun(_)) = self.compile(attempt, spare)? {
                break;
            }
        }
        let [main, others @ ..] = attempt.objects.as_slice() else { return Ok(false) };
        let arguments = ["rcs", "others.a"].into_iter().chain(others.iter().map(String::as_str));
        let is_linked = !others.is_empty()
            && archiver.run(&self.compiler.settings, &attempt.folder, arguments)?.is_ok()
            && self.link(&attempt.folder, &[main.clone(), "others.a".to_owned()])?.is_ok();
        attempt
            .notes
            .push(format!("Linked {} with only those of the other files that it needs.", self.entry));
        Ok(is_linked)
    }

    fn link(&self, folder: &Scratch, objects: &[String]) -> Result<Result<String, Refusal>> {
        let mut inputs: Vec<OsString> = objects.iter().map(OsString::from).collect();
        let mut includes = self.tree.paths().flat_map(|path| &self.tree.scan(path).includes);
        if !self.compiler.settings.launcher.can_pin() || includes.any(|include| has_stand_in(&include.name)) {
            inputs.push(self.compiler.runtime()?);
        }
        self.compiler.link(folder, &inputs)
    }

    fn compile(&self, attempt: &mut Attempt, unit: &str) -> Result<Result<(), Refusal>> {
        let object = format!("{}.o", attempt.objects.len());
        let object_path = attempt.folder.path().join(&object);
        let recipe = self.recipe(unit, attempt.dialect);
        if let Some(kept) = self.compiler.kept_object(recipe).filter(|_| self.purpose == Purpose::Driver) {
            std::fs::write(&object_path, kept).context("cannot write an object file")?;
            attempt.objects.push(object);
            return Ok(Ok(()));
        }
        let path = format!("{SOURCES}{unit}");
        let mut arguments = Vec::from_iter(attempt.dialect);
        if let Some(function) = self.microsoft_function_in(unit) {
            arguments.extend(["-include", MICROSOFT_LIBRARY]);
            attempt.notes.push(format!("Stood in for {function}, which only Visual Studio has."));
        }
        // Headers are precompiled for the usual flags alone.
        let leading = if arguments.is_empty() { self.tree.leading_headers(unit) } else { Vec::new() };
        arguments.extend(["-c", "-x", "c++", &path, "-o", &object]);
        let output = match self.compiler.compile(&attempt.folder, &leading, &arguments)? {
            Ok(output) => output,
            Err(refusal) => return Ok(Err(refusal)),
        };
        attempt.notes.extend(diagnostics::missing_returns(&output));
        if !self.tree.scan(unit).has_main() {
            self.compiler
                .keep_object(recipe, std::fs::read(&object_path).context("cannot read an object file")?);
        }
        attempt.objects.push(object);
        Ok(Ok(()))
    }

    fn microsoft_function_in(&self, unit: &str) -> Option<&'static str> {
        let scans = || self.tree.closure(unit).into_iter().map(|path| self.tree.scan(path));
        let is_own = |name: &str| {
            scans().any(|scan| {
                scan.items.iter().any(|item| item.name == name) || scan.macros.iter().any(|own| own == name)
            })
        };
        let words: BTreeSet<&str> = scans().flat_map(|scan| source::words(&scan.code)).collect();
        MICROSOFT_FUNCTIONS.into_iter().find(|function| words.contains(function) && !is_own(function))
    }

    /// The same for a copy of the unit and its headers in another folder.
    fn recipe(&self, unit: &str, dialect: Option<&str>) -> Recipe {
        let mut digest = Sha256::new_with_prefix(dialect.unwrap_or_default());
        for path in self.tree.closure(unit) {
            digest.update(Sha256::digest(paths::route(paths::folder_of(unit), path)));
            digest.update(Sha256::digest(&self.files[path]));
        }
        digest.finalize().into()
    }
}
