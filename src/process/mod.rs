//! Starts every child process: isolation, limits and turn detection.

use crate::error::Result;
use crate::files::Files;
use crate::program::{End, Session, Turn};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// The `[limits]` of a spec.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    Compiler,
    Student,
}

#[derive(Clone, Debug, Default)]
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
    /// Preloads the shim that gives a native program virtual time and seeded entropy.
    pub pin: Option<Pin>,
}

#[derive(Clone, Copy, Debug)]
pub struct Pin {
    pub seed: u64,
    /// Also seeds `rand` where the program does not.
    pub force: bool,
}

/// A command that ran to its end with no input.
pub struct Finished {
    pub output: String,
    pub end: End,
}

/// Cheap to clone, and shared between threads.
#[derive(Clone)]
pub struct Launcher {}

/// A private folder that is removed when dropped, or when the grader dies.
pub struct Scratch {}

/// A process that is played turn by turn. Dropping it ends it and all that it started.
pub struct Child {}

impl Launcher {
    /// With `isolate`, children are isolated where this machine allows it: see `is_isolated`.
    pub fn new(isolate: bool) -> Result<Self> {
        todo!()
    }
    pub fn is_isolated(&self) -> bool {
        todo!()
    }
    /// Whether `Command::pin` has any effect here.
    pub fn can_pin(&self) -> bool {
        todo!()
    }
    /// A new private folder that holds these files.
    pub fn scratch(&self, files: &Files) -> Result<Scratch> {
        todo!()
    }
    /// Runs a command to its end. One that is killed from outside, or meets a full disk, is an `Err`.
    pub fn run(&self, command: &Command) -> Result<Finished> {
        todo!()
    }
    /// Starts a command and reads up to its first wait.
    pub fn spawn(&self, command: &Command) -> Result<(Child, Turn)> {
        todo!()
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        todo!()
    }
    /// The regular files now here that are new or differ from `before`.
    pub fn changes(&self, before: &Files) -> Result<Files> {
        todo!()
    }
}

impl Child {
    pub fn send(&mut self, line: &str) -> Result<Turn> {
        todo!()
    }
    pub fn close_input(&mut self) -> Result<Turn> {
        todo!()
    }
    /// Starts the limits' counts again, for a process that serves one game after another.
    pub fn renew_limits(&mut self) {
        todo!()
    }
}

/// Never returns if this process was started as one of the launcher's own helpers.
pub fn serve_if_helper() {}
