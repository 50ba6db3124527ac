//! Safe forms of the system calls that several files here need.

use std::ffi::{CString, OsStr};
use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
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

/// A path that leads to an open file, whatever has happened to its name.
pub fn path_through(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

/// Where an open file really is.
pub fn path_of(file: &File) -> io::Result<PathBuf> {
    std::fs::read_link(path_through(file))
}

/// Sets one of this process's attributes whose value is a number.
pub fn set_attribute(attribute: libc::c_int, value: libc::c_ulong) -> io::Result<()> {
    // SAFETY: callers pass only attributes that take a number, so no memory is touched.
    check(unsafe { libc::prctl(attribute, value, 0_usize, 0_usize, 0_usize) }).map(drop)
}

pub fn set_nonblocking(file: &impl AsRawFd) -> io::Result<()> {
    // SAFETY: the call takes only numbers.
    check(unsafe { libc::fcntl(file.as_raw_fd(), libc::F_SETFL, libc::O_NONBLOCK) }).map(drop)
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
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
    // SAFETY: the struct is plain numbers, and outlives the call that fills it.
    unsafe {
        let mut details: libc::siginfo_t = std::mem::zeroed();
        pid > 1
            && libc::waitid(libc::P_PID, pid as libc::id_t, &mut details, flags) == 0
            && libc::kill(pid, libc::SIGKILL) == 0
    }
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

/// Waits until a descriptor has one of its events, and returns what each has. -1 stands for none.
pub fn poll<const N: usize>(wanted: [(RawFd, i16); N], timeout: Option<Duration>) -> io::Result<[i16; N]> {
    let mut polled = wanted.map(|(fd, events)| libc::pollfd { fd, events, revents: 0 });
    let timeout = timeout
        .map(|time| libc::timespec { tv_sec: time.as_secs() as _, tv_nsec: time.subsec_nanos().into() });
    let timeout = timeout.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
    // SAFETY: the array has N entries, and the timeout is null or alive.
    match check(unsafe { libc::ppoll(polled.as_mut_ptr(), N as _, timeout, std::ptr::null()) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(polled.map(|entry| entry.revents)),
    }
}

/// Calls `transfer` with a message of one byte that has room for one descriptor.
fn with_message<T>(transfer: impl FnOnce(&mut libc::msghdr) -> T) -> T {
    let mut byte = 0_u8;
    let mut part = libc::iovec { iov_base: (&raw mut byte).cast(), iov_len: 1 };
    let mut control = [0_u64; 3];
    // SAFETY: the struct is numbers and pointers, for which zero is valid.
    let mut message: libc::msghdr = unsafe { std::mem::zeroed() };
    message.msg_iov = &mut part;
    message.msg_iovlen = 1;
    message.msg_control = control.as_mut_ptr().cast();
    message.msg_controllen = size_of_val(&control) as _;
    transfer(&mut message)
}

pub fn send_descriptor(socket: &UnixStream, descriptor: BorrowedFd) -> io::Result<()> {
    // SAFETY: the control buffer is aligned and has room for a header and one descriptor.
    with_message(|message| unsafe {
        let header = libc::CMSG_FIRSTHDR(message);
        (*header).cmsg_level = libc::SOL_SOCKET;
        (*header).cmsg_type = libc::SCM_RIGHTS;
        (*header).cmsg_len = libc::CMSG_LEN(size_of::<RawFd>() as u32) as _;
        libc::CMSG_DATA(header).cast::<RawFd>().write(descriptor.as_raw_fd());
        check(libc::sendmsg(socket.as_raw_fd(), message, libc::MSG_NOSIGNAL)).map(drop)
    })
}

/// Reads one byte, and the descriptor that came with it if any did.
pub fn receive_descriptor(socket: &UnixStream) -> io::Result<Option<OwnedFd>> {
    // SAFETY: as for sending; a descriptor in the message is new, so nothing else owns it.
    with_message(|message| unsafe {
        if check(libc::recvmsg(socket.as_raw_fd(), message, libc::MSG_CMSG_CLOEXEC))? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let header = libc::CMSG_FIRSTHDR(message);
        Ok((!header.is_null()).then(|| OwnedFd::from_raw_fd(libc::CMSG_DATA(header).cast::<RawFd>().read())))
    })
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
