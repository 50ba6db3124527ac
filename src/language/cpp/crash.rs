//! A built C or C++ program, and what its last words say about a crash.

use super::diagnostics::own_names;
use super::sanitizer;
use crate::common::paths;
use crate::common::text;
use crate::language::BuildSettings;
use crate::language::launched::Runtime;
use crate::language::native::{self, SOURCES, Tool};
use crate::model::program::{End, Failure, FailureKind, Place, Start, Turn};
use crate::process::{Command, Scratch};
use regex::Regex;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::LazyLock;

pub struct Executable {
    pub settings: BuildSettings,
    pub folder: Scratch,
    /// Where the compiler keeps its libraries.
    pub libraries: Vec<PathBuf>,
    pub sources: Vec<String>,
    pub is_sanitized: bool,
    /// A program that crashes once mostly does so in every game, at the same addresses.
    pub places: RefCell<BTreeMap<Vec<u64>, Option<Place>>>,
}

impl Runtime for Rc<Executable> {
    fn command(&self, start: &Start) -> Command {
        let readable = self.libraries.iter().cloned().chain([self.folder.path().to_owned()]).collect();
        let command = native::command(&self.folder.path().join(native::program_name()), readable, start);
        if self.is_sanitized {
            let environment = vec![("ASAN_OPTIONS".to_owned(), sanitizer::OPTIONS.into())];
            return Command { environment, reserves_address_space: true, ..command };
        }
        Command { trace_crashes: true, ..command }
    }

    fn read_crash(&self, turn: &mut Turn) {
        if self.is_sanitized
            && let Some(sanitizer::Report { kind, what, trace }) = sanitizer::take_report(&mut turn.text)
        {
            turn.end = Some(End::Failed(Failure { kind, what, place: self.locate(&trace) }));
        } else if let Some(End::Failed(failure)) = &mut turn.end
            && matches!(failure.kind, FailureKind::Crash | FailureKind::Overrun)
        {
            take_report(&mut turn.text, failure);
        }
    }

    fn locate(&self, trace: &[u64]) -> Option<Place> {
        let mut places = self.places.borrow_mut();
        places.entry(trace.to_vec()).or_insert_with(|| self.look_up(trace)).clone()
    }
}

impl Executable {
    /// The innermost of these calls that is in the student's source.
    fn look_up(&self, trace: &[u64]) -> Option<Place> {
        trace.first()?;
        let tool = Tool::find("addr2line").or_else(|| Tool::find("llvm-addr2line"))?;
        let addresses = trace.iter().map(|address| format!("{address:#x}"));
        let arguments = ["-e".to_owned(), native::program_name()].into_iter().chain(addresses);
        let lines = tool.run(&self.settings, &self.folder, arguments).ok()?.ok()?;
        lines.lines().find_map(|line| {
            let (file, rest) = line.split_once(SOURCES)?.1.rsplit_once(':')?;
            let file = own_names(file);
            // An object may have been compiled from an identical copy in another folder.
            let namesakes =
                self.sources.iter().filter(|source| paths::name_of(source) == paths::name_of(&file));
            let file = namesakes.min_by_key(|source| **source != file)?.clone();
            Some(Place { file, line: rest.split(' ').next()?.parse().ok().filter(|line| *line > 0)? })
        })
    }
}

/// Moves what the C and C++ libraries print before they abort from the text into the failure.
fn take_report(printed: &mut String, failure: &mut Failure) {
    static EXCEPTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?:terminate called after throwing an instance of '(?<gnu>.*)'(?:\s+what\(\):)?",
            r"|libc\+\+abi.*: terminating (?:with|due to) uncaught exception of type (?<llvm>\S+?)(?:: |\n))",
            r"(?<message>(?s:.*))\z",
        ))
        .unwrap()
    });
    static ASSERTION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"(?:program: (?<file>.+?):(?<line>\d+): .*Assertion [`'](?<gnu>.*)' failed\.",
            r"|Assertion failed!\s+Program: .*\s+File: .*\s+Expression: (?<mingw>.*)",
            r"|Assertion failed: (?<other>.*?), (?:function|file) .*)\s*\z",
        ))
        .unwrap()
    });
    static LAST_WORDS: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(concat!(
            r"((?:(?:free|malloc|realloc|munmap_chunk)\(\): |double free or |corrupted (?:size|double)|\*\*\* .* detected ",
            r"|Fatal glibc error|pure virtual method called\s+terminate|terminate called ).*)\s*\z",
        ))
        .unwrap()
    });
    let quoted = |text: &str| text::safe_line(&text::clip(text.trim(), 200));
    let report_at = if let Some(found) = EXCEPTION.captures(printed) {
        let name = found.name("gnu").or(found.name("llvm")).map_or("", |name| name.as_str());
        let message = Some(quoted(&found["message"])).filter(|message| !message.is_empty());
        if name == "std::bad_alloc" {
            failure.kind = FailureKind::Overrun;
            failure.what = native::OUT_OF_MEMORY.to_owned();
        } else {
            let message = message.map_or_else(String::new, |message| format!(" ({message})"));
            failure.what = format!("crashed with an uncaught {}{message}", quoted(name));
        }
        found.get_match().start()
    } else if let Some(found) = ASSERTION.captures(printed) {
        let claim = ["gnu", "mingw", "other"]
            .iter()
            .find_map(|library| found.name(library))
            .map_or("", |claim| claim.as_str());
        failure.what = format!("crashed on a failed assertion ({})", quoted(claim));
        let file = found.name("file").and_then(|file| file.as_str().strip_prefix(SOURCES));
        if let (None, Some(file)) = (&failure.place, file) {
            failure.place = found["line"].parse().ok().map(|line| Place { file: own_names(file), line });
        }
        found.get_match().start()
    } else if let Some(found) = LAST_WORDS.captures(printed) {
        failure.what = format!("crashed ({})", quoted(&found[1]));
        found.get_match().start()
    } else {
        return;
    };
    printed.truncate(report_at);
}
