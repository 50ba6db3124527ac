//! Finds Python, and makes the commands that run it.

use crate::common::error::{Result, bail};
use crate::common::files::Files;
use crate::language::native::Tool;
use crate::process::{Command, Launcher};
use serde::Deserialize;
use std::ffi::OsString;
use std::path::PathBuf;

/// The second number of a version, as 11 in `3.11.2`.
pub type Release = u32;

const OLDEST: Release = 9;

/// `py` is Windows' launcher. There `python3` may be only a link to the Microsoft Store.
const COMMANDS: [&str; 3] = ["python3", "python", "py"];

const HOW_TO_INSTALL: &str = "Install it (Debian, Ubuntu: `sudo apt install python3`; \
    macOS: `brew install python`; Windows: `winget install Python.Python.3.14`).";

/// The command on the path may be a version manager's script, or belong to a virtual environment.
const QUESTION: &str = "import json, os, site, sys; print(json.dumps(dict(\
    version=sys.version_info[:3], \
    program=os.path.realpath(getattr(sys, '_base_executable', sys.executable)), \
    standard=[os.path.realpath(path) for path in sys.path[1:] if path.startswith(sys.base_prefix)], \
    libraries=[os.path.realpath(path) for path in sys.path if path.endswith('-packages')])))";

/// What decides which Python the command on the path leads to, and where its libraries are.
const VARIABLES: [&str; 8] = [
    "PATH",
    "HOME",
    "USERPROFILE",
    "APPDATA",
    "LOCALAPPDATA",
    "PYENV_ROOT",
    "PYENV_VERSION",
    "PYTHONUSERBASE",
];

/// No `site`, no writing of bytecode, no buffer before stdout, no warnings, and UTF-8 on every system.
const OPTIONS: [&str; 7] = ["-S", "-B", "-u", "-W", "ignore", "-X", "utf8"];

#[derive(Clone, Deserialize)]
pub struct Interpreter {
    version: (u32, Release, u32),
    program: PathBuf,
    /// The folders of the standard library.
    standard: Vec<PathBuf>,
    /// The folders that `pip` installs into.
    libraries: Vec<PathBuf>,
    #[serde(skip)]
    readable: Vec<PathBuf>,
}

impl Interpreter {
    pub fn find() -> Result<Self> {
        let on_path = COMMANDS.into_iter().filter_map(|name| which::which_all(name).ok()).flatten();
        let mut too_old = None;
        for command in on_path {
            match Self::behind(command)? {
                Some(found) if found.version >= (3, OLDEST, 0) => return Ok(found),
                found => too_old = too_old.or(found),
            }
        }
        let found =
            too_old.map_or("no `python3` was found".to_owned(), |old| format!("this is {}", old.name()));
        bail!("Python submissions need Python 3.{OLDEST} or later, and {found}. {HOW_TO_INSTALL}")
    }

    /// Asks a command which interpreter it runs. No student's code is involved, so it is not isolated.
    fn behind(command: PathBuf) -> Result<Option<Self>> {
        let launcher = Launcher::new(false)?;
        let folder = launcher.scratch(&Files::new())?;
        let inherited = |name: &str| Some((name.to_owned(), std::env::var_os(name)?));
        let Ok(finished) = launcher.run(&Command {
            program: command,
            arguments: vec!["-c".into(), QUESTION.into()],
            environment: VARIABLES.into_iter().filter_map(inherited).collect(),
            folder: folder.path().to_owned(),
            ..Command::default()
        }) else {
            return Ok(None);
        };
        let answer = finished.output.lines().find_map(|line| serde_json::from_str::<Self>(line).ok());
        Ok(answer.map(|mut found| {
            found.readable = Tool::at(found.program.clone()).readable;
            let folders = found.standard.iter().chain(&found.libraries);
            found.readable.extend(folders.filter(|folder| folder.exists()).cloned());
            found
        }))
    }

    pub fn release(&self) -> Release {
        self.version.1
    }

    /// As in `Python 3.11.2`.
    pub fn name(&self) -> String {
        let (major, minor, patch) = self.version;
        format!("Python {major}.{minor}.{patch}")
    }

    /// The folders of installed libraries, as the host takes them.
    pub fn libraries(&self) -> OsString {
        host_list(&self.libraries)
    }

    /// Runs a script. `flags` are the spec's options for the interpreter.
    pub fn command(&self, flags: &[String], script: PathBuf) -> Command {
        let options = OPTIONS.into_iter().chain(flags.iter().map(String::as_str));
        Command {
            program: self.program.clone(),
            arguments: options.map(OsString::from).chain([script.into()]).collect(),
            // With its hashes fixed, a set of strings has the same order in every run.
            environment: vec![("PYTHONHASHSEED".to_owned(), "0".into())],
            readable: self.readable.clone(),
            ..Command::default()
        }
    }
}

/// A list as one argument of the host.
pub fn host_list(items: impl IntoIterator<Item = impl Into<OsString>>) -> OsString {
    items.into_iter().map(Into::into).collect::<Vec<OsString>>().join("|".as_ref())
}
