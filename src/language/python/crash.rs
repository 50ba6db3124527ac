//! Turns the host's report of an uncaught exception into a failure in plain words.

use super::interpreter::Release;
use super::later;
use crate::common::text;
use crate::language::wire::{self, Report};
use crate::model::program::{Failure, FailureKind, Place};
use crate::process::{Command, Limits, Overrun, Role};
use regex::Regex;
use std::sync::LazyLock;

/// Standard modules that hold other names on Windows or macOS.
const SYSTEM_MODULES: [&str; 5] = ["ctypes", "os", "signal", "socket", "subprocess"];

struct Raised<'a> {
    name: &'a str,
    message: &'a str,
    /// The kind of thing that the host found missing, if any, and its name.
    lack: &'a str,
    missed: &'a str,
}

pub fn failure(reports: &[Report], release: Release, limits: &Limits) -> Option<Failure> {
    if wire::find(reports, "overslept").is_some() {
        return Some(overrun(Overrun::Sleep, limits));
    }
    let [name, message, place, lack, missed] = wire::find(reports, "crash")?.fields.as_slice() else {
        return None;
    };
    let raised = Raised { name, message, lack, missed };
    let place = place
        .rsplit_once(':')
        .and_then(|(file, line)| Some(Place { file: text::safe_line(file), line: line.parse().ok()? }));
    let (kind, what) = match (raised.limit(), raised.need(release)) {
        (Some(limit), _) => return Some(Failure { place, ..overrun(limit, limits) }),
        (None, Some(need)) => (FailureKind::Surroundings, need),
        (None, None) => (FailureKind::Crash, raised.describe()),
    };
    Some(Failure { kind, what: text::safe_line(&what), place })
}

fn overrun(limit: Overrun, limits: &Limits) -> Failure {
    limit.failure(&Command { role: Role::Student, limits: limits.clone(), ..Command::default() })
}

impl Raised<'_> {
    fn limit(&self) -> Option<Overrun> {
        match self.name {
            "MemoryError" => Some(Overrun::Memory),
            "RuntimeError" if self.message == "can't start new thread" => Some(Overrun::Processes),
            "OSError" if self.message.contains("File too large") => Some(Overrun::FileSize),
            _ => None,
        }
    }

    /// What the student's machine had and this one lacks, if that is the cause.
    fn need(&self, release: Release) -> Option<String> {
        let missed = text::clip(self.missed, 80);
        let has_any = |words: &[&str]| words.iter().any(|word| self.message.contains(word));
        let unprovided = |what: &str| format!("needs {what}, which grading does not provide");
        Some(match (self.name, self.lack) {
            ("TclError", _) => unprovided("a display"),
            ("ImportError" | "ModuleNotFoundError", _) if has_any(&["libtk", "libtcl", "tkinter"]) => {
                unprovided("a display")
            }
            ("Error", _) if has_any(&["locale"]) => unprovided("a locale other than US English"),
            ("UnicodeDecodeError", _) if has_any(&["'utf-8'"]) => {
                "reads a file that is not UTF-8, as Python on Windows may without being told".to_owned()
            }
            (_, "module") => format!("needs the module `{missed}`, which is not installed here"),
            (_, "program") => unprovided(&format!("the program `{missed}`")),
            (_, "file") => format!("looks for {missed} where grading does not keep it"),
            (_, "system") => {
                unprovided(&format!("something of its machine ({})", text::clip(self.message, 120)))
            }
            _ => self.need_of_name(release)?,
        })
    }

    /// For a name that a later Python has, or that of another system may have.
    fn need_of_name(&self, release: Release) -> Option<String> {
        let (owner, name) = self.unknown_name()?;
        match later::release_of_name(owner, name).filter(|needed| *needed > release) {
            Some(needed) => Some(format!(
                "uses `{owner}.{name}`, which needs Python 3.{needed} or later, and this is 3.{release}"
            )),
            None => SYSTEM_MODULES.contains(&owner).then(|| {
                format!(
                    "uses `{owner}.{}`, which is misspelt or exists only on another system",
                    text::clip(name, 80)
                )
            }),
        }
    }

    /// The module or type, and the name that it was found not to have.
    fn unknown_name(&self) -> Option<(&str, &str)> {
        static MISSING: LazyLock<Regex> = LazyLock::new(|| {
            let attribute = r"'(?<owner>[\w.]+)'(?: object)? has no attribute '(?<name>\w+)'";
            let import = r"cannot import name '(?<member>\w+)' from '(?<module>[\w.]+)'";
            Regex::new(&format!("{attribute}|{import}")).unwrap()
        });
        let found = MISSING.captures(self.message)?;
        let either = |one, other| Some(found.name(one).or(found.name(other))?.as_str());
        Some((either("owner", "module")?, either("name", "member")?))
    }

    fn describe(&self) -> String {
        let name = text::clip(self.name, 80);
        match self.message.trim().trim_end_matches('.') {
            "" => format!("crashed with {name}"),
            message => format!("crashed with {name} ({})", text::clip(message, 200)),
        }
    }
}
