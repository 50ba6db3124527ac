//! Children on any system, with no isolation and no pinning. The end of a turn is a guess, unless the
//! child marks it.

mod prompts;
mod run;
mod system;

use super::outcome::Report;
use super::scratch::Root;
use super::{Ability, Backend, Command, HELPER_VARIABLE, Process};
use crate::error::{Context, Error, Result};
use prompts::Prompts;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

pub const NAME: &str = "portable";

/// The keeper's only message.
type Greeting = Result<PathBuf, String>;

pub struct Portable {
    keeper: Arc<Keeper>,
    root: PathBuf,
    /// What earlier runs of each build have shown. Java's builds share an executable, so each is known by
    /// what it may read.
    prompts: Mutex<BTreeMap<Vec<PathBuf>, Arc<Mutex<Prompts>>>>,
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
        Ok(Self { keeper, root: greeting.map_err(Error::msg)?, prompts: Mutex::default() })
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
        false
    }

    fn abilities(&self) -> Vec<Ability> {
        let remedy = if cfg!(supervised) {
            "Unset MAZEGRADE_PORTABLE"
        } else {
            "It takes Linux, which may be WSL 2, a container or a virtual machine"
        };
        let missing =
            |name, instead| Ability { name, present: false, detail: format!("{instead}. {remedy}") };
        vec![
            missing("Turn detection", "a fallback: a C++ or Rust program that falls silent is taken to wait"),
            missing(
                "Pinned randomness",
                "none for C++ and Rust, so what needs many different games is left for review",
            ),
            missing("Isolation", "none: a submission can do all that you can"),
        ]
    }

    fn start(&self, command: &Command, has_input: bool) -> Result<(Box<dyn Process>, Report)> {
        let mut known = self.prompts.lock().unwrap_or_else(PoisonError::into_inner);
        let build = command.readable.iter().chain([&command.program]).cloned().collect();
        let prompts = Arc::clone(known.entry(build).or_default());
        drop(known);
        let mut run = run::Run::start(command, has_input, prompts, Arc::clone(&self.keeper))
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
        living.into_iter().for_each(system::kill_with_descendants);
        root.remove();
    }
    std::process::exit(0)
}
