//! Builds scenarios' code against a student's functions and classes.
//!
//! The code goes in a unit of its own, which includes the header that declares each name that it uses,
//! or where there is none, the file that defines it.

use super::build::{Job, Purpose};
use super::compiler::Compiler;
use super::driver::without_main;
use super::includes::Tree;
use super::projects::grow;
use super::scan::{Item, Kind, Scan};
use super::{Lang, is_source, is_unit};
use crate::common::error::Result;
use crate::common::paths;
use crate::language::native::{self, DRIVER};
use crate::language::snippets::{Frame, Snippets};
use crate::language::{Build, Project, source};
use std::collections::BTreeSet;

const USUAL_IN_C: &str = "stdio.h ctype.h float.h limits.h math.h stdbool.h stdint.h stdlib.h string.h";
const USUAL_IN_CPP: &str = "cstdio iostream algorithm cctype climits cmath cstdlib cstring fstream iomanip \
    memory numeric sstream stdexcept string utility vector";

/// Each has a header of its name, which is included only for code that uses it.
const CONTAINERS: &str = "array bitset deque list map optional queue set stack string tuple unordered_map \
    unordered_set vector";

/// What a student's macro must not give another meaning in the code.
const RESERVED: &str = "main if else for while do switch case return try catch throw cout endl std printf puts \
    putchar fputs fflush stdout";

/// How the code comes to see the student's names. The second is tried where the first upsets their files.
#[derive(Clone, Copy, PartialEq)]
enum Sight {
    Headers,
    /// For a header that leans on what its unit says first, and for a name that the library has too.
    UnitsAndFewHeaders,
}

pub fn build(compiler: &Compiler, project: &Project, snippets: &Snippets) -> Result<Build> {
    let originals = native::all_files(project);
    let tree = Tree::of(&originals);
    let mut files = originals.clone();
    for path in tree.paths().filter(|path| tree.scan(path).has_main()) {
        let scan = tree.scan(path);
        files.insert(path.to_owned(), without_main(scan, &scan.text).into_bytes());
    }
    let is_c = compiler.lang == Lang::C;
    let home =
        project.entry.iter().chain(project.sources.keys()).next().map_or("", |path| paths::folder_of(path));
    let name = if is_c { "mazegrade-driver.c" } else { "mazegrade-driver.cpp" };
    let path = paths::join(home, name).unwrap_or_default();
    let driver = Driver { tree: &tree, project, snippets, home, is_c };
    let mut first_error = None;
    for sight in [Sight::Headers, Sight::UnitsAndFewHeaders] {
        files.insert(path.clone(), driver.text(sight).into_bytes());
        let tree = Tree::of(&files);
        let members = grow(&tree, &path, tree.closure(&path).into_iter().collect());
        match Job::new(compiler, &files, &path, members, Purpose::Driver).build(&project.data)? {
            Build::Failed(error) if error.starts_with(DRIVER) => return Ok(Build::Failed(error)),
            // With fewer headers of ours, the error is the one that the student sees too.
            Build::Failed(error) => first_error = Some(error),
            built => return Ok(built),
        }
    }
    Ok(Build::Failed(first_error.unwrap_or_default()))
}

struct Driver<'a> {
    tree: &'a Tree<'a>,
    project: &'a Project,
    snippets: &'a Snippets<'a>,
    home: &'a str,
    is_c: bool,
}

impl<'a> Driver<'a> {
    fn text(&self, sight: Sight) -> String {
        let own_files = self.own_files(sight);
        let seen: Vec<&str> = own_files.iter().flat_map(|path| self.tree.closure(path)).collect();
        let mut lines: Vec<String> =
            self.standard_headers(sight).iter().map(|name| format!("#include <{name}>")).collect();
        lines.extend(own_files.iter().map(|path| format!("#include \"{}\"", paths::route(self.home, path))));
        let macros = seen.iter().flat_map(|path| &self.tree.scan(path).macros);
        let is_reserved = |name: &&String| RESERVED.split_whitespace().any(|word| word == *name);
        lines.extend(macros.filter(is_reserved).map(|name| format!("#undef {name}")));
        if self.is_c {
            lines.push("#pragma GCC diagnostic error \"-Wimplicit-function-declaration\"".to_owned());
        }
        lines.push(format!("#line 1 \"{DRIVER}\""));
        lines.push(self.snippets.framed(&Frame {
            head: &self.head(&seen),
            open: |index| format!("static int mazegrade_{index}(void) {{"),
            close: "return 0; }",
            tail: &self.tail(),
            is_hoisted: is_include,
        }));
        lines.join("\n")
    }

    fn standard_headers(&self, sight: Sight) -> Vec<&'a str> {
        let usual = if self.is_c { USUAL_IN_C } else { USUAL_IN_CPP }.split_whitespace();
        let for_printing = if self.is_c { 1 } else { 2 };
        let mut names: Vec<&str> =
            usual.take(if sight == Sight::Headers { usize::MAX } else { for_printing }).collect();
        let is_container = |name: &&str| {
            !self.is_c
                && CONTAINERS.split_whitespace().any(|container| container == *name)
                && self.homes(name).next().is_none()
        };
        let asked = self
            .snippets
            .lines()
            .filter(|line| is_include(line))
            .filter_map(|line| line.split(['<', '>']).nth(1));
        let asserts = self.snippets.names.contains("assert").then_some("assert.h");
        for name in self.snippets.names.iter().copied().filter(is_container).chain(asked).chain(asserts) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The files that declare or define a name at their top level.
    fn homes(&self, name: &str) -> impl Iterator<Item = (&'a str, &'a Item)> {
        let tree = self.tree;
        let items =
            tree.paths().flat_map(move |path| tree.scan(path).items.iter().map(move |item| (path, item)));
        items.filter(move |(_, item)| item.name == name && name != "main" && is_top_level(item))
    }

    /// What to include, without a file that another of them includes.
    fn own_files(&self, sight: Sight) -> Vec<&'a str> {
        let is_provided = |path: &str| self.snippets.provided.iter().any(|provided| provided == path);
        let best_home = |name: &&str| {
            let best = self.homes(name).min_by_key(|(path, item)| {
                let is_wanted_kind = is_unit(path) == (sight == Sight::UnitsAndFewHeaders);
                let is_foreign = !self.project.sources.contains_key(*path);
                let is_only_declared = is_unit(path) && item.kind == Kind::Declaration;
                (source::looks_stale(path), is_only_declared, is_foreign, !is_wanted_kind)
            });
            // A unit's global is likelier the namesake of one of the code's own variables.
            let is_constant = name.chars().all(|letter| !letter.is_lowercase());
            best.filter(|(path, item)| item.kind != Kind::Variable || !is_unit(path) || is_constant)
                .map(|(path, _)| path)
        };
        let has_macro = |path: &&str| {
            let macros = &self.tree.scan(path).macros;
            self.project.sources.contains_key(*path)
                && macros.iter().any(|name| self.snippets.names.contains(name.as_str()))
        };
        let is_header = |path: &&str| is_source(path) && !is_unit(path);
        let headers = self.tree.paths().filter(is_header).filter(|path| is_provided(path) || has_macro(path));
        let mut kept: Vec<&str> = Vec::new();
        let homes: Vec<&str> = headers.chain(self.snippets.names.iter().filter_map(best_home)).collect();
        for path in homes.iter().copied().chain(self.unlinkable(&homes)) {
            if !kept.iter().any(|earlier| self.tree.closure(earlier).contains(&path)) {
                let included = self.tree.closure(path);
                kept.retain(|earlier| !included.contains(earlier));
                kept.push(path);
            }
        }
        kept
    }

    /// The files with definitions that linking would not bring to code that includes only `homes`:
    /// of a template that the code names, or of an operator on its classes that nothing there declares.
    fn unlinkable(&self, homes: &[&'a str]) -> Vec<&'a str> {
        let seen: Vec<&str> = homes.iter().flat_map(|path| self.tree.closure(path)).collect();
        let known: Vec<&Item> = seen.iter().flat_map(|path| &self.tree.scan(path).items).collect();
        let is_named = |name: &str| self.snippets.names.contains(name);
        let is_its_class = |name: &str| {
            is_named(name) && known.iter().any(|item| item.name == name && item.kind == Kind::Type)
        };
        let is_needed = |scan: &Scan, item: &Item| {
            let mut alike = known.iter().filter(|other| other.key() == item.key());
            if item.is_template && (is_named(&item.name) || is_named(&item.owner)) {
                return alike.clone().any(|other| other.kind == Kind::Declaration)
                    && alike.all(|other| other.kind == Kind::Declaration);
            }
            let head = item.body.as_ref().map_or("", |body| &scan.code[item.span.start..body.start]);
            item.name.starts_with("operator")
                && is_top_level(item)
                && source::words(head).any(is_its_class)
                && (item.is_template || alike.next().is_none())
        };
        let mut others: Vec<&str> = self.tree.paths().filter(|path| !seen.contains(path)).collect();
        others.retain(|path| {
            let scan = self.tree.scan(path);
            // A file with a class of the same name is another version of the work.
            let is_rival = scan.of_kind(Kind::Type).any(|class| is_its_class(&class.name));
            !source::looks_stale(path) && !is_rival && scan.definitions().any(|item| is_needed(scan, item))
        });
        others
    }

    /// In C++, a namespace in which the student's `stack` hides the library's.
    fn head(&self, seen: &[&str]) -> String {
        if self.is_c {
            return String::new();
        }
        let items = self.snippets.names.iter().flat_map(|name| self.homes(name));
        let usings = items.filter(|(path, _)| seen.contains(path)).filter_map(|(_, item)| {
            match (item.kind, item.namespace.as_str()) {
                (Kind::Type, "") if item.name.starts_with(char::is_lowercase) => {
                    Some(format!("using ::{}; ", item.name))
                }
                (_, "") => None,
                (Kind::Type, namespace) => Some(format!("using ::{namespace}::{}; ", item.name)),
                (_, namespace) => Some(format!("using namespace ::{namespace}; ")),
            }
        });
        format!(
            "namespace mazegrade {{ using namespace std; {}",
            String::from_iter(BTreeSet::from_iter(usings))
        )
    }

    /// It calls as little of the library as it can, since writing that may be the student's task.
    fn tail(&self) -> String {
        let (close, scope, flush) =
            if self.is_c { ("", "", "") } else { ("}", "mazegrade::", "std::cout.flush();") };
        let case = |index| format!("case {index}: mazegrade_status = {scope}mazegrade_{index}(); break; ");
        format!(
            "{close} int main(int mazegrade_count, char **mazegrade_words) {{
                int mazegrade_number = 0, mazegrade_status = 0;
                const char *mazegrade_digit = mazegrade_words[mazegrade_count - 1];
                while (*mazegrade_digit) mazegrade_number = mazegrade_number * 10 + (*mazegrade_digit++ - '0');
                switch (mazegrade_number) {{ {} default: break; }}
                {flush} fputs(\"{}\", stdout); fflush(stdout);
                return mazegrade_status;
            }}",
            (0..self.snippets.code.len()).map(case).collect::<String>(),
            self.snippets.end_mark
        )
    }
}

fn is_top_level(item: &Item) -> bool {
    !item.is_nested && item.namespace.rsplit("::").next() == Some(&item.owner)
}

fn is_include(line: &str) -> bool {
    line.trim_start().starts_with("#include")
}
