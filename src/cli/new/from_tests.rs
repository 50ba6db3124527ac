//! `mazegrade new --tests`: a spec from the input and output files that a course already has.

use crate::common::error::{Result, bad_input};
use crate::common::files::{self, Files};
use crate::spec::{check_file_name, check_id, scaffold};
use std::collections::BTreeSet;
use std::path::Path;

const FOLDER: &str = "tests";
const OUTPUTS: [&str; 2] = ["out", "ans"];
/// Ids that mean something else in a spec or in `grades.csv`.
const RESERVED: [&str; 6] = ["id", "status", "score", "max", "wording", "drawing"];

/// The spec, and a copy of each pair.
pub fn files(title: &str, folder: &Path) -> Result<Files> {
    if !folder.is_dir() {
        return Err(bad_input(format!("{} is no folder of tests", folder.display())));
    }
    let mut found = files::read_all(folder)?;
    found.retain(|name, _| !name.split('/').any(|part| part.starts_with('.') || part == "__MACOSX"));
    let with_extension = |stem: &str, extension: &str| {
        found.keys().find(|name| {
            name.rsplit_once('.').is_some_and(|(own, end)| own == stem && end.eq_ignore_ascii_case(extension))
        })
    };
    let is_test =
        |(_, end): &(&str, &str)| ["in"].iter().chain(&OUTPUTS).any(|known| end.eq_ignore_ascii_case(known));
    let stems: BTreeSet<&str> =
        found.keys().filter_map(|name| name.rsplit_once('.')).filter(is_test).map(|(stem, _)| stem).collect();
    let mut stems = Vec::from_iter(stems);
    stems.sort_by_key(|stem| (stem.trim_end_matches(char::is_numeric), stem.len()));
    let (mut written, mut tests) = (Files::new(), Vec::<[String; 3]>::new());
    for stem in stems {
        let refusal =
            |why: &str| bad_input(format!("{}: {why}; nothing was written", folder.join(stem).display()));
        let input =
            with_extension(stem, "in").ok_or_else(|| refusal("this test has an output but no .in file"))?;
        let outputs: Vec<&String> =
            OUTPUTS.iter().filter_map(|extension| with_extension(stem, extension)).collect();
        let output =
            *outputs.first().ok_or_else(|| refusal("this test has an input but no .out or .ans file"))?;
        if outputs.iter().any(|other| found[*other] != found[output]) {
            return Err(refusal("its .out and .ans files differ, so remove the one that is not expected"));
        }
        str::from_utf8(&found[input]).map_err(|_| refusal("its input is not UTF-8"))?;
        check_file_name(input).map_err(|why| refusal(&why))?;
        let id = id_of(stem);
        check_id("id", &id).map_err(|mistake| refusal(&mistake.message))?;
        if tests.iter().any(|[other, ..]| other.to_lowercase() == id.to_lowercase()) {
            return Err(refusal(&format!("another test would also be called `{id}`")));
        }
        written.extend([input, output].map(|name| (format!("{FOLDER}/{name}"), found[name].clone())));
        tests.push([id, format!("{FOLDER}/{input}"), format!("{FOLDER}/{output}")]);
    }
    if tests.is_empty() {
        return Err(bad_input(format!(
            "{} has no pair of NAME.in and NAME.out or NAME.ans",
            folder.display()
        )));
    }
    written.insert("spec.toml".to_owned(), scaffold::for_tests(title, &tests).into_bytes());
    Ok(written)
}

fn id_of(stem: &str) -> String {
    let id = stem.replace(|letter: char| !letter.is_alphanumeric() && letter != '_', "-");
    if RESERVED.contains(&id.as_str()) || !id.starts_with(char::is_alphanumeric) {
        format!("test-{id}")
    } else {
        id
    }
}
