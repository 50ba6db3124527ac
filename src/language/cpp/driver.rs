//! Builds the grader's own `main` against a student's classes.
//!
//! The driver is appended to a file of the student's that already uses the classes, and so sees them
//! as that file does: after the same includes, `using` lines and constants.

use super::build::{Job, Purpose};
use super::compiler::Compiler;
use super::includes::Tree;
use super::projects::grow;
use super::scan::{Item, Kind, Scan};
use super::{is_source, is_unit};
use crate::common::error::Result;
use crate::common::paths;
use crate::language::native::{self, DRIVER, SOURCES};
use crate::language::source;
use crate::language::{Build, Project};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// How much of the host file is kept. Each leaves out more of what could hold an error of the game's.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    /// A shortcut for a host that has no bearing on the classes. It spares the compiler `<iostream>`.
    Nothing,
    AllButMain,
    BodiesReached,
    HeadersAlone,
}

pub fn build(compiler: &Compiler, project: &Project, driver: &str) -> Result<Build> {
    let files = native::all_files(project);
    let tree = Tree::of(&files);
    let driver = Scan::of(driver.as_bytes());
    let Some(host) = Host::choose(&tree, project, &driver) else {
        return Ok(Build::Failed(native::NO_CLASSES.to_owned()));
    };
    let path = paths::join(paths::folder_of(host.path), "mazegrade-driver.cpp").unwrap_or_default();
    let mut first_error = None;
    let shortcut = (!compiler.settings.plain).then_some(Keep::Nothing);
    for keep in shortcut.into_iter().chain([Keep::AllButMain, Keep::BodiesReached, Keep::HeadersAlone]) {
        let Some(unit) = host.unit(keep) else { continue };
        let mut files = files.clone();
        files.insert(path.clone(), unit.into_bytes());
        if let Some(entry) = &project.entry {
            let scan = tree.scan(entry);
            files.insert(entry.clone(), without_main(scan, &scan.text).into_bytes());
        }
        if keep != Keep::HeadersAlone && is_unit(host.path) {
            files.insert(host.path.to_owned(), Vec::new());
        }
        let tree = Tree::of(&files);
        let members = grow(&tree, &path, tree.closure(&path).into_iter().collect());
        let is_foreign = |member: &&str| *member != path && !project.sources.contains_key(*member);
        if keep == Keep::Nothing && members.iter().any(is_foreign) {
            continue;
        }
        match Job::new(compiler, &files, &path, members, Purpose::Driver).build(&project.data)? {
            Build::Failed(error) if keep == Keep::Nothing && !is_lacking_member(&error) => {}
            // The classes themselves lack something, which leaving out more cannot mend.
            Build::Failed(error) if error.starts_with(DRIVER) && keep != Keep::HeadersAlone => {
                return Ok(Build::Failed(error));
            }
            Build::Failed(error) => drop(first_error.get_or_insert(error)),
            built => return Ok(built),
        }
    }
    Ok(Build::Failed(first_error.unwrap_or_default()))
}

/// Whether the driver calls a member that is not declared or not defined, as no host could change.
fn is_lacking_member(error: &str) -> bool {
    error.starts_with(DRIVER)
        && ["undefined reference", "no member named"].iter().any(|words| error.contains(words))
}

struct Host<'a> {
    tree: &'a Tree<'a>,
    path: &'a str,
    driver: &'a Scan,
    /// The classes that the driver names, each with the file that defines it.
    classes: Vec<(&'a str, &'a Item)>,
}

impl<'a> Host<'a> {
    /// The file that sees the most of the classes that the driver names, and is most the project's own.
    fn choose(tree: &'a Tree<'a>, project: &Project, driver: &'a Scan) -> Option<Self> {
        let own: BTreeSet<&str> = driver.of_kind(Kind::Type).map(|item| item.name.as_str()).collect();
        let named: BTreeSet<&str> = source::words(&driver.code).filter(|word| !own.contains(word)).collect();
        let classes_in = |path: &'a str| {
            let types = tree.scan(path).of_kind(Kind::Type);
            types
                .filter(|item| !item.is_nested && named.contains(item.name.as_str()))
                .map(move |item| (path, item))
        };
        let seen_from = |path| tree.closure(path).into_iter().flat_map(classes_in).collect::<Vec<_>>();
        let is_member = |path: &str| project.sources.contains_key(path);
        let hosts = tree.paths().filter(|path| is_source(path)).map(|path| (path, seen_from(path)));
        let (path, mut classes) =
            hosts.filter(|(_, classes)| !classes.is_empty()).min_by_key(|(path, classes)| {
                let is_entry = project.entry.as_deref() == Some(path);
                (
                    !is_member(path),
                    Reverse(classes.len()),
                    !is_entry,
                    source::looks_stale(path),
                    !is_unit(path),
                )
            })?;
        // A test that is not finished may not yet include the header of every class.
        let mut headers: Vec<&str> = tree.paths().filter(|path| !is_unit(path)).collect();
        headers.sort_by_key(|header| {
            (source::looks_stale(header), paths::distance(paths::folder_of(path), header))
        });
        for (header, class) in headers.into_iter().flat_map(classes_in) {
            if !classes.iter().any(|(_, known)| known.name == class.name) {
                classes.push((header, class));
            }
        }
        Some(Self { tree, path, driver, classes })
    }

    /// The text of the unit to compile, if keeping this much makes sense here.
    fn unit(&self, keep: Keep) -> Option<String> {
        let scan = self.tree.scan(self.path);
        let (host, mut seen) = match keep {
            Keep::Nothing if self.has_no_bearing() => (String::new(), Vec::new()),
            Keep::AllButMain if is_unit(self.path) => {
                (without_main(scan, &scan.text), self.tree.closure(self.path))
            }
            Keep::BodiesReached if is_unit(self.path) => {
                (without_main(scan, &self.hollowed()), self.tree.closure(self.path))
            }
            Keep::HeadersAlone if self.classes.iter().all(|(path, _)| !is_unit(path)) => {
                ("#include <iostream>\n#include <string>\nusing namespace std;\n".to_owned(), Vec::new())
            }
            _ => return None,
        };
        // The driver's includes come first, out of the reach of the student's macros.
        let mut unit: String =
            self.driver.includes.iter().map(|include| format!("#include <{}>\n", include.name)).collect();
        let leading =
            scan.includes.iter().take(scan.leading_includes).take_while(|include| include.is_angled);
        let leading = leading.filter(|_| keep != Keep::Nothing);
        unit.extend(leading.map(|include| format!("#include <{}>\n", include.name)));
        unit += &format!("#line 1 {:?}\n{host}\n\n#line 1 \"{DRIVER}\"\n", format!("{SOURCES}{}", self.path));
        for (path, class) in self.classes.iter().rev() {
            if !seen.contains(path) {
                unit += &format!("#include \"{}\"\n", paths::route(paths::folder_of(self.path), path));
                seen.extend(self.tree.closure(path));
            }
            if !class.namespace.is_empty() {
                unit += &format!("using namespace {};\n", class.namespace);
            }
        }
        let named: BTreeSet<&str> = source::words(&self.driver.code).collect();
        let macros = seen.iter().flat_map(|path| &self.tree.scan(path).macros);
        unit.extend(
            macros.filter(|name| named.contains(name.as_str())).map(|name| format!("#undef {name}\n")),
        );
        Some(format!("{unit}#line 1 \"{DRIVER}\"\n{}\n", self.driver.text))
    }

    /// Whether the classes are all in headers, and the host gives them no macro and none of their definitions.
    fn has_no_bearing(&self) -> bool {
        let included = self.tree.closure(self.path).split_off(1);
        let theirs = self.classes.iter().flat_map(|(path, _)| self.tree.closure(path));
        let declared: BTreeSet<_> =
            theirs.flat_map(|path| self.tree.scan(path).of_kind(Kind::Declaration)).map(Item::key).collect();
        let is_theirs = |path: &&str| self.classes.iter().any(|(header, _)| header == path);
        let mut others = included.iter().copied().filter(|path| !is_theirs(path)).chain([self.path]);
        let has_bearing = |path| {
            let scan = self.tree.scan(path);
            let is_guard_at_most = scan.macros.len() <= usize::from(!is_unit(path));
            !is_guard_at_most
                || scan
                    .definitions()
                    .any(|item| item.kind == Kind::Variable || declared.contains(&item.key()))
        };
        self.classes.iter().all(|(path, _)| included.contains(path))
            && !included.iter().any(|path| is_unit(path))
            && !others.any(has_bearing)
    }

    /// The host with nothing in the functions that the classes cannot call.
    fn hollowed(&self) -> String {
        let scan = self.tree.scan(self.path);
        let code_of = |item: &Item| &scan.code[item.span.clone()];
        let items = || scan.items.iter().filter(|item| !scan.mains().any(|main| main.span == item.span));
        // A class leads to all its methods. Operators and macros are called without being named here.
        let definitions = items()
            .flat_map(|item| [(item.name.as_str(), code_of(item)), (item.owner.as_str(), code_of(item))]);
        let is_unnamed = |item: &Item| item.name.starts_with("operator") || item.kind == Kind::Variable;
        let included =
            self.tree.closure(self.path).into_iter().skip(1).map(|path| self.tree.scan(path).text.as_str());
        let macros = scan.text.lines().filter(|line| line.contains("#define"));
        let roots = included
            .chain(macros)
            .chain([self.driver.code.as_str()])
            .chain(items().filter(|item| is_unnamed(item)).map(code_of));
        let reached = source::reach(roots.flat_map(source::words), definitions);
        let is_reached =
            |item: &Item| reached.contains(if item.owner.is_empty() { &*item.name } else { &*item.owner });
        let unreached = scan.of_kind(Kind::Function).filter(|item| !is_unnamed(item) && !is_reached(item));
        source::without(&scan.text, unreached.filter_map(|item| item.body.clone()))
    }
}

/// `text` is the scanned text, perhaps with parts blanked.
pub fn without_main(scan: &Scan, text: &str) -> String {
    source::without(text, scan.mains().map(|main| main.span.clone()))
}
