//! A built submission as a [`Program`]: a new process for each run, in a folder that holds only what it is given.

use super::BuildSettings;
use crate::common::error::Result;
use crate::common::files::Files;
use crate::model::program::{End, Place, Program, Session, Start, Turn};
use crate::process::{Child, Command, ForkServer, Launcher, Role, Scratch};
use std::cell::{Cell, RefCell};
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

/// A probe has a few runs open at once, and scenarios may each have arguments of their own.
const MOST_SPARE_SERVERS: usize = 4;

pub struct Launched<R> {
    settings: BuildSettings,
    data: Files,
    runtime: R,
    forks: Cell<bool>,
    /// The latest last.
    spare: RefCell<Vec<Spare>>,
}

/// What a fork server is bound to: the run's arguments, and whether its input is given whole.
type Invocation = (Vec<String>, bool);

struct Spare {
    invocation: Invocation,
    // Before the folder, so that the process has ended when its folder is removed.
    server: ForkServer,
    folder: Scratch,
}

impl<R: Runtime> Launched<R> {
    /// `data` holds the project's data files. The runtime should own the folder that the build is in.
    pub fn new(settings: &BuildSettings, data: &Files, runtime: R) -> Self {
        let (forks, spare) = Default::default();
        Self { settings: settings.clone(), data: data.clone(), runtime, forks, spare }
    }

    /// The same for a native program, where each run is a copy of one that was loaded and isolated before.
    pub fn forking(self) -> Self {
        Self { forks: Cell::new(true), ..self }
    }

    fn launch(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        let (given, launcher) = (working_files(&self.data, start), &self.settings.launcher);
        let invocation = (start.arguments.clone(), start.input.is_some());
        let (server, folder) =
            match self.take_spare(&invocation).filter(|spare| spare.folder.refill(&given).is_ok()) {
                Some(Spare { server, folder, .. }) => (Some(server), folder),
                None => (None, launcher.scratch(&given)?),
            };
        let mut command = self.runtime.command(start);
        command.arguments.extend(start.arguments.iter().map(OsString::from));
        command.folder = folder.path().to_owned();
        command.role = Role::Student;
        command.limits = self.settings.limits.clone();
        command.input = start.input.clone();
        command.cut_short_after = start.cut_short_after;
        command.forks = self.forks.get();
        let (child, opening) =
            server.map_or_else(|| launcher.spawn(&command), |server| server.spawn(&command))?;
        let running = Running { program: self, invocation, given, process: Some((child, folder)) };
        let opening = running.read(opening);
        Ok((Box::new(running), opening))
    }

    fn take_spare(&self, invocation: &Invocation) -> Option<Spare> {
        let mut spare = self.spare.borrow_mut();
        let index = spare.iter().rposition(|spare| self.forks.get() && spare.invocation == *invocation)?;
        Some(spare.remove(index))
    }
}

impl<R: Runtime> Program for Launched<R> {
    fn start(&self, start: &Start) -> Result<(Box<dyn Session + '_>, Turn)> {
        // No failure rests on a shortcut.
        self.launch(start)
            .or_else(|error| if self.forks.replace(false) { self.launch(start) } else { Err(error) })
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

struct Running<'a, R> {
    program: &'a Launched<R>,
    invocation: Invocation,
    given: Files,
    /// Taken only when the run is over.
    process: Option<(Child, Scratch)>,
}

impl<R> Running<'_, R> {
    fn child(&self) -> &Child {
        &self.process.as_ref().expect("a run keeps its process until it is over").0
    }

    /// Ends the run, looks at its folder, and keeps its fork server for another.
    fn end<T>(&mut self, look: impl FnOnce(&Scratch, &Files) -> T) -> Option<T> {
        let (child, folder) = self.process.take()?;
        let server = child.stop();
        let seen = look(&folder, &self.given);
        let mut spare = self.program.spare.borrow_mut();
        spare.extend(server.map(|server| Spare { invocation: self.invocation.clone(), server, folder }));
        if spare.len() > MOST_SPARE_SERVERS {
            spare.remove(0);
        }
        Some(seen)
    }
}

impl<R: Runtime> Running<'_, R> {
    fn play(&mut self, turn: impl FnOnce(&mut Child) -> Result<Turn>) -> Result<Turn> {
        let turn = turn(&mut self.process.as_mut().expect("a run keeps its process until it is over").0)?;
        Ok(self.read(turn))
    }

    fn read(&self, mut turn: Turn) -> Turn {
        if let Some(End::Failed(failure)) = &mut turn.end {
            failure.place = self.program.runtime.locate(self.child().crash_trace());
        }
        if turn.end.is_some() {
            self.program.runtime.read_crash(&mut turn);
        }
        turn
    }
}

impl<R: Runtime> Session for Running<'_, R> {
    fn send(&mut self, line: &str) -> Result<Turn> {
        self.play(|child| child.send(line))
    }

    fn close_input(&mut self) -> Result<Turn> {
        self.play(Child::close_input)
    }

    fn last_turn_time(&self) -> Duration {
        self.child().last_turn_time()
    }

    fn was_turn_guessed(&self) -> bool {
        self.child().was_turn_guessed()
    }

    fn finish(mut self: Box<Self>) -> Result<Files> {
        self.end(Scratch::changes).expect("a run is finished once")
    }
}

impl<R> Drop for Running<'_, R> {
    fn drop(&mut self) {
        self.end(|_, _| ());
    }
}
