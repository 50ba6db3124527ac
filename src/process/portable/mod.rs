//! Children on any system, with no isolation. A child says itself when it waits: a native program through
//! the shim, a host through its marker. As a last resort, the end of a turn is guessed from silence.

mod prompts;
mod run;
mod shim;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use super::outcome::Report;
use super::scratch::Root;
use super::{Ability, Backend, Command, HELPER_VARIABLE, Process, Role, lock};
use crate::common::error::{Context, Error, Result};
use prompts::Prompts;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub const NAME: &str = "portable";
/// A helper that only starts and ends.
pub const PROBE: &str = "probe";

/// The keeper's only message.
type Greeting = Result<PathBuf, String>;

pub struct Portable {
    keeper: Arc<Keeper>,
    root: PathBuf,
    shim: system::Shim,
    /// Java's builds share an executable, so each build is also known by what it may read.
    habits: Mutex<BTreeMap<Vec<PathBuf>, Arc<Mutex<Habits>>>>,
}

/// What is known of a build, mostly from its earlier runs.
#[derive(Default)]
struct Habits {
    has_shim: bool,
    announces_waits: bool,
    prompts: Prompts,
}

/// What a child and its descendants are doing.
#[derive(Default)]
struct Activity {
    is_working: bool,
    cpu: Duration,
    memory: u64,
    processes: u64,
}

impl Portable {
    pub fn new() -> Result<Self> {
        let mut command = std::process::Command::new(std::env::current_exe()?);
        command.env(HELPER_VARIABLE, NAME).stdin(Stdio::piped()).stdout(Stdio::piped());
        system::detach(&mut command);
        let mut keeper = command.spawn().context("cannot start the process that cleans up")?;
        let mut line = String::new();
        BufReader::new(keeper.stdout.take().expect("it is piped")).read_line(&mut line)?;
        let keeper = Arc::new(Keeper(keeper));
        let greeting: Greeting =
            serde_json::from_str(&line).context("the process that cleans up did not start")?;
        let root = greeting.map_err(Error::msg)?;
        Ok(Self { keeper, shim: system::Shim::new(&root), root, habits: Mutex::default() })
    }

    fn habits_of(&self, command: &Command) -> Arc<Mutex<Habits>> {
        let build = command.readable.iter().chain([&command.program]).cloned().collect();
        let unseen = || {
            let has_shim = command.pin.is_some() && self.shim.reaches(&command.program);
            Arc::new(Mutex::new(Habits { has_shim, ..Habits::default() }))
        };
        match command.role {
            Role::Student => Arc::clone(lock(&self.habits).entry(build).or_insert_with(unseen)),
            Role::Compiler => unseen(),
        }
    }
}

impl Backend for Portable {
    fn root(&self) -> &Path {
        &self.root
    }

    fn is_isolated(&self) -> bool {
        false
    }

    fn can_pin(&self) -> bool {
        self.shim.is_available()
    }

    fn pins(&self, command: &Command) -> bool {
        lock(&self.habits_of(&Command { role: Role::Student, ..command.clone() })).has_shim
    }

    fn abilities(&self) -> Vec<Ability> {
        let remedy = if cfg!(supervised) {
            "Unset MAZEGRADE_PORTABLE"
        } else {
            "It takes Linux, which may be WSL 2, a container or a virtual machine"
        };
        let ability = |name, present, detail: &str| Ability { name, present, detail: detail.to_owned() };
        let isolation = format!("none: a submission can do all that you can. {remedy}");
        let [turns, pinning] = if self.can_pin() {
            ["exact, unless a program has threads or starts another", "virtual time and seeded entropy"]
        } else {
            [
                "a fallback: a C, C++ or Rust program that falls silent is taken to wait",
                "none for C, C++ and Rust, since this system did not load the grader's library",
            ]
        };
        vec![
            ability("Turn detection", self.can_pin(), turns),
            ability("Pinned randomness", self.can_pin(), pinning),
            ability("Isolation", false, &isolation),
        ]
    }

    fn start(&self, command: &Command, has_input: bool) -> Result<(Box<dyn Process>, Report)> {
        let mut run = run::Run::start(self, command, has_input)
            .with_context(|| format!("cannot run {}", command.program.display()))?;
        let report = run.report();
        Ok((Box::new(run), report))
    }
}

/// The helper that ends the children and removes the root once its stdin closes, however the grader died.
struct Keeper(Child);

impl Keeper {
    /// Tells it that a child has started or, the second time, that the child is dead.
    fn toggle(&self, child: u32) {
        if let Some(mut input) = self.0.stdin.as_ref() {
            let _ = input.write_all(format!("{child}\n").as_bytes());
        }
    }
}

impl Drop for Keeper {
    fn drop(&mut self) {
        // This closes its stdin first.
        let _ = self.0.wait();
    }
}

pub fn keep() -> ! {
    let root = Root::new();
    let greeting: Greeting =
        root.as_ref().map(|root| root.path.clone()).map_err(|error| format!("{error:#}"));
    let _ = writeln!(std::io::stdout(), "{}", serde_json::to_string(&greeting).unwrap_or_default());
    if let Ok(root) = root {
        root.remove_abandoned();
        let mut living = BTreeSet::new();
        for child in std::io::stdin().lines().map_while(|line| line.ok()?.parse::<u32>().ok()) {
            if !living.remove(&child) {
                living.insert(child);
            }
        }
        living.into_iter().for_each(system::kill_abandoned);
        root.remove();
    }
    std::process::exit(0)
}
