//! Decides that a turn is over.

use super::{Flow, Run};
use crate::process::linux::input::Interest;
use crate::process::linux::meter;
use crate::process::linux::notice::{Listener, Notice, Reply};
use crate::process::linux::pin::Clock;
use crate::process::linux::sys::{self, Pid};
use rustix::event::PollFlags;
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

/// Nothing announces that a thread has come to rest, so it is looked at again after pauses that double.
pub const FIRST_PAUSE: Duration = Duration::from_micros(60);
pub const LONGEST_PAUSE: Duration = Duration::from_millis(4);

/// A library glances at the input once or twice after a read. This many times in a row is a loop.
const GLANCES_OF_A_WAIT: u32 = 16;
/// With output between the glances, as of a spinner, it takes this many.
const GLANCES_IN_A_TURN: u32 = 5_000;

/// The CPU time that other threads get beside a wait. A program that uses it all has a thread that
/// never rests, and from then on gets the shorter time, as threads always do beside a sleep.
const WORK_BESIDE_A_WAIT: Duration = Duration::from_secs(1);
const WORK_OF_THE_RESTLESS: Duration = Duration::from_millis(30);

/// Where nothing shows what a thread is blocked in, this long at rest is taken for a wait.
const REST_OF_A_WAIT: Duration = Duration::from_millis(10);

#[derive(Default)]
pub struct Wait {
    /// The calls that wait for input.
    held: Vec<Notice>,
    silent_glances: u32,
    glances: u32,
    /// The program has an event loop on its input, so that any rest is a wait.
    uses_epoll: bool,
    is_restless: bool,
    /// The CPU time used when other threads were first seen to work on.
    working_since: Option<Duration>,
    resting_since: Option<Instant>,
}

impl Run<'_> {
    pub(super) fn hold_if_waiting(&mut self, notice: Notice) -> Flow {
        self.wait.uses_epoll |= notice.call.number == libc::SYS_epoll_ctl;
        let interest =
            if self.input.is_used_up() { self.input.interest_of(&notice.call) } else { Interest::None };
        if interest == Interest::Glances {
            self.read_output()?;
            self.wait.silent_glances += 1;
            self.wait.glances += 1;
        }
        let is_loop = self.wait.silent_glances >= GLANCES_OF_A_WAIT || self.wait.glances >= GLANCES_IN_A_TURN;
        if interest == Interest::Waits || (interest == Interest::Glances && is_loop) {
            self.wait.held.push(notice);
        } else {
            self.reply(notice, Reply::Proceed);
        }
        Ok(())
    }

    pub(super) fn hold_sleep(&mut self, notice: Notice) -> Flow {
        // What it printed before this sleep decides how long it may go on beside a wait.
        self.read_output()?;
        if let Some(clock) = &mut self.clock {
            clock.hold(notice);
        }
        Ok(())
    }

    /// A thread that makes a new call has left the old one, by way of a signal.
    pub(super) fn forget_held(&mut self, thread: Pid) {
        self.wait.held.retain(|notice| notice.call.thread != thread);
        if let Some(clock) = &mut self.clock {
            clock.forget(thread);
        }
    }

    pub(super) fn note_output(&mut self) {
        (self.wait.silent_glances, self.wait.resting_since) = (0, None);
        if let Some(clock) = &mut self.clock {
            clock.note_output();
        }
    }

    /// Lets the waiting calls go on, now that there is input.
    pub(super) fn resume(&mut self) {
        let fresh =
            Wait { uses_epoll: self.wait.uses_epoll, is_restless: self.wait.is_restless, ..Wait::default() };
        for notice in std::mem::replace(&mut self.wait, fresh).held {
            self.reply(notice, Reply::Proceed);
        }
    }

    fn has_sleepers(&self) -> bool {
        self.clock.as_ref().is_some_and(Clock::has_sleepers)
    }

    fn holds_a_thread(&self) -> bool {
        !self.wait.held.is_empty() || self.has_sleepers()
    }

    /// Whether the turn may end, or a sleep be due, with no event to say so.
    pub(super) fn needs_watching(&self) -> bool {
        self.holds_a_thread() || (self.order.has_input && !self.host.has_notices)
    }

    pub(super) fn is_at_rest(&mut self) -> bool {
        let is_one_held = self.holds_a_thread();
        // A thread whose notice is still unread looks asleep, and so does a process that has ended.
        let listener = self.program.listener.as_ref().map(Listener::descriptor);
        let news = [listener, Some(self.ended_children.as_fd())].map(|source| (source, PollFlags::IN));
        self.threads.are_at_rest(is_one_held)
            && sys::poll(news, Some(Duration::ZERO))
                .is_ok_and(|events| events.iter().all(PollFlags::is_empty))
    }

    /// Wakes a sleeper if that is all that can happen next. `is_quiet` says that a pause has just passed.
    pub(super) fn is_waiting(&mut self, is_quiet: bool) -> Flow<bool> {
        if self.has_announced_wait()? {
            return Ok(true);
        }
        // Such a program is not expected to wait any other way, so a look now and then will do.
        let announces = self.order.wait_marker.is_some() && self.host.has_notices;
        let looks = is_quiet && (!announces || self.meter.is_due());
        let is_wanted = !self.wait.held.is_empty() || (looks && self.waits_unannounced());
        if !is_wanted && !self.has_sleepers() {
            return Ok(false);
        }
        let is_at_rest = self.is_at_rest();
        if !(is_at_rest || is_quiet && self.has_worked_enough(is_wanted)) {
            return Ok(false);
        }
        let printed = self.printed.this_turn().len();
        self.read_output()?;
        // A thread that seemed to rest may have been blocked on a full pipe.
        if is_at_rest && self.printed.this_turn().len() - printed >= libc::PIPE_BUF {
            return Ok(false);
        }
        // While we looked, a wait may have begun, or ended with its thread.
        let listener = self.program.listener.as_ref();
        self.wait.held.retain(|notice| listener.is_some_and(|listener| listener.is_pending(notice)));
        let is_awaited = !self.wait.held.is_empty() || self.waits_unannounced();
        self.wait.working_since = None;
        if let (Some(clock), Some(listener)) = (&mut self.clock, &self.program.listener)
            && clock.wake_next(listener, is_awaited)
        {
            return Ok(false);
        }
        Ok(is_awaited)
    }

    /// A program that says when it waits needs no look at its threads, of which a JVM has a dozen.
    fn has_announced_wait(&mut self) -> Flow<bool> {
        let Some(marker) = self.order.wait_marker.as_ref().filter(|_| !self.wait.held.is_empty()) else {
            return Ok(false);
        };
        self.read_output()?;
        Ok(self.printed.this_turn().ends_with(marker.as_bytes()))
    }

    /// Without notices the shim cannot know that another thread waits for input, so we look.
    pub(super) fn has_overslept(&mut self) -> bool {
        self.clock.as_ref().is_some_and(Clock::has_overslept)
            && (self.host.has_notices
                || !self.host.shows_calls
                || (self.is_at_rest() && !self.waits_unannounced()))
    }

    fn has_worked_enough(&mut self, is_awaited: bool) -> bool {
        let used = meter::cpu_used(&self.threads.processes());
        let worked = used.saturating_sub(*self.wait.working_since.get_or_insert(used));
        let is_first = is_awaited && !self.wait.is_restless;
        let is_enough = worked
            >= if is_first { WORK_BESIDE_A_WAIT.min(self.allowed.cpu / 2) } else { WORK_OF_THE_RESTLESS };
        self.wait.is_restless |= is_enough && is_awaited;
        is_enough
    }

    /// Finds the waits that send no notice: all of them on an old kernel, and reads of `/dev/stdin`.
    fn waits_unannounced(&mut self) -> bool {
        if !self.input.is_used_up() {
            return false;
        }
        if self.wait.uses_epoll {
            return self.is_at_rest();
        }
        if self.host.shows_calls {
            // A call that has a notice on its way is dealt with when that arrives.
            let is_announced = |number, first| {
                self.host.has_notices && (first == 0 || !matches!(number, libc::SYS_read | libc::SYS_readv))
            };
            let mut calls = self.threads.blocked_calls().into_iter();
            return calls.any(|call| {
                !is_announced(call.number, call.arguments[0])
                    && self.input.interest_of(&call) == Interest::Waits
            });
        }
        if self.host.has_notices || !self.is_at_rest() {
            self.wait.resting_since = None;
            return false;
        }
        self.wait.resting_since.get_or_insert_with(Instant::now).elapsed() >= REST_OF_A_WAIT
    }
}
