//! The programs in a submission, and the files that each one needs.

use super::source::{self, Source};
use crate::files::Files;
use crate::language::{Project, paths};
use std::collections::BTreeSet;

/// Words in a path that mark a file as one that the student put aside.
const PUT_ASIDE: &[&str] = &["old", "backup", "bak", "copy", "unused", "draft"];

pub fn find(files: &Files) -> Vec<Project> {
    let sources = source::read_all(files);
    let mut entries: Vec<&Source> = sources.iter().filter(|source| !source.mains.is_empty()).collect();
    entries.sort_by_key(|entry| (is_put_aside(entry), is_misnamed(entry), entry.is_broken()));
    if entries.is_empty() {
        return vec![project(None, &[], &with_neighbours(Vec::new(), "", &sources), files)];
    }
    let project_of = |entry| {
        let needed = needed_by(entry, &sources);
        let all = with_neighbours(needed.clone(), source_root(entry), &sources);
        project(Some(entry), &needed, &all, files)
    };
    entries.into_iter().map(project_of).collect()
}

fn project(entry: Option<&Source>, needed: &[&Source], all: &[&Source], files: &Files) -> Project {
    let renamed = needed.iter().filter(|source| is_misnamed(source));
    let note = |source: &&Source| format!("Read {} as {}.java", source.path, source.required_stem());
    Project {
        entry: entry.map(|entry| entry.path.clone()),
        sources: all.iter().map(|source| (source.path.clone(), source.text.clone().into_bytes())).collect(),
        data: data_of(entry.or(all.first().copied()), files),
        reads_input: needed.iter().any(|source| source.reads_input),
        notes: renamed.map(note).collect(),
    }
}

fn data_of(entry: Option<&Source>, files: &Files) -> Files {
    let home = entry.map_or("", |entry| paths::folder_of(&entry.path));
    let is_data = |path: &str| !["java", "class"].contains(&paths::extension_of(path).as_str());
    let mut data = paths::data_seen_from(home, files, is_data);
    // Maven and Gradle put this folder on the class path, as the host does the working folder.
    for (name, content) in crate::files::below(&data, "src/main/resources") {
        if !paths::is_taken(&data, &name) {
            data.insert(name, content);
        }
    }
    data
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

/// Adds the classes near the program that it does not use. They are not built with the game, but
/// they are the student's work, and class tests and design criteria look for them.
fn with_neighbours<'a>(mut chosen: Vec<&'a Source>, root: &str, sources: &'a [Source]) -> Vec<&'a Source> {
    let is_near = |source: &Source| paths::within(&source.path, root).is_some();
    let mut neighbours: Vec<&Source> = sources.iter().filter(|source| is_near(source)).collect();
    neighbours.retain(|source| source.mains.is_empty() && !source.is_unit_test());
    if !chosen.is_empty() {
        let is_beside = |source: &Source| {
            source_root(source) == root || paths::folder_of(&source.path) == root
        };
        neighbours.retain(|source| is_beside(source) && !is_put_aside(source));
    }
    neighbours.sort_by_key(|source| (is_put_aside(source), is_misnamed(source), source.is_broken()));
    for source in neighbours {
        if !clashes(source, &chosen) && !chosen.iter().any(|taken| taken.path == source.path) {
            chosen.push(source);
        }
    }
    chosen
}

/// Whether one of the others declares a class that this file declares too.
fn clashes(source: &Source, others: &[&Source]) -> bool {
    let names: BTreeSet<&str> = source.top_level().map(|declared| declared.name.as_str()).collect();
    let mut peers = others.iter().filter(|other| other.package == source.package && other.path != source.path);
    peers.any(|other| other.top_level().any(|declared| names.contains(declared.name.as_str())))
}

/// The folder that the file's package starts from, or its own folder if the two do not match.
fn source_root(source: &Source) -> &str {
    let folder = paths::folder_of(&source.path);
    let root = folder.strip_suffix(&source.package.replace('.', "/"));
    root.filter(|root| root.is_empty() || root.ends_with('/')).map_or(folder, |root| root.trim_end_matches('/'))
}

fn is_misnamed(source: &Source) -> bool {
    !source.is_compact
        && source.top_level().any(|declared| declared.is_public)
        && paths::name_of(&source.path) != format!("{}.java", source.required_stem())
}

fn is_put_aside(source: &Source) -> bool {
    let path = source.path.to_lowercase();
    path.split(|letter: char| !letter.is_alphabetic()).any(|word| PUT_ASIDE.contains(&word))
}
