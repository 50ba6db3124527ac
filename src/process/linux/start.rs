//! Forks the program, takes its rights away and executes it.

use super::host::Host;
use super::notice::Listener;
use super::pin::{self, Clock};
use super::sys::{self, Pid, c_string, check};
use super::wire::Order;
use super::{filter, reach};
use crate::process::Command;
use crate::process::limits::{Allowance, MB};
use rustix::fs::Mode;
use rustix::process::{self, DumpableBehavior, Gid, Resource, Rlimit, Signal, Uid};
use rustix::thread::{self, CapabilitySet, CapabilitySets};
use std::convert::Infallible;
use std::ffi::{CString, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, RawFd};
use std::os::unix::fs::{MetadataExt, fchown, lchown};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};

const NOBODY: u32 = 65_534;

pub struct Launch<'a> {
    pub host: &'a Host,
    pub root: &'a Path,
    pub order: &'a Order,
    pub input: BorrowedFd<'a>,
    pub output: BorrowedFd<'a>,
    pub clock: Option<&'a Clock>,
}

pub struct Started {
    pub pid: Pid,
    pub listener: Option<Listener>,
    /// Holds the reason, if the program could not be executed.
    failure: Option<UnixStream>,
    /// Landlock knows `/proc/PID` by its inode, which lasts only while someone holds it.
    _own_proc: Option<File>,
}

impl Started {
    /// A copy that a fork server has made.
    pub fn copy(pid: Pid, listener: Listener) -> Self {
        Self { pid, listener: Some(listener), failure: None, _own_proc: None }
    }

    /// Once the program's process has ended: why it never ran, if it did not.
    pub fn failure(&self) -> Option<String> {
        let mut reason = String::new();
        let _ = self.failure.as_ref()?.read_to_string(&mut reason);
        (!reason.is_empty()).then_some(reason)
    }
}

impl Launch<'_> {
    pub fn start(&self) -> io::Result<Started> {
        let (failure, childs_end) = UnixStream::pair()?;
        let pid = sys::fork(0, move || {
            let mut has_greeted = false;
            let Err(error) = self.become_program(&childs_end, &mut has_greeted);
            // The first byte is for the listener to travel with.
            let _ = write!(&childs_end, "{}{error}", if has_greeted { "" } else { " " });
            127
        })?;
        let own_proc = sys::open_path(format!("/proc/{pid}")).ok();
        let listener = sys::receive_descriptor(&failure)?.map(Listener::new);
        Ok(Started { pid, listener, failure: Some(failure), _own_proc: own_proc })
    }

    fn become_program(&self, mut supervisor: &UnixStream, has_greeted: &mut bool) -> io::Result<Infallible> {
        let command = &self.order.command;
        let words =
            [command.program.as_os_str()].into_iter().chain(command.arguments.iter().map(AsRef::as_ref));
        let arguments = words.map(c_string).collect::<io::Result<Vec<_>>>()?;
        let variables = self.variables()?;
        let (argument_list, variable_list) = (pointers(&arguments), pointers(&variables));

        std::env::set_current_dir(&command.folder)?;
        reset_process();
        self.give_up_rights()?;
        // After any change of user, which clears it.
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        if self.host.landlock > 0 && !(self.host.uses_view() && self.host.landlock < 2) {
            reach::restrict(self.host.landlock, command, self.root)?;
        }
        rustix::stdio::dup2_stdin(self.input)?;
        rustix::stdio::dup2_stdout(self.output)?;
        rustix::stdio::dup2_stderr(self.output)?;
        if let Some(clock) = self.clock {
            place(clock.descriptor(), pin::DESCRIPTOR)?;
        }
        set_resource_limits(command);
        let listener = if self.host.has_seccomp { filter::install(self.host, self.order)? } else { None };
        match listener {
            Some(listener) => sys::send_descriptor(supervisor, listener.as_fd())?,
            None => supervisor.write_all(b" ")?,
        }
        *has_greeted = true;
        // SAFETY: both lists end in a null pointer, and their strings are alive.
        unsafe { libc::execve(argument_list[0], argument_list.as_ptr(), variable_list.as_ptr()) };
        let error = io::Error::last_os_error();
        if error.kind() == io::ErrorKind::PermissionDenied && command.program.starts_with(self.root) {
            return Err(io::Error::other(format!(
                "{error}; set TMPDIR to a folder that programs may run from"
            )));
        }
        Err(error)
    }

    fn variables(&self) -> io::Result<Vec<CString>> {
        let command = &self.order.command;
        let of_pin = pin::variables(command, self.root);
        let join = |(name, value): &(String, OsString)| {
            c_string([name.as_ref(), "=".as_ref(), value.as_os_str()].join(std::ffi::OsStr::new("")))
        };
        command.environment.iter().chain(&of_pin).map(join).collect()
    }

    fn give_up_rights(&self) -> io::Result<()> {
        if !self.host.isolates {
            return Ok(());
        }
        thread::set_no_new_privs(true)?;
        let command = &self.order.command;
        let needed = reach::readable(command, self.root);
        let may_change_user = self.host.changes_user || self.host.must_change_user;
        let closed =
            needed.iter().chain([&command.folder]).find(|path| may_change_user && !is_open_to_all(path));
        if self.host.must_change_user && (closed.is_some() || !self.host.changes_user) {
            let why = |path: &PathBuf| format!("{} is closed to other users", path.display());
            return Err(io::Error::other(closed.map_or_else(|| "it would run as root".to_owned(), why)));
        }
        if self.host.changes_user && closed.is_none() {
            for entry in walkdir::WalkDir::new(&command.folder) {
                let entry = entry?;
                // An earlier command in this folder may have linked to a file outside it.
                if entry.file_type().is_dir() || fs::symlink_metadata(entry.path())?.nlink() == 1 {
                    lchown(entry.path(), Some(NOBODY), Some(NOBODY))?;
                }
            }
            // So that it can open `/dev/stdin` and `/dev/stdout`.
            fchown(self.output, Some(NOBODY), None)?;
            fchown(self.input, Some(NOBODY), None)?;
            become_nobody()?;
            // The change of user would otherwise close `/proc/self` to it.
            return Ok(process::set_dumpable_behavior(DumpableBehavior::Dumpable)?);
        }
        // Where Landlock decides what is read, root keeps the right to pass through others' folders,
        // so that it can use a toolchain in someone's home.
        let keeps_reading = self.host.user == 0 && self.host.landlock > 0;
        if keeps_reading && keep_capabilities(CapabilitySet::DAC_READ_SEARCH).is_ok() {
            Ok(())
        } else {
            keep_capabilities(CapabilitySet::empty())
        }
    }
}

/// Whether any user can get as far as this path.
fn is_open_to_all(path: &Path) -> bool {
    let Ok(real) = path.canonicalize() else { return true };
    let is_passable =
        |folder| fs::metadata(folder).is_ok_and(|found| found.mode() & 1 != 0 || found.uid() == NOBODY);
    path.ancestors().skip(1).chain(real.ancestors().skip(1)).all(is_passable)
}

/// These calls change one thread. The C library's would look for the threads that it had before the fork.
pub fn become_nobody() -> io::Result<()> {
    let (user, group) = (Uid::from_raw(NOBODY), Gid::from_raw(NOBODY));
    thread::set_thread_groups(&[])?;
    thread::set_thread_res_gid(group, group, group)?;
    Ok(thread::set_thread_res_uid(user, user, user)?)
}

/// Gives up every other capability. With no new privileges, `execve` gives none back, even to root.
fn keep_capabilities(kept: CapabilitySet) -> io::Result<()> {
    let sets = CapabilitySets { effective: kept, permitted: kept, inheritable: CapabilitySet::empty() };
    Ok(thread::set_capabilities(None, sets)?)
}

/// Leaves behind whatever would differ with how the grader was started.
fn reset_process() {
    let _ = process::setsid();
    process::umask(Mode::WGRP | Mode::WOTH);
    // SAFETY: these take numbers and an empty signal set.
    unsafe {
        // Containers may refuse this. Addresses then differ from run to run.
        libc::personality(libc::ADDR_NO_RANDOMIZE as _);
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let none: libc::sigset_t = std::mem::zeroed();
        libc::sigprocmask(libc::SIG_SETMASK, &none, std::ptr::null_mut());
    }
}

/// rustix can put a file only at a number that is open already.
fn place(file: BorrowedFd, number: RawFd) -> io::Result<()> {
    // SAFETY: nothing in this process uses the descriptor that is replaced again.
    check(unsafe { libc::dup2(file.as_raw_fd(), number) }).map(drop)
}

/// The supervisor measures and names overruns. These stop what is too quick for it.
fn set_resource_limits(command: &Command) {
    const STACK: u64 = 8 * MB;
    let allowed = Allowance::of(command);
    // Memory that is reserved counts here, as does every thread's stack, so this leaves room for both.
    let data = 2 * allowed.memory + allowed.processes * STACK + 512 * MB;
    let limits = [
        (Resource::Data, if command.reserves_address_space { u64::MAX } else { data }),
        (Resource::Stack, STACK),
        // One byte more, so that a program which ignores the refusal is still over its limit.
        (Resource::Fsize, allowed.files + 1),
        (Resource::Nofile, 1024),
        // Unlike 0, this also keeps a crash from the system's crash reporter.
        (Resource::Core, 1),
    ];
    for (resource, most) in limits {
        // It fails only where the machine's own limit is lower.
        let _ = process::setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

fn pointers(strings: &[CString]) -> Vec<*const libc::c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
