//! Turns the host's report of an uncaught exception into a failure in plain words.

use super::diagnostics::OwnNames;
use crate::common::text;
use crate::language::wire::{self, Report};
use crate::model::program::{Failure, FailureKind, Place};
use crate::process::{Command, Limits, Overrun, Role};

const MISFITS: &[&str] = &[
    "AbstractMethodError",
    "ClassFormatError",
    "ClassNotFoundException",
    "IllegalAccessError",
    "IncompatibleClassChangeError",
    "NoClassDefFoundError",
    "NoSuchFieldError",
    "NoSuchMethodError",
    "UnsupportedClassVersionError",
    "VerifyError",
];

/// An exception, or one of its causes.
struct Thrown<'a> {
    /// Without its package.
    name: &'a str,
    message: &'a str,
    /// The class that threw it.
    origin: &'a str,
    /// The student's frames as `unit:line`, the innermost first.
    frames: &'a [String],
}

pub fn failure(reports: &[Report], own_names: &OwnNames, limits: &Limits) -> Option<Failure> {
    if wire::find(reports, "overslept").is_some() {
        return Some(overrun(Overrun::Sleep, limits));
    }
    let last_crash = reports.iter().rposition(|report| report.subject == "crash")?;
    let chain: Vec<Thrown> = reports[last_crash + 1..].iter().map_while(Thrown::read).collect();
    let cause = chain.iter().find_map(|thrown| thrown.beyond_the_code(limits));
    let failure = cause.or_else(|| of_the_host(&chain)).unwrap_or_else(|| {
        // The innermost cause is the mistake; what wraps it only passed it on.
        let what = chain.last().map_or_else(|| "crashed".to_owned(), Thrown::describe);
        Failure { kind: FailureKind::Crash, what, place: None }
    });
    let place = chain.iter().rev().flat_map(|thrown| thrown.frames).find_map(|frame| {
        let (unit, line) = frame.rsplit_once(':')?;
        Some(Place { file: own_names.get(unit)?.clone(), line: line.parse().ok()? })
    });
    Some(Failure { place, ..failure })
}

/// An exception that none of the student's code was running for.
fn of_the_host(chain: &[Thrown]) -> Option<Failure> {
    let thrown = chain.last().filter(|_| chain.iter().all(|thrown| thrown.frames.is_empty()))?;
    let (kind, what) = match thrown.name {
        "InstantiationException" => {
            let why = "`main` is not static, and its class cannot be made without arguments";
            (FailureKind::Crash, format!("could not start, because {why}"))
        }
        // A stack trace holds only so many calls.
        "StackOverflowError" => return None,
        _ => (
            FailureKind::Surroundings,
            format!("could not be run by the grader, which {}", thrown.describe()),
        ),
    };
    Some(Failure { kind, what, place: None })
}

fn overrun(limit: Overrun, limits: &Limits) -> Failure {
    limit.failure(&Command { role: Role::Student, limits: limits.clone(), ..Command::default() })
}

impl<'a> Thrown<'a> {
    fn read(report: &'a Report) -> Option<Self> {
        let [class, message, origin, frames @ ..] = report.fields.as_slice() else { return None };
        Some(Self { name: class.rsplit(['.', '$']).next()?, message, origin, frames })
    }

    /// A limit or the grader's surroundings, if one of them is the cause.
    fn beyond_the_code(&self, limits: &Limits) -> Option<Failure> {
        let surroundings = |need: &str| Failure {
            kind: FailureKind::Surroundings,
            what: format!("{need}, which grading does not provide"),
            place: None,
        };
        Some(match self.name {
            "OutOfMemoryError" if self.message.contains("native thread") => {
                overrun(Overrun::Processes, limits)
            }
            "OutOfMemoryError" => overrun(Overrun::Memory, limits),
            "HeadlessException" | "AWTError" => surroundings("needs a display"),
            // Classes that were compiled together fit, so the misfit is with a stand-in or a library.
            name if MISFITS.contains(&name) && !self.message.starts_with("Could not initialize") => {
                let part = self.message.replace("mazegrade.host.", "");
                let part = text::safe_line(&text::clip(&part, 120));
                surroundings(&format!("needs a part of Java or of a library ({part})"))
            }
            "UnknownHostException" | "SocketException" | "ConnectException" => {
                surroundings("needs a network")
            }
            "UnsatisfiedLinkError" => surroundings("needs a display or a native library"),
            "IOException" if self.message.starts_with("Cannot run program") => {
                surroundings("needs another program")
            }
            _ if self.origin.starts_with("javax.sound.")
                || self.origin.starts_with("com.sun.media.sound.") =>
            {
                surroundings("needs a sound device")
            }
            _ => return None,
        })
    }

    fn describe(&self) -> String {
        let name = text::safe_line(&text::clip(self.name, 80));
        match self.message.trim().trim_end_matches('.') {
            "" => format!("crashed with {name}"),
            message => format!("crashed with {name} ({})", text::safe_line(&text::clip(message, 200))),
        }
    }
}
