//! A built Rust program, and what its last words say about a crash.

use super::diagnostics::own_path;
use crate::common::text;
use crate::language::launched::Runtime;
use crate::language::native;
use crate::model::program::{End, Failure, FailureKind, Place, Start, Turn};
use crate::process::{Command, Scratch};
use regex::Regex;
use std::path::PathBuf;
use std::sync::LazyLock;

/// The exit status after a panic on the main thread.
const PANIC: i32 = 101;

pub struct Executable {
    pub folder: Scratch,
    pub program: PathBuf,
    /// The folder that the paths in a panic start from.
    pub package: String,
    pub sources: Vec<String>,
}

impl Runtime for Executable {
    fn command(&self, start: &Start) -> Command {
        native::command(&self.program, vec![self.folder.path().to_owned()], start)
    }

    fn read_crash(&self, turn: &mut Turn) {
        static REPORT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!(
                r"\n?thread '.*' (?:\(\d+\) )?(?:panicked at (?<file>.+):(?<line>\d+):\d+:\n(?<message>.*)|has overflowed its stack)",
                r"|(?<memory>memory allocation of \d+ bytes failed)",
            ))
            .unwrap()
        });
        let has_crashed = match &turn.end {
            Some(End::Failed(failure)) => matches!(failure.kind, FailureKind::Crash | FailureKind::Overrun),
            end => *end == Some(End::Exited(PANIC)),
        };
        let Some(report) = REPORT.captures(&turn.text).filter(|_| has_crashed) else { return };
        let (kind, what) = match (report.name("message"), report.name("memory")) {
            (Some(message), _) => (
                FailureKind::Crash,
                format!("crashed with a panic ({})", text::safe_line(&text::clip(message.as_str(), 200))),
            ),
            (_, Some(_)) => (FailureKind::Overrun, native::OUT_OF_MEMORY.to_owned()),
            _ => (FailureKind::Crash, "crashed: its calls nested until the stack overflowed".to_owned()),
        };
        let file = report.name("file").and_then(|file| own_path(file.as_str(), &self.package));
        let file = file.filter(|file| self.sources.contains(file));
        let place = file.and_then(|file| Some(Place { file, line: report["line"].parse().ok()? }));
        turn.end = Some(End::Failed(Failure { kind, what, place }));
        turn.text.truncate(report.get_match().start());
    }
}
