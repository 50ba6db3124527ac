//! Picks the first error out of what rustc and Cargo print.

use crate::common::paths;
use crate::language::native::{self, DRIVER, Refusal, SOURCES};

/// The file that a driver is written to.
pub const DRIVER_FILE: &str = "mazegrade-driver.rs";

/// `package` is the folder that the paths in the output start from, if they do not start from the build's.
pub fn first_error(refusal: &Refusal, package: &str) -> String {
    let lines: Vec<&str> = refusal.text().lines().collect();
    let start = lines.iter().position(|line| line.starts_with("error")).unwrap_or(0);
    // Cargo gives the reasons for its own errors after an empty line, and rustc its next error.
    let is_rustcs = lines.get(start + 1).is_some_and(|line| line.trim_start().starts_with("-->"));
    let error = lines[start..].iter().take_while(|line| !is_rustcs || !line.is_empty());
    let shown: Vec<String> =
        error.filter(|line| !line.is_empty()).map(|line| with_own_names(line, package)).collect();
    native::excerpt(shown.iter().map(String::as_str))
}

/// Whether an error is a lint's, which the compiler or the source has set to `deny`.
pub fn is_from_lint(error: &str) -> bool {
    ["note: `#[deny(", "note: the lint level is defined"].iter().any(|sign| error.contains(sign))
}

fn with_own_names(line: &str, package: &str) -> String {
    if let Some((indent, place)) = line.split_once("--> ").filter(|(indent, _)| indent.trim().is_empty()) {
        return format!("{indent}--> {}", own_path(place, package).as_deref().unwrap_or(place));
    }
    let folder = regex::Regex::new(&format!(r#"[^\s`"(]*{}/?"#, SOURCES.trim_end_matches('/'))).unwrap();
    folder.replace_all(line, "").into_owned()
}

/// The student's name for a path that the compiler gives. `None` for one of the standard library's.
pub fn own_path(path: &str, package: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    if let Some((_, rest)) = path.split_once(DRIVER_FILE) {
        return Some(format!("{DRIVER}{rest}"));
    }
    match path.split_once(SOURCES) {
        Some((_, own)) => paths::join("", own),
        None if path.starts_with('/') || path.starts_with("library/") => None,
        None => paths::join(package, &path),
    }
}
