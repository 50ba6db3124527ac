//! The supervisor's side of the shim: the virtual clock that they share, and threads that sleep on it.

use super::notice::{Listener, Notice, Reply};
use super::sys::Pid;
use crate::process::outcome::{Outcome, STACK_OVERFLOW};
use crate::process::pin::SECOND;
use crate::process::{Command, Pin, environment};
use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};
use rustix::mm::{MapFlags, ProtFlags, mmap, munmap};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, RawFd};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;

/// Where the shim finds the shared page.
pub const DESCRIPTOR: RawFd = 200;

/// While one thread waits for input, the others may sleep this long or this often without printing,
/// and this long in all. Beyond that they are taken to run in the background, as a timer does.
const SILENT_TIME: u64 = 3 * SECOND;
const SILENT_SLEEPS: u32 = 40;
const TIME_BESIDE_A_WAIT: u64 = 20 * SECOND;
/// A sleep that the supervisor serves costs real time, so it counts as at least this.
const SHORTEST_SLEEP: u64 = SECOND / 50;

/// `struct page` in `shim/pinned.h` says what each field means. The program can write here, so nothing
/// in it may matter to anyone else.
#[repr(C)]
struct Page {
    seed: AtomicU64,
    force: AtomicU64,
    trace_crashes: AtomicU64,
    serves_copies: AtomicU64,
    epoch: AtomicU64,
    now: AtomicU64,
    readings: AtomicU64,
    draws: AtomicU64,
    slept: AtomicU64,
    sleep_limit: AtomicU64,
    side_sleeps: AtomicU64,
    scheduled: AtomicU64,
    first_process: AtomicU64,
    overflowed_stack: AtomicU64,
    trace: [AtomicU64; 32],
}

fn shim(root: &Path) -> PathBuf {
    environment::tools(root).join("shim.so")
}

pub fn write_shim(root: &Path) -> io::Result<()> {
    fs::write(shim(root), include_bytes!(concat!(env!("OUT_DIR"), "/supervised-shim")))?;
    fs::set_permissions(shim(root), PermissionsExt::from_mode(0o755))
}

pub fn variables(command: &Command, root: &Path) -> Vec<(String, OsString)> {
    // So that no copy has to look up a library's functions again. A new process gets a name that is as long
    // and means nothing, since the variables decide where the stack begins.
    let binding = if command.forks { "LD_BIND_NOW" } else { "MAZEGRADE_0" };
    let variables = [("LD_PRELOAD".to_owned(), shim(root).into()), (binding.to_owned(), "1".into())];
    if command.pin.is_some() { variables.into() } else { Vec::new() }
}

struct Sleeper {
    notice: Notice,
    deadline: u64,
}

impl Sleeper {
    /// For a wait with a timeout: whether what it waits for has happened.
    fn is_signalled(&self) -> bool {
        let call = &self.notice.call;
        call.number == libc::SYS_futex && call.memory(0, 4) != (call.arguments[2] as u32).to_ne_bytes()
    }
}

pub struct Clock {
    file: File,
    page: &'static Page,
    pin: Pin,
    lines: u64,
    sleepers: Vec<Sleeper>,
    turn_start: u64,
    last_output: u64,
    silent_sleeps: u32,
}

impl Clock {
    pub fn new(pin: Pin, command: &Command) -> io::Result<Self> {
        let file = File::from(memfd_create(c"clock", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?);
        file.set_len(size_of::<Page>() as u64)?;
        fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW)?;
        let access = ProtFlags::READ | ProtFlags::WRITE;
        // SAFETY: the seals keep the file at the mapping's size, the mapping lasts as long as the clock, and atomics
        // allow for another process's writes.
        let page = unsafe {
            &*mmap(std::ptr::null_mut(), size_of::<Page>(), access, MapFlags::SHARED, &file, 0)?
                .cast::<Page>()
        };
        let now = pin.uptime();
        page.epoch.store(pin.epoch(), SeqCst);
        page.now.store(now, SeqCst);
        page.seed.store(pin.entropy_seed(), SeqCst);
        page.force.store(pin.force.into(), SeqCst);
        page.trace_crashes.store(command.trace_crashes.into(), SeqCst);
        page.serves_copies.store(command.forks.into(), SeqCst);
        page.sleep_limit.store((command.limits.sleep_seconds * SECOND as f64) as u64, SeqCst);
        Ok(Self {
            file,
            page,
            pin,
            lines: 0,
            sleepers: Vec::new(),
            turn_start: now,
            last_output: now,
            silent_sleeps: 0,
        })
    }

    pub fn descriptor(&self) -> BorrowedFd<'_> {
        self.file.as_fd()
    }

    pub fn start_turn(&mut self) {
        self.lines += 1;
        self.page.now.fetch_add(self.pin.typing_time(self.lines), SeqCst);
        self.page.readings.store(0, SeqCst);
        self.page.slept.store(0, SeqCst);
        self.page.side_sleeps.store(0, SeqCst);
        self.note_output();
        self.turn_start = self.last_output;
    }

    pub fn note_output(&mut self) {
        (self.last_output, self.silent_sleeps) = (self.page.now.load(SeqCst), 0);
    }

    /// With more than one thread, a sleep can no longer just move the clock on: it must wait its turn.
    pub fn schedule_sleeps(&self) {
        self.page.scheduled.store(1, SeqCst);
    }

    pub fn has_overslept(&self) -> bool {
        self.page.slept.load(SeqCst) > self.page.sleep_limit.load(SeqCst)
    }

    /// Takes a sleep from the shim, or a wait on a futex with a timeout.
    pub fn hold(&mut self, notice: Notice) {
        let call = &notice.call;
        let deadline = if call.number == libc::SYS_futex {
            let is_date = call.arguments[1] as i32 & libc::FUTEX_CLOCK_REALTIME != 0;
            call.nanoseconds(3).unwrap_or(0).saturating_sub(if is_date {
                self.page.epoch.load(SeqCst)
            } else {
                0
            })
        } else {
            call.arguments[2]
        };
        self.sleepers.push(Sleeper { notice, deadline });
    }

    pub fn has_sleepers(&self) -> bool {
        !self.sleepers.is_empty()
    }

    /// Drops the sleep of a thread that a signal has woken.
    pub fn forget(&mut self, thread: Pid) {
        self.sleepers.retain(|sleeper| sleeper.notice.call.thread != thread);
    }

    /// Wakes the thread that is next, moving the clock on to its time. Returns whether one was due.
    pub fn wake_next(&mut self, listener: &Listener, is_input_awaited: bool) -> bool {
        if let Some(index) = self.sleepers.iter().position(Sleeper::is_signalled) {
            listener.reply(self.sleepers.remove(index).notice, Reply::Done);
            return true;
        }
        let order = |&index: &usize| (self.sleepers[index].deadline, self.sleepers[index].notice.call.thread);
        let Some(index) = (0..self.sleepers.len()).min_by_key(order) else { return false };
        let deadline = self.sleepers[index].deadline;
        let horizon = self
            .last_output
            .saturating_add(SILENT_TIME)
            .min(self.turn_start.saturating_add(TIME_BESIDE_A_WAIT));
        if is_input_awaited && (deadline > horizon || self.silent_sleeps >= SILENT_SLEEPS) {
            return false;
        }
        self.silent_sleeps += 1;
        let slept = deadline.saturating_sub(self.page.now.fetch_max(deadline, SeqCst));
        if !is_input_awaited {
            self.page
                .slept
                .store(self.page.slept.load(SeqCst).saturating_add(slept.max(SHORTEST_SLEEP)), SeqCst);
        }
        let Sleeper { notice, .. } = self.sleepers.remove(index);
        let is_wait = notice.call.number == libc::SYS_futex;
        if !self.has_overslept() {
            listener.reply(notice, if is_wait { Reply::Fail(libc::ETIMEDOUT) } else { Reply::Done });
        }
        true
    }

    /// Adds what the shim saw of a crash.
    pub fn explain(&self, outcome: &mut Outcome) {
        if let Outcome::Crashed { what, trace } = outcome {
            let addresses = self.page.trace.iter().map(|address| address.load(SeqCst));
            *trace = addresses.take_while(|&address| address != 0).collect();
            if self.page.overflowed_stack.load(SeqCst) != 0 {
                STACK_OVERFLOW.clone_into(what);
            }
        }
    }
}

impl Drop for Clock {
    fn drop(&mut self) {
        // SAFETY: only this clock refers to the page.
        let _ = unsafe { munmap(std::ptr::from_ref(self.page).cast_mut().cast(), size_of::<Page>()) };
    }
}
