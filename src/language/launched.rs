//! A built submission as a [`Program`]: a new process in a new folder for each run.

use super::BuildSettings;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Place, Program, Session, Start, Turn};
use crate::process::{Child, Command, Launcher, Role, Scratch};
use std::ffi::OsString;
use std::time::Duration;

/// What a language knows about running what it built.
pub trait Runtime {
    /// The command that starts a run. Its folder, role and limits are filled in for it, and the
    /// run's own arguments are appended.
    fn command(&self, start: &Start) -> Command;

    /// Sees the turn on which a run ended. If that holds a crash report, takes the report out of
    /// the text and makes the end a `Failure` that says what it said.
    fn read_crash(&self, turn: &mut Turn);

    /// The student's line, given the addresses of the calls that led to a crash.
    fn locate(&self, _trace: &[u64]) -> Option<Place> {
        None
    }

    fn takes_seed(&self, launcher: &Launcher) -> bool {
        launcher.pins(&self.command(&Start::default()))
    }
}

pub struct Launched<R> {
    settings: BuildSettings,
    data: Files,
    runtime: R,
}

impl<R: Runtime> Launched<R> {
    /// `data` holds the project's data files. The runtime should own the folder that the build is in.
    pub fn new(settings: &BuildSettings, data: &Files, runtime: R) -> Self {
        Self { settings: settings.clone(), data: data.clone(), runtime }
    }
}

impl<R: Runtime> Program for Launched<R> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let given = working_files(&self.data, start);
        let folder = self.settings.launcher.scratch(&given)?;
        let mut command = self.runtime.command(start);
        command.arguments.extend(start.arguments.iter().map(OsString::from));
        command.folder = folder.path().to_owned();
        command.role = Role::Student;
        command.limits = self.settings.limits.clone();
        command.input = start.input.clone();
        command.cut_short_after = start.cut_short_after;
        let (child, opening) = self.settings.launcher.spawn(&command)?;
        let running = Running { child, folder, given, runtime: &self.runtime };
        let opening = running.read(opening);
        Ok((Box::new(running), opening))
    }

    fn takes_seed(&self) -> bool {
        self.runtime.takes_seed(&self.settings.launcher)
    }
}

/// What a run finds in its working folder.
pub fn working_files(data: &Files, start: &Start) -> Files {
    let mut files = if start.without_own_files { Files::new() } else { data.clone() };
    let is_inside =
        |inner: &str, outer: &str| inner.strip_prefix(outer).is_some_and(|rest| rest.starts_with('/'));
    // A name cannot be both a file and a folder.
    files.retain(|own, _| !start.files.keys().any(|given| is_inside(own, given) || is_inside(given, own)));
    files.extend(start.files.clone());
    files
}

struct Running<'a> {
    // Before the folder, so that the process has ended when its folder is removed.
    child: Child,
    folder: Scratch,
    given: Files,
    runtime: &'a dyn Runtime,
}

impl Running<'_> {
    fn read(&self, mut turn: Turn) -> Turn {
        if let Some(End::Failed(failure)) = &mut turn.end {
            failure.place = self.runtime.locate(self.child.crash_trace());
        }
        if turn.end.is_some() {
            self.runtime.read_crash(&mut turn);
        }
        turn
    }
}

impl Session for Running<'_> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        let turn = self.child.send(line)?;
        Ok(self.read(turn))
    }

    fn close_input(&mut self) -> Result<Turn> {
        let turn = self.child.close_input()?;
        Ok(self.read(turn))
    }

    fn last_turn_time(&self) -> Duration {
        self.child.last_turn_time()
    }

    fn was_turn_guessed(&self) -> bool {
        self.child.was_turn_guessed()
    }

    fn finish(self: Box<Self>) -> Result<Files> {
        let Self { child, folder, given, .. } = *self;
        drop(child);
        folder.changes(&given)
    }
}
