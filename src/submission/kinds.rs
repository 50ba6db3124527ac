//! What a file is, going by its name.

use crate::common::paths::{extension_of, name_of};
use crate::language::{Customs, LANGUAGES, Language};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    /// A zip, a 7z or a tar, compressed or not.
    Archive,
    /// An archive of a kind that is not read.
    OtherArchive,
    /// A document, a picture or a built program: the student's, but of no use to a build.
    Opaque,
    /// What a tool left behind.
    Clutter,
    /// Anything else, which the program may open.
    Data,
}

const ARCHIVES: &[&str] = &["zip", "tar", "tgz", "gz", "jar", "7z", "xz", "txz", "bz2", "tbz", "tbz2"];
const OTHER_ARCHIVES: &[&str] = &["rar", "zst", "zipx", "sitx", "dmg"];
const OPAQUE: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pages", "ppt", "pptx", "xls", "xlsx", "html", "htm", "png", "jpg",
    "jpeg", "gif", "heic", "bmp", "mp3", "wav", "mp4", "mov", "mkv", "webm", "exe", "so", "dll", "dylib",
    "lnk", "url", "bak", "orig",
];
/// What tools of no one language leave behind. The rest is in each language's customs.
const BY_PRODUCTS: &[&str] = &["swp"];
const TOOL_FOLDERS: &[&str] = &["cvs", "node_modules", "mazegrade-out", "mazegrade-install"];

/// `path` is within the submission.
pub fn of(path: &str) -> Kind {
    let extension = extension_of(path);
    let among = |extensions: &[&str]| extensions.contains(&extension.as_str());
    let is_by_product = among(BY_PRODUCTS) || customs().any(|customs| among(customs.by_product_extensions));
    if clutter_in(path).is_some() || is_by_product || path.ends_with('~') {
        Kind::Clutter
    } else if is_source(path) {
        Kind::Source
    } else if among(ARCHIVES) {
        Kind::Archive
    } else if among(OTHER_ARCHIVES) {
        Kind::OtherArchive
    } else if among(OPAQUE) || customs().any(|customs| among(customs.built_extensions)) {
        Kind::Opaque
    } else {
        Kind::Data
    }
}

pub fn is_source(path: &str) -> bool {
    language_of(path).is_some()
}

/// Of two languages that take the file, the one whose usual extension it has.
pub fn language_of(path: &str) -> Option<&'static dyn Language> {
    let extension = extension_of(path);
    let takers =
        LANGUAGES.iter().copied().filter(|language| language.extensions().contains(&extension.as_str()));
    takers.min_by_key(|language| language.extensions()[0] != extension)
}

fn customs() -> impl Iterator<Item = Customs> {
    LANGUAGES.iter().map(|language| language.customs())
}

/// Whether a build would use this file as a library, were it beside sources.
pub fn is_library(path: &str) -> bool {
    let extension = extension_of(path);
    customs().any(|customs| customs.library_extensions.contains(&extension.as_str()))
}

pub fn is_manifest(path: &str) -> bool {
    customs().any(|customs| customs.manifest == Some(name_of(path)))
}

/// Whether a file makes sense only beside the rest of one project.
pub fn is_part_of_project(path: &str) -> bool {
    let extension = extension_of(path);
    is_manifest(path) || customs().any(|customs| customs.companion_extensions.contains(&extension.as_str()))
}

/// Sources, and the manifest that says how to build them.
pub fn is_code(path: &str) -> bool {
    is_source(path) || is_manifest(path)
}

/// The start of the path, up to the first part that a tool made.
pub fn clutter_in(path: &str) -> Option<&str> {
    let (mut end, mut parent) = (0, String::new());
    for part in path.split('/') {
        end += part.len() + 1;
        let part = part.to_lowercase();
        let mut patterns = customs().flat_map(|customs| customs.tool_folders).chain(TOOL_FOLDERS);
        if part.starts_with('.') || is_litter(&part) || patterns.any(|pattern| fits(pattern, &parent, &part))
        {
            return Some(&path[..end - 1]);
        }
        parent = part;
    }
    None
}

/// Whether a name in a folder fits one of [`Customs::tool_folders`].
fn fits(pattern: &str, parent: &str, name: &str) -> bool {
    if let Some(place) = pattern.split_once('/') {
        place == (parent, name)
    } else if let Some((start, end)) = pattern.split_once('*') {
        name.starts_with(start) && name.ends_with(end)
    } else {
        pattern == name
    }
}

/// What an operating system drops into any folder, and nobody means to hand in.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || ["__macosx", ".ds_store", "thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}
