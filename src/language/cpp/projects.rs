//! Finds the programs in a submission, and the files that belong to each.

use super::includes::Tree;
use super::repairs::Repairs;
use super::scan::{Item, Kind, Scan};
use super::{is_c_unit, is_source, is_unit};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::native;
use crate::language::{Project, data, source};
use std::cmp::Reverse;
use std::collections::BTreeSet;

const INPUT: [&str; 13] = [
    "cin",
    "wcin",
    "stdin",
    "scanf",
    "scanf_s",
    "getchar",
    "gets",
    "gets_s",
    "getch",
    "_getch",
    "getche",
    "_getche",
    "STDIN_FILENO",
];

/// The nearest so many files are looked at for what a program lacks.
const MOST_CANDIDATES: usize = 64;

pub fn find(files: &Files) -> Vec<Project> {
    let tree = Tree::of(files);
    let mut programs: Vec<_> =
        roots(&tree).into_iter().take(most_mains(&tree)).map(|root| Program::at(&tree, root)).collect();
    programs.sort_by_cached_key(|program| !program.reads_input());
    if programs.is_empty() {
        programs.push(Program { members: tree.paths().collect(), tree, entry: None });
    }
    programs.iter().take(native::most_projects(files)).map(|program| program.project(files)).collect()
}

/// Each `main` takes a pass over the whole submission, so of a huge one only the likeliest are looked at.
fn most_mains(tree: &Tree) -> usize {
    const BYTES_READ: usize = 16 << 20;
    const BYTES_PER_FILE: usize = 2 << 10;
    let size: usize = tree.paths().map(|path| tree.scan(path).text.len() + BYTES_PER_FILE).sum();
    (BYTES_READ / size.max(1)).clamp(2, 64)
}

/// The files to start compiling from: each that has a `main`, or the one that includes it and has none.
fn roots<'a>(tree: &Tree<'a>) -> Vec<&'a str> {
    let has_main = |path: &str| tree.scan(path).has_main();
    let mut roots: Vec<&str> = tree.paths().filter(|path| has_main(path) && is_source(path)).collect();
    let included = tree.included_by(tree.paths());
    for outer in tree.paths().filter(|path| is_unit(path) && !has_main(path) && !included.contains(path)) {
        let inner = tree.closure(outer);
        if let Some(root) = roots.iter_mut().find(|root| inner.contains(root) && !source::looks_stale(outer))
        {
            *root = outer;
        }
    }
    roots.sort_by_key(|root| (source::looks_stale(root), !is_unit(root)));
    roots
}

struct Program<'a> {
    tree: Tree<'a>,
    entry: Option<&'a str>,
    members: BTreeSet<&'a str>,
}

impl<'a> Program<'a> {
    fn at(tree: &Tree<'a>, root: &'a str) -> Self {
        let own = tree.closure(root);
        let entry = own.iter().copied().find(|path| tree.scan(path).has_main());
        let own_types: BTreeSet<_> = own.iter().flat_map(|path| header_types(tree, path)).collect();
        // Another project's copy of one of this program's headers must not be mixed with it.
        let is_twin = |path: &&str| {
            !own.contains(path) && header_types(tree, path).any(|found| own_types.contains(&found))
        };
        let tree = tree.without(&tree.paths().filter(is_twin).collect());
        let members = grow(&tree, root, own.into_iter().collect());
        Self { tree, entry, members }
    }

    fn reads_input(&self) -> bool {
        let scans = self.members.iter().map(|path| self.tree.scan(path));
        let definitions = scans.flat_map(|scan| {
            scan.definitions().map(|item| (item.name.as_str(), &scan.code[item.span.clone()]))
        });
        let entry = self.entry.map(|entry| self.tree.scan(entry));
        let mains = entry.into_iter().flat_map(|scan| scan.mains().map(|main| &scan.code[main.span.clone()]));
        let reached = source::reach(mains.flat_map(source::words), definitions);
        INPUT.iter().any(|word| reached.contains(word))
    }

    fn project(&self, files: &Files) -> Project {
        let entry = self.entry.map(str::to_owned);
        let mut project = Project { entry, reads_input: self.reads_input(), ..Project::default() };
        for path in self.tree.paths() {
            let repairs = Repairs::of(&self.tree, path, Some(path) == self.entry);
            let mended = repairs.apply(self.tree.scan(path));
            if self.members.contains(path) {
                project.sources.insert(path.to_owned(), mended);
                project.notes.extend(repairs.notes);
            } else {
                project.spare.insert(path.to_owned(), mended);
            }
        }
        let mut units = self.members.iter().filter(|path| is_unit(path)).peekable();
        project.is_borrowed = units.peek().is_some() && units.all(|path| is_c_unit(path));
        data::gather(&mut project, files, |path| !is_source(path));
        project.notes = native::tidy(project.notes);
        project
    }
}

/// The types that a header defines, each with the header's plain name.
fn header_types<'t>(tree: &'t Tree, path: &'t str) -> impl Iterator<Item = (String, &'t str)> {
    let types = tree.scan(path).of_kind(Kind::Type).filter(|_| !is_unit(path));
    types.map(|item| (paths::plain_stem(path), item.name.as_str()))
}

/// Adds, as a linker would, the files that define what the members only declare or name.
pub fn grow<'a>(tree: &Tree<'a>, root: &str, mut members: BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    let home = paths::folder_of(root);
    let is_program = |path: &str| is_or_was_program(tree, path);
    let fragments = tree.included_by(tree.paths().filter(|path| is_unit(path) && !is_program(path)));
    let mut candidates: Vec<&str> = tree.paths().filter(|path| is_source(path)).collect();
    candidates.sort_by_key(|path| paths::distance(home, path));
    candidates.truncate(MOST_CANDIDATES);
    let mut needs = Needs::default();
    members.iter().for_each(|member| needs.add(tree.scan(member)));
    loop {
        let offers = candidates.iter().filter(|path| !members.contains(*path)).filter_map(|path| {
            let mut files = tree.closure(path);
            files.retain(|file| !members.contains(file));
            let is_near = paths::folder_of(path) == home && !is_program(path);
            let met = needs.met_by(tree, &files, is_unit(path), is_near)?;
            let rank = (
                source::looks_stale(path) && !source::looks_stale(root),
                paths::distance(home, path),
                is_program(path),
                fragments.contains(path),
                !has_own_header(tree, path),
                Reverse(met),
            );
            Some((rank, files))
        });
        let Some((_, files)) = offers.min() else { return members };
        files.iter().for_each(|file| needs.add(tree.scan(file)));
        members.extend(files);
    }
}

fn is_or_was_program(tree: &Tree, path: &str) -> bool {
    let scan = tree.scan(path);
    scan.has_main() || scan.code.contains(super::repairs::OTHER_MAIN)
}

/// Whether a unit is named after a header that it includes, as `maze.cpp` is after `maze.hpp`.
pub fn has_own_header(tree: &Tree, unit: &str) -> bool {
    let stem = |path: &str| paths::stem_of(path).to_lowercase();
    tree.included_by([unit]).iter().any(|header| stem(header) == stem(unit))
}

/// What a set of files has and lacks.
#[derive(Default)]
struct Needs<'t> {
    declared: BTreeSet<(&'t str, &'t str)>,
    defined: BTreeSet<(&'t str, &'t str)>,
    types: BTreeSet<&'t str>,
    words: BTreeSet<&'t str>,
}

impl<'t> Needs<'t> {
    fn add(&mut self, scan: &'t Scan) {
        self.declared.extend(scan.of_kind(Kind::Declaration).map(Item::key));
        self.defined.extend(scan.definitions().map(Item::key));
        self.types.extend(scan.of_kind(Kind::Type).map(|item| item.name.as_str()));
        self.words.extend(source::words(&scan.code));
    }

    /// How much of what is lacking these files supply. `None` for nothing, or if they mostly repeat what is there.
    fn met_by(&self, tree: &Tree, files: &[&str], is_compiled: bool, is_near: bool) -> Option<usize> {
        let scans = || files.iter().map(|path| tree.scan(path));
        let types = || scans().flat_map(|scan| scan.of_kind(Kind::Type)).filter(|item| !item.is_nested);
        if types().any(|item| self.types.contains(item.name.as_str())) {
            return None;
        }
        let definitions = || scans().flat_map(|scan| scan.definitions());
        let is_lacking =
            |item: &&Item| self.declared.contains(&item.key()) && !self.defined.contains(&item.key());
        let repeated =
            definitions().filter(|item| !item.owner.is_empty() && self.defined.contains(&item.key()));
        let mut met = if is_compiled { definitions().filter(is_lacking).count() } else { 0 };
        if is_near {
            // Without its #include the program does not build, but its design is still read.
            met += types().filter(|item| self.words.contains(item.name.as_str())).count();
        }
        (met > 0 && met >= repeated.count()).then_some(met)
    }
}
