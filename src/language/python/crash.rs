//! Turns the host's report of an uncaught exception into a failure in plain words.

use super::interpreter::Release;
use super::later;
use crate::language::wire::{self, Report};
use crate::process::{Command, Limits, Overrun, Role};
use crate::program::{Failure, FailureKind, Place};
use crate::text;
use regex::Regex;
use std::sync::LazyLock;

struct Raised<'a> {
    name: &'a str,
    message: &'a str,
    /// A module that could not be imported, or a file that was sought above the working folder.
    missed: &'a str,
}

pub fn failure(reports: &[Report], release: Release, limits: &Limits) -> Option<Failure> {
    if wire::find(reports, "overslept").is_some() {
        return Some(overrun(Overrun::Sleep, limits));
    }
    let [name, message, place, missed] = wire::find(reports, "crash")?.fields.as_slice() else { return None };
    let raised = Raised { name, message, missed };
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
        let is_toolkit = |name: &&str| self.message.contains(name);
        Some(match self.name {
            "TclError" => "needs a display, which grading does not provide".to_owned(),
            "ImportError" if ["libtk", "libtcl", "tkinter"].iter().any(is_toolkit) => {
                "needs a display, which grading does not provide".to_owned()
            }
            "ModuleNotFoundError" => format!("needs the module `{missed}`, which is not installed here"),
            _ if !missed.is_empty() => {
                format!("looks for {missed} above its own folder, where grading has nothing")
            }
            _ => {
                let (owner, name) = self.unknown_name()?;
                let needed = later::release_of_name(owner, name).filter(|needed| *needed > release)?;
                format!(
                    "uses `{owner}.{name}`, which needs Python 3.{needed} or later, and this is 3.{release}"
                )
            }
        })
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
