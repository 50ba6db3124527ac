//! Follows a program's imports to the student's own files, and tells which ones ask for a library.

use super::source::{Import, Source};
use crate::common::paths;
use crate::language::source::{edit, words};
use std::collections::{BTreeMap, BTreeSet};

/// A program's files, and what they import from outside the submission.
#[derive(Default)]
pub struct Modules<'a> {
    /// The entry, and all that it leads to.
    pub needed: Vec<&'a Source>,
    /// The paths of those that every run loads.
    pub certain: BTreeSet<&'a str>,
    /// The folders besides the entry's own that imports start from, as an IDE or `sys.path` may have it.
    pub other_roots: Vec<&'a str>,
    pub foreign: Vec<(&'a Source, &'a Import)>,
}

impl<'a> Modules<'a> {
    pub fn of(entry: &'a Source, sources: &'a [Source]) -> Self {
        let home = paths::folder_of(&entry.path);
        let index = Index::new(home, sources);
        let mut modules = Self::default();
        let mut pending = vec![(entry, true)];
        while let Some((user, is_certain)) = pending.pop() {
            let is_new = !modules.has(&user.path);
            let is_newly_certain = is_certain && modules.certain.insert(&user.path);
            if !is_new && !is_newly_certain {
                continue;
            }
            modules.needed.extend(is_new.then_some(user));
            for import in &user.imports {
                let Some(root) = index.root_of(user, import) else {
                    modules.foreign.extend((is_new && import.level == 0).then_some((user, import)));
                    continue;
                };
                // A standard module of the same name comes before a file in such a folder.
                let is_other = import.level == 0 && root != home;
                if is_other && !modules.other_roots.contains(&root) {
                    modules.other_roots.push(root);
                }
                let is_certain = is_certain && import.is_certain && !is_other;
                pending.extend(index.loaded_by(root, import).map(|source| (source, is_certain)));
            }
        }
        modules
    }

    pub fn has(&self, path: &str) -> bool {
        self.needed.iter().any(|source| source.path == path)
    }

    /// The imports of libraries that every run makes.
    pub fn certain_foreign(&self) -> impl Iterator<Item = (&'a Source, &'a Import)> {
        let foreign = self.foreign.iter().copied();
        foreign.filter(|(user, import)| import.is_certain && self.certain.contains(user.path.as_str()))
    }

    /// Every word of the program outside its imports of libraries.
    pub fn names_in_use(&self) -> BTreeSet<String> {
        let mut names = BTreeSet::from(["*".to_owned()]);
        for source in &self.needed {
            let own = self.foreign.iter().filter(|(user, _)| user.path == source.path);
            let rest =
                edit(&source.text, own.map(|(_, import)| (import.span.clone(), String::new())).collect());
            names.extend(words(&rest).map(str::to_owned));
        }
        names
    }
}

/// A submission's files, as the imports of a program in one folder find them.
struct Index<'a> {
    files: BTreeMap<&'a str, &'a Source>,
    /// The nearest folder that holds a module or a package of each name.
    roots: BTreeMap<&'a str, &'a str>,
}

impl<'a> Index<'a> {
    fn new(home: &str, sources: &'a [Source]) -> Self {
        let mut named: Vec<&str> = Vec::new();
        for source in sources {
            named.extend(source.path.strip_suffix(".py"));
            named.extend(paths::upwards(paths::folder_of(&source.path)));
        }
        named.sort_by_cached_key(|path| paths::distance(home, path));
        let roots = named.into_iter().rev().map(|path| (paths::name_of(path), paths::folder_of(path)));
        Self {
            files: sources.iter().map(|source| (source.path.as_str(), source)).collect(),
            roots: roots.collect(),
        }
    }

    /// The folder that an import starts from, if it is one of the student's.
    fn root_of(&self, user: &'a Source, import: &Import) -> Option<&'a str> {
        match import.level {
            0 => self.roots.get(import.top_name()).copied(),
            level => paths::upwards(&user.path).nth(level),
        }
    }

    /// `from a.b import c` loads `a`, `a.b` and, if that is a module, `a.b.c`.
    fn loaded_by(&self, root: &str, import: &Import) -> impl Iterator<Item = &'a Source> {
        let names = import.module.split('.').chain(import.member.as_deref());
        let mut path = root.to_owned();
        let mut files = Vec::new();
        for name in names {
            path = paths::join(&path, name).unwrap_or_default();
            let package = paths::join(&path, "__init__.py").unwrap_or_default();
            files.extend(self.files.get(&*package).or(self.files.get(&*format!("{path}.py"))).copied());
        }
        files.into_iter()
    }
}

/// A file without some of its imports, and with every line where it was.
pub fn without(source: &Source, is_unwanted: impl Fn(&Import) -> bool) -> String {
    let mut edits = Vec::new();
    for statement in source.imports.chunk_by(|one, other| one.span == other.span) {
        if statement.iter().any(&is_unwanted) {
            let span = statement[0].span.clone();
            let kept = statement.iter().filter(|import| !is_unwanted(import));
            let kept: String = kept.map(|import| format!("{}; ", import.alone)).collect();
            let line_breaks = "\n".repeat(source.text[span.clone()].matches('\n').count());
            edits.push((span, format!("{kept}({line_breaks})")));
        }
    }
    edit(&source.text, edits)
}
