//! Supervised children, on Linux.
//!
//! ```text
//! grader ── keeper ── supervisor ── program
//! ```
//!
//! The keeper is a fresh copy of this executable, one for each launcher. It is small and has one
//! thread, so it can fork cheaply and safely. It forks a supervisor for each program started, which
//! confines it, plays its turns and holds it to its limits, and does so for each copy that a fork server
//! makes. Each of the two ends all below it as soon as its socket to the grader closes, however the grader died.

mod affinity;
mod broker;
mod filter;
mod fork_server;
mod host;
mod input;
mod keeper;
mod meter;
mod notice;
mod pin;
mod probe;
mod reach;
mod start;
mod supervisor;
mod sys;
mod tasks;
mod view;
mod wire;

pub use keeper::keep;
pub use meter::cpu_time;

use super::limits::TurnLimits;
use super::outcome::{Outcome, Report};
use super::{Ability, Backend, Command, HELPER_VARIABLE, Process};
use crate::common::error::{Context, Error, Result};
use host::Host;
use std::io::ErrorKind;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use wire::{Answer, Greeting, Order, Request};

pub const NAME: &str = "linux";

pub struct Linux {
    keeper: std::process::Child,
    to_keeper: UnixStream,
    root: PathBuf,
    host: Host,
}

impl Linux {
    pub fn new(isolate: bool) -> Result<Self> {
        let (to_keeper, keepers_end) = UnixStream::pair()?;
        // This path leads to the running executable even after an upgrade has replaced its file.
        let keeper = std::process::Command::new("/proc/self/exe")
            .arg0(keeper::PROCESS_NAME.to_str()?)
            .env(HELPER_VARIABLE, NAME)
            .stdin(OwnedFd::from(keepers_end))
            .stdout(Stdio::null())
            .process_group(0)
            .spawn()
            .context("cannot start the process that runs submissions")?;
        wire::send(&to_keeper, &isolate, &[])?;
        let (greeting, _): (Greeting, _) =
            wire::receive(&to_keeper).context("the process that runs submissions did not start")?;
        let (root, host) = greeting.map_err(Error::msg)?;
        Ok(Self { keeper, to_keeper, root, host })
    }
}

impl Backend for Linux {
    fn root(&self) -> &Path {
        &self.root
    }

    fn is_isolated(&self) -> bool {
        self.host.is_isolated()
    }

    fn can_pin(&self) -> bool {
        true
    }

    fn can_fork(&self) -> bool {
        self.host.can_fork()
    }

    fn pins(&self, command: &Command) -> bool {
        command.pin.is_some()
    }

    fn abilities(&self) -> Vec<Ability> {
        self.host.abilities()
    }

    fn start(&self, command: &Command, has_input: bool) -> Result<(Box<dyn Process>, Report)> {
        let (socket, supervisors_end) = UnixStream::pair()?;
        sys::send_descriptor(&self.to_keeper, supervisors_end.as_fd())
            .context("the process that runs submissions has gone")?;
        drop(supervisors_end);
        let mut process = Supervised { socket, is_running: false, can_restart: false };
        let report = process.start(command, has_input)?;
        Ok((Box::new(process), report))
    }
}

impl Drop for Linux {
    fn drop(&mut self) {
        let _ = self.to_keeper.shutdown(Shutdown::Both);
        let _ = self.keeper.wait();
    }
}

/// The grader's end of one supervisor.
struct Supervised {
    socket: UnixStream,
    is_running: bool,
    can_restart: bool,
}

impl Supervised {
    fn ask(&mut self, request: &Request, bytes: &[u8]) -> Result<Report> {
        // A run that ended between turns has left its last answer here, and reads no more.
        if let Err(error) = wire::send(&self.socket, request, bytes)
            && !matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset)
        {
            return Err(error.into());
        }
        let (Answer { outcome, time, can_restart }, output) =
            wire::receive(&self.socket).context("the run's supervisor was killed or could not start")?;
        (self.is_running, self.can_restart) = (outcome == Outcome::Waiting, can_restart);
        Ok(Report { output, outcome, time, is_guess: false })
    }
}

impl Process for Supervised {
    fn turn(&mut self, input: Option<&[u8]>, limits: TurnLimits) -> Result<Report> {
        affinity::on_one_cpu(|cpu| {
            self.ask(&Request::Step { ends_input: input.is_none(), limits, cpu }, input.unwrap_or_default())
        })
    }

    fn stop(&mut self) -> bool {
        if self.is_running && affinity::on_one_cpu(|_| self.ask(&Request::Stop, &[])).is_err() {
            return false;
        }
        self.can_restart
    }

    fn start(&mut self, command: &Command, has_input: bool) -> Result<Report> {
        let wait_marker = command.wait_marker.map(str::to_owned);
        let order = Box::new(Order { command: command.clone(), has_input, wait_marker });
        // A new process would inherit the one CPU. A copy inherits from its server.
        match self.can_restart {
            true => affinity::on_one_cpu(|cpu| self.ask(&Request::Start { order, cpu }, &[])),
            false => self.ask(&Request::Start { order, cpu: None }, &[]),
        }
    }
}

impl Drop for Supervised {
    /// The supervisor closes its end once every process of the run is dead.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Write);
        let _ = std::io::copy(&mut &self.socket, &mut std::io::sink());
    }
}
