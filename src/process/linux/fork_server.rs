//! A native program that is loaded and confined once, and then copied for each run.
//!
//! Before the program's constructors and `main`, the shim asks to fork, and that call is held. Each time that it is
//! let through, the copy becomes the supervisor's own child, is given its run's descriptors, and is then played
//! like a new process. Nothing rests on the server's word: it is confined and measured along with each copy.

use super::notice::{Listener, Notice, Reply};
use super::pin;
use super::start::{Launch, Started};
use super::sys::{self, Pid};
use crate::process::limits::MB;
use rustix::event::PollFlags;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// Past this the grader goes back to a new process for each run.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

/// More than a loaded program and its libraries hold.
pub const MEMORY: u64 = 8 * MB;

/// How often an idle server is looked at.
const IDLE_INTERVAL: Duration = Duration::from_millis(100);

pub struct ForkServer {
    pub pid: Pid,
    listener: Listener,
    /// Its next fork.
    held: Notice,
}

impl ForkServer {
    pub fn start(launch: &Launch) -> io::Result<Self> {
        let Started { pid, listener, .. } = launch.start()?;
        let listener = listener.ok_or_else(refusal)?;
        let held = next_notice(&listener)?;
        if is_fork(&held, pid) { Ok(Self { pid, listener, held }) } else { Err(refusal()) }
    }

    /// Lets one fork through, and returns the server with its next fork held.
    pub fn fork(self, launch: &Launch) -> io::Result<(Self, Started)> {
        let Self { pid, listener, held } = self;
        listener.reply(held, Reply::Proceed);
        // The server forks again and the copy greets, in either order.
        let mut notices = [next_notice(&listener)?, next_notice(&listener)?];
        notices.sort_by_key(|notice| notice.call.thread != pid);
        let [held, greeting] = notices;
        let (copy, clock) = (greeting.call.thread, launch.clock.ok_or_else(refusal)?);
        if !is_fork(&held, pid) || greeting.call.number != libc::SYS_kill || copy == pid {
            return Err(refusal());
        }
        let standard = [(launch.input, 0), (launch.output, 1), (launch.output, 2)];
        for (file, number) in standard.into_iter().chain([(clock.descriptor(), pin::DESCRIPTOR)]) {
            listener.give(&greeting, file, number)?;
        }
        listener.reply(greeting, Reply::Done);
        let started = Started::copy(copy, listener.try_clone()?);
        Ok((Self { pid, listener, held }, started))
    }

    /// Takes its fork again, which the kernel repeats after a suspend. Gives back any other notice.
    pub fn hold_again(&mut self, notice: Notice) -> Option<Notice> {
        if !is_fork(&notice, self.pid) {
            return Some(notice);
        }
        self.held = notice;
        None
    }

    /// Whether it has done nothing since it was last held.
    pub fn is_held(&self) -> bool {
        self.listener.is_pending(&self.held)
    }

    /// Waits for the grader's next message, and returns `false` if the server stirs first.
    pub fn rests_until_asked(&self, grader: &UnixStream) -> bool {
        while self.is_held() {
            match sys::poll([(Some(grader.as_fd()), PollFlags::IN)], Some(IDLE_INTERVAL)) {
                Ok([asked]) if asked.is_empty() => {}
                asked => return asked.is_ok(),
            }
        }
        false
    }
}

fn is_fork(notice: &Notice, server: Pid) -> bool {
    let call = &notice.call;
    let sharing = (libc::CLONE_PARENT | libc::CLONE_VM | libc::CLONE_FILES) as u64;
    call.thread == server
        && call.number == libc::SYS_clone
        && call.arguments[0] & sharing == libc::CLONE_PARENT as u64
}

fn next_notice(listener: &Listener) -> io::Result<Notice> {
    let [ready] = sys::poll([(Some(listener.descriptor()), PollFlags::IN)], Some(LONGEST_WAIT))?;
    ready.contains(PollFlags::IN).then(|| listener.receive()).flatten().ok_or_else(refusal)
}

fn refusal() -> io::Error {
    io::Error::other("it does not serve copies of itself")
}
