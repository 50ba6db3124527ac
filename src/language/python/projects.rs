//! The programs in a submission, and the files that each one needs.

use super::imports::Modules;
use super::source::{self, Source};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::source::{descendants, looks_stale, reach, words};
use crate::language::{Project, data, native};

/// Following a file's imports takes a look at every other, so of very many files only so many are tried.
const MOST_ENTRIES: usize = 64;

/// A program that reaches one of these names reads stdin.
const READS: [&str; 4] = ["input", "stdin", "fileinput", "getpass"];

pub fn find(files: &Files) -> Vec<Project> {
    let sources = source::read_all(files);
    let mut entries: Vec<&Source> =
        sources.iter().filter(|source| source.runs_something() && !source.is_tooling()).collect();
    entries.sort_by_cached_key(|entry| doubt(entry));
    entries.truncate(MOST_ENTRIES);
    let all: Vec<Modules> = entries.iter().map(|entry| Modules::of(entry, &sources)).collect();

    let mut programs: Vec<&Modules> = all.iter().filter(|program| !is_mere_module(program, &all)).collect();
    programs.sort_by_cached_key(|program| (!reads_input(program), importers(program, &all).next().is_some()));
    programs.truncate(native::most_projects(files));
    if programs.is_empty() {
        return vec![project(&Modules::default(), &sources, files)];
    }
    programs.into_iter().map(|program| project(program, &sources, files)).collect()
}

fn project(program: &Modules, sources: &[Source], files: &Files) -> Project {
    let entry = program.needed.first();
    let reads_input = reads_input(program);
    // A program that is still a stub uses none of the modules beside it, yet they are its design.
    let is_design = |source: &Source| {
        let is_beside = |entry: &&Source| {
            paths::folder_of(&entry.path) == paths::folder_of(&source.path) && !looks_stale(&source.path)
        };
        !reads_input && !source.runs_something() && !source.is_tooling() && entry.is_none_or(is_beside)
    };
    let mut project =
        Project { entry: entry.map(|entry| entry.path.clone()), reads_input, ..Project::default() };
    for source in sources {
        let is_own = program.has(&source.path) || is_design(source);
        let part = if is_own { &mut project.sources } else { &mut project.spare };
        part.insert(source.path.clone(), source.text.clone().into_bytes());
    }
    // A program may read or start another script by its file's name.
    let is_named = |path: &str| {
        let quoted = ['"', '\''].map(|quote| format!("{}{quote}", paths::name_of(path)));
        program.needed.iter().any(|source| quoted.iter().any(|name| source.text.contains(name)))
    };
    data::gather(&mut project, files, |path| !source::is_source(path) || is_named(path));
    project
}

/// The other programs that import this one's entry. A test, a backup or a file in a circle does not count.
fn importers<'a>(program: &'a Modules, all: &'a [Modules]) -> impl Iterator<Item = &'a Modules<'a>> {
    all.iter().filter(|other| {
        let path = &other.needed[0].path;
        let is_test = paths::stem_of(path).to_lowercase().contains("test");
        other.has(&program.needed[0].path) && !program.has(path) && !is_test && !looks_stale(path)
    })
}

/// A module that another program imports is a program too only if it is guarded as one, and reads input
/// where its importer does not.
fn is_mere_module(program: &Modules, all: &[Modules]) -> bool {
    let stands_alone = program.needed[0].has_main_guard() && reads_input(program);
    importers(program, all).any(|importer| !stands_alone || reads_input(importer))
}

/// Whether the code that running the entry leads to names a way to read stdin.
fn reads_input(program: &Modules) -> bool {
    let (mut roots, mut definitions) = (Vec::new(), Vec::new());
    for (position, source) in program.needed.iter().enumerate() {
        for statement in source.statements() {
            if source::is_definition(statement) {
                let definition = statement.child_by_field_name("definition").unwrap_or(statement);
                let name = definition.child_by_field_name("name").map_or("", |name| source.text_of(name));
                definitions.push((name, source.text_of(statement)));
            } else if !statement.kind().starts_with("import")
                && (position == 0 || !source.is_main_guard(statement))
            {
                let names = descendants(statement).filter(|node| node.kind() == "identifier");
                roots.extend(names.map(|name| source.text_of(name)));
            }
        }
        // `from game import play as run`
        definitions
            .extend(source.imports.iter().map(|import| (import.bound.as_str(), import.alone.as_str())));
        if source.is_broken() {
            roots.extend(words(&source.text));
        }
    }
    let reached = reach(roots, definitions);
    READS.iter().any(|name| reached.contains(name))
}

/// The signs that a file is not the one meant, the strongest first.
fn doubt(source: &Source) -> [bool; 4] {
    let stem = paths::stem_of(&source.path).to_lowercase();
    [
        looks_stale(&source.path),
        stem == "__init__",
        stem.trim_matches('_') != "main",
        !source.has_main_guard(),
    ]
}
