//! A submission with the instructor's files laid over it.

use crate::common::files::Files;
use crate::common::{paths, text};
use crate::language::{Language, looks_stale};
use crate::spec::Spec;
use crate::submission::{Submission, kinds};

pub struct Work {
    pub files: Files,
    /// Where in `files` the instructor's are.
    pub provided: Vec<String>,
    pub notes: Vec<String>,
}

impl Work {
    /// A provided file takes the place of each copy, in any folder. Without one it goes beside the sources.
    pub fn new(submission: &Submission, spec: &Spec) -> Self {
        let (provide, theirs) = (&spec.provide, &without_judge(&submission.files, spec));
        let mut work = Self { files: theirs.clone(), provided: Vec::new(), notes: submission.notes.clone() };
        for (name, content) in provide {
            let mut places: Vec<String> =
                theirs.keys().filter(|path| is_copy(path, name, provide)).cloned().collect();
            if places.is_empty() {
                places.extend(paths::join(home(theirs, name, provide), name));
            }
            // From there data reaches the working folder under its own name, whatever the layout.
            if !kinds::is_code(name) && !places.contains(name) {
                places.push(name.clone());
            }
            for path in places {
                work.fit(path, content, provide);
            }
        }
        work
    }

    fn fit(&mut self, path: String, content: &[u8], provide: &Files) {
        let mut theirs = self.files.clone();
        theirs.retain(|other, _| *other == path || !is_provided(other, provide));
        let fit = |language: &dyn Language| language.fit_provided(&path, content, &theirs);
        let mut changed = kinds::language_of(&path).map(fit).unwrap_or_default();
        let fitted = changed.remove(&path).unwrap_or_else(|| content.to_vec());
        let name = paths::name_of(&path);
        let note = |host| format!("Used the provided {name} in place of its copy inside {host}.");
        self.notes.extend(changed.keys().map(note));
        self.files.extend(changed);
        self.put(path, fitted);
    }

    fn put(&mut self, path: String, content: Vec<u8>) {
        let letters =
            |text: &[u8]| Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()));
        if self.files.get(&path).is_some_and(|theirs| letters(theirs) != letters(&content)) {
            self.notes.push(format!(
                "Used the provided {} in place of the changed copy that was handed in.",
                paths::name_of(&path)
            ));
        }
        // A name cannot be both a file and a folder.
        self.files.retain(|other, _| paths::within(other, &path).or(paths::within(&path, other)).is_none());
        self.files.insert(path.clone(), content);
        self.provided.push(path);
    }

    pub fn is_own(&self, path: &str) -> bool {
        !self.provided.iter().any(|provided| provided == path)
    }
}

/// A student bundle holds the judge, which is no program of the student's.
fn without_judge(files: &Files, spec: &Spec) -> Files {
    let mut files = files.clone();
    if let Some(judge) = &spec.judge {
        files.retain(|path, content| {
            paths::name_of(path) != paths::name_of(&judge.name)
                || !text::decode(content).0.lines().eq(judge.source.lines())
        });
    }
    files
}

/// By its name alone, unless two provided files share that.
fn is_copy(path: &str, name: &str, provide: &Files) -> bool {
    let is_namesake = |other: &str| paths::name_of(other).eq_ignore_ascii_case(paths::name_of(name));
    let is_unique = provide.keys().filter(|other| is_namesake(other)).count() == 1;
    if is_unique { is_namesake(path) } else { path == name || path.ends_with(&format!("/{name}")) }
}

fn is_provided(path: &str, provide: &Files) -> bool {
    provide.keys().any(|name| is_copy(path, name, provide))
}

/// The folder of the student's own sources, and best of those that name the provided file.
fn home<'a>(files: &'a Files, name: &str, provide: &Files) -> &'a str {
    let own = files.keys().filter(|path| kinds::is_source(path) && !is_provided(path, provide));
    let names_it = |path: &String| String::from_utf8_lossy(&files[path]).contains(paths::stem_of(name));
    // An IDE's module-info.java lies above the classes.
    let is_label = |path: &String| paths::stem_of(path).ends_with("-info");
    let topmost = own
        .min_by_key(|path| (looks_stale(path), is_label(path), !names_it(path), path.matches('/').count()));
    topmost.map_or("", |path| paths::folder_of(path))
}
