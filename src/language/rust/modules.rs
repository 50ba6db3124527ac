//! Which of a submission's files make up a crate.

use super::scan::{Item, Kind, Scan};
use crate::common::files::Files;
use crate::common::paths;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Each Rust file by its path.
pub type Scans<'a> = BTreeMap<&'a str, Scan>;

pub fn scan_all(files: &Files) -> Scans<'_> {
    let sources = files.iter().filter(|(path, _)| paths::extension_of(path) == "rs");
    sources.map(|(path, content)| (path.as_str(), Scan::of(content))).collect()
}

/// A file of a crate.
pub struct Module<'a> {
    pub file: &'a str,
    pub scan: &'a Scan,
    /// The names that lead to it from the crate's root.
    pub path: Vec<String>,
    /// The file and the `mod` line that mean it, if it is not where the compiler will look.
    pub misplaced: Option<(&'a str, &'a Item)>,
    /// Where the compiler looks for the files of its own modules.
    folder: String,
}

/// The root and all the modules below it.
pub fn crate_at<'a>(scans: &'a Scans, root: &str) -> Vec<Module<'a>> {
    let Some((&file, scan)) = scans.get_key_value(root) else { return Vec::new() };
    let folder = paths::folder_of(file).to_owned();
    let mut modules = vec![Module { file, scan, path: Vec::new(), misplaced: None, folder }];
    let mut next = 0;
    while let Some(scan) = modules.get(next).map(|module| module.scan) {
        for item in scan.items.iter().filter(|item| item.kind == Kind::Module && item.body.is_none()) {
            let child = child(scans, &modules[next], item);
            modules.extend(child.filter(|child| modules.iter().all(|known| known.file != child.file)));
        }
        next += 1;
    }
    modules
}

fn child<'a>(scans: &'a Scans, parent: &Module<'a>, item: &'a Item) -> Option<Module<'a>> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r#"#\[path\s*=\s*"([^"]+)"\]"#).unwrap());
    let path = [&parent.path[..], &item.modules, std::slice::from_ref(&item.name)].concat();
    let at = |file: &str, folder: &str, misplaced| {
        let (&file, scan) = scans.get_key_value(file)?;
        Some(Module { file, scan, path: path.clone(), misplaced, folder: folder.to_owned() })
    };
    if let Some(found) = PATH.captures(&parent.scan.text[item.span.clone()]) {
        let file = paths::join(paths::folder_of(parent.file), &found[1])?;
        return at(&file, paths::folder_of(&file), None);
    }
    let folder = paths::join(&parent.folder, &path[parent.path.len()..].join("/"))?;
    at(&format!("{folder}.rs"), &folder, None)
        .or_else(|| at(&format!("{folder}/mod.rs"), &folder, None))
        .or_else(|| {
            let is_namesake =
                |file: &&&str| **file != parent.file && paths::plain_stem(file) == item.name.to_lowercase();
            let namesakes = scans.keys().filter(is_namesake).filter(|_| item.modules.is_empty());
            let file = namesakes.min_by_key(|file| paths::distance(paths::folder_of(parent.file), file))?;
            at(file, paths::folder_of(file), Some((parent.file, item)))
        })
}

/// The root of the library that a program's package also holds, if it has one.
pub fn library_beside<'a>(scans: &Scans<'a>, entry: &str, declared: Option<String>) -> Option<&'a str> {
    let folders = paths::upwards(paths::folder_of(entry)).take(3);
    let usual = folders.flat_map(|folder| [paths::join(folder, "lib.rs"), paths::join(folder, "src/lib.rs")]);
    let mut found =
        declared.into_iter().chain(usual.flatten()).filter_map(|path| scans.get_key_value(path.as_str()));
    found.next().map(|(path, _)| *path).filter(|path| *path != entry)
}
