//! What a file is, going by its name.

use crate::language::{LANGUAGES, Language};
use crate::paths::{extension_of, name_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Source,
    /// A zip or a tar, compressed or not.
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

const ARCHIVES: &[&str] = &["zip", "tar", "tgz", "gz", "jar"];
const OTHER_ARCHIVES: &[&str] = &["7z", "rar", "xz", "txz", "bz2", "tbz2", "zst", "zipx", "sitx", "dmg"];
const OPAQUE: &[&str] = &[
    "pdf", "doc", "docx", "odt", "rtf", "pages", "ppt", "pptx", "xls", "xlsx", "html", "htm", "png", "jpg",
    "jpeg", "gif", "heic", "bmp", "mp3", "wav", "mp4", "mov", "mkv", "webm", "class", "exe", "o", "obj", "a",
    "lib", "so", "dll", "dylib", "rlib", "lnk", "url", "sln", "vcxproj", "bak", "orig",
];
/// By-products that are often far larger than the work itself. A stale `.gch` would replace its header.
const BY_PRODUCTS: &[&str] = &[
    "pdb", "ilk", "idb", "ipch", "pch", "gch", "iobj", "ipdb", "sdf", "ncb", "suo", "tlog", "recipe",
    "filters", "user", "iml", "ctxt", "rmeta", "swp",
];
const TOOL_FOLDERS: &[&str] =
    &["cvs", "node_modules", "cmakefiles", "nbproject", "deriveddata", "mazegrade-out"];
const TOOL_FOLDER_ENDINGS: &[&str] = &[".dsym", ".xcodeproj", ".xcworkspace", ".tlog"];
/// What Cargo and Maven put in `target`, a name that a student's own folder may have too.
const IN_TARGET: &[&str] = &[
    "debug",
    "release",
    "doc",
    "tmp",
    "package",
    "flycheck0",
    "rust-analyzer",
    "cachedir.tag",
    "classes",
    "test-classes",
    "generated-sources",
    "maven-status",
    "maven-archiver",
];

/// `path` is within the submission.
pub fn of(path: &str) -> Kind {
    let extension = extension_of(path);
    let among = |extensions: &[&str]| extensions.contains(&extension.as_str());
    if clutter_in(path).is_some() || among(BY_PRODUCTS) || path.ends_with('~') {
        Kind::Clutter
    } else if is_source(path) {
        Kind::Source
    } else if among(ARCHIVES) {
        Kind::Archive
    } else if among(OTHER_ARCHIVES) {
        Kind::OtherArchive
    } else if among(OPAQUE) {
        Kind::Opaque
    } else {
        Kind::Data
    }
}

pub fn is_source(path: &str) -> bool {
    language_of(path).is_some()
}

pub fn language_of(path: &str) -> Option<&'static dyn Language> {
    let extension = extension_of(path);
    LANGUAGES.iter().copied().find(|language| language.extensions().contains(&extension.as_str()))
}

/// Whether a build would use this file as a library, were it beside sources.
pub fn is_library(path: &str) -> bool {
    let extension = extension_of(path);
    LANGUAGES.iter().any(|language| language.customs().library_extensions.contains(&extension.as_str()))
}

pub fn is_manifest(path: &str) -> bool {
    LANGUAGES.iter().any(|language| language.customs().manifest == Some(name_of(path)))
}

/// Whether a file makes sense only beside the rest of one project.
pub fn is_part_of_project(path: &str) -> bool {
    let extension = extension_of(path);
    is_manifest(path)
        || LANGUAGES
            .iter()
            .any(|language| language.customs().companion_extensions.contains(&extension.as_str()))
}

/// Sources, and the manifest that says how to build them.
pub fn is_code(path: &str) -> bool {
    is_source(path) || is_manifest(path)
}

/// The start of the path, up to the first part that a tool made.
pub fn clutter_in(path: &str) -> Option<&str> {
    let (mut end, mut in_target) = (0, false);
    for part in path.split('/') {
        end += part.len() + 1;
        let part = part.to_lowercase();
        let is_clutter = part.starts_with('.')
            || is_litter(&part)
            || part.starts_with("cmake-build-")
            || TOOL_FOLDERS.contains(&part.as_str())
            || TOOL_FOLDER_ENDINGS.iter().any(|ending| part.ends_with(ending))
            || (in_target && IN_TARGET.contains(&part.as_str()));
        if is_clutter {
            return Some(&path[..end - 1]);
        }
        in_target = part == "target";
    }
    None
}

/// What an operating system drops into any folder, and nobody means to hand in.
pub fn is_litter(name: &str) -> bool {
    name.starts_with("._")
        || ["__macosx", ".ds_store", "thumbs.db", "desktop.ini"].contains(&name.to_lowercase().as_str())
}
