//! Starts every child process: isolation, limits and turn detection.
//!
//! There are two ways to run a child. `linux` supervises it through the kernel, and `portable` works
//! on any system, with no isolation. What they share is beside this file.

// The one part of the crate that talks to the operating system directly.
#![allow(unsafe_code)]
// Some of what the two share has a use only where children are supervised.
#![cfg_attr(not(supervised), allow(dead_code))]

mod environment;
mod limits;
pub mod linked_shim;
#[cfg(supervised)]
mod linux;
mod outcome;
mod pin;
mod portable;
mod progress;
mod scratch;
#[cfg(all(test, supervised))]
mod tests;

pub use limits::{Limits, Overrun};
pub use pin::Pin;
pub use progress::Progress;
pub use scratch::Scratch;

use crate::common::error::{Context, Result, bail};
use crate::common::files::Files;
use crate::common::parallel::lock;
use crate::common::text;
use crate::model::program::{End, FailureKind, Turn};
use limits::TurnLimits;
use outcome::{Outcome, Report};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Whether compilers and programs run on Windows here.
pub const ON_WINDOWS: bool = cfg!(windows);

/// Set for a copy of this program that serves a launcher, to the name of its backend.
const HELPER_VARIABLE: &str = "MAZEGRADE_HELPER";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Compiler,
    Student,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Command {
    pub program: PathBuf,
    pub arguments: Vec<OsString>,
    /// Added to a clean environment.
    pub environment: Vec<(String, OsString)>,
    /// The working folder, and the only place that it may write.
    pub folder: PathBuf,
    /// What it may read and run besides that folder and the system's own programs and libraries.
    pub readable: Vec<PathBuf>,
    /// Which of the limits apply.
    pub role: Role,
    pub limits: Limits,
    /// The whole of stdin, given at once and then ended, so that the first turn is the whole run.
    pub input: Option<String>,
    /// Ends a turn that is busy or blocked for this long as if it had reached its limit.
    pub cut_short_after: Option<Duration>,
    /// Lifts the cap on memory that is only reserved, as a sanitizer needs. The limit on memory in use stays.
    pub reserves_address_space: bool,
    /// Has the shim give a native program virtual time and seeded entropy.
    pub pin: Option<Pin>,
    /// Has the shim record where a fatal signal struck: see `Child::crash_trace`.
    pub trace_crashes: bool,
    /// Runs a copy of a native program that has a `pin`, and keeps the original: see `Child::stop`.
    /// Only where `Launcher::can_fork`. The start fails if the program does not load the shim.
    pub forks: bool,
    /// How the names begin of a runtime's own threads, which may work on while the program waits.
    pub service_threads: Vec<String>,
    /// What it prints just before each wait, which spares the portable path its guess. No turn holds it.
    #[serde(skip)]
    pub wait_marker: Option<&'static str>,
}

/// A command that ran to its end with no input.
pub struct Finished {
    pub output: String,
    pub end: End,
}

/// One thing that a launcher can or cannot do on this machine.
#[derive(Clone, Debug)]
pub struct Ability {
    pub name: &'static str,
    pub present: bool,
    /// How it is done, or what happens without it and how to get it.
    pub detail: String,
}

/// Cheap to clone, and shared between threads.
#[derive(Clone)]
pub struct Launcher {
    backend: Arc<dyn Backend>,
    stalled_tools: Arc<AtomicUsize>,
    progress: Arc<Mutex<Progress>>,
}

/// A process that is played turn by turn. Dropping it ends it and all that it started.
pub struct Child {
    process: Box<dyn Process>,
    command: Command,
    renew: bool,
    end: Option<End>,
    last_turn_time: Duration,
    was_turn_guessed: bool,
    crash_trace: Vec<u64>,
    /// Dropped last, since the backend outlives its processes.
    launcher: Launcher,
}

/// A program that is loaded and isolated, and waits to be copied for another run.
pub struct ForkServer {
    process: Box<dyn Process>,
    launcher: Launcher,
}

/// A way to run children. It owns a temporary folder, which goes when it does or the grader dies.
trait Backend: Send + Sync {
    fn root(&self) -> &Path;
    fn is_isolated(&self) -> bool;
    fn can_pin(&self) -> bool;
    fn can_fork(&self) -> bool {
        false
    }
    fn pins(&self, command: &Command) -> bool;
    fn abilities(&self) -> Vec<Ability>;
    /// Starts a command and reports its first turn. Without `has_input` nothing is typed, so that turn is its whole run.
    fn start(&self, command: &Command, has_input: bool) -> Result<(Box<dyn Process>, Report)>;
}

trait Process: Send {
    /// Types the bytes, or ends the input for `None`, and reports the turn that follows.
    fn turn(&mut self, input: Option<&[u8]>, limits: TurnLimits) -> Result<Report>;

    /// Ends the run if there may be a fork server behind it, and returns whether one is left.
    fn stop(&mut self) -> bool {
        false
    }

    /// Begins a run once the last has been stopped.
    fn start(&mut self, _command: &Command, _has_input: bool) -> Result<Report> {
        bail!("it has no fork server")
    }
}

impl Launcher {
    /// With `isolate`, children are isolated where this machine allows it: see `is_isolated`.
    #[cfg_attr(not(supervised), expect(unused_variables))]
    pub fn new(isolate: bool) -> Result<Self> {
        #[cfg(supervised)]
        if std::env::var_os("MAZEGRADE_PORTABLE").is_none_or(|value| value != "1") {
            return Ok(Self::with(linux::Linux::new(isolate)?));
        }
        Self::portable()
    }

    /// The launcher of macOS and Windows, on any system.
    pub fn portable() -> Result<Self> {
        portable::Portable::new().map(Self::with)
    }

    fn with(backend: impl Backend + 'static) -> Self {
        Self { backend: Arc::new(backend), stalled_tools: Arc::default(), progress: Arc::default() }
    }

    pub fn is_isolated(&self) -> bool {
        self.backend.is_isolated()
    }

    /// Whether `Command::pin` has any effect here.
    pub fn can_pin(&self) -> bool {
        self.backend.can_pin()
    }

    /// Whether `Command::forks` may be set here.
    pub fn can_fork(&self) -> bool {
        self.backend.can_fork()
    }

    /// Whether `Command::pin` has an effect on this command. On Windows, that depends on how the program was built.
    pub fn pins(&self, command: &Command) -> bool {
        self.backend.pins(command)
    }

    pub fn progress(&self) -> Progress {
        *lock(&self.progress)
    }

    pub fn reset_progress(&self) {
        *lock(&self.progress) = Progress::default();
    }

    pub fn abilities(&self) -> Vec<Ability> {
        self.backend.abilities()
    }

    /// A new private folder that holds these files.
    pub fn scratch(&self, files: &Files) -> Result<Scratch> {
        Scratch::new(self, files)
    }

    /// Runs a command to its end. One that is killed from outside, or meets a full disk, is an `Err`.
    pub fn run(&self, command: &Command) -> Result<Finished> {
        let (_, turn) = self.start(command, false)?;
        if turn.failure().is_some_and(|failure| failure.kind == FailureKind::Stall) {
            self.stalled_tools.fetch_add(1, Ordering::Relaxed);
        }
        Ok(Finished { output: turn.text, end: turn.end.context("a command with no input waited for some")? })
    }

    /// How many of the commands given to `run` the wall clock has ended.
    pub fn stalled_tools(&self) -> usize {
        self.stalled_tools.load(Ordering::Relaxed)
    }

    /// Starts a command and reads up to its first wait.
    pub fn spawn(&self, command: &Command) -> Result<(Child, Turn)> {
        self.start(command, command.input.is_none())
    }

    fn start(&self, command: &Command, has_input: bool) -> Result<(Child, Turn)> {
        self.start_by(command, |command| self.backend.start(command, has_input))
    }

    fn start_by(
        &self,
        command: &Command,
        start: impl FnOnce(&Command) -> Result<(Box<dyn Process>, Report)>,
    ) -> Result<(Child, Turn)> {
        let environment = environment::complete(command, self.backend.root());
        let command = Command { environment, ..command.clone() };
        lock(&self.progress).begin_turn(command.role);
        let (process, report) = start(&command)?;
        let mut child = Child {
            process,
            command,
            renew: false,
            end: None,
            last_turn_time: Duration::ZERO,
            was_turn_guessed: false,
            crash_trace: Vec::new(),
            launcher: self.clone(),
        };
        let turn = child.take(report)?;
        Ok((child, turn))
    }
}

impl ForkServer {
    /// Like `Launcher::spawn`. Only the pin, the limit on a turn and the text of the input may differ from
    /// the first command's.
    pub fn spawn(self, command: &Command) -> Result<(Child, Turn)> {
        let Self { mut process, launcher } = self;
        launcher.start_by(command, |command| {
            let report = process.start(command, command.input.is_none())?;
            Ok((process, report))
        })
    }
}

impl Child {
    /// Ends the run and all that it started, as dropping it does, and returns its fork server if it has one.
    pub fn stop(self) -> Option<ForkServer> {
        let Self { mut process, command, launcher, .. } = self;
        if command.forks && process.stop() {
            return Some(ForkServer { process, launcher });
        }
        drop(process);
        None
    }

    pub fn send(&mut self, line: &str) -> Result<Turn> {
        self.turn(Some(format!("{line}\n").as_bytes()))
    }

    pub fn close_input(&mut self) -> Result<Turn> {
        self.turn(None)
    }

    /// Starts the count of a whole run's output again, for a process that serves one game after another.
    pub fn renew_limits(&mut self) {
        self.renew = true;
    }

    /// Replaces `Command::cut_short_after`, from the next turn on.
    pub fn cut_short_after(&mut self, time: Option<Duration>) {
        self.command.cut_short_after = time;
    }

    /// About how long the latest turn was busy or blocked. Time spent waiting for a CPU is no part of it,
    /// and a turn too quick to measure gives zero.
    pub fn last_turn_time(&self) -> Duration {
        self.last_turn_time
    }

    /// Whether only its silence said that the latest turn was over.
    pub fn was_turn_guessed(&self) -> bool {
        self.was_turn_guessed
    }

    /// Where a crash struck, with `Command::trace_crashes`: addresses in the executable's own file,
    /// as `addr2line` takes them, innermost first.
    pub fn crash_trace(&self) -> &[u64] {
        &self.crash_trace
    }

    fn turn(&mut self, input: Option<&[u8]>) -> Result<Turn> {
        if self.end.is_some() {
            self.last_turn_time = Duration::ZERO;
            return Ok(Turn { text: String::new(), end: self.end.clone() });
        }
        lock(&self.launcher.progress).begin_turn(self.command.role);
        let renew = std::mem::take(&mut self.renew);
        let report =
            self.process.turn(input, TurnLimits { renew, cut_short_after: self.command.cut_short_after })?;
        self.take(report)
    }

    fn take(&mut self, report: Report) -> Result<Turn> {
        lock(&self.launcher.progress).end_turn(self.command.role, &report);
        let mut text = text::from_console(&report.output);
        if let Some(marker) = self.command.wait_marker {
            text = text.replace(marker, "");
        }
        if ON_WINDOWS {
            text = text.replace("\r\n", "\n");
        }
        if let Some(fault) = report.outcome.fault(&self.command, &text) {
            bail!("cannot run {}: {fault}", self.command.program.display());
        }
        self.last_turn_time = report.time;
        self.was_turn_guessed = report.is_guess;
        self.end = report.outcome.end(&self.command);
        if let Outcome::Crashed { trace, .. } = report.outcome {
            self.crash_trace = trace;
        }
        Ok(Turn { text, end: self.end.clone() })
    }
}

/// Never returns if this process was started as one of the launcher's own helpers.
pub fn serve_if_helper() {
    match std::env::var(HELPER_VARIABLE).as_deref() {
        #[cfg(supervised)]
        Ok(linux::NAME) => linux::keep(),
        Ok(portable::NAME) => portable::keep(),
        Ok(portable::PROBE) => std::process::exit(0),
        _ => {}
    }
}

/// The unit tests' `main` is not ours, so there the helpers start before it.
#[cfg(test)]
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
static SERVE_BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn serve() {
        serve_if_helper();
    }
    serve
};
