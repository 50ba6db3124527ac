//! A child's process group, and the shim as a preloaded library: macOS, and Linux with no supervisor.

use super::shim::{self, Announcements, Event};
use super::{Activity, PROBE};
use crate::process::limits::Allowance;
use crate::process::outcome::Outcome;
use crate::process::{HELPER_VARIABLE, Pin, environment};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions};
use std::collections::BTreeSet;
use std::io;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::OnceLock;
use std::time::Duration;

/// Empty where the build could not compile it.
const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/unix-shim"));
const PRELOAD_VARIABLE: &str = if cfg!(target_os = "macos") { "DYLD_INSERT_LIBRARIES" } else { "LD_PRELOAD" };

pub struct Shim {
    library: PathBuf,
    loads: OnceLock<bool>,
}

impl Shim {
    pub fn new(root: &Path) -> Self {
        let name = format!("shim{}", std::env::consts::DLL_SUFFIX);
        Self { library: environment::tools(root).join(name), loads: OnceLock::new() }
    }

    /// Found out once, by preloading it into a copy of this program.
    pub fn is_available(&self) -> bool {
        *self.loads.get_or_init(|| !LIBRARY.is_empty() && self.try_out().unwrap_or(false))
    }

    pub fn reaches(&self, _program: &Path) -> bool {
        self.is_available()
    }

    pub fn preload(&self, command: &mut Command) {
        command.env(PRELOAD_VARIABLE, &self.library);
    }

    fn try_out(&self) -> io::Result<bool> {
        std::fs::write(&self.library, LIBRARY)?;
        let settings = shim::settings(Pin { seed: 0, force: false }, &Default::default(), false);
        let mut probe = Command::new(std::env::current_exe()?);
        self.preload(probe.env(HELPER_VARIABLE, PROBE).env(shim::SETTINGS_VARIABLE, settings));
        let output = probe.output()?;
        Ok(output.status.success() && Announcements::default().split(&output.stdout) == [Event::Started])
    }
}

/// A child and its descendants.
pub struct Group {
    child: Child,
}

impl Group {
    pub fn spawn(command: &mut Command, _allowed: &Allowance, _has_shim: bool) -> io::Result<Self> {
        detach(command);
        Ok(Self { child: command.spawn()? })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// Leaves the child uncollected, so that its id stays its own until its group has been ended.
    pub fn has_ended(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        !matches!(process::waitid(WaitId::Pid(Pid::from_child(&self.child)), options), Ok(None))
    }

    pub fn kill(&mut self) {
        kill_abandoned(self.id());
        let _ = self.child.kill();
    }

    pub fn wait(&mut self) -> io::Result<Outcome> {
        self.child.wait().map(outcome_of)
    }

    /// Asks `ps`, where there is one.
    pub fn activity(&mut self) -> Option<Activity> {
        let mut ps = Command::new("/bin/ps");
        ps.args(["-o", "pid=", "-o", "stat=", "-o", "time=", "-o", "rss=", "-g", &self.id().to_string()]);
        if cfg!(target_os = "linux") {
            // There a process's state is that of its first thread alone.
            ps.arg("-L");
        }
        let listing = ps.output().ok().filter(|output| output.status.success())?.stdout;
        let mut activity = Activity::default();
        let mut counted = BTreeSet::new();
        for line in str::from_utf8(&listing).ok()?.lines() {
            let [process, state, time, kilobytes] = line.split_whitespace().collect::<Vec<_>>()[..] else {
                continue;
            };
            activity.is_working |= state.starts_with(['R', 'D', 'U']);
            activity.processes += 1;
            if counted.insert(process) {
                activity.cpu += cpu_time(process, time).unwrap_or_default();
                activity.memory += kilobytes.parse::<u64>().unwrap_or(0) * 1024;
            }
        }
        Some(activity)
    }
}

/// Puts a child beyond Ctrl-C and the terminal, in a group that can be ended as one.
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` is one system call, which is safe between fork and exec.
    unsafe { command.pre_exec(|| Ok(process::setsid().map(drop)?)) };
}

/// Ends a child and its descendants, knowing only its id.
pub fn kill_abandoned(child: u32) {
    // Group 1 would be every process.
    if let Some(group) = i32::try_from(child).ok().filter(|&id| id > 1).and_then(Pid::from_raw) {
        let _ = process::kill_process_group(group, Signal::KILL);
    }
}

fn outcome_of(status: ExitStatus) -> Outcome {
    match status.signal() {
        Some(signal) => Outcome::of_signal(signal, false),
        None => Outcome::Exited(status.code().unwrap_or(0)),
    }
}

/// `shown` is what `ps` says, such as `1:02.35`.
#[cfg(not(supervised))]
fn cpu_time(_process: &str, shown: &str) -> Option<Duration> {
    let seconds = shown.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// Linux's `ps` shows only whole seconds.
#[cfg(supervised)]
fn cpu_time(process: &str, _shown: &str) -> Option<Duration> {
    crate::process::linux::cpu_time(process.parse().ok()?)
}
