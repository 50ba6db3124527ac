//! Sources to class files, or to the first error.

use super::jdk::Jdk;
use super::source::Source;
use super::warm::WarmCompilers;
use crate::error::{Result, bad_input, bail};
use crate::files::{self, Files};
use crate::language::BuildSettings;
use crate::process::Limits;
use crate::program::{End, Place};
use crate::text;
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// `-g` puts variables' names into a crash's message. Inline concatenation spares each game the
/// linking of every `+`. An annotation processor would be a student's code run by the compiler.
const OPTIONS: &[&str] = &["-g", "-XDstringConcat=inline", "-Xmaxerrs", "1", "-proc:none"];
/// No package can have this name.
const OUTPUT: &str = "built-classes";

pub struct Compiler {
    pub jdk: Jdk,
    pub settings: BuildSettings,
    warm: Option<WarmCompilers>,
}

pub enum Compiled {
    Classes(Files),
    /// All that the compiler said.
    Errors(String),
}

/// Sources under the names that javac needs, which follow from their packages and public classes.
#[derive(Default)]
pub struct Units {
    pub files: Files,
    pub own_names: OwnNames,
}

/// The student's name for each unit.
pub type OwnNames = BTreeMap<String, String>;

pub struct FirstError {
    pub text: String,
    pub place: Option<Place>,
}

impl Compiler {
    pub fn new(jdk: Jdk, settings: BuildSettings, keep_warm: bool) -> Self {
        Self { jdk, settings, warm: keep_warm.then(WarmCompilers::new) }
    }

    pub fn compile(&self, units: &Files, flags: &[String]) -> Result<Compiled> {
        let options: Vec<String> =
            flags.iter().cloned().chain(OPTIONS.iter().map(|option| (*option).to_owned())).collect();
        let quick =
            self.warm.as_ref().and_then(|warm| warm.compile(&self.jdk, &self.settings, &options, units));
        quick.map_or_else(|| self.run_javac(&options, units), Ok)
    }

    fn run_javac(&self, options: &[String], units: &Files) -> Result<Compiled> {
        let folder = self.settings.launcher.scratch(units)?;
        let mut command = self.jdk.javac(compiler_heap(&self.settings.limits));
        let places = ["-encoding", "UTF-8", "-d", OUTPUT, "-classpath", OUTPUT];
        command.arguments.extend(options.iter().map(Into::into));
        command.arguments.extend(places.map(Into::into));
        command.arguments.extend(units.keys().map(Into::into));
        command.folder = folder.path().to_owned();
        command.limits = self.settings.limits.clone();
        let finished = self.settings.launcher.run(&command)?;
        let said = finished.output;
        Ok(match finished.end {
            End::Exited(0) => Compiled::Classes(files::below(&folder.changes(units)?, OUTPUT)),
            End::Exited(1) if said.contains("error: ") => Compiled::Errors(said),
            End::Exited(2) => return Err(bad_input(format!("javac refuses the spec's flags: {said}"))),
            End::Exited(_) if said.contains("OutOfMemoryError") || said.contains("StackOverflowError") => {
                Compiled::Errors("The compiler ran out of memory on this source.".to_owned())
            }
            End::Exited(status) => bail!("javac failed with status {status}: {}", text::clip(&said, 600)),
            End::Failed(failure) => Compiled::Errors(format!("The compiler {}.", failure.what)),
        })
    }
}

/// The rest of a compiler's memory is for the JVM itself.
pub fn compiler_heap(limits: &Limits) -> u64 {
    (limits.compile_memory_mb / 2).max(32)
}

impl Units {
    pub fn of(sources: &[&Source]) -> Self {
        let mut units = Self::default();
        for source in sources {
            let mut stem = source.qualified(&source.required_stem()).replace('.', "/");
            while units.files.contains_key(&format!("{stem}.java")) {
                stem.push('_');
            }
            units.files.insert(format!("{stem}.java"), source.text.clone().into_bytes());
            units.own_names.insert(format!("{stem}.java"), source.path.clone());
        }
        units
    }

    /// The first error, with the lines that explain it, under the student's own file name.
    pub fn first_error(&self, said: &str) -> FirstError {
        static ERROR: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(\S+\.java):(\d+)(: error: .*)").unwrap());
        static NEXT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"^(\S+\.java:\d+: |\d+ errors?$|Note: |error: )").unwrap());
        let mut lines = said.lines().skip_while(|line| !ERROR.is_match(line));
        let Some(heading) = lines.next().and_then(|line| ERROR.captures(line)) else {
            return FirstError { text: text::clip(said.trim(), 600), place: None };
        };
        let unit = heading[1].replace('\\', "/");
        let file = self.own_names.get(&unit).cloned().unwrap_or(unit);
        let mut text = format!("{file}:{}{}", &heading[2], text::clip(&heading[3], 300));
        for line in lines.take_while(|line| !NEXT.is_match(line)).take(12) {
            text.push('\n');
            text.push_str(&text::clip(line, 300));
        }
        FirstError { text, place: heading[2].parse().ok().map(|line| Place { file, line }) }
    }
}
