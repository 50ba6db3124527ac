//! Scenarios' code as a script beside the student's modules. The fixed part of it is driver.py.

use super::source::{self, Source};
use super::top_level::{self, literal};
use crate::common::files::Files;
use crate::common::paths;
use crate::language::snippets::Snippets;
use crate::language::source::looks_stale;
use crate::language::{Project, native};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// What the code may use with no import.
const USUAL_MODULES: [&str; 12] = [
    "collections",
    "copy",
    "datetime",
    "functools",
    "io",
    "itertools",
    "math",
    "os",
    "random",
    "re",
    "string",
    "sys",
];

pub struct Driver {
    pub files: Files,
    pub entry: String,
    /// The modules that it loads with no `import`, for want of a name that one could use.
    pub unimported: Vec<String>,
}

pub fn for_snippets(project: &Project, snippets: &Snippets) -> Driver {
    let mut files = native::all_files(project);
    let sources = source::read_all(&files);
    let code: Vec<Source> = snippets.code.iter().map(|text| Source::read("", text.to_string())).collect();
    let free: Vec<BTreeSet<&str>> =
        code.iter().map(|snippet| top_level::free_names(snippet, snippet.tree.root_node())).collect();
    let wanted: BTreeSet<&str> = free.iter().flatten().copied().collect();
    let imports = || code.iter().flat_map(|snippet| &snippet.imports);
    let is_imported =
        |source: &Source| imports().any(|import| import.top_name() == paths::stem_of(&source.path));
    let homes = homes(project, &sources, wanted.clone());
    let first = homes.first().copied().or_else(|| sources.iter().find(|source| is_imported(source)));
    let root = first.map_or("", |home| root_of(home, &files)).to_owned();

    // The build follows the imports that it sees, so all are written out, those of the code too.
    let mut lines = vec![include_str!("driver.py").to_owned(), "modules = []".to_owned()];
    let usual = USUAL_MODULES.iter().filter(|name| wanted.contains(*name));
    lines.extend(usual.clone().map(|name| format!("import {name}")));
    lines.extend(imports().map(|import| format!("if False: {}", import.alone)));
    let mut unimported = Vec::new();
    for home in homes {
        let name = paths::route(root_of(home, &files), &home.path);
        let name = name.strip_suffix(".py").filter(|name| name.split('/').all(is_identifier));
        lines.push(match name.map(|name| name.replace('/', ".")) {
            Some(name) => format!("import {name} as module\nmodules.append(module)"),
            None => {
                unimported.push(home.path.clone());
                format!("modules.append(load({}))", literal(&paths::route(&root, &home.path)))
            }
        });
    }
    let usual: String = usual.map(|name| format!("\"{name}\": {name}, ")).collect();
    let (code_list, names) = (literal(&snippets.code), literal(&free));
    lines.push(format!("run({code_list}, {names}, modules, {{{usual}}}, \"{}\")\n", snippets.end_mark));

    let reduced = top_level::reduced(&sources, &code);
    files.extend(sources.iter().zip(reduced).map(|(source, text)| (source.path.clone(), text.into_bytes())));
    let entry = paths::join(&root, "mazegrade_driver.py").unwrap_or_default();
    files.insert(entry.clone(), lines.join("\n").into_bytes());
    Driver { files, entry, unimported }
}

/// The fewest files that define the names, the likeliest first. A syntax error may hide any definition.
fn homes<'a>(project: &Project, sources: &'a [Source], mut wanted: BTreeSet<&str>) -> Vec<&'a Source> {
    let offer = |source: &'a Source| {
        let mut names = top_level::defined_names(source);
        if source.is_broken() {
            let lines =
                source.text.lines().map(|line| Vec::from_iter(crate::language::source::words(line).take(2)));
            names.extend(lines.filter_map(|words| match words[..] {
                ["def" | "class", name] => Some(name),
                _ => None,
            }));
        }
        (source, names)
    };
    let offers: Vec<_> = sources.iter().filter(|source| !source.is_tooling()).map(offer).collect();
    let mut homes = Vec::new();
    loop {
        let useful = offers.iter().filter(|(_, names)| !names.is_disjoint(&wanted));
        let best = useful.min_by_key(|(source, names)| {
            let is_foreign = !project.sources.contains_key(&source.path);
            (
                looks_stale(&source.path),
                Reverse(names.intersection(&wanted).count()),
                is_foreign,
                source.is_broken(),
            )
        });
        let Some((home, names)) = best else { return homes };
        wanted.retain(|name| !names.contains(name));
        homes.push(*home);
    }
}

/// The folder that a module is imported from: the one above its package, if it is in one.
fn root_of<'a>(module: &'a Source, files: &Files) -> &'a str {
    let is_package = |folder: &&str| files.contains_key(&format!("{folder}/__init__.py"));
    let levels = module.imports.iter().map(|import| import.level).max().unwrap_or(0);
    let mut above = paths::upwards(paths::folder_of(&module.path)).skip(levels);
    above.find(|folder| !is_package(folder)).unwrap_or_default()
}

/// `import math` would find the standard module, which is built in or loaded already.
fn is_identifier(name: &str) -> bool {
    let is_taken = USUAL_MODULES.contains(&name)
        || ["time", "class", "def", "if", "for", "while", "lambda", "try"].contains(&name);
    !is_taken
        && name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
}
