//! Safe forms of the system calls that several files here need.

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage,
    SendFlags, recvmsg, sendmsg,
};
use rustix::process::{self, Signal, WaitId, WaitIdOptions};
use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, FromRawFd, OwnedFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

pub type Pid = libc::pid_t;

/// Turns a call's -1 into its error.
pub fn check<Number: Copy + PartialEq + From<i8>>(returned: Number) -> io::Result<Number> {
    if returned == Number::from(-1) { Err(io::Error::last_os_error()) } else { Ok(returned) }
}

pub fn c_string(text: impl AsRef<OsStr>) -> io::Result<CString> {
    Ok(CString::new(text.as_ref().as_encoded_bytes())?)
}

/// A handle that names a file without opening its content.
pub fn open_path(path: impl AsRef<Path>) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_PATH).open(path)
}

/// Makes the orphans below this process its own children.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// Runs `work` in a copy of this process, in these new namespaces, and exits with what it returns.
/// Only for the keeper and its descendants, which have one thread.
pub fn fork(namespaces: libc::c_int, work: impl FnOnce() -> i32) -> io::Result<Pid> {
    let flags = libc::c_long::from(namespaces | libc::SIGCHLD);
    // SAFETY: with one thread no lock is held, and with no new stack the call acts as `fork` does.
    let pid = check(unsafe { libc::syscall(libc::SYS_clone, flags, 0_usize, 0_usize, 0_usize, 0_usize) })?;
    if pid == 0 {
        let status = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).unwrap_or(1);
        // SAFETY: leaves without running the destructors of the parent's values.
        unsafe { libc::_exit(status) }
    }
    Ok(pid as Pid)
}

/// A child that has ended.
pub struct Reaped {
    pub pid: Pid,
    pub status: std::process::ExitStatus,
    pub peak_memory: u64,
}

/// Collects a child that has ended, any child for -1. With no child left, this is an `Err`.
pub fn reap(pid: Pid, wait: bool) -> io::Result<Option<Reaped>> {
    let mut status = 0;
    let flags = libc::__WALL | if wait { 0 } else { libc::WNOHANG };
    // SAFETY: the struct is plain numbers, and both pointers are to live values.
    let (pid, usage) = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        (check(libc::wait4(pid, &mut status, flags, &mut usage))?, usage)
    };
    let status = std::os::unix::process::ExitStatusExt::from_raw(status);
    Ok((pid != 0).then_some(Reaped { pid, status, peak_memory: usage.ru_maxrss as u64 * 1024 }))
}

/// Kills a process only if it is an uncollected child of this one, since then its id can be no other's.
/// Returns whether it did. This is the only place where a helper sends a signal.
pub fn kill_child(pid: Pid) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    // Also a child that was cloned to send no signal when it ends.
    let options = options | WaitIdOptions::from_bits_retain(libc::__WALL as u32);
    process::Pid::from_raw(pid.max(0)).is_some_and(|child| {
        !child.is_init()
            && process::waitid(WaitId::Pid(child), options).is_ok()
            && process::kill_process(child, Signal::KILL).is_ok()
    })
}

/// A descriptor that is readable once a child has ended. This also blocks the signals that ask a
/// process to stop: a helper stops when the grader does, after cleaning up.
pub fn watch_children() -> io::Result<File> {
    // SAFETY: the set is plain numbers and outlives each call, and nothing else owns the new descriptor.
    unsafe {
        let mut signals: libc::sigset_t = std::mem::zeroed();
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        let watcher = check(libc::signalfd(-1, &signals, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?;
        for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT, libc::SIGPIPE] {
            libc::sigaddset(&mut signals, signal);
        }
        check(libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut()))?;
        Ok(File::from_raw_fd(watcher))
    }
}

/// Waits until a descriptor has one of its events, and returns what each has.
pub fn poll<const N: usize>(
    wanted: [(Option<BorrowedFd>, PollFlags); N],
    timeout: Option<Duration>,
) -> io::Result<[PollFlags; N]> {
    let present = wanted.iter().filter_map(|&(file, events)| Some(PollFd::from_borrowed_fd(file?, events)));
    let mut polled: Vec<PollFd> = present.collect();
    let timeout = timeout.and_then(|time| Timespec::try_from(time).ok());
    match rustix::event::poll(&mut polled, timeout.as_ref()) {
        Ok(_) | Err(Errno::INTR) => {}
        Err(error) => return Err(error.into()),
    }
    let mut events = polled.iter().map(PollFd::revents);
    Ok(wanted.map(|(file, _)| file.and_then(|_| events.next()).unwrap_or(PollFlags::empty())))
}

/// Sends it with one byte.
pub fn send_descriptor(socket: &UnixStream, descriptor: BorrowedFd) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let descriptors = [descriptor];
    let mut control = SendAncillaryBuffer::new(&mut space);
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::NOSIGNAL)?;
    Ok(())
}

/// Reads one byte, and the descriptor that came with it if any did.
pub fn receive_descriptor(socket: &UnixStream) -> io::Result<Option<OwnedFd>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    if recvmsg(socket, &mut [IoSliceMut::new(&mut [0])], &mut control, RecvFlags::CMSG_CLOEXEC)?.bytes == 0 {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    Ok(control.drain().find_map(|message| match message {
        RecvAncillaryMessage::ScmRights(mut descriptors) => descriptors.next(),
        _ => None,
    }))
}

/// Up to `length` bytes of a descendant's memory: fewer where its mapping ends, none if unreadable.
pub fn read_memory(thread: Pid, address: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0_u8; length];
    let own = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    let theirs = libc::iovec { iov_base: address as *mut _, iov_len: length };
    // SAFETY: the kernel writes at most `length` bytes, into our own buffer.
    let read =
        check(unsafe { libc::process_vm_readv(thread, &own, 1, &theirs, 1, 0) }).map(|read| read as usize);
    // Containers may refuse that call and still allow this file.
    let read = read.or_else(|_| {
        let memory = File::open(format!("/proc/{thread}/mem"))?;
        std::os::unix::fs::FileExt::read_at(&memory, &mut bytes, address)
    });
    bytes.truncate(read.unwrap_or(0));
    bytes
}
