//! The numbers that an LMS or a browser adds to the name of a file that it has seen before.

use super::{Submission, kinds};
use crate::common::files::Files;
use crate::common::paths::{is_taken, name_of};
use regex::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

pub struct Numbered {
    /// The path without the number.
    pub plain: String,
    /// The higher, the later.
    pub number: u32,
}

/// Reads `MouseRace-1.java`, `maze (2).h`, and the UUID that Canvas turns to after its numbers.
pub fn numbered(path: &str) -> Option<Numbered> {
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
        let uuid = "[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}";
        let mark = format!(r"-{uuid}|-[0-9]{{1,2}}| ?\([0-9]{{1,2}}\)");
        Regex::new(&format!(r"^([^.]+?)((?:{mark})+)(\..+)?$")).unwrap()
    });
    let name = name_of(path);
    // Most names fail this, and spare a regrade the making of the pattern.
    let parts = name.contains(['-', '(']).then(|| NUMBERED.captures(name))??;
    let last = parts[2].trim_end_matches(')').rsplit(['-', '(']).next()?;
    let extension = parts.get(3).map_or("", |found| found.as_str());
    Some(Numbered {
        plain: format!("{}{}{extension}", &path[..path.len() - name.len()], &parts[1]),
        number: if last.len() > 2 { u32::MAX } else { last.parse().ok()? },
    })
}

pub fn plain(path: &str) -> String {
    numbered(path).map_or_else(|| path.to_owned(), |found| found.plain)
}

/// Gives files their names back. A number may be the student's own (`part-1.cpp` beside `part-2.cpp`,
/// a `maze-2.txt` that the program opens), so it goes only on evidence. `renumbered` is some.
pub fn undo(submission: &mut Submission, renumbered: bool) {
    let mut versions: BTreeMap<String, Vec<(u32, String)>> = BTreeMap::new();
    for (path, Numbered { plain, number }) in
        submission.files.keys().filter_map(|path| Some((path, numbered(path)?)))
    {
        versions.entry(plain).or_default().push((number, path.clone()));
    }
    if versions.is_empty() {
        return;
    }
    let code = submission.files.iter().filter(|(path, _)| kinds::is_code(path));
    let code =
        code.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect::<Vec<_>>().join("\n").to_lowercase();
    let words: BTreeSet<&str> =
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let is_named = |path: &str| code.contains(&format!("{}\"", name_of(path).to_lowercase()));
    for (plain, mut found) in versions {
        found.sort();
        if is_taken(&submission.files, &plain) || found.iter().any(|(_, path)| is_named(path)) {
            continue;
        }
        let Some((_, latest)) = found.pop() else { continue };
        let stem = name_of(&plain).split('.').next().unwrap_or_default().to_lowercase();
        let is_code = kinds::is_code(&plain);
        let stem_is_used = is_code && words.contains(stem.as_str());
        // The code asks for the plain name, or a tool does.
        let is_class_name =
            kinds::language_of(&plain).is_some_and(|language| language.customs().names_files_after_classes);
        let is_needed = is_named(&plain) || kinds::is_manifest(&plain) || (stem_is_used && is_class_name);
        let is_one_file =
            found.iter().all(|(_, other)| is_code && are_alike(&submission.files, other, &latest));
        if !(is_needed || (is_one_file && (stem_is_used || renumbered))) {
            continue;
        }
        for (_, earlier) in found {
            submission.files.remove(&earlier);
            submission.notes.push(format!("Left out {earlier}: {latest} is a later copy."));
        }
        rename(submission, &latest, &plain);
    }
}

/// Does nothing if the new name is in use.
pub fn rename(submission: &mut Submission, from: &str, to: &str) {
    if !is_taken(&submission.files, to)
        && let Some(bytes) = submission.files.remove(from)
    {
        submission.files.insert(to.to_owned(), bytes);
        submission.notes.push(format!("Read {from} as {to}."));
    }
}

/// Whether most of the shorter file's lines of substance are in the other too.
fn are_alike(files: &Files, one: &str, other: &str) -> bool {
    let lines = |path: &str| -> BTreeSet<&[u8]> {
        files[path]
            .split(|&byte| byte == b'\n')
            .map(<[u8]>::trim_ascii)
            .filter(|line| line.len() > 3)
            .collect()
    };
    let (one, other) = (lines(one), lines(other));
    one.intersection(&other).count() * 2 > one.len().min(other.len())
}
