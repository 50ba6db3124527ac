//! Answers the system calls that the filter brings to the supervisor.

use super::{Flow, Run};
use crate::process::limits::Overrun;
use crate::process::linux::broker;
use crate::process::linux::filter::{SIGNALS, old};
use crate::process::linux::notice::{Call, Notice, Reply};
use crate::process::linux::sys::Pid;
use crate::process::outcome::Outcome;

/// What the program has done so far.
#[derive(Default)]
pub struct Seen {
    pub has_ended: bool,
    pub has_started_processes: bool,
    /// No fewer than the threads and processes alive besides the first.
    started: u64,
    signals_sent: Vec<i32>,
}

impl Seen {
    /// `others` is how many processes there are besides the program's first.
    pub fn new(others: u64) -> Self {
        Self { started: others, ..Self::default() }
    }

    pub fn has_sent(&self, signal: i32) -> bool {
        self.signals_sent.contains(&signal)
    }
}

impl Run<'_> {
    pub(super) fn answer(&mut self, notice: Notice) -> Flow {
        let notice = match &mut self.fork_server {
            Some(server) => server.hold_again(notice),
            None => Some(notice),
        };
        let Some(notice) = notice else { return Ok(()) };
        let call = notice.call;
        self.forget_held(call.thread);
        let reply = match call.number {
            libc::SYS_nanosleep | libc::SYS_futex => return self.hold_sleep(notice),
            libc::SYS_clone => self.allow_start(call.arguments[0] & libc::CLONE_THREAD as u64 != 0)?,
            number if old::FORKS.contains(&number) => self.allow_start(false)?,
            number if SIGNALS.contains(&number) => self.judge_signal(&call),
            _ => match broker::serve(&call, &self.order.command.folder) {
                Some(reply) => reply,
                None => return self.hold_if_waiting(notice),
            },
        };
        self.reply(notice, reply);
        Ok(())
    }

    fn allow_start(&mut self, is_thread: bool) -> Flow<Reply> {
        // Counting is slow, so it waits until enough have been started to pass the limit.
        if self.calls.started + 1 >= self.allowed.processes {
            let alive = self.threads.all().len() as u64;
            if alive >= self.allowed.processes {
                return Err(Outcome::Overran(Overrun::Processes));
            }
            self.calls.started = alive;
        }
        self.calls.started += 1;
        self.calls.has_started_processes |= !is_thread;
        self.threads.note_start(is_thread);
        if let Some(clock) = &self.clock {
            clock.schedule_sleeps();
        }
        Ok(Reply::Proceed)
    }

    /// A signal may go only to the program's own processes. They have a session to themselves, so a
    /// group that one of them is in, or leads, holds no other.
    fn judge_signal(&mut self, call: &Call) -> Reply {
        let target = call.arguments[0] as Pid;
        let is_own = target == 0 || (target != -1 && self.threads.all().contains(&target.wrapping_abs()));
        if !is_own {
            return Reply::Fail(libc::EPERM);
        }
        let names_a_thread = matches!(call.number, libc::SYS_tgkill | libc::SYS_rt_tgsigqueueinfo);
        let signal = call.arguments[1 + usize::from(names_a_thread)] as i32;
        if signal <= libc::SIGTERM && signal > 0 && !self.calls.has_sent(signal) {
            self.calls.signals_sent.push(signal);
        }
        Reply::Proceed
    }
}
