//! A tiny assignment and a desk to grade it on, for tests whose subject is the class and not the judge.

use crate::support::{folder_with, mazegrade};
use assert_cmd::Command;
use serde_json::Value;
use std::io::{Cursor, Write};
use std::path::PathBuf;
use tempfile::TempDir;

/// The hidden scenario's input, which no student may see.
pub const SECRET: &str = "40417";

pub const SPEC: &str = r#"
title = "Doubling"
game = "scripted"

[[scenario]]
id = "small"
input = ["2"]
points = 6

[[scenario]]
id = "large"
input = ["40417"]
points = 4
hidden = true
"#;

/// Adds a criterion of 5 points that a person scores.
pub const STYLE: &str = "[points]\nstyle = 5\n[criteria.style]\nmanual = true\nabout = 'Clear names'\n";

/// Doubles a number with the function in `twice.h`.
pub const MAIN: &str = "#include <stdio.h>\n#include \"twice.h\"\n\
    int main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }\n";
/// Scores 10.
pub const RIGHT: &str = "int twice(int n) { return n + n; }\n";
/// Scores 6: only the hidden scenario shows the mistake.
pub const SQUARES: &str = "int twice(int n) { return n * n; }\n";
/// Scores 0.
pub const WRONG: &str = "int twice(int n) { return n; }\n";

/// Does not build.
pub const BROKEN: &str = "int twice(int n) { return n + n }\n";

pub type Entries = Vec<(String, Vec<u8>)>;

/// A folder that holds the spec as `doubling`, and in which `grade` runs.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let transcript =
            |input, output| format!("= transcript 1\n= seed 0\n= start\n> {input}\n| {output}\n= exit 0\n");
        Self(folder_with(&[
            ("doubling/spec.toml", SPEC.to_owned()),
            ("doubling/transcripts/small.txt", transcript("2", "4")),
            ("doubling/transcripts/large.txt", transcript(SECRET, "80834")),
        ]))
    }

    /// With a folder `class`, in which each student has this `twice.h`.
    pub fn with_class(students: &[(&str, &str)]) -> Self {
        let desk = Self::new();
        for (id, header) in students {
            desk.hand_in(&format!("class/{id}"), header);
        }
        desk
    }

    pub fn hand_in(&self, folder: &str, header: &str) {
        self.write(&format!("{folder}/main.cpp"), MAIN);
        self.write(&format!("{folder}/twice.h"), header);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// `mazegrade grade doubling --out out`, with these words added.
    pub fn command(&self, words: &str) -> Command {
        let mut command = mazegrade();
        command.current_dir(self.path("")).args(["grade", "doubling", "--out", "out"]).args(words.split(' '));
        command
    }

    #[track_caller]
    pub fn grade(&self, words: &str) -> Graded {
        self.finish(&mut self.command(words))
    }

    /// Grades with no compiler to be found, so that it fails unless every finding is reused.
    #[track_caller]
    pub fn rescore(&self, words: &str) -> Graded {
        self.finish(self.command(words).env("PATH", self.path("doubling")))
    }

    /// The message of a run that must end as bad input.
    #[track_caller]
    pub fn refusal(&self, words: &str) -> String {
        String::from_utf8(self.command(words).assert().code(2).get_output().stderr.clone()).unwrap()
    }

    #[track_caller]
    pub fn finish(&self, command: &mut Command) -> Graded {
        let printed = String::from_utf8(command.assert().success().get_output().stdout.clone()).unwrap();
        Graded { printed, results: serde_json::from_str(&self.read("out/results.json")).unwrap() }
    }
}

pub struct Graded {
    pub printed: String,
    pub results: Value,
}

impl Graded {
    /// `id=score` for each student, or the status where that is not `graded`.
    pub fn scores(&self) -> String {
        let one = |result: &Value| match result["status"].as_str().unwrap() {
            "graded" => format!("{}={}", result["id"].as_str().unwrap(), result["score"]),
            status => format!("{}={status}", result["id"].as_str().unwrap()),
        };
        self.results["submissions"].as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    pub fn of(&self, id: &str) -> &Value {
        self.results["submissions"].as_array().unwrap().iter().find(|result| result["id"] == id).unwrap()
    }
}

#[track_caller]
pub fn assert_says(text: impl ToString, wanted: &str) {
    let text = text.to_string();
    assert!(text.contains(wanted), "`{wanted}` is not in:\n{text}");
}

/// As Ctrl-C does.
pub fn interrupt(child: &std::process::Child) {
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).assert().success();
}

pub fn entries<Name: ToString, Content: AsRef<[u8]>>(files: &[(Name, Content)]) -> Entries {
    files.iter().map(|(name, content)| (name.to_string(), content.as_ref().to_vec())).collect()
}

pub fn zip(files: &Entries) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

pub fn tar_gz(files: &Entries) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        tar.append_data(&mut header, name, &content[..]).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}
