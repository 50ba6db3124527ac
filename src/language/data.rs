//! Gives a project its data files, under the names that its source opens them by.

use super::Project;
use super::source::{self, Span};
use crate::common::files::Files;
use crate::common::paths;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// A deep folder would otherwise multiply a submission's data by its depth.
const ENOUGH_DATA: usize = 8 << 20;

/// Fills in `project.data`. Where the source names a data file by a path that only works on its
/// author's machine, the file is put in the working folder and the path is mended.
pub fn gather(project: &mut Project, files: &Files, is_data: impl Fn(&str) -> bool) {
    let home = paths::folder_of(project.entry.as_deref().unwrap_or_default());
    project.data = data_seen_from(home, files, &is_data);
    let mut nearest_first: Vec<&String> = files.keys().filter(|path| is_data(path)).collect();
    nearest_first.sort_by_key(|path| paths::distance(home, path));
    let by_name: BTreeMap<String, &String> =
        nearest_first.into_iter().rev().map(|path| (paths::name_of(path).to_lowercase(), path)).collect();

    for content in project.sources.values_mut() {
        let Ok(text) = std::str::from_utf8(content) else { continue };
        let mut edits = Vec::new();
        for span in file_names(text) {
            let written = &text[span.clone()];
            let wanted = written.rsplit(['/', '\\']).next().unwrap_or(written);
            let Some(path) = by_name.get(&wanted.to_lowercase()) else { continue };
            if paths::join("", written).is_some_and(|name| project.data.contains_key(&name)) {
                continue;
            }
            // Of two spellings, the one in lower case is the one that a spec would use.
            let name = if wanted == wanted.to_lowercase() { wanted } else { paths::name_of(path) };
            if !paths::is_taken(&project.data, name) {
                project.data.insert(name.to_owned(), files[*path].clone());
            }
            project.notes.push(format!("Gave the program {path} where it asks for \"{written}\"."));
            edits.push((span, name.to_owned()));
        }
        *content = source::edit(text, edits).into_bytes();
    }
}

/// The data files of a program whose `main` is in `home`, under every name that it may open them by.
/// An IDE runs a program from its project's folder and a terminal from the source's, so the files of
/// `home` and of each folder above it are all laid into the working folder, the nearest winning.
fn data_seen_from(home: &str, files: &Files, is_data: impl Fn(&str) -> bool) -> Files {
    let mut data = Files::new();
    for folder in paths::upwards(home) {
        if data.values().map(Vec::len).sum::<usize>() > ENOUGH_DATA {
            break;
        }
        for (path, content) in files.iter().filter(|(path, _)| is_data(path)) {
            if let Some(name) = paths::within(path, folder)
                && !paths::is_taken(&data, name)
            {
                data.insert(name.to_owned(), content.clone());
            }
        }
    }
    data
}

/// What the string literals hold that look like a file's name, other than those that the compiler opens.
fn file_names(text: &str) -> impl Iterator<Item = Span> {
    static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(include\w*!?\s*\(?\s*)?(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'"\\\n])*)')"#).unwrap()
    });
    static FILE_NAME: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^(?:(?:[A-Za-z]:|\.\.|~)?[/\\].*|[\w./\\-]+)\.\w{1,4}$").unwrap());
    let literals = LITERAL.captures_iter(text).filter(|found| found.get(1).is_none());
    literals
        .filter_map(|found| found.get(2).or(found.get(3)))
        .filter(|name| FILE_NAME.is_match(name.as_str()))
        .map(|name| name.range())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The source as mended, and the names in the working folder.
    fn gathered(code: &str, data: &[&str]) -> (String, Vec<String>) {
        let files: Files = data.iter().map(|name| (name.to_string(), Vec::new())).collect();
        let entry = "lab/src/main.cpp".to_owned();
        let sources = Files::from([(entry.clone(), code.into())]);
        let mut project = Project { entry: Some(entry.clone()), sources, ..Project::default() };
        gather(&mut project, &files, |_| true);
        (String::from_utf8_lossy(&project.sources[&entry]).into(), project.data.into_keys().collect())
    }

    #[test]
    fn files_are_seen_from_the_source_and_from_each_folder_above() {
        let (code, names) = gathered(r#"open("src/a.txt")"#, &["lab/src/a.txt", "lab/b.txt"]);
        assert_eq!(code, r#"open("src/a.txt")"#);
        assert_eq!(names, ["a.txt", "b.txt", "lab/b.txt", "lab/src/a.txt", "src/a.txt"]);
    }

    #[test]
    fn a_path_from_the_authors_machine_leads_to_the_submitted_file() {
        for written in [r"C:\\My Labs\\maze.txt", "/home/s01/maze.txt", "../maze.txt", "Maze.txt", "maze.txt"]
        {
            let (code, names) = gathered(&format!("open(\"{written}\")"), &["lab/data/maze.txt"]);
            assert_eq!(code, r#"open("maze.txt")"#);
            assert!(names.contains(&"maze.txt".to_owned()), "{written}");
        }
    }

    #[test]
    fn messages_and_files_read_by_the_compiler_are_left_alone() {
        for code in [r#"say("Cannot open data/maze.txt")"#, r#"include_str!("../maze.txt")"#] {
            assert_eq!(gathered(code, &["lab/maze.txt"]).0, code);
        }
    }
}
