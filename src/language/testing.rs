//! Builds small submissions with the real compilers, for the languages' tests.

use super::{Build, BuildSettings, Built, Language, Project, Toolchain};
use crate::common::dice::SeededDice;
use crate::common::files::Files;
use crate::model::program::{Failure, Start, Turn, run_script};
use crate::process::Launcher;
use crate::reference::Dice;

pub type Submission<'a> = &'a [(&'a str, &'a str)];

pub struct Bench {
    language: &'static dyn Language,
    pub toolchain: Box<dyn Toolchain>,
}

impl Bench {
    pub fn new(language: &'static dyn Language) -> Self {
        Self::with(language, |_| {})
    }

    pub fn with(language: &'static dyn Language, change: impl FnOnce(&mut BuildSettings)) -> Self {
        let mut settings = BuildSettings::new(Launcher::new(true).unwrap());
        change(&mut settings);
        Self { language, toolchain: language.toolchain(settings).unwrap() }
    }

    /// The likeliest program.
    pub fn project(&self, submission: Submission) -> Project {
        self.language.projects(&files(submission)).remove(0)
    }

    pub fn build(&self, submission: Submission) -> Build {
        self.toolchain.build(&self.project(submission)).unwrap()
    }

    /// What the program prints, and every note on it.
    #[track_caller]
    pub fn output_and_notes(&self, submission: Submission) -> (String, String) {
        let built = built(self.build(submission));
        (opening(&built).text, [self.project(submission).notes, built.notes].concat().join("\n"))
    }

    #[track_caller]
    pub fn output(&self, submission: Submission) -> String {
        self.output_and_notes(submission).0
    }

    #[track_caller]
    pub fn error(&self, submission: Submission) -> String {
        error(self.build(submission))
    }

    /// What a program prints before it fails, the failure, and its "file:line".
    #[track_caller]
    pub fn crash(&self, submission: Submission) -> (String, Failure, String) {
        let turn = opening(&built(self.build(submission)));
        let failure = turn.failure().unwrap_or_else(|| panic!("no failure in {turn:?}")).clone();
        let place = failure.place.as_ref().map(|place| format!("{}:{}", place.file, place.line));
        (turn.text, failure, place.unwrap_or_default())
    }

    pub fn driver(&self, submission: Submission, driver: &str) -> Build {
        self.toolchain.build_driver(&self.project(submission), driver).unwrap()
    }
}

pub fn files(submission: Submission) -> Files {
    submission.iter().map(|(name, text)| (name.to_string(), text.as_bytes().to_vec())).collect()
}

pub fn names(files: &Files) -> Vec<&str> {
    files.keys().map(String::as_str).collect()
}

#[track_caller]
pub fn built(build: Build) -> Built {
    match build {
        Build::Built(built) => built,
        Build::Failed(error) => panic!("it does not build:\n{error}"),
    }
}

#[track_caller]
pub fn error(build: Build) -> String {
    match build {
        Build::Built(_) => panic!("it builds"),
        Build::Failed(error) => error,
    }
}

pub fn opening(built: &Built) -> Turn {
    run_script(&*built.program, Start::default(), &[]).unwrap().turns.remove(0)
}

/// Finds the programs in files made of scraps of source, which must neither panic nor move a line.
pub fn survives_any_order_of(language: &dyn Language, names: [&str; 3], scraps: &[&str]) {
    const PUNCTUATION: [&str; 16] =
        ["{", "}", "(", ")", ";", ",", "\n", " ", "\"", "'", "\\", "/*", "*/", "//", "é", "="];
    let scraps = [scraps, &PUNCTUATION].concat();
    let mut dice = SeededDice::new(1);
    for _ in 0..300 {
        let mut text = || (0..dice.below(30)).map(|_| scraps[dice.below(scraps.len())]).collect::<String>();
        let files: Files = names.map(|name| (name.to_owned(), text().into_bytes())).into();
        let lines = |content: &[u8]| content.iter().filter(|byte| **byte == b'\n').count();
        for project in language.projects(&files) {
            for name in names.into_iter().filter(|name| project.sources.contains_key(*name)) {
                assert_eq!(
                    lines(&project.sources[name]),
                    lines(&files[name]),
                    "{:?}",
                    String::from_utf8_lossy(&files[name])
                );
            }
        }
    }
}
