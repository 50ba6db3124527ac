//! A student's modules, ready to run under the grader's host. The other end is host/mazegrade_host/games.py.

use super::crash;
use super::imports::Modules;
use super::interpreter::{Interpreter, host_list};
use crate::common::paths;
use crate::language::BuildSettings;
use crate::language::launched::Runtime;
use crate::language::reused::{DATA, Host, end_with, seed_arguments};
use crate::language::wire::{self, Report};
use crate::model::program::{Start, Turn};
use crate::process::{Command, Launcher, Scratch};
use regex::Regex;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

/// Where in a build's folder the student's files are. A relative import takes it for a package.
pub const SOURCES: &str = "mazegrade_submission";

/// Modules with which a program can start threads or processes, or read stdin behind the host's back.
const UNRULY_MODULES: &str = "_thread asyncio concurrent ctypes curses fcntl msvcrt multiprocessing pty readline \
    select selectors signal subprocess termios threading tty";

pub struct Hosted {
    pub interpreter: Interpreter,
    pub settings: BuildSettings,
    /// The host's modules, which all builds share and none can write to.
    pub host: Arc<Scratch>,
    pub build: Scratch,
    pub plan: Plan,
}

/// What the host has to know of a program.
pub struct Plan {
    entry: String,
    /// The entry's package, if it has a relative import.
    package: String,
    other_roots: Vec<String>,
    imports: BTreeSet<String>,
    /// It has one thread and one process, and reads only through `sys.stdin`.
    pub is_simple: bool,
}

impl Plan {
    pub fn of(modules: &Modules) -> Self {
        static PAST_THE_HOST: LazyLock<Regex> = LazyLock::new(|| {
            let calls =
                r"\b(?:fork|popen|fileno|fdopen|kill|__import__|import_module)\b|\bos\.(?:read|exec|spawn)";
            Regex::new(&format!(r"{calls}|/dev/|\b(?:open|FileIO|read)\(\s*0\b")).unwrap()
        });
        let entry = modules.needed[0];
        let all_imports = modules.needed.iter().flat_map(|source| &source.imports);
        let imports: BTreeSet<String> = all_imports.map(|import| import.top_name().to_owned()).collect();
        let package = paths::folder_of(&format!("{SOURCES}/{}", entry.path)).replace('/', ".");
        let is_in_package = entry.imports.iter().any(|import| import.level > 0);
        let is_unruly = UNRULY_MODULES.split_whitespace().any(|module| imports.contains(module))
            || modules.needed.iter().any(|source| PAST_THE_HOST.is_match(&source.text));
        let other_roots = modules.other_roots.iter().map(|root| format!("{SOURCES}/{root}"));
        Self {
            entry: entry.path.clone(),
            package: if is_in_package { package } else { String::new() },
            other_roots: other_roots.chain(is_in_package.then(String::new)).collect(),
            imports,
            is_simple: !is_unruly,
        }
    }
}

impl Hosted {
    fn host_command(&self, way: &str) -> Command {
        let Plan { entry, package, other_roots, imports, is_simple } = &self.plan;
        let build = self.build.path();
        let within_build =
            |folder: &String| folder.split('/').fold(build.to_owned(), |path, part| path.join(part));
        let mut command = self.interpreter.command(&self.settings.flags, self.host.path().join("start.py"));
        command.arguments.extend([
            way.into(),
            is_simple.to_string().into(),
            build.join(SOURCES).into(),
            entry.into(),
            package.into(),
            (self.settings.limits.sleep_seconds as u64).to_string().into(),
            self.interpreter.libraries(),
            host_list(other_roots.iter().map(within_build)),
            host_list(imports),
        ]);
        command.wait_marker = is_simple.then_some(wire::WAITING);
        command.readable.extend([self.host.path().to_owned(), build.to_owned()]);
        command
    }
}

impl Host for Hosted {
    const NAME: &str = "Python";

    fn serving_command(&self) -> Command {
        let mut command = self.host_command("serve");
        command.arguments.push(self.build.path().join(DATA).into());
        command
    }

    fn read_reports(&self, turn: &mut Turn) -> Vec<Report> {
        let reports = wire::take_reports(&mut turn.text);
        end_with(turn, crash::failure(&reports, self.interpreter.release(), &self.settings.limits));
        reports
    }
}

impl Runtime for Rc<Hosted> {
    fn command(&self, start: &Start) -> Command {
        let mut command = self.host_command("once");
        command.arguments.extend(seed_arguments(start).map(OsString::from));
        command
    }

    fn read_crash(&self, turn: &mut Turn) {
        self.read_reports(turn);
    }

    fn takes_seed(&self, _: &Launcher) -> bool {
        true
    }
}
