//! The `/`-separated names of a submission's files.

use crate::common::files::Files;

/// The folder that holds a file; empty at the top.
pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn name_of(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The name without its folder and extension.
pub fn stem_of(path: &str) -> &str {
    let name = name_of(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// In lower case and without the dot.
pub fn extension_of(path: &str) -> String {
    name_of(path).rsplit_once('.').map_or_else(String::new, |(_, extension)| extension.to_lowercase())
}

/// Follows a relative path from a folder. `None` if it leaves the submission.
pub fn join(folder: &str, relative: &str) -> Option<String> {
    let mut parts: Vec<&str> = folder.split('/').filter(|part| !part.is_empty()).collect();
    for part in relative.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// A file's name as seen from a folder that holds it, at any depth.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The relative path that leads from a folder to a file.
pub fn route(folder: &str, path: &str) -> String {
    match within(path, folder) {
        Some(rest) => rest.to_owned(),
        None => format!("../{}", route(folder_of(folder), path)),
    }
}

/// How far a file is from a folder: the steps up, then the steps down. The least is the nearest.
pub fn distance(folder: &str, path: &str) -> (usize, usize) {
    let route = route(folder, path);
    let up = route.split('/').take_while(|part| *part == "..").count();
    (up, route.matches('/').count() - up)
}

/// The folder and each one above it, ending with the top.
pub fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// Whether the name is in use, as a file or as a folder, or lies below a file.
pub fn is_taken(files: &Files, name: &str) -> bool {
    let below = format!("{name}/");
    upwards(name).any(|above| files.contains_key(above))
        || files.range(below.clone()..).next().is_some_and(|(other, _)| other.starts_with(&below))
}

/// A name without what tells its copies apart: letter case, extension, and a download's `-2` or ` (1)`.
pub fn plain_stem(path: &str) -> String {
    let stem = stem_of(path).to_lowercase();
    let numbered = stem.trim_end_matches(')').trim_end_matches(|letter: char| letter.is_ascii_digit());
    numbered.strip_suffix(['-', '(']).map_or(stem.as_str(), str::trim_end).to_owned()
}
