//! Which of a submission's files each `#include` means.

use super::directives::Include;
use super::scan::Scan;
use super::{code_pages, headers, is_source, is_unit};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::source;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// A submission's C++ files, and any others that they include.
pub struct Tree<'a> {
    scans: BTreeMap<&'a str, Rc<Scan>>,
    /// For each file, what each of its includes means, if it is one of these files.
    targets: BTreeMap<&'a str, Vec<Option<&'a str>>>,
}

impl<'a> Tree<'a> {
    pub fn of(files: &'a Files) -> Self {
        let all = files.keys().map(String::as_str);
        Self::link(all, |path| Rc::new(Scan::of(&files[path])))
    }

    /// The same files but for these, so that what included one now finds its namesake.
    pub fn without(&self, hidden: &BTreeSet<&str>) -> Self {
        Self::link(self.paths().filter(|path| !hidden.contains(path)), |path| self.scans[path].clone())
    }

    fn link(all: impl Iterator<Item = &'a str>, scan: impl Fn(&str) -> Rc<Scan>) -> Self {
        let mut by_stem: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        let mut pending = Vec::new();
        for path in all {
            by_stem.entry(paths::plain_stem(path)).or_default().push(path);
            pending.extend(is_source(path).then_some(path));
        }
        let mut tree = Self { scans: BTreeMap::new(), targets: BTreeMap::new() };
        while let Some(path) = pending.pop() {
            if !tree.scans.contains_key(path) {
                let scan = scan(path);
                let targets: Vec<_> =
                    scan.includes.iter().map(|include| resolve(path, include, &by_stem)).collect();
                pending.extend(targets.iter().flatten());
                tree.scans.insert(path, scan);
                tree.targets.insert(path, targets);
            }
        }
        tree
    }

    pub fn paths(&self) -> impl Iterator<Item = &'a str> + '_ {
        self.scans.keys().copied()
    }

    pub fn scan(&self, path: &str) -> &Scan {
        &self.scans[path]
    }

    pub fn includes(&self, path: &str) -> impl Iterator<Item = (&Include, Option<&'a str>)> {
        self.scans[path].includes.iter().zip(self.targets[path].iter().copied())
    }

    /// The file and all that it includes, however indirectly, in the order that they are first met.
    pub fn closure(&self, root: &str) -> Vec<&'a str> {
        let (mut found, mut seen) = (Vec::new(), BTreeSet::new());
        let mut pending = Vec::from_iter(self.scans.get_key_value(root).map(|(path, _)| *path));
        while let Some(path) = pending.pop() {
            if seen.insert(path) {
                found.push(path);
                pending.extend(self.targets[path].iter().rev().flatten());
            }
        }
        found
    }

    /// The files that any of these includes directly.
    pub fn included_by<'b>(&self, includers: impl IntoIterator<Item = &'b str>) -> BTreeSet<&'a str> {
        let others = |path: &'b str| {
            self.targets[path].iter().flatten().copied().filter(move |target| *target != path)
        };
        includers.into_iter().flat_map(others).collect()
    }

    /// The system headers that a unit includes before anything else has an effect.
    pub fn leading_headers(&self, unit: &str) -> Vec<&str> {
        let mut names = Vec::new();
        let mut next = Some(unit);
        for _ in 0..source::MOST_NESTING {
            let Some(path) = next.take() else { break };
            for (include, target) in self.includes(path).take(self.scan(path).leading_includes) {
                if target.is_some() {
                    next = target;
                    break;
                }
                if !headers::is_standard(&include.name) {
                    return names;
                }
                names.push(include.name.as_str());
            }
        }
        names
    }
}

/// The file that the compiler would find, or else the one that the student must have meant.
fn resolve<'a>(from: &str, include: &Include, by_stem: &BTreeMap<String, Vec<&'a str>>) -> Option<&'a str> {
    let folder = paths::folder_of(from);
    let wanted = include.name.trim().replace('\\', "/");
    let Some(namesakes) = by_stem.get(&paths::plain_stem(&wanted)) else {
        return in_other_code_page(from, paths::name_of(&wanted), by_stem.values().flatten().copied());
    };
    let namesakes = namesakes.iter().copied();
    let as_written = paths::join(folder, &wanted).filter(|_| !include.is_angled);
    if let Some(exact) = namesakes.clone().find(|path| Some(*path) == as_written.as_deref()) {
        return Some(exact);
    }
    let lower = wanted.to_lowercase();
    if headers::is_standard(&lower) || include.is_angled && headers::has_stand_in(&lower) {
        return None;
    }
    let is_header = |path: &str| is_source(path) && !is_unit(path);
    let has_extension = |path: &str| paths::extension_of(path) == paths::extension_of(&wanted);
    let fits = |path: &&str| *path != from && (has_extension(path) || is_header(path) && is_header(&wanted));
    namesakes.filter(fits).min_by_key(|path| {
        let is_named_so = paths::name_of(path).to_lowercase() == paths::name_of(&lower);
        let is_at_path =
            as_written.as_ref().is_some_and(|written| written.to_lowercase() == path.to_lowercase());
        (
            !is_at_path,
            paths::distance(folder, path),
            !is_named_so,
            !has_extension(path),
            source::looks_stale(path),
        )
    })
}

fn in_other_code_page<'a>(from: &str, name: &str, all: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    const MOST_COMPARED: usize = 64;
    if name.is_ascii() {
        return None;
    }
    let others = all.filter(|path| *path != from && is_source(path) && !paths::name_of(path).is_ascii());
    let ranked = others.take(MOST_COMPARED).filter_map(|path| {
        let is_same = code_pages::may_be_same_bytes(name, paths::name_of(path));
        (is_same || code_pages::has_same_ascii(name, paths::name_of(path)))
            .then(|| (!is_same, paths::distance(paths::folder_of(from), path), path))
    });
    ranked.min().map(|(.., path)| path)
}
