//! Builds the grader's own `main` against a student's types.
//!
//! The driver becomes a module of the crate that defines the types, and what it names is made public.

use super::compiler::{Compiler, Target};
use super::diagnostics::DRIVER_FILE;
use super::modules::{self, Module};
use super::scan::{Item, Kind, Scan};
use crate::common::error::Result;
use crate::common::paths;
use crate::language::native::{self, DRIVER};
use crate::language::snippets::{Frame, Snippets};
use crate::language::source::{self, Span};
use crate::language::{Build, Project};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// A student's item of such a name must not hide the standard one from the driver.
const PRELUDE: [&str; 7] = ["main", "Result", "Option", "String", "Vec", "Box", "drop"];

/// How much of the crate's root is kept. Each leaves out more of what could hold an error of the game's.
#[derive(Clone, Copy, PartialEq)]
enum Keep {
    AllButMain,
    BodiesReached,
    ModulesAlone,
}

/// What scenarios' code may use with no `use` line, unless the student's crate has the name.
const USUAL: [&str; 6] = ["HashMap", "HashSet", "BTreeMap", "BTreeSet", "VecDeque", "BinaryHeap"];

/// What of the student's a driver is built for.
#[derive(Clone, Copy, PartialEq)]
enum Sought {
    Types,
    /// Functions, constants and modules too.
    Anything,
}

pub fn build(compiler: &Compiler, project: &Project, driver: &str) -> Result<Build> {
    let scan = Scan::of(driver.as_bytes());
    join(compiler, project, driver, source::words(&scan.code).collect(), Sought::Types)
}

pub fn build_snippets(compiler: &Compiler, project: &Project, snippets: &Snippets) -> Result<Build> {
    let files = native::all_files(project);
    let scans = modules::scan_all(&files);
    let is_own = |name: &str| {
        scans.values().flat_map(|scan| &scan.items).any(|item| item.kind == Kind::Type && item.name == name)
    };
    let usual: Vec<&str> = USUAL.into_iter().filter(|name| !is_own(name)).collect();
    let arms: String =
        (0..snippets.code.len()).map(|index| format!("\"{index}\" => mazegrade_{index}(), ")).collect();
    let driver = snippets.framed(&Frame {
        head: &format!("use std::collections::{{{}}};", usual.join(", ")),
        open: |index| format!("fn mazegrade_{index}() {{"),
        close: "; }",
        tail: &format!(
            "fn main() {{ match std::env::args().last().unwrap().as_str() {{ {arms} _ => {{}} }} std::print!(\"{}\"); }}",
            snippets.end_mark
        ),
        is_hoisted: |_| false,
    });
    join(compiler, project, &driver, snippets.names.clone(), Sought::Anything)
}

fn join(
    compiler: &Compiler,
    project: &Project,
    driver: &str,
    mut named: BTreeSet<&str>,
    sought: Sought,
) -> Result<Build> {
    let files = native::all_files(project);
    let scans = modules::scan_all(&files);
    named.retain(|word| !PRELUDE.contains(word));
    let hosts = scans.keys().map(|root| Host::new(modules::crate_at(&scans, root), &named, sought));
    let Some(host) = hosts.filter(|host| host.found() > 0 || sought == Sought::Anything).min_by_key(|host| {
        let root = host.modules[0].file;
        let is_root = project.entry.as_deref() == Some(root) || paths::name_of(root) == "lib.rs";
        let is_foreign = !project.sources.contains_key(root);
        (host.found() == 0, is_foreign, Reverse(host.found()), !is_root, source::looks_stale(root))
    }) else {
        return Ok(Build::Failed(native::NO_CLASSES.to_owned()));
    };
    let root = host.modules[0].file;
    let mut first_error = None;
    for keep in [Keep::AllButMain, Keep::BodiesReached, Keep::ModulesAlone] {
        let mut files = files.clone();
        files.extend(host.sources(keep));
        let path = paths::join(paths::folder_of(root), DRIVER_FILE).unwrap_or_default();
        files.insert(path, format!("{}\n{}", driver, include_str!("support/driver_end.rs")).into_bytes());
        match compiler.make(&Target { project, files, root, ignores_lints: true })? {
            // The types themselves lack something, which leaving out more cannot mend.
            Build::Failed(error)
                if error.contains(&format!("--> {DRIVER}")) && keep != Keep::ModulesAlone =>
            {
                return Ok(Build::Failed(error));
            }
            Build::Failed(error) => drop(first_error.get_or_insert(error)),
            built => return Ok(built),
        }
    }
    Ok(Build::Failed(first_error.unwrap_or_default()))
}

/// The crate that the driver joins.
struct Host<'a> {
    modules: Vec<Module<'a>>,
    /// The words of the driver.
    named: &'a BTreeSet<&'a str>,
    /// The names that those lead to.
    reached: BTreeSet<&'a str>,
    sought: Sought,
}

impl<'a> Host<'a> {
    fn new(modules: Vec<Module<'a>>, named: &'a BTreeSet<&'a str>, sought: Sought) -> Self {
        let definitions = modules.iter().map(|module| module.scan).flat_map(|scan| {
            let items = scan
                .items
                .iter()
                .filter(|item| !matches!(item.kind, Kind::Module | Kind::Use) && item.name != "main");
            items.map(|item| (item.name.as_str(), &scan.code[item.span.clone()]))
        });
        Self { reached: source::reach(named.iter().copied(), definitions), modules, named, sought }
    }

    fn items(&self) -> impl Iterator<Item = (&Module<'a>, &'a Item)> {
        self.modules.iter().flat_map(|module| module.scan.items.iter().map(move |item| (module, item)))
    }

    fn is_named(&self, item: &Item) -> bool {
        self.named.contains(item.name.as_str())
    }

    fn is_sought(&self, item: &Item) -> bool {
        let is_other = matches!(item.kind, Kind::Function | Kind::Constant | Kind::Module | Kind::Trait);
        self.is_named(item) && (item.kind == Kind::Type || (self.sought == Sought::Anything && is_other))
    }

    fn found(&self) -> usize {
        self.items().filter(|(_, item)| self.is_sought(item)).count()
    }

    fn sources(&self, keep: Keep) -> impl Iterator<Item = (String, Vec<u8>)> {
        self.modules.iter().map(move |module| {
            let is_root = module.path.is_empty();
            let mut edits = if is_root { self.cuts(keep) } else { Vec::new() };
            let is_wanted = |item: &&Item| match item.kind {
                Kind::Module | Kind::Trait => true,
                Kind::Use | Kind::Impl => false,
                _ => self.is_named(item),
            };
            edits.extend(
                module
                    .scan
                    .items
                    .iter()
                    .filter(is_wanted)
                    .map(|item| (item.visibility.clone(), "pub ".to_owned())),
            );
            let glue = if is_root { self.glue(keep) } else { String::new() };
            (module.file.to_owned(), (source::edit(&module.scan.text, edits) + &glue).into_bytes())
        })
    }

    /// What is taken out of the root.
    fn cuts(&self, keep: Keep) -> Vec<(Span, String)> {
        let scan = self.modules[0].scan;
        let cut = |span: &Span, filler: &str| {
            (span.clone(), format!("{filler}{}", source::blank(&scan.text[span.clone()])))
        };
        // Something must stay for the comments above an item to document.
        let remove = |item: &Item| cut(&item.span, "const _: () = ();");
        let mut cuts = Vec::from_iter(scan.main().map(remove));
        match keep {
            Keep::AllButMain => {}
            Keep::BodiesReached => {
                let functions =
                    scan.items.iter().filter(|item| matches!(item.kind, Kind::Function | Kind::Method));
                let unreached = functions.filter(|item| !self.reached.contains(item.name.as_str()));
                cuts.extend(unreached.filter_map(|item| Some(cut(item.body.as_ref()?, "unimplemented!()"))));
            }
            Keep::ModulesAlone => {
                let is_kept = |item: &Item| item.kind == Kind::Module && self.needs_module(&item.name);
                cuts.extend(
                    scan.items.iter().filter(|item| item.modules.is_empty() && !is_kept(item)).map(remove),
                );
            }
        }
        cuts
    }

    /// What the root gains: the driver, a module of the names that it uses, and a new `main`.
    fn glue(&self, keep: Keep) -> String {
        let mut imported = BTreeSet::new();
        let mut names = String::new();
        for (module, item) in self.items() {
            let path = [&module.path[..], &item.modules, std::slice::from_ref(&item.name)].concat();
            if keep == Keep::ModulesAlone && !self.needs_module(&path[0]) {
                continue;
            }
            match item.kind {
                Kind::Module | Kind::Constant | Kind::Trait
                    if self.is_sought(item) && imported.insert((item.kind == Kind::Module, &item.name)) =>
                {
                    names += &format!("pub use crate::{};", path.join("::"));
                }
                Kind::Trait => names += &format!("pub use crate::{} as _;", path.join("::")),
                Kind::Type | Kind::Function
                    if self.is_named(item) && imported.insert((false, &item.name)) =>
                {
                    names += &format!("pub use crate::{};", path.join("::"));
                }
                _ => {}
            }
        }
        format!(
            "\n#[path = \"{DRIVER_FILE}\"] mod mazegrade_driver;\nmod mazegrade_names {{ {names} }}\n\
             fn main() -> impl std::process::Termination {{ mazegrade_driver::mazegrade_start() }}\n"
        )
    }

    /// Whether a module of the root holds a type that the driver names, or anything else that those lead to.
    fn needs_module(&self, name: &str) -> bool {
        self.items().any(|(module, item)| {
            let is_inside =
                module.path.iter().chain(&item.modules).next().is_some_and(|outermost| outermost == name);
            let is_definition =
                matches!(item.kind, Kind::Type | Kind::Function | Kind::Constant | Kind::Trait | Kind::Impl);
            is_inside && is_definition && self.reached.contains(item.name.as_str())
        })
    }
}
