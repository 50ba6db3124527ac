//! Finds the programs in a submission, and the files that belong to each.

use super::manifest::{self, Manifest};
use super::modules::{self, Module, Scans};
use super::scan::Kind;
use crate::common::files::Files;
use crate::common::paths;
use crate::language::native;
use crate::language::{Project, data, source};

pub fn find(files: &Files) -> Vec<Project> {
    let scans = modules::scan_all(files);
    let is_build_script = |path: &str| {
        paths::name_of(path) == "build.rs"
            && manifest::nearest(files, path)
                .is_some_and(|found| paths::folder_of(found) == paths::folder_of(path))
    };
    let mut entries: Vec<&str> =
        scans.keys().copied().filter(|path| scans[path].has_main() && !is_build_script(path)).collect();
    entries.sort_by_key(|path| (source::looks_stale(path), paths::name_of(path) != "main.rs"));
    if entries.is_empty() {
        let sources = scans.keys().map(|path| (path.to_string(), files[*path].clone())).collect();
        let mut project = Project { sources, spare: files.clone(), ..Project::default() };
        data::gather(&mut project, files, is_data);
        return vec![project];
    }
    entries
        .into_iter()
        .take(native::most_projects(files))
        .map(|entry| project(files, &scans, entry))
        .collect()
}

fn is_data(path: &str) -> bool {
    paths::extension_of(path) != "rs" && !paths::name_of(path).starts_with("Cargo.")
}

fn project(files: &Files, scans: &Scans, entry: &str) -> Project {
    let mut project = Project { entry: Some(entry.to_owned()), ..Project::default() };
    let mut modules = modules::crate_at(scans, entry);
    let found = manifest::nearest(files, entry);
    let manifest = found.and_then(|path| Manifest::read(path, &files[path]));
    let library = modules::library_beside(scans, entry, manifest.as_ref().and_then(Manifest::library));
    let library = library.filter(|library| modules.iter().all(|module| module.file != *library));
    let library = library.map(|root| modules::crate_at(scans, root)).unwrap_or_default();
    if let Some(path) = found {
        project.sources.insert(path.to_owned(), files[path].clone());
        modules.extend(library);
    } else {
        let library_name = library_name(&modules, &library);
        modules.extend(library.into_iter().filter(|_| library_name.is_some()));
        let rand = rand_version(&modules);
        if library_name.is_some() || rand.is_some() {
            let path = paths::join(paths::folder_of(entry), "Cargo.toml").unwrap_or_default();
            project.sources.insert(path, manifest::made_up(library_name.as_deref(), rand).into_bytes());
            project.notes.push("Supplied the Cargo.toml that the program needs.".to_owned());
        }
    }
    for module in &modules {
        let mut edits = Vec::new();
        for child in &modules {
            if let Some((_, item)) = child.misplaced.filter(|(parent, _)| *parent == module.file) {
                let route = paths::route(paths::folder_of(module.file), child.file);
                edits.push((item.visibility.start..item.visibility.start, format!("#[path = {route:?}] ")));
                project.notes.push(format!("Used {} for mod {}.", child.file, item.name));
            }
        }
        project.sources.insert(module.file.to_owned(), source::edit(&module.scan.text, edits).into_bytes());
    }
    project.reads_input = reads_input(&modules);
    project.spare = files.clone();
    project.spare.retain(|path, _| !project.sources.contains_key(path));
    data::gather(&mut project, files, is_data);
    project.notes = native::tidy(project.notes);
    project
}

/// What the program calls its library, judged by the path that leads to one of the library's items.
fn library_name(program: &[Module], library: &[Module]) -> Option<String> {
    let offered = &library.first()?.scan.items;
    let items = || program.iter().flat_map(|module| &module.scan.items);
    let is_known = |name: &str| {
        ["std", "core", "crate", "self", "super", "rand"].contains(&name)
            || items().chain(offered).any(|item| item.kind != Kind::Use && item.name == name)
    };
    let path = regex::Regex::new(r"(?:^|[^:\w])([a-z_]\w*)::(\w+|[{*])").unwrap();
    let mut found = program.iter().flat_map(|module| path.captures_iter(&module.scan.code));
    let leads_to_library =
        |next: &str| ["{", "*"].contains(&next) || offered.iter().any(|item| item.name == next);
    found.find(|found| !is_known(&found[1]) && leads_to_library(&found[2])).map(|found| found[1].to_owned())
}

/// The version of `rand` whose names the program uses, if it uses that crate.
fn rand_version(modules: &[Module]) -> Option<&'static str> {
    let mut items = modules.iter().flat_map(|module| &module.scan.items);
    let is_own = items.any(|item| item.kind == Kind::Module && item.name == "rand");
    let says = |word: &str| modules.iter().any(|module| module.scan.code.contains(word));
    let version = if says("RngExt") {
        "0.10"
    } else if says("rand::rng") || says("random_range") {
        "0.9"
    } else {
        "0.8"
    };
    (!is_own && modules.iter().any(|module| module.scan.has_path_from("rand"))).then_some(version)
}

fn reads_input(modules: &[Module]) -> bool {
    let functions = modules.iter().flat_map(|module| {
        let functions =
            module.scan.items.iter().filter(|item| item.kind != Kind::Module && item.kind != Kind::Use);
        functions.map(|item| (item.name.as_str(), &module.scan.code[item.span.clone()]))
    });
    source::reach(["main"], functions).contains("stdin")
}
