//! How a turn ended, and whose fault that is.

use super::limits::{Allowance, Overrun};
use super::{Command, Role, scratch};
use crate::model::program::{End, Failure, FailureKind};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::sync::LazyLock;
use std::time::Duration;

pub struct Report {
    pub output: Vec<u8>,
    pub outcome: Outcome,
    /// How long the turn was seen to be busy or blocked.
    pub time: Duration,
    /// Only its silence says that the child waits.
    pub is_guess: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Waiting,
    Exited(i32),
    Crashed {
        what: String,
        trace: Vec<u64>,
    },
    Overran(Overrun),
    /// The grader or its machine is to blame.
    Fault(String),
}

pub const STACK_OVERFLOW: &str = "crashed by running out of stack space, as endless recursion does";
const DISK_FULL: &str = "the disk that holds the temporary folder is full";

impl Outcome {
    /// `is_own` says that the program sent that signal itself.
    #[cfg(unix)]
    pub fn of_signal(signal: i32, is_own: bool) -> Self {
        let what = match signal {
            libc::SIGXFSZ => return Self::Overran(Overrun::FileSize),
            libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP | libc::SIGQUIT if !is_own => {
                return Self::Fault(format!("it was killed from outside, by signal {signal}"));
            }
            libc::SIGSEGV => "crashed with a segmentation fault".to_owned(),
            libc::SIGBUS => "crashed with a bus error".to_owned(),
            libc::SIGFPE => "crashed with an arithmetic error, such as a division by zero".to_owned(),
            libc::SIGILL | libc::SIGTRAP => "crashed on an illegal instruction".to_owned(),
            libc::SIGABRT => "aborted".to_owned(),
            _ => format!("was ended by signal {signal}"),
        };
        Self::Crashed { what, trace: Vec::new() }
    }

    pub fn end(&self, command: &Command) -> Option<End> {
        match self {
            Self::Waiting | Self::Fault(_) => None,
            Self::Exited(status) => Some(End::Exited(*status)),
            Self::Crashed { what, .. } => {
                Some(End::Failed(Failure { kind: FailureKind::Crash, what: what.clone(), place: None }))
            }
            Self::Overran(overrun) => Some(End::Failed(overrun.failure(command))),
        }
    }

    /// What is wrong with the machine, if this outcome cannot be held against the student.
    pub fn fault(&self, command: &Command, output: &str) -> Option<String> {
        match self {
            Self::Fault(fault) => return Some(fault.clone()),
            Self::Overran(_) => return None,
            _ => {}
        }
        let has_less_than = |bytes| scratch::free_space(&command.folder).is_some_and(|free| free < bytes);
        // A write that failed in silence, as of a high score, may change what is printed later.
        if has_less_than(16 << 10) {
            return Some(DISK_FULL.to_owned());
        }
        if matches!(self, Self::Waiting | Self::Exited(0)) {
            return None;
        }
        // A compiler removes what it could not finish, so the disk has some room again by now.
        let is_short =
            output.contains("No space left on device") && has_less_than(Allowance::of(command).files);
        if is_short || (command.role == Role::Compiler && output.contains("Disk quota exceeded")) {
            return Some(DISK_FULL.to_owned());
        }
        (command.role == Role::Compiler && tells_of_killed_helper(output))
            .then(|| "one of its processes was killed from outside".to_owned())
    }
}

/// Only its parent sees how a compiler's own child died. These are the ways that the parents say it.
fn tells_of_killed_helper(output: &str) -> bool {
    static REPORT: LazyLock<Regex> = LazyLock::new(|| {
        let ways = [
            r"[\w.+-]+: [a-z ]+: (Killed|Terminated|Interrupt|Hangup)( signal terminated program| \(program)",
            r"collect2: [a-z ]+: \S+ terminated with signal (1|2|9|15) ",
            r"[\w.+-]+: error: unable to execute command: (Killed|Terminated)",
            r"(error: linking with| *process didn't exit successfully:) .*signal: (1|2|9|15)[, ]",
        ];
        Regex::new(&format!("(?m-u:^)(?:{})", ways.join("|"))).expect("the pattern is valid")
    });
    REPORT.is_match(output)
}

#[cfg(test)]
mod tests {
    use super::tells_of_killed_helper;

    #[test]
    fn a_killed_helper_is_told_from_a_students_error() {
        for killed in [
            "g++: fatal error: Killed signal terminated program cc1plus\ncompilation terminated.",
            "collect2: fatal error: ld terminated with signal 9 [Killed]",
            "error: linking with `cc` failed: signal: 15 (SIGTERM)",
            "Caused by:\n  process didn't exit successfully: `rustc main.rs` (signal: 9, SIGKILL: kill)",
        ] {
            assert!(tells_of_killed_helper(killed), "{killed}");
        }
        for own in [
            "a.cpp:1:2: error: #error g++: fatal error: Killed signal terminated program cc1plus",
            "  process didn't exit successfully: `build-script-build` (signal: 11, SIGSEGV: invalid memory)",
        ] {
            assert!(!tells_of_killed_helper(own), "{own}");
        }
    }
}
