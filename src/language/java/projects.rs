//! The programs in a submission, and the files that each one needs.

use super::libraries;
use super::source::{self, Source};
use crate::common::files::{self, Files};
use crate::common::paths;
use crate::language::source::looks_stale;
use crate::language::{Project, data};
use std::collections::{BTreeMap, BTreeSet};

/// Each project holds a copy of the files around it, so a term's work yields only the likeliest.
const MOST_PROJECTS: usize = 16;
/// Of more files with a `main`, only the likeliest are followed to the classes that they use.
const MOST_ENTRIES: usize = 200;
/// The declarations that are weighed for one program. A large project needs a few thousand.
const MOST_DECLARATIONS_WEIGHED: usize = 50_000;

pub fn find(files: &Files) -> Vec<Project> {
    let sources = source::read_all(files);
    let mut entries: Vec<&Source> = sources.iter().filter(|source| !source.mains.is_empty()).collect();
    if entries.len() > MOST_ENTRIES {
        entries.sort_by_cached_key(|entry| (!entry.reads_input, doubt(entry)));
        entries.truncate(MOST_ENTRIES);
    }
    let index = Index::of(&sources);
    let mut programs: Vec<Vec<&Source>> = entries.into_iter().map(|entry| index.needed_by(entry)).collect();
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
    let reads_input = reads_input(needed);
    let is_design = |source: &&Source| {
        !reads_input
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
        reads_input,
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
    Index::of(sources).needed_by(entry)
}

/// The files that declare a top-level type of each name.
struct Index<'a>(BTreeMap<&'a str, Vec<&'a Source>>);

impl<'a> Index<'a> {
    fn of(sources: &'a [Source]) -> Self {
        let mut index: BTreeMap<&str, Vec<&Source>> = BTreeMap::new();
        for source in sources.iter().filter(|source| !source.is_compact) {
            for declared in source.top_level() {
                index.entry(&declared.name).or_default().push(source);
            }
        }
        Self(index)
    }

    fn needed_by(&self, entry: &'a Source) -> Vec<&'a Source> {
        let mut needed = Selection::of([entry]);
        let (mut next, mut weighed) = (0, 0);
        while let Some(&user) = needed.files.get(next) {
            for name in &user.mentions {
                let candidates = self.0.get(name.as_str()).map_or(&[][..], Vec::as_slice);
                weighed += candidates.len();
                if weighed > MOST_DECLARATIONS_WEIGHED {
                    return needed.files;
                }
                if let Some(source) = meant_by(user, name, candidates, &needed) {
                    needed.add(source);
                }
            }
            next += 1;
        }
        needed.files
    }
}

/// Files that are built together.
#[derive(Default)]
struct Selection<'a> {
    files: Vec<&'a Source>,
    paths: BTreeSet<&'a str>,
    /// Each with its package.
    classes: BTreeSet<(&'a str, &'a str)>,
}

impl<'a> Selection<'a> {
    fn of(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let mut selection = Self::default();
        sources.into_iter().for_each(|source| selection.add(source));
        selection
    }

    fn add(&mut self, source: &'a Source) {
        if self.paths.insert(&source.path) {
            self.files.push(source);
            self.classes.extend(classes_of(source));
        }
    }

    fn has(&self, source: &Source) -> bool {
        self.paths.contains(source.path.as_str())
    }

    /// Whether a file that is not among them declares a class that one of them declares too.
    fn clashes_with(&self, source: &'a Source) -> bool {
        !self.has(source) && classes_of(source).any(|class| self.classes.contains(&class))
    }
}

fn classes_of(source: &Source) -> impl Iterator<Item = (&str, &str)> {
    source.top_level().map(|declared| (source.package.as_str(), declared.name.as_str()))
}

/// Of the files that declare a type of this name, the one that `user` means.
fn meant_by<'a>(
    user: &Source,
    name: &str,
    candidates: &[&'a Source],
    taken: &Selection<'a>,
) -> Option<&'a Source> {
    let visible = candidates.iter().filter_map(|&source| Some((visibility(user, source, name)?, source)));
    let best = visible.min_by_key(|&(visibility, source)| {
        let distance = paths::distance(paths::folder_of(&user.path), &source.path);
        let is_elsewhere = paths::stem_of(&source.path) != name;
        (
            visibility,
            !taken.has(source),
            taken.clashes_with(source),
            distance,
            is_elsewhere,
            source.is_broken(),
        )
    });
    best.map(|(_, source)| source)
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
    others.sort_by_cached_key(|source| (paths::distance(home, &source.path), doubt(source)));
    let mut chosen = Selection::of(needed.iter().copied());
    for source in others {
        if !chosen.clashes_with(source) {
            chosen.add(source);
        }
    }
    chosen.files.split_off(needed.len())
}

/// The signs that a file is not the one meant, the strongest first.
fn doubt(source: &Source) -> [bool; 3] {
    [looks_stale(&source.path), is_misnamed(source), source.is_broken()]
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
