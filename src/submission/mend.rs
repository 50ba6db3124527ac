//! Repairs to how files were saved and named. What is written in them is for the languages to mend.

use super::{Submission, kinds, renames};
use crate::common::paths::extension_of;
use crate::common::text;
use crate::language::LANGUAGES;
use regex::Regex;
use std::sync::LazyLock;

/// A submission with more repairs than this repeats itself.
const MOST_NOTES: usize = 20;

pub fn all(submission: &mut Submission, renumbered: bool) {
    drop_extra_txt(submission);
    name_unnamed_sources(submission);
    decode_sources(submission);
    renames::undo(submission, renumbered);
    if submission.notes.len() > MOST_NOTES + 1 {
        let more = submission.notes.split_off(MOST_NOTES).len();
        submission.notes.push(format!("Made {more} more repairs."));
    }
    for sentence in submission.notes.iter_mut().chain(&mut submission.passed_over) {
        *sentence = text::safe_line(sentence);
    }
}

/// Notepad adds `.txt`, and students do so to get past an upload filter.
fn drop_extra_txt(submission: &mut Submission) {
    let texts: Vec<String> =
        submission.files.keys().filter(|name| extension_of(name) == "txt").cloned().collect();
    for name in texts {
        let meant = &name[..name.len() - ".txt".len()];
        // Beside `MouseRace-1.java`, a `MouseRace.java.txt` is a copy for the marker to read.
        let has_twin = || submission.files.keys().any(|other| renames::plain(other) == renames::plain(meant));
        if (kinds::is_code(meant) || extension_of(meant) == "txt") && !has_twin() {
            renames::rename(submission, &name, meant);
        }
    }
}

/// Where no file is named as a source, one that holds a `main` is taken for one.
fn name_unnamed_sources(submission: &mut Submission) {
    static MAINS: LazyLock<Vec<(&str, Regex)>> = LazyLock::new(|| {
        let languages = LANGUAGES.iter();
        languages
            .map(|language| (language.extensions()[0], Regex::new(language.customs().main).unwrap()))
            .collect()
    });
    if submission.files.keys().any(|name| kinds::is_source(name)) {
        return;
    }
    // Other languages' sources and prose about a program can hold the same words.
    let is_candidate =
        |name: &&String| !["md", "c", "cs", "ipynb", "tex", "log"].contains(&extension_of(name).as_str());
    for name in submission.files.keys().filter(is_candidate).cloned().collect::<Vec<_>>() {
        let content = text::decode(&submission.files[&name]).0;
        if let Some((extension, _)) = MAINS.iter().find(|(_, main)| main.is_match(&content)) {
            let stem = if extension_of(&name).is_empty() { &name } else { super::without_extension(&name) };
            renames::rename(submission, &name, &format!("{stem}.{extension}"));
        }
    }
}

fn decode_sources(submission: &mut Submission) {
    for (name, bytes) in &mut submission.files {
        if kinds::is_code(name) || kinds::is_code(&renames::plain(name)) {
            let (content, encoding) = text::decode(bytes);
            submission.notes.extend(encoding.map(|encoding| format!("Read {name} as {encoding}.")));
            *bytes = content.into_bytes();
        }
    }
}
