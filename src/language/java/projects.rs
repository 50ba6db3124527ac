//! The programs in a submission, and the files that each one needs.

use super::libraries;
use super::source::{self, Source};
use crate::files::{self, Files};
use crate::language::source::looks_stale;
use crate::language::{Project, data};
use crate::paths;
use std::collections::BTreeSet;

/// Each project holds a copy of the files around it, so a term's work yields only the likeliest.
const MOST_PROJECTS: usize = 16;

pub fn find(files: &Files) -> Vec<Project> {
    let sources = source::read_all(files);
    let entries = sources.iter().filter(|source| !source.mains.is_empty());
    let mut programs: Vec<Vec<&Source>> = entries.map(|entry| needed_by(entry, &sources)).collect();
    programs.sort_by_key(|needed| (!reads_input(needed), doubt(needed[0])));
    programs.truncate(MOST_PROJECTS);
    if programs.is_empty() {
        programs.push(Vec::new());
    }
    programs.iter().map(|needed| project(needed, &sources, files)).collect()
}

/// `needed` begins with the entry, if there is one.
fn project(needed: &[&Source], sources: &[Source], files: &Files) -> Project {
    let entry = needed.first().copied();
    // A `main` that is still a stub uses none of the classes beside it, yet they are its design.
    let is_design = |source: &&Source| {
        !reads_input(needed)
            && source.mains.is_empty()
            && entry
                .is_none_or(|entry| source_root(entry) == source_root(source) && !looks_stale(&source.path))
    };
    let (design, spare): (Vec<&Source>, Vec<&Source>) =
        unused(needed, sources).into_iter().partition(is_design);
    let file = |source: &&Source| (source.path.clone(), source.text.clone().into_bytes());
    let jars = files
        .iter()
        .filter(|(path, _)| libraries::is_jar(path))
        .map(|(path, jar)| (path.clone(), jar.clone()));
    let mut project = Project {
        entry: entry.map(|entry| entry.path.clone()),
        sources: needed.iter().chain(&design).map(file).collect(),
        spare: spare.iter().map(file).chain(jars).collect(),
        reads_input: reads_input(needed),
        notes: needed.iter().filter_map(|source| renaming(source)).collect(),
        ..Project::default()
    };
    gather_data(&mut project, files);
    project
}

fn renaming(source: &Source) -> Option<String> {
    is_misnamed(source).then(|| format!("Read {} as {}.java", source.path, source.required_stem()))
}

fn reads_input(needed: &[&Source]) -> bool {
    needed.iter().any(|source| source.reads_input)
}

fn gather_data(project: &mut Project, files: &Files) {
    data::gather(project, files, |path| {
        !["java", "class", "jar"].contains(&paths::extension_of(path).as_str())
    });
    // Maven and Gradle put this folder on the class path, as the host does the working folder.
    for (name, content) in files::below(&project.data, "src/main/resources") {
        if !paths::is_taken(&project.data, &name) {
            project.data.insert(name, content);
        }
    }
}

/// A file and all those that it leads to, itself first. Whatever else lies about cannot break its build.
pub fn needed_by<'a>(entry: &'a Source, sources: &'a [Source]) -> Vec<&'a Source> {
    let mut needed = vec![entry];
    let mut next = 0;
    while let Some(&user) = needed.get(next) {
        for name in &user.mentions {
            let declares = |source: &Source| {
                !source.is_compact && source.top_level().any(|declared| declared.name == *name)
            };
            let candidates = sources.iter().filter(|source| declares(source));
            let visible = candidates.filter_map(|source| Some((visibility(user, source, name)?, source)));
            let best = visible.min_by_key(|(visibility, source)| {
                let is_taken = needed.iter().any(|taken| taken.path == source.path);
                let distance = paths::distance(paths::folder_of(&user.path), &source.path);
                let is_elsewhere = paths::stem_of(&source.path) != name;
                (*visibility, !is_taken, clashes(source, &needed), distance, is_elsewhere, source.is_broken())
            });
            if let Some((_, source)) = best
                && !needed.iter().any(|taken| taken.path == source.path)
            {
                needed.push(source);
            }
        }
        next += 1;
    }
    needed
}

/// Whether `user` can mean the type that `source` declares by that name. The lowest rank shadows the others.
fn visibility(user: &Source, source: &Source, name: &str) -> Option<u8> {
    let qualified = source.qualified(name);
    let imports_another = user.imports.iter().any(|import| import.ends_with(&format!(".{name}")));
    if user.imports.contains(&qualified) {
        Some(0)
    } else if user.package == source.package && !imports_another {
        Some(1)
    } else if !source.package.is_empty()
        && (user.imports.contains(&source.qualified("*")) || user.text.contains(&qualified))
    {
        Some(2)
    } else {
        None
    }
}

/// The files that a program does not use, with only the nearest copy of each class.
fn unused<'a>(needed: &[&'a Source], sources: &'a [Source]) -> Vec<&'a Source> {
    let home = needed.first().map_or("", |entry| paths::folder_of(&entry.path));
    let mut others: Vec<&Source> = sources.iter().filter(|source| !source.is_unit_test()).collect();
    others.retain(|source| !needed.iter().any(|taken| taken.path == source.path));
    others.sort_by_cached_key(|source| (paths::distance(home, &source.path), doubt(source)));
    let mut chosen = needed.to_vec();
    for source in others {
        if !clashes(source, &chosen) {
            chosen.push(source);
        }
    }
    chosen.split_off(needed.len())
}

/// The signs that a file is not the one meant, the strongest first.
fn doubt(source: &Source) -> [bool; 3] {
    [looks_stale(&source.path), is_misnamed(source), source.is_broken()]
}

/// Whether one of the others declares a class that this file declares too.
fn clashes(source: &Source, others: &[&Source]) -> bool {
    let names: BTreeSet<&str> = source.top_level().map(|declared| declared.name.as_str()).collect();
    let mut peers =
        others.iter().filter(|other| other.package == source.package && other.path != source.path);
    peers.any(|other| other.top_level().any(|declared| names.contains(declared.name.as_str())))
}

/// The folder that the file's package starts from, or its own folder if the two do not match.
fn source_root(source: &Source) -> &str {
    let folder = paths::folder_of(&source.path);
    let root = folder.strip_suffix(&source.package.replace('.', "/"));
    root.filter(|root| root.is_empty() || root.ends_with('/'))
        .map_or(folder, |root| root.trim_end_matches('/'))
}

fn is_misnamed(source: &Source) -> bool {
    !source.is_compact
        && source.top_level().any(|declared| declared.is_public)
        && paths::name_of(&source.path) != format!("{}.java", source.required_stem())
}
