//! The little that differs between Unix and Windows.

use crate::process::outcome::Outcome;
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

/// What a child and its descendants are doing.
#[derive(Default)]
pub struct Activity {
    pub is_working: bool,
    pub cpu: Duration,
    pub memory: u64,
}

/// Puts a child beyond Ctrl-C, in a group that can be ended as one.
#[cfg(unix)]
pub fn detach(command: &mut Command) {
    // SAFETY: `setsid` is safe between fork and exec.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::setsid();
            Ok(())
        });
    }
}

#[cfg(windows)]
pub fn detach(command: &mut Command) {
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    const CREATE_NO_WINDOW: u32 = 0x800_0000;
    std::os::windows::process::CommandExt::creation_flags(
        command,
        CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW,
    );
}

/// Leaves the child uncollected, so that its id stays its own until its group has been ended.
#[cfg(unix)]
pub fn has_ended(child: &mut Child) -> bool {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: the struct is plain numbers, and outlives the call that fills it.
    unsafe {
        let mut details: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(libc::P_PID, child.id(), &mut details, flags) != 0 || details.si_signo != 0
    }
}

/// The child's handle keeps its id its own.
#[cfg(windows)]
pub fn has_ended(child: &mut Child) -> bool {
    !matches!(child.try_wait(), Ok(None))
}

#[cfg(unix)]
pub fn kill_with_descendants(child: u32) {
    // Group 0 would be our own, and group 1 every process.
    if let Ok(group @ 2..) = libc::pid_t::try_from(child) {
        // SAFETY: the call takes only numbers.
        unsafe { libc::killpg(group, libc::SIGKILL) };
    }
}

#[cfg(windows)]
pub fn kill_with_descendants(child: u32) {
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.to_string()]).output();
}

#[cfg(unix)]
pub fn outcome_of(status: ExitStatus) -> Outcome {
    match std::os::unix::process::ExitStatusExt::signal(&status) {
        Some(signal) => Outcome::of_signal(signal, false),
        None => Outcome::Exited(status.code().unwrap_or(0)),
    }
}

#[cfg(windows)]
pub fn outcome_of(status: ExitStatus) -> Outcome {
    let code = status.code().unwrap_or(0);
    let what = match code as u32 {
        0xC000_0005 => "crashed with an access violation".to_owned(),
        0xC000_0094 => "crashed with a division by zero".to_owned(),
        0xC000_00FD => crate::process::outcome::STACK_OVERFLOW.to_owned(),
        0xC000_0135 | 0xC000_0139 => {
            return Outcome::Fault("a library that it needs is not on PATH".to_owned());
        }
        exception @ 0xC000_0000..=0xC000_FFFF => format!("crashed with exception {exception:#X}"),
        _ => return Outcome::Exited(code),
    };
    Outcome::Crashed { what, trace: Vec::new() }
}

/// Asks `ps`, where there is one.
pub fn activity(child: u32) -> Option<Activity> {
    if cfg!(windows) {
        return None;
    }
    let mut ps = Command::new("ps");
    ps.args(["-o", "pid=", "-o", "stat=", "-o", "time=", "-o", "rss=", "-g", &child.to_string()]);
    if cfg!(target_os = "linux") {
        // There a process's state is that of its first thread alone.
        ps.arg("-L");
    }
    let listing = ps.output().ok().filter(|output| output.status.success())?.stdout;
    let mut activity = Activity::default();
    let mut counted = Vec::new();
    for line in str::from_utf8(&listing).ok()?.lines() {
        let [process, state, time, kilobytes] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            continue;
        };
        activity.is_working |= state.starts_with(['R', 'D', 'U']);
        let seconds = time.split(':').try_fold(0.0, |sum, part| Some(sum * 60.0 + part.parse::<f64>().ok()?));
        activity.cpu += Duration::try_from_secs_f64(seconds?).ok()?;
        if !counted.contains(&process) {
            counted.push(process);
            activity.memory += kilobytes.parse::<u64>().ok()? * 1024;
        }
    }
    Some(activity)
}
